#include "map/ali-ruler.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "geo/ali-ground.h"

/* In metres. No projection keeps one scale over a larger view. */
constexpr double WIDE_VIEW = 2e6;

/* A metre of a projection may be far from one on the ground: in Oslo, that of Web Mercator is half as long. */
static double
measure_pixel (AliMap *map, const AliCamera *camera)
{
  const AliCrs *crs = ali_map_get_crs (map);
  double nominal = ali_map_get_metres_per_pixel (map) * camera->pixel_size / ali_map_get_camera (map)->pixel_size;
  AliPoint ends[] = { camera->center, { camera->center.x + camera->pixel_size, camera->center.y } };
  g_autoptr (AliOutline) outline = NULL;
  double metres;

  if (crs == NULL || ali_crs_is_geographic (crs))
    return nominal;
  outline = ali_outline_new ();
  ali_outline_add_path (outline, ALI_PATH_LINE, ends, G_N_ELEMENTS (ends));
  metres = ali_measure_on_ground (crs, outline).length;
  /* Without an ellipsoid, that is in the system's own unit. */
  return isnormal (metres) && metres != ali_point_distance (ends[0], ends[1]) ? metres : nominal;
}

AliRuler
ali_ruler_measure (AliMap *map, const AliCamera *camera, double pixels)
{
  double pixel = measure_pixel (map, camera), metres = ali_number_round_down (pixel * pixels);
  g_autofree char *text = NULL;

  if (!(pixel > 0))
    return (AliRuler){ 0 };
  text = metres >= 1000 ? g_strdup_printf (_ ("%g km"), metres / 1000)
         : metres >= 1  ? g_strdup_printf (_ ("%g m"), metres)
                        : g_strdup_printf (_ ("%g mm"), metres * 1000);
  return (AliRuler){ metres / pixel, ali_camera_is_tilted (camera) || pixel * camera->width > WIDE_VIEW
                                         ? g_strdup_printf (_ ("%s at centre"), text)
                                         : g_steal_pointer (&text) };
}

void
ali_ruler_clear (AliRuler *self)
{
  g_clear_pointer (&self->text, g_free);
}
