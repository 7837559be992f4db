#include "map/ali-restyle.h"

#include "map/ali-cloud-layer.h"
#include "map/ali-feature-layer-private.h"
#include "map/ali-job.h"

#define REQUESTED_FILTER "ali-requested-filter"

typedef struct
{
  AliStyleRequest request;
  AliStyle *style;
} Styling;

typedef struct
{
  char *condition;
  AliExpression *filter;
  AliBitset *matches;
} Filtering;

static gboolean
make_style (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  Styling *styling = data;

  styling->style = ali_style_new (&styling->request, ali_feature_layer_get_table (layer),
                                  ali_feature_layer_get_present (layer), error);
  return styling->style != NULL && ali_progress_update (progress, 1, 1, error);
}

static void
take_style (AliFeatureLayer *layer, gpointer data)
{
  ali_feature_layer_take_style (layer, g_steal_pointer (&((Styling *) data)->style));
}

static void
free_styling (gpointer data)
{
  g_autofree Styling *styling = data;

  ali_style_request_clear (&styling->request);
  g_clear_pointer (&styling->style, ali_style_unref);
}

static gboolean
needs_job (AliFeatureLayer *layer)
{
  return ALI_IS_CLOUD_LAYER (layer) && ali_layer_check_loaded (ALI_LAYER (layer), NULL);
}

gboolean
ali_request_style (AliFeatureLayer *layer, const AliStyleRequest *request, GError **error)
{
  static const AliJobClass klass = { make_style, take_style, free_styling, TRUE };

  if (!needs_job (layer))
    return ali_feature_layer_set_style (layer, request, error);
  return ali_job_run (layer, &klass, g_memdup2 (&(Styling){ ali_style_request_copy (request) }, sizeof (Styling)),
                      error);
}

static gboolean
make_filter (AliFeatureLayer *layer, gpointer data, AliProgress *progress, GError **error)
{
  Filtering *filtering = data;

  if (filtering->condition == NULL)
    return TRUE;
  filtering->filter = ali_expression_new_condition (filtering->condition, ali_feature_layer_get_table (layer), error);
  if (filtering->filter != NULL)
    filtering->matches =
        ali_match_with_progress (filtering->filter, ali_feature_layer_get_n_rows (layer), progress, error);
  return filtering->matches != NULL;
}

static void
take_filter (AliFeatureLayer *layer, gpointer data)
{
  Filtering *filtering = data;

  g_object_set_data (G_OBJECT (layer), REQUESTED_FILTER, NULL);
  ali_feature_layer_take_filter (layer, g_steal_pointer (&filtering->filter), g_steal_pointer (&filtering->matches));
}

static void
free_filtering (gpointer data)
{
  g_autofree Filtering *filtering = data;

  g_free (filtering->condition);
  g_clear_pointer (&filtering->filter, ali_expression_free);
  g_clear_pointer (&filtering->matches, ali_bitset_free);
}

gboolean
ali_request_filter (AliFeatureLayer *layer, const char *condition, GError **error)
{
  static const AliJobClass klass = { make_filter, take_filter, free_filtering, TRUE };

  if (!needs_job (layer))
    return ali_feature_layer_set_filter (layer, condition, error);
  if (!ali_job_run (layer, &klass, g_memdup2 (&(Filtering){ g_strdup (condition) }, sizeof (Filtering)), error))
    return FALSE;
  if (ali_layer_is_working (ALI_LAYER (layer)))
    g_object_set_data_full (G_OBJECT (layer), REQUESTED_FILTER, g_strdup (condition != NULL ? condition : ""), g_free);
  return TRUE;
}

const char *
ali_get_requested_filter (AliFeatureLayer *layer)
{
  const char *requested = g_object_get_data (G_OBJECT (layer), REQUESTED_FILTER);

  if (requested == NULL || !ali_layer_is_working (ALI_LAYER (layer)))
    return ali_feature_layer_get_filter (layer);
  return requested[0] != '\0' ? requested : NULL;
}
