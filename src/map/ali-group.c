#include "map/ali-group.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

struct _AliGroup
{
  GObject parent_instance;

  char *name;
  gboolean is_hidden, is_collapsed;
};

G_DEFINE_FINAL_TYPE (AliGroup, ali_group, G_TYPE_OBJECT)

static guint changed_signal, switched_signal;

static void
ali_group_finalize (GObject *object)
{
  g_free (ALI_GROUP (object)->name);
  G_OBJECT_CLASS (ali_group_parent_class)->finalize (object);
}

static void
ali_group_class_init (AliGroupClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_group_finalize;
  changed_signal = g_signal_new ("changed", ALI_TYPE_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  switched_signal = g_signal_new ("switched", ALI_TYPE_GROUP, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
}

static void
ali_group_init (AliGroup *self)
{
}

AliGroup *
ali_group_new (const char *name, GError **error)
{
  g_autoptr (AliGroup) self = g_object_new (ALI_TYPE_GROUP, NULL);

  return ali_group_set_name (self, name, error) ? g_steal_pointer (&self) : NULL;
}

const char *
ali_group_get_name (AliGroup *self)
{
  return self->name;
}

gboolean
ali_group_set_name (AliGroup *self, const char *name, GError **error)
{
  g_autofree char *valid = g_strstrip (g_utf8_make_valid (name, -1));

  if (valid[0] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A group needs a name."));
  g_free (self->name);
  self->name = g_steal_pointer (&valid);
  g_signal_emit (self, changed_signal, 0);
  return TRUE;
}

gboolean
ali_group_get_visible (AliGroup *self)
{
  return !self->is_hidden;
}

void
ali_group_set_visible (AliGroup *self, gboolean visible)
{
  if (self->is_hidden == !visible)
    return;
  self->is_hidden = !visible;
  g_signal_emit (self, switched_signal, 0);
  g_signal_emit (self, changed_signal, 0);
}

gboolean
ali_group_get_collapsed (AliGroup *self)
{
  return self->is_collapsed;
}

void
ali_group_set_collapsed (AliGroup *self, gboolean collapsed)
{
  if (self->is_collapsed == collapsed)
    return;
  self->is_collapsed = collapsed;
  g_signal_emit (self, changed_signal, 0);
}
