#include "io/ali-dbase.h"

#include <glib/gi18n.h>

constexpr int MAX_WIDTH = 254;
constexpr int MAX_NAME_BYTES = 10;
constexpr int MAX_DECIMALS = 40;
constexpr int MAX_INTEGER_WIDTH = 18; /* readers take a wider field for real numbers */
constexpr int END_OF_FIELDS = 0x0d;
constexpr int END_OF_FILE = 0x1a;

typedef struct
{
  guint8 version, date[3];
  guint32 n_records;
  guint16 header_size, record_size;
  guint8 rest[20]; /* the code page is among these */
} Header;

typedef struct
{
  char name[MAX_NAME_BYTES + 1], type;
  guint8 reserved[4], width, decimals, rest[14];
} Descriptor;

static_assert (sizeof (Header) == 32 && sizeof (Descriptor) == 32);

typedef struct
{
  Descriptor descriptor;
  const AliFieldPlan *plan;
  guint old_start, old_width; /* the width is 0 for a new field */
} Field;

typedef struct
{
  const AliRewrite *rewrite;
  Header old;
  const guint8 *records;
  GArray *fields;
} Table;

static char *
encode_text (const AliRewritable *file, const char *text)
{
  return file->encoding == NULL || g_str_is_ascii (text)
             ? g_strdup (text)
             : g_convert (text, -1, file->encoding, "UTF-8", NULL, NULL, NULL);
}

/* With the field's decimals or, where those would round it, as many more as it takes. */
static char *
encode_real (Descriptor *descriptor, double real)
{
  char text[MAX_WIDTH + 1], format[8];

  for (int decimals = descriptor->decimals; decimals <= MAX_DECIMALS; decimals++)
    {
      g_snprintf (format, sizeof format, "%%.%df", decimals);
      if (g_ascii_strtod (g_ascii_formatd (text, sizeof text, format, real), NULL) == real && isfinite (real))
        {
          descriptor->decimals = decimals;
          return g_strdup (text);
        }
    }
  return NULL;
}

/* Returns NULL if it cannot be written at all. */
static char *
encode (const Table *table, Descriptor *descriptor, AliValue value)
{
  g_autoptr (GString) date = NULL;

  if (value.type == ALI_VALUE_NULL)
    return g_strdup (descriptor->type == 'D' ? "00000000" : descriptor->type == 'L' ? "?" : "");
  if (value.type == ALI_VALUE_REAL)
    return encode_real (descriptor, value.as.real);
  if (value.type == ALI_VALUE_BOOLEAN && descriptor->type == 'L')
    return g_strdup (value.as.integer ? "T" : "F");
  if (value.type != ALI_VALUE_TEXT)
    return g_strdup_printf ("%" G_GINT64_FORMAT, value.as.integer);
  if (descriptor->type != 'D')
    return encode_text (table->rewrite->file, value.as.text);
  date = g_string_new (value.as.text);
  g_string_replace (date, "-", "", 0);
  return g_strdup (date->str);
}

static gboolean
is_copied (const Table *table, const Field *field, guint32 row)
{
  return ali_row_is_stored (table->rewrite->content, row) && ali_field_plan_keeps (field->plan, row);
}

static const Descriptor new_descriptors[] = { [ALI_FIELD_INTEGER] = { .type = 'N', .width = MAX_INTEGER_WIDTH },
                                              [ALI_FIELD_REAL] = { .type = 'N', .width = 24, .decimals = 6 },
                                              [ALI_FIELD_TEXT] = { .type = 'C', .width = 80 },
                                              [ALI_FIELD_BOOLEAN] = { .type = 'N', .width = 1 },
                                              [ALI_FIELD_DATE] = { .type = 'D', .width = 8 } };

