/* Commands that do what the attribute table does. */

#include "script/ali-script-private.h"

#include "app/ali-cells.h"
#include "map/ali-row-list.h"
#include "table/ali-summary.h"

#define WHICH_ROWS "[--selected] [--shown] [--visible] [--edited] [--search TEXT]"
#define WHICH_PAGE WHICH_ROWS " [--sort FIELD] [--descending] [--start N] [--count N]"

/* Leaves *@column alone if @name is NULL. */
static gboolean
find_column (AliFeatureLayer *layer, const char *name, AliColumn **column, GError **error)
{
  return name == NULL || (*column = ali_table_find (ali_feature_layer_get_table (layer), name, error)) != NULL;
}

static AliRowList *
list_rows (AliScript *script, AliFeatureLayer *layer, const AliArguments *arguments, GError **error)
{
  static const char *const flags[] = { [ALI_ROWS_SHOWN] = "--shown",
                                       [ALI_ROWS_SELECTED] = "--selected",
                                       [ALI_ROWS_VISIBLE] = "--visible",
                                       [ALI_ROWS_EDITED] = "--edited" };
  AliRowQuery query = { ALI_ROWS_ALL, ali_camera_get_extent (ali_map_get_camera (script->map)),
                        ali_arguments_option (arguments, "--search"),
                        .descending = ali_arguments_option (arguments, "--descending") != NULL };

  for (AliRowMode mode = 0; mode < G_N_ELEMENTS (flags); mode++)
    if (ali_arguments_option (arguments, flags[mode]) != NULL)
      {
        if (query.mode != ALI_ROWS_ALL)
          return ali_fail_null (error, ALI_ERROR_INVALID, _ ("Give either %s or %s."), flags[query.mode], flags[mode]);
        query.mode = mode;
      }
  if (!find_column (layer, ali_arguments_option (arguments, "--sort"), &query.sort, error))
    return NULL;
  if (query.descending && query.sort == NULL)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("--descending needs --sort."));
  return ali_row_list_new (layer, &query);
}

/* The words from @first_field on name the columns, and none means all. Replies with the total. */
static gboolean
read_cells (AliScript *script, const AliArguments *arguments, guint first_field, AliCells *cells, GError **error)
{
  g_autoptr (AliRowList) list = NULL;
  guint32 start = 0, count = G_MAXUINT32;
  AliColumn *column = NULL;

  cells->layer = ali_script_get_features (script, error);
  if (cells->layer != NULL &&
      ali_parse_count (ali_arguments_option (arguments, "--start"), 0, G_MAXUINT32, &start, error) &&
      ali_parse_count (ali_arguments_option (arguments, "--count"), 0, G_MAXUINT32, &count, error))
    list = list_rows (script, cells->layer, arguments, error);
  if (list == NULL)
    return FALSE;
  cells->rows = ali_row_list_slice (list, start, count);
  cells->columns = g_ptr_array_new ();
  for (guint i = first_field; i < arguments->words->len; i++)
    {
      if (!find_column (cells->layer, ali_arguments_word (arguments, i), &column, error))
        return FALSE;
      if (g_ptr_array_find (cells->columns, column, NULL))
        return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is named twice."), ali_arguments_word (arguments, i));
      g_ptr_array_add (cells->columns, column);
    }
  if (column == NULL)
    g_ptr_array_extend (cells->columns, ali_feature_layer_get_table (cells->layer)->columns, NULL, NULL);
  ali_json_add (script->reply, "total", ALI_INTEGER (ali_row_list_count (list)));
  return TRUE;
}

static gboolean
show_rows (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_auto (AliCells) cells = { 0 };

  if (!read_cells (script, arguments, 0, &cells, error))
    return FALSE;
  ali_json_open (script->reply, "rows", '[');
  for (guint i = 0; i < cells.rows->len; i++)
    {
      ali_json_open (script->reply, NULL, '{');
      ali_script_describe_row (script->reply, cells.layer, ali_row_nth (cells.rows, i));
      ali_json_close (script->reply, '}');
    }
  ali_json_close (script->reply, ']');
  return TRUE;
}

