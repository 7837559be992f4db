#include "geo/ali-crs.h"

#include <glib/gi18n.h>
#include <math.h>
#include <proj_experimental.h>
#include <string.h>

#include "base/ali-error.h"
#include "geo/ali-proj-private.h"

constexpr double EARTH_RADIUS = 6378137.0;
constexpr double METRES_IN_A_FOOT = 0.3048;

/* PROJ's rating for a system that is equivalent to an authority's and differs at most in name. */
constexpr int EQUIVALENT_CONFIDENCE = 70;

struct _AliCrs
{
  char *name, *code, *wkt;
  gboolean geographic;
  double unit;        /* in metres, or radians if geographic */
  double height_unit; /* in metres */
  gsize earth_known;
  AliEarth *earth; /* made on demand */
};

GMutexLocker *
ali_proj_lock (void)
{
  static GMutex mutex;

  return g_mutex_locker_new (&mutex);
}

PJ_CONTEXT *
ali_proj_context_new (void)
{
  PJ_CONTEXT *context = proj_context_create ();

  proj_context_set_enable_network (context, FALSE);
  proj_log_level (context, PJ_LOG_NONE);
  return context;
}

PJ_CONTEXT *
ali_proj_context (void)
{
  static PJ_CONTEXT *context;

  if (context == NULL)
    context = ali_proj_context_new ();
  return context;
}

static char *
code_of (const PJ *crs)
{
  const char *authority = proj_get_id_auth_name (crs, 0);

  return authority != NULL ? g_strdup_printf ("%s:%s", authority, proj_get_id_code (crs, 0)) : NULL;
}

static char *
identify (const PJ *crs)
{
  int *confidence = NULL;
  g_autoptr (PJ_OBJ_LIST) matches = proj_identify (ali_proj_context (), crs, "EPSG", NULL, &confidence);
  g_autoptr (PJ) best = NULL;
  int count = matches != NULL ? proj_list_get_count (matches) : 0;

  if (count > 0 && confidence[0] >= EQUIVALENT_CONFIDENCE && (count == 1 || confidence[1] < confidence[0]))
    best = proj_list_get (ali_proj_context (), matches, 0);
  proj_int_list_destroy (confidence);
  return best != NULL ? code_of (best) : NULL;
}

PJ *
ali_proj_get_horizontal (PJ_CONTEXT *context, const PJ *crs)
{
  g_autoptr (PJ) inner = NULL;

  if (proj_get_type (crs) == PJ_TYPE_COMPOUND_CRS)
    inner = proj_crs_get_sub_crs (context, crs, 0);
  else if (proj_get_type (crs) == PJ_TYPE_BOUND_CRS)
    inner = proj_get_source_crs (context, crs);
  return inner != NULL ? ali_proj_get_horizontal (context, inner) : proj_clone (context, crs);
}

/* In metres, or 0 if the system has no axis for heights. */
static double
find_height_unit (const PJ *crs)
{
  PJ_CONTEXT *context = ali_proj_context ();
  g_autoptr (PJ) inner = NULL;
  double unit = 0;

  if (proj_get_type (crs) == PJ_TYPE_COMPOUND_CRS)
    inner = proj_crs_get_sub_crs (context, crs, 1);
  else if (proj_get_type (crs) == PJ_TYPE_BOUND_CRS)
    inner = proj_get_source_crs (context, crs);
  if (inner != NULL)
    return find_height_unit (inner);
  inner = proj_crs_get_coordinate_system (context, crs);
  if (inner != NULL && proj_cs_get_axis_count (context, inner) != 2)
    proj_cs_get_axis_info (context, inner, proj_cs_get_axis_count (context, inner) - 1, NULL, NULL, NULL, &unit, NULL,
                           NULL, NULL);
  return unit;
}

char *
ali_proj_dup_name (PJ_CONTEXT *context, const PJ *crs)
{
  const char *name = proj_get_name (crs) != NULL ? proj_get_name (crs) : "";
  const char *text = g_str_equal (name, "unknown") ? proj_as_proj_string (context, crs, PJ_PROJ_4, NULL) : NULL;
  g_autofree char *valid = g_utf8_make_valid (text != NULL ? text : name, -1);
  g_autoptr (GRegex) padding = text != NULL ? g_regex_new (" \\+(no_defs|type=crs|[xy]_0=0)(?= |$)", 0, 0, NULL) : NULL;

  return padding != NULL ? g_regex_replace_literal (padding, valid, -1, 0, "", 0, NULL) : g_steal_pointer (&valid);
}

