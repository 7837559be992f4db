#include "map/ali-cloud-layer.h"

#include "map/ali-feature-layer-private.h"
#include "table/ali-statistics.h"

constexpr int CHUNK_POINTS = 16384;
enum
{
  X,
  Y,
  Z
};

struct _AliCloudLayer
{
  AliFeatureLayer parent_instance;

  AliCloudSource *source;
  const AliColumn *axes[3];
  const char *own_colors; /* an expression */
};

G_DEFINE_FINAL_TYPE (AliCloudLayer, ali_cloud_layer, ALI_TYPE_FEATURE_LAYER)

typedef struct
{
  AliTable *table;
  guint32 n_points;
  AliIndex *index;
  const char *own_colors;
} Points;

static void
points_free (gpointer data)
{
  Points *points = data;

  g_clear_pointer (&points->table, ali_table_free);
  g_clear_pointer (&points->index, ali_index_free);
  g_free (points);
}

static AliPoint
position_in (const AliColumn *x, const AliColumn *y, guint32 row)
{
  return (AliPoint){ ali_column_get (x, row).as.real, ali_column_get (y, row).as.real };
}

static AliBox
box_in_table (gconstpointer table, guint32 row)
{
  return ali_box_around (position_in (ali_table_column (table, X), ali_table_column (table, Y), row), 0);
}

/* LAS asks for 16-bit colours, but many surveys store 8-bit ones in the same fields, and some store only zeros. */
static const char *
find_own_colors (const Points *points)
{
  g_autoptr (AliBitset) all = ali_bitset_new_full (points->n_points);
  g_autoptr (AliExpression) sum = ali_expression_new ("red + green + blue", points->table, NULL);
  double least, greatest;

  if (sum == NULL || !ali_statistics_range (sum, all, &least, &greatest) || greatest == 0)
    return NULL;
  return greatest <= 3 * 255 ? "red * 65536 + green * 256 + blue"
                             : "floor(red / 256) * 65536 + floor(green / 256) * 256 + floor(blue / 256)";
}

static gpointer
read_points (AliLayer *layer, AliProgress *progress, GError **error)
{
  AliCloudSource *source = ALI_CLOUD_LAYER (layer)->source;
  Points points = { 0 };

  points.table = ALI_CLOUD_SOURCE_GET_IFACE (source)->read_points (source, &points.n_points, progress, error);
  if (points.table == NULL)
    return NULL;
  points.index = ali_index_new_in_order (points.n_points, CHUNK_POINTS, box_in_table, points.table);
  points.own_colors = find_own_colors (&points);
  return g_memdup2 (&points, sizeof points);
}

static void
install_points (AliLayer *layer, gpointer data)
{
  AliCloudLayer *self = ALI_CLOUD_LAYER (layer);
  AliFeatureLayer *features = ALI_FEATURE_LAYER (layer);
  Points *points = data;
  AliStyleRequest request = { .kind = ALI_STYLE_RAMP, .expression = "z" };

  for (guint axis = X; axis <= Z; axis++)
    self->axes[axis] = ali_table_column (points->table, axis);
  self->own_colors = points->own_colors;
  ali_feature_layer_set_table (features, g_steal_pointer (&points->table));
  ali_feature_layer_set_rows (features, points->n_points, g_steal_pointer (&points->index));
  ali_layer_set_state (layer, ALI_LAYER_READY);

  ali_cloud_layer_request_own_colors (self, &request);
  ali_feature_layer_set_style (features, &request, NULL);
}

static gint64
get_fid (AliFeatureLayer *layer, guint32 row)
{
  return row;
}

static gboolean
find_fid (AliFeatureLayer *layer, gint64 fid, guint32 *row)
{
  *row = (guint32) fid;
  return fid >= 0 && fid < ali_feature_layer_get_n_rows (layer);
}

static AliBox
get_box (AliFeatureLayer *layer, guint32 row)
{
  return ali_box_around (ali_cloud_layer_get_position ((AliCloudLayer *) layer, row), 0);
}

static void
get_outline (AliFeatureLayer *layer, guint32 row, AliOutline *outline)
{
  ali_outline_set_point (outline, ali_cloud_layer_get_position ((AliCloudLayer *) layer, row));
}

static void
ali_cloud_layer_finalize (GObject *object)
{
  g_object_unref (ALI_CLOUD_LAYER (object)->source);
  G_OBJECT_CLASS (ali_cloud_layer_parent_class)->finalize (object);
}

static void
ali_cloud_layer_class_init (AliCloudLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_cloud_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "cloud";
  ALI_LAYER_CLASS (klass)->first_stage = (AliLoadStage){ read_points, install_points, points_free };
  ALI_FEATURE_LAYER_CLASS (klass)->get_fid = get_fid;
  ALI_FEATURE_LAYER_CLASS (klass)->find_fid = find_fid;
  ALI_FEATURE_LAYER_CLASS (klass)->get_box = get_box;
  ALI_FEATURE_LAYER_CLASS (klass)->get_outline = get_outline;
}

static void
ali_cloud_layer_init (AliCloudLayer *self)
{
}

AliLayer *
ali_cloud_layer_new (const AliLayerInfo *info, AliCloudSource *source)
{
  AliCloudLayer *self = ali_layer_new (ALI_TYPE_CLOUD_LAYER, info);

  self->source = g_object_ref (source);
  return ALI_LAYER (self);
}

AliPoint
ali_cloud_layer_get_position (AliCloudLayer *self, guint32 row)
{
  return position_in (self->axes[X], self->axes[Y], row);
}

double
ali_cloud_layer_get_height (AliCloudLayer *self, guint32 row)
{
  return ali_column_get (self->axes[Z], row).as.real;
}

double
ali_cloud_layer_get_spacing (AliCloudLayer *self)
{
  AliBox extent = ali_layer_get_extent (ALI_LAYER (self));
  guint32 n_points = ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (self));

  return n_points > 0 ? sqrt ((extent.x1 - extent.x0) * (extent.y1 - extent.y0) / n_points) : 0;
}

gboolean
ali_cloud_layer_request_own_colors (AliCloudLayer *self, AliStyleRequest *request)
{
  if (self->own_colors != NULL)
    *request = (AliStyleRequest){ .kind = ALI_STYLE_RGB, .expression = self->own_colors };
  return self->own_colors != NULL;
}
