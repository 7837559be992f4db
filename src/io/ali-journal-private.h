#pragma once

#include "io/ali-journal.h"

/* Takes over a floating @record. */
gboolean ali_journal_write (AliJournal *self, GVariant *record, GError **error);

/* Every record is a dictionary of GVariants: a head first, and then steps and new stamps. */
struct _AliJournal
{
  char *path;
  int descriptor;
  gsize size;
  GPtrArray *records; /* of one that was found: those that are whole */
};

/* The record for a run of a step's rows. */
GVariant *ali_journal_describe_step (AliVectorLayer *layer, const AliTouched *touched, guint first, guint n_rows);
gboolean ali_journal_ends_step (GVariant *record);
