#include "map/ali-symbolizer.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-vector-layer-private.h"

constexpr double LARGEST_VALUE = 1e30;

/* In pixels or opacity: where values are fitted, the smallest still show. */
static const float least_fitted[ALI_N_AMOUNTS] = {
  [ALI_AMOUNT_SIZE] = 2, [ALI_AMOUNT_WIDTH] = 0.4F, [ALI_AMOUNT_OUTLINE] = 0.2F, [ALI_AMOUNT_OPACITY] = 0.05F
};

/* In metres. */
constexpr double TALLEST = 1e7;

typedef struct
{
  AliExpression *expression; /* NULL for a fixed amount */
  float *values;
  guint32 n_values;
  float greatest; /* among the present rows, and at least 0 */
  guint64 serial;
} Mirror;

struct _AliSymbolizer
{
  AliVectorLayer *layer;
  AliSymbol symbol;
  gboolean is_initial;
  Mirror mirrors[ALI_N_AMOUNTS];
  guint64 last_serial;
};

static void
clear_mirror (Mirror *mirror)
{
  g_clear_pointer (&mirror->expression, ali_expression_free);
  g_free (mirror->values);
  *mirror = (Mirror){ 0 };
}

static void
mirror_share (AliExpression *expression, guint32 first, guint32 end, gpointer data)
{
  float *values = data;

  for (; first < end; first += ALI_BATCH_SIZE)
    {
      guint count = MIN (end - first, ALI_BATCH_SIZE);
      const AliBatch *batch = ali_expression_evaluate (expression, first, count);

      for (guint i = 0; i < count; i++)
        values[first + i] = batch->present[i] ? (float) CLAMP (ali_value_to_real (ali_batch_get (batch, i)),
                                                               -LARGEST_VALUE, LARGEST_VALUE)
                                              : ALI_AMOUNT_NO_VALUE;
    }
}

/* Works out the rows from @first to before @end, and any that are new. */
static void
update_mirror (AliSymbolizer *self, Mirror *mirror, guint32 first, guint32 end)
{
  const AliBitset *present = ali_feature_layer_get_present (ALI_FEATURE_LAYER (self->layer));
  float greatest = 0;

  if (mirror->n_values != present->size)
    {
      mirror->values = g_renew (float, mirror->values, present->size);
      first = MIN (first, mirror->n_values);
      end = mirror->n_values = present->size;
    }
  if (first < MIN (end, present->size))
    ali_expression_share_out (mirror->expression, first, MIN (end, present->size), mirror_share, mirror->values);
  for (guint32 row = 0; row < present->size; row++)
    if (mirror->values[row] > greatest && ali_bitset_has (present, row))
      greatest = mirror->values[row];
  mirror->greatest = greatest;
}

static gboolean
make_mirror (AliSymbolizer *self, const char *text, Mirror *mirror, GError **error)
{
  AliValueType type;

  if (!ali_layer_check_loaded (ALI_LAYER (self->layer), error))
    return FALSE;
  mirror->expression = ali_expression_new (text, ali_feature_layer_get_table (ALI_FEATURE_LAYER (self->layer)), error);
  if (mirror->expression == NULL)
    return FALSE;
  type = ali_expression_get_value_type (mirror->expression);
  if (type == ALI_VALUE_TEXT)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A symbol needs numbers, and “%s” gives text."), text);
  mirror->serial = ++self->last_serial;
  update_mirror (self, mirror, 0, G_MAXUINT32);
  return ali_expression_check_overflow (mirror->expression, error);
}

