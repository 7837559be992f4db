#include "io/ali-qml-private.h"

#include <math.h>

#include "map/ali-symbolizer.h"

/* An expression has room for so many different sizes. */
constexpr guint MAX_CASES = 500;

typedef struct
{
  const char *name;
  int value;
  double angle;
} Word;

/* Each list ends in an entry without a name, which stands for any other word. */
static const Word markers[] = {
  { "circle", ALI_MARKER_CIRCLE },     { "square", ALI_MARKER_SQUARE },
  { "rectangle", ALI_MARKER_SQUARE },  { "diamond", ALI_MARKER_DIAMOND },
  { "triangle", ALI_MARKER_TRIANGLE }, { "equilateral_triangle", ALI_MARKER_TRIANGLE },
  { "pentagon", ALI_MARKER_PENTAGON }, { "hexagon", ALI_MARKER_HEXAGON },
  { "star", ALI_MARKER_STAR },         { "regular_star", ALI_MARKER_STAR },
  { "cross", ALI_MARKER_CROSS },       { "cross2", ALI_MARKER_CROSS, 45 },
  { "cross_fill", ALI_MARKER_CROSS },  { "arrow", ALI_MARKER_ARROW },
  { NULL, ALI_MARKER_CIRCLE },
};
static const Word fills[] = {
  { "solid", ALI_FILL_SOLID },
  { "", ALI_FILL_SOLID },
  { "no", ALI_FILL_NONE },
  { "vertical", ALI_FILL_HATCH },
  { "horizontal", ALI_FILL_HATCH, 90 },
  { "b_diagonal", ALI_FILL_HATCH, 45 },
  { "f_diagonal", ALI_FILL_HATCH, -45 },
  { "cross", ALI_FILL_CROSSHATCH },
  { "diagonal_x", ALI_FILL_CROSSHATCH, 45 },
  { NULL, ALI_FILL_SOLID },
};
static const Word dashes[] = { { "dash", ALI_DASH_DASHES },
                               { "dot", ALI_DASH_DOTS },
                               { "dash dot", ALI_DASH_DASH_DOT },
                               { "dash dot dot", ALI_DASH_DASH_DOT },
                               { NULL, ALI_DASH_SOLID } };
static const Word caps[] = { { "round", ALI_CAP_ROUND }, { "flat", ALI_CAP_FLAT }, { NULL, ALI_CAP_SQUARE } };
static const Word joins[] = { { "round", ALI_JOIN_ROUND }, { "miter", ALI_JOIN_MITRE }, { NULL, ALI_JOIN_BEVEL } };
static const Word units[] = { { "MapUnit", ALI_UNITS_MAP },
                              { "RenderMetersInMapUnits", ALI_UNITS_METRES },
                              { NULL, ALI_UNITS_PIXELS } };

/* One of QGIS's symbols is a stack of parts, which are read from the bottom up. */
typedef struct
{
  const AliQmlReader *reader;
  const AliXml *part;
  AliSymbol symbol;
  AliColor color;
  double opacity; /* of that colour; 0 while there is none */
} Stack;

static const Word *
look_up (const Word *words, const char *name)
{
  while (words->name != NULL && !g_str_equal (words->name, name))
    words++;
  return words;
}

/* @old_name, which may be NULL, is what early versions called it. */
static const char *
get (const Stack *self, const char *name, const char *old_name)
{
  const char *value = ali_qml_option (self->part, name);

  return value[0] != '\0' || old_name == NULL ? value : ali_qml_option (self->part, old_name);
}

static const char *
get_unit (const Stack *self, const char *name)
{
  g_autofree char *key = g_strconcat (name, "_unit", NULL);

  return get (self, key, NULL);
}

static double
get_factor (const char *unit)
{
  return ali_qml_measure_unit (unit) > 0 ? ali_qml_measure_unit (unit) : 1;
}

