#include "ui/ali-sketch-view.h"

#include "edit/ali-preview.h"
#include "ui/ali-widget.h"

constexpr double HANDLE_RADIUS = 3.5;
constexpr double GRIP_RADIUS = 5.0;
constexpr double PIN_RADIUS = 7.0;
constexpr double SNAP_RADIUS = 9.0;
constexpr double MARK_REACH = 16.0;
constexpr float LABEL_OFFSET = 18.0F;

constexpr int WHITE = 0xffffff;
constexpr int SNAP_COLOR = 0xe0218a;
constexpr int PIN_COLOR = 0xffc70d;
constexpr int CORRIDOR_COLOR = 0xe66100;
constexpr int FAULT_COLOR = 0xe01b24;

/* What holds still during a drag is a render node of its own, so that the toolkit redraws only where the rest is. */
struct _AliSketchView
{
  GtkWidget parent_instance;

  AliEditor *editor;
  AliToolbox *toolbox;
  const AliSketch *sketch;
  gboolean showed_anything, has_moved;
  GskRenderNode *changes, *handles;
  GByteArray *drawn_handles;
};

G_DEFINE_FINAL_TYPE (AliSketchView, ali_sketch_view, GTK_TYPE_WIDGET)

AliColor
ali_color_for_change (AliRowChange change)
{
  return change == ALI_ROW_ADDED ? 0x1a9c5b : change == ALI_ROW_CHANGED ? 0x9141ac : FAULT_COLOR;
}

static double
get_scale (AliSketchView *self)
{
  return gtk_widget_get_scale_factor (GTK_WIDGET (self));
}

/* Draws in device pixels, on no more of the view than @box needs. */
static cairo_t *
begin_node (AliSketchView *self, AliBox box, GskRenderNode **node)
{
  double scale = get_scale (self);
  AliBox view = { 0, 0, gtk_widget_get_width (GTK_WIDGET (self)), gtk_widget_get_height (GTK_WIDGET (self)) };
  cairo_t *cr;

  box = ali_box_intersection (view, ali_box_grow ((AliBox){ floor (box.x0 / scale), floor (box.y0 / scale),
                                                            ceil (box.x1 / scale), ceil (box.y1 / scale) },
                                                  MARK_REACH));
  if (ali_box_is_empty (box))
    box = (AliBox){ 0 };
  *node = gsk_cairo_node_new (&GRAPHENE_RECT_INIT (box.x0, box.y0, box.x1 - box.x0, box.y1 - box.y0));
  cr = gsk_cairo_node_get_draw_context (*node);
  cairo_scale (cr, 1 / scale, 1 / scale);
  cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
  cairo_set_line_cap (cr, CAIRO_LINE_CAP_ROUND);
  cairo_set_fill_rule (cr, CAIRO_FILL_RULE_EVEN_ODD);
  return cr;
}

static AliBox
add_points (AliBox box, const GArray *points)
{
  for (guint i = 0; i < points->len; i++)
    ali_box_add (&box, g_array_index (points, AliPoint, i));
  return box;
}

static void
stroke_with_halo (cairo_t *cr, AliColor color, AliColor halo, double width)
{
  cairo_set_line_width (cr, width + 2);
  ali_cairo_set_color (cr, halo, 0.8);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, width);
  ali_cairo_set_color (cr, color, 1);
  cairo_stroke (cr);
}

static void
add_circle (cairo_t *cr, AliPoint center, double radius)
{
  cairo_new_sub_path (cr);
  cairo_arc (cr, center.x, center.y, radius, 0, 2 * G_PI);
}

static void
add_cross (cairo_t *cr, AliPoint center, AliPoint arm)
{
  cairo_move_to (cr, center.x - arm.x, center.y - arm.y);
  cairo_line_to (cr, center.x + arm.x, center.y + arm.y);
  cairo_move_to (cr, center.x + arm.y, center.y - arm.x);
  cairo_line_to (cr, center.x - arm.y, center.y + arm.x);
}

