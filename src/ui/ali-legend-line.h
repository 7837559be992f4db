/* One entry of a layer's legend, by which it is hidden, recoloured, renamed or used to select. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"
#include "map/ali-map.h"

#define ALI_TYPE_LEGEND_LINE (ali_legend_line_get_type ())
G_DECLARE_FINAL_TYPE (AliLegendLine, ali_legend_line, ALI, LEGEND_LINE, GtkBox)

/* Both have to outlive it. */
GtkWidget *ali_legend_line_new (AliMap *map, AliFeatureLayer *layer);

/* @counts is for the whole legend, and may be NULL. */
void ali_legend_line_show (AliLegendLine *self, guint index, const guint32 *counts);
