#include "map/ali-camera.h"

constexpr double LARGEST_PIXEL = 1e12;
constexpr double SMALLEST_PIXEL = 1e-15;

/* A pixel has to span some hundred steps of a double at the place in view. */
constexpr double SMALLEST_RELATIVE_PIXEL = 2e-14;

/* From the eye to the target, in heights of the view: it spans 40 degrees. */
constexpr double FOCAL_LENGTH = 1.375;

/* What stands for the horizon where a place is needed. */
constexpr double FAR = 16.0;

constexpr double RADIANS = G_PI / 180;

/* The camera's axes, in a space whose three units are the same. */
typedef struct
{
  AliXyz right, down, ahead;
  AliXyz scale;       /* from map units and metres to pixels at the target */
  double convergence; /* the distance that one such pixel ahead adds */
} Frame;

static Frame
get_frame (const AliCamera *self)
{
  double st = sin (self->tilt * RADIANS), ct = cos (self->tilt * RADIANS);
  double sh = sin (self->heading * RADIANS), ch = cos (self->heading * RADIANS);

  return (Frame){ { ch, -sh, 0 },
                  { -sh * ct, -ch * ct, -st },
                  { sh * st, ch * st, -ct },
                  { (1 - self->squeeze * self->perspective) / self->pixel_size, 1 / self->pixel_size,
                    self->units_per_metre / self->pixel_size },
                  self->perspective / (FOCAL_LENGTH * self->height) };
}

gboolean
ali_camera_equal (const AliCamera *a, const AliCamera *b)
{
  return ali_point_equal (a->center, b->center) && a->pixel_size == b->pixel_size && a->width == b->width &&
         a->height == b->height && a->scale_factor == b->scale_factor && a->perspective == b->perspective &&
         a->tilt == b->tilt && a->heading == b->heading && a->elevation == b->elevation &&
         a->units_per_metre == b->units_per_metre && a->squeeze == b->squeeze;
}

/* @w is 1 for a place, as an offset from the target, and 0 for a step. */
static AliSeen
see_offset (const AliCamera *self, const Frame *frame, AliXyz offset, double w)
{
  AliXyz scaled = { offset.x * frame->scale.x, offset.y * frame->scale.y, offset.z * frame->scale.z };
  double z = ali_xyz_dot (scaled, frame->ahead);

  w += z * frame->convergence;
  return (AliSeen){ ali_xyz_dot (scaled, frame->right) + w * self->width / 2,
                    ali_xyz_dot (scaled, frame->down) + w * self->height / 2, z, w };
}

static AliXyz
from_target (const AliCamera *self, AliXyz place)
{
  return (AliXyz){ place.x - self->center.x, place.y - self->center.y, place.z - self->elevation };
}

AliProjection
ali_camera_get_projection_from (const AliCamera *self, const AliAffine *to_map, double metres_per_z, AliXyz origin)
{
  Frame frame = get_frame (self);
  AliXyz place = ali_xyz_new (ali_affine_apply (to_map, ali_xyz_get_point (origin)), origin.z * metres_per_z);

  return (AliProjection){ see_offset (self, &frame, ali_xyz_new (to_map->x_axis, 0), 0),
                          see_offset (self, &frame, ali_xyz_new (to_map->y_axis, 0), 0),
                          see_offset (self, &frame, (AliXyz){ 0, 0, metres_per_z }, 0),
                          see_offset (self, &frame, from_target (self, place), 1) };
}

AliProjection
ali_camera_get_projection (const AliCamera *self, AliXyz origin)
{
  return ali_camera_get_projection_from (self, &ALI_AFFINE_IDENTITY, 1, origin);
}

void
ali_projection_to_floats (const AliProjection *self, float matrix[16])
{
  const AliSeen columns[] = { self->x_axis, self->y_axis, self->z_axis, self->origin };

  for (gsize i = 0; i < G_N_ELEMENTS (columns); i++)
    {
      *matrix++ = (float) columns[i].x;
      *matrix++ = (float) columns[i].y;
      *matrix++ = (float) columns[i].z;
      *matrix++ = (float) columns[i].w;
    }
}

AliSeen
ali_camera_see (const AliCamera *self, AliXyz place)
{
  Frame frame = get_frame (self);

  return see_offset (self, &frame, from_target (self, place), 1);
}

AliPoint
ali_camera_project (const AliCamera *self, AliXyz place)
{
  return ali_camera_is_tilted (self) ? ali_seen_get_pixel (ali_camera_see (self, place))
                                     : ali_camera_to_pixel (self, ali_xyz_get_point (place));
}

