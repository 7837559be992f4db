/* The grid as a widget: where its cells lie, its scrolling, and its cursor. */

#include "ui/ali-grid-private.h"

#include <glib/gi18n.h>

constexpr int EDGE_REACH = 4;
constexpr int ROW_PADDING = 4;
constexpr int NARROWEST_ENTRY = 80;

enum
{
  PROP_HADJUSTMENT = 1,
  PROP_VADJUSTMENT,
  PROP_HSCROLL_POLICY,
  PROP_VSCROLL_POLICY
};

static gboolean
get_border (GtkScrollable *scrollable, GtkBorder *border)
{
  *border = (GtkBorder){ .left = ALI_GRID (scrollable)->id_width, .top = ALI_GRID (scrollable)->row_height };
  return TRUE;
}

static void
scrollable_init (GtkScrollableInterface *interface)
{
  interface->get_border = get_border;
}

G_DEFINE_FINAL_TYPE_WITH_CODE (AliGrid, ali_grid, GTK_TYPE_WIDGET,
                               G_IMPLEMENT_INTERFACE (GTK_TYPE_SCROLLABLE, scrollable_init))

GdkRectangle
ali_grid_locate (AliGrid *self, AliGridPlace place)
{
  const AliGridColumn *column = place.column < self->columns->len ? ali_grid_column (self, place.column) : NULL;
  double y = (place.position + 1.0) * self->row_height - ali_grid_get_scroll (self, GTK_ORIENTATION_VERTICAL);
  int x = self->id_width - (int) ali_grid_get_scroll (self, GTK_ORIENTATION_HORIZONTAL);

  return (GdkRectangle){ x + (column != NULL ? column->x : 0), (int) CLAMP (y, G_MININT16, G_MAXINT16),
                         column != NULL ? column->width : 0, self->row_height };
}

AliGridHit
ali_grid_hit (AliGrid *self, double x, double y)
{
  double position = (y + ali_grid_get_scroll (self, GTK_ORIENTATION_VERTICAL)) / self->row_height - 1;
  double n_rows = ali_grid_count_rows (self), to_end = -G_MAXDOUBLE;
  AliGridPlace place = { (guint32) MAX (0, MIN (position, n_rows - 1)), 0 };
  gboolean in_heading = y < self->row_height;

  for (guint i = 0; i < self->columns->len && to_end < (in_heading ? -EDGE_REACH : 0); i++)
    {
      GdkRectangle box = ali_grid_locate (self, (AliGridPlace){ 0, i });

      place.column = i;
      to_end = box.x + box.width - x;
    }
  if (x < self->id_width)
    return (AliGridHit){ in_heading ? ALI_GRID_CORNER : position < n_rows ? ALI_GRID_ID : ALI_GRID_NOTHING, place };
  if (in_heading && self->columns->len > 0 && fabs (to_end) <= EDGE_REACH)
    return (AliGridHit){ ALI_GRID_EDGE, place };
  if (to_end < 0 || (!in_heading && position >= n_rows))
    return (AliGridHit){ ALI_GRID_NOTHING, place };
  return (AliGridHit){ !in_heading                    ? ALI_GRID_CELL
                       : to_end < ALI_GRID_ICON_WIDTH ? ALI_GRID_HEADING_MENU
                                                      : ALI_GRID_HEADING,
                       place };
}

static void
configure_adjustment (GtkAdjustment *adjustment, double extent, int page, int step)
{
  double upper = MAX (extent, page);

  if (adjustment != NULL)
    gtk_adjustment_configure (adjustment, MIN (gtk_adjustment_get_value (adjustment), upper - page), 0, upper, step,
                              page * 0.9, page);
}

/* The last row and column can be scrolled clear of the bars that lie over them. */
static void
configure_adjustments (AliGrid *self)
{
  const AliGridColumn *last = self->columns->len > 0 ? ali_grid_column (self, self->columns->len - 1) : NULL;

  configure_adjustment (self->adjustments[GTK_ORIENTATION_HORIZONTAL],
                        last != NULL ? last->x + last->width + 2 * ALI_GRID_PADDING : 0,
                        MAX (gtk_widget_get_width (GTK_WIDGET (self)) - self->id_width, 0), ALI_GRID_NARROWEST);
  configure_adjustment (self->adjustments[GTK_ORIENTATION_VERTICAL],
                        (ali_grid_count_rows (self) + 0.5) * self->row_height,
                        MAX (gtk_widget_get_height (GTK_WIDGET (self)) - self->row_height, 0), self->row_height);
}

