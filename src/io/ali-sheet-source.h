/* CSV files and the sheets of workbooks, as layers. Any thread. */

#pragma once

#include "io/ali-open.h"

/* Adds a layer for each table. A text file's is called @stem. */
gboolean ali_open_sheets (const AliOpenRequest *request, const char *stem, GPtrArray *layers, GPtrArray *warnings,
                          GError **error);

/* How a request would read the first table that it cannot read, or else the first. */
typedef struct
{
  AliSheet *sheet; /* NULL if there is not even text */
  AliTable *rows;  /* the first few, of its fields */
  guint32 n_rows;
  GError *error;
} AliSheetPreview;

AliSheetPreview *ali_sheet_preview_new (const AliOpenRequest *request, guint32 max_rows, GCancellable *cancellable);
void ali_sheet_preview_free (AliSheetPreview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSheetPreview, ali_sheet_preview_free)
