/* Cairo keeps all of a page until that ends. So the pixels wait in a file, and the page has only stand-ins for them,
 * which Cairo asks for one at a time as it writes. */

#include "io/ali-picture-private.h"

#include <cairo-pdf.h>
#include <fcntl.h>
#include <glib/gstdio.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "io/ali-output.h"

constexpr double POINTS_IN_AN_INCH = 72;
constexpr int STRIP_PIXELS = 1 << 24;

/* In rows. A viewer would show a hairline between strips that only meet. */
constexpr int OVERLAP = 8;

typedef struct
{
  AliPicture head;
  AliOutput *output;
  cairo_surface_t *surface;
  GPtrArray *strips;
  gboolean is_abandoned;
  int spool;
  int failure; /* errno, of reading that */
} Pdf;

typedef struct
{
  Pdf *pdf;
  int first, n_rows;
} Strip;

static cairo_status_t
write_bytes (void *output, const unsigned char *bytes, unsigned int size)
{
  ali_output_write (output, bytes, size);
  return CAIRO_STATUS_SUCCESS;
}

static cairo_surface_t *
read_strip (cairo_pattern_t *pattern, void *data, cairo_surface_t *target, const cairo_rectangle_int_t *extents)
{
  const Strip *strip = data;
  Pdf *self = strip->pdf;
  gsize stride = (gsize) self->head.width * 4;
  cairo_surface_t *image;

  /* Cairo cannot be told to drop a page, but this leaves it little to write. */
  if (self->is_abandoned)
    return cairo_image_surface_create (CAIRO_FORMAT_RGB24, 1, 1);
  image = cairo_image_surface_create (CAIRO_FORMAT_RGB24, self->head.width, strip->n_rows);
  if (cairo_surface_status (image) == CAIRO_STATUS_SUCCESS &&
      !ali_file_read_at (self->spool, strip->first * stride, cairo_image_surface_get_data (image),
                         strip->n_rows * stride))
    self->failure = errno != 0 ? errno : EIO;
  cairo_surface_mark_dirty (image);
  return image;
}

static void
release_strip (cairo_pattern_t *pattern, void *data, cairo_surface_t *image)
{
  cairo_surface_destroy (image);
}

static void
paint_strip (Pdf *self, int first, int n_rows)
{
  Strip *strip = g_memdup2 (&(Strip){ self, first, n_rows }, sizeof (Strip));
  cairo_pattern_t *pattern = cairo_pattern_create_raster_source (strip, CAIRO_CONTENT_COLOR, self->head.width, n_rows);
  cairo_t *cr = self->head.overlay;

  g_ptr_array_add (self->strips, strip);
  cairo_raster_source_pattern_set_acquire (pattern, read_strip, release_strip);
  cairo_save (cr);
  cairo_translate (cr, 0, first);
  cairo_set_source (cr, pattern);
  cairo_paint (cr);
  cairo_restore (cr);
  cairo_pattern_destroy (pattern);
}

static gboolean
begin (AliPicture *picture, const AliPictureInfo *info, GError **error)
{
  Pdf *self = (Pdf *) picture;
  g_autofree char *spool = ali_staging_get_spare_path (picture->staging, "pixels");
  double factor = POINTS_IN_AN_INCH / info->dpi;
  int step = STRIP_PIXELS / info->width;

  self->output = ali_output_new (picture->path, NULL);
  self->strips = g_ptr_array_new_with_free_func (g_free);
  self->surface =
      cairo_pdf_surface_create_for_stream (write_bytes, self->output, info->width * factor, info->height * factor);
  cairo_pdf_surface_set_metadata (self->surface, CAIRO_PDF_METADATA_CREATOR, "Alidade");
  if (info->title != NULL)
    cairo_pdf_surface_set_metadata (self->surface, CAIRO_PDF_METADATA_TITLE, info->title);
  picture->overlay = cairo_create (self->surface);
  cairo_scale (picture->overlay, factor, factor);
  for (int first = 0; first < info->height; first += step)
    paint_strip (self, first, MIN (step + OVERLAP, info->height - first));
  self->spool = g_open (spool, O_RDWR | O_CREAT | O_TRUNC | O_CLOEXEC, 0600);
  return self->spool >= 0 || ali_fail_to_write (error);
}

static gboolean
add_rows (AliPicture *picture, const guint8 *pixels, int n_rows, GError **error)
{
  gsize stride = (gsize) picture->width * 4;

  return ali_file_write_at (((Pdf *) picture)->spool, picture->n_rows * stride, pixels, n_rows * stride) ||
         ali_fail_to_write (error);
}

static gboolean
end (AliPicture *picture, GError **error)
{
  Pdf *self = (Pdf *) picture;
  cairo_status_t status = cairo_status (picture->overlay);

  cairo_surface_finish (self->surface);
  if (status == CAIRO_STATUS_SUCCESS)
    status = cairo_surface_status (self->surface);
  errno = self->failure;
  if (self->failure != 0)
    return ali_fail_to_write (error);
  if (status != CAIRO_STATUS_SUCCESS)
    return ali_fail (error, ALI_ERROR_UNWRITABLE, "%s.", cairo_status_to_string (status));
  return ali_output_finish (self->output, error);
}

static void
clear (AliPicture *picture)
{
  Pdf *self = (Pdf *) picture;

  self->is_abandoned = TRUE;
  cairo_destroy (picture->overlay);
  cairo_surface_destroy (self->surface);
  g_ptr_array_unref (self->strips);
  ali_output_free (self->output);
  if (self->spool >= 0)
    g_close (self->spool, NULL);
}

const AliPictureClass ali_pdf_class = { sizeof (Pdf), begin, add_rows, end, clear };
