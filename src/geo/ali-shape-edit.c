#include "geo/ali-shape-edit.h"

#include <stddef.h>

void
ali_shape_reverse (AliShape *self)
{
  for (guint i = 0; self->coords != NULL && i < self->coords->len / 2; i++)
    {
      AliCoord *early = ali_coord_nth (self->coords, i),
               *late = ali_coord_nth (self->coords, self->coords->len - 1 - i), kept = *early;

      *early = *late;
      *late = kept;
    }
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    {
      AliShape *part = g_ptr_array_steal_index (self->parts, i);

      ali_shape_reverse (part);
      g_ptr_array_insert (self->parts, ali_shape_kind_get_family (self->kind) == ALI_FAMILY_LINES ? 0 : (gint) i, part);
    }
}

/* Appends to @added the vertices that go between @start and @end, in any order. */
typedef void (*SegmentFunc) (const AliCoord *start, const AliCoord *end, GArray *added, gconstpointer data);

static int
compare_distances (gconstpointer a, gconstpointer b, gpointer start)
{
  double first = ali_point_distance (((const AliCoord *) a)->at, *(AliPoint *) start),
         second = ali_point_distance (((const AliCoord *) b)->at, *(AliPoint *) start);

  return (first > second) - (first < second);
}

/* In place, since fresh memory for a copy of a long path costs more than all the rest. */
static gboolean
subdivide_path (AliShape *path, SegmentFunc func, gconstpointer data)
{
  g_autoptr (GArray) found = ali_coords_new (), added = ali_coords_new ();
  g_autoptr (GArray) successors = g_array_new (FALSE, FALSE, sizeof (guint)); /* the vertex that each goes before */
  guint end = path->coords->len;

  for (guint i = 1; i < end; i++)
    {
      func (ali_coord_nth (path->coords, i - 1), ali_coord_nth (path->coords, i), found, data);
      if (found->len == 0)
        continue;
      g_array_sort_with_data (found, compare_distances, &ali_coord_nth (path->coords, i - 1)->at);
      g_array_append_vals (added, found->data, found->len);
      while (successors->len < added->len)
        g_array_append_val (successors, i);
      g_array_set_size (found, 0);
    }
  g_array_set_size (path->coords, end + added->len);
  for (guint i = added->len; i-- > 0;)
    {
      guint start = g_array_index (successors, guint, i);

      memmove (ali_coord_nth (path->coords, start + i + 1), ali_coord_nth (path->coords, start),
               (end - start) * sizeof (AliCoord));
      *ali_coord_nth (path->coords, start + i) = *ali_coord_nth (added, i);
      end = start;
    }
  return added->len > 0;
}

static gboolean
subdivide (AliShape *self, SegmentFunc func, gconstpointer data)
{
  gboolean any = self->kind == ALI_SHAPE_LINE && subdivide_path (self, func, data);

  /* A triangle has room for no more. */
  for (guint i = 0; self->parts != NULL && self->kind != ALI_SHAPE_TRIANGLE && i < self->parts->len; i++)
    any |= subdivide (ali_shape_nth (self->parts, i), func, data);
  return any;
}

static void
find_nodes (const AliCoord *start, const AliCoord *end, GArray *added, gconstpointer data)
{
  const AliCoordSet *places = data;
  AliBox box = ali_box_from_corners (start->at, end->at);
  double reach = ali_rounding_reach (box);

  box = ali_box_grow (box, reach);
  if (!ali_box_intersects (box, places->box))
    return;
  for (guint i = ali_coord_set_seek (places, (AliPoint){ box.x0, box.y0 });
       i < places->coords->len && ali_coord_nth (places->coords, i)->at.x <= box.x1; i++)
    {
      AliPoint place = ali_coord_nth (places->coords, i)->at;

      if (place.y >= box.y0 && place.y <= box.y1 && ali_segment_distance (start->at, end->at, place) <= reach &&
          ali_point_distance (place, start->at) > reach && ali_point_distance (place, end->at) > reach)
        {
          AliCoord node = ali_coord_on_segment (*start, *end, place);

          g_array_append_val (added, node);
        }
    }
}

gboolean
ali_shape_add_nodes (AliShape *self, const AliCoordSet *places)
{
  return subdivide (self, find_nodes, places);
}

typedef struct
{
  AliPoint a, b, at;
  double share;
} Insertion;

static void
find_insertion (const AliCoord *start, const AliCoord *end, GArray *added, gconstpointer data)
{
  const Insertion *insertion = data;
  const AliCoord *a = ali_point_equal (start->at, insertion->a) ? start : end, *b = a == start ? end : start;

  if (ali_point_equal (a->at, insertion->a) && ali_point_equal (b->at, insertion->b))
    g_array_append_vals (added,
                         &(AliCoord){ insertion->at, ali_ordinate_between (a->z, b->z, insertion->share),
                                      ali_ordinate_between (a->m, b->m, insertion->share) },
                         1);
}

