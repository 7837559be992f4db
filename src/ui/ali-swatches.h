/* Small pictures of colours, palettes and symbols. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"

/* A small picture of how @layer looks, for its line in the list. */
GtkWidget *ali_layer_emblem_new (AliLayer *layer);

/* In the shape of the layer's features. */
GtkWidget *ali_layer_swatch_new (AliFeatureLayer *layer);

GtkWidget *ali_palette_swatch_new (const AliPalette *palette);
GtkWidget *ali_ramp_swatch_new (const AliStyle *style);
GtkWidget *ali_swatch_new (AliColor color);

/* For a swatch of one colour. */
void ali_swatch_set_color (GtkWidget *swatch, AliColor color);

/* Fills @row with the palettes, each at the position of its number. */
void ali_combo_row_list_palettes (AdwComboRow *row);
