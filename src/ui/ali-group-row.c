#include "ui/ali-group-row.h"

#include "map/ali-stacking.h"
#include "map/ali-stand-in.h"
#include "map/ali-writing.h"
#include "ui/ali-name-popover.h"
#include "ui/ali-widget.h"

struct _AliGroupRow
{
  GtkListBoxRow parent_instance;

  AliMap *map;
  AliGroup *group;

  GtkCheckButton *visible;
  GtkImage *arrow;
  GtkLabel *name, *count;
  GtkWidget *missing, *unsaved;
  AliNamePopover *name_popover;
  GtkMenuButton *menu;
};

G_DEFINE_FINAL_TYPE (AliGroupRow, ali_group_row, GTK_TYPE_LIST_BOX_ROW)

/* A collapsed group speaks for the rows that it hides. */
static void
update (GtkWidget *widget)
{
  AliGroupRow *self = ALI_GROUP_ROW (widget);
  AliLayerRange members = ali_map_get_members (self->map, self->group);
  AliLayer *active = ali_map_get_active (self->map);
  gboolean is_collapsed = ali_group_get_collapsed (self->group), has_edits = FALSE, has_missing = FALSE;
  g_autofree char *count = ali_format_count (members.end - members.first);

  for (guint i = members.first; is_collapsed && i < members.end; i++)
    {
      has_edits |= ali_layer_has_unsaved_edits (ali_map_get_layer (self->map, i));
      has_missing |= ali_layer_get_absence (ali_map_get_layer (self->map, i)) != NULL;
    }
  gtk_check_button_set_active (self->visible, ali_group_get_visible (self->group));
  gtk_image_set_from_icon_name (self->arrow, is_collapsed ? "pan-end-symbolic" : "pan-down-symbolic");
  gtk_label_set_text (self->name, ali_group_get_name (self->group));
  gtk_label_set_text (self->count, count);
  gtk_widget_set_visible (GTK_WIDGET (self->count), is_collapsed);
  gtk_widget_set_visible (self->unsaved, has_edits);
  gtk_widget_set_visible (self->missing, has_missing);
  ali_widget_set_class (self, "holds-active",
                        is_collapsed && active != NULL && ali_layer_get_group (active) == self->group);
  gtk_accessible_update_state (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_STATE_EXPANDED, !is_collapsed, -1);
}

static void
on_visible_toggled (AliGroupRow *self)
{
  ali_group_set_visible (self->group, gtk_check_button_get_active (self->visible));
}

static void
on_secondary_click (AliGroupRow *self)
{
  gtk_menu_button_popup (self->menu);
}

static void
show_group (GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autoptr (GError) error = NULL;

  ali_map_show_group (ALI_GROUP_ROW (widget)->map, ALI_GROUP_ROW (widget)->group, &error);
  ali_widget_report (widget, error);
}

static void
shift (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_map_shift_group (ALI_GROUP_ROW (widget)->map, ALI_GROUP_ROW (widget)->group, g_str_equal (action, "group.raise"));
}

static void
fold (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_group_set_collapsed (ALI_GROUP_ROW (widget)->group, g_str_equal (action, "group.collapse"));
}

static gboolean
set_name (gpointer group, const char *name, GError **error)
{
  return ali_group_set_name (group, name, error);
}

static void
ask_for_name (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliGroupRow *self = ALI_GROUP_ROW (widget);

  ali_name_popover_ask (self->name_popover, ali_group_get_name (self->group), set_name, self->group);
}

static void
dissolve (GtkWidget *widget, const char *action, GVariant *parameter)
{
  ali_map_ungroup (ALI_GROUP_ROW (widget)->map, ALI_GROUP_ROW (widget)->group);
}

static const struct
{
  const char *name;
  GtkWidgetActionActivateFunc run;
  guint key;
  GdkModifierType modifiers;
} actions[] = {
  { "group.show", show_group, GDK_KEY_0, GDK_CONTROL_MASK },
  { "group.raise", shift, GDK_KEY_bracketright, GDK_CONTROL_MASK },
  { "group.lower", shift, GDK_KEY_bracketleft, GDK_CONTROL_MASK },
  { "group.collapse", fold, GDK_KEY_Left },
  { "group.expand", fold, GDK_KEY_Right },
  { "group.rename", ask_for_name, GDK_KEY_F2 },
  { "group.dissolve", dissolve, GDK_KEY_Delete },
};

static void
ali_group_row_finalize (GObject *object)
{
  g_object_unref (ALI_GROUP_ROW (object)->group);
  G_OBJECT_CLASS (ali_group_row_parent_class)->finalize (object);
}

static void
ali_group_row_class_init (AliGroupRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_group_row_finalize;
  for (gsize i = 0; i < G_N_ELEMENTS (actions); i++)
    {
      gtk_widget_class_install_action (widget_class, actions[i].name, NULL, actions[i].run);
      gtk_widget_class_add_binding_action (widget_class, actions[i].key, actions[i].modifiers, actions[i].name, NULL);
    }
  g_type_ensure (ALI_TYPE_NAME_POPOVER);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/group-row.ui");
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, visible);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, arrow);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, name);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, count);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, missing);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, unsaved);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, name_popover);
  gtk_widget_class_bind_template_child (widget_class, AliGroupRow, menu);
  gtk_widget_class_bind_template_callback (widget_class, on_visible_toggled);
  gtk_widget_class_bind_template_callback (widget_class, on_secondary_click);
}

static void
ali_group_row_init (AliGroupRow *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_widget_name_buttons (GTK_WIDGET (self));
}

GtkWidget *
ali_group_row_new (AliMap *map, AliGroup *group)
{
  AliGroupRow *self = g_object_new (ALI_TYPE_GROUP_ROW, NULL);

  self->map = map;
  self->group = g_object_ref (group);
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "layer-changed");
  ali_widget_follow (self, map, "active-changed");
  ali_widget_follow (self, ali_map_get_layers (map), "items-changed");
  return GTK_WIDGET (self);
}
