#include "edit/ali-draw-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-cut-edits.h"
#include "edit/ali-topology.h"
#include "geo/ali-edges.h"
#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"

constexpr int MAX_NEIGHBOURS = 5000;

/* Empty ground that a new polygon closes in counts as a gap if it is at most this share of its size. */
constexpr double GAP_SHARE = 0.1;

/* The polygons in @area, one part each, with a vertex wherever they meet @drawn. */
static AliShape *
gather_neighbours (AliEdit *edit, AliShape *drawn, AliBox area, GError **error)
{
  g_autoptr (GArray) rows = ali_edit_list_near (edit, edit->layer, ali_box_grow (area, ali_rounding_reach (area)));
  g_autoptr (AliShape) neighbours = ali_shape_new (ALI_SHAPE_COLLECTION);
  g_autoptr (AliCoordSet) crossings = NULL;

  if (rows->len > MAX_NEIGHBOURS)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A polygon can be fitted between at most %d others."),
                          MAX_NEIGHBOURS);
  for (guint i = 0; i < rows->len; i++)
    {
      g_autoptr (AliShape) stored = ali_edit_read (edit, edit->layer, ali_row_nth (rows, i)),
                           shape = ali_shape_straighten (stored);

      ali_shape_gather (neighbours, shape, ALI_FAMILY_AREAS);
    }
  crossings = ali_node_together (neighbours, drawn, error);
  return crossings != NULL ? g_steal_pointer (&neighbours) : NULL;
}

/* Nobody draws the edge that closes a ring, so what only that edge cuts off is meant to be inside, however large. */
static gboolean
is_gap (const AliShape *cell, const AliShape *drawn, const AliShape *closing)
{
  g_autoptr (AliCoordSet) edges = ali_edges_new (cell);
  double shared = ali_edges_measure_shared (edges, drawn);

  return shared > 0 && (ali_edges_measure_shared (edges, closing) >= shared * (1 - 1e-9) ||
                        ali_shape_get_size (cell) <= GAP_SHARE * ali_shape_get_size (drawn));
}

static AliShape *
fit_within (AliEdit *edit, const AliShape *polygon, AliBox area, GError **error)
{
  g_autoptr (AliShape) drawn = ali_shape_straighten (polygon), taken = ali_shape_new (ALI_SHAPE_COLLECTION);
  g_autoptr (GPtrArray) rings = ali_shape_list_paths (drawn);
  const GArray *shell = ali_shape_nth (rings, 0)->coords;
  g_autoptr (AliShape) closing = ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (shell, shell->len - 2), 2);
  g_autoptr (AliShape) neighbours = gather_neighbours (edit, drawn, area, error),
                       cells = neighbours != NULL ? ali_find_cells_between (neighbours, drawn, error) : NULL;
  g_autoptr (AliCoordSet) places = ali_coord_set_new (ali_shape_list_coords (drawn, ali_coords_new ()));
  AliShape *fitted;

  if (cells == NULL)
    return NULL;
  ali_shape_add_nodes (closing, places);
  for (guint i = 0; i < cells->parts->len; i++)
    {
      const AliShape *cell = ali_shape_nth (cells->parts, i);
      AliPoint inner = ali_shape_find_inner_point (cell);

      if (!ali_shape_contains (neighbours, inner) &&
          (ali_shape_contains (drawn, inner) || is_gap (cell, drawn, closing)))
        ali_shape_gather (taken, cell, ALI_FAMILY_AREAS);
    }
  if (taken->parts->len == 0)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Other polygons cover all of that."));
  fitted = ali_shape_unite (taken, error);
  ali_shape_gather (neighbours, drawn, ALI_FAMILY_AREAS);
  if (fitted != NULL)
    ali_shape_drape (fitted, neighbours);
  return fitted;
}

/* A gap may reach beyond the polygon, to features that its box does not. */
static AliShape *
fit (AliEdit *edit, const AliShape *polygon, GError **error)
{
  AliBox area = ali_shape_get_box (polygon);

  while (ali_shape_check_area (polygon, error))
    {
      g_autoptr (AliShape) fitted = fit_within (edit, polygon, area, error);

      if (fitted == NULL || ali_box_contains (area, ali_shape_get_box (fitted)))
        return g_steal_pointer (&fitted);
      area = ali_box_union (area, ali_shape_get_box (fitted));
    }
  return NULL;
}

