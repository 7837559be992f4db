#include "app/ali-navigator.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"

constexpr int REST_MS = 500;
constexpr guint MAX_VIEWS = 100;
constexpr double LEAST_SCALE = 0.01;
constexpr double GREATEST_SCALE = 1e10;

struct _AliNavigator
{
  GObject parent_instance;

  AliMap *map;
  GArray *views; /* AliView, the oldest first */
  guint current; /* the one of them in which the map last rested */
  AliCamera seen;
  AliCrs *seen_crs; /* only ever compared */
  guint timer;      /* runs from a move until the rest */
  gboolean is_steering;
  GArray *bookmarks;
};

G_DEFINE_FINAL_TYPE (AliNavigator, ali_navigator, G_TYPE_OBJECT)

static guint changed_signal;

static void
ali_navigator_finalize (GObject *object)
{
  AliNavigator *self = ALI_NAVIGATOR (object);

  g_clear_handle_id (&self->timer, g_source_remove);
  g_array_unref (self->views);
  g_array_unref (self->bookmarks);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_navigator_parent_class)->finalize (object);
}

static void
ali_navigator_class_init (AliNavigatorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_navigator_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_NAVIGATOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_navigator_init (AliNavigator *self)
{
  self->views = g_array_new (FALSE, FALSE, sizeof (AliView));
  g_array_set_clear_func (self->views, (GDestroyNotify) ali_view_clear);
  self->bookmarks = ali_bookmark_array_new ();
}

void
ali_navigator_settle (AliNavigator *self)
{
  AliView view;

  if (self->timer == 0)
    return;
  g_clear_handle_id (&self->timer, g_source_remove);
  view = ali_map_get_view (self->map);
  g_array_set_size (self->views, MIN (self->views->len, self->current + 1));
  if (self->views->len == MAX_VIEWS)
    g_array_remove_index (self->views, 0);
  self->current = self->views->len;
  g_array_append_val (self->views, view);
  g_signal_emit (self, changed_signal, 0);
}

static void
forget_views (AliNavigator *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  g_array_set_size (self->views, 0);
  self->current = 0;
}

/* Neither a new size nor a new CRS is a move. */
static void
on_view_changed (AliNavigator *self)
{
  const AliCamera *camera = ali_map_get_camera (self->map);
  gboolean has_moved = !self->is_steering && camera->width == self->seen.width && camera->height == self->seen.height &&
                       ali_map_get_crs (self->map) == self->seen_crs && !ali_camera_equal (camera, &self->seen);
  gboolean could_go = ali_navigator_can_go (self, TRUE), was_at_rest = self->timer == 0;

  self->seen = *camera;
  self->seen_crs = ali_map_get_crs (self->map);
  if (!ali_map_has_view (self->map))
    forget_views (self);
  else if (has_moved || self->views->len == 0)
    {
      g_clear_handle_id (&self->timer, g_source_remove);
      self->timer = g_timeout_add_once (REST_MS, (GSourceOnceFunc) ali_navigator_settle, self);
    }
  if (could_go != ali_navigator_can_go (self, TRUE) || was_at_rest != (self->timer == 0))
    g_signal_emit (self, changed_signal, 0);
}

AliNavigator *
ali_navigator_new (AliMap *map)
{
  AliNavigator *self = g_object_new (ALI_TYPE_NAVIGATOR, NULL);

  self->map = g_object_ref (map);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  return self;
}

gboolean
ali_navigator_can_go (AliNavigator *self, gboolean goes_back)
{
  if (self->timer != 0)
    return goes_back && self->views->len > 0;
  return goes_back ? self->current > 0 : self->current + 1 < self->views->len;
}

gboolean
ali_navigator_go (AliNavigator *self, gboolean goes_back, GError **error)
{
  gboolean is_shown;

  ali_navigator_settle (self);
  if (!ali_navigator_can_go (self, goes_back))
    return ali_fail (error, ALI_ERROR_REFUSED, "%s",
                     goes_back ? _ ("There is no previous view.") : _ ("There is no next view."));
  self->current += goes_back ? -1 : 1;
  self->is_steering = TRUE;
  is_shown = ali_map_set_view (self->map, &g_array_index (self->views, AliView, self->current), error);
  self->is_steering = FALSE;
  g_signal_emit (self, changed_signal, 0);
  return is_shown;
}

const GArray *
ali_navigator_get_bookmarks (AliNavigator *self)
{
  return self->bookmarks;
}

void
ali_navigator_reset (AliNavigator *self, GArray *bookmarks)
{
  forget_views (self);
  g_array_unref (self->bookmarks);
  self->bookmarks = bookmarks;
  g_signal_emit (self, changed_signal, 0);
}

static AliBookmark *
find_bookmark (AliNavigator *self, const char *name, GError **error)
{
  for (guint i = 0; i < self->bookmarks->len; i++)
    if (g_str_equal (g_array_index (self->bookmarks, AliBookmark, i).name, name))
      return &g_array_index (self->bookmarks, AliBookmark, i);
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no bookmark called “%s”."), name);
}

static char *
choose_name (AliNavigator *self, const char *typed)
{
  char *name = g_strstrip (g_utf8_make_valid (typed, -1));
  gboolean is_blank = name[0] == '\0';

  for (guint number = self->bookmarks->len + 1;
       is_blank && (name[0] == '\0' || find_bookmark (self, name, NULL) != NULL); number++)
    {
      g_free (name);
      name = g_strdup_printf (_ ("Place %u"), number);
    }
  return name;
}

gboolean
ali_navigator_add_bookmark (AliNavigator *self, const char *name, GError **error)
{
  g_autofree char *chosen = choose_name (self, name);
  AliBookmark *bookmark = find_bookmark (self, chosen, NULL);

  if (!ali_map_has_view (self->map))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is no layer. Open a file first."));
  if (bookmark == NULL && self->bookmarks->len >= ALI_MAX_BOOKMARKS)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A project holds at most %u bookmarks."), ALI_MAX_BOOKMARKS);
  if (bookmark == NULL)
    g_array_append_vals (self->bookmarks, &(AliBookmark){ g_steal_pointer (&chosen), ali_map_get_view (self->map) }, 1);
  else
    {
      ali_view_clear (&bookmark->view);
      bookmark->view = ali_map_get_view (self->map);
    }
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ali_navigator_rename_bookmark (AliNavigator *self, const char *name, const char *new_name, GError **error)
{
  g_autofree char *chosen = choose_name (self, new_name);
  AliBookmark *bookmark = find_bookmark (self, name, error), *other = find_bookmark (self, chosen, NULL);

  if (bookmark == NULL)
    return FALSE;
  if (other != NULL && other != bookmark)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is a bookmark called “%s” already."), chosen);
  g_free (bookmark->name);
  bookmark->name = g_steal_pointer (&chosen);
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ali_navigator_remove_bookmark (AliNavigator *self, const char *name, GError **error)
{
  const AliBookmark *bookmark = find_bookmark (self, name, error);

  if (bookmark == NULL)
    return FALSE;
  g_array_remove_index (self->bookmarks, bookmark - &g_array_index (self->bookmarks, AliBookmark, 0));
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ali_navigator_show_bookmark (AliNavigator *self, const char *name, GError **error)
{
  const AliBookmark *bookmark = find_bookmark (self, name, error);
  g_auto (AliView) view = bookmark != NULL ? ali_view_copy (&bookmark->view) : (AliView){ 0 };

  ali_navigator_settle (self);
  return bookmark != NULL && ali_map_set_view (self->map, &view, error);
}

/* A point or comma before three digits sets thousands apart, and any other marks decimals. */
static gboolean
parse_scale (const char *text, double *scale)
{
  g_autoptr (GRegex) padding = g_regex_new ("^\\s*1\\s*[:/]|[\\s'’]|[.,](?=\\d{3}(?!\\d))", 0, 0, NULL);
  g_autofree char *digits = g_regex_replace_literal (padding, text, -1, 0, "", 0, NULL);

  return digits != NULL && ali_number_parse (g_strdelimit (digits, ",", '.'), scale);
}

gboolean
ali_zoom_to_typed_scale (AliMap *map, const char *text, GError **error)
{
  AliCamera camera = *ali_map_get_camera (map);
  double scale;

  if (!parse_scale (text, &scale) || scale < LEAST_SCALE || scale > GREATEST_SCALE)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a scale. Type one such as 1:2500."), text);
  if (!isnormal (ali_map_get_scale (map)))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A map without a coordinate system has no scale."));
  camera.pixel_size *= scale / ali_map_get_scale (map);
  ali_map_set_camera (map, &camera);
  return TRUE;
}
