#include "edit/ali-analysis.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-preview.h"
#include "geo/ali-geometry.h"
#include "geo/ali-join.h"
#include "geo/ali-overlay.h"
#include "map/ali-features.h"
#include "map/ali-query.h"
#include "map/ali-scratch.h"

constexpr guint32 NO_ROW = G_MAXUINT32;

constexpr int MAX_REHEARSED_BYTES = 1 << 20; /* of each layer */

typedef struct
{
  AliAnalysisKind kind;
  AliFeatures *input, *other;
  const AliColumn *field;
  double distance;
  AliShapeType type;

  /* While it runs. */
  AliJoin *join;
  AliGeometryStore *store;
  AliTable *table;
} Work;

static void
free_work (gpointer data)
{
  Work *work = data;

  ali_features_unref (work->input);
  g_clear_pointer (&work->other, ali_features_unref);
  g_free (work);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (Work, free_work)

static gboolean
add_geometry (Work *work, const AliShape *shape, GError **error)
{
  AliExtras lost = 0;
  g_autoptr (AliShape) conformed =
      ali_shape_is_empty (shape) ? NULL : ali_shape_conform (shape, &work->type, &lost, error);
  g_autoptr (GBytes) wkb = conformed != NULL ? ali_shape_encode (conformed) : g_bytes_new (NULL, 0);
  guint32 count = ali_geometry_store_get_count (work->store);

  if (conformed == NULL && !ali_shape_is_empty (shape))
    return FALSE;
  if (count == ALI_MAX_ROWS)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A layer can have at most %u features."), ALI_MAX_ROWS);
  return ali_geometry_store_append (work->store, count + 1, ali_wkb_from_bytes (wkb));
}

/* Fills the columns from @first on, and returns the next. */
static guint
add_cells (Work *work, guint first, const AliTable *table, guint32 row)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_column_append (ali_table_column (work->table, first + i),
                       row != NO_ROW ? ali_column_get (ali_table_column (table, i), row) : ALI_NULL);
  return first + ali_table_n_columns (table);
}

static AliWkb
get_input (const Work *work, guint32 row)
{
  return ali_geometry_store_get (work->input->store, row);
}

static AliShape *
intersect (Work *work, guint32 row, const AliShape *shape, guint32 other, AliFamily family, GError **error)
{
  if (ali_join_covers (work->join, other, get_input (work, row)))
    return ali_shape_wrap (ALI_SHAPE_COLLECTION, ali_shape_copy (shape));
  return ali_join_intersect (work->join, other, shape, family, error);
}

static gboolean
clip_row (Work *work, guint32 row, const AliShape *shape, GError **error)
{
  g_autoptr (GArray) others = ali_join_find (work->join, get_input (work, row), 0, ALI_MEET_ANYHOW);
  g_autoptr (AliShape) pieces = ali_shape_new (ALI_SHAPE_COLLECTION), united = NULL;
  guint n_cutters = 0;

  for (guint i = 0; i < others->len; i++)
    {
      g_autoptr (AliShape) piece =
          intersect (work, row, shape, g_array_index (others, guint32, i), ali_shape_get_family (shape), error);

      if (piece == NULL)
        return FALSE;
      n_cutters += !ali_shape_is_empty (piece);
      ali_shape_gather (pieces, piece, ALI_FAMILY_MIXED);
    }
  if (n_cutters == 0)
    return TRUE;
  united = n_cutters > 1 ? ali_shape_unite (pieces, error) : g_steal_pointer (&pieces);
  add_cells (work, 0, work->input->table, row);
  return united != NULL && add_geometry (work, united, error);
}

static AliFamily
get_common_family (const Work *work, const AliShape *shape, guint32 other)
{
  AliWkb wkb = ali_geometry_store_get (work->other->store, other);

  return MIN (ali_shape_get_family (shape), ali_shape_kind_get_family (ali_wkb_get_code (wkb) % 1000));
}