/* A symbol has one unit. A width of 0 is QGIS's thinnest line. */
static double
read_length (const Stack *self, const char *name, const char *old_name, AliSymbolUnits wanted, double fallback)
{
  double length = ali_qml_number (get (self, name, old_name), -1);

  if (length <= 0)
    return wanted == ALI_UNITS_PIXELS && length == 0 ? 1 : fallback;
  if (look_up (units, get_unit (self, name))->value == (int) wanted)
    return wanted == ALI_UNITS_PIXELS ? round (100 * length * get_factor (get_unit (self, name))) / 100 : length;
  ali_qml_leave_out (self->reader, _ ("mixed units"));
  return fallback;
}

/* Sets the unit of the symbol too. */
static void
read_main_length (Stack *self, AliAmountKind kind, const char *name, const char *old_name)
{
  gboolean is_hairline = ali_qml_number (get (self, name, old_name), 0) <= 0;

  self->symbol.units = is_hairline ? ALI_UNITS_PIXELS : look_up (units, get_unit (self, name))->value;
  self->symbol.amounts[kind].value = read_length (self, name, old_name, self->symbol.units, 1);
}

static void
read_dash (Stack *self, const char *style)
{
  g_auto (GStrv) pattern = g_strsplit (get (self, "customdash", NULL), ";", 2);

  self->symbol.dash = look_up (dashes, style)->value;
  if (!g_str_equal (get (self, "use_custom_dash", NULL), "1") || pattern[0] == NULL)
    return;
  self->symbol.dash = ALI_DASH_DASHES;
  if (look_up (units, get_unit (self, "customdash"))->value == (int) self->symbol.units)
    self->symbol.dash_length = ali_qml_number (pattern[0], 0) * get_factor (get_unit (self, "customdash"));
  ali_qml_leave_out (self->reader, _ ("the gaps of custom dashes"));
}

/* Where there is no fill, the outline has the feature's colour. */
static void
read_outline_color (Stack *self, const char *color, const char *style)
{
  double opacity = g_str_equal (style, "no") ? 0 : ali_qml_color (color, &self->symbol.outline_color);

  self->symbol.has_outline_color = opacity > 0 && self->opacity > 0;
  if (opacity == 0)
    self->symbol.amounts[ALI_AMOUNT_OUTLINE].value = 0;
  if (self->opacity > 0)
    return;
  self->symbol.fill = ALI_FILL_NONE;
  self->color = self->symbol.outline_color;
  self->opacity = opacity;
}

static void
read_marker (Stack *self)
{
  const char *name = get (self, "name", NULL);
  const Word *marker = look_up (markers, name);
  gboolean is_strokes = g_str_equal (name, "cross") || g_str_equal (name, "cross2");
  AliAmount *amounts = self->symbol.amounts;

  if (marker->name == NULL && name[0] != '\0')
    ali_qml_leave_out (self->reader, _ ("the marker “%s”"), name);
  self->symbol.marker = marker->value;
  self->opacity = ali_qml_color (is_strokes ? get (self, "outline_color", "color_border") : get (self, "color", NULL),
                                 &self->color);
  read_main_length (self, ALI_AMOUNT_SIZE, "size", NULL);
  amounts[ALI_AMOUNT_ROTATION].value = fmod (marker->angle + ali_qml_number (get (self, "angle", NULL), 0), 360);
  amounts[ALI_AMOUNT_OUTLINE].value = read_length (self, "outline_width", NULL, ALI_UNITS_PIXELS, 1);
  read_outline_color (self, get (self, "outline_color", "color_border"),
                      is_strokes ? "no" : get (self, "outline_style", NULL));
  /* QGIS's outline straddles the size, and ours lies within it. */
  if (self->symbol.units == ALI_UNITS_PIXELS)
    amounts[ALI_AMOUNT_SIZE].value += amounts[ALI_AMOUNT_OUTLINE].value;
}

