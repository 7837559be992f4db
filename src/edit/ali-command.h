/* One step of the history. A command holds what the layer does not have at the moment, and swaps it for what the layer
 * has: the same call does, undoes and redoes it. Everything that can fail happens while the command is made. */

#pragma once

#include "map/ali-vector-layer.h"

typedef struct _AliCommand AliCommand;

struct _AliCommand
{
  AliFeatureLayer *layer;
  const char *label; /* translated, such as "Move Vertex" */
  void (*swap) (AliCommand *self);
  void (*clear) (AliCommand *self);
  AliCommand *next; /* more of the same step, which touches other data and so may go in any order */
};

/* Allocates @size bytes for a struct that begins with a copy of @head. */
gpointer ali_command_new (gsize size, const AliCommand *head);

/* Frees those that follow it too. */
void ali_command_free (AliCommand *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliCommand, ali_command_free)
