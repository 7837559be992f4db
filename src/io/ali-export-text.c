/* The formats that GDAL would round the numbers of. */

#include "io/ali-export.h"

#include "io/ali-geojson.h"
#include "io/ali-output.h"
#include "table/ali-csv.h"
#include "table/ali-json.h"

/* Appends a row. */
typedef void (*RowFunc) (const AliExportPlan *plan, guint32 row, AliWkb wkb, GString *text);

static gboolean
write_rows (const AliExportPlan *plan, const char *path, const char *const frame[3], RowFunc func, GError **error)
{
  g_autoptr (AliOutput) output = ali_output_new (path, NULL);
  g_autoptr (GString) text = g_string_new (NULL);
  guint32 count = 0;

  ali_output_write (output, frame[0], strlen (frame[0]));
  ALI_BITSET_FOREACH (row, plan->content.present)
    {
      g_autoptr (GBytes) wkb = ali_export_plan_get_geometry (plan, row, error);

      if (wkb == NULL || !ali_progress_step (plan->content.progress, count, plan->content.present->count, error))
        return FALSE;
      if (count++ > 0)
        ali_output_write (output, frame[1], strlen (frame[1]));
      func (plan, row, ali_wkb_from_bytes (wkb), g_string_truncate (text, 0));
      ali_output_add (output, ali_span_of (text));
    }
  ali_output_write (output, frame[2], strlen (frame[2]));
  return ali_output_finish (output, error);
}

/* Beside a field called "id", readers would take the one for the other. */
static void
add_feature (const AliExportPlan *plan, guint32 row, AliWkb wkb, GString *json)
{
  gint64 fid = ali_geometry_store_get_fid (plan->content.store, row);

  ali_geojson_add_feature (
      json, plan->keeps_ids && ali_table_find_exact (plan->content.table, "id") == NULL ? ALI_INTEGER (fid) : ALI_NULL,
      plan->content.table, row, wkb);
}

gboolean
ali_export_geojson (const AliExportPlan *plan, const char *path, GError **error)
{
  const char *code = plan->crs != NULL ? ali_crs_get_code (plan->crs) : NULL;
  g_autoptr (GString) head = g_string_new ("{");

  ali_json_add_text (head, "type", "FeatureCollection");
  ali_json_add_text (head, "name", plan->content.name);
  /* As the standard of 2008 has it, which GIS programs still read. */
  if (code != NULL && !g_str_equal (code, "EPSG:4326"))
    {
      g_autoptr (GString) name = g_string_new (code);

      g_string_replace (name, ":", "::", 1);
      ali_json_open (head, "crs", '{');
      ali_json_add_text (head, "type", "name");
      ali_json_open (head, "properties", '{');
      ali_json_add_text (head, "name", g_string_prepend (name, "urn:ogc:def:crs:")->str);
      g_string_append (head, "}}");
    }
  ali_json_open (head, "features", '[');
  return write_rows (plan, path, (const char *[]){ g_string_append_c (head, '\n')->str, ",\n", "\n]}\n" }, add_feature,
                     error);
}

/* @row is G_MAXUINT32 for the header. */
static void
add_record (const AliExportPlan *plan, guint32 row, AliWkb wkb, GString *record)
{
  for (guint i = 0; i < plan->fields->len; i++)
    {
      const AliExportField *field = ali_export_plan_field (plan, i);

      ali_csv_append_guarded (
          record, row == G_MAXUINT32 ? ALI_TEXT (field->field.name) : ali_column_get (field->column, row), ',');
      g_string_append_c (record, ',');
    }
  for (guint i = 0; i < 2 && plan->position[i] != NULL; i++)
    {
      g_autofree char *text = NULL;

      ali_csv_append_guarded (record,
                              row == G_MAXUINT32 ? ALI_TEXT (plan->position[i])
                                                 : ali_export_plan_get_position (plan, row, i, wkb, &text),
                              ',');
      g_string_append_c (record, ',');
    }
  g_string_append (g_string_truncate (record, MAX (record->len, 1) - 1), "\r\n");
}

gboolean
ali_export_csv (const AliExportPlan *plan, const char *path, GError **error)
{
  g_autoptr (GString) header = g_string_new (NULL);

  add_record (plan, G_MAXUINT32, (AliWkb){ 0 }, header);
  /* Without the mark, Excel takes it for the system's code page. */
  return write_rows (plan, path, (const char *[]){ g_string_prepend (header, ALI_BYTE_ORDER_MARK)->str, "", "" },
                     add_record, error);
}
