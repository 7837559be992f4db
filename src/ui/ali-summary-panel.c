#include "ui/ali-summary-panel.h"

#include <glib/gi18n.h>

#include "map/ali-query.h"
#include "ui/ali-chart.h"
#include "ui/ali-widget.h"

struct _AliSummaryPanel
{
  AdwBin parent_instance;

  AliMap *map;
  AliFeatureLayer *layer; /* NULL, like the next, unless the panel shows a loaded one */
  AliTable *fields;       /* as the drop-downs list them */
  AliSummary *summary;
  char *base_filter;  /* what the layer had before any mark, or NULL */
  gboolean filters;   /* the layer's filter includes the mark */
  gboolean is_acting; /* the panel's own changes are no reason to count again */
  gboolean is_stale, has_new_fields, has_new_mark;

  GtkDropDown *field, *by;
  GtkToggleButton *filter;
  AliChart *chart;
  GtkWidget *content, *figures, *scope;
  GtkLabel *note, *condition;
};

G_DEFINE_FINAL_TYPE (AliSummaryPanel, ali_summary_panel, ADW_TYPE_BIN)

/* The first @n_before entries of the drop-down are no fields. */
static AliColumn *
get_chosen (AliSummaryPanel *self, GtkDropDown *chooser, guint n_before)
{
  guint index = gtk_drop_down_get_selected (chooser) - n_before;

  return self->fields != NULL && index < ali_table_n_columns (self->fields) ? ali_table_column (self->fields, index)
                                                                            : NULL;
}

static void
offer_fields (AliSummaryPanel *self, const AliTable *table, GtkDropDown *chooser, const char *none)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new ((const char *[]){ none, NULL });
  AliColumn *chosen = get_chosen (self, chooser, none != NULL);
  guint index;

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    gtk_string_list_append (names, ali_table_field (table, i)->name);
  gtk_drop_down_set_model (chooser, G_LIST_MODEL (names));
  if (g_ptr_array_find (table->columns, chosen, &index))
    gtk_drop_down_set_selected (chooser, index + (none != NULL));
}

static void
list_fields (AliSummaryPanel *self)
{
  AliTable *table = self->layer != NULL ? ali_table_copy (ali_feature_layer_get_table (self->layer)) : NULL;

  if (table != NULL)
    {
      offer_fields (self, table, self->field, NULL);
      offer_fields (self, table, self->by, _ ("Nothing"));
    }
  g_clear_pointer (&self->fields, ali_table_free);
  self->fields = table;
}

static void
show_figures (AliSummaryPanel *self)
{
  const AliSummary *summary = self->summary;
  g_autofree char *n_groups = ali_format_count (summary->n_groups), *note = NULL;

  gtk_widget_set_visible (self->scope, self->base_filter != NULL);
  g_object_set (self->condition, "label", self->base_filter, "tooltip-text", self->base_filter, NULL);
  ali_box_show_totals (self->figures, &summary->totals);
  if (summary->is_partial)
    note =
        g_strdup_printf (_ ("There are too many different values to count. These are among the first %s."), n_groups);
  else if (summary->n_groups > summary->bars->len)
    note = g_strdup_printf (_ ("The largest %u of %s groups"), summary->bars->len, n_groups);
  g_object_set (self->note, "visible", note != NULL, "label", note, NULL);
}

/* A mark that filters stays in the filter, so the next chart is of what it let through. */
static void
count (AliSummaryPanel *self)
{
  AliColumn *column = get_chosen (self, self->field, 0);

  ali_chart_set_summary (self->chart, NULL);
  g_clear_pointer (&self->summary, ali_summary_free);
  g_clear_pointer (&self->base_filter, g_free);
  self->filters = FALSE;
  gtk_widget_set_visible (self->content, column != NULL);
  if (column == NULL)
    {
      g_object_set (self->note, "visible", TRUE, "label", _ ("This layer has no attributes."), NULL);
      return;
    }
  self->base_filter = g_strdup (ali_feature_layer_get_filter (self->layer));
  self->summary = ali_summary_new (column, get_chosen (self, self->by, 1), ali_feature_layer_get_shown (self->layer));
  ali_chart_set_summary (self->chart, self->summary);
  show_figures (self);
}

static void
apply_mark (AliSummaryPanel *self, GError **error)
{
  g_autofree char *condition = ali_chart_get_condition (self->chart), *both = NULL;
  gboolean was_filtering = self->filters, selects = !gtk_toggle_button_get_active (self->filter);

  self->filters = condition != NULL && !selects;
  if (self->filters && self->base_filter != NULL)
    both = g_strdup_printf ("(%s) AND (%s)", self->base_filter, condition);
  if (self->filters)
    ali_feature_layer_set_filter (self->layer, both != NULL ? both : condition, error);
  else if (was_filtering)
    ali_feature_layer_set_filter (self->layer, self->base_filter, error);
  if (selects && *error == NULL)
    ali_feature_layer_set_selection (self->layer,
                                     condition != NULL ? ali_query_where (self->layer, condition, error) : NULL);
}

