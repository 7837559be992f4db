/* Draws a summary as a histogram or as a bar for each value. The user marks one bar, or a run of them, and it then
 * emits "marked". */

#pragma once

#include <adwaita.h>

#include "table/ali-summary.h"

#define ALI_TYPE_CHART (ali_chart_get_type ())
G_DECLARE_FINAL_TYPE (AliChart, ali_chart, ALI, CHART, GtkWidget)

/* Borrows @summary, which may be NULL, until the next call. Takes the mark away without a signal. */
void ali_chart_set_summary (AliChart *self, const AliSummary *summary);

/* The expression for the marked bars, or NULL if there are none. Free with g_free(). */
char *ali_chart_get_condition (AliChart *self);

void ali_chart_unmark (AliChart *self);
