/* A vector layer's symbol, and what that comes to for each feature. Like a style it has two halves: a mirror of each
 * expression as a float for each row, and the few numbers that scale those. Main thread only. */

#pragma once

#include "map/ali-symbol.h"
#include "map/ali-vector-layer.h"

/* Mirrors NULL. */
constexpr float ALI_AMOUNT_NO_VALUE = -3e38F;

/* One amount for all rows. amount_of() in shaders/symbols.glsl reads it as ali_gauge_read() does. */
typedef struct
{
  const float *values; /* NULL if it is fixed */
  guint32 n_values;
  guint64 serial;   /* changes when all of them are new */
  gboolean is_area; /* the square root of a value counts */
  float factor, offset;
  float fallback; /* where there is no value */
  float least, greatest;
} AliGauge;

/* A symbol in one view. Lengths are in device pixels. Valid until the layer changes. */
typedef struct
{
  const AliSymbol *symbol;
  gboolean is_initial; /* heights aside */
  AliFamily family;
  AliGauge gauges[ALI_N_AMOUNTS];
  double scale; /* the device pixels in one pixel of a symbol */
  double unit;  /* and in one of its units */
  double reach; /* how far any of it can lie from its feature */
} AliSizing;

const AliSymbol *ali_vector_layer_get_symbol (AliVectorLayer *self);

/* Copies @symbol. Fails, and changes nothing, if an expression does not suit the layer or that has not loaded. */
gboolean ali_vector_layer_set_symbol (AliVectorLayer *layer, const AliSymbol *symbol, GError **error);

/* The greatest value of the expression of an amount, but at least 0. */
double ali_vector_layer_get_greatest (AliVectorLayer *self, AliAmountKind amount);

AliSizing ali_vector_layer_get_sizing (AliVectorLayer *layer, const AliCamera *camera);

static inline float
ali_gauge_read (const AliGauge *self, guint32 row)
{
  float value = row < self->n_values ? self->values[row] : ALI_AMOUNT_NO_VALUE;

  if (value <= ALI_AMOUNT_NO_VALUE)
    return self->fallback;
  value = (self->is_area ? sqrtf (MAX (value, 0)) : value) * self->factor + self->offset;
  return CLAMP (value, self->least, self->greatest);
}

/* For example the size of a row's marker. */
static inline double
ali_sizing_get (const AliSizing *self, AliAmountKind amount, guint32 row)
{
  return ali_gauge_read (&self->gauges[amount], row);
}

/* The rest is for the vector layer itself. */

typedef struct _AliSymbolizer AliSymbolizer;

/* It follows the changes that @layer announces. */
AliSymbolizer *ali_symbolizer_new (AliVectorLayer *layer);
void ali_symbolizer_free (AliSymbolizer *self);

/* Call it before the columns of @table get @names. */
void ali_symbolizer_follow_names (AliSymbolizer *self, const AliTable *table, const GPtrArray *names);
