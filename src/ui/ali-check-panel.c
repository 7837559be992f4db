#include "ui/ali-check-panel.h"

#include <glib/gi18n.h>

#include "edit/ali-check.h"
#include "edit/ali-feature-edits.h"
#include "ui/ali-lazy-list.h"
#include "ui/ali-widget.h"

constexpr int PROGRESS_INTERVAL_MS = 100;

struct _AliCheckPanel
{
  AdwBin parent_instance;

  AliEditor *editor;
  AliToolbox *toolbox;
  AliProgress progress; /* has a cancellable while a check runs */
  guint timer;
  AliVectorLayer *layer; /* that was checked last, while it is on the map */
  GArray *problems;      /* its AliProblem, or NULL */
  gboolean edited;       /* since then */

  GtkLabel *summary;
  GtkButton *run_button;
  GtkWidget *repair_button;
  GtkProgressBar *bar;
  GtkListView *list;
};

G_DEFINE_FINAL_TYPE (AliCheckPanel, ali_check_panel, ADW_TYPE_BIN)

static const AliProblem *
get_problem (AliCheckPanel *self, guint position)
{
  return self->problems != NULL && position < self->problems->len
             ? &g_array_index (self->problems, AliProblem, position)
             : NULL;
}

static AliListEntry
describe_problem (gpointer data, guint position)
{
  AliCheckPanel *self = data;
  const AliProblem *problem = get_problem (self, position);
  g_autoptr (AliOutline) outline = ali_outline_new ();
  const AliCrs *crs;

  if (problem == NULL)
    return (AliListEntry){ 0 };
  if (problem->kind == ALI_PROBLEM_INVALID)
    return (AliListEntry){ g_strdup_printf (_ ("Feature %lld is not valid"), (long long) problem->fids[0]),
                           g_strdup (problem->reason), 0xe01b24 };
  crs = ali_layer_get_crs (ALI_LAYER (self->layer));
  ali_outline_set_shape (outline, ali_wkb_from_bytes (problem->area));
  return (AliListEntry){ problem->kind == ALI_PROBLEM_GAP
                             ? g_strdup (_ ("Gap"))
                             : g_strdup_printf (_ ("Features %lld and %lld overlap"), (long long) problem->fids[0],
                                                (long long) problem->fids[1]),
                         ali_format_area (ali_measure_on_ground (crs, outline).area, crs != NULL ? "m" : NULL),
                         problem->kind == ALI_PROBLEM_GAP ? 0x9141ac : 0xff7800 };
}

static char *
summarize (AliCheckPanel *self)
{
  guint count = self->problems != NULL ? self->problems->len : 0;
  g_autofree char *number = ali_format_count (count), *found = NULL;

  if (self->problems == NULL)
    return g_strdup (_ ("Finds the invalid features, overlaps and gaps of the active layer."));
  found = count == 0 ? g_strdup_printf (_ ("“%s” has no invalid features, overlaps or gaps."),
                                        ali_layer_get_name (ALI_LAYER (self->layer)))
                     : g_strdup_printf (ngettext ("%s problem in “%s”.", "%s problems in “%s”.", count), number,
                                        ali_layer_get_name (ALI_LAYER (self->layer)));
  return g_strjoin (" ", found, self->edited ? _ ("It has been edited since.") : NULL, NULL);
}

static void
update (GtkWidget *widget)
{
  AliCheckPanel *self = ALI_CHECK_PANEL (widget);
  g_autofree char *summary = summarize (self);

  gtk_label_set_text (self->summary, summary);
  gtk_button_set_label (self->run_button, self->progress.cancellable != NULL ? _ ("_Cancel") : _ ("Check _Layer"));
  gtk_widget_set_visible (GTK_WIDGET (self->bar), self->progress.cancellable != NULL);
  gtk_widget_set_visible (self->repair_button,
                          get_problem (self, 0) != NULL && get_problem (self, 0)->kind == ALI_PROBLEM_INVALID);
  ali_lazy_list_set_count (self->list, self->problems != NULL ? self->problems->len : 0);
}

static void
forget_problems (AliCheckPanel *self)
{
  g_clear_pointer (&self->problems, g_array_unref);
  ali_widget_queue_update (self);
}

static gboolean
show_progress (gpointer data)
{
  AliCheckPanel *self = data;

  gtk_progress_bar_set_fraction (self->bar, MAX (g_atomic_int_get (&self->progress.permille), 0) / 1000.0);
  return G_SOURCE_CONTINUE;
}

static void
on_checked (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliCheckPanel) self = data;
  g_autoptr (GError) error = NULL;

  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->progress.cancellable);
  forget_problems (self);
  self->problems = ali_check_layer_finish (result, &error);
  ali_widget_report (self, error);
}