gboolean
ali_shape_insert_vertex (AliShape *self, AliPoint a, AliPoint b, double share, AliPoint at)
{
  return subdivide (self, find_insertion, &(Insertion){ a, b, at, share });
}

gboolean
ali_shape_has_triangle_side (const AliShape *self, AliPoint a, AliPoint b)
{
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    {
      const AliShape *part = ali_shape_nth (self->parts, i);
      g_autoptr (AliShape) ring = self->kind == ALI_SHAPE_TRIANGLE ? ali_shape_copy (part) : NULL;

      if (ring != NULL ? ali_shape_insert_vertex (ring, a, b, 0, a) : ali_shape_has_triangle_side (part, a, b))
        return TRUE;
    }
  return FALSE;
}

static gboolean
remove_from_path (AliShape *path, const AliCoordSet *places, gboolean is_ring)
{
  guint n_before = path->coords->len, n_kept = 0;
  gboolean reopens = n_before > 2 && ali_shape_is_closed (path) &&
                     ali_coord_set_find (places, ali_coord_nth (path->coords, 0)->at) != NULL;

  for (guint i = 0; i < n_before; i++)
    if (ali_coord_set_find (places, ali_coord_nth (path->coords, i)->at) == NULL)
      *ali_coord_nth (path->coords, n_kept++) = *ali_coord_nth (path->coords, i);
  if (n_kept == n_before)
    return FALSE;
  if (reopens && n_kept > 2)
    *ali_coord_nth (path->coords, n_kept++) = *ali_coord_nth (path->coords, 0);
  g_array_set_size (path->coords, n_kept >= (is_ring ? 4 : 2) ? n_kept : 0);
  return TRUE;
}

static gboolean
ends_at_any (const AliShape *path, const AliCoordSet *places)
{
  return path->coords->len > 0 &&
         (ali_coord_set_find (places, ali_coord_nth (path->coords, 0)->at) != NULL ||
          ali_coord_set_find (places, ali_coord_nth (path->coords, path->coords->len - 1)->at) != NULL);
}

gboolean
ali_shape_has_any_vertex (const AliShape *self, const AliCoordSet *places)
{
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    if (ali_shape_has_any_vertex (ali_shape_nth (self->parts, i), places))
      return TRUE;
  for (guint i = 0; self->coords != NULL && i < self->coords->len; i++)
    if (ali_coord_set_find (places, ali_coord_nth (self->coords, i)->at) != NULL)
      return TRUE;
  return FALSE;
}

gboolean
ali_shape_remove_vertices (AliShape *self, const AliCoordSet *places)
{
  gboolean any = FALSE;

  if (self->coords != NULL)
    return self->kind != ALI_SHAPE_ARCS && remove_from_path (self, places, FALSE);
  for (guint i = self->parts->len; i-- > 0;)
    {
      AliShape *part = ali_shape_nth (self->parts, i);
      gboolean is_ring = part->kind == ALI_SHAPE_LINE && ali_shape_kind_get_family (self->kind) == ALI_FAMILY_AREAS;

      if (self->kind == ALI_SHAPE_COMPOUND_CURVE && ends_at_any (part, places))
        continue;
      if (!(is_ring ? remove_from_path (part, places, TRUE) : ali_shape_remove_vertices (part, places)))
        continue;
      any = TRUE;
      if (ali_shape_is_empty (part))
        g_ptr_array_remove_range (self->parts, i, is_ring && i == 0 ? self->parts->len : 1);
    }
  return any;
}

/* A path's end is also the other end of its ring, or the start of the next piece of its curve. */
static void
replace_ends (const GPtrArray *paths, AliCoord old, AliCoord fresh)
{
  for (guint i = 0; i < paths->len; i++)
    {
      const GArray *coords = ali_shape_nth (paths, i)->coords;
      AliCoord *ends[] = { ali_coord_nth (coords, 0), ali_coord_nth (coords, coords->len - 1) };

      for (gsize j = 0; j < G_N_ELEMENTS (ends); j++)
        if (ali_coord_equal (*ends[j], old))
          *ends[j] = fresh;
    }
}

static gboolean
fuse_path (AliShape *path, const AliWkbPath *before, const GPtrArray *paths)
{
  gboolean is_closed =
      ali_point_equal (ali_wkb_path_vertex (before, 0), ali_wkb_path_vertex (before, before->count - 1));
  guint n_kept = 1;

  for (guint i = 1; i < path->coords->len; i++)
    {
      AliCoord *kept = ali_coord_nth (path->coords, n_kept - 1), next = *ali_coord_nth (path->coords, i);
      AliPoint origin = ali_wkb_path_vertex (before, i);

      if (!ali_point_equal (kept->at, next.at) || ali_point_equal (ali_wkb_path_vertex (before, i - 1), origin))
        *ali_coord_nth (path->coords, n_kept++) = next;
      else if (!ali_point_equal (next.at, origin))
        replace_ends (paths, next, *kept);
      else
        {
          replace_ends (paths, *kept, next);
          *kept = next;
        }
    }
  g_array_set_size (path->coords, n_kept);
  return n_kept == before->count || n_kept >= (is_closed ? 4 : 2);
}

