/* A change to features in the making. Operations write to it and read their own changes back, while the layers stay as
 * they are; so an operation that fails has changed nothing, and one that is never finished is a preview.
 * Reference counted. Main thread only. */

#pragma once

#include "edit/ali-command.h"
#include "map/ali-features.h"

typedef AliValue (*AliDefaultFunc) (const AliField *field, GStringChunk *texts);

typedef struct
{
  AliVectorLayer *layer;
  const char *label;
  GPtrArray *followers; /* the layers whose features keep shared borders shared; all have the CRS of @layer */
  AliDefaultFunc get_default;
  AliExtras lost;             /* what some feature would go without */
  gboolean keeps_selection;   /* added features join the selection, and do not replace it */
  gboolean ignores_selection; /* in choosing its targets */
  gboolean is_drawn;          /* its new feature has yet to get its attributes */
  guint32 n_removed;          /* features deleted for their own sake, and not as part of a merge */
  char *remark;               /* for the user, once it is done */

  GPtrArray *patches;
  AliCommand *cells;
  AliTable *defaults;
} AliEdit;

AliEdit *ali_edit_new (AliVectorLayer *layer, AliDefaultFunc get_default);
AliEdit *ali_edit_ref (AliEdit *self);
void ali_edit_unref (AliEdit *self);

/* The selection, as an ascending array of guint32. Fails if it is empty. */
GArray *ali_edit_list_selected (AliEdit *self, GError **error);

/* The rows whose boxes meet @area, as this edit leaves them; hidden ones too. */
GArray *ali_edit_list_near (AliEdit *self, AliVectorLayer *layer, AliBox area);

/* Those in @area of the selection or, if there is none, of all that are shown. */
GArray *ali_edit_list_targets (AliEdit *self, AliBox area);

/* Whether this edit has given @row another geometry. */
gboolean ali_edit_has_changed (AliEdit *self, AliVectorLayer *layer, guint32 row);

/* Valid until the row is written again. */
AliWkb ali_edit_get (AliEdit *self, AliVectorLayer *layer, guint32 row);
AliShape *ali_edit_read (AliEdit *self, AliVectorLayer *layer, guint32 row);

/* Takes over @wkb, which has to be of the type that the row has. */
void ali_edit_put (AliEdit *self, AliVectorLayer *layer, guint32 row, GBytes *wkb);

/* Fails unless the layer can hold @shape. */
gboolean ali_edit_write (AliEdit *self, AliVectorLayer *layer, guint32 row, const AliShape *shape, GError **error);

/* The rest are for the edit's own layer. */

/* Where a new feature's values come from. Fields that it lacks, and those that have to be unique, get their defaults.
 */
typedef struct
{
  const AliTable *table; /* NULL for none. Its fields are matched by name. */
  guint32 row;
  gboolean is_own; /* it is the same feature, coming back */
} AliModel;

/* @shape may be NULL for a feature without geometry. */
gboolean ali_edit_add (AliEdit *self, const AliShape *shape, AliModel model, GError **error);

/* Adds a feature with the values of @row, and the kind of geometry that it has. */
gboolean ali_edit_add_like (AliEdit *self, guint32 row, const AliShape *shape, GError **error);

/* Writes the largest of @pieces to @row, and adds the others like it. */
gboolean ali_edit_divide (AliEdit *self, guint32 row, const GPtrArray *pieces, GError **error);

/* Whether a feature of @layer that has this geometry may have several parts. */
gboolean ali_layer_takes_parts (AliVectorLayer *layer, AliWkb feature);

/* Writes @shape or, where it has several parts and the layer holds only single ones, divides @row into those. */
gboolean ali_edit_write_or_divide (AliEdit *self, guint32 row, const AliShape *shape, GError **error);

void ali_edit_delete (AliEdit *self, guint32 row);

/* Makes @row what the layer's source has, which may bring it back or take it away. */
gboolean ali_edit_revert (AliEdit *self, guint32 row, GError **error);

/* These put back what the layer has had, unchecked. The first gives ascending @rows the @values, one each. The second
 * adds a feature under its old id, and cannot be mixed with the other ways of adding. */
void ali_edit_restore_cells (AliEdit *self, AliColumn *column, const guint32 *rows, guint32 n_rows, AliColumn *values);
gboolean ali_edit_restore_feature (AliEdit *self, const AliFeatures *features, guint32 row, GError **error);

guint32 ali_edit_count_added (AliEdit *self);

typedef void (*AliChangeFunc) (AliVectorLayer *layer, guint32 row, AliWkb wkb, gpointer data);

/* Calls @func for each new geometry, in no order. An added feature's row is one that the layer does not have yet. */
void ali_edit_foreach (AliEdit *self, AliChangeFunc func, gpointer data);

/* Uses the edit up. Returns NULL if it changes nothing. */
AliCommand *ali_edit_finish (AliEdit *self);

static inline guint32
ali_row_nth (const GArray *rows, guint index)
{
  return g_array_index (rows, guint32, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliEdit, ali_edit_unref)
