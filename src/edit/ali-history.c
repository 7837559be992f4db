#include "edit/ali-history.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

struct _AliHistory
{
  GObject parent_instance;

  GQueue done, undone; /* the head of each is next */
};

G_DEFINE_FINAL_TYPE (AliHistory, ali_history, G_TYPE_OBJECT)

static guint changed_signal;

static void
clear_steps (GQueue *steps)
{
  g_queue_clear_full (steps, (GDestroyNotify) ali_command_free);
}

static void
ali_history_finalize (GObject *object)
{
  clear_steps (&ALI_HISTORY (object)->done);
  clear_steps (&ALI_HISTORY (object)->undone);
  G_OBJECT_CLASS (ali_history_parent_class)->finalize (object);
}

static void
ali_history_class_init (AliHistoryClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_history_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_HISTORY, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_history_init (AliHistory *self)
{
}

AliHistory *
ali_history_new (void)
{
  return g_object_new (ALI_TYPE_HISTORY, NULL);
}

static void
swap_onto (AliHistory *self, AliCommand *command, GQueue *steps)
{
  g_queue_push_head (steps, command);
  for (AliCommand *part = command; part != NULL; part = part->next)
    part->swap (part);
  g_signal_emit (self, changed_signal, 0);
}

void
ali_history_apply (AliHistory *self, AliCommand *command)
{
  clear_steps (&self->undone);
  swap_onto (self, command, &self->done);
}

static gboolean
step (AliHistory *self, GQueue *from, GQueue *to, const char *if_none, GError **error)
{
  const AliCommand *next = g_queue_peek_head (from);

  if (next == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, "%s", if_none);
  for (; next != NULL; next = next->next)
    if (!ali_feature_layer_check_editable (next->layer, error))
      return FALSE;
  swap_onto (self, g_queue_pop_head (from), to);
  return TRUE;
}

gboolean
ali_history_undo (AliHistory *self, GError **error)
{
  return step (self, &self->done, &self->undone, _ ("There is nothing to undo."), error);
}

gboolean
ali_history_redo (AliHistory *self, GError **error)
{
  return step (self, &self->undone, &self->done, _ ("There is nothing to redo."), error);
}

const AliCommand *
ali_history_peek_undo (AliHistory *self)
{
  return g_queue_peek_head (&self->done);
}

const AliCommand *
ali_history_peek_redo (AliHistory *self)
{
  return g_queue_peek_head (&self->undone);
}

guint
ali_history_count_done (AliHistory *self)
{
  return self->done.length;
}

GPtrArray *
ali_history_list (AliHistory *self)
{
  GPtrArray *steps = g_ptr_array_new ();

  for (const GList *link = self->done.tail; link != NULL; link = link->prev)
    g_ptr_array_add (steps, link->data);
  for (const GList *link = self->undone.head; link != NULL; link = link->next)
    g_ptr_array_add (steps, link->data);
  return steps;
}

gboolean
ali_history_go_to (AliHistory *self, guint n_done, GError **error)
{
  while (self->done.length != n_done)
    if (!(self->done.length > n_done ? ali_history_undo : ali_history_redo) (self, error))
      return FALSE;
  return TRUE;
}

/* A step that also changed other layers stays, for those. */
static void
drop_steps_of (GQueue *steps, AliLayer *layer)
{
  for (guint left = steps->length; left > 0; left--)
    {
      AliCommand *first = g_queue_pop_head (steps);

      for (AliCommand **link = &first; *link != NULL;)
        if (ALI_LAYER ((*link)->layer) == layer)
          {
            g_autoptr (AliCommand) dropped = *link;

            *link = g_steal_pointer (&dropped->next);
          }
        else
          link = &(*link)->next;
      if (first != NULL)
        g_queue_push_tail (steps, first);
    }
}

void
ali_history_forget (AliHistory *self, AliLayer *layer)
{
  drop_steps_of (&self->done, layer);
  drop_steps_of (&self->undone, layer);
  g_signal_emit (self, changed_signal, 0);
}

void
ali_history_clear (AliHistory *self)
{
  clear_steps (&self->undone);
  clear_steps (&self->done);
  g_signal_emit (self, changed_signal, 0);
}
