#include "edit/ali-command.h"

gpointer
ali_command_new (gsize size, const AliCommand *head)
{
  AliCommand *self = g_malloc0 (size);

  *self = *head;
  g_object_ref (self->layer);
  return self;
}

void
ali_command_free (AliCommand *self)
{
  for (AliCommand *next; self != NULL; self = next)
    {
      next = self->next;
      if (self->clear != NULL)
        self->clear (self);
      g_object_unref (self->layer);
      g_free (self);
    }
}
