#include "ui/ali-query-bar.h"

#include <glib/gi18n.h>

#include "app/ali-finder.h"
#include "map/ali-query.h"
#include "map/ali-restyle.h"
#include "ui/ali-expression-entry.h"
#include "ui/ali-widget.h"

constexpr int COUNT_DELAY_MS = 120; /* so that quick typing does not wait for a pass over every row */
constexpr int BLAME_DELAY_MS = 900; /* what is half typed is no mistake yet */
constexpr guint32 MAX_COUNTED_POINTS = 4000000;

struct _AliQueryBar
{
  AdwBin parent_instance;

  AliMap *map;
  guint count_source;

  AliExpressionEntry *entry;
  GtkLabel *count, *problem;
  GtkToggleButton *filter;
};

G_DEFINE_FINAL_TYPE (AliQueryBar, ali_query_bar, ADW_TYPE_BIN)

/* NULL unless it has loaded. */
static AliFeatureLayer *
get_layer (AliQueryBar *self)
{
  AliFeatureLayer *layer = ali_query_active (self->map, NULL);

  return layer != NULL && ali_layer_check_loaded (ALI_LAYER (layer), NULL) ? layer : NULL;
}

/* NULL if the entry is blank. */
static const char *
get_condition (AliQueryBar *self)
{
  const char *text = gtk_editable_get_text (GTK_EDITABLE (self->entry));

  return text[strspn (text, " ")] != '\0' ? text : NULL;
}

/* NULL too for a cloud that would take too long. */
static AliBitset *
find_matches (AliQueryBar *self)
{
  g_autoptr (GError) error = NULL;
  AliBitset *rows = NULL;

  if (get_layer (self) != NULL && get_condition (self) != NULL && ali_expression_entry_check (self->entry, &error) &&
      (!ALI_IS_CLOUD_LAYER (get_layer (self)) || ali_feature_layer_get_n_rows (get_layer (self)) <= MAX_COUNTED_POINTS))
    rows = ali_query_where (get_layer (self), get_condition (self), &error);
  ali_label_show_error (self->problem, error);
  return rows;
}

static gboolean
count_matches (gpointer data)
{
  AliQueryBar *self = data;
  g_autoptr (AliBitset) rows = find_matches (self);
  g_autofree char *found = NULL, *all = NULL, *text = NULL;

  self->count_source = 0;
  if (rows != NULL)
    {
      found = ali_format_count (rows->count);
      all = ali_format_count (ali_feature_layer_get_shown (get_layer (self))->count);
      text = g_strdup_printf (ngettext ("%s of %s matches", "%s of %s match", rows->count), found, all);
    }
  gtk_label_set_text (self->count, text != NULL ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->count), text != NULL);
  return G_SOURCE_REMOVE;
}

static void
update (GtkWidget *widget)
{
  AliQueryBar *self = ALI_QUERY_BAR (widget);
  AliFeatureLayer *layer = get_layer (self);
  const char *filter = layer != NULL ? ali_feature_layer_get_filter (layer) : NULL, *condition = get_condition (self);

  ali_expression_entry_set_layer (self->entry, layer, TRUE);
  gtk_widget_set_sensitive (widget, layer != NULL);
  gtk_widget_set_sensitive (GTK_WIDGET (self->filter), condition != NULL || filter != NULL);
  gtk_toggle_button_set_active (self->filter, filter != NULL && (condition == NULL || g_str_equal (condition, filter)));
  g_clear_handle_id (&self->count_source, g_source_remove);
  if (gtk_widget_get_mapped (widget))
    self->count_source = g_timeout_add (
        ali_expression_entry_check (self->entry, NULL) ? COUNT_DELAY_MS : BLAME_DELAY_MS, count_matches, self);
}

static void
select_matches (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliQueryBar *self = ALI_QUERY_BAR (widget);
  g_autoptr (GError) error = NULL;

  if (get_condition (self) == NULL)
    ali_query_bar_focus (self);
  else if (get_layer (self) != NULL && ali_expression_entry_check (self->entry, &error))
    ali_select_where (get_layer (self), get_condition (self),
                      g_str_equal (action, "query.add")      ? ALI_SELECT_ADD
                      : g_str_equal (action, "query.remove") ? ALI_SELECT_REMOVE
                                                             : ALI_SELECT_REPLACE,
                      &error);
  ali_label_show_error (self->problem, error);
}

static void
on_activated (AliQueryBar *self)
{
  select_matches (GTK_WIDGET (self), "query.select", NULL);
}

static void
on_filter_clicked (AliQueryBar *self)
{
  const char *condition = gtk_toggle_button_get_active (self->filter) ? get_condition (self) : NULL;
  g_autoptr (GError) error = NULL;

  if (get_layer (self) != NULL && (condition == NULL || ali_expression_entry_check (self->entry, &error)))
    ali_request_filter (get_layer (self), condition, &error);
  ali_label_show_error (self->problem, error);
  ali_widget_queue_update (self);
}

static void
on_layer_changed (AliQueryBar *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ali_map_get_active (self->map) &&
      change->what & ~(ALI_CHANGED_SELECTION | ALI_CHANGED_APPEARANCE | ALI_CHANGED_STYLE))
    ali_widget_queue_update (self);
}

/* A condition is about one layer's fields. */
static void
on_active_changed (AliQueryBar *self)
{
  const char *filter = get_layer (self) != NULL ? ali_feature_layer_get_filter (get_layer (self)) : NULL;

  gtk_editable_set_text (GTK_EDITABLE (self->entry), filter != NULL ? filter : "");
  ali_widget_queue_update (self);
}

void
ali_query_bar_bind (AliQueryBar *self, AliEditor *editor)
{
  self->map = g_object_ref (ali_editor_get_map (editor));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self, "map");
  g_signal_connect_object (self->map, "active-changed", G_CALLBACK (on_active_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
}

void
ali_query_bar_focus (AliQueryBar *self)
{
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
ali_query_bar_dispose (GObject *object)
{
  g_clear_handle_id (&ALI_QUERY_BAR (object)->count_source, g_source_remove);
  G_OBJECT_CLASS (ali_query_bar_parent_class)->dispose (object);
}

static void
ali_query_bar_finalize (GObject *object)
{
  g_clear_object (&ALI_QUERY_BAR (object)->map);
  G_OBJECT_CLASS (ali_query_bar_parent_class)->finalize (object);
}

static void
ali_query_bar_class_init (AliQueryBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_query_bar_dispose;
  G_OBJECT_CLASS (klass)->finalize = ali_query_bar_finalize;
  g_type_ensure (ALI_TYPE_EXPRESSION_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/query-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AliQueryBar, entry);
  gtk_widget_class_bind_template_child (widget_class, AliQueryBar, count);
  gtk_widget_class_bind_template_child (widget_class, AliQueryBar, problem);
  gtk_widget_class_bind_template_child (widget_class, AliQueryBar, filter);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
  gtk_widget_class_bind_template_callback (widget_class, on_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_clicked);
  gtk_widget_class_install_action (widget_class, "query.select", NULL, select_matches);
  gtk_widget_class_install_action (widget_class, "query.add", NULL, select_matches);
  gtk_widget_class_install_action (widget_class, "query.remove", NULL, select_matches);
}

static void
ali_query_bar_init (AliQueryBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
