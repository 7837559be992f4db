#include "ui/ali-cloud-controls.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-style.h"
#include "map/ali-restyle.h"
#include "ui/ali-widget.h"

struct _AliCloudControls
{
  AdwBin parent_instance;

  AliCloudLayer *layer;
  gboolean busy; /* while the controls are being made to agree with the layer */

  GtkGrid *presets;
  GtkRange *size;
  AdwComboRow *shading;
};

G_DEFINE_FINAL_TYPE (AliCloudControls, ali_cloud_controls, ADW_TYPE_BIN)

static const AliCloudPreset *
get_preset (gpointer button)
{
  return g_object_get_data (button, "preset");
}

static void
update (GtkWidget *widget)
{
  AliCloudControls *self = ALI_CLOUD_CONTROLS (widget);

  if (self->layer == NULL)
    return;
  self->busy = TRUE;
  for (GtkWidget *button = gtk_widget_get_first_child (GTK_WIDGET (self->presets)); button != NULL;
       button = gtk_widget_get_next_sibling (button))
    g_object_set (
        button, "active",
        ali_cloud_preset_matches (get_preset (button), ali_feature_layer_get_style (ALI_FEATURE_LAYER (self->layer))),
        "sensitive",
        !ali_layer_is_loading (ALI_LAYER (self->layer)) &&
            ali_cloud_preset_request (get_preset (button), self->layer, &(AliStyleRequest){ 0 }, NULL),
        NULL);
  gtk_range_set_value (self->size, log2 (ali_cloud_layer_get_look (self->layer).size));
  adw_combo_row_set_selected (self->shading, ali_cloud_layer_get_look (self->layer).shading);
  self->busy = FALSE;
}

static void
apply_preset (AliCloudControls *self, GtkButton *button)
{
  g_autoptr (GError) error = NULL;
  AliStyleRequest request;

  if (!ali_cloud_preset_request (get_preset (button), self->layer, &request, &error) ||
      !ali_request_style (ALI_FEATURE_LAYER (self->layer), &request, &error))
    ali_widget_report (self, error);
  update (GTK_WIDGET (self));
}

static void
apply_look (AliCloudControls *self)
{
  if (!self->busy && self->layer != NULL)
    ali_cloud_layer_set_look (self->layer, (AliCloudLook){ exp2 (gtk_range_get_value (self->size)),
                                                           adw_combo_row_get_selected (self->shading) });
}

void
ali_cloud_controls_set_layer (AliCloudControls *self, AliCloudLayer *layer)
{
  if (self->layer != NULL)
    g_signal_handlers_disconnect_by_data (self->layer, self);
  g_set_object (&self->layer, layer);
  if (layer != NULL)
    g_signal_connect_object (layer, "changed", G_CALLBACK (ali_widget_queue_update), self, G_CONNECT_SWAPPED);
  gtk_widget_set_visible (GTK_WIDGET (self), layer != NULL);
  update (GTK_WIDGET (self));
}

static void
ali_cloud_controls_dispose (GObject *object)
{
  ali_cloud_controls_set_layer (ALI_CLOUD_CONTROLS (object), NULL);
  G_OBJECT_CLASS (ali_cloud_controls_parent_class)->dispose (object);
}

static void
ali_cloud_controls_class_init (AliCloudControlsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_cloud_controls_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/cloud-controls.ui");
  gtk_widget_class_bind_template_child (widget_class, AliCloudControls, presets);
  gtk_widget_class_bind_template_child (widget_class, AliCloudControls, size);
  gtk_widget_class_bind_template_child (widget_class, AliCloudControls, shading);
  gtk_widget_class_bind_template_callback (widget_class, apply_look);
}

/* Two buttons in the first line and three in the second, of six columns. */
static void
ali_cloud_controls_init (AliCloudControls *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  for (int i = 0; ali_cloud_preset_nth (i) != NULL; i++)
    {
      GtkWidget *button = gtk_toggle_button_new_with_label (_ (ali_cloud_preset_nth (i)->title));

      gtk_label_set_ellipsize (GTK_LABEL (gtk_button_get_child (GTK_BUTTON (button))), PANGO_ELLIPSIZE_END);
      g_object_set_data (G_OBJECT (button), "preset", (gpointer) ali_cloud_preset_nth (i));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (apply_preset), self);
      gtk_grid_attach (self->presets, button, i < 2 ? 3 * i : 2 * (i - 2), i >= 2, i < 2 ? 3 : 2, 1);
    }
  gtk_scale_add_mark (GTK_SCALE (self->size), 0, GTK_POS_BOTTOM, NULL);
  ali_widget_set_update (self, update);
}
