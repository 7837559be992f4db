/* Its options stand for the commands of a short script. */

#include "script/ali-render-main.h"
#include "map/ali-placement.h"

#include "app/ali-offscreen-canvas.h"
#include "io/ali-project-file.h"
#include "script/ali-print-commands.h"

constexpr int EXIT_USAGE = 2;

/* In the pixels of symbols, without --size. */
constexpr int USUAL_WIDTH = 1280;
constexpr int USUAL_HEIGHT = 800;

typedef struct
{
  char *output, *size, *dpi, *title, *subtitle, *extent, *crs, *labels;
  gboolean has_legend, has_scale_bar;
  GStrv files;

  AliPage page;
  GStrv sides; /* of the extent */
} Options;

static void
clear_options (Options *self)
{
  char *texts[] = { self->output,   self->size,   self->dpi, self->title,
                    self->subtitle, self->extent, self->crs, self->labels };

  for (gsize i = 0; i < G_N_ELEMENTS (texts); i++)
    g_free (texts[i]);
  g_strfreev (self->files);
  g_strfreev (self->sides);
  ali_page_clear (&self->page);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Options, clear_options)

static gboolean
read_page (Options *self, GError **error)
{
  g_auto (GStrv) size = self->size != NULL ? g_strsplit_set (self->size, "xX", -1) : NULL;
  guint32 width = 0, height = 0;

  ali_settings_init (ali_page_schema, &self->page);
  if (self->dpi != NULL &&
      !ali_setting_parse (ali_settings_find (ali_page_schema, "dpi"), &self->page, self->dpi, error))
    return FALSE;
  if (size != NULL && g_strv_length (size) != 2)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give the size as in 1920x1080."));
  if (size != NULL && (!ali_parse_count (size[0], 1, ALI_PAGE_MAX_SIZE, &width, error) ||
                       !ali_parse_count (size[1], 1, ALI_PAGE_MAX_SIZE, &height, error)))
    return FALSE;
  self->page.width = size != NULL ? width : round (USUAL_WIDTH * self->page.dpi / ALI_SCREEN_DPI);
  self->page.height = size != NULL ? height : round (USUAL_HEIGHT * self->page.dpi / ALI_SCREEN_DPI);
  return TRUE;
}

static gboolean
read_options (Options *self, int argc, char **argv, GError **error)
{
  const GOptionEntry entries[] = {
    { "output", 'o', 0, G_OPTION_ARG_FILENAME, &self->output, N_ ("The .png, .tif or .pdf to write or replace"),
      N_ ("PICTURE") },
    { "size", 0, 0, G_OPTION_ARG_STRING, &self->size, N_ ("Its size in pixels"), N_ ("WxH") },
    { "dpi", 0, 0, G_OPTION_ARG_STRING, &self->dpi, N_ ("Its resolution, which scales symbols and labels"), "N" },
    { "extent", 0, 0, G_OPTION_ARG_STRING, &self->extent, N_ ("What to show, in the map’s CRS"),
      "XMIN,YMIN,XMAX,YMAX" },
    { "crs", 0, 0, G_OPTION_ARG_STRING, &self->crs, N_ ("The map’s coordinate system"), "CRS" },
    { "labels", 0, 0, G_OPTION_ARG_STRING, &self->labels, N_ ("Label the first layer of the last file"), "EXPR" },
    { "title", 0, 0, G_OPTION_ARG_STRING, &self->title, N_ ("Add a title"), N_ ("TEXT") },
    { "subtitle", 0, 0, G_OPTION_ARG_STRING, &self->subtitle, N_ ("Add a line below it"), N_ ("TEXT") },
    { "legend", 0, 0, G_OPTION_ARG_NONE, &self->has_legend, N_ ("Add a legend") },
    { "scale-bar", 0, 0, G_OPTION_ARG_NONE, &self->has_scale_bar, N_ ("Add a scale bar") },
    { G_OPTION_REMAINING, 0, 0, G_OPTION_ARG_FILENAME_ARRAY, &self->files, NULL, N_ ("FILE…") },
    G_OPTION_ENTRY_NULL,
  };
  g_autoptr (GOptionContext) context = g_option_context_new (NULL);
  AliPictureFormat format;

  g_set_prgname ("alidade render");
  g_option_context_set_summary (context, _ ("Draws a project, or files with the last on top, without a display."));
  g_option_context_add_main_entries (context, entries, GETTEXT_PACKAGE);
  if (!g_option_context_parse (context, &argc, &argv, error))
    return FALSE;
  if (self->files == NULL || self->output == NULL)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Name the files to draw, and the picture with -o."));
  self->sides = self->extent != NULL ? g_strsplit (self->extent, ",", -1) : NULL;
  if (self->sides != NULL && g_strv_length (self->sides) != 4)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Give the extent as four numbers with commas between them."));
  return ali_picture_format_for_path (self->output, &format, error) && read_page (self, error);
}

