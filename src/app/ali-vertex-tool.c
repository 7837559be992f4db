#include <glib/gi18n.h>

#include "app/ali-tool.h"
#include "base/ali-error.h"
#include "edit/ali-handles.h"
#include "edit/ali-topology.h"
#include "edit/ali-vertex-edits.h"
#include "map/ali-display.h"

constexpr int GRIP_REACH = 10;
constexpr int MAX_HANDLES_SHOWN = 3000; /* more would only hide the map */
constexpr int MAX_BANDS = 20000;

/* A segment that stretches or moves with what is in hand. */
typedef struct
{
  AliPoint ends[2]; /* in the map's CRS */
  gboolean moves[2];
  gboolean is_selected;
} Band;

typedef struct
{
  AliTool tool;
  AliCoordSet *chosen; /* NULL for none */
  AliSnap held;        /* a vertex, a place on a segment for a new one, or nothing while a box is drawn */
  AliPoint taken_at;   /* in the map's CRS */
  GArray *bands;

  GArray *handles[ALI_HANDLE_CHOSEN]; /* pixels in this view */
  AliCamera handled_view;
} VertexTool;

static void
drop_handles (VertexTool *self)
{
  for (guint i = 0; i < G_N_ELEMENTS (self->handles); i++)
    g_clear_pointer (&self->handles[i], g_array_unref);
}

/* Takes over @chosen, which may be NULL. */
static void
choose (VertexTool *self, AliCoordSet *chosen)
{
  g_clear_pointer (&self->chosen, ali_coord_set_free);
  self->chosen = chosen;
  if (chosen != NULL && chosen->coords->len == 0)
    choose (self, NULL);
}

static void
choose_one (VertexTool *self, AliCoord vertex)
{
  choose (self, ali_coord_set_new (g_array_append_vals (ali_coords_new (), &vertex, 1)));
}

static void
forget (AliTool *tool)
{
  VertexTool *self = (VertexTool *) tool;

  drop_handles (self);
  choose (self, NULL);
  g_clear_pointer (&self->bands, g_array_unref);
}

static AliVectorLayer *
get_layer (const AliTool *tool)
{
  AliVectorLayer *layer = ali_tool_get_layer (tool);

  return layer != NULL && ali_map_shows_layer (tool->map, ALI_LAYER (layer)) ? layer : NULL;
}

static const AliBitset *
get_selection (const AliTool *tool)
{
  return ali_feature_layer_get_selection (ALI_FEATURE_LAYER (ali_tool_get_layer (tool)));
}

static AliPoint
to_map (const AliTool *tool, AliPoint place)
{
  return ali_transform_forward (ali_layer_get_transform (ali_map_get_active (tool->map)), place);
}

/* A vertex, else the handle in the middle of a segment, else the segment itself from close by. */
static AliSnap
find_handle (const AliTool *tool, AliPoint pixel)
{
  AliSnapQuery query = { ALI_SNAP_VERTEX | ALI_SNAP_MIDPOINT, ali_tool_scale_length (tool, GRIP_REACH),
                         .selected = get_layer (tool) };
  AliSnap found = query.selected != NULL ? ali_snap_find (tool->map, pixel, &query) : (AliSnap){ 0 };

  if (query.selected == NULL || found.kind == ALI_SNAP_VERTEX ||
      (found.kind == ALI_SNAP_MIDPOINT &&
       ali_segment_has_handle (ali_map_get_camera (tool->map),
                               ali_tool_to_pixel (tool, to_map (tool, found.segment[0])),
                               ali_tool_to_pixel (tool, to_map (tool, found.segment[1])))))
    return found;
  query.kinds = ALI_SNAP_SEGMENT;
  query.reach = ali_tool_scale_length (tool, ALI_JITTER);
  return ali_snap_find (tool->map, pixel, &query);
}

typedef struct
{
  VertexTool *self;
  gboolean is_selected;
} Banding;

static void
add_bands (const AliWkbPath *path, gpointer data)
{
  VertexTool *self = ((Banding *) data)->self;

  for (guint32 i = 1; i < path->count && self->bands->len < MAX_BANDS; i++)
    {
      AliPoint start = ali_wkb_path_vertex (path, i - 1), end = ali_wkb_path_vertex (path, i);
      gboolean start_moves = ali_coord_set_find (self->chosen, start) != NULL,
               end_moves = ali_coord_set_find (self->chosen, end) != NULL;

      if (start_moves || end_moves)
        g_array_append_vals (self->bands,
                             &(Band){ { to_map (&self->tool, start), to_map (&self->tool, end) },
                                      { start_moves, end_moves },
                                      ((Banding *) data)->is_selected },
                             1);
    }
}

