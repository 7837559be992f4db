/* What a project holds, and its file. docs/projects.md has the format. Released versions have to stay readable. Any
 * thread. */

#pragma once

#include "io/ali-open.h"
#include "map/ali-view.h"

#define ALI_PROJECT_ENDING ".alidade"

constexpr guint ALI_PROJECT_MAX_LAYERS = 1000;

typedef struct
{
  char *name;
  gboolean visible, collapsed;
} AliProjectGroup;

typedef struct
{
  char *name;
  char *stored_name;
  const char *kind;        /* as ali_layer_get_kind() has it */
  AliOpenRequest *request; /* with absolute paths */
  guint group;             /* from 1, or 0 for none */
  gboolean visible, is_duplicate;
  double opacity;
  GKeyFile *look; /* see map/ali-look.h */
} AliProjectLayer;

/* It owns all that it points to. */
typedef struct
{
  AliCrs *crs;       /* may be NULL */
  AliView view;      /* its span is 0 if there is none */
  guint active;      /* the position of that layer */
  GArray *layers;    /* AliProjectLayer, from the top */
  GArray *groups;    /* AliProjectGroup */
  GArray *bookmarks; /* AliBookmark */
  char *checksum;    /* of the file when it was last read or written, or NULL */
} AliProjectFile;

gboolean ali_is_project (const char *path);

AliProjectFile *ali_project_file_new (void);
void ali_project_file_free (AliProjectFile *self);

/* Paths are relative to @folder. For the first that may be NULL, and then it does not touch the disk. */
char *ali_project_file_spell (const AliProjectFile *self, const char *folder);
AliProjectFile *ali_project_file_parse (const char *text, gsize size, const char *folder, GError **error);

/* @path is absolute. */
AliProjectFile *ali_project_file_read (const char *path, GError **error);

/* Writes all or nothing, and sets the checksum. Unless it @replaces, it fails with ALI_ERROR_EXISTS if there is a file
 * that does not have the checksum. */
gboolean ali_project_file_write (AliProjectFile *self, const char *path, gboolean replaces, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliProjectFile, ali_project_file_free)
