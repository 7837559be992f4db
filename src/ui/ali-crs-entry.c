#include "ui/ali-crs-entry.h"

#include "ui/ali-crs-chooser.h"
#include "ui/ali-window.h"

struct _AliCrsEntry
{
  GtkBox parent_instance;

  GtkEditable *entry;
  AliCrsChooser *chooser;
};

static GtkEditable *
get_delegate (GtkEditable *editable)
{
  return ((AliCrsEntry *) editable)->entry;
}

static void
init_editable (GtkEditableInterface *iface)
{
  iface->get_delegate = get_delegate;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (AliCrsEntry, ali_crs_entry, GTK_TYPE_BOX,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_EDITABLE, init_editable))

void
ali_crs_entry_bind (AliCrsEntry *self, GtkWindow *window, const char *placeholder)
{
  ali_crs_chooser_bind (self->chooser, ali_editor_get_map (ali_window_get_editor (ALI_WINDOW (window))), NULL);
  gtk_entry_set_placeholder_text (GTK_ENTRY (self->entry), placeholder);
}

static void
ali_crs_entry_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  gtk_editable_delegate_get_property (object, id, value, spec);
}

static void
ali_crs_entry_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  gtk_editable_delegate_set_property (object, id, value, spec);
}

static void
ali_crs_entry_dispose (GObject *object)
{
  AliCrsEntry *self = ALI_CRS_ENTRY (object);

  if (self->entry != NULL)
    gtk_editable_finish_delegate (GTK_EDITABLE (self));
  gtk_widget_dispose_template (GTK_WIDGET (self), ALI_TYPE_CRS_ENTRY);
  G_OBJECT_CLASS (ali_crs_entry_parent_class)->dispose (object);
}

static void
ali_crs_entry_class_init (AliCrsEntryClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ali_crs_entry_get_property;
  object_class->set_property = ali_crs_entry_set_property;
  object_class->dispose = ali_crs_entry_dispose;
  gtk_editable_install_properties (object_class, 1);
  g_type_ensure (ALI_TYPE_CRS_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/crs-entry.ui");
  gtk_widget_class_bind_template_child (widget_class, AliCrsEntry, entry);
  gtk_widget_class_bind_template_child (widget_class, AliCrsEntry, chooser);
  gtk_widget_class_bind_template_callback (widget_class, gtk_editable_set_text);
}

static void
ali_crs_entry_init (AliCrsEntry *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_editable_init_delegate (GTK_EDITABLE (self));
}
