#include "script/ali-script-private.h"

#include "app/ali-opener.h"
#include "map/ali-placement.h"

constexpr guint32 USUAL_RESULTS = 20;
constexpr guint32 MAX_RESULTS = 1000;

static gboolean
set_crs (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliCrs) crs = ali_crs_new (ali_arguments_word (arguments, 0), error);

  return crs != NULL && ali_map_set_crs (script->map, crs, error);
}

static gboolean
assign (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  g_autoptr (AliCrs) crs = layer != NULL ? ali_crs_new (ali_arguments_word (arguments, 0), error) : NULL;

  ali_script_settle (layer);
  return crs != NULL && ali_open_as_crs (script->map, layer, crs, error) && ali_script_reply_extent (script);
}

static gboolean
reply_systems (AliScript *script, const GPtrArray *infos)
{
  ali_json_open (script->reply, "systems", '[');
  for (guint i = 0; i < infos->len; i++)
    {
      const AliCrsInfo *info = infos->pdata[i];

      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "code", info->code);
      ali_json_add_text (script->reply, "name", info->name);
      ali_json_add_text (script->reply, "area", info->area);
      ali_json_add_text (script->reply, "unit", info->unit);
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
search (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) infos = ali_crs_infos_new ();
  guint32 limit = USUAL_RESULTS;

  if (!ali_parse_count (ali_arguments_option (arguments, "--limit"), 1, MAX_RESULTS, &limit, error))
    return FALSE;
  ali_catalog_search (infos, ali_arguments_word (arguments, 0), ali_map_get_whereabouts (script->map), limit);
  return reply_systems (script, infos);
}

static gboolean
suggest (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GPtrArray) infos = ali_crs_infos_new ();

  ali_catalog_suggest_local (infos, ali_map_get_whereabouts (script->map));
  ali_catalog_suggest_global (infos);
  return reply_systems (script, infos);
}

static gboolean
describe_shift (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  g_autofree char *warning = NULL;
  AliShift shift;

  if (layer == NULL)
    return FALSE;
  ali_script_settle (layer);
  shift = ali_map_find_shift (script->map, layer);
  warning = ali_shift_describe (&shift);
  ali_json_add (script->reply, "accuracy", shift.accuracy >= 0 ? ALI_REAL (shift.accuracy) : ALI_NULL);
  ali_json_add (script->reply, "ballpark", ALI_BOOLEAN (shift.is_ballpark));
  ali_json_add_text (script->reply, "grid", shift.missing_grid);
  ali_json_add_text (script->reply, "message", warning);
  return TRUE;
}

const AliScriptCommand ali_crs_commands[] = {
  { "crs assign", "CRS", assign }, { "crs search", "TEXT [--limit N]", search },
  { "crs suggest", "", suggest },  { "crs shift", "", describe_shift },
  { "crs", "CRS", set_crs },       { NULL },
};
