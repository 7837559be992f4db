#include "ui/ali-bookmarks.h"

#include <glib/gi18n.h>

#include "ui/ali-widget.h"

struct _AliBookmarks
{
  GtkPopover parent_instance;

  AliNavigator *navigator;
  char *renamed; /* the bookmark that the entry is for, or NULL for a new one */

  GtkWidget *scroller, *list, *entry;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (AliBookmarks, ali_bookmarks, GTK_TYPE_POPOVER)

static GtkWidget *
button_new (const char *icon, const char *tooltip, const char *action, const char *name)
{
  return g_object_new (GTK_TYPE_BUTTON, "icon-name", icon, "tooltip-text", tooltip, "has-frame", FALSE, "action-target",
                       g_variant_new_string (name), "action-name", action, NULL);
}

static GtkWidget *
row_new (const char *name)
{
  GtkBox *box = g_object_new (GTK_TYPE_BOX, NULL);
  GtkWidget *row = g_object_new (GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append (box, g_object_new (GTK_TYPE_LABEL, "label", name, "xalign", 0.0, "hexpand", TRUE, "ellipsize",
                                     PANGO_ELLIPSIZE_END, "max-width-chars", 20, "single-line-mode", TRUE, NULL));
  gtk_box_append (box, button_new ("document-edit-symbolic", _ ("Rename"), "bookmark.rename", name));
  gtk_box_append (box, button_new ("user-trash-symbolic", _ ("Remove"), "bookmark.remove", name));
  g_object_set_data_full (G_OBJECT (row), "ali-name", g_strdup (name), g_free);
  gtk_accessible_update_property (GTK_ACCESSIBLE (row), GTK_ACCESSIBLE_PROPERTY_LABEL, name, -1);
  ali_widget_name_buttons (row);
  return row;
}

static void
update (GtkWidget *widget)
{
  AliBookmarks *self = ALI_BOOKMARKS (widget);
  const GArray *bookmarks = ali_navigator_get_bookmarks (self->navigator);

  ali_widget_empty (self->list);
  for (guint i = 0; i < bookmarks->len; i++)
    gtk_list_box_append (GTK_LIST_BOX (self->list), row_new (g_array_index (bookmarks, AliBookmark, i).name));
  gtk_widget_set_visible (self->scroller, bookmarks->len > 0);
}

static void
begin_typing (AliBookmarks *self, const char *renamed)
{
  g_free (self->renamed);
  self->renamed = g_strdup (renamed);
  gtk_editable_set_text (GTK_EDITABLE (self->entry), renamed != NULL ? renamed : "");
  gtk_button_set_label (self->button, renamed != NULL ? _ ("_Rename") : _ ("_Add"));
  gtk_widget_grab_focus (self->entry);
}

static void
on_shown (AliBookmarks *self)
{
  update (GTK_WIDGET (self));
  begin_typing (self, NULL);
}

static void
on_name_typed (AliBookmarks *self)
{
  const char *name = gtk_editable_get_text (GTK_EDITABLE (self->entry));
  g_autoptr (GError) error = NULL;

  if (self->renamed != NULL ? ali_navigator_rename_bookmark (self->navigator, self->renamed, name, &error)
                            : ali_navigator_add_bookmark (self->navigator, name, &error))
    on_shown (self);
  ali_widget_report (self, error);
}

static void
on_row_activated (AliBookmarks *self, GObject *row)
{
  g_autoptr (GError) error = NULL;

  if (ali_navigator_show_bookmark (self->navigator, g_object_get_data (row, "ali-name"), &error))
    gtk_popover_popdown (GTK_POPOVER (self));
  ali_widget_report (self, error);
}

static void
rename_bookmark (GtkWidget *widget, const char *action, GVariant *name)
{
  begin_typing (ALI_BOOKMARKS (widget), g_variant_get_string (name, NULL));
}

/* Its row goes only after its button has finished clicking. */
static void
remove_bookmark (GtkWidget *widget, const char *action, GVariant *name)
{
  ali_navigator_remove_bookmark (ALI_BOOKMARKS (widget)->navigator, g_variant_get_string (name, NULL), NULL);
  begin_typing (ALI_BOOKMARKS (widget), NULL);
  ali_widget_queue_update (widget);
}

void
ali_bookmarks_bind (AliBookmarks *self, AliNavigator *navigator)
{
  self->navigator = navigator;
  ali_widget_set_update (self, update);
}

static void
ali_bookmarks_finalize (GObject *object)
{
  g_free (ALI_BOOKMARKS (object)->renamed);
  G_OBJECT_CLASS (ali_bookmarks_parent_class)->finalize (object);
}

static void
ali_bookmarks_class_init (AliBookmarksClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_bookmarks_finalize;
  gtk_widget_class_install_action (widget_class, "bookmark.rename", "s", rename_bookmark);
  gtk_widget_class_install_action (widget_class, "bookmark.remove", "s", remove_bookmark);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/bookmarks.ui");
  gtk_widget_class_bind_template_child (widget_class, AliBookmarks, scroller);
  gtk_widget_class_bind_template_child (widget_class, AliBookmarks, list);
  gtk_widget_class_bind_template_child (widget_class, AliBookmarks, entry);
  gtk_widget_class_bind_template_child (widget_class, AliBookmarks, button);
  gtk_widget_class_bind_template_callback (widget_class, on_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_name_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_row_activated);
}

static void
ali_bookmarks_init (AliBookmarks *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
