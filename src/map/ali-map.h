/* The document: a stack of layers, a coordinate system and a view. Main thread only.
 *
 * Signals:
 *   "layer-changed" (AliLayer *, const AliChange *) and "warning" (const char *) pass on those of its layers.
 *   "view-changed" follows the camera and the CRS.
 *   "active-changed" follows the active layer. */

#pragma once

#include "map/ali-layer.h"
#include "map/ali-terrain.h"
#include "map/ali-view.h"

#define ALI_TYPE_MAP (ali_map_get_type ())
G_DECLARE_FINAL_TYPE (AliMap, ali_map, ALI, MAP, GObject)

AliMap *ali_map_new (void);

/* Position 0 is the top. The map keeps owning what these return. */
GListModel *ali_map_get_layers (AliMap *self);
guint ali_map_count_layers (AliMap *self);
AliLayer *ali_map_get_layer (AliMap *self, guint position);
gboolean ali_map_find_position (AliMap *self, AliLayer *layer, guint *position);

gboolean ali_map_has_layer_in (AliMap *self, AliLayerState state);

/* The uppermost layer of this name. */
AliLayer *ali_map_find_layer (AliMap *self, const char *name, GError **error);

/* A map without a CRS takes the layer's. The position gives way to the groups, as for ali_map_fit_gap(). */
void ali_map_insert_layer (AliMap *self, AliLayer *layer, guint position);
void ali_map_remove_layer (AliMap *self, AliLayer *layer);

/* The positions from @first to before @end. */
typedef struct
{
  guint first, end;
} AliLayerRange;

/* Empty if the group is NULL or not on the map. */
AliLayerRange ali_map_get_members (AliMap *self, AliGroup *group);

/* The position nearest to @gap at which a layer of @group, which may be NULL, leaves every group in one piece. */
guint ali_map_fit_gap (AliMap *self, guint gap, AliGroup *group);

/* For map/ali-stacking.h: moves those layers to above the one that is now at @gap. */
void ali_map_move_range (AliMap *self, AliLayerRange range, guint gap);

/* NULL only while there are no layers. */
AliLayer *ali_map_get_active (AliMap *self);
AliLayer *ali_map_need_active (AliMap *self, GError **error);
void ali_map_set_active (AliMap *self, AliLayer *layer);

AliCrs *ali_map_get_crs (AliMap *self);

/* Keeps the same place in view. Fails, and changes nothing, if a layer cannot be converted. */
gboolean ali_map_set_crs (AliMap *self, AliCrs *crs, GError **error);

/* The ground beneath the clouds or, without any, a level at the lowest Z of the layers. Valid until the map changes. */
AliTerrain *ali_map_get_terrain (AliMap *self);

const AliCamera *ali_map_get_camera (AliMap *self);

/* Turns an outline on the ground into pixels. */
void ali_map_project_outline (AliMap *self, AliOutline *outline);

void ali_map_resize (AliMap *self, int width, int height, double scale_factor);
void ali_map_pan (AliMap *self, AliPoint pixels);
void ali_map_zoom (AliMap *self, AliPoint pixel, double factor);

/* Like ali_map_pan(), but in a tilted view it is @held that moves by @pixels. */
void ali_map_drag (AliMap *self, AliXyz held, AliPoint pixels);

/* As the camera's functions of these names. They leave a flat view alone. */
void ali_map_orbit (AliMap *self, AliXyz pivot, double tilt, double heading);
void ali_map_approach (AliMap *self, AliXyz pivot, double factor);

/* Takes all but the size from @camera. */
void ali_map_set_camera (AliMap *self, const AliCamera *camera);

/* Looks at the same target in 3D, at these angles in degrees, or else from above. */
void ali_map_set_angles (AliMap *self, double tilt, double heading);
void ali_map_flatten (AliMap *self);

/* Fits @box exactly, and again after each resize until the view is moved. */
void ali_map_fit (AliMap *self, AliBox box);

/* Fits @box, which is in the CRS of @layer or else of the map, with a margin. Returns FALSE if it has no place. */
gboolean ali_map_show (AliMap *self, AliLayer *layer, AliBox box);

/* The same for what lies at @heights, or on the ground if they are empty. Only a tilted view heeds them. */
gboolean ali_map_show_at (AliMap *self, AliLayer *layer, AliBox box, AliHeights heights);

/* Clear the result with ali_view_clear(). */
AliView ali_map_get_view (AliMap *self);

/* Shows all of @view, and again after each resize until it is moved. Fails if it has no place in the map's CRS. */
gboolean ali_map_set_view (AliMap *self, const AliView *view, GError **error);

/* For an empty map: forgets its CRS and view. */
void ali_map_reset (AliMap *self);

/* Whether the view has been set since the map was last empty. */
gboolean ali_map_has_view (AliMap *self);

/* Whether the view has not been panned or zoomed since it was fitted. */
gboolean ali_map_is_fitted (AliMap *self);

/* The length of a pixel in the middle of the view, or 0 without a CRS. */
double ali_map_get_metres_per_pixel (AliMap *self);

/* 2500 for 1:2500, in the middle of the view, or 0 without a CRS. */
double ali_map_get_scale (AliMap *self);

/* The same for another camera that looks at the same place. */
double ali_map_get_scale_for (AliMap *self, const AliCamera *camera);
