/* Reshaping a polygon flips cells: those that the blade cuts off it, and those that it closes in outside. Each flipped
 * cell then changes hands among the features around it, so that they neither overlap nor part. */

#include "edit/ali-cut-edits.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-topology.h"
#include "geo/ali-edges.h"
#include "geo/ali-overlay.h"
#include "geo/ali-shape-edit.h"

constexpr int NOBODY = -1;
constexpr int UNTOUCHED = -2;

/* Divides a cell's shell into the run along @edges and the rest, both from the same end. Fails unless that is all. */
static gboolean
find_stretches (const AliShape *cell, const AliCoordSet *edges, GArray *old, GArray *fresh)
{
  const AliShape *ring = ali_shape_nth (cell->parts, 0);
  guint n = ring->coords->len - 1, start = 0, n_starts = 0, length = 0;

  for (guint i = 0; i < n; i++)
    {
      length += ali_edges_have (edges, ring, i);
      if (ali_edges_have (edges, ring, i) && !ali_edges_have (edges, ring, (i + n - 1) % n))
        {
          start = i;
          n_starts++;
        }
    }
  for (guint i = 0; n_starts == 1 && i <= length; i++)
    g_array_append_vals (old, ali_coord_nth (ring->coords, (start + i) % n), 1);
  for (guint i = n; n_starts == 1 && i >= length; i--)
    g_array_append_vals (fresh, ali_coord_nth (ring->coords, (start + i) % n), 1);
  return n_starts == 1;
}

static int
find_holder (const GPtrArray *shapes, AliPoint point)
{
  for (guint i = 0; i < shapes->len; i++)
    if (ali_shape_contains (ali_shape_nth (shapes, i), point))
      return (int) i;
  return NOBODY;
}

/* Of the cells into which a part or a hole is cut, the largest stays what it is. */
static AliShape *
find_flips (const AliShape *target, const AliShape *blade, GError **error)
{
  g_autoptr (AliShape) regions = ali_shape_find_cells (target, error),
                       cells = regions != NULL ? ali_find_cells_between (target, blade, error) : NULL;
  g_autoptr (AliCoordSet) edges = ali_edges_new (target);
  g_autofree const AliShape **largest = NULL;
  AliShape *flips;

  if (cells == NULL)
    return NULL;
  largest = g_new0 (const AliShape *, regions->parts->len + 1);
  flips = ali_shape_new (ALI_SHAPE_COLLECTION);
  for (guint i = 0; i < cells->parts->len; i++)
    {
      const AliShape *cell = ali_shape_nth (cells->parts, i), *flipped = cell;
      int region = find_holder (regions->parts, ali_shape_find_inner_point (cell));

      if (ali_edges_measure_shared (edges, cell) == 0)
        continue;
      if (region != NOBODY &&
          (largest[region] == NULL || ali_shape_get_size (cell) > ali_shape_get_size (largest[region])))
        {
          flipped = largest[region];
          largest[region] = cell;
        }
      if (flipped != NULL)
        ali_shape_gather (flips, flipped, ALI_FAMILY_AREAS);
    }
  return flips;
}

/* The polygons of one layer around the flipped cells. */
typedef struct
{
  AliEdit *edit;
  AliVectorLayer *layer;
  GArray *rows;
  AliShape *shapes; /* one part for each row */
  AliShape *flips;
  int target; /* the position of the reshaped feature, or NOBODY */
} Handover;

static void
clear_handover (Handover *self)
{
  g_array_unref (self->rows);
  ali_shape_free (self->shapes);
  ali_shape_free (self->flips);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Handover, clear_handover)

