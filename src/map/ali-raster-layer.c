#include "map/ali-raster-layer.h"

#include <glib/gi18n.h>

#include "map/ali-layer-private.h"

/* Each image of a tilted view reaches this many times as far as the one before, and the last to the horizon. */
constexpr double RANGE_STEP = 2.5;
constexpr double HORIZON = 1000.0;
constexpr double LARGEST_SIDE = 2048.0;

/* One more image has the surroundings, for when the view turns. In its pixels, and in lengths of the view. */
constexpr double SURROUNDINGS_SIDE = 640.0;
constexpr double SURROUNDINGS_REACH = 4.0;

/* The images of one view. */
typedef struct
{
  AliCamera camera;
  AliCrs *crs; /* the map's, or NULL if the raster is drawn as it is */
  AliImage images[ALI_RASTER_MAX_IMAGES];
  guint n_images;
} View;

struct _AliRasterLayer
{
  AliLayer parent_instance;

  AliRasterSource *source;
  AliStretch stretch;
  View *shown;
  gboolean reading, has_warned;
};

G_DEFINE_FINAL_TYPE (AliRasterLayer, ali_raster_layer, ALI_TYPE_LAYER)

static void
view_free (View *view)
{
  g_clear_pointer (&view->crs, ali_crs_unref);
  for (guint i = 0; i < view->n_images; i++)
    g_bytes_unref (view->images[i].pixels);
  g_free (view);
}

static gpointer
read_stretch (AliLayer *layer, AliProgress *progress, GError **error)
{
  AliRasterSource *source = ALI_RASTER_LAYER (layer)->source;
  AliStretch stretch;

  return ALI_RASTER_SOURCE_GET_IFACE (source)->read_stretch (source, &stretch, error)
             ? g_memdup2 (&stretch, sizeof stretch)
             : NULL;
}

static void
install_stretch (AliLayer *layer, gpointer stretch)
{
  ALI_RASTER_LAYER (layer)->stretch = *(const AliStretch *) stretch;
  ali_layer_set_state (layer, ALI_LAYER_READY);
  ali_layer_announce_all (layer, ALI_CHANGED_APPEARANCE);
}

static void
ali_raster_layer_finalize (GObject *object)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (object);

  g_object_unref (self->source);
  g_clear_pointer (&self->shown, view_free);
  G_OBJECT_CLASS (ali_raster_layer_parent_class)->finalize (object);
}

static void
ali_raster_layer_class_init (AliRasterLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_raster_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "raster";
  ALI_LAYER_CLASS (klass)->first_stage = (AliLoadStage){ read_stretch, install_stretch, g_free };
}

static void
ali_raster_layer_init (AliRasterLayer *self)
{
}

AliLayer *
ali_raster_layer_new (const AliLayerInfo *info, AliRasterSource *source)
{
  AliRasterLayer *self = ali_layer_new (ALI_TYPE_RASTER_LAYER, info);

  self->source = g_object_ref (source);
  return ALI_LAYER (self);
}

static void
read_view (GTask *task, gpointer layer, gpointer data, GCancellable *cancellable)
{
  AliRasterSource *source = ALI_RASTER_LAYER (layer)->source;
  View *view = data;
  GError *error = NULL;

  for (guint i = 0; i < view->n_images; i++)
    if (!ALI_RASTER_SOURCE_GET_IFACE (source)->read_image (source, ali_layer_get_crs (layer), view->crs,
                                                           &view->images[i], cancellable, &error))
      {
        g_task_return_error (task, error);
        return;
      }
  g_task_return_boolean (task, TRUE);
}

static void
show_view (GObject *object, GAsyncResult *result, gpointer view)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (object);
  AliLayer *layer = ALI_LAYER (object);
  g_autoptr (GError) error = NULL;

  /* A view that failed counts as shown, or it would be asked for again at once. */
  g_clear_pointer (&self->shown, view_free);
  self->shown = view;
  self->reading = FALSE;
  if (!g_task_propagate_boolean (G_TASK (result), &error) && !self->has_warned)
    {
      self->has_warned = TRUE;
      ali_layer_warn (layer, _ ("“%s” could not be drawn: %s"), ali_layer_get_name (layer), error->message);
    }
  ali_layer_announce_all (layer, ALI_CHANGED_APPEARANCE);
}

