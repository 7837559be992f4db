#include "ui/ali-inspector.h"

#include <glib/gi18n.h>

#include "base/ali-parallel.h"
#include "geo/ali-ground.h"
#include "map/ali-raster-layer.h"
#include "ui/ali-field-row.h"
#include "ui/ali-widget.h"

/* Measuring a larger geometry would hold up the frame. */
constexpr int LARGEST_MEASURED_BYTES = 256 * 1024;

/* So would reading more points than these. */
constexpr guint32 MAX_TALLIED_POINTS = 100000;

struct _AliInspector
{
  AdwBin parent_instance;

  AliEditor *editor;
  guint32 index; /* within a selection that is not from a click: 0 for all of it, and then its features from 1 */
  AliHit listed; /* what the rows are of; its layer is only compared, and NULL if they are out of date */
  gboolean lists_many;
  GArray *rows;       /* those many, if they are features */
  AliBitset *points;  /* or points */
  AliChanged pending; /* in that layer */

  GtkStack *pages;
  GtkLabel *title, *subtitle, *position, *note;
  GtkWidget *stepper, *fields, *revert;
};

G_DEFINE_FINAL_TYPE (AliInspector, ali_inspector, ADW_TYPE_BIN)

/* What is shown, and its place among the things to step through. */
typedef struct
{
  AliHit hit;
  guint32 index, count;
  gboolean is_many; /* all that is selected in the hit's layer */
} Subject;

static const AliClick *
get_click (AliInspector *self)
{
  return ali_selector_get_click (ali_editor_get_selector (self->editor));
}

static Subject
find_subject (AliInspector *self)
{
  AliLayer *layer = ali_map_get_active (ali_editor_get_map (self->editor));
  const AliBitset *rows =
      ALI_IS_FEATURE_LAYER (layer) ? ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer)) : NULL;
  const AliClick *click = get_click (self);

  if (click->hits->len > 0)
    return (Subject){ g_array_index (click->hits, AliHit, click->index), click->index, click->hits->len };
  if (rows == NULL || rows->count == 0)
    return (Subject){ 0 };
  self->index %= rows->count + 1;
  if (self->index == 0)
    return (Subject){ { layer, ali_bitset_next (rows, 0) }, 0, rows->count, rows->count > 1 };
  return (Subject){ { layer, ali_bitset_nth (rows, self->index - 1) }, self->index - 1, rows->count };
}

gboolean
ali_inspector_commit (AliInspector *self)
{
  gboolean all_taken = TRUE;

  for (GtkWidget *row = gtk_widget_get_first_child (self->fields); row != NULL; row = gtk_widget_get_next_sibling (row))
    all_taken &= ali_field_row_commit (ALI_FIELD_ROW (row));
  return all_taken;
}

static void
list_bands (AliInspector *self, AliRasterLayer *layer)
{
  g_autoptr (GArray) values = ali_raster_layer_read_cell (layer, get_click (self)->position);

  for (guint i = 0; values != NULL && i < values->len; i++)
    {
      g_autofree char *name = g_strdup_printf (_ ("Band %u"), i + 1);

      gtk_list_box_append (GTK_LIST_BOX (self->fields),
                           ali_field_row_new_read_only (name, g_array_index (values, AliValue, i)));
    }
}

/* In the order of the rows. A cloud's class comes first, since that is what is edited. */
static AliColumn *
get_column (AliFeatureLayer *layer, guint position)
{
  const AliTable *table = ali_feature_layer_get_table (layer);

  for (guint i = position; !ALI_IS_VECTOR_LAYER (layer) && i < ali_table_n_columns (table); i++)
    if (ali_table_field (table, i)->holds_classes)
      return ali_table_column (table, position == 0 ? i : position - 1);
  return ali_table_column (table, position);
}

static void
list_fields (AliInspector *self, AliFeatureLayer *layer)
{
  const AliTable *table = ali_feature_layer_get_table (layer);

  for (guint i = 0; i < ali_table_n_columns (table); i++)
    gtk_list_box_append (GTK_LIST_BOX (self->fields), ali_field_row_new (self->editor, layer, get_column (layer, i)));
}

typedef struct
{
  AliFeatureLayer *layer;
  AliTotals *totals;
} Tally;

static void
tally_column (guint index, gpointer data)
{
  const Tally *tally = data;

  tally->totals[index] =
      ali_totals_compute (get_column (tally->layer, index), ali_feature_layer_get_selection (tally->layer));
}

