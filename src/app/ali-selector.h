/* Selects by pointing, and remembers all that lay under the last click. Emits "changed" when that list, or the place
 * in it, changes. Main thread only. */

#pragma once

#include "app/ali-canvas.h"
#include "map/ali-feature-layer.h"

#define ALI_TYPE_SELECTOR (ali_selector_get_type ())
G_DECLARE_FINAL_TYPE (AliSelector, ali_selector, ALI, SELECTOR, GObject)

typedef enum
{
  ALI_SELECT_REPLACE,
  ALI_SELECT_ADD,
  ALI_SELECT_TOGGLE,
  ALI_SELECT_REMOVE
} AliSelectMode;

typedef struct
{
  GArray *hits;      /* AliHit; emptied when anything else changes the selection */
  guint index;       /* of the one that is selected */
  AliPoint position; /* in the map's CRS */
} AliClick;

AliSelector *ali_selector_new (AliMap *map);

/* Selects the first of @hits and, unless it is a raster cell, activates its layer. With @underneath, it takes the one
 * below the selected one. */
void ali_selector_click (AliSelector *self, GArray *hits, AliPoint position, AliSelectMode mode, gboolean underneath);

const AliClick *ali_selector_get_click (AliSelector *self);

/* Selects another hit of the last click, and wraps around. */
void ali_selector_step (AliSelector *self, int steps);

/* Selects what the active layer has in @box, which is in the map's CRS. */
gboolean ali_selector_take_box (AliSelector *self, AliBox box, AliSelectMode mode, GError **error);

/* Changes the selection of @layer by @rows, which it takes over. Returns FALSE, and does nothing, if that is NULL. */
gboolean ali_select_rows (AliFeatureLayer *layer, AliBitset *rows, AliSelectMode mode);

/* Selects nothing, in every layer. */
void ali_selector_clear (AliSelector *self);

/* Whether @hit is a selected feature. */
gboolean ali_hit_is_selected (const AliHit *hit);
