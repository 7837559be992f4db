#include "ui/ali-layer-row.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "map/ali-job.h"
#include "map/ali-raster-layer.h"
#include "map/ali-stacking.h"
#include "map/ali-stand-in.h"
#include "map/ali-vector-layer.h"
#include "ui/ali-layer-details.h"
#include "ui/ali-layer-notice.h"
#include "ui/ali-legend-view.h"
#include "ui/ali-name-popover.h"
#include "ui/ali-raster-legend.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

struct _AliLayerRow
{
  GtkListBoxRow parent_instance;

  AliMap *map;
  AliLayer *layer;
  gboolean look_changed;

  GtkCheckButton *visible;
  AdwBin *emblem;
  GtkLabel *name, *detail;
  GtkWidget *unsaved, *lock, *duplicate, *work, *cancel;
  AliLayerNotice *notice;
  GSimpleAction *lock_action;
  AliNamePopover *name_popover;
  AliLayerDetails *details;
  GMenu *groups, *layer_menu;
  GtkMenuButton *menu;
  GtkProgressBar *progress;
  AliLegendView *legend;
  AliRasterLegend *raster_legend;
};

G_DEFINE_FINAL_TYPE (AliLayerRow, ali_layer_row, GTK_TYPE_LIST_BOX_ROW)

static char *
describe (AliLayer *layer)
{
  AliFeatureLayer *features = ALI_IS_FEATURE_LAYER (layer) ? ALI_FEATURE_LAYER (layer) : NULL;
  guint32 count = features != NULL ? ali_feature_layer_get_present (features)->count : 0;
  g_autofree char *all = ali_format_count (count), *shown = NULL;
  gboolean shows_all =
      features == NULL || ali_feature_layer_get_shown (features) == ali_feature_layer_get_present (features);

  if (ali_layer_get_state (layer) == ALI_LAYER_OPENING)
    return g_strdup (_ ("Loading…"));
  if (ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    return g_strdup (_ ("Saving…"));
  if (ALI_IS_STAND_IN (layer))
    return g_strdup (ali_layer_awaits_consent (layer) ? _ ("Not connected") : _ ("Missing"));
  if (features == NULL)
    return g_strdup (ali_raster_layer_get_grid (ALI_RASTER_LAYER (layer))->server != NULL ? _ ("Base map")
                                                                                          : _ ("Raster"));
  if (shows_all && ali_layer_get_path (layer) == NULL)
    return g_strdup_printf (ngettext ("%s feature, in no file", "%s features, in no file", count), all);
  if (shows_all)
    return g_strdup_printf (ALI_IS_VECTOR_LAYER (layer) ? ngettext ("%s feature", "%s features", count)
                                                        : ngettext ("%s point", "%s points", count),
                            all);
  shown = ali_format_count (ali_feature_layer_get_shown (features)->count);
  return g_strdup_printf (_ ("%s of %s shown"), shown, all);
}

static void
update (GtkWidget *widget)
{
  AliLayerRow *self = ALI_LAYER_ROW (widget);
  g_autofree char *detail = describe (self->layer), *path = ali_layer_describe_path (self->layer);
  gboolean locked =
      ALI_IS_FEATURE_LAYER (self->layer) && ali_feature_layer_get_locked (ALI_FEATURE_LAYER (self->layer));
  gboolean can_stop = ali_layer_get_state (self->layer) == ALI_LAYER_SAVING || ali_layer_is_working (self->layer);

  gtk_widget_set_visible (self->lock, locked);
  gtk_widget_set_visible (self->duplicate, ali_layer_is_duplicate (self->layer));
  g_simple_action_set_state (self->lock_action, g_variant_new_boolean (locked));
  gtk_check_button_set_active (self->visible, ali_layer_is_switched_on (self->layer));
  gtk_label_set_text (self->name, ali_layer_get_name (self->layer));
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->name), path);
  gtk_label_set_text (self->detail, detail);
  gtk_widget_set_visible (self->unsaved, ali_layer_has_unsaved_edits (self->layer));
  gtk_widget_set_visible (self->work, ali_layer_is_loading (self->layer) || can_stop);
  gtk_widget_set_visible (self->cancel, can_stop);
  if (ali_layer_get_progress (self->layer) >= 0)
    gtk_progress_bar_set_fraction (self->progress, ali_layer_get_progress (self->layer));
  else if (gtk_widget_get_visible (self->work))
    gtk_progress_bar_pulse (self->progress);

  if (!self->look_changed)
    return;
  self->look_changed = FALSE;
  adw_bin_set_child (self->emblem, ALI_IS_STAND_IN (self->layer)
                                       ? gtk_image_new_from_icon_name ("dialog-question-symbolic")
                                       : ali_layer_emblem_new (self->layer));
}

static void
on_layer_changed (AliLayerRow *self, const AliChange *change)
{
  self->look_changed |= (change->what & (ALI_CHANGED_STYLE | ALI_CHANGED_ROWS | ALI_CHANGED_APPEARANCE)) != 0;
  ali_widget_queue_update (self);
}

static void
on_visible_toggled (AliLayerRow *self)
{
  ali_layer_set_visible (self->layer, gtk_check_button_get_active (self->visible));
}

