#pragma once

#include <glib.h>

/* A folder of the program's data, found from where the program is, so that an installation can be moved. Both names are
 * relative: to the prefix, and to the build folder. Free with g_free(). */
char *ali_find_data (const char *installed, const char *built);

/* Whether the sandbox's document portal shows this file without its folder. Then its sidecars are invisible, and so is
 * the journal that would repair it after a crash. @path is absolute. */
gboolean ali_is_lone_document (const char *path);

/* Such as ".csv", in any case. */
gboolean ali_path_has_ending (const char *path, const char *ending);