static void
add_paths (cairo_t *cr, const AliOutline *outline, gboolean rings, double scale)
{
  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      const AliPoint *points = ali_outline_point (outline, path->first);

      cairo_new_sub_path (cr);
      for (guint j = 0; j < path->count && path->kind != ALI_PATH_POINT && ali_path_is_ring (path) == rings; j++)
        cairo_line_to (cr, points[j].x, points[j].y);
      if (path->kind == ALI_PATH_POINT && !rings)
        add_circle (cr, points[0], PIN_RADIUS * scale);
    }
}

static void
draw_outline (cairo_t *cr, const AliOutline *outline, AliColor color, double fill, double width, double scale)
{
  add_paths (cr, outline, TRUE, scale);
  ali_cairo_set_color (cr, color, fill);
  cairo_fill_preserve (cr);
  add_paths (cr, outline, FALSE, scale);
  stroke_with_halo (cr, color, WHITE, width * scale);
}

static void
draw_dots (cairo_t *cr, const AliPoint *centers, guint count, double radius, AliColor fill, AliColor rim, double scale)
{
  cairo_set_line_width (cr, 1.5 * scale);
  for (guint i = 0; i < count; i++)
    {
      add_circle (cr, centers[i], radius * scale);
      ali_cairo_set_color (cr, fill, 1);
      cairo_fill_preserve (cr);
      ali_cairo_set_color (cr, rim, 1);
      cairo_stroke (cr);
    }
}

static void
draw_changes (AliSketchView *self)
{
  AliMap *map = ali_editor_get_map (self->editor);
  const AliCamera *camera = ali_map_get_camera (map);
  AliBox view = { 0, 0, camera->width, camera->height };
  cairo_t *cr = begin_node (self, view, &self->changes);

  for (guint i = ali_map_count_layers (map); i-- > 0;)
    for (AliRowChange change = ALI_ROW_DELETED;
         change >= ALI_ROW_ADDED && ALI_IS_VECTOR_LAYER (ali_map_get_layer (map, i)) &&
         ali_layer_has_unsaved_edits (ali_map_get_layer (map, i)) && ali_layer_get_visible (ali_map_get_layer (map, i));
         change--)
      {
        g_autoptr (AliOutline) outline =
            ali_outline_unsaved (ALI_VECTOR_LAYER (ali_map_get_layer (map, i)), change, ali_camera_get_extent (camera));

        ali_map_project_outline (map, outline);
        ali_outline_clip (outline, ali_box_grow (view, 2 * MARK_REACH));
        cairo_set_dash (cr, (double[]){ 3 * get_scale (self), 6 * get_scale (self) }, change == ALI_ROW_DELETED ? 2 : 0,
                        0);
        draw_outline (cr, outline, ali_color_for_change (change), change == ALI_ROW_ADDED ? 0.4 : 0.2, 2,
                      get_scale (self));
      }
  cairo_destroy (cr);
}

static void
draw_handles (AliSketchView *self)
{
  GArray *const *handles = self->sketch->handles;
  g_autoptr (GByteArray) all = g_byte_array_new ();
  double scale = get_scale (self);
  AliBox box = ALI_BOX_EMPTY;
  cairo_t *cr;

  for (guint i = 0; i < ALI_N_HANDLE_KINDS; i++)
    {
      g_byte_array_append (g_byte_array_append (all, (const guint8 *) &handles[i]->len, sizeof (guint)),
                           (const guint8 *) handles[i]->data, handles[i]->len * sizeof (AliPoint));
      box = add_points (box, handles[i]);
    }
  if (self->handles != NULL && all->len == self->drawn_handles->len &&
      memcmp (all->data, self->drawn_handles->data, all->len) == 0)
    return;
  g_byte_array_append (g_byte_array_set_size (self->drawn_handles, 0), all->data, all->len);
  g_clear_pointer (&self->handles, gsk_render_node_unref);
  cr = begin_node (self, box, &self->handles);
  for (guint i = 0; i < handles[ALI_HANDLE_MIDPOINT]->len; i++)
    add_cross (cr, g_array_index (handles[ALI_HANDLE_MIDPOINT], AliPoint, i), (AliPoint){ 3 * scale, 0 });
  stroke_with_halo (cr, ali_accent_color (), WHITE, 1.5 * scale);
  draw_dots (cr, (const AliPoint *) handles[ALI_HANDLE_VERTEX]->data, handles[ALI_HANDLE_VERTEX]->len, HANDLE_RADIUS,
             WHITE, ali_accent_color (), scale);
  draw_dots (cr, (const AliPoint *) handles[ALI_HANDLE_CHOSEN]->data, handles[ALI_HANDLE_CHOSEN]->len, GRIP_RADIUS,
             ali_accent_color (), WHITE, scale);
  cairo_destroy (cr);
}

