#include "io/ali-qml-private.h"

#include <math.h>

#include "base/ali-error.h"
#include "map/ali-style-rows.h"

/* A renderer on its way to becoming a style. QGIS draws nothing of a feature that fits none of its entries. For those
 * there are hidden entries without a colour, the fillers, which stay only if they are needed. */
typedef struct
{
  const AliQmlReader *reader;
  const AliXml *renderer;
  GHashTable *symbols; /* by name */
  AliStyleRequest request;
  AliValueType type; /* of its expression */
  GArray *cases;     /* AliQmlCase */
} Plan;

static void
clear_case (gpointer data)
{
  g_free (((AliQmlCase *) data)->condition);
}

static void
clear_plan (Plan *self)
{
  g_hash_table_unref (self->symbols);
  ali_style_request_clear (&self->request);
  g_array_unref (self->cases);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Plan, clear_plan)

static const AliXml *
get_symbol (const Plan *self, const AliXml *element)
{
  return g_hash_table_lookup (self->symbols, ali_xml_get (element, "symbol"));
}

static AliColor
get_color (const Plan *self, const AliXml *symbol)
{
  AliQmlSymbol read = ali_qml_read_symbol (self->reader, symbol);

  ali_symbol_clear (&read.symbol);
  return read.color;
}

/* Takes over @condition. */
static void
add_case (Plan *self, const AliXml *symbol, char *condition)
{
  if (symbol != NULL)
    g_array_append_vals (self->cases, &(AliQmlCase){ symbol, condition }, 1);
  else
    g_free (condition);
}

/* For a category, range or rule, or a filler if @element is NULL. */
static AliLegendEntry *
add_entry (Plan *self, const AliXml *element, AliEntryRole role, const char *key)
{
  const char *label = ali_xml_get (element, "label");
  const AliXml *symbol = element != NULL ? get_symbol (self, element) : NULL;
  GArray *entries = self->request.entries;

  ali_legend_insert (entries, entries->len,
                     &(AliLegendEntry){ (char *) label, symbol != NULL ? get_color (self, symbol) : 0,
                                        label[0] != '\0' && role != ALI_ENTRY_NULL, symbol != NULL,
                                        symbol == NULL || ali_xml_says (element, "render", "false") ||
                                            ali_xml_says (element, "checkstate", "0"),
                                        role, (char *) key });
  return ali_legend_entry (entries, entries->len - 1);
}

static gboolean
read_single (Plan *self, GError **error)
{
  const AliXml *symbol = g_hash_table_lookup (self->symbols, "0");

  self->request.color = get_color (self, symbol);
  add_case (self, symbol, NULL);
  return symbol != NULL ||
         ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It has neither symbols nor labels for a vector layer."));
}

/* QGIS also cuts texts into ranges, by the numbers that they spell. */
static gboolean
read_expression (Plan *self, GError **error)
{
  g_autofree char *text = ali_qml_expression (self->reader, ali_xml_get (self->renderer, "attr"));
  g_autoptr (AliExpression) expression = ali_expression_new (text, self->reader->table, error);
  gboolean converts;

  if (expression == NULL)
    return FALSE;
  self->type = ali_expression_get_value_type (expression);
  converts = self->request.kind == ALI_STYLE_CLASSES && self->type == ALI_VALUE_TEXT;
  self->request.expression = converts ? g_strdup_printf ("to_real(%s)", text) : g_steal_pointer (&text);
  return TRUE;
}

static void
add_category (Plan *self, const AliXml *category, const char *key, gboolean shares_label)
{
  g_autoptr (GString) literal = g_string_new (key);
  AliValue value;

  add_entry (self, category, ALI_ENTRY_ORDINARY, key)->has_label &= !shares_label;
  if (!ali_style_read_value (key, self->type, &value))
    {
      ali_qml_leave_out (self->reader, _ ("categories that do not suit the field"));
      return;
    }
  if (self->type == ALI_VALUE_TEXT)
    {
      g_string_replace (literal, "'", "''", 0);
      g_string_append_c (g_string_prepend_c (literal, '\''), '\'');
    }
  else if (self->type == ALI_VALUE_BOOLEAN)
    g_string_assign (literal, value.as.integer != 0 ? "true" : "false");
  add_case (self, get_symbol (self, category), g_strdup_printf ("(%s) = %s", self->request.expression, literal->str));
}

/* The category without a value takes NULL and all other values. One with several values becomes an entry for each. */
static gboolean
read_categories (Plan *self, GError **error)
{
  const AliXml *others = NULL;

  if (!read_expression (self, error))
    return FALSE;
  ALI_XML_FOREACH (category, ali_xml_child (self->renderer, "categories"))
    if (ali_xml_get_first (category) != NULL)
      {
        ALI_XML_FOREACH (value, category)
          if (!ali_xml_says (value, "type", "NULL"))
            add_category (self, category, ali_xml_get (value, "value"), TRUE);
      }
    else if (ali_xml_says (category, "type", "NULL") || ali_xml_says (category, "value", ""))
      others = category;
    else
      add_category (self, category, ali_xml_get (category, "value"), FALSE);
  add_entry (self, others, ALI_ENTRY_OTHER, NULL);
  add_entry (self, others, ALI_ENTRY_NULL, NULL);
  add_case (self, others != NULL ? get_symbol (self, others) : NULL, NULL);
  return TRUE;
}

