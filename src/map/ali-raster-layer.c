#include "map/ali-raster-layer.h"

#include <glib/gi18n.h>

#include "map/ali-layer-private.h"

struct _AliRasterLayer
{
  AliLayer parent_instance;

  AliRasterSource *source;
  AliGrid grid;
  AliRasterStyle style;

  AliRasterSample *sample;
  AliColoring *coloring;
  AliTileStore *tiles;
  gboolean has_warned;
};

G_DEFINE_FINAL_TYPE (AliRasterLayer, ali_raster_layer, ALI_TYPE_LAYER)

static void
on_tiles_arrived (gpointer layer, const GError *error)
{
  AliRasterLayer *self = layer;

  if (error != NULL && !self->has_warned)
    ali_layer_warn (layer, _ ("Some of “%s” could not be drawn: %s"), ali_layer_get_name (layer), error->message);
  self->has_warned |= error != NULL;
  ali_layer_announce_all (layer, ALI_CHANGED_APPEARANCE);
}

static gboolean
color (AliRasterLayer *self, const AliRasterStyle *style, GError **error)
{
  AliColoring *coloring = ali_coloring_new (style, &self->grid, self->sample, error);

  if (coloring == NULL)
    return FALSE;
  if (self->tiles == NULL || !ali_recipe_equal (&coloring->recipe, &self->coloring->recipe))
    {
      g_clear_pointer (&self->tiles, ali_tile_store_free);
      self->tiles = ali_tile_store_new (self->source, &self->grid, &coloring->recipe,
                                        ali_layer_get_cancellable (ALI_LAYER (self)), on_tiles_arrived, self);
    }
  g_clear_pointer (&self->coloring, ali_coloring_unref);
  self->coloring = coloring;
  return TRUE;
}

static gpointer
read_sample (AliLayer *layer, AliProgress *progress, GError **error)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (layer);

  return ali_raster_sample_read (self->source, &self->grid, progress, error);
}

static void
install_sample (AliLayer *layer, gpointer result)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (layer);
  const AliRasterSample *sample = result;

  self->sample = g_new (AliRasterSample, 1);
  *self->sample =
      (AliRasterSample){ ali_table_copy (sample->table), ali_bitset_copy (sample->rows), g_array_ref (sample->places) };
  color (self, &self->style, NULL);
  ali_layer_set_state (layer, ALI_LAYER_READY);
  ali_layer_announce_all (layer, ALI_CHANGED_STYLE);
}

static void
sample_ground (AliLayer *layer, GArray *points)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (layer);
  g_autoptr (AliExpression) value = NULL;
  g_autofree double *heights = NULL;

  if (self->style.is_ground && ali_raster_layer_has_heights (self))
    value = ali_expression_new (self->style.value, self->sample->table, NULL);
  if (value == NULL)
    return;
  heights = g_new (double, self->sample->places->len + 1);
  ali_expression_evaluate_reals (value, self->sample->places->len, heights);
  for (guint i = 0; i < self->sample->places->len; i++)
    g_array_append_vals (points,
                         (AliXyz[]){ ali_xyz_new (g_array_index (self->sample->places, AliPoint, i), heights[i]) }, 1);
}

static void
ali_raster_layer_finalize (GObject *object)
{
  AliRasterLayer *self = ALI_RASTER_LAYER (object);

  g_clear_pointer (&self->tiles, ali_tile_store_free);
  g_clear_pointer (&self->coloring, ali_coloring_unref);
  g_clear_pointer (&self->sample, ali_raster_sample_free);
  ali_raster_style_clear (&self->style);
  g_object_unref (self->source);
  G_OBJECT_CLASS (ali_raster_layer_parent_class)->finalize (object);
}

static void
ali_raster_layer_class_init (AliRasterLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_raster_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "raster";
  ALI_LAYER_CLASS (klass)->first_stage =
      (AliLoadStage){ read_sample, install_sample, (GDestroyNotify) ali_raster_sample_free };
  ALI_LAYER_CLASS (klass)->sample_ground = sample_ground;
}

static void
ali_raster_layer_init (AliRasterLayer *self)
{
}

AliLayer *
ali_raster_layer_new (const AliLayerInfo *info, AliRasterSource *source, const AliGrid *grid)
{
  AliRasterLayer *self = ali_layer_new (ALI_TYPE_RASTER_LAYER, info);

  self->source = g_object_ref (source);
  self->grid = *grid;
  ali_raster_style_init (&self->style, grid);
  return ALI_LAYER (self);
}

AliRasterSource *
ali_raster_layer_get_source (AliRasterLayer *self)
{
  return self->source;
}

const AliGrid *
ali_raster_layer_get_grid (AliRasterLayer *self)
{
  return &self->grid;
}

AliLocator
ali_raster_layer_get_locator (AliRasterLayer *self)
{
  return ali_locator_make (self->source, &self->grid, ali_layer_get_crs (ALI_LAYER (self)),
                           ali_layer_get_transform (ALI_LAYER (self)));
}

const AliRasterStyle *
ali_raster_layer_get_style (AliRasterLayer *self)
{
  return &self->style;
}

void
ali_raster_layer_copy_style (AliRasterLayer *self, AliRasterStyle *style)
{
  ali_settings_copy (ali_raster_style_settings, style, &self->style);
}

gboolean
ali_raster_layer_set_style (AliRasterLayer *self, const AliRasterStyle *style, GError **error)
{
  gboolean moves_ground =
      style->is_ground != self->style.is_ground ||
      (style->is_ground && (g_strcmp0 (style->value, self->style.value) != 0 ||
                            ali_raster_style_has_value (style) != ali_raster_style_has_value (&self->style)));

  if (!ali_layer_check_loaded (ALI_LAYER (self), error) || !color (self, style, error))
    return FALSE;
  ali_settings_copy (ali_raster_style_settings, &self->style, style);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_STYLE | (moves_ground ? ALI_CHANGED_GEOMETRY : 0));
  return TRUE;
}

AliColoring *
ali_raster_layer_get_coloring (AliRasterLayer *self)
{
  return self->coloring;
}

AliTileStore *
ali_raster_layer_get_tiles (AliRasterLayer *self)
{
  return self->tiles;
}

gboolean
ali_raster_layer_has_legend (AliRasterLayer *self)
{
  return self->coloring != NULL && self->coloring->legend->len > 0 &&
         (self->style.kind != ALI_RASTER_COLORS || self->style.stretch != ALI_STRETCH_NONE);
}

gboolean
ali_raster_layer_has_heights (AliRasterLayer *self)
{
  return self->coloring != NULL && self->grid.server == NULL && ali_raster_style_has_value (&self->style) &&
         (self->style.is_ground || (self->grid.n_bands == 1 && self->grid.is_signed));
}

GArray *
ali_raster_layer_read_cell (AliRasterLayer *self, AliPoint position)
{
  const AliRasterSourceInterface *iface = ALI_RASTER_SOURCE_GET_IFACE (self->source);
  AliLocator locator = ali_raster_layer_get_locator (self);
  AliPoint cell = ali_locator_find (&locator, position, INFINITY);

  if (iface->read_cell == NULL ||
      !(cell.x >= 0 && cell.y >= 0 && cell.x < self->grid.width && cell.y < self->grid.height))
    return NULL;
  return iface->read_cell (self->source, (int) cell.x, (int) cell.y);
}
