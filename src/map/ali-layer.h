/* One entry of the layer list. Main thread only, except where a function says otherwise. */

#pragma once

#include "geo/ali-transform.h"
#include "map/ali-camera.h"
#include "map/ali-group.h"
#include "map/ali-progress.h"

#define ALI_TYPE_LAYER (ali_layer_get_type ())
G_DECLARE_DERIVABLE_TYPE (AliLayer, ali_layer, ALI, LAYER, GObject)

typedef enum
{
  ALI_LAYER_OPENING,  /* may show a part of its data */
  ALI_LAYER_DRAWABLE, /* its picture is whole, and its attributes are on their way */
  ALI_LAYER_READY,
  ALI_LAYER_SAVING, /* a worker is reading it, so it must not change */
  ALI_LAYER_FAILED,
} AliLayerState;

typedef enum
{
  ALI_CHANGED_STATUS = 1 << 0,     /* name, state, progress or unsaved edits: nothing on the map */
  ALI_CHANGED_APPEARANCE = 1 << 1, /* visibility, opacity, or a raster's pixels */
  ALI_CHANGED_STYLE = 1 << 2,
  ALI_CHANGED_FILTER = 1 << 3,
  ALI_CHANGED_SELECTION = 1 << 4,
  ALI_CHANGED_CELLS = 1 << 5,
  ALI_CHANGED_FIELDS = 1 << 6,
  ALI_CHANGED_GEOMETRY = 1 << 7,
  ALI_CHANGED_PROJECTION = 1 << 8,
  ALI_CHANGED_ROWS = 1 << 9,      /* all of them are new */
  ALI_CHANGED_PRESENCE = 1 << 10, /* some were added or deleted */
} AliChanged;

/* The "changed" signal passes a pointer to this: what has to be uploaded and drawn again. */
typedef struct
{
  AliChanged what;
  guint32 first_row, end_row;
  AliBox area; /* in the layer's CRS */
} AliChange;

#define ALI_CHANGE_NONE ((AliChange) { 0, G_MAXUINT32, 0, ALI_BOX_EMPTY })
#define ALI_CHANGE_EVERYWHERE(what) ((AliChange) { what, 0, G_MAXUINT32, ALI_BOX_EVERYWHERE })

static inline AliChange
ali_change_merge (AliChange a, AliChange b)
{
  return (AliChange) { a.what | b.what, MIN (a.first_row, b.first_row), MAX (a.end_row, b.end_row),
                       ali_box_union (a.area, b.area) };
}

static inline gboolean
ali_change_shows_on_map (const AliChange *change)
{
  return (change->what & ~(ALI_CHANGED_STATUS | ALI_CHANGED_FIELDS)) != 0;
}

/* What is known of a layer before its data is read. */
typedef struct
{
  const char *name;
  const char *path; /* NULL for a scratch layer */
  AliCrs *crs;      /* NULL if unknown */
  AliBox extent;    /* empty if unknown */
} AliLayerInfo;

/* One stage of loading. */
typedef struct
{
  gpointer (*read) (AliLayer *self, AliProgress *progress, GError **error); /* on a worker */
  void (*install) (AliLayer *self, gpointer result);                        /* borrows the result, and sets the state */
  GDestroyNotify free_result;
} AliLoadStage;

struct _AliLayerClass
{
  GObjectClass parent_class;

  const char *kind;
  AliLoadStage first_stage;

  /* Both are optional, and stand behind the functions of these names. The first gives the layer's own Z. */
  AliHeights (*get_heights) (AliLayer *self);
  double (*get_height_unit) (AliLayer *self);

  /* Only for a layer that shows where the ground is: appends an even sample of its points, as AliXyz in its own CRS. */
  void (*sample_ground) (AliLayer *self, GArray *points);

  gboolean has_no_data; /* so it is never visible */
};

/* Makes pixels near one place out of the layer's coordinates, without calling PROJ for each vertex. */
typedef struct
{
  AliAffine to_pixels;
  AliBox area; /* in the layer's CRS */
} AliLens;

/* Finishes when the layer's picture is whole. */
void ali_layer_load_async (AliLayer *self, GAsyncReadyCallback callback, gpointer user_data);
gboolean ali_layer_load_finish (AliLayer *self, GAsyncResult *result, GError **error);

/* Stops the layer's background reading, for good. */
void ali_layer_cancel (AliLayer *self);

/* "vector", "raster", "cloud" or "missing" */
const char *ali_layer_get_kind (AliLayer *self);
const char *ali_layer_get_path (AliLayer *self);
char *ali_layer_describe_path (AliLayer *self);
const char *ali_layer_get_name (AliLayer *self);
gboolean ali_layer_set_name (AliLayer *self, const char *name, GError **error);
double ali_layer_get_opacity (AliLayer *self);
void ali_layer_set_opacity (AliLayer *self, double opacity);

/* The name that it was made with. */
const char *ali_layer_get_first_name (AliLayer *self);

/* A layer is visible if both it and its group are switched on. The last function is its own switch. */
gboolean ali_layer_get_visible (AliLayer *self);
gboolean ali_layer_is_switched_on (AliLayer *self);
void ali_layer_set_visible (AliLayer *self, gboolean visible);

/* May be NULL. On a map, only map/ali-stacking.h sets it. */
AliGroup *ali_layer_get_group (AliLayer *self);
void ali_layer_set_group (AliLayer *self, AliGroup *group);

/* A duplicate shows the file of another layer, which alone takes the edits. */
gboolean ali_layer_is_duplicate (AliLayer *self);
void ali_layer_set_duplicate (AliLayer *self, gboolean is_duplicate);

AliLayerState ali_layer_get_state (AliLayer *self);
gboolean ali_layer_is_loading (AliLayer *self);

/* From 0 to 1, or negative if unknown. */
double ali_layer_get_progress (AliLayer *self);

/* Fails, and says why, unless all of the data is there. */
gboolean ali_layer_check_loaded (AliLayer *self, GError **error);

/* NULL if unknown, and then the coordinates are drawn as they are. Any thread. */
AliCrs *ali_layer_get_crs (AliLayer *self);

/* Only before the layer joins a map. */
void ali_layer_assign_crs (AliLayer *self, AliCrs *crs);

/* In the layer's CRS. */
AliBox ali_layer_get_extent (AliLayer *self);

/* The metres in one step of the layer's Z. Unless the layer knows better, its CRS says. */
double ali_layer_get_height_unit (AliLayer *self);

/* In metres. Empty for a layer that has none, and so lies on the ground. */
AliHeights ali_layer_get_heights (AliLayer *self);

/* From the layer's CRS to the map's. */
AliTransform *ali_layer_get_transform (AliLayer *self);

/* Takes over @transform. */
void ali_layer_set_transform (AliLayer *self, AliTransform *transform);

/* Fails if @pixel shows no place that the layer's CRS has. */
gboolean ali_layer_get_lens (AliLayer *self, const AliCamera *camera, AliPoint pixel, double radius, AliLens *lens);

/* Emits "warning", with a message for the user. */
void ali_layer_warn (AliLayer *self, const char *format, ...) G_GNUC_PRINTF (2, 3);
