#include "ui/ali-search-popover.h"

#include <glib/gi18n.h>

#include "app/ali-seeker.h"
#include "ui/ali-widget.h"

constexpr gint64 RELIST_US = 150 * G_TIME_SPAN_MILLISECOND;
constexpr glong LONGEST_TITLE_CHARS = 120;

typedef struct
{
  char *title, *action;
  GVariant *target;
} Command;

struct _AliSearchPopover
{
  GtkPopover parent_instance;

  AliEditor *editor;
  GArray *commands;
  AliSeeker *seeker;
  guint idle;
  gint64 listed_at;

  GMenuModel *more_commands;
  GtkEditable *entry;
  GtkScrolledWindow *scroller;
  GtkListBox *list;
  GtkLabel *emptiness;
  GtkWidget *probe; /* GTK tells only a widget whether an action is enabled */
};

G_DEFINE_FINAL_TYPE (AliSearchPopover, ali_search_popover, GTK_TYPE_POPOVER)

static void
clear_command (gpointer data)
{
  Command *command = data;

  g_free (command->title);
  g_free (command->action);
  g_clear_pointer (&command->target, g_variant_unref);
}

/* Without its mnemonic, which in Chinese is such as "(_S)". */
static char *
strip_label (const char *label)
{
  g_autoptr (GRegex) mnemonic = g_regex_new ("\\(_.\\)|_", 0, 0, NULL);

  return g_regex_replace_literal (mnemonic, label, -1, 0, "", 0, NULL);
}

void
ali_search_popover_add_menu (AliSearchPopover *self, GMenuModel *menu)
{
  g_autoptr (GPtrArray) menus = g_ptr_array_new_with_free_func (g_object_unref);

  g_ptr_array_add (menus, g_object_ref (menu));
  for (guint m = 0; m < menus->len; m++)
    for (int i = 0; i < g_menu_model_get_n_items (menus->pdata[m]); i++)
      {
        g_autoptr (GMenuLinkIter) links = g_menu_model_iterate_item_links (menus->pdata[m], i);
        g_autofree char *label = NULL, *action = NULL;

        while (g_menu_link_iter_next (links))
          g_ptr_array_add (menus, g_menu_link_iter_get_value (links));
        if (g_menu_model_get_item_attribute (menus->pdata[m], i, G_MENU_ATTRIBUTE_LABEL, "s", &label) &&
            g_menu_model_get_item_attribute (menus->pdata[m], i, G_MENU_ATTRIBUTE_ACTION, "s", &action))
          g_array_append_vals (
              self->commands,
              &(Command){ strip_label (label), g_steal_pointer (&action),
                          g_menu_model_get_item_attribute_value (menus->pdata[m], i, G_MENU_ATTRIBUTE_TARGET, NULL) },
              1);
      }
}

void
ali_search_popover_add_buttons (AliSearchPopover *self, GtkWidget *box)
{
  for (GtkWidget *child = gtk_widget_get_first_child (box); child != NULL; child = gtk_widget_get_next_sibling (child))
    if (GTK_IS_ACTIONABLE (child))
      {
        Command command;

        g_object_get (child, "tooltip-text", &command.title, "action-name", &command.action, "action-target",
                      &command.target, NULL);
        g_array_append_val (self->commands, command);
      }
}

static gboolean
is_enabled (AliSearchPopover *self, const Command *command)
{
  g_object_set (self->probe, "action-name", NULL, "action-target", command->target, "action-name", command->action,
                NULL);
  return gtk_widget_get_sensitive (self->probe);
}

static GObject *
add_row (AliSearchPopover *self, const char *title, const char *detail)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, "spacing", 12, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, "focus-on-click", FALSE, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 10, "single-line-mode", TRUE, NULL));
  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", detail, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                     "max-width-chars", 30, "single-line-mode", TRUE, "css-classes",
                                     (const char *[]){ "dim-label", "caption", NULL }, NULL));
  gtk_list_box_append (self->list, row);
  return G_OBJECT (row);
}

static void
select_row (AliSearchPopover *self, int index)
{
  GtkListBoxRow *row = gtk_list_box_get_row_at_index (self->list, index);
  graphene_rect_t bounds;

  if (row == NULL)
    return;
  gtk_list_box_select_row (self->list, row);
  if (gtk_widget_get_height (GTK_WIDGET (row)) > 0 &&
      gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (self->list), &bounds))
    gtk_adjustment_clamp_page (gtk_scrolled_window_get_vadjustment (self->scroller), bounds.origin.y,
                               bounds.origin.y + bounds.size.height);
}

static int
get_selected (AliSearchPopover *self)
{
  GtkListBoxRow *row = gtk_list_box_get_selected_row (self->list);

  return row != NULL ? gtk_list_box_row_get_index (row) : 0;
}

static void
free_find (gpointer data)
{
  g_autofree AliFind *find = data;

  ali_find_clear (find);
}

