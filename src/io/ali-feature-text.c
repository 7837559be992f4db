#include "io/ali-feature-text.h"

#include <glib/gi18n.h>

#include "geo/ali-wkt.h"
#include "io/ali-geojson.h"
#include "io/ali-ogr-fields.h"

char *
ali_features_to_wkt (const AliFeatures *features)
{
  GString *text = g_string_new (NULL);

  for (guint32 row = 0; row < ali_features_count (features); row++)
    {
      g_autofree char *wkt = ali_wkt_from_wkb (ali_geometry_store_get (features->store, row));

      if (wkt != NULL)
        g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", wkt);
    }
  return g_string_free (text, FALSE);
}

static gboolean
write_feature (GString *json, const AliFeatures *features, guint32 row, AliExtras *had, GError **error)
{
  g_autoptr (AliShape) shape = ali_shape_decode (ali_geometry_store_get (features->store, row));

  *had |= shape->ordinates | (ali_shape_has_arcs (shape) ? ALI_EXTRA_ARCS : 0);
  ali_geojson_add_feature (json, ALI_NULL, features->table, row, ali_geometry_store_get (features->store, row));
  return ali_shape_is_empty (shape) || ali_shape_check (shape, error);
}

static const char *
describe_loss (AliExtras had)
{
  if (had & ALI_EXTRA_M && had & ALI_EXTRA_ARCS)
    return _ ("The copy has no measures (M), and short segments for arcs, since GeoJSON has neither. WKT keeps both.");
  if (had & ALI_EXTRA_M)
    return _ ("The copy has no measures (M), since GeoJSON has none. WKT keeps them.");
  return had & ALI_EXTRA_ARCS ? _ ("The copy has short segments for arcs, since GeoJSON has none. WKT keeps them.")
                              : NULL;
}

char *
ali_features_to_geojson (AliFeatures *features, const char **loss, GError **error)
{
  g_autoptr (AliCrs) wgs84 = ali_crs_new ("EPSG:4326", error);
  g_autoptr (AliFeatures) converted = wgs84 != NULL ? ali_features_reproject (features, wgs84, error) : NULL;
  g_autoptr (GString) json = g_string_new (ALI_GEOJSON_OPENING);
  AliExtras had = 0;

  if (converted == NULL)
    return NULL;
  if (features->crs == NULL && !features->type.is_tabular)
    return ali_fail_null (error, ALI_ERROR_REFUSED,
                          _ ("GeoJSON is in longitude and latitude, and the layer has no coordinate system."));
  for (guint32 row = 0; row < ali_features_count (converted); row++)
    if (!write_feature (json, converted, row, &had, error))
      return NULL;
  *loss = describe_loss (had);
  return g_string_free (g_string_append (g_steal_pointer (&json), "]}"), FALSE);
}

static AliFeatures *
read_layer (OGRLayerH layer)
{
  g_autoptr (AliCrs) crs = ali_gdal_read_crs (OGR_L_GetSpatialRef (layer));
  g_auto (AliOgrReader) reader = ALI_OGR_READER_INIT;
  AliFeatures *features = ali_features_new (crs, &(AliShapeType){ ALI_SHAPE_ANY }, ali_ogr_table_new (layer));

  for (;;)
    {
      g_auto (OGRFeatureH) feature = OGR_L_GetNextFeature (layer);
      g_autoptr (GBytes) wkb = feature != NULL ? ali_ogr_geometry_to_bytes (OGR_F_GetGeometryRef (feature)) : NULL;

      if (feature == NULL)
        return features;
      ali_geometry_store_append (features->store, ali_features_count (features), ali_wkb_from_bytes (wkb));
      ali_ogr_append_row (&reader, feature, features->table);
    }
}

static AliFeatures *
read_geojson (const char *text, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  /* The driver takes the text itself in place of a file's name. */
  g_auto (GDALDatasetH) dataset =
      GDALOpenEx (text, GDAL_OF_VECTOR, (const char *[]){ "GeoJSON", NULL },
                  (const char *[]){ "ARRAY_AS_STRING=YES", "DATE_AS_STRING=YES", NULL }, NULL);
  g_autoptr (AliFeatures) features =
      dataset != NULL && GDALDatasetGetLayerCount (dataset) > 0 ? read_layer (GDALDatasetGetLayer (dataset, 0)) : NULL;

  if (features == NULL)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("The text is not complete GeoJSON."));
  return ali_gdal_trap_check (trap, TRUE, ALI_ERROR_INVALID, error) ? g_steal_pointer (&features) : NULL;
}

static gboolean
append_wkt (AliFeatures *features, const char *text, GError **error)
{
  const char *end = g_ascii_strncasecmp (text, "SRID=", strlen ("SRID=")) == 0 ? strchr (text, ';') : NULL;
  g_autofree char *code =
      end != NULL ? g_strdup_printf ("EPSG:%.*s", (int) (end - text - strlen ("SRID=")), text + strlen ("SRID="))
                  : NULL;
  g_autoptr (AliShape) shape = ali_wkt_parse (end != NULL ? end + 1 : text, error);
  g_autoptr (GBytes) wkb = shape != NULL ? ali_shape_encode (shape) : NULL;

  if (wkb == NULL)
    return FALSE;
  if (code != NULL && ali_features_count (features) == 0)
    {
      features->crs = ali_crs_new (code, error);
      if (features->crs == NULL)
        return FALSE;
    }
  if (g_strcmp0 (code, features->crs != NULL ? ali_crs_get_code (features->crs) : NULL) != 0)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The geometries are not all in the same coordinate system."));
  return ali_geometry_store_append (features->store, ali_features_count (features), ali_wkb_from_bytes (wkb));
}

/* A geometry may run over several lines, and ends where its brackets close. */
static AliFeatures *
read_wkt (const char *text, GError **error)
{
  g_autoptr (AliFeatures) features = ali_features_new (NULL, &(AliShapeType){ ALI_SHAPE_ANY }, ali_table_new ());
  g_autofree char *copy = g_strdelimit (g_strdup (text), "\r\t", ' ');
  char *start = copy;
  int depth = 0;

  for (char *at = copy; start != NULL; at++)
    {
      gboolean is_last = *at == '\0';

      depth += (*at == '(') - (*at == ')');
      if (*at == '\n' && depth > 0)
        *at = ' ';
      if (!is_last && *at != '\n')
        continue;
      *at = '\0';
      if (g_strstrip (start)[0] != '\0' && !append_wkt (features, start, error))
        return NULL;
      start = is_last ? NULL : at + 1;
    }
  return g_steal_pointer (&features);
}

AliFeatures *
ali_features_from_text (const char *text, GError **error)
{
  const char *start = text + strspn (text, " \t\r\n\xef\xbb\xbf");
  g_autoptr (AliFeatures) features = *start == '{' ? read_geojson (start, error) : read_wkt (start, error);

  if (features != NULL && ali_features_count (features) == 0)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is nothing to paste."));
  return g_steal_pointer (&features);
}
