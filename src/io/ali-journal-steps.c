/* Between a layer's rows and the steps of a journal. Each part of a step is a flat array, so that one of a million rows
 * costs little more than copying them. */

#include "io/ali-journal-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"

/* Takes over @data. */
static GVariant *
array_new (const char *type, gpointer data, gsize size)
{
  return g_variant_new_from_data (G_VARIANT_TYPE (type), data, size, TRUE, g_free, data);
}

static GVariant *
bytes_new (GString *bytes)
{
  gsize size = bytes->len;

  return array_new ("ay", g_string_free (bytes, FALSE), size);
}

/* A single one, which may be a coastline, is not copied. */
static GBytes *
join_geometries (const AliGeometryStore *store, const guint32 *rows, guint n_rows, gsize size)
{
  guint8 *bytes;

  if (n_rows == 1)
    return ali_geometry_store_dup (store, rows[0]);
  bytes = g_malloc (size);
  for (gsize i = 0, at = 0; i < n_rows; i++)
    {
      AliWkb wkb = ali_geometry_store_get (store, rows[i]);

      if (wkb.size > 0)
        memcpy (bytes + at, wkb.data, wkb.size);
      at += wkb.size;
    }
  return g_bytes_new_take (bytes, size);
}

static GVariant *
describe_geometries (const AliGeometryStore *store, const guint32 *rows, guint n_rows)
{
  guint64 *ends = g_new (guint64, n_rows), size = 0;
  g_autoptr (GBytes) bytes = NULL;

  for (guint i = 0; i < n_rows; i++)
    ends[i] = size += ali_geometry_store_get (store, rows[i]).size;
  bytes = join_geometries (store, rows, n_rows, size);
  return g_variant_new ("(@at@ay)", array_new ("at", ends, n_rows * sizeof *ends),
                        g_variant_new_from_bytes (G_VARIANT_TYPE_BYTESTRING, bytes, TRUE));
}

/* A cell holds the bits of its number, or where its text begins. */
static GVariant *
describe_column (const AliColumn *column, guint field, const guint32 *rows, guint n_rows)
{
  guint8 *present = g_new (guint8, n_rows);
  gint64 *cells = g_new0 (gint64, n_rows);
  GString *texts = g_string_new (NULL);

  for (guint i = 0; i < n_rows; i++)
    {
      AliValue value = ali_column_get (column, rows[i]);

      present[i] = value.type != ALI_VALUE_NULL;
      if (present[i])
        cells[i] = value.type == ALI_VALUE_TEXT ? (gint64) texts->len : value.as.integer;
      if (value.type == ALI_VALUE_TEXT)
        g_string_append_len (texts, value.as.text, (gssize) strlen (value.as.text) + 1);
    }
  return g_variant_new ("(u@ay@ax@ay)", field, array_new ("ay", present, n_rows),
                        array_new ("ax", cells, n_rows * sizeof *cells), bytes_new (texts));
}

