#include "map/ali-layer-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

constexpr int PROGRESS_INTERVAL_MS = 100;

typedef struct
{
  char *name, *first_name, *path;
  AliGroup *group;
  gboolean is_duplicate;
  AliCrs *crs;
  AliTransform *transform;
  AliBox extent;
  gboolean visible;
  double opacity;

  AliLayerState state;
  GCancellable *cancellable;
  double progress;
} AliLayerPrivate;

G_DEFINE_ABSTRACT_TYPE_WITH_PRIVATE (AliLayer, ali_layer, G_TYPE_OBJECT)

enum
{
  CHANGED,
  WARNING,
  N_SIGNALS
};
static guint signals[N_SIGNALS];

static AliLayerPrivate *
priv (AliLayer *self)
{
  return ali_layer_get_instance_private (self);
}

static void
ali_layer_finalize (GObject *object)
{
  AliLayerPrivate *layer = priv (ALI_LAYER (object));

  g_free (layer->name);
  g_free (layer->first_name);
  g_clear_object (&layer->group);
  g_free (layer->path);
  g_clear_pointer (&layer->crs, ali_crs_unref);
  g_clear_pointer (&layer->transform, ali_transform_free);
  g_object_unref (layer->cancellable);
  G_OBJECT_CLASS (ali_layer_parent_class)->finalize (object);
}

static void
ali_layer_class_init (AliLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_layer_finalize;
  signals[CHANGED] =
      g_signal_new ("changed", ALI_TYPE_LAYER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_POINTER);
  signals[WARNING] =
      g_signal_new ("warning", ALI_TYPE_LAYER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
}

static void
ali_layer_init (AliLayer *self)
{
  *priv (self) =
      (AliLayerPrivate){ .visible = TRUE, .opacity = 1, .cancellable = g_cancellable_new (), .progress = -1 };
}

gpointer
ali_layer_new (GType type, const AliLayerInfo *info)
{
  AliLayer *self = g_object_new (type, NULL);

  priv (self)->name = g_utf8_make_valid (info->name, -1);
  priv (self)->first_name = g_strdup (priv (self)->name);
  priv (self)->path = g_strdup (info->path);
  priv (self)->extent = info->extent;
  if (info->crs != NULL)
    ali_layer_assign_crs (self, info->crs);
  return self;
}

typedef struct
{
  AliProgress progress;
  AliLayer *layer;
  guint timer;
} Work;

static gboolean
show_progress (gpointer data)
{
  Work *work = data;

  priv (work->layer)->progress = g_atomic_int_get (&work->progress.permille) / 1000.0;
  ali_layer_announce_all (work->layer, ALI_CHANGED_STATUS);
  return G_SOURCE_CONTINUE;
}

AliProgress *
ali_layer_begin_work (AliLayer *self, GCancellable *cancellable)
{
  Work *work = g_new (Work, 1);

  *work = (Work){ { .cancellable = cancellable, .permille = -1, .warnings = g_ptr_array_new_with_free_func (g_free) },
                  self,
                  g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, work) };
  priv (self)->progress = -1;
  return &work->progress;
}

void
ali_layer_end_work (AliLayer *self, AliProgress *progress, gboolean has_succeeded)
{
  g_autofree Work *work = (Work *) progress;
  g_autoptr (GPtrArray) warnings = progress->warnings;

  g_source_remove (work->timer);
  for (guint i = 0; has_succeeded && i < warnings->len; i++)
    ali_layer_warn (self, "%s", (const char *) g_ptr_array_index (warnings, i));
}

typedef struct
{
  const AliLoadStage *stage;
  AliProgress *progress;
} Load;

static void
read_stage (GTask *task, gpointer layer, gpointer data, GCancellable *cancellable)
{
  const Load *load = data;
  GError *error = NULL;
  gpointer result = load->stage->read (layer, load->progress, &error);

  if (result != NULL)
    g_task_return_pointer (task, result, load->stage->free_result);
  else
    g_task_return_error (task, error);
}

static void
install_stage (GObject *object, GAsyncResult *reading, gpointer data)
{
  g_autoptr (GTask) task = data;
  AliLayer *self = ALI_LAYER (object);
  const Load *load = g_task_get_task_data (G_TASK (reading));
  GError *error = NULL;
  gpointer result = g_task_propagate_pointer (G_TASK (reading), &error);

  if (result == NULL)
    {
      ali_layer_end_work (self, load->progress, FALSE);
      ali_layer_set_state (self, ALI_LAYER_FAILED);
      g_task_return_error (task, error);
      return;
    }
  load->stage->install (self, result);
  load->stage->free_result (result);
  ali_layer_end_work (self, load->progress, TRUE);
  g_task_return_boolean (task, TRUE);
}

