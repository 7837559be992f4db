#include "geo/ali-catalog.h"

#include <glib/gi18n.h>
#include <string.h>

#include "geo/ali-proj-private.h"

constexpr guint MAX_LOCAL_SUGGESTIONS = 12;

/* A system on an old datum ranks with one whose area is this many doublings larger. */
constexpr int OLD_DATUM_TIERS = 4;

/* In degrees. */
constexpr double ZONE_WIDTH = 6;
constexpr double LAST_ZONE_LATITUDE = 80;
constexpr double LARGEST_LOCAL_AREA = 360 * 61;

constexpr double METRES_IN_A_DEGREE = 111320;

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ_OPERATION_FACTORY_CONTEXT, proj_operation_factory_context_destroy)

typedef struct
{
  const char *code;
  const char *name, *area; /* folded; the first begins with the code */
  AliBox box;              /* of its area, which ends east of 180° if it crosses that */
  gboolean is_epsg, is_projected, is_current;
} Entry;

typedef struct
{
  const Entry *entry;
  int tier;
} Match;

static GMutex mutex;

/* These two need the mutex. */
static PJ_CONTEXT *
get_context (void)
{
  static PJ_CONTEXT *context;

  if (context == NULL)
    context = ali_proj_context_new ();
  return context;
}

static const char *
keep_folded (GStringChunk *texts, const char *text)
{
  g_autofree char *ascii = g_str_to_ascii (text != NULL ? text : "", "C"), *folded = g_ascii_strdown (ascii, -1);

  return g_string_chunk_insert_const (texts, g_strdelimit (folded, "_", ' '));
}

/* The database does not say which of a place's many datums are still in use. These are the widespread ones. */
static gboolean
has_current_datum (const char *name)
{
  static const char *const datums[] = { "WGS 84",      "ETRS89",   "ETRF2000", "NAD83", "GDA2020",  "NZGD2000",
                                        "SIRGAS 2000", "CGCS2000", "JGD2011",  "RGF93", "SWEREF99", "CH1903+" };

  for (gsize i = 0; i < G_N_ELEMENTS (datums); i++)
    if (g_str_has_prefix (name, datums[i]))
      return TRUE;
  return FALSE;
}

static Entry
entry_new (GStringChunk *texts, const PROJ_CRS_INFO *info)
{
  g_autofree char *code = g_strconcat (info->auth_name, ":", info->code, NULL);
  /* Nearly everybody knows the Pseudo-Mercator by another name. */
  g_autofree char *name = g_strconcat (code, " ", info->name, strstr (info->name, "Pseudo-Merc") ? " web" : "", NULL);
  AliBox box = { info->west_lon_degree, info->south_lat_degree, info->east_lon_degree, info->north_lat_degree };

  box.x1 += box.x1 < box.x0 ? 360 : 0;
  return (Entry){ g_string_chunk_insert (texts, code),   keep_folded (texts, name),
                  keep_folded (texts, info->area_name),  info->bbox_valid ? box : ALI_BOX_EMPTY,
                  g_str_equal (info->auth_name, "EPSG"), info->type == PJ_TYPE_PROJECTED_CRS,
                  has_current_datum (info->name) };
}

static const GArray *
get_entries (void)
{
  static const PJ_TYPE types[] = { PJ_TYPE_GEOGRAPHIC_2D_CRS, PJ_TYPE_PROJECTED_CRS, PJ_TYPE_COMPOUND_CRS };
  static GArray *entries;
  static GStringChunk *texts;
  PROJ_CRS_LIST_PARAMETERS *wanted;
  PROJ_CRS_INFO **infos;

  if (entries != NULL)
    return entries;
  entries = g_array_new (FALSE, FALSE, sizeof (Entry));
  texts = g_string_chunk_new (1 << 16);
  wanted = proj_get_crs_list_parameters_create ();
  wanted->types = types;
  wanted->typesCount = G_N_ELEMENTS (types);
  wanted->celestial_body_name = "Earth";
  infos = proj_get_crs_info_list_from_database (get_context (), NULL, wanted, NULL);
  for (PROJ_CRS_INFO **info = infos; info != NULL && *info != NULL; info++)
    g_array_append_vals (entries, (Entry[]){ entry_new (texts, *info) }, 1);
  proj_crs_info_list_destroy (infos);
  proj_get_crs_list_parameters_destroy (wanted);
  return entries;
}