static double
get_bound (const AliXml *range, const char *name)
{
  return ali_qml_number (ali_xml_get (range, name), 0);
}

static int
compare_ranges (gconstpointer first, gconstpointer second)
{
  double a = get_bound (*(const AliXml *const *) first, "lower"),
         b = get_bound (*(const AliXml *const *) second, "lower");

  return (a > b) - (a < b);
}

/* Ends the last entry just below @limit. */
static void
add_break (Plan *self, double limit)
{
  AliValue value = fabs (limit) < 0x1p53 && limit == floor (limit) ? ALI_INTEGER ((gint64) limit) : ALI_REAL (limit);

  g_array_append_val ((GArray *) self->request.breaks, value);
}

/* A range includes both of its bounds, and the first that fits counts. Our classes end before their break. */
static gboolean
read_ranges (Plan *self, GError **error)
{
  g_autoptr (GPtrArray) ranges = g_ptr_array_new ();
  double reached = -INFINITY;

  if (!read_expression (self, error))
    return FALSE;
  ALI_XML_FOREACH (range, ali_xml_child (self->renderer, "ranges"))
    g_ptr_array_add (ranges, (gpointer) range);
  g_ptr_array_sort (ranges, compare_ranges);
  self->request.method = ALI_BREAKS_MANUAL;
  self->request.breaks = g_array_new (FALSE, FALSE, sizeof (AliValue));
  for (guint i = 0; i < ranges->len; i++)
    {
      double lower = get_bound (ranges->pdata[i], "lower"), upper = get_bound (ranges->pdata[i], "upper");
      double end =
          self->type == ALI_VALUE_INTEGER && fabs (upper) < 0x1p53 ? floor (upper) + 1 : nextafter (upper, INFINITY);
      g_autofree char *bound = ali_value_to_string (ALI_REAL (upper));

      if (end <= reached || upper < lower)
        {
          ali_qml_leave_out (self->reader, _ ("classes that no value can reach"));
          continue;
        }
      if (lower > reached)
        {
          add_entry (self, NULL, ALI_ENTRY_ORDINARY, NULL);
          add_break (self, lower);
        }
      add_entry (self, ranges->pdata[i], ALI_ENTRY_ORDINARY, NULL);
      add_break (self, reached = end);
      add_case (self, get_symbol (self, ranges->pdata[i]),
                g_strdup_printf ("(%s) <= %s", self->request.expression, bound));
    }
  add_entry (self, NULL, ALI_ENTRY_ORDINARY, NULL);
  add_entry (self, NULL, ALI_ENTRY_NULL, NULL);
  return TRUE;
}

static const char *
get_condition (const AliXml *rule)
{
  return ali_xml_says (rule, "filter", "") ? "true" : ali_xml_get (rule, "filter");
}

/* Returns whether the rule can be taken over, and notes if it shares a feature with those before it. */
static gboolean
try_rule (const Plan *self, const AliXml *rule, AliBitset *taken, gboolean *overlaps)
{
  g_autoptr (AliExpression) condition = ali_expression_new_condition (get_condition (rule), self->reader->table, NULL);
  g_autoptr (AliBitset) rows = condition != NULL ? ali_expression_match_all (condition, taken->size, NULL) : NULL;
  guint32 n_before = taken->count;

  if (rows == NULL)
    {
      ali_qml_leave_out (self->reader, _ ("the rule “%s”"), get_condition (rule));
      return FALSE;
    }
  ali_bitset_unite (taken, rows);
  *overlaps |= taken->count < n_before + rows->count;
  return TRUE;
}

/* QGIS draws every rule that holds, the last on top. Here the first counts, so rules that overlap are turned round. */
static gboolean
read_rules (Plan *self, GError **error)
{
  g_autoptr (AliBitset) taken = ali_bitset_new (ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (self->reader->layer)));
  g_autoptr (GPtrArray) rules = g_ptr_array_new ();
  const AliXml *others = NULL;
  gboolean overlaps = FALSE;

  ALI_XML_FOREACH (rule, ali_xml_child (self->renderer, "rules"))
    {
      if (ali_xml_child (rule, "rule") != NULL)
        ali_qml_leave_out (self->reader, _ ("rules within rules"));
      if (!ali_xml_says (rule, "scalemindenom", "") || !ali_xml_says (rule, "scalemaxdenom", ""))
        ali_qml_leave_out (self->reader, _ ("the scales of rules"));
      if (g_ascii_strcasecmp (get_condition (rule), "ELSE") == 0)
        others = rule;
      else if (rules->len == ALI_STYLE_MAX_RULES)
        return ali_fail (error, ALI_ERROR_REFUSED, _ ("A style can have at most %d rules."), ALI_STYLE_MAX_RULES);
      else if (get_symbol (self, rule) != NULL && try_rule (self, rule, taken, &overlaps))
        g_ptr_array_add (rules, (gpointer) rule);
    }
  for (guint i = 0; i < rules->len; i++)
    {
      const AliXml *rule = g_ptr_array_index (rules, overlaps ? rules->len - 1 - i : i);

      add_entry (self, rule, ALI_ENTRY_ORDINARY, get_condition (rule));
      add_case (self, get_symbol (self, rule), g_strdup_printf ("(%s)", get_condition (rule)));
    }
  /* What a rule that was left out would have drawn had better show. */
  add_entry (self, others, ALI_ENTRY_OTHER, NULL)->is_hidden &= others != NULL || self->reader->left_out->len == 0;
  add_case (self, others != NULL ? get_symbol (self, others) : NULL, NULL);
  return TRUE;
}

