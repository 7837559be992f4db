#include "app/ali-tool.h"

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "app/ali-typed.h"
#include "base/ali-number.h"
#include "edit/ali-preview.h"

/* GEOS gets through this much in a frame or two. */
constexpr int MAX_PREVIEW_BYTES = 192 * 1024;
constexpr int MAX_PREVIEW_FEATURES = 160;

AliVectorLayer *
ali_tool_get_layer (const AliTool *self)
{
  AliLayer *layer = ali_map_get_active (self->map);

  return ALI_IS_VECTOR_LAYER (layer) ? ALI_VECTOR_LAYER (layer) : NULL;
}

AliPoint
ali_tool_to_map (const AliTool *self, AliPoint pixel)
{
  return ali_pick_ground (self->map, pixel);
}

AliPoint
ali_tool_to_pixel (const AliTool *self, AliPoint position)
{
  double height = ali_tool_is_tilted (self) ? ali_terrain_get_height (ali_map_get_terrain (self->map), position) : 0;

  return ali_camera_project (ali_map_get_camera (self->map), ali_xyz_new (position, height));
}

AliFamily
ali_tool_get_family (const AliTool *self)
{
  AliVectorLayer *layer = ali_tool_get_layer (self);
  AliFamily family =
      layer != NULL ? ali_shape_kind_get_family (ali_vector_layer_get_shape_type (layer)->kind) : ALI_FAMILY_MIXED;

  return family != ALI_FAMILY_MIXED ? family : (AliFamily) ali_tool_get_option (self, ALI_OPTION_DIMENSION);
}

gboolean
ali_tool_aim_along (const AliTool *self, AliPoint pointed, AliPoint from, AliSnap *target, GError **error)
{
  AliPlane plane = ali_tool_get_plane (self, from);

  *target = (AliSnap){ .position = pointed };
  return ali_typed_resolve (self->typed, &plane, pointed, &target->position, error);
}

gboolean
ali_tool_aim (const AliTool *self, AliPoint pixel, AliPoint from, const AliCoordSet *dragged, AliSnap *target,
              GError **error)
{
  *target = ali_editor_snap (self->editor, pixel, dragged);
  return self->typed == NULL || ali_tool_aim_along (self, target->position, from, target, error);
}

void
ali_tool_label_step (const AliTool *self, AliSketch *sketch, AliPoint from, AliPoint to)
{
  AliPlane plane = ali_tool_get_plane (self, from);
  AliPoint step = ali_point_minus (ali_plane_flatten (&plane, to), ali_plane_flatten (&plane, from));
  g_autofree char *length = ali_format_length (hypot (step.x, step.y), ali_crs_get_length_unit (plane.crs));
  g_autofree char *bearing = ali_number_format (ali_step_get_bearing (step), 1);

  if (ali_point_is_finite (step))
    g_string_append_printf (sketch->label, "%s%s\u2003%s°", sketch->label->len > 0 ? "\n" : "", length, bearing);
}

static AliMeasure
measure_places (const AliCrs *crs, AliPathKind kind, const AliXyz *places, guint count)
{
  g_autofree AliPoint *points = g_new (AliPoint, count);
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (guint i = 0; i < count; i++)
    points[i] = ali_xyz_get_point (places[i]);
  ali_outline_add_path (outline, kind, points, count);
  return ali_measure_on_ground (crs, outline);
}

void
ali_tool_label_measure (const AliTool *self, const AliXyz *places, guint count, AliSketch *sketch)
{
  const AliCrs *crs = ali_map_get_crs (self->map);
  const char *unit = crs != NULL ? "m" : NULL;
  double rise = count > 1 ? places[count - 1].z - places[0].z : NAN, slope = count > 1 ? 0 : NAN;
  g_autofree char *length = ali_format_length (measure_places (crs, ALI_PATH_LINE, places, count).length, unit);
  g_autofree char *area = ali_format_area (measure_places (crs, ALI_PATH_SHELL, places, count).area, unit);
  g_autofree char *rise_text = isfinite (rise) ? ali_format_length (fabs (rise), unit) : NULL, *slope_text = NULL;

  for (guint i = 1; i < count; i++)
    slope += hypot (measure_places (crs, ALI_PATH_LINE, &places[i - 1], 2).length, places[i].z - places[i - 1].z);
  slope_text = isfinite (slope) ? ali_format_length (slope, unit) : NULL;
  g_string_printf (sketch->label, _ ("Length %s"), length);
  if (rise_text != NULL)
    g_string_append_printf (g_string_append_c (sketch->label, '\n'), _ ("Height difference %s%s"), rise < 0 ? "−" : "+",
                            rise_text);
  if (slope_text != NULL)
    g_string_append_printf (g_string_append_c (sketch->label, '\n'), _ ("Slope distance %s"), slope_text);
  if (count > 2)
    g_string_append_printf (g_string_append_c (sketch->label, '\n'), _ ("Area %s"), area);
}

gboolean
ali_tool_can_preview (const AliTool *self, AliBox area)
{
  AliVectorLayer *layer = ali_tool_get_layer (self);
  const AliIndex *index = ali_feature_layer_get_index (ALI_FEATURE_LAYER (layer));
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  gsize bytes = 0, count = 0;

  for (guint32 i = 0; i < index->n_chunks; i++)
    for (guint32 j = 0; j < index->chunks[i].count && ali_box_intersects (index->chunks[i].box, area); j++)
      {
        guint32 row = ali_index_row (index, &index->chunks[i], j);

        if (!ali_box_intersects (ali_geometry_store_get_box (store, row), area))
          continue;
        bytes += ali_geometry_store_get (store, row).size;
        if (++count > MAX_PREVIEW_FEATURES || bytes > MAX_PREVIEW_BYTES)
          return FALSE;
      }
  return TRUE;
}

gboolean
ali_tool_can_preview_selection (const AliTool *self)
{
  AliVectorLayer *layer = ali_tool_get_layer (self);
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));

  return rows->count <= 2 * MAX_PREVIEW_FEATURES && ali_rows_fit (layer, rows, (gsize) 2 * MAX_PREVIEW_BYTES);
}

void
ali_tool_preview (const AliTool *self, AliEdit *edit, gboolean outlined, AliSketch *sketch)
{
  AliAffine to_pixels = ali_camera_get_affine (ali_map_get_camera (self->map));
  g_autoptr (AliOutline) outline = outlined ? ali_edit_outline (edit) : NULL;
  AliPoint place;
  g_autofree char *fault = ali_edit_find_new_fault (edit, &place);

  if (outline != NULL)
    {
      ali_outline_apply (outline, &to_pixels);
      ali_outline_append (sketch->result, outline);
    }
  if (fault != NULL)
    {
      sketch->fault =
          ali_tool_to_pixel (self, ali_transform_forward (ali_layer_get_transform (ALI_LAYER (edit->layer)), place));
      g_string_append_printf (sketch->label, "%s%s", sketch->label->len > 0 ? "\n" : "", fault);
    }
}
