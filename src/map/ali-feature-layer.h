/* A layer of rows, each with attributes and a place: what vector layers and point clouds share. Rows are numbered
 * from 0 in file order, and a later row is drawn above an earlier one. */

#pragma once

#include "geo/ali-index.h"
#include "map/ali-layer.h"
#include "map/ali-style.h"
#include "map/ali-unsaved.h"

/* A stroke in the ID framebuffer has 26 bits for its row. */
constexpr guint32 ALI_MAX_ROWS = (1U << 26) - 2;

#define ALI_TYPE_FEATURE_LAYER (ali_feature_layer_get_type ())
G_DECLARE_DERIVABLE_TYPE (AliFeatureLayer, ali_feature_layer, ALI, FEATURE_LAYER, AliLayer)

struct _AliFeatureLayerClass
{
  AliLayerClass parent_class;

  gint64 (*get_fid) (AliFeatureLayer *self, guint32 row);
  gboolean (*find_fid) (AliFeatureLayer *self, gint64 fid, guint32 *row);
  AliBox (*get_box) (AliFeatureLayer *self, guint32 row);
  void (*get_outline) (AliFeatureLayer *self, guint32 row, AliOutline *outline);

  /* For map/ali-writing.h. */
  gboolean (*has_unsaved_edits) (AliFeatureLayer *self);
  AliBitset *(*list_unsaved) (AliFeatureLayer *self);
  AliRowChange (*get_change) (AliFeatureLayer *self, guint32 row);
  gboolean (*check_writable) (AliFeatureLayer *self, GError **error);
  void (*save_async) (AliFeatureLayer *self, GAsyncReadyCallback callback, gpointer user_data);

  gboolean reads_boxes; /* from a file, so that asking for many is slow */
};

/* A deleted feature keeps its row, which is then not present and has no geometry. */
guint32 ali_feature_layer_get_n_rows (AliFeatureLayer *self);
const AliBitset *ali_feature_layer_get_present (AliFeatureLayer *self);

/* The id that the source has for a row. */
gint64 ali_feature_layer_get_fid (AliFeatureLayer *self, guint32 row);
gboolean ali_feature_layer_find_fid (AliFeatureLayer *self, gint64 fid, guint32 *row, GError **error);

/* In the layer's CRS. Any thread, while the main one leaves the layer alone. */
AliBox ali_feature_layer_get_box (AliFeatureLayer *self, guint32 row);
void ali_feature_layer_get_outline (AliFeatureLayer *self, guint32 row, AliOutline *outline);
const AliIndex *ali_feature_layer_get_index (AliFeatureLayer *self);

/* Has its fields from the start, but rows only once the layer has loaded. */
const AliTable *ali_feature_layer_get_table (AliFeatureLayer *self);

AliStyle *ali_feature_layer_get_style (AliFeatureLayer *self);
gboolean ali_feature_layer_set_style (AliFeatureLayer *self, const AliStyleRequest *request, GError **error);

/* The filter's text, or NULL if there is none, and the present rows that it lets through. */
const char *ali_feature_layer_get_filter (AliFeatureLayer *self);
const AliBitset *ali_feature_layer_get_matches (AliFeatureLayer *self);

/* Those of them whose entry in the legend is not hidden. */
const AliBitset *ali_feature_layer_get_shown (AliFeatureLayer *self);
gboolean ali_feature_layer_is_shown (AliFeatureLayer *self, guint32 row);

/* NULL shows every row. Rows that become hidden leave the selection, so that no edit reaches them unseen. */
gboolean ali_feature_layer_set_filter (AliFeatureLayer *self, const char *condition, GError **error);

const AliBitset *ali_feature_layer_get_selection (AliFeatureLayer *self);

/* Takes over @rows. NULL selects nothing. */
void ali_feature_layer_set_selection (AliFeatureLayer *self, AliBitset *rows);

/* Exchanges the selection for *@rows, unannounced, so it has to be put back before anything else happens. */
void ali_feature_layer_swap_selection (AliFeatureLayer *self, AliBitset **rows);

/* The box around @rows, in the layer's CRS. */
AliBox ali_feature_layer_measure (AliFeatureLayer *self, const AliBitset *rows);
