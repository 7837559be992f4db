#include "geo/ali-coord.h"

static int
compare_places (gconstpointer first, gconstpointer second)
{
  const AliPoint *a = first, *b = second;

  return a->x != b->x ? (a->x > b->x) - (a->x < b->x) : (a->y > b->y) - (a->y < b->y);
}

AliCoordSet *
ali_coord_set_new (GArray *coords)
{
  AliCoordSet self = { coords, ALI_BOX_EMPTY };
  guint n_kept = 0;

  g_array_sort (coords, compare_places);
  for (guint i = 0; i < coords->len; i++)
    if (n_kept == 0 || !ali_point_equal (ali_coord_nth (coords, i)->at, ali_coord_nth (coords, n_kept - 1)->at))
      {
        ali_box_add (&self.box, ali_coord_nth (coords, i)->at);
        *ali_coord_nth (coords, n_kept++) = *ali_coord_nth (coords, i);
      }
  g_array_set_size (coords, n_kept);
  return g_memdup2 (&self, sizeof self);
}

AliCoordSet *
ali_coord_set_new_single (AliPoint place)
{
  AliCoord coord = ali_coord_flat (place);

  return ali_coord_set_new (g_array_append_vals (ali_coords_new (), &coord, 1));
}

void
ali_coord_set_free (AliCoordSet *self)
{
  g_array_unref (self->coords);
  g_free (self);
}

guint
ali_coord_set_seek (const AliCoordSet *self, AliPoint point)
{
  guint low = 0, high = self->coords->len;

  while (low < high)
    {
      guint middle = low + (high - low) / 2;

      if (compare_places (ali_coord_nth (self->coords, middle), &point) < 0)
        low = middle + 1;
      else
        high = middle;
    }
  return low;
}

gboolean
ali_coord_set_has_any_in (const AliCoordSet *self, AliBox box)
{
  for (guint i = ali_coord_set_seek (self, (AliPoint){ box.x0, box.y0 });
       i < self->coords->len && ali_coord_nth (self->coords, i)->at.x <= box.x1; i++)
    if (ali_box_contains (box, ali_box_around (ali_coord_nth (self->coords, i)->at, 0)))
      return TRUE;
  return FALSE;
}
