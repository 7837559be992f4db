#include "io/ali-sheet-text.h"

#include <glib/gi18n.h>

#include "base/ali-paths.h"
#include "io/ali-gdal.h"
#include "table/ali-csv.h"

AliTableFile
ali_path_get_table_file (const char *path)
{
  if (ali_path_has_ending (path, ".xlsx") || ali_path_has_ending (path, ".ods"))
    return ALI_TABLE_FILE_WORKBOOK;
  return ali_path_has_ending (path, ".csv") || ali_path_has_ending (path, ".tsv") || ali_path_has_ending (path, ".txt")
             ? ALI_TABLE_FILE_TEXT
             : ALI_TABLE_FILE_NONE;
}

char *
ali_read_text_file (const char *path, const char **encoding, GError **error)
{
  g_autofree char *bytes = NULL, *text = NULL;
  gsize size;

  if (!g_file_get_contents (path, &bytes, &size, error))
    return NULL;
  if (g_str_has_prefix (bytes, "\xff\xfe") || g_str_has_prefix (bytes, "\xfe\xff"))
    *encoding = bytes[0] == '\xff' ? "UTF-16LE" : "UTF-16BE";
  else if (ali_skip_byte_order_mark (bytes) != bytes)
    *encoding = NULL;
  text = *encoding != NULL ? g_convert (bytes, (gssize) size, "UTF-8", *encoding, NULL, &size, NULL)
                           : g_steal_pointer (&bytes);
  if (text != NULL && g_utf8_validate_len (text, size, NULL))
    return g_steal_pointer (&text);
  return ali_fail_null (error, ALI_ERROR_AMBIGUOUS,
                        _ ("Its text is not %s. Choose its encoding, such as windows-1252."),
                        *encoding != NULL ? *encoding : "UTF-8");
}

static void
append_row (GString *text, OGRFeatureH feature)
{
  for (int i = 0; i < OGR_F_GetFieldCount (feature); i++)
    {
      g_autofree char *cell = g_utf8_make_valid (OGR_F_GetFieldAsString (feature, i), -1);

      /* GDAL spells the time of a spreadsheet's own as 2024/12/31 23:59:00. */
      if (g_pattern_match_simple ("????"
                                  "/??"
                                  "/?? ??:??:??*",
                                  cell))
        g_strdelimit (cell, "/", '-');
      if (i > 0)
        g_string_append_c (text, '\t');
      ali_csv_append (text, cell[0] == ' ' || g_str_has_suffix (cell, " ") ? g_strstrip (cell) : cell, '\t', FALSE);
    }
  g_string_append_c (text, '\n');
}

static void
read_sheets (GDALDatasetH dataset, GPtrArray *names, GPtrArray *texts)
{
  for (int i = 0; i < GDALDatasetGetLayerCount (dataset); i++)
    {
      OGRLayerH sheet = GDALDatasetGetLayer (dataset, i);
      g_autoptr (GString) text = g_string_new (NULL);

      for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature (sheet)) != NULL; OGR_F_Destroy (feature))
        append_row (text, feature);
      if (text->str[strspn (text->str, "\t\n")] == '\0')
        continue;
      g_ptr_array_add (names, g_utf8_make_valid (OGR_L_GetName (sheet), -1));
      g_ptr_array_add (texts, g_string_free (g_steal_pointer (&text), FALSE));
    }
}

gboolean
ali_read_workbook (const char *path, GPtrArray *names, GPtrArray *texts, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (path, GDAL_OF_VECTOR, NULL, error);

  if (dataset == NULL)
    return FALSE;
  read_sheets (dataset, names, texts);
  return ali_gdal_trap_check (trap, TRUE, ALI_ERROR_UNREADABLE, error) &&
         (names->len > 0 || ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The file is empty.")));
}
