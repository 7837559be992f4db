/* The actions of the Edit menu that take effect at once, and the clipboard. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-draw-edits.h"
#include "edit/ali-feature-edits.h"
#include "edit/ali-vertex-edits.h"
#include "io/ali-feature-text.h"
#include "map/ali-query.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

enum
{
  DUPLICATE_OFFSET = 16,       /* in the pixels of symbols */
  MAX_FEATURES_AS_TEXT = 20000 /* unless text is asked for */
};

GType ali_features_get_type (void);
G_DEFINE_BOXED_TYPE (AliFeatures, ali_features, ali_features_ref, ali_features_unref)

static void
run_edit (AliWindow *self, gboolean (*fill) (AliEdit *edit, GError **error), GError **error)
{
  g_autoptr (AliEdit) edit = ali_editor_begin (self->editor, error);

  if (edit != NULL && fill (edit, error))
    ali_editor_commit (self->editor, edit, error);
}

static void
delete_selection (AliWindow *self, GError **error)
{
  ali_editor_delete_selection (self->editor, error);
}

static void
explode (AliWindow *self, GError **error)
{
  run_edit (self, ali_edit_explode, error);
}

/* It changes nothing that can be seen. */
static void
reverse (AliWindow *self, GError **error)
{
  run_edit (self, ali_edit_reverse, error);
  if (*error == NULL)
    ali_widget_tell (self, _ ("The direction is reversed."));
}

static void
square (AliWindow *self, GError **error)
{
  run_edit (self, ali_edit_square, error);
}

static void
duplicate (AliWindow *self, GError **error)
{
  const AliCamera *camera = ali_map_get_camera (self->map);
  double offset = DUPLICATE_OFFSET * camera->scale_factor * camera->pixel_size;
  g_autoptr (AliEdit) edit = ali_editor_begin (self->editor, error);

  if (edit != NULL && ali_edit_duplicate (edit, &(AliMotion){ .factor = 1, .step = { offset, -offset } }, error))
    ali_editor_commit (self->editor, edit, error);
}

static AliFeatures *
copy_selection (AliWindow *self, GError **error)
{
  AliVectorLayer *layer = ali_tool_get_layer (ali_toolbox_get_tool (self->toolbox));
  const AliBitset *rows;

  if (layer == NULL)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Only the features of a vector layer can be copied."));
  rows =
      ali_layer_check_loaded (ALI_LAYER (layer), error) ? ali_query_selection (ALI_FEATURE_LAYER (layer), error) : NULL;
  return rows != NULL ? ali_features_new_from_layer (layer, rows) : NULL;
}

static void
tell_copied (AliWindow *self, const AliFeatures *features)
{
  g_autofree char *count = ali_format_count (ali_features_count (features));

  ali_widget_tell (self, ngettext ("%s feature copied", "%s features copied", ali_features_count (features)), count);
}

/* Alidade's own windows get the features whole, and other programs their WKT. */
static void
copy (AliWindow *self, GError **error)
{
  g_autoptr (AliFeatures) features = ali_widget_is_typing (self) ? NULL : copy_selection (self, error);
  g_autofree char *text =
      features != NULL && ali_features_count (features) <= MAX_FEATURES_AS_TEXT ? ali_features_to_wkt (features) : NULL;
  g_autoptr (GdkContentProvider) content = NULL;

  if (features == NULL)
    return;
  content = gdk_content_provider_new_typed (ali_features_get_type (), features);
  if (text != NULL)
    content = gdk_content_provider_new_union (
        (GdkContentProvider *[]){ content, gdk_content_provider_new_typed (G_TYPE_STRING, text) }, 2);
  gdk_clipboard_set_content (gtk_widget_get_clipboard (GTK_WIDGET (self)), content);
  tell_copied (self, features);
}

static void
cut (AliWindow *self, GError **error)
{
  if (ali_widget_is_typing (self) || ali_editor_get_editable (self->editor, error) == NULL)
    return;
  copy (self, error);
  if (*error == NULL)
    delete_selection (self, error);
}

static void
copy_text (AliWindow *self, gboolean as_geojson, GError **error)
{
  g_autoptr (AliFeatures) features = copy_selection (self, error);
  const char *loss = NULL;
  g_autofree char *text = features == NULL ? NULL
                          : as_geojson     ? ali_features_to_geojson (features, &loss, error)
                                           : ali_features_to_wkt (features);

  if (text == NULL)
    return;
  gdk_clipboard_set_text (gtk_widget_get_clipboard (GTK_WIDGET (self)), text);
  if (loss != NULL)
    ali_widget_tell (self, "%s", loss);
  else
    tell_copied (self, features);
}

static void
copy_wkt (AliWindow *self, GError **error)
{
  copy_text (self, FALSE, error);
}

static void
copy_geojson (AliWindow *self, GError **error)
{
  copy_text (self, TRUE, error);
}

static void
paste_features (AliWindow *self, AliFeatures *features, GError **error)
{
  g_autoptr (AliEdit) edit = ali_editor_begin (self->editor, error);
  AliFeatureLayer *layer = edit != NULL ? ALI_FEATURE_LAYER (edit->layer) : NULL;

  if (edit == NULL || !ali_edit_paste (edit, features, error) || !ali_editor_commit (self->editor, edit, error))
    return;
  if (!ali_box_intersects (
          ali_transform_box (ali_layer_get_transform (ALI_LAYER (layer)),
                             ali_feature_layer_measure (layer, ali_feature_layer_get_selection (layer))),
          ali_camera_get_extent (ali_map_get_camera (self->map))))
    ali_editor_show_selection (self->editor, NULL);
}

