/* The section of the Style tab for labels. Every change shows at once. */

#pragma once

#include <adwaita.h>

#include "map/ali-layer.h"

#define ALI_TYPE_LABEL_EDITOR (ali_label_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliLabelEditor, ali_label_editor, ALI, LABEL_EDITOR, AdwBin)

/* @layer may be NULL. The editor hides unless it is a vector layer with geometry. */
void ali_label_editor_set_layer (AliLabelEditor *self, AliLayer *layer);
