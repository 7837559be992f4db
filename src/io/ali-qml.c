#include "io/ali-qml-private.h"

#include <math.h>

#include "base/ali-number.h"
#include "io/ali-gdal.h"
#include "io/ali-sqlite.h"
#include "map/ali-display.h"

constexpr int MAX_MEGABYTES = 32;
constexpr guint MAX_LEFT_OUT = 20;
constexpr int MAX_PHRASE_CHARS = 120;

/* Among QGIS's blend modes. */
constexpr int MULTIPLY = 6;

static gboolean
check_size (guint64 size, GError **error)
{
  return size <= (guint64) MAX_MEGABYTES << 20 ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d MB."), MAX_MEGABYTES);
}

AliXml *
ali_qml_parse (const char *text, gsize length, GError **error)
{
  g_autoptr (AliXml) root = check_size (length, error) ? ali_xml_parse (text, length, error) : NULL;

  if (root != NULL && !g_str_equal (root->name, "qgis"))
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not a style of QGIS."));
  return g_steal_pointer (&root);
}

AliXml *
ali_qml_read (const char *path, GError **error)
{
  g_autoptr (GFile) file = g_file_new_for_path (path);
  g_autoptr (GFileInfo) info =
      g_file_query_info (file, G_FILE_ATTRIBUTE_STANDARD_TYPE "," G_FILE_ATTRIBUTE_STANDARD_SIZE, 0, NULL, error);
  g_autofree char *text = NULL;
  gsize length;

  if (info != NULL && g_file_info_get_file_type (info) != G_FILE_TYPE_REGULAR)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not a style of QGIS."));
  if (info == NULL || !check_size (g_file_info_get_size (info), error) ||
      !g_file_get_contents (path, &text, &length, error))
    return NULL;
  return ali_qml_parse (text, length, error);
}

AliXml *
ali_qml_read_from_geopackage (const char *path, const char *table, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (path, GDAL_OF_VECTOR, NULL, error);
  g_autoptr (sqlite3_stmt) query = NULL;
  const char *text;

  if (dataset == NULL || !ali_gdal_is_geopackage (dataset))
    return NULL;
  query = ali_sqlite_prepare (ali_sqlite_borrow (dataset),
                              "SELECT styleQML FROM " ALI_QML_TABLE " WHERE f_table_name = %Q AND useAsDefault "
                              "ORDER BY update_time DESC LIMIT 1",
                              table);
  text = sqlite3_step (query) == SQLITE_ROW ? (const char *) sqlite3_column_text (query, 0) : NULL;
  return text != NULL ? ali_qml_parse (text, sqlite3_column_bytes (query, 0), error) : NULL;
}

char *
ali_qml_get_path_beside (const char *path)
{
  const char *dot = strrchr (path, '.');

  return g_strdup_printf ("%.*s.qml",
                          (int) (dot != NULL && strchr (dot, '/') == NULL ? dot - path : (gssize) strlen (path)), path);
}

void
ali_qml_leave_out (const AliQmlReader *self, const char *format, ...)
{
  g_autofree char *whole = NULL, *phrase = NULL;
  va_list arguments;

  va_start (arguments, format);
  whole = g_strdup_vprintf (format, arguments);
  va_end (arguments);
  phrase = self->left_out->len < MAX_LEFT_OUT
               ? g_utf8_substring (whole, 0, MIN (g_utf8_strlen (whole, -1), MAX_PHRASE_CHARS))
               : g_strdup ("…");
  if (!g_ptr_array_find_with_equal_func (self->left_out, phrase, g_str_equal, NULL))
    g_ptr_array_add (self->left_out, g_steal_pointer (&phrase));
}

double
ali_qml_number (const char *text, double fallback)
{
  double number;

  return ali_number_parse (text, &number) ? number : fallback;
}

double
ali_qml_color (const char *text, AliColor *color)
{
  g_auto (GStrv) channels = g_strsplit (text, ",", 5);

  if (g_strv_length (channels) < 3)
    return ali_color_parse (text, color, NULL);
  *color = 0;
  for (guint i = 0; i < 3; i++)
    *color = *color << 8 | (AliColor) CLAMP (ali_qml_number (channels[i], 0), 0, 255);
  return channels[3] != NULL ? CLAMP (ali_qml_number (channels[3], 255), 0, 255) / 255 : 1;
}

