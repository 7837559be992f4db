#include "map/ali-map.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-ground.h"
#include "map/ali-placement.h"

constexpr double MARGIN_SHARE = 0.025;
constexpr double METRES_AROUND_A_POINT = 100.0;

/* The OGC's standard pixel, so that a scale means the same on every screen. */
constexpr double METRES_IN_A_PIXEL = 0.00028;

/* A projection that is truer to scale than this is taken at its word. */
constexpr double SCALE_TOLERANCE = 0.01;

struct _AliMap
{
  GObject parent_instance;

  GListStore *layers;
  AliLayer *active;
  AliCrs *crs;
  AliCamera camera;
  AliBox fitted; /* empty once the view has moved */
  AliHeights fitted_heights;
  AliPoint span; /* of the view that was set, or 0 once it has moved */
  gboolean has_view;
  AliTerrain *terrain; /* made on demand */
};

G_DEFINE_FINAL_TYPE (AliMap, ali_map, G_TYPE_OBJECT)

enum
{
  LAYER_CHANGED,
  WARNING,
  VIEW_CHANGED,
  ACTIVE_CHANGED,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static void
ali_map_finalize (GObject *object)
{
  AliMap *self = ALI_MAP (object);

  for (guint i = 0; i < ali_map_count_layers (self); i++)
    ali_layer_cancel (ali_map_get_layer (self, i));
  g_object_unref (self->layers);
  g_clear_pointer (&self->crs, ali_crs_unref);
  g_clear_pointer (&self->terrain, ali_terrain_unref);
  G_OBJECT_CLASS (ali_map_parent_class)->finalize (object);
}

static void
ali_map_class_init (AliMapClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_map_finalize;
  signals[LAYER_CHANGED] = g_signal_new ("layer-changed", ALI_TYPE_MAP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                         G_TYPE_NONE, 2, ALI_TYPE_LAYER, G_TYPE_POINTER);
  signals[WARNING] =
      g_signal_new ("warning", ALI_TYPE_MAP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[VIEW_CHANGED] =
      g_signal_new ("view-changed", ALI_TYPE_MAP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  signals[ACTIVE_CHANGED] =
      g_signal_new ("active-changed", ALI_TYPE_MAP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_map_init (AliMap *self)
{
  self->layers = g_list_store_new (ALI_TYPE_LAYER);
  self->camera = (AliCamera){ .pixel_size = 1, .width = 1280, .height = 800, .scale_factor = 1, .units_per_metre = 1 };
  self->fitted = ALI_BOX_EMPTY;
}

AliMap *
ali_map_new (void)
{
  return g_object_new (ALI_TYPE_MAP, NULL);
}

GListModel *
ali_map_get_layers (AliMap *self)
{
  return G_LIST_MODEL (self->layers);
}

guint
ali_map_count_layers (AliMap *self)
{
  return g_list_model_get_n_items (G_LIST_MODEL (self->layers));
}

AliLayer *
ali_map_get_layer (AliMap *self, guint position)
{
  g_autoptr (AliLayer) layer = g_list_model_get_item (G_LIST_MODEL (self->layers), position);

  return layer;
}

gboolean
ali_map_find_position (AliMap *self, AliLayer *layer, guint *position)
{
  return g_list_store_find (self->layers, layer, position);
}

gboolean
ali_map_has_layer_in (AliMap *self, AliLayerState state)
{
  for (guint i = 0; i < ali_map_count_layers (self); i++)
    if (ali_layer_get_state (ali_map_get_layer (self, i)) == state)
      return TRUE;
  return FALSE;
}

AliLayer *
ali_map_find_layer (AliMap *self, const char *name, GError **error)
{
  for (guint i = 0; i < ali_map_count_layers (self); i++)
    if (g_str_equal (ali_layer_get_name (ali_map_get_layer (self, i)), name))
      return ali_map_get_layer (self, i);
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no layer called “%s”."), name);
}

static gboolean
shows_ground (AliLayer *layer)
{
  return ALI_LAYER_GET_CLASS (layer)->sample_ground != NULL;
}

static void
forget_terrain (AliMap *self, AliLayer *changed)
{
  if (self->terrain != NULL && (shows_ground (changed) || !self->terrain->has_relief))
    g_clear_pointer (&self->terrain, ali_terrain_unref);
}

static void
sample_ground (AliLayer *layer, GArray *points)
{
  g_autoptr (GArray) own = g_array_new (FALSE, FALSE, sizeof (AliXyz));
  AliTransform *transform = ali_layer_get_transform (layer);
  AliFit fit = ali_transform_fit (transform, ali_layer_get_extent (layer));
  gboolean fits = fit.error < ali_box_size (fit.bounds) / ALI_TERRAIN_SIDE;
  double unit = ali_layer_get_height_unit (layer);

  ALI_LAYER_GET_CLASS (layer)->sample_ground (layer, own);
  for (guint i = 0; i < own->len; i++)
    {
      AliXyz point = g_array_index (own, AliXyz, i);
      AliPoint at = ali_xyz_get_point (point);

      point = ali_xyz_new (fits ? ali_affine_apply (&fit.affine, at) : ali_transform_forward (transform, at),
                           point.z * unit);
      if (ali_point_is_finite (ali_xyz_get_point (point)) && ali_is_height (point.z))
        g_array_append_val (points, point);
    }
}

/* Hidden layers count, so that hiding one moves no other. */
static AliTerrain *
make_terrain (AliMap *self)
{
  g_autoptr (GArray) points = g_array_new (FALSE, FALSE, sizeof (AliXyz));
  AliHeights heights = ALI_HEIGHTS_EMPTY;

  for (guint i = 0; i < ali_map_count_layers (self); i++)
    {
      heights = ali_heights_union (heights, ali_layer_get_heights (ali_map_get_layer (self, i)));
      if (shows_ground (ali_map_get_layer (self, i)))
        sample_ground (ali_map_get_layer (self, i), points);
    }
  if (points->len == 0)
    return ali_terrain_new_level (ali_heights_is_empty (heights) ? 0 : heights.low);
  if (self->crs == NULL)
    return ali_terrain_new (points, (AliPoint){ 1, 1 });
  return ali_terrain_new (points, (AliPoint){ ali_crs_metres_per_unit (self->crs, g_array_index (points, AliXyz, 0).y),
                                              ali_crs_metres_per_unit (self->crs, 0) });
}

AliTerrain *
ali_map_get_terrain (AliMap *self)
{
  if (self->terrain == NULL)
    self->terrain = make_terrain (self);
  return self->terrain;
}

static void
pass_on_change (AliLayer *layer, const AliChange *change, AliMap *self)
{
  if (change->what & (ALI_CHANGED_ROWS | ALI_CHANGED_PROJECTION | ALI_CHANGED_GEOMETRY))
    forget_terrain (self, layer);
  g_signal_emit (self, signals[LAYER_CHANGED], 0, layer, change);
}

static void
pass_on_warning (AliLayer *layer, const char *message, AliMap *self)
{
  g_signal_emit (self, signals[WARNING], 0, message);
}

void
ali_map_insert_layer (AliMap *self, AliLayer *layer, guint position)
{
  g_autoptr (GError) error = NULL;
  AliTransform *transform = NULL;
  AliCrs *crs = ali_layer_get_crs (layer);

  g_signal_connect_object (layer, "changed", G_CALLBACK (pass_on_change), self, 0);
  g_signal_connect_object (layer, "warning", G_CALLBACK (pass_on_warning), self, 0);
  if (self->crs == NULL && crs != NULL)
    ali_map_set_crs (self, crs, NULL);
  if (ali_transform_find (crs, self->crs, &transform, &error))
    ali_layer_set_transform (layer, transform);
  else
    ali_layer_warn (layer, _ ("“%s” is drawn as it is. %s"), ali_layer_get_name (layer), error->message);

  forget_terrain (self, layer);
  g_list_store_insert (self->layers, ali_map_fit_gap (self, position, ali_layer_get_group (layer)), layer);
  if (self->active == NULL)
    ali_map_set_active (self, layer);
}

void
ali_map_remove_layer (AliMap *self, AliLayer *layer)
{
  /* Those who hear of it may still ask whether it is on the map. */
  [[maybe_unused]] g_autoptr (AliLayer) held = g_object_ref (layer);
  guint position;

  if (!ali_map_find_position (self, layer, &position))
    return;
  /* One that is complete may come back, and then has to be able to read. */
  if (ali_layer_is_loading (layer))
    ali_layer_cancel (layer);
  g_signal_handlers_disconnect_by_data (layer, self);
  if (layer == self->active)
    ali_map_set_active (self, ali_map_get_layer (self, position > 0 && position + 1 == ali_map_count_layers (self)
                                                           ? position - 1
                                                           : position + 1));
  forget_terrain (self, layer);
  g_list_store_remove (self->layers, position);

  if (ali_map_count_layers (self) == 0)
    ali_map_reset (self);
}

void
ali_map_reset (AliMap *self)
{
  g_clear_pointer (&self->crs, ali_crs_unref);
  self->has_view = FALSE;
  ali_map_flatten (self);
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
}

AliLayerRange
ali_map_get_members (AliMap *self, AliGroup *group)
{
  AliLayerRange members = { 0 };

  for (guint i = 0; group != NULL && i < ali_map_count_layers (self); i++)
    if (ali_layer_get_group (ali_map_get_layer (self, i)) == group)
      members = (AliLayerRange){ members.end > 0 ? members.first : i, i + 1 };
  return members;
}

guint
ali_map_fit_gap (AliMap *self, guint gap, AliGroup *group)
{
  AliLayerRange own = ali_map_get_members (self, group), other;

  if (own.end > 0)
    return CLAMP (gap, own.first, own.end);
  if (gap >= ali_map_count_layers (self))
    return ali_map_count_layers (self);
  other = ali_map_get_members (self, ali_layer_get_group (ali_map_get_layer (self, gap)));
  return other.end > 0 && gap > other.first ? other.end : gap;
}

/* One splice, so that no listener sees the map without them. */
void
ali_map_move_range (AliMap *self, AliLayerRange range, guint gap)
{
  g_autoptr (GPtrArray) order = g_ptr_array_new_with_free_func (g_object_unref);
  guint first = MIN (range.first, gap), count = MAX (range.end, gap) - first;
  guint pivot = (gap < range.first ? range.first : range.end) - first;

  if (gap >= range.first && gap <= range.end)
    return;
  for (guint i = 0; i < count; i++)
    g_ptr_array_add (order, g_object_ref (ali_map_get_layer (self, first + (pivot + i) % count)));
  g_list_store_splice (self->layers, first, count, order->pdata, count);
}

AliLayer *
ali_map_get_active (AliMap *self)
{
  return self->active;
}

AliLayer *
ali_map_need_active (AliMap *self, GError **error)
{
  return self->active != NULL ? self->active
                              : ali_fail_null (error, ALI_ERROR_REFUSED, _ ("There is no layer. Open a file first."));
}

void
ali_map_set_active (AliMap *self, AliLayer *layer)
{
  if (self->active == layer)
    return;
  self->active = layer;
  g_signal_emit (self, signals[ACTIVE_CHANGED], 0);
}

AliCrs *
ali_map_get_crs (AliMap *self)
{
  return self->crs;
}

/* A flat view needs no more than the unit, which spares it the wait for PROJ. */
static void
measure_units (AliMap *self)
{
  AliCamera *camera = &self->camera;
  double metres = self->crs != NULL ? ali_crs_metres_per_unit (self->crs, 0) : 1;

  camera->squeeze = self->crs != NULL ? 1 - ali_crs_metres_per_unit (self->crs, camera->center.y) / metres : 0;
  if (ali_camera_is_tilted (camera) && self->crs != NULL && !ali_crs_is_geographic (self->crs))
    {
      g_autoptr (AliOutline) step = ali_outline_new ();
      double true_metres;

      ali_outline_add_path (step, ALI_PATH_LINE,
                            (AliPoint[]){ camera->center, { camera->center.x, camera->center.y + 1 } }, 2);
      true_metres = ali_measure_on_ground (self->crs, step).length;
      if (isnormal (true_metres) && fabs (true_metres / metres - 1) > SCALE_TOLERANCE)
        metres = true_metres;
    }
  camera->units_per_metre = 1 / metres;
}

static void
view_changed (AliMap *self)
{
  measure_units (self);
  g_signal_emit (self, signals[VIEW_CHANGED], 0);
}

static void
view_moved (AliMap *self, AliBox fitted)
{
  self->fitted = fitted;
  self->span = (AliPoint){ 0 };
  view_changed (self);
}

/* Finds the place and scale of a view in another system, by a small patch in its middle. */
static gboolean
carry_view (AliCamera *camera, const AliCrs *from, const AliCrs *to)
{
  g_autoptr (AliTransform) transform = NULL;
  AliFit fit;
  double stretch;

  if (!ali_transform_find (from, to, &transform, NULL))
    return FALSE;
  if (transform == NULL)
    return TRUE;
  fit = ali_transform_fit (transform, ali_box_around (camera->center, camera->pixel_size));
  stretch = sqrt (fabs (fit.affine.x_axis.x * fit.affine.y_axis.y - fit.affine.x_axis.y * fit.affine.y_axis.x));
  if (!isfinite (fit.error) || !isnormal (stretch))
    return FALSE;
  camera->center = ali_affine_apply (&fit.affine, camera->center);
  camera->pixel_size *= stretch;
  return TRUE;
}

static void
free_transform (gpointer transform)
{
  if (transform != NULL)
    ali_transform_free (transform);
}

gboolean
ali_map_set_crs (AliMap *self, AliCrs *crs, GError **error)
{
  g_autoptr (GPtrArray) transforms = g_ptr_array_new_with_free_func (free_transform);
  gboolean view_kept;

  for (guint i = 0; i < ali_map_count_layers (self); i++)
    {
      AliTransform *transform = NULL;

      if (!ali_transform_find (ali_layer_get_crs (ali_map_get_layer (self, i)), crs, &transform, error))
        return FALSE;
      g_ptr_array_add (transforms, transform);
    }
  view_kept = carry_view (&self->camera, self->crs, crs);
  ali_crs_ref (crs);
  g_clear_pointer (&self->crs, ali_crs_unref);
  self->crs = crs;
  g_clear_pointer (&self->terrain, ali_terrain_unref);
  for (guint i = 0; i < transforms->len; i++)
    ali_layer_set_transform (ali_map_get_layer (self, i), g_steal_pointer (&transforms->pdata[i]));

  view_moved (self, ALI_BOX_EMPTY);
  if (!view_kept && self->active != NULL)
    ali_map_show_at (self, NULL, ali_layer_get_bounds (self->active, NULL), ali_layer_get_heights (self->active));
  return TRUE;
}

const AliCamera *
ali_map_get_camera (AliMap *self)
{
  return &self->camera;
}

void
ali_map_project_outline (AliMap *self, AliOutline *outline)
{
  AliAffine to_pixels = ali_camera_get_affine (&self->camera);

  if (ali_camera_is_tilted (&self->camera))
    ali_terrain_project (ali_map_get_terrain (self), &self->camera, outline, NULL);
  else
    ali_outline_apply (outline, &to_pixels);
}

static void
fit_span (AliCamera *camera, AliPoint span)
{
  camera->pixel_size = MAX (span.x / camera->width, span.y / camera->height);
  ali_camera_set_angles (camera, camera->tilt, camera->heading);
}

AliView
ali_map_get_view (AliMap *self)
{
  const AliCamera *camera = &self->camera;
  AliPoint span = { camera->width * camera->pixel_size, camera->height * camera->pixel_size };

  return ali_view_copy (&(AliView){ self->crs, camera->center, self->span.x > 0 ? self->span : span,
                                    ali_camera_is_tilted (camera), camera->tilt, camera->heading, camera->elevation });
}

gboolean
ali_map_set_view (AliMap *self, const AliView *view, GError **error)
{
  AliCamera camera = self->camera;
  double pixel_size = MAX (view->span.x / camera.width, view->span.y / camera.height), stretch;

  camera.center = view->center;
  camera.pixel_size = pixel_size;
  if (!carry_view (&camera, view->crs, self->crs))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("That place lies outside the map’s coordinate system."));
  stretch = camera.pixel_size / pixel_size;
  camera.perspective = view->is_tilted;
  camera.tilt = view->is_tilted ? view->tilt : 0;
  camera.heading = view->is_tilted ? view->heading : 0;
  camera.elevation = view->is_tilted ? view->elevation : 0;
  self->span = (AliPoint){ view->span.x * stretch, view->span.y * stretch };
  fit_span (&camera, self->span);
  self->camera = camera;
  self->fitted = ALI_BOX_EMPTY;
  self->has_view = TRUE;
  view_changed (self);
  return TRUE;
}

void
ali_map_resize (AliMap *self, int width, int height, double scale_factor)
{
  self->camera.pixel_size *= self->camera.scale_factor / scale_factor;
  self->camera.width = CLAMP (width, 1, ALI_CAMERA_MAX_SIZE);
  self->camera.height = CLAMP (height, 1, ALI_CAMERA_MAX_SIZE);
  self->camera.scale_factor = scale_factor;
  if (!ali_box_is_empty (self->fitted))
    ali_camera_fit (&self->camera, self->fitted, self->fitted_heights);
  else if (self->span.x > 0)
    fit_span (&self->camera, self->span);
  view_changed (self);
}

void
ali_map_pan (AliMap *self, AliPoint pixels)
{
  ali_camera_pan (&self->camera, pixels);
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_zoom (AliMap *self, AliPoint pixel, double factor)
{
  ali_camera_zoom (&self->camera, pixel, factor);
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_drag (AliMap *self, AliXyz held, AliPoint pixels)
{
  AliPoint pixel = ali_point_plus (ali_camera_project (&self->camera, held), pixels);

  if (!ali_camera_is_tilted (&self->camera) || !ali_point_is_finite (pixel))
    ali_camera_pan (&self->camera, pixels);
  else
    ali_camera_drag (&self->camera, held, pixel);
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_orbit (AliMap *self, AliXyz pivot, double tilt, double heading)
{
  if (!ali_camera_is_tilted (&self->camera))
    return;
  ali_camera_orbit (&self->camera, pivot, tilt, heading);
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_approach (AliMap *self, AliXyz pivot, double factor)
{
  if (!ali_camera_is_tilted (&self->camera))
    return;
  ali_camera_approach (&self->camera, pivot, factor);
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_set_camera (AliMap *self, const AliCamera *camera)
{
  AliCamera before = self->camera;

  self->camera = *camera;
  self->camera.width = before.width;
  self->camera.height = before.height;
  self->camera.scale_factor = before.scale_factor;
  if (!ali_camera_is_tilted (camera))
    self->camera.tilt = self->camera.heading = self->camera.elevation = 0;
  view_moved (self, ALI_BOX_EMPTY);
}

void
ali_map_set_angles (AliMap *self, double tilt, double heading)
{
  AliCamera camera = self->camera;

  if (!ali_camera_is_tilted (&camera))
    camera.elevation = ali_terrain_get_height (ali_map_get_terrain (self), camera.center);
  camera.perspective = 1;
  ali_camera_set_angles (&camera, tilt, heading);
  ali_map_set_camera (self, &camera);
}

void
ali_map_flatten (AliMap *self)
{
  AliCamera camera = self->camera;

  camera.perspective = 0;
  if (ali_camera_is_tilted (&self->camera))
    ali_map_set_camera (self, &camera);
}

static void
fit_view (AliMap *self, AliBox box, AliHeights heights)
{
  if (ali_heights_is_empty (heights) && ali_camera_is_tilted (&self->camera))
    heights = ali_terrain_get_heights (ali_map_get_terrain (self), box);
  self->fitted_heights = heights;
  self->camera.center = ali_box_center (box);
  measure_units (self);
  ali_camera_fit (&self->camera, box, self->fitted_heights);
  self->has_view = TRUE;
  view_moved (self, box);
}

void
ali_map_fit (AliMap *self, AliBox box)
{
  fit_view (self, box, ALI_HEIGHTS_EMPTY);
}

gboolean
ali_map_show (AliMap *self, AliLayer *layer, AliBox box)
{
  return ali_map_show_at (self, layer, box, layer != NULL ? ali_layer_get_heights (layer) : ALI_HEIGHTS_EMPTY);
}

gboolean
ali_map_show_at (AliMap *self, AliLayer *layer, AliBox box, AliHeights heights)
{
  if (layer != NULL)
    box = ali_transform_box (ali_layer_get_transform (layer), box);
  if (ali_box_is_empty (box) || !isfinite (ali_box_size (box)))
    return FALSE;
  if (ali_box_size (box) == 0)
    box = ali_box_grow (box,
                        METRES_AROUND_A_POINT / (self->crs != NULL ? ali_crs_metres_per_unit (self->crs, box.y0) : 1));
  fit_view (self, ali_box_grow (box, MARGIN_SHARE * ali_box_size (box)), heights);
  return TRUE;
}

gboolean
ali_map_has_view (AliMap *self)
{
  return self->has_view;
}

gboolean
ali_map_is_fitted (AliMap *self)
{
  return !ali_box_is_empty (self->fitted);
}

double
ali_map_get_metres_per_pixel (AliMap *self)
{
  if (self->crs != NULL && ali_camera_is_tilted (&self->camera))
    return self->camera.pixel_size / self->camera.units_per_metre;
  return self->crs != NULL ? self->camera.pixel_size * ali_crs_metres_per_unit (self->crs, self->camera.center.y) : 0;
}

double
ali_map_get_scale (AliMap *self)
{
  return ali_map_get_metres_per_pixel (self) * self->camera.scale_factor / METRES_IN_A_PIXEL;
}

double
ali_map_get_scale_for (AliMap *self, const AliCamera *camera)
{
  return ali_map_get_scale (self) * (camera->pixel_size * camera->scale_factor) /
         (self->camera.pixel_size * self->camera.scale_factor);
}
