/* Commands that set the view and draw it. */

#include "script/ali-script-private.h"

#include "io/ali-png.h"

static gboolean
set_size (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliPoint origin = { NAN, NAN };
  guint32 width = 0, height = 0;

  if (!ali_parse_count (ali_arguments_word (arguments, 0), 1, ALI_CAMERA_MAX_SIZE, &width, error) ||
      !ali_parse_count (ali_arguments_word (arguments, 1), 1, ALI_CAMERA_MAX_SIZE, &height, error) ||
      !ALI_CANVAS_GET_IFACE (script->canvas)->resize (script->canvas, (int) width, (int) height, &origin, error))
    return FALSE;
  if (ali_point_is_finite (origin))
    {
      ali_json_open (script->reply, "origin", '[');
      ali_json_add (script->reply, NULL, ALI_INTEGER (lround (origin.x)));
      ali_json_add (script->reply, NULL, ALI_INTEGER (lround (origin.y)));
      ali_json_close (script->reply, ']');
    }
  return TRUE;
}

void
ali_script_add_extent (GString *reply, AliBox extent)
{
  const double sides[] = { extent.x0, extent.y0, extent.x1, extent.y1 };

  ali_json_open (reply, "extent", '[');
  for (gsize i = 0; i < G_N_ELEMENTS (sides); i++)
    ali_json_add (reply, NULL, ALI_REAL (sides[i]));
  ali_json_close (reply, ']');
}

gboolean
ali_script_reply_extent (AliScript *script)
{
  ali_script_add_extent (script->reply, ali_camera_get_extent (ali_map_get_camera (script->map)));
  return TRUE;
}

static gboolean
view_layer (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliLayer *layer = ali_map_need_active (script->map, error);

  if (layer != NULL)
    ali_map_flatten (script->map);
  return layer != NULL && ali_editor_show_layer (script->editor, layer, error) && ali_script_reply_extent (script);
}

static gboolean
view_selection (AliScript *script, const AliArguments *arguments, GError **error)
{
  return ali_editor_show_selection (script->editor, error) && ali_script_reply_extent (script);
}

static gboolean
view_box (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliBox box;

  if (!ali_arguments_box (arguments, 0, &box, error))
    return FALSE;
  if (!isnormal (ali_box_size (box)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The box has no size that can be shown."));
  ali_map_flatten (script->map);
  ali_map_fit (script->map, box);
  return ali_script_reply_extent (script);
}

/* Reads X, Y, Z and the size of a pixel, which come all together or not at all. */
static gboolean
read_target (const AliArguments *arguments, AliCamera *camera, GError **error)
{
  if (arguments->words->len != 6)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A target needs X, Y, Z and PIXEL."));
  if (!ali_arguments_point (arguments, 2, &camera->center, error) ||
      !ali_parse_number (ali_arguments_word (arguments, 4), &camera->elevation, error) ||
      !ali_parse_number (ali_arguments_word (arguments, 5), &camera->pixel_size, error))
    return FALSE;
  return (camera->pixel_size > 0 && ali_is_height (camera->elevation)) ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("The view cannot be shown from there."));
}

static gboolean
view_tilted (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliCamera camera = *ali_map_get_camera (script->map);
  gboolean has_target = arguments->words->len > 2;
  double tilt = 0, heading = 0;

  if (!ali_parse_number (ali_arguments_word (arguments, 0), &tilt, error) ||
      !ali_parse_number (ali_arguments_word (arguments, 1), &heading, error))
    return FALSE;
  if (tilt < 0 || tilt > ALI_CAMERA_MAX_TILT)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The tilt has to be from 0 to %g degrees."), ALI_CAMERA_MAX_TILT);
  if (has_target && !read_target (arguments, &camera, error))
    return FALSE;
  camera.perspective = 1;
  if (has_target)
    ali_map_set_camera (script->map, &camera);
  ali_map_set_angles (script->map, tilt, heading);
  return ali_script_reply_extent (script);
}

static gboolean
describe_camera (AliScript *script, const AliArguments *arguments, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (script->map);

  ali_json_add_text (script->reply, "view", ali_camera_is_tilted (camera) ? "3d" : "2d");
  ali_json_add (script->reply, "tilt", ALI_REAL (camera->tilt));
  ali_json_add (script->reply, "heading", ALI_REAL (camera->heading));
  ali_json_add (script->reply, "x", ALI_REAL (camera->center.x));
  ali_json_add (script->reply, "y", ALI_REAL (camera->center.y));
  ali_json_add (script->reply, "z", ALI_REAL (camera->elevation));
  ali_json_add (script->reply, "pixel", ALI_REAL (camera->pixel_size));
  ali_json_add (script->reply, "scale", ALI_REAL (ali_map_get_scale (script->map)));
  return TRUE;
}

static gboolean
project (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliPoint position, pixel;
  double z = NAN;

  if (!ali_arguments_point (arguments, 0, &position, error) ||
      !ali_parse_number (ali_arguments_word (arguments, 2), &z, error))
    return FALSE;
  if (isnan (z))
    z = ali_terrain_get_height (ali_map_get_terrain (script->map), position);
  pixel = ali_camera_project (ali_map_get_camera (script->map), ali_xyz_new (position, z));
  if (!ali_point_is_finite (pixel))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("That place is behind the eye."));
  ali_json_add (script->reply, "px", ALI_REAL (pixel.x - 0.5));
  ali_json_add (script->reply, "py", ALI_REAL (pixel.y - 0.5));
  ali_json_add (script->reply, "z", ALI_REAL (z));
  return TRUE;
}

