/* The names and types that a layer's fields get in a format. */

#include "io/ali-export-plan.h"

#include <glib/gi18n.h>

#include "table/ali-csv.h"

constexpr int EXACT_DIGITS = 17;
constexpr int USUAL_DECIMALS = 15;
constexpr int MAX_NUMBER_WIDTH = 64; /* in a Shapefile */
constexpr int MAX_LISTED_NAMES = 8;

/* What can befall a field. Those from the first loss on drop data. */
typedef enum
{
  RENAMED,
  AS_TEXT,
  AS_DIGITS,
  ROUNDED,
  EMPTIED,
  TRIMMED,
  GUARDED,
  PADDED,
  DROPPED,
  CUT,
  STRIPPED,
  REPLACED,
  N_FATES,
  FIRST_LOSS = DROPPED
} Fate;

static const char *const sentences[N_FATES] = {
  [RENAMED] = N_ ("Fields get other names: %s."),
  [AS_TEXT] = N_ ("Fields become text: %s."),
  [AS_DIGITS] = N_ ("Yes and no become 1 and 0 in: %s."),
  [ROUNDED] = N_ ("Numbers are rounded to 15 digits in: %s."),
  [EMPTIED] = N_ ("Empty text becomes NULL in: %s."),
  [TRIMMED] = N_ ("Text loses the spaces at its ends in: %s."),
  [GUARDED] = N_ ("Text that a spreadsheet would take for a formula gets an apostrophe in: %s."),
  [PADDED] = N_ ("Text in angle brackets gets a space at its end in: %s."),
  [DROPPED] = N_ ("Fields are dropped: %s."),
  [CUT] = N_ ("Long text is cut in: %s."),
  [STRIPPED] = N_ ("Control characters are dropped from: %s."),
  [REPLACED] = N_ ("Characters that the format cannot hold become underscores in: %s."),
};

typedef struct
{
  guint fates; /* a bit for each */
  guint longest;
  gboolean has_odd_values; /* that only text can keep */
  double least, greatest;  /* of the sizes of its numbers that are not 0 */
} Survey;

/* GDAL keeps milliseconds, and zones in quarters of an hour. */
static gboolean
is_plain_moment (const char *text)
{
  const char *point = strchr (text, '.');

  return point == NULL || strspn (point + 1, "0123456789") <= 3;
}

static gboolean
has_control_character (const char *text)
{
  for (; *text != '\0'; text++)
    if ((guchar) *text < ' ' && strchr ("\t\r\n", *text) == NULL)
      return TRUE;
  return FALSE;
}

/* GDAL would write it into an extension of GPX as XML. GPX's own elements are safe from that. */
static gboolean
is_taken_for_xml (const AliField *field, const char *text)
{
  static const char *const own[] = { "name", "cmt", "desc", "src", "type" };

  if (!(text[0] == '<' && g_str_has_suffix (text, ">")) &&
      !(g_str_has_prefix (text, "&lt;") && g_str_has_suffix (text, "&gt;")))
    return FALSE;
  for (guint i = 0; i < G_N_ELEMENTS (own); i++)
    if (g_ascii_strcasecmp (field->name, own[i]) == 0)
      return FALSE;
  return TRUE;
}

/* GDAL copies the name of a drawing's layer byte for byte, under a header that says Windows-1252. */
static char *
encode_for_drawing (const char *text, gboolean *is_whole)
{
  GString *encoded = g_string_new (NULL);

  for (const char *at = text; *at != '\0'; at = g_utf8_next_char (at))
    {
      g_autofree char *wide =
          (guchar) *at >= 0x80 ? g_convert (at, g_utf8_next_char (at) - at, "CP1252", "UTF-8", NULL, NULL, NULL) : NULL;
      gboolean fits = (guchar) *at >= 0x80 ? wide != NULL : strchr ("<>/\\\":;?*|='\r\n", *at) == NULL;

      g_string_append_c (encoded, !fits ? '_' : wide != NULL ? *wide : *at);
      *is_whole &= fits;
    }
  return g_string_free (encoded, FALSE);
}

