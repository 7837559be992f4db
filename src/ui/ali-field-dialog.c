#include "ui/ali-field-dialog.h"

#include <glib/gi18n.h>

#include "edit/ali-field-command.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliFieldDialog, ali_field_dialog, ALI, FIELD_DIALOG, AdwBin)

struct _AliFieldDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliEditor *editor;
  AliVectorLayer *layer;
  AliColumn *column;
  GObject *dialog;

  GtkBox *row;
  GtkEditable *name;
  GtkWidget *type;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (AliFieldDialog, ali_field_dialog, ADW_TYPE_BIN)

static AliCommand *
make_command (AliFieldDialog *self, GError **error)
{
  g_autofree char *name = g_strstrip (g_strdup (gtk_editable_get_text (self->name)));

  if (!ali_feature_layer_check_editable (ALI_FEATURE_LAYER (self->layer), error))
    return NULL;
  return self->column != NULL ? ali_rename_field_command_new (self->layer, self->column, name, error)
                              : ali_add_field_command_new (
                                    self->layer, name, gtk_drop_down_get_selected (GTK_DROP_DOWN (self->type)), error);
}

static void
update (GtkWidget *widget)
{
  AliFieldDialog *self = ALI_FIELD_DIALOG (widget);
  const char *name = gtk_editable_get_text (self->name);
  gboolean is_typed = !g_str_equal (name, self->column != NULL ? ali_column_get_field (self->column)->name : "");
  g_autoptr (GError) error = NULL;
  g_autoptr (AliCommand) command = is_typed ? make_command (self, &error) : NULL;

  ali_label_show_error (self->problem, error);
  ali_question_enable (self->dialog, "apply", command != NULL);
}

static void
on_answered (AliFieldDialog *self, const char *answer)
{
  g_autoptr (GError) error = NULL;

  if (g_str_equal (answer, "apply"))
    ali_editor_apply (self->editor, make_command (self, &error));
  ali_widget_report (self->window, error);
}

void
ali_ask_for_field (GtkWindow *parent, AliEditor *editor, AliVectorLayer *layer, AliColumn *column)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "apply", column != NULL ? _ ("_Rename") : _ ("_Add"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliFieldDialog *self = g_object_new (ali_field_dialog_get_type (), NULL);

  self->window = parent;
  self->editor = editor;
  self->layer = g_object_ref (layer);
  self->column = column != NULL ? ali_column_ref (column) : NULL;
  gtk_editable_set_text (self->name, column != NULL ? ali_column_get_field (column)->name : "");
  gtk_widget_set_visible (self->type, column == NULL);
  self->dialog = ali_ask (parent, column != NULL ? _ ("Rename Field") : _ ("Add Field"), "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

static void
ali_field_dialog_finalize (GObject *object)
{
  g_clear_object (&ALI_FIELD_DIALOG (object)->layer);
  g_clear_pointer (&ALI_FIELD_DIALOG (object)->column, ali_column_unref);
  G_OBJECT_CLASS (ali_field_dialog_parent_class)->finalize (object);
}

static void
ali_field_dialog_class_init (AliFieldDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_field_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/field-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliFieldDialog, row);
  gtk_widget_class_bind_template_child (widget_class, AliFieldDialog, name);
  gtk_widget_class_bind_template_child (widget_class, AliFieldDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_field_dialog_init (AliFieldDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->type = ali_field_type_chooser_new ();
  gtk_box_append (self->row, self->type);
  ali_widget_follow (self, self->type, "notify::selected");
}
