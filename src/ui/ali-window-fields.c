/* The actions on the active layer's fields. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "edit/ali-field-command.h"
#include "ui/ali-calculator.h"
#include "ui/ali-field-dialog.h"
#include "ui/ali-join-dialog.h"
#include "ui/ali-widget.h"

static void
change_fields (AliWindow *self, const char *action, GVariant *name, GError **error)
{
  AliVectorLayer *layer = ali_window_commit_typing (self) ? ali_editor_get_editable (self->editor, error) : NULL;
  AliColumn *column = layer != NULL && name != NULL
                          ? ali_table_find (ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer)),
                                            g_variant_get_string (name, NULL), error)
                          : NULL;

  if (layer == NULL || (name != NULL && column == NULL))
    return;
  if (g_str_equal (action, "field.join"))
    ali_ask_for_join (GTK_WINDOW (self), self->editor, layer);
  else if (g_str_equal (action, "field.calculate"))
    ali_show_calculator (GTK_WINDOW (self), self->editor, column, error);
  else if (!g_str_equal (action, "field.delete"))
    ali_ask_for_field (GTK_WINDOW (self), self->editor, layer, column);
  else if (ali_editor_apply (self->editor, ali_delete_field_command_new (layer, column, error)))
    ali_window_offer_undo (
        self, ali_widget_tell (self, _ ("The field “%s” was deleted"), ali_column_get_field (column)->name));
}

static void
activate (GtkWidget *widget, const char *action, GVariant *name)
{
  g_autoptr (GError) error = NULL;

  change_fields (ALI_WINDOW (widget), action, name, &error);
  ali_widget_report (widget, error);
}

void
ali_window_install_field_actions (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "field.add", NULL, activate);
  gtk_widget_class_install_action (klass, "field.join", NULL, activate);
  gtk_widget_class_install_action (klass, "field.calculate", "s", activate);
  gtk_widget_class_install_action (klass, "field.rename", "s", activate);
  gtk_widget_class_install_action (klass, "field.delete", "s", activate);
}
