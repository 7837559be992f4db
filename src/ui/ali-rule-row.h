/* One rule of a layer's style, or the empty line that adds one. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"

#define ALI_TYPE_RULE_ROW (ali_rule_row_get_type ())
G_DECLARE_FINAL_TYPE (AliRuleRow, ali_rule_row, ALI, RULE_ROW, GtkListBoxRow)

/* Makes @list show the rules of @layer, which may be NULL or have none. Mistakes appear in @problem. */
void ali_rule_list_show (GtkListBox *list, AliFeatureLayer *layer, GtkLabel *problem);
