#include "map/ali-tile-store.h"

constexpr gsize BUDGET = (gsize) 256 << 20;

/* Each arrival costs a picture, so tiles arrive in batches. */
constexpr guint DELIVERY_MS = 150;

constexpr gint64 RETRY_DELAY = 20 * G_TIME_SPAN_SECOND;

typedef struct
{
  AliTile tile;
  AliTileStore *store;
  GList link;   /* in the queue of all */
  guint wanted; /* the last round in which it was */
  gint64 read_at;
} Entry;

struct _AliTileStore
{
  AliRasterSource *source;
  AliGrid grid;
  AliRecipe recipe;
  GCancellable *cancellable;

  AliTilesFunc arrived;
  gpointer owner;
  GHashTable *entries; /* NULL once the owner has let go */
  guint round, timer;

  /* The lock guards the rest. */
  GMutex lock;
  GArray *queue;       /* AliTileKey, the most urgent last */
  GHashTable *reading; /* the entries that workers have taken on */
  GPtrArray *done;     /* those of them that are finished */
  guint n_workers;
};

/* The entries of all stores, the one that was wanted longest ago first. */
static GQueue everything = G_QUEUE_INIT;
static gsize total_size;

static gsize
measure (const Entry *entry)
{
  return sizeof *entry +
         (entry->tile.cells != NULL ? ALI_TILE_CELLS * ali_recipe_get_cell_size (&entry->store->recipe) : 0);
}

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  g_free (entry->tile.cells);
  g_clear_error (&entry->tile.error);
  g_free (entry);
}

static void
evict (gpointer data)
{
  Entry *entry = data;

  total_size -= measure (entry);
  g_queue_unlink (&everything, &entry->link);
  free_entry (entry);
}

/* What is in view stays, whatever it takes. */
static void
keep_budget (void)
{
  for (GList *link = everything.head; link != NULL && total_size > BUDGET;)
    {
      Entry *entry = link->data;

      link = link->next;
      if (entry->wanted != entry->store->round)
        g_hash_table_remove (entry->store->entries, &entry->tile.key);
    }
}

static void
clear_store (gpointer data)
{
  AliTileStore *self = data;

  g_object_unref (self->source);
  g_object_unref (self->cancellable);
  g_array_unref (self->queue);
  g_hash_table_unref (self->reading);
  g_ptr_array_unref (self->done);
  g_mutex_clear (&self->lock);
}

AliTileStore *
ali_tile_store_new (AliRasterSource *source, const AliGrid *grid, const AliRecipe *recipe, GCancellable *cancellable,
                    AliTilesFunc arrived, gpointer owner)
{
  AliTileStore *self = g_rc_box_new (AliTileStore);

  *self = (AliTileStore){ g_object_ref (source),
                          *grid,
                          *recipe,
                          g_object_ref (cancellable),
                          arrived,
                          owner,
                          g_hash_table_new_full (ali_tile_key_hash, ali_tile_key_equal, NULL, evict),
                          .queue = g_array_new (FALSE, FALSE, sizeof (AliTileKey)),
                          .reading = g_hash_table_new_full (ali_tile_key_hash, ali_tile_key_equal, NULL, free_entry),
                          .done = g_ptr_array_new () };
  g_mutex_init (&self->lock);
  return self;
}

void
ali_tile_store_free (AliTileStore *self)
{
  g_mutex_lock (&self->lock);
  g_array_set_size (self->queue, 0);
  g_mutex_unlock (&self->lock);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&self->entries, g_hash_table_unref);
  g_rc_box_release_full (self, clear_store);
}

/* Hands in @finished, which may be NULL. A worker that gets NULL has to stop. */
static Entry *
take_next (AliTileStore *self, Entry *finished)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  Entry *entry;

  if (finished != NULL)
    g_ptr_array_add (self->done, finished);
  if (self->queue->len == 0 || g_cancellable_is_cancelled (self->cancellable))
    {
      self->n_workers--;
      return NULL;
    }
  entry = g_new (Entry, 1);
  *entry = (Entry){ { g_array_index (self->queue, AliTileKey, self->queue->len - 1) }, self, { entry } };
  g_array_set_size (self->queue, self->queue->len - 1);
  g_hash_table_insert (self->reading, &entry->tile.key, entry);
  return entry;
}

