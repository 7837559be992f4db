/* Commands for layers that come from a server. */

#include "script/ali-script-private.h"

#include "app/ali-base-map.h"
#include "app/ali-reloader.h"

static gboolean
add (AliScript *script, const AliService *service, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GPtrArray) layers = NULL;

  if (!ali_service_check (service, error))
    return FALSE;
  ali_add_base_map_async (script->editor, service, ali_script_keep_result, &result);
  layers = ali_opener_open_finish (ali_editor_get_opener (script->editor), ali_script_wait (&result), error);
  return layers != NULL && ali_script_reply_layers (script);
}

static gboolean
add_openstreetmap (AliScript *script, const AliArguments *arguments, GError **error)
{
  return add (script, &ali_openstreetmap, error);
}

static gboolean
add_base_map (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliService service =
      ali_service_intern ((AliService){ ali_arguments_word (arguments, 0), ali_arguments_option (arguments, "--layers"),
                                        ali_arguments_option (arguments, "--attribution") });

  return ali_parse_count (ali_arguments_option (arguments, "--max-zoom"), 1, ALI_SERVICE_MAX_ZOOM, &service.max_zoom,
                          error) &&
         add (script, &service, error);
}

static gboolean
connect_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  g_autoptr (GAsyncResult) result = NULL;

  if (layer == NULL)
    return FALSE;
  if (!ali_layer_awaits_consent (layer))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is no base map that waits to be connected."),
                     ali_layer_get_name (layer));
  ali_connect_async (script->editor, layer, ali_script_keep_result, &result);
  return ali_reload_finish (ali_script_wait (&result), error);
}

const AliScriptCommand ali_base_map_commands[] = {
  { "base-map openstreetmap", "", add_openstreetmap },
  { "base-map", "ADDRESS [--layers NAMES] [--attribution TEXT] [--max-zoom N]", add_base_map },
  { "connect", "", connect_layer },
  { NULL },
};
