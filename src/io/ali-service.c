#include "io/ali-service.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"

const AliService ali_openstreetmap = { "https://tile.openstreetmap.org/{z}/{x}/{y}.png", NULL,
                                       "© OpenStreetMap contributors, openstreetmap.org/copyright", 19 };

/* What a WMS address may bring along from elsewhere, and a request for a tile sets itself. */
static const char *const wms_keys[] = { "service", "request", "version", "layers", "crs",
                                        "srs",     "bbox",    "width",   "height", NULL };

static const char *
intern (const char *text)
{
  return text != NULL && text[0] != '\0' ? g_intern_string (text) : NULL;
}

AliService
ali_service_intern (AliService self)
{
  return (AliService){ intern (self.address), intern (self.layers), intern (self.attribution), self.max_zoom,
                       self.has_consent };
}

gboolean
ali_service_equal (const AliService *a, const AliService *b)
{
  return a->address == b->address && a->layers == b->layers && a->attribution == b->attribution &&
         a->max_zoom == b->max_zoom && a->has_consent == b->has_consent;
}

static void
fill_in (GString *address, const char *name, const char *wmts_name, int number)
{
  g_autofree char *digits = g_strdup_printf ("%d", number);

  g_string_replace (address, name, digits, 0);
  if (wmts_name != NULL)
    g_string_replace (address, wmts_name, digits, 0);
}

static char *
locate_tile (const char *pattern, int zoom, int x, int y)
{
  GString *address = g_string_new (pattern);

  fill_in (address, "{z}", "{TileMatrix}", zoom);
  fill_in (address, "{x}", "{TileCol}", x);
  fill_in (address, "{y}", "{TileRow}", y);
  fill_in (address, "{-y}", NULL, (1 << zoom) - 1 - y);
  return g_string_free (address, FALSE);
}

static char *
locate_picture (const AliService *self, int zoom, int x, int y)
{
  g_auto (GStrv) parts = g_strsplit_set (self->address, "?&", -1);
  g_autofree char *layers = g_uri_escape_string (self->layers, ",:", FALSE),
                  *lower = g_ascii_strdown (self->address, -1);
  GString *address = g_string_append_c (g_string_new (parts[0]), '?');
  double side = ldexp (2 * ALI_MERCATOR_REACH, -zoom);
  double box[] = { x * side - ALI_MERCATOR_REACH, ALI_MERCATOR_REACH - (y + 1) * side,
                   (x + 1) * side - ALI_MERCATOR_REACH, ALI_MERCATOR_REACH - y * side };

  for (gsize i = 1; parts[i] != NULL; i++)
    {
      g_autofree char *key = g_ascii_strdown (parts[i], (gssize) strcspn (parts[i], "="));

      if (key[0] != '\0' && !g_strv_contains (wms_keys, key))
        g_string_append_printf (address, "%s&", parts[i]);
    }
  g_string_append_printf (
      address, "SERVICE=WMS&VERSION=1.3.0&REQUEST=GetMap&LAYERS=%s%s%s&CRS=EPSG:3857&WIDTH=256&HEIGHT=256&BBOX", layers,
      strstr (lower, "styles=") == NULL ? "&STYLES=" : "",
      strstr (lower, "format=") == NULL ? "&FORMAT=image/png&TRANSPARENT=TRUE" : "");
  for (gsize i = 0; i < G_N_ELEMENTS (box); i++)
    ali_number_append (g_string_append_c (address, i == 0 ? '=' : ','), box[i]);
  return g_string_free (address, FALSE);
}

char *
ali_service_locate (const AliService *self, int zoom, int x, int y)
{
  return self->layers != NULL ? locate_picture (self, zoom, x, y) : locate_tile (self->address, zoom, x, y);
}

/* The host that the user agrees to has to be the one that is contacted, so anything that two parsers might read
 * differently, and any placeholder in it, makes an address invalid. */
char *
ali_service_get_host (const AliService *self)
{
  g_autoptr (GRegex) pattern = g_regex_new ("^https?://([a-z0-9._-]+|\\[[0-9a-f:]+\\])(:[0-9]+)?([/?][^\\s#]*)?\\z",
                                            G_REGEX_CASELESS | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;

  return self->address != NULL && g_regex_match (pattern, self->address, 0, &match) ? g_match_info_fetch (match, 1)
                                                                                    : NULL;
}

static gboolean
varies (const AliService *self, int zoom, int x, int y)
{
  g_autofree char *usual = ali_service_locate (self, 2, 1, 1), *other = ali_service_locate (self, zoom, x, y);

  return !g_str_equal (usual, other);
}

gboolean
ali_service_check (const AliService *self, GError **error)
{
  g_autofree char *host = ali_service_get_host (self),
                  *first = host != NULL ? ali_service_locate (self, 0, 0, 0) : NULL;

  if (host == NULL)
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("An address begins with https:// or http:// and a host, and has no spaces."));
  if (!varies (self, 3, 1, 1) || !varies (self, 2, 0, 1) || !varies (self, 2, 1, 0) || strchr (first, '{') != NULL)
    return ali_fail (
        error, ALI_ERROR_INVALID,
        _ ("The address of tiles has {z}, {x} and {y}, and nothing else in braces. A WMS needs its layers."));
  return self->max_zoom <= ALI_SERVICE_MAX_ZOOM ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("The highest zoom level is %u."), ALI_SERVICE_MAX_ZOOM);
}