void
ali_layer_run_stage (AliLayer *self, const AliLoadStage *stage, GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) reading =
      g_task_new (self, priv (self)->cancellable, install_stage, g_task_new (self, NULL, callback, user_data));

  g_task_set_task_data (
      reading, g_memdup2 (&(Load){ stage, ali_layer_begin_work (self, priv (self)->cancellable) }, sizeof (Load)),
      g_free);
  g_task_run_in_thread (reading, read_stage);
}

void
ali_layer_load_async (AliLayer *self, GAsyncReadyCallback callback, gpointer user_data)
{
  ali_layer_run_stage (self, &ALI_LAYER_GET_CLASS (self)->first_stage, callback, user_data);
}

gboolean
ali_layer_load_finish (AliLayer *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_boolean (G_TASK (result), error);
}

void
ali_layer_cancel (AliLayer *self)
{
  g_cancellable_cancel (priv (self)->cancellable);
}

GCancellable *
ali_layer_get_cancellable (AliLayer *self)
{
  return priv (self)->cancellable;
}

const char *
ali_layer_get_kind (AliLayer *self)
{
  return ALI_LAYER_GET_CLASS (self)->kind;
}

const char *
ali_layer_get_path (AliLayer *self)
{
  return priv (self)->path;
}

void
ali_layer_set_path (AliLayer *self, const char *path)
{
  g_free (priv (self)->path);
  priv (self)->path = g_strdup (path);
}

char *
ali_layer_describe_path (AliLayer *self)
{
  return priv (self)->path != NULL ? g_filename_display_name (priv (self)->path) : g_strdup (_ ("Not in a file yet"));
}

const char *
ali_layer_get_name (AliLayer *self)
{
  return priv (self)->name;
}

gboolean
ali_layer_set_name (AliLayer *self, const char *name, GError **error)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (name, -1));

  if (valid[0] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A layer needs a name."));
  g_free (priv (self)->name);
  priv (self)->name = g_steal_pointer (&valid);
  ali_layer_announce_all (self, ALI_CHANGED_STATUS);
  return TRUE;
}

const char *
ali_layer_get_first_name (AliLayer *self)
{
  return priv (self)->first_name;
}

AliGroup *
ali_layer_get_group (AliLayer *self)
{
  return priv (self)->group;
}

static void
on_group_switched (AliLayer *self)
{
  ali_layer_announce_all (self, ALI_CHANGED_APPEARANCE);
}

static void
on_group_changed (AliLayer *self)
{
  ali_layer_announce_all (self, ALI_CHANGED_STATUS);
}

void
ali_layer_set_group (AliLayer *self, AliGroup *group)
{
  gboolean was_visible = ali_layer_get_visible (self);

  if (priv (self)->group == group)
    return;
  if (priv (self)->group != NULL)
    g_signal_handlers_disconnect_by_data (priv (self)->group, self);
  g_set_object (&priv (self)->group, group);
  if (group != NULL)
    {
      g_signal_connect_object (group, "switched", G_CALLBACK (on_group_switched), self, G_CONNECT_SWAPPED);
      g_signal_connect_object (group, "changed", G_CALLBACK (on_group_changed), self, G_CONNECT_SWAPPED);
    }
  ali_layer_announce_all (self,
                          was_visible == ali_layer_get_visible (self) ? ALI_CHANGED_STATUS : ALI_CHANGED_APPEARANCE);
}

gboolean
ali_layer_is_duplicate (AliLayer *self)
{
  return priv (self)->is_duplicate;
}

void
ali_layer_set_duplicate (AliLayer *self, gboolean is_duplicate)
{
  priv (self)->is_duplicate = is_duplicate;
  ali_layer_announce_all (self, ALI_CHANGED_STATUS);
}

gboolean
ali_layer_get_visible (AliLayer *self)
{
  return priv (self)->visible && !ALI_LAYER_GET_CLASS (self)->has_no_data &&
         (priv (self)->group == NULL || ali_group_get_visible (priv (self)->group));
}

gboolean
ali_layer_is_switched_on (AliLayer *self)
{
  return priv (self)->visible;
}

void
ali_layer_set_visible (AliLayer *self, gboolean visible)
{
  if (priv (self)->visible == visible)
    return;
  priv (self)->visible = visible;
  ali_layer_announce_all (self, ALI_CHANGED_APPEARANCE);
}

double
ali_layer_get_opacity (AliLayer *self)
{
  return priv (self)->opacity;
}

void
ali_layer_set_opacity (AliLayer *self, double opacity)
{
  if (priv (self)->opacity == opacity)
    return;
  priv (self)->opacity = opacity;
  ali_layer_announce_all (self, ALI_CHANGED_APPEARANCE);
}

