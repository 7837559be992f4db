/* A picture is made a band of rows at a time. The GPU draws the band in tiles, Cairo adds labels and decorations, and a
 * worker writes it out. Labels are placed for the whole page, so they know nothing of the tiles. */

#include "app/ali-printer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "io/ali-picture.h"
#include "io/ali-stamp.h"
#include "label/ali-labeler.h"

/* In pixels. Any driver that we accept can draw such a tile. */
constexpr int TILE_SIZE = 2048;
constexpr int BAND_PIXELS = 1 << 24;
constexpr int LARGEST_IMAGE = 8192;

/* Tiles overlap by this much, since the shade of a cloud and the gaps in it are worked out from the pixels around. */
constexpr int TILE_MARGIN = 32;

constexpr int SLICE_US = 30000;
constexpr int POLL_MS = 4;

typedef enum
{
  STEP_DONE,
  STEP_AGAIN,
  STEP_WAITING, /* for a layer's worker */
  STEP_FAILED,
} StepResult;

typedef struct _Print Print;

/* What comes next: on the main thread or, for a file, on a worker and without the printer. */
typedef StepResult (*Step) (AliPrinter *self, Print *print, GError **error);

struct _Print
{
  AliPage page;
  char *path;
  AliPictureInfo info;
  gboolean replaces;
  AliCamera camera;
  AliDecorations *decorations;
  AliPicture *picture;
  cairo_surface_t *band; /* all of the picture, if that stays in memory */
  cairo_t *cr;           /* in the camera's pixels, for what lies on top */

  Step step;
  int tile_width, tile_height, margin;
  int x, y; /* of the tile in hand */
  const AliLabels *labels;
  guint n_labels_drawn;
};

struct _AliPrinter
{
  GObject parent_instance;

  AliMap *map;
  AliCanvas *canvas;
  gboolean has_drawn;
  AliLabeler *labeler;
  GTask *task; /* under way */
  double progress;
};

G_DEFINE_FINAL_TYPE (AliPrinter, ali_printer, G_TYPE_OBJECT)

static void
free_print (gpointer data)
{
  Print *print = data;

  g_clear_pointer (&print->cr, cairo_destroy);
  g_clear_pointer (&print->band, cairo_surface_destroy);
  g_clear_pointer (&print->picture, ali_picture_free);
  g_clear_pointer (&print->decorations, ali_decorations_free);
  g_clear_pointer (&print->info.crs, ali_crs_unref);
  ali_page_clear (&print->page);
  g_free (print->path);
  g_free (print);
}

static int
count_rows (const Print *print)
{
  return MIN (print->tile_height, print->camera.height - print->y);
}

static int
get_band_top (const Print *print)
{
  return print->path != NULL ? print->y : 0;
}

static StepResult draw_tile (AliPrinter *self, Print *print, GError **error);

static StepResult
go_on (Print *print, Step step)
{
  print->step = step;
  return STEP_AGAIN;
}

static StepResult
finish_file (AliPrinter *self, Print *print, GError **error)
{
  gboolean is_finished = ali_picture_finish (print->picture, error);

  g_clear_pointer (&print->picture, ali_picture_free);
  return is_finished ? STEP_DONE : STEP_FAILED;
}

static StepResult
next_band (AliPrinter *self, Print *print, GError **error)
{
  print->x = 0;
  print->y += count_rows (print);
  if (print->y < print->camera.height)
    return go_on (print, draw_tile);
  return print->path != NULL ? go_on (print, finish_file) : STEP_DONE;
}

static StepResult
write_band (AliPrinter *self, Print *print, GError **error)
{
  cairo_surface_flush (print->band);
  return ali_picture_add_rows (print->picture, cairo_image_surface_get_data (print->band), count_rows (print), error)
             ? go_on (print, next_band)
             : STEP_FAILED;
}

static gboolean
has_overlay (const Print *print)
{
  return print->picture != NULL && ali_picture_get_overlay (print->picture) != NULL;
}

/* A label that would be cut off or partly covered is better left out. An overlay gets each with its first band. */
static gboolean
wants_label (const Print *print, const AliLabel *label)
{
  return ali_box_contains ((AliBox){ 0, 0, print->camera.width, print->camera.height }, label->box) &&
         !ali_decorations_touch (print->decorations, label->box) &&
         (!has_overlay (print) || (label->box.y0 >= print->y && label->box.y0 < print->y + count_rows (print)));
}

