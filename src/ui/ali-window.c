#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "app/ali-saver.h"
#include "map/ali-stand-in.h"
#include "ui/ali-base-map-dialog.h"
#include "ui/ali-layer-list.h"
#include "ui/ali-map-input.h"
#include "ui/ali-scale-bar.h"
#include "ui/ali-welcome.h"
#include "ui/ali-widget.h"

G_DEFINE_FINAL_TYPE (AliWindow, ali_window, ADW_TYPE_APPLICATION_WINDOW)

constexpr int PROP_TOOL = 1;
constexpr int PROJECT_CHECK_MS = 200;

static void
show_step (GtkWidget *button, const char *verb, const AliCommand *step)
{
  g_autofree char *tooltip = step != NULL ? g_strdup_printf (_ ("%s: %s"), verb, step->label) : g_strdup (verb);

  gtk_widget_set_tooltip_text (button, tooltip);
}

/* In a sketch, it takes a vertex back. */
static void
enable_undo (AliWindow *self)
{
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "edit.undo",
                                 ali_history_peek_undo (ali_editor_get_history (self->editor)) != NULL ||
                                     ali_toolbox_get_tool (self->toolbox)->sketching);
}

/* At once, since a key that comes before the next update must find its action enabled. */
static void
on_history_changed (AliWindow *self)
{
  AliHistory *history = ali_editor_get_history (self->editor);

  enable_undo (self);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "edit.redo", ali_history_peek_redo (history) != NULL);
  show_step (self->undo_button, _ ("Undo"), ali_history_peek_undo (history));
  show_step (self->redo_button, _ ("Redo"), ali_history_peek_redo (history));
}

static void
show_title (AliWindow *self)
{
  AliLayer *active = ali_map_get_active (self->map);
  g_autoptr (GPtrArray) unsaved = ali_list_unsaved_layers (self->map);
  g_autofree char *project = ali_project_dup_name (ali_editor_get_project (self->editor));
  const char *name = project != NULL ? project : active != NULL ? ali_layer_get_name (active) : NULL;
  gboolean is_unsaved = unsaved->len > 0 || self->project_has_changed;
  g_autofree char *title =
      g_strconcat ((project != NULL ? is_unsaved : ali_layer_has_unsaved_edits (active)) ? "• " : "",
                   name != NULL ? name : "Alidade", NULL);

  gtk_window_set_title (GTK_WINDOW (self), title);
  adw_window_title_set_subtitle (self->title, unsaved->len > 0 ? _ ("Unsaved Edits")
                                              : is_unsaved     ? _ ("Unsaved Changes")
                                              : name != NULL   ? "Alidade"
                                                               : "");
  ali_widget_set_class (self->save_button, "suggested-action", is_unsaved);
}

/* This spells the whole project out, which is too much for each step of a slider. */
static void
check_project (gpointer data)
{
  AliWindow *self = data;
  AliProject *project = ali_editor_get_project (self->editor);

  self->project_timer = 0;
  self->project_has_changed = ali_project_get_path (project) != NULL && ali_project_has_changed (project);
  show_title (self);
}

static void
update (GtkWidget *widget)
{
  AliWindow *self = ALI_WINDOW (widget);
  AliLayer *active = ali_map_get_active (self->map);
  gboolean has_project = ali_project_get_path (ali_editor_get_project (self->editor)) != NULL;
  const char *page = active != NULL || has_project || self->scripted ? "map" : "welcome";

  if (!g_str_equal (page, gtk_stack_get_visible_child_name (self->pages)))
    {
      gtk_stack_set_visible_child_name (self->pages, page);
      gtk_widget_grab_focus (GTK_WIDGET (self->view));
    }
  if (self->project_timer == 0 && (has_project || self->project_has_changed))
    self->project_timer = g_timeout_add_once (PROJECT_CHECK_MS, check_project, self);
  show_title (self);
  gtk_widget_action_set_enabled (widget, "project.save-as", active != NULL || has_project);
  gtk_widget_action_set_enabled (widget, "project.close", active != NULL || has_project);
  gtk_widget_action_set_enabled (widget, "layer.locate", ali_layer_get_absence (active) != NULL);
  gtk_widget_action_set_enabled (widget, "layer.export", ALI_IS_FEATURE_LAYER (active));
  gtk_widget_action_set_enabled (widget, "layer.save-as", ALI_IS_VECTOR_LAYER (active));
  gtk_widget_action_set_enabled (widget, "layer.reload",
                                 (ALI_IS_FEATURE_LAYER (active) && ali_layer_get_path (active) != NULL) ||
                                     ali_layer_get_absence (active) != NULL);
}

static void
on_toolbox_changed (AliWindow *self)
{
  const AliToolClass *tool = ali_toolbox_get_tool (self->toolbox)->klass;

  enable_undo (self);
  if (tool == self->shown_tool)
    return;
  self->shown_tool = tool;
  gtk_widget_set_cursor_from_name (GTK_WIDGET (self->view), tool->cursor);
  g_object_notify (G_OBJECT (self), "tool");
}