static int
count_pixels (double length, double pixel_size)
{
  return (int) fmax (fmin (ceil (length / pixel_size), LARGEST_SIDE), 1);
}

static void
plan_image (View *view, AliBox box, double pixel_size)
{
  if (box.x0 < box.x1 && box.y0 < box.y1)
    view->images[view->n_images++] =
        (AliImage){ box, count_pixels (box.x1 - box.x0, pixel_size), count_pixels (box.y1 - box.y0, pixel_size) };
}

static void
plan_tilted_images (View *view, AliBox extent, const AliTerrain *terrain)
{
  const AliCamera *camera = &view->camera;
  AliBox pixels = { 0, 0, camera->width, camera->height };
  AliHeights heights = ali_terrain_get_heights (terrain, extent);
  AliBox all = ali_box_intersection (extent, ali_camera_get_footprint (camera, pixels, heights, HORIZON));
  AliBox around;
  AliSight sight;
  double distance;

  if (!ali_camera_sees_box (camera, all, heights, pixels, &sight))
    return;
  distance = fmax (sight.pixel_size / camera->pixel_size, 1 / RANGE_STEP);
  for (guint i = 1; i < ALI_RASTER_MAX_IMAGES; i++)
    {
      double size = camera->pixel_size * distance * sqrt (RANGE_STEP) / 1.25;
      AliBox box = all;

      distance *= RANGE_STEP;
      if (i + 1 < ALI_RASTER_MAX_IMAGES)
        box = ali_box_intersection (all, ali_camera_get_footprint (camera, pixels, heights, distance));
      plan_image (view, box, size);
      if (ali_box_contains (box, all))
        break;
    }
  around = ali_box_around (camera->center, SURROUNDINGS_REACH * ali_box_size (pixels) * camera->pixel_size);
  around = ali_box_union (all, ali_box_intersection (extent, around));
  if (!ali_box_contains (all, around))
    plan_image (view, around, ali_box_size (around) / SURROUNDINGS_SIDE);
}

gboolean
ali_raster_layer_request_view (AliRasterLayer *self, AliMap *map, const AliCamera *camera)
{
  AliLayer *layer = ALI_LAYER (self);
  AliCrs *crs = ali_layer_get_transform (layer) != NULL ? ali_map_get_crs (map) : NULL;
  g_autoptr (GTask) task = NULL;
  View *view;

  if (self->shown != NULL && self->shown->crs != crs)
    g_clear_pointer (&self->shown, view_free);
  if (self->shown != NULL && ali_camera_equal (&self->shown->camera, camera))
    return TRUE;
  if (self->reading || ali_layer_get_state (layer) != ALI_LAYER_READY)
    return FALSE;

  view = g_new (View, 1);
  *view = (View){ *camera, crs != NULL ? ali_crs_ref (crs) : NULL };
  if (ali_camera_is_tilted (camera))
    plan_tilted_images (view, ali_transform_fit (ali_layer_get_transform (layer), ali_layer_get_extent (layer)).bounds,
                        ali_map_get_terrain (map));
  else
    view->images[view->n_images++] = (AliImage){ ali_camera_get_extent (camera), camera->width, camera->height };
  self->reading = TRUE;
  task = g_task_new (self, ali_layer_get_cancellable (layer), show_view, view);
  g_task_set_task_data (task, view, NULL);
  g_task_run_in_thread (task, read_view);
  return FALSE;
}

const AliImage *
ali_raster_layer_get_image (AliRasterLayer *self, guint number)
{
  return self->shown != NULL && self->shown->images[number].pixels != NULL ? &self->shown->images[number] : NULL;
}

const AliStretch *
ali_raster_layer_get_stretch (AliRasterLayer *self)
{
  return &self->stretch;
}

GArray *
ali_raster_layer_read_cell (AliRasterLayer *self, AliPoint position)
{
  position = ali_transform_inverse (ali_layer_get_transform (ALI_LAYER (self)), position);
  return ali_point_is_finite (position) ? ALI_RASTER_SOURCE_GET_IFACE (self->source)->read_cell (self->source, position)
                                        : NULL;
}