void
ali_check_panel_run (AliCheckPanel *self)
{
  AliVectorLayer *layer = ali_tool_get_layer (ali_toolbox_get_tool (self->toolbox));

  if (self->progress.cancellable != NULL)
    g_cancellable_cancel (self->progress.cancellable);
  else if (layer == NULL)
    ali_widget_tell (self, _ ("Only a vector layer can be checked."));
  else
    {
      forget_problems (self);
      ali_toolbox_exhibit (self->toolbox, NULL, ALI_NOWHERE);
      self->layer = layer;
      self->edited = FALSE;
      self->progress = (AliProgress){ .cancellable = g_cancellable_new () };
      self->timer = g_timeout_add (PROGRESS_INTERVAL_MS, show_progress, self);
      show_progress (self);
      ali_check_layer_async (layer, &self->progress, on_checked, g_object_ref (self));
    }
}

static void
go_to_problem (AliCheckPanel *self, guint position)
{
  const AliProblem *problem = get_problem (self, position);
  AliOutline *outline;
  AliTransform *transform;
  guint32 rows[G_N_ELEMENTS (problem->fids)];
  guint n_rows = 0;

  if (problem == NULL)
    return;
  for (guint i = 0; i < problem->n_fids; i++)
    n_rows += ali_feature_layer_find_fid (ALI_FEATURE_LAYER (self->layer), problem->fids[i], &rows[n_rows], NULL);
  ali_editor_go_to (self->editor, ALI_FEATURE_LAYER (self->layer), rows, n_rows, problem->box);
  transform = ali_layer_get_transform (ALI_LAYER (self->layer));
  outline = ali_outline_new ();
  if (problem->area != NULL)
    ali_outline_set_shape (outline, ali_wkb_from_bytes (problem->area));
  ali_transform_outline (transform, outline);
  ali_toolbox_exhibit (self->toolbox, outline, ali_transform_forward (transform, problem->place));
}

static void
repair (AliCheckPanel *self)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliBitset) rows = NULL;
  g_autoptr (AliEdit) edit = NULL;
  guint32 row;

  if (self->problems == NULL)
    return;
  rows = ali_bitset_new (ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (self->layer)));
  for (guint i = 0; get_problem (self, i) != NULL && get_problem (self, i)->kind == ALI_PROBLEM_INVALID; i++)
    if (ali_feature_layer_find_fid (ALI_FEATURE_LAYER (self->layer), get_problem (self, i)->fids[0], &row, NULL))
      ali_bitset_put (rows, row, TRUE);
  ali_map_set_active (ali_editor_get_map (self->editor), ALI_LAYER (self->layer));
  edit = ali_editor_begin (self->editor, &error);
  if (edit != NULL && ali_edit_repair (edit, rows, &error) && ali_editor_commit (self->editor, edit, &error))
    ali_check_panel_run (self);
  ali_widget_report (self, error);
}

static void
on_layer_changed (AliCheckPanel *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ALI_LAYER (self->layer) && change->what & ALI_CHANGED_GEOMETRY && !self->edited)
    {
      self->edited = TRUE;
      ali_widget_queue_update (self);
    }
}

static void
stop (AliCheckPanel *self)
{
  g_cancellable_cancel (self->progress.cancellable);
  g_clear_handle_id (&self->timer, g_source_remove);
  forget_problems (self);
  self->layer = NULL;
}

static void
on_layers_changed (AliCheckPanel *self)
{
  if (self->layer != NULL && !ali_map_find_position (ali_editor_get_map (self->editor), (AliLayer *) self->layer, NULL))
    stop (self);
}

void
ali_check_panel_bind (AliCheckPanel *self, AliEditor *editor, AliToolbox *toolbox)
{
  self->editor = editor;
  self->toolbox = toolbox;
  ali_lazy_list_attach (self->list, describe_problem, self);
  ali_widget_set_update (self, update);
  g_signal_connect (self, "unrealize", G_CALLBACK (stop), NULL);
  g_signal_connect_object (ali_editor_get_map (editor), "layer-changed", G_CALLBACK (on_layer_changed), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_object (ali_map_get_layers (ali_editor_get_map (editor)), "items-changed",
                           G_CALLBACK (on_layers_changed), self, G_CONNECT_SWAPPED);
}

static void
ali_check_panel_class_init (AliCheckPanelClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/check-panel.ui");
  gtk_widget_class_bind_template_child (widget_class, AliCheckPanel, summary);
  gtk_widget_class_bind_template_child (widget_class, AliCheckPanel, run_button);
  gtk_widget_class_bind_template_child (widget_class, AliCheckPanel, repair_button);
  gtk_widget_class_bind_template_child (widget_class, AliCheckPanel, bar);
  gtk_widget_class_bind_template_child (widget_class, AliCheckPanel, list);
  gtk_widget_class_bind_template_callback (widget_class, ali_check_panel_run);
  gtk_widget_class_bind_template_callback (widget_class, go_to_problem);
  gtk_widget_class_bind_template_callback (widget_class, repair);
}

static void
ali_check_panel_init (AliCheckPanel *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
