#include "app/ali-opener.h"

#include <glib/gi18n.h>

#include "app/ali-style-loader.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-look.h"
#include "map/ali-placement.h"
#include "map/ali-raster-layer.h"
#include "map/ali-vector-layer.h"

constexpr int N_SHAPES = ALI_FAMILY_MIXED;
constexpr int N_COLORS = 5;

/* Areas are soft, so that lines and points stand out on them. None is near the amber of the selection. */
static const AliColor layer_colors[N_SHAPES][N_COLORS] = {
  [ALI_FAMILY_AREAS] = { 0x8fb996, 0xb39bc8, 0x86aed3, 0xd39c8b, 0xaaa290 },
  [ALI_FAMILY_LINES] = { 0x3478bd, 0xa05a34, 0x8556bd, 0x1f8a76, 0xb8437c },
  [ALI_FAMILY_POINTS] = { 0xd1495b, 0x7b4fb3, 0x008ea3, 0x3b6fd4, 0x4d8b31 },
};

struct _AliOpener
{
  GObject parent_instance;

  AliMap *map;
  GQueue waiting; /* of GTask; the head is being read */
  guint n_colored[N_SHAPES];
};

G_DEFINE_FINAL_TYPE (AliOpener, ali_opener, G_TYPE_OBJECT)

typedef struct
{
  AliOpenRequest *request;
  AliStacking stacking;
  GPtrArray *layers, *warnings;
  guint n_loading;
  GError *error; /* the first */
  gboolean sets_view;
  AliStylePlaces style_places;
} Opening;

static void
free_opening (gpointer data)
{
  Opening *opening = data;

  ali_open_request_free (opening->request);
  g_clear_pointer (&opening->layers, g_ptr_array_unref);
  g_ptr_array_unref (opening->warnings);
  g_clear_error (&opening->error);
  g_free (opening);
}

static void
ali_opener_finalize (GObject *object)
{
  g_object_unref (ALI_OPENER (object)->map);
  G_OBJECT_CLASS (ali_opener_parent_class)->finalize (object);
}

static void
ali_opener_class_init (AliOpenerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_opener_finalize;
}

static void
ali_opener_init (AliOpener *self)
{
}

AliOpener *
ali_opener_new (AliMap *map)
{
  AliOpener *self = g_object_new (ALI_TYPE_OPENER, NULL);

  self->map = g_object_ref (map);
  return self;
}

static void
fail (GTask *task)
{
  Opening *opening = g_task_get_task_data (task);
  g_autofree char *name = opening->request->service.address != NULL
                              ? g_strdup (opening->request->path)
                              : g_filename_display_basename (opening->request->path);

  g_prefix_error (&opening->error, _ ("“%s” could not be opened. "), name);
  g_task_return_error (task, g_steal_pointer (&opening->error));
}

static void
show_layers (AliMap *map, const GPtrArray *layers)
{
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; i < layers->len; i++)
    {
      AliLayer *layer = g_ptr_array_index (layers, i);

      box = ali_box_union (box, ali_layer_get_bounds (layer, NULL));
    }
  ali_map_show (map, NULL, box);
}

static void
finish_layer (GTask *task)
{
  AliMap *map = ALI_OPENER (g_task_get_source_object (task))->map;
  Opening *opening = g_task_get_task_data (task);

  if (--opening->n_loading > 0)
    return;
  if (opening->layers->len == 0)
    {
      fail (task);
      return;
    }
  /* Headers lie about their extents, or give none. */
  if (!ali_map_has_view (map) || (opening->sets_view && ali_map_is_fitted (map)))
    show_layers (map, opening->layers);
  g_task_return_pointer (task, g_ptr_array_ref (opening->layers), (GDestroyNotify) g_ptr_array_unref);
}

/* The style that came with a file is no change that a project would have to keep. */
static void
on_layer_styled (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (GError) error = NULL;

  if (ali_load_style_finish (result, &error))
    ali_layer_give_look (ALI_LAYER (layer), NULL);
  else if (error != NULL && ali_layer_get_state (ALI_LAYER (layer)) != ALI_LAYER_FAILED)
    ali_layer_warn (ALI_LAYER (layer), "%s", error->message);
  finish_layer (task);
}