static void
list_stored_path (const AliWkbPath *path, gpointer paths)
{
  g_array_append_vals (paths, path, 1);
}

gboolean
ali_shape_fuse_vertices (AliShape *self, AliWkb before)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self);
  g_autoptr (GArray) old_paths = g_array_new (FALSE, FALSE, sizeof (AliWkbPath));

  ali_wkb_walk (before, list_stored_path, old_paths);
  for (guint i = 0; i < paths->len; i++)
    if (ali_shape_nth (paths, i)->kind == ALI_SHAPE_LINE &&
        !fuse_path (ali_shape_nth (paths, i), &g_array_index (old_paths, AliWkbPath, i), paths))
      return FALSE;
  return TRUE;
}

static gboolean
runs_through (const AliShape *line, guint first, const GArray *stretch, gboolean backwards)
{
  guint period = line->coords->len - ali_shape_is_closed (line);

  for (guint i = 0; i < stretch->len; i++)
    if (period == 0 || (first + i >= period && !ali_shape_is_closed (line)) ||
        !ali_point_equal (ali_coord_nth (line->coords, (first + i) % period)->at,
                          ali_coord_nth (stretch, backwards ? stretch->len - 1 - i : i)->at))
      return FALSE;
  return TRUE;
}

void
ali_loop_start_at (AliShape *loop, guint first)
{
  g_autoptr (GArray) old = g_steal_pointer (&loop->coords);

  loop->coords = g_array_append_vals (ali_coords_new (), ali_coord_nth (old, first), old->len - 1 - first);
  g_array_append_vals (loop->coords, old->data, first + 1);
}

gboolean
ali_shape_replace_stretch (AliShape *self, const GArray *old, const GArray *fresh)
{
  gboolean any = FALSE;

  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    any |= ali_shape_replace_stretch (ali_shape_nth (self->parts, i), old, fresh);
  for (guint i = 0; self->kind == ALI_SHAPE_LINE && i + 1 < self->coords->len && old->len <= self->coords->len && !any;
       i++)
    {
      gboolean forwards = runs_through (self, i, old, FALSE), wraps = i + old->len > self->coords->len;
      g_autoptr (AliShape) inner = NULL;

      any = forwards || runs_through (self, i, old, TRUE);
      if (!any)
        continue;
      inner = ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (fresh, 1), fresh->len - 2);
      if (!forwards)
        ali_shape_reverse (inner);
      if (wraps)
        ali_loop_start_at (self, i);
      g_array_remove_range (self->coords, wraps ? 1 : i + 1, old->len - 2);
      g_array_insert_vals (self->coords, wraps ? 1 : i + 1, inner->coords->data, inner->coords->len);
      ali_shape_interpolate (self);
    }
  return any;
}

static double *
ordinate (const AliShape *path, guint index, gsize offset)
{
  return G_STRUCT_MEMBER_P (ali_coord_nth (path->coords, index), offset);
}

/* Fills the @count vertices after @known, going round if the path is a loop of @period vertices. */
static void
fill_gap (const AliShape *path, gsize offset, guint known, guint count, guint period)
{
  double whole = 0, covered = 0;

  for (guint i = known; i <= known + count; i++)
    whole += ali_point_distance (ali_coord_nth (path->coords, i % period)->at,
                                 ali_coord_nth (path->coords, (i + 1) % period)->at);
  for (guint i = known; i < known + count; i++)
    {
      covered += ali_point_distance (ali_coord_nth (path->coords, i % period)->at,
                                     ali_coord_nth (path->coords, (i + 1) % period)->at);
      *ordinate (path, (i + 1) % period, offset) =
          ali_ordinate_between (*ordinate (path, known, offset), *ordinate (path, (known + count + 1) % period, offset),
                                whole > 0 ? covered / whole : 0);
    }
}

static void
interpolate_path (const AliShape *path, gsize offset)
{
  guint n = path->coords->len, first = 0, last;

  while (first < n && isinf (*ordinate (path, first, offset)))
    first++;
  if (first == n)
    return;
  last = first;
  for (guint i = first + 1; i < n; i++)
    if (!isinf (*ordinate (path, i, offset)))
      {
        if (i > last + 1)
          fill_gap (path, offset, last, i - last - 1, n);
        last = i;
      }
  if (ali_shape_is_closed (path) && first > 0 && last < n - 1)
    {
      fill_gap (path, offset, last, n - 2 - last + first, n - 1);
      *ordinate (path, n - 1, offset) = *ordinate (path, 0, offset);
    }
  for (guint i = 0; i < n; i++)
    if (isinf (*ordinate (path, i, offset)))
      *ordinate (path, i, offset) = *ordinate (path, i < first ? first : last, offset);
}

