/* Which rows and columns the grid has, and how they follow the layer and its selection. */

#include "ui/ali-grid-private.h"

#include "ui/ali-widget.h"

constexpr int SAMPLED_ROWS = 100;
constexpr int WIDEST_AT_FIRST_CHARS = 28;
constexpr int WIDEST = 2000;
constexpr int MOST_PADDED_DECIMALS = 7;
constexpr int MAX_SHOWN_CHARS = 300;
constexpr int VIEW_REST_MS = 150;

char *
ali_grid_format (const AliGridColumn *column, guint32 row)
{
  AliValue value = ali_column_get (column->column, row);
  char digits[G_ASCII_DTOSTR_BUF_SIZE];
  const char *end = value.as.text, *point;
  gsize decimals;

  for (guint i = 0; value.type == ALI_VALUE_TEXT && i < MAX_SHOWN_CHARS && *end != '\0'; i++)
    end = g_utf8_next_char (end);
  if (value.type == ALI_VALUE_TEXT)
    return g_strndup (value.as.text, end - value.as.text);
  if (value.type != ALI_VALUE_REAL)
    return ali_value_to_string (value);

  /* Digits beyond these are the noise of binary fractions. */
  g_ascii_formatd (digits, sizeof digits, ali_column_get_field (column->column)->bits == 32 ? "%.7g" : "%.15g",
                   value.as.real);
  point = strchr (digits, '.');
  decimals = point != NULL ? strlen (point + 1) : 0;
  if (decimals >= column->decimals || strpbrk (digits, "ei") != NULL)
    return g_strdup (digits);
  return g_strdup_printf ("%s%s%0*d", digits, point != NULL ? "" : ".", (int) (column->decimals - decimals), 0);
}

/* Counts characters in a sample, since laying out text for each of 200 columns would show as a delay. */
static AliGridColumn *
column_new (AliGrid *self, AliColumn *column, PangoLayout *heading)
{
  AliGridColumn *result = g_memdup2 (&(AliGridColumn){ ali_column_ref (column) }, sizeof (AliGridColumn));
  guint32 n_rows = ali_feature_layer_get_n_rows (self->layer);
  gboolean is_real = ali_column_get_value_type (column) == ALI_VALUE_REAL;
  glong longest = 4, whole = 1, decimals = 0;
  int heading_width;

  for (guint32 row = 0; row < n_rows; row += n_rows / SAMPLED_ROWS + 1)
    {
      g_autofree char *text = ali_grid_format (result, row);
      glong length = g_utf8_strlen (text, -1), point = (glong) strcspn (text, ".");

      longest = MAX (longest, length);
      if (is_real && g_ascii_isdigit (text[length - 1]))
        {
          whole = MAX (whole, point);
          decimals = MAX (decimals, length - point - 1);
        }
    }
  if (decimals > 0 && decimals <= MOST_PADDED_DECIMALS)
    {
      result->decimals = decimals;
      longest = MAX (longest, whole + 1 + decimals);
    }
  pango_layout_set_text (heading, ali_column_get_field (column)->name, -1);
  pango_layout_get_pixel_size (heading, &heading_width, NULL);
  result->width = MIN (MAX ((longest + 1) * self->digit_width + ALI_GRID_PADDING, heading_width + ALI_GRID_ICON_WIDTH),
                       WIDEST_AT_FIRST_CHARS * self->digit_width) +
                  ALI_GRID_PADDING;
  return result;
}

static void
free_column (gpointer data)
{
  ali_column_unref (((AliGridColumn *) data)->column);
  g_free (data);
}

static void
free_layout (gpointer data)
{
  g_hash_table_unref (((AliGridLayout *) data)->columns);
  g_free (data);
}

static AliGridLayout *
get_layout (AliFeatureLayer *layer)
{
  AliGridLayout *layout = g_object_get_data (G_OBJECT (layer), "ali-grid-layout");

  if (layout == NULL)
    {
      layout = g_new0 (AliGridLayout, 1);
      layout->columns = g_hash_table_new_full (NULL, NULL, NULL, free_column);
      g_object_set_data_full (G_OBJECT (layer), "ali-grid-layout", layout, free_layout);
    }
  return layout;
}

