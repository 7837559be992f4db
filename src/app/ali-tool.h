/* What every map tool shares. A tool turns clicks, drags and keys into selections and edits, and knows no toolkit. */

#pragma once

#include "app/ali-editor.h"
#include "geo/ali-ground.h"

/* A pointer that strays no farther than this, in the pixels of symbols, has stood still. */
constexpr int ALI_JITTER = 4;

#define ALI_NOWHERE ((AliPoint) { INFINITY, INFINITY })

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

typedef enum
{
  ALI_KEY_FINISH,
  ALI_KEY_BACK,
  ALI_KEY_DELETE,
  ALI_KEY_NEXT,
  ALI_KEY_PREVIOUS,
} AliKey;

typedef enum
{
  ALI_HANDLE_MIDPOINT,
  ALI_HANDLE_VERTEX,
  ALI_HANDLE_CHOSEN,
  ALI_N_HANDLE_KINDS
} AliHandleKind;

/* What a tool wants drawn over the map, in device pixels. A point that is not finite is not drawn. */
typedef struct
{
  AliOutline *preview;  /* what is being drawn or dragged */
  AliOutline *result;   /* the features as they would be */
  AliOutline *corridor; /* of the profile */
  AliBox box;
  GArray *handles[ALI_N_HANDLE_KINDS]; /* AliPoint */
  AliPoint grip;                       /* the handle in hand or under the pointer */
  AliSnapKind snap;
  AliPoint pin;   /* on a pivot, or on a clicked cloud point or raster cell, which would be too small to see */
  AliPoint fault; /* where the result is not valid */
  GString *label;
  AliPoint labelled; /* what it stands beside: the grip or else the pointer, unless the tool says */
} AliSketch;

typedef enum
{
  ALI_TYPES_NOTHING,
  ALI_TYPES_PLACE, /* as ali-typed.h has it */
  ALI_TYPES_DEGREES,
  ALI_TYPES_FACTOR,
} AliTyping;

typedef struct _AliTool AliTool;

typedef struct
{
  const char *name;
  const char *cursor;
  AliTyping typing;
  gsize size;          /* of a struct that begins with an AliTool, and starts as zeros */
  gconstpointer draws; /* what a tool that takes vertices does with them, or NULL */

  /* Says what the tool wants next. */
  const char *(*get_hint) (AliTool *self);

  gboolean (*click) (AliTool *self, const AliPointer *pointer, GError **error);
  void (*sketch) (AliTool *self, AliSketch *sketch);

  /* The rest are optional. */

  /* Sets the tool's @holding if it takes the drag that began at @start. If not, the drag pans. */
  gboolean (*grab) (AliTool *self, const AliPointer *start, GError **error);
  gboolean (*drop) (AliTool *self, GError **error);

  /* Acts on what has been typed. */
  gboolean (*enter) (AliTool *self, GError **error);
  gboolean (*key) (AliTool *self, AliKey key, GError **error);

  /* Frees what it has derived from the map, which has changed. */
  void (*forget) (AliTool *self);

  /* Gives up what the user has begun. */
  void (*cancel) (AliTool *self);

  /* Notes each place that the pointer passes. */
  void (*follow) (AliTool *self);

  /* Any other tool flattens the view when it is chosen, and is put down when the view tilts. */
  gboolean works_tilted;
} AliToolClass;

struct _AliTool
{
  const AliToolClass *klass;
  AliEditor *editor;
  AliMap *map;
  AliCanvas *canvas;
  AliPointer pointer; /* where it was last */
  gboolean holding;   /* until the next release, which drops it */
  gboolean sketching; /* it has vertices, and waits for more */
  char *typed;        /* NULL for nothing */
};

extern const AliToolClass ali_select_tool, ali_vertex_tool, ali_move_tool, ali_rotate_tool, ali_scale_tool,
    ali_draw_tool, ali_rectangle_tool, ali_circle_tool, ali_split_tool, ali_reshape_tool, ali_hole_tool, ali_part_tool,
    ali_measure_tool, ali_profile_tool, ali_lasso_tool;

/* Stands in for the measure tool in a tilted view. */
extern const AliToolClass ali_ruler_tool;

/* Selects what is under @pointer, as its modifiers say. */
gboolean ali_tool_select (AliTool *self, const AliPointer *pointer, GError **error);

/* The active layer, if it is a vector layer, or else NULL. */
AliVectorLayer *ali_tool_get_layer (const AliTool *self);

/* Where the next vertex would go: as typed, or else to what @pixel snaps to. @from, in the map's CRS, is the vertex
 * before. If what is typed makes no sense, it fails but still gives the latter. */
gboolean ali_tool_aim (const AliTool *self, AliPoint pixel, AliPoint from, const AliCoordSet *dragged, AliSnap *target,
                       GError **error);

/* The same with something typed, where @pointed gives what that leaves open. */
gboolean ali_tool_aim_along (const AliTool *self, AliPoint pointed, AliPoint from, AliSnap *target, GError **error);

/* Adds the length and bearing between two places on the map to the label. */
void ali_tool_label_step (const AliTool *self, AliSketch *sketch, AliPoint from, AliPoint to);

/* Sets the label to the length and area of a way through @places, and to how it rises where their heights are finite.
 */
void ali_tool_label_measure (const AliTool *self, const AliXyz *places, guint count, AliSketch *sketch);

/* Whether the active layer has little enough in @area, of its own CRS, to work an edit out at each move of the pointer.
 */
gboolean ali_tool_can_preview (const AliTool *self, AliBox area);
gboolean ali_tool_can_preview_selection (const AliTool *self);

/* Marks the first new geometry of @edit that is not valid and, if @outlined, shows them all. */
void ali_tool_preview (const AliTool *self, AliEdit *edit, gboolean outlined, AliSketch *sketch);

/* Makes @outline the profile's corridor, with a tick on the side that it looks towards, or else nothing. */
void ali_tool_sketch_corridor (const AliTool *self, AliOutline *outline);

/* The vertices that the vertex tool has chosen, or NULL. */
const AliCoordSet *ali_vertex_tool_get_chosen (const AliTool *self);

/* Gives them those ordinates of @values, in the layer's CRS, that are not ALI_UNKNOWN. */
gboolean ali_vertex_tool_set_chosen (AliTool *tool, AliCoord values, GError **error);

/* What the drawing tools make in the active layer. */
AliFamily ali_tool_get_family (const AliTool *self);

static inline int
ali_tool_get_option (const AliTool *self, AliOption option)
{
  return ali_options_get (ali_editor_get_options (self->editor), option);
}

static inline AliPlane
ali_tool_get_plane (const AliTool *self, AliPoint origin)
{
  return (AliPlane) { ali_map_get_crs (self->map), origin };
}

static inline gboolean
ali_tool_is_tilted (const AliTool *self)
{
  return ali_camera_is_tilted (ali_map_get_camera (self->map));
}

/* In a tilted view these are on the ground, and give nothing finite for the sky or behind the eye. */
AliPoint ali_tool_to_map (const AliTool *self, AliPoint pixel);
AliPoint ali_tool_to_pixel (const AliTool *self, AliPoint position);

/* @length is in the pixels of symbols. */
static inline double
ali_tool_scale_length (const AliTool *self, double length)
{
  return length * ali_map_get_camera (self->map)->scale_factor;
}

/* Whether the pointer is within jitter of a place on the map. */
static inline gboolean
ali_tool_is_still_at (const AliTool *self, AliPoint position)
{
  return ali_point_distance (self->pointer.pixel, ali_tool_to_pixel (self, position)) <=
         ali_tool_scale_length (self, ALI_JITTER);
}
