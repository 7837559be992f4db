/* The journals of clouds. A step holds, for each block of rows that it touched, all in which that differs from its
 * file.
 */

#pragma once

#include "io/ali-journal.h"
#include "map/ali-cloud-layer.h"

/* Adds one step, for these of the blocks of the layer's AliCloudUnsaved. */
gboolean ali_journal_append_points (AliJournal *self, AliCloudLayer *layer, const AliBitset *blocks, GError **error);

/* Whether some of its edits are for a file that @layer has, and that has not changed since. */
gboolean ali_journal_fits_points (const AliJournal *self, AliCloudLayer *layer);

/* What the steps add up to in such files. */
typedef struct
{
  guint n_steps;
  GPtrArray *patches; /* AliCloudPatch, or NULL, for each column */
  AliBitset *deleted;
  GPtrArray *skipped; /* the names of the files that have changed */
} AliPointReplay;

/* @layer has to have been neither edited nor saved. */
AliPointReplay *ali_journal_replay_points (const AliJournal *self, AliCloudLayer *layer, GError **error);
void ali_point_replay_free (AliPointReplay *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliPointReplay, ali_point_replay_free)
