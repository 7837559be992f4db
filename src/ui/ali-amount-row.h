/* A row of the symbol editor for one number: a slider, an entry and, if the number can differ from feature to feature,
 * a menu of fields. Its id in the template is the name of its setting.
 *
 * The signal "changed" (const char *name, const char *text) asks for a new value of a setting. */

#pragma once

#include <adwaita.h>

#include "map/ali-symbolizer.h"

#define ALI_TYPE_AMOUNT_ROW (ali_amount_row_get_type ())
G_DECLARE_FINAL_TYPE (AliAmountRow, ali_amount_row, ALI, AMOUNT_ROW, AdwPreferencesRow)

/* Shows what @layer's symbol has. The slider goes up to about @most, or the value if that is greater. */
void ali_amount_row_show (AliAmountRow *self, AliVectorLayer *layer, double most);
