#include "app/ali-page.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "base/ali-error.h"

#define AT(member) offsetof (AliPage, member)

const AliSetting ali_page_schema[] = {
  { "width", ALI_SETTING_NUMBER, AT (width), NULL, 0, ALI_PAGE_MAX_SIZE },
  { "height", ALI_SETTING_NUMBER, AT (height), NULL, 0, ALI_PAGE_MAX_SIZE },
  { "dpi", ALI_SETTING_NUMBER, AT (dpi), "96", 24, 1200 },
  { "title", ALI_SETTING_TEXT, AT (title) },
  { "subtitle", ALI_SETTING_TEXT, AT (subtitle) },
  { "with-legend", ALI_SETTING_SWITCH, AT (has_legend) },
  { "with-scale-bar", ALI_SETTING_SWITCH, AT (has_scale_bar) },
  { NULL },
};

void
ali_page_clear (AliPage *self)
{
  ali_settings_clear (ali_page_schema, self);
}

gboolean
ali_page_get_camera (const AliPage *self, AliMap *map, AliCamera *camera, GError **error)
{
  const AliCamera *view = ali_map_get_camera (map);
  double scale = self->dpi / ALI_SCREEN_DPI, width, height;
  double factor = self->width > 0    ? self->width / view->width
                  : self->height > 0 ? self->height / view->height
                                     : scale / view->scale_factor;
  int limit = ali_camera_is_tilted (view) ? ALI_PAGE_MAX_TILTED_SIZE : ALI_PAGE_MAX_SIZE;

  width = fmax (round (view->width * factor), 1);
  height = fmax (round (self->height > 0 ? self->height : view->height * factor), 1);
  if (fmax (width, height) > limit)
    return ali_fail (error, ALI_ERROR_REFUSED,
                     ali_camera_is_tilted (view)
                         ? _ ("A picture of the 3D view can have at most %d pixels each way, and not %.0f × %.0f.")
                         : _ ("A picture can have at most %d pixels each way, and not %.0f × %.0f."),
                     limit, width, height);
  if (width * height > ALI_PAGE_MAX_SERVED_PIXELS && ali_map_shows_base_map (map))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("A picture with a base map can have at most %d million pixels, to spare its server."),
                     ALI_PAGE_MAX_SERVED_PIXELS / 1000000);
  *camera = *view;
  camera->width = (int) width;
  camera->height = (int) height;
  camera->scale_factor = scale;
  /* The height of a perspective is an angle, which stays. */
  camera->pixel_size *= fmax (ali_camera_is_tilted (view) ? 0 : view->width / width, view->height / height);
  return TRUE;
}

gboolean
ali_page_check_format (AliMap *map, AliPictureFormat format, GError **error)
{
  return format != ALI_PICTURE_GEOTIFF || !ali_camera_is_tilted (ali_map_get_camera (map)) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("The 3D view cannot be georeferenced. Export it as PNG or PDF."));
}
