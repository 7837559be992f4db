/* The files in which unsaved edits outlive a crash. docs/developing.md has the format. A journal holds, step by step,
 * what the edited rows became. It is locked while it is open, so one that is not locked has lost its program. */

#pragma once

#include "map/ali-features.h"

typedef struct _AliJournal AliJournal;

/* Whose edits a journal holds. */
typedef struct
{
  const char *path; /* NULL for a scratch layer */
  const char *name; /* the layer's in its file */
  const char *stamp;
  const char *reading; /* how the user said that a table is to be read, or "" */
} AliJournalOwner;

AliJournal *ali_journal_create (const AliJournalOwner *owner, AliFeatureLayer *layer, GError **error);

/* Adds one step. After a failure, the journal takes no more. */
gboolean ali_journal_append (AliJournal *self, AliVectorLayer *layer, const AliTouched *touched, GError **error);

/* Notes that the dataset has changed in a way that leaves the layer alone. */
gboolean ali_journal_restamp (AliJournal *self, const char *stamp, GError **error);

/* Notes that a save begins. If that is killed and rolled back, the dataset has another stamp but this revision. */
gboolean ali_journal_note_save (AliJournal *self, const char *revision, GError **error);

/* Has a worker put what was written on the disk, where a power cut spares it too. */
void ali_journal_flush (AliJournal *self);

gsize ali_journal_get_size (const AliJournal *self);

/* Opens the newest journal of this path and name that has lost its program and has a whole step, or returns NULL.
 * The name and the stamp do not count for a scratch layer. */
AliJournal *ali_journal_find (const AliJournalOwner *owner);

/* Both free it. The second also deletes the file. */
void ali_journal_close (AliJournal *self);
void ali_journal_discard (AliJournal *self);

/* What the steps of a journal add up to: one feature for each row that they touch. */
typedef struct
{
  guint n_steps;
  AliFeatures *features; /* with the layer's last fields */
  GArray *rows;          /* guint32: the row that each had in the layer */
  AliBitset *present;
  AliBitset *has_geometry;
  GPtrArray *has_cell; /* an AliBitset for each field */
  GVariant *origins;   /* "ams": what the source calls each field, if it has it. Without this, the same. */
} AliReplay;

/* Reads up to the first step that is torn. */
AliReplay *ali_journal_replay (AliJournal *self, GError **error);
void ali_replay_free (AliReplay *self);

/* That of the dataset when the journal was last written, and the layer's name. Valid as long as the journal. */
const char *ali_journal_get_stamp (const AliJournal *self);
const char *ali_journal_get_name (const AliJournal *self);
const char *ali_journal_get_reading (const AliJournal *self);

/* NULL unless the journal ends with a save that began. */
const char *ali_journal_get_revision (const AliJournal *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliJournal, ali_journal_close)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliReplay, ali_replay_free)
