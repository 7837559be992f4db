#include "edit/ali-check.h"

#include "geo/ali-edges.h"
#include "geo/ali-join.h"
#include "geo/ali-overlay.h"
#include "map/ali-features.h"

typedef struct
{
  AliFeatures *features;
  AliProgress *progress;

  /* While it runs. */
  GArray *problems;
  AliGeometryStore *polygons; /* all valid, if only by repair */
  AliJoin *join;
  guint32 *leaders; /* by polygon: an earlier one that it is joined to by touching, or itself */
} Check;

static void
free_check (gpointer data)
{
  ali_features_unref (((Check *) data)->features);
  g_free (data);
}

static void
clear_problem (gpointer data)
{
  g_free (((AliProblem *) data)->reason);
  g_bytes_unref (((AliProblem *) data)->area);
}

/* There are three passes of about the same length. */
static gboolean
report (const Check *check, AliProblemKind pass, guint32 done, guint32 total, GError **error)
{
  return ali_progress_update (check->progress, (guint64) pass * total + done, 3 * (guint64) total, error);
}

/* Left out, it would leave a gap among its neighbours. */
static void
add_repaired (Check *check, gint64 fid, AliWkb wkb)
{
  g_autoptr (AliShape) shape = ali_shape_decode (wkb), repaired = ali_shape_repair (shape, NULL);
  g_autoptr (GBytes) bytes = repaired != NULL && !ali_shape_is_empty (repaired) ? ali_shape_encode (repaired) : NULL;

  if (bytes != NULL)
    ali_geometry_store_append (check->polygons, fid, ali_wkb_from_bytes (bytes));
}

static gboolean
find_invalid (Check *check, GError **error)
{
  const AliGeometryStore *store = check->features->store;

  for (guint32 row = 0; row < ali_features_count (check->features); row++)
    {
      AliWkb wkb = ali_geometry_store_get (store, row);
      AliProblem problem = { ALI_PROBLEM_INVALID,
                             1,
                             { ali_geometry_store_get_fid (store, row) },
                             .box = ali_geometry_store_get_box (store, row) };

      if (!report (check, ALI_PROBLEM_INVALID, row, ali_features_count (check->features), error))
        return FALSE;
      if (ali_box_is_empty (problem.box))
        continue;
      problem.reason = ali_find_fault (wkb, &problem.place);
      if (!ali_point_is_finite (problem.place))
        problem.place = ali_box_center (problem.box);
      if (problem.reason != NULL)
        g_array_append_val (check->problems, problem);
      if (ali_shape_kind_get_family (ali_wkb_get_code (wkb) % 1000) != ALI_FAMILY_AREAS)
        continue;
      if (problem.reason != NULL)
        add_repaired (check, problem.fids[0], wkb);
      else
        ali_geometry_store_append (check->polygons, problem.fids[0], wkb);
    }
  return TRUE;
}

static void
add_area (Check *check, AliProblem problem, const AliShape *area)
{
  problem.place = ali_shape_find_inner_point (area);
  problem.box = ali_shape_get_box (area);
  problem.area = ali_shape_encode (area);
  g_array_append_val (check->problems, problem);
}

static guint32
find_leader (guint32 *leaders, guint32 row)
{
  while (leaders[row] != row)
    row = leaders[row] = leaders[leaders[row]];
  return row;
}

static gboolean
compare_with_later (Check *check, guint32 row, GError **error)
{
  AliWkb wkb = ali_geometry_store_get (check->polygons, row);
  g_autoptr (GArray) others = ali_join_find (check->join, wkb, row + 1, ALI_MEET_ANYHOW);
  g_autoptr (AliShape) shape = others->len > 0 ? ali_shape_decode (wkb) : NULL;

  for (guint i = 0; i < others->len; i++)
    {
      guint32 other = g_array_index (others, guint32, i), a = find_leader (check->leaders, row),
              b = find_leader (check->leaders, other);
      g_autoptr (AliShape) overlap = ali_join_intersect (check->join, other, shape, ALI_FAMILY_AREAS, error);

      if (overlap == NULL)
        return FALSE;
      check->leaders[MAX (a, b)] = MIN (a, b);
      if (!ali_shape_is_empty (overlap))
        add_area (check,
                  (AliProblem){ ALI_PROBLEM_OVERLAP,
                                2,
                                { ali_geometry_store_get_fid (check->polygons, row),
                                  ali_geometry_store_get_fid (check->polygons, other) } },
                  overlap);
    }
  return TRUE;
}

/* The edges of the holes that the polygons have of their own, such as lakes and courtyards. */
static AliCoordSet *
list_own_holes (const AliShape *polygons)
{
  g_autoptr (AliShape) holes = ali_shape_new (ALI_SHAPE_MULTI_LINE);

  for (guint i = 0; i < polygons->parts->len; i++)
    for (guint j = 1; j < ali_shape_nth (polygons->parts, i)->parts->len; j++)
      ali_shape_gather (holes, ali_shape_nth (ali_shape_nth (polygons->parts, i)->parts, j), ALI_FAMILY_LINES);
  return ali_edges_new (holes);
}