static void
describe (AliCrs *self, const PJ *crs)
{
  PJ_CONTEXT *context = ali_proj_context ();
  g_autoptr (PJ) horizontal = ali_proj_get_horizontal (context, crs);
  g_autoptr (PJ) axes = proj_crs_get_coordinate_system (context, horizontal);

  self->name = ali_proj_dup_name (context, crs);
  self->wkt = g_strdup (proj_as_wkt (context, crs, PJ_WKT2_2019, (const char *[]){ "MULTILINE=NO", NULL }));
  self->code = code_of (crs);
  if (self->code == NULL)
    self->code = code_of (horizontal);
  if (self->code == NULL)
    self->code = identify (horizontal);
  self->unit = 1;
  if (axes != NULL)
    {
      self->geographic = proj_cs_get_type (context, axes) == PJ_CS_TYPE_ELLIPSOIDAL;
      proj_cs_get_axis_info (context, axes, 0, NULL, NULL, NULL, &self->unit, NULL, NULL, NULL);
    }
  self->height_unit = find_height_unit (crs);
  if (!(self->height_unit > 0))
    self->height_unit = self->geographic ? 1 : self->unit;
}

PJ *
ali_proj_read_crs (PJ_CONTEXT *context, const char *definition)
{
  g_autofree char *text = g_strstrip (g_strdup (definition));
  g_autofree char *complete = g_strconcat (text, text[0] == '+' ? " +type=crs" : "", NULL);
  /* PROJ would take any other word for part of a name, and pick some system that has it. */
  g_autoptr (PJ) crs = strpbrk (text, ":[=") != NULL ? proj_create (context, complete) : NULL;

  return crs != NULL && proj_is_crs (crs) ? g_steal_pointer (&crs) : NULL;
}

AliCrs *
ali_crs_new (const char *definition, GError **error)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  g_autoptr (AliCrs) self = g_atomic_rc_box_new0 (AliCrs);
  g_autoptr (PJ) crs = ali_proj_read_crs (ali_proj_context (), definition);

  if (crs != NULL)
    describe (self, crs);
  if (self->wkt == NULL)
    return ali_fail_null (
        error, ALI_ERROR_INVALID,
        _ ("“%s” is not a known coordinate system. Use a code such as EPSG:4326, WKT or a PROJ string."), definition);
  return g_steal_pointer (&self);
}

AliCrs *
ali_crs_ref (AliCrs *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_crs (gpointer data)
{
  AliCrs *self = data;

  g_free (self->name);
  g_free (self->code);
  g_free (self->wkt);
  if (self->earth != NULL)
    g_clear_pointer (&self->earth->projection, ali_transform_free);
  g_free (self->earth);
}

void
ali_crs_unref (AliCrs *self)
{
  g_atomic_rc_box_release_full (self, clear_crs);
}

const char *
ali_crs_get_name (const AliCrs *self)
{
  return self->name;
}

const char *
ali_crs_get_definition (const AliCrs *self)
{
  return ali_crs_get_code (self) != NULL ? ali_crs_get_code (self) : ali_crs_get_wkt (self);
}

const char *
ali_crs_get_wkt (const AliCrs *self)
{
  return self->wkt;
}

const char *
ali_crs_get_code (const AliCrs *self)
{
  return self->code;
}

double
ali_crs_metres_per_unit (const AliCrs *self, double y)
{
  return self->geographic ? self->unit * EARTH_RADIUS * cos (CLAMP (y * self->unit, -1.55, 1.55)) : self->unit;
}

double
ali_crs_get_height_unit (const AliCrs *self)
{
  return self != NULL ? self->height_unit : 1;
}

gboolean
ali_crs_equal (const AliCrs *a, const AliCrs *b)
{
  g_autoptr (GMutexLocker) locker = NULL;
  g_autoptr (PJ) first = NULL;
  g_autoptr (PJ) second = NULL;

  if (a == NULL || b == NULL)
    return a == b;
  if (g_str_equal (a->wkt, b->wkt))
    return TRUE;
  locker = ali_proj_lock ();
  first = proj_create (ali_proj_context (), a->wkt);
  second = proj_create (ali_proj_context (), b->wkt);
  return proj_is_equivalent_to_with_ctx (ali_proj_context (), first, second,
                                         PJ_COMP_EQUIVALENT_EXCEPT_AXIS_ORDER_GEOGCRS);
}

gboolean
ali_crs_is_geographic (const AliCrs *self)
{
  return self != NULL && self->geographic;
}

const char *
ali_name_unit (double metres)
{
  return metres == 1 ? "m" : fabs (metres - METRES_IN_A_FOOT) < 1e-5 ? "ft" : NULL;
}

const char *
ali_crs_get_length_unit (const AliCrs *self)
{
  if (self == NULL)
    return NULL;
  return ali_name_unit (self->geographic ? 1 : self->unit);
}

/* Returns the system of longitude and latitude that @self is based on, or NULL. */
static AliCrs *
read_ellipsoid (const AliCrs *self, AliEarth *earth)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  g_autoptr (PJ) crs = proj_create (ali_proj_context (), self->wkt);
  g_autoptr (PJ) geodetic = proj_crs_get_geodetic_crs (ali_proj_context (), crs);
  g_autoptr (PJ) ellipsoid = geodetic != NULL ? proj_get_ellipsoid (ali_proj_context (), geodetic) : NULL;
  g_autoptr (PJ) meridian = NULL;
  double major, minor, longitude = 0, unit = 0;
  AliCrs *base;

  if (ellipsoid == NULL || !proj_ellipsoid_get_parameters (ali_proj_context (), ellipsoid, &major, &minor, NULL, NULL))
    return NULL;
  geod_init (&earth->ellipsoid, major, (major - minor) / major);
  base = g_atomic_rc_box_new0 (AliCrs);
  describe (base, geodetic);
  meridian = proj_get_prime_meridian (ali_proj_context (), geodetic);
  proj_prime_meridian_get_parameters (ali_proj_context (), meridian, &longitude, &unit, NULL);
  earth->prime_meridian = longitude * unit * 180 / G_PI;
  earth->degrees_per_unit = base->unit * 180 / G_PI;
  return base;
}