static gboolean
intersect_row (Work *work, guint32 row, const AliShape *shape, GError **error)
{
  g_autoptr (GArray) others = ali_join_find (work->join, get_input (work, row), 0, ALI_MEET_ANYHOW);

  for (guint i = 0; i < others->len; i++)
    {
      guint32 other = g_array_index (others, guint32, i);
      g_autoptr (AliShape) piece = intersect (work, row, shape, other, get_common_family (work, shape, other), error);

      if (piece == NULL || (!ali_shape_is_empty (piece) && !add_geometry (work, piece, error)))
        return FALSE;
      if (!ali_shape_is_empty (piece))
        add_cells (work, add_cells (work, 0, work->input->table, row), work->other->table, other);
    }
  return TRUE;
}

/* Polygons that only share a border do not match. A point on one does. */
static gboolean
join_row (Work *work, guint32 row, const AliShape *shape, GError **error)
{
  gboolean both_areas = ali_shape_get_family (shape) == ALI_FAMILY_AREAS &&
                        (ali_geometry_store_get_traits (work->other->store) & ~ALI_WKB_CURVES) == ALI_WKB_AREAS;
  g_autoptr (GArray) others =
      ali_join_find (work->join, get_input (work, row), 0, both_areas ? ALI_MEET_INSIDE : ALI_MEET_ANYHOW);
  guint32 best = others->len > 0 ? g_array_index (others, guint32, 0) : NO_ROW;
  double greatest = 0;

  for (guint i = 0; others->len > 1 && i < others->len; i++)
    {
      guint32 other = g_array_index (others, guint32, i);
      AliFamily family = get_common_family (work, shape, other);
      g_autoptr (AliShape) piece = family != ALI_FAMILY_POINTS ? intersect (work, row, shape, other, family, error)
                                                               : ali_shape_new (ALI_SHAPE_COLLECTION);
      double size = piece != NULL && !ali_shape_is_empty (piece) ? ali_shape_get_size (piece) : 0;

      if (piece == NULL)
        return FALSE;
      best = size > greatest ? other : best;
      greatest = MAX (greatest, size);
    }
  ali_column_append (ali_table_column (work->table, add_cells (work, add_cells (work, 0, work->input->table, row),
                                                               work->other->table, best)),
                     ALI_INTEGER (others->len));
  return add_geometry (work, shape, error);
}

static gboolean
buffer_row (Work *work, guint32 row, const AliShape *shape, GError **error)
{
  g_autoptr (AliShape) grown = ali_shape_buffer (shape, work->input->crs, work->distance, error);

  add_cells (work, 0, work->input->table, row);
  return grown != NULL && add_geometry (work, grown, error);
}

typedef struct
{
  AliValue value; /* first, as the key of the table of groups */
  guint32 count;
  AliShape *shapes;
} Group;

static void
free_group (gpointer group)
{
  ali_shape_free (((Group *) group)->shapes);
  g_free (group);
}

static gboolean
dissolve (Work *work, AliProgress *progress, GError **error)
{
  g_autoptr (GHashTable) by_value = ali_value_map_new ();
  g_autoptr (GPtrArray) groups = g_ptr_array_new_with_free_func (free_group);

  for (guint32 row = 0; row < ali_features_count (work->input); row++)
    {
      AliValue value = work->field != NULL ? ali_column_get (work->field, row) : ALI_NULL;
      Group *group = g_hash_table_lookup (by_value, &value);
      g_autoptr (AliShape) shape = ali_shape_decode (get_input (work, row));

      if (group == NULL)
        {
          group = g_memdup2 (&(Group){ value, 0, ali_shape_new (ALI_SHAPE_COLLECTION) }, sizeof (Group));
          g_ptr_array_add (groups, group);
          g_hash_table_add (by_value, group);
        }
      group->count++;
      ali_shape_gather (group->shapes, shape, ALI_FAMILY_MIXED);
    }
  for (guint i = 0; i < groups->len; i++)
    {
      const Group *group = g_ptr_array_index (groups, i);
      g_autoptr (AliShape) united =
          ali_progress_update (progress, i, groups->len, error) ? ali_shape_dissolve (group->shapes, error) : NULL;

      if (united == NULL || !add_geometry (work, united, error))
        return FALSE;
      if (work->field != NULL)
        ali_column_append (ali_table_column (work->table, 0), group->value);
      ali_column_append (ali_table_column (work->table, work->field != NULL), ALI_INTEGER (group->count));
    }
  return TRUE;
}