static void
list_results (AliSearchPopover *self, int selected)
{
  const GArray *finds = ali_seeker_get_finds (self->seeker);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index (self->list, 0)) != NULL)
    gtk_list_box_remove (self->list, GTK_WIDGET (row));
  for (guint i = 0; i < self->commands->len; i++)
    {
      Command *command = &g_array_index (self->commands, Command, i);

      if (g_str_match_string (gtk_editable_get_text (self->entry), command->title, TRUE) && is_enabled (self, command))
        g_object_set_data (add_row (self, command->title, _ ("Command")), "ali-command", command);
    }
  for (guint i = 0; i < finds->len; i++)
    {
      AliFind find = ali_find_copy (&g_array_index (finds, AliFind, i));
      g_autofree char *title =
          g_utf8_substring (find.title, 0, MIN (g_utf8_strlen (find.title, -1), LONGEST_TITLE_CHARS));
      g_autofree char *count = find.rows != NULL && find.rows->len > 1 ? ali_format_count (find.rows->len) : NULL;
      g_autofree char *detail = g_strjoin (" · ", find.detail, count, NULL);

      g_object_set_data_full (add_row (self, title, detail), "ali-find", g_memdup2 (&find, sizeof find), free_find);
    }
  gtk_label_set_text (self->emptiness, self->idle != 0 ? _ ("Searching…") : _ ("Nothing Found"));
  select_row (self, selected);
  self->listed_at = g_get_monotonic_time ();
}

static gboolean
seek (gpointer data)
{
  AliSearchPopover *self = data;

  if (!ali_seeker_step (self->seeker))
    self->idle = 0;
  if (self->idle == 0 || g_get_monotonic_time () - self->listed_at > RELIST_US)
    list_results (self, get_selected (self));
  return self->idle != 0;
}

static void
stop_seeking (AliSearchPopover *self)
{
  g_clear_handle_id (&self->idle, g_source_remove);
  g_clear_pointer (&self->seeker, ali_seeker_free);
}

static void
on_typed (AliSearchPopover *self)
{
  stop_seeking (self);
  self->seeker = ali_seeker_new (self->editor, gtk_editable_get_text (self->entry));
  self->idle = g_idle_add (seek, self);
  gtk_adjustment_set_value (gtk_scrolled_window_get_vadjustment (self->scroller), 0);
  list_results (self, 0);
}

static void
on_shown (AliSearchPopover *self)
{
  on_typed (self);
  gtk_widget_grab_focus (GTK_WIDGET (self->entry));
}

static void
on_row_activated (AliSearchPopover *self, GObject *row)
{
  const Command *command = g_object_get_data (row, "ali-command");
  g_autoptr (GError) error = NULL;

  gtk_popover_popdown (GTK_POPOVER (self));
  gtk_widget_activate_action (GTK_WIDGET (self), "view.focus", NULL);
  if (command != NULL)
    gtk_widget_activate_action_variant (GTK_WIDGET (self), command->action, command->target);
  else
    ali_editor_go_to_find (self->editor, g_object_get_data (row, "ali-find"), &error);
  ali_widget_report (self, error);
}

/* Enter may come before the first feature has been listed. */
static void
on_entered (AliSearchPopover *self)
{
  if (self->idle != 0 && gtk_list_box_get_selected_row (self->list) == NULL)
    {
      while (ali_seeker_step (self->seeker) && ali_seeker_get_finds (self->seeker)->len == 0)
        continue;
      list_results (self, 0);
    }
  if (gtk_list_box_get_selected_row (self->list) != NULL)
    on_row_activated (self, G_OBJECT (gtk_list_box_get_selected_row (self->list)));
}

static gboolean
on_key_pressed (AliSearchPopover *self, guint key)
{
  int step = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);

  if (step != 0)
    select_row (self, get_selected (self) + step);
  return step != 0;
}

void
ali_search_popover_bind (AliSearchPopover *self, AliEditor *editor)
{
  self->editor = editor;
  ali_search_popover_add_menu (self, self->more_commands);
}

static void
ali_search_popover_dispose (GObject *object)
{
  stop_seeking (ALI_SEARCH_POPOVER (object));
  G_OBJECT_CLASS (ali_search_popover_parent_class)->dispose (object);
}

static void
ali_search_popover_finalize (GObject *object)
{
  g_array_unref (ALI_SEARCH_POPOVER (object)->commands);
  G_OBJECT_CLASS (ali_search_popover_parent_class)->finalize (object);
}

static void
ali_search_popover_class_init (AliSearchPopoverClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_search_popover_dispose;
  G_OBJECT_CLASS (klass)->finalize = ali_search_popover_finalize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/search-popover.ui");
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, more_commands);
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, entry);
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, scroller);
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, list);
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, emptiness);
  gtk_widget_class_bind_template_child (widget_class, AliSearchPopover, probe);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, stop_seeking);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_entered);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
  gtk_widget_class_bind_template_callback (widget_class, on_key_pressed);
}

static void
ali_search_popover_init (AliSearchPopover *self)
{
  self->commands = g_array_new (FALSE, FALSE, sizeof (Command));
  g_array_set_clear_func (self->commands, clear_command);
  gtk_widget_init_template (GTK_WIDGET (self));
}
