/* Commands that export the map. */

#include "script/ali-print-commands.h"

#include "app/ali-printer.h"

gboolean
ali_script_print (AliScript *self, const AliPage *page, const char *path, gboolean replaces, GError **error)
{
  g_autoptr (AliPrinter) printer = ali_printer_new (self->map, self->canvas);
  g_autoptr (GAsyncResult) result = NULL;

  ali_printer_print_async (printer, &(AliPrintRequest){ page, path, replaces }, NULL, ali_script_keep_result, &result);
  return ali_printer_print_finish (printer, ali_script_wait (&result), NULL, error);
}

static gboolean
export_map (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_auto (AliPage) page = { 0 };
  AliCamera camera;

  ali_settings_init (ali_page_schema, &page);
  page.has_legend = ali_arguments_option (arguments, "--legend") != NULL;
  page.has_scale_bar = ali_arguments_option (arguments, "--scale-bar") != NULL;
  if (!ali_arguments_settings (arguments, ali_page_schema, &page, error) ||
      !ali_page_get_camera (&page, script->map, &camera, error) ||
      !ali_script_print (script, &page, ali_arguments_word (arguments, 0),
                         ali_arguments_option (arguments, "--replace") != NULL, error))
    return FALSE;
  ali_json_add (script->reply, "width", ALI_INTEGER (camera.width));
  ali_json_add (script->reply, "height", ALI_INTEGER (camera.height));
  return TRUE;
}

const AliScriptCommand ali_print_commands[] = {
  { "export-map",
    "PATH [--width PIXELS] [--height PIXELS] [--dpi N] [--title TEXT] [--subtitle TEXT] [--legend] [--scale-bar] "
    "[--replace]",
    export_map },
  { NULL },
};
