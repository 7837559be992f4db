#include "io/ali-geojson.h"

#include "table/ali-json.h"

static void
add_coordinates (GString *json, const char *key, const AliShape *shape)
{
  gboolean is_list = shape->kind != ALI_SHAPE_POINT;

  ali_json_open (json, key, '[');
  for (guint i = 0; shape->parts != NULL && i < shape->parts->len; i++)
    add_coordinates (json, NULL, ali_shape_nth (shape->parts, i));
  for (guint i = 0; shape->coords != NULL && i < shape->coords->len; i++)
    {
      const AliCoord *coord = ali_coord_nth (shape->coords, i);

      if (is_list)
        ali_json_open (json, NULL, '[');
      ali_json_add (json, NULL, ALI_REAL (coord->at.x));
      ali_json_add (json, NULL, ALI_REAL (coord->at.y));
      if (isfinite (coord->z))
        ali_json_add (json, NULL, ALI_REAL (coord->z));
      if (is_list)
        ali_json_close (json, ']');
    }
  ali_json_close (json, ']');
}

static void
add_shape (GString *json, const char *key, const AliShape *shape)
{
  static const char *const types[] = { NULL,         "Point",           "LineString",   "Polygon",
                                       "MultiPoint", "MultiLineString", "MultiPolygon", "GeometryCollection" };

  ali_json_open (json, key, '{');
  ali_json_add_text (json, "type", types[shape->kind]);
  if (shape->kind != ALI_SHAPE_COLLECTION)
    add_coordinates (json, "coordinates", shape);
  else
    {
      ali_json_open (json, "geometries", '[');
      for (guint i = 0; i < shape->parts->len; i++)
        add_shape (json, NULL, ali_shape_nth (shape->parts, i));
      ali_json_close (json, ']');
    }
  ali_json_close (json, '}');
}

void
ali_geojson_add_geometry (GString *json, const char *key, AliWkb wkb)
{
  g_autoptr (AliShape) stored = ali_shape_decode (wkb),
                       straight = stored->kind >= ALI_SHAPE_COLLECTION ? ali_shape_straighten (stored) : NULL;

  if (ali_shape_is_empty (stored))
    ali_json_add (json, key, ALI_NULL);
  else
    add_shape (json, key, straight != NULL ? straight : stored);
}

void
ali_geojson_add_value (GString *json, const char *key, AliValue value, gboolean may_nest)
{
  if (may_nest && value.type == ALI_VALUE_TEXT && (value.as.text[0] == '{' || value.as.text[0] == '[') &&
      ali_json_is_valid (value.as.text))
    ali_json_add_raw (json, key, value.as.text);
  else
    ali_json_add (json, key, value);
}

void
ali_geojson_add_feature (GString *json, AliValue id, const AliTable *table, guint32 row, AliWkb wkb)
{
  ali_json_open (json, NULL, '{');
  ali_json_add_text (json, "type", "Feature");
  if (id.type != ALI_VALUE_NULL)
    ali_json_add (json, "id", id);
  ali_json_open (json, "properties", '{');
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_geojson_add_value (json, ali_table_field (table, i)->name, ali_column_get (ali_table_column (table, i), row),
                           ali_table_field (table, i)->holds_json);
  ali_json_close (json, '}');
  ali_geojson_add_geometry (json, "geometry", wkb);
  ali_json_close (json, '}');
}