/* A wider line below becomes the casing. */
static void
read_line (Stack *self)
{
  const char *style = get (self, "line_style", "penstyle");
  double below = self->symbol.units == ALI_UNITS_PIXELS ? self->symbol.amounts[ALI_AMOUNT_WIDTH].value : 0;
  gboolean is_upper = self->opacity > 0;

  if (g_str_equal (style, "no"))
    return;
  self->symbol.outline_color = self->color;
  self->opacity = ali_qml_color (get (self, "line_color", "color"), &self->color);
  read_main_length (self, ALI_AMOUNT_WIDTH, "line_width", "width");
  self->symbol.cap = look_up (caps, get (self, "capstyle", NULL))->value;
  self->symbol.join = look_up (joins, get (self, "joinstyle", NULL))->value;
  read_dash (self, style);
  if (!is_upper)
    return;
  if (self->symbol.casing > 0 || self->symbol.units != ALI_UNITS_PIXELS ||
      below <= self->symbol.amounts[ALI_AMOUNT_WIDTH].value)
    ali_qml_leave_out (self->reader, _ ("the lower parts of stacked symbols"));
  self->symbol.casing =
      self->symbol.units == ALI_UNITS_PIXELS ? fmax (below - self->symbol.amounts[ALI_AMOUNT_WIDTH].value, 0) / 2 : 0;
  self->symbol.has_outline_color = self->symbol.casing > 0;
}

static void
read_border (Stack *self)
{
  read_main_length (self, ALI_AMOUNT_OUTLINE, "line_width", "width");
  read_dash (self, get (self, "line_style", "penstyle"));
  read_outline_color (self, get (self, "line_color", "color"), get (self, "line_style", "penstyle"));
}

static void
read_fill (Stack *self)
{
  const char *outline_style = get (self, "outline_style", "style_border");
  const Word *fill = look_up (fills, get (self, "style", NULL));
  AliColor color = 0;
  double opacity = fill->value == ALI_FILL_NONE ? 0 : ali_qml_color (get (self, "color", NULL), &color);

  if (fill->name == NULL)
    ali_qml_leave_out (self->reader, _ ("dotted fills"));
  if (opacity > 0 && self->opacity > 0)
    ali_qml_leave_out (self->reader, _ ("the lower parts of stacked symbols"));
  if (opacity > 0)
    {
      self->color = color;
      self->opacity = opacity;
      self->symbol.fill = fill->value;
      self->symbol.hatch_angle = fill->value != ALI_FILL_SOLID ? fill->angle : self->symbol.hatch_angle;
    }
  read_main_length (self, ALI_AMOUNT_OUTLINE, "outline_width", "width_border");
  read_dash (self, outline_style);
  read_outline_color (self, get (self, "outline_color", "color_border"), outline_style);
}

/* QGIS turns its lines counterclockwise from the level. */
static void
read_hatch (Stack *self)
{
  Stack lines = { self->reader, ali_xml_child (ali_xml_child (self->part, "symbol"), "layer") };
  gboolean crosses = self->symbol.fill == ALI_FILL_HATCH;

  if (self->opacity > 0 && self->symbol.fill == ALI_FILL_SOLID)
    ali_qml_leave_out (self->reader, _ ("the lower parts of stacked symbols"));
  lines.part = lines.part != NULL ? lines.part : self->part;
  self->symbol.has_outline_color |= self->opacity > 0 && self->symbol.fill == ALI_FILL_NONE;
  self->opacity = ali_qml_color (get (&lines, "line_color", "color"), &self->color);
  self->symbol.fill = crosses ? ALI_FILL_CROSSHATCH : ALI_FILL_HATCH;
  self->symbol.hatch_angle = fmod (90 - ali_qml_number (get (self, "angle", "lineangle"), 45), 180);
  self->symbol.hatch_spacing = read_length (self, "distance", NULL, ALI_UNITS_PIXELS, self->symbol.hatch_spacing);
  self->symbol.hatch_width = read_length (&lines, "line_width", "linewidth", ALI_UNITS_PIXELS, 1);
}

/* What has no likeness here at least lends its colour. */
static void
read_stranger (Stack *self)
{
  ali_qml_leave_out (self->reader, _ ("symbols of the kind “%s”"), ali_xml_get (self->part, "class"));
  if (self->opacity > 0)
    return;
  self->color = ALI_COLOR_NO_VALUE;
  self->opacity = 1;
  ali_qml_color (get (self, "color", "line_color"), &self->color);
  if (get (self, "size", NULL)[0] != '\0')
    read_main_length (self, ALI_AMOUNT_SIZE, "size", NULL);
}

