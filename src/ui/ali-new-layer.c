#include "ui/ali-new-layer.h"

#include <glib/gi18n.h>

#include "app/ali-layer-maker.h"
#include "ui/ali-crs-entry.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliNewLayer, ali_new_layer, ALI, NEW_LAYER, AdwBin)

struct _AliNewLayer
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliEditor *editor;
  GObject *dialog;
  gboolean in_file;

  GtkEditable *name, *crs;
  GtkDropDown *family;
  GtkCheckButton *multi, *heights, *measures;
  GtkWidget *fields;
  GtkLabel *crs_name, *problem;
};

G_DEFINE_FINAL_TYPE (AliNewLayer, ali_new_layer, ADW_TYPE_BIN)

/* A row that is left blank is no field. */
static gboolean
read_fields (AliNewLayer *self, AliTable *fields, GError **error)
{
  for (GtkWidget *row = gtk_widget_get_first_child (self->fields); row != NULL; row = gtk_widget_get_next_sibling (row))
    {
      GtkWidget *name = gtk_widget_get_first_child (row), *type = gtk_widget_get_next_sibling (name);
      const char *text = gtk_editable_get_text (GTK_EDITABLE (name)),
                 *initial = gtk_editable_get_text (GTK_EDITABLE (gtk_widget_get_last_child (row)));

      if ((text[0] != '\0' || initial[0] != '\0') &&
          !ali_define_field (fields, text, gtk_drop_down_get_selected (GTK_DROP_DOWN (type)), initial, error))
        return FALSE;
    }
  return TRUE;
}

static AliLayer *
make_layer (AliNewLayer *self, GError **error)
{
  g_autoptr (AliCrs) crs = ali_crs_new_typed (gtk_editable_get_text (self->crs), error);
  g_autoptr (AliTable) fields = ali_table_new ();
  AliFamily family = gtk_drop_down_get_selected (self->family);
  AliShapeType type = { gtk_check_button_get_active (self->multi) ? ali_family_get_multi_kind (family)
                                                                  : ALI_SHAPE_POINT + family,
                        gtk_check_button_get_active (self->heights) * ALI_EXTRA_Z |
                            gtk_check_button_get_active (self->measures) * ALI_EXTRA_M };

  gtk_label_set_text (self->crs_name, crs != NULL ? ali_crs_get_name (crs) : "");
  return crs != NULL && read_fields (self, fields, error)
             ? ali_empty_layer_new (gtk_editable_get_text (self->name), &type, crs, fields, error)
             : NULL;
}

static void
add_field_row (AliNewLayer *self)
{
  GtkWidget *row = g_object_new (GTK_TYPE_BOX, "css-classes", (const char *[]){ "linked", NULL }, NULL),
            *type = ali_field_type_chooser_new ();
  GtkWidget *name = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Field Name"), "activates-default", TRUE,
                                  "hexpand", TRUE, "width-chars", 10, NULL);
  GtkWidget *initial = g_object_new (GTK_TYPE_ENTRY, "placeholder-text", _ ("Default"), "activates-default", TRUE,
                                     "width-chars", 8, "max-width-chars", 8, NULL);

  gtk_box_append (GTK_BOX (row), name);
  gtk_box_append (GTK_BOX (row), type);
  gtk_box_append (GTK_BOX (row), initial);
  gtk_box_append (GTK_BOX (self->fields), row);
  ali_widget_follow (self, name, "changed");
  ali_widget_follow (self, type, "notify::selected");
  ali_widget_follow (self, initial, "changed");
}

/* There is always a blank row for one more field. */
static void
update (GtkWidget *widget)
{
  AliNewLayer *self = ALI_NEW_LAYER (widget);
  GtkWidget *last = gtk_widget_get_last_child (self->fields);
  g_autoptr (GError) error = NULL;
  g_autoptr (AliLayer) layer = make_layer (self, &error);

  if (last == NULL || gtk_editable_get_text (GTK_EDITABLE (gtk_widget_get_first_child (last)))[0] != '\0')
    add_field_row (self);
  ali_label_show_error (self->problem, error);
  ali_question_enable (self->dialog, "scratch", layer != NULL);
  ali_question_enable (self->dialog, "file", layer != NULL);
}

static void
on_added (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliNewLayer) self = data;
  g_autoptr (GtkWidget) window = GTK_WIDGET (self->window);
  g_autoptr (GError) error = NULL;

  if (ali_add_layer_finish (result, &error))
    gtk_widget_activate_action (window, "map.tool", "s", "draw");
  if (error == NULL && self->in_file)
    gtk_widget_activate_action (window, "layer.save-as", NULL);
  ali_widget_report (window, error);
}

static void
on_answered (AliNewLayer *self, const char *answer)
{
  g_autoptr (AliLayer) layer = g_str_equal (answer, "cancel") ? NULL : make_layer (self, NULL);

  if (layer == NULL)
    return;
  self->in_file = g_str_equal (answer, "file");
  g_object_ref (self->window);
  ali_add_layer_async (self->editor, layer, NULL, on_added, g_object_ref (self));
}

void
ali_ask_for_new_layer (GtkWindow *parent, AliEditor *editor)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "file", _ ("Create in a _File…") },
                                { "scratch", _ ("Create _Scratch Layer"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliNewLayer *self = g_object_new (ali_new_layer_get_type (), NULL);
  const AliCrs *crs = ali_map_get_crs (ali_editor_get_map (editor));

  self->window = parent;
  self->editor = editor;
  gtk_editable_set_text (self->crs, crs != NULL ? ali_crs_get_definition (crs) : "EPSG:4326");
  self->dialog = ali_ask (parent, _ ("New Layer"), "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_crs_entry_bind (ALI_CRS_ENTRY (self->crs), parent, NULL);
  ali_widget_set_update (self, update);
  gtk_widget_grab_focus (GTK_WIDGET (self->name));
}

static void
on_family_chosen (AliNewLayer *self)
{
  gtk_check_button_set_active (self->multi, gtk_drop_down_get_selected (self->family) != ALI_FAMILY_POINTS);
}

static void
ali_new_layer_class_init (AliNewLayerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (ALI_TYPE_CRS_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/new-layer.ui");
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, name);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, crs);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, family);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, multi);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, heights);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, measures);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, fields);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, crs_name);
  gtk_widget_class_bind_template_child (widget_class, AliNewLayer, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_family_chosen);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_new_layer_init (AliNewLayer *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
