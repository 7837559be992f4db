#include "geo/ali-overlay.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-geos-private.h"
#include "geo/ali-ground.h"
#include "geo/ali-shape-edit.h"
#include "geo/ali-shape-type.h"

constexpr int SEGMENTS_IN_A_QUARTER = 8;

static AliPoint
read_point (GEOSGeometry *result)
{
  g_autoptr (GEOSGeometry) point = result;
  AliPoint place = { INFINITY, INFINITY };

  if (point != NULL && GEOSisEmpty_r (ali_geos (), point) == 0)
    {
      GEOSGeomGetX_r (ali_geos (), point, &place.x);
      GEOSGeomGetY_r (ali_geos (), point, &place.y);
    }
  return place;
}

char *
ali_find_fault (AliWkb wkb, AliPoint *place)
{
  g_autoptr (GEOSGeometry) geometry = ali_geos_from_wkb (wkb);
  GEOSGeometry *location = NULL;
  char *reason = NULL, *fault;
  AliPoint found;

  if (geometry != NULL && GEOSisValidDetail_r (ali_geos (), geometry, 0, &reason, &location) == 1)
    return NULL;
  fault = g_strdup (reason != NULL ? reason : ali_geos_get_complaint ());
  GEOSFree_r (ali_geos (), reason);
  found = read_point (location);
  if (place != NULL)
    *place = found;
  return fault;
}

gboolean
ali_shape_check_area (const AliShape *self, GError **error)
{
  g_autoptr (GBytes) wkb = ali_shape_encode (self);
  g_autofree char *fault = NULL;

  if (ali_shape_get_family (self) != ALI_FAMILY_AREAS)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("It takes a polygon for that."));
  if (!ali_shape_check (self, error))
    return FALSE;
  fault = ali_find_fault (ali_wkb_from_bytes (wkb), NULL);
  return fault == NULL || ali_fail (error, ALI_ERROR_INVALID, _ ("The polygon is not valid: %s"), fault);
}

static AliShape *
finish_like (GEOSGeometry *result, const AliShape *source, GError **error)
{
  AliShape *shape = ali_geos_finish (result, ali_shape_get_family (source), error);

  if (shape != NULL)
    ali_shape_drape (shape, source);
  return shape;
}

/* GEOS does not even take in open rings and lines of one vertex. */
static void
mend_paths (AliShape *self)
{
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    {
      AliShape *part = ali_shape_nth (self->parts, i);

      while (self->kind == ALI_SHAPE_POLYGON && part->coords->len > 0 &&
             (part->coords->len < 4 || !ali_shape_is_closed (part)))
        g_array_append_vals (part->coords, (AliCoord[]){ *ali_coord_nth (part->coords, 0) }, 1);
      mend_paths (part);
    }
  if (self->kind == ALI_SHAPE_LINE && self->coords->len == 1)
    g_array_set_size (self->coords, 0);
}

AliShape *
ali_shape_repair (const AliShape *self, GError **error)
{
  g_autoptr (AliShape) mended = ali_shape_straighten (self);
  g_autoptr (GEOSGeometry) geometry = NULL;
  GEOSMakeValidParams *options = GEOSMakeValidParams_create_r (ali_geos ());
  GEOSGeometry *valid;

  mend_paths (mended);
  geometry = ali_geos_from_shape (mended);
  /* The other method turns the overlap of two parts into a hole. */
  GEOSMakeValidParams_setMethod_r (ali_geos (), options, GEOS_MAKE_VALID_STRUCTURE);
  valid = geometry != NULL ? GEOSMakeValidWithParams_r (ali_geos (), geometry, options) : NULL;
  GEOSMakeValidParams_destroy_r (ali_geos (), options);
  return finish_like (valid, self, error);
}

/* Overlays take no collections in GEOS before 3.12. */
static GEOSGeometry *
operand_new (const AliShape *shape)
{
  g_autoptr (AliShape) straight = ali_shape_straighten (shape),
                       multi = ali_shape_new (ali_family_get_multi_kind (ali_shape_get_family (shape)));

  ali_shape_gather (multi, straight, ALI_FAMILY_MIXED);
  return ali_geos_from_shape (multi);
}

