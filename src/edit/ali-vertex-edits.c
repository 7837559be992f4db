#include "edit/ali-vertex-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-topology.h"
#include "geo/ali-geometry.h"
#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"
#include "geo/ali-square.h"
#include "map/ali-query.h"

/* Where each of some places goes. */
typedef struct
{
  const AliCoordSet *places;
  const AliPoint *goals;
} Relocation;

static AliPoint
relocate_vertex (AliPoint vertex, gpointer data)
{
  const Relocation *relocation = data;
  const AliCoord *found = ali_coord_set_find (relocation->places, vertex);

  return found != NULL ? relocation->goals[found - ali_coord_nth (relocation->places->coords, 0)] : vertex;
}

static long long
get_fid (AliMember member)
{
  return ali_feature_layer_get_fid (ALI_FEATURE_LAYER (member.layer), member.row);
}

static gboolean
fail_for_too_few (AliMember member, GError **error)
{
  return ali_fail (error, ALI_ERROR_REFUSED, _ ("Feature %lld would be left with too few vertices."), get_fid (member));
}

static void
count_doubled (const AliWkbPath *path, gpointer count)
{
  for (guint32 i = 1; i < path->count; i++)
    if (ali_point_equal (ali_wkb_path_vertex (path, i - 1), ali_wkb_path_vertex (path, i)))
      ++*(gsize *) count;
}

/* Takes over @wkb, the member's geometry with vertices moved. A long one is taken apart only if some of them met. */
static gboolean
put_moved (AliEdit *edit, AliMember member, GBytes *wkb, GError **error)
{
  g_autoptr (GBytes) moved = wkb;
  g_autoptr (AliShape) after = NULL;
  AliWkb before = ali_edit_get (edit, member.layer, member.row);
  gsize n_before = 0, n_after = 0;

  ali_wkb_walk (ali_wkb_from_bytes (moved), count_doubled, &n_after);
  if (n_after > 0)
    ali_wkb_walk (before, count_doubled, &n_before);
  if (n_after > n_before)
    {
      after = ali_shape_decode (ali_wkb_from_bytes (moved));
      if (!ali_shape_fuse_vertices (after, before))
        return fail_for_too_few (member, error);
    }
  ali_edit_put (edit, member.layer, member.row, after != NULL ? ali_shape_encode (after) : g_steal_pointer (&moved));
  return TRUE;
}

static gboolean
relocate (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, const AliPoint *goals, GError **error)
{
  g_autoptr (GArray) members = ali_list_sharers (edit, rows, places);

  for (guint i = 0; i < places->coords->len; i++)
    if (!ali_point_is_finite (goals[i]))
      return ali_fail (error, ALI_ERROR_REFUSED, _ ("That place is outside the coordinate system of “%s”."),
                       ali_layer_get_name (ALI_LAYER (edit->layer)));
  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      GBytes *moved = ali_geometry_move_vertices (ali_edit_get (edit, member.layer, member.row), relocate_vertex,
                                                  &(Relocation){ places, goals });

      if (moved != NULL && !put_moved (edit, member, moved, error))
        return FALSE;
    }
  return TRUE;
}

/* A vertex put down on another feature's segment becomes a vertex of that too. */
static gboolean
share_landing (AliEdit *edit, AliPoint place, GError **error)
{
  g_autoptr (AliCoordSet) places = ali_coord_set_new_single (place);
  g_autoptr (GArray) members = ali_list_followers (edit, places);

  for (guint i = 0; i < members->len; i++)
    if (!ali_edit_has_changed (edit, g_array_index (members, AliMember, i).layer,
                               g_array_index (members, AliMember, i).row))
      return ali_share_vertices (edit, places, error);
  return TRUE;
}

