#include "map/ali-cloud-layer.h"

#include <glib/gi18n.h>

#include "map/ali-cloud-writing.h"
#include "map/ali-feature-layer-private.h"

/* Indexing so few takes little longer than sampling them would. */
constexpr guint32 FEW_POINTS = 1500000;
constexpr guint32 FEW_PACKED_POINTS = 500000;

/* About this many points tell where the ground is. */
constexpr guint32 GROUND_SAMPLE = 600000;

struct _AliCloudLayer
{
  AliFeatureLayer parent_instance;

  GPtrArray *sources; /* until they are read */
  AliCloudIndex *index;
  AliCloudUnsaved *unsaved;
  double metres_per_z;
  AliCloudLook look;
  AliStyle *first_style; /* chosen from the sample */
};

G_DEFINE_FINAL_TYPE (AliCloudLayer, ali_cloud_layer, ALI_TYPE_FEATURE_LAYER)

static gboolean
is_small (const AliCloud *cloud)
{
  guint32 n_rows = ali_cloud_get_n_rows (cloud);

  return n_rows <= (ali_cloud_locate_unpacked (cloud, n_rows) > 0 ? FEW_PACKED_POINTS : FEW_POINTS);
}

static gpointer
read_first (AliLayer *layer, AliProgress *progress, GError **error)
{
  g_autoptr (AliCloud) cloud = ali_cloud_new (ALI_CLOUD_LAYER (layer)->sources, progress, error);
  AliCloudIndex *cached = cloud != NULL ? ali_cloud_index_load (cloud) : NULL;

  if (cloud == NULL || cached != NULL)
    return cached;
  return is_small (cloud) ? ali_cloud_index_build (cloud, NULL, progress, error)
                          : ali_cloud_index_sample (cloud, progress, error);
}

static AliBox
get_claimed_extent (const AliCloud *cloud)
{
  AliBox extent = ALI_BOX_EMPTY;

  for (guint i = 0; i < ali_cloud_count_files (cloud); i++)
    extent = ali_box_union (extent, ali_cloud_get_file (cloud, i)->extent);
  return extent;
}

/* Whether @claimed could be the extent of points of which some or all are in @found. */
static gboolean
is_plausible (AliBox claimed, AliBox found, double slack)
{
  return ali_box_contains (ali_box_grow (claimed, slack), found) &&
         ali_box_contains (ali_box_grow (found, ali_box_size (found) + slack), claimed);
}

static gboolean
claims_its_extent (const AliCloudIndex *index)
{
  return index->n_segments == 0 ||
         is_plausible (get_claimed_extent (index->cloud), index->bounds.box,
                       fabs (index->segments[0].scale[ALI_CLOUD_X]) + ali_box_size (index->bounds.box) / 1000);
}

static void
take_index (AliCloudLayer *self, AliCloudIndex *index)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (self);
  g_autoptr (AliCloudIndex) old = self->index;

  self->index = ali_cloud_index_ref (index);
  if (old == NULL || old->cloud != index->cloud)
    {
      guint32 n_rows = ali_cloud_get_n_rows (index->cloud);

      ali_feature_layer_set_rows (features, n_rows, g_new0 (AliIndex, 1));
      ali_feature_layer_set_table (features, ali_cloud_new_table (index->cloud));
    }
  if (index->n_leaves > 0)
    ali_column_set_range (ali_table_column (ali_feature_layer_get_table (features), ALI_CLOUD_Z), index->bounds.z0,
                          index->bounds.z1);
  ali_layer_set_extent (ALI_LAYER (self), index->is_sample && claims_its_extent (index)
                                              ? get_claimed_extent (index->cloud)
                                              : index->bounds.box);
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_GEOMETRY);
}

/* While there is only a sample, this has to be a style that reads no rows. */
static void
choose_style (AliCloudLayer *self)
{
  AliFeatureLayer *features = ALI_FEATURE_LAYER (self);
  AliStyleRequest request = { .kind = ALI_STYLE_RAMP, .expression = "z", .skips_extremes = !self->index->is_sample };

  if (self->first_style != NULL && self->first_style != ali_feature_layer_get_style (features))
    return;
  ali_cloud_layer_request_own_colors (self, &request);
  g_clear_pointer (&self->first_style, ali_style_unref);
  self->first_style =
      ali_style_new (&request, ali_feature_layer_get_table (features), ali_feature_layer_get_present (features), NULL);
  if (self->first_style != NULL)
    ali_feature_layer_take_style (features, ali_style_ref (self->first_style));
}

