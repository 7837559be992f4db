/* What a vector layer's source holds wherever the layer now differs from it. A save writes just these places, and
 * first checks that the source still has these values. An edit that is undone drops out again. */

#pragma once

#include "base/ali-bitset.h"
#include "geo/ali-geometry-store.h"
#include "table/ali-table.h"

typedef struct
{
  AliBitset *rows;
  AliColumn *stored; /* valid in @rows */
} AliUnsavedCells;

typedef struct
{
  AliBitset *toggled;     /* the rows that only one of the two has */
  AliTable *fields;       /* the columns that the source has */
  AliTable *definitions;  /* the same, under the names that they have there, without rows */
  GHashTable *geometries; /* from row to GBytes */
  GHashTable *columns;    /* from AliColumn to AliUnsavedCells */
} AliUnsaved;

/* Starts from a layer that is the same as its source. */
AliUnsaved *ali_unsaved_new (const AliTable *table, guint32 n_rows);
void ali_unsaved_free (AliUnsaved *self);

void ali_unsaved_grow (AliUnsaved *self, guint32 n_rows);

void ali_unsaved_note_geometry (AliUnsaved *self, guint32 row, GBytes *before, GBytes *after);

/* The record of @column, to pass to ali_unsaved_note_cell(). */
AliUnsavedCells *ali_unsaved_track (AliUnsaved *self, AliColumn *column);
void ali_unsaved_note_cell (AliUnsavedCells *cells, guint32 row, AliValue before, AliValue after);

/* For a column that joins the layer, and that the source lacks: all that it holds is unsaved. Returns those rows. */
const AliBitset *ali_unsaved_note_column (AliUnsaved *self, AliColumn *column);

/* What the source calls a column, or NULL if it lacks that. */
const char *ali_unsaved_get_name (const AliUnsaved *self, const AliColumn *column);

/* Whether there is nothing to save of a layer that now has @table and the rows in @present. */
gboolean ali_unsaved_is_empty (const AliUnsaved *self, const AliTable *table, const AliBitset *present);

/* The rows that are added, deleted, or changed in geometry or a cell. */
AliBitset *ali_unsaved_get_rows (const AliUnsaved *self, const AliBitset *present);

typedef enum
{
  ALI_ROW_UNCHANGED,
  ALI_ROW_ADDED,
  ALI_ROW_CHANGED,
  ALI_ROW_DELETED,
} AliRowChange;

AliRowChange ali_unsaved_get_change (const AliUnsaved *self, const AliBitset *present, guint32 row);

/* What the source holds in a row that it has. */
AliWkb ali_unsaved_get_geometry (const AliUnsaved *self, const AliGeometryStore *store, guint32 row);
AliValue ali_unsaved_get_value (const AliUnsaved *self, const AliColumn *column, guint32 row);
