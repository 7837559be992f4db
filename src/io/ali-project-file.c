#include "io/ali-project-file.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-error.h"
#include "base/ali-paths.h"
#include "io/ali-project-path.h"

constexpr int MAX_MEGABYTES = 64;

gboolean
ali_is_project (const char *path)
{
  return ali_path_has_ending (path, ALI_PROJECT_ENDING);
}

static void
clear_layer (gpointer data)
{
  AliProjectLayer *layer = data;

  g_free (layer->name);
  g_free (layer->stored_name);
  g_clear_pointer (&layer->request, ali_open_request_free);
  g_clear_pointer (&layer->look, g_key_file_unref);
}

static void
clear_group (gpointer group)
{
  g_free (((AliProjectGroup *) group)->name);
}

AliProjectFile *
ali_project_file_new (void)
{
  AliProjectFile self = { .layers = g_array_new (FALSE, TRUE, sizeof (AliProjectLayer)),
                          .groups = g_array_new (FALSE, TRUE, sizeof (AliProjectGroup)),
                          .bookmarks = ali_bookmark_array_new () };

  g_array_set_clear_func (self.layers, clear_layer);
  g_array_set_clear_func (self.groups, clear_group);
  return g_memdup2 (&self, sizeof self);
}

void
ali_project_file_free (AliProjectFile *self)
{
  g_clear_pointer (&self->crs, ali_crs_unref);
  ali_view_clear (&self->view);
  g_array_unref (self->layers);
  g_array_unref (self->groups);
  g_array_unref (self->bookmarks);
  g_free (self->checksum);
  g_free (self);
}

static char *
read_text (const char *path, gsize *size, GError **error)
{
  GStatBuf status;
  char *text = NULL;

  if (g_stat (path, &status) != 0 || g_access (path, R_OK) != 0)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno));
  if (!S_ISREG (status.st_mode))
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not a file."));
  if (status.st_size > MAX_MEGABYTES << 20)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("A project has at most %d MB."), MAX_MEGABYTES);
  g_file_get_contents (path, &text, size, error);
  return text;
}

static char *
sum_up (const char *text, gsize size)
{
  return g_compute_checksum_for_data (G_CHECKSUM_SHA1, (const guchar *) text, size);
}

/* A link to a project leaves the layers where they are. */
static char *
find_folder (const char *path)
{
  g_autofree char *real = g_file_test (path, G_FILE_TEST_IS_SYMLINK) ? ali_path_resolve (path) : g_strdup (path);

  return g_path_get_dirname (real);
}

AliProjectFile *
ali_project_file_read (const char *path, GError **error)
{
  gsize size = 0;
  g_autofree char *folder = find_folder (path), *text = read_text (path, &size, error);
  AliProjectFile *self;

  if (text != NULL && ali_is_lone_document (path))
    return ali_fail_null (error, ALI_ERROR_REFUSED,
                          _ ("The sandbox hides the files beside it. Reach it through its folder."));
  self = text != NULL ? ali_project_file_parse (text, size, folder, error) : NULL;
  if (self != NULL)
    self->checksum = sum_up (text, size);
  return self;
}

static gboolean
check_unchanged (const AliProjectFile *self, const char *path, GError **error)
{
  gsize size = 0;
  g_autofree char *text = self->checksum != NULL ? read_text (path, &size, NULL) : NULL;
  g_autofree char *checksum = text != NULL ? sum_up (text, size) : NULL;

  if (self->checksum == NULL)
    return ali_fail (error, ALI_ERROR_EXISTS, _ ("There is such a file already."));
  return g_strcmp0 (checksum, self->checksum) == 0 ||
         ali_fail (error, ALI_ERROR_EXISTS, _ ("Another program has changed its file."));
}

gboolean
ali_project_file_write (AliProjectFile *self, const char *path, gboolean replaces, GError **error)
{
  g_autofree char *real = ali_path_resolve (path), *folder = find_folder (path);
  g_autofree char *text = ali_project_file_spell (self, folder);
  GStatBuf old;
  gboolean exists = g_stat (real, &old) == 0;

  if (strlen (text) > MAX_MEGABYTES << 20)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A project has at most %d MB."), MAX_MEGABYTES);
  if (exists && !S_ISREG (old.st_mode))
    return ali_fail (error, ALI_ERROR_UNWRITABLE, _ ("It is not a file."));
  if (exists && !replaces && !check_unchanged (self, real, error))
    return FALSE;
  if (g_access (folder, W_OK) != 0 || (exists && g_access (real, W_OK) != 0))
    return ali_fail_to_write (error);
  if (!g_file_set_contents_full (real, text, -1, G_FILE_SET_CONTENTS_CONSISTENT | G_FILE_SET_CONTENTS_DURABLE,
                                 exists ? (int) (old.st_mode & 0777) : 0666, error))
    return FALSE;
  /* The umask has had its say. */
  if (exists)
    g_chmod (real, old.st_mode & 0777);
  g_free (self->checksum);
  self->checksum = sum_up (text, strlen (text));
  return TRUE;
}