typedef struct
{
  AliCloudLayer *layer;
  AliCloudIndex *index;
} Preview;

static gboolean
show_preview (gpointer data)
{
  const Preview *preview = data;

  if (ali_layer_get_state (ALI_LAYER (preview->layer)) == ALI_LAYER_DRAWABLE)
    take_index (preview->layer, preview->index);
  return G_SOURCE_REMOVE;
}

static void
free_preview (gpointer data)
{
  g_autofree Preview *preview = data;

  g_object_unref (preview->layer);
  ali_cloud_index_unref (preview->index);
}

static void
send_preview (AliCloudIndex *index, gpointer layer)
{
  g_idle_add_full (G_PRIORITY_DEFAULT, show_preview,
                   g_memdup2 (&(Preview){ g_object_ref (layer), index }, sizeof (Preview)), free_preview);
}

static gpointer
read_all (AliLayer *layer, AliProgress *progress, GError **error)
{
  g_autoptr (AliCloudIndex) sample = ali_cloud_index_ref (ALI_CLOUD_LAYER (layer)->index);

  return ali_cloud_index_build (sample->cloud, &(AliCloudPreviews){ sample, send_preview, layer }, progress, error);
}

static void
install_all (AliLayer *layer, gpointer index)
{
  AliCloudLayer *self = ALI_CLOUD_LAYER (layer);

  take_index (self, index);
  choose_style (self);
  g_clear_pointer (&self->first_style, ali_style_unref);
  self->unsaved = ali_cloud_unsaved_new (self->index->cloud);
  ali_layer_set_state (layer, ALI_LAYER_READY);
  if (self->index->n_leaves == 0)
    ali_layer_warn (layer, _ ("“%s” has no points."), ali_layer_get_name (layer));
  else if (!claims_its_extent (index))
    ali_layer_warn (layer, _ ("The header of “%s” gives wrong bounds, so those of its points are used."),
                    ali_layer_get_name (layer));
}

static void
on_indexed (GObject *layer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GError) error = NULL;

  if (!ali_layer_load_finish (ALI_LAYER (layer), result, &error) &&
      !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ali_layer_warn (ALI_LAYER (layer), _ ("“%s” could not be read in full, so only a sample of it shows. %s"),
                    ali_layer_get_name (ALI_LAYER (layer)), error->message);
}

static void
install_first (AliLayer *layer, gpointer data)
{
  static const AliLoadStage whole_stage = { read_all, install_all, (GDestroyNotify) ali_cloud_index_unref };
  AliCloudLayer *self = ALI_CLOUD_LAYER (layer);
  AliCloudIndex *index = data;

  g_clear_pointer (&self->sources, g_ptr_array_unref);
  if (!index->is_sample)
    {
      install_all (layer, index);
      return;
    }
  take_index (self, index);
  choose_style (self);
  ali_layer_run_stage (layer, &whole_stage, on_indexed, NULL);
  ali_layer_set_state (layer, ALI_LAYER_DRAWABLE);
}

static gint64
get_fid (AliFeatureLayer *layer, guint32 row)
{
  const AliCloudUnsaved *unsaved = ((AliCloudLayer *) layer)->unsaved;

  return unsaved != NULL ? ali_cloud_unsaved_get_id (unsaved, row) : row;
}

static gboolean
find_fid (AliFeatureLayer *layer, gint64 fid, guint32 *row)
{
  const AliCloudUnsaved *unsaved = ALI_CLOUD_LAYER (layer)->unsaved;

  if (fid < 0 || fid >= ali_feature_layer_get_n_rows (layer))
    return FALSE;
  *row = unsaved != NULL ? ali_cloud_unsaved_find_id (unsaved, fid) : (guint32) fid;
  return TRUE;
}

static AliBox
get_box (AliFeatureLayer *layer, guint32 row)
{
  AliPoint position = ali_cloud_layer_get_position ((AliCloudLayer *) layer, row);

  return ali_point_is_finite (position) ? ali_box_around (position, 0) : ALI_BOX_EMPTY;
}

