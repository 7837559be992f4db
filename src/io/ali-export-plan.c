#include "io/ali-export-plan.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-sort.h"
#include "geo/ali-geometry.h"
#include "geo/ali-wkt.h"
#include "io/ali-sheet-position.h"

/* What the geometries have between them. */
typedef struct
{
  guint kinds; /* a bit for each */
  AliExtras in_any, in_all;
  AliWkbTraits traits;
  gboolean has_areas_with_z, passes_180;
  guint32 n_without;
  gsize largest;
} Survey;

static void
ignore_path (const AliWkbPath *path, gpointer data)
{
}

static Survey
survey_geometries (const AliVectorContent *content)
{
  Survey survey = { .in_all = ALI_EXTRA_Z | ALI_EXTRA_M };

  ALI_BITSET_FOREACH (row, content->present)
    {
      AliWkb wkb = ali_geometry_store_get (content->store, row);
      guint32 code = wkb.size > 0 ? ali_wkb_get_code (wkb) : 0;
      AliFamily family = ali_shape_kind_get_family (code % 1000);
      AliBox box = ali_geometry_store_get_box (content->store, row);
      AliWkbTraits traits;

      if (ali_box_is_empty (box))
        survey.n_without++;
      else
        survey.passes_180 |= box.x0 < -180 || box.x1 > 180;
      if (wkb.size == 0)
        continue;
      survey.kinds |= 1U << code % 1000;
      survey.in_any |=
          code / 1000 | (code % 1000 >= ALI_SHAPE_COLLECTION && ali_geometry_has_arcs (wkb)) * ALI_EXTRA_ARCS;
      survey.in_all &= code / 1000;
      traits = family != ALI_FAMILY_MIXED ? 1U << family : ali_wkb_walk (wkb, ignore_path, NULL) & ~ALI_WKB_CURVES;
      survey.traits |= traits;
      survey.has_areas_with_z |= traits & ALI_WKB_AREAS && code / 1000 & ALI_EXTRA_Z;
      survey.largest = MAX (survey.largest, wkb.size);
    }
  return survey;
}

static gboolean
choose_type (AliExportPlan *self, const Survey *survey, GError **error)
{
  const AliFormat *format = self->format;
  const AliShapeType *declared = self->content.type;
  gboolean is_alike = (survey->kinds & (survey->kinds - 1)) == 0;
  AliShapeKind kind = survey->kinds == 0 ? declared->kind
                      : is_alike         ? (AliShapeKind) g_bit_nth_lsf (survey->kinds, -1)
                                         : ALI_SHAPE_ANY;
  AliFamily family =
      survey->kinds == 0 ? ali_shape_kind_get_family (kind) : (AliFamily) g_bit_nth_lsf (survey->traits, -1);

  self->type =
      (AliShapeType){ kind,
                      (survey->kinds == 0 ? declared->ordinates : survey->in_any) & format->extras & ~ALI_EXTRA_ARCS,
                      .is_tabular = declared->is_tabular };
  if (kind > ALI_SHAPE_COLLECTION && !(format->extras & ALI_EXTRA_ARCS))
    self->type.kind = ALI_SHAPE_ANY;
  if (self->content.keeps_definition)
    self->type = (AliShapeType){ declared->any_count ? ALI_SHAPE_ANY : declared->kind, declared->ordinates,
                                 .is_tabular = declared->is_tabular };
  if (!(format->traits & ALI_FORMAT_ONE_FAMILY) || declared->is_tabular)
    return TRUE;
  if ((survey->traits & (survey->traits - 1)) != 0)
    return ali_fail (
        error, ALI_ERROR_REFUSED,
        _ ("%s holds either points, lines or polygons. Select the features of one kind, and export those."),
        format->name);
  family = family >= ALI_FAMILY_MIXED ? ALI_FAMILY_POINTS : family;
  self->type.kind = kind == ALI_SHAPE_POINT || (survey->kinds == 0 && kind == ALI_SHAPE_ANY)
                        ? ALI_SHAPE_POINT
                        : ali_family_get_multi_kind (family);
  return format->id != ALI_FORMAT_GPX || self->type.kind == ALI_SHAPE_POINT || family == ALI_FAMILY_LINES ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("GPX holds only single points and lines."));
}

