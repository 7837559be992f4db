/* New layers worked out from others. Main thread only; the work itself is the new layer's loading. */

#pragma once

#include "map/ali-vector-layer.h"

typedef enum
{
  ALI_ANALYSIS_CLIP,      /* what lies within the other layer's polygons */
  ALI_ANALYSIS_INTERSECT, /* what each pair has in common, with the attributes of both */
  ALI_ANALYSIS_JOIN,      /* each feature, with the attributes of the one that it overlaps most */
  ALI_ANALYSIS_DISSOLVE,
  ALI_ANALYSIS_BUFFER,
} AliAnalysisKind;

typedef struct
{
  AliAnalysisKind kind;
  AliVectorLayer *input; /* its selection or, without one, all that it shows */
  AliVectorLayer *other; /* for the first three: all that it shows */
  const char *field;     /* optional: a dissolve keeps different values of it apart */
  double distance;       /* of a buffer, as a length of the input's AliPlane */
} AliAnalysis;

/* Whether the result would have short segments where the input has arcs. */
gboolean ali_analysis_loses_arcs (const AliAnalysis *analysis);

/* A scratch layer that has yet to be loaded. */
AliLayer *ali_analysis_layer_new (const AliAnalysis *analysis, GError **error);

/* The geometries that the layer would get. If they cannot be had at once, it returns NULL without an error. */
AliGeometryStore *ali_analysis_rehearse (const AliAnalysis *analysis, GError **error);
