#include "map/ali-tally.h"

#include "map/ali-style-rows.h"

constexpr gint64 TURN = 4 * G_TIME_SPAN_MILLISECOND;
constexpr guint32 ROWS_AT_ONCE = 4 * ALI_BATCH_SIZE;

/* Each block of rows has counts of its own, so that an edit costs only its blocks. */
constexpr guint32 N_BLOCKS = 128;

struct _AliTally
{
  AliFeatureLayer *layer;
  void (*counted) (gpointer data);
  gpointer data;
  guint idle;

  AliStyle *style;
  guint n_counts; /* in a block */
  guint32 block_size;
  guint32 *blocks, *totals;
  guint32 done[N_BLOCKS]; /* how many rows of each are counted */
};

static guint32 *
get_block (const AliTally *self, guint32 block)
{
  return self->blocks + (gsize) block * self->n_counts;
}

static void
add_up (AliTally *self)
{
  g_free (self->totals);
  self->totals = g_new0 (guint32, self->n_counts);
  for (guint32 block = 0; block < N_BLOCKS; block++)
    for (guint i = 0; i < self->n_counts; i++)
      self->totals[i] += get_block (self, block)[i];
}

static gboolean
take_turn (gpointer data)
{
  AliTally *self = data;
  const AliBitset *rows = ali_feature_layer_get_matches (self->layer);
  gint64 deadline = g_get_monotonic_time () + TURN;

  for (guint32 block = 0; block < N_BLOCKS; block++)
    for (; self->done[block] < self->block_size; self->done[block] += ROWS_AT_ONCE)
      {
        guint32 first = block * self->block_size + self->done[block];

        if (g_get_monotonic_time () > deadline)
          return G_SOURCE_CONTINUE;
        ali_style_count (self->style, rows, first, MIN (first + ROWS_AT_ONCE, rows->size), get_block (self, block));
      }
  self->idle = 0;
  add_up (self);
  self->counted (self->data);
  return G_SOURCE_REMOVE;
}

/* Returns whether every row has to be counted again. */
static gboolean
follow_style (AliTally *self)
{
  g_autoptr (AliStyle) before = self->style;
  guint32 block_size = (ali_feature_layer_get_n_rows (self->layer) / N_BLOCKS / ROWS_AT_ONCE + 1) * ROWS_AT_ONCE;
  gboolean is_alike;

  self->style = ali_style_ref (ali_feature_layer_get_style (self->layer));
  is_alike = before != NULL && self->n_counts == self->style->legend->len + 1;
  if (!is_alike || !ali_style_shares_mirror (before, self->style))
    g_clear_pointer (&self->totals, g_free);
  if (is_alike && block_size == self->block_size)
    return !ali_style_shares_places (before, self->style);
  self->n_counts = self->style->legend->len + 1;
  self->block_size = block_size;
  self->blocks = g_renew (guint32, self->blocks, (gsize) N_BLOCKS * self->n_counts);
  return TRUE;
}

/* Going through a cloud is not worth it for a legend that would show no count. */
static gboolean
has_counts (const AliStyle *style)
{
  return style->expression != NULL && style->legend->len > 0 &&
         ali_style_check_entry (style, style->legend->len - 1, NULL);
}

static void
follow_layer (AliTally *self, const AliChange *change)
{
  AliChanged of_rows = ALI_CHANGED_FILTER | ALI_CHANGED_CELLS | ALI_CHANGED_PRESENCE | ALI_CHANGED_ROWS;
  gboolean reaches_all = follow_style (self), has_work = FALSE;

  for (guint32 block = 0; block < N_BLOCKS; block++)
    {
      if (reaches_all || (change->what & of_rows && block * self->block_size < change->end_row &&
                          (block + 1) * self->block_size > change->first_row))
        {
          self->done[block] = 0;
          memset (get_block (self, block), 0, self->n_counts * sizeof (guint32));
        }
      has_work |= self->done[block] < self->block_size;
    }
  if (!ali_layer_check_loaded (ALI_LAYER (self->layer), NULL) || !has_counts (self->style))
    g_clear_handle_id (&self->idle, g_source_remove);
  else if (has_work && self->idle == 0)
    self->idle = g_idle_add (take_turn, self);
}

AliTally *
ali_tally_new (AliFeatureLayer *layer, void (*counted) (gpointer data), gpointer data)
{
  AliTally *self = g_memdup2 (&(AliTally){ g_object_ref (layer), counted, data }, sizeof (AliTally));

  g_signal_connect_swapped (layer, "changed", G_CALLBACK (follow_layer), self);
  follow_layer (self, &ALI_CHANGE_NONE);
  return self;
}

void
ali_tally_free (AliTally *self)
{
  g_clear_handle_id (&self->idle, g_source_remove);
  g_signal_handlers_disconnect_by_data (self->layer, self);
  ali_style_unref (self->style);
  g_object_unref (self->layer);
  g_free (self->blocks);
  g_free (self->totals);
  g_free (self);
}

const guint32 *
ali_tally_get_counts (const AliTally *self)
{
  return self->totals;
}