static void
tell_of_geometries (AliExportPlan *self, const Survey *survey)
{
  const char *const losses[] = { _ ("The heights (Z) are dropped."), _ ("The measures (M) are dropped."),
                                 _ ("Arcs become short straight segments.") };
  AliExtras lost = survey->in_any & ~self->format->extras;

  for (guint i = 0; i < G_N_ELEMENTS (losses); i++)
    if (lost >> i & 1)
      ali_export_plan_tell (self->losses, "%s", losses[i]);
  /* A hatch has one height for all of it. */
  if (survey->has_areas_with_z && self->format->id == ALI_FORMAT_DXF)
    ali_export_plan_tell (self->losses, _ ("The heights (Z) of polygons are flattened."));
  if (survey->passes_180 && self->format->traits & ALI_FORMAT_ONLY_WGS84 && ali_crs_is_geographic (self->content.crs))
    ali_export_plan_tell (self->changes, _ ("Longitudes beyond ±180° are wrapped around."));
  if (survey->n_without > 0 && self->format->traits & ALI_FORMAT_NEEDS_GEOMETRY)
    ali_export_plan_tell (self->losses,
                          ngettext ("%u feature without geometry is left out.",
                                    "%u features without geometry are left out.", survey->n_without),
                          survey->n_without);
  if (self->type.ordinates & ~survey->in_all && self->format->traits & ALI_FORMAT_ONE_DIMENSION)
    ali_export_plan_tell (self->changes, _ ("Features without Z or M get 0 for it."));
  if (self->format->remark != NULL && !(self->type.is_tabular && self->format->id != ALI_FORMAT_CSV))
    ali_export_plan_tell (self->changes, "%s", _ (self->format->remark));
}

static gboolean
choose_crs (AliExportPlan *self, AliCrs *wanted, GError **error)
{
  const AliCrs *own = self->content.crs;
  AliFormatTraits traits = self->format->traits;

  if (self->type.is_tabular)
    return TRUE;
  self->crs = traits & ALI_FORMAT_ONLY_WGS84 ? ali_crs_new ("EPSG:4326", NULL)
              : wanted != NULL               ? ali_crs_ref (wanted)
              : own != NULL                  ? ali_crs_ref ((AliCrs *) own)
                                             : NULL;
  if (own == NULL && self->crs != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("The layer has no coordinate system, so it cannot be converted to “%s”."),
                     ali_crs_get_name (self->crs));
  if (wanted != NULL && !ali_crs_equal (wanted, self->crs))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("%s is always in longitude and latitude, EPSG:4326."),
                     self->format->name);
  if (wanted == NULL && !ali_crs_equal (own, self->crs))
    ali_export_plan_tell (self->changes, _ ("The coordinates are converted to longitude and latitude."));
  if (self->crs != NULL &&
      (traits & ALI_FORMAT_NO_CRS || (traits & ALI_FORMAT_ONLY_CODES && ali_crs_get_code (self->crs) == NULL)))
    ali_export_plan_tell (self->changes, _ ("The file does not say that it is in “%s”."), ali_crs_get_name (self->crs));
  return ali_transform_find (own, self->crs, &self->transform, error);
}

/* GeoJSON and views may repeat an id, which a key cannot. */
static gboolean
has_distinct_ids (const AliVectorContent *content)
{
  g_autofree guint64 *keys = g_new (guint64, content->present->count + 1);
  guint32 n_rows = 0;

  ALI_BITSET_FOREACH (row, content->present)
    keys[n_rows++] = ali_sort_key_from_integer (ali_geometry_store_get_fid (content->store, row));
  ali_sort_keys (keys, NULL, n_rows);
  for (guint32 i = 0; i < n_rows; i++)
    if (keys[i] == ali_sort_key_from_integer (-1) || (i > 0 && keys[i] == keys[i - 1]))
      return FALSE;
  return TRUE;
}

