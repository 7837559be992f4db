/* The figures and the chart of one of the active layer's columns, over the rows that its filter shows. Marked bars
 * select their rows, or narrow that filter. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_SUMMARY_PANEL (ali_summary_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliSummaryPanel, ali_summary_panel, ALI, SUMMARY_PANEL, AdwBin)

/* Call once. The map has to outlive the panel. */
void ali_summary_panel_bind (AliSummaryPanel *self, AliMap *map);

/* Turns to this field, and takes the focus. */
void ali_summary_panel_show (AliSummaryPanel *self, const char *field);
