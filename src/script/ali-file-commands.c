/* Commands that read and write files. */

#include "script/ali-script-private.h"

#include "app/ali-exporter.h"
#include "app/ali-reloader.h"
#include "map/ali-stand-in.h"

static gboolean
parse_sheet_options (const AliArguments *arguments, AliSheetOptions *options, GError **error)
{
  guint separator, mark, order;
  guint32 line = 0;

  if (!ali_parse_choice (arguments, "--separator", (const char *[]){ "", "comma", "semicolon", "tab", "bar", NULL },
                         &separator, error) ||
      !ali_parse_choice (arguments, "--decimal", (const char *[]){ "", "point", "comma", NULL }, &mark, error) ||
      !ali_parse_choice (arguments, "--dates", (const char *[]){ "", "day-first", "month-first", NULL }, &order,
                         error) ||
      !ali_parse_count (ali_arguments_option (arguments, "--header"), 0, G_MAXINT32, &line, error))
    return FALSE;
  *options =
      (AliSheetOptions){ "\0,;\t|"[separator],
                         line == 0 && ali_arguments_option (arguments, "--header") != NULL ? ALI_SHEET_NO_HEADER : line,
                         ali_arguments_option (arguments, "--x"),
                         ali_arguments_option (arguments, "--y"),
                         ali_arguments_option (arguments, "--wkt"),
                         ali_arguments_option (arguments, "--no-geometry") != NULL,
                         "\0.,"[mark],
                         order == 0 ? ALI_DATES_UNKNOWN : ALI_DATES_YEAR_FIRST + order };
  return TRUE;
}

/* Leaves *@crs alone if the option was not given. */
static gboolean
parse_crs (const AliArguments *arguments, AliCrs **crs, GError **error)
{
  const char *definition = ali_arguments_option (arguments, "--crs");

  if (definition != NULL)
    *crs = ali_crs_new (definition, error);
  return definition == NULL || *crs != NULL;
}

static gboolean
open_as (AliScript *script, const AliArguments *arguments, GStrv tiles, GError **error)
{
  AliOpener *opener = ali_editor_get_opener (script->editor);
  AliOpenRequest request = { ali_arguments_word (arguments, 0), NULL, ali_arguments_option (arguments, "--encoding") };
  g_autoptr (AliCrs) crs = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) layers = NULL;

  if (!parse_crs (arguments, &crs, error) || !parse_sheet_options (arguments, &request.sheet, error))
    return FALSE;
  request.crs = crs;
  request.as_cloud = ali_arguments_option (arguments, "--cloud") != NULL;
  request.z = ali_arguments_option (arguments, "--z");
  request.tiles = tiles;
  ali_opener_open_async (opener, &request, ALI_STACK_ON_TOP, ali_script_keep_result, &result);
  layers = ali_opener_open_finish (opener, ali_script_wait (&result), error);
  if (layers == NULL)
    return FALSE;
  ali_json_open (script->reply, "layers", '[');
  for (guint i = 0; i < layers->len; i++)
    ali_script_describe_layer (script, g_ptr_array_index (layers, i));
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
open_file (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_is_project (ali_arguments_word (arguments, 0)) ? ali_script_open_project (script, arguments, error)
                                                            : open_as (script, arguments, NULL, error);
}

static gboolean
open_tiles (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autofree char **tiles = g_new0 (char *, arguments->words->len + 1);

  memcpy ((gpointer) tiles, (gconstpointer) arguments->words->pdata, arguments->words->len * sizeof *tiles);
  return open_as (script, arguments, tiles, error);
}

static gboolean
reload (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *active = ali_map_get_active (script->map);
  AliLayer *layer = ALI_IS_STAND_IN (active) ? active : ALI_LAYER (ali_script_get_features (script, error));
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  ali_reload_async (script->editor, layer, ali_arguments_option (arguments, "--discard") != NULL,
                    ali_script_keep_result, &result);
  if (!ali_reload_finish (ali_script_wait (&result), error))
    return FALSE;
  ali_script_settle (ali_map_get_active (script->map));
  return TRUE;
}

static gboolean
write_elsewhere (AliScript *script, const AliArguments *arguments, gboolean settles, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  g_autoptr (AliCrs) crs = NULL;
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL || !parse_crs (arguments, &crs, error))
    return FALSE;
  ali_export_layer_async (script->map, layer,
                          &(AliExportRequest){ ali_arguments_word (arguments, 0), crs,
                                               ali_arguments_option (arguments, "--selected") != NULL,
                                               ali_arguments_option (arguments, "--replace") != NULL,
                                               ali_arguments_option (arguments, "--lossy") != NULL,
                                               .settles = settles },
                          ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

static gboolean
save (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) layers = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (GAsyncResult) result = NULL;
  AliFeatureLayer *layer;

  if (ali_arguments_word (arguments, 0) != NULL)
    return write_elsewhere (script, arguments, TRUE, error);
  layer = ali_script_get_features (script, error);
  if (layer == NULL)
    return FALSE;
  if (ali_layer_get_path (ALI_LAYER (layer)) == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is a scratch layer. Name a file to save it in."),
                     ali_layer_get_name (ALI_LAYER (layer)));
  g_ptr_array_add (layers, g_object_ref (layer));
  ali_save_layers_async (script->map, layers, ali_script_keep_result, &result);
  return ali_save_finish (ali_script_wait (&result), error);
}

static gboolean
export_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  return write_elsewhere (script, arguments, FALSE, error);
}

const AliScriptCommand ali_file_commands[] = {
  { "open",
    "PATH [--crs CRS] [--encoding NAME] [--separator NAME] [--header LINE] [--x COLUMN] [--y COLUMN] [--wkt COLUMN] "
    "[--no-geometry] [--decimal MARK] [--dates ORDER] [--cloud] [--z COLUMN]",
    open_file },
  { "open-tiles", "PATH… [--crs CRS]", open_tiles },
  { "reload", "[--discard]", reload },
  { "save", "[PATH] [--replace]", save },
  { "export", "PATH [--selected] [--crs CRS] [--replace] [--lossy]", export_layer },
  { NULL },
};
