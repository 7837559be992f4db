#include "io/ali-ogr-fields.h"

#include <stdlib.h>

/* GDAL's zone flag counts quarters of an hour from this. Below 2 there is no zone. */
constexpr int ZONE_UTC = 100;
constexpr int FIRST_ZONE = 2;

/* Read from the top, so a subtype comes before its plain type. */
static const struct
{
  OGRFieldType gdal_type;
  OGRFieldSubType subtype;
  AliFieldType type;
  guint bits;
} kinds[] = {
  { OFTInteger, OFSTBoolean, ALI_FIELD_BOOLEAN, 0 }, { OFTInteger, OFSTInt16, ALI_FIELD_INTEGER, 16 },
  { OFTInteger, OFSTNone, ALI_FIELD_INTEGER, 32 },   { OFTInteger64, OFSTNone, ALI_FIELD_INTEGER, 0 },
  { OFTReal, OFSTFloat32, ALI_FIELD_REAL, 32 },      { OFTReal, OFSTNone, ALI_FIELD_REAL, 0 },
  { OFTString, OFSTNone, ALI_FIELD_TEXT, 0 },        { OFTDate, OFSTNone, ALI_FIELD_DATE, 0 },
  { OFTDateTime, OFSTNone, ALI_FIELD_DATETIME, 0 },  { OFTTime, OFSTNone, ALI_FIELD_TIME, 0 },
  { OFTBinary, OFSTNone, ALI_FIELD_BINARY, 0 },
};

static AliColumn *
column_new (OGRFieldDefnH definition, gboolean can_widen)
{
  g_autofree char *name = g_utf8_make_valid (OGR_Fld_GetNameRef (definition), -1);
  AliField field = { .name = name,
                     .type = ALI_FIELD_TEXT,
                     .required = !OGR_Fld_IsNullable (definition),
                     .unique = OGR_Fld_IsUnique (definition),
                     .initial = OGR_Fld_GetDefault (definition),
                     .holds_json = OGR_Fld_GetSubType (definition) == OFSTJSON };

  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i].gdal_type == OGR_Fld_GetType (definition) &&
        (kinds[i].subtype == OFSTNone || kinds[i].subtype == OGR_Fld_GetSubType (definition)))
      {
        field.type = kinds[i].type;
        field.bits = kinds[i].bits;
        break;
      }
  if (OGR_Fld_GetType (definition) == OFTString && !can_widen)
    field.width = OGR_Fld_GetWidth (definition);
  field.read_only = field.type == ALI_FIELD_BINARY;
  return ali_column_new (&field, 0);
}

AliTable *
ali_ogr_table_new (OGRLayerH layer)
{
  OGRFeatureDefnH definition = OGR_L_GetLayerDefn (layer);
  AliTable *table = ali_table_new ();
  gboolean is_shapefile = GDALGetMetadata (layer, "SHAPEFILE") != NULL;

  for (int i = 0; i < OGR_FD_GetFieldCount (definition); i++)
    ali_table_add (table, column_new (OGR_FD_GetFieldDefn (definition, i), is_shapefile));
  return table;
}

AliShapeType
ali_ogr_read_shape_type (GDALDatasetH dataset, OGRLayerH layer)
{
  OGRwkbGeometryType declared = OGR_L_GetGeomType (layer), flat = OGR_GT_Flatten (declared);
  const char *driver = GDALGetDriverShortName (GDALGetDatasetDriver (dataset));
  /* These declare one type and hold to it. For the others, GDAL reports what it has seen so far. */
  gboolean is_strict = g_strv_contains ((const char *[]){ "GPKG", "SQLite", "FlatGeobuf", NULL }, driver) ||
                       (flat == wkbPoint && g_str_equal (driver, "ESRI Shapefile"));
  AliExtras ordinates = (OGR_GT_HasZ (declared) ? ALI_EXTRA_Z : 0) | (OGR_GT_HasM (declared) ? ALI_EXTRA_M : 0);
  AliExtras barred = g_str_equal (driver, "GeoJSON")      ? ALI_EXTRA_M | ALI_EXTRA_ARCS
                     : g_str_equal (driver, "FlatGeobuf") ? (ALI_EXTRA_Z | ALI_EXTRA_M) & ~ordinates
                                                          : 0;

  if (declared == wkbNone)
    return (AliShapeType){ .is_tabular = TRUE };
  return (AliShapeType){ flat == wkbCurve     ? ALI_SHAPE_COMPOUND_CURVE
                         : flat == wkbSurface ? ALI_SHAPE_CURVE_POLYGON
                                              : (AliShapeKind) flat,
                         ordinates, !is_strict, .barred = barred };
}

