/* Commands that find features and read them. */

#include "script/ali-script-private.h"

#include "app/ali-finder.h"
#include "app/ali-loop-finder.h"
#include "app/ali-pick.h"
#include "geo/ali-wkt.h"
#include "map/ali-query.h"
#include "map/ali-raster-layer.h"

void
ali_script_describe_row (GString *reply, AliFeatureLayer *layer, guint32 row)
{
  const AliTable *table = ali_feature_layer_get_table (layer);

  ali_json_add (reply, "fid", ALI_INTEGER (ali_feature_layer_get_fid (layer, row)));
  ali_json_open (reply, "attributes", '{');
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_json_add (reply, ali_table_field (table, i)->name, ali_column_get (ali_table_column (table, i), row));
  ali_json_close (reply, '}');
}

static void
describe_cell (GString *reply, AliRasterLayer *layer, AliPoint position)
{
  g_autoptr (GArray) values = ali_raster_layer_read_cell (layer, position);

  ali_json_open (reply, "values", '[');
  for (guint i = 0; values != NULL && i < values->len; i++)
    ali_json_add (reply, NULL, g_array_index (values, AliValue, i));
  ali_json_close (reply, ']');
}

static gboolean
read_pixel (AliScript *script, const AliArguments *arguments, AliPoint *pixel, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (script->map);
  guint32 x = 0, y = 0;
  gboolean read = ali_parse_count (ali_arguments_word (arguments, 0), 0, camera->width - 1, &x, error) &&
                  ali_parse_count (ali_arguments_word (arguments, 1), 0, camera->height - 1, &y, error);

  *pixel = ali_pixel_center ((AliPoint){ x, y });
  return read;
}

static gboolean
pick (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GArray) hits = NULL;
  AliPoint pixel;

  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    ali_script_settle (ali_map_get_layer (script->map, i));
  if (read_pixel (script, arguments, &pixel, error))
    hits = ali_pick (script->map, script->canvas, pixel, error);
  if (hits == NULL)
    return FALSE;
  ali_json_open (script->reply, "hits", '[');
  for (guint i = 0; i < hits->len; i++)
    {
      const AliHit *hit = &g_array_index (hits, AliHit, i);

      if (!ali_layer_check_loaded (hit->layer, error))
        return FALSE;
      ali_json_open (script->reply, NULL, '{');
      ali_json_add_text (script->reply, "layer", ali_layer_get_name (hit->layer));
      if (ALI_IS_FEATURE_LAYER (hit->layer))
        ali_script_describe_row (script->reply, ALI_FEATURE_LAYER (hit->layer), hit->row);
      else
        describe_cell (script->reply, ALI_RASTER_LAYER (hit->layer), ali_pick_ground (script->map, pixel));
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
snap (AliScript *script, const AliArguments *arguments, GError **error)
{
  static const char *const kinds[] = { [ALI_SNAP_NONE] = "none",
                                       [ALI_SNAP_SEGMENT] = "segment",
                                       [ALI_SNAP_MIDPOINT] = "midpoint",
                                       [ALI_SNAP_INTERSECTION] = "intersection",
                                       [ALI_SNAP_VERTEX] = "vertex" };
  AliPoint pixel;
  AliSnap found;

  if (!read_pixel (script, arguments, &pixel, error))
    return FALSE;
  if (ali_camera_is_tilted (ali_map_get_camera (script->map)))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Vertices are placed only in the view from above."));
  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    if (ALI_IS_CLOUD_LAYER (ali_map_get_layer (script->map, i)))
      ali_script_settle (ali_map_get_layer (script->map, i));
  found = ali_editor_snap (script->editor, pixel, NULL);
  ali_json_add (script->reply, "x", ALI_REAL (found.position.x));
  ali_json_add (script->reply, "y", ALI_REAL (found.position.y));
  if (found.layer != NULL && isfinite (found.stored.z))
    ali_json_add (script->reply, "z", ALI_REAL (found.stored.z));
  ali_json_add_text (script->reply, "kind", kinds[found.kind]);
  return TRUE;
}

/* A vector layer has all its places before its attributes, but a cloud does not. */
static AliFeatureLayer *
get_searched (AliScript *script, GError **error)
{
  return ALI_IS_CLOUD_LAYER (ali_map_get_active (script->map)) ? ali_script_get_features (script, error)
                                                               : ali_query_active (script->map, error);
}

gboolean
ali_script_reply_selected (AliScript *script)
{
  ali_json_add (
      script->reply, "count",
      ALI_INTEGER (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (ali_map_get_active (script->map)))->count));
  return TRUE;
}

/* Takes over @rows, which is NULL if they could not be found. */
static gboolean
select_rows (AliScript *script, AliFeatureLayer *layer, AliBitset *rows, AliSelectMode mode)
{
  return ali_select_rows (layer, rows, mode) && ali_script_reply_selected (script);
}

static gboolean
select_all (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = get_searched (script, error);

  return layer != NULL && select_rows (script, layer, ali_query_all (layer), ALI_SELECT_REPLACE);
}

