/* One chunk of a layer in the form that the compute shaders read: floats from a near origin, simplified for a range
 * of pixel sizes. Building one touches no OpenGL. */

#pragma once

#include "map/ali-feature-layer.h"
#include "render/ali-arena.h"

/* A line or polygon of at most this many pixels is drawn as its box. */
constexpr double ALI_SPECK_PIXELS = 2.0;

/* A vertex that follows each ring of a polygon with holes. Its Y is the number of that ring's vertices. */
constexpr float ALI_MESH_GAP = 3e38F;

/* One line, or one polygon with its holes. */
typedef struct
{
  float x0, y0, x1, y1;
  guint32 row;
  guint32 first_vertex, n_vertices;
  float longest; /* of its edges, at most */
  gboolean is_area;
  guint32 facet; /* its number, in a raised mesh */
} AliMeshPart;

/* How a part of a raised mesh stands. X and Y are from the mesh's origin, and heights in metres. */
typedef struct
{
  AliHeights heights;
  gboolean touches_ground; /* some of its vertices have no height */
  AliXyz middle, normal;   /* of the plane that fits it best */
} AliFacet;

/* The records are specks, then points, then vertices in pairs. The first specks stand for the parts. A raised
 * mesh has as many again, in which each X is the height of that place, or ALI_MESH_GAP for the ground. A measured
 * one has a second of each vertex, whose Y is how far along its path that is, in the map's units. */
typedef struct
{
  AliPoint origin;
  guint32 n_specks, n_points;
  AliMeshPart *parts; /* the largest first */
  guint32 n_parts;
  GArray *facets;   /* NULL unless it is raised */
  guint32 measures; /* how many vertices later those seconds are */
  gboolean is_measured;

  gboolean projected;      /* whether it is in the map's CRS, or else the layer's */
  double finest, coarsest; /* the pixel sizes that it serves */
  AliBox window;           /* what it holds of the chunk */

  GBytes *records; /* until they are in @slot */
  AliSlot slot;
} AliMesh;

typedef struct
{
  gboolean projected;
  double pixel_size; /* in the mesh's CRS, as is the window */
  AliBox window;
  AliPoint origin;
  double units_per_metre; /* of height, or 0 unless it is to be raised; it then has to be projected too */
  gboolean measured;      /* for dashes; a raised one always is */
} AliMeshRequest;

/* @fit is that of the layer's transform over the chunk. Any thread, while the main one leaves the layer alone. */
AliMesh *ali_mesh_new (AliFeatureLayer *layer, const AliChunk *chunk, const AliFit *fit, const AliMeshRequest *request);
void ali_mesh_free (AliMesh *self);

static inline float
ali_mesh_part_size (const AliMeshPart *part)
{
  return MAX (part->x1 - part->x0, part->y1 - part->y0);
}

/* NULL unless @mesh is raised. */
static inline const AliFacet *
ali_mesh_get_facet (const AliMesh *mesh, const AliMeshPart *part)
{
  return mesh->facets != NULL ? &g_array_index (mesh->facets, AliFacet, part->facet) : NULL;
}
