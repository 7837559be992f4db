#include "app/ali-selector.h"

#include "app/ali-finder.h"
#include "map/ali-query.h"

struct _AliSelector
{
  GObject parent_instance;

  AliMap *map;
  AliClick click;
  gboolean selecting;
};

G_DEFINE_FINAL_TYPE (AliSelector, ali_selector, G_TYPE_OBJECT)

static guint changed_signal;

static void
ali_selector_finalize (GObject *object)
{
  g_object_unref (ALI_SELECTOR (object)->map);
  g_array_unref (ALI_SELECTOR (object)->click.hits);
  G_OBJECT_CLASS (ali_selector_parent_class)->finalize (object);
}

static void
ali_selector_class_init (AliSelectorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_selector_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_SELECTOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_selector_init (AliSelector *self)
{
  self->click.hits = g_array_new (FALSE, FALSE, sizeof (AliHit));
}

static void
forget_click (AliSelector *self)
{
  if (self->selecting || self->click.hits->len == 0)
    return;
  g_array_set_size (self->click.hits, 0);
  g_signal_emit (self, changed_signal, 0);
}

static void
on_layer_changed (AliSelector *self, AliLayer *layer, const AliChange *change)
{
  if (change->what & (ALI_CHANGED_SELECTION | ALI_CHANGED_FILTER | ALI_CHANGED_PROJECTION | ALI_CHANGED_PRESENCE))
    forget_click (self);
}

AliSelector *
ali_selector_new (AliMap *map)
{
  AliSelector *self = g_object_new (ALI_TYPE_SELECTOR, NULL);

  self->map = g_object_ref (map);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (forget_click), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (forget_click), self,
                           G_CONNECT_SWAPPED);
  return self;
}

static void
clear_except (AliSelector *self, const AliLayer *kept)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);

      if (layer != kept && ALI_IS_FEATURE_LAYER (layer))
        ali_feature_layer_set_selection (ALI_FEATURE_LAYER (layer), NULL);
    }
}

void
ali_selector_clear (AliSelector *self)
{
  clear_except (self, NULL);
  forget_click (self);
}

gboolean
ali_select_rows (AliFeatureLayer *layer, AliBitset *rows, AliSelectMode mode)
{
  if (rows == NULL)
    return FALSE;
  if (mode == ALI_SELECT_REMOVE)
    ali_bitset_intersect (rows, ali_feature_layer_get_selection (layer));
  if (mode == ALI_SELECT_ADD)
    ali_bitset_unite (rows, ali_feature_layer_get_selection (layer));
  else if (mode != ALI_SELECT_REPLACE)
    ali_bitset_toggle (rows, ali_feature_layer_get_selection (layer));
  ali_feature_layer_set_selection (layer, rows);
  return TRUE;
}

static void
take_hit (AliSelector *self, const AliHit *hit, AliSelectMode mode)
{
  if (mode == ALI_SELECT_REPLACE)
    clear_except (self, hit->layer);
  if (ALI_IS_FEATURE_LAYER (hit->layer))
    {
      AliBitset *rows = ali_bitset_new (ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (hit->layer)));

      ali_bitset_put (rows, hit->row, TRUE);
      ali_select_rows (ALI_FEATURE_LAYER (hit->layer), rows, mode);
      ali_map_set_active (self->map, hit->layer);
    }
}

static void
go_to_hit (AliSelector *self, guint index)
{
  self->click.index = index;
  self->selecting = TRUE;
  take_hit (self, &g_array_index (self->click.hits, AliHit, index), ALI_SELECT_REPLACE);
  self->selecting = FALSE;
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ali_hit_is_selected (const AliHit *hit)
{
  return ALI_IS_FEATURE_LAYER (hit->layer) &&
         ali_bitset_has (ali_feature_layer_get_selection (ALI_FEATURE_LAYER (hit->layer)), hit->row);
}

static guint
find_underneath (const GArray *hits)
{
  guint above = 0;

  for (guint i = 0; i < hits->len; i++)
    if (ali_hit_is_selected (&g_array_index (hits, AliHit, i)))
      above = i;
  return (above + 1) % hits->len;
}

void
ali_selector_click (AliSelector *self, GArray *hits, AliPoint position, AliSelectMode mode, gboolean underneath)
{
  guint index = underneath && hits->len > 0 ? find_underneath (hits) : 0;

  if (hits->len == 0 && mode == ALI_SELECT_REPLACE)
    ali_selector_clear (self);
  else if (mode == ALI_SELECT_REPLACE)
    {
      g_array_unref (self->click.hits);
      self->click = (AliClick){ .hits = g_array_ref (hits), .position = position };
      go_to_hit (self, index);
    }
  else if (hits->len > 0 && ALI_IS_FEATURE_LAYER (g_array_index (hits, AliHit, index).layer))
    take_hit (self, &g_array_index (hits, AliHit, index), mode);
}

const AliClick *
ali_selector_get_click (AliSelector *self)
{
  return &self->click;
}

void
ali_selector_step (AliSelector *self, int steps)
{
  int n_hits = (int) self->click.hits->len;

  if (n_hits > 0)
    go_to_hit (self, ((int) self->click.index + steps % n_hits + n_hits) % n_hits);
}

gboolean
ali_selector_take_box (AliSelector *self, AliBox box, AliSelectMode mode, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (self->map, error);

  return layer != NULL && ali_select_in_box (self->map, layer, box, mode, error);
}