/* Without them, new values show and get entries of their own. */
static void
drop_empty_fillers (Plan *self, const AliStyle *trial, const AliBitset *rows)
{
  g_autofree guint32 *counts = g_new0 (guint32, trial->legend->len + 1);
  GArray *entries = self->request.entries, *breaks = (GArray *) self->request.breaks;

  ali_style_count (trial, rows, 0, rows->size, counts);
  for (guint i = entries->len, from_end = 1; i-- > 0 && from_end <= trial->legend->len; from_end++)
    {
      AliLegendEntry *entry = ali_legend_entry (entries, i);
      gboolean is_class = breaks != NULL && entry->role == ALI_ENTRY_ORDINARY;

      if (entry->role == ALI_ENTRY_ORDINARY && (!is_class || breaks->len == 0))
        break;
      if (is_class && !entry->has_color)
        entry->color = ALI_COLOR_NO_VALUE;
      if (counts[trial->legend->len - from_end] > 0 || (entry->has_color && entry->role != ALI_ENTRY_NULL))
        entry->has_color |= is_class;
      else
        {
          if (is_class)
            g_array_remove_index (breaks, MIN (i, breaks->len - 1));
          g_array_remove_index (entries, i);
        }
    }
}

static gboolean
carry_out (Plan *self, GError **error)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (self->reader->layer);
  const AliBitset *rows = ali_feature_layer_get_present (layer);
  g_autoptr (AliStyle) trial = ali_style_new (&self->request, self->reader->table, rows, error);

  if (trial == NULL)
    return FALSE;
  drop_empty_fillers (self, trial, rows);
  if (!ali_feature_layer_set_style (layer, &self->request, error))
    return FALSE;
  ali_qml_apply_symbols (self->reader, self->cases);
  return TRUE;
}

gboolean
ali_qml_apply_renderer (const AliQmlReader *reader, const AliXml *renderer, GError **error)
{
  static const struct
  {
    const char *type;
    AliStyleKind kind;
    gboolean (*read) (Plan *self, GError **error);
  } kinds[] = { { "singleSymbol", ALI_STYLE_SINGLE, read_single },
                { "categorizedSymbol", ALI_STYLE_CATEGORIES, read_categories },
                { "graduatedSymbol", ALI_STYLE_CLASSES, read_ranges },
                { "RuleRenderer", ALI_STYLE_RULES, read_rules } };
  g_auto (Plan) self = { reader,
                         renderer,
                         g_hash_table_new (g_str_hash, g_str_equal),
                         { .entries = ali_legend_new () },
                         .cases = g_array_new (FALSE, FALSE, sizeof (AliQmlCase)) };

  g_array_set_clear_func (self.cases, clear_case);
  ALI_XML_FOREACH (symbol, ali_xml_child (renderer, "symbols"))
    g_hash_table_insert (self.symbols, (gpointer) ali_xml_get (symbol, "name"), (gpointer) symbol);
  if (ali_xml_says (ali_xml_child (renderer, "effect"), "enabled", "1"))
    ali_qml_leave_out (reader, _ ("effects"));
  if (ali_xml_says (renderer, "enableorderby", "1") || ali_xml_says (renderer, "symbollevels", "1"))
    ali_qml_leave_out (reader, _ ("the order of drawing"));
  if (ali_qml_number (ali_xml_get (renderer, "referencescale"), 0) > 0)
    ali_qml_leave_out (reader, _ ("the reference scale"));
  for (gsize i = 0; i < G_N_ELEMENTS (kinds); i++)
    if (ali_xml_says (renderer, "type", kinds[i].type))
      {
        self.request.kind = kinds[i].kind;
        return kinds[i].read (&self, error) && carry_out (&self, error);
      }
  /* Clusters and the like have an ordinary renderer inside. */
  ali_qml_leave_out (reader, _ ("the renderer “%s”"), ali_xml_get (renderer, "type"));
  return ali_xml_child (renderer, "renderer-v2") == NULL ||
         ali_qml_apply_renderer (reader, ali_xml_child (renderer, "renderer-v2"), error);
}