static void
show_many (AliInspector *self, AliFeatureLayer *layer)
{
  const AliBitset *selection = ali_feature_layer_get_selection (layer);
  guint n_columns = ali_table_n_columns (ali_feature_layer_get_table (layer)), index = 0;
  g_autofree AliTotals *totals = g_new (AliTotals, n_columns + 1);
  gboolean is_tallied = ALI_IS_VECTOR_LAYER (layer) || selection->count <= MAX_TALLIED_POINTS;

  if (self->rows == NULL && ALI_IS_VECTOR_LAYER (layer))
    {
      g_autofree guint32 *list = ali_bitset_list (selection);

      self->rows = g_array_append_vals (g_array_new (FALSE, FALSE, sizeof (guint32)), list, selection->count);
    }
  if (self->points == NULL && !ALI_IS_VECTOR_LAYER (layer))
    self->points = ali_bitset_copy (selection);
  if (is_tallied)
    ali_parallel_for (n_columns, tally_column, &(Tally){ layer, totals });
  for (GtkWidget *row = gtk_widget_get_first_child (self->fields); row != NULL; row = gtk_widget_get_next_sibling (row))
    ali_field_row_show_features (ALI_FIELD_ROW (row), self->rows, self->points, is_tallied ? &totals[index++] : NULL);
}

/* The rows stay while the layer does, since making hundreds anew would slow each step through the table. */
static void
show_values (AliInspector *self, AliHit hit, gboolean is_many)
{
  g_autoptr (GError) unloaded = NULL;
  g_autoptr (AliBitset) former = NULL; /* the rows point to it until they are shown again */
  gboolean any, is_other, is_other_layer;

  if (hit.layer != NULL && !ali_layer_check_loaded (hit.layer, &unloaded))
    hit.layer = NULL;
  is_other_layer = hit.layer == NULL || hit.layer != self->listed.layer;
  is_other = is_other_layer || hit.row != self->listed.row || is_many != self->lists_many ||
             (is_many && self->pending & ALI_CHANGED_SELECTION);
  if (is_other)
    {
      ali_inspector_commit (self);
      g_clear_pointer (&self->rows, g_array_unref);
      former = g_steal_pointer (&self->points);
    }
  if (is_other_layer)
    {
      ali_widget_empty (self->fields);
      if (ALI_IS_FEATURE_LAYER (hit.layer))
        list_fields (self, ALI_FEATURE_LAYER (hit.layer));
      else if (hit.layer != NULL)
        list_bands (self, ALI_RASTER_LAYER (hit.layer));
    }
  if (is_many && hit.layer != NULL && (is_other || self->pending & ALI_CHANGED_CELLS))
    show_many (self, ALI_FEATURE_LAYER (hit.layer));
  for (GtkWidget *row = gtk_widget_get_first_child (self->fields); row != NULL; row = gtk_widget_get_next_sibling (row))
    if (is_other && !is_many)
      ali_field_row_show_feature (ALI_FIELD_ROW (row), hit.row);
    else
      ali_field_row_refresh (ALI_FIELD_ROW (row));
  self->listed = hit;
  self->lists_many = is_many;
  self->pending = 0;

  any = gtk_widget_get_first_child (self->fields) != NULL;
  gtk_widget_set_visible (self->fields, any);
  g_object_set (self->note, "visible", !any, "label",
                unloaded != NULL ? unloaded->message : _ ("This layer has no attributes."), NULL);
}

static char *
name_hit (const AliHit *hit)
{
  if (!ALI_IS_FEATURE_LAYER (hit->layer))
    return g_strdup (_ ("Cell"));
  return g_strdup_printf (ALI_IS_VECTOR_LAYER (hit->layer) ? _ ("Feature %lld") : _ ("Point %lld"),
                          (long long) ali_feature_layer_get_fid (ALI_FEATURE_LAYER (hit->layer), hit->row));
}

static void
add_size (GString *name, const AliHit *hit)
{
  AliWkb wkb = ali_geometry_store_get (ali_vector_layer_get_store (ALI_VECTOR_LAYER (hit->layer)), hit->row);
  const AliCrs *crs = ali_layer_get_crs (hit->layer);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  g_autofree char *size = NULL;
  AliMeasure measure;

  if (wkb.size > LARGEST_MEASURED_BYTES)
    return;
  ali_outline_set_shape (outline, wkb);
  measure = ali_measure_on_ground (crs, outline);
  size = measure.area > 0 ? ali_format_area (measure.area, crs != NULL ? "m" : NULL)
                          : ali_format_length (measure.length, crs != NULL ? "m" : NULL);
  if (measure.length > 0)
    g_string_append_printf (name, " · %s", size);
}

static gboolean
can_revert (const AliHit *hit)
{
  return ALI_IS_VECTOR_LAYER (hit->layer) && ali_layer_has_unsaved_edits (hit->layer) &&
         ali_unsaved_get_change (ali_vector_layer_get_unsaved (ALI_VECTOR_LAYER (hit->layer)),
                                 ali_feature_layer_get_present (ALI_FEATURE_LAYER (hit->layer)),
                                 hit->row) == ALI_ROW_CHANGED;
}