/* Returns whether rows other than those of @change may look different. */
static gboolean
follow_change (AliSymbolizer *self, AliAmountKind amount, const AliChange *change)
{
  Mirror *mirror = &self->mirrors[amount];
  char **text = &self->symbol.amounts[amount].by;
  float greatest = mirror->greatest;

  if (change->what & (ALI_CHANGED_FIELDS | ALI_CHANGED_ROWS))
    {
      clear_mirror (mirror);
      if (!make_mirror (self, *text, mirror, NULL))
        {
          clear_mirror (mirror);
          g_clear_pointer (text, g_free);
          self->symbol.amounts[amount].fits = FALSE;
          self->is_initial = ali_symbol_is_plain (&self->symbol);
        }
      return TRUE;
    }
  if (!(change->what & ALI_CHANGED_CELLS) &&
      !(change->what & ALI_CHANGED_GEOMETRY && ali_expression_reads_geometry (mirror->expression)))
    return FALSE;
  if (ali_expression_refresh (mirror->expression))
    {
      mirror->serial = ++self->last_serial;
      update_mirror (self, mirror, 0, G_MAXUINT32);
      return TRUE;
    }
  update_mirror (self, mirror, change->first_row, change->end_row);
  return mirror->greatest != greatest;
}

static void
on_layer_changed (AliLayer *layer, const AliChange *change, AliSymbolizer *self)
{
  gboolean reaches_all = FALSE;

  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    if (self->mirrors[i].expression != NULL)
      reaches_all |= follow_change (self, i, change);
  if (reaches_all)
    ali_layer_announce_all (layer, ALI_CHANGED_APPEARANCE);
}

AliSymbolizer *
ali_symbolizer_new (AliVectorLayer *layer)
{
  AliSymbolizer *self = g_new0 (AliSymbolizer, 1);

  self->layer = layer;
  ali_symbol_init (&self->symbol);
  self->is_initial = TRUE;
  /* Being the first to connect, it is up to date for all who follow. */
  g_signal_connect (layer, "changed", G_CALLBACK (on_layer_changed), self);
  return self;
}

void
ali_symbolizer_free (AliSymbolizer *self)
{
  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    clear_mirror (&self->mirrors[i]);
  ali_symbol_clear (&self->symbol);
  g_free (self);
}

void
ali_symbolizer_follow_names (AliSymbolizer *self, const AliTable *table, const GPtrArray *names)
{
  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    {
      char *text = ali_expression_follow_names (self->symbol.amounts[i].by, table, names);

      if (text == NULL)
        continue;
      g_free (self->symbol.amounts[i].by);
      self->symbol.amounts[i].by = text;
    }
}

const AliSymbol *
ali_vector_layer_get_symbol (AliVectorLayer *self)
{
  return &self->symbolizer->symbol;
}

double
ali_vector_layer_get_greatest (AliVectorLayer *self, AliAmountKind amount)
{
  return self->symbolizer->mirrors[amount].greatest;
}

gboolean
ali_vector_layer_set_symbol (AliVectorLayer *layer, const AliSymbol *symbol, GError **error)
{
  AliSymbolizer *self = layer->symbolizer;
  Mirror made[ALI_N_AMOUNTS] = { 0 };
  gboolean is_new[ALI_N_AMOUNTS], is_valid = TRUE;

  if (ali_settings_equal (ali_symbol_settings, symbol, &self->symbol))
    return TRUE;
  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    {
      is_new[i] = g_strcmp0 (symbol->amounts[i].by, self->symbol.amounts[i].by) != 0;
      if (is_valid && is_new[i] && symbol->amounts[i].by != NULL)
        is_valid = make_mirror (self, symbol->amounts[i].by, &made[i], error);
    }
  for (guint i = 0; i < ALI_N_AMOUNTS; i++)
    if (!is_valid)
      clear_mirror (&made[i]);
    else if (is_new[i])
      {
        clear_mirror (&self->mirrors[i]);
        self->mirrors[i] = made[i];
      }
  if (!is_valid)
    return FALSE;
  ali_symbol_copy (&self->symbol, symbol);
  self->is_initial = ali_symbol_is_plain (symbol);
  ali_layer_announce_all (ALI_LAYER (layer), ALI_CHANGED_APPEARANCE);
  return TRUE;
}

