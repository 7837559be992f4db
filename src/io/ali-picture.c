#include "io/ali-picture-private.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-error.h"
#include "base/ali-paths.h"

static const struct
{
  const char *ending, *other_ending;
  const AliPictureClass *klass;
} formats[ALI_N_PICTURE_FORMATS] = {
  [ALI_PICTURE_PNG] = { ".png", ".png", &ali_png_class },
  [ALI_PICTURE_GEOTIFF] = { ".tif", ".tiff", &ali_geotiff_class },
  [ALI_PICTURE_PDF] = { ".pdf", ".pdf", &ali_pdf_class },
};

gboolean
ali_picture_format_for_path (const char *path, AliPictureFormat *format, GError **error)
{
  for (*format = 0; *format < ALI_N_PICTURE_FORMATS; ++*format)
    if (ali_path_has_ending (path, formats[*format].ending) ||
        ali_path_has_ending (path, formats[*format].other_ending))
      return TRUE;
  return ali_fail (error, ALI_ERROR_INVALID, _ ("The name of the picture has to end in .png, .tif or .pdf."));
}

const char *
ali_picture_format_get_ending (AliPictureFormat format)
{
  return formats[format].ending;
}

AliPicture *
ali_picture_new (const char *path, const AliPictureInfo *info, GError **error)
{
  g_autofree char *folder = g_path_get_dirname (path), *name = g_filename_display_name (folder);
  AliStaging *staging;
  AliPicture *self;

  if (g_access (folder, W_OK) != 0)
    return ali_fail_null (error, ALI_ERROR_UNWRITABLE, _ ("Nothing can be written to the folder “%s”. %s."), name,
                          g_strerror (errno));
  staging = ali_staging_new (path, error);
  if (staging == NULL)
    return NULL;
  self = g_malloc0 (formats[info->format].klass->size);
  *self = (AliPicture){ formats[info->format].klass, staging, ali_staging_get_new_path (staging, NULL), info->width,
                        info->height };
  if (self->klass->begin (self, info, error) || ali_staging_blame_disk (staging, error))
    return self;
  ali_picture_free (self);
  return NULL;
}

void
ali_picture_free (AliPicture *self)
{
  self->klass->clear (self);
  ali_staging_free (self->staging);
  g_free (self->path);
  g_free (self);
}

cairo_t *
ali_picture_get_overlay (AliPicture *self)
{
  return self->overlay;
}

gboolean
ali_picture_add_rows (AliPicture *self, const guint8 *pixels, int n_rows, GError **error)
{
  if (!self->klass->add_rows (self, pixels, n_rows, error))
    return ali_staging_blame_disk (self->staging, error);
  self->n_rows += n_rows;
  return TRUE;
}

gboolean
ali_picture_finish (AliPicture *self, GError **error)
{
  /* What GDAL has kept beside a former picture would take precedence over the new one. */
  const char *ending = strrchr (self->path, '.');
  g_autofree char *details = g_strconcat (ending, ".aux.xml", NULL), *overviews = g_strconcat (ending, ".ovr", NULL);

  return (self->klass->end (self, error) &&
          ali_staging_commit (self->staging, (const char *[]){ details, overviews, NULL }, error)) ||
         ali_staging_blame_disk (self->staging, error);
}