static gboolean
select_fids (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = get_searched (script, error);
  g_autoptr (AliBitset) rows = NULL;
  guint32 row;

  if (layer == NULL)
    return FALSE;
  rows = ali_bitset_new (ali_feature_layer_get_n_rows (layer));
  for (guint i = 0; i < arguments->words->len; i++)
    {
      if (!ali_script_find_row (layer, ali_arguments_word (arguments, i), &row, error))
        return FALSE;
      ali_bitset_put (rows, row, ali_feature_layer_is_shown (layer, row));
    }
  return select_rows (script, layer, g_steal_pointer (&rows), ALI_SELECT_REPLACE);
}

AliSelectMode
ali_arguments_select_mode (const AliArguments *arguments)
{
  return ali_arguments_option (arguments, "--remove") != NULL ? ALI_SELECT_REMOVE
         : ali_arguments_option (arguments, "--add") != NULL  ? ALI_SELECT_ADD
                                                              : ALI_SELECT_REPLACE;
}

static gboolean
invert_selection (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = get_searched (script, error);

  return layer != NULL && select_rows (script, layer, ali_query_all (layer), ALI_SELECT_TOGGLE);
}

static gboolean
select_where (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);

  return layer != NULL &&
         ali_select_where (layer, ali_arguments_word (arguments, 0), ali_arguments_select_mode (arguments), error) &&
         ali_script_reply_selected (script);
}

static gboolean
select_box (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliBox box;

  return ali_arguments_box (arguments, 0, &box, error) && get_searched (script, error) != NULL &&
         ali_selector_take_box (ali_editor_get_selector (script->editor), box, ali_arguments_select_mode (arguments),
                                error) &&
         ali_script_reply_selected (script);
}

static gboolean
select_by_lasso (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = get_searched (script, error);
  g_autoptr (AliShape) area = layer != NULL ? ali_wkt_parse (ali_arguments_word (arguments, 0), error) : NULL;

  return area != NULL &&
         ali_select_in_reach (layer, ali_reach_new_area (layer, area, NULL, error),
                              ali_arguments_select_mode (arguments), error) &&
         ali_script_reply_selected (script);
}

static gboolean
select_by_pixels (AliScript *script, const AliArguments *arguments, GError **error)
{
  guint count = (arguments->words->len + 1) / 2;
  g_autofree AliPoint *pixels = g_new (AliPoint, count);

  if (arguments->words->len % 2 != 0)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Each corner needs two numbers."));
  for (guint i = 0; i < count; i++)
    {
      if (!ali_arguments_point (arguments, 2 * i, &pixels[i], error))
        return FALSE;
      pixels[i] = ali_point_plus (pixels[i], (AliPoint){ 0.5, 0.5 });
    }
  return get_searched (script, error) != NULL &&
         ali_select_in_loop (script->map, pixels, count, ali_arguments_select_mode (arguments), error) &&
         ali_script_reply_selected (script);
}

static gboolean
select_by_location (AliScript *script, const AliArguments *arguments, AliRelation relation, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  AliLocation location = { relation };

  if (layer != NULL && ali_parse_number (ali_arguments_word (arguments, 1), &location.distance, error))
    location.other = ali_map_find_layer (script->map, ali_arguments_word (arguments, 0), error);
  ali_script_settle (location.other);
  return location.other != NULL &&
         ali_select_in_reach (layer, ali_reach_new (layer, &location, error), ali_arguments_select_mode (arguments),
                              error) &&
         ali_script_reply_selected (script);
}

static gboolean
select_intersecting (AliScript *script, const AliArguments *arguments, GError **error)
{
  return select_by_location (script, arguments, ALI_RELATION_INTERSECTS, error);
}

static gboolean
select_within (AliScript *script, const AliArguments *arguments, GError **error)
{
  return select_by_location (script, arguments, ALI_RELATION_WITHIN, error);
}

static gboolean
select_near (AliScript *script, const AliArguments *arguments, GError **error)
{
  return select_by_location (script, arguments, ALI_RELATION_NEAR, error);
}

static gboolean
show_geometry (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = get_searched (script, error);
  g_autofree char *wkt = NULL;
  guint32 row;

  if (layer == NULL || !ali_script_find_row (layer, ali_arguments_word (arguments, 0), &row, error))
    return FALSE;
  if (!ALI_IS_VECTOR_LAYER (layer))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The place of a cloud’s point is in its attributes x, y and z."));
  wkt = ali_wkt_from_wkb (ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row));
  ali_json_add_text (script->reply, "wkt", wkt);
  return TRUE;
}

const AliScriptCommand ali_query_commands[] = {
  { "pick", "PX PY", pick },
  { "snap", "PX PY", snap },
  { "select all", "", select_all },
  { "select none", "", select_fids },
  { "select fid", "N…", select_fids },
  { "select where", "EXPR [--add] [--remove]", select_where },
  { "select rect", "XMIN YMIN XMAX YMAX [--add] [--remove]", select_box },
  { "select lasso", "WKT [--add] [--remove]", select_by_lasso },
  { "select pixels", "PX PY PX2 PY2 [MORE…] [--add] [--remove]", select_by_pixels },
  { "select intersecting", "LAYER [--add] [--remove]", select_intersecting },
  { "select within", "LAYER [--add] [--remove]", select_within },
  { "select near", "LAYER DISTANCE [--add] [--remove]", select_near },
  { "select invert", "", invert_selection },
  { "geometry", "FID", show_geometry },
  { NULL },
};