/* What lies in @cell without touching its edge belongs to another group. */
static gboolean
add_gap (Check *check, const AliShape *cell, GError **error)
{
  g_autoptr (AliShape) gap = ali_shape_wrap (ALI_SHAPE_COLLECTION, ali_shape_copy (cell));
  g_autoptr (GBytes) wkb = ali_shape_encode (cell);
  g_autoptr (GArray) islands = ali_join_find (check->join, ali_wkb_from_bytes (wkb), 0, ALI_MEET_INSIDE);

  for (guint i = 0; gap != NULL && i < islands->len; i++)
    {
      g_autoptr (AliShape) whole = g_steal_pointer (&gap), island = ali_shape_decode (ali_geometry_store_get (
                                                               check->polygons, g_array_index (islands, guint32, i)));

      gap = ali_shape_is_empty (whole) ? g_steal_pointer (&whole) : ali_shape_subtract (whole, island, error);
    }
  if (gap != NULL && !ali_shape_is_empty (gap))
    add_area (check, (AliProblem){ ALI_PROBLEM_GAP }, ali_shape_nth (gap->parts, ali_shapes_find_largest (gap->parts)));
  return gap != NULL;
}

/* Polygons that meet only at corners close in a gap too, and that is no hole of their union. */
static gboolean
find_gaps_in (Check *check, const AliShape *polygons, GError **error)
{
  g_autoptr (AliShape) united = ali_shape_unite (polygons, error), cells = NULL;
  g_autoptr (AliCoordSet) own = list_own_holes (polygons);

  if (united == NULL || (united->parts->len == 1 && ali_shape_nth (united->parts, 0)->parts->len == 1))
    return united != NULL;
  cells = ali_shape_find_cells (united, error);
  for (guint i = 0; cells != NULL && i < cells->parts->len; i++)
    {
      const AliShape *cell = ali_shape_nth (cells->parts, i), *shell = ali_shape_nth (cell->parts, 0);

      if (ali_edges_measure_shared (own, shell) < ali_shape_get_size (shell) * (1 - 1e-9) &&
          !ali_shape_contains (united, ali_shape_find_inner_point (cell)) && !add_gap (check, cell, error))
        return FALSE;
    }
  return cells != NULL;
}

/* Only polygons that touch can close in a gap, so each such group is united on its own. */
static gboolean
find_gaps (Check *check, guint32 count, GError **error)
{
  g_autofree guint32 *next = g_new0 (guint32, count + 1);

  for (guint32 row = count; row-- > 0;)
    if (find_leader (check->leaders, row) != row)
      {
        next[row] = next[find_leader (check->leaders, row)];
        next[find_leader (check->leaders, row)] = row;
      }
  for (guint32 leader = 0; leader < count; leader++)
    {
      g_autoptr (AliShape) polygons = NULL;

      if (check->leaders[leader] != leader || next[leader] == 0)
        continue;
      polygons = ali_shape_new (ALI_SHAPE_COLLECTION);
      for (guint32 row = leader; polygons->parts->len == 0 || row != 0; row = next[row])
        {
          g_autoptr (AliShape) stored = ali_shape_decode (ali_geometry_store_get (check->polygons, row)),
                               shape = ali_shape_straighten (stored);

          ali_shape_gather (polygons, shape, ALI_FAMILY_AREAS);
        }
      polygons->ordinates = 0;
      if (!report (check, ALI_PROBLEM_GAP, leader, count, error) || !find_gaps_in (check, polygons, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
compare_polygons (Check *check, GError **error)
{
  guint32 count = ali_geometry_store_get_count (check->polygons);
  g_autoptr (AliJoin) join = ali_join_new (check->polygons);
  g_autofree guint32 *leaders = g_new0 (guint32, count + 1);

  check->join = join;
  check->leaders = leaders;
  for (guint32 row = 0; row < count; row++)
    leaders[row] = row;
  for (guint32 row = 0; row < count; row++)
    if (!report (check, ALI_PROBLEM_OVERLAP, row, count, error) || !compare_with_later (check, row, error))
      return FALSE;
  return find_gaps (check, count, error);
}

static void
run (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  g_autoptr (GArray) problems = g_array_new (FALSE, FALSE, sizeof (AliProblem));
  g_autoptr (AliGeometryStore) polygons = ali_geometry_store_new ();
  Check check = *(Check *) data;
  GError *error = NULL;

  g_array_set_clear_func (problems, clear_problem);
  check.problems = problems;
  check.polygons = polygons;
  if (find_invalid (&check, &error) && compare_polygons (&check, &error))
    g_task_return_pointer (task, g_steal_pointer (&problems), (GDestroyNotify) g_array_unref);
  else
    g_task_return_error (task, error);
}

void
ali_check_layer_async (AliVectorLayer *layer, AliProgress *progress, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (layer, progress->cancellable, callback, user_data);
  GError *error = NULL;

  if (!ali_layer_check_loaded (ALI_LAYER (layer), &error))
    {
      g_task_return_error (task, error);
      return;
    }
  g_task_set_task_data (
      task,
      g_memdup2 (&(Check){ ali_features_new_from_layer (layer, ali_feature_layer_get_shown (ALI_FEATURE_LAYER (layer))),
                           progress },
                 sizeof (Check)),
      free_check);
  g_task_run_in_thread (task, run);
}

GArray *
ali_check_layer_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
