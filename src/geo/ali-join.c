#include "geo/ali-join.h"

#include "base/ali-sort.h"
#include "geo/ali-geos-private.h"
#include "geo/ali-shape-edit.h"

constexpr int NODE_CAPACITY = 10;
constexpr int LARGE_BYTES = 1024; /* from here on, a geometry is worth keeping prepared */

typedef struct
{
  GEOSGeometry *geometry; /* NULL if GEOS cannot hold it */
  const GEOSPreparedGeometry *prepared;
} Entry;

struct _AliJoin
{
  const AliGeometryStore *store;
  GEOSSTRtree *tree;
  GHashTable *large; /* from row to Entry */
  Entry *recent;
};

static void
free_entry (gpointer data)
{
  Entry *entry = data;

  if (entry->geometry != NULL)
    {
      GEOSPreparedGeom_destroy_r (ali_geos (), entry->prepared);
      ali_geos_free (entry->geometry);
    }
  g_free (entry);
}

AliJoin *
ali_join_new (const AliGeometryStore *store)
{
  AliJoin self = { store, GEOSSTRtree_create_r (ali_geos (), NODE_CAPACITY),
                   g_hash_table_new_full (NULL, NULL, NULL, free_entry) };

  for (guint32 row = 0; row < ali_geometry_store_get_count (store); row++)
    {
      AliBox box = ali_geometry_store_get_box (store, row);
      /* The tree copies the envelope. */
      g_autoptr (GEOSGeometry) envelope =
          ali_box_is_empty (box) ? NULL : GEOSGeom_createRectangle_r (ali_geos (), box.x0, box.y0, box.x1, box.y1);

      if (envelope != NULL)
        GEOSSTRtree_insert_r (ali_geos (), self.tree, envelope, GUINT_TO_POINTER (row + 1));
    }
  return g_memdup2 (&self, sizeof self);
}

void
ali_join_free (AliJoin *self)
{
  GEOSSTRtree_destroy_r (ali_geos (), self->tree);
  g_hash_table_unref (self->large);
  g_clear_pointer (&self->recent, free_entry);
  g_free (self);
}

/* Valid until the next call. */
static const Entry *
get_entry (AliJoin *self, guint32 row)
{
  AliWkb wkb = ali_geometry_store_get (self->store, row);
  Entry *entry = g_hash_table_lookup (self->large, GUINT_TO_POINTER (row));

  if (entry != NULL)
    return entry;
  entry = g_new (Entry, 1);
  entry->geometry = ali_geos_from_wkb (wkb);
  entry->prepared = entry->geometry != NULL ? GEOSPrepare_r (ali_geos (), entry->geometry) : NULL;
  g_clear_pointer (&self->recent, free_entry);
  if (wkb.size >= LARGE_BYTES)
    g_hash_table_insert (self->large, GUINT_TO_POINTER (row), entry);
  else
    self->recent = entry;
  return entry;
}

static void
add_candidate (void *item, void *rows)
{
  g_array_append_vals (rows, (guint32[]){ GPOINTER_TO_UINT (item) - 1 }, 1);
}

static gboolean
meets (const Entry *entry, const GEOSGeometry *geometry, AliMeeting meeting)
{
  if (entry->geometry == NULL)
    return TRUE;
  if (GEOSPreparedIntersects_r (ali_geos (), entry->prepared, geometry) == 0)
    return FALSE;
  return meeting == ALI_MEET_ANYHOW || GEOSPreparedContainsProperly_r (ali_geos (), entry->prepared, geometry) == 1 ||
         GEOSPreparedTouches_r (ali_geos (), entry->prepared, geometry) != 1;
}

GArray *
ali_join_find (AliJoin *self, AliWkb wkb, guint32 first, AliMeeting meeting)
{
  g_autoptr (GEOSGeometry) geometry = ali_geos_from_wkb (wkb);
  GArray *rows = g_array_new (FALSE, FALSE, sizeof (guint32));
  guint n_kept = 0;

  if (geometry != NULL)
    GEOSSTRtree_query_r (ali_geos (), self->tree, geometry, add_candidate, rows);
  g_array_sort (rows, ali_compare_rows);
  for (guint i = 0; i < rows->len; i++)
    {
      guint32 row = g_array_index (rows, guint32, i);

      if (row >= first && meets (get_entry (self, row), geometry, meeting))
        g_array_index (rows, guint32, n_kept++) = row;
    }
  return g_array_set_size (rows, n_kept);
}

gboolean
ali_join_reaches (AliJoin *self, AliWkb wkb, AliBox box, double distance, gboolean inside)
{
  AliBox reach = ali_box_grow (box, distance);
  g_autoptr (GEOSGeometry) envelope = GEOSGeom_createRectangle_r (ali_geos (), reach.x0, reach.y0, reach.x1, reach.y1),
                           geometry = NULL;
  g_autoptr (GArray) rows = g_array_new (FALSE, FALSE, sizeof (guint32));

  if (envelope != NULL)
    GEOSSTRtree_query_r (ali_geos (), self->tree, envelope, add_candidate, rows);
  geometry = rows->len > 0 ? ali_geos_from_wkb (wkb) : NULL;
  for (guint i = 0; geometry != NULL && i < rows->len; i++)
    {
      const GEOSPreparedGeometry *other = get_entry (self, g_array_index (rows, guint32, i))->prepared;

      if (other != NULL && (inside         ? GEOSPreparedCovers_r (ali_geos (), other, geometry)
                            : distance > 0 ? GEOSPreparedDistanceWithin_r (ali_geos (), other, geometry, distance)
                                           : GEOSPreparedIntersects_r (ali_geos (), other, geometry)) == 1)
        return TRUE;
    }
  return FALSE;
}

gboolean
ali_join_covers (AliJoin *self, guint32 row, AliWkb wkb)
{
  g_autoptr (GEOSGeometry) geometry = ali_geos_from_wkb (wkb);
  const Entry *entry = get_entry (self, row);

  return geometry != NULL && entry->geometry != NULL &&
         GEOSPreparedCovers_r (ali_geos (), entry->prepared, geometry) == 1;
}

AliShape *
ali_join_intersect (AliJoin *self, guint32 row, const AliShape *shape, AliFamily family, GError **error)
{
  const Entry *entry = get_entry (self, row);
  g_autoptr (GEOSGeometry) geometry = ali_geos_from_shape (shape);
  AliShape *result = ali_geos_finish (
      geometry != NULL && entry->geometry != NULL ? GEOSIntersection_r (ali_geos (), geometry, entry->geometry) : NULL,
      family, error);

  if (result != NULL)
    ali_shape_drape (result, shape);
  return result;
}