/* Returns whether a column has come that the layer did not have before. */
static gboolean
arrange_columns (AliGrid *self)
{
  const AliTable *table = ali_feature_layer_get_table (self->layer);
  g_autoptr (PangoLayout) heading = ali_grid_create_text (self, TRUE);
  guint n_known = g_hash_table_size (self->layout->columns);
  int x = 0;

  g_ptr_array_set_size (self->columns, 0);
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    {
      AliGridColumn *column = g_hash_table_lookup (self->layout->columns, ali_table_column (table, i));

      if (column == NULL)
        {
          column = column_new (self, ali_table_column (table, i), heading);
          g_hash_table_insert (self->layout->columns, column->column, column);
        }
      if (column->is_hidden)
        continue;
      column->x = x;
      x += column->width;
      g_ptr_array_add (self->columns, column);
    }
  return n_known > 0 && g_hash_table_size (self->layout->columns) > n_known;
}

static void
announce (AliGrid *self)
{
  ali_grid_set_cursor (self, self->cursor, self->anchor);
  gtk_accessible_update_relation (GTK_ACCESSIBLE (self), GTK_ACCESSIBLE_RELATION_ROW_COUNT,
                                  (int) ali_grid_count_rows (self), GTK_ACCESSIBLE_RELATION_COL_COUNT,
                                  (int) self->columns->len, -1);
  g_signal_emit_by_name (self, "changed");
}

static void
measure_ids (AliGrid *self)
{
  guint32 n_rows = ali_feature_layer_get_n_rows (self->layer);
  g_autofree char *last =
      ali_value_to_string (ALI_INTEGER (n_rows > 0 ? ali_feature_layer_get_fid (self->layer, n_rows - 1) : 0));

  self->id_width = MAX ((int) strlen (last), 3) * self->digit_width + 2 * ALI_GRID_PADDING;
}

/* With @keeps_place the cursor stays with its feature, and otherwise the table starts from the top. */
static void
list_rows (AliGrid *self, gboolean keeps_place)
{
  g_autoptr (AliRowList) old = g_steal_pointer (&self->list);
  AliGridPlace cursor = { keeps_place ? self->cursor.position : 0, self->cursor.column };
  gboolean has_sort = ali_table_contains (ali_feature_layer_get_table (self->layer), self->layout->sort);

  self->list = ali_row_list_new (
      self->layer,
      &(AliRowQuery){ self->mode, ali_camera_get_extent (ali_map_get_camera (ali_editor_get_map (self->editor))),
                      self->search, has_sort ? self->layout->sort : NULL, self->layout->descending });
  if (keeps_place && cursor.position > 0 && old != NULL)
    ali_row_list_find (self->list, ali_row_list_get (old, cursor.position), &cursor.position);
  if (self->edited_column != NULL && !ali_row_list_find (self->list, self->edited_row, &cursor.position))
    {
      ali_grid_commit (self);
      ali_grid_close_entry (self);
    }
  measure_ids (self);
  ali_grid_set_cursor (self, cursor, cursor);
  if (!keeps_place)
    gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_VERTICAL], 0);
}

/* Nothing scrolls while one of the selected rows is in view. */
static void
go_to_selection (AliGrid *self)
{
  const AliBitset *selection = ali_feature_layer_get_selection (self->layer);
  guint32 top = ali_grid_hit (self, 0, self->row_height).place.position;
  guint32 bottom = ali_grid_hit (self, 0, gtk_widget_get_height (GTK_WIDGET (self))).place.position;
  AliGridPlace place = { top, self->cursor.column };

  if (selection->count == 0 || ali_grid_count_rows (self) == 0 || self->edited_column != NULL)
    return;
  while (place.position <= bottom && !ali_bitset_has (selection, ali_row_list_get (self->list, place.position)))
    place.position++;
  if (place.position > bottom && !ali_row_list_find_any (self->list, selection, &place.position))
    return;
  ali_grid_set_cursor (self, place, place);
  if (place.position < top || place.position > bottom)
    gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_VERTICAL],
                              (place.position - floor ((bottom - top) / 2.0)) * self->row_height);
  ali_grid_reveal (self, (AliGridPlace){ place.position, G_MAXUINT });
}

