/* An even sample of those cells of a raster that have data, from which styles take their limits. */

#pragma once

#include "map/ali-progress.h"
#include "map/ali-raster-source.h"
#include "table/ali-expression.h"

/* Styles cannot use the bands after these. */
constexpr guint ALI_RASTER_MAX_BANDS = 256;

typedef struct
{
  AliTable *table; /* band1, band2 and so on */
  AliBitset *rows;
  GArray *places; /* the AliPoint of each row, in the raster's CRS */
} AliRasterSample;

/* On a worker. A server is not asked, and its sample is empty. */
AliRasterSample *ali_raster_sample_read (AliRasterSource *source, const AliGrid *grid, AliProgress *progress,
                                         GError **error);
void ali_raster_sample_free (AliRasterSample *self);

/* The name by which expressions know @band, which counts from 0. It is interned. */
const char *ali_band_get_name (guint band);

/* Works out a numeric expression for the first @n_rows of its table, with NAN for NULL. */
void ali_expression_evaluate_reals (AliExpression *expression, guint32 n_rows, double *values);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliRasterSample, ali_raster_sample_free)
