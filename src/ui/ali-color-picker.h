/* Chooses a colour from swatches, by dragging or by its code. */

#pragma once

#include <adwaita.h>

#include "map/ali-color.h"

#define ALI_TYPE_COLOR_PICKER (ali_color_picker_get_type ())
G_DECLARE_FINAL_TYPE (AliColorPicker, ali_color_picker, ALI, COLOR_PICKER, AdwBin)

/* Emits "picked" with the AliColor, at every step of a drag too. Setting it does not. */
void ali_color_picker_set_color (AliColorPicker *self, AliColor color);

/* A button that shows its "rgba" property, and opens a picker for it. */
#define ALI_TYPE_COLOR_BUTTON (ali_color_button_get_type ())
G_DECLARE_FINAL_TYPE (AliColorButton, ali_color_button, ALI, COLOR_BUTTON, AdwBin)

GtkWidget *ali_color_button_new (void);
