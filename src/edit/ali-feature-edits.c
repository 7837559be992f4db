#include "edit/ali-feature-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"
#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"
#include "map/ali-query.h"

static gboolean
only_steps (const AliMotion *motion)
{
  return motion->degrees == 0 && motion->factor == 1;
}

AliPoint
ali_motion_apply (const AliMotion *self, AliPoint position)
{
  if (!only_steps (self))
    {
      AliPoint center = ali_plane_flatten (&self->plane, self->plane.origin),
               north = ali_step_from_bearing (self->degrees, self->factor);
      AliAffine turn = { center, center, { north.y, -north.x }, north };

      position = ali_plane_restore (&self->plane, ali_affine_apply (&turn, ali_plane_flatten (&self->plane, position)));
    }
  return ali_point_plus (position, self->step);
}

AliPoint
ali_find_selection_center (AliVectorLayer *layer)
{
  AliBox box = ali_feature_layer_measure (ALI_FEATURE_LAYER (layer),
                                          ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer)));

  return ali_transform_forward (ali_layer_get_transform (ALI_LAYER (layer)), ali_box_center (box));
}

typedef struct
{
  const AliMotion *motion;
  AliTransform *transform;
  gboolean lost;
} Moving;

static AliPoint
move_on_map (AliPoint vertex, gpointer data)
{
  Moving *moving = data;
  AliPoint moved;

  if (moving->motion->has_anchor && ali_point_equal (vertex, moving->motion->anchor[0]))
    return moving->motion->anchor[1];
  /* Without this, a round trip through PROJ would nudge the vertex. */
  if (only_steps (moving->motion) && ali_point_equal (moving->motion->step, (AliPoint){ 0, 0 }))
    return vertex;
  moved = ali_transform_inverse (moving->transform,
                                 ali_motion_apply (moving->motion, ali_transform_forward (moving->transform, vertex)));
  moving->lost |= !ali_point_is_finite (moved);
  return moved;
}

static gboolean
move_selection (AliEdit *edit, const AliMotion *motion, gboolean as_copies, GError **error)
{
  g_autoptr (GArray) rows = ali_edit_list_selected (edit, error);
  Moving moving = { motion, ali_layer_get_transform (ALI_LAYER (edit->layer)) };

  if (rows != NULL && !(motion->factor > 0))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The factor has to be more than 0."));
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      AliWkb wkb = ali_edit_get (edit, edit->layer, ali_row_nth (rows, i));
      g_autoptr (GBytes) moved = ali_geometry_move_vertices (wkb, move_on_map, &moving);
      g_autoptr (AliShape) copy =
          as_copies ? ali_shape_decode (moved != NULL ? ali_wkb_from_bytes (moved) : wkb) : NULL;

      if (moving.lost)
        return ali_fail (error, ALI_ERROR_REFUSED, _ ("That place is outside the coordinate system of “%s”."),
                         ali_layer_get_name (ALI_LAYER (edit->layer)));
      if (as_copies && !ali_edit_add_like (edit, ali_row_nth (rows, i), ali_shape_is_empty (copy) ? NULL : copy, error))
        return FALSE;
      if (!as_copies && moved != NULL)
        ali_edit_put (edit, edit->layer, ali_row_nth (rows, i), g_steal_pointer (&moved));
    }
  return rows != NULL;
}

gboolean
ali_edit_transform (AliEdit *edit, const AliMotion *motion, GError **error)
{
  edit->label = only_steps (motion) ? _ ("Move") : motion->factor == 1 ? _ ("Rotate") : _ ("Resize");
  return move_selection (edit, motion, FALSE, error);
}

gboolean
ali_edit_duplicate (AliEdit *edit, const AliMotion *motion, GError **error)
{
  edit->label = _ ("Duplicate");
  return move_selection (edit, motion, TRUE, error);
}

gboolean
ali_edit_delete_selection (AliEdit *edit, GError **error)
{
  g_autoptr (GArray) rows = ali_edit_list_selected (edit, error);

  edit->label = _ ("Delete");
  edit->n_removed = rows != NULL ? rows->len : 0;
  for (guint i = 0; rows != NULL && i < rows->len; i++)
    ali_edit_delete (edit, ali_row_nth (rows, i));
  return rows != NULL;
}

guint32
ali_find_largest_selected (AliVectorLayer *layer)
{
  double greatest = -1;
  guint32 largest = 0;

  ALI_BITSET_FOREACH (row, ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer)))
    {
      g_autoptr (AliShape) shape = ali_shape_decode (ali_geometry_store_get (ali_vector_layer_get_store (layer), row));
      double size = ali_shape_get_size (shape);

      if (size > greatest)
        {
          greatest = size;
          largest = row;
        }
    }
  return largest;
}

