#include "ui/ali-base-map-dialog.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

/* As the template lists them. */
enum
{
  KIND_OPENSTREETMAP,
  KIND_TILES,
  KIND_WMS,
};

G_DECLARE_FINAL_TYPE (AliBaseMapDialog, ali_base_map_dialog, ALI, BASE_MAP_DIALOG, AdwBin)

struct _AliBaseMapDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliEditor *editor;
  GObject *dialog;

  GtkDropDown *kind;
  GtkWidget *details, *layers_box;
  GtkEditable *address, *layers, *attribution;
  GtkSpinButton *zoom;
  GtkLabel *note;
};

G_DEFINE_FINAL_TYPE (AliBaseMapDialog, ali_base_map_dialog, ADW_TYPE_BIN)

static const char *
read_entry (GtkEditable *entry, GStringChunk *texts)
{
  char *text = g_strstrip (g_string_chunk_insert (texts, gtk_editable_get_text (entry)));

  return text[0] != '\0' ? text : NULL;
}

static AliService
read_service (AliBaseMapDialog *self, GStringChunk *texts)
{
  guint kind = gtk_drop_down_get_selected (self->kind);

  if (kind == KIND_OPENSTREETMAP)
    return ali_openstreetmap;
  return (AliService){ read_entry (self->address, texts), kind == KIND_WMS ? read_entry (self->layers, texts) : NULL,
                       read_entry (self->attribution, texts), gtk_spin_button_get_value_as_int (self->zoom) };
}

static void
update (GtkWidget *widget)
{
  AliBaseMapDialog *self = ALI_BASE_MAP_DIALOG (widget);
  guint kind = gtk_drop_down_get_selected (self->kind);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  AliService service = read_service (self, texts);
  g_autoptr (GError) error = NULL;
  g_autofree char *host = ali_service_check (&service, &error) ? ali_service_get_host (&service) : NULL;
  g_autofree char *note =
      host != NULL ? g_strdup_printf (_ ("It comes from %s, which would learn what places you look at."), host) : NULL;

  gtk_widget_set_visible (self->details, kind != KIND_OPENSTREETMAP);
  gtk_widget_set_visible (self->layers_box, kind == KIND_WMS);
  g_object_set (self->address, "placeholder-text",
                kind == KIND_WMS ? "https://example.org/wms" : "https://example.org/{z}/{x}/{y}.png", NULL);
  gtk_label_set_text (self->note, note != NULL ? note : service.address != NULL ? error->message : "");
  ali_question_enable (self->dialog, "add", host != NULL);
}

static void
on_added (GObject *opener, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWindow) window = data;
  g_autoptr (GError) error = NULL;
  [[maybe_unused]] g_autoptr (GPtrArray) layers = ali_opener_open_finish (ALI_OPENER (opener), result, &error);

  ali_widget_report (window, error);
}

static void
on_answered (AliBaseMapDialog *self, const char *answer)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (256);
  AliService service = read_service (self, texts);

  if (g_str_equal (answer, "add") && service.address != NULL)
    ali_add_base_map_async (self->editor, &service, on_added, g_object_ref (self->window));
}

void
ali_ask_for_base_map (GtkWindow *parent, AliEditor *editor)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") }, { "add", _ ("_Add"), ADW_RESPONSE_SUGGESTED }, { NULL } };
  AliBaseMapDialog *self = g_object_new (ali_base_map_dialog_get_type (), NULL);

  self->window = parent;
  self->editor = editor;
  self->dialog = ali_ask (parent, _ ("Add a Base Map"), "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
  gtk_widget_grab_focus (GTK_WIDGET (self->kind));
}

static void
ali_base_map_dialog_class_init (AliBaseMapDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/base-map-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, kind);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, details);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, layers_box);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, address);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, layers);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, attribution);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, zoom);
  gtk_widget_class_bind_template_child (widget_class, AliBaseMapDialog, note);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_base_map_dialog_init (AliBaseMapDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

static void
show_credits (GtkWidget *label)
{
  g_autofree char *credits = ali_map_list_credits (g_object_get_data (G_OBJECT (label), "map"));

  gtk_label_set_text (GTK_LABEL (label), credits != NULL ? credits : "");
  gtk_widget_set_visible (label, credits != NULL);
}

void
ali_credit_label_attach (GtkLabel *label, AliMap *map)
{
  g_object_set_data_full (G_OBJECT (label), "map", g_object_ref (map), g_object_unref);
  ali_widget_set_update (label, show_credits);
  ali_widget_follow (label, map, "layer-changed");
  ali_widget_follow (label, ali_map_get_layers (map), "items-changed");
}
