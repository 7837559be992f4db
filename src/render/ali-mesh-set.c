#include "render/ali-mesh-set.h"

#include "base/ali-parallel.h"

/* In pixels. A float places a vertex this far from its origin to within a hundredth of one. */
constexpr double MAX_MESH_SIZE = 131072.0;
constexpr double MAX_FIT_ERROR = 0.25;

/* A tilted view has no edge, so its windows are this many times that size. What is farther lies on the horizon. */
constexpr double TILTED_WINDOW = 4.0;

/* Meshes are built this many points or features at a time, which bounds the memory in flight. */
constexpr int BATCH_ROWS = 1 << 17;

typedef struct
{
  AliMesh *mesh;
  gboolean outdated; /* but better than none, until there is time for the new one */
  AliFit fit;
  guint32 revision;
} Entry;

struct _AliMeshSet
{
  AliFeatureLayer *layer;
  AliArena *arena;
  Entry *entries; /* by chunk */
  guint32 n_entries;
};

AliMeshSet *
ali_mesh_set_new (AliFeatureLayer *layer, AliArena *arena)
{
  return g_memdup2 (&(AliMeshSet){ layer, arena }, sizeof (AliMeshSet));
}

static void
drop_mesh (AliMeshSet *self, Entry *entry)
{
  if (entry->mesh != NULL)
    ali_arena_release (self->arena, entry->mesh->slot);
  g_clear_pointer (&entry->mesh, ali_mesh_free);
}

static void
drop_entries (AliMeshSet *self)
{
  for (guint32 i = 0; i < self->n_entries; i++)
    drop_mesh (self, &self->entries[i]);
  g_free (self->entries);
}

void
ali_mesh_set_free (AliMeshSet *self)
{
  drop_entries (self);
  g_free (self);
}

void
ali_mesh_set_follow (AliMeshSet *self, AliChanged what)
{
  const AliIndex *index = ali_feature_layer_get_index (self->layer);

  if (what & ALI_CHANGED_ROWS)
    {
      drop_entries (self);
      self->entries = NULL;
      self->n_entries = 0;
    }
  if (self->n_entries < index->n_chunks)
    {
      self->entries = g_renew (Entry, self->entries, index->n_chunks);
      memset (self->entries + self->n_entries, 0, (index->n_chunks - self->n_entries) * sizeof (Entry));
      self->n_entries = index->n_chunks;
    }
  for (guint32 i = 0; i < self->n_entries && what & (ALI_CHANGED_ROWS | ALI_CHANGED_PROJECTION | ALI_CHANGED_GEOMETRY);
       i++)
    {
      Entry *entry = &self->entries[i];
      gboolean edited = entry->revision != index->chunks[i].revision;

      if (what & ALI_CHANGED_PROJECTION && entry->mesh != NULL && (entry->mesh->projected || entry->mesh->is_measured))
        drop_mesh (self, entry);
      if (edited || what & (ALI_CHANGED_ROWS | ALI_CHANGED_PROJECTION))
        entry->fit = ali_transform_fit (ali_layer_get_transform (ALI_LAYER (self->layer)), index->chunks[i].box);
      entry->outdated |= edited;
      entry->revision = index->chunks[i].revision;
    }
}

/* A region of the view, and what it asks of meshes. */
typedef struct
{
  const AliScene *scene;
  AliBox pixels; /* whose features can show in it */
  AliBox area;   /* the same on the map or, in a tilted view, what a window has to hold */
  AliBox window; /* for a new mesh that has one */
} Outlook;

static Outlook
outlook_new (const AliScene *scene, AliRect region)
{
  const AliCamera *camera = scene->camera;
  AliBox pixels = ali_box_grow (ali_rect_to_box (region), scene->margin);
  AliBox view = ali_camera_get_extent (camera);
  double reach = MAX_MESH_SIZE * camera->pixel_size;

  if (scene->terrain != NULL)
    return (Outlook){ scene, pixels, ali_box_around (camera->center, reach),
                      ali_box_around (camera->center, TILTED_WINDOW * reach) };
  return (Outlook){ scene, pixels, ali_camera_box_to_map (camera, pixels),
                    ali_box_grow (view, ali_box_size (view) + (100 + scene->margin) * camera->pixel_size) };
}

/* Leaves the pixels of @sight out in a flat view. */
static gboolean
look_at (const Outlook *outlook, const Entry *entry, AliSight *sight)
{
  const AliScene *scene = outlook->scene;
  AliHeights heights;

  sight->pixel_size = scene->camera->pixel_size;
  if (ali_box_is_empty (entry->fit.bounds))
    return FALSE;
  if (scene->terrain == NULL)
    return ali_box_intersects (entry->fit.bounds, outlook->area);
  heights = ali_heights_union (scene->heights, ali_terrain_get_heights (scene->terrain, entry->fit.bounds));
  heights.high += scene->lift;
  return ali_camera_sees_box (scene->camera, entry->fit.bounds, heights, outlook->pixels, sight);
}

static AliMeshRequest
describe_need (const Entry *entry, const AliChunk *chunk, const Outlook *outlook, double pixel_size)
{
  const AliCamera *camera = outlook->scene->camera;
  double stretch = ali_affine_get_stretch (&entry->fit.affine);
  double rise = ali_heights_is_empty (outlook->scene->heights) ? 0 : camera->units_per_metre;

  if (!(ali_box_size (entry->fit.bounds) <= MAX_MESH_SIZE * pixel_size))
    return (AliMeshRequest){ TRUE, pixel_size, outlook->window, camera->center, rise };
  if (entry->fit.error > MAX_FIT_ERROR * pixel_size || stretch == 0 || rise > 0)
    return (AliMeshRequest){ TRUE, pixel_size, ALI_BOX_EVERYWHERE, ali_box_center (entry->fit.bounds), rise };
  return (AliMeshRequest){ FALSE, pixel_size / stretch, ALI_BOX_EVERYWHERE, ali_box_center (chunk->box) };
}