AliPoint
ali_find_moved_place (AliVectorLayer *layer, AliPoint place, AliPoint from, AliPoint to)
{
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (layer));
  AliPoint positions[] = { place, from, to };

  if (ali_point_equal (place, from))
    return to;
  ali_transform_points (transform, positions, G_N_ELEMENTS (positions));
  return ali_transform_inverse (transform, ali_point_plus (positions[0], ali_point_minus (positions[2], positions[1])));
}

gboolean
ali_edit_move_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, AliPoint from, AliPoint to,
                        GError **error)
{
  g_autofree AliPoint *goals = g_new0 (AliPoint, places->coords->len + 1);

  edit->label = places->coords->len > 1 ? _ ("Move Vertices") : _ ("Move Vertex");
  if (ali_point_equal (from, to))
    return TRUE;
  for (guint i = 0; i < places->coords->len; i++)
    goals[i] = ali_find_moved_place (edit->layer, ali_coord_nth (places->coords, i)->at, from, to);
  return relocate (edit, rows, places, goals, error) && share_landing (edit, to, error);
}

static gboolean
set_ordinates (AliShape *shape, const AliCoordSet *places, AliCoord values)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (shape);
  gboolean any = FALSE;

  for (guint i = 0; i < paths->len; i++)
    for (guint j = 0; j < ali_shape_nth (paths, i)->coords->len; j++)
      {
        AliCoord *coord = ali_coord_nth (ali_shape_nth (paths, i)->coords, j), before = *coord;

        if (ali_coord_set_find (places, coord->at) == NULL)
          continue;
        *coord = ali_coord_overwrite (before, values);
        any |= !ali_coord_equal (*coord, before);
      }
  return any;
}

gboolean
ali_edit_set_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, AliCoord values, GError **error)
{
  g_autoptr (GArray) members = ali_list_sharers (edit, rows, places);

  edit->label = _ ("Set Coordinates");
  for (guint i = 0; i < places->coords->len; i++)
    if ((!isinf (values.z) && isinf (ali_coord_nth (places->coords, i)->z)) ||
        (!isinf (values.m) && isinf (ali_coord_nth (places->coords, i)->m)))
      return ali_fail (error, ALI_ERROR_REFUSED, _ ("The feature has no %s."),
                       !isinf (values.z) && isinf (ali_coord_nth (places->coords, i)->z) ? "Z" : "M");
  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      g_autoptr (AliShape) shape = ali_edit_read (edit, member.layer, member.row);
      /* A measure counts along one feature, so the neighbours keep theirs. */
      gboolean is_own = member.layer == edit->layer && ali_bitset_has (rows, member.row);

      if (set_ordinates (shape, places, (AliCoord){ values.at, values.z, is_own ? values.m : ALI_UNKNOWN }) &&
          !put_moved (edit, member, ali_shape_encode (shape), error))
        return FALSE;
    }
  return TRUE;
}

gboolean
ali_edit_insert_vertex (AliEdit *edit, const AliBitset *rows, const AliPoint segment[2], AliPoint on, AliPoint at,
                        GError **error)
{
  g_autoptr (AliCoordSet) places = ali_coord_set_new_single (on);
  g_autoptr (GArray) members = ali_list_sharers (edit, rows, places);
  double share = ali_segment_nearest_share (segment[0], segment[1], on);

  edit->label = _ ("Insert Vertex");
  if (!ali_point_is_finite (at))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("That place is outside the coordinate system of “%s”."),
                     ali_layer_get_name (ALI_LAYER (edit->layer)));
  if (ali_point_equal (at, segment[0]) || ali_point_equal (at, segment[1]))
    return TRUE;
  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      g_autoptr (AliShape) shape = ali_edit_read (edit, member.layer, member.row);
      gboolean inserted = ali_shape_insert_vertex (shape, segment[0], segment[1], share, at);

      if (ali_shape_has_triangle_side (shape, segment[0], segment[1]))
        return ali_fail (error, ALI_ERROR_REFUSED,
                         _ ("In feature %lld this is the side of a TRIANGLE, which cannot have a fourth corner."),
                         get_fid (member));
      /* The segment may be a piece of an arc as it is drawn. */
      if (!inserted && ali_shape_has_arcs (shape))
        {
          g_autoptr (AliShape) curved = g_steal_pointer (&shape);

          shape = ali_shape_straighten (curved);
          inserted = ali_shape_insert_vertex (shape, segment[0], segment[1], share, at);
        }
      if (inserted && !ali_edit_write (edit, member.layer, member.row, shape, error))
        return FALSE;
    }
  return share_landing (edit, at, error);
}

