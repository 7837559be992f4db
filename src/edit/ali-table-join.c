#include "edit/ali-table-join.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "edit/ali-field-command.h"
#include "map/ali-scratch.h"

constexpr guint32 NO_ROW = G_MAXUINT32;
constexpr guint32 SEVERAL_ROWS = G_MAXUINT32 - 1;

/* Where either side has numbers, "01001", 1001 and 1001.0 are one key. */
static AliValue
get_key (const AliColumn *column, guint32 row, gboolean as_number)
{
  AliValue key = ali_column_get (column, row);

  if (as_number && key.type == ALI_VALUE_TEXT && !ali_value_parse_number (key.as.text, &key))
    return ALI_NULL;
  if (key.type == ALI_VALUE_REAL && key.as.real == floor (key.as.real) && fabs (key.as.real) < 0x1p63)
    return ALI_INTEGER ((gint64) key.as.real);
  return key.type == ALI_VALUE_BOOLEAN ? ALI_INTEGER (key.as.integer) : key;
}

static gpointer
fail_for_repeat (const AliTableJoin *join, AliValue key, GError **error)
{
  g_autofree char *shown = ali_value_to_string (key);

  return ali_fail_null (error, ALI_ERROR_REFUSED,
                        _ ("Several rows of “%s” have the key “%s”. Filter it so that each key stands once."),
                        ali_layer_get_name (ALI_LAYER (join->other)), shown);
}

/* For each row of the layer, that of the other which passes its filter, or NO_ROW. */
static guint32 *
match (const AliTableJoin *join, guint32 *count, GError **error)
{
  const AliBitset *rows = ali_feature_layer_get_present (ALI_FEATURE_LAYER (join->layer)),
                  *others = ali_feature_layer_get_shown (ALI_FEATURE_LAYER (join->other));
  gboolean as_number = ali_value_type_is_numeric (ali_column_get_value_type (join->key)) ||
                       ali_value_type_is_numeric (ali_column_get_value_type (join->other_key));
  g_autofree AliValue *keys = g_new (AliValue, others->size + 1);
  g_autofree guint32 *matches = g_new0 (guint32, rows->size + 1);
  g_autoptr (GHashTable) places = ali_value_map_new ();

  ALI_BITSET_FOREACH (row, others)
    {
      keys[row] = get_key (join->other_key, row, as_number);
      if (keys[row].type != ALI_VALUE_NULL)
        g_hash_table_insert (places, &keys[row],
                             GUINT_TO_POINTER (g_hash_table_contains (places, &keys[row]) ? SEVERAL_ROWS : row));
    }
  *count = 0;
  for (guint32 row = 0; row < rows->size; row++)
    {
      AliValue key = ali_bitset_has (rows, row) ? get_key (join->key, row, as_number) : ALI_NULL;
      gpointer found;

      matches[row] = g_hash_table_lookup_extended (places, &key, NULL, &found) ? GPOINTER_TO_UINT (found) : NO_ROW;
      if (matches[row] == SEVERAL_ROWS)
        return fail_for_repeat (join, key, error);
      *count += matches[row] != NO_ROW;
    }
  return *count > 0
             ? g_steal_pointer (&matches)
             : ali_fail_null (error, ALI_ERROR_REFUSED, _ ("No value of “%s” is among those of “%s”."),
                              ali_column_get_field (join->key)->name, ali_column_get_field (join->other_key)->name);
}

gboolean
ali_table_join_count (const AliTableJoin *join, guint32 *count, GError **error)
{
  g_autofree guint32 *matches = match (join, count, error);

  return matches != NULL;
}

static gboolean
add_column (AliVectorLayer *layer, AliTable *table, const AliColumn *source, const guint32 *matches, GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  const AliField *field;
  AliColumn *column;

  ali_scratch_copy_field (table, ali_column_get_field (source));
  column = ali_table_column (table, ali_table_n_columns (table) - 1);
  field = ali_column_get_field (column);
  if (!ali_vector_layer_check_field (layer, field, error))
    return FALSE;
  for (guint32 row = 0; row < ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (layer)); row++)
    {
      AliValue value = matches[row] != NO_ROW ? ali_column_get (source, matches[row]) : ALI_NULL;

      if (field->type <= ALI_FIELD_TEXT && !ali_vector_layer_accept (layer, field, &value, texts, error))
        {
          g_prefix_error (error, _ ("Feature %lld of “%s”: "),
                          (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (layer), row),
                          ali_layer_get_name (ALI_LAYER (layer)));
          return FALSE;
        }
      ali_column_append (column, value);
    }
  return TRUE;
}

AliCommand *
ali_table_join_command_new (const AliTableJoin *join, const GPtrArray *columns, guint32 *count, GError **error)
{
  const GPtrArray *sources =
      columns != NULL ? columns : ali_feature_layer_get_table (ALI_FEATURE_LAYER (join->other))->columns;
  g_autoptr (AliTable) table = ali_table_copy (ali_feature_layer_get_table (ALI_FEATURE_LAYER (join->layer)));
  g_autofree guint32 *matches = match (join, count, error);
  GPtrArray *names;

  if (matches == NULL)
    return NULL;
  if (columns == NULL && sources->len < 2)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” has no fields besides its key."),
                          ali_layer_get_name (ALI_LAYER (join->other)));
  for (guint i = 0; i < sources->len; i++)
    if ((columns != NULL || sources->pdata[i] != join->other_key) &&
        !add_column (join->layer, table, sources->pdata[i], matches, error))
      return NULL;
  names = ali_table_list_names (table);
  return ali_fields_command_new (join->layer, _ ("Join Table"), g_steal_pointer (&table), names);
}
