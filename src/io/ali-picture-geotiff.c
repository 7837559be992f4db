#include "io/ali-picture-private.h"

#include "io/ali-gdal.h"

typedef struct
{
  AliPicture head;
  GDALDatasetH dataset;
} Geotiff;

static void
georeference (GDALDatasetH dataset, const AliPictureInfo *info)
{
  g_auto (OGRSpatialReferenceH) reference = ali_gdal_reference_new (info->crs);
  AliBox box = info->extent;

  GDALSetGeoTransform (
      dataset, (double[]){ box.x0, (box.x1 - box.x0) / info->width, 0, box.y1, 0, (box.y0 - box.y1) / info->height });
  if (reference != NULL)
    GDALSetSpatialRef (dataset, reference);
}

static gboolean
begin (AliPicture *picture, const AliPictureInfo *info, GError **error)
{
  static const char *const options[] = { "COMPRESS=DEFLATE", "ZLEVEL=3",         "PREDICTOR=2", "PHOTOMETRIC=RGB",
                                         "BLOCKYSIZE=16",    "BIGTIFF=IF_SAFER", NULL };
  Geotiff *self = (Geotiff *) picture;
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autofree char *dpi = g_strdup_printf ("%g", info->dpi);

  self->dataset = GDALCreate (GDALGetDriverByName ("GTiff"), picture->path, info->width, info->height, 3, GDT_Byte,
                              (char **) options);
  if (self->dataset != NULL)
    {
      GDALSetMetadataItem (self->dataset, "TIFFTAG_XRESOLUTION", dpi, NULL);
      GDALSetMetadataItem (self->dataset, "TIFFTAG_YRESOLUTION", dpi, NULL);
      GDALSetMetadataItem (self->dataset, "TIFFTAG_RESOLUTIONUNIT", "2", NULL);
      if (!ali_box_is_empty (info->extent))
        georeference (self->dataset, info);
    }
  return ali_gdal_trap_check (trap, self->dataset != NULL, ALI_ERROR_UNWRITABLE, error);
}

static gboolean
add_rows (AliPicture *picture, const guint8 *pixels, int n_rows, GError **error)
{
  Geotiff *self = (Geotiff *) picture;
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  CPLErr result =
      GDALDatasetRasterIO (self->dataset, GF_Write, 0, picture->n_rows, picture->width, n_rows, (void *) pixels,
                           picture->width, n_rows, GDT_Byte, 3, (int[]){ 3, 2, 1 }, 4, 4 * picture->width, 1);

  GDALFlushCache (self->dataset);
  return ali_gdal_trap_check (trap, result == CE_None, ALI_ERROR_UNWRITABLE, error);
}

static gboolean
end (AliPicture *picture, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();

  GDALClose (g_steal_pointer (&((Geotiff *) picture)->dataset));
  return ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNWRITABLE, error) &&
         ali_staging_check_room (picture->staging, error);
}

static void
clear (AliPicture *picture)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();

  g_clear_pointer (&((Geotiff *) picture)->dataset, GDALClose);
}

const AliPictureClass ali_geotiff_class = { sizeof (Geotiff), begin, add_rows, end, clear };