/* A road or a river keeps the direction of the feature that stays. */
static void
keep_direction (AliShape *merged, const AliShape *kept)
{
  g_autoptr (GPtrArray) models = ali_shape_list_paths (kept), paths = ali_shape_list_paths (merged);
  const GArray *model = models->len > 0 ? ali_shape_nth (models, 0)->coords : NULL;

  for (guint i = 0; model != NULL && model->len > 1 && i < paths->len; i++)
    {
      const GArray *coords = ali_shape_nth (paths, i)->coords;

      for (guint j = 1; j < coords->len; j++)
        if (ali_point_equal (ali_coord_nth (coords, j)->at, ali_coord_nth (model, 0)->at) &&
            ali_point_equal (ali_coord_nth (coords, j - 1)->at, ali_coord_nth (model, 1)->at))
          {
            ali_shape_reverse (ali_shape_nth (paths, i));
            break;
          }
    }
}

gboolean
ali_edit_merge (AliEdit *edit, guint32 kept, GError **error)
{
  g_autoptr (GArray) rows = ali_edit_list_selected (edit, error);
  g_autoptr (AliShape) all = NULL, merged = NULL;
  g_autoptr (AliCoordSet) places = NULL;

  if (rows == NULL)
    return FALSE;
  if (rows->len < 2)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Select at least two features to merge."));
  if (!ali_bitset_has (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (edit->layer)), kept))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The feature that stays has to be one of those selected."));
  edit->label = _ ("Merge");
  all = ali_shape_wrap (ALI_SHAPE_COLLECTION, ali_edit_read (edit, edit->layer, kept));
  for (guint i = 0; i < rows->len; i++)
    if (ali_row_nth (rows, i) != kept)
      {
        g_autoptr (AliShape) shape = ali_edit_read (edit, edit->layer, ali_row_nth (rows, i));

        ali_shape_gather (all, shape, ALI_FAMILY_MIXED);
        ali_edit_delete (edit, ali_row_nth (rows, i));
      }
  /* Where only one side of a border has a vertex, a rounding would leave a crack. */
  places = ali_coord_set_new (ali_shape_list_coords (all, ali_coords_new ()));
  if (ali_shape_get_family (all) == ALI_FAMILY_AREAS)
    ali_shape_add_nodes (all, places);
  merged = ali_shape_dissolve (all, error);
  if (merged == NULL)
    return FALSE;
  if (ali_shape_get_family (all) == ALI_FAMILY_LINES)
    keep_direction (merged, ali_shape_nth (all->parts, 0));
  edit->lost |= ali_shape_has_arcs (all) ? ALI_EXTRA_ARCS : 0;
  return ali_edit_write (edit, edit->layer, kept, merged, error);
}

/* Changes one selected feature, which it may do in @shape. */
typedef gboolean (*FeatureFunc) (AliEdit *edit, guint32 row, AliShape *shape, gconstpointer data, GError **error);

/* Passes over features without geometry. @rows is NULL if there was an error in finding them. */
static gboolean
for_each (AliEdit *edit, const char *label, const AliBitset *rows, FeatureFunc func, gconstpointer data, GError **error)
{
  edit->label = label;
  if (rows == NULL)
    return FALSE;
  ALI_BITSET_FOREACH (row, rows)
    {
      g_autoptr (AliShape) shape = ali_edit_read (edit, edit->layer, row);

      if (!ali_shape_is_empty (shape) && !func (edit, row, shape, data, error))
        return FALSE;
    }
  return TRUE;
}

static const AliBitset *
get_selection (AliEdit *edit, GError **error)
{
  return ali_query_selection (ALI_FEATURE_LAYER (edit->layer), error);
}

static gboolean
explode (AliEdit *edit, guint32 row, AliShape *shape, gconstpointer data, GError **error)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (shape);
  AliExtras lost = edit->lost;
  gboolean divided = members->len < 2 || ali_edit_divide (edit, row, members, error);

  /* The arcs that one feature has lost are in another. */
  edit->lost = lost;
  return divided;
}

gboolean
ali_edit_explode (AliEdit *edit, GError **error)
{
  return for_each (edit, _ ("Explode Parts"), get_selection (edit, error), explode, NULL, error) &&
         (ali_edit_count_added (edit) > 0 ||
          ali_fail (error, ALI_ERROR_REFUSED, _ ("No selected feature has more than one part.")));
}

const char *
ali_find_obstacle_to_parts (AliVectorLayer *layer)
{
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));
  AliWkb feature = rows->count == 1
                       ? ali_geometry_store_get (ali_vector_layer_get_store (layer), ali_bitset_next (rows, 0))
                       : (AliWkb){ 0 };

  if (rows->count != 1)
    return _ ("Select exactly one feature first.");
  return feature.size == 0 || ali_layer_takes_parts (layer, feature)
             ? NULL
             : _ ("The layer holds only features of a single part.");
}

