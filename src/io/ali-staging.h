/* Replaces the files of a dataset, all or none. The new ones are written into a hidden folder beside the old, and a
 * mark there says when they are whole. From then on the swap is completed, if need be by the next program to open it.
 */

#pragma once

#include <gio/gio.h>

typedef struct _AliStaging AliStaging;

/* @path is the dataset's main file, or a link to it. */
AliStaging *ali_staging_new (const char *path, GError **error);

/* Removes what was staged, unless it has been marked as whole. */
void ali_staging_free (AliStaging *self);

/* Where the file with this ending, such as ".dbf", is to be written, and where it is now. NULL stands for the main
 * file. Free with g_free(). */
char *ali_staging_get_new_path (const AliStaging *self, const char *ending);
char *ali_staging_get_old_path (const AliStaging *self, const char *ending);

/* A path in the folder for something that is not to be swapped in. Free with g_free(). */
char *ali_staging_get_spare_path (const AliStaging *self, const char *name);

/* Fails if the disk is full, which some writers keep to themselves. */
gboolean ali_staging_check_room (const AliStaging *self, GError **error);

/* Gives the new files the permissions of the old, puts them on the disk, and swaps them in. The old files that have
 * one of the @stale endings, which may be NULL, go too. */
gboolean ali_staging_commit (AliStaging *self, const char *const *stale, GError **error);

/* After a failure. Libraries report a full disk as anything from a failed seek to a corrupt file, so if the folder
 * takes no more, this becomes the message. Returns FALSE. */
gboolean ali_staging_blame_disk (const AliStaging *self, GError **error);
gboolean ali_fail_for_full_disk (GError **error);

/* Completes or clears away a save to @path that was interrupted. */
gboolean ali_staging_recover (const char *path, GError **error);

/* Puts a file, or a folder's list of files, on the disk. */
gboolean ali_flush_path (const char *path, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliStaging, ali_staging_free)
