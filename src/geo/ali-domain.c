#include "geo/ali-domain.h"

#include <string.h>

#include "geo/ali-proj-private.h"

constexpr double RADIANS = G_PI / 180;
constexpr int RIM_SAMPLES = 24;
constexpr int RIM_STEPS = 24;

/* In degrees. */
constexpr double MAX_ROUND_TRIP = 0.01;

typedef enum
{
  UPRIGHT,    /* has a seam opposite its central meridian */
  CONE,       /* the same, and only one pole */
  TRANSVERSE, /* has its seam on the far half of the equator */
  DISC,       /* ends at a horizon, or where PROJ gives up */
  PATCH,      /* a disc that ends where its series no longer converge */
} Form;

typedef struct
{
  const char *name; /* as in a PROJ string */
  Form form;
  double reach; /* in degrees: the last latitude of the frame, or the radius of a disc */
} Projection;

/* Those that go on for ever end where they magnify by four or more. Any other is upright, and shows both poles. */
static const Projection projections[] = {
  { "merc", UPRIGHT, 85.0511287798066 },
  { "webmerc", UPRIGHT, 85.0511287798066 },
  { "cc", UPRIGHT, 75 },
  { "lcc", CONE, 60 },
  { "tmerc", TRANSVERSE, 75 },
  { "etmerc", TRANSVERSE, 75 },
  { "utm", TRANSVERSE, 75 },
  { "ortho", DISC, 89.99999 },
  { "geos", DISC, 90 },
  { "nsper", DISC, 90 },
  { "tpers", DISC, 90 },
  { "airy", DISC, 90 },
  { "gnom", DISC, 70 },
  { "stere", DISC, 130 },
  { "ups", DISC, 130 },
  { "laea", DISC, 179.9 },
  { "aeqd", DISC, 179 },
  { "sterea", PATCH, 130 },
  { "omerc", PATCH, 75 },
  { "somerc", PATCH, 75 },
  { "gstmerc", PATCH, 75 },
  { "cass", PATCH, 75 },
  { "krovak", PATCH, 75 },
  { "mod_krovak", PATCH, 75 },
  { "labrd", PATCH, 75 },
  { "nzmg", PATCH, 75 },
};

struct _AliDomain
{
  AliTransform *to_globe; /* from the source to the longitude and latitude of the target */
  const AliEarth *earth;  /* the target's */
  Form form;
  AliPoint center; /* in degrees */
  double south, north;
};

static gboolean
has_seam (const AliDomain *self)
{
  return self->form != DISC && self->form != PATCH;
}

/* Leaves both ends of the range as they are, even after some rounding. */
static double
wrap (double longitude)
{
  return fabs (longitude) <= 180 + ALI_DOMAIN_INSET / 10 ? longitude : remainder (longitude, 360);
}

/* Turns the globe so that the centre becomes the pole, or a transverse meridian the equator. Either is its own
 * inverse. */
static AliPoint
turn (const AliDomain *self, AliPoint place)
{
  double x, y, z, sine, cosine;

  if (self->form == UPRIGHT || self->form == CONE)
    return place;
  x = cos (place.y * RADIANS) * cos (place.x * RADIANS);
  y = cos (place.y * RADIANS) * sin (place.x * RADIANS);
  z = sin (place.y * RADIANS);
  if (self->form == TRANSVERSE)
    return (AliPoint){ atan2 (z, x) / RADIANS, atan2 (y, hypot (x, z)) / RADIANS };
  sine = sin (self->center.y * RADIANS);
  cosine = cos (self->center.y * RADIANS);
  return (AliPoint){ atan2 (y, z * cosine - x * sine) / RADIANS,
                     atan2 (x * cosine + z * sine, hypot (y, z * cosine - x * sine)) / RADIANS };
}

static AliPoint
to_frame (const AliDomain *self, AliPoint on_globe)
{
  AliPoint degrees = ali_point_times (on_globe, self->earth->degrees_per_unit);

  return turn (self, (AliPoint){ wrap (degrees.x - self->center.x), degrees.y });
}

