#include "ui/ali-export-dialog.h"

#include <glib/gi18n.h>

#include "ui/ali-crs-entry.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliExportDialog, ali_export_dialog, ALI, EXPORT_DIALOG, AdwBin)

struct _AliExportDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliFeatureLayer *layer;
  AliExportChosenFunc func;
  GObject *dialog;

  GtkDropDown *format;
  GtkCheckButton *selected;
  GtkEditable *crs;
  GtkLabel *crs_name;
  GtkWidget *crs_box, *notes;
};

G_DEFINE_FINAL_TYPE (AliExportDialog, ali_export_dialog, ADW_TYPE_BIN)

/* The positions among the formats for vectors, and among those for clouds. */
static guint last_formats[2];

static gboolean
is_cloud (AliExportDialog *self)
{
  return !ALI_IS_VECTOR_LAYER (self->layer);
}

static const AliFormat *
get_format (AliExportDialog *self)
{
  return ali_format_get ((is_cloud (self) ? ALI_FORMAT_LAZ : 0) + gtk_drop_down_get_selected (self->format));
}

static AliExportRequest *
read_request (AliExportDialog *self, GError **error)
{
  const char *text = gtk_editable_get_text (self->crs);
  gboolean has_crs = text[0] != '\0' && !(get_format (self)->traits & ALI_FORMAT_ONLY_WGS84);
  g_autoptr (AliCrs) crs = has_crs ? ali_crs_new_typed (text, error) : NULL;

  return has_crs && crs == NULL
             ? NULL
             : ali_export_request_copy (&(AliExportRequest){ NULL, crs, gtk_check_button_get_active (self->selected),
                                                             .accepts_losses = TRUE, .is_announced = TRUE });
}

static void
add_note (AliExportDialog *self, const char *icon, const char *style, const char *text)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);

  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_IMAGE, "icon-name", icon, "valign", GTK_ALIGN_START,
                                               "css-classes", (const char *[]){ style, NULL }, NULL));
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE, "wrap-mode",
                                               PANGO_WRAP_WORD_CHAR, "max-width-chars", 36, "hexpand", TRUE, NULL));
  gtk_box_append (GTK_BOX (self->notes), row);
}

static void
update (GtkWidget *widget)
{
  AliExportDialog *self = ALI_EXPORT_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  g_autoptr (AliExportRequest) request = read_request (self, &error);
  g_autoptr (AliForecast) plan =
      request != NULL ? ali_forecast_export (self->layer, get_format (self), request, &error) : NULL;

  gtk_widget_set_sensitive (GTK_WIDGET (self->crs), !(get_format (self)->traits & ALI_FORMAT_ONLY_WGS84));
  gtk_label_set_text (self->crs_name, plan != NULL && plan->crs != NULL ? ali_crs_get_name (plan->crs) : "");
  ali_question_enable (self->dialog, "export", plan != NULL);
  ali_widget_empty (self->notes);
  if (error != NULL)
    add_note (self, "dialog-error-symbolic", "error", error->message);
  if (plan == NULL)
    return;
  for (guint i = 0; i < plan->losses->len; i++)
    add_note (self, "dialog-warning-symbolic", "warning", g_ptr_array_index (plan->losses, i));
  for (guint i = 0; i < plan->changes->len; i++)
    add_note (self, "dialog-information-symbolic", "dim-label", g_ptr_array_index (plan->changes, i));
  if (plan->losses->len + plan->changes->len == 0)
    add_note (self, "object-select-symbolic", "success",
              is_cloud (self) ? _ ("Every value and header record is kept.") : _ ("Every value and vertex is kept."));
  if (get_format (self)->id == ALI_FORMAT_GEOPACKAGE)
    add_note (self, "dialog-information-symbolic", "dim-label",
              _ ("A GeoPackage that exists gains the layer, and keeps its others."));
}

static void
on_answered (AliExportDialog *self, const char *answer)
{
  g_autoptr (AliExportRequest) request = g_str_equal (answer, "export") ? read_request (self, NULL) : NULL;

  if (request == NULL)
    return;
  last_formats[is_cloud (self)] = gtk_drop_down_get_selected (self->format);
  self->func (self->window, self->layer, get_format (self), request);
}

static void
list_formats (AliExportDialog *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  for (AliFormatId id = 0; id < ALI_N_FORMATS; id++)
    if (ali_format_suits (ali_format_get (id), is_cloud (self)))
      gtk_string_list_take (names, g_strdup_printf ("%s (%s)", ali_format_get (id)->name, ali_format_get (id)->ending));
  g_object_set (self->format, "model", names, "selected", last_formats[is_cloud (self)], NULL);
}

void
ali_ask_how_to_export (GtkWindow *parent, AliFeatureLayer *layer, AliExportChosenFunc func)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "export", _ ("_Export…"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliExportDialog *self = g_object_new (ali_export_dialog_get_type (), NULL);
  const AliCrs *crs = ALI_IS_VECTOR_LAYER (layer) ? ali_layer_get_crs (ALI_LAYER (layer)) : NULL;
  guint32 count = ali_feature_layer_get_selection (layer)->count;
  g_autofree char *heading = g_strdup_printf (_ ("Export “%s”"), ali_layer_get_name (ALI_LAYER (layer))),
                  *number = ali_format_count (count),
                  *selected = g_strdup_printf (
                      !ALI_IS_VECTOR_LAYER (layer)
                          ? ngettext ("Only the %s selected point", "Only the %s selected points", count)
                          : ngettext ("Only the %s selected feature", "Only the %s selected features", count),
                      number);

  self->window = parent;
  self->layer = g_object_ref (layer);
  self->func = func;
  list_formats (self);
  g_object_set (self->selected, "label", selected, "visible", count > 0, NULL);
  gtk_widget_set_visible (self->crs_box, crs != NULL);
  gtk_editable_set_text (self->crs, crs != NULL ? ali_crs_get_definition (crs) : "");
  self->dialog = ali_ask (parent, heading, "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_crs_entry_bind (ALI_CRS_ENTRY (self->crs), parent, NULL);
  ali_widget_set_update (self, update);
  gtk_widget_grab_focus (GTK_WIDGET (self->format));
}

static void
ali_export_dialog_finalize (GObject *object)
{
  g_clear_object (&ALI_EXPORT_DIALOG (object)->layer);
  G_OBJECT_CLASS (ali_export_dialog_parent_class)->finalize (object);
}

static void
ali_export_dialog_class_init (AliExportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_export_dialog_finalize;
  g_type_ensure (ALI_TYPE_CRS_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/export-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, format);
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, selected);
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, crs);
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, crs_name);
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, crs_box);
  gtk_widget_class_bind_template_child (widget_class, AliExportDialog, notes);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_export_dialog_init (AliExportDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
