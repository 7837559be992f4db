#include "app/ali-keeper.h"

#include <glib/gi18n.h>

#include "app/ali-opener.h"
#include "io/ali-cloud-save.h"
#include "io/ali-journal-points.h"
#include "io/ali-stamp.h"
#include "map/ali-writing.h"

enum
{
  FLUSH_DELAY_MS = 300,
  MAX_WHOLE_ROWS = 10000,         /* a step of more holds only what it changed */
  LEAST_REWRITTEN_BYTES = 1 << 26 /* a journal starts anew once it is this large, and four times what it was */
};

typedef struct
{
  char *path;
  AliJournal *journal;
  gsize first_size;
  gboolean has_failed;
  gboolean was_intact; /* its file, when a save to that began */
  char *written_path;  /* while it is saved or exported */
} Ward;

struct _AliKeeper
{
  GObject parent_instance;

  AliMap *map;
  GHashTable *wards; /* by layer */
  guint flush_timer;
};

G_DEFINE_FINAL_TYPE (AliKeeper, ali_keeper, G_TYPE_OBJECT)

static void
free_ward (gpointer data)
{
  Ward *ward = data;

  g_clear_pointer (&ward->journal, ali_journal_discard);
  g_free (ward->path);
  g_free (ward->written_path);
  g_free (ward);
}

static void
add_ward (AliKeeper *self, AliLayer *layer)
{
  g_hash_table_insert (self->wards, layer, g_memdup2 (&(Ward){ g_strdup (ali_layer_get_path (layer)) }, sizeof (Ward)));
}

/* With other options, the same ids are other rows. */
static const char *
describe_reading (const AliOpenRequest *request)
{
  AliSheetOptions sheet = request != NULL ? request->sheet : (AliSheetOptions){ 0 };
  g_autofree char *text = g_strdup_printf ("%d %u %d %d %d\n%s\n%s\n%s", sheet.separator, sheet.header_line,
                                           sheet.is_tabular, sheet.mark, sheet.order, sheet.x != NULL ? sheet.x : "",
                                           sheet.y != NULL ? sheet.y : "", sheet.wkt != NULL ? sheet.wkt : "");

  return text[strspn (text, "0 \n")] != '\0' ? g_intern_string (text) : "";
}

/* Tiles that were chosen together have the path of the first, but must not share its journal. */
static const char *
get_stored_name (AliFeatureLayer *layer)
{
  const AliOpenRequest *request = ali_layer_get_request (ALI_LAYER (layer));
  g_autofree char *tiles =
      request != NULL && request->tiles != NULL && request->tiles[1] != NULL ? g_strjoinv ("\n", request->tiles) : NULL;
  g_autofree char *digest = tiles != NULL ? g_compute_checksum_for_string (G_CHECKSUM_SHA1, tiles, -1) : NULL;

  return digest != NULL ? g_intern_string (digest) : ali_feature_layer_get_stored_name (layer);
}

AliJournalOwner
ali_get_journal_owner (AliFeatureLayer *layer)
{
  const char *path = ali_layer_get_path (ALI_LAYER (layer));

  return (AliJournalOwner){ path, path != NULL ? get_stored_name (layer) : ali_layer_get_name (ALI_LAYER (layer)),
                            ali_feature_layer_get_stamp (layer),
                            describe_reading (ali_layer_get_request (ALI_LAYER (layer))) };
}

static gboolean
has_changed (const char *path, const char *stamp)
{
  g_autofree char *now = path != NULL ? ali_stamp_dataset (path) : NULL;

  return now != NULL && g_strcmp0 (now, stamp) != 0;
}

gboolean
ali_layer_is_outdated (AliLayer *layer)
{
  const AliCloud *cloud = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer)) : NULL;

  for (guint i = 0; cloud != NULL && i < ali_cloud_count_files (cloud); i++)
    if (has_changed (ali_cloud_get_file (cloud, i)->path,
                     ali_cloud_get_stamp (ALI_CLOUD_LAYER (layer), ali_cloud_get_file (cloud, i))))
      return TRUE;
  return ALI_IS_VECTOR_LAYER (layer) &&
         has_changed (ali_layer_get_path (layer), ali_feature_layer_get_stamp (ALI_FEATURE_LAYER (layer)));
}

static gboolean
has_left (gpointer layer, gpointer ward, gpointer map)
{
  return !ali_map_find_position (map, layer, NULL);
}

