/* Gets the text of a table out of its file. Any thread. */

#pragma once

#include <glib.h>

typedef enum
{
  ALI_TABLE_FILE_NONE,
  ALI_TABLE_FILE_TEXT,
  ALI_TABLE_FILE_WORKBOOK,
} AliTableFile;

/* By the ending of its name. */
AliTableFile ali_path_get_table_file (const char *path);

/* The file as UTF-8, with any byte order mark. *@encoding is NULL for UTF-8, and a mark overrides it. Free with
 * g_free(). */
char *ali_read_text_file (const char *path, const char **encoding, GError **error);

/* Appends the name of each sheet that is not empty to @names, and its cells, set apart by tabs, to @texts. */
gboolean ali_read_workbook (const char *path, GPtrArray *names, GPtrArray *texts, GError **error);
