#include "edit/ali-preview.h"

#include "geo/ali-geometry.h"
#include "geo/ali-overlay.h"

constexpr int MAX_DRAWN_BYTES = 512 * 1024;
constexpr int MAX_CHECKED_BYTES = 1 << 20;
constexpr int BYTES_FOR_A_FEATURE = 128; /* what it costs besides its vertices */

gboolean
ali_rows_fit (AliVectorLayer *layer, const AliBitset *rows, gsize limit)
{
  gsize bytes = 0;

  for (guint32 row = 0; bytes <= limit && (row = ali_bitset_next (rows, row)) < rows->size; row++)
    bytes += BYTES_FOR_A_FEATURE + ali_geometry_store_get (ali_vector_layer_get_store (layer), row).size;
  return bytes <= limit;
}

typedef struct
{
  AliOutline *all, *one;
  gsize bytes;
} Drawing;

/* A geometry that there is no time for shows as its box. */
static void
draw (AliVectorLayer *layer, guint32 row, AliWkb wkb, gpointer data)
{
  Drawing *drawing = data;
  AliBox box;

  if (drawing->bytes > MAX_DRAWN_BYTES)
    return;
  if (wkb.size <= MAX_DRAWN_BYTES)
    ali_outline_set_shape (drawing->one, wkb);
  else
    {
      ali_geometry_measure (wkb, &box);
      ali_outline_set_box (drawing->one, box);
    }
  drawing->bytes += BYTES_FOR_A_FEATURE + drawing->one->points->len * sizeof (AliPoint);
  ali_transform_outline (ali_layer_get_transform (ALI_LAYER (layer)), drawing->one);
  ali_outline_append (drawing->all, drawing->one);
}

AliOutline *
ali_edit_outline (AliEdit *edit)
{
  g_autoptr (AliOutline) one = ali_outline_new ();
  Drawing drawing = { ali_outline_new (), one };

  ali_edit_foreach (edit, draw, &drawing);
  return drawing.all;
}

AliOutline *
ali_outline_store (AliVectorLayer *layer, const AliGeometryStore *store)
{
  g_autoptr (AliOutline) one = ali_outline_new ();
  Drawing drawing = { ali_outline_new (), one };

  for (guint32 row = 0; row < ali_geometry_store_get_count (store); row++)
    draw (layer, row, ali_geometry_store_get (store, row), &drawing);
  return drawing.all;
}

typedef struct
{
  gsize bytes;
  char *fault;
  AliPoint place;
} Checking;

static void
check (AliVectorLayer *layer, guint32 row, AliWkb wkb, gpointer data)
{
  Checking *checking = data;
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  g_autofree char *before = NULL;

  checking->bytes += BYTES_FOR_A_FEATURE + wkb.size;
  if (checking->fault != NULL || checking->bytes > MAX_CHECKED_BYTES || wkb.size == 0)
    return;
  checking->fault = ali_find_fault (wkb, &checking->place);
  if (checking->fault != NULL && row < ali_geometry_store_get_count (store))
    before = ali_find_fault (ali_geometry_store_get (store, row), NULL);
  if (before != NULL)
    g_clear_pointer (&checking->fault, g_free);
}

char *
ali_edit_find_new_fault (AliEdit *edit, AliPoint *place)
{
  Checking checking = { 0 };

  ali_edit_foreach (edit, check, &checking);
  *place = checking.place;
  return checking.fault;
}

AliOutline *
ali_outline_unsaved (AliVectorLayer *layer, AliRowChange change, AliBox view)
{
  const AliUnsaved *unsaved = ali_vector_layer_get_unsaved (layer);
  const AliBitset *present = ali_feature_layer_get_present (ALI_FEATURE_LAYER (layer));
  const AliGeometryStore *store = ali_vector_layer_get_store (layer);
  g_autoptr (AliBitset) rows = ali_unsaved_get_rows (unsaved, present);
  g_autoptr (AliOutline) one = ali_outline_new ();
  AliBox area = ali_transform_box_back (ali_layer_get_transform (ALI_LAYER (layer)), view);
  Drawing drawing = { ali_outline_new (), one };

  for (guint32 row = 0; drawing.bytes <= MAX_DRAWN_BYTES && (row = ali_bitset_next (rows, row)) < rows->size; row++)
    {
      gboolean is_present = ali_bitset_has (present, row);
      AliBox box = ali_geometry_store_get_box (store, row);

      if (is_present == (change == ALI_ROW_DELETED))
        continue;
      if (!is_present)
        ali_geometry_measure (ali_unsaved_get_geometry (unsaved, store, row), &box);
      if (ali_box_intersects (box, area) && ali_unsaved_get_change (unsaved, present, row) == change)
        draw (layer, row,
              is_present ? ali_geometry_store_get (store, row) : ali_unsaved_get_geometry (unsaved, store, row),
              &drawing);
    }
  return drawing.all;
}