static gboolean
gather_polygons (Handover *self, guint32 target_row, gboolean alone, GError **error)
{
  AliBox box = ali_shape_get_box (self->flips);
  g_autoptr (GArray) near = ali_edit_list_near (self->edit, self->layer, ali_box_grow (box, ali_rounding_reach (box)));

  for (guint i = 0; i < near->len; i++)
    {
      guint32 row = ali_row_nth (near, i);
      gboolean is_target = self->layer == self->edit->layer && row == target_row;
      g_autoptr (AliShape) stored = ali_edit_read (self->edit, self->layer, row), shape = ali_shape_straighten (stored);
      g_autoptr (AliCoordSet) crossings = NULL;

      if (ali_shape_get_family (shape) != ALI_FAMILY_AREAS || (alone && !is_target))
        continue;
      crossings = ali_node_together (shape, self->flips, error);
      if (crossings == NULL)
        return FALSE;
      if (is_target)
        self->target = (int) self->rows->len;
      g_array_append_val (self->rows, row);
      g_ptr_array_add (self->shapes->parts, g_steal_pointer (&shape));
    }
  return TRUE;
}

/* Who gets a flipped cell: the polygon outside it that shares most of its old border, or nobody if more of that faces
 * empty ground. In another layer, a cell whose old border nobody shares is none of that layer's business. */
static int
find_heir (const Handover *self, const AliShape *flip, const AliShape *old_target)
{
  g_autoptr (AliCoordSet) edges = ali_edges_new (flip), old_edges = ali_edges_new (old_target);
  AliPoint inner = ali_shape_find_inner_point (flip);
  int heir = self->target != NOBODY ? NOBODY : UNTOUCHED;
  double longest = 0, open = ali_edges_measure_shared (edges, old_target);

  if (self->target != NOBODY && !ali_shape_contains (old_target, inner))
    return self->target;
  for (guint i = 0; i < self->rows->len; i++)
    {
      const AliShape *shape = ali_shape_nth (self->shapes->parts, i);
      double shared = self->target != NOBODY || ali_edges_measure_shared (old_edges, shape) > 0
                          ? ali_edges_measure_shared (edges, shape)
                          : 0;

      if (shared > 0 && heir == UNTOUCHED)
        heir = NOBODY;
      if (shared == 0 || ali_shape_contains (shape, inner))
        continue;
      open -= shared;
      if (shared > longest)
        {
          longest = shared;
          heir = (int) i;
        }
    }
  return heir >= 0 && open > longest ? NOBODY : heir;
}

/* A cell of the arrangement of all the borders. */
typedef struct
{
  AliPoint inner;
  int heir;
} Cell;

/* The new border has one height at each vertex, whichever side it is seen from. Measures are each feature's own. */
static AliShape *
model_new (const Handover *self, const AliShape *old)
{
  AliShape *model = ali_shape_new (ALI_SHAPE_COLLECTION);
  g_autoptr (GPtrArray) paths = NULL;

  ali_shape_gather (model, self->flips, ALI_FAMILY_AREAS);
  ali_shape_gather (model, self->shapes, ALI_FAMILY_AREAS);
  paths = ali_shape_list_paths (model);
  for (guint i = 0; i < paths->len; i++)
    for (guint j = 0; j < ali_shape_nth (paths, i)->coords->len; j++)
      ali_coord_nth (ali_shape_nth (paths, i)->coords, j)->m = ALI_UNKNOWN;
  g_ptr_array_insert (model->parts, 0, ali_shape_copy (old));
  model->ordinates = old->ordinates;
  return model;
}

static gboolean
rebuild (const Handover *self, guint index, const AliShape *shapes, const Cell *cells, GError **error)
{
  const AliShape *old = ali_shape_nth (self->shapes->parts, index);
  g_autoptr (AliShape) owned = ali_shape_new (ALI_SHAPE_COLLECTION), united = NULL, model = NULL, checked = NULL;
  AliBox box = ali_shape_get_box (old);
  guint32 row = ali_row_nth (self->rows, index);
  gboolean changed = FALSE;

  for (guint i = 0; i < shapes->parts->len; i++)
    {
      gboolean had = ali_box_distance (box, cells[i].inner) == 0 && ali_shape_contains (old, cells[i].inner);
      gboolean has = cells[i].heir == UNTOUCHED ? had : cells[i].heir == (int) index;

      changed |= had != has;
      if (has)
        ali_shape_gather (owned, ali_shape_nth (shapes->parts, i), ALI_FAMILY_AREAS);
    }
  if (!changed)
    return TRUE;
  if (owned->parts->len == 0)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Nothing would be left of feature %lld."),
                     (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (self->layer), row));
  checked = ali_edit_read_to_cut (self->edit, self->layer, row, error);
  united = checked != NULL ? ali_shape_unite (owned, error) : NULL;
  if (united == NULL)
    return FALSE;
  model = model_new (self, old);
  ali_shape_drape (united, model);
  return ali_edit_write (self->edit, self->layer, row, united, error);
}

