/* What a vector layer's source holds wherever the layer now differs from it. A save writes just these places, and
 * first checks that the source still has these values. An edit that is undone drops out again. */

#pragma once

#include "base/ali-bitset.h"
#include "geo/ali-wkb.h"
#include "table/ali-table.h"

typedef struct
{
  AliBitset *rows;
  AliColumn *stored; /* valid in @rows */
} AliUnsavedCells;

typedef struct
{
  guint32 n_rows;
  AliTable *fields;       /* the columns that the source has */
  GHashTable *geometries; /* from row to GBytes */
  GHashTable *columns;    /* from AliColumn to AliUnsavedCells */
} AliUnsaved;

/* Starts from a layer that is the same as its source. */
AliUnsaved *ali_unsaved_new (const AliTable *table, guint32 n_rows);
void ali_unsaved_free (AliUnsaved *self);

void ali_unsaved_note_geometry (AliUnsaved *self, guint32 row, GBytes *before, GBytes *after);

/* The record of @column, to pass to ali_unsaved_note_cell(). */
AliUnsavedCells *ali_unsaved_track (AliUnsaved *self, AliColumn *column);
void ali_unsaved_note_cell (AliUnsavedCells *cells, guint32 row, AliValue before, AliValue after);

/* Whether there is nothing to save of a layer that now has @table. */
gboolean ali_unsaved_is_empty (const AliUnsaved *self, const AliTable *table);

/* The rows with a changed geometry or cell. */
AliBitset *ali_unsaved_get_rows (const AliUnsaved *self);
