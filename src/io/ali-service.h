/* A server of map tiles in Web Mercator, for a base map. Any thread. */

#pragma once

#include "map/ali-layer.h"

constexpr guint ALI_SERVICE_MAX_ZOOM = 22;
constexpr guint ALI_SERVICE_USUAL_ZOOM = 19;

typedef struct
{
  const char *address;     /* with {z}, {x} and {y}, or else that of a WMS; NULL for no service */
  const char *layers;      /* of a WMS */
  const char *attribution; /* optional */
  guint max_zoom;          /* 0 for the usual */
  gboolean has_consent;    /* the user has asked for it, and not only a project */
} AliService;

extern const AliService ali_openstreetmap;

/* With interned texts, and NULL for empty ones. */
AliService ali_service_intern (AliService self);

/* For two such copies. */
gboolean ali_service_equal (const AliService *a, const AliService *b);

/* Neither contacts it. The host is NULL if the address has none. Free it with g_free(). */
gboolean ali_service_check (const AliService *self, GError **error);
char *ali_service_get_host (const AliService *self);

/* The address of the tile @x from the west and @y from the north. Free with g_free(). */
char *ali_service_locate (const AliService *self, int zoom, int x, int y);

/* In metres, from the middle of Web Mercator's square to its edge. */
constexpr double ALI_MERCATOR_REACH = 20037508.342789244;