static StepResult
draw_labels (AliPrinter *self, Print *print, GError **error)
{
  gint64 deadline = g_get_monotonic_time () + SLICE_US;

  while (print->n_labels_drawn < print->labels->labels->len)
    {
      const AliLabel *label = &g_array_index (print->labels->labels, AliLabel, print->n_labels_drawn++);

      if (wants_label (print, label))
        ali_labels_draw (print->labels, label, print->cr);
      if (g_get_monotonic_time () > deadline)
        return STEP_AGAIN;
    }
  if (!has_overlay (print) || print->y == 0)
    ali_decorations_draw (print->decorations, print->cr);
  g_clear_pointer (&print->cr, cairo_destroy);
  return go_on (print, print->path != NULL ? write_band : next_band);
}

static StepResult
place_labels (AliPrinter *self, Print *print, GError **error)
{
  AliBox band = { 0, print->y, print->camera.width, print->y + count_rows (print) };

  print->labels = ali_labeler_place (self->labeler, &print->camera, band, g_get_monotonic_time () + SLICE_US);
  if (print->labels->is_hurried)
    return STEP_AGAIN;
  print->n_labels_drawn = 0;
  if (has_overlay (print))
    print->cr = cairo_reference (ali_picture_get_overlay (print->picture));
  else
    {
      print->cr = cairo_create (print->band);
      cairo_translate (print->cr, 0, -get_band_top (print));
      cairo_rectangle (print->cr, band.x0, band.y0, band.x1 - band.x0, band.y1 - band.y0);
      cairo_clip (print->cr);
    }
  return go_on (print, draw_labels);
}

static AliCamera
get_tile_camera (const Print *print)
{
  AliCamera camera = print->camera;

  if (print->tile_width == camera.width && print->tile_height == camera.height)
    return camera;
  camera.center = ali_camera_to_map (
      &camera, (AliPoint){ print->x + print->tile_width / 2.0, print->y + print->tile_height / 2.0 });
  camera.width = print->tile_width + 2 * print->margin;
  camera.height = print->tile_height + 2 * print->margin;
  return camera;
}

static void
copy_tile (Print *print, const guint8 *pixels, int stride)
{
  int width = MIN (print->tile_width, print->camera.width - print->x);
  guint32 *band;

  cairo_surface_flush (print->band);
  band = (guint32 *) cairo_image_surface_get_data (print->band);
  for (int row = 0; row < count_rows (print); row++)
    {
      const guint8 *from = pixels + ((gsize) (row + print->margin) * stride + print->margin) * 4;
      guint32 *to = band + (gsize) (print->y - get_band_top (print) + row) * print->camera.width + print->x;

      for (int i = 0; i < width; i++, from += 4)
        to[i] = 0xff000000U | from[0] << 16 | from[1] << 8 | from[2];
    }
  cairo_surface_mark_dirty (print->band);
}

/* The painters of @renderer never learn of a selection, since there is none whenever they look. */
static gboolean
draw_unselected (AliMap *map, AliRenderer *renderer, AliFrameState *state, GError **error)
{
  guint n_layers = ali_map_count_layers (map);
  g_autofree AliBitset **selections = g_new0 (AliBitset *, n_layers);
  gboolean is_drawn;

  for (guint i = 0; i < n_layers; i++)
    {
      gpointer layer = ali_map_get_layer (map, i);

      if (!ALI_IS_FEATURE_LAYER (layer) || ali_feature_layer_get_selection (layer)->count == 0)
        continue;
      selections[i] = ali_bitset_new (ali_feature_layer_get_selection (layer)->size);
      ali_feature_layer_swap_selection (layer, &selections[i]);
    }
  is_drawn = ali_renderer_draw (renderer, g_get_monotonic_time () + 5 * (gint64) SLICE_US, state, error);
  for (guint i = 0; i < n_layers; i++)
    if (selections[i] != NULL)
      {
        ali_feature_layer_swap_selection (ALI_FEATURE_LAYER (ali_map_get_layer (map, i)), &selections[i]);
        ali_bitset_free (selections[i]);
      }
  return is_drawn;
}

static StepResult
draw_tile (AliPrinter *self, Print *print, GError **error)
{
  AliRenderer *host = ali_canvas_acquire (self->canvas, error);
  AliCamera camera = get_tile_camera (print);
  AliRenderer *renderer = host != NULL ? ali_renderer_begin_print (host, &camera, error) : NULL;
  g_autofree guint8 *pixels = NULL;
  AliFrameState state;

  if (renderer == NULL)
    return STEP_FAILED;
  self->has_drawn = TRUE;
  if (!draw_unselected (self->map, renderer, &state, error))
    return STEP_FAILED;
  if (state != ALI_FRAME_COMPLETE)
    return state == ALI_FRAME_ROUGH ? STEP_AGAIN : STEP_WAITING;
  pixels = ali_renderer_read_picture (renderer);
  copy_tile (print, pixels, camera.width);
  print->x += print->tile_width;
  self->progress =
      (print->y + count_rows (print) * fmin ((double) print->x / print->camera.width, 1)) / print->camera.height;
  return print->x < print->camera.width ? STEP_AGAIN : go_on (print, place_labels);
}