OGRFieldDefnH
ali_ogr_field_new (const AliField *field)
{
  OGRFieldDefnH definition = OGR_Fld_Create (field->name, OFTString);

  /* A GeoPackage has no type for a time of day. */
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (kinds[i].type == field->type && kinds[i].bits == field->bits && field->type != ALI_FIELD_TIME)
      {
        OGR_Fld_SetType (definition, kinds[i].gdal_type);
        OGR_Fld_SetSubType (definition, kinds[i].subtype);
      }
  return definition;
}

static void
spell_moment (GString *text, OGRFeatureH feature, int index, AliFieldType type)
{
  int year, month, day, hour, minute, zone, milliseconds;
  float second;

  OGR_F_GetFieldAsDateTimeEx (feature, index, &year, &month, &day, &hour, &minute, &second, &zone);
  milliseconds = (int) lroundf (second * 1000);
  if (second < 60)
    milliseconds = MIN (milliseconds, 59999);
  if (type != ALI_FIELD_TIME)
    g_string_append_printf (text, "%04d-%02d-%02d%s", year, month, day, type == ALI_FIELD_DATETIME ? "T" : "");
  if (type == ALI_FIELD_DATE)
    return;
  g_string_append_printf (text, "%02d:%02d:%02d", hour, minute, milliseconds / 1000);
  if (milliseconds % 1000 != 0)
    g_string_append_printf (text, ".%03d", milliseconds % 1000);
  if (zone == ZONE_UTC)
    g_string_append_c (text, 'Z');
  else if (zone >= FIRST_ZONE)
    g_string_append_printf (text, "%c%02d:%02d", zone > ZONE_UTC ? '+' : '-', abs (zone - ZONE_UTC) / 4,
                            abs (zone - ZONE_UTC) % 4 * 15);
}

static void
spell_bytes (GString *text, OGRFeatureH feature, int index)
{
  int size;
  const GByte *bytes = OGR_F_GetFieldAsBinary (feature, index, &size);
  char *digits = CPLBinaryToHex (size, bytes);

  g_string_append (text, digits);
  CPLFree (digits);
}

static AliValue
read_text (AliOgrReader *self, const char *text)
{
  g_autofree char *valid = NULL;

  if (g_utf8_validate (text, -1, NULL))
    return ALI_TEXT (text);
  valid = g_utf8_make_valid (text, -1);
  self->mended_any = TRUE;
  return ALI_TEXT (g_string_assign (self->text, valid)->str);
}

AliValue
ali_ogr_read_value (AliOgrReader *self, OGRFeatureH feature, int index, AliFieldType type)
{
  double real;

  if (!OGR_F_IsFieldSetAndNotNull (feature, index))
    return ALI_NULL;
  switch (type)
    {
    case ALI_FIELD_INTEGER:
      return ALI_INTEGER (OGR_F_GetFieldAsInteger64 (feature, index));
    case ALI_FIELD_BOOLEAN:
      return ALI_BOOLEAN (OGR_F_GetFieldAsInteger64 (feature, index));
    case ALI_FIELD_REAL:
      real = OGR_F_GetFieldAsDouble (feature, index);
      return isnan (real) ? ALI_NULL : ALI_REAL (real);
    case ALI_FIELD_TEXT:
      return read_text (self, OGR_F_GetFieldAsString (feature, index));
    case ALI_FIELD_BINARY:
      spell_bytes (g_string_truncate (self->text, 0), feature, index);
      return ALI_TEXT (self->text->str);
    default:
      spell_moment (g_string_truncate (self->text, 0), feature, index, type);
      return ALI_TEXT (self->text->str);
    }
}

void
ali_ogr_append_row (AliOgrReader *self, OGRFeatureH feature, AliTable *table)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_column_append (ali_table_column (table, i),
                       ali_ogr_read_value (self, feature, (int) i, ali_table_field (table, i)->type));
}

void
ali_ogr_write_value (OGRFeatureH feature, int index, AliFieldType type, AliValue value)
{
  if (value.type == ALI_VALUE_NULL)
    OGR_F_SetFieldNull (feature, index);
  else if (type == ALI_FIELD_BINARY)
    {
      int size;
      GByte *bytes = CPLHexToBinary (value.as.text, &size);

      OGR_F_SetFieldBinary (feature, index, size, bytes);
      CPLFree (bytes);
    }
  else if (value.type == ALI_VALUE_TEXT)
    OGR_F_SetFieldString (feature, index, value.as.text);
  else if (value.type == ALI_VALUE_REAL)
    OGR_F_SetFieldDouble (feature, index, value.as.real);
  else
    OGR_F_SetFieldInteger64 (feature, index, value.as.integer);
}
