/* What part of the map is in view. Pixels are device pixels from the top left corner, and the centre of the first is
 * (0.5, 0.5). Code outside this file converts through these functions, so a tilted camera can join later. */

#pragma once

#include "geo/ali-box.h"

constexpr int ALI_CAMERA_MAX_SIZE = 16384;

typedef struct
{
  AliPoint center;
  double pixel_size; /* in map units */
  int width, height;
  int scale_factor; /* device pixels to one pixel of a symbol */
} AliCamera;

gboolean ali_camera_equal (const AliCamera *a, const AliCamera *b);

AliPoint ali_camera_to_pixel (const AliCamera *self, AliPoint position);
AliPoint ali_camera_to_map (const AliCamera *self, AliPoint pixel);
AliBox ali_camera_box_to_pixels (const AliCamera *self, AliBox box);
AliBox ali_camera_box_to_map (const AliCamera *self, AliBox pixels);
AliAffine ali_camera_get_affine (const AliCamera *self);
AliBox ali_camera_get_extent (const AliCamera *self);

/* Centres @box and makes it fill the view. */
void ali_camera_fit (AliCamera *self, AliBox box);

/* Drags the map by @pixels. */
void ali_camera_pan (AliCamera *self, AliPoint pixels);

/* Magnifies by @factor, and keeps what is under @pixel there. */
void ali_camera_zoom (AliCamera *self, AliPoint pixel, double factor);