static void
on_feature_drawn (AliWindow *self)
{
  if (g_strcmp0 (gtk_stack_get_visible_child_name (self->detail_pages), "history") != 0)
    gtk_stack_set_visible_child_name (self->detail_pages, "feature");
  ali_inspector_begin_typing (self->inspector);
}

static void
withdraw_undo (AdwToast *toast)
{
  adw_toast_set_button_label (toast, NULL);
}

/* The button goes with the next step, which it would undo instead. */
void
ali_window_offer_undo (AliWindow *self, AdwToast *toast)
{
  if (toast == NULL)
    return;
  g_object_set (toast, "button-label", _ ("Undo"), "action-name", "edit.undo", NULL);
  g_signal_connect_object (ali_editor_get_history (self->editor), "changed", G_CALLBACK (withdraw_undo), toast,
                           G_CONNECT_SWAPPED);
}

/* The selection may have reached out of view. */
static void
on_features_deleted (AliWindow *self, guint count)
{
  g_autofree char *number = ali_format_count (count);

  ali_window_offer_undo (self, ali_widget_tell (self,
                                                !ALI_IS_VECTOR_LAYER (ali_map_get_active (self->map))
                                                    ? ngettext ("%s point deleted", "%s points deleted", count)
                                                    : ngettext ("%s feature deleted", "%s features deleted", count),
                                                number));
}

static void
on_warning (AliWindow *self, const char *message)
{
  ali_widget_tell (self, "%s", message);
}

static gboolean
on_files_dropped (AliWindow *self, const GValue *dropped)
{
  g_autoptr (GListStore) files = g_list_store_new (G_TYPE_FILE);
  g_autoptr (GSList) list = gdk_file_list_get_files (g_value_get_boxed (dropped));

  for (const GSList *file = list; file != NULL; file = file->next)
    g_list_store_append (files, file->data);
  ali_window_open (self, G_LIST_MODEL (files));
  return TRUE;
}

static gboolean
is_map_page (AliWindow *self, const char *page)
{
  return g_strcmp0 (page, "map") == 0;
}

static void
ali_window_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  AliToolbox *toolbox = ALI_WINDOW (object)->toolbox;

  g_value_set_string (value, toolbox != NULL ? ali_toolbox_get_tool (toolbox)->klass->name : ali_select_tool.name);
}

static void
ali_window_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  AliToolbox *toolbox = ALI_WINDOW (object)->toolbox;

  if (!g_str_equal (ali_toolbox_get_tool (toolbox)->klass->name, g_value_get_string (value)))
    ali_toolbox_set_tool (toolbox, g_value_get_string (value), NULL);
}

static void
ali_window_dispose (GObject *object)
{
  AliWindow *self = ALI_WINDOW (object);

  g_clear_handle_id (&self->project_timer, g_source_remove);
  /* Workers and scripts can outlive the window, and must not reach its widgets. */
  g_signal_handlers_disconnect_by_data (self->map, self);
  g_signal_handlers_disconnect_by_data (self->toolbox, self);
  g_signal_handlers_disconnect_by_data (ali_editor_get_project (self->editor), self);
  g_signal_handlers_disconnect_by_data (ali_editor_get_history (self->editor), self);
  G_OBJECT_CLASS (ali_window_parent_class)->dispose (object);
}

static void
ali_window_finalize (GObject *object)
{
  g_object_unref (ALI_WINDOW (object)->toolbox);
  g_object_unref (ALI_WINDOW (object)->editor);
  G_OBJECT_CLASS (ali_window_parent_class)->finalize (object);
}

