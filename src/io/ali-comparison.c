#include "io/ali-comparison.h"

#include <glib/gi18n.h>

#include "io/ali-ogr-fields.h"

struct _AliComparison
{
  const AliVectorContent *content;
  GArray *amendments;
  GStringChunk *texts;
  guint32 next_row, n_compared;
  gint64 greatest_fid;
};

AliComparison *
ali_comparison_new (const AliVectorContent *content, GArray *amendments)
{
  return g_memdup2 (&(AliComparison){ content, amendments, g_string_chunk_new (256), .greatest_fid = -1 },
                    sizeof (AliComparison));
}

void
ali_comparison_free (AliComparison *self)
{
  g_string_chunk_free (self->texts);
  g_free (self);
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
  same = a_members->len == b_members->len && a_places->coords->len == b_places->coords->len &&
         ali_shape_has_arcs (a) == ali_shape_has_arcs (b);
  for (guint i = 0; same && i < a_places->coords->len; i++)
    {
      const AliCoord *first = ali_coord_nth (a_places->coords, i), *second = ali_coord_nth (b_places->coords, i);

      same = ali_point_equal (first->at, second->at) && is_same_ordinate (first->z, second->z) &&
             is_same_ordinate (first->m, second->m);
    }
  return same;
}

/* GDAL spaces an object or an array of JSON in its own way, and escapes slashes. */
static gboolean
is_same_nesting (const char *ours, const char *theirs)
{
  if (*ours != '{' && *ours != '[')
    return FALSE;
  do
    {
      ours += strspn (ours, " \t\r\n\\");
      theirs += strspn (theirs, " \t\r\n\\");
    }
  while (*ours == *theirs++ && *ours++ != '\0');
  return ours[-1] == '\0';
}

/* Where a field's type follows from its values, an edit can give the others a wider or a narrower one. */
static gboolean
is_same_value (AliComparison *self, const AliField *field, AliValue ours, AliValue theirs)
{
  AliValue converted = theirs;

  if (ali_value_equal (ours, theirs))
    return TRUE;
  if (ours.type == ALI_VALUE_NULL || theirs.type == ALI_VALUE_NULL)
    return FALSE;
  if (ours.type == ALI_VALUE_TEXT && theirs.type == ALI_VALUE_TEXT && is_same_nesting (ours.as.text, theirs.as.text))
    return TRUE;
  if (field->bits == 32 && ours.type == ALI_VALUE_REAL && theirs.type == ALI_VALUE_REAL)
    return (float) ours.as.real == (float) theirs.as.real;
  g_string_chunk_clear (self->texts);
  if (ali_field_accept (&(AliField){ field->name, field->type }, &converted, self->texts, NULL) &&
      ali_value_equal (ours, converted))
    return TRUE;
  return ours.type != ALI_VALUE_INTEGER && theirs.type != ALI_VALUE_TEXT &&
         (ours.type != ALI_VALUE_TEXT || ali_value_parse_number (ours.as.text, &ours)) &&
         ali_value_to_real (ours) == ali_value_to_real (theirs);
}

gboolean
ali_fail_as_not_whole (GError **error)
{
  return ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("What was written does not read back whole. The disk may be full."));
}

