#include "ui/ali-layer-drag.h"

#include "map/ali-stacking.h"
#include "ui/ali-layer-list.h"
#include "ui/ali-widget.h"

/* Left of this, what is dropped below the last layer of a group stays out of it. */
constexpr double INDENT = 36;

constexpr int ICON_OFFSET = 12;

typedef struct
{
  guint gap;
  AliGroup *group;
  GtkWidget *row; /* that is marked, and how */
  const char *mark;
} Landing;

static const char *const marks[] = { "drop-above", "drop-below", "drop-after-group", "drop-into" };

static GtkWidget *
find_visible (GtkListBox *list, int index)
{
  while (!gtk_widget_get_visible (GTK_WIDGET (gtk_list_box_get_row_at_index (list, index))))
    index--;
  return GTK_WIDGET (gtk_list_box_get_row_at_index (list, index));
}

/* The row nearest to @y. @share is how far down it that lies. */
static GtkListBoxRow *
find_row_near (GtkListBox *list, double y, double *share)
{
  GtkListBoxRow *found = NULL, *row;
  graphene_rect_t bounds;

  for (int i = 0; (row = gtk_list_box_get_row_at_index (list, i)) != NULL; i++)
    if (gtk_widget_get_visible (GTK_WIDGET (row)) &&
        gtk_widget_compute_bounds (GTK_WIDGET (row), GTK_WIDGET (list), &bounds) &&
        (found == NULL || y >= bounds.origin.y))
      {
        found = row;
        *share = (y - bounds.origin.y) / bounds.size.height;
      }
  return found;
}

/* A group lands above or below another as a whole, and so does a layer beside one. */
static Landing
find_landing (GtkListBox *list, AliMap *map, gboolean is_group, AliPoint at)
{
  double share = 0;
  GtkListBoxRow *row = find_row_near (list, at.y, &share);
  gpointer item = ali_layer_list_get_item (row);
  AliGroup *group = ALI_IS_LAYER (item) ? ali_layer_get_group (item) : item;
  AliLayerRange members = ali_map_get_members (map, group);
  guint position = members.first;
  int last_index;

  if (row == NULL || (ALI_IS_LAYER (item) && !ali_map_find_position (map, item, &position)))
    return (Landing){ 0 };
  last_index = gtk_list_box_row_get_index (row) + (int) (members.end - position) - ALI_IS_LAYER (item);
  if (item == group && share < (is_group ? 0.5 : 0.3))
    return (Landing){ members.first, NULL, GTK_WIDGET (row), "drop-above" };
  if (group != NULL &&
      (is_group || (item == group ? share > 0.7 && ali_group_get_collapsed (group)
                                  : position + 1 == members.end && share > 0.5 && (at.x < INDENT || share > 1.2))))
    return (Landing){ members.end, NULL, find_visible (list, last_index), "drop-after-group" };
  if (item == group)
    return (Landing){ members.first, group, GTK_WIDGET (row), "drop-into" };
  return (Landing){ position + (share > 0.5), group, GTK_WIDGET (row), share > 0.5 ? "drop-below" : "drop-above" };
}

static GtkListBox *
get_list (GtkDropTarget *target)
{
  return GTK_LIST_BOX (gtk_event_controller_get_widget (GTK_EVENT_CONTROLLER (target)));
}

static void
mark (GtkDropTarget *target, Landing landing)
{
  for (GtkWidget *row = gtk_widget_get_first_child (GTK_WIDGET (get_list (target))); row != NULL;
       row = gtk_widget_get_next_sibling (row))
    for (gsize i = 0; i < G_N_ELEMENTS (marks); i++)
      ali_widget_set_class (row, marks[i], row == landing.row && g_str_equal (marks[i], landing.mark));
}

static void
on_leave (GtkDropTarget *target)
{
  mark (target, (Landing){ 0 });
}

static GdkDragAction
on_motion (GtkDropTarget *target, double x, double y, AliMap *map)
{
  const GValue *dragged = gtk_drop_target_get_value (target);

  if (dragged != NULL)
    mark (target,
          find_landing (get_list (target), map, ALI_IS_GROUP (g_value_get_object (dragged)), (AliPoint){ x, y }));
  return GDK_ACTION_MOVE;
}

static gboolean
on_drop (GtkDropTarget *target, const GValue *dragged, double x, double y, AliMap *map)
{
  gpointer item = g_value_get_object (dragged);
  Landing landing = find_landing (get_list (target), map, ALI_IS_GROUP (item), (AliPoint){ x, y });

  on_leave (target);
  if (landing.row == NULL)
    return FALSE;
  if (ALI_IS_GROUP (item))
    ali_map_place_group (map, item, landing.gap);
  else
    ali_map_place_layer (map, item, landing.gap, landing.group);
  return TRUE;
}

void
ali_layer_drag_attach (GtkListBox *list, AliMap *map)
{
  GtkDropTarget *target = gtk_drop_target_new (G_TYPE_INVALID, GDK_ACTION_MOVE);

  gtk_drop_target_set_gtypes (target, (GType[]){ ALI_TYPE_LAYER, ALI_TYPE_GROUP }, 2);
  gtk_drop_target_set_preload (target, TRUE);
  g_object_connect (target, "signal::motion", on_motion, map, "signal::leave", on_leave, NULL, "signal::drop", on_drop,
                    map, NULL);
  gtk_widget_add_controller (GTK_WIDGET (list), GTK_EVENT_CONTROLLER (target));
}

static GdkContentProvider *
on_prepare (GtkDragSource *source, double x, double y, GtkListBoxRow *row)
{
  g_autoptr (GdkPaintable) picture = gtk_widget_paintable_new (GTK_WIDGET (row));
  gpointer item = ali_layer_list_get_item (row);

  /* Beside the pointer, where it leaves the line in sight. */
  gtk_drag_source_set_icon (source, picture, -ICON_OFFSET, -ICON_OFFSET);
  return gdk_content_provider_new_typed (ALI_IS_GROUP (item) ? ALI_TYPE_GROUP : ALI_TYPE_LAYER, item);
}

void
ali_layer_drag_add_row (GtkWidget *row)
{
  GtkDragSource *source = g_object_new (GTK_TYPE_DRAG_SOURCE, "actions", GDK_ACTION_MOVE, NULL);

  g_signal_connect (source, "prepare", G_CALLBACK (on_prepare), row);
  gtk_widget_add_controller (row, GTK_EVENT_CONTROLLER (source));
}
