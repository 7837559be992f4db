/* One value in the inspector. What is typed takes effect at Enter, or when the focus leaves. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"

#define ALI_TYPE_FIELD_ROW (ali_field_row_get_type ())
G_DECLARE_FINAL_TYPE (AliFieldRow, ali_field_row, ALI, FIELD_ROW, GtkListBoxRow)

GtkWidget *ali_field_row_new (AliEditor *editor, AliFeatureLayer *layer, AliColumn *column, guint32 row);
GtkWidget *ali_field_row_new_read_only (const char *name, AliValue value);

/* Shows the cell's present value, unless the user is in the middle of typing another. */
void ali_field_row_refresh (AliFieldRow *self);

/* Applies what was typed, if anything. Returns FALSE, having said why, if the field refuses it. */
gboolean ali_field_row_commit (AliFieldRow *self);