gboolean
ali_comparison_add (AliComparison *self, gint64 fid, AliWkb wkb, const AliValue *values, GError **error)
{
  const AliVectorContent *content = self->content;
  guint32 row = ali_bitset_next (content->present, self->next_row);

  if (row == content->present->size)
    return ali_fail_as_not_whole (error);
  self->next_row = row + 1;
  if (!is_same_geometry (ali_geometry_store_get (content->store, row), wkb))
    return ali_fail_for_geometry (content, row, error);
  for (guint i = 0; i < ali_table_n_columns (content->table); i++)
    {
      const AliColumn *column = ali_table_column (content->table, i);
      const AliField *field = ali_column_get_field (column);
      AliValue ours = ali_column_get (column, row);
      /* GDAL makes a field of GeoJSON's ids only while one of them cannot be a feature's own. */
      gboolean is_id =
          values[i].type == ALI_VALUE_NULL && ours.type != ALI_VALUE_NULL && g_str_equal (field->name, "id");

      if (field->axis == ALI_AXIS_NONE && !is_same_value (self, field, ours, is_id ? ALI_INTEGER (fid) : values[i]))
        return ali_fail_for_cell (content, column, row, error);
    }
  if (fid != ali_geometry_store_get_fid (content->store, row))
    ali_amendments_add (self->amendments, NULL, row, ALI_INTEGER (fid));
  self->greatest_fid = MAX (self->greatest_fid, fid);
  return ali_progress_step (content->progress, self->n_compared++, content->present->count, error);
}

gboolean
ali_comparison_finish (AliComparison *self, GError **error)
{
  const AliBitset *present = self->content->present;
  gboolean has_new_ids = self->amendments->len > 0;

  if (self->n_compared < present->count)
    return ali_fail_as_not_whole (error);
  /* Deleted rows get ids beyond the others, for the day that they are brought back. */
  for (guint32 row = 0; has_new_ids && row < present->size && self->greatest_fid < G_MAXINT64; row++)
    if (!ali_bitset_has (present, row))
      ali_amendments_add (self->amendments, NULL, row, ALI_INTEGER (++self->greatest_fid));
  return TRUE;
}

/* A field that no feature has a value in may be missing, and the order may have changed. */
static int *
match_fields (const AliTable *ours, const AliTable *theirs)
{
  int *positions = g_new0 (int, ali_table_n_columns (ours) + 1);

  for (guint i = 0; i < ali_table_n_columns (ours); i++)
    {
      positions[i] = -1;
      for (guint j = 0; j < ali_table_n_columns (theirs) && positions[i] != (int) i; j++)
        if (g_str_equal (ali_table_field (ours, i)->name, ali_table_field (theirs, j)->name))
          positions[i] = (int) j;
    }
  return positions;
}

static gboolean
compare_features (AliComparison *self, OGRLayerH layer, GError **error)
{
  guint n_fields = ali_table_n_columns (self->content->table);
  g_autoptr (AliTable) fields = ali_ogr_table_new (layer);
  g_autofree int *positions = match_fields (self->content->table, fields);
  g_autofree AliValue *values = g_new0 (AliValue, n_fields + 1);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  g_auto (AliOgrReader) reader = ALI_OGR_READER_INIT;

  for (;; g_string_chunk_clear (texts))
    {
      g_auto (OGRFeatureH) feature = OGR_L_GetNextFeature (layer);
      g_autoptr (GBytes) wkb = feature != NULL ? ali_ogr_geometry_to_bytes (OGR_F_GetGeometryRef (feature)) : NULL;

      if (feature == NULL)
        return TRUE;
      for (guint i = 0; i < n_fields; i++)
        {
          if (positions[i] >= 0)
            values[i] =
                ali_ogr_read_value (&reader, feature, positions[i], ali_table_field (fields, positions[i])->type);
          if (values[i].type == ALI_VALUE_TEXT)
            values[i].as.text = g_string_chunk_insert (texts, values[i].as.text);
        }
      if (!ali_comparison_add (self, OGR_F_GetFID (feature), ali_wkb_from_bytes (wkb), values, error))
        return FALSE;
    }
}

gboolean
ali_read_back_with_gdal (const AliRewrite *rewrite, AliComparison *comparison, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (rewrite->staged_path, GDAL_OF_VECTOR,
                                                 rewrite->file->encoding != NULL ? rewrite->file->encoding : "", error);

  if (dataset != NULL && GDALDatasetGetLayerCount (dataset) == 0)
    return ali_fail_as_not_whole (error);
  return dataset != NULL && compare_features (comparison, GDALDatasetGetLayer (dataset, 0), error) &&
         ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNWRITABLE, error);
}
