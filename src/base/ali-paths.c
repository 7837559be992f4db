#include "base/ali-paths.h"

char *
ali_find_data (const char *installed, const char *built)
{
  g_autofree char *program = g_file_read_link ("/proc/self/exe", NULL);
  g_autofree char *root = g_canonicalize_filename ("../..", program);
  g_autofree char *build_file = g_build_filename (root, "build.ninja", NULL);

  return g_build_filename (root, g_file_test (build_file, G_FILE_TEST_EXISTS) ? built : installed, NULL);
}

/* The portal has a folder for each grant, which holds the one file or folder that was granted. */
gboolean
ali_is_lone_document (const char *path)
{
  g_autofree char *portal = g_build_filename (g_get_user_runtime_dir (), "doc", NULL);
  g_autofree char *above_grant = g_canonicalize_filename ("../..", path);

  return (g_str_equal (above_grant, portal) || g_str_equal (above_grant, "/run/flatpak/doc")) &&
         !g_file_test (path, G_FILE_TEST_IS_DIR);
}

gboolean
ali_path_has_ending (const char *path, const char *ending)
{
  const char *dot = strrchr (path, '.');

  return dot != NULL && g_ascii_strcasecmp (dot, ending) == 0;
}
