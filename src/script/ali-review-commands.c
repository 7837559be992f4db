/* Commands that look at features and edits, and change neither. */

#include "script/ali-script-private.h"

#include "edit/ali-check.h"
#include "edit/ali-tracer.h"
#include "geo/ali-wkt.h"
#include "io/ali-feature-text.h"
#include "map/ali-query.h"

static AliVectorLayer *
get_active (AliScript *script, GError **error)
{
  return ali_script_get_vectors (ali_map_need_active (script->map, error), error);
}

static gboolean
copy (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *format = ali_arguments_option (arguments, "--as"), *loss = NULL;
  AliVectorLayer *layer = get_active (script, error);
  const AliBitset *rows = layer != NULL ? ali_query_selection (ALI_FEATURE_LAYER (layer), error) : NULL;
  g_autoptr (AliFeatures) features = rows != NULL ? ali_features_new_from_layer (layer, rows) : NULL;
  g_autofree char *text = NULL;

  if (features == NULL)
    return FALSE;
  if (format != NULL && !g_str_equal (format, "wkt") && !g_str_equal (format, "geojson"))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a format to copy in. Use wkt or geojson."), format);
  if (format != NULL)
    {
      text = g_str_equal (format, "wkt") ? ali_features_to_wkt (features)
                                         : ali_features_to_geojson (features, &loss, error);
      if (text == NULL)
        return FALSE;
      ali_json_add_text (script->reply, "text", text);
    }
  if (loss != NULL)
    ali_layer_warn (ALI_LAYER (layer), "%s", loss);
  ali_json_add (script->reply, "count", ALI_INTEGER (rows->count));
  g_clear_pointer (&script->copied, ali_features_unref);
  script->copied = g_steal_pointer (&features);
  return TRUE;
}

static gboolean
measure (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  const char *wkt = ali_arguments_word (arguments, 0);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autoptr (AliShape) shape = layer != NULL && wkt != NULL ? ali_wkt_parse (wkt, error) : NULL;
  g_autoptr (GBytes) wkb = shape != NULL ? ali_shape_encode (shape) : NULL;
  const AliBitset *rows = layer != NULL && wkt == NULL && get_active (script, error) != NULL
                              ? ali_query_selection (ALI_FEATURE_LAYER (layer), error)
                              : NULL;
  AliMeasure total;

  if (wkb == NULL && rows == NULL)
    return FALSE;
  if (wkb != NULL)
    ali_outline_set_shape (outline, ali_wkb_from_bytes (wkb));
  total = rows != NULL ? ali_query_measure (ALI_FEATURE_LAYER (layer), rows)
                       : ali_measure_on_ground (ali_layer_get_crs (layer), outline);
  ali_json_add (script->reply, "length", ALI_REAL (total.length));
  ali_json_add (script->reply, "area", ALI_REAL (total.area));
  return TRUE;
}

static gboolean
trace (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);
  g_autoptr (GArray) route = NULL, coords = ali_coords_new ();
  g_autoptr (AliTracer) tracer = NULL;
  g_autoptr (AliShape) line = NULL;
  g_autoptr (GBytes) wkb = NULL;
  g_autofree char *wkt = NULL;
  AliSnap ends[2];

  ali_map_flatten (script->map);
  for (guint i = 0; i < G_N_ELEMENTS (ends); i++)
    {
      AliPoint position;

      if (layer == NULL || !ali_arguments_point (arguments, 2 * i, &position, error))
        return FALSE;
      ends[i] =
          ali_editor_snap (script->editor, ali_camera_to_pixel (ali_map_get_camera (script->map), position), NULL);
    }
  tracer = ali_tracer_new (script->map, ends, 1, error);
  route = tracer != NULL ? ali_tracer_route (tracer, &ends[1]) : NULL;
  if (route == NULL)
    return tracer != NULL &&
           ali_fail (error, ALI_ERROR_REFUSED, _ ("No lines or borders in view lead from one place to the other."));
  g_array_append_val (g_array_prepend_val (route, ends[0]), ends[1]);
  ali_snaps_in_layer ((const AliSnap *) route->data, route->len, layer, coords);
  line = ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (coords, 0), coords->len);
  line->ordinates =
      ALI_IS_VECTOR_LAYER (layer) ? ali_vector_layer_get_shape_type (ALI_VECTOR_LAYER (layer))->ordinates : 0;
  wkb = ali_shape_encode (line);
  wkt = ali_wkt_from_wkb (ali_wkb_from_bytes (wkb));
  ali_json_add_text (script->reply, "wkt", wkt);
  return TRUE;
}

static void
describe_problem (GString *reply, const AliProblem *problem, AliLayer *layer)
{
  static const char *const kinds[] = { "invalid", "overlap", "gap" };
  AliPoint position = ali_transform_forward (ali_layer_get_transform (layer), problem->place);
  g_autofree char *wkt = problem->area != NULL ? ali_wkt_from_wkb (ali_wkb_from_bytes (problem->area)) : NULL;

  ali_json_open (reply, NULL, '{');
  ali_json_add_text (reply, "kind", kinds[problem->kind]);
  ali_json_open (reply, "fids", '[');
  for (guint i = 0; i < problem->n_fids; i++)
    ali_json_add (reply, NULL, ALI_INTEGER (problem->fids[i]));
  ali_json_close (reply, ']');
  ali_json_add (reply, "x", ALI_REAL (position.x));
  ali_json_add (reply, "y", ALI_REAL (position.y));
  ali_json_add_text (reply, wkt != NULL ? "wkt" : "reason", wkt != NULL ? wkt : problem->reason);
  ali_json_close (reply, '}');
}

static gboolean
check (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliVectorLayer) layer = NULL;
  g_autoptr (GAsyncResult) result = NULL;
  g_autoptr (GArray) problems = NULL;
  AliProgress progress = { 0 };

  if (!g_set_object (&layer, get_active (script, error)))
    return FALSE;
  ali_check_layer_async (layer, &progress, ali_script_keep_result, &result);
  problems = ali_check_layer_finish (ali_script_wait (&result), error);
  if (problems == NULL)
    return FALSE;
  ali_json_open (script->reply, "problems", '[');
  for (guint i = 0; i < problems->len; i++)
    describe_problem (script->reply, &g_array_index (problems, AliProblem, i), ALI_LAYER (layer));
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
list_changes (AliScript *script, const AliArguments *arguments, GError **error)
{
  static const char *const keys[] = { [ALI_ROW_ADDED] = "added",
                                      [ALI_ROW_CHANGED] = "changed",
                                      [ALI_ROW_DELETED] = "deleted" };
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  g_autoptr (AliBitset) rows = layer != NULL ? ali_feature_layer_list_unsaved (layer) : NULL;

  for (AliRowChange change = ALI_ROW_ADDED; rows != NULL && change <= ALI_ROW_DELETED; change++)
    {
      ali_json_open (script->reply, keys[change], '[');
      ALI_BITSET_FOREACH (row, rows)
        if (ali_feature_layer_get_change (layer, row) == change)
          ali_json_add (script->reply, NULL, ALI_INTEGER (ali_feature_layer_get_fid (layer, row)));
      ali_json_close (script->reply, ']');
    }
  return rows != NULL;
}

const AliScriptCommand ali_review_commands[] = {
  { "copy", "[--as FORMAT]", copy }, { "measure", "[WKT]", measure },
  { "trace", "X Y X2 Y2", trace },   { "check", "", check },
  { "changes", "", list_changes },   { NULL },
};