static void
update (GtkWidget *widget)
{
  AliSummaryPanel *self = ALI_SUMMARY_PANEL (widget);
  AliLayer *layer = ali_map_get_active (self->map);
  g_autoptr (GError) error = NULL;

  if (!gtk_widget_get_mapped (widget) || !ALI_IS_FEATURE_LAYER (layer) || !ali_layer_check_loaded (layer, NULL))
    layer = NULL;
  self->has_new_fields |= g_set_object (&self->layer, ALI_FEATURE_LAYER (layer));
  self->is_acting = TRUE;
  if (self->has_new_fields)
    list_fields (self);
  if (self->has_new_fields || self->is_stale)
    count (self);
  else if (self->has_new_mark && self->summary != NULL)
    apply_mark (self, &error);
  self->is_acting = self->is_stale = self->has_new_fields = self->has_new_mark = FALSE;
  ali_widget_report (self, error);
}

static void
on_field_chosen (AliSummaryPanel *self)
{
  self->is_stale |= !self->is_acting;
  ali_widget_queue_update (self);
}

/* However fast the pointer moves, the layer follows once for each frame. */
static void
on_marked (AliSummaryPanel *self)
{
  self->has_new_mark = TRUE;
  ali_widget_queue_update (self);
}

/* The mark goes over from the selection to the filter, or back. */
static void
on_effect_toggled (AliSummaryPanel *self)
{
  g_autofree char *condition = ali_chart_get_condition (self->chart);

  if (condition == NULL)
    return;
  on_marked (self);
  ali_feature_layer_set_selection (self->layer, NULL);
}

static void
on_filter_cleared (AliSummaryPanel *self)
{
  if (self->layer != NULL)
    ali_feature_layer_set_filter (self->layer, NULL, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
}

static void
on_layer_changed (AliSummaryPanel *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ALI_LAYER (self->layer) && !self->is_acting)
    {
      self->has_new_fields |= (change->what & ALI_CHANGED_FIELDS) != 0;
      self->is_stale |= (change->what & (ALI_CHANGED_CELLS | ALI_CHANGED_FILTER | ALI_CHANGED_ROWS)) != 0;
      /* The mark would claim a selection that is no more. */
      if (change->what & ALI_CHANGED_SELECTION && !self->filters && !self->has_new_mark)
        ali_chart_set_summary (self->chart, self->summary);
    }
  ali_widget_queue_update (self);
}

void
ali_summary_panel_bind (AliSummaryPanel *self, AliMap *map)
{
  self->map = map;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "active-changed");
  ali_widget_follow (self, self, "map");
  ali_widget_follow (self, self, "unmap");
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
}

void
ali_summary_panel_show (AliSummaryPanel *self, const char *field)
{
  AliFeatureLayer *layer = ali_query_active (self->map, NULL);
  guint index;

  if (layer == NULL)
    return;
  g_set_object (&self->layer, layer);
  list_fields (self);
  if (g_ptr_array_find (self->fields->columns, ali_table_find_exact (self->fields, field), &index))
    gtk_drop_down_set_selected (self->field, index);
  on_field_chosen (self);
  gtk_widget_set_visible (self->content, TRUE);
  gtk_widget_grab_focus (GTK_WIDGET (self->chart));
}

static void
ali_summary_panel_finalize (GObject *object)
{
  AliSummaryPanel *self = ALI_SUMMARY_PANEL (object);

  g_clear_pointer (&self->summary, ali_summary_free);
  g_clear_pointer (&self->fields, ali_table_free);
  g_clear_object (&self->layer);
  g_free (self->base_filter);
  G_OBJECT_CLASS (ali_summary_panel_parent_class)->finalize (object);
}

static void
ali_summary_panel_class_init (AliSummaryPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_summary_panel_finalize;
  g_type_ensure (ALI_TYPE_CHART);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/summary-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, field);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, by);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, filter);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, chart);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, content);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, figures);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, note);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, scope);
  gtk_widget_class_bind_template_child (widget_class, AliSummaryPanel, condition);
  gtk_widget_class_bind_template_callback (widget_class, on_filter_cleared);
  gtk_widget_class_bind_template_callback (widget_class, on_field_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_effect_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_marked);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "view.close-summary", NULL);
}

/* A long name must not widen the panel. */
static void
show_name (GtkListItemFactory *factory, GtkListItem *item)
{
  gtk_list_item_set_child (item, g_object_new (GTK_TYPE_LABEL, "label",
                                               gtk_string_object_get_string (gtk_list_item_get_item (item)), "xalign",
                                               0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
}

static void
ali_summary_panel_init (AliSummaryPanel *self)
{
  g_autoptr (GtkExpression) name = gtk_property_expression_new (GTK_TYPE_STRING_OBJECT, NULL, "string");
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  gtk_widget_init_template (GTK_WIDGET (self));
  g_signal_connect (factory, "bind", G_CALLBACK (show_name), NULL);
  g_object_set (self->field, "expression", name, "factory", factory, NULL);
  g_object_set (self->by, "expression", name, "factory", factory, NULL);
}