static void
draw_snap (cairo_t *cr, AliPoint at, AliSnapKind kind, double scale)
{
  double reach = SNAP_RADIUS * scale;

  if (kind == ALI_SNAP_VERTEX)
    cairo_rectangle (cr, at.x - reach, at.y - reach, 2 * reach, 2 * reach);
  else if (kind == ALI_SNAP_SEGMENT)
    add_circle (cr, at, reach);
  else if (kind == ALI_SNAP_INTERSECTION)
    add_cross (cr, at, (AliPoint){ reach, reach });
  for (int i = 0; i < 4 && kind == ALI_SNAP_MIDPOINT; i++)
    cairo_line_to (cr, at.x + 1.35 * reach * sin (i * 2 * G_PI / 3), at.y - 1.35 * reach * cos (i * 2 * G_PI / 3));
  stroke_with_halo (cr, SNAP_COLOR, WHITE, 1.5 * scale);
}

static AliBox
measure_moving (const AliSketch *sketch)
{
  AliBox box = add_points (add_points (sketch->box, sketch->preview->points), sketch->result->points);

  box = add_points (box, sketch->corridor->points);
  ali_box_add (&box, sketch->grip);
  ali_box_add (&box, sketch->pin);
  ali_box_add (&box, sketch->fault);
  return box;
}

static GskRenderNode *
draw_moving (AliSketchView *self)
{
  const AliSketch *sketch = self->sketch;
  gboolean is_faulty = ali_point_is_finite (sketch->fault);
  AliColor color = is_faulty ? FAULT_COLOR : ali_accent_color ();
  g_autoptr (AliOutline) box = ali_outline_new ();
  double scale = get_scale (self);
  GskRenderNode *node;
  cairo_t *cr = begin_node (self, measure_moving (sketch), &node);

  if (!ali_box_is_empty (sketch->box))
    ali_outline_set_box (box, sketch->box);
  draw_outline (cr, sketch->corridor, CORRIDOR_COLOR, 0.12, 1.5, scale);
  draw_outline (cr, box, color, 0.15, 1.5, scale);
  draw_outline (cr, sketch->result, color, 0.25, 1, scale);
  draw_outline (cr, sketch->preview, color, sketch->result->paths->len > 0 ? 0 : 0.2, 2, scale);
  if (ali_point_is_finite (sketch->pin))
    add_circle (cr, sketch->pin, PIN_RADIUS * scale);
  stroke_with_halo (cr, PIN_COLOR, 0, 2.5 * scale);
  if (is_faulty)
    {
      draw_dots (cr, &sketch->fault, 1, PIN_RADIUS + 1, FAULT_COLOR, WHITE, scale);
      add_cross (cr, sketch->fault, (AliPoint){ 3 * scale, 3 * scale });
      cairo_stroke (cr);
    }
  if (ali_point_is_finite (sketch->grip))
    {
      draw_snap (cr, sketch->grip, sketch->snap, scale);
      draw_dots (cr, &sketch->grip, 1, GRIP_RADIUS - (sketch->snap != ALI_SNAP_NONE), color, WHITE, scale);
    }
  cairo_destroy (cr);
  return node;
}

