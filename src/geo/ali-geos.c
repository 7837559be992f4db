#include "geo/ali-geos-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

typedef struct
{
  GEOSContextHandle_t context;
  GEOSWKBReader *reader;
  GEOSWKBWriter *writer;
  char complaint[256];
} Session;

static void
end_session (gpointer data)
{
  Session *session = data;

  GEOSWKBReader_destroy_r (session->context, session->reader);
  GEOSWKBWriter_destroy_r (session->context, session->writer);
  GEOS_finish_r (session->context);
  g_free (session);
}

static void
keep_complaint (const char *message, void *session)
{
  g_strlcpy (((Session *) session)->complaint, message, sizeof ((Session *) session)->complaint);
}

static Session *
get_session (void)
{
  static GPrivate key = G_PRIVATE_INIT (end_session);
  Session *session = g_private_get (&key);

  if (session == NULL)
    {
      session = g_new0 (Session, 1);
      session->context = GEOS_init_r ();
      session->reader = GEOSWKBReader_create_r (session->context);
      session->writer = GEOSWKBWriter_create_r (session->context);
      GEOSWKBWriter_setOutputDimension_r (session->context, session->writer, 2);
      GEOSContext_setErrorMessageHandler_r (session->context, keep_complaint, session);
      g_private_set (&key, session);
    }
  return session;
}

GEOSContextHandle_t
ali_geos (void)
{
  return get_session ()->context;
}

const char *
ali_geos_get_complaint (void)
{
  return get_session ()->complaint;
}

static GEOSGeometry *
read_plain (AliWkb wkb)
{
  return GEOSWKBReader_read_r (ali_geos (), get_session ()->reader, wkb.data, wkb.size);
}

GEOSGeometry *
ali_geos_from_shape (const AliShape *shape)
{
  g_autoptr (AliShape) flat = ali_shape_straighten (shape);
  g_autoptr (GBytes) wkb = NULL;

  flat->ordinates = 0;
  wkb = ali_shape_encode (flat);
  return read_plain (ali_wkb_from_bytes (wkb));
}

GEOSGeometry *
ali_geos_from_wkb (AliWkb wkb)
{
  g_autoptr (AliShape) shape = NULL;

  if (wkb.size > 0 && ali_wkb_get_code (wkb) <= ALI_SHAPE_MULTI_POLYGON)
    return read_plain (wkb);
  shape = ali_shape_decode (wkb);
  return ali_geos_from_shape (shape);
}

AliShape *
ali_geos_finish (GEOSGeometry *result, AliFamily family, GError **error)
{
  g_autoptr (GEOSGeometry) geometry = result;
  g_autoptr (AliShape) whole = NULL;
  AliShape *members;
  size_t size;
  unsigned char *wkb =
      geometry != NULL ? GEOSWKBWriter_write_r (ali_geos (), get_session ()->writer, geometry, &size) : NULL;

  if (wkb == NULL)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A geometry is not valid, and has to be repaired first: %s"),
                          ali_geos_get_complaint ());
  whole = ali_shape_decode ((AliWkb){ wkb, size });
  GEOSFree_r (ali_geos (), wkb);
  members = ali_shape_new (ALI_SHAPE_COLLECTION);
  ali_shape_gather (members, whole, family);
  return members;
}