char *
ali_export_adapt_text (const AliFormat *format, const AliField *field, const char *text)
{
  gboolean is_whole = TRUE;

  if (format->id == ALI_FORMAT_DXF)
    return encode_for_drawing (text, &is_whole);
  return format->id == ALI_FORMAT_GPX && is_taken_for_xml (field, text) ? g_strconcat (text, " ", NULL) : NULL;
}

static void
survey_text (Survey *survey, const AliFormat *format, const AliField *field, const char *text)
{
  AliFieldType type = field->type;
  gboolean is_whole = TRUE;
  gsize length = strlen (text);

  if (format->id == ALI_FORMAT_DXF)
    g_free (encode_for_drawing (text, &is_whole));
  survey->fates |= !is_whole << REPLACED | (format->id == ALI_FORMAT_GPX && is_taken_for_xml (field, text)) << PADDED;
  survey->longest = MAX (survey->longest, length);
  /* Excel counts its days from 1900, and wrongly until March. */
  survey->has_odd_values |= (type == ALI_FIELD_DATETIME && format->driver != NULL && !is_plain_moment (text)) ||
                            (type == ALI_FIELD_DATE && format->id == ALI_FORMAT_XLSX && strcmp (text, "1900-03") < 0);
  survey->fates |= (length == 0 && format->traits & ALI_FORMAT_NO_EMPTY_TEXT) << EMPTIED |
                   (length > 0 && format->traits & ALI_FORMAT_TRIMS_TEXT &&
                    (g_ascii_isspace (text[0]) || g_ascii_isspace (text[length - 1])))
                       << TRIMMED |
                   (format->max_text_bytes > 0 && length > format->max_text_bytes) << CUT |
                   (format->id == ALI_FORMAT_CSV && ali_text_is_like_formula (text)) << GUARDED |
                   (format->traits & ALI_FORMAT_IS_XML && has_control_character (text)) << STRIPPED;
}

static gboolean
needs_all_digits (double real)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_ascii_strtod (g_ascii_formatd (text, sizeof text, "%.15g", real), NULL) != real;
}

static Survey
survey_column (const AliExportPlan *plan, const AliColumn *column)
{
  const AliFormat *format = plan->format;
  Survey survey = { .least = 1, .greatest = 1 };
  guint32 n_tried = 0;

  ALI_BITSET_FOREACH (row, plan->content.present)
    {
      AliValue value = ali_column_get (column, row);

      if (value.type == ALI_VALUE_TEXT)
        survey_text (&survey, format, ali_column_get_field (column), value.as.text);
      else if (value.type == ALI_VALUE_INTEGER)
        survey.has_odd_values |= format->max_integer > 0 &&
                                 (value.as.integer > format->max_integer || value.as.integer < -format->max_integer);
      else if (value.type == ALI_VALUE_REAL && value.as.real != 0)
        {
          survey.least = fmin (survey.least, fabs (value.as.real));
          survey.greatest = fmax (survey.greatest, fabs (value.as.real));
          /* Trying each is slow, so past the first many it may as well be so. */
          if (format->traits & ALI_FORMAT_ROUNDS_REALS && !(survey.fates >> ROUNDED & 1))
            survey.fates |= (++n_tried > 100000 || needs_all_digits (value.as.real)) << ROUNDED;
        }
    }
  return survey;
}

/* A Shapefile writes numbers with a fixed number of decimals. */
static void
size_for_shapefile (AliExportField *planned, Survey *survey)
{
  double decimals = fmax (USUAL_DECIMALS, EXACT_DIGITS - 1 - floor (log10 (survey->least))),
         width = decimals + floor (log10 (survey->greatest)) + strlen ("-00.");

  if (planned->field.type == ALI_FIELD_REAL && width <= MAX_NUMBER_WIDTH)
    {
      planned->decimals = (guint) decimals;
      planned->field.width = (guint) width;
    }
  else if (planned->field.type == ALI_FIELD_REAL)
    survey->has_odd_values = TRUE;
}

