#include "ui/ali-history-panel.h"

#include <glib/gi18n.h>

#include "geo/ali-geometry.h"
#include "ui/ali-lazy-list.h"
#include "ui/ali-sketch-view.h"
#include "ui/ali-widget.h"

struct _AliHistoryPanel
{
  AdwBin parent_instance;

  AliEditor *editor;
  GPtrArray *steps; /* NULL, like the next, while it is out of date */
  AliBitset *rows;

  GtkListView *step_list, *change_list;
  GtkWidget *no_changes;
};

G_DEFINE_FINAL_TYPE (AliHistoryPanel, ali_history_panel, ADW_TYPE_BIN)

static AliLayer *
get_layer (AliHistoryPanel *self)
{
  return ali_map_get_active (ali_editor_get_map (self->editor));
}

/* The newest comes first, and the last row is for the state before any. */
static AliListEntry
describe_step (gpointer data, guint position)
{
  AliHistoryPanel *self = data;
  guint n_done = ali_history_count_done (ali_editor_get_history (self->editor)),
        number = self->steps != NULL ? self->steps->len - position : 0;
  const AliCommand *step =
      number > 0 && position < self->steps->len ? g_ptr_array_index (self->steps, number - 1) : NULL;

  return (AliListEntry){ g_strdup (step != NULL ? step->label : _ ("Before Any Edit")),
                         step != NULL ? g_strdup (ali_layer_get_name (ALI_LAYER (step->layer))) : NULL,
                         number == n_done ? ali_accent_color () : 0, number > n_done };
}

static AliListEntry
describe_change (gpointer data, guint position)
{
  const char *const names[] = { NULL, _ ("Added"), _ ("Changed"), _ ("Deleted") };
  AliHistoryPanel *self = data;
  AliFeatureLayer *layer;
  AliRowChange change;
  guint32 row;

  if (self->rows == NULL || position >= self->rows->count)
    return (AliListEntry){ 0 };
  layer = ALI_FEATURE_LAYER (get_layer (self));
  row = ali_bitset_nth (self->rows, position);
  change = ali_feature_layer_get_change (layer, row);
  return (AliListEntry){ g_strdup_printf (ALI_IS_VECTOR_LAYER (layer) ? _ ("Feature %lld") : _ ("Point %lld"),
                                          (long long) ali_feature_layer_get_fid (layer, row)),
                         g_strdup (names[change]),
                         ali_color_for_change (change),
                         FALSE,
                         TRUE,
                         row };
}

static void
drop_lists (AliHistoryPanel *self)
{
  g_clear_pointer (&self->steps, g_ptr_array_unref);
  g_clear_pointer (&self->rows, ali_bitset_free);
  ali_widget_queue_update (self);
}

static void
update (GtkWidget *widget)
{
  AliHistoryPanel *self = ALI_HISTORY_PANEL (widget);
  AliLayer *layer = get_layer (self);

  if (!gtk_widget_get_mapped (widget) || self->steps != NULL)
    return;
  self->steps = ali_history_list (ali_editor_get_history (self->editor));
  self->rows =
      ALI_IS_FEATURE_LAYER (layer) ? ali_feature_layer_list_unsaved (ALI_FEATURE_LAYER (layer)) : ali_bitset_new (0);
  ali_lazy_list_set_count (self->step_list, self->steps->len + 1);
  ali_lazy_list_set_count (self->change_list, self->rows->count);
  gtk_widget_set_visible (self->no_changes, self->rows->count == 0);
}

static void
go_to_step (AliHistoryPanel *self, guint position)
{
  g_autoptr (GError) error = NULL;

  if (self->steps != NULL)
    ali_history_go_to (ali_editor_get_history (self->editor), self->steps->len - position, &error);
  ali_widget_report (self, error);
}

static void
go_to_change (AliHistoryPanel *self, guint position)
{
  AliLayer *layer = get_layer (self);
  AliBox box = ALI_BOX_EMPTY;
  guint32 row;

  if (self->rows == NULL || position >= self->rows->count)
    return;
  row = ali_bitset_nth (self->rows, position);
  if (ALI_IS_VECTOR_LAYER (layer))
    ali_geometry_measure (ali_unsaved_get_geometry (ali_vector_layer_get_unsaved (ALI_VECTOR_LAYER (layer)),
                                                    ali_vector_layer_get_store (ALI_VECTOR_LAYER (layer)), row),
                          &box);
  ali_editor_go_to (self->editor, ALI_FEATURE_LAYER (layer), &row, 1,
                    ali_box_union (box, ali_feature_layer_get_box (ALI_FEATURE_LAYER (layer), row)));
}

void
ali_history_panel_bind (AliHistoryPanel *self, AliEditor *editor)
{
  self->editor = editor;
  ali_lazy_list_attach (self->step_list, describe_step, self);
  ali_lazy_list_attach (self->change_list, describe_change, self);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self, "map");
  g_signal_connect_object (ali_editor_get_history (editor), "changed", G_CALLBACK (drop_lists), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_map (editor), "layer-changed", G_CALLBACK (drop_lists), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_map (editor), "active-changed", G_CALLBACK (drop_lists), self,
                           G_CONNECT_SWAPPED);
}

static void
ali_history_panel_finalize (GObject *object)
{
  drop_lists (ALI_HISTORY_PANEL (object));
  G_OBJECT_CLASS (ali_history_panel_parent_class)->finalize (object);
}

static void
ali_history_panel_class_init (AliHistoryPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_history_panel_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/history-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliHistoryPanel, step_list);
  gtk_widget_class_bind_template_child (widget_class, AliHistoryPanel, change_list);
  gtk_widget_class_bind_template_child (widget_class, AliHistoryPanel, no_changes);
  gtk_widget_class_bind_template_callback (widget_class, go_to_step);
  gtk_widget_class_bind_template_callback (widget_class, go_to_change);
}

static void
ali_history_panel_init (AliHistoryPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
