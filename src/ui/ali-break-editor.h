/* A histogram of the values that a layer is coloured by, on which the breaks of its classes or the ends of its ramp are
 * dragged or typed. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"

#define ALI_TYPE_BREAK_EDITOR (ali_break_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliBreakEditor, ali_break_editor, ALI, BREAK_EDITOR, AdwBin)

/* @layer may be NULL. */
void ali_break_editor_set_layer (AliBreakEditor *self, AliFeatureLayer *layer);
