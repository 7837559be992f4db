/* What the user types in place of pointing: "12.5" is a length, "<90" a bearing, "12.5<90" both, "@3,4" a step east
 * and north, and "#512000,5401000" a place on the map. */

#pragma once

#include "geo/ali-ground.h"

/* Where @text leads from the origin of @plane. What it leaves open comes from @pointed. Both are in the map's CRS, and
 * the origin is not finite if there is no place to start from. */
gboolean ali_typed_resolve (const char *text, const AliPlane *plane, AliPoint pointed, AliPoint *result,
                            GError **error);
