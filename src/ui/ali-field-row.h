/* One value in the inspector. What is typed takes effect at Enter, or when the focus leaves. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"
#include "table/ali-summary.h"

#define ALI_TYPE_FIELD_ROW (ali_field_row_get_type ())
G_DECLARE_FINAL_TYPE (AliFieldRow, ali_field_row, ALI, FIELD_ROW, GtkListBoxRow)

GtkWidget *ali_field_row_new (AliEditor *editor, AliFeatureLayer *layer, AliColumn *column);
GtkWidget *ali_field_row_new_read_only (const char *name, AliValue value);

/* Each drops what was typed for other features. Several features are @rows, of guint32, and several points are @points,
 * which it borrows until the next call. @totals is NULL if they are not known. */
void ali_field_row_show_feature (AliFieldRow *self, guint32 row);
void ali_field_row_show_features (AliFieldRow *self, GArray *rows, const AliBitset *points, const AliTotals *totals);

/* Shows the cell's present value, unless the user is in the middle of typing another. */
void ali_field_row_refresh (AliFieldRow *self);

/* Applies what was typed, if anything. Returns FALSE, having said why, if the field refuses it. */
gboolean ali_field_row_commit (AliFieldRow *self);
