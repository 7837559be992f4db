#include "map/ali-section.h"

#include "base/ali-sort.h"
#include "map/ali-cloud-layer.h"
#include "map/ali-cloud-scan.h"
#include "map/ali-raster-line.h"

/* For each layer: so many in the window, and as many outside it. */
constexpr guint MAX_SAMPLES = 250000;

constexpr gint64 COLORING_SLICE = 8 * G_TIME_SPAN_MILLISECOND;

static void
clear_trace (gpointer data)
{
  g_object_unref (((AliTrace *) data)->layer);
  g_array_unref (((AliTrace *) data)->samples);
}

void
ali_section_free (AliSection *self)
{
  g_array_unref (self->traces);
  g_array_unref (self->lines);
  g_free (self);
}

gboolean
ali_section_shows (AliLayer *layer)
{
  return ALI_IS_CLOUD_LAYER (layer) && ali_layer_get_visible (layer) && ali_layer_check_loaded (layer, NULL);
}

gboolean
ali_section_has_line_of (AliLayer *layer)
{
  return ALI_IS_RASTER_LAYER (layer) && ali_layer_get_visible (layer) &&
         ali_raster_layer_has_heights (ALI_RASTER_LAYER (layer));
}

/* What a worker needs of a layer. */
typedef struct
{
  AliCloudIndex *index;
  AliBitset *shown; /* NULL for all */
  double z_factor;
  gboolean is_reprojected;
} Source;

static void
clear_source (gpointer data)
{
  ali_cloud_index_unref (((Source *) data)->index);
  g_clear_pointer (&((Source *) data)->shown, ali_bitset_free);
}

typedef struct
{
  AliSection *section;
  AliCorridor *corridor;
  GArray *sources;      /* one for each trace */
  GArray *rasters;      /* an AliRasterLine for each line */
  guint trace, colored; /* how far the work has come */

  /* Outside the window and in it: how many samples the trace has, and how often they have been halved. */
  guint counts[2], levels[2];
} Gathering;

static void
free_gathering (Gathering *gathering)
{
  g_clear_pointer (&gathering->section, ali_section_free);
  ali_corridor_unref (gathering->corridor);
  g_array_unref (gathering->sources);
  g_array_unref (gathering->rasters);
  g_free (gathering);
}

static gboolean
is_in_window (const Gathering *gathering, AliPoint place)
{
  return ali_box_contains (gathering->section->window, ali_box_around (place, 0));
}

/* By a hash of the row, since a scanner's order has patterns. */
static gboolean
survives (guint32 row, guint level)
{
  return (guint32) ((row + 1) * 0x9e3779b97f4a7c15 >> 32) <= G_MAXUINT32 >> level;
}

static void
halve (Gathering *gathering, GArray *samples, gboolean inside)
{
  guint n_kept = 0;

  gathering->levels[inside]++;
  gathering->section->is_thinned = TRUE;
  for (guint i = 0; i < samples->len; i++)
    {
      AliSample sample = g_array_index (samples, AliSample, i);

      if (is_in_window (gathering, sample.place) != inside || survives (sample.row, gathering->levels[inside]))
        g_array_index (samples, AliSample, n_kept++) = sample;
    }
  gathering->counts[inside] -= samples->len - n_kept;
  g_array_set_size (samples, n_kept);
}

static gboolean
corridor_meets (gpointer data, AliBox box, AliHeights heights)
{
  return ali_corridor_meets (((Gathering *) data)->corridor, box, -INFINITY, INFINITY);
}

