#include "io/ali-gdal-tile.h"

#include <float.h>

/* Without an overview that fits, a cell is the mean of at most this many finer ones each way. */
constexpr int MAX_SAMPLES = 4;

/* Then it is read in strips of so many rows, all bands of which fit into GDAL's cache. */
constexpr int STRIP = 16;

GDALRasterBandH
ali_gdal_find_alpha (GDALDatasetH dataset)
{
  GDALRasterBandH first = GDALGetRasterBand (dataset, 1);

  for (int i = 2; i <= GDALGetRasterCount (dataset); i++)
    if (GDALGetRasterColorInterpretation (GDALGetRasterBand (dataset, i)) == GCI_AlphaBand)
      return GDALGetRasterBand (dataset, i);
  return GDALGetMaskFlags (first) & GMF_PER_DATASET ? GDALGetMaskBand (first) : NULL;
}

double
ali_gdal_get_nodata (GDALRasterBandH band)
{
  int has_it = FALSE;
  double value = GDALGetRasterNoDataValue (band, &has_it);

  if (!has_it)
    return NAN;
  return GDALGetRasterDataType (band) == GDT_Float32 && isfinite (value) ? (float) CLAMP (value, -FLT_MAX, FLT_MAX)
                                                                         : value;
}

/* Some rows of a tile. */
typedef struct
{
  int level_width, level_height;
  int x, y, width, height; /* in the cells of the level */
  gboolean averages;
} Strip;

/* The smallest that has the level's cells, or else the band itself. Some round their sizes down. */
static GDALRasterBandH
choose_overview (GDALRasterBandH band, const Strip *strip)
{
  GDALRasterBandH best = band;

  for (int i = 0; strip->level_width < GDALGetRasterBandXSize (band) && i < GDALGetOverviewCount (band); i++)
    {
      GDALRasterBandH overview = GDALGetOverview (band, i);
      int width = overview != NULL ? GDALGetRasterBandXSize (overview) : 0;

      if (width >= MAX (strip->level_width - 1, 1) && width < GDALGetRasterBandXSize (best))
        best = overview;
    }
  return best;
}

/* Reads the nearest cells, @n each way for each of the strip's, into rows that are @stride apart. */
static gboolean
read_samples (GDALRasterBandH band, const Strip *strip, int n, double *values, int stride)
{
  int columns = GDALGetRasterBandXSize (band), rows = GDALGetRasterBandYSize (band);
  double across = (double) columns / strip->level_width, down = (double) rows / strip->level_height;
  AliBox box = { strip->x * across, strip->y * down, fmin ((strip->x + strip->width) * across, columns),
                 fmin ((strip->y + strip->height) * down, rows) };
  GDALRasterIOExtraArg window = { RASTERIO_EXTRA_ARG_CURRENT_VERSION,
                                  GRIORA_NearestNeighbour,
                                  .bFloatingPointWindowValidity = across != 1 || down != 1,
                                  .dfXOff = box.x0,
                                  .dfYOff = box.y0,
                                  .dfXSize = box.x1 - box.x0,
                                  .dfYSize = box.y1 - box.y0 };

  return GDALRasterIOEx (band, GF_Read, (int) box.x0, (int) box.y0, (int) ceil (box.x1) - (int) box.x0,
                         (int) ceil (box.y1) - (int) box.y0, values, strip->width * n, strip->height * n, GDT_Float64,
                         0, (GSpacing) sizeof (double) * stride, &window) == CE_None;
}

static double
average (const double *samples, int n, int stride, double nodata)
{
  double sum = 0;
  int count = 0;

  for (int y = 0; y < n; y++)
    for (int x = 0; x < n; x++)
      {
        double value = samples[y * stride + x];

        if (value != nodata && !isnan (value))
          {
            sum += value;
            count++;
          }
      }
  return count > 0 ? sum / count : NAN;
}

static int
count_samples (GDALRasterBandH overview, const Strip *strip)
{
  return (int) fmin (ceil ((double) GDALGetRasterBandXSize (overview) / strip->level_width - 0.1), MAX_SAMPLES);
}

static gboolean
read_strip (GDALRasterBandH band, const Strip *strip, double nodata, double *cells)
{
  GDALRasterBandH overview = choose_overview (band, strip);
  int n = strip->averages ? count_samples (overview, strip) : 1, stride = n * ALI_TILE_SIDE;
  g_autofree double *finer = n > 1 ? g_new (double, (gsize) stride * strip->height * n) : NULL;

  if (!read_samples (overview, strip, MAX (n, 1), n > 1 ? finer : cells, MAX (stride, ALI_TILE_SIDE)))
    return FALSE;
  for (gssize y = 0; (n > 1 || !isnan (nodata)) && y < strip->height; y++)
    for (gssize x = 0; x < strip->width; x++)
      {
        double *cell = &cells[y * ALI_TILE_SIDE + x];

        *cell = n > 1 ? average (&finer[(y * stride + x) * n], n, stride, nodata) : *cell == nodata ? NAN : *cell;
      }
  return TRUE;
}

static gboolean
read_alpha (GDALRasterBandH band, const Strip *strip, guint8 *alpha)
{
  g_autofree double *cells = g_new (double, (gsize) strip->height *ALI_TILE_SIDE);
  double opaque = GDALGetRasterDataType (band) == GDT_UInt16 ? G_MAXUINT16 : G_MAXUINT8;

  if (!read_strip (band, strip, NAN, cells))
    return FALSE;
  for (gssize y = 0; y < strip->height; y++)
    for (gssize i = y * ALI_TILE_SIDE; i < y * ALI_TILE_SIDE + strip->width; i++)
      alpha[i] = cells[i] > 0 ? (guint8) CLAMP (cells[i] * 255 / opaque + 0.5, 1, 255) : 0;
  return TRUE;
}

gboolean
ali_gdal_read_tile (GDALDatasetH dataset, const AliGrid *grid, const AliTileRequest *request, GCancellable *cancellable)
{
  AliTileKey key = request->key;
  Strip strip = { ali_level_count_cells (grid->width, key.level), ali_level_count_cells (grid->height, key.level),
                  key.x * ALI_TILE_SIDE, .averages = request->averages };
  GDALRasterBandH alpha = grid->has_alpha ? ali_gdal_find_alpha (dataset) : NULL;
  int step =
      count_samples (choose_overview (GDALGetRasterBand (dataset, 1), &strip), &strip) > 1 ? STRIP : ALI_TILE_SIDE;
  int height;

  ali_grid_measure_tile (grid, key, &strip.width, &height);
  for (int row = 0; row < height; row += step)
    {
      gsize first = (gsize) row * ALI_TILE_SIDE;

      strip.y = key.y * ALI_TILE_SIDE + row;
      strip.height = MIN (step, height - row);
      if (g_cancellable_is_cancelled (cancellable) ||
          (alpha != NULL && !read_alpha (alpha, &strip, request->alpha + first)))
        return FALSE;
      for (guint i = 0; i < request->n_bands; i++)
        {
          GDALRasterBandH band = GDALGetRasterBand (dataset, (int) request->bands[i] + 1);

          if (!read_strip (band, &strip, ali_gdal_get_nodata (band), request->planes + i * ALI_TILE_CELLS + first))
            return FALSE;
        }
    }
  return TRUE;
}