/* The amount is multiplied by @unit, and lies between 0 and @limit. @pixel is the size of a symbol's pixel. */
static AliGauge
make_gauge (const AliSymbolizer *self, AliAmountKind kind, double unit, double pixel, double limit)
{
  const AliAmount *amount = &self->symbol.amounts[kind];
  const Mirror *mirror = &self->mirrors[kind];
  AliGauge gauge = { mirror->values, mirror->n_values, mirror->serial, .factor = (float) fmin (unit, LARGEST_VALUE),
                     .fallback = (float) fmin (amount->value * unit, limit) };

  gauge.greatest = gauge.fallback;
  if (mirror->values != NULL && amount->fits)
    {
      gauge.is_area = kind == ALI_AMOUNT_SIZE;
      gauge.factor = (float) fmin (amount->value * unit / (gauge.is_area ? sqrtf (mirror->greatest) : mirror->greatest),
                                   LARGEST_VALUE);
      gauge.fallback = gauge.least = (float) fmin (least_fitted[kind] * pixel, gauge.greatest);
    }
  else if (mirror->values != NULL)
    gauge.greatest = (float) CLAMP (mirror->greatest * unit, gauge.fallback, limit);
  return gauge;
}

static double
measure_reach (const AliSizing *self)
{
  AliFamily family = self->family;
  const AliSymbol *symbol = self->symbol;
  double corner = symbol->join == ALI_JOIN_MITRE ? ALI_MITRE_LIMIT : symbol->cap == ALI_CAP_SQUARE ? G_SQRT2 : 1;
  double marker = self->gauges[ALI_AMOUNT_SIZE].greatest / 2 * (symbol->marker != ALI_MARKER_CIRCLE ? G_SQRT2 : 1);
  double line = (self->gauges[ALI_AMOUNT_WIDTH].greatest / 2 + symbol->casing * self->scale) * corner;
  double outline = self->gauges[ALI_AMOUNT_OUTLINE].greatest / 2 * corner;

  return family == ALI_FAMILY_POINTS  ? marker
         : family == ALI_FAMILY_LINES ? line
         : family == ALI_FAMILY_AREAS ? outline
                                      : fmax (marker, fmax (line, outline));
}

AliSizing
ali_vector_layer_get_sizing (AliVectorLayer *layer, const AliCamera *camera)
{
  const AliSymbolizer *self = layer->symbolizer;
  const Mirror *rotations = &self->mirrors[ALI_AMOUNT_ROTATION];
  float rotation = (float) self->symbol.amounts[ALI_AMOUNT_ROTATION].value;
  AliFamily family = ali_vector_layer_get_family (layer);
  AliSizing sizing = { &self->symbol, self->is_initial, family, .scale = camera->scale_factor,
                       .unit = ali_symbol_units_to_pixels (self->symbol.units, camera) };
  double limit = ALI_SYMBOL_MAX_SIZE * sizing.scale;

  sizing.gauges[ALI_AMOUNT_SIZE] = make_gauge (self, ALI_AMOUNT_SIZE, sizing.unit, sizing.scale, limit);
  sizing.gauges[ALI_AMOUNT_WIDTH] = make_gauge (self, ALI_AMOUNT_WIDTH, sizing.unit, sizing.scale, limit);
  sizing.gauges[ALI_AMOUNT_OUTLINE] = make_gauge (
      self, ALI_AMOUNT_OUTLINE, family == ALI_FAMILY_AREAS ? sizing.unit : sizing.scale, sizing.scale, limit);
  sizing.gauges[ALI_AMOUNT_OPACITY] = make_gauge (self, ALI_AMOUNT_OPACITY, 1, 1, 1);
  sizing.gauges[ALI_AMOUNT_HEIGHT] = make_gauge (self, ALI_AMOUNT_HEIGHT, 1, 1, TALLEST);
  sizing.gauges[ALI_AMOUNT_ROTATION] = (AliGauge){
    rotations->values, rotations->n_values, rotations->serial, FALSE, 1, rotation, rotation, -1e6F, 1e6F
  };
  sizing.reach = measure_reach (&sizing);
  return sizing;
}