static gboolean
hand_over (AliEdit *edit, AliVectorLayer *layer, guint32 row, const AliShape *old_target, const AliShape *flips,
           GError **error)
{
  g_auto (Handover) self = { edit,
                             layer,
                             g_array_new (FALSE, FALSE, sizeof (guint32)),
                             ali_shape_new (ALI_SHAPE_COLLECTION),
                             ali_shape_copy (flips),
                             NOBODY };
  g_autoptr (AliShape) shapes = NULL;
  g_autofree int *heirs = g_new0 (int, flips->parts->len + 1);
  g_autofree Cell *cells = NULL;
  g_autoptr (AliCoordSet) places = NULL;

  if (!gather_polygons (&self, row, edit->followers->len == 0, error))
    return FALSE;
  places = ali_coord_set_new (ali_shape_list_coords (self.flips, ali_coords_new ()));
  ali_shape_add_nodes (self.shapes, places);
  shapes = ali_find_cells_between (self.shapes, self.flips, error);
  if (shapes == NULL)
    return FALSE;
  for (guint i = 0; i < flips->parts->len; i++)
    heirs[i] = find_heir (&self, ali_shape_nth (self.flips->parts, i), old_target);
  cells = g_new0 (Cell, shapes->parts->len + 1);
  for (guint i = 0; i < shapes->parts->len; i++)
    {
      AliPoint inner = ali_shape_find_inner_point (ali_shape_nth (shapes->parts, i));
      int flip = find_holder (self.flips->parts, inner);

      cells[i] = (Cell){ inner, flip != NOBODY ? heirs[flip] : UNTOUCHED };
    }
  for (guint i = 0; i < self.rows->len; i++)
    if (!rebuild (&self, i, shapes, cells, error))
      return FALSE;
  return ali_share_vertices (edit, places, error);
}