static void
find_bands (VertexTool *self, AliEdit *edit)
{
  g_autoptr (GArray) members =
      self->chosen != NULL ? ali_list_sharers (edit, get_selection (&self->tool), self->chosen) : NULL;

  g_clear_pointer (&self->bands, g_array_unref);
  self->bands = g_array_new (FALSE, FALSE, sizeof (Band));
  for (guint i = 0; members == NULL && i < 2; i++)
    g_array_append_vals (
        self->bands,
        &(Band){ { to_map (&self->tool, self->held.segment[i]), self->held.position }, { FALSE, TRUE }, TRUE }, 1);
  for (guint i = 0; members != NULL && i < members->len; i++)
    {
      AliMember member = g_array_index (members, AliMember, i);

      ali_wkb_walk (
          ali_edit_get (edit, member.layer, member.row), add_bands,
          &(Banding){ self, member.layer == edit->layer && ali_bitset_has (get_selection (&self->tool), member.row) });
    }
}

static gboolean
grab (AliTool *tool, const AliPointer *start, GError **error)
{
  VertexTool *self = (VertexTool *) tool;
  gboolean boxes = start->modifiers & ALI_MODIFIER_SHIFT && get_layer (tool) != NULL;
  g_autoptr (AliEdit) edit = NULL;

  self->held = boxes ? (AliSnap){ 0 } : find_handle (tool, start->pixel);
  self->taken_at = ali_tool_to_map (tool, start->pixel);
  tool->holding = boxes;
  if (self->held.layer == NULL)
    return TRUE;
  edit = ali_editor_begin (tool->editor, error);
  if (edit == NULL)
    return FALSE;
  if (self->held.kind != ALI_SNAP_VERTEX)
    choose (self, NULL);
  else if (self->chosen == NULL || ali_coord_set_find (self->chosen, self->held.stored.at) == NULL)
    choose_one (self, self->held.stored);
  find_bands (self, edit);
  tool->holding = TRUE;
  return TRUE;
}

static void
toggle (VertexTool *self, AliCoord vertex)
{
  GArray *coords = self->chosen != NULL ? g_array_copy (self->chosen->coords) : ali_coords_new ();

  if (self->chosen != NULL && ali_coord_set_find (self->chosen, vertex.at) != NULL)
    g_array_remove_index (coords, ali_coord_set_seek (self->chosen, vertex.at));
  else
    g_array_append_val (coords, vertex);
  choose (self, ali_coord_set_new (coords));
}

static gboolean
click (AliTool *tool, const AliPointer *pointer, GError **error)
{
  AliSnap handle = find_handle (tool, pointer->pixel);

  if (handle.kind == ALI_SNAP_VERTEX && pointer->modifiers & ALI_MODIFIER_SHIFT)
    {
      toggle ((VertexTool *) tool, handle.stored);
      return TRUE;
    }
  return handle.layer != NULL && !(pointer->modifiers & ALI_MODIFIER_SHIFT) ? grab (tool, pointer, error)
                                                                            : ali_tool_select (tool, pointer, error);
}

/* With Ctrl, the features that are not selected stay behind. */
static AliEdit *
begin (const AliTool *tool, GError **error)
{
  AliEdit *edit = ali_editor_begin (tool->editor, error);

  if (edit != NULL && tool->pointer.modifiers & ALI_MODIFIER_CONTROL)
    g_ptr_array_set_size (edit->followers, 0);
  return edit;
}

/* The edit that puts what is in hand at @target. */
static AliEdit *
put_at (const VertexTool *self, const AliSnap *target, GError **error)
{
  const AliTool *tool = &self->tool;
  g_autoptr (AliEdit) edit = begin (tool, error);
  AliPoint to = ali_snap_in_layer (target, self->held.layer).at;

  if (edit == NULL ||
      (self->held.kind == ALI_SNAP_VERTEX
           ? !ali_edit_move_vertices (edit, get_selection (tool), self->chosen, self->held.stored.at, to, error)
           : !ali_edit_insert_vertex (edit, get_selection (tool), self->held.segment, self->held.stored.at, to, error)))
    return NULL;
  return g_steal_pointer (&edit);
}