static AliPoint
from_frame (const AliDomain *self, AliPoint place)
{
  AliPoint degrees = turn (self, place);

  return ali_point_times ((AliPoint){ wrap (degrees.x + self->center.x), degrees.y },
                          1 / self->earth->degrees_per_unit);
}

void
ali_domain_locate (const AliDomain *self, AliPoint *points, gsize n)
{
  ali_transform_points (self->to_globe, points, n);
  for (gsize i = 0; i < n; i++)
    points[i] = to_frame (self, points[i]);
}

AliPoint
ali_domain_to_source (const AliDomain *self, AliPoint place)
{
  return ali_transform_inverse (self->to_globe, from_frame (self, place));
}

AliPoint
ali_domain_to_map (const AliDomain *self, AliPoint place)
{
  place.x = CLAMP (place.x, ALI_DOMAIN_INSET - 180, 180 - ALI_DOMAIN_INSET);
  place.y = CLAMP (place.y, self->south, self->north);
  return ali_transform_forward (self->earth->projection, from_frame (self, place));
}

double
ali_domain_get_depth (const AliDomain *self, AliPoint place)
{
  return has_seam (self) ? fmin (fmin (place.y - self->south, self->north - place.y), 180 - fabs (place.x))
                         : place.y - self->south;
}

gboolean
ali_domain_separates (const AliDomain *self, AliPoint a, AliPoint b)
{
  return has_seam (self) && fabs (a.x - b.x) > 180;
}

double
ali_domain_find_on_border (const AliDomain *self, AliPoint place)
{
  double across = CLAMP (place.x / 360 + 0.5, 0, 1), depth = ali_domain_get_depth (self, place);
  double up = CLAMP ((place.y - self->south) / (self->north - self->south), 0, 1);

  if (!has_seam (self))
    return ALI_BORDER_LENGTH * across;
  if (place.y - self->south <= depth)
    return across;
  if (self->north - place.y <= depth)
    return 3 - across;
  return place.x > 0 ? 1 + up : 4 - up;
}

AliPoint
ali_domain_get_border (const AliDomain *self, double number)
{
  AliBox box = ali_box_grow ((AliBox){ -180, self->south, 180, self->north }, -ALI_DOMAIN_INSET);

  number = fmod (number, ALI_BORDER_LENGTH);
  if (!has_seam (self))
    return (AliPoint){ 360 * number / ALI_BORDER_LENGTH - 180, box.y0 };
  return number < 2 ? ali_box_at (box, fmin (number, 1), fmax (number - 1, 0))
                    : ali_box_at (box, fmax (3 - number, 0), fmin (4 - number, 1));
}

double
ali_angle_between (AliPoint a, AliPoint b)
{
  double up = sin ((b.y - a.y) * RADIANS / 2), across = sin ((b.x - a.x) * RADIANS / 2);

  return 2 * asin (fmin (sqrt (up * up + cos (a.y * RADIANS) * cos (b.y * RADIANS) * across * across), 1)) / RADIANS;
}

static gboolean
has_rim_at (const AliDomain *self, double radius)
{
  for (int i = 0; i < RIM_SAMPLES; i++)
    {
      AliPoint place = { 360.0 * i / RIM_SAMPLES - 180, 90 - radius };
      AliPoint on_map = ali_transform_forward (self->earth->projection, from_frame (self, place));

      if (!ali_point_is_finite (on_map))
        return FALSE;
      if (self->form == PATCH &&
          !(ali_angle_between (place, to_frame (self, ali_transform_inverse (self->earth->projection, on_map))) <
            MAX_ROUND_TRIP))
        return FALSE;
    }
  return TRUE;
}