void
ali_shape_interpolate (AliShape *self)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self);

  for (guint i = 0; i < paths->len; i++)
    {
      interpolate_path (ali_shape_nth (paths, i), offsetof (AliCoord, z));
      interpolate_path (ali_shape_nth (paths, i), offsetof (AliCoord, m));
    }
}

double
ali_ring_get_turn (const AliShape *ring)
{
  double turn = 0;

  for (guint i = 2; i < ring->coords->len; i++)
    turn +=
        ali_point_cross (ali_point_minus (ali_coord_nth (ring->coords, i - 1)->at, ali_coord_nth (ring->coords, 0)->at),
                         ali_point_minus (ali_coord_nth (ring->coords, i)->at, ali_coord_nth (ring->coords, 0)->at));
  return turn;
}

static void
turn_like (AliShape *self, const AliShape *source)
{
  g_autoptr (GPtrArray) models = ali_shape_list_members (source), members = ali_shape_list_members (self);
  gboolean turns_left;

  if (models->len == 0 || ali_shape_nth (models, 0)->kind != ALI_SHAPE_POLYGON)
    return;
  turns_left = ali_ring_get_turn (ali_shape_nth (ali_shape_nth (models, 0)->parts, 0)) > 0;
  for (guint i = 0; i < members->len; i++)
    {
      const AliShape *member = ali_shape_nth (members, i);

      for (guint j = 0; member->kind == ALI_SHAPE_POLYGON && j < member->parts->len; j++)
        if ((ali_ring_get_turn (ali_shape_nth (member->parts, j)) > 0) != (turns_left == (j == 0)))
          ali_shape_reverse (ali_shape_nth (member->parts, j));
    }
}

void
ali_shape_take_ordinates (AliShape *self, AliShape *source)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self);
  g_autoptr (AliCoordSet) places = ali_coord_set_new (ali_shape_list_coords (self, ali_coords_new ())), known = NULL;

  ali_shape_add_nodes (source, places);
  known = ali_coord_set_new (ali_shape_list_coords (source, ali_coords_new ()));
  for (guint i = 0; i < paths->len; i++)
    for (guint j = 0; j < ali_shape_nth (paths, i)->coords->len; j++)
      {
        AliCoord *coord = ali_coord_nth (ali_shape_nth (paths, i)->coords, j);
        const AliCoord *found = ali_coord_set_find (known, coord->at);

        if (found != NULL)
          *coord =
              (AliCoord){ coord->at, isinf (coord->z) ? found->z : coord->z, isinf (coord->m) ? found->m : coord->m };
      }
}

/* For a path that nowhere touches its source, such as a new hole or the edge of a buffer. */
static void
take_nearest_ordinates (const AliShape *path, const GPtrArray *sources)
{
  for (guint i = 0; i < path->coords->len; i++)
    {
      AliCoord *coord = ali_coord_nth (path->coords, i);
      double least = INFINITY;

      for (guint j = 0; j < sources->len; j++)
        for (guint k = 0; k < ali_shape_nth (sources, j)->coords->len; k++)
          {
            const AliCoord *end = ali_coord_nth (ali_shape_nth (sources, j)->coords, k), *start = end - (k > 0);
            double distance = ali_segment_distance (start->at, end->at, coord->at);

            if (distance < least)
              {
                least = distance;
                *coord = ali_coord_on_segment (*start, *end, coord->at);
              }
          }
    }
}

void
ali_shape_complete (AliShape *self, const AliShape *source)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self), source_paths = ali_shape_list_paths (source);

  ali_shape_interpolate (self);
  for (guint i = 0; source->ordinates != 0 && i < paths->len; i++)
    if (isinf (ali_coord_nth (ali_shape_nth (paths, i)->coords, 0)->z) &&
        isinf (ali_coord_nth (ali_shape_nth (paths, i)->coords, 0)->m))
      take_nearest_ordinates (ali_shape_nth (paths, i), source_paths);
}

static void
set_ordinates (AliShape *self, AliExtras ordinates)
{
  self->ordinates = ordinates;
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    set_ordinates (ali_shape_nth (self->parts, i), ordinates);
}

void
ali_shape_drape (AliShape *self, const AliShape *source)
{
  g_autoptr (AliShape) noded = NULL;

  turn_like (self, source);
  set_ordinates (self, source->ordinates);
  if (source->ordinates == 0)
    return;
  noded = ali_shape_straighten (source);
  ali_shape_take_ordinates (self, noded);
  ali_shape_complete (self, noded);
}