/* Takes over @shape. Keeps its arcs, unless a vertex of one goes. Returns NULL if it has no vertex at @places. */
static AliShape *
take_without (AliShape *shape, const AliCoordSet *places)
{
  g_autoptr (AliShape) stored = shape, straight = NULL;
  gboolean has_any = ali_shape_has_any_vertex (stored, places);

  if (ali_shape_has_arcs (stored))
    {
      g_autoptr (AliShape) curved = ali_shape_copy (stored);
      g_autoptr (AliShape) drawn = ali_shape_remove_vertices (curved, places) ? ali_shape_straighten (curved) : NULL;

      if (drawn != NULL && !ali_shape_has_any_vertex (curved, places) && !ali_shape_has_any_vertex (drawn, places))
        return g_steal_pointer (&curved);
    }
  straight = stored->kind < ALI_SHAPE_COLLECTION ? g_steal_pointer (&stored) : ali_shape_straighten (stored);
  /* The vertex in the middle of an arc goes with the straightening itself. */
  return ali_shape_remove_vertices (straight, places) || has_any ? g_steal_pointer (&straight) : NULL;
}

gboolean
ali_edit_delete_vertices (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, GError **error)
{
  g_autoptr (GArray) members = ali_list_sharers (edit, rows, places);

  edit->label = places->coords->len > 1 ? _ ("Delete Vertices") : _ ("Delete Vertex");
  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      AliShape *stored = ali_edit_read (edit, member.layer, member.row);
      /* A point that only lies on the border stays. */
      gboolean stays = ali_shape_get_family (stored) == ALI_FAMILY_POINTS &&
                       !(member.layer == edit->layer && ali_bitset_has (rows, member.row));
      g_autoptr (AliShape) shape = take_without (stored, places);

      if (shape == NULL || stays)
        continue;
      if (ali_shape_is_empty (shape))
        return fail_for_too_few (member, error);
      if (!ali_edit_write (edit, member.layer, member.row, shape, error))
        return FALSE;
    }
  return TRUE;
}

static AliShape *
read_selection (AliEdit *edit, const AliBitset *rows)
{
  AliShape *all = ali_shape_new (ALI_SHAPE_COLLECTION);

  ALI_BITSET_FOREACH (row, rows)
    g_ptr_array_add (all->parts, ali_edit_read (edit, edit->layer, row));
  return all;
}

/* Adds to @kept the vertices of @path that it cannot do without: a line's ends, or all of a ring that would vanish. */
static void
keep_essentials (const AliShape *path, const AliCoordSet *simplified, GArray *kept)
{
  guint n_left = 0;

  for (guint i = 1; i < path->coords->len; i++)
    n_left += ali_coord_set_find (simplified, ali_coord_nth (path->coords, i)->at) != NULL;
  if (ali_shape_is_closed (path) && n_left < 3)
    g_array_append_vals (kept, path->coords->data, path->coords->len);
  else if (!ali_shape_is_closed (path))
    g_array_append_vals (
        kept, (AliCoord[]){ *ali_coord_nth (path->coords, 0), *ali_coord_nth (path->coords, path->coords->len - 1) },
        2);
}