/* Beside a field that is named like a coordinate, only WKT is sure to be read back as the position. */
static void
choose_position (AliExportPlan *self, const Survey *survey)
{
  gboolean is_plain = self->type.kind == ALI_SHAPE_POINT && survey->in_any == 0;
  gboolean is_wgs84 = self->crs != NULL && g_strcmp0 (ali_crs_get_code (self->crs), "EPSG:4326") == 0;
  guint32 n_too_long = 0;

  for (guint i = 0; i < ali_table_n_columns (self->content.table); i++)
    is_plain &= ali_table_field (self->content.table, i)->axis != ALI_AXIS_NONE ||
                ali_name_get_axis (ali_table_field (self->content.table, i)->name) == ALI_ROLE_FIELD;
  self->position[0] = !is_plain ? "WKT" : is_wgs84 ? "longitude" : "X";
  self->position[1] = !is_plain ? NULL : is_wgs84 ? "latitude" : "Y";
  ALI_BITSET_FOREACH (row, self->content.present)
    if (self->format->max_text_bytes > 0 &&
        ali_geometry_store_get (self->content.store, row).size > self->format->max_text_bytes / 4)
      {
        g_autoptr (GBytes) wkb = ali_export_plan_get_geometry (self, row, NULL);
        g_autofree char *text = NULL;

        n_too_long +=
            wkb != NULL &&
            ali_export_plan_get_position (self, row, 0, ali_wkb_from_bytes (wkb), &text).type == ALI_VALUE_NULL;
      }
  if (n_too_long > 0)
    ali_export_plan_tell (self->losses,
                          ngettext ("%u geometry is too long for a cell, and is left out.",
                                    "%u geometries are too long for a cell, and are left out.", n_too_long),
                          n_too_long);
}

static gboolean
is_blank (AliValue value)
{
  return value.type == ALI_VALUE_NULL || (value.type == ALI_VALUE_TEXT && value.as.text[0] == '\0');
}

/* A row may have a coordinate and no point, as when the other one is missing. */
static void
plan_rows_without_geometry (AliExportPlan *self)
{
  const AliTable *table = self->content.table;
  guint32 n_lost = 0, n_empty = 0;

  for (guint i = 0; self->position[1] != NULL && self->transform == NULL && i < ali_table_n_columns (table); i++)
    if (ali_table_field (table, i)->axis != ALI_AXIS_NONE && ali_table_field (table, i)->type == ALI_FIELD_REAL)
      self->axes[ali_table_field (table, i)->axis == ALI_AXIS_Y] = ali_table_column (table, i);
  ALI_BITSET_FOREACH (row, self->content.present)
    {
      gboolean loses = FALSE,
               is_empty = self->position[1] != NULL || ali_geometry_store_get (self->content.store, row).size == 0;

      if (!ali_box_is_empty (ali_geometry_store_get_box (self->content.store, row)))
        continue;
      for (guint i = 0; i < ali_table_n_columns (table); i++)
        {
          const AliColumn *column = ali_table_column (table, i);
          gboolean is_written = ali_table_field (table, i)->axis == ALI_AXIS_NONE || self->position[0] == NULL ||
                                column == self->axes[0] || column == self->axes[1];
          gboolean is_filled = !is_blank (ali_column_get (column, row));

          loses |= is_filled && !is_written;
          is_empty &= !(is_filled && is_written);
        }
      n_lost += loses;
      n_empty += is_empty;
    }
  if (n_lost > 0)
    ali_export_plan_tell (self->losses,
                          ngettext ("%u row without geometry loses the values of its coordinate fields.",
                                    "%u rows without geometry lose the values of their coordinate fields.", n_lost),
                          n_lost);
  if (n_empty > 0)
    ali_export_plan_tell (self->changes,
                          ngettext ("%u row is empty, and is skipped when the file is opened.",
                                    "%u rows are empty, and are skipped when the file is opened.", n_empty),
                          n_empty);
}

static void
clear_field (gpointer field)
{
  g_free ((char *) ((AliExportField *) field)->field.name);
}

