/* Commands for the profile. */

#include "script/ali-script-private.h"

#include "geo/ali-wkt.h"

static AliProfile *
get_profile (AliScript *script)
{
  for (guint i = 0; i < ali_map_count_layers (script->map); i++)
    ali_script_settle (ali_map_get_layer (script->map, i));
  while (ali_profile_is_busy (ali_editor_get_profile (script->editor)))
    g_main_context_iteration (NULL, TRUE);
  return ali_editor_get_profile (script->editor);
}

static void
list_points (GString *reply, const AliSection *section)
{
  ali_json_open (reply, "points", '[');
  for (guint i = 0; i < section->traces->len; i++)
    for (guint j = 0; j < ali_section_trace (section, i)->samples->len; j++)
      {
        const AliTrace *trace = ali_section_trace (section, i);
        const AliSample *sample = &g_array_index (trace->samples, AliSample, j);
        g_autofree char *color = ali_color_to_string (sample->color);

        ali_json_open (reply, NULL, '{');
        ali_json_add_text (reply, "layer", ali_layer_get_name (trace->layer));
        ali_json_add (reply, "fid",
                      ALI_INTEGER (ali_feature_layer_get_fid (ALI_FEATURE_LAYER (trace->layer), sample->row)));
        ali_json_add (reply, "distance", ALI_REAL (sample->place.x));
        ali_json_add (reply, "height", ALI_REAL (sample->place.y));
        ali_json_add_text (reply, "color", color);
        ali_json_close (reply, '}');
      }
  ali_json_close (reply, ']');
}

static void
list_heights (GString *reply, const AliSection *section)
{
  ali_json_open (reply, "heights", '[');
  for (guint i = 0; i < section->lines->len; i++)
    for (guint j = 0; j < g_array_index (section->lines, AliTrace, i).samples->len; j++)
      {
        const AliTrace *line = &g_array_index (section->lines, AliTrace, i);

        ali_json_open (reply, NULL, '{');
        ali_json_add_text (reply, "layer", ali_layer_get_name (line->layer));
        ali_json_add (reply, "distance", ALI_REAL (g_array_index (line->samples, AliSample, j).place.x));
        ali_json_add (reply, "height", ALI_REAL (g_array_index (line->samples, AliSample, j).place.y));
        ali_json_close (reply, '}');
      }
  ali_json_close (reply, ']');
}

static gboolean
describe (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliProfile *profile = get_profile (script);
  const AliSection *section = ali_profile_get_section (profile);

  if (!ali_profile_check (profile, error))
    return FALSE;
  if (section == NULL)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The points of the profile could not be read."));
  ali_json_add (script->reply, "length", ALI_REAL (ali_profile_get_corridor (profile)->length));
  ali_json_add (script->reply, "width", ALI_REAL (ali_profile_get_corridor (profile)->width));
  ali_json_add (script->reply, "count", ALI_INTEGER ((gint64) section->n_points));
  ali_json_add (script->reply, "low", !ali_box_is_empty (section->extent) ? ALI_REAL (section->extent.y0) : ALI_NULL);
  ali_json_add (script->reply, "high", !ali_box_is_empty (section->extent) ? ALI_REAL (section->extent.y1) : ALI_NULL);
  if (ali_arguments_option (arguments, "--points") != NULL)
    {
      list_points (script->reply, section);
      list_heights (script->reply, section);
    }
  return TRUE;
}

static AliOutline *
parse_outline (const char *text, AliShapeKind kind, GError **error)
{
  g_autoptr (AliShape) shape = ali_wkt_parse (text, error);
  g_autoptr (GBytes) wkb = shape != NULL ? ali_shape_encode (shape) : NULL;
  AliOutline *outline;

  if (shape == NULL)
    return NULL;
  if (shape->kind != kind)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("This needs a %s."),
                          kind == ALI_SHAPE_LINE ? "LINESTRING" : "POLYGON");
  outline = ali_outline_new ();
  ali_outline_set_shape (outline, ali_wkb_from_bytes (wkb));
  return outline;
}

static gboolean
draw (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliProfile *profile = ali_editor_get_profile (script->editor);
  const char *wkt = ali_arguments_word (arguments, 0);
  g_autoptr (AliOutline) line = wkt != NULL ? parse_outline (wkt, ALI_SHAPE_LINE, error) : NULL;
  double width = NAN;

  if ((wkt != NULL && line == NULL) || !ali_parse_number (ali_arguments_option (arguments, "--width"), &width, error))
    return FALSE;
  return (line != NULL
              ? ali_profile_set_line (profile, (const AliPoint *) line->points->data, line->points->len, width, error)
              : isnan (width) || ali_profile_set_width (profile, width, error)) &&
         describe (script, arguments, error);
}

static gboolean
step (AliScript *script, const AliArguments *arguments, GError **error)
{
  double steps = 1;

  return ali_parse_number (ali_arguments_word (arguments, 0), &steps, error) &&
         ali_profile_step (ali_editor_get_profile (script->editor), steps, error) &&
         describe (script, arguments, error);
}

static gboolean
close_profile (AliScript *script, const AliArguments *arguments, GError **error)
{
  ali_profile_close (ali_editor_get_profile (script->editor));
  return TRUE;
}

static gboolean
select_area (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliOutline) area = parse_outline (ali_arguments_word (arguments, 0), ALI_SHAPE_POLYGON, error);

  return area != NULL &&
         ali_profile_select (get_profile (script), area, ali_arguments_select_mode (arguments), error) &&
         ali_script_reply_selected (script);
}

const AliScriptCommand ali_profile_commands[] = {
  { "profile", "[WKT] [--width WIDTH] [--points]", draw },
  { "profile step", "[STEPS] [--points]", step },
  { "profile close", "", close_profile },
  { "select profile", "WKT [--add] [--remove]", select_area },
  { NULL },
};