static AliPoint
find_degrees (const AliCrs *crs, AliPoint place)
{
  const AliEarth *earth = crs != NULL ? ali_crs_get_earth (crs) : NULL;

  if (earth == NULL)
    return (AliPoint){ NAN, NAN };
  place = ali_point_times (ali_transform_inverse (earth->projection, place), earth->degrees_per_unit);
  return (AliPoint){ remainder (place.x + earth->prime_meridian, 360), fabs (place.y) <= 90 ? place.y : NAN };
}

AliWhereabouts
ali_whereabouts_of (const AliCrs *crs, AliBox view)
{
  double metres = crs != NULL ? ali_crs_metres_per_unit (crs, 0) : 1;

  return (AliWhereabouts){ find_degrees (crs, ali_box_center (view)),
                           fmin (view.x1 - view.x0, view.y1 - view.y0) * metres / METRES_IN_A_DEGREE };
}

static void
free_info (gpointer data)
{
  AliCrsInfo *info = data;

  g_free (info->definition);
  g_free (info->code);
  g_free (info->name);
  g_free (info->area);
  g_free (info->unit);
  g_free (info);
}

GPtrArray *
ali_crs_infos_new (void)
{
  return g_ptr_array_new_with_free_func (free_info);
}

static char *
dup_valid (const char *text)
{
  return text != NULL ? g_utf8_make_valid (text, -1) : NULL;
}

/* Needs the mutex. */
static void
describe (GPtrArray *infos, const char *definition)
{
  g_autoptr (PJ) crs = NULL, horizontal = NULL, axes = NULL;
  const char *area = NULL, *unit = NULL;
  g_autofree char *code = NULL, *name = NULL;

  crs = ali_proj_read_crs (get_context (), definition);
  if (crs == NULL)
    return;
  if (proj_get_id_auth_name (crs, 0) != NULL)
    code = g_strconcat (proj_get_id_auth_name (crs, 0), ":", proj_get_id_code (crs, 0), NULL);
  name = ali_proj_dup_name (get_context (), crs);
  for (guint i = 0; i < infos->len; i++)
    {
      const AliCrsInfo *known = infos->pdata[i];

      if (g_strcmp0 (known->code, code) == 0 && g_str_equal (known->name, name))
        return;
    }
  horizontal = ali_proj_get_horizontal (get_context (), crs);
  axes = proj_crs_get_coordinate_system (get_context (), horizontal);
  if (axes != NULL)
    proj_cs_get_axis_info (get_context (), axes, 0, NULL, NULL, NULL, NULL, &unit, NULL, NULL);
  proj_get_area_of_use (get_context (), crs, NULL, NULL, NULL, NULL, &area);
  g_ptr_array_add (infos, g_memdup2 (&(AliCrsInfo){ g_strdup (definition), dup_valid (code), g_steal_pointer (&name),
                                                    dup_valid (area), dup_valid (unit) },
                                     sizeof (AliCrsInfo)));
}

void
ali_catalog_describe (GPtrArray *infos, const char *definition)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);

  describe (infos, definition);
}

static gboolean
covers (const Entry *entry, AliPoint place)
{
  return ali_box_contains (entry->box, ali_box_around (place, 0)) ||
         ali_box_contains (entry->box, ali_box_around ((AliPoint){ place.x + 360, place.y }, 0));
}

static double
get_area (const Entry *entry)
{
  return (entry->box.x1 - entry->box.x0) * (entry->box.y1 - entry->box.y0);
}

/* Within a tier, a short name has less that was not asked for. */
static int
compare_matches (gconstpointer a, gconstpointer b)
{
  const Match *first = a, *second = b;

  return first->tier != second->tier ? first->tier - second->tier
                                     : (int) strlen (first->entry->name) - (int) strlen (second->entry->name);
}