static gboolean
take_point (gpointer data, guint32 row, AliPoint place, double z)
{
  Gathering *gathering = data;
  const Source *source = &g_array_index (gathering->sources, Source, gathering->trace);
  GArray *samples = ali_section_trace (gathering->section, gathering->trace)->samples;
  AliStation station;
  AliSample sample;
  gboolean inside;

  if (!ali_corridor_locate (gathering->corridor, place, &station) ||
      (source->shown != NULL && !ali_bitset_has (source->shown, row)))
    return FALSE;
  sample = (AliSample){ { station.along, z * source->z_factor }, row };
  inside = is_in_window (gathering, sample.place);
  gathering->section->n_points++;
  ali_box_add (&gathering->section->extent, sample.place);
  if (!survives (row, gathering->levels[inside]))
    return TRUE;
  g_array_append_val (samples, sample);
  if (++gathering->counts[inside] > MAX_SAMPLES)
    halve (gathering, samples, inside);
  return TRUE;
}

static int
compare_samples (gconstpointer a, gconstpointer b)
{
  return ali_compare_rows (&((const AliSample *) a)->row, &((const AliSample *) b)->row);
}

static gboolean
gather_lines (Gathering *gathering, GCancellable *cancellable, GError **error)
{
  for (guint i = 0; i < gathering->rasters->len; i++)
    {
      GArray *samples = g_array_index (gathering->section->lines, AliTrace, i).samples;

      if (!ali_raster_line_read (&g_array_index (gathering->rasters, AliRasterLine, i), gathering->corridor, samples,
                                 cancellable, error))
        return FALSE;
      for (guint j = 0; j < samples->len; j++)
        ali_box_add (&gathering->section->extent, g_array_index (samples, AliSample, j).place);
    }
  return TRUE;
}

static void
gather (GTask *task, gpointer object, gpointer data, GCancellable *cancellable)
{
  Gathering *gathering = data;
  GError *error = NULL;

  for (; gathering->trace < gathering->sources->len; gathering->trace++)
    {
      const Source *source = &g_array_index (gathering->sources, Source, gathering->trace);
      const AliTrace *trace = ali_section_trace (gathering->section, gathering->trace);
      g_autoptr (AliTransform) transform = NULL;

      memset (gathering->counts, 0, sizeof gathering->counts);
      memset (gathering->levels, 0, sizeof gathering->levels);
      if ((source->is_reprojected &&
           !ali_transform_find (ali_layer_get_crs (trace->layer), gathering->corridor->crs, &transform, &error)) ||
          !ali_cloud_scan (source->index, transform, &(AliRegion){ corridor_meets, take_point, gathering }, NULL,
                           &(AliProgress){ cancellable }, &error))
        {
          g_task_return_error (task, error);
          return;
        }
      g_array_sort (trace->samples, compare_samples);
    }
  gathering->trace = 0;
  if (gather_lines (gathering, cancellable, &error))
    g_task_return_boolean (task, TRUE);
  else
    g_task_return_error (task, error);
}

/* As the map has it, before any lighting. */
static AliColor
find_color (const AliStyle *style, guint32 row)
{
  float place =
      style->expression != NULL
          ? ali_style_place_value (style, ali_batch_get (ali_expression_evaluate (style->expression, row, 1), 0))
          : 0;

  return ali_style_get_color (style, place);
}

/* A style serves only the main thread, so this takes turns with the window. */
static gboolean
color_some (gpointer task)
{
  Gathering *gathering = g_task_get_task_data (task);
  gint64 deadline = g_get_monotonic_time () + COLORING_SLICE;

  if (g_task_return_error_if_cancelled (task))
    return G_SOURCE_REMOVE;
  for (; gathering->trace < gathering->sources->len; gathering->trace++, gathering->colored = 0)
    {
      const AliTrace *trace = ali_section_trace (gathering->section, gathering->trace);
      const AliStyle *style = ali_feature_layer_get_style (ALI_FEATURE_LAYER (trace->layer));

      for (; gathering->colored < trace->samples->len; gathering->colored++)
        {
          AliSample *sample = &g_array_index (trace->samples, AliSample, gathering->colored);

          if (gathering->colored % 256 == 255 && g_get_monotonic_time () > deadline)
            return G_SOURCE_CONTINUE;
          sample->color = find_color (style, sample->row);
        }
    }
  g_task_return_pointer (task, g_steal_pointer (&gathering->section), (GDestroyNotify) ali_section_free);
  return G_SOURCE_REMOVE;
}