static const struct
{
  const char *ending; /* of the new layer's name, by which scripts find it in any language */
  gboolean (*run_row) (Work *work, guint32 row, const AliShape *shape, GError **error);
} kinds[] = {
  [ALI_ANALYSIS_CLIP] = { "clipped", clip_row },      [ALI_ANALYSIS_INTERSECT] = { "intersected", intersect_row },
  [ALI_ANALYSIS_JOIN] = { "joined", join_row },       [ALI_ANALYSIS_DISSOLVE] = { "dissolved" },
  [ALI_ANALYSIS_BUFFER] = { "buffered", buffer_row },
};

static gboolean
run (gpointer data, AliGeometryStore *store, AliTable *table, AliProgress *progress, GError **error)
{
  Work *work = data;
  g_autoptr (AliFeatures) other =
      work->other != NULL ? ali_features_reproject (work->other, work->input->crs, error) : NULL;
  g_autoptr (AliJoin) join = other != NULL ? ali_join_new (other->store) : NULL;

  work->join = join;
  work->store = store;
  work->table = table;
  if (work->other != NULL && other == NULL)
    return FALSE;
  if (work->kind == ALI_ANALYSIS_DISSOLVE)
    return dissolve (work, progress, error);
  for (guint32 row = 0; row < ali_features_count (work->input); row++)
    {
      g_autoptr (AliShape) shape = ali_shape_decode (get_input (work, row));

      if (!ali_progress_update (progress, row, ali_features_count (work->input), error))
        return FALSE;
      if (!kinds[work->kind].run_row (work, row, shape, error))
        {
          g_prefix_error (error, _ ("Feature %lld: "),
                          (long long) ali_geometry_store_get_fid (work->input->store, row));
          return FALSE;
        }
    }
  return TRUE;
}

static void
copy_fields (AliTable *fields, const AliTable *table)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_scratch_copy_field (fields, ali_table_field (table, i));
}

static AliTable *
list_fields (const Work *work)
{
  AliTable *fields = ali_table_new ();

  if (work->kind != ALI_ANALYSIS_DISSOLVE)
    copy_fields (fields, work->input->table);
  else if (work->field != NULL)
    ali_scratch_copy_field (fields, ali_column_get_field (work->field));
  if (work->kind == ALI_ANALYSIS_INTERSECT || work->kind == ALI_ANALYSIS_JOIN)
    copy_fields (fields, work->other->table);
  if (work->kind == ALI_ANALYSIS_DISSOLVE || work->kind == ALI_ANALYSIS_JOIN)
    ali_scratch_copy_field (fields,
                            &(AliField){ work->kind == ALI_ANALYSIS_JOIN ? "matches" : "count", ALI_FIELD_INTEGER });
  return fields;
}

static AliShapeType
choose_type (const AliAnalysis *analysis, const AliFeatures *input)
{
  AliFamily family =
      analysis->kind == ALI_ANALYSIS_BUFFER ? ALI_FAMILY_AREAS : ali_vector_layer_get_family (analysis->input);
  AliShapeType type = { ALI_SHAPE_ANY };
  gboolean all_points = analysis->kind != ALI_ANALYSIS_BUFFER && analysis->kind != ALI_ANALYSIS_DISSOLVE;

  if (analysis->kind == ALI_ANALYSIS_INTERSECT && analysis->other != NULL)
    family = MAX (family, ali_vector_layer_get_family (analysis->other)) == ALI_FAMILY_MIXED
                 ? ALI_FAMILY_MIXED
                 : MIN (family, ali_vector_layer_get_family (analysis->other));
  for (guint32 row = 0; row < ali_features_count (input); row++)
    {
      AliWkb wkb = ali_geometry_store_get (input->store, row);

      type.ordinates |= wkb.size > 0 ? ali_wkb_get_code (wkb) / 1000 : 0;
      all_points &= wkb.size == 0 || ali_wkb_get_code (wkb) % 1000 == ALI_SHAPE_POINT;
    }
  if (family != ALI_FAMILY_MIXED &&
      !(analysis->kind == ALI_ANALYSIS_JOIN && ali_geometry_store_get_traits (input->store) & ALI_WKB_CURVES))
    type.kind = all_points && family == ALI_FAMILY_POINTS ? ALI_SHAPE_POINT : ali_family_get_multi_kind (family);
  return type;
}

