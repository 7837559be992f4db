/* Pointer and keyboard events for a bench's tools, at places on the map. Each has to succeed. */

#pragma once

#include "geo/ali-wkt.h"
#include "support.h"

static inline AliPointer
point_at (Bench *bench, double x, double y, AliModifiers modifiers)
{
  return (AliPointer) { ali_camera_to_pixel (ali_map_get_camera (bench->map), (AliPoint) { x, y }), modifiers };
}

static inline void
gesture (Bench *bench, AliPointer from, AliPointer to, int n_presses)
{
  ali_toolbox_press (bench->toolbox, &from, n_presses);
  g_assert_true (ali_toolbox_move (bench->toolbox, &to, NULL));
  g_assert_true (ali_toolbox_release (bench->toolbox, &to, NULL));
}

static inline void
drag (Bench *bench, double x, double y, double to_x, double to_y, AliModifiers modifiers)
{
  gesture (bench, point_at (bench, x, y, modifiers), point_at (bench, to_x, to_y, modifiers), 1);
}

static inline void
click (Bench *bench, double x, double y, AliModifiers modifiers)
{
  drag (bench, x, y, x, y, modifiers);
}

/* One bit for each row. */
static inline guint32
selected (AliFeatureLayer *layer)
{
  return ali_feature_layer_get_selection (layer)->words[0];
}

static inline gboolean
has_shape (AliFeatureLayer *layer, guint32 row, const char *wkt)
{
  AliWkb wkb = ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row);
  g_autoptr (GBytes) found = g_bytes_new (wkb.data, wkb.size), expected = wkb_from_wkt (wkt);
  g_autofree char *text = ali_wkt_from_wkb (wkb);

  if (!g_bytes_equal (found, expected))
    g_test_message ("row %u is %s", row, text);
  return g_bytes_equal (found, expected);
}

static inline gboolean
has_edited (Bench *bench)
{
  return ali_history_peek_undo (ali_editor_get_history (bench->editor)) != NULL;
}

static inline const AliSketch *
hover (Bench *bench, double x, double y, AliModifiers modifiers)
{
  AliPointer pointer = point_at (bench, x, y, modifiers);

  g_assert_true (ali_toolbox_move (bench->toolbox, &pointer, NULL));
  return ali_toolbox_sketch (bench->toolbox);
}

static inline void
press_key (Bench *bench, AliKey key)
{
  g_autoptr (GError) error = NULL;

  ali_toolbox_press_key (bench->toolbox, key, &error);
  g_assert_no_error (error);
}

static inline void
enter (Bench *bench, const char *text)
{
  ali_toolbox_type (bench->toolbox, text);
  press_key (bench, ALI_KEY_FINISH);
}