/* The vertices stay chosen at their new places, ready for the next step. */
static gboolean
put_down (VertexTool *self, GError **error)
{
  AliTool *tool = &self->tool;
  g_autoptr (GArray) moved = self->chosen != NULL ? g_array_copy (self->chosen->coords)
                                                  : g_array_append_vals (ali_coords_new (), &self->held.stored, 1);
  g_autoptr (AliEdit) edit = NULL;
  AliSnap target;
  AliPoint to;

  if (ali_tool_aim (tool, tool->pointer.pixel, self->held.position, self->chosen, &target, error))
    edit = put_at (self, &target, error);
  if (edit == NULL)
    return FALSE;
  to = ali_snap_in_layer (&target, self->held.layer).at;
  for (guint i = 0; i < moved->len; i++)
    ali_coord_nth (moved, i)->at =
        ali_find_moved_place (edit->layer, ali_coord_nth (moved, i)->at, self->held.stored.at, to);
  if (!ali_editor_commit (tool->editor, edit, error))
    return FALSE;
  choose (self, ali_coord_set_new (g_steal_pointer (&moved)));
  return TRUE;
}

static AliBox
get_box (const VertexTool *self)
{
  return ali_box_from_corners (self->taken_at, ali_tool_to_map (&self->tool, self->tool.pointer.pixel));
}

static gboolean
take_box (VertexTool *self, GError **error)
{
  AliTool *tool = &self->tool;
  g_autoptr (AliCoordSet) boxed = NULL;

  if (get_selection (tool)->count == 0 &&
      !ali_selector_take_box (ali_editor_get_selector (tool->editor), get_box (self), ALI_SELECT_ADD, error))
    return FALSE;
  boxed = ali_find_handles_in (get_layer (tool), get_box (self));
  if (self->chosen != NULL)
    g_array_append_vals (boxed->coords, self->chosen->coords->data, self->chosen->coords->len);
  choose (self, ali_coord_set_new (g_array_ref (boxed->coords)));
  return TRUE;
}

static gboolean
drop (AliTool *tool, GError **error)
{
  VertexTool *self = (VertexTool *) tool;

  if (self->held.layer == NULL)
    return take_box (self, error);
  return (tool->typed == NULL &&
          (ali_tool_is_still_at (tool, self->taken_at) || ali_tool_is_still_at (tool, self->held.position))) ||
         put_down (self, error);
}

static gboolean
need_chosen (const VertexTool *self, GError **error)
{
  return self->chosen != NULL ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("Click a vertex first, or Shift-drag a box around several."));
}

static gboolean
enter (AliTool *tool, GError **error)
{
  VertexTool *self = (VertexTool *) tool;

  if (!tool->holding || self->held.layer == NULL)
    {
      if (!need_chosen (self, error))
        return FALSE;
      self->held = (AliSnap){ ALI_SNAP_VERTEX, to_map (tool, ali_coord_nth (self->chosen->coords, 0)->at),
                              ali_map_get_active (tool->map), .stored = *ali_coord_nth (self->chosen->coords, 0) };
    }
  return put_down (self, error);
}

static void
step (VertexTool *self, gboolean backwards)
{
  AliTool *tool = &self->tool;
  const AliCamera *camera = ali_map_get_camera (tool->map);
  AliCoord next;

  if (get_layer (tool) == NULL ||
      !ali_find_next_handle (get_layer (tool),
                             self->chosen != NULL ? ali_coord_nth (self->chosen->coords, 0)->at : ALI_NOWHERE,
                             backwards, &next))
    return;
  tool->holding = FALSE;
  choose_one (self, next);
  if (ali_box_distance (ali_camera_get_extent (camera), to_map (tool, next.at)) > 0)
    ali_map_pan (tool->map, ali_point_minus (ali_tool_to_pixel (tool, camera->center),
                                             ali_tool_to_pixel (tool, to_map (tool, next.at))));
}

static gboolean
press_key (AliTool *tool, AliKey key, GError **error)
{
  VertexTool *self = (VertexTool *) tool;
  g_autoptr (AliEdit) edit = NULL;

  if (key == ALI_KEY_NEXT || key == ALI_KEY_PREVIOUS)
    {
      step (self, key == ALI_KEY_PREVIOUS);
      return TRUE;
    }
  if (self->chosen == NULL && !tool->holding && find_handle (tool, tool->pointer.pixel).kind == ALI_SNAP_VERTEX)
    choose_one (self, find_handle (tool, tool->pointer.pixel).stored);
  edit = need_chosen (self, error) ? begin (tool, error) : NULL;
  return edit != NULL && ali_edit_delete_vertices (edit, get_selection (tool), self->chosen, error) &&
         ali_editor_commit (tool->editor, edit, error);
}

const AliCoordSet *
ali_vertex_tool_get_chosen (const AliTool *self)
{
  return self->klass == &ali_vertex_tool ? ((const VertexTool *) self)->chosen : NULL;
}

