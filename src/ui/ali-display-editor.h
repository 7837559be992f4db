/* The part of the Style tab that every kind of layer has: its opacity, blending and range of scales. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_DISPLAY_EDITOR (ali_display_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliDisplayEditor, ali_display_editor, ALI, DISPLAY_EDITOR, AdwBin)

void ali_display_editor_bind (AliDisplayEditor *self, AliMap *map);
