/* What every map tool shares. A tool turns clicks and drags into selections and edits, and knows no toolkit. */

#pragma once

#include "app/ali-editor.h"
#include "edit/ali-snap.h"

/* A pointer that strays no farther than this, in the pixels of symbols, has stood still. */
enum
{
  ALI_JITTER = 4
};

typedef enum
{
  ALI_MODIFIER_SHIFT = 1 << 0,
  ALI_MODIFIER_CONTROL = 1 << 1,
  ALI_MODIFIER_ALT = 1 << 2,
  ALI_MODIFIER_SPACE = 1 << 3,
} AliModifiers;

typedef struct
{
  AliPoint pixel;
  AliModifiers modifiers;
} AliPointer;

/* What a tool wants drawn over the map, in device pixels. */
typedef struct
{
  AliOutline *preview;
  AliBox box;
  GArray *handles; /* AliPoint */
  AliPoint grip;   /* the handle in hand or under the pointer; not finite if there is none */
  AliSnapKind snap;
  AliPoint pin; /* on a clicked cloud point or raster cell, which would be too small to see; or not finite */
} AliSketch;

typedef struct _AliTool AliTool;

typedef struct
{
  const char *name;
  gsize size; /* of a struct that begins with an AliTool, and starts as zeros */

  /* Says what the tool wants next. */
  const char *(*get_hint) (AliTool *self);

  gboolean (*click) (AliTool *self, const AliPointer *pointer, GError **error);

  /* Sets the tool's @holding if it takes the drag that began at @start. If not, the drag pans. */
  gboolean (*grab) (AliTool *self, const AliPointer *start, GError **error);
  gboolean (*drop) (AliTool *self, GError **error);
  void (*sketch) (AliTool *self, AliSketch *sketch);

  /* Optional: frees what it has derived from the map, which has changed. */
  void (*forget) (AliTool *self);
} AliToolClass;

struct _AliTool
{
  const AliToolClass *klass;
  AliEditor *editor;
  AliMap *map;
  AliCanvas *canvas;
  AliPointer pointer; /* where it was last */
  gboolean holding;   /* until the next release, which drops it */
};

extern const AliToolClass ali_select_tool, ali_vertex_tool, ali_move_tool;

/* Selects what is under @pointer, as its modifiers say. */
gboolean ali_tool_select (AliTool *self, const AliPointer *pointer, GError **error);

static inline AliPoint
ali_tool_to_map (const AliTool *self, AliPoint pixel)
{
  return ali_camera_to_map (ali_map_get_camera (self->map), pixel);
}

static inline AliPoint
ali_tool_to_pixel (const AliTool *self, AliPoint position)
{
  return ali_camera_to_pixel (ali_map_get_camera (self->map), position);
}

/* Whether the pointer is within jitter of a place on the map. */
static inline gboolean
ali_tool_is_still_at (const AliTool *self, AliPoint position)
{
  return ali_point_distance (self->pointer.pixel, ali_tool_to_pixel (self, position)) <=
         ALI_JITTER * ali_map_get_camera (self->map)->scale_factor;
}