gboolean
ali_vertex_tool_set_chosen (AliTool *tool, AliCoord values, GError **error)
{
  VertexTool *self = (VertexTool *) tool;
  g_autoptr (AliEdit) edit = need_chosen (self, error) ? ali_editor_begin (tool->editor, error) : NULL;
  g_autoptr (GArray) changed = edit != NULL ? g_array_copy (self->chosen->coords) : NULL;

  if (edit == NULL || !ali_edit_set_vertices (edit, get_selection (tool), self->chosen, values, error) ||
      !ali_editor_commit (tool->editor, edit, error))
    return FALSE;
  for (guint i = 0; i < changed->len; i++)
    *ali_coord_nth (changed, i) = ali_coord_overwrite (*ali_coord_nth (changed, i), values);
  choose (self, ali_coord_set_new (g_steal_pointer (&changed)));
  return TRUE;
}

static void
sketch_held (const VertexTool *self, AliSketch *sketch)
{
  const AliTool *tool = &self->tool;
  AliPoint step;
  g_autoptr (AliEdit) edit = NULL;
  AliSnap target;

  ali_tool_aim (tool, tool->pointer.pixel, self->held.position, self->chosen, &target, NULL);
  step = ali_point_minus (target.position, self->held.position);
  sketch->grip = ali_tool_to_pixel (tool, target.position);
  sketch->snap = target.kind;
  for (guint i = 0; i < self->bands->len; i++)
    {
      const Band *band = &g_array_index (self->bands, Band, i);
      AliPoint pixels[2];

      for (guint j = 0; j < 2; j++)
        pixels[j] = ali_tool_to_pixel (tool, ali_point_plus (band->ends[j], ali_point_times (step, band->moves[j])));
      if (band->is_selected || !(tool->pointer.modifiers & ALI_MODIFIER_CONTROL))
        ali_outline_add_path (sketch->preview, ALI_PATH_LINE, pixels, 2);
    }
  ali_tool_label_step (tool, sketch, self->held.position, target.position);
  if (ali_tool_can_preview (tool, self->chosen != NULL ? self->chosen->box : ali_box_around (self->held.stored.at, 0)))
    edit = put_at (self, &target, NULL);
  if (edit != NULL)
    ali_tool_preview (tool, edit, FALSE, sketch);
}

static void
sketch_handles (AliTool *tool, AliSketch *sketch)
{
  VertexTool *self = (VertexTool *) tool;
  const AliCamera *camera = ali_map_get_camera (tool->map);

  if (get_layer (tool) == NULL)
    return;
  if (self->handles[0] == NULL || !ali_camera_equal (camera, &self->handled_view))
    {
      drop_handles (self);
      for (guint i = 0; i < G_N_ELEMENTS (self->handles); i++)
        self->handles[i] = g_array_new (FALSE, FALSE, sizeof (AliPoint));
      ali_list_handle_pixels (get_layer (tool), camera, MAX_HANDLES_SHOWN, self->handles[ALI_HANDLE_VERTEX],
                              self->handles[ALI_HANDLE_MIDPOINT]);
      self->handled_view = *camera;
    }
  for (guint i = 0; i < G_N_ELEMENTS (self->handles); i++)
    g_array_append_vals (sketch->handles[i], self->handles[i]->data, self->handles[i]->len);

  if (tool->holding && self->held.layer != NULL)
    sketch_held (self, sketch);
  else if (tool->holding)
    sketch->box = ali_camera_box_to_pixels (camera, get_box (self));
  else
    {
      AliSnap pointed = find_handle (tool, tool->pointer.pixel);

      sketch->grip = pointed.layer != NULL ? ali_tool_to_pixel (tool, pointed.position) : ALI_NOWHERE;
    }
  for (guint i = 0; self->chosen != NULL && i < self->chosen->coords->len;
       i += 1 + self->chosen->coords->len / MAX_BANDS)
    g_array_append_vals (
        sketch->handles[ALI_HANDLE_CHOSEN],
        (AliPoint[]){ ali_tool_to_pixel (tool, to_map (tool, ali_coord_nth (self->chosen->coords, i)->at)) }, 1);
}

static const char *
get_hint (AliTool *tool)
{
  if (tool->holding)
    return ((VertexTool *) tool)->held.layer == NULL
               ? _ ("Release to choose the vertices in the box")
               : _ ("Click or type the new place, or press Delete; hold Ctrl to leave the neighbours behind");
  if (get_layer (tool) != NULL && get_selection (tool)->count > 0)
    return _ ("Drag a vertex to move it, or a midpoint to add one; Shift-drag chooses several");
  return _ ("Click a feature to show its vertices");
}

const AliToolClass ali_vertex_tool = { "vertex", "crosshair", ALI_TYPES_PLACE, sizeof (VertexTool),
                                       NULL,     get_hint,    click,           sketch_handles,
                                       grab,     drop,        enter,           press_key,
                                       forget };