/* From the target to the place at @distance behind @pixel. */
static AliXyz
find_offset (const AliCamera *self, AliPoint pixel, double distance)
{
  Frame f = get_frame (self);
  AliXyz along = { (pixel.x - self->width / 2.0) * distance, (pixel.y - self->height / 2.0) * distance,
                   (distance - 1) / f.convergence };

  return (AliXyz){ ali_xyz_dot (along, (AliXyz){ f.right.x, f.down.x, f.ahead.x }) / f.scale.x,
                   ali_xyz_dot (along, (AliXyz){ f.right.y, f.down.y, f.ahead.y }) / f.scale.y,
                   ali_xyz_dot (along, (AliXyz){ f.right.z, f.down.z, f.ahead.z }) / f.scale.z };
}

static AliPoint
flat_to_map (const AliCamera *self, AliPoint pixel)
{
  return (AliPoint){ self->center.x + (pixel.x - self->width / 2.0) * self->pixel_size,
                     self->center.y - (pixel.y - self->height / 2.0) * self->pixel_size };
}

AliXyz
ali_camera_unproject (const AliCamera *self, AliPoint pixel, double distance)
{
  AliXyz offset;

  if (!ali_camera_is_tilted (self))
    return ali_xyz_new (flat_to_map (self, pixel), self->elevation);
  offset = find_offset (self, pixel, distance);
  return (AliXyz){ self->center.x + offset.x, self->center.y + offset.y, self->elevation + offset.z };
}

double
ali_camera_reach_height (const AliCamera *self, AliPoint pixel, double height)
{
  double eye, distance;

  if (!ali_camera_is_tilted (self))
    return 1;
  eye = find_offset (self, pixel, 0).z;
  distance = (height - self->elevation - eye) / (find_offset (self, pixel, 1).z - eye);
  return distance > 0 ? distance : INFINITY;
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
  if (ali_camera_is_tilted (self))
    return ali_seen_get_pixel (ali_camera_see (self, ali_xyz_new (position, self->elevation)));
  return (AliPoint){ self->width / 2.0 + (position.x - self->center.x) / self->pixel_size,
                     self->height / 2.0 - (position.y - self->center.y) / self->pixel_size };
}

AliPoint
ali_camera_to_map (const AliCamera *self, AliPoint pixel)
{
  return ali_xyz_get_point (
      ali_camera_unproject (self, pixel, fmin (ali_camera_reach_height (self, pixel, self->elevation), FAR)));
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
  AliSight sight = { ALI_BOX_EMPTY };

  if (!ali_camera_is_tilted (self))
    return convert_box (self, box, ali_camera_to_pixel);
  ali_camera_sees_box (self, box, (AliHeights){ self->elevation, self->elevation }, ALI_BOX_EVERYWHERE, &sight);
  return sight.pixels;
}

AliBox
ali_camera_box_to_map (const AliCamera *self, AliBox pixels)
{
  return ali_camera_is_tilted (self)
             ? ali_camera_get_footprint (self, pixels, (AliHeights){ self->elevation, self->elevation }, FAR)
             : convert_box (self, pixels, flat_to_map);
}

AliBox
ali_camera_get_extent (const AliCamera *self)
{
  return ali_camera_box_to_map (self, (AliBox){ 0, 0, self->width, self->height });
}

static AliBox
bound_corners (const AliSeen *corners, guint count)
{
  AliBox pixels = ALI_BOX_EMPTY;

  for (guint i = 0; i < count; i++)
    if (corners[i].w >= ALI_CAMERA_NEAR)
      ali_box_add (&pixels, ali_seen_get_pixel (corners[i]));
    else
      for (guint axis = 1; axis < count; axis *= 2)
        {
          AliSeen a = corners[i], b = corners[i ^ axis];
          AliPoint crossing =
              ali_point_between ((AliPoint){ b.x, b.y }, (AliPoint){ a.x, a.y }, (b.w - ALI_CAMERA_NEAR) / (b.w - a.w));

          if (b.w >= ALI_CAMERA_NEAR)
            ali_box_add (&pixels, ali_point_times (crossing, 1 / ALI_CAMERA_NEAR));
        }
  return pixels;
}

AliBox
ali_projection_bound (const AliProjection *self, AliBox box, AliHeights heights, AliHeights *distances)
{
  guint n_corners = heights.low < heights.high ? 8 : 4;
  AliSeen corners[8];

  *distances = ALI_HEIGHTS_EMPTY;
  for (guint i = 0; i < n_corners; i++)
    {
      corners[i] = ali_projection_apply (self, ali_box_get_corner (box, heights, i));
      ali_heights_add (distances, corners[i].w);
    }
  return bound_corners (corners, n_corners);
}

/* What is in view, and this far from the eye as the crow flies, is at no smaller distance. That spares a large box
 * beside the eye the finest detail. */
