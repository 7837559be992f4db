/* Reads a column in some of its rows, a batch at a time, and skips the batches that hold none of them. */

#pragma once

#include "base/ali-bitset.h"
#include "table/ali-column.h"

/* Start with the first two members set and the rest zero. */
typedef struct
{
  const AliColumn *column;
  const AliBitset *rows;
  guint32 first, count;
  AliBatch batch;
} AliScan;

static inline gboolean
ali_scan_advance (AliScan *self)
{
  self->first = ali_bitset_next (self->rows, self->first + self->count);
  self->count = MIN (self->rows->size - self->first, ALI_BATCH_SIZE);
  if (self->count > 0)
    ali_column_read (self->column, self->first, self->count, &self->batch);
  return self->count > 0;
}

/* @index is the place in the batch, and the row is that much after the scan's first. */
#define ALI_SCAN_FOREACH(index, scan)                                                                                  \
  while (ali_scan_advance (&(scan)))                                                                                   \
    for (guint32 index = 0; (index) < (scan).count; (index)++)                                                         \
      if (ali_bitset_has ((scan).rows, (scan).first + (index)))