static void
on_lock_asked (AliLayerRow *self, GVariant *locked)
{
  ali_feature_layer_set_locked (ALI_FEATURE_LAYER (self->layer), g_variant_get_boolean (locked));
}

static void
on_cancelled (AliLayerRow *self)
{
  ali_feature_layer_cancel_work (ALI_FEATURE_LAYER (self->layer));
}

static void
list_other_groups (AliLayerRow *self)
{
  g_menu_remove_all (self->groups);
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliGroup *group = ali_layer_get_group (ali_map_get_layer (self->map, i));
      g_autofree char *action = g_strdup_printf ("item.join(uint32 %u)", i);
      g_autoptr (GString) label = g_string_new (group != NULL ? ali_group_get_name (group) : "");

      g_string_replace (label, "_", "__", 0);
      if (group != NULL && group != ali_layer_get_group (self->layer) &&
          ali_map_get_members (self->map, group).first == i)
        g_menu_append (self->groups, label->str, action);
    }
}

/* The menu's widgets would cost several times the rest of the row, so they are made when it is first opened. Its
 * actions are for the active layer. */
static void
prepare_menu (GtkMenuButton *button, gpointer data)
{
  AliLayerRow *self = data;

  list_other_groups (self);
  if (gtk_menu_button_get_menu_model (button) == NULL)
    gtk_menu_button_set_menu_model (button, G_MENU_MODEL (self->layer_menu));
  ali_map_set_active (self->map, self->layer);
}

static void
on_secondary_click (AliLayerRow *self)
{
  gtk_menu_button_popup (self->menu);
}

static gboolean
set_name (gpointer layer, const char *name, GError **error)
{
  return ali_layer_set_name (layer, name, error);
}

static void
ask_for_name (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliLayerRow *self = ALI_LAYER_ROW (widget);

  ali_name_popover_ask (self->name_popover, ali_layer_get_name (self->layer), set_name, self->layer);
}

static void
show_details (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_layer_details_show (ALI_LAYER_ROW (widget)->details, ALI_LAYER_ROW (widget)->layer);
}

static void
join_group (GtkWidget *widget, const char *action, GVariant *position)
{
  AliLayerRow *self = ALI_LAYER_ROW (widget);
  AliLayer *member = ali_map_get_layer (self->map, g_variant_get_uint32 (position));

  if (member != NULL)
    ali_map_group_layer (self->map, self->layer, ali_layer_get_group (member));
}

static void
ali_layer_row_finalize (GObject *object)
{
  g_object_unref (ALI_LAYER_ROW (object)->layer);
  G_OBJECT_CLASS (ali_layer_row_parent_class)->finalize (object);
}

static void
ali_layer_row_class_init (AliLayerRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_layer_row_finalize;
  g_type_ensure (ALI_TYPE_LAYER_DETAILS);
  g_type_ensure (ALI_TYPE_NAME_POPOVER);
  g_type_ensure (ALI_TYPE_LAYER_NOTICE);
  g_type_ensure (ALI_TYPE_LEGEND_VIEW);
  g_type_ensure (ALI_TYPE_RASTER_LEGEND);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/layer-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, visible);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, emblem);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, name);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, detail);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, unsaved);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, lock);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, duplicate);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, details);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, groups);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, layer_menu);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, name_popover);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, menu);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, progress);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, legend);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, raster_legend);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, work);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, cancel);
  gtk_widget_class_bind_template_child (widget_class, AliLayerRow, notice);
  gtk_widget_class_bind_template_callback (widget_class, on_cancelled);
  gtk_widget_class_bind_template_callback (widget_class, on_visible_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
  gtk_widget_class_install_action (widget_class, "item.rename", NULL, ask_for_name);
  gtk_widget_class_install_action (widget_class, "item.details", NULL, show_details);
  gtk_widget_class_install_action (widget_class, "item.join", "u", join_group);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Delete, 0, "layer.remove", NULL);
}

static void
ali_layer_row_init (AliLayerRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_menu_button_set_create_popup_func (self->menu, prepare_menu, self, NULL);
  ali_widget_name_buttons (GTK_WIDGET (self));
}

GtkWidget *
ali_layer_row_new (AliMap *map, AliLayer *layer)
{
  AliLayerRow *self = g_object_new (ALI_TYPE_LAYER_ROW, NULL);
  g_autoptr (GSimpleActionGroup) actions = g_simple_action_group_new ();
  g_autoptr (GSimpleAction) lock = g_simple_action_new_stateful ("locked", NULL, g_variant_new_boolean (FALSE));

  self->lock_action = lock;
  g_simple_action_set_enabled (lock, ALI_IS_FEATURE_LAYER (layer));
  g_signal_connect_swapped (lock, "change-state", G_CALLBACK (on_lock_asked), self);
  g_action_map_add_action (G_ACTION_MAP (actions), G_ACTION (lock));
  gtk_widget_insert_action_group (GTK_WIDGET (self), "row", G_ACTION_GROUP (actions));
  self->map = map;
  self->layer = g_object_ref (layer);
  self->look_changed = TRUE;
  g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  ali_legend_view_bind (self->legend, map, layer);
  ali_raster_legend_bind (self->raster_legend, layer);
  ali_layer_notice_bind (self->notice, map, layer);
  ali_widget_set_update (self, update);
  return GTK_WIDGET (self);
}