static gboolean
check_size (const AliExportPlan *self, GError **error)
{
  const AliFormat *format = self->format;

  if (format->max_rows > 0 && self->content.present->count > format->max_rows)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("%s holds at most %u rows."), format->name, format->max_rows);
  if (format->max_fields > 0 && self->fields->len + 2 * (self->position[0] != NULL) > format->max_fields)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("%s holds at most %u fields."), format->name, format->max_fields);
  return !(self->type.is_tabular && format->traits & (ALI_FORMAT_NEEDS_GEOMETRY | ALI_FORMAT_ONE_FAMILY) &&
           format->id != ALI_FORMAT_GEODATABASE) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("%s needs geometry, and the layer has none."), format->name);
}

AliExportPlan *
ali_export_plan_new (const AliVectorContent *content, const AliFormat *format, const AliBitset *rows, AliCrs *crs,
                     GError **error)
{
  g_autoptr (AliExportPlan) self = g_new0 (AliExportPlan, 1);
  Survey survey;

  *self = (AliExportPlan){ *content, format, .fields = g_array_new (FALSE, FALSE, sizeof (AliExportField)),
                           .losses = g_ptr_array_new_with_free_func (g_free),
                           .changes = g_ptr_array_new_with_free_func (g_free) };
  g_array_set_clear_func (self->fields, clear_field);
  if (rows != NULL)
    self->content.present = rows;
  self->content.keeps_definition &= format->id == ALI_FORMAT_GEOPACKAGE;
  survey = survey_geometries (&self->content);
  if (!choose_type (self, &survey, error) || !choose_crs (self, crs, error))
    return NULL;
  self->keeps_ids = format->traits & ALI_FORMAT_KEEPS_IDS && has_distinct_ids (&self->content);
  tell_of_geometries (self, &survey);
  if (format->traits & ALI_FORMAT_IS_TABLE && !self->type.is_tabular)
    choose_position (self, &survey);
  if (format->traits & ALI_FORMAT_IS_TABLE)
    plan_rows_without_geometry (self);
  ali_export_plan_add_fields (self);
  return check_size (self, error) ? g_steal_pointer (&self) : NULL;
}

void
ali_export_plan_free (AliExportPlan *self)
{
  g_clear_pointer (&self->crs, ali_crs_unref);
  g_clear_pointer (&self->transform, ali_transform_free);
  g_array_unref (self->fields);
  g_ptr_array_unref (self->losses);
  g_ptr_array_unref (self->changes);
  g_free (self);
}

static void
check_path (const AliWkbPath *path, gpointer is_finite)
{
  for (guint32 i = 0; i < path->count; i++)
    *(gboolean *) is_finite &= !isinf (ali_wkb_path_vertex (path, i).x);
}

GBytes *
ali_export_plan_get_geometry (const AliExportPlan *self, guint32 row, GError **error)
{
  AliWkb stored = ali_geometry_store_get (self->content.store, row);
  g_autoptr (GBytes) wkb = self->transform != NULL ? ali_transform_geometry (self->transform, stored)
                                                   : g_bytes_new_static (stored.data, stored.size);
  gboolean is_finite = TRUE;

  if (self->transform != NULL)
    ali_wkb_walk (ali_wkb_from_bytes (wkb), check_path, &is_finite);
  return is_finite ? g_steal_pointer (&wkb)
                   : ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Feature %lld lies outside “%s”."),
                                    (long long) ali_geometry_store_get_fid (self->content.store, row),
                                    ali_crs_get_name (self->crs));
}

AliValue
ali_export_plan_get_position (const AliExportPlan *self, guint32 row, guint index, AliWkb wkb, char **text)
{
  AliBox box;

  if (self->position[1] != NULL)
    {
      ali_geometry_measure (wkb, &box);
      if (!ali_box_is_empty (box))
        return ALI_REAL (index == 0 ? box.x0 : box.y0);
      return self->axes[index] != NULL ? ali_column_get (self->axes[index], row) : ALI_NULL;
    }
  *text = ali_wkt_from_wkb (wkb);
  return *text == NULL || (self->format->max_text_bytes > 0 && strlen (*text) > self->format->max_text_bytes)
             ? ALI_NULL
             : ALI_TEXT (*text);
}