/* Whether a waypoint of GPX has an element of its own for the field. One that changed its type has no name yet. */
static gboolean
is_of_waypoint (const AliExportPlan *plan, const AliField *field)
{
  if (plan->format->id != ALI_FORMAT_GPX || plan->type.kind != ALI_SHAPE_POINT)
    return FALSE;
  if (field->type == ALI_FIELD_INTEGER || field->type == ALI_FIELD_REAL)
    return !(plan->type.ordinates & ALI_EXTRA_Z) && g_strcmp0 (field->name, "ele") == 0;
  return field->type == ALI_FIELD_DATETIME && g_strcmp0 (field->name, "time") == 0;
}

static guint
choose_type (const AliExportPlan *plan, AliExportField *planned)
{
  const AliFormat *format = plan->format;
  AliField *field = &planned->field;
  Survey survey = survey_column (plan, planned->column);

  field->width = 0;
  if (is_of_waypoint (plan, field) && !survey.has_odd_values)
    return survey.fates;
  if (format->id == ALI_FORMAT_SHAPEFILE)
    size_for_shapefile (planned, &survey);
  if (field->type == ALI_FIELD_BOOLEAN && !(format->field_types >> field->type & 1))
    {
      *field = (AliField){ .type = ALI_FIELD_INTEGER, .bits = 16 };
      survey.fates |= 1 << AS_DIGITS;
    }
  else if (survey.has_odd_values || !(format->field_types >> field->type & 1))
    {
      *field = (AliField){ .type = ALI_FIELD_TEXT };
      survey.fates = (survey.fates & ~(1 << ROUNDED)) | 1 << AS_TEXT;
      survey.longest = MAX (survey.longest, G_ASCII_DTOSTR_BUF_SIZE);
    }
  if (field->type == ALI_FIELD_INTEGER && format->max_integer == G_MAXINT32)
    field->bits = 32;
  if (field->type == ALI_FIELD_REAL && format->id != ALI_FORMAT_GEOPACKAGE)
    field->bits = 0;
  if (field->type == ALI_FIELD_TEXT && format->id == ALI_FORMAT_SHAPEFILE)
    field->width = CLAMP (survey.longest, 80, format->max_text_bytes);
  return survey.fates;
}

static void
cut_name (GString *name, guint max_bytes)
{
  const char *end;

  if (name->len > max_bytes)
    g_utf8_validate_len (name->str, max_bytes, &end);
  g_string_truncate (name, name->len > max_bytes ? (gsize) (end - name->str) : name->len);
}

/* Returns @wanted, or something like it that the format allows and that is not in @taken, to which it is added. */
static char *
take_name (GHashTable *taken, const AliFormat *format, const char *wanted)
{
  g_autoptr (GString) stem = g_string_new (NULL);
  guint max_bytes = format->max_name_bytes > 0 ? format->max_name_bytes : G_MAXUINT;
  gboolean is_plain = (format->traits & ALI_FORMAT_PLAIN_NAMES) != 0;

  if (*wanted == '\0' || (is_plain && !g_unichar_isalpha (g_utf8_get_char (wanted))))
    g_string_append (stem, "f_");
  for (const char *at = wanted; *at != '\0'; at = g_utf8_next_char (at))
    g_string_append_unichar (stem, !is_plain || g_unichar_isalnum (g_utf8_get_char (at)) ? g_utf8_get_char (at) : '_');
  if (format->id == ALI_FORMAT_SHAPEFILE)
    g_strdelimit (stem->str, ":", '_');
  for (guint number = 0;; number++)
    {
      g_autoptr (GString) name = g_string_new (stem->str);
      g_autofree char *suffix =
          max_bytes < G_MAXUINT && number > 0 ? g_strdup_printf ("_%u", number) : g_strnfill (number, '_');

      cut_name (name, max_bytes - strlen (suffix));
      if (format->traits & ALI_FORMAT_TRIMS_TEXT)
        g_string_truncate (name, strlen (g_strchomp (name->str)));
      g_string_append (name, suffix);
      if (g_hash_table_add (taken, format->traits & ALI_FORMAT_EXACT_NAMES ? g_strdup (name->str)
                                                                           : g_ascii_strdown (name->str, -1)))
        return g_strdup (name->str);
    }
}