static void
on_layer_loaded (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (GTask) task = data;
  g_autoptr (GError) error = NULL;
  AliMap *map = ALI_OPENER (g_task_get_source_object (task))->map;
  Opening *opening = g_task_get_task_data (task);
  AliLayer *layer = ALI_LAYER (object);

  if (!ali_layer_load_finish (layer, result, &error))
    {
      if (opening->layers->len > 1 && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        ali_layer_warn (layer, _ ("The layer “%s” could not be read. %s"), ali_layer_get_name (layer), error->message);
      ali_map_remove_layer (map, layer);
      g_ptr_array_remove (opening->layers, layer);
      if (opening->error == NULL)
        opening->error = g_steal_pointer (&error);
    }
  else if (ALI_IS_VECTOR_LAYER (layer))
    {
      ali_load_default_style_async (ALI_VECTOR_LAYER (layer), opening->style_places, on_layer_styled,
                                    g_steal_pointer (&task));
      return;
    }
  finish_layer (task);
}

static void
color_at_first_sight (AliVectorLayer *layer, const AliChange *change, AliOpener *self)
{
  AliWkbTraits traits = ali_geometry_store_get_traits (ali_vector_layer_get_store (layer));
  AliFamily family = ali_vector_layer_get_family (layer);
  guint shape = family != ALI_FAMILY_MIXED ? family
                : traits & ALI_WKB_AREAS   ? ALI_FAMILY_AREAS
                : traits & ALI_WKB_LINES   ? ALI_FAMILY_LINES
                                           : ALI_FAMILY_POINTS;

  if (!(change->what & (ALI_CHANGED_ROWS | ALI_CHANGED_STYLE)))
    return;
  g_signal_handlers_disconnect_by_func (layer, color_at_first_sight, self);
  if (!(change->what & ALI_CHANGED_ROWS))
    return;
  ali_feature_layer_set_style (ALI_FEATURE_LAYER (layer),
                               &(AliStyleRequest){ .color = layer_colors[shape][self->n_colored[shape]++ % N_COLORS] },
                               NULL);
  ali_layer_note_stopgap (ALI_LAYER (layer), "Style");
}

void
ali_opener_choose_color (AliOpener *self, AliVectorLayer *layer)
{
  g_signal_connect_object (layer, "changed", G_CALLBACK (color_at_first_sight), self, 0);
}

static int
get_depth (AliLayer *layer)
{
  return ALI_IS_VECTOR_LAYER (layer)                                                                           ? 0
         : ALI_IS_CLOUD_LAYER (layer)                                                                          ? 1
         : ALI_IS_RASTER_LAYER (layer) && ali_raster_layer_get_grid (ALI_RASTER_LAYER (layer))->server != NULL ? 3
                                                                                                               : 2;
}

static void
add_layer (AliOpener *self, AliLayer *layer, AliStacking stacking, guint position)
{
  for (guint i = position; stacking == ALI_STACK_BY_KIND && i < ali_map_count_layers (self->map); i++)
    if (get_depth (ali_map_get_layer (self->map, i)) < get_depth (layer))
      position = i + 1;
  if (ALI_IS_VECTOR_LAYER (layer))
    ali_opener_choose_color (self, ALI_VECTOR_LAYER (layer));
  ali_layer_give_look (layer, NULL);
  ali_map_insert_layer (self->map, layer, position);
}

void
ali_layer_keep_request (AliLayer *layer, const AliOpenRequest *request)
{
  g_object_set_data_full (G_OBJECT (layer), "ali-request", ali_open_request_copy (request),
                          (GDestroyNotify) ali_open_request_free);
}

const AliOpenRequest *
ali_layer_get_request (AliLayer *layer)
{
  return g_object_get_data (G_OBJECT (layer), "ali-request");
}

gboolean
ali_open_as_crs (AliMap *map, AliLayer *layer, AliCrs *crs, GError **error)
{
  AliOpenRequest request;

  if (!ali_map_assign_crs (map, layer, crs, error))
    return FALSE;
  if (ali_layer_get_request (layer) != NULL)
    {
      request = *ali_layer_get_request (layer);
      request.crs = crs;
      ali_layer_keep_request (layer, &request);
    }
  return TRUE;
}

const char *
ali_layer_get_source_name (AliLayer *layer)
{
  return ALI_IS_VECTOR_LAYER (layer) ? ali_feature_layer_get_stored_name (ALI_FEATURE_LAYER (layer))
                                     : ali_layer_get_first_name (layer);
}

static void
start_loading (AliOpener *self, GTask *task)
{
  Opening *opening = g_task_get_task_data (task);
  AliLayer *first = g_ptr_array_index (opening->layers, 0);

  opening->n_loading = opening->layers->len;
  for (guint i = 0; i < opening->layers->len; i++)
    {
      ali_layer_keep_request (g_ptr_array_index (opening->layers, i), opening->request);
      add_layer (self, g_ptr_array_index (opening->layers, i), opening->stacking, i);
      ali_layer_load_async (g_ptr_array_index (opening->layers, i), on_layer_loaded, g_object_ref (task));
    }
  ali_map_set_active (self->map, first);
  for (guint i = 0; i < opening->warnings->len; i++)
    ali_layer_warn (first, "%s", (const char *) g_ptr_array_index (opening->warnings, i));
  opening->sets_view = !ali_map_has_view (self->map);
  if (opening->sets_view)
    show_layers (self->map, opening->layers);
}

static void
read_header (GTask *reading, gpointer self, gpointer data, GCancellable *cancellable)
{
  Opening *opening = data;

  opening->layers = ali_open_layers (opening->request, opening->warnings, &opening->error);
  opening->style_places = opening->layers != NULL ? ali_find_style_places (opening->layers) : 0;
  g_task_return_boolean (reading, TRUE);
}

static void read_next_header (AliOpener *self);

static void
on_header_read (GObject *object, GAsyncResult *result, gpointer data)
{
  AliOpener *self = ALI_OPENER (object);
  g_autoptr (GTask) task = g_queue_pop_head (&self->waiting);
  const Opening *opening = g_task_get_task_data (task);

  if (self->waiting.length > 0)
    read_next_header (self);
  if (opening->layers != NULL)
    start_loading (self, task);
  else
    fail (task);
}

static void
read_next_header (AliOpener *self)
{
  g_autoptr (GTask) reading = g_task_new (self, NULL, on_header_read, NULL);

  g_task_set_task_data (reading, g_task_get_task_data (g_queue_peek_head (&self->waiting)), NULL);
  g_task_run_in_thread (reading, read_header);
}

void
ali_opener_open_async (AliOpener *self, const AliOpenRequest *request, AliStacking stacking,
                       GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (self, NULL, callback, user_data);
  Opening opening = { .request = ali_open_request_copy (request),
                      .stacking = stacking,
                      .warnings = g_ptr_array_new_with_free_func (g_free) };

  g_task_set_task_data (task, g_memdup2 (&opening, sizeof opening), free_opening);
  g_queue_push_tail (&self->waiting, task);
  if (self->waiting.length == 1)
    read_next_header (self);
}

GPtrArray *
ali_opener_open_finish (AliOpener *self, GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
