/* Keeps an editor's layers, their looks, the view and the bookmarks in a file. The layers' data and edits stay in
 * their own files. Emits "changed" when it has been opened, saved or closed. Main thread only. */

#pragma once

#include "io/ali-project-file.h"
#include "map/ali-map.h"

typedef struct _AliEditor AliEditor;

#define ALI_TYPE_PROJECT (ali_project_get_type ())
G_DECLARE_FINAL_TYPE (AliProject, ali_project, ALI, PROJECT, GObject)

/* The editor owns it. */
AliProject *ali_project_new (AliEditor *editor);

/* Both are NULL until it has a file. The name is without folder and ending. Free it with g_free(). */
const char *ali_project_get_path (AliProject *self);
char *ali_project_dup_name (AliProject *self);

/* Whether it differs from its file in more than the view, the active layer and which groups are collapsed. Without a
 * file: whether there are bookmarks, groups, duplicates or looks that the user has set. */
gboolean ali_project_has_changed (AliProject *self);

/* Empties the map. Unless @discard, it refuses while there are unsaved edits, or changes to a project with a file. */
gboolean ali_project_close (AliProject *self, gboolean discard, GError **error);

/* Closes it in the same way, but only once the file has proved sound. This finishes when every layer is drawable or
 * known to be missing, which is a warning. The path may be relative. */
void ali_project_open_async (AliProject *self, const char *path, gboolean discard, GAsyncReadyCallback callback,
                             gpointer user_data);

/* @path is NULL for its own. Scratch layers are left out, with a warning. Unless it @replaces, it fails with
 * ALI_ERROR_EXISTS for another file, or its own if another program has changed that. */
void ali_project_save_async (AliProject *self, const char *path, gboolean replaces, GAsyncReadyCallback callback,
                             gpointer user_data);

/* Finishes either. */
gboolean ali_project_finish (GAsyncResult *result, GError **error);

gboolean ali_project_is_saving (AliProject *self);

/* Whether a layer has yet to load in full and get the look that it was given. */
gboolean ali_project_is_loading (AliProject *self);