static double
find_least_distance (const AliCamera *self, AliBox box, AliHeights heights)
{
  Frame frame = get_frame (self);
  AliXyz eye = ali_camera_unproject (self, (AliPoint){ 0, 0 }, 0);
  AliXyz gap = { (CLAMP (eye.x, box.x0, box.x1) - eye.x) * frame.scale.x,
                 (CLAMP (eye.y, box.y0, box.y1) - eye.y) * frame.scale.y,
                 (CLAMP (eye.z, heights.low, heights.high) - eye.z) * frame.scale.z };

  return sqrt (ali_xyz_dot (gap, gap)) / hypot (1 / frame.convergence, hypot (self->width, self->height) / 2);
}

gboolean
ali_camera_sees_box (const AliCamera *self, AliBox box, AliHeights heights, AliBox pixels, AliSight *sight)
{
  AliHeights distances = { ali_camera_is_tilted (self) ? ALI_CAMERA_NEAR : 1 };
  AliBox seen = ALI_BOX_EVERYWHERE;

  if (ali_box_is_empty (box) || ali_heights_is_empty (heights))
    return FALSE;
  if (isfinite (ali_box_size (box)) && isfinite (heights.high - heights.low))
    {
      AliProjection projection = ali_camera_get_projection (self, (AliXyz){ box.x0, box.y0, 0 });

      seen =
          ali_projection_bound (&projection, (AliBox){ 0, 0, box.x1 - box.x0, box.y1 - box.y0 }, heights, &distances);
    }
  if (ali_box_is_empty (seen) || !ali_box_intersects (seen, pixels))
    return FALSE;
  if (sight != NULL && ali_camera_is_tilted (self))
    distances.low = fmax (fmax (distances.low, ALI_CAMERA_NEAR), find_least_distance (self, box, heights));
  if (sight != NULL)
    *sight = (AliSight){ seen, self->pixel_size * distances.low };
  return TRUE;
}

/* Adds the part of the segment that lies within @heights. */
static void
add_within (AliBox *box, AliXyz a, AliXyz b, AliHeights heights)
{
  double first = (heights.low - a.z) / (b.z - a.z), last = (heights.high - a.z) / (b.z - a.z);

  if (MAX (a.z, b.z) < heights.low || MIN (a.z, b.z) > heights.high)
    return;
  ali_box_add (box, ali_xyz_get_point (ali_xyz_between (a, b, fmin (fmax (first, 0), 1))));
  ali_box_add (box, ali_xyz_get_point (ali_xyz_between (a, b, fmax (fmin (last, 1), 0))));
}

AliBox
ali_camera_get_footprint (const AliCamera *self, AliBox pixels, AliHeights heights, double distance)
{
  const AliPoint corners[] = {
    { pixels.x0, pixels.y0 }, { pixels.x1, pixels.y0 }, { pixels.x1, pixels.y1 }, { pixels.x0, pixels.y1 }
  };
  AliBox box = ALI_BOX_EMPTY;

  if (!ali_camera_is_tilted (self))
    return convert_box (self, pixels, flat_to_map);
  for (guint i = 0; i < G_N_ELEMENTS (corners); i++)
    {
      AliXyz far = ali_camera_unproject (self, corners[i], distance);

      add_within (&box, ali_camera_unproject (self, corners[i], 0), far, heights);
      add_within (&box, ali_camera_unproject (self, corners[(i + 1) % 4], distance), far, heights);
    }
  return box;
}

static void
set_pixel_size (AliCamera *self, double size)
{
  double smallest =
      fmax (SMALLEST_PIXEL, SMALLEST_RELATIVE_PIXEL * fmax (fabs (self->center.x), fabs (self->center.y)));

  self->pixel_size = fmax (fmin (size, LARGEST_PIXEL), smallest);
}

/* Moves the camera, without turning it, until it has @place at @pixel and @distance. */
static void
pin (AliCamera *self, AliXyz place, AliPoint pixel, double distance)
{
  AliXyz offset = find_offset (self, pixel, distance);

  self->center = (AliPoint){ place.x - offset.x, place.y - offset.y };
  self->elevation = place.z - offset.z;
}

/* Each side of the view is a plane through the eye. Each moves in until it touches a corner, and the eye is where the
 * pair that meets farther back does so. */
