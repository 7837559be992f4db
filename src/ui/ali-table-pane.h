/* The pane below the map: the grid of attributes, and the controls for which rows it lists. */

#pragma once

#include "ui/ali-grid.h"

#define ALI_TYPE_TABLE_PANE (ali_table_pane_get_type ())
G_DECLARE_FINAL_TYPE (AliTablePane, ali_table_pane, ALI, TABLE_PANE, AdwBin)

/* Call once. The editor has to outlive the pane. */
void ali_table_pane_bind (AliTablePane *self, AliEditor *editor);

AliGrid *ali_table_pane_get_grid (AliTablePane *self);

/* Puts the focus into the search entry. */
void ali_table_pane_begin_query (AliTablePane *self);
void ali_table_pane_begin_search (AliTablePane *self);