gboolean
ali_dbase_check_field (const AliRewritable *file, const AliField *field, GError **error)
{
  g_autofree char *name = encode_text (file, field->name);

  if (field->type >= G_N_ELEMENTS (new_descriptors))
    return ali_fail (
        error, ALI_ERROR_UNFIT,
        _ ("A Shapefile has no type for the times in the field “%s”. Save the layer as a GeoPackage to use it."),
        field->name);
  return (name != NULL && strlen (name) <= MAX_NAME_BYTES && !g_ascii_isspace (name[strlen (name) - 1])) ||
         ali_fail (
             error, ALI_ERROR_UNFIT,
             _ ("A Shapefile’s field names have at most 10 bytes, which rules out “%s”. Save the layer as a GeoPackage to use it."),
             field->name);
}

const char *
ali_dbase_object_to_value (const AliRewritable *file, AliValue value)
{
  g_autofree char *text = NULL;

  if (value.type == ALI_VALUE_INTEGER &&
      (value.as.integer >= 1000000000000000000 || value.as.integer <= -100000000000000000))
    return _ ("a Shapefile’s integers have at most 18 characters");
  if (value.type != ALI_VALUE_TEXT)
    return NULL;
  if (value.as.text[0] == '\0' || value.as.text[0] == ' ' || g_str_has_suffix (value.as.text, " "))
    return _ ("a Shapefile keeps neither empty text nor spaces at its ends");
  text = strlen (value.as.text) > MAX_WIDTH / 4 ? encode_text (file, value.as.text) : NULL;
  return text != NULL && strlen (text) > MAX_WIDTH ? _ ("a Shapefile’s text has at most 254 bytes") : NULL;
}

static gboolean
list_fields (Table *table, const Descriptor *old, GError **error)
{
  for (guint i = 0; i < table->rewrite->fields->len; i++)
    {
      Field field = { .plan = ali_rewrite_field (table->rewrite, i) };
      const AliField *wanted = ali_column_get_field (field.plan->column);
      gboolean is_named_anew = field.plan->stored < 0 || field.plan->old_name != NULL;
      g_autofree char *name = encode_text (table->rewrite->file, wanted->name);

      if (is_named_anew && !ali_dbase_check_field (table->rewrite->file, wanted, error))
        return FALSE;
      field.descriptor = field.plan->stored >= 0 ? old[field.plan->stored] : new_descriptors[wanted->type];
      field.old_width = field.plan->stored >= 0 ? field.descriptor.width : 0;
      field.old_start = 1;
      for (int j = 0; j < field.plan->stored; j++)
        field.old_start += old[j].width;
      if (is_named_anew)
        memcpy (memset (field.descriptor.name, 0, sizeof field.descriptor.name), name, strlen (name));
      g_array_append_val (table->fields, field);
    }
  return TRUE;
}

/* A number's decimals can grow with a later row, so this goes on until nothing widens. */
static gboolean
widen (const Table *table, Field *field, const AliBitset *rows, GError **error)
{
  Descriptor before = { 0 };

  while (before.width != field->descriptor.width || before.decimals != field->descriptor.decimals)
    {
      before = field->descriptor;
      ALI_BITSET_FOREACH (row, rows)
        {
          g_autofree char *text = is_copied (table, field, row)
                                      ? g_strdup ("")
                                      : encode (table, &field->descriptor, ali_column_get (field->plan->column, row));

          if (text == NULL || strlen (text) > MAX_WIDTH)
            return ali_fail_for_cell (table->rewrite->content, field->plan->column, row, error);
          field->descriptor.width = MAX (field->descriptor.width, strlen (text));
        }
    }
  return TRUE;
}

static void
fill_record (const Table *table, guint32 row, GString *record)
{
  const AliVectorContent *content = table->rewrite->content;

  g_string_assign (record, " ");
  for (guint i = 0; i < table->fields->len; i++)
    {
      Field field = g_array_index (table->fields, Field, i);
      g_autofree char *text = is_copied (table, &field, row)
                                  ? NULL
                                  : encode (table, &field.descriptor, ali_column_get (field.plan->column, row));
      const char *bytes = text != NULL ? text
                                       : (const char *) table->records +
                                             ali_geometry_store_get_fid (content->store, row) * table->old.record_size +
                                             field.old_start;
      gsize size = text != NULL ? strlen (text) : field.old_width, start = record->len;

      memset (g_string_set_size (record, start + field.descriptor.width)->str + start, ' ', field.descriptor.width);
      memcpy (record->str + start + (field.descriptor.type == 'C' ? 0 : field.descriptor.width - size), bytes, size);
    }
}

