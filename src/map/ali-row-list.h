/* The rows that the attribute table lists, in its order. A list keeps the rows that it was made with, whatever becomes
 * of them. It sorts only its first pages until a later one is asked for. Main thread only. */

#pragma once

#include "map/ali-feature-layer.h"

typedef enum
{
  ALI_ROWS_SHOWN, /* by the filter */
  ALI_ROWS_SELECTED,
  ALI_ROWS_VISIBLE, /* shown, and in view */
  ALI_ROWS_EDITED,  /* added or changed since the last save */
  ALI_ROWS_ALL,
} AliRowMode;

typedef struct
{
  AliRowMode mode;
  AliBox view;        /* in the map's CRS */
  const char *search; /* NULL or "" for none */
  AliColumn *sort;    /* NULL for the order of the file */
  gboolean descending;
} AliRowQuery;

typedef struct _AliRowList AliRowList;

/* The layer has to be loaded. NULL sorts as the least value, and ties keep the order of the file. */
AliRowList *ali_row_list_new (AliFeatureLayer *layer, const AliRowQuery *query);
void ali_row_list_free (AliRowList *self);

const AliBitset *ali_row_list_get_rows (const AliRowList *self);
guint32 ali_row_list_count (const AliRowList *self);
guint32 ali_row_list_get (AliRowList *self, guint32 position);

/* At most @count rows from @start on, as an array of guint32. */
GArray *ali_row_list_slice (AliRowList *self, guint32 start, guint32 count);

gboolean ali_row_list_find (AliRowList *self, guint32 row, guint32 *position);

/* The first position whose row is one of @rows. */
gboolean ali_row_list_find_any (AliRowList *self, const AliBitset *rows, guint32 *position);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliRowList, ali_row_list_free)