static void
describe_cursor (AliGrid *self, GtkWidget *cell)
{
  g_autofree char *value = NULL, *label = NULL;
  const AliGridColumn *column;
  guint32 row;

  if (!ali_grid_has_cells (self))
    {
      gtk_accessible_update_property (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("No Rows"), -1);
      return;
    }
  column = ali_grid_column (self, self->cursor.column);
  row = ali_row_list_get (self->list, self->cursor.position);
  value = ali_grid_format (column, row);
  /* Translators: what a screen reader says of a cell: its field, its value and its feature's id. */
  label = g_strdup_printf (_ ("%s: %s, feature %lld"), ali_column_get_field (column->column)->name, value,
                           (long long) ali_feature_layer_get_fid (self->layer, row));
  gtk_accessible_update_property (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_RELATION_ROW_INDEX,
                                  (int) self->cursor.position + 1, GTK_ACCESSIBLE_RELATION_COL_INDEX,
                                  (int) self->cursor.column + 1, -1);
  gtk_accessible_update_state (GTK_ACCESSIBLE (cell), GTK_ACCESSIBLE_STATE_SELECTED,
                               ali_bitset_has (ali_feature_layer_get_selection (self->layer), row), -1);
}

static AliGridPlace
keep_inside (AliGrid *self, AliGridPlace place)
{
  return (AliGridPlace){ MIN (place.position, MAX (ali_grid_count_rows (self), 1) - 1),
                         MIN (place.column, MAX (self->columns->len, 1) - 1) };
}

void
ali_grid_set_cursor (AliGrid *self, AliGridPlace cursor, AliGridPlace anchor)
{
  GtkWidget *left = self->cells[0], *entered = self->cells[1];

  cursor = keep_inside (self, cursor);
  self->anchor = keep_inside (self, anchor);
  if (cursor.position == self->cursor.position && cursor.column == self->cursor.column)
    entered = left;
  self->cursor = cursor;
  describe_cursor (self, entered);
  if (entered != left)
    {
      self->cells[0] = entered;
      self->cells[1] = left;
      gtk_widget_set_visible (entered, TRUE);
      if (gtk_widget_is_focus (left))
        gtk_widget_grab_focus (entered);
      gtk_widget_set_visible (left, FALSE);
    }
  /* Now, since a scroll bar that came or went while only the grid is laid out would get no place. */
  configure_adjustments (self);
  gtk_widget_queue_allocate (GTK_WIDGET (self));
  gtk_widget_queue_draw (GTK_WIDGET (self));
}

void
ali_grid_reveal (AliGrid *self, AliGridPlace place)
{
  const AliGridColumn *column = place.column < self->columns->len ? ali_grid_column (self, place.column) : NULL;
  double y = (double) place.position * self->row_height;

  configure_adjustments (self);
  if (place.position < ali_grid_count_rows (self))
    gtk_adjustment_clamp_page (self->adjustments[GTK_ORIENTATION_VERTICAL], y, y + self->row_height);
  if (column != NULL)
    gtk_adjustment_clamp_page (self->adjustments[GTK_ORIENTATION_HORIZONTAL], column->x, column->x + column->width);
}

static void
place_child (GtkWidget *child, GdkRectangle box)
{
  int width, height;

  gtk_widget_measure (child, GTK_ORIENTATION_HORIZONTAL, -1, &width, NULL, NULL, NULL);
  gtk_widget_measure (child, GTK_ORIENTATION_VERTICAL, -1, &height, NULL, NULL, NULL);
  gtk_widget_size_allocate (child, &(GtkAllocation){ box.x, box.y, MAX (box.width, width), MAX (box.height, height) },
                            -1);
}

static void
ali_grid_size_allocate (GtkWidget *widget, int width, int height, int baseline)
{
  AliGrid *self = ALI_GRID (widget);
  GdkRectangle box;

  configure_adjustments (self);
  box = ali_grid_locate (self, self->cursor);
  place_child (self->cells[0], box);
  if (gtk_widget_get_visible (self->entry))
    {
      gboolean has_icon = gtk_entry_get_icon_name (GTK_ENTRY (self->entry), GTK_ENTRY_ICON_SECONDARY) != NULL;

      box.width = MAX (box.width + has_icon * ALI_GRID_ICON_WIDTH, NARROWEST_ENTRY);
      if (box.x < width)
        box.x = MIN (box.x, MAX (width - box.width, self->id_width));
      place_child (self->entry, box);
    }
  gtk_popover_present (GTK_POPOVER (self->menu));
  gtk_popover_present (GTK_POPOVER (self->popover));
}

static void
measure_font (AliGrid *self)
{
  g_autoptr (PangoLayout) text = ali_grid_create_text (self, FALSE);

  pango_layout_set_text (text, "0", -1);
  pango_layout_get_pixel_size (text, &self->digit_width, &self->row_height);
  self->row_height += 2 * ROW_PADDING;
}

static void
ali_grid_measure (GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum, int *natural,
                  int *minimum_baseline, int *natural_baseline)
{
  measure_font (ALI_GRID (widget));
  *minimum = *natural = 3 * ALI_GRID (widget)->row_height;
}

static void
ali_grid_map (GtkWidget *widget)
{
  measure_font (ALI_GRID (widget));
  GTK_WIDGET_CLASS (ali_grid_parent_class)->map (widget);
}

static gboolean
ali_grid_grab_focus (GtkWidget *widget)
{
  AliGrid *self = ALI_GRID (widget);

  return self->edited_column != NULL ? gtk_entry_grab_focus_without_selecting (GTK_ENTRY (self->entry))
                                     : gtk_widget_grab_focus (self->cells[0]);
}

