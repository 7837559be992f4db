#include "io/ali-qml-private.h"

#include "map/ali-labeling.h"

/* Qt 5 counts weights up to 99, and Qt 6 from 100. */
constexpr double LEAST_BOLD = 63;
constexpr double LEAST_BOLD_IN_QT6 = 600;

/* Among the flags for placing along a line. */
constexpr int ON_LINE = 1;

/* Leaves *@length alone if it is not in a unit of the page. */
static void
read_length (const AliQmlReader *self, const char *text, const char *unit, double factor, double *length)
{
  if (ali_qml_measure_unit (unit) == 0 || g_str_equal (unit, "Percentage"))
    ali_qml_leave_out (self, _ ("the unit of the labels"));
  else
    *length = ali_qml_number (text, 0) * ali_qml_measure_unit (unit) * factor;
}

static char *
read_text (const AliQmlReader *self, const AliXml *style)
{
  g_autofree char *text = ali_qml_expression (self, ali_xml_get (style, "fieldName"));
  const char *change =
      ali_xml_says (style, "capitalization", "1") || ali_xml_says (style, "fontCapitals", "1")   ? "upper"
      : ali_xml_says (style, "capitalization", "2") || ali_xml_says (style, "fontCapitals", "2") ? "lower"
                                                                                                 : NULL;

  return change != NULL ? g_strdup_printf ("%s(%s)", change, text) : g_steal_pointer (&text);
}

static void
read_font (const AliQmlReader *self, const AliXml *style, AliLabeling *labeling)
{
  double weight = ali_qml_number (ali_xml_get (style, "fontWeight"), 0);
  const char *family = ali_xml_get (style, "fontFamily"), *unit = ali_xml_get (style, "fontSizeUnit");
  gboolean is_bold =
      weight >= (weight < 100 ? LEAST_BOLD : LEAST_BOLD_IN_QT6) || ali_xml_says (style, "forcedBold", "1");
  gboolean is_italic = ali_xml_says (style, "fontItalic", "1") || ali_xml_says (style, "forcedItalic", "1");

  /* The comma keeps a word of the family from being read as a style. */
  g_free (labeling->font);
  labeling->font =
      g_strconcat (family[0] != '\0' ? family : "Sans", ",", is_bold ? " Bold" : "", is_italic ? " Italic" : "", NULL);
  read_length (self, ali_xml_get (style, "fontSize"), unit[0] != '\0' ? unit : "Point", 1, &labeling->size);
  ali_qml_color (ali_xml_get (style, "textColor"), &labeling->color);
}

static void
read_settings (const AliQmlReader *self, const AliXml *settings, AliLabeling *labeling)
{
  const AliXml *style = ali_xml_child (settings, "text-style"), *buffer = ali_xml_child (style, "text-buffer");
  const AliXml *placement = ali_xml_child (settings, "placement"), *rendering = ali_xml_child (settings, "rendering");
  double flags = ali_qml_number (ali_xml_get (placement, "placementFlags"), ON_LINE);

  labeling->shown = !ali_xml_says (rendering, "drawLabels", "0");
  labeling->text = read_text (self, style);
  read_font (self, style, labeling);
  labeling->halo = 0;
  /* QGIS strokes the glyphs with a pen of that width, so half of it shows. */
  if (ali_xml_says (buffer, "bufferDraw", "1"))
    read_length (self, ali_xml_get (buffer, "bufferSize"), ali_xml_get (buffer, "bufferSizeUnits"), 0.5,
                 &labeling->halo);
  ali_qml_color (ali_xml_get (buffer, "bufferColor"), &labeling->halo_color);
  labeling->wrap = ali_qml_number (ali_xml_get (ali_xml_child (settings, "text-format"), "autoWrapLength"), 0);
  labeling->areas = ali_xml_says (placement, "fitInPolygonOnly", "1") ? ALI_LABEL_AREAS_INSIDE : ALI_LABEL_AREAS_ALL;
  labeling->lines = (int) CLAMP (flags, 0, 255) & ON_LINE ? ALI_LABEL_LINES_ON : ALI_LABEL_LINES_ABOVE;
  if (ali_xml_says (rendering, "scaleVisibility", "1"))
    labeling->up_to_scale = ali_qml_number (ali_xml_get (rendering, "scaleMax"), 0);
  if (ali_xml_says (rendering, "scaleVisibility", "1") && ali_qml_number (ali_xml_get (rendering, "scaleMin"), 0) > 1)
    ali_qml_leave_out (self, _ ("the nearest scale of the labels"));
  if (ali_xml_says (ali_xml_child (style, "background"), "shapeDraw", "1") ||
      ali_xml_says (ali_xml_child (style, "shadow"), "shadowDraw", "1") ||
      g_str_equal (ali_qml_option (ali_xml_child (settings, "callout"), "enabled"), "1"))
    ali_qml_leave_out (self, _ ("the backgrounds, shadows and callouts of labels"));
  ALI_XML_FOREACH (override, ali_qml_get_overrides (settings, "dd_properties"))
    if (g_str_equal (ali_qml_option (override, "active"), "true"))
      ali_qml_leave_out (self, _ ("“%s” from an expression"), ali_xml_get (override, "name"));
}

static gboolean
has_old_labels (const AliXml *style)
{
  ALI_XML_FOREACH (property, ali_xml_child (style, "customproperties"))
    if (ali_xml_says (property, "key", "labeling/enabled"))
      return ali_xml_says (property, "value", "true");
  return FALSE;
}

void
ali_qml_apply_labels (const AliQmlReader *self, const AliXml *style)
{
  const AliXml *element = ali_xml_child (style, "labeling"), *settings = ali_xml_child (element, "settings");
  gboolean is_enabled = !ali_xml_says (style, "labelsEnabled", "0");
  g_auto (AliLabeling) labeling = { 0 };

  /* A style may have been saved without that part. */
  if (element == NULL && is_enabled && !has_old_labels (style))
    return;
  ali_settings_init (ali_labeling_schema, &labeling);
  if (is_enabled && settings != NULL && ali_xml_says (element, "type", "simple"))
    read_settings (self, settings, &labeling);
  else if (is_enabled && (ali_xml_get_first (element) != NULL || has_old_labels (style)))
    ali_qml_leave_out (self, _ ("labels by rules, or those of QGIS 2"));
  ali_qml_clamp (ali_labeling_schema, &labeling);
  if (!ali_vector_layer_set_labeling (self->layer, &labeling, NULL))
    ali_qml_leave_out (self, _ ("the labels “%s”"), labeling.text);
}
