#include "edit/ali-tracer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"
#include "map/ali-query.h"

constexpr int MAX_SEGMENTS = 100000;

constexpr guint NONE = G_MAXUINT;

/* One end of a segment. Its other end is at its own position with the last bit flipped. */
typedef struct
{
  AliLayer *layer;
  AliCoord stored;
  guint node;
  guint next; /* another end at the same node */
} End;

typedef struct
{
  guint first_end;
  guint previous; /* on the shortest way from the start */
  double distance;
  gboolean is_drawn;
} Node;

struct _AliTracer
{
  AliSnap start;
  GArray *ends;
  AliCoordSet *places; /* of the nodes, in the map's CRS */
  Node *nodes;
};

typedef struct
{
  GArray *ends;
  AliLayer *layer;
  AliBox area;
} Harvest;

static void
harvest_path (const AliWkbPath *path, gpointer data)
{
  Harvest *harvest = data;

  for (guint32 i = 1; i < path->count && harvest->ends->len <= 2 * MAX_SEGMENTS; i++)
    if (ali_box_intersects (ali_box_from_corners (ali_wkb_path_vertex (path, i - 1), ali_wkb_path_vertex (path, i)),
                            harvest->area))
      g_array_append_vals (harvest->ends,
                           (End[]){ { harvest->layer, ali_wkb_path_coord (path, i - 1) },
                                    { harvest->layer, ali_wkb_path_coord (path, i) } },
                           2);
}

static void
harvest_layer (GArray *ends, AliLayer *layer, AliBox view)
{
  Harvest harvest = { ends, layer, ali_transform_box_back (ali_layer_get_transform (layer), view) };
  g_autoptr (GArray) rows = ali_query_boxes (ALI_FEATURE_LAYER (layer), harvest.area);

  for (guint i = 0; i < rows->len && ends->len <= 2 * MAX_SEGMENTS; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);
      AliWkb wkb = ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row);
      g_autoptr (GBytes) straight = ali_geometry_has_arcs (wkb) ? ali_geometry_straighten (wkb) : NULL;

      if (ali_feature_layer_is_shown (ALI_FEATURE_LAYER (layer), row))
        ali_wkb_walk (straight != NULL ? ali_wkb_from_bytes (straight) : wkb, harvest_path, &harvest);
    }
}

static End *
get_end (const AliTracer *self, guint index)
{
  return &g_array_index (self->ends, End, index);
}

static AliPoint
get_place (const AliTracer *self, guint node)
{
  return ali_coord_nth (self->places->coords, node)->at;
}

static void
link_ends (AliTracer *self)
{
  g_autoptr (GArray) positions = ali_coords_new ();

  for (guint i = 0; i < self->ends->len; i++)
    g_array_append_vals (positions,
                         (AliCoord[]){ ali_coord_flat (ali_transform_forward (
                             ali_layer_get_transform (get_end (self, i)->layer), get_end (self, i)->stored.at)) },
                         1);
  self->places = ali_coord_set_new (g_array_copy (positions));
  self->nodes = g_new0 (Node, self->places->coords->len + 1);
  for (guint i = 0; i < self->places->coords->len; i++)
    self->nodes[i] = (Node){ NONE, NONE, INFINITY };
  for (guint i = self->ends->len; i-- > 0;)
    {
      guint node =
          MIN (ali_coord_set_seek (self->places, ali_coord_nth (positions, i)->at), self->places->coords->len - 1);

      get_end (self, i)->node = node;
      get_end (self, i)->next = self->nodes[node].first_end;
      self->nodes[node].first_end = i;
    }
}

/* The one or two nodes from which @snap is reached directly. */
static void
find_doors (const AliTracer *self, const AliSnap *snap, guint doors[2])
{
  for (guint i = 0; i < 2; i++)
    {
      AliPoint stored = snap->kind == ALI_SNAP_VERTEX ? snap->stored.at : snap->segment[i];
      const AliCoord *place =
          snap->layer != NULL
              ? ali_coord_set_find (self->places, ali_transform_forward (ali_layer_get_transform (snap->layer), stored))
              : NULL;

      doors[i] = place != NULL ? (guint) (place - ali_coord_nth (self->places->coords, 0)) : NONE;
    }
}

typedef struct
{
  double distance;
  guint node;
} Visit;

static int
compare_visits (gconstpointer a, gconstpointer b, gpointer data)
{
  return (((const Visit *) a)->distance > ((const Visit *) b)->distance) -
         (((const Visit *) a)->distance < ((const Visit *) b)->distance);
}

