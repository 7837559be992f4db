#include "io/ali-png.h"

#include "io/ali-gdal.h"

gboolean
ali_png_write (const char *path, const guint8 *pixels, int width, int height, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) image = GDALCreate (GDALGetDriverByName ("MEM"), "", width, height, 3, GDT_Byte, NULL);
  g_autofree char *scratch = g_strdup_printf ("/vsimem/%p.png", (const void *) pixels);
  vsi_l_offset size = 0;
  GByte *png;
  gboolean written;

  if (image != NULL && GDALDatasetRasterIO (image, GF_Write, 0, 0, width, height, (void *) pixels, width, height,
                                            GDT_Byte, 3, NULL, 4, 4 * width, 1) == CE_None)
    GDALClose (
        GDALCreateCopy (GDALGetDriverByName ("PNG"), scratch, image, TRUE, (char *[]){ "ZLEVEL=3", NULL }, NULL, NULL));
  png = VSIGetMemFileBuffer (scratch, &size, TRUE);
  written = ali_gdal_trap_check (trap, png != NULL, ALI_ERROR_UNWRITABLE, error) &&
            g_file_set_contents (path, (const char *) png, (gssize) size, error);
  VSIFree (png);
  return written;
}
