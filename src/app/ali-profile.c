#include "app/ali-profile.h"

#include <glib/gi18n.h>

#include "app/ali-finder.h"
#include "base/ali-error.h"
#include "base/ali-number.h"

constexpr double FIRST_WIDTH_PIXELS = 24;
constexpr guint REFINING_DELAY_MS = 200;

struct _AliProfile
{
  GObject parent_instance;

  AliMap *map;
  AliSelector *selector;
  AliCorridor *corridor;
  double last_width;
  guint n_lines;

  AliSection *section;
  AliBox window;
  GCancellable *gathering;
  guint timer; /* until that begins */
};

G_DEFINE_FINAL_TYPE (AliProfile, ali_profile, G_TYPE_OBJECT)

static guint changed_signal;

static void
stop (AliProfile *self)
{
  g_cancellable_cancel (self->gathering);
  g_clear_object (&self->gathering);
  g_clear_handle_id (&self->timer, g_source_remove);
}

static void
on_gathered (GObject *object, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;
  AliSection *section = ali_section_gather_finish (result, &error);
  AliProfile *self = data;

  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  g_clear_object (&self->gathering);
  g_clear_pointer (&self->section, ali_section_free);
  self->section = section;
  if (error != NULL && ali_map_get_active (self->map) != NULL)
    ali_layer_warn (ali_map_get_active (self->map), "%s", error->message);
  g_signal_emit (self, changed_signal, 0);
}

static void
gather (gpointer data)
{
  AliProfile *self = data;

  self->timer = 0;
  self->gathering = g_cancellable_new ();
  ali_section_gather_async (self->map, self->corridor, self->window, self->gathering, on_gathered, self);
}

static void
gather_after (AliProfile *self, guint delay)
{
  if (self->corridor == NULL)
    return;
  stop (self);
  self->timer = g_timeout_add_once (delay, gather, self);
  g_signal_emit (self, changed_signal, 0);
}

static void
gather_again (AliProfile *self)
{
  gather_after (self, 0);
}

static gboolean
has_trace (AliProfile *self, const AliLayer *layer)
{
  for (guint i = 0; self->section != NULL && i < self->section->traces->len; i++)
    if (ali_section_trace (self->section, i)->layer == layer)
      return TRUE;
  for (guint i = 0; self->section != NULL && i < self->section->lines->len; i++)
    if (g_array_index (self->section->lines, AliTrace, i).layer == layer)
      return TRUE;
  return FALSE;
}

static void
on_layer_changed (AliProfile *self, AliLayer *layer, const AliChange *change)
{
  gboolean is_shown = ali_section_shows (layer) || ali_section_has_line_of (layer);
  /* A raster's appearance changes with every tile that arrives. */
  AliChanged relevant = ALI_IS_CLOUD_LAYER (layer) ? ~(ALI_CHANGED_STATUS | ALI_CHANGED_SELECTION)
                        : is_shown                 ? ALI_CHANGED_STYLE
                                                   : 0;

  if ((change->what & relevant) != 0 ||
      (!ali_profile_is_busy (self) && self->section != NULL && is_shown != has_trace (self, layer)))
    gather_again (self);
}

/* Its line is in the map's coordinates. */
static void
on_view_changed (AliProfile *self)
{
  if (self->corridor == NULL || self->corridor->crs == ali_map_get_crs (self->map))
    return;
  self->last_width = 0;
  ali_profile_close (self);
}

static void
ali_profile_finalize (GObject *object)
{
  AliProfile *self = ALI_PROFILE (object);

  stop (self);
  g_clear_pointer (&self->section, ali_section_free);
  g_clear_pointer (&self->corridor, ali_corridor_unref);
  g_object_unref (self->selector);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_profile_parent_class)->finalize (object);
}

static void
ali_profile_class_init (AliProfileClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_profile_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_PROFILE, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_profile_init (AliProfile *self)
{
}

AliProfile *
ali_profile_new (AliMap *map, AliSelector *selector)
{
  AliProfile *self = g_object_new (ALI_TYPE_PROFILE, NULL);

  self->map = g_object_ref (map);
  self->selector = g_object_ref (selector);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (gather_again), self,
                           G_CONNECT_SWAPPED);
  return self;
}

const AliCorridor *
ali_profile_get_corridor (AliProfile *self)
{
  return self->corridor;
}

/* Takes over @corridor, which is NULL if it could not be made. */
static gboolean
take_corridor (AliProfile *self, AliCorridor *corridor)
{
  if (corridor == NULL)
    return FALSE;
  g_clear_pointer (&self->corridor, ali_corridor_unref);
  self->corridor = corridor;
  self->last_width = corridor->width;
  gather_again (self);
  return TRUE;
}

gboolean
ali_profile_set_line (AliProfile *self, const AliPoint *line, guint n_vertices, double width, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (self->map);
  g_autoptr (AliCorridor) trial = ali_corridor_new (ali_map_get_crs (self->map), line, n_vertices, 1, error);

  if (trial == NULL)
    return FALSE;
  if (isnan (width))
    width = self->last_width > 0 ? self->last_width
                                 : ali_number_round_down (fmax (FIRST_WIDTH_PIXELS * camera->scale_factor *
                                                                    camera->pixel_size * trial->stretch.y,
                                                                ALI_PROFILE_WIDTH_STEP));
  self->n_lines++;
  self->window = ALI_BOX_EVERYWHERE;
  return take_corridor (self, ali_corridor_new (trial->crs, line, n_vertices, width, error));
}

