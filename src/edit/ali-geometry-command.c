#include "edit/ali-geometry-command.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geometry.h"
#include "map/ali-query.h"

typedef struct
{
  AliCommand head;
  GArray *rows;
  GPtrArray *geometries;
} GeometryCommand;

static void
swap_geometries (AliCommand *command)
{
  GeometryCommand *self = (GeometryCommand *) command;

  if (self->rows->len > 0)
    ali_vector_layer_swap_geometries (command->layer, (const guint32 *) self->rows->data,
                                      (GBytes **) self->geometries->pdata, self->rows->len);
}

static void
clear_geometries (AliCommand *command)
{
  GeometryCommand *self = (GeometryCommand *) command;

  g_array_unref (self->rows);
  g_ptr_array_unref (self->geometries);
}

typedef struct
{
  AliPoint from, to; /* for a whole feature, @to is the step */
  AliTransform *transform;
  gboolean lost;
} Motion;

static AliCommand *
command_new (AliVectorLayer *layer, const char *label, const guint32 *rows, guint32 n_rows, AliVertexFunc func,
             Motion *motion, GError **error)
{
  GeometryCommand *self =
      ali_command_new (sizeof *self, &(AliCommand){ layer, label, swap_geometries, clear_geometries });
  g_autoptr (AliCommand) command = &self->head;

  self->rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  self->geometries = g_ptr_array_new_with_free_func ((GDestroyNotify) g_bytes_unref);
  for (guint32 i = 0; i < n_rows; i++)
    {
      GBytes *moved = ali_geometry_move_vertices (ali_geometry_store_get (ali_vector_layer_get_store (layer), rows[i]),
                                                  func, motion);

      if (moved != NULL)
        {
          g_array_append_val (self->rows, rows[i]);
          g_ptr_array_add (self->geometries, moved);
        }
    }
  if (motion->lost)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("That place is outside the coordinate system of “%s”."),
                          ali_layer_get_name (ALI_LAYER (layer)));
  return g_steal_pointer (&command);
}

GArray *
ali_find_rows_with_vertex (AliVectorLayer *layer, AliPoint vertex)
{
  g_autoptr (GArray) candidates = ali_query_boxes (ALI_FEATURE_LAYER (layer), ali_box_around (vertex, 0));
  g_autoptr (AliOutline) outline = ali_outline_new ();
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  for (guint i = 0; i < candidates->len; i++)
    {
      guint32 row = g_array_index (candidates, guint32, i);

      ali_outline_set_vertices (outline, ali_geometry_store_get (ali_vector_layer_get_store (layer), row));
      if (ali_outline_nearest_vertex (outline, vertex).distance == 0)
        g_array_append_val (rows, row);
    }
  return rows;
}

/* A ring's first vertex is also its last, so each one at the place moves. */
static AliPoint
move_if_there (AliPoint vertex, gpointer data)
{
  const Motion *motion = data;

  return ali_point_equal (vertex, motion->from) ? motion->to : vertex;
}

AliCommand *
ali_move_vertex_command_new (AliVectorLayer *layer, guint32 row, AliPoint from, AliPoint to, gboolean alone,
                             GError **error)
{
  g_autoptr (GArray) sharing = alone ? NULL : ali_find_rows_with_vertex (layer, from);
  Motion motion = { .from = from, .to = to, .lost = !ali_point_is_finite (to) };

  return command_new (layer, _ ("Move Vertex"), alone ? &row : (const guint32 *) sharing->data,
                      alone ? 1 : sharing->len, move_if_there, &motion, error);
}

static AliPoint
move_on_map (AliPoint vertex, gpointer data)
{
  Motion *motion = data;
  AliPoint moved;

  /* Without this, a round trip through PROJ would nudge the vertex. */
  if (ali_point_equal (motion->to, (AliPoint){ 0, 0 }))
    return vertex;
  moved = ali_transform_inverse (motion->transform,
                                 ali_point_plus (ali_transform_forward (motion->transform, vertex), motion->to));
  motion->lost |= !ali_point_is_finite (moved);
  return moved;
}

AliCommand *
ali_move_command_new (AliVectorLayer *layer, const AliBitset *rows, AliPoint step, GError **error)
{
  g_autofree guint32 *list = ali_bitset_list (rows);
  Motion motion = { .to = step, .transform = ali_layer_get_transform (ALI_LAYER (layer)) };

  return command_new (layer, _ ("Move"), list, rows->count, move_on_map, &motion, error);
}