/* The whole grid is one stop for Tab. */
static gboolean
ali_grid_focus (GtkWidget *widget, GtkDirectionType direction)
{
  GtkWidget *child = gtk_widget_get_focus_child (widget);

  if (GTK_IS_POPOVER (child))
    return gtk_widget_child_focus (child, direction);
  return child == NULL && ali_grid_grab_focus (widget);
}

static void
on_scrolled (GtkWidget *widget)
{
  gtk_widget_queue_allocate (widget);
  gtk_widget_queue_draw (widget);
}

static void
set_adjustment (AliGrid *self, GtkOrientation orientation, GtkAdjustment *adjustment)
{
  if (self->adjustments[orientation] != NULL)
    g_signal_handlers_disconnect_by_data (self->adjustments[orientation], self);
  g_set_object (&self->adjustments[orientation], adjustment);
  if (adjustment != NULL)
    g_signal_connect_swapped (adjustment, "value-changed", G_CALLBACK (on_scrolled), self);
}

static void
ali_grid_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    set_adjustment (ALI_GRID (object), id - PROP_HADJUSTMENT, g_value_get_object (value));
  else
    ALI_GRID (object)->policies[id - PROP_HSCROLL_POLICY] = g_value_get_enum (value);
}

static void
ali_grid_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  if (id <= PROP_VADJUSTMENT)
    g_value_set_object (value, ALI_GRID (object)->adjustments[id - PROP_HADJUSTMENT]);
  else
    g_value_set_enum (value, ALI_GRID (object)->policies[id - PROP_HSCROLL_POLICY]);
}

static void
ali_grid_dispose (GObject *object)
{
  AliGrid *self = ALI_GRID (object);

  g_clear_pointer (&self->edited_column, ali_column_unref);
  g_clear_handle_id (&self->view_timeout, g_source_remove);
  ali_grid_forget_layer (self);
  set_adjustment (self, GTK_ORIENTATION_HORIZONTAL, NULL);
  set_adjustment (self, GTK_ORIENTATION_VERTICAL, NULL);
  for (GtkWidget *child; (child = gtk_widget_get_first_child (GTK_WIDGET (self))) != NULL;)
    gtk_widget_unparent (child);
  G_OBJECT_CLASS (ali_grid_parent_class)->dispose (object);
}

static void
ali_grid_finalize (GObject *object)
{
  g_ptr_array_unref (ALI_GRID (object)->columns);
  g_free (ALI_GRID (object)->search);
  G_OBJECT_CLASS (ali_grid_parent_class)->finalize (object);
}

static void
ali_grid_class_init (AliGridClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS (klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  object_class->get_property = ali_grid_get_property;
  object_class->set_property = ali_grid_set_property;
  object_class->dispose = ali_grid_dispose;
  object_class->finalize = ali_grid_finalize;
  g_object_class_override_property (object_class, PROP_HADJUSTMENT, "hadjustment");
  g_object_class_override_property (object_class, PROP_VADJUSTMENT, "vadjustment");
  g_object_class_override_property (object_class, PROP_HSCROLL_POLICY, "hscroll-policy");
  g_object_class_override_property (object_class, PROP_VSCROLL_POLICY, "vscroll-policy");
  g_signal_new ("changed", ALI_TYPE_GRID, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  widget_class->measure = ali_grid_measure;
  widget_class->size_allocate = ali_grid_size_allocate;
  widget_class->snapshot = ali_grid_snapshot;
  widget_class->map = ali_grid_map;
  widget_class->focus = ali_grid_focus;
  widget_class->grab_focus = ali_grid_grab_focus;
  gtk_widget_class_set_css_name (widget_class, "cellgrid");
  gtk_widget_class_set_accessible_role (widget_class, GTK_ACCESSIBLE_ROLE_GRID);
  ali_grid_install_actions (widget_class);
}

static void
ali_grid_init (AliGrid *self)
{
  GtkWidget *widget = GTK_WIDGET (self);

  self->columns = g_ptr_array_new ();
  for (gsize i = 0; i < G_N_ELEMENTS (self->cells); i++)
    {
      self->cells[i] =
          g_object_new (ADW_TYPE_BIN, "css-name", "cursor", "accessible-role", GTK_ACCESSIBLE_ROLE_GRID_CELL,
                        "focusable", TRUE, "can-target", FALSE, "visible", i == 0, NULL);
      gtk_widget_set_parent (self->cells[i], widget);
    }
  self->menu = gtk_popover_menu_new_from_model_full (NULL, GTK_POPOVER_MENU_NESTED);
  g_object_set (self->menu, "has-arrow", FALSE, "halign", GTK_ALIGN_START, NULL);
  g_signal_connect_object (self->menu, "closed", G_CALLBACK (gtk_widget_grab_focus), self, G_CONNECT_SWAPPED);
  gtk_widget_set_parent (self->menu, widget);
  gtk_widget_set_overflow (widget, GTK_OVERFLOW_HIDDEN);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Attribute Table"),
                                  GTK_ACCESSIBLE_PROPERTY_MULTI_SELECTABLE, TRUE, -1);
  ali_grid_create_entry (self);
  ali_grid_attach_input (self);
}