static void
fit_in_perspective (AliCamera *self, AliBox box, AliHeights heights)
{
  double middle = heights.low / 2 + heights.high / 2, nearest = 0, focal, back;
  AliPoint half = { self->width / 2.0, self->height / 2.0 }, shift;
  AliBox sides = ALI_BOX_EMPTY;

  self->elevation = middle;
  set_pixel_size (self, ali_box_size (box) / self->height);
  focal = 1 / get_frame (self).convergence;
  for (guint i = 0; i < 8; i++)
    {
      AliSeen seen = ali_camera_see (self, ali_box_get_corner (box, heights, i));
      AliPoint at = ali_point_minus ((AliPoint){ seen.x, seen.y }, ali_point_times (half, seen.w));
      AliPoint spread = ali_point_times (half, seen.z / focal);

      sides = ali_box_union (sides, (AliBox){ at.x + spread.x, at.y + spread.y, at.x - spread.x, at.y - spread.y });
      nearest = MIN (nearest, seen.z);
    }
  back =
      fmax (fmax ((sides.x1 - sides.x0) / self->width, (sides.y1 - sides.y0) / self->height), -1.05 * nearest / focal);
  shift = ali_point_times (ali_box_center (sides), 1 / back);
  set_pixel_size (self, self->pixel_size * back);
  pin (self, ali_xyz_new (self->center, middle), ali_point_minus (half, shift), 1);
  ali_camera_focus (self, middle);
}

void
ali_camera_fit (AliCamera *self, AliBox box, AliHeights heights)
{
  self->center = ali_box_center (box);
  if (ali_camera_is_tilted (self))
    fit_in_perspective (self, box, heights);
  else
    set_pixel_size (self, fmax ((box.x1 - box.x0) / self->width, (box.y1 - box.y0) / self->height));
}

void
ali_camera_pan (AliCamera *self, AliPoint pixels)
{
  Frame frame = get_frame (self);
  /* Seen at a slant, a pixel covers more ground, but near the horizon that would be a leap. */
  double ahead = pixels.y / fmax (-frame.ahead.z, 0.25);

  self->center.x -=
      (pixels.x * frame.right.x + ahead * frame.right.y) * self->pixel_size / (1 - self->squeeze * self->perspective);
  self->center.y += (ahead * frame.right.x - pixels.x * frame.right.y) * self->pixel_size;
}

void
ali_camera_zoom (AliCamera *self, AliPoint pixel, double factor)
{
  AliXyz anchor =
      ali_camera_unproject (self, pixel, fmin (ali_camera_reach_height (self, pixel, self->elevation), FAR));

  if (ali_camera_is_tilted (self))
    {
      ali_camera_approach (self, anchor, factor);
      return;
    }
  set_pixel_size (self, self->pixel_size / factor);
  ali_camera_pan (self, ali_point_minus (pixel, ali_camera_project (self, anchor)));
}

void
ali_camera_drag (AliCamera *self, AliXyz place, AliPoint pixel)
{
  double distance = ali_camera_reach_height (self, pixel, place.z);
  AliXyz there = ali_camera_unproject (self, pixel, fmin (distance, fmax (FAR, ali_camera_see (self, place).w)));

  self->center = ali_point_plus (self->center, (AliPoint){ place.x - there.x, place.y - there.y });
}

/* Where @pivot is, even if that is behind the eye. */
static AliPoint
locate_pivot (const AliCamera *self, AliXyz pivot, double *distance)
{
  AliSeen seen = ali_camera_see (self, pivot);

  *distance = seen.w != 0 ? seen.w : G_MINFLOAT;
  return (AliPoint){ seen.x / *distance, seen.y / *distance };
}

void
ali_camera_set_angles (AliCamera *self, double tilt, double heading)
{
  self->tilt = CLAMP (tilt, 0, ALI_CAMERA_MAX_TILT);
  self->heading = fmod (fmod (heading, 360) + 360, 360);
  set_pixel_size (self, self->pixel_size);
}

void
ali_camera_orbit (AliCamera *self, AliXyz pivot, double tilt, double heading)
{
  double distance;
  AliPoint pixel = locate_pivot (self, pivot, &distance);

  ali_camera_set_angles (self, self->tilt + tilt, self->heading + heading);
  pin (self, pivot, pixel, distance);
  ali_camera_focus (self, pivot.z);
}

void
ali_camera_approach (AliCamera *self, AliXyz pivot, double factor)
{
  double distance;
  AliPoint pixel = locate_pivot (self, pivot, &distance);

  set_pixel_size (self, self->pixel_size / factor);
  pin (self, pivot, pixel, distance);
  ali_camera_focus (self, pivot.z);
}

void
ali_camera_focus (AliCamera *self, double height)
{
  AliPoint middle = { self->width / 2.0, self->height / 2.0 };
  double distance = ali_camera_reach_height (self, middle, height);

  if (distance < ALI_CAMERA_NEAR || distance > FAR)
    return;
  self->center = ali_xyz_get_point (ali_camera_unproject (self, middle, distance));
  self->elevation = height;
  set_pixel_size (self, self->pixel_size * distance);
}
