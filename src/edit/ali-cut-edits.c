#include "edit/ali-cut-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-topology.h"
#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"

AliShape *
ali_blade_new (const AliShape *blade, GError **error)
{
  if (ali_shape_get_family (blade) != ALI_FAMILY_LINES)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("It takes a line to cut along."));
  return ali_shape_check (blade, error) ? ali_shape_straighten (blade) : NULL;
}

AliShape *
ali_edit_read_to_cut (AliEdit *edit, AliVectorLayer *layer, guint32 row, GError **error)
{
  g_autoptr (AliShape) shape = ali_edit_read (edit, layer, row);
  g_autofree char *fault =
      ali_shape_get_family (shape) == ALI_FAMILY_AREAS ? ali_find_fault (ali_edit_get (edit, layer, row), NULL) : NULL;

  if (fault != NULL)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Feature %lld is not valid, and has to be repaired first: %s"),
                          (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (layer), row), fault);
  return ali_shape_straighten (shape);
}

AliShape *
ali_find_cells_between (const AliShape *a, const AliShape *b, GError **error)
{
  g_autoptr (AliShape) both = ali_shape_wrap (ALI_SHAPE_COLLECTION, ali_shape_copy (a));

  ali_shape_gather (both, b, ALI_FAMILY_MIXED);
  return ali_shape_find_cells (both, error);
}

static gboolean
cut_polygon (const AliShape *polygon, const AliShape *blade, GPtrArray *pieces, GError **error)
{
  g_autoptr (AliShape) cells = ali_find_cells_between (polygon, blade, error);

  for (guint i = 0; cells != NULL && i < cells->parts->len; i++)
    if (ali_shape_contains (polygon, ali_shape_find_inner_point (ali_shape_nth (cells->parts, i))))
      g_ptr_array_add (pieces, ali_shape_copy (ali_shape_nth (cells->parts, i)));
  ali_shape_drape (&(AliShape){ ALI_SHAPE_COLLECTION, .parts = pieces }, polygon);
  return cells != NULL;
}

/* The last piece of a loop goes on into the first. Its seam stays two vertices only if their Z or M differ. */
static void
close_seam (GPtrArray *pieces)
{
  g_autoptr (AliShape) first = g_ptr_array_steal_index (pieces, 0);
  GArray *last = ali_shape_nth (pieces, pieces->len - 1)->coords;
  guint n_shared = ali_coord_equal (*ali_coord_nth (last, last->len - 1), *ali_coord_nth (first->coords, 0));

  g_array_append_vals (last, ali_coord_nth (first->coords, n_shared), first->coords->len - n_shared);
}

/* Returns whether it was cut anywhere but at its ends. One cut only opens a loop. */
static gboolean
cut_line (const AliShape *line, const AliCoordSet *crossings, GPtrArray *pieces)
{
  for (guint start = 0, end = 1; end < line->coords->len; end++)
    if (end + 1 == line->coords->len || ali_coord_set_find (crossings, ali_coord_nth (line->coords, end)->at) != NULL)
      {
        g_autoptr (AliShape) piece =
            ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (line->coords, start), end + 1 - start);

        piece->ordinates = line->ordinates;
        if (ali_box_size (ali_shape_get_box (piece)) > 0)
          g_ptr_array_add (pieces, g_steal_pointer (&piece));
        start = end;
      }
  if (pieces->len < 2)
    return FALSE;
  if (ali_shape_is_closed (line) && ali_coord_set_find (crossings, ali_coord_nth (line->coords, 0)->at) == NULL)
    close_seam (pieces);
  return TRUE;
}

/* Parts that the blade leaves whole stay with the largest piece. */
static GPtrArray *
cut_into_pieces (const AliShape *shape, const AliShape *blade, const AliCoordSet *crossings, GError **error)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (shape), pieces = ali_shapes_new ();
  g_autoptr (AliShape) rest = ali_shape_new (ALI_SHAPE_COLLECTION);

  for (guint i = 0; i < members->len; i++)
    {
      const AliShape *member = ali_shape_nth (members, i);
      g_autoptr (GPtrArray) cut = ali_shapes_new ();
      gboolean is_cut_line = member->kind == ALI_SHAPE_LINE && cut_line (member, crossings, cut);

      if (member->kind == ALI_SHAPE_POLYGON &&
          ali_box_intersects (ali_shape_get_box (member), ali_shape_get_box (blade)) &&
          !cut_polygon (member, blade, cut, error))
        return NULL;
      if (is_cut_line || cut->len > 1)
        g_ptr_array_extend_and_steal (pieces, g_steal_pointer (&cut));
      else
        ali_shape_gather (rest, member, ALI_FAMILY_MIXED);
    }
  if (pieces->len > 0)
    {
      g_autoptr (AliShape) largest = g_ptr_array_steal_index (pieces, ali_shapes_find_largest (pieces));

      ali_shape_gather (rest, largest, ALI_FAMILY_MIXED);
      g_ptr_array_insert (pieces, 0, g_steal_pointer (&rest));
    }
  return g_steal_pointer (&pieces);
}

