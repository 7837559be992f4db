/* How an exported map is laid out: its size, and what it has besides the layers. Main thread only. */

#pragma once

#include "io/ali-picture.h"
#include "map/ali-map.h"
#include "map/ali-settings.h"

/* In pixels, each way. A view in perspective cannot be put together from tiles. */
constexpr int ALI_PAGE_MAX_SIZE = 32000;
constexpr int ALI_PAGE_MAX_TILTED_SIZE = 8192;

/* In all, with a base map: tile servers forbid fetching in bulk. */
constexpr int ALI_PAGE_MAX_SERVED_PIXELS = 20000000;

/* At this resolution a pixel of a symbol is one of the picture. */
constexpr double ALI_SCREEN_DPI = 96;

typedef struct
{
  double width, height; /* in pixels, or 0 to follow the view */
  double dpi;
  char *title, *subtitle;
  gboolean has_legend, has_scale_bar;
} AliPage;

extern const AliSetting ali_page_schema[];

void ali_page_clear (AliPage *self);

/* A camera with the page's size and resolution that sees all that the map's does. Fails if that is too large. */
gboolean ali_page_get_camera (const AliPage *self, AliMap *map, AliCamera *camera, GError **error);

/* Fails if @format cannot hold the map's view. */
gboolean ali_page_check_format (AliMap *map, AliPictureFormat format, GError **error);

/* The title, legend and scale bar, on cards over the corners of the map. */
typedef struct _AliDecorations AliDecorations;

AliDecorations *ali_decorations_new (const AliPage *page, AliMap *map, const AliCamera *camera);
void ali_decorations_free (AliDecorations *self);

/* Both work in the camera's pixels. */
gboolean ali_decorations_touch (const AliDecorations *self, AliBox box);
void ali_decorations_draw (const AliDecorations *self, cairo_t *cr);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliPage, ali_page_clear)
