#include "io/ali-project-path.h"

#include <glib/gi18n.h>
#include <stdlib.h>

#include "base/ali-error.h"

/* Of ASCII, a path keeps all but percent signs and control characters. */
#define KEPT " !\"#$&'()*+,/:;<=>?@[\\]^`{|}"

char *
ali_path_resolve (const char *path)
{
  char *real = realpath (path, NULL), *copy = g_strdup (real != NULL ? real : path);

  free (real);
  return copy;
}

/* The length of the folders that both begin with, without the last slash. */
static gsize
measure_common (const char *path, const char *folder)
{
  gsize common = 0;

  for (gsize i = 1; i <= strlen (folder) && path[i - 1] == folder[i - 1]; i++)
    if ((path[i] == '/' || path[i] == '\0') && (folder[i] == '/' || folder[i] == '\0'))
      common = i;
  return common;
}

char *
ali_path_make_relative (const char *path, const char *folder)
{
  gsize common = measure_common (path, folder);
  GString *way = g_string_new (NULL);

  for (const char *rest = folder + common; *rest != '\0'; rest++)
    if (*rest == '/' && rest[1] != '\0')
      g_string_append (way, "../");
  g_string_append (way, path[common] != '\0' ? path + common + 1 : ".");
  return g_string_free (way, FALSE);
}

/* Such as "https:" or "PG:". */
static gboolean
has_scheme (const char *text)
{
  return text[strcspn (text, ":/")] == ':';
}

/* The way up leads out of the folder as it is on the disk, whatever link it was reached through. */
static char *
find_way (const char *path, const char *folder)
{
  g_autofree char *parent = g_path_get_dirname (path), *name = g_path_get_basename (path);
  g_autofree char *real_parent = ali_path_resolve (parent), *real_folder = ali_path_resolve (folder);
  g_autofree char *real = g_build_filename (real_parent, name, NULL);

  if (measure_common (path, folder) == strlen (folder))
    return ali_path_make_relative (path, folder);
  return measure_common (real, real_folder) > 0 ? ali_path_make_relative (real, real_folder) : g_strdup (path);
}

char *
ali_project_path_spell (const char *path, const char *folder)
{
  g_autofree char *way = folder != NULL ? find_way (path, folder) : g_strdup (path);
  g_autofree char *escaped = g_uri_escape_string (way, KEPT, TRUE);

  return g_strconcat (has_scheme (way) ? "./" : "", escaped, NULL);
}

char *
ali_project_path_read (const char *text, const char *folder, GError **error)
{
  g_autofree char *unescaped = g_uri_unescape_string (text, NULL), *real_folder = ali_path_resolve (folder);
  const char *way = unescaped != NULL ? unescaped : text;
  g_autofree char *path = g_canonicalize_filename (way, g_str_has_prefix (way, "../") ? real_folder : folder);

  /* GDAL takes what begins with /vsi for an archive, a stream or a server. */
  if (way[0] == '\0' || has_scheme (way) || g_ascii_strncasecmp (path + strspn (path, "/"), "vsi", 3) == 0)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("“%s” is not a file on this computer."), text);
  return g_steal_pointer (&path);
}
