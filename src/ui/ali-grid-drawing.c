/* Draws the cells that are in view. */

#include "ui/ali-grid-private.h"

#include <glib/gi18n.h>

#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

constexpr int ICON_SIZE = 16;
constexpr int EDITED_COLOR = 0xe5a50a;

typedef struct
{
  AliGrid *grid;
  GtkSnapshot *snapshot;
  PangoLayout *text, *heading;
  GdkRGBA ink;
  int width, height;
  guint32 first_position, end_position;
  guint first_column, end_column;
} Drawing;

PangoLayout *
ali_grid_create_text (AliGrid *self, gboolean is_heading)
{
  PangoLayout *text = gtk_widget_create_pango_layout (GTK_WIDGET (self), NULL);
  g_autoptr (PangoAttrList) attributes = pango_attr_list_new ();

  pango_attr_list_insert (attributes, is_heading ? pango_attr_weight_new (PANGO_WEIGHT_BOLD)
                                                 : pango_attr_font_features_new ("tnum"));
  pango_layout_set_attributes (text, attributes);
  pango_layout_set_single_paragraph_mode (text, TRUE);
  pango_layout_set_ellipsize (text, PANGO_ELLIPSIZE_END);
  return text;
}

static GdkRGBA
thin (const Drawing *drawing, double alpha)
{
  GdkRGBA color = drawing->ink;

  color.alpha *= (float) alpha;
  return color;
}

static void
fill (const Drawing *drawing, GdkRGBA color, int x, int y, int width, int height)
{
  gtk_snapshot_append_color (drawing->snapshot, &color, &GRAPHENE_RECT_INIT (x, y, width, height));
}

static void
clip (const Drawing *drawing, int x, int y)
{
  gtk_snapshot_push_clip (drawing->snapshot, &GRAPHENE_RECT_INIT (x, y, drawing->width, drawing->height));
}

static void
draw_text (const Drawing *drawing, PangoLayout *layout, const char *text, GdkRectangle box, PangoAlignment alignment,
           double alpha)
{
  GdkRGBA color = thin (drawing, alpha);
  int height;

  pango_layout_set_text (layout, text, -1);
  pango_layout_set_width (layout, (box.width - 2 * ALI_GRID_PADDING) * PANGO_SCALE);
  pango_layout_set_alignment (layout, alignment);
  pango_layout_get_pixel_size (layout, NULL, &height);
  height = (box.height - height) / 2;
  gtk_snapshot_save (drawing->snapshot);
  gtk_snapshot_translate (drawing->snapshot, &GRAPHENE_POINT_INIT (box.x + ALI_GRID_PADDING, box.y + height));
  gtk_snapshot_append_layout (drawing->snapshot, layout, &color);
  gtk_snapshot_restore (drawing->snapshot);
}

static void
draw_icon (const Drawing *drawing, const char *name, GdkRectangle box)
{
  GtkWidget *widget = GTK_WIDGET (drawing->grid);
  g_autoptr (GtkIconPaintable) icon =
      gtk_icon_theme_lookup_icon (gtk_icon_theme_get_for_display (gtk_widget_get_display (widget)), name, NULL,
                                  ICON_SIZE, gtk_widget_get_scale_factor (widget), GTK_TEXT_DIR_LTR, 0);
  int margin = (box.height - ICON_SIZE) / 2;

  gtk_snapshot_save (drawing->snapshot);
  gtk_snapshot_translate (drawing->snapshot, &GRAPHENE_POINT_INIT (box.x + box.width - ICON_SIZE - 4, margin));
  gtk_symbolic_paintable_snapshot_symbolic (GTK_SYMBOLIC_PAINTABLE (icon), drawing->snapshot, ICON_SIZE, ICON_SIZE,
                                            &drawing->ink, 1);
  gtk_snapshot_restore (drawing->snapshot);
}

/* The stripe across the whole width, and the feature's id. */
static void
draw_row (const Drawing *drawing, guint32 position)
{
  AliGrid *self = drawing->grid;
  guint32 row = ali_row_list_get (self->list, position);
  g_autofree char *id = ali_value_to_string (ALI_INTEGER (ali_feature_layer_get_fid (self->layer, row)));
  GdkRectangle box = { 0, ali_grid_locate (self, (AliGridPlace){ position }).y, self->id_width, self->row_height };
  gboolean is_selected = ali_bitset_has (ali_feature_layer_get_selection (self->layer), row);

  if (is_selected)
    {
      fill (drawing, ali_color_to_rgba (ali_accent_color (), 0.16), 0, box.y, drawing->width, box.height);
      fill (drawing, ali_color_to_rgba (ali_accent_color (), 1), 0, box.y, 3, box.height);
    }
  else if (position % 2 == 1)
    fill (drawing, thin (drawing, 0.035), 0, box.y, drawing->width, box.height);
  draw_text (drawing, drawing->text, id, box, PANGO_ALIGN_RIGHT, is_selected ? 1 : 0.6);
}