static void
work (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  AliTileStore *self = data;

  for (Entry *entry = take_next (self, NULL); entry != NULL; entry = take_next (self, entry))
    {
      ali_tile_read (self->source, &self->grid, &self->recipe, entry->tile.key, &entry->tile.cells, self->cancellable,
                     &entry->tile.error);
      entry->read_at = g_get_monotonic_time ();
    }
  g_task_return_boolean (task, TRUE);
}

static gboolean
deliver (gpointer data)
{
  AliTileStore *self = data;
  g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  g_autoptr (GError) error = NULL;
  gboolean has_news = self->done->len > 0;

  for (guint i = 0; i < self->done->len; i++)
    {
      Entry *entry = g_ptr_array_index (self->done, i);

      g_hash_table_steal (self->reading, &entry->tile.key);
      g_hash_table_replace (self->entries, &entry->tile.key, entry);
      g_queue_push_tail_link (&everything, &entry->link);
      total_size += measure (entry);
      entry->wanted = self->round;
      if (error == NULL && entry->tile.error != NULL)
        error = g_error_copy (entry->tile.error);
    }
  g_ptr_array_set_size (self->done, 0);
  if (self->n_workers == 0)
    g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_pointer (&locker, g_mutex_locker_free);
  keep_budget ();
  if (has_news && !g_cancellable_is_cancelled (self->cancellable))
    self->arrived (self->owner, error);
  return G_SOURCE_CONTINUE;
}

static void
on_worker_done (GObject *object, GAsyncResult *result, gpointer data)
{
  AliTileStore *self = data;
  gboolean is_last;

  g_mutex_lock (&self->lock);
  is_last = self->n_workers == 0;
  g_mutex_unlock (&self->lock);
  if (is_last && self->entries != NULL)
    deliver (self);
  g_rc_box_release_full (self, clear_store);
}

/* With the lock held. */
static void
start_workers (AliTileStore *self)
{
  for (guint i = 0; i < self->queue->len && self->n_workers < self->grid.n_readers; i++, self->n_workers++)
    {
      g_autoptr (GTask) task = g_task_new (NULL, NULL, on_worker_done, g_rc_box_acquire (self));

      g_task_set_task_data (task, self, NULL);
      g_task_run_in_thread (task, work);
    }
  if (self->n_workers > 0 && self->timer == 0)
    self->timer = g_timeout_add (DELIVERY_MS, deliver, self);
}

gboolean
ali_tile_store_want (AliTileStore *self, const GArray *keys, gboolean retries)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&self->lock);
  gboolean has_all = TRUE;

  if (g_cancellable_is_cancelled (self->cancellable))
    return TRUE;
  self->round++;
  g_array_set_size (self->queue, 0);
  for (guint i = keys->len; i-- > 0;)
    {
      const AliTileKey *key = &g_array_index (keys, AliTileKey, i);
      Entry *entry = g_hash_table_lookup (self->entries, key);

      if (entry != NULL &&
          !(retries && entry->tile.error != NULL && g_get_monotonic_time () > entry->read_at + RETRY_DELAY))
        {
          entry->wanted = self->round;
          g_queue_unlink (&everything, &entry->link);
          g_queue_push_tail_link (&everything, &entry->link);
          continue;
        }
      has_all = FALSE;
      g_hash_table_remove (self->entries, key);
      if (!g_hash_table_contains (self->reading, key))
        g_array_append_vals (self->queue, key, 1);
    }
  start_workers (self);
  return has_all;
}

const AliTile *
ali_tile_store_find (AliTileStore *self, AliTileKey key)
{
  const Entry *entry = g_hash_table_lookup (self->entries, &key);

  return entry != NULL ? &entry->tile : NULL;
}
