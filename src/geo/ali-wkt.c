#include "geo/ali-wkt.h"

#include <cpl_error.h>
#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "geo/ali-ogr-geometry.h"
#include "geo/ali-shape-type.h"
#include "geo/ali-wkb-private.h"

typedef struct
{
  const guint8 *at;
  GString *text;
} Writer;

static void
take (Writer *writer, gpointer value, gsize size)
{
  memcpy (value, writer->at, size);
  writer->at += size;
}

static void
write_vertex (Writer *writer, guint32 code)
{
  for (guint i = 0; i < ali_wkb_n_ordinates (code); i++)
    {
      double ordinate;

      take (writer, &ordinate, sizeof ordinate);
      if (i > 0)
        g_string_append_c (writer->text, ' ');
      ali_number_append (writer->text, ordinate);
    }
}

static void
write_point (Writer *writer, guint32 code)
{
  double x;

  memcpy (&x, writer->at, sizeof x);
  if (isnan (x))
    {
      writer->at += ali_wkb_n_ordinates (code) * sizeof x;
      g_string_append (writer->text, "EMPTY");
      return;
    }
  g_string_append_c (writer->text, '(');
  write_vertex (writer, code);
  g_string_append_c (writer->text, ')');
}

static void
write_list (Writer *writer, guint32 code, void (*write_item) (Writer *, guint32))
{
  guint32 count;

  take (writer, &count, sizeof count);
  for (guint32 i = 0; i < count; i++)
    {
      g_string_append_c (writer->text, i == 0 ? '(' : ',');
      write_item (writer, code);
    }
  g_string_append (writer->text, count == 0 ? "EMPTY" : ")");
}

static void
write_ring (Writer *writer, guint32 code)
{
  write_list (writer, code, write_vertex);
}

static void
write_geometry (Writer *writer, guint32 parent_code)
{
  static const char *const dimensions[] = { " ", " Z ", " M ", " ZM " };
  const AliWkbType *parent = ali_wkb_type (parent_code);
  const AliWkbType *type;
  guint32 code;

  writer->at++;
  take (writer, &code, sizeof code);
  type = ali_wkb_type (code);
  g_assert (type != NULL);
  if (parent == NULL || parent->plain_part != code % 1000)
    g_string_append_printf (writer->text, "%s%s", type->name, dimensions[code / 1000]);

  if (type->body == ALI_WKB_BODY_VERTEX)
    write_point (writer, code);
  else if (type->body == ALI_WKB_BODY_VERTICES)
    write_ring (writer, code);
  else
    write_list (writer, code, type->body == ALI_WKB_BODY_RINGS ? write_ring : write_geometry);
}

char *
ali_wkt_from_wkb (AliWkb wkb)
{
  Writer writer;

  if (wkb.size == 0)
    return NULL;
  writer = (Writer){ wkb.data, g_string_new (NULL) };
  write_geometry (&writer, 0);
  return g_string_free (writer.text, FALSE);
}

GBytes *
ali_wkt_to_wkb (const char *text)
{
  g_auto (OGRGeometryH) geometry = NULL;
  char *rest = (char *) text;

  CPLPushErrorHandler (CPLQuietErrorHandler);
  OGR_G_CreateFromWkt (&rest, NULL, &geometry);
  CPLPopErrorHandler ();
  return ali_ogr_geometry_to_bytes (rest[strspn (rest, " \t\r\n")] == '\0' ? geometry : NULL);
}

AliShape *
ali_wkt_parse (const char *text, GError **error)
{
  g_autoptr (GBytes) wkb = ali_wkt_to_wkb (text);
  g_autoptr (AliShape) shape = ali_shape_decode (ali_wkb_from_bytes (wkb));

  if (g_bytes_get_size (wkb) == 0)
    return ali_fail_null (error, ALI_ERROR_INVALID,
                          _ ("That is not a geometry in WKT, such as LINESTRING(0 0, 10 5)."));
  return ali_shape_check (shape, error) ? g_steal_pointer (&shape) : NULL;
}