gboolean
ali_analysis_loses_arcs (const AliAnalysis *analysis)
{
  const AliGeometryStore *store = ali_vector_layer_get_store (analysis->input);

  if (analysis->kind != ALI_ANALYSIS_JOIN && ali_geometry_store_get_traits (store) & ALI_WKB_CURVES)
    ALI_BITSET_FOREACH (row, ali_query_selected_or_shown (ALI_FEATURE_LAYER (analysis->input)))
      if (ali_geometry_has_arcs (ali_geometry_store_get (store, row)))
        return TRUE;
  return FALSE;
}

static gboolean
check_input (AliVectorLayer *layer, GError **error)
{
  if (ali_vector_layer_get_shape_type (layer)->is_tabular)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” is a table without geometry."),
                     ali_layer_get_name (ALI_LAYER (layer)));
  return ali_layer_check_loaded (ALI_LAYER (layer), error);
}

static Work *
work_new (const AliAnalysis *analysis, GError **error)
{
  g_autoptr (Work) work = NULL;

  if (!check_input (analysis->input, error) || (analysis->other != NULL && !check_input (analysis->other, error)))
    return NULL;
  if (analysis->kind == ALI_ANALYSIS_CLIP && ali_vector_layer_get_family (analysis->other) != ALI_FAMILY_AREAS)
    return ali_fail_null (error, ALI_ERROR_REFUSED,
                          _ ("It takes polygons to clip with, and “%s” has other geometries."),
                          ali_layer_get_name (ALI_LAYER (analysis->other)));
  if (analysis->kind == ALI_ANALYSIS_BUFFER && analysis->distance <= 0 &&
      ali_vector_layer_get_family (analysis->input) < ALI_FAMILY_AREAS)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("Around points and lines, the distance has to be more than 0."));
  work = g_new (Work, 1);
  *work = (Work){ .kind = analysis->kind,
                  .input = ali_features_new_from_layer (
                      analysis->input, ali_query_selected_or_shown (ALI_FEATURE_LAYER (analysis->input))),
                  .distance = analysis->distance };
  if (analysis->other != NULL)
    work->other = ali_features_new_from_layer (analysis->other,
                                               ali_feature_layer_get_shown (ALI_FEATURE_LAYER (analysis->other)));
  work->field = analysis->field != NULL ? ali_table_find (work->input->table, analysis->field, error) : NULL;
  if (analysis->field != NULL && work->field == NULL)
    return NULL;
  work->type = choose_type (analysis, work->input);
  return g_steal_pointer (&work);
}

AliLayer *
ali_analysis_layer_new (const AliAnalysis *analysis, GError **error)
{
  g_autofree char *name =
      g_strdup_printf ("%s %s", ali_layer_get_name (ALI_LAYER (analysis->input)), kinds[analysis->kind].ending);
  Work *work = work_new (analysis, error);

  return work != NULL ? ali_scratch_layer_new (name, ali_layer_get_crs (ALI_LAYER (analysis->input)),
                                               &(AliVectorInfo){ list_fields (work), work->type },
                                               &(AliFilling){ run, work, free_work })
                      : NULL;
}

static gboolean
is_small (AliVectorLayer *layer, const AliBitset *rows)
{
  return ali_rows_fit (layer, rows, MAX_REHEARSED_BYTES);
}

AliGeometryStore *
ali_analysis_rehearse (const AliAnalysis *analysis, GError **error)
{
  AliVectorLayer *other = analysis->other;
  gboolean is_quick = is_small (analysis->input, ali_query_selected_or_shown (ALI_FEATURE_LAYER (analysis->input))) &&
                      (other == NULL || (check_input (other, error) &&
                                         is_small (other, ali_feature_layer_get_shown (ALI_FEATURE_LAYER (other)))));
  g_autoptr (Work) work = is_quick ? work_new (analysis, error) : NULL;
  g_autoptr (AliTable) table = work != NULL ? list_fields (work) : NULL;
  g_autoptr (AliGeometryStore) store = ali_geometry_store_new ();

  return work != NULL && run (work, store, table, &(AliProgress){ 0 }, error) ? g_steal_pointer (&store) : NULL;
}
