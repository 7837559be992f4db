/* How a cloud differs from its files. A cloud goes on reading the files that it opened, even after a save has put
 * others in their place, so that undoing can reach back past that. This knows what those others hold. Any thread may
 * read it while the main one leaves the layer alone. */

#pragma once

#include "map/ali-cloud.h"

constexpr guint32 ALI_CLOUD_BLOCK_ROWS = 8192;

/* A run of one file's rows, which is compared and journalled as a whole. */
typedef struct
{
  const AliCloudFile *file;
  guint32 first, count;
} AliCloudBlock;

typedef struct
{
  AliCloud *cloud;
  GArray *blocks;        /* AliCloudBlock, in order */
  AliBitset *changed;    /* the blocks that differ */
  AliBitset *touched;    /* those that have been edited since somebody emptied this */
  AliBitset *toggled;    /* the rows that only one of the two has */
  AliBitset *gone;       /* those that a save has left out */
  guint32 *n_gone;       /* before each group of rows, if there are any */
  AliCloudPatch **saved; /* for each column: its overlay as the files have it */
} AliCloudUnsaved;

/* A cell that differs. */
typedef struct
{
  guint32 row;
  gboolean has_bits; /* or else it is back at what the file had when it was opened */
  guint64 bits;
} AliCloudCell;

AliCloudUnsaved *ali_cloud_unsaved_new (AliCloud *cloud);
void ali_cloud_unsaved_free (AliCloudUnsaved *self);

/* To be called once @patch has been swapped, or @rows have been deleted or brought back. */
void ali_cloud_unsaved_note_patch (AliCloudUnsaved *self, const AliCloudPatch *patch);
void ali_cloud_unsaved_note_rows (AliCloudUnsaved *self, const AliBitset *rows);

/* Says that the first @n_files are now as the cloud is. */
void ali_cloud_unsaved_note_save (AliCloudUnsaved *self, guint n_files);

gboolean ali_cloud_unsaved_has_file (const AliCloudUnsaved *self, const AliCloudFile *file);

/* Fills @cells, an array of AliCloudCell, with those of @block that differ in rows that both have. */
void ali_cloud_unsaved_compare (const AliCloudUnsaved *self, AliCloudBlock block, guint column, GArray *cells);

/* The rows that are deleted, back or changed. */
AliBitset *ali_cloud_unsaved_get_rows (const AliCloudUnsaved *self);

/* How many points the files have before @row, which may be the number of rows. */
guint32 ali_cloud_unsaved_count_before (const AliCloudUnsaved *self, guint32 row);

/* A point's position in the files. Those that they lack come after all the others. */
guint32 ali_cloud_unsaved_get_id (const AliCloudUnsaved *self, guint32 row);
guint32 ali_cloud_unsaved_find_id (const AliCloudUnsaved *self, guint32 id);

static inline AliCloudBlock
ali_cloud_unsaved_block (const AliCloudUnsaved *self, guint index)
{
  return g_array_index (self->blocks, AliCloudBlock, index);
}