/* Takes over @text. */
static void
add_remark (AliEdit *edit, char *text)
{
  g_autofree char *before = edit->remark, *added = text;

  edit->remark = before != NULL ? g_strconcat (before, " ", added, NULL) : g_steal_pointer (&added);
}

/* Those of the layer's Z and M that some vertex of @shape has yet to get. */
static AliExtras
find_unknown (AliEdit *edit, const AliShape *shape)
{
  AliExtras wanted = ali_vector_layer_get_shape_type (edit->layer)->ordinates, unknown = 0;
  g_autoptr (GArray) coords = wanted != 0 ? ali_shape_list_coords (shape, ali_coords_new ()) : NULL;

  for (guint i = 0; coords != NULL && i < coords->len; i++)
    unknown |= (isinf (ali_coord_nth (coords, i)->z) ? ALI_EXTRA_Z : 0) |
               (isinf (ali_coord_nth (coords, i)->m) ? ALI_EXTRA_M : 0);
  return unknown & wanted;
}

/* Makes the parts of @newcomers, each a feature to be added, agree with what they touch in vertices, Z and M. The
 * neighbours change last and at once, since every change makes the edit slower to search. */
static gboolean
settle_in (AliEdit *edit, AliShape *newcomers, GError **error)
{
  g_autoptr (AliCoordSet) places = NULL;
  AliExtras unknown = 0;

  for (guint i = 0; i < newcomers->parts->len; i++)
    {
      AliShape *shape = ali_shape_nth (newcomers->parts, i);

      if (ali_shape_is_empty (shape))
        continue;
      if (!ali_shape_check (shape, error))
        return FALSE;
      ali_adopt_vertices (edit, shape);
      if (find_unknown (edit, shape) != 0)
        ali_adopt_ordinates (edit, shape);
      ali_shape_interpolate (shape);
      unknown |= find_unknown (edit, shape);
    }
  if (unknown & ALI_EXTRA_Z)
    add_remark (edit, g_strdup (_ ("Missing heights (Z) were set to 0.")));
  if (unknown & ALI_EXTRA_M)
    add_remark (edit, g_strdup (_ ("Missing measures (M) were set to 0.")));
  places = ali_coord_set_new (ali_shape_list_coords (newcomers, ali_coords_new ()));
  return ali_share_vertices (edit, places, error);
}

gboolean
ali_edit_draw (AliEdit *edit, const AliShape *shape, AliDrawFlags flags, GError **error)
{
  g_autoptr (AliShape) newcomers = NULL;
  AliShape *drawn;
  AliModel model = { 0 };

  edit->label = _ ("Add Feature");
  edit->is_drawn = TRUE;
  if (!ali_shape_check (shape, error))
    return FALSE;
  if (flags & ALI_DRAW_LAST_VALUES && ali_vector_layer_find_last_added (edit->layer, &model.row))
    model.table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (edit->layer));
  drawn = flags & ALI_DRAW_FITTED && ali_shape_get_family (shape) == ALI_FAMILY_AREAS ? fit (edit, shape, error)
                                                                                      : ali_shape_copy (shape);
  if (drawn == NULL)
    return FALSE;
  edit->lost |= ali_shape_has_arcs (shape) && !ali_shape_has_arcs (drawn) ? ALI_EXTRA_ARCS : 0;
  newcomers = ali_shape_wrap (ALI_SHAPE_COLLECTION, drawn);
  return settle_in (edit, newcomers, error) && ali_edit_add (edit, drawn, model, error);
}

