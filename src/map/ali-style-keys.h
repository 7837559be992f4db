/* A colour style as the keys of a group of its own, which docs/styling.md lists. Projects hold them, so what has been
 * released has to stay readable. */

#pragma once

#include "map/ali-feature-layer.h"

/* By AliStyleKind and by AliBreakMethod, and ending in NULL. */
extern const char *const ali_style_kind_names[], *const ali_break_method_names[];

void ali_style_write (const AliStyle *style, GKeyFile *file, const char *group);

/* Needs no layer. Clear @request afterwards, also on failure. */
gboolean ali_style_request_read (AliStyleRequest *request, GKeyFile *file, const char *group, GError **error);

/* The same for a layer, with the size and shading of a cloud's points. */
void ali_feature_layer_write_style (AliFeatureLayer *layer, GKeyFile *file, const char *group);

/* Unless it is of a single colour, the layer has to have loaded. A cloud may get its style only later, as
 * map/ali-restyle.h says. On failure the layer keeps its style. */
gboolean ali_feature_layer_read_style (AliFeatureLayer *layer, GKeyFile *file, const char *group, GError **error);
