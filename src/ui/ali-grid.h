/* The active layer's attributes, as cells. It draws those in view and has no widget for each, so neither rows nor
 * columns cost anything. While it is hidden it does no work. Emits "changed" when it lists other rows or columns. */

#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"
#include "map/ali-row-list.h"

#define ALI_TYPE_GRID (ali_grid_get_type ())
G_DECLARE_FINAL_TYPE (AliGrid, ali_grid, ALI, GRID, GtkWidget)

/* Call once. The editor has to outlive the grid. */
void ali_grid_bind (AliGrid *self, AliEditor *editor);

void ali_grid_set_query (AliGrid *self, AliRowMode mode, const char *search);

/* Both are NULL while there is no loaded layer with rows. */
AliFeatureLayer *ali_grid_get_layer (AliGrid *self);
const AliRowList *ali_grid_get_list (AliGrid *self);

/* The one with the cursor, or NULL. */
AliColumn *ali_grid_get_column (AliGrid *self);

/* Their names, which the array does not own. */
GPtrArray *ali_grid_list_hidden_columns (AliGrid *self);

/* Brings back the hidden column with that name, or all for NULL. */
void ali_grid_show_columns (AliGrid *self, const char *name);

/* Applies a value that is still being typed. Returns FALSE, having said why, if its field refuses it. */
gboolean ali_grid_commit (AliGrid *self);