static PJ *
find_globe (const PJ *crs)
{
  PJ_CONTEXT *context = ali_proj_context ();
  g_autoptr (PJ) inner = NULL, hub = NULL, shift = NULL;

  if (proj_get_type (crs) == PJ_TYPE_COMPOUND_CRS)
    {
      inner = proj_crs_get_sub_crs (context, crs, 0);
      return find_globe (inner);
    }
  inner = proj_crs_get_geodetic_crs (context, crs);
  if (inner == NULL || proj_get_type (crs) != PJ_TYPE_BOUND_CRS)
    return g_steal_pointer (&inner);
  hub = proj_get_target_crs (context, crs);
  shift = proj_crs_get_coordoperation (context, crs);
  return proj_crs_create_bound_crs (context, inner, hub, shift);
}

AliCrs *
ali_crs_new_globe (const AliCrs *self)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  g_autoptr (PJ) crs = proj_create (ali_proj_context (), self->wkt);
  g_autoptr (PJ) globe = find_globe (crs);
  g_autoptr (AliCrs) result = g_atomic_rc_box_new0 (AliCrs);

  if (globe != NULL)
    describe (result, globe);
  return result->wkt != NULL ? g_steal_pointer (&result) : NULL;
}

const AliEarth *
ali_crs_get_earth (const AliCrs *self)
{
  AliCrs *cache = (AliCrs *) self;

  if (g_once_init_enter (&cache->earth_known))
    {
      AliEarth earth = { 0 };
      g_autoptr (AliCrs) base = read_ellipsoid (self, &earth);

      if (base != NULL && base->geographic && !self->geographic)
        earth.projection = ali_transform_new_bare (base, self);
      if (base != NULL && (self->geographic || earth.projection != NULL))
        cache->earth = g_memdup2 (&earth, sizeof earth);
      g_once_init_leave (&cache->earth_known, 1);
    }
  return self->earth;
}

static AliBox
read_area_of_use (const AliCrs *self)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = ali_proj_lock ();
  g_autoptr (PJ) crs = proj_create (ali_proj_context (), self->wkt);
  AliBox degrees = { -180, -80, 180, 80 };

  proj_get_area_of_use (ali_proj_context (), crs, &degrees.x0, &degrees.y0, &degrees.x1, &degrees.y1, NULL);
  /* An area across the antimeridian ends west of its start. */
  degrees.x1 += degrees.x1 < degrees.x0 ? 360 : 0;
  return degrees;
}

AliBox
ali_crs_get_area_of_use (const AliCrs *self)
{
  g_autoptr (AliCrs) wgs84 = ali_crs_new ("EPSG:4326", NULL);
  g_autoptr (AliTransform) transform = NULL;

  return ali_transform_find (wgs84, self, &transform, NULL) ? ali_transform_box (transform, read_area_of_use (self))
                                                            : ALI_BOX_EMPTY;
}
