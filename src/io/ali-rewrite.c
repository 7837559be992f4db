#include "io/ali-rewrite.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/ali-journal.h"
#include "io/ali-ogr-fields.h"

enum
{
  BUFFER_BYTES = 1 << 18,
  COMPARED_ROWS = 4096 /* at a time */
};

const AliRewriter *
ali_rewriter_find (GDALDatasetH dataset, const char *path)
{
  const AliRewriter *rewriter = &ali_shapefile_rewriter;
  g_autofree char *lower = g_ascii_strdown (path, -1);

  return g_str_equal (GDALGetDriverShortName (GDALGetDatasetDriver (dataset)), rewriter->driver) &&
                 g_str_has_suffix (lower, rewriter->ending) && g_file_test (path, G_FILE_TEST_IS_REGULAR)
             ? rewriter
             : NULL;
}

GOutputStream *
ali_output_new (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileOutputStream) stream = g_file_create (file, G_FILE_CREATE_NONE, NULL, error);

  return stream != NULL ? g_buffered_output_stream_new_sized (G_OUTPUT_STREAM (stream), BUFFER_BYTES) : NULL;
}

gboolean
ali_fail_for_cell (const AliVectorContent *content, const AliColumn *column, guint32 row, GError **error)
{
  g_autofree char *shown = ali_value_to_string (ali_column_get (column, row));

  return ali_fail (
      error, ALI_ERROR_REFUSED,
      _ ("This file cannot hold “%s” in the field “%s” of feature %lld. Change the value, or export the layer."), shown,
      ali_column_get_field (column)->name, (long long) ali_geometry_store_get_fid (content->store, row));
}

static gboolean
is_same_ordinate (double ours, double theirs)
{
  return ours == theirs || (!isfinite (ours) && !isfinite (theirs));
}

/* A format may turn rings round, and make a single feature of a multi-part one that has one part. */
static gboolean
is_same_geometry (AliWkb ours, AliWkb theirs)
{
  g_autoptr (AliShape) a = NULL, b = NULL;
  g_autoptr (GPtrArray) a_members = NULL, b_members = NULL;
  g_autoptr (AliCoordSet) a_places = NULL, b_places = NULL;
  gboolean same;

  if (ours.size == theirs.size && (ours.size == 0 || memcmp (ours.data, theirs.data, ours.size) == 0))
    return TRUE;
  a = ali_shape_decode (ours);
  b = ali_shape_decode (theirs);
  a_members = ali_shape_list_members (a);
  b_members = ali_shape_list_members (b);
  a_places = ali_coord_set_new (ali_shape_list_coords (a, ali_coords_new ()));
  b_places = ali_coord_set_new (ali_shape_list_coords (b, ali_coords_new ()));
  same = a_members->len == b_members->len && a_places->coords->len == b_places->coords->len;
  for (guint i = 0; same && i < a_places->coords->len; i++)
    {
      const AliCoord *first = ali_coord_nth (a_places->coords, i), *second = ali_coord_nth (b_places->coords, i);

      same = ali_point_equal (first->at, second->at) && is_same_ordinate (first->z, second->z) &&
             is_same_ordinate (first->m, second->m);
    }
  return same;
}

/* The file may have a wider type for the same value. */
static gboolean
is_same_value (const AliColumn *column, guint32 row, AliValue theirs, GStringChunk *texts)
{
  const AliField *field = ali_column_get_field (column);

  return ali_value_equal (ali_column_get (column, row), theirs) ||
         (ali_field_accept (&(AliField){ field->name, field->type }, &theirs, texts, NULL) &&
          ali_value_equal (ali_column_get (column, row), theirs));
}