static void
on_layers_changed (AliKeeper *self)
{
  g_hash_table_foreach_remove (self->wards, has_left, self->map);
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ALI_IS_FEATURE_LAYER (ali_map_get_layer (self->map, i)) &&
        !g_hash_table_contains (self->wards, ali_map_get_layer (self->map, i)))
      add_ward (self, ali_map_get_layer (self->map, i));
}

static void
flush_ward (gpointer layer, gpointer ward, gpointer data)
{
  if (((Ward *) ward)->journal != NULL)
    ali_journal_flush (((Ward *) ward)->journal);
}

static gboolean
flush (gpointer data)
{
  AliKeeper *self = data;

  self->flush_timer = 0;
  g_hash_table_foreach (self->wards, flush_ward, NULL);
  return G_SOURCE_REMOVE;
}

/* What a step has touched: rows of a vector layer, or blocks of a cloud. */
typedef struct
{
  AliTouched *rows;
  AliBitset *blocks;
} Step;

static void
clear_step (Step *step)
{
  g_clear_pointer (&step->rows, ali_touched_free);
  g_clear_pointer (&step->blocks, ali_bitset_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Step, clear_step)

/* Both of its parts are NULL if the layer has not changed since the last call. */
static Step
take_step (AliFeatureLayer *layer)
{
  AliCloudUnsaved *unsaved = ALI_IS_CLOUD_LAYER (layer) ? ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer)) : NULL;
  Step step = { ALI_IS_VECTOR_LAYER (layer) ? ali_vector_layer_take_touched (ALI_VECTOR_LAYER (layer)) : NULL };

  if (unsaved != NULL && unsaved->touched->count > 0)
    {
      step.blocks = unsaved->touched;
      unsaved->touched = ali_bitset_new (step.blocks->size);
    }
  return step;
}

static Step
list_unsaved (AliFeatureLayer *layer)
{
  return ALI_IS_VECTOR_LAYER (layer)
             ? (Step){ ali_vector_layer_list_unsaved (ALI_VECTOR_LAYER (layer)) }
             : (Step){ .blocks = ali_bitset_copy (ali_cloud_layer_get_unsaved (ALI_CLOUD_LAYER (layer))->changed) };
}

static gboolean
append (AliJournal *journal, AliFeatureLayer *layer, Step step, GError **error)
{
  if (step.rows == NULL)
    return step.blocks == NULL || ali_journal_append_points (journal, ALI_CLOUD_LAYER (layer), step.blocks, error);
  step.rows->whole |= step.rows->rows->len <= MAX_WHOLE_ROWS;
  return ali_journal_append (journal, ALI_VECTOR_LAYER (layer), step.rows, error);
}

/* A new journal with all that is unsaved as its one step. The old one stays until that is written. */
static gboolean
start_anew (Ward *ward, AliFeatureLayer *layer, GError **error)
{
  g_auto (Step) all = list_unsaved (layer);
  AliJournalOwner owner = ali_get_journal_owner (layer);
  AliJournal *journal = ali_journal_create (&owner, layer, error);

  if (journal != NULL && !append (journal, layer, all, error))
    g_clear_pointer (&journal, ali_journal_discard);
  if (journal == NULL)
    return FALSE;
  g_clear_pointer (&ward->journal, ali_journal_discard);
  ward->journal = journal;
  ward->first_size = ali_journal_get_size (journal);
  return TRUE;
}

static void
record (AliKeeper *self, Ward *ward, AliFeatureLayer *layer, Step step)
{
  g_autoptr (GError) error = NULL;

  if (!ali_layer_has_unsaved_edits (ALI_LAYER (layer)))
    {
      g_clear_pointer (&ward->journal, ali_journal_discard);
      return;
    }
  if (ward->journal == NULL || ward->has_failed || (step.rows != NULL && step.rows->fields) ||
      ali_journal_get_size (ward->journal) > MAX (LEAST_REWRITTEN_BYTES, 4 * ward->first_size))
    start_anew (ward, layer, &error);
  else
    append (ward->journal, layer, step, &error);
  if (error != NULL && !ward->has_failed)
    ali_layer_warn (ALI_LAYER (layer),
                    _ ("The edits to “%s” would not survive a crash, since their journal cannot be written. %s"),
                    ali_layer_get_name (ALI_LAYER (layer)), error->message);
  ward->has_failed = error != NULL;
  if (self->flush_timer == 0)
    self->flush_timer = g_timeout_add (FLUSH_DELAY_MS, flush, self);
}

