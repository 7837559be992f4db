#include "ui/ali-location-dialog.h"

#include <glib/gi18n.h>

#include "app/ali-finder.h"
#include "base/ali-error.h"
#include "base/ali-number.h"
#include "map/ali-job.h"
#include "map/ali-query.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliLocationDialog, ali_location_dialog, ALI, LOCATION_DIALOG, AdwBin)

struct _AliLocationDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  AliFeatureLayer *layer;
  GPtrArray *others; /* AliLayer */
  GObject *dialog;

  GtkDropDown *relation, *other, *mode;
  GtkStringList *names;
  GtkEditable *distance;
  GtkLabel *unit, *note;
  GtkWidget *distance_box;
};

G_DEFINE_FINAL_TYPE (AliLocationDialog, ali_location_dialog, ADW_TYPE_BIN)

static gboolean
read_location (AliLocationDialog *self, AliLocation *location)
{
  g_autofree char *text = g_strstrip (g_strdup (gtk_editable_get_text (self->distance)));

  *location = (AliLocation){ gtk_drop_down_get_selected (self->relation),
                             g_ptr_array_index (self->others, gtk_drop_down_get_selected (self->other)) };
  return location->relation != ALI_RELATION_NEAR ||
         (ali_number_parse (text, &location->distance) && location->distance >= 0);
}

static void
update (GtkWidget *widget)
{
  AliLocationDialog *self = ALI_LOCATION_DIALOG (widget);
  AliLocation location;

  ali_question_enable (self->dialog, "select", read_location (self, &location));
  gtk_widget_set_visible (self->distance_box, location.relation == ALI_RELATION_NEAR);
  gtk_label_set_text (self->note, ali_feature_layer_get_selection (ALI_FEATURE_LAYER (location.other))->count > 0
                                      ? _ ("Only its selected features count.")
                                      : _ ("All the features that it shows count."));
}

static void
on_answered (AliLocationDialog *self, const char *answer)
{
  static const AliSelectMode modes[] = { ALI_SELECT_REPLACE, ALI_SELECT_ADD, ALI_SELECT_REMOVE };
  g_autoptr (GError) error = NULL;
  AliLocation location;

  if (g_str_equal (answer, "select") && read_location (self, &location) &&
      ali_select_in_reach (self->layer, ali_reach_new (self->layer, &location, &error),
                           modes[gtk_drop_down_get_selected (self->mode)], &error) &&
      !ali_layer_is_working (ALI_LAYER (self->layer)) && ali_feature_layer_get_selection (self->layer)->count == 0)
    ali_widget_tell (self->window, _ ("Nothing is selected in “%s”."), ali_layer_get_name (ALI_LAYER (self->layer)));
  ali_widget_report (self->window, error);
}

static GPtrArray *
list_others (AliMap *map)
{
  GPtrArray *others = g_ptr_array_new_with_free_func (g_object_unref);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      AliLayer *other = ali_map_get_layer (map, i);

      if (other != ali_map_get_active (map) && ALI_IS_VECTOR_LAYER (other) &&
          !ali_vector_layer_get_shape_type (ALI_VECTOR_LAYER (other))->is_tabular)
        g_ptr_array_add (others, g_object_ref (other));
    }
  return others;
}

void
ali_ask_for_location (GtkWindow *parent, AliMap *map, GError **error)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "select", _ ("_Select"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliFeatureLayer *layer = ali_query_active (map, error);
  g_autoptr (GPtrArray) others = list_others (map);
  g_autofree char *heading = NULL;
  AliLocationDialog *self;

  if (layer != NULL && others->len == 0)
    g_set_error (error, ALI_ERROR, ALI_ERROR_REFUSED, _ ("There is no other layer that this could be done with."));
  if (layer == NULL || others->len == 0)
    return;
  self = g_object_new (ali_location_dialog_get_type (), NULL);
  self->window = parent;
  self->layer = g_object_ref (layer);
  self->others = g_steal_pointer (&others);
  for (guint i = 0; i < self->others->len; i++)
    gtk_string_list_append (self->names, ali_layer_get_name (g_ptr_array_index (self->others, i)));
  g_object_set (self->unit, "label", ali_crs_get_length_unit (ali_layer_get_crs (ALI_LAYER (layer))), NULL);
  heading = g_strdup_printf (_ ("Select in “%s”"), ali_layer_get_name (ALI_LAYER (layer)));
  self->dialog = ali_ask (parent, heading, "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
  gtk_widget_grab_focus (GTK_WIDGET (self->relation));
}

static void
ali_location_dialog_finalize (GObject *object)
{
  g_clear_object (&ALI_LOCATION_DIALOG (object)->layer);
  g_clear_pointer (&ALI_LOCATION_DIALOG (object)->others, g_ptr_array_unref);
  G_OBJECT_CLASS (ali_location_dialog_parent_class)->finalize (object);
}

static void
ali_location_dialog_class_init (AliLocationDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_location_dialog_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/location-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, relation);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, other);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, mode);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, names);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, distance);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, unit);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, note);
  gtk_widget_class_bind_template_child (widget_class, AliLocationDialog, distance_box);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_location_dialog_init (AliLocationDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