static gboolean
compare_rows (const AliVectorContent *content, OGRLayerH layer, guint32 *row, GError **error)
{
  g_autoptr (AliTable) table = ali_ogr_table_new (layer);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  g_auto (AliOgrReader) reader = ALI_OGR_READER_INIT;

  for (guint32 read = 0;
       read < COMPARED_ROWS && (*row = ali_bitset_next (content->present, *row)) < content->present->size;
       read++, (*row)++)
    {
      g_auto (OGRFeatureH) feature = OGR_L_GetNextFeature (layer);
      g_autoptr (GBytes) wkb = feature != NULL ? ali_ogr_geometry_to_bytes (OGR_F_GetGeometryRef (feature)) : NULL;

      if (feature == NULL ||
          !is_same_geometry (ali_geometry_store_get (content->store, *row), ali_wkb_from_bytes (wkb)))
        return ali_fail (
            error, ALI_ERROR_REFUSED,
            _ ("This file cannot hold the geometry of feature %lld as it is. Repair it, or export the layer."),
            (long long) ali_geometry_store_get_fid (content->store, *row));
      ali_ogr_append_row (&reader, feature, table);
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        if (!is_same_value (ali_table_column (content->table, i), *row,
                            ali_column_get (ali_table_column (table, i), read), texts))
          return ali_fail_for_cell (content, ali_table_column (content->table, i), *row, error);
    }
  return TRUE;
}

/* GDAL has written broken files without a word, so only reading one back tells. */
static gboolean
verify (const AliRewrite *rewrite, const char *path, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (path, GDAL_OF_VECTOR, rewrite->encoding, error);
  OGRLayerH layer = dataset != NULL ? GDALDatasetGetLayer (dataset, 0) : NULL;
  const AliVectorContent *content = rewrite->content;

  if (dataset == NULL)
    return FALSE;
  if (layer == NULL || OGR_L_GetFeatureCount (layer, TRUE) != content->present->count ||
      (guint) OGR_FD_GetFieldCount (OGR_L_GetLayerDefn (layer)) != ali_table_n_columns (content->table))
    return ali_fail (error, ALI_ERROR_UNWRITABLE,
                     _ ("What was written does not read back whole. Export the layer to keep your edits."));
  for (guint32 row = 0; row < content->present->size;)
    if (!compare_rows (content, layer, &row, error))
      return FALSE;
  return ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNWRITABLE, error);
}

static gboolean
check_stamp (const char *path, const char *stamp, GError **error)
{
  g_autofree char *now = ali_stamp_dataset (path);

  return g_str_equal (now, stamp) ||
         ali_fail (error, ALI_ERROR_CONFLICT,
                   _ ("Another program has changed or removed the file. Export the layer to keep your edits."));
}

static void
remove_indexes (const AliRewriter *rewriter, const AliRewrite *rewrite)
{
  for (const char *const *ending = rewriter->indexes; *ending != NULL; ending++)
    {
      g_autofree char *upper = g_ascii_strup (*ending, -1),
                      *first = ali_staging_get_old_path (rewrite->staging, *ending),
                      *second = ali_staging_get_old_path (rewrite->staging, upper);

      g_unlink (first);
      g_unlink (second);
    }
}

/* Deleted rows get ids beyond the others, for the day that they are brought back. */
static void
renumber (const AliVectorContent *content, GArray *amendments)
{
  gint64 next[] = { content->present->count, 0 };

  for (guint32 row = 0; row < content->present->size; row++)
    {
      gint64 fid = next[ali_bitset_has (content->present, row)]++;

      if (fid != ali_geometry_store_get_fid (content->store, row))
        ali_amendments_add (amendments, NULL, row, ALI_INTEGER (fid));
    }
}

gboolean
ali_rewrite (const AliRewriter *rewriter, AliRewrite rewrite, char **stamp, GArray *amendments, GError **error)
{
  g_autoptr (AliStaging) staging =
      check_stamp (rewrite.path, *stamp, error) ? ali_staging_new (rewrite.path, error) : NULL;
  g_autofree char *staged = staging != NULL ? ali_staging_get_new_path (staging, strrchr (rewrite.path, '.')) : NULL;

  rewrite.staging = staging;
  if (staging == NULL || !rewriter->write (&rewrite, error) || !verify (&rewrite, staged, error) ||
      !check_stamp (rewrite.path, *stamp, error))
    return FALSE;
  remove_indexes (rewriter, &rewrite);
  if (!ali_staging_commit (staging, error))
    return FALSE;
  g_free (*stamp);
  *stamp = ali_stamp_dataset (rewrite.path);
  renumber (rewrite.content, amendments);
  return TRUE;
}