static gboolean
lead_lines_along (AliEdit *edit, const AliShape *old_target, const AliShape *flips, GError **error)
{
  g_autoptr (AliCoordSet) edges = ali_edges_new (old_target);

  for (guint i = 0; i < flips->parts->len; i++)
    {
      g_autoptr (GArray) old = ali_coords_new (), fresh = ali_coords_new ();

      if (find_stretches (ali_shape_nth (flips->parts, i), edges, old, fresh) &&
          !ali_share_stretch (edit, old, fresh, FALSE, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
reshape_area (AliEdit *edit, guint32 row, const AliShape *target, const AliShape *blade, gboolean *done, GError **error)
{
  g_autoptr (AliShape) flips = find_flips (target, blade, error);

  if (flips == NULL || flips->parts->len == 0)
    return flips != NULL;
  *done = TRUE;
  ali_shape_drape (flips, target);
  if (!hand_over (edit, edit->layer, row, target, flips, error))
    return FALSE;
  for (guint i = 0; i < edit->followers->len; i++)
    if (g_ptr_array_index (edit->followers, i) != edit->layer &&
        !hand_over (edit, g_ptr_array_index (edit->followers, i), row, target, flips, error))
      return FALSE;
  return lead_lines_along (edit, target, flips, error);
}

static int
find_vertex (const GArray *coords, AliPoint place)
{
  for (guint i = 0; i < coords->len; i++)
    if (ali_point_equal (ali_coord_nth (coords, i)->at, place))
      return (int) i;
  return NOBODY;
}

/* The vertices from @first to @last, going by @step and round the ends of a loop. */
static AliShape *
copy_run (const AliShape *line, int first, int last, int step)
{
  AliShape *run = ali_shape_new (ALI_SHAPE_LINE);
  int period = (int) line->coords->len - ali_shape_is_closed (line);

  for (int i = first; run->coords->len == 0 || (i - step + period) % period != last; i = (i + step + period) % period)
    g_array_append_vals (run->coords, ali_coord_nth (line->coords, i), 1);
  return run;
}

/* What @line has between two of its vertices: in a loop, the shorter way. */
static AliShape *
find_run (const AliShape *line, int first, int last)
{
  int step = first < last ? 1 : -1;
  g_autoptr (AliShape) direct = copy_run (line, first, last, step),
                       round = ali_shape_is_closed (line) ? copy_run (line, first, last, -step) : NULL;

  return round != NULL && ali_shape_get_size (round) < ali_shape_get_size (direct) ? g_steal_pointer (&round)
                                                                                   : g_steal_pointer (&direct);
}

static gboolean
reshape_line (AliEdit *edit, guint32 row, AliShape *target, const AliShape *blade, const AliCoordSet *crossings,
              gboolean *done, GError **error)
{
  g_autoptr (GPtrArray) lines = ali_shape_list_paths (target);
  g_autoptr (GArray) course = ali_shape_list_coords (blade, ali_coords_new ());

  for (guint i = 0; i < lines->len; i++)
    {
      const GArray *coords = ali_shape_nth (lines, i)->coords;
      g_autoptr (AliShape) old = NULL, fresh = NULL;
      g_autoptr (AliCoordSet) ends = NULL;
      guint first = course->len, last = 0;

      for (guint j = 0; j < course->len; j++)
        if (ali_coord_set_find (crossings, ali_coord_nth (course, j)->at) != NULL &&
            find_vertex (coords, ali_coord_nth (course, j)->at) != NOBODY)
          {
            first = MIN (first, j);
            last = j;
          }
      if (first >= last || ali_point_equal (ali_coord_nth (course, first)->at, ali_coord_nth (course, last)->at))
        continue;
      old = find_run (ali_shape_nth (lines, i), find_vertex (coords, ali_coord_nth (course, first)->at),
                      find_vertex (coords, ali_coord_nth (course, last)->at));
      fresh = ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (course, first), last + 1 - first);
      ends = ali_coord_set_new (g_array_copy (old->coords));
      *done = ali_shape_replace_stretch (ali_shape_nth (lines, i), old->coords, fresh->coords);
      return ali_edit_write (edit, edit->layer, row, target, error) && ali_share_vertices (edit, ends, error) &&
             ali_share_stretch (edit, old->coords, fresh->coords, TRUE, error);
    }
  return TRUE;
}

gboolean
ali_edit_reshape (AliEdit *edit, const AliShape *blade, GError **error)
{
  g_autoptr (AliShape) noded = ali_blade_new (blade, error);
  g_autoptr (GArray) rows = noded != NULL ? ali_edit_list_targets (edit, ali_shape_get_box (noded)) : NULL;
  gboolean done = FALSE;

  if (rows == NULL)
    return FALSE;
  edit->label = _ ("Reshape");
  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = ali_row_nth (rows, i);
      g_autoptr (AliShape) stored = ali_edit_read (edit, edit->layer, row), target = ali_shape_straighten (stored);
      g_autoptr (AliCoordSet) crossings = ali_node_together (target, noded, error);

      if (crossings == NULL)
        return FALSE;
      if (crossings->coords->len < 2)
        continue;
      if (ali_shape_get_family (target) == ALI_FAMILY_AREAS
              ? !reshape_area (edit, row, target, noded, &done, error)
              : !reshape_line (edit, row, target, noded, crossings, &done, error))
        return FALSE;
    }
  return done || ali_fail (error, ALI_ERROR_REFUSED,
                           ali_feature_layer_get_selection (ALI_FEATURE_LAYER (edit->layer))->count > 0
                               ? _ ("The line has to meet a selected feature’s outline twice.")
                               : _ ("The line has to meet a feature’s outline twice."));
}
