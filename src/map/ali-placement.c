#include "map/ali-placement.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-layer-private.h"
#include "map/ali-vector-layer.h"
#include "map/ali-writing.h"

static AliBox
measure_chunk (AliFeatureLayer *layer, const AliChunk *chunk, const AliBitset *rows, AliOutline *outline)
{
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (layer));
  AliFit fit = ali_transform_fit (transform, chunk->box);
  AliBox bounds = ALI_BOX_EMPTY;

  if (ali_box_is_empty (fit.bounds) || (rows == NULL && ali_fit_is_smooth (&fit)))
    return fit.bounds;
  for (guint32 i = 0; i < chunk->count; i++)
    {
      guint32 row = ali_index_row (ali_feature_layer_get_index (layer), chunk, i);

      if (rows != NULL && !ali_bitset_has (rows, row))
        continue;
      ali_feature_layer_get_outline (layer, row, outline);
      if (ali_fit_is_smooth (&fit))
        ali_transform_vertices (transform, outline);
      else
        ali_transform_trace (transform, outline, INFINITY, ALI_BOX_EVERYWHERE);
      bounds = ali_box_union (bounds, ali_outline_get_box (outline));
    }
  return bounds;
}

AliBox
ali_layer_get_bounds (AliLayer *layer, const AliBitset *rows)
{
  AliBox box =
      rows != NULL ? ali_feature_layer_measure (ALI_FEATURE_LAYER (layer), rows) : ali_layer_get_extent (layer);
  AliFit fit = ali_transform_fit (ali_layer_get_transform (layer), box);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  AliBox bounds = ALI_BOX_EMPTY;
  const AliIndex *index;

  if (ali_box_is_empty (fit.bounds) || ali_fit_is_smooth (&fit) || !ALI_IS_VECTOR_LAYER (layer) ||
      ali_layer_get_state (layer) == ALI_LAYER_OPENING)
    return ali_transform_box (ali_layer_get_transform (layer), box);
  /* Such a box says little: that of a few islands beside the antimeridian goes around the world. */
  index = ali_feature_layer_get_index (ALI_FEATURE_LAYER (layer));
  for (guint32 i = 0; i < index->n_chunks; i++)
    bounds = ali_box_union (bounds, measure_chunk (ALI_FEATURE_LAYER (layer), &index->chunks[i], rows, outline));
  return bounds;
}

gboolean
ali_layer_lacks_crs (AliLayer *layer)
{
  return ali_layer_get_crs (layer) == NULL && !ali_box_is_empty (ali_layer_get_extent (layer));
}

static gboolean
follows_layer (AliMap *map, AliLayer *layer)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (ali_map_get_layer (map, i) != layer && ali_layer_get_crs (ali_map_get_layer (map, i)) != NULL)
      return FALSE;
  return ali_crs_equal (ali_map_get_crs (map), ali_layer_get_crs (layer));
}

gboolean
ali_layer_check_assignable (AliLayer *layer, const AliCrs *crs, GError **error)
{
  AliPoint middle = ali_box_center (ali_layer_get_extent (layer));

  if (!ali_layer_check_loaded (layer, error) ||
      (ALI_IS_FEATURE_LAYER (layer) && !ali_feature_layer_check_idle (ALI_FEATURE_LAYER (layer), error)))
    return FALSE;
  if (ali_crs_is_geographic (crs) && ali_point_is_finite (middle) && !ali_point_is_on_globe (middle))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("“%s” is in longitude and latitude, and the coordinates of “%s” are too large for that."),
                     ali_crs_get_name (crs), ali_layer_get_name (layer));
  return TRUE;
}

/* A worker may still be reading one. */
static void
retire_crs (AliLayer *layer)
{
  GPtrArray *former = g_object_get_data (G_OBJECT (layer), "ali-former-systems");

  if (former == NULL)
    g_object_set_data_full (G_OBJECT (layer), "ali-former-systems",
                            former = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_crs_unref),
                            (GDestroyNotify) g_ptr_array_unref);
  if (ali_layer_get_crs (layer) != NULL)
    g_ptr_array_add (former, ali_crs_ref (ali_layer_get_crs (layer)));
}

