#include "map/ali-properties.h"

#include "geo/ali-ground.h"

/* The centroid of the parts with the most dimensions. */
static AliPoint
find_middle (const AliOutline *outline)
{
  AliPoint origin = *ali_outline_point (outline, 0), sums[3] = { 0 };
  double weights[3] = { 0 };
  int dimension;

  for (guint i = 0; i < outline->paths->len; i++)
    {
      const AliPath *path = ali_outline_path (outline, i);
      AliPoint moment = { 0 };
      double area = 0, sign;

      for (guint j = 0; j < path->count; j++)
        {
          AliPoint a = ali_point_minus (*ali_outline_point (outline, path->first + j - (j > 0)), origin),
                   b = ali_point_minus (*ali_outline_point (outline, path->first + j), origin);
          gboolean has_edges = ali_path_is_ring (path) || path->kind == ALI_PATH_LINE;
          double length = has_edges ? ali_point_distance (a, b) : 0,
                 cross = ali_path_is_ring (path) ? ali_point_cross (a, b) : 0;

          sums[0] = (AliPoint){ sums[0].x + b.x, sums[0].y + b.y };
          sums[1] = (AliPoint){ sums[1].x + length * (a.x + b.x) / 2, sums[1].y + length * (a.y + b.y) / 2 };
          moment = (AliPoint){ moment.x + cross * (a.x + b.x) / 3, moment.y + cross * (a.y + b.y) / 3 };
          weights[0]++;
          weights[1] += length;
          area += cross;
        }
      sign = (area < 0) == (path->kind == ALI_PATH_HOLE) ? 1 : -1;
      sums[2] = (AliPoint){ sums[2].x + sign * moment.x, sums[2].y + sign * moment.y };
      weights[2] += sign * area;
    }
  dimension = weights[2] > 0 ? 2 : weights[1] > 0;
  return (AliPoint){ origin.x + sums[dimension].x / weights[dimension],
                     origin.y + sums[dimension].y / weights[dimension] };
}

/* NaN where the feature has no such thing. */
static double
measure (const AliOutline *outline, const AliCrs *ellipsoidal, AliProperty property)
{
  gboolean has_rings = FALSE;

  if (outline->points->len == 0)
    return NAN;
  if (property == ALI_PROPERTY_X || property == ALI_PROPERTY_Y)
    return property == ALI_PROPERTY_X ? find_middle (outline).x : find_middle (outline).y;
  if (property == ALI_PROPERTY_AREA)
    return ali_measure_on_ground (ellipsoidal, outline).area;
  for (guint i = 0; i < outline->paths->len; i++)
    has_rings |= ali_path_is_ring (ali_outline_path (outline, i));
  return has_rings || property == ALI_PROPERTY_LENGTH ? ali_measure_on_ground (ellipsoidal, outline).length : NAN;
}

static void
read_property (gpointer layer, AliProperty property, guint32 first, guint count, AliBatch *batch)
{
  const AliCrs *crs = ali_layer_get_crs (layer), *ellipsoidal = ali_crs_is_geographic (crs) ? crs : NULL;
  g_autoptr (AliOutline) outline = ali_outline_new ();

  for (guint i = 0; i < count; i++)
    if (property == ALI_PROPERTY_ID)
      {
        batch->cells[i].integer = ali_feature_layer_get_fid (layer, first + i);
        batch->present[i] = 1;
      }
    else
      {
        ali_feature_layer_get_outline (layer, first + i, outline);
        batch->cells[i].real = measure (outline, ellipsoidal, property);
        batch->present[i] = isfinite (batch->cells[i].real) != 0;
      }
}

static const AliBitset *
get_rows (gpointer layer)
{
  return ali_feature_layer_get_present (layer);
}

AliRowSource
ali_properties_get_source (AliFeatureLayer *layer)
{
  return (AliRowSource){ layer, get_rows, read_property };
}