static void
ali_window_class_init (AliWindowClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);
  const GType child_types[] = { ALI_TYPE_CHECK_PANEL, ALI_TYPE_HISTORY_PANEL, ALI_TYPE_INSPECTOR,
                                ALI_TYPE_LAYER_PANEL, ALI_TYPE_MAP_VIEW,      ALI_TYPE_PROFILE_PANEL,
                                ALI_TYPE_PROMPT,      ALI_TYPE_SKETCH_VIEW,   ALI_TYPE_STATUS_BAR,
                                ALI_TYPE_TOOL_BAR,    ALI_TYPE_VERTEX_PANEL,  ALI_TYPE_VIEW_SWITCH,
                                ALI_TYPE_WELCOME,     GDK_TYPE_FILE_LIST,     ALI_TYPE_SEARCH_POPOVER };

  object_class->get_property = ali_window_get_property;
  object_class->set_property = ali_window_set_property;
  object_class->dispose = ali_window_dispose;
  object_class->finalize = ali_window_finalize;
  g_object_class_install_property (
      object_class, PROP_TOOL,
      g_param_spec_string ("tool", NULL, NULL, NULL, G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  ali_window_install_file_actions (widget_class);
  ali_window_install_field_actions (widget_class);
  ali_window_install_map_actions (widget_class);
  ali_window_install_edit_actions (widget_class);
  ali_window_install_tool_actions (widget_class);
  ali_window_install_table_actions (widget_class);

  for (gsize i = 0; i < G_N_ELEMENTS (child_types); i++)
    g_type_ensure (child_types[i]);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/window.ui");
  gtk_widget_class_bind_template_child (widget_class, AliWindow, title);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, pages);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, layers_pane);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, details_pane);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, layers_toggle);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, details_toggle);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, undo_button);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, redo_button);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, save_button);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, layer_list);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, view);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, view_switch);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, sketch);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, scale_bar);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, credits);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, inspector);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, layer_panel);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, status_bar);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, detail_pages);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, edit_menu);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, main_menu);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, search_button);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, search);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, palette);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, tool_bar);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, prompt);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, profile_panel);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, vertex_panel);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, history_panel);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, check_panel);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, table_pane);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, table_toggle);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, table);
  gtk_widget_class_bind_template_child (widget_class, AliWindow, summary_panel);
  gtk_widget_class_bind_template_callback (widget_class, ali_window_confirm_close);
  gtk_widget_class_bind_template_callback (widget_class, on_files_dropped);
  gtk_widget_class_bind_template_callback (widget_class, is_map_page);
}

static void
ali_window_init (AliWindow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->editor = ali_editor_new ();
  self->map = ali_editor_get_map (self->editor);
  self->toolbox = ali_toolbox_new (self->editor, ALI_CANVAS (self->view));

  ali_map_view_set_map (self->view, self->map);
  ali_map_input_attach (self->view, self->editor, self->toolbox, self->prompt, self->edit_menu);
  ali_window_add_tools (self);
  ali_window_add_ways (self);
  ali_widget_name_buttons (GTK_WIDGET (self));
  ali_sketch_view_bind (self->sketch, self->editor, self->toolbox);
  ali_view_switch_bind (self->view_switch, self->map, self->toolbox);
  ali_tool_bar_bind (self->tool_bar, self->editor, self->toolbox);
  ali_prompt_bind (self->prompt, self->editor, self->toolbox);
  ali_profile_panel_bind (self->profile_panel, self->editor);
  ali_vertex_panel_bind (self->vertex_panel, self->toolbox);
  ali_history_panel_bind (self->history_panel, self->editor);
  ali_check_panel_bind (self->check_panel, self->editor, self->toolbox);
  ali_table_pane_bind (self->table, self->editor);
  ali_summary_panel_bind (self->summary_panel, self->map);
  ali_credit_label_attach (self->credits, self->map);
  ali_scale_bar_attach (self->scale_bar, self->map);
  ali_layer_list_attach (self->layer_list, self->map);
  ali_inspector_bind (self->inspector, self->editor);
  ali_layer_panel_bind (self->layer_panel, self->map);
  ali_status_bar_bind (self->status_bar, self->editor, self->toolbox);

  ali_widget_set_update (self, update);
  ali_widget_follow (self, self->map, "layer-changed");
  ali_widget_follow (self, self->map, "active-changed");
  ali_widget_follow (self, ali_map_get_layers (self->map), "items-changed");
  ali_widget_follow (self, ali_editor_get_navigator (self->editor), "changed");
  ali_widget_follow (self, ali_editor_get_project (self->editor), "changed");
  g_signal_connect_swapped (ali_editor_get_history (self->editor), "changed", G_CALLBACK (on_history_changed), self);
  on_history_changed (self);
  g_signal_connect_object (self->editor, "feature-drawn", G_CALLBACK (on_feature_drawn), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->editor, "features-deleted", G_CALLBACK (on_features_deleted), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->editor, "layer-removed", G_CALLBACK (ali_window_offer_layer_back), self,
                           G_CONNECT_SWAPPED);
  g_signal_connect_swapped (self->map, "warning", G_CALLBACK (on_warning), self);
  g_signal_connect_swapped (self->toolbox, "changed", G_CALLBACK (on_toolbox_changed), self);
}

AliWindow *
ali_window_new (GtkApplication *application, gboolean scripted)
{
  AliWindow *self = g_object_new (ALI_TYPE_WINDOW, "application", application, NULL);

  self->scripted = scripted;
  if (!scripted)
    {
      ali_window_bind_settings (self);
      ali_window_watch_for_lost_edits (self);
    }
  update (GTK_WIDGET (self));
  return self;
}

AliEditor *
ali_window_get_editor (AliWindow *self)
{
  return self->editor;
}

AliCanvas *
ali_window_get_canvas (AliWindow *self)
{
  return ALI_CANVAS (self->view);
}

AliToolbox *
ali_window_get_toolbox (AliWindow *self)
{
  return self->toolbox;
}
