#include "ui/ali-welcome.h"

#include "ui/ali-widget.h"

constexpr int MAX_LISTED = 5;

struct _AliWelcome
{
  AdwBin parent_instance;

  GtkWidget *recent_group, *recent_list;
};

G_DEFINE_FINAL_TYPE (AliWelcome, ali_welcome, ADW_TYPE_BIN)

void
ali_welcome_remember (const char *path)
{
  g_autofree char *uri = g_filename_to_uri (path, NULL, NULL);

  if (uri != NULL)
    gtk_recent_manager_add_item (gtk_recent_manager_get_default (), uri);
}

static int
compare_newest_first (gconstpointer a, gconstpointer b)
{
  return g_date_time_compare (gtk_recent_info_get_modified ((GtkRecentInfo *) b),
                              gtk_recent_info_get_modified ((GtkRecentInfo *) a));
}

static GtkWidget *
row_new (const char *path)
{
  g_autofree char *name = g_filename_display_basename (path), *folder = g_path_get_dirname (path);
  g_autofree char *shown_folder = g_filename_display_name (folder);
  GtkWidget *row = g_object_new (ADW_TYPE_ACTION_ROW, "use-markup", FALSE, "activatable", TRUE, "title-lines", 1,
                                 "subtitle-lines", 1, NULL);

  g_object_set (row, "title", name, "subtitle", shown_folder, "action-target", g_variant_new_bytestring (path),
                "action-name", "file.open-path", NULL);
  return row;
}

static void
update (GtkWidget *widget)
{
  AliWelcome *self = ALI_WELCOME (widget);
  GList *items = g_list_sort (gtk_recent_manager_get_items (gtk_recent_manager_get_default ()), compare_newest_first);
  guint n_listed = 0;

  ali_widget_empty (self->recent_list);
  for (const GList *item = items; item != NULL && n_listed < MAX_LISTED; item = item->next)
    {
      g_autofree char *path = g_filename_from_uri (gtk_recent_info_get_uri (item->data), NULL, NULL);

      if (path != NULL && gtk_recent_info_has_application (item->data, g_get_application_name ()) &&
          gtk_recent_info_exists (item->data))
        {
          gtk_list_box_append (GTK_LIST_BOX (self->recent_list), row_new (path));
          n_listed++;
        }
    }
  g_list_free_full (items, (GDestroyNotify) gtk_recent_info_unref);
  gtk_widget_set_visible (self->recent_group, n_listed > 0);
}

static void
ali_welcome_class_init (AliWelcomeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/welcome.ui");
  gtk_widget_class_bind_template_child (widget_class, AliWelcome, recent_group);
  gtk_widget_class_bind_template_child (widget_class, AliWelcome, recent_list);
}

static void
ali_welcome_init (AliWelcome *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, gtk_recent_manager_get_default (), "changed");
}
