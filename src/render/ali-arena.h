/* Room on the GPU for the records of meshes. Many share one buffer, so that one dispatch draws them all. */

#pragma once

#include "render/ali-gl.h"

constexpr int ALI_RECORD_SIZE = 16;

typedef struct _AliArena AliArena;

typedef struct
{
  guint page;
  guint32 first, count; /* in records */
} AliSlot;

AliArena *ali_arena_new (void);
void ali_arena_free (AliArena *self);

AliSlot ali_arena_store (AliArena *self, gconstpointer records, guint32 count);
void ali_arena_release (AliArena *self, AliSlot slot);

guint ali_arena_count_pages (const AliArena *self);
GLuint ali_arena_get_buffer (const AliArena *self, guint page);