static void
reach (AliTracer *self, GSequence *queue, guint node, guint previous, double distance)
{
  if (!(distance < self->nodes[node].distance))
    return;
  self->nodes[node].distance = distance;
  self->nodes[node].previous = previous;
  g_sequence_insert_sorted (queue, g_memdup2 (&(Visit){ distance, node }, sizeof (Visit)), compare_visits, NULL);
}

static void
find_shortest_ways (AliTracer *self)
{
  g_autoptr (GSequence) queue = g_sequence_new (g_free);
  guint doors[2];

  find_doors (self, &self->start, doors);
  for (guint i = 0; i < 2; i++)
    if (doors[i] != NONE)
      reach (self, queue, doors[i], NONE, ali_point_distance (self->start.position, get_place (self, doors[i])));
  while (!g_sequence_is_empty (queue))
    {
      Visit visit = *(Visit *) g_sequence_get (g_sequence_get_begin_iter (queue));

      g_sequence_remove (g_sequence_get_begin_iter (queue));
      for (guint end = self->nodes[visit.node].first_end; end != NONE && !self->nodes[visit.node].is_drawn;
           end = get_end (self, end)->next)
        {
          guint other = get_end (self, end ^ 1)->node;

          reach (self, queue, other, visit.node,
                 visit.distance + ali_point_distance (get_place (self, visit.node), get_place (self, other)));
        }
    }
}

AliTracer *
ali_tracer_new (AliMap *map, const AliSnap *drawn, guint n_drawn, GError **error)
{
  const AliSnap *start = &drawn[n_drawn - 1];
  g_autoptr (AliTracer) self = g_new0 (AliTracer, 1);
  AliBox view = ali_camera_get_extent (ali_map_get_camera (map));

  ali_box_add (&view, start->position);
  self->start = *start;
  self->ends = g_array_new (FALSE, FALSE, sizeof (End));
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_layer_attracts (ali_map_get_layer (map, i), map))
      harvest_layer (self->ends, ali_map_get_layer (map, i), ali_box_grow (view, ali_box_size (view) / 4));
  if (self->ends->len > 2 * MAX_SEGMENTS)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("There is too much in view to trace along. Zoom in."));
  link_ends (self);
  for (guint i = 0; i + 1 < n_drawn; i++)
    if (ali_coord_set_find (self->places, drawn[i].position) != NULL)
      self->nodes[ali_coord_set_seek (self->places, drawn[i].position)].is_drawn = TRUE;
  find_shortest_ways (self);
  return g_steal_pointer (&self);
}

void
ali_tracer_free (AliTracer *self)
{
  g_array_unref (self->ends);
  g_clear_pointer (&self->places, ali_coord_set_free);
  g_free (self->nodes);
  g_free (self);
}

GArray *
ali_tracer_route (const AliTracer *self, const AliSnap *end)
{
  guint doors[2], start_doors[2], last = NONE;
  double least = INFINITY;
  GArray *route;

  find_doors (self, end, doors);
  find_doors (self, &self->start, start_doors);
  for (guint i = 0; i < 2; i++)
    if (doors[i] != NONE &&
        self->nodes[doors[i]].distance + ali_point_distance (get_place (self, doors[i]), end->position) < least)
      {
        last = doors[i];
        least = self->nodes[last].distance + ali_point_distance (get_place (self, last), end->position);
      }
  if (last == NONE)
    return NULL;
  route = g_array_new (FALSE, FALSE, sizeof (AliSnap));
  /* Two places on one segment need no vertex between them. */
  if (MIN (doors[0], doors[1]) == MIN (start_doors[0], start_doors[1]) &&
      MAX (doors[0], doors[1]) == MAX (start_doors[0], start_doors[1]))
    return route;
  for (guint node = last; node != NONE; node = self->nodes[node].previous)
    {
      const End *at = get_end (self, self->nodes[node].first_end);

      if (!ali_point_equal (get_place (self, node), end->position) &&
          !ali_point_equal (get_place (self, node), self->start.position))
        g_array_append_vals (route,
                             &(AliSnap){ ALI_SNAP_VERTEX, get_place (self, node), at->layer, .stored = at->stored }, 1);
    }
  for (guint i = 0; i < route->len / 2; i++)
    {
      AliSnap kept = g_array_index (route, AliSnap, i);

      g_array_index (route, AliSnap, i) = g_array_index (route, AliSnap, route->len - 1 - i);
      g_array_index (route, AliSnap, route->len - 1 - i) = kept;
    }
  return route;
}
