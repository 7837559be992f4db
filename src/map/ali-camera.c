#include "map/ali-camera.h"

constexpr double LARGEST_PIXEL = 1e12;
constexpr double SMALLEST_PIXEL = 1e-15;

/* A pixel has to span some hundred steps of a double at the place in view. */
constexpr double SMALLEST_RELATIVE_PIXEL = 2e-14;

gboolean
ali_camera_equal (const AliCamera *a, const AliCamera *b)
{
  return ali_point_equal (a->center, b->center) && a->pixel_size == b->pixel_size && a->width == b->width &&
         a->height == b->height && a->scale_factor == b->scale_factor;
}

AliAffine
ali_camera_get_affine (const AliCamera *self)
{
  return (AliAffine){
    self->center, { self->width / 2.0, self->height / 2.0 }, { 1 / self->pixel_size, 0 }, { 0, -1 / self->pixel_size }
  };
}

AliPoint
ali_camera_to_pixel (const AliCamera *self, AliPoint position)
{
  return (AliPoint){ self->width / 2.0 + (position.x - self->center.x) / self->pixel_size,
                     self->height / 2.0 - (position.y - self->center.y) / self->pixel_size };
}

AliPoint
ali_camera_to_map (const AliCamera *self, AliPoint pixel)
{
  return (AliPoint){ self->center.x + (pixel.x - self->width / 2.0) * self->pixel_size,
                     self->center.y - (pixel.y - self->height / 2.0) * self->pixel_size };
}

static AliBox
convert_box (const AliCamera *self, AliBox box, AliPoint (*convert) (const AliCamera *, AliPoint))
{
  /* Y runs the other way, so the corners swap. An empty box stays empty. */
  AliPoint first = convert (self, (AliPoint){ box.x0, box.y1 }), last = convert (self, (AliPoint){ box.x1, box.y0 });

  return (AliBox){ first.x, first.y, last.x, last.y };
}

AliBox
ali_camera_box_to_pixels (const AliCamera *self, AliBox box)
{
  return convert_box (self, box, ali_camera_to_pixel);
}

AliBox
ali_camera_box_to_map (const AliCamera *self, AliBox pixels)
{
  return convert_box (self, pixels, ali_camera_to_map);
}

AliBox
ali_camera_get_extent (const AliCamera *self)
{
  return ali_camera_box_to_map (self, (AliBox){ 0, 0, self->width, self->height });
}

static void
set_pixel_size (AliCamera *self, double size)
{
  double smallest =
      fmax (SMALLEST_PIXEL, SMALLEST_RELATIVE_PIXEL * fmax (fabs (self->center.x), fabs (self->center.y)));

  self->pixel_size = fmax (fmin (size, LARGEST_PIXEL), smallest);
}

void
ali_camera_fit (AliCamera *self, AliBox box)
{
  self->center = ali_box_center (box);
  set_pixel_size (self, fmax ((box.x1 - box.x0) / self->width, (box.y1 - box.y0) / self->height));
}

void
ali_camera_pan (AliCamera *self, AliPoint pixels)
{
  self->center.x -= pixels.x * self->pixel_size;
  self->center.y += pixels.y * self->pixel_size;
}

void
ali_camera_zoom (AliCamera *self, AliPoint pixel, double factor)
{
  AliPoint anchor = ali_camera_to_map (self, pixel);

  set_pixel_size (self, self->pixel_size / factor);
  ali_camera_pan (self, ali_point_minus (pixel, ali_camera_to_pixel (self, anchor)));
}
