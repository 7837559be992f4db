#include "ui/ali-layer-panel.h"

#include <glib/gi18n.h>

#include "map/ali-restyle.h"
#include "ui/ali-display-editor.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-label-editor.h"
#include "ui/ali-raster-editor.h"
#include "ui/ali-style-editor.h"
#include "ui/ali-symbol-editor.h"
#include "ui/ali-widget.h"

struct _AliLayerPanel
{
  AdwBin parent_instance;

  AliMap *map;
  gboolean filter_changed;

  GtkLabel *title, *problem, *path, *crs;
  AliStyleEditor *style_editor;
  AliLabelEditor *label_editor;
  AliSymbolEditor *symbol_editor;
  AliRasterEditor *raster_editor;
  AliDisplayEditor *display_editor;
  GtkWidget *filter_group;
  GtkEditable *filter;
};

G_DEFINE_FINAL_TYPE (AliLayerPanel, ali_layer_panel, ADW_TYPE_BIN)

static AliFeatureLayer *
get_features (AliLayerPanel *self)
{
  AliLayer *layer = ali_map_get_active (self->map);

  return ALI_IS_FEATURE_LAYER (layer) ? ALI_FEATURE_LAYER (layer) : NULL;
}

static void
update (GtkWidget *widget)
{
  AliLayerPanel *self = ALI_LAYER_PANEL (widget);
  AliLayer *layer = ali_map_get_active (self->map);
  AliFeatureLayer *features = get_features (self);
  g_autofree char *path = NULL;

  ali_style_editor_set_layer (self->style_editor, features);
  ali_label_editor_set_layer (self->label_editor, layer);
  ali_expression_entry_set_layer (ALI_EXPRESSION_ENTRY (self->filter), features, TRUE);
  gtk_widget_set_visible (adw_bin_get_child (ADW_BIN (self)), layer != NULL);
  if (layer == NULL)
    return;
  path = ali_layer_describe_path (layer);
  gtk_label_set_text (self->title, ali_layer_get_name (layer));
  gtk_label_set_text (self->path, path);
  gtk_label_set_text (self->crs, ali_layer_get_crs (layer) != NULL ? ali_crs_get_name (ali_layer_get_crs (layer))
                                                                   : _ ("No coordinate system"));
  gtk_widget_set_visible (GTK_WIDGET (self->style_editor), features != NULL);
  gtk_widget_set_visible (self->filter_group, features != NULL);
  if (features != NULL && self->filter_changed)
    {
      const char *filter =
          ali_feature_layer_get_filter (features) != NULL ? ali_feature_layer_get_filter (features) : "";

      if (!g_str_equal (filter, gtk_editable_get_text (self->filter)))
        gtk_editable_set_text (self->filter, filter);
      ali_label_show_error (self->problem, NULL);
    }
  self->filter_changed = FALSE;
}

static void
apply_filter (AliLayerPanel *self)
{
  g_autofree char *condition = g_strstrip (g_strdup (gtk_editable_get_text (self->filter)));
  g_autoptr (GError) error = NULL;

  if (get_features (self) != NULL)
    ali_request_filter (get_features (self), condition[0] != '\0' ? condition : NULL, &error);
  ali_label_show_error (self->problem, error);
}

/* Until the panel has caught up with a new active layer, the entry still holds the old one's filter. */
static void
on_filter_left (AliLayerPanel *self)
{
  const char *filter = get_features (self) != NULL ? ali_feature_layer_get_filter (get_features (self)) : NULL;

  if (!self->filter_changed && !g_str_equal (filter != NULL ? filter : "", gtk_editable_get_text (self->filter)))
    apply_filter (self);
}

static void
clear_filter (AliLayerPanel *self)
{
  gtk_editable_set_text (self->filter, "");
  apply_filter (self);
}

static void
on_active_changed (AliLayerPanel *self)
{
  self->filter_changed = TRUE;
  ali_widget_queue_update (self);
}

static void
on_layer_changed (AliLayerPanel *self, AliLayer *layer, const AliChange *change)
{
  if (layer != ali_map_get_active (self->map))
    return;
  self->filter_changed |= (change->what & ALI_CHANGED_FILTER) != 0;
  ali_widget_queue_update (self);
}

void
ali_layer_panel_bind (AliLayerPanel *self, AliMap *map)
{
  self->map = map;
  ali_symbol_editor_bind (self->symbol_editor, map);
  ali_raster_editor_bind (self->raster_editor, map);
  ali_display_editor_bind (self->display_editor, map);
  ali_widget_set_update (self, update);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (on_active_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
}

static void
ali_layer_panel_class_init (AliLayerPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  g_type_ensure (ALI_TYPE_LABEL_EDITOR);
  g_type_ensure (ALI_TYPE_RASTER_EDITOR);
  g_type_ensure (ALI_TYPE_STYLE_EDITOR);
  g_type_ensure (ALI_TYPE_SYMBOL_EDITOR);
  g_type_ensure (ALI_TYPE_DISPLAY_EDITOR);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/layer-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, title);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, problem);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, path);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, crs);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, style_editor);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, label_editor);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, symbol_editor);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, display_editor);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, raster_editor);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, filter_group);
  gtk_widget_class_bind_template_child (widget_class, AliLayerPanel, filter);
  gtk_widget_class_bind_template_callback (widget_class, apply_filter);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_left);
  gtk_widget_class_bind_template_callback (widget_class, clear_filter);
}

static void
ali_layer_panel_init (AliLayerPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
