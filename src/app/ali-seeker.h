/* Finds what typed text may mean on the map: a place, a bookmark, a layer, or features by their attributes. It works
 * in short steps, between which the map may change. Main thread only. */

#pragma once

#include "app/ali-editor.h"

constexpr guint ALI_MAX_VALUE_FINDS = 30;

typedef enum
{
  ALI_FIND_PLACE,
  ALI_FIND_BOOKMARK,
  ALI_FIND_LAYER,
  ALI_FIND_VALUE,
} AliFindKind;

typedef struct
{
  AliFindKind kind;
  char *title, *detail;
  AliLayer *layer; /* of a layer or a value */
  GArray *rows;    /* guint32: the features that have the value */
  AliPoint place;  /* in the map's CRS */

  /* Of a value. The column is only ever compared. */
  const AliColumn *column;
  gsize length;
} AliFind;

AliFind ali_find_copy (const AliFind *self);
void ali_find_clear (AliFind *self);

typedef struct _AliSeeker AliSeeker;

/* The editor has to outlive it. */
AliSeeker *ali_seeker_new (AliEditor *editor, const char *text);
void ali_seeker_free (AliSeeker *self);

/* Goes through some more features. Returns FALSE once it is done. */
gboolean ali_seeker_step (AliSeeker *self);

/* Of AliFind, the best first, until the next step. */
const GArray *ali_seeker_get_finds (AliSeeker *self);

/* Shows it on the map. A value's features are also selected. */
gboolean ali_editor_go_to_find (AliEditor *editor, const AliFind *find, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSeeker, ali_seeker_free)