/* Returns whether @line, which is straight or a compound curve, has an end at the start of @more. */
static gboolean
extend (AliShape *line, const GArray *more)
{
  g_autoptr (GArray) coords = ali_shape_list_coords (line, ali_coords_new ());
  AliPoint start = ali_coord_nth (more, 0)->at;
  gboolean at_end = ali_point_equal (ali_coord_nth (coords, coords->len - 1)->at, start);
  AliShape *tail = line;

  if (!at_end && !ali_point_equal (ali_coord_nth (coords, 0)->at, start))
    return FALSE;
  if (!at_end)
    ali_shape_reverse (line);
  if (line->kind == ALI_SHAPE_ARCS)
    {
      g_autoptr (AliShape) compound = ali_shape_wrap (ALI_SHAPE_COMPOUND_CURVE, ali_shape_copy (line));
      AliShape arcs = *line;

      *line = *compound;
      *compound = arcs;
    }
  if (line->kind == ALI_SHAPE_COMPOUND_CURVE)
    {
      tail = ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (coords, at_end ? coords->len - 1 : 0), 1);
      g_ptr_array_add (line->parts, tail);
    }
  g_array_append_vals (tail->coords, ali_coord_nth (more, 1), more->len - 1);
  ali_shape_interpolate (tail);
  if (!at_end)
    ali_shape_reverse (line);
  return TRUE;
}

gboolean
ali_edit_continue (AliEdit *edit, const AliShape *more, GError **error)
{
  g_autoptr (GArray) rows = NULL;
  g_autoptr (AliCoordSet) places = NULL;

  edit->label = _ ("Continue Line");
  if (more->kind != ALI_SHAPE_LINE)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("It takes a line to continue with."));
  if (!ali_shape_check (more, error))
    return FALSE;
  rows = ali_edit_list_targets (edit, ali_box_around (ali_coord_nth (more->coords, 0)->at, 0));
  places = ali_coord_set_new (g_array_copy (more->coords));
  for (guint i = rows->len; i-- > 0;)
    {
      g_autoptr (AliShape) shape = ali_edit_read (edit, edit->layer, ali_row_nth (rows, i));
      g_autoptr (GPtrArray) members = ali_shape_list_members (shape);

      for (guint j = 0; j < members->len; j++)
        if (ali_shape_kind_get_family (ali_shape_nth (members, j)->kind) == ALI_FAMILY_LINES &&
            extend (ali_shape_nth (members, j), more->coords))
          {
            shape->ordinates |= more->ordinates;
            return ali_edit_write (edit, edit->layer, ali_row_nth (rows, i), shape, error) &&
                   ali_share_vertices (edit, places, error);
          }
    }
  return ali_fail (error, ALI_ERROR_REFUSED, _ ("No line ends there. Start on the end of the line to continue."));
}

static void
remark_on_left_fields (AliEdit *edit, const AliTable *pasted)
{
  const AliTable *table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (edit->layer));
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < ali_table_n_columns (pasted); i++)
    if (ali_table_find (table, ali_table_field (pasted, i)->name, NULL) == NULL)
      g_string_append_printf (names, "%s%s", names->len > 0 ? ", " : "", ali_table_field (pasted, i)->name);
  if (names->len > 0)
    add_remark (edit, g_strdup_printf (_ ("These fields were not pasted, since the layer lacks them: %s"), names->str));
}

gboolean
ali_edit_paste (AliEdit *edit, AliFeatures *features, GError **error)
{
  g_autoptr (AliFeatures) converted =
      ali_features_reproject (features, ali_layer_get_crs (ALI_LAYER (edit->layer)), error);
  g_autoptr (AliShape) newcomers = ali_shape_new (ALI_SHAPE_COLLECTION);

  edit->label = _ ("Paste");
  if (converted == NULL)
    return FALSE;
  for (guint32 row = 0; row < ali_features_count (converted); row++)
    g_ptr_array_add (newcomers->parts, ali_shape_decode (ali_geometry_store_get (converted->store, row)));
  if (!settle_in (edit, newcomers, error))
    return FALSE;
  for (guint32 row = 0; row < newcomers->parts->len; row++)
    {
      const AliShape *shape = ali_shape_nth (newcomers->parts, row);

      if (!ali_edit_add (edit, ali_shape_is_empty (shape) ? NULL : shape, (AliModel){ converted->table, row }, error))
        return FALSE;
    }
  remark_on_left_fields (edit, features->table);
  return TRUE;
}