/* The followers are simplified along with the selection, which keeps the places where they branch off. */
static AliCoordSet *
find_vertices_to_keep (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places, double tolerance,
                       GError **error)
{
  g_autoptr (GArray) members = ali_list_sharers (edit, rows, places);
  g_autoptr (AliShape) all = ali_shape_new (ALI_SHAPE_COLLECTION), network = NULL;
  g_autoptr (AliCoordSet) simplified = NULL;
  g_autoptr (GPtrArray) paths = NULL;
  GArray *kept;

  for (guint i = 0; i < members->len; i++)
    g_ptr_array_add (all->parts, ali_edit_read (edit, g_array_index (members, AliMember, i).layer,
                                                g_array_index (members, AliMember, i).row));
  network = ali_shape_simplify_network (all, tolerance, error);
  if (network == NULL)
    return NULL;
  simplified = ali_coord_set_new (ali_shape_list_coords (network, ali_coords_new ()));
  kept = g_array_copy (simplified->coords);
  paths = ali_shape_list_paths (all);
  for (guint i = 0; i < paths->len; i++)
    keep_essentials (ali_shape_nth (paths, i), simplified, kept);
  return ali_coord_set_new (kept);
}

gboolean
ali_edit_simplify (AliEdit *edit, double tolerance, GError **error)
{
  const AliBitset *rows = ali_query_selection (ALI_FEATURE_LAYER (edit->layer), error);
  g_autoptr (AliShape) stored = rows != NULL ? read_selection (edit, rows) : NULL, selection = NULL;
  g_autoptr (AliCoordSet) places = NULL, kept = NULL, dropped = NULL;
  AliCrs *crs = ali_layer_get_crs (ALI_LAYER (edit->layer));
  GArray *coords;

  if (stored == NULL)
    return FALSE;
  if (!(tolerance > 0))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The tolerance has to be more than 0."));
  selection = ali_shape_straighten (stored);
  places = ali_coord_set_new (ali_shape_list_coords (selection, ali_coords_new ()));
  kept = find_vertices_to_keep (edit, rows, places,
                                ali_crs_is_geographic (crs) ? tolerance / ali_crs_metres_per_unit (crs, 0) : tolerance,
                                error);
  if (kept == NULL)
    return FALSE;
  coords = ali_coords_new ();
  for (guint i = 0; i < places->coords->len; i++)
    if (ali_coord_set_find (kept, ali_coord_nth (places->coords, i)->at) == NULL)
      g_array_append_vals (coords, ali_coord_nth (places->coords, i), 1);
  dropped = ali_coord_set_new (coords);
  if (!ali_edit_delete_vertices (edit, rows, dropped, error))
    return FALSE;
  edit->label = _ ("Simplify");
  return TRUE;
}

gboolean
ali_edit_square (AliEdit *edit, GError **error)
{
  const AliBitset *rows = ali_query_selection (ALI_FEATURE_LAYER (edit->layer), error);
  g_autoptr (AliShape) selection = rows != NULL ? read_selection (edit, rows) : NULL;
  g_autoptr (AliCoordSet) places = NULL;
  g_autofree AliPoint *goals = NULL;

  if (selection == NULL)
    return FALSE;
  edit->label = _ ("Square Corners");
  places = ali_coord_set_new (ali_shape_list_coords (selection, ali_coords_new ()));
  goals = g_new0 (AliPoint, places->coords->len + 1);
  for (guint i = 0; i < selection->parts->len; i++)
    {
      g_autoptr (GArray) before = ali_shape_list_coords (ali_shape_nth (selection->parts, i), ali_coords_new ()),
                         after = NULL;

      ali_shape_square (ali_shape_nth (selection->parts, i), ali_layer_get_crs (ALI_LAYER (edit->layer)));
      after = ali_shape_list_coords (ali_shape_nth (selection->parts, i), ali_coords_new ());
      for (guint j = 0; j < before->len; j++)
        goals[ali_coord_set_seek (places, ali_coord_nth (before, j)->at)] = ali_coord_nth (after, j)->at;
    }
  return relocate (edit, rows, places, goals, error);
}
