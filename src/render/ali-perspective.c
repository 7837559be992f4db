#include "render/ali-perspective.h"

AliPerspective
ali_perspective_new (const AliPlacedMesh *placed, const AliFloor *floor)
{
  const AliCamera *camera = &floor->camera;
  AliXyz eye = ali_camera_unproject (camera, (AliPoint){ 0, 0 }, 0);

  return (AliPerspective){ placed, floor,
                           ali_camera_get_projection_from (camera, &placed->to_map, 1,
                                                           (AliXyz){ 0, 0, ali_floor_get_datum (floor) }),
                           ali_affine_get_stretch (&placed->to_map) / camera->pixel_size,
                           eye.z < ali_terrain_get_height (floor->terrain, ali_xyz_get_point (eye)) };
}

static AliHeights
find_heights (const AliPerspective *self, const AliMeshPart *part, AliBox box, double lift)
{
  const AliFacet *facet = ali_mesh_get_facet (self->placed->mesh, part);
  const AliTerrain *terrain = self->floor->terrain;
  AliHeights heights = facet != NULL ? facet->heights : ALI_HEIGHTS_EMPTY;

  if (facet == NULL || facet->touches_ground)
    heights = ali_heights_union (
        heights, terrain->has_relief
                     ? ali_terrain_get_heights (terrain, ali_affine_apply_box (&self->placed->to_map, box))
                     : terrain->heights);
  /* On a slope, a height counts from the ground in the middle. */
  if (lift > 0 && facet == NULL && terrain->has_relief)
    heights.high = ali_terrain_get_height (terrain, ali_affine_apply (&self->placed->to_map, ali_box_center (box)));
  return (AliHeights){ heights.low, heights.high + lift };
}

gboolean
ali_perspective_see_part (const AliPerspective *self, const AliMeshPart *part, double lift, double speck_pixels,
                          AliPartSight *sight)
{
  AliBox box = { part->x0, part->y0, part->x1, part->y1 };
  double datum = ali_floor_get_datum (self->floor);
  AliHeights distances;

  sight->heights = find_heights (self, part, box, lift);
  sight->pixels = ali_projection_bound (
      &self->projection, box, (AliHeights){ sight->heights.low - datum, sight->heights.high - datum }, &distances);
  sight->nearest = (float) (ALI_CAMERA_NEAR / MAX (distances.low, ALI_CAMERA_NEAR));
  sight->farthest = (float) (ALI_CAMERA_NEAR / MAX (distances.high, ALI_CAMERA_NEAR));
  return distances.high >= ALI_CAMERA_NEAR && ali_mesh_part_size (part) * self->stretch > speck_pixels * distances.low;
}

static AliXyz
see_step (const AliProjection *projection, AliXyz step)
{
  AliProjection linear = { projection->x_axis, projection->y_axis, projection->z_axis };
  AliSeen seen = ali_projection_apply (&linear, step);

  return (AliXyz){ seen.x, seen.y, seen.w };
}

void
ali_perspective_see_facet (const AliPerspective *self, const AliFacet *facet, float plane[3])
{
  AliXyz n = facet->normal, middle = facet->middle, along, normal;
  AliSeen seen;
  double offset;

  middle.z -= ali_floor_get_datum (self->floor);
  seen = ali_projection_apply (&self->projection, middle);

  /* Two steps within the plane give its normal among (x, y, w), where a pixel is a ray from the origin. */
  along = fabs (n.x) > fabs (n.y) ? (AliXyz){ -n.z, 0, n.x } : (AliXyz){ 0, -n.z, n.y };
  normal = ali_xyz_cross (see_step (&self->projection, along), see_step (&self->projection, ali_xyz_cross (n, along)));
  offset = ali_xyz_dot (normal, (AliXyz){ seen.x, seen.y, seen.w }) / ALI_CAMERA_NEAR;
  if (!isnormal (offset))
    {
      normal = (AliXyz){ 0, 0, 1 };
      offset = fmax (seen.w, ALI_CAMERA_NEAR) / ALI_CAMERA_NEAR;
    }
  plane[0] = (float) (normal.x / offset);
  plane[1] = (float) (normal.y / offset);
  plane[2] = (float) (normal.z / offset);
}

/* Files wind their rings either way, so both sides of a wall are alike. */
guint32
ali_perspective_shade_facet (const AliPerspective *self, const AliFacet *facet)
{
  double rise = self->floor->camera.units_per_metre;
  AliXyz normal = { facet->normal.x * rise, facet->normal.y * rise, facet->normal.z };
  double shade = (8 * hypot (normal.x, normal.y) + 7 * fabs (0.94 * normal.x + 0.34 * normal.y)) /
                 sqrt (ali_xyz_dot (normal, normal));

  return (guint32) fmin (fmax (round (shade), 0), 15);
}