static void
draw_cells (const Drawing *drawing, guint32 position)
{
  AliGrid *self = drawing->grid;
  guint32 row = ali_row_list_get (self->list, position);
  const AliUnsaved *unsaved =
      ALI_IS_VECTOR_LAYER (self->layer) ? ali_vector_layer_get_unsaved (ALI_VECTOR_LAYER (self->layer)) : NULL;
  double alpha = ali_feature_layer_is_shown (self->layer, row) ? 1 : 0.55;

  for (guint i = drawing->first_column; i < drawing->end_column; i++)
    {
      const AliGridColumn *column = ali_grid_column (self, i);
      GdkRectangle box = ali_grid_locate (self, (AliGridPlace){ position, i });
      AliValueType type = ali_column_get_value_type (column->column);
      AliValue value = ali_column_get (column->column, row);
      g_autofree char *text = ali_grid_format (column, row);

      if (unsaved != NULL && !ali_value_equal (value, ali_unsaved_get_value (unsaved, column->column, row)))
        fill (drawing, ali_color_to_rgba (EDITED_COLOR, 0.25), box.x, box.y, box.width, box.height);
      draw_text (drawing, drawing->text, text, box,
                 type == ALI_VALUE_INTEGER || type == ALI_VALUE_REAL ? PANGO_ALIGN_RIGHT : PANGO_ALIGN_LEFT,
                 value.type == ALI_VALUE_NULL ? 0.4 : alpha);
    }
}

static void
draw_range (const Drawing *drawing)
{
  GdkRectangle first = ali_grid_locate (drawing->grid, ali_grid_get_first (drawing->grid));
  GdkRectangle last = ali_grid_locate (drawing->grid, ali_grid_get_last (drawing->grid));

  if (!gdk_rectangle_equal (&first, &last))
    fill (drawing, ali_color_to_rgba (ali_accent_color (), 0.18), first.x, first.y, last.x + last.width - first.x,
          last.y + last.height - first.y);
}

static void
draw_heading (const Drawing *drawing, guint index)
{
  AliGrid *self = drawing->grid;
  const AliColumn *column = ali_grid_column (self, index)->column;
  GdkRectangle box = ali_grid_locate (self, (AliGridPlace){ 0, index });
  gboolean is_hovered = self->hovered.part >= ALI_GRID_HEADING && self->hovered.place.column == index;
  gboolean is_sorted = column == self->layout->sort;

  box.y = 0;
  fill (drawing, thin (drawing, 0.1), box.x + box.width - 1, 0, 1, drawing->height);
  if (is_hovered)
    fill (drawing, thin (drawing, 0.07), box.x, 0, box.width, box.height);
  if (is_sorted && !(is_hovered && self->hovered.part == ALI_GRID_HEADING_MENU))
    draw_icon (drawing, self->layout->descending ? "pan-down-symbolic" : "pan-up-symbolic", box);
  else if (is_hovered)
    draw_icon (drawing, "view-more-symbolic", box);
  box.width -= ALI_GRID_ICON_WIDTH - ALI_GRID_PADDING;
  draw_text (drawing, drawing->heading, ali_column_get_field (column)->name, box, PANGO_ALIGN_LEFT,
             is_sorted || index == self->cursor.column ? 1 : 0.75);
}

static void
draw_body (const Drawing *drawing)
{
  AliGrid *self = drawing->grid;

  clip (drawing, 0, self->row_height);
  for (guint32 position = drawing->first_position; position < drawing->end_position; position++)
    draw_row (drawing, position);
  gtk_snapshot_pop (drawing->snapshot);

  clip (drawing, self->id_width, 0);
  for (guint i = drawing->first_column; i < drawing->end_column; i++)
    draw_heading (drawing, i);
  gtk_snapshot_pop (drawing->snapshot);
  if (!ali_grid_has_cells (self))
    return;

  clip (drawing, self->id_width, self->row_height);
  draw_range (drawing);
  for (guint32 position = drawing->first_position; position < drawing->end_position; position++)
    draw_cells (drawing, position);
  gtk_widget_snapshot_child (GTK_WIDGET (self), self->cells[0], drawing->snapshot);
  gtk_widget_snapshot_child (GTK_WIDGET (self), self->entry, drawing->snapshot);
  gtk_snapshot_pop (drawing->snapshot);
}

void
ali_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot)
{
  AliGrid *self = ALI_GRID (widget);
  g_autoptr (PangoLayout) text = ali_grid_create_text (self, FALSE), heading = ali_grid_create_text (self, TRUE);
  int width = gtk_widget_get_width (widget), height = gtk_widget_get_height (widget);
  AliGridPlace first = ali_grid_hit (self, self->id_width, self->row_height).place;
  AliGridPlace last = ali_grid_hit (self, width, height).place;
  Drawing drawing = { self, snapshot, text, heading, ali_widget_get_color (widget), width, height };

  if (self->list == NULL)
    return;
  drawing.first_position = first.position;
  drawing.end_position = MIN (last.position + 1, ali_grid_count_rows (self));
  drawing.first_column = first.column;
  drawing.end_column = MIN (last.column + 1, self->columns->len);

  fill (&drawing, thin (&drawing, 0.05), 0, 0, width, self->row_height);
  fill (&drawing, thin (&drawing, 0.18), 0, self->row_height - 1, width, 1);
  fill (&drawing, thin (&drawing, 0.18), self->id_width - 1, 0, 1, height);
  /* Translators: heads the ids of features, in a column that has room for three characters. */
  draw_text (&drawing, text, _ ("id"), (GdkRectangle){ 0, 0, self->id_width, self->row_height }, PANGO_ALIGN_RIGHT,
             0.6);
  draw_body (&drawing);
}
