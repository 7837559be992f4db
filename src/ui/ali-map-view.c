#include "ui/ali-map-view.h"

#include <epoxy/gl.h>
#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "ui/ali-widget.h"

constexpr int LIGHT_BACKGROUND = 0xffffff;
constexpr int DARK_BACKGROUND = 0x1e1f22;
constexpr int LIGHT_HOVER = 0x0b2f6b;
constexpr int DARK_HOVER = 0xffffff;
constexpr int HOVER_POLL_MS = 4;
constexpr int SETTLE_MS = 70;
constexpr int PATIENCE_MS = 10000;
constexpr int RESIZE_FRAMES = 30;
constexpr int QUICK_DRAW_US = 25000;

/* A tilted view that has held still this long is drawn in full. */
constexpr int TILTED_SETTLE_MS = 200;

/* While it moves, its pixels grow until a picture takes less than the first, and shrink below the second. */
constexpr int SLOW_MOVING_US = 55000;
constexpr int QUICK_MOVING_US = 22000;
constexpr int MAX_COARSENESS = 4;

/* A slower picture is drawn coarsely while a symbol is being changed, and in full when that has rested so long. */
constexpr int SLOW_RESTYLE_US = 100000;
constexpr int RESTYLE_SETTLE_MS = 500;

struct _AliMapView
{
  GtkGLArea parent_instance;

  AliMap *map;
  AliRenderer *renderer;
  gint64 moved_at, restyled_at, drawn_at, draw_duration;
  guint redraw_timer;
  gboolean was_tilted;
  int coarseness; /* while a tilted view moves or a symbol changes */

  gboolean outdated; /* the picture, and so the ID framebuffer */
  AliHit hovered;
  guint hover_timer;
};

static void canvas_init (AliCanvasInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliMapView, ali_map_view, GTK_TYPE_GL_AREA,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_CANVAS, canvas_init))

static GdkGLContext *
try_context (GtkWidget *widget, GdkGLAPI apis, int major, int minor, GError **error)
{
  g_autoptr (GdkGLContext) context =
      gdk_surface_create_gl_context (gtk_native_get_surface (gtk_widget_get_native (widget)), error);

  if (context == NULL)
    return NULL;
  gdk_gl_context_set_allowed_apis (context, apis);
  if (major > 0)
    gdk_gl_context_set_required_version (context, major, minor);
  return gdk_gl_context_realize (context, error) ? g_steal_pointer (&context) : NULL;
}

/* Some drivers give just the version that is asked for, and which to ask for depends on the API that GTK prefers. */
static GdkGLContext *
create_context (GtkGLArea *area)
{
  const char *wanted = g_getenv ("ALIDADE_GL");
  GdkGLAPI apis = wanted == NULL                 ? GDK_GL_API_GL | GDK_GL_API_GLES
                  : g_str_equal (wanted, "gles") ? GDK_GL_API_GLES
                                                 : GDK_GL_API_GL;
  g_autoptr (GError) error = NULL;
  g_autoptr (GdkGLContext) any = try_context (GTK_WIDGET (area), apis, 0, 0, &error);
  GdkGLContext *recent;

  if (any == NULL)
    {
      g_prefix_error (
          &error,
          _ ("The map cannot be drawn. It needs OpenGL 4.3 or OpenGL ES 3.1, so install or update the graphics driver.\n\n"));
      gtk_gl_area_set_error (area, error);
      return NULL;
    }
  recent = gdk_gl_context_get_use_es (any) ? try_context (GTK_WIDGET (area), GDK_GL_API_GLES, 3, 1, NULL)
                                           : try_context (GTK_WIDGET (area), GDK_GL_API_GL, 4, 3, NULL);
  return recent != NULL ? recent : g_steal_pointer (&any);
}

static AliRenderer *
acquire (AliCanvas *canvas, GError **error)
{
  AliMapView *self = ALI_MAP_VIEW (canvas);
  GtkGLArea *area = GTK_GL_AREA (self);
  g_autoptr (GError) failure = NULL;

  if (gtk_widget_get_root (GTK_WIDGET (self)) == NULL)
    return ali_fail_null (error, ALI_ERROR_GRAPHICS, _ ("The window is closed."));
  gtk_widget_realize (GTK_WIDGET (self));
  gtk_gl_area_make_current (area);
  if (self->renderer == NULL && gtk_gl_area_get_error (area) == NULL)
    {
      self->renderer = ali_renderer_new (self->map, &failure);
      gtk_gl_area_set_error (area, failure);
    }
  if (gtk_gl_area_get_error (area) != NULL)
    return ali_fail_null (error, ALI_ERROR_GRAPHICS, "%s", gtk_gl_area_get_error (area)->message);
  return self->renderer;
}