static double
find_radius (const AliDomain *self, double most)
{
  double least = 0;

  if (has_rim_at (self, most))
    return most;
  for (int i = 0; i < RIM_STEPS; i++)
    *(has_rim_at (self, (least + most) / 2) ? &least : &most) = (least + most) / 2;
  /* For what lies between the samples. */
  return 0.999 * least;
}

static const char *
find_parameter (char **words, const char *prefix)
{
  for (; *words != NULL; words++)
    if (g_str_has_prefix (*words, prefix))
      return *words + strlen (prefix);
  return NULL;
}

static double
get_parameter (char **words, const char *prefix, double otherwise)
{
  const char *text = find_parameter (words, prefix);

  return text != NULL ? g_ascii_strtod (text, NULL) : otherwise;
}

static Projection
find_projection (char **words)
{
  const char *name = find_parameter (words, "+proj=");

  for (gsize i = 0; i < G_N_ELEMENTS (projections); i++)
    if (g_strcmp0 (projections[i].name, name) == 0)
      return projections[i];
  return (Projection){ name, UPRIGHT, 90 };
}

static void
read_projection (AliDomain *self, char **words)
{
  Projection projection = find_projection (words);
  double pole = find_parameter (words, "+south") != NULL ? -90 : 90;
  double parallels = get_parameter (words, "+lat_1=", 0) + get_parameter (words, "+lat_2=", 0);

  self->form = projection.form;
  self->center.x = get_parameter (words, "+lonc=", get_parameter (words, "+lon_0=", 0));
  self->center.x = get_parameter (words, "+lon_wrap=", self->center.x);
  if (find_parameter (words, "+zone=") != NULL)
    self->center.x = 6 * get_parameter (words, "+zone=", 0) - 183;
  self->center.y = get_parameter (words, "+lat_0=", g_strcmp0 (projection.name, "ups") == 0 ? pole : 0);
  self->south = self->form == CONE && parallels < 0 ? -90 : -projection.reach;
  self->north = self->form == CONE && parallels >= 0 ? 90 : projection.reach;
  if (!has_seam (self))
    {
      self->south = 90 - find_radius (self, projection.reach);
      self->north = 90;
    }
}

static char **
list_parameters (const AliCrs *crs)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  g_autoptr (PJ) object = proj_create (ali_proj_context (), ali_crs_get_wkt (crs));
  const char *text = proj_as_proj_string (ali_proj_context (), object, PJ_PROJ_4, NULL);

  return g_strsplit (text != NULL ? text : "", " ", -1);
}

gboolean
ali_domain_may_end_gently (const AliCrs *target)
{
  g_auto (GStrv) words = ali_crs_is_geographic (target) ? NULL : list_parameters (target);

  return words != NULL && find_projection (words).form == PATCH;
}

/* Between two geographic systems PROJ may leave longitudes as they are, and then there is no seam. */
static gboolean
passes_longitudes (const AliDomain *self, const AliCrs *source, const AliCrs *target)
{
  double unit = self->earth->degrees_per_unit;

  return ali_crs_is_geographic (source) && ali_crs_is_geographic (target) &&
         ali_transform_forward (self->to_globe, (AliPoint){ 270 / unit, 0 }).x * unit > 180;
}

AliDomain *
ali_domain_new (const AliCrs *source, const AliCrs *target)
{
  AliDomain self = { .earth = ali_crs_get_earth (target) };
  g_autoptr (AliCrs) globe = self.earth != NULL ? ali_crs_new_globe (target) : NULL;
  g_auto (GStrv) words = list_parameters (target);

  if (globe == NULL || !ali_transform_find (source, globe, &self.to_globe, NULL))
    return NULL;
  if (passes_longitudes (&self, source, target))
    {
      g_clear_pointer (&self.to_globe, ali_transform_free);
      return NULL;
    }
  read_projection (&self, words);
  return g_memdup2 (&self, sizeof self);
}

void
ali_domain_free (AliDomain *self)
{
  g_clear_pointer (&self->to_globe, ali_transform_free);
  g_free (self);
}
