#include "ui/ali-crs-chooser.h"

#include <glib/gi18n.h>

#include "map/ali-placement.h"
#include "ui/ali-widget.h"

constexpr guint MAX_RESULTS = 40;
constexpr guint MAX_RECENT = 5;

struct _AliCrsChooser
{
  GtkPopover parent_instance;

  AliMap *map;
  GSettings *settings;  /* may be NULL */
  GCancellable *search; /* while one is under way */
  gboolean takes_first; /* of its results */

  GtkEditable *entry;
  GtkListBox *list;
  GtkScrolledWindow *scroller;
  GtkStack *pages;
  GtkLabel *note, *problem;
};

G_DEFINE_FINAL_TYPE (AliCrsChooser, ali_crs_chooser, GTK_TYPE_POPOVER)

static guint chosen_signal;

enum
{
  IN_USE,
  RECENT,
  LOCAL,
  GLOBAL,
  N_SECTIONS
};

static const char *const section_titles[] = { N_ ("On This Map"), N_ ("Recent"), N_ ("Made for This Area"),
                                              N_ ("World and Poles") };

typedef struct
{
  char *text;
  GStrv definitions[LOCAL]; /* of the sections before that one */
  AliWhereabouts where;

  GPtrArray *infos;
  guint ends[N_SECTIONS]; /* all 0 for the results of a text */
} Search;

static void
free_search (gpointer data)
{
  Search *search = data;

  g_free (search->text);
  g_strfreev (search->definitions[IN_USE]);
  g_strfreev (search->definitions[RECENT]);
  g_ptr_array_unref (search->infos);
  g_free (search);
}

static void
run_search (GTask *task, gpointer source, gpointer data, GCancellable *cancellable)
{
  Search *search = data;

  if (search->text[0] != '\0' && !g_cancellable_is_cancelled (cancellable))
    ali_catalog_search (search->infos, search->text, search->where, MAX_RESULTS);
  for (int section = 0; section < N_SECTIONS && search->text[0] == '\0'; section++)
    {
      if (section == LOCAL)
        ali_catalog_suggest_local (search->infos, search->where);
      else if (section == GLOBAL)
        ali_catalog_suggest_global (search->infos);
      else
        for (char **definition = search->definitions[section]; *definition != NULL; definition++)
          ali_catalog_describe (search->infos, *definition);
      search->ends[section] = search->infos->len;
    }
  g_task_return_boolean (task, TRUE);
}

static GtkWidget *
caption_new (const char *text, gboolean gives_way)
{
  return g_object_new (GTK_TYPE_LABEL, "label", text != NULL ? text : "", "xalign", gives_way ? 0.0 : 1.0, "hexpand",
                       gives_way, "ellipsize", gives_way ? PANGO_ELLIPSIZE_END : PANGO_ELLIPSIZE_NONE,
                       "max-width-chars", gives_way ? 1 : -1, "css-classes",
                       (const char *[]){ "caption", "dim-label", NULL }, NULL);
}

static GtkWidget *
row_new (const AliCrsInfo *info)
{
  GtkWidget *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 12, "margin-top", 4, "margin-bottom", 4, NULL);
  GtkWidget *name = caption_new (info->name, TRUE), *code = caption_new (info->code, FALSE);
  g_autofree char *tooltip = g_strjoin ("\n", info->name, info->area, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", grid, "tooltip-text", tooltip, NULL);

  gtk_widget_set_css_classes (name, (const char *[]){ NULL });
  gtk_widget_set_css_classes (code, (const char *[]){ "caption", "numeric", NULL });
  gtk_grid_attach (GTK_GRID (grid), name, 0, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), code, 1, 0, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), caption_new (info->area, TRUE), 0, 1, 1, 1);
  gtk_grid_attach (GTK_GRID (grid), caption_new (info->unit, FALSE), 1, 1, 1, 1);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, info->name, -1);
  g_object_set_data_full (G_OBJECT (row), "definition", g_strdup (info->definition), g_free);
  return row;
}

static void
add_heading (GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  const char *title = g_object_get_data (G_OBJECT (row), "heading");

  if (title != NULL && gtk_list_box_row_get_header (row) == NULL)
    gtk_list_box_row_set_header (row, g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "margin-start", 14,
                                                    "margin-top", 8, "margin-bottom", 2, "css-classes",
                                                    (const char *[]){ "caption-heading", "accent", NULL }, NULL));
}

static GStrv
list_recent (AliCrsChooser *self)
{
  return self->settings != NULL ? g_settings_get_strv (self->settings, "recent-systems") : g_new0 (char *, 1);
}

static void
remember (AliCrsChooser *self, const char *definition)
{
  g_auto (GStrv) before = list_recent (self);
  const char *now[MAX_RECENT + 1] = { definition };

  for (guint i = 0, count = 1; before[i] != NULL && count < MAX_RECENT; i++)
    if (!g_str_equal (before[i], definition))
      now[count++] = before[i];
  if (self->settings != NULL)
    g_settings_set_strv (self->settings, "recent-systems", now);
}

static void
on_row_activated (AliCrsChooser *self, GtkListBoxRow *row)
{
  g_autofree char *definition = g_strdup (g_object_get_data (G_OBJECT (row), "definition"));

  ali_label_show_error (self->problem, NULL);
  g_signal_emit (self, chosen_signal, 0, definition);
  if (gtk_widget_get_visible (GTK_WIDGET (self->problem)))
    return;
  remember (self, definition);
  gtk_popover_popdown (GTK_POPOVER (self));
}