static void
realize (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ali_map_view_parent_class)->realize (widget);
  acquire (ALI_CANVAS (widget), NULL);
}

static void
unrealize (GtkWidget *widget)
{
  AliMapView *self = ALI_MAP_VIEW (widget);

  g_clear_handle_id (&self->redraw_timer, g_source_remove);
  g_clear_handle_id (&self->hover_timer, g_source_remove);
  gtk_gl_area_make_current (GTK_GL_AREA (self));
  g_clear_pointer (&self->renderer, ali_renderer_free);
  GTK_WIDGET_CLASS (ali_map_view_parent_class)->unrealize (widget);
}

static gboolean
redraw (gpointer data)
{
  AliMapView *self = data;

  self->redraw_timer = 0;
  gtk_gl_area_queue_render (GTK_GL_AREA (self));
  return G_SOURCE_REMOVE;
}

static void
redraw_after (AliMapView *self, guint milliseconds)
{
  if (self->redraw_timer == 0)
    self->redraw_timer = g_timeout_add (milliseconds, redraw, self);
}

/* Where drawing is slow, a moving view mostly slides the last picture along, and so keeps up with the hand. */
static gboolean
can_slide (const AliMapView *self, gint64 now)
{
  return !ali_camera_is_tilted (ali_map_get_camera (self->map)) && !self->was_tilted &&
         self->draw_duration > QUICK_DRAW_US && now - self->moved_at < SETTLE_MS * G_TIME_SPAN_MILLISECOND &&
         now - self->drawn_at < 5 * self->draw_duration;
}

static void
draw (AliMapView *self, gint64 now)
{
  g_autoptr (GError) error = NULL;
  AliFrameState state;

  /* The time for new meshes grows with the cost of a picture, or else rough pictures would crowd them out. */
  if (!ali_renderer_draw (self->renderer, now + CLAMP (self->draw_duration, QUICK_DRAW_US, 4 * QUICK_DRAW_US), &state,
                          &error))
    ali_widget_report (self, error);
  else if (state == ALI_FRAME_ROUGH)
    redraw_after (self, 0);
  if (self->moved_at >= self->drawn_at || state == ALI_FRAME_ROUGH)
    self->draw_duration = g_get_monotonic_time () - now;
  self->drawn_at = g_get_monotonic_time ();
  self->outdated = FALSE;
  self->was_tilted = ali_camera_is_tilted (ali_map_get_camera (self->map));
}

/* A perspective or a new symbol cannot be had by sliding the last picture along, so it is drawn with fewer pixels. */
static void
draw_moving (AliMapView *self, gint64 now)
{
  gint64 duration;

  /* The full, flat picture is the first guess at what this one costs. */
  if (!self->was_tilted)
    self->coarseness = (int) fmin (ceil (sqrt ((double) (self->draw_duration + 1) / QUICK_MOVING_US)), MAX_COARSENESS);
  ali_renderer_set_coarseness (self->renderer, self->coarseness);
  draw (self, now);
  ali_renderer_set_coarseness (self->renderer, 0);
  ali_renderer_finish (self->renderer);
  duration = g_get_monotonic_time () - now;
  self->coarseness =
      CLAMP (self->coarseness + (duration > SLOW_MOVING_US) - (duration < QUICK_MOVING_US), 1, MAX_COARSENESS);
  g_clear_handle_id (&self->redraw_timer, g_source_remove);
  redraw_after (self, TILTED_SETTLE_MS);
}

void
ali_map_view_warm_up (AliMapView *self)
{
  if (acquire (ALI_CANVAS (self), NULL) != NULL)
    draw_moving (self, g_get_monotonic_time ());
}

static gboolean
is_orbiting (const AliMapView *self, gint64 now)
{
  return ali_camera_is_tilted (ali_map_get_camera (self->map)) &&
         now - self->moved_at < TILTED_SETTLE_MS * G_TIME_SPAN_MILLISECOND;
}

/* What a full picture takes decides whether the next change gets one at once. */
static void
draw_restyled (AliMapView *self, gint64 now, gboolean is_new)
{
  if (self->draw_duration > SLOW_RESTYLE_US &&
      (is_new || now - self->restyled_at < RESTYLE_SETTLE_MS * G_TIME_SPAN_MILLISECOND))
    {
      draw_moving (self, now);
      self->restyled_at = is_new ? self->drawn_at : self->restyled_at;
      return;
    }
  draw (self, now);
  self->draw_duration = self->drawn_at - now;
  self->restyled_at = 0;
}