double
ali_qml_measure_unit (const char *unit)
{
  static const struct
  {
    const char *name;
    double pixels;
  } units[] = {
    { "Pixel", 1 }, { "Point", 96 / 72.0 }, { "Inch", 96 }, { "MapUnit", 0 }, { "RenderMetersInMapUnits", 0 }
  };

  for (gsize i = 0; i < G_N_ELEMENTS (units); i++)
    if (g_str_equal (unit, units[i].name))
      return units[i].pixels;
  return 96 / 25.4;
}

char *
ali_qml_expression (const AliQmlReader *self, const char *text)
{
  return ali_table_find (self->table, text, NULL) != NULL ? ali_expression_quote_field (text) : g_strdup (text);
}

static const AliXml *
find_option (const AliXml *map, const char *name)
{
  ALI_XML_FOREACH (option, map)
    if (ali_xml_says (option, "name", name))
      return option;
  return NULL;
}

const char *
ali_qml_option (const AliXml *element, const char *name)
{
  const AliXml *option = find_option (ali_xml_child (element, "Option"), name);

  ALI_XML_FOREACH (prop, option == NULL ? element : NULL)
    if (ali_xml_says (prop, "k", name))
      return ali_xml_get (prop, "v");
  return ali_xml_get (option != NULL ? option : find_option (element, name), "value");
}

const AliXml *
ali_qml_get_overrides (const AliXml *element, const char *name)
{
  return find_option (ali_xml_child (ali_xml_child (element, name), "Option"), "properties");
}

void
ali_qml_clamp (const AliSetting *schema, gpointer values)
{
  for (; schema->name != NULL; schema++)
    if (schema->type == ALI_SETTING_NUMBER)
      G_STRUCT_MEMBER (double, values, schema->offset) =
          fmin (fmax (G_STRUCT_MEMBER (double, values, schema->offset), schema->least), schema->greatest);
}

static double
get_number (const AliXml *style, const char *child, double fallback)
{
  return ali_qml_number (ali_xml_get_text (ali_xml_child (style, child)), fallback);
}

/* QGIS 2 spoke of transparency, and called the scales by other names. */
static void
apply_display (const AliQmlReader *self, const AliXml *style)
{
  double opacity = get_number (style, "layerOpacity", 1 - get_number (style, "layerTransparency", 0) / 100);
  double blend = get_number (style, "blendMode", 0);
  AliDisplay display = { blend == MULTIPLY ? ALI_BLEND_MULTIPLY : ALI_BLEND_NORMAL };

  if (ali_xml_says (style, "hasScaleBasedVisibilityFlag", "1"))
    {
      display.nearest =
          ali_qml_number (ali_xml_get (style, "maxScale"), ali_qml_number (ali_xml_get (style, "minimumScale"), 0));
      display.farthest =
          ali_qml_number (ali_xml_get (style, "minScale"), ali_qml_number (ali_xml_get (style, "maximumScale"), 0));
    }
  if ((blend != 0 && blend != MULTIPLY) || get_number (style, "featureBlendMode", 0) != 0)
    ali_qml_leave_out (self, _ ("the blend mode"));
  ali_qml_clamp (ali_display_settings, &display);
  if (!ali_layer_set_display (ALI_LAYER (self->layer), display, NULL))
    ali_qml_leave_out (self, _ ("the range of scales"));
  ali_layer_set_opacity (ALI_LAYER (self->layer), CLAMP (opacity, 0, 1));
}

gboolean
ali_qml_apply (const AliXml *style, AliVectorLayer *layer, GPtrArray *left_out, GError **error)
{
  AliQmlReader self = { layer, ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)), left_out };
  const AliXml *renderer = ali_xml_child (style, "renderer-v2");

  if (renderer == NULL && ali_xml_child (style, "labeling") == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("It has neither symbols nor labels for a vector layer."));
  if (!ali_layer_check_loaded (ALI_LAYER (layer), error) ||
      (renderer != NULL && !ali_qml_apply_renderer (&self, renderer, error)))
    return FALSE;
  ali_qml_apply_labels (&self, style);
  if (renderer != NULL)
    apply_display (&self, style);
  ALI_XML_FOREACH (part, style)
    if (g_str_has_suffix (part->name, "DiagramRenderer") &&
        !ali_xml_says (ali_xml_child (part, "DiagramCategory"), "enabled", "0"))
      ali_qml_leave_out (&self, _ ("diagrams"));
  return TRUE;
}
