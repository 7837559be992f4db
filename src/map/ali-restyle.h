/* Sets a layer's filter or style for the user. For a cloud, whose rows can take seconds to go through, that is a job,
 * which may end after the call. Main thread only. */

#pragma once

#include "map/ali-feature-layer.h"

gboolean ali_request_style (AliFeatureLayer *layer, const AliStyleRequest *request, GError **error);
gboolean ali_request_filter (AliFeatureLayer *layer, const char *condition, GError **error);

/* The filter that is being worked out, or else the one that the layer has. */
const char *ali_get_requested_filter (AliFeatureLayer *layer);
