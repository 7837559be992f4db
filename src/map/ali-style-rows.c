#include "map/ali-style-rows.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "table/ali-statistics.h"

/* Beyond this, the rounding of a mirrored share would show in the colours. */
constexpr double MOST_STRETCH = 4096;
constexpr double FARTHEST_SHARE = 1e30;

constexpr int N_RECENT = 256;

/* Spares most rows the search for their category. */
typedef struct
{
  gboolean cells_tell; /* which the address of a made text does not */
  gint64 cells[N_RECENT];
  float places[N_RECENT];
  guint8 is_known[N_RECENT];
} Recent;

static Recent
recent_for (const AliStyle *style)
{
  return (Recent){ style->kind == ALI_STYLE_CATEGORIES &&
                   (ali_expression_get_value_type (style->expression) != ALI_VALUE_TEXT ||
                    ali_expression_get_column (style->expression) != NULL) };
}

static inline float
place_cell (const AliStyle *style, const AliBatch *batch, guint index, Recent *recent)
{
  guint slot = (guint64) batch->cells[index].integer * 0x9e3779b97f4a7c15U >> 56;

  if (!recent->cells_tell || !batch->present[index])
    return ali_style_place_value (style, ali_batch_get (batch, index));
  if (!recent->is_known[slot] || recent->cells[slot] != batch->cells[index].integer)
    {
      recent->is_known[slot] = TRUE;
      recent->cells[slot] = batch->cells[index].integer;
      recent->places[slot] = ali_style_place_value (style, ali_batch_get (batch, index));
    }
  return recent->places[slot];
}

guint
ali_style_get_n_channels (const AliStyle *self)
{
  return self->kind == ALI_STYLE_SINGLE ? 0 : self->kind == ALI_STYLE_CLASSES ? 3 : 1;
}

/* Halves keep the difference finite. */
static double
get_half_span (AliMirrorRange range)
{
  return range.least < range.greatest ? range.greatest / 2 - range.least / 2 : 1;
}

typedef struct
{
  const AliStyle *style;
  AliMirrorRange range;
  guint32 first;
  float *const *channels;
} Mirroring;

static void
mirror_keys (const AliBatch *batch, guint count, float *restrict high, float *restrict middle, float *restrict low)
{
  for (guint i = 0; i < count; i++)
    {
      guint64 key = ali_statistics_key ((AliValue){ batch->type, batch->cells[i] });

      high[i] = batch->present[i] ? ali_mirror_key (key, 0) : ALI_MIRROR_NULL;
      middle[i] = ali_mirror_key (key, 1);
      low[i] = ali_mirror_key (key, 2);
    }
}

/* Relative to the range, so that a float tells close values apart however large they are. */
static void
mirror_shares (const AliBatch *batch, guint count, AliMirrorRange range, float *shares)
{
  double half_span = get_half_span (range);

  for (guint i = 0; i < count; i++)
    {
      double share = (ali_value_to_real (ali_batch_get (batch, i)) / 2 - range.least / 2) / half_span;

      shares[i] = batch->present[i] ? (float) CLAMP (share, -FARTHEST_SHARE, FARTHEST_SHARE) : ALI_MIRROR_NULL;
    }
}

static void
mirror_share_of_rows (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  const Mirroring *job = data;
  Recent recent = recent_for (job->style);

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (own, first, count);
      guint32 at = first - job->first;

      if (job->style->kind == ALI_STYLE_CLASSES)
        mirror_keys (batch, count, job->channels[0] + at, job->channels[1] + at, job->channels[2] + at);
      else if (job->style->kind == ALI_STYLE_RAMP)
        mirror_shares (batch, count, job->range, job->channels[0] + at);
      else
        for (guint i = 0; i < count; i++)
          {
            float place = place_cell (job->style, batch, i, &recent);

            job->channels[0][at + i] = place < 0 ? ALI_MIRROR_NULL : place;
          }
    }
}

void
ali_style_mirror (const AliStyle *self, AliMirrorRange range, guint32 first, guint32 end,
                  float *const channels[ALI_MIRROR_MAX_CHANNELS])
{
  ali_expression_share_out (self->expression, first, end, mirror_share_of_rows,
                            &(Mirroring){ self, range, first, channels });
}

static gboolean
have_the_same_categories (const AliStyle *a, const AliStyle *b)
{
  gboolean same = a->colors->len == b->colors->len && a->lists_others == b->lists_others;

  for (guint i = 0; same && i < a->colors->len - a->lists_others; i++)
    same = ali_value_equal (a->categories[i], b->categories[i]);
  return same;
}

