/* Edits that bring new features. Shapes are in the layer's CRS. */

#pragma once

#include "edit/ali-edit.h"
#include "map/ali-features.h"

typedef enum
{
  ALI_DRAW_FITTED = 1 << 0,      /* a polygon leaves out what its neighbours cover, and takes in the gaps to them */
  ALI_DRAW_LAST_VALUES = 1 << 1, /* the attributes are those of the feature that was added last */
} AliDrawFlags;

gboolean ali_edit_draw (AliEdit *edit, const AliShape *shape, AliDrawFlags flags, GError **error);

/* Lengthens the line that ends where @more begins: a selected one, or any if none is selected. */
gboolean ali_edit_continue (AliEdit *edit, const AliShape *more, GError **error);

/* Converts the features to the layer's CRS, and fills its fields from those of the same name. */
gboolean ali_edit_paste (AliEdit *edit, AliFeatures *features, GError **error);