static void
get_outline (AliFeatureLayer *layer, guint32 row, AliOutline *outline)
{
  ali_outline_set_point (outline, ali_cloud_layer_get_position ((AliCloudLayer *) layer, row));
}

static AliHeights
get_heights (AliLayer *layer)
{
  const AliCloudIndex *index = ALI_CLOUD_LAYER (layer)->index;

  return index != NULL ? (AliHeights){ index->bounds.z0, index->bounds.z1 } : ALI_HEIGHTS_EMPTY;
}

static double
get_height_unit (AliLayer *layer)
{
  double stated = ALI_CLOUD_LAYER (layer)->metres_per_z;

  return stated > 0 ? stated : ali_crs_get_height_unit (ali_layer_get_crs (layer));
}

static void
sample_ground (AliLayer *layer, GArray *sample)
{
  const AliCloudIndex *index = ALI_CLOUD_LAYER (layer)->index;
  g_autofree AliCloudPoint *points = g_new (AliCloudPoint, ALI_CLOUD_LEAF_POINTS);

  for (guint32 i = 0; index != NULL && i < index->n_leaves; i++)
    {
      const double *scale = index->segments[index->leaves[i].segment].scale;
      const double *offset = index->segments[index->leaves[i].segment].offset;
      guint count = ali_cloud_index_read_leaf (index, &index->leaves[i], GROUND_SAMPLE / index->n_leaves + 1, points);
      guint first = sample->len;

      g_array_set_size (sample, first + count);
      for (guint j = 0; j < count; j++)
        g_array_index (sample, AliXyz, first + j) =
            (AliXyz){ points[j].steps[0] * scale[0] + offset[0], points[j].steps[1] * scale[1] + offset[1],
                      points[j].steps[2] * scale[2] + offset[2] };
    }
}

static void
ali_cloud_layer_finalize (GObject *object)
{
  AliCloudLayer *self = ALI_CLOUD_LAYER (object);

  g_clear_pointer (&self->sources, g_ptr_array_unref);
  g_clear_pointer (&self->index, ali_cloud_index_unref);
  g_clear_pointer (&self->unsaved, ali_cloud_unsaved_free);
  g_clear_pointer (&self->first_style, ali_style_unref);
  G_OBJECT_CLASS (ali_cloud_layer_parent_class)->finalize (object);
}

static void
ali_cloud_layer_class_init (AliCloudLayerClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_cloud_layer_finalize;
  ALI_LAYER_CLASS (klass)->kind = "cloud";
  ALI_LAYER_CLASS (klass)->first_stage =
      (AliLoadStage){ read_first, install_first, (GDestroyNotify) ali_cloud_index_unref };
  ALI_LAYER_CLASS (klass)->get_heights = get_heights;
  ALI_LAYER_CLASS (klass)->get_height_unit = get_height_unit;
  ALI_LAYER_CLASS (klass)->sample_ground = sample_ground;
  ALI_FEATURE_LAYER_CLASS (klass)->get_fid = get_fid;
  ALI_FEATURE_LAYER_CLASS (klass)->find_fid = find_fid;
  ALI_FEATURE_LAYER_CLASS (klass)->get_box = get_box;
  ALI_FEATURE_LAYER_CLASS (klass)->get_outline = get_outline;
  ALI_FEATURE_LAYER_CLASS (klass)->reads_boxes = TRUE;
  ali_cloud_layer_class_add_writing (ALI_FEATURE_LAYER_CLASS (klass));
}

static void
ali_cloud_layer_init (AliCloudLayer *self)
{
  self->look.size = 1;
}

AliLayer *
ali_cloud_layer_new (const AliLayerInfo *info, GPtrArray *sources, double metres_per_z)
{
  AliCloudLayer *self = ali_layer_new (ALI_TYPE_CLOUD_LAYER, info);

  self->sources = g_ptr_array_ref (sources);
  self->metres_per_z = metres_per_z;
  return ALI_LAYER (self);
}

AliCloud *
ali_cloud_layer_get_cloud (AliCloudLayer *self)
{
  return self->index != NULL ? self->index->cloud : NULL;
}

AliCloudIndex *
ali_cloud_layer_get_index (AliCloudLayer *self)
{
  return self->index;
}

