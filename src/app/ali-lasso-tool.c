#include <glib/gi18n.h>

#include "app/ali-finder.h"
#include "app/ali-loop-finder.h"
#include "app/ali-tool.h"
#include "map/ali-query.h"

typedef struct
{
  AliTool tool;
  GArray *loop; /* AliCoord, in the map's CRS or, in a tilted view, pixels; NULL between drags */
  AliSelectMode mode;
} LassoTool;

static const char *
get_hint (AliTool *tool)
{
  return tool->holding ? _ ("Release to select what the loop touches")
                       : _ ("Drag around features. Shift adds to the selection, Ctrl removes from it");
}

static void
cancel (AliTool *tool)
{
  g_clear_pointer (&((LassoTool *) tool)->loop, g_array_unref);
}

static void
add_pixel (LassoTool *self, AliPoint pixel)
{
  g_array_append_vals (
      self->loop, &(AliCoord){ .at = ali_tool_is_tilted (&self->tool) ? pixel : ali_tool_to_map (&self->tool, pixel) },
      1);
}

static AliPoint
get_pixel (const AliTool *tool, const GArray *loop, guint index)
{
  AliPoint at = ali_coord_nth (loop, index % loop->len)->at;

  return ali_tool_is_tilted (tool) ? at : ali_tool_to_pixel (tool, at);
}

/* The ring, closed. Free with g_free(). */
static AliPoint *
list_pixels (const AliTool *tool, const GArray *loop)
{
  AliPoint *pixels = g_new (AliPoint, loop->len + 1);

  for (guint i = 0; i <= loop->len; i++)
    pixels[i] = get_pixel (tool, loop, i);
  return pixels;
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  LassoTool *self = (LassoTool *) tool;

  cancel (tool);
  self->loop = g_array_new (FALSE, FALSE, sizeof (AliCoord));
  self->mode = start->modifiers & ALI_MODIFIER_CONTROL ? ALI_SELECT_REMOVE
               : start->modifiers & ALI_MODIFIER_SHIFT ? ALI_SELECT_ADD
                                                       : ALI_SELECT_REPLACE;
  add_pixel (self, start->pixel);
  tool->holding = TRUE;
  return TRUE;
}

static void
follow (AliTool *tool)
{
  LassoTool *self = (LassoTool *) tool;

  if (self->loop != NULL &&
      ali_point_distance (tool->pointer.pixel, get_pixel (tool, self->loop, self->loop->len - 1)) >
          ali_tool_scale_length (tool, ALI_JITTER))
    add_pixel (self, tool->pointer.pixel);
}

static gboolean
drop (AliTool *tool, GError **error)
{
  LassoTool *self = (LassoTool *) tool;
  g_autoptr (GArray) loop = g_steal_pointer (&self->loop);
  AliFeatureLayer *layer = ali_query_active (tool->map, error);
  g_autoptr (AliShape) area = NULL;
  AliCoord first;

  if (layer == NULL || loop == NULL || loop->len < 3)
    return layer != NULL;
  if (ali_tool_is_tilted (tool))
    {
      g_autofree AliPoint *pixels = list_pixels (tool, loop);

      return ali_select_in_loop (tool->map, pixels, loop->len, self->mode, error);
    }
  first = *ali_coord_nth (loop, 0);
  g_array_append_val (loop, first);
  area = ali_shape_wrap (ALI_SHAPE_POLYGON, ali_shape_new_simple (ALI_SHAPE_LINE, ali_coord_nth (loop, 0), loop->len));
  return ali_select_in_reach (layer, ali_reach_new_area (layer, area, ali_map_get_crs (tool->map), error), self->mode,
                              error);
}

static void
sketch_loop (AliTool *tool, AliSketch *sketch)
{
  const GArray *loop = ((LassoTool *) tool)->loop;
  g_autofree AliPoint *pixels = NULL;

  if (!tool->holding || loop == NULL)
    return;
  pixels = list_pixels (tool, loop);
  ali_outline_add_path (sketch->preview, ALI_PATH_SHELL, pixels, loop->len + 1);
}

const AliToolClass ali_lasso_tool = {
  "lasso", "crosshair",      ALI_TYPES_NOTHING, sizeof (LassoTool),  NULL, get_hint, ali_tool_select, sketch_loop, grab,
  drop,    .cancel = cancel, .follow = follow,  .works_tilted = TRUE
};