AliLayerState
ali_layer_get_state (AliLayer *self)
{
  return priv (self)->state;
}

void
ali_layer_set_state (AliLayer *self, AliLayerState state)
{
  priv (self)->state = state;
  ali_layer_announce_all (self, ALI_CHANGED_STATUS);
}

gboolean
ali_layer_is_loading (AliLayer *self)
{
  return priv (self)->state == ALI_LAYER_OPENING || priv (self)->state == ALI_LAYER_DRAWABLE;
}

double
ali_layer_get_progress (AliLayer *self)
{
  return priv (self)->progress;
}

gboolean
ali_layer_check_loaded (AliLayer *self, GError **error)
{
  if (ali_layer_is_loading (self))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is still loading. Try again in a moment."), priv (self)->name);
  if (ALI_LAYER_GET_CLASS (self)->has_no_data)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The file of “%s” is missing. Locate it first."), priv (self)->name);
  if (priv (self)->state == ALI_LAYER_FAILED)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” could not be read in full. Remove it and open it again."),
                     priv (self)->name);
  return TRUE;
}

AliCrs *
ali_layer_get_crs (AliLayer *self)
{
  return priv (self)->crs;
}

void
ali_layer_assign_crs (AliLayer *self, AliCrs *crs)
{
  ali_crs_ref (crs);
  g_clear_pointer (&priv (self)->crs, ali_crs_unref);
  priv (self)->crs = crs;
}

AliBox
ali_layer_get_extent (AliLayer *self)
{
  return priv (self)->extent;
}

void
ali_layer_set_extent (AliLayer *self, AliBox extent)
{
  priv (self)->extent = extent;
}

double
ali_layer_get_height_unit (AliLayer *self)
{
  AliLayerClass *klass = ALI_LAYER_GET_CLASS (self);

  return klass->get_height_unit != NULL ? klass->get_height_unit (self) : ali_crs_get_height_unit (priv (self)->crs);
}

AliHeights
ali_layer_get_heights (AliLayer *self)
{
  AliLayerClass *klass = ALI_LAYER_GET_CLASS (self);
  AliHeights own = klass->get_heights != NULL ? klass->get_heights (self) : ALI_HEIGHTS_EMPTY;
  double unit = ali_layer_get_height_unit (self);

  return (AliHeights){ own.low * unit, own.high * unit };
}

AliTransform *
ali_layer_get_transform (AliLayer *self)
{
  return priv (self)->transform;
}

void
ali_layer_set_transform (AliLayer *self, AliTransform *transform)
{
  if (priv (self)->transform == transform)
    return;
  g_clear_pointer (&priv (self)->transform, ali_transform_free);
  priv (self)->transform = transform;
  ali_layer_announce_all (self, ALI_CHANGED_PROJECTION);
}

gboolean
ali_layer_get_lens (AliLayer *self, const AliCamera *camera, AliPoint pixel, double radius, AliLens *lens)
{
  AliTransform *transform = priv (self)->transform;
  AliPoint center = ali_transform_inverse (transform, ali_camera_to_map (camera, pixel));
  AliPoint right = ali_transform_inverse (transform, ali_camera_to_map (camera, (AliPoint){ pixel.x + 1, pixel.y }));
  AliPoint below = ali_transform_inverse (transform, ali_camera_to_map (camera, (AliPoint){ pixel.x, pixel.y + 1 }));
  AliPoint again = ali_camera_to_pixel (camera, ali_transform_forward (transform, center));
  /* A round trip through a datum shift misses by a millimetre or so, and the picture is of the way forward. */
  AliAffine from_pixels = { again, center, ali_point_minus (right, center), ali_point_minus (below, center) };

  lens->to_pixels = transform != NULL ? ali_affine_invert (&from_pixels) : ali_camera_get_affine (camera);
  lens->area = ali_affine_apply_box (&from_pixels, ali_box_around (pixel, radius));

  /* Beyond a projection's edge, the inverse may give a place that is drawn somewhere else. */
  return ali_point_distance (again, pixel) < camera->width && ali_point_is_finite (lens->to_pixels.x_axis) &&
         isfinite (ali_box_size (lens->area)) && ali_transform_shows (transform, center);
}

void
ali_layer_announce (AliLayer *self, AliChange change)
{
  g_signal_emit (self, signals[CHANGED], 0, &change);
}

void
ali_layer_announce_all (AliLayer *self, AliChanged what)
{
  ali_layer_announce (self, ALI_CHANGE_EVERYWHERE (what));
}

void
ali_layer_warn (AliLayer *self, const char *format, ...)
{
  g_autofree char *message = NULL;
  va_list arguments;

  va_start (arguments, format);
  message = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  g_signal_emit (self, signals[WARNING], 0, message);
}
