#pragma once

#include "map/ali-raster-layer.h"
#include "script/ali-script-private.h"

/* What the commands that all layers share do for a raster, which has to be the active layer. */
gboolean ali_script_style_raster (AliScript *script, const AliArguments *arguments, AliStyleKind kind, GError **error);
gboolean ali_script_list_raster_legend (AliScript *script, GError **error);