static gboolean
take_override (Stack *self, const AliXml *override, AliAmountKind kind, double factor)
{
  const char *field = ali_qml_option (override, "field"), *expression = ali_qml_option (override, "expression");
  g_autofree char *source = expression[0] != '\0' ? g_strdup (expression) : ali_expression_quote_field (field);
  g_autofree char *number = ali_value_to_string (ALI_REAL (factor));
  g_autofree char *scaled = factor != 1 ? g_strdup_printf ("(%s) * %s", source, number) : g_steal_pointer (&source);
  AliTextRange place;

  ALI_XML_FOREACH (option, override)
    if (ali_xml_says (option, "name", "transformer"))
      return FALSE;
  if (!ali_expression_check (scaled, self->reader->table, FALSE, &place, NULL))
    return FALSE;
  g_free (self->symbol.amounts[kind].by);
  self->symbol.amounts[kind].by = g_steal_pointer (&scaled);
  return TRUE;
}

static void
read_overrides (Stack *self, const AliXml *element)
{
  gboolean is_line = get (self, "line_width", NULL)[0] != '\0' && self->symbol.amounts[ALI_AMOUNT_OUTLINE].value == 0;
  const struct
  {
    const char *name;
    AliAmountKind kind;
    double factor;
  } known[] = {
    { "size", ALI_AMOUNT_SIZE, get_factor (get_unit (self, "size")) },
    { "angle", ALI_AMOUNT_ROTATION, 1 },
    { "alpha", ALI_AMOUNT_OPACITY, 0.01 },
    { "outlineWidth", is_line ? ALI_AMOUNT_WIDTH : ALI_AMOUNT_OUTLINE,
      get_factor (get_unit (self, get (self, "line_width", NULL)[0] != '\0' ? "line_width" : "outline_width")) },
  };

  ALI_XML_FOREACH (override, ali_qml_get_overrides (element, "data_defined_properties"))
    {
      gboolean is_settled = !g_str_equal (ali_qml_option (override, "active"), "true");

      for (gsize i = 0; !is_settled && i < G_N_ELEMENTS (known); i++)
        is_settled = ali_xml_says (override, "name", known[i].name) &&
                     take_override (self, override, known[i].kind, known[i].factor);
      if (!is_settled)
        ali_qml_leave_out (self->reader, _ ("“%s” from an expression"), ali_xml_get (override, "name"));
    }
  ALI_XML_FOREACH (prop, element)
    if (g_str_has_suffix (ali_xml_get (prop, "k"), "_dd_active") && ali_xml_says (prop, "v", "1"))
      ali_qml_leave_out (self->reader, _ ("“%s” from an expression"), ali_xml_get (prop, "k"));
}

static void
read_part (Stack *self, const char *type)
{
  static const struct
  {
    const char *type, *class;
    void (*read) (Stack *self);
  } kinds[] = { { "marker", "SimpleMarker", read_marker }, { "line", "SimpleLine", read_line },
                { "fill", "SimpleFill", read_fill },       { "fill", "SimpleLine", read_border },
                { "fill", "LinePatternFill", read_hatch }, { NULL, NULL, read_stranger } };
  const char *offset = get (self, "offset", NULL);
  gsize i = 0;

  while (kinds[i].type != NULL &&
         !(g_str_equal (kinds[i].type, type) && ali_xml_says (self->part, "class", kinds[i].class)))
    i++;
  if (kinds[i].read == read_marker && self->opacity > 0)
    ali_qml_leave_out (self->reader, _ ("the lower parts of stacked symbols"));
  kinds[i].read (self);
  read_overrides (self, self->part);
  if (offset[strspn (offset, "0,.-")] != '\0')
    ali_qml_leave_out (self->reader, _ ("offsets"));
  if (ali_xml_says (ali_xml_child (self->part, "effect"), "enabled", "1"))
    ali_qml_leave_out (self->reader, _ ("effects"));
}