static void
append_label (AliSketchView *self, GtkSnapshot *snapshot)
{
  g_autoptr (PangoLayout) layout = gtk_widget_create_pango_layout (GTK_WIDGET (self), self->sketch->label->str);
  AliPoint pixel = self->sketch->labelled;
  GskRoundedRect frame;
  int width, height;

  if (!ali_point_is_finite (pixel))
    return;
  pango_layout_get_pixel_size (layout, &width, &height);
  gsk_rounded_rect_init_from_rect (&frame, &GRAPHENE_RECT_INIT (-7, -3, width + 14, height + 6), 6);
  gtk_snapshot_save (snapshot);
  gtk_snapshot_translate (snapshot,
                          &GRAPHENE_POINT_INIT (round (fmin (fmax (pixel.x, 0) / get_scale (self) + LABEL_OFFSET + 4,
                                                             gtk_widget_get_width (GTK_WIDGET (self)) - width - 10)),
                                                round (fmin (fmax (pixel.y, 0) / get_scale (self) + LABEL_OFFSET,
                                                             gtk_widget_get_height (GTK_WIDGET (self)) - height - 6))));
  gtk_snapshot_push_rounded_clip (snapshot, &frame);
  gtk_snapshot_append_color (snapshot, &(GdkRGBA){ 0.1F, 0.1F, 0.12F, 0.85F }, &frame.bounds);
  gtk_snapshot_pop (snapshot);
  gtk_snapshot_append_layout (snapshot, layout, &(GdkRGBA){ 1, 1, 1, 1 });
  gtk_snapshot_restore (snapshot);
}

static gboolean
shows_changes (AliSketchView *self)
{
  return ali_options_get (ali_editor_get_options (self->editor), ALI_OPTION_SHOW_CHANGES);
}

static void
snapshot_all (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AliSketchView *self = ALI_SKETCH_VIEW (widget);
  g_autoptr (GskRenderNode) moving = NULL;

  if (!self->showed_anything)
    return;
  if (self->has_moved)
    self->sketch = ali_toolbox_sketch (self->toolbox);
  self->has_moved = FALSE;
  if (shows_changes (self) && self->changes == NULL)
    draw_changes (self);
  if (shows_changes (self))
    gtk_snapshot_append_node (snapshot, self->changes);
  moving = draw_moving (self);
  draw_handles (self);
  gtk_snapshot_append_node (snapshot, self->handles);
  gtk_snapshot_append_node (snapshot, moving);
  if (self->sketch->label->len > 0)
    append_label (self, snapshot);
}

/* Most moves of the pointer sketch nothing, and then the toolkit need not compose the map again. */
static void
update (GtkWidget *widget)
{
  AliSketchView *self = ALI_SKETCH_VIEW (widget);
  gboolean showed = self->showed_anything;

  self->sketch = ali_toolbox_sketch (self->toolbox);
  self->has_moved = FALSE;
  self->showed_anything =
      shows_changes (self) || !ali_box_is_empty (measure_moving (self->sketch)) || self->sketch->label->len > 0;
  for (guint i = 0; i < ALI_N_HANDLE_KINDS; i++)
    self->showed_anything |= self->sketch->handles[i]->len > 0;
  if (showed || self->showed_anything)
    gtk_widget_queue_draw (widget);
}

static void
drop_nodes (AliSketchView *self)
{
  g_clear_pointer (&self->changes, gsk_render_node_unref);
  g_clear_pointer (&self->handles, gsk_render_node_unref);
  ali_widget_queue_update (self);
}

/* An update waits for a pause in the events, and until then the sketch would lag behind a map that is dragged. */
static void
on_view_changed (AliSketchView *self)
{
  drop_nodes (self);
  self->has_moved = TRUE;
  if (self->showed_anything)
    gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ali_sketch_view_bind (AliSketchView *self, AliEditor *editor, AliToolbox *toolbox)
{
  AliMap *map = ali_editor_get_map (editor);

  self->editor = editor;
  self->toolbox = g_object_ref (toolbox);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, toolbox, "changed");
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (drop_nodes), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (drop_nodes), self, G_CONNECT_SWAPPED);
}

static void
ali_sketch_view_finalize (GObject *object)
{
  AliSketchView *self = ALI_SKETCH_VIEW (object);

  drop_nodes (self);
  g_byte_array_unref (self->drawn_handles);
  g_clear_object (&self->toolbox);
  G_OBJECT_CLASS (ali_sketch_view_parent_class)->finalize (object);
}

static void
ali_sketch_view_class_init (AliSketchViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_sketch_view_finalize;
  GTK_WIDGET_CLASS (klass)->snapshot = snapshot_all;
}

static void
ali_sketch_view_init (AliSketchView *self)
{
  self->drawn_handles = g_byte_array_new ();
}
