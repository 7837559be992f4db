/* How a project spells the paths of its layers. @folder is the project's own. All of these may touch the disk. */

#pragma once

#include <glib.h>

/* @path is absolute. The text is relative, unless the two have only the root in common or @folder is NULL. */
char *ali_project_path_spell (const char *path, const char *folder);

/* An absolute path. Fails for anything but the name of a file. */
char *ali_project_path_read (const char *text, const char *folder, GError **error);

/* The way from @folder to @path, by their names alone. Both are canonical. */
char *ali_path_make_relative (const char *path, const char *folder);

/* Without links, or as it is if it does not exist. */
char *ali_path_resolve (const char *path);
