#include "ui/ali-lazy-list.h"

#include <glib/gi18n.h>

#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliLazyList, ali_lazy_list, ALI, LAZY_LIST, GObject)

struct _AliLazyList
{
  GObject parent_instance;

  guint count;
  AliDescribeFunc describe;
  gpointer data;
  GPtrArray *bound; /* GtkListItem */
};

static GType
get_item_type (GListModel *model)
{
  return G_TYPE_OBJECT;
}

static guint
get_n_items (GListModel *model)
{
  return ((AliLazyList *) model)->count;
}

static gpointer
get_item (GListModel *model, guint position)
{
  return position < get_n_items (model) ? g_object_new (G_TYPE_OBJECT, NULL) : NULL;
}

static void
list_model_init (GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (AliLazyList, ali_lazy_list, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (G_TYPE_LIST_MODEL, list_model_init))

static void
ali_lazy_list_finalize (GObject *object)
{
  g_ptr_array_unref (ALI_LAZY_LIST (object)->bound);
  G_OBJECT_CLASS (ali_lazy_list_parent_class)->finalize (object);
}

static void
ali_lazy_list_class_init (AliLazyListClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_lazy_list_finalize;
}

static void
ali_lazy_list_init (AliLazyList *self)
{
  self->bound = g_ptr_array_new_with_free_func (g_object_unref);
}

static void
set_up_item (AliLazyList *self, GtkListItem *item)
{
  GtkWidget *row = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);
  GtkWidget *lines = g_object_new (GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand", TRUE, "valign",
                                   GTK_ALIGN_CENTER, NULL);

  gtk_box_append (GTK_BOX (lines),
                  g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, NULL));
  gtk_box_append (GTK_BOX (lines),
                  g_object_new (GTK_TYPE_LABEL, "xalign", 0.0, "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                (const char *[]){ "caption", "dim-label", NULL }, NULL));
  gtk_box_append (GTK_BOX (row), g_object_new (GTK_TYPE_LABEL, "width-request", 12, NULL));
  gtk_box_append (GTK_BOX (row), lines);
  gtk_box_append (GTK_BOX (row),
                  g_object_new (GTK_TYPE_BUTTON, "icon-name", "edit-undo-symbolic", "tooltip-text",
                                _ ("Revert This Feature"), "has-frame", FALSE, "valign", GTK_ALIGN_CENTER,
                                "action-target", g_variant_new_uint32 (0), "action-name", "edit.revert", NULL));
  ali_widget_name_buttons (row);
  gtk_list_item_set_child (item, row);
}

static void
fill_item (gpointer item, gpointer list)
{
  AliLazyList *self = list;
  GtkWidget *row = gtk_list_item_get_child (item), *dot = gtk_widget_get_first_child (row),
            *lines = gtk_widget_get_next_sibling (dot);
  AliListEntry entry = gtk_list_item_get_position (item) < self->count
                           ? self->describe (self->data, gtk_list_item_get_position (item))
                           : (AliListEntry){ 0 };
  g_autofree char *title = entry.title, *subtitle = entry.subtitle,
                  *mark = g_strdup_printf ("<span color='#%06x'>●</span>", entry.color);

  gtk_label_set_markup (GTK_LABEL (dot), entry.color != 0 ? mark : "");
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_first_child (lines)), title != NULL ? title : "");
  g_object_set (gtk_widget_get_last_child (lines), "label", subtitle != NULL ? subtitle : "", "visible",
                subtitle != NULL, NULL);
  gtk_widget_set_opacity (lines, entry.is_dimmed ? 0.5 : 1);
  g_object_set (gtk_widget_get_last_child (row), "visible", entry.can_revert, "action-target",
                g_variant_new_uint32 (entry.row), NULL);
}

static void
bind_item (AliLazyList *self, GtkListItem *item)
{
  g_ptr_array_add (self->bound, g_object_ref (item));
  fill_item (item, self);
}

static void
unbind_item (AliLazyList *self, GtkListItem *item)
{
  g_ptr_array_remove_fast (self->bound, item);
}

void
ali_lazy_list_attach (GtkListView *view, AliDescribeFunc describe, gpointer data)
{
  AliLazyList *self = g_object_new (ali_lazy_list_get_type (), NULL);
  g_autoptr (GtkNoSelection) selection = gtk_no_selection_new (G_LIST_MODEL (self));
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  self->describe = describe;
  self->data = data;
  g_signal_connect_object (factory, "setup", G_CALLBACK (set_up_item), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "bind", G_CALLBACK (bind_item), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (factory, "unbind", G_CALLBACK (unbind_item), self, G_CONNECT_SWAPPED);
  g_object_set (view, "factory", factory, "model", selection, "single-click-activate", TRUE, NULL);
}

void
ali_lazy_list_set_count (GtkListView *view, guint count)
{
  AliLazyList *self = ALI_LAZY_LIST (gtk_no_selection_get_model (GTK_NO_SELECTION (gtk_list_view_get_model (view))));
  guint before = self->count, kept = MIN (before, count);

  self->count = count;
  if (count != before)
    g_list_model_items_changed (G_LIST_MODEL (self), kept, before - kept, count - kept);
  g_ptr_array_foreach (self->bound, fill_item, self);
}