void
ali_grid_forget_layer (AliGrid *self)
{
  g_ptr_array_set_size (self->columns, 0);
  g_clear_pointer (&self->list, ali_row_list_free);
  g_clear_object (&self->layer);
  self->layout = NULL;
}

static void
take_layer (AliGrid *self, AliLayer *layer)
{
  ali_grid_commit (self);
  ali_grid_close_entry (self);
  ali_grid_forget_layer (self);
  if (layer == NULL)
    return;
  self->layer = g_object_ref (ALI_FEATURE_LAYER (layer));
  self->layout = get_layout (self->layer);
  self->cursor.column = 0;
  arrange_columns (self);
  list_rows (self, FALSE);
  gtk_adjustment_set_value (self->adjustments[GTK_ORIENTATION_HORIZONTAL], 0);
  go_to_selection (self);
}

/* The changes that can alter which rows are listed, or their order. */
static AliChanged
get_concerns (AliGrid *self)
{
  static const AliChanged by_mode[] = {
    [ALI_ROWS_SHOWN] = ALI_CHANGED_FILTER,
    [ALI_ROWS_SELECTED] = ALI_CHANGED_SELECTION,
    [ALI_ROWS_VISIBLE] = ALI_CHANGED_FILTER | ALI_CHANGED_GEOMETRY | ALI_CHANGED_PROJECTION,
    [ALI_ROWS_EDITED] = ALI_CHANGED_STATUS,
    [ALI_ROWS_ALL] = 0,
  };
  gboolean reads_cells = self->layout->sort != NULL || (self->search != NULL && self->search[0] != '\0');

  return ALI_CHANGED_ROWS | ALI_CHANGED_PRESENCE | by_mode[self->mode] |
         (reads_cells ? ALI_CHANGED_CELLS | ALI_CHANGED_FIELDS : 0);
}

static void
follow_layer (AliGrid *self, AliChanged what)
{
  if (what & ALI_CHANGED_FIELDS)
    {
      ali_grid_close_entry (self);
      if (arrange_columns (self))
        ali_grid_reveal (self, (AliGridPlace){ G_MAXUINT32, self->columns->len - 1 });
    }
  if (what & get_concerns (self))
    list_rows (self, TRUE);
  if (what & ALI_CHANGED_SELECTION)
    go_to_selection (self);
}

static void
update (GtkWidget *widget)
{
  AliGrid *self = ALI_GRID (widget);
  AliLayer *layer = ali_map_get_active (ali_editor_get_map (self->editor));
  AliChanged what = self->pending;

  if (!gtk_widget_get_mapped (widget) && layer == ALI_LAYER (self->layer))
    return;
  self->pending = 0;
  if (!gtk_widget_get_mapped (widget) || !ALI_IS_FEATURE_LAYER (layer) || !ali_layer_check_loaded (layer, NULL))
    layer = NULL;
  if (layer != ALI_LAYER (self->layer))
    take_layer (self, layer);
  else if (layer != NULL)
    follow_layer (self, what);
  announce (self);
}

static void
on_layer_changed (AliGrid *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ALI_LAYER (self->layer) && !self->is_acting)
    self->pending |= change->what;
  ali_widget_queue_update (self);
}

static void
on_view_rested (gpointer data)
{
  AliGrid *self = data;

  self->view_timeout = 0;
  self->pending |= ALI_CHANGED_PROJECTION;
  ali_widget_queue_update (self);
}

static void
on_view_changed (AliGrid *self)
{
  g_clear_handle_id (&self->view_timeout, g_source_remove);
  if (self->mode == ALI_ROWS_VISIBLE)
    self->view_timeout = g_timeout_add_once (VIEW_REST_MS, on_view_rested, self);
}

