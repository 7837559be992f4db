#include "io/ali-picture-private.h"

#include <math.h>
#include <png.h>

#include "base/ali-error.h"
#include "io/ali-output.h"

constexpr double METRES_IN_AN_INCH = 0.0254;

typedef struct
{
  AliPicture head;
  AliOutput *output;
  png_structp png;
  png_infop info;
} Png;

static void
write_bytes (png_structp png, png_bytep bytes, size_t size)
{
  ali_output_write (png_get_io_ptr (png), bytes, size);
}

static void
flush_nothing (png_structp png)
{
}

/* The output keeps its own failures, so what is left is a mistake of ours or a lack of memory. */
static void
give_up (png_structp png, png_const_charp message)
{
  g_error ("libpng: %s", message);
}

static gboolean
check_output (Png *self, GError **error)
{
  return !ali_output_has_failed (self->output) || ali_output_finish (self->output, error);
}

static gboolean
begin (AliPicture *picture, const AliPictureInfo *info, GError **error)
{
  Png *self = (Png *) picture;
  png_uint_32 density = (png_uint_32) lround (info->dpi / METRES_IN_AN_INCH);

  self->output = ali_output_new (picture->path, NULL);
  self->png = png_create_write_struct (PNG_LIBPNG_VER_STRING, NULL, give_up, NULL);
  self->info = png_create_info_struct (self->png);
  png_set_write_fn (self->png, self->output, write_bytes, flush_nothing);
  png_set_IHDR (self->png, self->info, info->width, info->height, 8, PNG_COLOR_TYPE_RGB, PNG_INTERLACE_NONE,
                PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  png_set_pHYs (self->png, self->info, density, density, PNG_RESOLUTION_METER);
  png_set_compression_level (self->png, 3);
  png_set_filter (self->png, 0, PNG_FILTER_UP);
  png_write_info (self->png, self->info);
  png_set_bgr (self->png);
  png_set_filler (self->png, 0, PNG_FILLER_AFTER);
  return check_output (self, error);
}

static gboolean
add_rows (AliPicture *picture, const guint8 *pixels, int n_rows, GError **error)
{
  Png *self = (Png *) picture;

  for (int i = 0; i < n_rows; i++)
    png_write_row (self->png, pixels + (gsize) i * picture->width * 4);
  return check_output (self, error);
}

static gboolean
end (AliPicture *picture, GError **error)
{
  Png *self = (Png *) picture;

  png_write_end (self->png, NULL);
  return ali_output_finish (self->output, error);
}

static void
clear (AliPicture *picture)
{
  Png *self = (Png *) picture;

  png_destroy_write_struct (&self->png, &self->info);
  ali_output_free (self->output);
}

const AliPictureClass ali_png_class = { sizeof (Png), begin, add_rows, end, clear };