static gboolean
serves (const Entry *entry, const AliMeshRequest *need, const Outlook *outlook)
{
  const AliMesh *mesh = entry->mesh;
  AliBox area = outlook->area;

  if (mesh != NULL && need->measured && !mesh->is_measured)
    return FALSE;
  if (mesh != NULL && outlook->scene->is_moving && !entry->outdated && ali_box_contains (mesh->window, area))
    return (mesh->facets != NULL) == (need->units_per_metre > 0);
  return mesh != NULL && !entry->outdated && mesh->projected == need->projected &&
         (mesh->facets != NULL) == (need->units_per_metre > 0) && need->pixel_size >= mesh->finest * (1 - 1e-9) &&
         need->pixel_size <= mesh->coarsest && ali_box_contains (mesh->window, area) &&
         isfinite (mesh->window.x0) >= isfinite (need->window.x0);
}

typedef struct
{
  AliFeatureLayer *layer;
  const AliChunk *chunk;
  Entry *entry;
  AliMeshRequest request;
  gint64 deadline;
  AliMesh *built;
} Job;

static void
run_job (guint number, gpointer jobs)
{
  Job *job = (Job *) jobs + number;

  /* The first is always built, so that every frame gets further. */
  if (number == 0 || g_get_monotonic_time () < job->deadline)
    job->built = ali_mesh_new (job->layer, job->chunk, &job->entry->fit, &job->request);
}

/* Returns whether all were done in time. */
static gboolean
run_jobs (AliMeshSet *self, GArray *jobs)
{
  gboolean all_done = TRUE;

  ali_parallel_for (jobs->len, run_job, jobs->data);
  for (guint i = 0; i < jobs->len; i++)
    {
      Job *job = &g_array_index (jobs, Job, i);
      g_autoptr (GBytes) records = job->built != NULL ? g_steal_pointer (&job->built->records) : NULL;

      all_done &= job->built != NULL;
      if (job->built == NULL)
        continue;
      drop_mesh (self, job->entry);
      job->built->slot =
          ali_arena_store (self->arena, g_bytes_get_data (records, NULL), g_bytes_get_size (records) / ALI_RECORD_SIZE);
      job->entry->mesh = job->built;
      job->entry->outdated = FALSE;
    }
  g_array_set_size (jobs, 0);
  return all_done;
}

gboolean
ali_mesh_set_prepare (AliMeshSet *self, const AliScene *scene, AliRect region, gint64 deadline)
{
  const AliIndex *index = ali_feature_layer_get_index (self->layer);
  g_autoptr (GArray) jobs = g_array_new (FALSE, FALSE, sizeof (Job));
  Outlook outlook = outlook_new (scene, region);
  guint n_rows = 0;

  for (guint32 i = 0; i < self->n_entries; i++)
    {
      Job job = { self->layer, &index->chunks[i], &self->entries[i], .deadline = deadline };
      AliSight sight;

      if (!look_at (&outlook, job.entry, &sight))
        continue;
      job.request = describe_need (job.entry, job.chunk, &outlook, sight.pixel_size);
      job.request.measured = scene->has_dashes;
      if (serves (job.entry, &job.request, &outlook))
        continue;
      g_array_append_val (jobs, job);
      n_rows += job.chunk->count;
      if (n_rows >= BATCH_ROWS && !run_jobs (self, jobs))
        return FALSE;
      n_rows %= BATCH_ROWS;
    }
  return run_jobs (self, jobs);
}

static AliPlacedMesh
place (const Entry *entry, const AliCamera *camera, double pixel_size)
{
  AliAffine to_map = entry->mesh->projected ? ALI_AFFINE_IDENTITY : entry->fit.affine;
  AliPoint origin = ali_affine_apply (&to_map, entry->mesh->origin);
  double size = camera->pixel_size;
  AliAffine to_pixels = { .to = ali_camera_to_pixel (camera, origin),
                          .x_axis = { to_map.x_axis.x / size, -to_map.x_axis.y / size },
                          .y_axis = { to_map.y_axis.x / size, -to_map.y_axis.y / size } };

  return (AliPlacedMesh){ entry->mesh,
                          to_pixels,
                          { .to = origin, .x_axis = to_map.x_axis, .y_axis = to_map.y_axis },
                          pixel_size / ali_affine_get_stretch (&to_map) };
}

GArray *
ali_mesh_set_place (AliMeshSet *self, const AliScene *scene, AliRect *region)
{
  GArray *meshes = g_array_new (FALSE, FALSE, sizeof (AliPlacedMesh));
  Outlook outlook = outlook_new (scene, *region);
  AliBox reached = ALI_BOX_EMPTY;

  for (guint32 i = 0; i < self->n_entries; i++)
    {
      const Entry *entry = &self->entries[i];
      AliPlacedMesh placed;
      AliSight sight = { ALI_BOX_EVERYWHERE };

      if (entry->mesh == NULL || entry->mesh->slot.count == 0 || !look_at (&outlook, entry, &sight) ||
          !(entry->mesh->projected || isfinite (entry->fit.error)))
        continue;
      placed = place (entry, scene->camera, sight.pixel_size);
      placed.pixels =
          scene->terrain != NULL ? sight.pixels : ali_camera_box_to_pixels (scene->camera, entry->fit.bounds);
      g_array_append_val (meshes, placed);
      reached = ali_box_union (reached, placed.pixels);
    }
  *region = ali_rect_touched (*region, ali_box_grow (reached, scene->margin));
  return meshes;
}
