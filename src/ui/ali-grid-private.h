/* For the files that make up the grid. */

#pragma once

#include "app/ali-cells.h"
#include "ui/ali-grid.h"

constexpr int ALI_GRID_PADDING = 8;
constexpr int ALI_GRID_ICON_WIDTH = 22; /* at the end of a column's heading */
constexpr int ALI_GRID_NARROWEST = 40;

typedef struct
{
  AliColumn *column;
  int x, width;
  guint decimals; /* to which reals are filled with zeros, so that their points line up */
  gboolean is_hidden;
} AliGridColumn;

/* How the user has arranged a layer's table. The layer owns it. */
typedef struct
{
  GHashTable *columns; /* from AliColumn to AliGridColumn */
  AliColumn *sort;
  gboolean descending;
} AliGridLayout;

typedef struct
{
  guint32 position; /* in the list */
  guint column;     /* among those that show */
} AliGridPlace;

typedef enum
{
  ALI_GRID_NOTHING,
  ALI_GRID_CELL,
  ALI_GRID_ID,
  ALI_GRID_CORNER,
  ALI_GRID_HEADING,
  ALI_GRID_HEADING_MENU,
  ALI_GRID_EDGE, /* at the end of a heading */
} AliGridPart;

typedef struct
{
  AliGridPart part;
  AliGridPlace place; /* the nearest */
} AliGridHit;

struct _AliGrid
{
  GtkWidget parent_instance;

  AliEditor *editor;
  AliFeatureLayer *layer; /* NULL like the next two, or loaded */
  AliGridLayout *layout;
  AliRowList *list;
  GPtrArray *columns; /* the AliGridColumns that show */
  AliRowMode mode;
  char *search;
  AliChanged pending; /* what others have done to the layer since the last update */
  gboolean is_acting; /* the grid's own changes leave its rows where they are */
  guint view_timeout;

  AliGridPlace cursor, anchor; /* opposite corners of the range */
  AliGridHit hovered, pressed;
  int pressed_width;

  GtkAdjustment *adjustments[2]; /* by GtkOrientation */
  GtkScrollablePolicy policies[2];
  int row_height, digit_width, id_width;

  /* The first is the cursor and holds the focus. They change places at each move, which screen readers announce. */
  GtkWidget *cells[2];
  GtkWidget *menu;

  GtkWidget *entry, *popover, *calendar;
  AliColumn *edited_column; /* NULL unless the entry shows */
  guint32 edited_row;
  gboolean has_typed;
};

static inline AliGridColumn *
ali_grid_column (AliGrid *self, guint index)
{
  return g_ptr_array_index (self->columns, index);
}

static inline guint32
ali_grid_count_rows (AliGrid *self)
{
  return self->list != NULL ? ali_row_list_count (self->list) : 0;
}

static inline gboolean
ali_grid_has_cells (AliGrid *self)
{
  return ali_grid_count_rows (self) > 0 && self->columns->len > 0;
}

static inline double
ali_grid_get_scroll (AliGrid *self, GtkOrientation orientation)
{
  return self->adjustments[orientation] != NULL ? floor (gtk_adjustment_get_value (self->adjustments[orientation])) : 0;
}

/* The corners of the range. */
static inline AliGridPlace
ali_grid_get_first (AliGrid *self)
{
  return (AliGridPlace) { MIN (self->cursor.position, self->anchor.position),
                          MIN (self->cursor.column, self->anchor.column) };
}

static inline AliGridPlace
ali_grid_get_last (AliGrid *self)
{
  return (AliGridPlace) { MAX (self->cursor.position, self->anchor.position),
                          MAX (self->cursor.column, self->anchor.column) };
}

/* ali-grid.c */

/* In the widget's pixels. Rows that are far out of view are reported nearer. */
GdkRectangle ali_grid_locate (AliGrid *self, AliGridPlace place);
AliGridHit ali_grid_hit (AliGrid *self, double x, double y);
void ali_grid_set_cursor (AliGrid *self, AliGridPlace cursor, AliGridPlace anchor);
void ali_grid_reveal (AliGrid *self, AliGridPlace place);

/* ali-grid-model.c */

void ali_grid_forget_layer (AliGrid *self);
void ali_grid_sort (AliGrid *self, AliColumn *column, gboolean descending);
void ali_grid_resize_column (AliGrid *self, guint index, int width);
void ali_grid_hide_column (AliGrid *self, guint index);

/* Selects the rows of the range on the map. */
void ali_grid_select (AliGrid *self, AliSelectMode mode);

/* As many of these cells as there are. */
AliCells ali_grid_get_cells (AliGrid *self, AliGridPlace first, guint32 n_rows, guint n_columns);

/* What a cell shows, which may be less than it holds. Free with g_free(). */
char *ali_grid_format (const AliGridColumn *column, guint32 row);

/* ali-grid-drawing.c */

void ali_grid_snapshot (GtkWidget *widget, GtkSnapshot *snapshot);
PangoLayout *ali_grid_create_text (AliGrid *self, gboolean is_heading);

/* ali-grid-input.c */

void ali_grid_attach_input (AliGrid *self);

/* Moves the cursor, as far as there are cells. Shift extends the range, and Control spares the selection. */
void ali_grid_step (AliGrid *self, gint64 rows, int columns, GdkModifierType modifiers);

/* ali-grid-actions.c */

void ali_grid_install_actions (GtkWidgetClass *klass);
void ali_grid_show_menu (AliGrid *self, gboolean is_for_column, const GdkRectangle *at);

/* ali-grid-entry.c */

void ali_grid_create_entry (AliGrid *self);

/* Edits the cell with the cursor, starting from @typed or, for NULL, from its value. */
void ali_grid_edit (AliGrid *self, const char *typed);
void ali_grid_close_entry (AliGrid *self);