void
ali_grid_bind (AliGrid *self, AliEditor *editor)
{
  AliMap *map = ali_editor_get_map (editor);

  self->editor = editor;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "active-changed");
  ali_widget_follow (self, self, "map");
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (map, "view-changed", G_CALLBACK (on_view_changed), self, G_CONNECT_SWAPPED);
}

void
ali_grid_set_query (AliGrid *self, AliRowMode mode, const char *search)
{
  if (mode == self->mode && g_strcmp0 (search, self->search) == 0)
    return;
  g_free (self->search);
  self->search = g_strdup (search);
  self->mode = mode;
  if (self->layer != NULL)
    list_rows (self, FALSE);
  announce (self);
}

void
ali_grid_sort (AliGrid *self, AliColumn *column, gboolean descending)
{
  self->layout->sort = column;
  self->layout->descending = descending;
  list_rows (self, FALSE);
  announce (self);
}

void
ali_grid_resize_column (AliGrid *self, guint index, int width)
{
  ali_grid_column (self, index)->width = CLAMP (width, ALI_GRID_NARROWEST, WIDEST);
  arrange_columns (self);
  announce (self);
}

void
ali_grid_hide_column (AliGrid *self, guint index)
{
  ali_grid_column (self, index)->is_hidden = TRUE;
  arrange_columns (self);
  announce (self);
}

void
ali_grid_show_columns (AliGrid *self, const char *name)
{
  GHashTableIter iter;
  gpointer column, layout;

  if (self->layer == NULL || !ali_grid_commit (self))
    return;
  g_hash_table_iter_init (&iter, self->layout->columns);
  while (g_hash_table_iter_next (&iter, &column, &layout))
    if (name == NULL || g_str_equal (ali_column_get_field (column)->name, name))
      ((AliGridColumn *) layout)->is_hidden = FALSE;
  arrange_columns (self);
  announce (self);
}

GPtrArray *
ali_grid_list_hidden_columns (AliGrid *self)
{
  const AliTable *table = self->layer != NULL ? ali_feature_layer_get_table (self->layer) : NULL;
  GPtrArray *names = g_ptr_array_new ();

  for (guint i = 0; table != NULL && i < ali_table_n_columns (table); i++)
    {
      const AliGridColumn *column = g_hash_table_lookup (self->layout->columns, ali_table_column (table, i));

      if (column != NULL && column->is_hidden)
        g_ptr_array_add (names, (gpointer) ali_table_field (table, i)->name);
    }
  return names;
}

void
ali_grid_select (AliGrid *self, AliSelectMode mode)
{
  guint32 last = ali_grid_get_last (self).position;
  AliBitset *rows;

  if (ali_grid_count_rows (self) == 0)
    return;
  rows = ali_bitset_new (ali_feature_layer_get_n_rows (self->layer));
  for (guint32 position = ali_grid_get_first (self).position; position <= last; position++)
    ali_bitset_put (rows, ali_row_list_get (self->list, position), TRUE);
  ali_bitset_intersect (rows, ali_feature_layer_get_shown (self->layer));
  if (mode == ALI_SELECT_TOGGLE)
    ali_bitset_toggle (rows, ali_feature_layer_get_selection (self->layer));
  self->is_acting = self->mode != ALI_ROWS_SELECTED;
  ali_feature_layer_set_selection (self->layer, rows);
  self->is_acting = FALSE;
}

AliCells
ali_grid_get_cells (AliGrid *self, AliGridPlace first, guint32 n_rows, guint n_columns)
{
  AliCells cells = { self->layer, ali_row_list_slice (self->list, first.position, n_rows), g_ptr_array_new () };

  for (guint i = first.column; i < self->columns->len && cells.columns->len < n_columns; i++)
    g_ptr_array_add (cells.columns, ali_grid_column (self, i)->column);
  return cells;
}

AliFeatureLayer *
ali_grid_get_layer (AliGrid *self)
{
  return self->layer;
}

const AliRowList *
ali_grid_get_list (AliGrid *self)
{
  return self->list;
}

AliColumn *
ali_grid_get_column (AliGrid *self)
{
  return self->columns->len > 0 ? ali_grid_column (self, self->cursor.column)->column : NULL;
}