static StepResult
open_file (AliPrinter *self, Print *print, GError **error)
{
  g_autofree char *name = g_filename_display_basename (print->path);

  if (!print->replaces && g_file_test (print->path, G_FILE_TEST_EXISTS))
    g_set_error (error, ALI_ERROR, ALI_ERROR_EXISTS, _ ("“%s” exists already."), name);
  else
    print->picture = ali_picture_new (print->path, &print->info, error);
  return print->picture != NULL ? go_on (print, draw_tile) : STEP_FAILED;
}

/* The printers of one canvas take turns. */
static StepResult
await_layers (AliPrinter *self, Print *print, GError **error)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_layer_get_visible (ali_map_get_layer (self->map, i)) &&
        ali_layer_is_loading (ali_map_get_layer (self->map, i)))
      return STEP_WAITING;
  if (!g_object_replace_data (G_OBJECT (self->canvas), "printer", NULL, self, NULL, NULL))
    return STEP_WAITING;
  print->decorations = ali_decorations_new (&print->page, self->map, &print->camera);
  return go_on (print, print->path != NULL ? open_file : draw_tile);
}

static gboolean take_step (gpointer data);

/* Takes over @error. */
static void
follow_step (AliPrinter *self, StepResult result, GError *error)
{
  g_autoptr (GTask) task = NULL;
  AliRenderer *host;
  Print *print = g_task_get_task_data (self->task);

  if (result == STEP_AGAIN || result == STEP_WAITING)
    {
      g_timeout_add_full (G_PRIORITY_DEFAULT_IDLE, result == STEP_WAITING ? POLL_MS : 0, take_step, self, NULL);
      return;
    }
  task = g_steal_pointer (&self->task);
  g_clear_pointer (&print->cr, cairo_destroy);
  g_clear_pointer (&print->picture, ali_picture_free);
  host = g_object_replace_data (G_OBJECT (self->canvas), "printer", self, NULL, NULL, NULL) && self->has_drawn
             ? ali_canvas_acquire (self->canvas, NULL)
             : NULL;
  if (host != NULL)
    {
      ali_renderer_end_print (host);
      /* The canvas may have missed a change. */
      g_signal_emit_by_name (self->map, "view-changed");
    }
  if (result == STEP_FAILED)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}

static void
work (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Print *print = data;
  GError *error = NULL;
  StepResult result = print->step (NULL, print, &error);

  if (result == STEP_FAILED)
    g_task_return_error (task, error);
  else
    g_task_return_int (task, result);
}

static void
on_worked (GObject *source, GAsyncResult *outcome, gpointer self)
{
  GError *error = NULL;
  gssize result = g_task_propagate_int (G_TASK (outcome), &error);

  follow_step (ALI_PRINTER (self), error != NULL ? STEP_FAILED : (StepResult) result, error);
}

static gboolean
take_step (gpointer data)
{
  AliPrinter *self = data;
  Print *print = g_task_get_task_data (self->task);
  GError *error = NULL;

  if (g_cancellable_set_error_if_cancelled (g_task_get_cancellable (self->task), &error))
    follow_step (self, STEP_FAILED, error);
  else if (print->step == open_file || print->step == write_band || print->step == finish_file)
    {
      /* A worker may drop the last reference to this, and must not be the one to finalise the printer. */
      g_autoptr (GTask) task = g_task_new (NULL, NULL, on_worked, self);

      g_task_set_task_data (task, print, NULL);
      g_task_run_in_thread (task, work);
    }
  else
    {
      StepResult result = print->step (self, print, &error);

      follow_step (self, result, error);
    }
  return G_SOURCE_REMOVE;
}

static gboolean
describe_file (AliPrinter *self, Print *print, GError **error)
{
  const AliCamera *camera = &print->camera;
  AliCrs *crs = ali_map_get_crs (self->map);

  if (!ali_picture_format_for_path (print->path, &print->info.format, error) ||
      !ali_page_check_format (self->map, print->info.format, error))
    return FALSE;
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_is_same_file (ali_layer_get_path (ali_map_get_layer (self->map, i)), print->path))
      return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” exists there and is open. Choose another name."),
                       ali_layer_get_name (ali_map_get_layer (self->map, i)));
  print->info = (AliPictureInfo){ print->info.format,
                                  camera->width,
                                  camera->height,
                                  print->page.dpi,
                                  print->page.title,
                                  crs != NULL ? ali_crs_ref (crs) : NULL,
                                  ali_camera_get_extent (camera) };
  return TRUE;
}

