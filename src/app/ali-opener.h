/* Brings files onto a map, in the order in which they were asked for. Main thread only. */

#pragma once

#include "io/ali-open.h"
#include "map/ali-map.h"
#include "map/ali-vector-layer.h"

#define ALI_TYPE_OPENER (ali_opener_get_type ())
G_DECLARE_FINAL_TYPE (AliOpener, ali_opener, ALI, OPENER, GObject)

typedef enum
{
  ALI_STACK_ON_TOP,
  ALI_STACK_BY_KIND, /* vectors above clouds above rasters, so that a new image hides nothing */
} AliStacking;

AliOpener *ali_opener_new (AliMap *map);

/* Gives a layer that has yet to be loaded the next colour for what it turns out to hold. */
void ali_opener_choose_color (AliOpener *self, AliVectorLayer *layer);

/* The layers join the map as soon as their names are known, and this finishes when their pictures are whole.
 * The path may be relative. */
void ali_opener_open_async (AliOpener *self, const AliOpenRequest *request, AliStacking stacking,
                            GAsyncReadyCallback callback, gpointer user_data);

/* The layers that loaded. If the user removed them all meanwhile, the error is G_IO_ERROR_CANCELLED. */
GPtrArray *ali_opener_open_finish (AliOpener *self, GAsyncResult *result, GError **error);

/* How a layer is read from its file. NULL for a scratch layer. */
const AliOpenRequest *ali_layer_get_request (AliLayer *layer);
void ali_layer_keep_request (AliLayer *layer, const AliOpenRequest *request);

/* What the layer is called in its file. */
const char *ali_layer_get_source_name (AliLayer *layer);

/* Assigns @crs as if the layer had been opened with it, so that a project and a reload keep it. */
gboolean ali_open_as_crs (AliMap *map, AliLayer *layer, AliCrs *crs, GError **error);
