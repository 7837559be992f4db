/* The Style tab's sections for a raster. It hides while the active layer is none. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_RASTER_EDITOR (ali_raster_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliRasterEditor, ali_raster_editor, ALI, RASTER_EDITOR, AdwBin)

void ali_raster_editor_bind (AliRasterEditor *self, AliMap *map);