static void
on_history_changed (AliKeeper *self)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);
      Ward *ward = g_hash_table_lookup (self->wards, layer);
      g_auto (Step) step = ward != NULL ? take_step (ALI_FEATURE_LAYER (layer)) : (Step){ 0 };

      if (step.rows != NULL || step.blocks != NULL)
        record (self, ward, ALI_FEATURE_LAYER (layer), step);
    }
}

/* Our own writing is no change under the layers of that file, unless another program had changed it before. */
static void
note_writing (gpointer layer, gpointer data, gpointer path)
{
  Ward *ward = data;
  g_autofree char *revision = NULL;

  /* The rows of a cloud do not follow its text when that is saved as a table. */
  if (!ALI_IS_VECTOR_LAYER (layer) || !ali_is_same_file (ward->path, path))
    return;
  ward->was_intact = !ali_layer_is_outdated (layer);
  revision = ward->was_intact && ward->journal != NULL ? ali_read_revision (path) : NULL;
  if (revision != NULL)
    ward->has_failed |= !ali_journal_note_save (ward->journal, revision, NULL);
}

static void
note_written (gpointer layer, gpointer data, gpointer path)
{
  Ward *ward = data;
  g_autofree char *stamp =
      ward->was_intact && ali_is_same_file (ward->path, path) ? ali_stamp_dataset (ward->path) : NULL;

  if (stamp == NULL)
    return;
  ward->was_intact = FALSE;
  ali_feature_layer_set_stamp (layer, stamp);
  if (ward->journal != NULL)
    ward->has_failed |= !ali_journal_restamp (ward->journal, stamp, NULL);
}

static void
on_layer_changed (AliKeeper *self, AliLayer *layer, const AliChange *change)
{
  Ward *ward = g_hash_table_lookup (self->wards, layer);
  const char *path = ward != NULL ? ali_feature_layer_get_written_path (ALI_FEATURE_LAYER (layer)) : NULL;

  if (ward == NULL)
    return;
  if (path != NULL && ward->written_path == NULL)
    g_hash_table_foreach (self->wards, note_writing, ward->written_path = g_strdup (path));
  else if (path == NULL && ward->written_path != NULL)
    {
      if (!ali_layer_has_unsaved_edits (layer))
        g_clear_pointer (&ward->journal, ali_journal_discard);
      /* Some of a cloud's tiles may have been saved. */
      else if (ALI_IS_CLOUD_LAYER (layer) &&
               ali_cloud_count_files (ali_cloud_layer_get_cloud (ALI_CLOUD_LAYER (layer))) > 1)
        ward->has_failed |= !start_anew (ward, ALI_FEATURE_LAYER (layer), NULL);
      g_hash_table_foreach (self->wards, note_written, ward->written_path);
      g_clear_pointer (&ward->written_path, g_free);
    }
  if (g_strcmp0 (ward->path, ali_layer_get_path (layer)) != 0)
    add_ward (self, layer);
}

gboolean
ali_keeper_secure (AliKeeper *self, AliFeatureLayer *layer)
{
  Ward *ward = g_hash_table_lookup (self->wards, layer);

  if (ward != NULL)
    record (self, ward, layer, (Step){ 0 });
  return ward != NULL && !ward->has_failed;
}

void
ali_keeper_discard (AliKeeper *self)
{
  g_clear_handle_id (&self->flush_timer, g_source_remove);
  g_hash_table_remove_all (self->wards);
}

static void
leave_journal (gpointer layer, gpointer ward, gpointer data)
{
  g_clear_pointer (&((Ward *) ward)->journal, ali_journal_close);
}

static void
ali_keeper_finalize (GObject *object)
{
  AliKeeper *self = ALI_KEEPER (object);

  g_hash_table_foreach (self->wards, leave_journal, NULL);
  ali_keeper_discard (self);
  g_hash_table_unref (self->wards);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_keeper_parent_class)->finalize (object);
}

static void
ali_keeper_class_init (AliKeeperClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_keeper_finalize;
}

static void
ali_keeper_init (AliKeeper *self)
{
  self->wards = g_hash_table_new_full (NULL, NULL, NULL, free_ward);
}

AliKeeper *
ali_keeper_new (AliMap *map, AliHistory *history)
{
  AliKeeper *self = g_object_new (ALI_TYPE_KEEPER, NULL);

  self->map = g_object_ref (map);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (on_layers_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (history, "changed", G_CALLBACK (on_history_changed), self, G_CONNECT_SWAPPED);
  return self;
}
