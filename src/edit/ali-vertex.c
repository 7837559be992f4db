#include "edit/ali-vertex.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

static void
append_vertices (GArray *vertices, AliVectorLayer *layer, guint32 row, AliOutline *outline)
{
  guint first = vertices->len;

  ali_outline_set_vertices (outline, ali_geometry_store_get (ali_vector_layer_get_store (layer), row));
  for (guint i = 0; i < outline->points->len; i++)
    g_array_append_vals (vertices, &(AliVertex){ .row = row, .stored = *ali_outline_point (outline, i) }, 1);
  ali_transform_points (ali_layer_get_transform (ALI_LAYER (layer)), (AliPoint *) outline->points->data,
                        outline->points->len);
  for (guint i = 0; i < outline->points->len; i++)
    g_array_index (vertices, AliVertex, first + i).position = *ali_outline_point (outline, i);
}

GArray *
ali_list_selected_vertices (AliVectorLayer *layer, guint limit)
{
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));
  g_autoptr (GArray) vertices = g_array_new (FALSE, FALSE, sizeof (AliVertex));
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (guint32 row = ali_bitset_next (rows, 0); row < rows->size && vertices->len <= limit;
       row = ali_bitset_next (rows, row + 1))
    append_vertices (vertices, layer, row, outline);
  return vertices->len <= limit ? g_steal_pointer (&vertices) : NULL;
}

gboolean
ali_find_selected_vertex (AliVectorLayer *layer, AliPoint position, AliVertex *nearest, GError **error)
{
  const AliBitset *rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));
  g_autoptr (GArray) vertices = g_array_new (FALSE, FALSE, sizeof (AliVertex));
  g_autoptr (AliOutline) outline = ali_outline_new ();
  double least = INFINITY;

  for (guint32 row = ali_bitset_next (rows, 0); row < rows->size; row = ali_bitset_next (rows, row + 1))
    {
      append_vertices (g_array_set_size (vertices, 0), layer, row, outline);
      for (guint i = 0; i < vertices->len; i++)
        {
          double distance = ali_point_distance (g_array_index (vertices, AliVertex, i).position, position);

          if (distance < least)
            {
              least = distance;
              *nearest = g_array_index (vertices, AliVertex, i);
            }
        }
    }
  return isfinite (least) || ali_fail (error, ALI_ERROR_REFUSED, _ ("No feature with a vertex is selected in “%s”."),
                                       ali_layer_get_name (ALI_LAYER (layer)));
}
