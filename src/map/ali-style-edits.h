/* Small changes to the style that a layer has. Each keeps all else, the colours that were chosen included, and may end
 * after the call, as map/ali-restyle.h says. Entries and breaks are counted from 0. Main thread only. */

#pragma once

#include "map/ali-feature-layer.h"

/* A request for the layer's own style, for the caller to change and to clear. It spares a search of the rows, so the
 * kind and the expression have to stay. */
AliStyleRequest ali_style_edit_begin (AliFeatureLayer *layer);

/* Has the palette colour the ordinary entries anew. */
void ali_style_request_set_palette (AliStyleRequest *request, const AliPalette *palette, gboolean is_reversed);

/* Finds an entry by its label, its value or condition, or as "#1" for the first. */
gboolean ali_style_find_entry (const AliStyle *style, const char *name, guint *entry, GError **error);

gboolean ali_style_edit_color (AliFeatureLayer *layer, guint entry, AliColor color, GError **error);

/* An empty label brings the usual one back. */
gboolean ali_style_edit_label (AliFeatureLayer *layer, guint entry, const char *label, GError **error);

/* The standard classes of a cloud are switched through its filter, and stay so under another style. */
gboolean ali_style_shows_entry (AliFeatureLayer *layer, guint entry);
gboolean ali_style_edit_shown (AliFeatureLayer *layer, guint entry, gboolean is_shown, GError **error);
gboolean ali_style_edit_show_only (AliFeatureLayer *layer, guint entry, GError **error);
gboolean ali_style_edit_show_all (AliFeatureLayer *layer, GError **error);

/* The breaks of classes, or the two ends of a ramp. */
guint ali_style_count_stops (const AliStyle *style);
AliValue ali_style_get_stop (const AliStyle *style, guint stop);
gboolean ali_style_edit_stop (AliFeatureLayer *layer, guint stop, AliValue value, GError **error);

/* Both spread the palette over the new classes. */
gboolean ali_style_edit_add_break (AliFeatureLayer *layer, AliValue value, GError **error);
gboolean ali_style_edit_remove_break (AliFeatureLayer *layer, guint stop, GError **error);

/* The number past the last rule adds one, and an empty condition removes one. */
gboolean ali_style_edit_rule (AliFeatureLayer *layer, guint rule, const char *condition, GError **error);
gboolean ali_style_edit_swap_rules (AliFeatureLayer *layer, guint a, guint b, GError **error);
