/* Reads and writes blocks of cells. Each write is one step of the history, leaves out the cells that have the value
 * already, and changes nothing if one value does not fit. Main thread only. */

#pragma once

#include "app/ali-editor.h"

typedef struct
{
  AliFeatureLayer *layer;
  GArray *rows;       /* guint32, in the order of the table */
  GPtrArray *columns; /* borrows its AliColumns */
} AliCells;

/* Releases the two arrays. */
void ali_cells_clear (AliCells *self);

/* Text for a spreadsheet, with tabs between the cells. Fails if there are too many. Free with g_free(). */
char *ali_cells_to_text (const AliCells *self, gboolean with_names, GError **error);

gboolean ali_cells_fill (const AliCells *self, AliEditor *editor, AliValue value, GError **error);

/* How many rows and columns a spreadsheet's text has. */
void ali_cells_measure_text (const char *text, guint32 *n_rows, guint *n_columns);

/* Writes such text from the first cell on, and fails if it reaches beyond the last. A single value fills them all. */
gboolean ali_cells_paste (const AliCells *self, AliEditor *editor, const char *text, GError **error);

/* What is meant by typing @text over the value @old. The result borrows @text, which may be stripped of spaces. */
AliValue ali_cells_read_typed (const AliField *field, char *text, AliValue old);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliCells, ali_cells_clear)
