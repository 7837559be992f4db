/* An entry for an expression. It offers fields, functions and values, and underlines a mistake. */

#pragma once

#include <adwaita.h>

#include "map/ali-feature-layer.h"

#define ALI_TYPE_EXPRESSION_ENTRY (ali_expression_entry_get_type ())
G_DECLARE_FINAL_TYPE (AliExpressionEntry, ali_expression_entry, ALI, EXPRESSION_ENTRY, GtkEntry)

/* @layer may be NULL. */
void ali_expression_entry_set_layer (AliExpressionEntry *self, AliFeatureLayer *layer, gboolean is_condition);

/* Fails if there is a mistake. An empty entry has none. */
gboolean ali_expression_entry_check (AliExpressionEntry *self, GError **error);
