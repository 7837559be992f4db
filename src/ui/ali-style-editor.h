/* The controls for a layer's colours. Each takes effect at once. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"

#define ALI_TYPE_STYLE_EDITOR (ali_style_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliStyleEditor, ali_style_editor, ALI, STYLE_EDITOR, AdwBin)

/* @layer may be NULL. */
void ali_style_editor_set_layer (AliStyleEditor *self, AliFeatureLayer *layer);