static AliRenderer *
draw_until (AliScript *script, AliFrameState enough, GError **error)
{
  for (;;)
    {
      AliRenderer *renderer = ali_canvas_acquire (script->canvas, error);
      AliFrameState state;

      if (renderer == NULL || !ali_renderer_draw (renderer, G_MAXINT64, &state, error))
        return NULL;
      if (state <= enough && !ali_map_has_layer_in (script->map, ALI_LAYER_OPENING))
        return renderer;
      g_main_context_iteration (NULL, TRUE);
    }
}

static gboolean
write_picture (AliScript *script, AliRenderer *renderer, const char *path, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (script->map);
  g_autofree guint8 *pixels = ali_renderer_read_picture (renderer);

  return ali_png_write (path, pixels, camera->width, camera->height, error);
}

static gboolean
draw_frame (AliScript *script, const AliArguments *arguments, GError **error)
{
  const char *path = ali_arguments_word (arguments, 0);
  AliRenderer *renderer;

  /* A slip such as "frame parcels.gpkg" must not replace the data. */
  if (path != NULL && (strlen (path) < 4 || g_ascii_strcasecmp (path + strlen (path) - 4, ".png") != 0))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The name of the picture has to end in .png."));
  renderer = draw_until (
      script, ali_arguments_option (arguments, "--first") != NULL ? ALI_FRAME_COARSE : ALI_FRAME_COMPLETE, error);
  if (renderer == NULL || (path != NULL && !write_picture (script, renderer, path, error)))
    return FALSE;
  ali_renderer_finish (renderer);
  if (ALI_CANVAS_GET_IFACE (script->canvas)->show != NULL)
    ALI_CANVAS_GET_IFACE (script->canvas)->show (script->canvas);
  return TRUE;
}

static gboolean
choose_tool (AliScript *script, const AliArguments *arguments, GError **error)
{
  if (script->toolbox == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("Tools need a window. Run the script with --window."));
  return ali_toolbox_set_tool (script->toolbox, ali_arguments_word (arguments, 0), error);
}

const AliScriptCommand ali_view_commands[] = {
  { "size", "W H", set_size },
  { "view full", "", view_layer },
  { "view selection", "", view_selection },
  { "view 3d", "TILT HEADING [X] [Y] [Z] [PIXEL]", view_tilted },
  { "camera", "", describe_camera },
  { "project", "X Y [Z]", project },
  { "view", "XMIN YMIN XMAX YMAX", view_box },
  { "frame", "[PNG] [--first]", draw_frame },
  { "tool", "NAME", choose_tool },
  { NULL },
};
