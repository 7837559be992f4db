/* The parts of a look, for ali-look.c. Their names and keys belong to the format of projects. */

#pragma once

#include "map/ali-layer.h"

typedef struct
{
  const char *name;
  GType (*get_owner) (void); /* the type of the layers that have it */
  void (*write) (gpointer layer, GKeyFile *file, const char *group);
  gboolean (*read) (gpointer layer, GKeyFile *file, const char *group, GError **error);
  const char *complaint; /* to be translated: that it could not be applied */
  gboolean needs_rows;
} AliLookPart;

constexpr guint ALI_N_LOOK_PARTS = 7;

/* In the order in which they are applied. */
extern const AliLookPart ali_look_parts[ALI_N_LOOK_PARTS];