gboolean
ali_map_assign_crs (AliMap *map, AliLayer *layer, AliCrs *crs, GError **error)
{
  gboolean map_follows = follows_layer (map, layer);
  AliTransform *transform = NULL;

  if (!ali_layer_check_assignable (layer, crs, error) ||
      !(map_follows || ali_transform_find (crs, ali_map_get_crs (map), &transform, error)))
    return FALSE;
  retire_crs (layer);
  ali_layer_assign_crs (layer, crs);
  ali_layer_set_transform (layer, transform);
  if (map_follows)
    ali_map_set_crs (map, crs, NULL);
  ali_layer_announce_all (layer, ALI_CHANGED_PROJECTION | ALI_CHANGED_STATUS);
  ali_map_show_at (map, NULL, ali_layer_get_bounds (layer, NULL), ali_layer_get_heights (layer));
  return TRUE;
}

AliWhereabouts
ali_map_get_whereabouts (AliMap *map)
{
  return ali_whereabouts_of (ali_map_get_crs (map), ali_camera_get_extent (ali_map_get_camera (map)));
}

AliShift
ali_map_find_shift (AliMap *map, AliLayer *layer)
{
  if (ali_layer_get_transform (layer) == NULL)
    return (AliShift){ .accuracy = ali_layer_get_crs (layer) != NULL ? 0 : -1 };
  return ali_catalog_find_shift (ali_layer_get_crs (layer), ali_map_get_crs (map),
                                 ali_box_center (ali_layer_get_extent (layer)));
}

/* Reference counted, by the layer and the worker. */
typedef struct
{
  AliCrs *source, *target;
  AliPoint place;
  char *answer;
} Inquiry;

static void
clear_inquiry (gpointer data)
{
  Inquiry *inquiry = data;

  ali_crs_unref (inquiry->source);
  ali_crs_unref (inquiry->target);
  g_free (inquiry->answer);
}

static void
release_inquiry (gpointer inquiry)
{
  g_atomic_rc_box_release_full (inquiry, clear_inquiry);
}

static void
inquire (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  const Inquiry *inquiry = data;
  AliShift shift = ali_catalog_find_shift (inquiry->source, inquiry->target, inquiry->place);

  g_task_return_pointer (task, ali_shift_describe (&shift), g_free);
}

static void
on_answered (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliLayer) layer = data;
  Inquiry *inquiry = g_task_get_task_data (G_TASK (result));

  inquiry->answer = g_task_propagate_pointer (G_TASK (result), NULL);
  if (inquiry->answer != NULL)
    ali_layer_announce_all (layer, ALI_CHANGED_STATUS);
}

const char *
ali_map_peek_rough_shift (AliMap *map, AliLayer *layer)
{
  Inquiry *inquiry = g_object_get_data (G_OBJECT (layer), "ali-shift");
  g_autoptr (GTask) task = NULL;

  if (ali_layer_get_transform (layer) == NULL || ali_map_get_crs (map) == NULL ||
      ali_box_is_empty (ali_layer_get_extent (layer)))
    return NULL;
  if (inquiry != NULL && inquiry->source == ali_layer_get_crs (layer) && inquiry->target == ali_map_get_crs (map))
    return inquiry->answer;
  inquiry = g_atomic_rc_box_new (Inquiry);
  *inquiry = (Inquiry){ ali_crs_ref (ali_layer_get_crs (layer)), ali_crs_ref (ali_map_get_crs (map)),
                        ali_box_center (ali_layer_get_extent (layer)) };
  g_object_set_data_full (G_OBJECT (layer), "ali-shift", inquiry, release_inquiry);
  task = g_task_new (NULL, NULL, on_answered, g_object_ref (layer));
  g_task_set_task_data (task, g_atomic_rc_box_acquire (inquiry), release_inquiry);
  g_task_run_in_thread (task, inquire);
  return NULL;
}