static gboolean
find_only_row (AliEdit *edit, guint32 *row, GError **error)
{
  const char *obstacle = ali_find_obstacle_to_parts (edit->layer);

  *row = ali_bitset_next (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (edit->layer)), 0);
  return obstacle == NULL || ali_fail (error, ALI_ERROR_REFUSED, "%s", obstacle);
}

gboolean
ali_edit_add_part (AliEdit *edit, const AliShape *part, GError **error)
{
  g_autoptr (AliShape) all = ali_shape_new (ALI_SHAPE_COLLECTION), shape = NULL;
  guint32 row;

  if (!find_only_row (edit, &row, error) || !ali_shape_check (part, error))
    return FALSE;
  edit->label = _ ("Add Part");
  shape = ali_edit_read (edit, edit->layer, row);
  ali_shape_gather (all, shape, ALI_FAMILY_MIXED);
  ali_shape_gather (all, part, ALI_FAMILY_MIXED);
  ali_shape_complete (all, shape);
  return ali_edit_write (edit, edit->layer, row, all, error);
}

gboolean
ali_edit_delete_part (AliEdit *edit, AliPoint place, GError **error)
{
  g_autoptr (AliShape) shape = NULL;
  g_autoptr (AliOutline) outline = ali_outline_new ();
  double least = INFINITY;
  guint nearest = 0;
  guint32 row;

  if (!find_only_row (edit, &row, error))
    return FALSE;
  edit->label = _ ("Delete Part");
  shape = ali_edit_read (edit, edit->layer, row);
  if (!ali_shape_kind_is_multi (shape->kind) || shape->parts->len < 2)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("No selected feature has more than one part."));
  for (guint i = 0; i < shape->parts->len; i++)
    {
      g_autoptr (GBytes) wkb = ali_shape_encode (ali_shape_nth (shape->parts, i));
      double distance;

      ali_outline_set_shape (outline, ali_wkb_from_bytes (wkb));
      distance = ali_outline_contains (outline, place) ? 0
                                                       : fmin (ali_outline_distance_to_edge (outline, place),
                                                               ali_outline_nearest_vertex (outline, place).distance);
      nearest = distance < least ? i : nearest;
      least = fmin (least, distance);
    }
  g_ptr_array_remove_index (shape->parts, nearest);
  ali_edit_put (edit, edit->layer, row, ali_shape_encode (shape));
  return TRUE;
}

static gboolean
reverse (AliEdit *edit, guint32 row, AliShape *shape, gconstpointer data, GError **error)
{
  ali_shape_reverse (shape);
  return ali_shape_get_family (shape) == ALI_FAMILY_POINTS || ali_edit_write (edit, edit->layer, row, shape, error);
}

gboolean
ali_edit_reverse (AliEdit *edit, GError **error)
{
  return for_each (edit, _ ("Reverse"), get_selection (edit, error), reverse, NULL, error);
}

static gboolean
buffer (AliEdit *edit, guint32 row, AliShape *shape, gconstpointer distance, GError **error)
{
  g_autoptr (AliShape) grown =
      ali_shape_buffer (shape, ali_layer_get_crs (ALI_LAYER (edit->layer)), *(const double *) distance, error);

  if (grown != NULL && ali_shape_is_empty (grown))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Nothing would be left of feature %lld."),
                     (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (edit->layer), row));
  return grown != NULL && ali_edit_write_or_divide (edit, row, grown, error);
}

gboolean
ali_edit_buffer (AliEdit *edit, double distance, GError **error)
{
  if (distance == 0)
    return get_selection (edit, error) != NULL;
  return for_each (edit, _ ("Grow or Shrink"), get_selection (edit, error), buffer, &distance, error);
}

static gboolean
repair (AliEdit *edit, guint32 row, AliShape *shape, gconstpointer data, GError **error)
{
  g_autofree char *fault = ali_find_fault (ali_edit_get (edit, edit->layer, row), NULL);
  g_autoptr (AliShape) valid = fault != NULL ? ali_shape_repair (shape, NULL) : NULL;

  if (fault == NULL)
    return TRUE;
  if (valid != NULL && !ali_shape_is_empty (valid))
    return ali_edit_write_or_divide (edit, row, valid, error);
  if (edit->remark == NULL)
    edit->remark = g_strdup_printf (_ ("Nothing would be left of feature %lld, so it was not repaired."),
                                    (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (edit->layer), row));
  return TRUE;
}

gboolean
ali_edit_repair (AliEdit *edit, const AliBitset *rows, GError **error)
{
  return for_each (edit, _ ("Repair"), rows, repair, NULL, error);
}
