/* Commands that make a new layer, or bring back what a crash has left. */

#include "script/ali-script-private.h"

#include "app/ali-layer-maker.h"
#include "app/ali-recovery.h"

static gboolean
finish_layer (AliScript *script, GAsyncResult *const *result, GError **error)
{
  if (!ali_add_layer_finish (ali_script_wait (result), error))
    return FALSE;
  ali_json_open (script->reply, "layers", '[');
  if (ali_map_get_active (script->map) != NULL)
    ali_script_describe_layer (script, ali_map_get_active (script->map));
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
add_layer (AliScript *script, AliLayer *layer, const char *path, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;

  ali_add_layer_async (script->editor, layer, path, ali_script_keep_result, &result);
  return finish_layer (script, &result, error);
}

/* @layer is NULL for a scratch layer. */
static gboolean
recover_for (AliScript *script, AliFeatureLayer *layer, const AliArguments *arguments, GError **error)
{
  AliJournal *journal = ali_find_lost_edits (ALI_LAYER (layer));
  g_autoptr (GAsyncResult) result = NULL;
  guint n_steps;

  if (journal == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There are no edits to recover."));
  if (ali_arguments_option (arguments, "--discard") != NULL)
    ali_journal_discard (journal);
  else if (layer == NULL || ali_arguments_option (arguments, "--as-layer") != NULL)
    {
      ali_recover_as_layer_async (script->editor, journal, ali_script_keep_result, &result);
      return finish_layer (script, &result, error);
    }
  else if (ali_reapply (script->editor, layer, journal, &n_steps, error))
    ali_json_add (script->reply, "count", ALI_INTEGER (n_steps));
  else
    return FALSE;
  return TRUE;
}

static gboolean
recover (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  if (ali_arguments_option (arguments, "--as-layer") != NULL && layer != NULL &&
      ali_script_get_vectors (ALI_LAYER (layer), error) == NULL)
    return FALSE;
  return layer != NULL && recover_for (script, layer, arguments, error);
}

static gboolean
recover_scratch (AliScript *script, const AliArguments *arguments, GError **error)
{
  return recover_for (script, NULL, arguments, error);
}

static gboolean
define_field (AliTable *fields, const char *definition, GError **error)
{
  g_auto (GStrv) halves = g_strsplit (definition, "=", 2);
  char *colon = halves[0] != NULL ? strrchr (halves[0], ':') : NULL;
  AliFieldType type;

  if (colon == NULL)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a field such as name:text or floors:integer=1."),
                     definition);
  *colon = '\0';
  return ali_field_type_parse (colon + 1, &type, error) && ali_define_field (fields, halves[0], type, halves[1], error);
}

static gboolean
new_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *definition = ali_arguments_option (arguments, "--crs");
  g_autoptr (AliCrs) crs = definition != NULL ? ali_crs_new (definition, error) : NULL;
  g_autoptr (AliTable) fields = ali_table_new ();
  g_autoptr (AliLayer) layer = NULL;
  AliShapeType type;

  if ((definition != NULL && crs == NULL) || !ali_shape_type_parse (ali_arguments_word (arguments, 1), &type, error))
    return FALSE;
  for (guint i = 2; i < arguments->words->len; i++)
    if (!define_field (fields, ali_arguments_word (arguments, i), error))
      return FALSE;
  layer = ali_empty_layer_new (ali_arguments_word (arguments, 0), &type,
                               crs != NULL ? crs : ali_map_get_crs (script->map), fields, error);
  return layer != NULL && add_layer (script, layer, ali_arguments_option (arguments, "--file"), error);
}

static gboolean
analyse (AliScript *script, const AliArguments *arguments, AliAnalysis analysis, GError **error)
{
  g_autoptr (AliLayer) layer = NULL;

  analysis.input = ali_script_get_vectors (ali_map_need_active (script->map, error), error);
  if (analysis.input == NULL)
    return FALSE;
  if (analysis.kind <= ALI_ANALYSIS_JOIN)
    {
      analysis.other =
          ali_script_get_vectors (ali_map_find_layer (script->map, ali_arguments_word (arguments, 0), error), error);
      if (analysis.other == NULL)
        return FALSE;
    }
  if (ali_arguments_option (arguments, "--lossy") == NULL && ali_analysis_loses_arcs (&analysis))
    return ali_fail_for_losses (ALI_EXTRA_ARCS, error);
  layer = ali_analysis_layer_new (&analysis, error);
  return layer != NULL && add_layer (script, layer, NULL, error);
}

static gboolean
clip (AliScript *script, const AliArguments *arguments, GError **error)
{
  return analyse (script, arguments, (AliAnalysis){ ALI_ANALYSIS_CLIP }, error);
}

static gboolean
intersect (AliScript *script, const AliArguments *arguments, GError **error)
{
  return analyse (script, arguments, (AliAnalysis){ ALI_ANALYSIS_INTERSECT }, error);
}

static gboolean
join (AliScript *script, const AliArguments *arguments, GError **error)
{
  return analyse (script, arguments, (AliAnalysis){ ALI_ANALYSIS_JOIN }, error);
}

static gboolean
dissolve (AliScript *script, const AliArguments *arguments, GError **error)
{
  return analyse (script, arguments, (AliAnalysis){ ALI_ANALYSIS_DISSOLVE, .field = ali_arguments_word (arguments, 0) },
                  error);
}

static gboolean
buffer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliAnalysis analysis = { ALI_ANALYSIS_BUFFER };

  return ali_parse_number (ali_arguments_word (arguments, 0), &analysis.distance, error) &&
         analyse (script, arguments, analysis, error);
}

const AliScriptCommand ali_scratch_commands[] = {
  { "new", "NAME TYPE [FIELD…] [--crs CRS] [--file PATH]", new_layer },
  { "clip", "LAYER [--lossy]", clip },
  { "intersect", "LAYER [--lossy]", intersect },
  { "join-by-location", "LAYER", join },
  { "dissolve", "[FIELD] [--lossy]", dissolve },
  { "buffer", "DISTANCE [--lossy]", buffer },
  { "recover", "[--as-layer] [--discard]", recover },
  { "recover scratch", "[--discard]", recover_scratch },
  { NULL },
};