static void
describe_best (GPtrArray *infos, GArray *matches, guint limit)
{
  g_array_sort (matches, compare_matches);
  for (guint i = 0; i < matches->len && infos->len < limit; i++)
    describe (infos, g_array_index (matches, Match, i).entry->code);
}

/* Lower is better, and negative no match. */
static int
rate (const Entry *entry, char **words, AliWhereabouts where)
{
  gboolean needs_area = FALSE;

  for (; *words != NULL; words++)
    if (strstr (entry->name, *words) == NULL)
      {
        if (strstr (entry->area, *words) == NULL)
          return -1;
        needs_area = TRUE;
      }
  return 8 * needs_area + 4 * !entry->is_epsg + 2 * !covers (entry, where.center) + !entry->is_current;
}

void
ali_catalog_search (GPtrArray *infos, const char *text, AliWhereabouts where, guint limit)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autoptr (GStringChunk) texts = g_string_chunk_new (1);
  g_autofree char *stripped = g_strstrip (g_utf8_make_valid (text, -1));
  g_autofree char *definition = g_strconcat (g_ascii_isdigit (stripped[0]) ? "EPSG:" : "", stripped, NULL);
  g_auto (GStrv) words = g_strsplit_set (keep_folded (texts, stripped), " \t,", -1);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  const GArray *entries;

  limit += infos->len;
  describe (infos, definition);
  if (strpbrk (stripped, "=[") != NULL)
    return;
  entries = get_entries ();
  for (guint i = 0; i < entries->len; i++)
    {
      Match match = { &g_array_index (entries, Entry, i) };

      match.tier = rate (match.entry, words, where);
      if (match.tier >= 0)
        g_array_append_val (matches, match);
    }
  describe_best (infos, matches, limit);
}

void
ali_catalog_suggest_local (GPtrArray *infos, AliWhereabouts where)
{
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autoptr (GArray) matches = g_array_new (FALSE, FALSE, sizeof (Match));
  const GArray *entries = ali_point_is_finite (where.center) ? get_entries () : NULL;
  guint limit = infos->len + MAX_LOCAL_SUGGESTIONS;

  if (entries == NULL)
    return;
  if (where.span <= ZONE_WIDTH && fabs (where.center.y) <= LAST_ZONE_LATITUDE)
    {
      g_autofree char *zone = g_strdup_printf ("EPSG:%d", (where.center.y < 0 ? 32701 : 32601) +
                                                              (int) ((where.center.x + 180) / ZONE_WIDTH) % 60);

      describe (infos, zone);
    }
  for (guint i = 0; i < entries->len; i++)
    {
      const Entry *entry = &g_array_index (entries, Entry, i);

      /* Areas that are within a factor of two share a tier. */
      if (entry->is_epsg && entry->is_projected && covers (entry, where.center) &&
          get_area (entry) >= where.span * where.span / 4 && get_area (entry) <= LARGEST_LOCAL_AREA)
        g_array_append_vals (
            matches, &(Match){ entry, ilogb (get_area (entry) + 1) + (entry->is_current ? 0 : OLD_DATUM_TIERS) }, 1);
    }
  describe_best (infos, matches, limit);
}

void
ali_catalog_suggest_global (GPtrArray *infos)
{
  static const char *const codes[] = { "EPSG:4326",  "EPSG:3857", "EPSG:8857", "EPSG:8859",
                                       "ESRI:54030", "EPSG:3413", "EPSG:3031" };

  for (gsize i = 0; i < G_N_ELEMENTS (codes); i++)
    ali_catalog_describe (infos, codes[i]);
}

static const char *
find_missing_grid (const PJ *operation)
{
  for (int i = 0; i < proj_coordoperation_get_grid_used_count (get_context (), operation); i++)
    {
      const char *name = NULL;
      int is_available = TRUE;

      proj_coordoperation_get_grid_used (get_context (), operation, i, &name, NULL, NULL, NULL, NULL, NULL,
                                         &is_available);
      if (!is_available)
        return g_intern_string (name);
    }
  return NULL;
}