GVariant *
ali_journal_describe_step (AliVectorLayer *layer, const AliTouched *touched, guint first, guint n_rows)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer));
  const AliBitset *layer_present = ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer));
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  const guint32 *rows = n_rows > 0 ? &g_array_index (touched->rows, guint32, first) : NULL;
  gint64 *fids = g_new (gint64, n_rows);
  guint8 *present = g_new (guint8, n_rows);
  GVariantBuilder fields, origins, columns;
  GVariantDict step;

  for (guint i = 0; i < n_rows; i++)
    {
      fids[i] = ali_geometry_store_get_fid (store, rows[i]);
      present[i] = ali_bitset_has (layer_present, rows[i]);
    }
  g_variant_builder_init (&fields, G_VARIANT_TYPE ("a(ss)"));
  g_variant_builder_init (&origins, G_VARIANT_TYPE ("ams"));
  g_variant_builder_init (&columns, G_VARIANT_TYPE ("a(uayaxay)"));
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      g_variant_builder_add (&fields, "(ss)", ali_table_field (table, i)->name,
                             ali_field_type_get_name (ali_table_field (table, i)->type));
      g_variant_builder_add (&origins, "ms",
                             ali_unsaved_get_name (ali_vector_layer_get_unsaved (layer), ali_table_column (table, i)));
      if (touched->whole || g_ptr_array_find (touched->columns, ali_table_column (table, i), NULL))
        g_variant_builder_add_value (&columns, describe_column (ali_table_column (table, i), i, rows, n_rows));
    }
  g_variant_dict_init (&step, NULL);
  g_variant_dict_insert (&step, "rows", "(@au@ax@ay)",
                         array_new ("au", g_memdup2 (rows, n_rows * sizeof *rows), n_rows * sizeof *rows),
                         array_new ("ax", fids, n_rows * sizeof *fids), array_new ("ay", present, n_rows));
  g_variant_dict_insert_value (&step, "fields", g_variant_builder_end (&fields));
  g_variant_dict_insert_value (&step, "origins", g_variant_builder_end (&origins));
  g_variant_dict_insert_value (&step, "columns", g_variant_builder_end (&columns));
  if (touched->whole || touched->geometry)
    g_variant_dict_insert_value (&step, "geometries", describe_geometries (store, rows, n_rows));
  if (first + n_rows < touched->rows->len)
    g_variant_dict_insert (&step, "unfinished", "b", TRUE);
  return g_variant_dict_end (&step);
}

gboolean
ali_journal_ends_step (GVariant *record)
{
  g_autoptr (GVariant) rows = g_variant_lookup_value (record, "rows", NULL);

  return rows != NULL && !g_variant_lookup (record, "unfinished", "b", NULL);
}

/* The array at @index of @tuple, which has to have @count elements unless that is G_MAXSIZE, and then sets it. */
static gconstpointer
get_array (GVariant *tuple, gsize index, gsize element_size, gsize *count, gboolean *whole)
{
  g_autoptr (GVariant) array = g_variant_get_child_value (tuple, index);
  gsize found;
  gconstpointer data = g_variant_get_fixed_array (array, &found, element_size);

  *whole &= *count == G_MAXSIZE || *count == found;
  *count = found;
  return data;
}

/* The steps are read from the last to the first, so the first value that is met for anything is the one that holds. */
typedef struct
{
  AliReplay *replay;
  GHashTable *places; /* from a row to its position in the replay, plus one */
  guint32 *positions; /* of the rows of the step in hand */
  gsize n_rows;
  AliBitset *has_ended; /* the fields that a later step did not have */
} Reading;

static gboolean
read_rows (Reading *reading, GVariant *step_rows)
{
  AliReplay *replay = reading->replay;
  gboolean whole = TRUE;
  gsize count = G_MAXSIZE;
  const guint32 *rows = get_array (step_rows, 0, sizeof *rows, &count, &whole);
  const gint64 *fids = get_array (step_rows, 1, sizeof *fids, &count, &whole);
  const guint8 *present = get_array (step_rows, 2, 1, &count, &whole);
  guint32 size = replay->rows->len + (whole ? count : 0);

  reading->n_rows = count;
  reading->positions = g_renew (guint32, reading->positions, count + 1);
  ali_bitset_grow (replay->present, MAX (size, replay->present->size));
  for (gsize i = 0; whole && i < count; i++)
    {
      guint32 known = GPOINTER_TO_UINT (g_hash_table_lookup (reading->places, GUINT_TO_POINTER (rows[i])));

      reading->positions[i] = known > 0 ? known - 1 : replay->rows->len;
      if (known > 0)
        continue;
      ali_bitset_put (replay->present, replay->rows->len, present[i]);
      ali_geometry_store_append (replay->features->store, fids[i], (AliWkb){ 0 });
      g_hash_table_insert (reading->places, GUINT_TO_POINTER (rows[i]),
                           GUINT_TO_POINTER (g_array_append_val (replay->rows, rows[i])->len));
    }
  ali_bitset_grow (replay->has_geometry, replay->present->size);
  for (guint i = 0; i < replay->has_cell->len; i++)
    {
      ali_bitset_grow (g_ptr_array_index (replay->has_cell, i), replay->present->size);
      ali_column_grow (ali_table_column (replay->features->table, i), replay->rows->len);
    }
  return whole;
}