static gboolean
render (GtkGLArea *area, GdkGLContext *context)
{
  AliMapView *self = ALI_MAP_VIEW (area);
  gint64 now = g_get_monotonic_time ();
  gboolean is_restyled = ali_renderer_is_restyled (self->renderer);
  GLint framebuffer;

  glGetIntegerv (GL_DRAW_FRAMEBUFFER_BINDING, &framebuffer);
  if (can_slide (self, now))
    redraw_after (self, SETTLE_MS);
  else if (is_orbiting (self, now))
    draw_moving (self, now);
  else if (is_restyled || self->restyled_at != 0)
    draw_restyled (self, now, is_restyled);
  else
    draw (self, now);
  ali_renderer_present (self->renderer,
                        &(AliPresentation){ framebuffer, ali_is_dark () ? DARK_BACKGROUND : LIGHT_BACKGROUND,
                                            ali_is_dark () ? DARK_HOVER : LIGHT_HOVER, self->hovered });
  return TRUE;
}

static void
size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AliMapView *self = ALI_MAP_VIEW (widget);
  const AliCamera *camera = ali_map_get_camera (self->map);
  int scale = gtk_widget_get_scale_factor (widget);

  GTK_WIDGET_CLASS (ali_map_view_parent_class)->size_allocate (widget, width, height, baseline);
  if (camera->width != width * scale || camera->height != height * scale || camera->scale_factor != scale)
    ali_map_resize (self->map, width * scale, height * scale, scale);
}

static void
show_hover (AliMapView *self, AliHit hit)
{
  if (hit.layer != self->hovered.layer || hit.row != self->hovered.row)
    gtk_gl_area_queue_render (GTK_GL_AREA (self));
  self->hovered = hit;
}

static gboolean
poll_hover (gpointer data)
{
  AliMapView *self = data;
  AliHit hit;

  gtk_gl_area_make_current (GTK_GL_AREA (self));
  if (!ali_renderer_poll_hover (self->renderer, &hit))
    return G_SOURCE_CONTINUE;
  self->hover_timer = 0;
  show_hover (self, hit);
  return G_SOURCE_REMOVE;
}

void
ali_map_view_hover (AliMapView *self, const AliPoint *pixel)
{
  if (pixel == NULL || self->renderer == NULL || self->outdated)
    {
      g_clear_handle_id (&self->hover_timer, g_source_remove);
      show_hover (self, (AliHit){ 0 });
      return;
    }
  gtk_gl_area_make_current (GTK_GL_AREA (self));
  ali_renderer_begin_hover (self->renderer, *pixel);
  if (self->hover_timer == 0)
    self->hover_timer = g_timeout_add (HOVER_POLL_MS, poll_hover, self);
}

static void
on_map_changed (AliMapView *self)
{
  self->outdated = TRUE;
  ali_map_view_hover (self, NULL);
  gtk_gl_area_queue_render (GTK_GL_AREA (self));
}

static void
on_view_changed (AliMapView *self)
{
  self->moved_at = g_get_monotonic_time ();
  on_map_changed (self);
}

static void
on_layer_changed (AliMapView *self, AliLayer *layer, const AliChange *change)
{
  if (ali_change_shows_on_map (change))
    on_map_changed (self);
}