void
ali_profile_close (AliProfile *self)
{
  stop (self);
  g_clear_pointer (&self->corridor, ali_corridor_unref);
  g_clear_pointer (&self->section, ali_section_free);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ali_profile_check (AliProfile *self, GError **error)
{
  return self->corridor != NULL || ali_fail (error, ALI_ERROR_REFUSED, _ ("There is no profile. Draw one first."));
}

gboolean
ali_profile_set_width (AliProfile *self, double width, GError **error)
{
  const AliCorridor *old = self->corridor;

  return ali_profile_check (self, error) &&
         (width == old->width ||
          take_corridor (self, ali_corridor_new (old->crs, old->line, old->n_vertices, width, error)));
}

gboolean
ali_profile_step (AliProfile *self, double steps, GError **error)
{
  return ali_profile_check (self, error) &&
         take_corridor (self, ali_corridor_new_beside (self->corridor, steps * self->corridor->width, error));
}

guint
ali_profile_count_lines (AliProfile *self)
{
  return self->n_lines;
}

const AliSection *
ali_profile_get_section (AliProfile *self)
{
  return self->section;
}

gboolean
ali_profile_is_busy (AliProfile *self)
{
  return self->timer != 0 || self->gathering != NULL;
}

void
ali_profile_look_at (AliProfile *self, AliBox window)
{
  if (ali_box_contains (window, self->window) && ali_box_contains (self->window, window))
    return;
  self->window = window;
  if (self->section != NULL && self->section->is_thinned)
    gather_after (self, REFINING_DELAY_MS);
}

/* Of samples that are equally near, the last is drawn on top. */
static AliHit
find_nearest (AliProfile *self, AliPoint place, AliPoint reach)
{
  AliHit nearest = { .distance = 1 };

  for (guint i = 0; self->section != NULL && i < self->section->traces->len; i++)
    {
      const AliTrace *trace = ali_section_trace (self->section, i);

      for (guint j = 0; j < trace->samples->len && ali_map_find_position (self->map, trace->layer, NULL); j++)
        {
          const AliSample *sample = &g_array_index (trace->samples, AliSample, j);
          AliPoint offset = { (sample->place.x - place.x) / reach.x, (sample->place.y - place.y) / reach.y };

          if (ali_point_dot (offset, offset) <= nearest.distance &&
              ali_feature_layer_is_shown (ALI_FEATURE_LAYER (trace->layer), sample->row))
            nearest = (AliHit){ .layer = trace->layer, .row = sample->row, .distance = ali_point_dot (offset, offset) };
        }
    }
  return nearest;
}

void
ali_profile_click (AliProfile *self, AliPoint place, AliPoint reach, AliSelectMode mode)
{
  AliHit hit = find_nearest (self, place, reach);
  g_autoptr (GArray) hits = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof hit), &hit, hit.layer != NULL);

  if (self->corridor != NULL)
    ali_selector_click (self->selector, hits, ali_corridor_get_place (self->corridor, (AliStation){ place.x }), mode,
                        FALSE);
}

/* An area of the section, as a region of the map. */
typedef struct
{
  AliCorridor *corridor;
  AliOutline *area;
  AliBox box; /* around that */
  double z_factor;
} Slice;

static void
free_slice (gpointer data)
{
  Slice *slice = data;

  ali_corridor_unref (slice->corridor);
  ali_outline_free (slice->area);
  g_free (slice);
}

static gboolean
slice_meets (gpointer data, AliBox box, AliHeights heights)
{
  const Slice *slice = data;

  return heights.high * slice->z_factor >= slice->box.y0 && heights.low * slice->z_factor <= slice->box.y1 &&
         ali_corridor_meets (slice->corridor, box, slice->box.x0, slice->box.x1);
}

static gboolean
slice_holds (gpointer data, guint32 row, AliPoint place, double z)
{
  const Slice *slice = data;
  AliStation station;

  if (!ali_corridor_locate (slice->corridor, place, &station))
    return FALSE;
  place = (AliPoint){ station.along, z * slice->z_factor };
  return ali_box_contains (slice->box, ali_box_around (place, 0)) &&
         (ali_outline_contains (slice->area, place) || ali_outline_distance_to_edge (slice->area, place) == 0);
}

static AliLayer *
choose_layer (AliProfile *self, GError **error)
{
  if (ali_section_shows (ali_map_get_active (self->map)))
    return ali_map_get_active (self->map);
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_section_shows (ali_map_get_layer (self->map, i)))
      return ali_map_get_layer (self->map, i);
  return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The profile shows no cloud."));
}

gboolean
ali_profile_select (AliProfile *self, const AliOutline *area, AliSelectMode mode, GError **error)
{
  AliLayer *layer = ali_profile_check (self, error) ? choose_layer (self, error) : NULL;
  Slice *slice;

  if (layer == NULL)
    return FALSE;
  slice = g_new (Slice, 1);
  *slice = (Slice){ ali_corridor_ref (self->corridor), ali_outline_new (), ALI_BOX_EMPTY,
                    ali_layer_get_height_unit (layer) / ali_section_find_height_unit (self->map) };
  ali_outline_append (slice->area, area);
  for (guint i = 0; i < area->points->len; i++)
    ali_box_add (&slice->box, *ali_outline_point (area, i));
  ali_map_set_active (self->map, layer);
  return ali_select_in_region (self->map, ALI_CLOUD_LAYER (layer), &(AliRegion){ slice_meets, slice_holds, slice },
                               free_slice, mode, error);
}