AliPoint
ali_cloud_layer_get_position (AliCloudLayer *self, guint32 row)
{
  double position[ALI_CLOUD_N_AXES];

  ali_cloud_get_position (self->index->cloud, row, position);
  return (AliPoint){ position[ALI_CLOUD_X], position[ALI_CLOUD_Y] };
}

double
ali_cloud_layer_get_height (AliCloudLayer *self, guint32 row)
{
  double position[ALI_CLOUD_N_AXES];

  ali_cloud_get_position (self->index->cloud, row, position);
  return position[ALI_CLOUD_Z];
}

AliCloudLook
ali_cloud_layer_get_look (AliCloudLayer *self)
{
  return self->look;
}

void
ali_cloud_layer_set_look (AliCloudLayer *self, AliCloudLook look)
{
  self->look = look;
  ali_layer_announce_all (ALI_LAYER (self), ALI_CHANGED_APPEARANCE);
}

/* The painter needs the expression only once colours have been edited. Until then it has them from the index. */
gboolean
ali_cloud_layer_request_own_colors (AliCloudLayer *self, AliStyleRequest *request)
{
  guint32 brightest = 0;

  for (guint32 i = 0; self->index != NULL && i < self->index->n_segments; i++)
    brightest = MAX (brightest, self->index->segments[i].brightest);
  if (brightest > 0)
    *request = (AliStyleRequest){
      ALI_STYLE_RGB, .expression = brightest <= G_MAXUINT8
                                       ? "min(red, 255) * 65536 + min(green, 255) * 256 + min(blue, 255)"
                                       : "(red - red % 256) * 256 + green - green % 256 + (blue - blue % 256) / 256"
    };
  return brightest > 0;
}

void
ali_cloud_layer_swap_patch (AliCloudLayer *self, AliCloudPatch *patch)
{
  AliChange change = ALI_CHANGE_EVERYWHERE (ALI_CHANGED_CELLS | ALI_CHANGED_STATUS);

  ali_cloud_swap_patch (self->index->cloud, patch);
  ali_cloud_unsaved_note_patch (self->unsaved, patch);
  ali_feature_layer_get_filing (ALI_FEATURE_LAYER (self))->exported = FALSE;
  ali_cloud_patch_get_range (patch, &change.first_row, &change.end_row);
  if (change.first_row < change.end_row)
    ali_feature_layer_follow_cells (ALI_FEATURE_LAYER (self), change);
}

void
ali_cloud_layer_toggle_rows (AliCloudLayer *self, const AliBitset *rows)
{
  guint32 first = ali_bitset_next (rows, 0);

  ali_cloud_unsaved_note_rows (self->unsaved, rows);
  ali_feature_layer_get_filing (ALI_FEATURE_LAYER (self))->exported = FALSE;
  ali_feature_layer_toggle_set (ALI_FEATURE_LAYER (self), rows);
  if (first < rows->size && ali_bitset_has (self->unsaved->gone, first) &&
      ali_bitset_has (self->unsaved->toggled, first))
    ali_layer_warn (ALI_LAYER (self),
                    _ ("The points that are back are no longer in the file. Until you save, a crash would lose them."));
}

gboolean
ali_cloud_layer_is_edited (AliCloudLayer *self)
{
  const AliBitset *present = ali_feature_layer_get_present (ALI_FEATURE_LAYER (self));

  for (guint i = 0; self->index != NULL && i < ali_cloud_count_columns (self->index->cloud); i++)
    if (ali_cloud_patch_get_count (ali_cloud_get_overlay (self->index->cloud, i)) > 0)
      return TRUE;
  return present->count < present->size;
}

AliCloudUnsaved *
ali_cloud_layer_get_unsaved (AliCloudLayer *self)
{
  return self->unsaved;
}

void
ali_cloud_layer_note_save (AliCloudLayer *self, guint n_files)
{
  gboolean renumbers = self->unsaved->toggled->count > 0;

  ali_cloud_unsaved_note_save (self->unsaved, n_files);
  if (renumbers)
    ali_feature_layer_follow_cells (ALI_FEATURE_LAYER (self),
                                    (AliChange){ ALI_CHANGED_CELLS, 0, self->unsaved->gone->size, ALI_BOX_EVERYWHERE });
}