void
ali_map_view_set_map (AliMapView *self, AliMap *map)
{
  self->map = g_object_ref (map);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (on_map_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (adw_style_manager_get_default (), "notify::dark", G_CALLBACK (on_map_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
set_flag (gboolean *flag)
{
  *flag = TRUE;
}

/* Gives up on a window that the compositor does not show, and returns whether a frame came. */
static gboolean
wait_for_frame (AliMapView *self)
{
  GdkFrameClock *own_clock = gtk_widget_get_frame_clock (GTK_WIDGET (self));
  g_autoptr (GdkFrameClock) clock = own_clock != NULL ? g_object_ref (own_clock) : NULL;
  gboolean painted = FALSE, timed_out = FALSE;
  gulong handler;
  guint timer;

  if (clock == NULL)
    return FALSE;
  handler = g_signal_connect_swapped (clock, "after-paint", G_CALLBACK (set_flag), &painted);
  timer = g_timeout_add_once (PATIENCE_MS, (GSourceOnceFunc) set_flag, &timed_out);
  gtk_gl_area_queue_render (GTK_GL_AREA (self));
  while (!painted && !timed_out)
    g_main_context_iteration (NULL, TRUE);
  g_clear_signal_handler (&handler, clock);
  if (!timed_out)
    g_source_remove (timer);
  return painted && gtk_widget_get_realized (GTK_WIDGET (self));
}

static void
show (AliCanvas *canvas)
{
  /* The picture is complete, and must not give way to a coarse one. */
  ALI_MAP_VIEW (canvas)->moved_at = ALI_MAP_VIEW (canvas)->restyled_at = 0;
  wait_for_frame (ALI_MAP_VIEW (canvas));
}

static AliPoint
find_origin (GtkWidget *widget)
{
  GtkNative *window = gtk_widget_get_native (widget);
  int scale = gtk_widget_get_scale_factor (widget);
  graphene_point_t corner;
  double x, y;

  gtk_native_get_surface_transform (window, &x, &y);
  if (!gtk_widget_compute_point (widget, GTK_WIDGET (window), graphene_point_zero (), &corner))
    return (AliPoint){ NAN, NAN };
  return (AliPoint){ (corner.x + x) * scale, (corner.y + y) * scale };
}

/* Returns FALSE if the window has gone, or @widget has another size after so many frames. */
static gboolean
wait_for_size (AliMapView *self, GtkWidget *widget, int width, int height)
{
  for (int i = 0; i < RESIZE_FRAMES && wait_for_frame (self); i++)
    if (gtk_widget_get_width (widget) == width && gtk_widget_get_height (widget) == height)
      return TRUE;
  return FALSE;
}

/* Asks for a window that leaves just this much room for the map, which it may be too small or too large to give. */
static void
fit_window (AliMapView *self, int width, int height)
{
  GtkWindow *window = GTK_WINDOW (gtk_widget_get_root (GTK_WIDGET (self)));
  GtkWidget *room = gtk_widget_get_parent (GTK_WIDGET (self));
  int window_width, window_height;

  gtk_window_get_default_size (window, &window_width, &window_height);
  gtk_widget_set_size_request (GTK_WIDGET (self), MIN (width, gtk_widget_get_width (room)),
                               MIN (height, gtk_widget_get_height (room)));
  gtk_window_set_default_size (window, window_width - gtk_widget_get_width (room) + width,
                               window_height - gtk_widget_get_height (room) + height);
  wait_for_size (self, room, width, height);
}

static gboolean
resize (AliCanvas *canvas, int width, int height, AliPoint *origin, GError **error)
{
  AliMapView *self = ALI_MAP_VIEW (canvas);
  int scale = gtk_widget_get_scale_factor (GTK_WIDGET (self));

  if (width % scale != 0 || height % scale != 0)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("On this screen, width and height have to be multiples of %d."),
                     scale);
  if (acquire (canvas, error) == NULL)
    return FALSE;
  if (wait_for_frame (self))
    fit_window (self, width / scale, height / scale);
  g_object_set (self, "halign", GTK_ALIGN_START, "valign", GTK_ALIGN_START, "width-request", width / scale,
                "height-request", height / scale, NULL);
  if (!wait_for_size (self, GTK_WIDGET (self), width / scale, height / scale))
    return ali_fail (error, ALI_ERROR_GRAPHICS, _ ("The window could not be given that size."));
  *origin = find_origin (GTK_WIDGET (self));
  return TRUE;
}

static void
canvas_init (AliCanvasInterface *iface)
{
  iface->acquire = acquire;
  iface->resize = resize;
  iface->show = show;
}

static void
ali_map_view_finalize (GObject *object)
{
  g_clear_object (&ALI_MAP_VIEW (object)->map);
  G_OBJECT_CLASS (ali_map_view_parent_class)->finalize (object);
}

static void
ali_map_view_class_init (AliMapViewClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_map_view_finalize;
  GTK_WIDGET_CLASS (klass)->realize = realize;
  GTK_WIDGET_CLASS (klass)->unrealize = unrealize;
  GTK_WIDGET_CLASS (klass)->size_allocate = size_allocate;
  GTK_GL_AREA_CLASS (klass)->create_context = create_context;
  GTK_GL_AREA_CLASS (klass)->render = render;
}

static void
ali_map_view_init (AliMapView *self)
{
  gtk_widget_set_focusable (GTK_WIDGET (self), TRUE);
  self->coarseness = 1;
}