/* The blade keeps each crossing as a vertex, so that the next feature is cut at the very same place. */
static gboolean
split_row (AliEdit *edit, guint32 row, AliShape *blade, GArray *all_crossings, GError **error)
{
  g_autoptr (AliShape) stored = ali_edit_read (edit, edit->layer, row), shape = ali_shape_straighten (stored),
                       checked = NULL;
  g_autoptr (AliCoordSet) crossings = ali_node_together (shape, blade, error);
  g_autoptr (GPtrArray) pieces = NULL;

  if (crossings == NULL ||
      (crossings->coords->len == 0 && !ali_shape_contains (shape, ali_shape_find_inner_point (blade))))
    return crossings != NULL;
  checked = ali_edit_read_to_cut (edit, edit->layer, row, error);
  pieces = checked != NULL ? cut_into_pieces (shape, blade, crossings, error) : NULL;
  if (pieces == NULL || pieces->len == 0)
    return pieces != NULL;
  g_array_append_vals (all_crossings, crossings->coords->data, crossings->coords->len);
  return ali_edit_divide (edit, row, pieces, error);
}

gboolean
ali_edit_split (AliEdit *edit, const AliShape *blade, GError **error)
{
  g_autoptr (AliShape) noded = ali_blade_new (blade, error);
  g_autoptr (GArray) rows = NULL, crossings = ali_coords_new ();
  g_autoptr (AliCoordSet) places = NULL;

  if (noded == NULL)
    return FALSE;
  edit->label = _ ("Split");
  rows = ali_edit_list_targets (edit, ali_shape_get_box (noded));
  for (guint i = 0; i < rows->len; i++)
    if (!split_row (edit, ali_row_nth (rows, i), noded, crossings, error))
      return FALSE;
  if (ali_edit_count_added (edit) == 0 && crossings->len == 0)
    return ali_fail (error, ALI_ERROR_REFUSED,
                     ali_feature_layer_get_selection (ALI_FEATURE_LAYER (edit->layer))->count > 0
                         ? _ ("The line cuts through no selected feature.")
                         : _ ("The line cuts through no feature."));
  places = ali_coord_set_new (g_steal_pointer (&crossings));
  return ali_share_vertices (edit, places, error);
}

static gboolean
cut_hole_in (AliEdit *edit, guint32 row, AliShape *hole, gboolean *cut_any, GError **error)
{
  g_autoptr (AliShape) shape = ali_edit_read_to_cut (edit, edit->layer, row, error), rest = NULL;
  g_autoptr (AliCoordSet) crossings = NULL;

  if (shape == NULL || ali_shape_get_family (shape) != ALI_FAMILY_AREAS)
    return shape != NULL;
  crossings = ali_node_together (shape, hole, error);
  rest = crossings != NULL ? ali_shape_subtract (shape, hole, error) : NULL;
  if (rest == NULL || ali_shape_get_size (rest) >= ali_shape_get_size (shape) * (1 - 1e-13))
    return rest != NULL;
  if (ali_shape_is_empty (rest))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Nothing would be left of feature %lld."),
                     (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (edit->layer), row));
  *cut_any = TRUE;
  return ali_edit_write_or_divide (edit, row, rest, error) && ali_share_vertices (edit, crossings, error);
}

gboolean
ali_edit_cut_hole (AliEdit *edit, const AliShape *hole, GError **error)
{
  g_autoptr (AliShape) noded = ali_shape_straighten (hole);
  g_autoptr (GArray) rows = NULL;
  gboolean cut_any = FALSE;

  if (!ali_shape_check_area (noded, error))
    return FALSE;
  edit->label = _ ("Cut Hole");
  rows = ali_edit_list_targets (edit, ali_shape_get_box (noded));
  for (guint i = 0; i < rows->len; i++)
    if (!cut_hole_in (edit, ali_row_nth (rows, i), noded, &cut_any, error))
      return FALSE;
  return cut_any || ali_fail (error, ALI_ERROR_REFUSED,
                              _ ("The hole lies in no polygon that it could be cut from. A selection limits it."));
}

static gboolean
encloses (const AliShape *ring, AliPoint place)
{
  g_autoptr (AliShape) polygon = ali_shape_wrap (ALI_SHAPE_POLYGON, ali_shape_straighten (ring));

  return ali_shape_nth (polygon->parts, 0)->coords != NULL && ali_shape_contains (polygon, place);
}

/* The feature's own islands in the hole go with it. */
static gboolean
remove_hole (AliShape *shape, AliPoint place)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (shape);
  g_autoptr (AliShape) hole = NULL;

  for (guint i = 0; i < members->len && hole == NULL; i++)
    {
      AliShape *member = ali_shape_nth (members, i);

      for (guint j = 1;
           ali_shape_kind_get_family (member->kind) == ALI_FAMILY_AREAS && j < member->parts->len && hole == NULL; j++)
        if (encloses (ali_shape_nth (member->parts, j), place))
          hole = g_ptr_array_steal_index (member->parts, j);
    }
  for (guint i = hole != NULL && members->len > 1 ? shape->parts->len : 0; i-- > 0;)
    if (ali_box_contains (ali_shape_get_box (hole), ali_shape_get_box (ali_shape_nth (shape->parts, i))) &&
        encloses (hole, ali_shape_find_inner_point (ali_shape_nth (shape->parts, i))))
      g_ptr_array_remove_index (shape->parts, i);
  return hole != NULL;
}

gboolean
ali_edit_fill_hole (AliEdit *edit, AliPoint place, GError **error)
{
  g_autoptr (GArray) rows = ali_edit_list_targets (edit, ali_box_around (place, 0));

  edit->label = _ ("Fill Hole");
  for (guint i = rows->len; i-- > 0;)
    {
      g_autoptr (AliShape) shape = ali_edit_read (edit, edit->layer, ali_row_nth (rows, i));

      if (remove_hole (shape, place))
        {
          ali_edit_put (edit, edit->layer, ali_row_nth (rows, i), ali_shape_encode (shape));
          return TRUE;
        }
    }
  return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is no hole there."));
}