static void
show_heading (AliInspector *self, const Subject *subject)
{
  g_autofree char *index = ali_format_count (subject->index + 1), *count = ali_format_count (subject->count);
  g_autofree char *position =
      g_strdup_printf (get_click (self)->hits->len > 0 ? _ ("%s of %s here") : _ ("%s of %s selected"), index, count);
  g_autofree char *id = name_hit (&subject->hit);
  g_autoptr (GString) name = g_string_new (id);

  if (ALI_IS_VECTOR_LAYER (subject->hit.layer))
    add_size (name, &subject->hit);
  g_object_set (self->revert, "visible", can_revert (&subject->hit), "action-target",
                g_variant_new_uint32 (subject->hit.row), NULL);
  gtk_label_set_text (self->title, ali_layer_get_name (subject->hit.layer));
  gtk_label_set_text (self->subtitle, name->str);
  gtk_label_set_text (self->position, position);
  gtk_widget_set_visible (self->stepper, subject->count > 1);
}

static void
show_heading_of_many (AliInspector *self, const Subject *subject)
{
  g_autofree char *count = ali_format_count (subject->count);
  g_autofree char *position = g_strdup_printf (ngettext ("All %s selected", "All %s selected", subject->count), count);

  gtk_label_set_text (self->title, ali_layer_get_name (subject->hit.layer));
  gtk_label_set_text (self->subtitle, _ ("Edits apply to all"));
  gtk_label_set_text (self->position, position);
  gtk_widget_set_visible (self->revert, FALSE);
  gtk_widget_set_visible (self->stepper, TRUE);
}

static void
update (GtkWidget *widget)
{
  AliInspector *self = ALI_INSPECTOR (widget);
  Subject subject = find_subject (self);

  gtk_stack_set_visible_child_name (self->pages, subject.count > 0 ? "values" : "empty");

  /* Totals of millions of rows are not worked out for nobody to see. */
  if (subject.is_many && !gtk_widget_get_mapped (widget))
    subject = (Subject){ 0 };
  show_values (self, subject.hit, subject.is_many);
  if (subject.is_many)
    show_heading_of_many (self, &subject);
  else if (subject.count > 0)
    show_heading (self, &subject);
}

void
ali_inspector_begin_typing (AliInspector *self)
{
  update (GTK_WIDGET (self));
  if (gtk_widget_get_mapped (self->fields))
    gtk_widget_child_focus (self->fields, GTK_DIR_TAB_FORWARD);
}

static void
list_again (AliInspector *self)
{
  self->listed.layer = NULL;
  ali_widget_queue_update (self);
}

/* A feature's rows stay as they are, since the user may be typing in one. */
static void
on_click_changed (AliInspector *self)
{
  if (ALI_IS_RASTER_LAYER (find_subject (self).hit.layer))
    self->listed.layer = NULL;
  ali_widget_queue_update (self);
}

static void
on_layer_changed (AliInspector *self, AliLayer *layer, const AliChange *change)
{
  if (change->what & ALI_CHANGED_SELECTION)
    self->index = 0;
  if (layer == self->listed.layer)
    self->pending |= change->what;
  if (change->what & ALI_CHANGED_FIELDS && layer == self->listed.layer)
    list_again (self);
  ali_widget_queue_update (self);
}

static void
step (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliInspector *self = ALI_INSPECTOR (widget);
  Subject subject = find_subject (self);

  if (get_click (self)->hits->len > 0)
    ali_selector_step (ali_editor_get_selector (self->editor), g_variant_get_int32 (parameter));
  else
    self->index += subject.count + 1 + g_variant_get_int32 (parameter);
  ali_widget_queue_update (self);
}

void
ali_inspector_bind (AliInspector *self, AliEditor *editor)
{
  AliMap *map = ali_editor_get_map (editor);

  self->editor = editor;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self, "map");
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "active-changed", G_CALLBACK (list_again), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (map), "items-changed", G_CALLBACK (list_again), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_editor_get_selector (editor), "changed", G_CALLBACK (on_click_changed), self,
                           G_CONNECT_SWAPPED);
}

static void
ali_inspector_finalize (GObject *object)
{
  g_clear_pointer (&ALI_INSPECTOR (object)->rows, g_array_unref);
  g_clear_pointer (&ALI_INSPECTOR (object)->points, ali_bitset_free);
  G_OBJECT_CLASS (ali_inspector_parent_class)->finalize (object);
}

static void
ali_inspector_class_init (AliInspectorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_inspector_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/inspector.ui");
  gtk_widget_class_bind_template_child (widget_class, AliInspector, pages);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, title);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, subtitle);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, position);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, note);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, stepper);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, fields);
  gtk_widget_class_bind_template_child (widget_class, AliInspector, revert);
  gtk_widget_class_install_action (widget_class, "inspector.step", "i", step);
}

static void
ali_inspector_init (AliInspector *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
