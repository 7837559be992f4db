#pragma once

#include <gtk/gtk.h>

#include "map/ali-feature-layer.h"

/* A small picture of how @layer looks, for its line in the list. */
GtkWidget *ali_layer_emblem_new (AliLayer *layer);

/* Makes @box list the colours of the layer's style, and hides it if there is only one. */
void ali_legend_fill (GtkBox *box, AliFeatureLayer *layer);

GtkWidget *ali_palette_swatch_new (const AliPalette *palette);
GtkWidget *ali_swatch_new (AliColor color);