#define RUN(script, error, ...) ali_script_run_words (script, (char *[]){ __VA_ARGS__, NULL }, error)

static gboolean
open_files (AliScript *script, const Options *options, GError **error)
{
  for (char **file = options->files; *file != NULL; file++)
    {
      /* A name must not pass for an option. */
      g_autofree char *path = g_canonicalize_filename (*file, NULL);

      if (!RUN (script, error, "open", path))
        return FALSE;
    }
  return TRUE;
}

static void
show_all (AliMap *map)
{
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      box = ali_box_union (box, ali_layer_get_bounds (layer, NULL));
    }
  ali_map_show (map, NULL, box);
}

static gboolean
set_view (AliScript *script, const Options *options, GError **error)
{
  char **sides = options->sides;

  if (options->crs != NULL && !RUN (script, error, "crs", options->crs))
    return FALSE;
  if (sides != NULL)
    return RUN (script, error, "view", sides[0], sides[1], sides[2], sides[3]);
  if (!ali_is_project (options->files[0]))
    show_all (script->map);
  return TRUE;
}

static gboolean
render (AliScript *script, Options *options, GError **error)
{
  g_autoptr (GString) reply = g_string_new ("{"); /* that nobody reads */
  AliPage *page = &options->page;
  double factor = fmin (ALI_CAMERA_MAX_SIZE / fmax (page->width, page->height), 1);

  script->reply = reply;
  page->title = g_steal_pointer (&options->title);
  page->subtitle = g_steal_pointer (&options->subtitle);
  page->has_legend = options->has_legend;
  page->has_scale_bar = options->has_scale_bar;
  ali_map_resize (script->map, (int) round (page->width * factor), (int) round (page->height * factor),
                  factor * page->dpi / ALI_SCREEN_DPI);
  return open_files (script, options, error) &&
         (options->labels == NULL || RUN (script, error, "labels", options->labels)) &&
         set_view (script, options, error) && ali_script_print (script, page, options->output, TRUE, error);
}

static gboolean
render_alone (Options *options, GError **error)
{
  g_autoptr (AliEditor) editor = ali_editor_new ();
  g_autoptr (AliCanvas) canvas = ali_offscreen_canvas_new (ali_editor_get_map (editor));
  g_autoptr (AliScript) script = ali_script_new (editor, canvas, NULL);
  gboolean is_done = render (script, options, error);

  for (guint i = 0; i < script->warnings->len; i++)
    g_printerr ("alidade: %s\n", (const char *) script->warnings->pdata[i]);
  return is_done;
}

int
ali_render_main (int argc, char **argv)
{
  g_auto (Options) options = { 0 };
  g_autoptr (GError) error = NULL;
  int status = !read_options (&options, argc, argv, &error) ? EXIT_USAGE
               : !render_alone (&options, &error)           ? EXIT_FAILURE
                                                            : EXIT_SUCCESS;

  if (error != NULL)
    g_printerr ("alidade: %s\n", error->message);
  return status;
}