/* The format's own columns, elements and keywords. */
static GHashTable *
reserved_names_new (const AliExportPlan *plan)
{
  static const char *const reserved[ALI_N_FORMATS] = {
    [ALI_FORMAT_GML] = "fid gml_id geometryproperty boundedby",
    [ALI_FORMAT_GEODATABASE] =
        "objectid shape add alter and as asc between by column create date delete desc drop "
        "exists for from in insert into is like not null or order select set table update values where",
    [ALI_FORMAT_GPX] = "ele time magvar geoidheight sat hdop vdop pdop ageofdgpsdata dgpsid number fix",
    [ALI_FORMAT_KML] = "timestamp begin end altitudemode tessellate extrude visibility draworder icon",
  };
  GHashTable *taken = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, NULL);
  g_auto (GStrv) names = g_strsplit (reserved[plan->format->id] != NULL ? reserved[plan->format->id] : "", " ", -1);

  for (guint i = 0; names[i] != NULL; i++)
    g_hash_table_add (taken, g_strdup (names[i]));
  for (guint i = 0; i < 2 && plan->position[i] != NULL; i++)
    g_hash_table_add (taken, g_ascii_strdown (plan->position[i], -1));
  return taken;
}

static void
tell_of_fate (AliExportPlan *plan, Fate fate, const GArray *fates)
{
  g_autoptr (GString) sentence = g_string_new (_ (sentences[fate])), names = g_string_new (NULL);
  guint count = 0;

  for (guint i = 0, n_written = 0; i < fates->len; i++)
    {
      guint found = g_array_index (fates, guint, i);

      n_written += found != 1 << DROPPED && found != 1 << N_FATES;
      if (!(found >> fate & 1) || count++ > MAX_LISTED_NAMES)
        continue;
      g_string_append_printf (names, "%s%s", count > 1 ? ", " : "",
                              count > MAX_LISTED_NAMES ? "…" : ali_table_field (plan->content.table, i)->name);
      if (fate == RENAMED && count <= MAX_LISTED_NAMES)
        g_string_append_printf (names, " → %s", ali_export_plan_field (plan, n_written - 1)->field.name);
    }
  g_string_replace (sentence, "%s", names->str, 1);
  if (count > 0)
    ali_export_plan_tell (fate >= FIRST_LOSS ? plan->losses : plan->changes, "%s", sentence->str);
}

void
ali_export_plan_add_fields (AliExportPlan *self)
{
  g_autoptr (GHashTable) taken = reserved_names_new (self);
  g_autoptr (GArray) fates = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < ali_table_n_columns (self->content.table); i++)
    {
      const AliField *field = ali_table_field (self->content.table, i);
      AliExportField planned = { ali_table_column (self->content.table, i), *field };
      /* A drawing has one thing like a field, and a table gets its position anew. */
      guint found = self->format->traits & ALI_FORMAT_NO_FIELDS && g_ascii_strcasecmp (field->name, "Layer") != 0
                        ? 1 << DROPPED
                    : field->axis != ALI_AXIS_NONE && self->position[0] != NULL ? 1 << N_FATES
                                                                                : 0;

      if (found == 0)
        {
          found = choose_type (self, &planned);
          planned.field.name = is_of_waypoint (self, &planned.field) ? g_strdup (field->name)
                                                                     : take_name (taken, self->format, field->name);
          found |= !g_str_equal (planned.field.name, field->name) << RENAMED;
          g_array_append_val (self->fields, planned);
        }
      g_array_append_val (fates, found);
    }
  if (self->format->id == ALI_FORMAT_GEOPACKAGE && !self->keeps_ids && !self->content.keeps_definition)
    g_array_append_vals (self->fields, &(AliExportField){ NULL, { take_name (taken, self->format, "source_fid") } }, 1);
  for (Fate fate = 0; fate < N_FATES; fate++)
    tell_of_fate (self, fate, fates);
}