gboolean
ali_style_shares_mirror (const AliStyle *a, const AliStyle *b)
{
  if (a == b || a->kind != b->kind || a->kind == ALI_STYLE_SINGLE)
    return a->kind == b->kind;
  return ali_expression_equal (a->expression, b->expression) &&
         (a->kind != ALI_STYLE_CATEGORIES || have_the_same_categories (a, b));
}

gboolean
ali_style_fit_mirror (const AliStyle *self, AliMirrorRange range, float *factor, float *shift)
{
  double half_span = self->greatest / 2 - self->least / 2;
  double stretch = half_span > 0 ? get_half_span (range) / half_span : 0;
  double offset = half_span > 0 ? (range.least / 2 - self->least / 2) / half_span : 0;
  gboolean fits = fabs (offset) < MOST_STRETCH && stretch < sqrt (FARTHEST_SHARE) &&
                  (half_span == 0 || stretch > 1 / sqrt (FARTHEST_SHARE));

  *factor = fits ? (float) stretch : 0;
  *shift = fits ? (float) offset : 0;
  return fits;
}

gboolean
ali_style_check_entry (const AliStyle *self, guint entry, GError **error)
{
  return self->kind != ALI_STYLE_RAMP || ali_legend_entry (self->legend, entry)->role == ALI_ENTRY_NULL ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("The steps of a ramp stand for no features. Use classes for that."));
}

/* Sets @entries to those of @count rows from @first, with the length of the legend for none. */
static void
find_entries (const AliStyle *style, AliExpression *expression, guint32 first, guint count, Recent *recent,
              guint16 entries[ALI_BATCH_SIZE])
{
  const AliBatch *batch = expression != NULL ? ali_expression_evaluate (expression, first, count) : NULL;
  guint none = style->legend->len, null = none - style->lists_null;
  gboolean has_entries = style->kind != ALI_STYLE_RAMP && style->kind != ALI_STYLE_RGB;

  for (guint i = 0; i < count; i++)
    {
      float place = batch != NULL ? place_cell (style, batch, i, recent) : 0;

      entries[i] = place < 0 ? null : has_entries ? (guint) place : none;
    }
}

void
ali_style_count (const AliStyle *self, const AliBitset *rows, guint32 first, guint32 end, guint32 *counts)
{
  Recent recent = self->expression != NULL ? recent_for (self) : (Recent){ 0 };
  guint16 entries[ALI_BATCH_SIZE];

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);

      find_entries (self, self->expression, first, count, &recent, entries);
      for (guint i = 0; i < count; i++)
        counts[entries[i]] += ali_bitset_has (rows, first + i);
    }
}

typedef struct
{
  const AliStyle *style;
  const guint8 *wanted; /* for each entry, and for none */
  AliBitset *rows;
} Matching;

static void
match_share_of_rows (AliExpression *own, guint32 first, guint32 end, gpointer data)
{
  const Matching *job = data;
  AliBitset gained = { job->rows->size, 0, job->rows->words }; /* with a count of this thread's own */
  Recent recent = recent_for (job->style);
  guint16 entries[ALI_BATCH_SIZE];

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);

      find_entries (job->style, own, first, count, &recent, entries);
      for (guint i = 0; i < count; i++)
        ali_bitset_put (&gained, first + i, job->wanted[entries[i]]);
    }
  g_atomic_int_add ((gint *) &job->rows->count, (gint) gained.count);
}

AliBitset *
ali_style_match_entry (const AliStyle *self, guint entry, guint32 n_rows)
{
  g_autofree guint8 *wanted = g_new0 (guint8, self->legend->len + 1);
  AliBitset *rows;

  if (self->expression == NULL)
    return ali_bitset_new_full (n_rows);
  rows = ali_bitset_new (n_rows);
  wanted[entry] = TRUE;
  ali_expression_share_out (self->expression, 0, n_rows, match_share_of_rows, &(Matching){ self, wanted, rows });
  return rows;
}

void
ali_style_match_unhidden (const AliStyle *self, guint32 first, guint32 end, AliBitset *rows)
{
  g_autofree guint8 *wanted = g_new (guint8, self->legend->len + 1);

  for (guint i = 0; i <= self->legend->len; i++)
    wanted[i] = i == self->legend->len || !ali_legend_entry (self->legend, i)->is_hidden;
  ali_expression_share_out (self->expression, first, end, match_share_of_rows, &(Matching){ self, wanted, rows });
}