AliShape *
ali_shape_subtract (const AliShape *self, const AliShape *other, GError **error)
{
  g_autoptr (GEOSGeometry) a = operand_new (self), b = operand_new (other);

  return finish_like (a != NULL && b != NULL ? GEOSDifference_r (ali_geos (), a, b) : NULL, self, error);
}

/* Takes over @geometry, which may be NULL. */
static GEOSGeometry *
then (GEOSGeometry *geometry, GEOSGeometry *(*step) (GEOSContextHandle_t, const GEOSGeometry *) )
{
  g_autoptr (GEOSGeometry) input = geometry;

  return input != NULL ? step (ali_geos (), input) : NULL;
}

AliShape *
ali_shape_unite (const AliShape *self, GError **error)
{
  GEOSGeometry *united = then (ali_geos_from_shape (self), GEOSUnaryUnion_r);

  return finish_like (ali_shape_get_family (self) == ALI_FAMILY_LINES ? then (united, GEOSLineMerge_r) : united, self,
                      error);
}

AliShape *
ali_shape_dissolve (const AliShape *self, GError **error)
{
  if (ali_shape_get_family (self) != ALI_FAMILY_LINES)
    return ali_shape_unite (self, error);
  return finish_like (then (ali_geos_from_shape (self), GEOSLineMerge_r), self, error);
}

AliShape *
ali_shape_buffer (const AliShape *self, const AliCrs *crs, double distance, GError **error)
{
  g_autoptr (AliShape) flat = ali_shape_straighten (self);
  g_autoptr (GEOSGeometry) geometry = NULL;
  AliPlane plane = { crs, ali_box_center (ali_shape_get_box (self)) };
  AliShape *grown;

  ali_shape_flatten (flat, &plane);
  geometry = ali_geos_from_shape (flat);
  grown =
      ali_geos_finish (geometry != NULL ? GEOSBuffer_r (ali_geos (), geometry, distance, SEGMENTS_IN_A_QUARTER) : NULL,
                       ALI_FAMILY_AREAS, error);
  if (grown != NULL)
    {
      ali_shape_drape (grown, flat);
      ali_shape_restore (grown, &plane);
    }
  return grown;
}

static GEOSGeometry *
linework_new (const AliShape *shape)
{
  g_autoptr (AliShape) straight = ali_shape_straighten (shape), lines = ali_shape_new (ALI_SHAPE_MULTI_LINE);
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (straight);

  for (guint i = 0; i < paths->len; i++)
    ali_shape_gather (lines, ali_shape_nth (paths, i), ALI_FAMILY_LINES);
  return ali_geos_from_shape (lines);
}

static guint
find_outermost (const AliShape *path)
{
  AliPoint center = ali_box_center (ali_shape_get_box (path));
  guint outermost = 0;

  for (guint i = 1; i + 1 < path->coords->len; i++)
    if (ali_point_distance (ali_coord_nth (path->coords, i)->at, center) >
        ali_point_distance (ali_coord_nth (path->coords, outermost)->at, center))
      outermost = i;
  return outermost;
}

/* GEOS keeps the vertex at which a loop begins, so one that meets no other line is made to begin at a corner. */
static void
start_loops_at_corners (const GPtrArray *lines)
{
  GArray *coords = ali_coords_new ();
  g_autoptr (AliCoordSet) ends = NULL;
  g_autofree guint *counts = g_new0 (guint, 2 * lines->len + 1);

  for (guint i = 0; i < 2 * lines->len; i++)
    {
      const GArray *line = ali_shape_nth (lines, i / 2)->coords;

      g_array_append_vals (coords, ali_coord_nth (line, i % 2 * (line->len - 1)), 1);
    }
  ends = ali_coord_set_new (g_array_copy (coords));
  for (guint i = 0; i < coords->len; i++)
    counts[ali_coord_set_seek (ends, ali_coord_nth (coords, i)->at)]++;
  for (guint i = 0; i < lines->len; i++)
    if (ali_shape_is_closed (ali_shape_nth (lines, i)) &&
        counts[ali_coord_set_seek (ends, ali_coord_nth (coords, 2 * i)->at)] == 2)
      ali_loop_start_at (ali_shape_nth (lines, i), find_outermost (ali_shape_nth (lines, i)));
  g_array_unref (coords);
}

