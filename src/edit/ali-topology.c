#include "edit/ali-topology.h"

#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"

static gboolean
may_hold (AliEdit *edit, AliMember member, const AliCoordSet *places)
{
  return ali_edit_has_changed (edit, member.layer, member.row) ||
         ali_coord_set_has_any_in (
             places, ali_box_grow (ali_feature_layer_get_box (ALI_FEATURE_LAYER (member.layer), member.row),
                                   ali_rounding_reach (places->box)));
}

/* @wanted is NULL for all rows. */
static void
add_members (GArray *members, AliEdit *edit, AliVectorLayer *layer, const AliBitset *wanted, const AliCoordSet *places)
{
  g_autoptr (GArray) rows =
      places->coords->len > 0
          ? ali_edit_list_near (edit, layer, ali_box_grow (places->box, ali_rounding_reach (places->box)))
          : NULL;

  for (guint i = 0; rows != NULL && i < rows->len; i++)
    {
      AliMember member = { layer, ali_row_nth (rows, i) };

      if ((wanted == NULL || (member.row < wanted->size && ali_bitset_has (wanted, member.row))) &&
          may_hold (edit, member, places))
        g_array_append_val (members, member);
    }
}

GArray *
ali_list_followers (AliEdit *edit, const AliCoordSet *places)
{
  GArray *members = g_array_new (FALSE, FALSE, sizeof (AliMember));

  for (guint i = 0; i < edit->followers->len; i++)
    add_members (members, edit, g_ptr_array_index (edit->followers, i), NULL, places);
  return members;
}

GArray *
ali_list_sharers (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places)
{
  GArray *members = ali_list_followers (edit, places);

  if (edit->followers->len == 0)
    add_members (members, edit, edit->layer, rows, places);
  return members;
}

gboolean
ali_share_vertices (AliEdit *edit, const AliCoordSet *places, GError **error)
{
  g_autoptr (GArray) members = ali_list_followers (edit, places);

  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      g_autoptr (AliShape) shape = ali_edit_read (edit, member.layer, member.row);

      if (ali_shape_add_nodes (shape, places) && !ali_edit_write (edit, member.layer, member.row, shape, error))
        return FALSE;
    }
  return TRUE;
}

typedef struct
{
  AliBox box;
  GArray *coords;
} Harvest;

static void
harvest_path (const AliWkbPath *path, gpointer data)
{
  Harvest *harvest = data;

  for (guint32 i = 0; i < path->count && path->kind != ALI_PATH_POINT; i++)
    if (ali_box_contains (harvest->box, ali_box_around (ali_wkb_path_vertex (path, i), 0)))
      g_array_append_vals (harvest->coords, (AliCoord[]){ ali_wkb_path_coord (path, i) }, 1);
}

void
ali_adopt_vertices (AliEdit *edit, AliShape *shape)
{
  g_autoptr (AliCoordSet) theirs = NULL;
  AliBox box = ali_shape_get_box (shape);
  Harvest harvest = { ali_box_grow (box, ali_rounding_reach (box)), ali_coords_new () };

  for (guint i = 0; i < edit->followers->len; i++)
    {
      g_autoptr (GArray) rows = ali_edit_list_near (edit, g_ptr_array_index (edit->followers, i), harvest.box);

      for (guint j = 0; j < rows->len; j++)
        ali_wkb_walk (ali_edit_get (edit, g_ptr_array_index (edit->followers, i), ali_row_nth (rows, j)), harvest_path,
                      &harvest);
    }
  theirs = ali_coord_set_new (harvest.coords);
  ali_shape_add_nodes (shape, theirs);
}

void
ali_adopt_ordinates (AliEdit *edit, AliShape *shape)
{
  g_autoptr (AliCoordSet) places = ali_coord_set_new (ali_shape_list_coords (shape, ali_coords_new ()));
  g_autoptr (GArray) members = ali_list_sharers (edit, NULL, places);

  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      g_autoptr (AliShape) other = ali_edit_read (edit, member.layer, member.row);

      ali_shape_take_ordinates (shape, other);
    }
}

gboolean
ali_share_stretch (AliEdit *edit, const GArray *old, const GArray *fresh, gboolean rings_too, GError **error)
{
  g_autoptr (AliCoordSet) start = ali_coord_set_new_single (ali_coord_nth (old, 0)->at);
  g_autoptr (GArray) members = ali_list_followers (edit, start);

  for (guint i = 0; i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);
      g_autoptr (AliShape) shape = ali_edit_read (edit, member.layer, member.row);

      if ((rings_too || ali_shape_get_family (shape) == ALI_FAMILY_LINES) &&
          ali_shape_replace_stretch (shape, old, fresh) &&
          !ali_edit_write (edit, member.layer, member.row, shape, error))
        return FALSE;
    }
  return TRUE;
}

static void
add_nodes_of (AliShape *shape, const AliShape *other)
{
  g_autoptr (AliCoordSet) places = ali_coord_set_new (ali_shape_list_coords (other, ali_coords_new ()));

  ali_shape_add_nodes (shape, places);
}

AliCoordSet *
ali_node_together (AliShape *a, AliShape *b, GError **error)
{
  AliCoordSet *crossings;

  /* A vertex that was snapped to a segment may miss it by a rounding, and GEOS would not see them meet. */
  add_nodes_of (a, b);
  add_nodes_of (b, a);
  crossings = ali_shape_find_crossings (a, b, error);
  if (crossings != NULL)
    {
      ali_shape_add_nodes (a, crossings);
      ali_shape_add_nodes (b, crossings);
    }
  return crossings;
}