static gboolean
read_geometries (Reading *reading, GVariant *geometries)
{
  gboolean whole = TRUE;
  gsize size = G_MAXSIZE, count = reading->n_rows;
  const guint64 *ends = get_array (geometries, 0, sizeof *ends, &count, &whole);
  const guint8 *bytes = get_array (geometries, 1, 1, &size, &whole);

  for (gsize i = 0, start = 0; whole && i < count; start = ends[i++])
    {
      g_autoptr (GBytes) wkb = NULL;
      AliBox box;

      if (ends[i] < start || ends[i] > size)
        return FALSE;
      if (ali_bitset_has (reading->replay->has_geometry, reading->positions[i]))
        continue;
      wkb = g_bytes_new (ends[i] > start ? bytes + start : NULL, ends[i] - start);
      whole = !(ali_geometry_measure (ali_wkb_from_bytes (wkb), &box) & ALI_WKB_MALFORMED);
      ali_bitset_put (reading->replay->has_geometry, reading->positions[i], TRUE);
      ali_geometry_store_replace (reading->replay->features->store, reading->positions[i], wkb);
    }
  return whole;
}

/* The position in @fields of the one that has the name and type of @field, or -1. */
static int
find_field (GVariant *fields, const AliField *field)
{
  const char *name, *type;

  for (gsize i = 0; i < g_variant_n_children (fields); i++)
    {
      g_variant_get_child (fields, i, "(&s&s)", &name, &type);
      if (g_str_equal (name, field->name) && g_str_equal (type, ali_field_type_get_name (field->type)))
        return (int) i;
    }
  return -1;
}

static gboolean
read_column (Reading *reading, GVariant *cells, guint field)
{
  AliColumn *column = ali_table_column (reading->replay->features->table, field);
  AliBitset *known = g_ptr_array_index (reading->replay->has_cell, field);
  gboolean whole = TRUE;
  gsize size = G_MAXSIZE, count = reading->n_rows;
  const guint8 *present = get_array (cells, 1, 1, &count, &whole);
  const gint64 *bits = get_array (cells, 2, sizeof *bits, &count, &whole);
  const char *texts = get_array (cells, 3, 1, &size, &whole);

  for (gsize i = 0; whole && i < count; i++)
    {
      AliValue value = { present[i] ? ali_column_get_value_type (column) : ALI_VALUE_NULL, { .integer = bits[i] } };

      if (value.type == ALI_VALUE_TEXT && ((guint64) bits[i] >= size || texts[size - 1] != '\0'))
        return FALSE;
      if (!ali_bitset_has (known, reading->positions[i]))
        ali_column_set (column, reading->positions[i],
                        value.type == ALI_VALUE_TEXT ? ALI_TEXT (texts + bits[i]) : value);
      ali_bitset_put (known, reading->positions[i], TRUE);
    }
  return whole;
}