AliQmlSymbol
ali_qml_read_symbol (const AliQmlReader *reader, const AliXml *element)
{
  Stack self = { reader, .color = ALI_COLOR_NO_VALUE };

  ali_symbol_init (&self.symbol);
  self.symbol.amounts[ALI_AMOUNT_OUTLINE].value = 0;
  ALI_XML_FOREACH (part, element)
    {
      self.part = part;
      if (g_str_equal (part->name, "layer") && !ali_xml_says (part, "enabled", "0"))
        read_part (&self, ali_xml_get (element, "type"));
    }
  read_overrides (&self, element);
  self.symbol.amounts[ALI_AMOUNT_OPACITY].value = self.opacity * ali_qml_number (ali_xml_get (element, "alpha"), 1);
  ali_qml_clamp (ali_symbol_settings, &self.symbol);
  return (AliQmlSymbol){ self.symbol, self.color };
}

static char *
spell_amount (const AliAmount *amount)
{
  g_autofree char *value = ali_value_to_string (ALI_REAL (round (amount->value * 1000) / 1000));

  return amount->by != NULL ? g_strdup_printf ("coalesce(%s, %s)", amount->by, value) : g_steal_pointer (&value);
}

/* An expression that gives each case its own amount, or NULL if they all have the same. */
static char *
unite_amounts (const GArray *cases, const AliQmlSymbol *symbols, AliAmountKind kind)
{
  g_autoptr (GString) text = g_string_new ("CASE");
  g_autofree char *first = spell_amount (&symbols[0].symbol.amounts[kind]);
  gboolean differs = FALSE;

  for (guint i = 0; i < cases->len; i++)
    {
      const char *condition = g_array_index (cases, AliQmlCase, i).condition;
      g_autofree char *amount = spell_amount (&symbols[i].symbol.amounts[kind]);

      differs |= !g_str_equal (amount, first);
      g_string_append_printf (text, " WHEN %s THEN %s", condition != NULL ? condition : "true", amount);
    }
  return differs ? g_strconcat (text->str, " END", NULL) : NULL;
}

/* Outlines of several colours are mostly shades of their fills, as ours are by themselves. */
static void
unite_shapes (const AliQmlReader *self, const AliQmlSymbol *symbols, guint count, AliSymbol *united)
{
  for (guint i = 0; i < count; i++)
    {
      AliSymbol other = symbols[i].symbol;

      if (united->has_outline_color && other.has_outline_color && other.outline_color != united->outline_color)
        {
          united->has_outline_color = FALSE;
          ali_qml_leave_out (self, _ ("outlines of different colours"));
        }
      memcpy (other.amounts, united->amounts, sizeof other.amounts);
      other.has_outline_color = united->has_outline_color;
      other.outline_color = united->outline_color;
      other.casing = fabs (other.casing - united->casing) < 0.01 ? united->casing : other.casing;
      if (!ali_settings_equal (ali_symbol_settings, &other, united))
        ali_qml_leave_out (self, _ ("symbols that differ in more than colour and size"));
    }
}

void
ali_qml_apply_symbols (const AliQmlReader *self, const GArray *cases)
{
  g_autofree AliQmlSymbol *symbols = g_new (AliQmlSymbol, cases->len);
  g_auto (AliSymbol) united = { 0 };

  if (cases->len == 0)
    return;
  for (guint i = 0; i < cases->len; i++)
    symbols[i] = ali_qml_read_symbol (self, g_array_index (cases, AliQmlCase, i).symbol);
  ali_symbol_copy (&united, &symbols[0].symbol);
  unite_shapes (self, symbols, cases->len, &united);
  for (guint kind = 0; kind < ALI_N_AMOUNTS; kind++)
    {
      g_autofree char *by = unite_amounts (cases, symbols, kind);

      if (by != NULL && cases->len > MAX_CASES)
        ali_qml_leave_out (self, _ ("sizes that differ from feature to feature"));
      else if (by != NULL)
        {
          g_free (united.amounts[kind].by);
          united.amounts[kind].by = g_steal_pointer (&by);
        }
    }
  if (!ali_vector_layer_set_symbol (self->layer, &united, NULL))
    {
      ali_qml_leave_out (self, _ ("sizes that differ from feature to feature"));
      for (guint kind = 0; kind < ALI_N_AMOUNTS; kind++)
        g_clear_pointer (&united.amounts[kind].by, g_free);
      ali_vector_layer_set_symbol (self->layer, &united, NULL);
    }
  for (guint i = 0; i < cases->len; i++)
    ali_symbol_clear (&symbols[i].symbol);
}