static gboolean
copy_cells (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_auto (AliCells) cells = { 0 };
  g_autofree char *text = NULL;

  if (read_cells (script, arguments, 0, &cells, error))
    text = ali_cells_to_text (&cells, ali_arguments_option (arguments, "--names") != NULL, error);
  ali_json_add_text (script->reply, "text", text);
  return text != NULL;
}

static gboolean
paste_cells (AliScript *script, const AliArguments *arguments, GError **error)
{
  g_autoptr (GString) text = g_string_new (NULL);
  g_auto (AliCells) cells = { 0 };

  /* A command is one line. g_strcompress() would also eat the backslashes of a path. */
  for (const char *at = ali_arguments_word (arguments, 0); *at != '\0'; at++)
    if (at[0] == '\\' && at[1] != '\0' && strchr ("tn\\", at[1]) != NULL)
      {
        at++;
        g_string_append_c (text, *at == 't' ? '\t' : *at == 'n' ? '\n' : '\\');
      }
    else
      g_string_append_c (text, *at);
  return read_cells (script, arguments, 1, &cells, error) && ali_cells_paste (&cells, script->editor, text->str, error);
}

static void
describe_totals (GString *reply, const AliTotals *totals)
{
  ali_json_add (reply, "count", ALI_INTEGER (totals->count));
  ali_json_add (reply, "nulls", ALI_INTEGER (totals->n_null));
  ali_json_add (reply, "sum", ali_totals_get_sum (totals));
  ali_json_add (reply, "minimum", totals->minimum);
  ali_json_add (reply, "mean", ali_totals_get_mean (totals));
  ali_json_add (reply, "maximum", totals->maximum);
}

static void
describe_bar (GString *reply, const AliSummary *summary, guint index)
{
  g_autofree char *condition = ali_summary_get_condition (summary, index, index);
  const AliBar *bar = ali_summary_bar (summary, index);

  ali_json_open (reply, NULL, '{');
  if (summary->is_histogram)
    {
      ali_json_add (reply, "from", ALI_REAL (bar->from));
      ali_json_add (reply, "to", ALI_REAL (bar->to));
    }
  else
    ali_json_add (reply, "value", bar->value);
  ali_json_add (reply, "rows", ALI_INTEGER (bar->n_rows));
  ali_json_add_text (reply, "condition", condition);
  if (summary->by != NULL)
    describe_totals (reply, &bar->totals);
  ali_json_close (reply, '}');
}

static gboolean
summarize (AliScript *script, const AliArguments *arguments, GError **error)
{
  AliFeatureLayer *layer = ali_script_get_features (script, error);
  g_autoptr (AliSummary) summary = NULL;
  g_autoptr (AliRowList) list = NULL;
  AliColumn *column = NULL, *by = NULL;

  if (layer != NULL && find_column (layer, ali_arguments_word (arguments, 0), &column, error) &&
      find_column (layer, ali_arguments_option (arguments, "--by"), &by, error))
    list = list_rows (script, layer, arguments, error);
  if (list == NULL)
    return FALSE;
  summary = ali_summary_new (column, by, ali_row_list_get_rows (list));
  describe_totals (script->reply, &summary->totals);
  ali_json_add (script->reply, "uniform", ALI_BOOLEAN (ali_totals_is_uniform (&summary->totals)));
  if (!summary->is_histogram)
    ali_json_add (script->reply, "groups", summary->is_partial ? ALI_NULL : ALI_INTEGER (summary->n_groups));
  ali_json_open (script->reply, "bars", '[');
  for (guint i = 0; i < summary->bars->len; i++)
    describe_bar (script->reply, summary, i);
  ali_json_close (script->reply, ']');
  return TRUE;
}

const AliScriptCommand ali_table_commands[] = {
  { "rows", WHICH_PAGE, show_rows },
  { "copy-cells", "[FIELD…] [--names] " WHICH_PAGE, copy_cells },
  { "paste-cells", "TEXT [FIELD…] " WHICH_PAGE, paste_cells },
  { "summary", "FIELD [--by FIELD] " WHICH_ROWS, summarize },
  { NULL },
};
