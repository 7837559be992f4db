/* Keeps the place of a layer of a project: it is opening until its file's header has been read, and has failed if
 * that could not be done. It never shows on the map. */

#pragma once

#include "map/ali-layer.h"

#define ALI_TYPE_STAND_IN (ali_stand_in_get_type ())
G_DECLARE_FINAL_TYPE (AliStandIn, ali_stand_in, ALI, STAND_IN, AliLayer)

/* The name in @info is the layer's in its file. @kind is that of the layer that it stands for. */
AliLayer *ali_stand_in_new (const AliLayerInfo *info, const char *kind);

/* The kind of @layer or, if that is a stand-in, of the one that it stands for. */
const char *ali_layer_get_source_kind (AliLayer *layer);

/* Why @layer could not be read. NULL unless it is a stand-in that has failed, and for NULL. */
const char *ali_layer_get_absence (AliLayer *layer);

/* NULL makes it wait again. */
void ali_stand_in_set_absence (AliStandIn *self, const char *cause);