static void
shrink (AliCamera *camera, int size)
{
  double factor = (double) size / MAX (camera->width, camera->height);

  camera->width = (int) fmax (round (camera->width * factor), 1);
  camera->height = (int) fmax (round (camera->height * factor), 1);
  camera->pixel_size /= factor;
  camera->scale_factor *= factor;
}

static void
choose_tiles (Print *print, int size)
{
  const AliCamera *camera = &print->camera;

  print->tile_width = camera->width;
  print->tile_height = camera->height;
  if (ali_camera_is_tilted (camera) || MAX (camera->width, camera->height) <= size)
    return;
  print->margin = TILE_MARGIN;
  /* The window answers only between tiles, so those of a long export are small. */
  size = MIN (size, TILE_SIZE / 2);
  /* Of like size, since the last would cost as much as any. */
  print->tile_width = (int) ceil (camera->width / ceil ((double) camera->width / size));
  print->tile_height =
      (int) ceil (camera->height / ceil ((double) camera->height / MIN (size, BAND_PIXELS / camera->width)));
}

static gboolean
prepare (AliPrinter *self, Print *print, const AliPrintRequest *request, GError **error)
{
  const AliCamera *camera = &print->camera;

  if (self->task != NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The map is being exported already."));
  if (ali_map_need_active (self->map, error) == NULL ||
      !ali_page_get_camera (&print->page, self->map, &print->camera, error) ||
      (print->path != NULL && !describe_file (self, print, error)))
    return FALSE;
  if (request->preview_size > 0)
    shrink (&print->camera, request->preview_size);
  if (print->path == NULL && MAX (camera->width, camera->height) > LARGEST_IMAGE)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A picture of more than %d pixels each way has to go into a file."),
                     LARGEST_IMAGE);
  choose_tiles (print, request->tile_size > 0 ? request->tile_size : TILE_SIZE);
  print->band = cairo_image_surface_create (CAIRO_FORMAT_ARGB32, camera->width,
                                            print->path != NULL ? print->tile_height : camera->height);
  return cairo_surface_status (print->band) == CAIRO_STATUS_SUCCESS ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("There is not enough memory for a picture of that size."));
}

void
ali_printer_print_async (AliPrinter *self, const AliPrintRequest *request, GCancellable *cancellable,
                         GAsyncReadyCallback callback, gpointer user_data)
{
  g_autoptr (GTask) task = g_task_new (self, cancellable, callback, user_data);
  Print *print = g_new0 (Print, 1);
  GError *error = NULL;

  print->path = request->path != NULL ? g_canonicalize_filename (request->path, NULL) : NULL;
  print->replaces = request->replaces;
  print->step = await_layers;
  ali_settings_copy (ali_page_schema, &print->page, request->page);
  g_task_set_task_data (task, print, free_print);
  /* Once the file is in place, it is too late to cancel. */
  g_task_set_check_cancellable (task, FALSE);
  if (!prepare (self, print, request, &error))
    {
      g_task_return_error (task, error);
      return;
    }
  self->task = g_steal_pointer (&task);
  self->progress = 0;
  follow_step (self, STEP_AGAIN, NULL);
}

gboolean
ali_printer_print_finish (AliPrinter *self, GAsyncResult *result, cairo_surface_t **image, GError **error)
{
  const Print *print = g_task_get_task_data (G_TASK (result));

  if (!g_task_propagate_boolean (G_TASK (result), error))
    return FALSE;
  if (print->path == NULL)
    *image = cairo_surface_reference (print->band);
  return TRUE;
}

double
ali_printer_get_progress (AliPrinter *self)
{
  return self->progress;
}

static void
ali_printer_finalize (GObject *object)
{
  AliPrinter *self = ALI_PRINTER (object);
  AliRenderer *host = self->has_drawn ? ali_canvas_acquire (self->canvas, NULL) : NULL;

  if (host != NULL)
    ali_renderer_forget_print (host);
  ali_labeler_free (self->labeler);
  g_object_unref (self->canvas);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_printer_parent_class)->finalize (object);
}

static void
ali_printer_class_init (AliPrinterClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_printer_finalize;
}

static void
ali_printer_init (AliPrinter *self)
{
}

AliPrinter *
ali_printer_new (AliMap *map, AliCanvas *canvas)
{
  AliPrinter *self = g_object_new (ALI_TYPE_PRINTER, NULL);

  self->map = g_object_ref (map);
  self->canvas = g_object_ref (canvas);
  self->labeler = ali_labeler_new (map);
  return self;
}