/* Looks among all operations for the place, whether or not they can run. */
static void
find_better_grid (AliShift *shift, const PJ *source, const PJ *target, AliPoint degrees)
{
  PJ_CONTEXT *context = get_context ();
  g_autoptr (PJ_OPERATION_FACTORY_CONTEXT) factory = proj_create_operation_factory_context (context, NULL);
  AliBox box = ali_box_intersection (ali_box_around (degrees, 1e-3), (AliBox){ -180, -90, 180, 90 });
  g_autoptr (PJ_OBJ_LIST) operations = NULL;
  double best = shift->is_ballpark ? INFINITY : shift->accuracy;

  proj_operation_factory_context_set_grid_availability_use (context, factory, PROJ_GRID_AVAILABILITY_IGNORED);
  proj_operation_factory_context_set_spatial_criterion (context, factory, PROJ_SPATIAL_CRITERION_PARTIAL_INTERSECTION);
  proj_operation_factory_context_set_area_of_interest (context, factory, box.x0, box.y0, box.x1, box.y1);
  operations = proj_create_operations (context, source, target, factory);
  for (int i = 0; operations != NULL && i < proj_list_get_count (operations); i++)
    {
      g_autoptr (PJ) operation = proj_list_get (context, operations, i);
      double accuracy = proj_coordoperation_get_accuracy (context, operation);
      const char *grid = accuracy >= 0 && accuracy < best ? find_missing_grid (operation) : NULL;

      if (grid != NULL)
        {
          shift->missing_grid = grid;
          shift->grid_accuracy = best = accuracy;
        }
    }
}

/* Heights are not converted, so a vertical system has no say. */
static PJ *
read_flat_crs (const AliCrs *crs)
{
  g_autoptr (PJ) whole = proj_create (get_context (), ali_crs_get_wkt (crs));

  return proj_get_type (whole) == PJ_TYPE_COMPOUND_CRS ? proj_crs_get_sub_crs (get_context (), whole, 0)
                                                       : g_steal_pointer (&whole);
}

AliShift
ali_catalog_find_shift (const AliCrs *source, const AliCrs *target, AliPoint place)
{
  AliPoint degrees = find_degrees (source, place);
  [[maybe_unused]] g_autoptr (GMutexLocker) locker = g_mutex_locker_new (&mutex);
  g_autoptr (PJ) from = read_flat_crs (source), to = read_flat_crs (target);
  g_autoptr (PJ) official = proj_create_crs_to_crs_from_pj (get_context (), from, to, NULL, NULL);
  g_autoptr (PJ) choice = official != NULL ? proj_normalize_for_visualization (get_context (), official) : NULL;
  g_autoptr (PJ) used = NULL;
  AliShift shift = { .accuracy = -1 };

  if (choice == NULL)
    return shift;
  proj_trans (choice, PJ_FWD, proj_coord (place.x, place.y, 0, HUGE_VAL));
  /* Turning the axes loses the accuracy of a lone operation. */
  used = proj_get_type (official) != PJ_TYPE_UNKNOWN ? g_steal_pointer (&official)
                                                     : proj_trans_get_last_used_operation (choice);
  if (used == NULL)
    return shift;
  shift.is_ballpark = proj_coordoperation_has_ballpark_transformation (get_context (), used);
  shift.accuracy = proj_coordoperation_get_accuracy (get_context (), used);
  if (shift.accuracy != 0 && ali_point_is_finite (degrees))
    find_better_grid (&shift, from, to, degrees);
  return shift;
}

char *
ali_shift_describe (const AliShift *self)
{
  if (self->is_ballpark && self->missing_grid != NULL)
    return g_strdup_printf (_ ("May be off by 100 m or more. With the grid %s it would be within %g m."),
                            self->missing_grid, self->grid_accuracy);
  if (self->is_ballpark)
    return g_strdup (_ ("May be off by 100 m or more: no shift to the map’s datum is known."));
  if (self->missing_grid != NULL)
    return g_strdup_printf (_ ("Placed to within %g m. With the grid %s it would be %g m."), self->accuracy,
                            self->missing_grid, self->grid_accuracy);
  return NULL;
}