static void
on_text_pasted (GObject *clipboard, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autofree char *text = gdk_clipboard_read_text_finish (GDK_CLIPBOARD (clipboard), result, NULL);
  g_autoptr (GError) error = NULL;
  g_autoptr (AliFeatures) features = ali_features_from_text (text != NULL ? text : "", &error);

  if (features != NULL)
    paste_features (self, features, &error);
  ali_widget_report (self, error);
}

static void
paste (AliWindow *self, GError **error)
{
  GdkClipboard *clipboard = gtk_widget_get_clipboard (GTK_WIDGET (self));
  GdkContentProvider *own = gdk_clipboard_get_content (clipboard);
  g_auto (GValue) value = G_VALUE_INIT;

  if (own != NULL && gdk_content_provider_get_value (own, g_value_init (&value, ali_features_get_type ()), NULL))
    paste_features (self, g_value_get_boxed (&value), error);
  else
    gdk_clipboard_read_text_async (clipboard, NULL, on_text_pasted, g_object_ref (self));
}

const AliWindowAction ali_edit_actions[] = {
  { "edit.cut", cut, GDK_KEY_x, GDK_CONTROL_MASK },
  { "edit.copy", copy, GDK_KEY_c, GDK_CONTROL_MASK },
  { "edit.copy-wkt", copy_wkt },
  { "edit.copy-geojson", copy_geojson },
  { "edit.paste", paste, GDK_KEY_v, GDK_CONTROL_MASK },
  { "edit.duplicate", duplicate, GDK_KEY_d, GDK_CONTROL_MASK },
  { "edit.delete", delete_selection },
  { "edit.explode", explode },
  { "edit.reverse", reverse },
  { "edit.square", square, GDK_KEY_q, GDK_SHIFT_MASK },
  { NULL },
};

/* Reading that is still under way stops once the layer can no longer come back. */
static void
give_up_layer (gpointer layer)
{
  ali_layer_cancel (layer);
  g_object_unref (layer);
}

static void
withdraw_layer (GObject *window)
{
  g_object_set_data (window, "removed-layer", NULL);
}

static void
put_layer_back (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliWindow *self = ALI_WINDOW (widget);
  g_autoptr (AliLayer) layer = g_object_steal_data (G_OBJECT (self), "removed-layer");

  /* A double click asks twice. */
  if (layer == NULL)
    return;
  ali_map_insert_layer (self->map, layer, MIN (self->removed_position, ali_map_count_layers (self->map)));
  ali_map_set_active (self->map, layer);
  if (!ali_map_has_view (self->map))
    ali_editor_show_layer (self->editor, layer, NULL);
}

/* It is no step of the history, which would hold on to the memory of every layer that was ever open. */
void
ali_window_offer_layer_back (AliWindow *self, AliLayer *layer, guint position)
{
  AdwToast *toast = ali_widget_tell (self, _ ("“%s” removed"), ali_layer_get_name (layer));

  if (toast == NULL)
    return;
  g_object_set_data_full (G_OBJECT (self), "removed-layer", g_object_ref (layer), give_up_layer);
  self->removed_position = position;
  g_object_set (toast, "button-label", _ ("Undo"), "action-name", "edit.put-layer-back", NULL);
  g_signal_connect_object (toast, "dismissed", G_CALLBACK (withdraw_layer), self, G_CONNECT_SWAPPED);
}

static void
on_loss_answered (AliWindow *self, const char *answer)
{
  g_autoptr (GError) error = NULL;

  if (g_str_equal (answer, "continue"))
    ali_editor_confirm (self->editor, &error);
  ali_widget_report (self, error);
}

static void
ask_about_loss (GtkWidget *widget, const char *action, GVariant *message)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "continue", _ ("C_ontinue"), ADW_RESPONSE_DESTRUCTIVE },
                                { NULL } };

  g_signal_connect_object (
      ali_ask (GTK_WINDOW (widget), _ ("Make the Edit Anyway?"), g_variant_get_string (message, NULL), answers),
      "response", G_CALLBACK (on_loss_answered), widget, G_CONNECT_SWAPPED);
}

static void
revert (GtkWidget *widget, const char *action, GVariant *row)
{
  g_autoptr (GError) error = NULL;

  ali_editor_revert (ALI_WINDOW (widget)->editor, g_variant_get_uint32 (row), &error);
  ali_widget_report (widget, error);
}

static void
prompt (GtkWidget *widget, const char *action, GVariant *name)
{
  ali_prompt_open (ALI_WINDOW (widget)->prompt, g_variant_get_string (name, NULL));
}

void
ali_window_install_edit_actions (GtkWidgetClass *klass)
{
  gtk_widget_class_install_action (klass, "edit.ask-about-loss", "s", ask_about_loss);
  gtk_widget_class_install_action (klass, "edit.put-layer-back", NULL, put_layer_back);
  gtk_widget_class_install_action (klass, "edit.revert", "u", revert);
  gtk_widget_class_install_action (klass, "edit.prompt", "s", prompt);
  gtk_widget_class_add_binding_action (klass, GDK_KEY_m, GDK_CONTROL_MASK, "edit.prompt", "s", "merge");
}