static void
on_entered (AliCrsChooser *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  self->takes_first = self->search != NULL;
  if (!self->takes_first && row != NULL)
    on_row_activated (self, row);
}

/* The focus stays in the entry, so that typing can go on. */
static gboolean
on_key_pressed (AliCrsChooser *self, guint key)
{
  int step = key == GDK_KEY_Down ? 1 : key == GDK_KEY_Up ? -1 : 0;
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);
  graphene_rect_t bounds;

  if (step == 0)
    return FALSE;
  if (row != NULL)
    row = gtk_list_box_get_row_at_index (self->list, gtk_list_box_row_get_index (row) + step);
  if (row != NULL && gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    {
      gtk_list_box_select_row (self->list, row);
      gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller),
                                 bounds.origin.y - bounds.size.height, bounds.origin.y + 2 * bounds.size.height);
    }
  return TRUE;
}

static void
show_results (GObject *source, GAsyncResult *result, gpointer data)
{
  AliCrsChooser *self = data;
  const Search *search = g_task_get_task_data (G_TASK (result));
  GtkListBoxRow *old;

  /* It may be gone. */
  if (!g_task_propagate_boolean (G_TASK (result), NULL))
    return;
  g_clear_object (&self->search);
  while ((old = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (old));
  for (guint i = 0; i < search->infos->len; i++)
    {
      GtkWidget *row = row_new (search->infos->pdata[i]);

      for (int section = 0; section < N_SECTIONS; section++)
        if (i == (section > 0 ? search->ends[section - 1] : 0) && i < search->ends[section])
          g_object_set_data (G_OBJECT (row), "heading", _ (section_titles[section]));
      gtk_list_box_append (self->list, row);
    }
  gtk_list_box_select_row (self->list, gtk_list_box_get_row_at_index (self->list, 0));
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  gtk_stack_set_visible_child_name (self->pages, search->infos->len > 0 ? "results" : "none");
  if (self->takes_first)
    on_entered (self);
}

static GStrv
list_in_use (AliMap *map)
{
  g_autoptr (GStrvBuilder) definitions = g_strv_builder_new ();

  if (map != NULL && ali_map_get_crs (map) != NULL)
    g_strv_builder_add (definitions, ali_crs_get_definition (ali_map_get_crs (map)));
  for (guint i = 0; map != NULL && i < ali_map_count_layers (map); i++)
    if (ali_layer_get_crs (ali_map_get_layer (map, i)) != NULL)
      g_strv_builder_add (definitions, ali_crs_get_definition (ali_layer_get_crs (ali_map_get_layer (map, i))));
  return g_strv_builder_end (definitions);
}

static void
stop_search (AliCrsChooser *self)
{
  g_cancellable_cancel (self->search);
  g_clear_object (&self->search);
  self->takes_first = FALSE;
}

static void
begin_search (AliCrsChooser *self)
{
  Search search = { g_strstrip (g_strdup (gtk_editable_get_text (self->entry))),
                    { list_in_use (self->map), list_recent (self) },
                    self->map != NULL ? ali_map_get_whereabouts (self->map) : (AliWhereabouts){ { NAN, NAN } },
                    ali_crs_infos_new () };
  g_autoptr (GTask) task = NULL;

  stop_search (self);
  ali_label_show_error (self->problem, NULL);
  self->search = g_cancellable_new ();
  task = g_task_new (NULL, self->search, show_results, self);
  g_task_set_task_data (task, g_memdup2 (&search, sizeof search), free_search);
  g_task_run_in_thread (task, run_search);
}

static void
on_shown (AliCrsChooser *self)
{
  gtk_editable_set_text (self->entry, "");
  gtk_stack_set_visible_child_name (self->pages, "waiting");
  begin_search (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

void
ali_crs_chooser_bind (AliCrsChooser *self, AliMap *map, const char *note)
{
  g_set_weak_pointer (&self->map, map);
  g_object_set (self->note, "label", note != NULL ? note : "", "visible", note != NULL, NULL);
}

void
ali_crs_chooser_refuse (AliCrsChooser *self, const GError *error)
{
  ali_label_show_error (self->problem, error);
}

static void
ali_crs_chooser_dispose (GObject *object)
{
  AliCrsChooser *self = ALI_CRS_CHOOSER (object);

  stop_search (self);
  g_clear_object (&self->settings);
  g_clear_weak_pointer (&self->map);
  G_OBJECT_CLASS (ali_crs_chooser_parent_class)->dispose (object);
}

static void
ali_crs_chooser_class_init (AliCrsChooserClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_crs_chooser_dispose;
  chosen_signal = g_signal_new ("chosen", ALI_TYPE_CRS_CHOOSER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_STRING);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/crs-chooser.ui");
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, entry);
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, list);
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, scroller);
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, pages);
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, note);
  gtk_widget_class_bind_template_child (widget_class, AliCrsChooser, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, begin_search);
  gtk_widget_class_bind_template_callback (widget_class, stop_search);
  gtk_widget_class_bind_template_callback (widget_class, gtk_popover_popdown);
}

static void
ali_crs_chooser_init (AliCrsChooser *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->settings = ali_open_settings ();
  gtk_list_box_set_header_func (self->list, add_heading, NULL, NULL);
  gtk_search_entry_set_key_capture_widget (GTK_SEARCH_ENTRY (self->entry), GTK_WIDGET (self));
}