/* Each segment once. A union would also put vertices where lines cross, which their features do not have. */
static GEOSGeometry *
segments_new (const AliShape *shape)
{
  g_autoptr (AliShape) straight = ali_shape_straighten (shape), lines = ali_shape_new (ALI_SHAPE_MULTI_LINE);
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (straight);
  g_autoptr (GHashTable) seen =
      g_hash_table_new_full (g_bytes_hash, g_bytes_equal, (GDestroyNotify) g_bytes_unref, NULL);

  for (guint i = 0; i < paths->len; i++)
    for (guint j = 1; j < ali_shape_nth (paths, i)->coords->len; j++)
      {
        const AliCoord *ends = ali_coord_nth (ali_shape_nth (paths, i)->coords, j - 1);
        gboolean descends = ends[0].at.x != ends[1].at.x ? ends[0].at.x > ends[1].at.x : ends[0].at.y > ends[1].at.y;
        AliPoint key[] = { ends[descends].at, ends[!descends].at };

        if (!ali_point_equal (key[0], key[1]) && g_hash_table_add (seen, g_bytes_new (key, sizeof key)))
          g_ptr_array_add (lines->parts, ali_shape_new_simple (ALI_SHAPE_LINE, ends, 2));
      }
  return ali_geos_from_shape (lines);
}

AliShape *
ali_shape_simplify_network (const AliShape *self, double tolerance, GError **error)
{
  g_autoptr (AliShape) lines = ali_geos_finish (then (segments_new (self), GEOSLineMerge_r), ALI_FAMILY_LINES, error);
  g_autoptr (GEOSGeometry) network = NULL;

  if (lines == NULL)
    return NULL;
  start_loops_at_corners (lines->parts);
  network = linework_new (lines);
  return ali_geos_finish (network != NULL ? GEOSTopologyPreserveSimplify_r (ali_geos (), network, tolerance) : NULL,
                          ALI_FAMILY_LINES, error);
}

AliShape *
ali_shape_find_cells (const AliShape *self, GError **error)
{
  g_autoptr (GEOSGeometry) noded = then (linework_new (self), GEOSUnaryUnion_r);

  return ali_geos_finish (noded != NULL ? GEOSPolygonize_r (ali_geos (), (const GEOSGeometry *[]){ noded }, 1) : NULL,
                          ALI_FAMILY_AREAS, error);
}

AliCoordSet *
ali_shape_find_crossings (const AliShape *self, const AliShape *other, GError **error)
{
  g_autoptr (GEOSGeometry) a = linework_new (self), b = linework_new (other);
  g_autoptr (AliShape) shared =
      ali_geos_finish (a != NULL && b != NULL ? GEOSIntersection_r (ali_geos (), a, b) : NULL, ALI_FAMILY_MIXED, error);

  return shared != NULL ? ali_coord_set_new (ali_shape_list_coords (shared, ali_coords_new ())) : NULL;
}

AliPoint
ali_shape_find_inner_point (const AliShape *self)
{
  return read_point (then (ali_geos_from_shape (self), GEOSPointOnSurface_r));
}

gboolean
ali_shape_contains (const AliShape *self, AliPoint point)
{
  gboolean inside = FALSE;

  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    {
      const AliShape *part = ali_shape_nth (self->parts, i);

      if (self->kind != ALI_SHAPE_POLYGON && ali_shape_contains (part, point))
        return TRUE;
      for (guint j = 1; self->kind == ALI_SHAPE_POLYGON && j < part->coords->len; j++)
        inside ^= ali_segment_passes_right_of (ali_coord_nth (part->coords, j - 1)->at,
                                               ali_coord_nth (part->coords, j)->at, point);
    }
  return inside;
}

double
ali_shape_get_size (const AliShape *self)
{
  g_autoptr (GEOSGeometry) geometry = ali_geos_from_shape (self);
  double size = 0;

  if (geometry != NULL)
    (GEOSGeom_getDimensions_r (ali_geos (), geometry) == 2 ? GEOSArea_r : GEOSLength_r) (ali_geos (), geometry, &size);
  return size;
}

guint
ali_shapes_find_largest (const GPtrArray *shapes)
{
  double greatest = 0;
  guint largest = 0;

  for (guint i = 0; i < shapes->len; i++)
    {
      double size = ali_shape_get_size (ali_shape_nth (shapes, i));

      largest = size > greatest ? i : largest;
      greatest = MAX (greatest, size);
    }
  return largest;
}