static void
on_gathered (GObject *object, GAsyncResult *result, gpointer task)
{
  GError *error = NULL;

  if (g_task_propagate_boolean (G_TASK (result), &error))
    g_idle_add_full (G_PRIORITY_DEFAULT_IDLE, color_some, g_object_ref (task), g_object_unref);
  else
    g_task_return_error (task, error);
  g_object_unref (task);
}

double
ali_section_find_height_unit (AliMap *map)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_section_shows (ali_map_get_layer (map, i)))
      return ali_layer_get_height_unit (ali_map_get_layer (map, i));
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_section_has_line_of (ali_map_get_layer (map, i)))
      return ali_layer_get_height_unit (ali_map_get_layer (map, i));
  return 1;
}

static void
add_line (Gathering *gathering, AliLayer *layer)
{
  AliRasterLine raster = { ALI_RASTER_LAYER (layer), ali_raster_layer_get_coloring (ALI_RASTER_LAYER (layer))->recipe,
                           ali_layer_get_height_unit (layer) / gathering->section->height_unit };
  AliTrace trace = { g_object_ref (layer), g_array_new (FALSE, FALSE, sizeof (AliSample)) };

  g_array_append_val (gathering->rasters, raster);
  g_array_append_val (gathering->section->lines, trace);
}

static void
add_layer (Gathering *gathering, AliLayer *layer)
{
  const AliBitset *shown = ali_feature_layer_get_shown (ALI_FEATURE_LAYER (layer));
  Source source = { ali_cloud_index_ref (ali_cloud_layer_get_index (ALI_CLOUD_LAYER (layer))),
                    shown->count < shown->size ? ali_bitset_copy (shown) : NULL,
                    ali_layer_get_height_unit (layer) / gathering->section->height_unit,
                    ali_layer_get_transform (layer) != NULL };
  AliTrace trace = { g_object_ref (layer), g_array_new (FALSE, FALSE, sizeof (AliSample)) };

  g_array_append_val (gathering->sources, source);
  g_array_append_val (gathering->section->traces, trace);
}

void
ali_section_gather_async (AliMap *map, AliCorridor *corridor, AliBox window, GCancellable *cancellable,
                          GAsyncReadyCallback callback, gpointer user_data)
{
  GTask *task = g_task_new (NULL, cancellable, callback, user_data);
  g_autoptr (GTask) worker = g_task_new (NULL, cancellable, on_gathered, task);
  AliSection section = {
    g_array_new (FALSE, FALSE, sizeof (AliTrace)), 0, ALI_BOX_EMPTY, window, FALSE, ali_section_find_height_unit (map),
    g_array_new (FALSE, FALSE, sizeof (AliTrace))
  };
  Gathering *gathering = g_new (Gathering, 1);

  *gathering =
      (Gathering){ g_memdup2 (&section, sizeof section), ali_corridor_ref (corridor),
                   g_array_new (FALSE, FALSE, sizeof (Source)), g_array_new (FALSE, FALSE, sizeof (AliRasterLine)) };
  g_array_set_clear_func (section.lines, clear_trace);
  g_array_set_clear_func (section.traces, clear_trace);
  g_array_set_clear_func (gathering->sources, clear_source);
  for (guint i = ali_map_count_layers (map); i-- > 0;)
    if (ali_section_shows (ali_map_get_layer (map, i)))
      add_layer (gathering, ali_map_get_layer (map, i));
    else if (ali_section_has_line_of (ali_map_get_layer (map, i)))
      add_line (gathering, ali_map_get_layer (map, i));
  g_task_set_task_data (task, gathering, (GDestroyNotify) free_gathering);
  g_task_set_task_data (worker, gathering, NULL);
  g_task_run_in_thread (worker, gather);
}

AliSection *
ali_section_gather_finish (GAsyncResult *result, GError **error)
{
  return g_task_propagate_pointer (G_TASK (result), error);
}
