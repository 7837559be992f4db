/* What part of the map is in view. Pixels are device pixels from the top left corner, and the centre of the first is
 * (0.5, 0.5). A camera is flat, and then looks from above with north up, or tilted, and then sees in perspective.
 *
 * An AliXyz here has X and Y in the map's CRS, and Z in metres. A "distance" is measured from the eye along the line of
 * sight, as a share of the target's: what is at 2 looks half as large. In a flat view everything is at 1. Any thread.
 */

#pragma once

#include "geo/ali-space.h"

constexpr int ALI_CAMERA_MAX_SIZE = 16384;

/* Nothing at a smaller distance is seen. NEAR in shaders/common.glsl is the same. */
constexpr double ALI_CAMERA_NEAR = 1.0 / 64;

/* In degrees. */
constexpr double ALI_CAMERA_MAX_TILT = 88.0;

typedef struct
{
  AliPoint center;   /* the target, which is in the middle of the view */
  double pixel_size; /* in map units, at the target */
  int width, height;
  double scale_factor; /* device pixels to one pixel of a symbol */

  double perspective; /* 0 if flat, 1 if tilted, and between them on the way */
  double tilt;        /* in degrees from straight down */
  double heading;     /* in degrees clockwise from north */
  double elevation;   /* of the target, in metres */

  /* The map keeps these two right for its CRS at the target. */
  double units_per_metre; /* the step along Y that is as long as a metre of height */
  double squeeze;         /* by what share a step along X is shorter than one along Y: 0 but for degrees */
} AliCamera;

/* A place as the camera has it: its pixel is (@x / @w, @y / @w). */
typedef struct
{
  double x, y;
  double z; /* how far beyond the target it is, in pixels of the target's size; in a flat view, how far below */
  double w; /* its distance */
} AliSeen;

/* Takes offsets from an origin to what the camera makes of them. */
typedef struct
{
  AliSeen x_axis, y_axis, z_axis, origin;
} AliProjection;

static inline gboolean
ali_camera_is_tilted (const AliCamera *self)
{
  return self->perspective > 0;
}

gboolean ali_camera_equal (const AliCamera *a, const AliCamera *b);

/* In a tilted view, these take the map for level at the target's height. What is behind the eye gets an infinite
 * pixel, and the sky gets a place far away in its direction. */
AliPoint ali_camera_to_pixel (const AliCamera *self, AliPoint position);
AliPoint ali_camera_to_map (const AliCamera *self, AliPoint pixel);
AliBox ali_camera_box_to_pixels (const AliCamera *self, AliBox box);
AliBox ali_camera_box_to_map (const AliCamera *self, AliBox pixels);
AliBox ali_camera_get_extent (const AliCamera *self);

/* Only for a flat camera. */
AliAffine ali_camera_get_affine (const AliCamera *self);

/* The rest serve both kinds. */

/* For offsets from @origin, in map units and metres. */
AliProjection ali_camera_get_projection (const AliCamera *self, AliXyz origin);

/* The same for other coordinates: @to_map places their X and Y, and their Z counts in steps of @metres_per_z. @origin
 * is in those coordinates too. */
AliProjection ali_camera_get_projection_from (const AliCamera *self, const AliAffine *to_map, double metres_per_z,
                                              AliXyz origin);

static inline AliSeen
ali_projection_apply (const AliProjection *p, AliXyz offset)
{
  return (AliSeen) { p->origin.x + (p->x_axis.x * offset.x + p->y_axis.x * offset.y + p->z_axis.x * offset.z),
                     p->origin.y + (p->x_axis.y * offset.x + p->y_axis.y * offset.y + p->z_axis.y * offset.z),
                     p->origin.z + (p->x_axis.z * offset.x + p->y_axis.z * offset.y + p->z_axis.z * offset.z),
                     p->origin.w + (p->x_axis.w * offset.x + p->y_axis.w * offset.y + p->z_axis.w * offset.z) };
}

/* As a mat4 of GLSL, which multiplies vec4 (offset, 1). */
void ali_projection_to_floats (const AliProjection *self, float matrix[16]);

/* Infinite for what is behind the eye. */
static inline AliPoint
ali_seen_get_pixel (AliSeen seen)
{
  return seen.w >= ALI_CAMERA_NEAR ? (AliPoint) { seen.x / seen.w, seen.y / seen.w }
                                   : (AliPoint) { INFINITY, INFINITY };
}

/* The pixels around what is in front of the eye of a box of offsets. @distances gets the least and the greatest. */
AliBox ali_projection_bound (const AliProjection *self, AliBox box, AliHeights heights, AliHeights *distances);

AliSeen ali_camera_see (const AliCamera *self, AliXyz place);

/* The pixel of @place, which is infinite if that is behind the eye. */
AliPoint ali_camera_project (const AliCamera *self, AliXyz place);

/* The place at @distance on the ray through @pixel. At 0 it is the eye. A flat camera gives the target's height. */
AliXyz ali_camera_unproject (const AliCamera *self, AliPoint pixel, double distance);

/* The distance at which the ray through @pixel reaches @height. It is infinite if it never does. */
double ali_camera_reach_height (const AliCamera *self, AliPoint pixel, double height);

/* How a box with heights looks. */
typedef struct
{
  AliBox pixels;     /* around the part of it that is in front of the eye, whether in view or not */
  double pixel_size; /* in map units, where it is nearest */
} AliSight;

/* Returns whether some of the box may show in @pixels. Fills in @sight, unless that is NULL, if it returns TRUE. */
gboolean ali_camera_sees_box (const AliCamera *self, AliBox box, AliHeights heights, AliBox pixels, AliSight *sight);

/* The box around what @pixels can show of the places at @heights that are no farther than @distance. */
AliBox ali_camera_get_footprint (const AliCamera *self, AliBox pixels, AliHeights heights, double distance);

/* Centres @box and makes it fill the view. Only a tilted camera heeds @heights. */
void ali_camera_fit (AliCamera *self, AliBox box, AliHeights heights);

/* Drags the map by @pixels. */
void ali_camera_pan (AliCamera *self, AliPoint pixels);

/* Magnifies by @factor, and keeps what is under @pixel there. */
void ali_camera_zoom (AliCamera *self, AliPoint pixel, double factor);

/* These are for a tilted camera. */

/* Turns about the target, and brings the angles and the size of a pixel within their limits. */
void ali_camera_set_angles (AliCamera *self, double tilt, double heading);

/* Moves level until @place is at @pixel, or as near as the horizon allows. */
void ali_camera_drag (AliCamera *self, AliXyz place, AliPoint pixel);

/* Both keep @pivot at its pixel. The first adds to the angles, and the second gets @factor times as near. */
void ali_camera_orbit (AliCamera *self, AliXyz pivot, double tilt, double heading);
void ali_camera_approach (AliCamera *self, AliXyz pivot, double factor);

/* Moves the target along the line of sight to @height, if that is ahead. The picture stays as it is. */
void ali_camera_focus (AliCamera *self, double height);
