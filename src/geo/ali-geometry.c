#include "geo/ali-geometry.h"

#include "base/ali-memory.h"
#include "geo/ali-ogr-geometry.h"
#include "geo/ali-shape.h"

constexpr double DEGREES_PER_ARC_SEGMENT = 1.0;

static void
measure_path (const AliWkbPath *path, gpointer data)
{
  AliBox *result = data;
  AliBox box = *result;

  for (guint32 i = 0; i < path->count; i++)
    ali_box_add (&box, ali_wkb_path_vertex (path, i));
  *result = box;
}

AliWkbTraits
ali_geometry_measure (AliWkb wkb, AliBox *box)
{
  AliWkbTraits traits;

  *box = ALI_BOX_EMPTY;
  traits = ali_wkb_walk (wkb, measure_path, box);
  if ((traits & ALI_WKB_CURVES) && !(traits & ALI_WKB_MALFORMED))
    {
      g_autoptr (GBytes) straight = ali_geometry_straighten (wkb);

      if (straight != NULL)
        return ALI_WKB_CURVES | ali_wkb_walk (ali_wkb_from_bytes (straight), measure_path, box);
    }
  return traits;
}

static void
add_heights (const AliWkbPath *path, gpointer heights)
{
  for (guint32 i = 0; i < path->count; i++)
    if (ali_is_height (ali_wkb_path_coord (path, i).z))
      ali_heights_add (heights, ali_wkb_path_coord (path, i).z);
}

void
ali_geometry_add_heights (AliWkb wkb, AliHeights *heights)
{
  if (wkb.size > 0 && ali_wkb_get_code (wkb) / 1000 & ALI_EXTRA_Z)
    ali_wkb_walk (wkb, add_heights, heights);
}

static void
note_arcs (const AliWkbPath *path, gpointer found)
{
  *(gboolean *) found |= path->code % 1000 == ALI_SHAPE_ARCS;
}

gboolean
ali_geometry_has_arcs (AliWkb wkb)
{
  gboolean found = FALSE;

  ali_wkb_walk (wkb, note_arcs, &found);
  return found;
}

GBytes *
ali_geometry_normalize (AliWkb wkb)
{
  g_auto (OGRGeometryH) geometry = ali_ogr_geometry_new (wkb);

  return geometry != NULL ? ali_ogr_geometry_to_bytes (geometry) : NULL;
}

GBytes *
ali_geometry_straighten (AliWkb wkb)
{
  g_auto (OGRGeometryH) curved = ali_ogr_geometry_new (wkb);
  g_auto (OGRGeometryH) straight = NULL;

  if (curved != NULL)
    straight = OGR_G_GetLinearGeometry (curved, DEGREES_PER_ARC_SEGMENT, NULL);
  return straight != NULL ? ali_ogr_geometry_to_bytes (straight) : NULL;
}

typedef struct
{
  AliWkb original;
  guint8 *copy; /* made when the first vertex moves */
  AliVertexFunc func;
  gpointer data;
} Rewrite;

static void
rewrite_path (const AliWkbPath *path, gpointer data)
{
  Rewrite *rewrite = data;
  gsize size = rewrite->original.size;

  for (guint32 i = 0; i < path->count; i++)
    {
      AliPoint vertex = ali_wkb_path_vertex (path, i);
      AliPoint moved = rewrite->func (vertex, rewrite->data);

      if (ali_point_equal (moved, vertex))
        continue;
      if (rewrite->copy == NULL)
        rewrite->copy = memcpy (ali_expect_filling (g_malloc (size), size), rewrite->original.data, size);
      memcpy (rewrite->copy + (path->vertices - rewrite->original.data) + i * path->stride, &moved, sizeof moved);
    }
}

GBytes *
ali_geometry_move_vertices (AliWkb wkb, AliVertexFunc func, gpointer data)
{
  Rewrite rewrite = { wkb, NULL, func, data };

  ali_wkb_walk (wkb, rewrite_path, &rewrite);
  return rewrite.copy != NULL ? g_bytes_new_take (rewrite.copy, wkb.size) : NULL;
}