static gboolean
read_step (Reading *reading, GVariant *record, GVariant *rows)
{
  g_autoptr (GVariant) fields = g_variant_lookup_value (record, "fields", G_VARIANT_TYPE ("a(ss)"));
  g_autoptr (GVariant) columns = g_variant_lookup_value (record, "columns", G_VARIANT_TYPE ("a(uayaxay)"));
  g_autoptr (GVariant) geometries = g_variant_lookup_value (record, "geometries", G_VARIANT_TYPE ("(atay)"));
  AliReplay *replay = reading->replay;
  const char *name, *type;

  if (fields == NULL || columns == NULL)
    return FALSE;
  for (gsize i = 0; replay->n_steps == 0 && i < g_variant_n_children (fields); i++)
    {
      g_variant_get_child (fields, i, "(&s&s)", &name, &type);
      ali_table_add (replay->features->table, ali_column_new (&(AliField){ name, ali_field_type_from_name (type) }, 0));
      g_ptr_array_add (replay->has_cell, ali_bitset_new (0));
    }
  if (replay->n_steps == 0)
    replay->origins = g_variant_lookup_value (record, "origins", G_VARIANT_TYPE ("ams"));
  replay->n_steps += ali_journal_ends_step (record);
  if (replay->origins != NULL && g_variant_n_children (replay->origins) != replay->has_cell->len)
    return FALSE;
  if (reading->has_ended == NULL)
    reading->has_ended = ali_bitset_new (replay->has_cell->len);
  if (!read_rows (reading, rows) || (geometries != NULL && !read_geometries (reading, geometries)))
    return FALSE;
  for (guint i = 0; i < replay->has_cell->len; i++)
    {
      int field = find_field (fields, ali_table_field (replay->features->table, i));

      /* A field that was undone and added again starts empty. */
      if (field < 0)
        ali_bitset_put (reading->has_ended, i, TRUE);
      for (gsize j = 0; !ali_bitset_has (reading->has_ended, i) && j < g_variant_n_children (columns); j++)
        {
          g_autoptr (GVariant) cells = g_variant_get_child_value (columns, j);
          guint32 owner;

          g_variant_get_child (cells, 0, "u", &owner);
          if (owner == (guint32) field && !read_column (reading, cells, i))
            return FALSE;
        }
    }
  return TRUE;
}

static AliReplay *
replay_new (GVariant *head)
{
  const char *wkt = "";
  g_autoptr (AliCrs) crs =
      g_variant_lookup (head, "crs", "&s", &wkt) && wkt[0] != '\0' ? ali_crs_new (wkt, NULL) : NULL;
  AliShapeType type = { 0 };

  g_variant_lookup (head, "type", "(uub)", &type.kind, &type.ordinates, &type.is_tabular);
  if (type.kind > ALI_SHAPE_MULTI_SURFACE || type.ordinates > (ALI_EXTRA_Z | ALI_EXTRA_M))
    type = (AliShapeType){ ALI_SHAPE_ANY };
  return g_memdup2 (&(AliReplay){ 0, ali_features_new (crs, &type, ali_table_new ()),
                                  g_array_new (FALSE, FALSE, sizeof (guint32)), ali_bitset_new (0), ali_bitset_new (0),
                                  g_ptr_array_new_with_free_func ((GDestroyNotify) ali_bitset_free) },
                    sizeof (AliReplay));
}

AliReplay *
ali_journal_replay (AliJournal *self, GError **error)
{
  g_autoptr (AliReplay) replay = replay_new (g_ptr_array_index (self->records, 0));
  g_autoptr (GHashTable) places = g_hash_table_new (NULL, NULL);
  Reading reading = { replay, places };
  gboolean whole = TRUE;

  for (guint i = self->records->len; whole && i-- > 0;)
    {
      GVariant *record = g_ptr_array_index (self->records, i);
      g_autoptr (GVariant) rows = g_variant_lookup_value (record, "rows", G_VARIANT_TYPE ("(auaxay)"));

      if (rows != NULL && (replay->n_steps > 0 || ali_journal_ends_step (record)))
        whole = read_step (&reading, record, rows);
    }
  g_free (reading.positions);
  g_clear_pointer (&reading.has_ended, ali_bitset_free);
  return whole ? g_steal_pointer (&replay)
               : ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("The journal of the edits is damaged."));
}

void
ali_replay_free (AliReplay *self)
{
  ali_features_unref (self->features);
  g_array_unref (self->rows);
  ali_bitset_free (self->present);
  ali_bitset_free (self->has_geometry);
  g_ptr_array_unref (self->has_cell);
  g_clear_pointer (&self->origins, g_variant_unref);
  g_free (self);
}
