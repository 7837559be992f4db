#include <glib/gi18n.h>

#include "app/ali-loop-finder.h"
#include "app/ali-pick.h"
#include "app/ali-tool.h"

typedef struct
{
  AliTool tool;
  AliPoint corner; /* of the box, in the map's CRS; in a tilted view, its pixel */
  AliSelectMode mode;
} SelectTool;

static AliSelectMode
get_mode (AliModifiers modifiers)
{
  return modifiers & ALI_MODIFIER_CONTROL ? ALI_SELECT_TOGGLE
         : modifiers & ALI_MODIFIER_SHIFT ? ALI_SELECT_ADD
                                          : ALI_SELECT_REPLACE;
}

gboolean
ali_tool_select (AliTool *self, const AliPointer *pointer, GError **error)
{
  g_autoptr (GArray) hits = ali_pick (self->map, self->canvas, pointer->pixel, error);

  if (hits != NULL)
    ali_selector_click (ali_editor_get_selector (self->editor), hits,
                        ali_tool_to_map (self, ali_pixel_center (pointer->pixel)), get_mode (pointer->modifiers),
                        (pointer->modifiers & ALI_MODIFIER_ALT) != 0);
  return hits != NULL;
}

static const char *
get_hint (AliTool *tool)
{
  return tool->holding               ? _ ("Release to select what the box touches")
         : ali_tool_is_tilted (tool) ? _ ("Right-drag to orbit, drag to pan, click to select, Shift-drag for a box")
                                     : _ ("Click to select, Shift-drag for a box, double-click to reshape");
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  SelectTool *self = (SelectTool *) tool;

  self->corner = ali_tool_is_tilted (tool) ? start->pixel : ali_tool_to_map (tool, start->pixel);
  self->mode = get_mode (start->modifiers);
  tool->holding = self->mode != ALI_SELECT_REPLACE;
  return TRUE;
}

static AliBox
get_box (const SelectTool *self)
{
  return ali_box_from_corners (self->corner, ali_tool_to_map (&self->tool, self->tool.pointer.pixel));
}

static gboolean
drop (AliTool *tool, GError **error)
{
  const SelectTool *self = (SelectTool *) tool;

  if (ali_tool_is_tilted (tool))
    return ali_select_in_loop (tool->map, (AliPoint[]){ self->corner, tool->pointer.pixel }, 2, self->mode, error);
  return ali_selector_take_box (ali_editor_get_selector (tool->editor), get_box (self), self->mode, error);
}

static void
sketch_box (AliTool *tool, AliSketch *sketch)
{
  if (tool->holding && ali_tool_is_tilted (tool))
    sketch->box = ali_box_from_corners (((SelectTool *) tool)->corner, tool->pointer.pixel);
  else if (tool->holding)
    sketch->box = ali_camera_box_to_pixels (ali_map_get_camera (tool->map), get_box ((SelectTool *) tool));
}

const AliToolClass ali_select_tool = { "select", "default", ALI_TYPES_NOTHING,   sizeof (SelectTool),
                                       NULL,     get_hint,  ali_tool_select,     sketch_box,
                                       grab,     drop,      .works_tilted = TRUE };