static gboolean
write_table (const Table *table, const char *path, GError **error)
{
  const AliBitset *present = table->rewrite->content->present;
  g_autoptr (GDateTime) now = g_date_time_new_now_local ();
  g_autoptr (AliOutput) output = ali_output_new (path, NULL);
  g_autoptr (GString) bytes = g_string_set_size (g_string_new (NULL), sizeof (Header));
  Header header = table->old;
  gsize record_size = 1;

  for (guint i = 0; i < table->fields->len; i++)
    {
      g_string_append_len (bytes, (const char *) &g_array_index (table->fields, Field, i).descriptor,
                           sizeof (Descriptor));
      record_size += g_array_index (table->fields, Field, i).descriptor.width;
    }
  memcpy (
      header.date,
      (guint8[]){ g_date_time_get_year (now) - 1900, g_date_time_get_month (now), g_date_time_get_day_of_month (now) },
      sizeof header.date);
  header.n_records = present->count;
  header.header_size = g_string_append_c (bytes, END_OF_FIELDS)->len;
  header.record_size = record_size;
  memcpy (bytes->str, &header, sizeof header);
  ali_output_add (output, ali_span_of (bytes));
  ALI_BITSET_FOREACH (row, present)
    {
      if (!ali_progress_step (table->rewrite->content->progress, row, present->size, error))
        return FALSE;
      fill_record (table, row, bytes);
      ali_output_add (output, ali_span_of (bytes));
    }
  ali_output_write (output, &(guint8){ END_OF_FILE }, 1);
  return ali_output_finish (output, error);
}

/* Whether all that will be copied is there, and nothing else is: a field that GDAL passed over, or a wider one than a
 * byte can say, would be lost. */
static gboolean
is_understood (const Table *table, const Descriptor *descriptors, gsize size, guint32 n_records)
{
  guint n_fields = ali_table_n_columns (table->rewrite->content->unsaved->fields), width = 1;

  if (table->old.n_records != n_records || table->old.header_size <= sizeof (Header) + n_fields * sizeof (Descriptor) ||
      table->old.header_size + (gsize) n_records * table->old.record_size > size)
    return FALSE;
  for (guint i = 0; i < n_fields; i++)
    width += descriptors[i].width;
  return width == table->old.record_size;
}

gboolean
ali_dbase_write (const AliRewrite *rewrite, GBytes *old, guint32 n_records, const char *path, GError **error)
{
  g_autoptr (GArray) fields = g_array_new (FALSE, FALSE, sizeof (Field));
  g_autoptr (AliBitset) edited = ali_bitset_copy (rewrite->edited);
  Table table = { rewrite, .fields = fields };
  gsize size;
  const guint8 *data = g_bytes_get_data (old, &size);

  if (size > sizeof (Header))
    memcpy (&table.old, data, sizeof (Header));
  if (size <= sizeof (Header) ||
      !is_understood (&table, (const Descriptor *) (data + sizeof (Header)), size, n_records))
    return ali_fail_as_not_understood (error);
  table.records = data + table.old.header_size;
  ali_bitset_intersect (edited, rewrite->content->present);
  if (!list_fields (&table, (const Descriptor *) (data + sizeof (Header)), error))
    return FALSE;
  for (guint i = 0; i < fields->len; i++)
    if (!widen (&table, &g_array_index (fields, Field, i),
                g_array_index (fields, Field, i).old_width > 0 ? edited : rewrite->content->present, error))
      return FALSE;
  return write_table (&table, path, error);
}
