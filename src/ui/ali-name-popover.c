#include "ui/ali-name-popover.h"

#include "ui/ali-widget.h"

struct _AliNamePopover
{
  GtkPopover parent_instance;

  AliRenameFunc rename;
  gpointer subject;
  GtkEditable *entry;
};

G_DEFINE_FINAL_TYPE (AliNamePopover, ali_name_popover, GTK_TYPE_POPOVER)

static void
on_typed (AliNamePopover *self)
{
  g_autoptr (GError) error = NULL;

  if (self->rename (self->subject, gtk_editable_get_text (self->entry), &error))
    gtk_popover_popdown (GTK_POPOVER (self));
  ali_widget_report (self, error);
}

void
ali_name_popover_ask (AliNamePopover *self, const char *name, AliRenameFunc rename, gpointer subject)
{
  self->rename = rename;
  self->subject = subject;
  gtk_editable_set_text (self->entry, name);
  gtk_popover_popup (GTK_POPOVER (self));
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
ali_name_popover_class_init (AliNamePopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/name-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, AliNamePopover, entry);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
}

static void
ali_name_popover_init (AliNamePopover *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
