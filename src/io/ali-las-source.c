#include "io/ali-las-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/resource.h>
#include <sys/stat.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "io/ali-cloud-save.h"
#include "io/ali-copc.h"
#include "io/ali-las-crs.h"
#include "io/ali-las-fields.h"
#include "io/ali-laz.h"
#include "io/ali-stamp.h"
#include "map/ali-cloud-layer.h"

/* Between the places where a file of chunks of any size is entered. It is the size that most of them have. */
constexpr guint32 USUAL_CHUNK = 50000;
constexpr guint32 ENTRANCE_POINTS = 1536;

struct _AliLasSource
{
  GObject parent_instance;

  char *path, *identity;
  const char *stamp; /* interned, and atomic */
  int fd;
  struct timespec modified; /* as it was opened */
  AliLasHeader header;
  GArray *fields, *entrances;
  AliLaz *laz;
  gboolean is_in_degrees;
};

static void cloud_source_init (AliCloudSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliLasSource, ali_las_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_CLOUD_SOURCE, cloud_source_init))

static gboolean
describe (AliCloudSource *source, AliCloudFile *file, AliProgress *progress, GError **error)
{
  const AliLasSource *self = ALI_LAS_SOURCE (source);

  *file = (AliCloudFile){
    source,
    self->path,
    self->identity,
    .n_rows = self->header.n_points,
    .fields = (const AliCloudField *) self->fields->data,
    .n_fields = self->fields->len,
    .record_size = self->header.record_size,
    .colors_at = self->header.format.color_at,
    .is_packed = self->header.compressed,
    .is_in_degrees = self->is_in_degrees,
    .extent = self->header.extent,
    .entrances = self->entrances != NULL ? (const AliCloudRun *) self->entrances->data : NULL,
    .n_entrances = self->entrances != NULL ? self->entrances->len : 0,
  };
  return TRUE;
}

AliLasFate
ali_las_source_get_fate (const AliLasSource *self)
{
  struct stat status;

  if (fstat (self->fd, &status) != 0)
    return ALI_LAS_INTACT;
  if ((guint64) status.st_size != self->header.file_size)
    return ALI_LAS_RESIZED;
  return status.st_mtim.tv_sec == self->modified.tv_sec && status.st_mtim.tv_nsec == self->modified.tv_nsec
             ? ALI_LAS_INTACT
             : ALI_LAS_WRITTEN;
}

static gboolean
read_records (AliCloudSource *source, guint32 first, guint32 count, guint8 *records, GError **error)
{
  const AliLasSource *self = (AliLasSource *) source;
  const AliLasHeader *header = &self->header;

  if (ali_las_source_get_fate (self) == ALI_LAS_RESIZED)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("Another program has cut it short or written over it."));
  if (self->laz != NULL)
    return ali_laz_read (self->laz, first, count, records, error);
  if (ali_file_read_at (self->fd, header->points_at + (guint64) first * header->record_size, records,
                        (gsize) count * header->record_size))
    return TRUE;
  return errno != 0 ? ali_fail (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno))
                    : ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is cut off before the last of its points."));
}

static void
cloud_source_init (AliCloudSourceInterface *iface)
{
  iface->describe = describe;
  iface->read = read_records;
  iface->can_save = ali_las_can_save;
  iface->save = ali_las_save;
}

static void
ali_las_source_finalize (GObject *object)
{
  AliLasSource *self = ALI_LAS_SOURCE (object);

  g_clear_pointer (&self->laz, ali_laz_free);
  g_clear_pointer (&self->fields, g_array_unref);
  g_clear_pointer (&self->entrances, g_array_unref);
  ali_las_header_clear (&self->header);
  g_free (self->path);
  g_free (self->identity);
  if (self->fd >= 0)
    close (self->fd);
  G_OBJECT_CLASS (ali_las_source_parent_class)->finalize (object);
}

static void
ali_las_source_class_init (AliLasSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_las_source_finalize;
}

static void
ali_las_source_init (AliLasSource *self)
{
}

/* @format names the file with its one %s. */
#define warn_of(warnings, path, format)                                                                                \
  G_STMT_START                                                                                                         \
  {                                                                                                                    \
    g_autofree char *shown = g_filename_display_basename (path);                                                       \
                                                                                                                       \
    if ((warnings) != NULL)                                                                                            \
      g_ptr_array_add (warnings, g_strdup_printf (format, shown));                                                     \
  }                                                                                                                    \
  G_STMT_END

/* The starts of the chunks, in an order in which any first few are spread over the file. */
static GArray *
list_chunks (guint32 n_points, guint32 chunk_size)
{
  GArray *runs = g_array_new (FALSE, FALSE, sizeof (AliCloudRun));
  guint64 step = chunk_size > 0 ? chunk_size : USUAL_CHUNK;

  step *= MAX (1, USUAL_CHUNK / step);
  g_array_append_vals (runs, &(AliCloudRun){ 0, MIN (n_points, ENTRANCE_POINTS) }, 1);
  for (guint64 stride = step << g_bit_storage (n_points / step); stride >= step; stride /= 2)
    for (guint64 row = stride; row < n_points; row += 2 * stride)
      g_array_append_vals (runs, &(AliCloudRun){ row, MIN (n_points - row, ENTRANCE_POINTS) }, 1);
  return runs;
}

static gboolean
open_packed (AliLasSource *self, GPtrArray *warnings, GError **error)
{
  self->laz = ali_laz_new (&self->header, self->fd, error);
  if (self->laz == NULL)
    return FALSE;
  if (ali_copc_is_claimed (&self->header))
    {
      self->entrances = ali_copc_list_nodes (&self->header, self->fd);
      if (self->entrances == NULL)
        warn_of (warnings, self->path, _ ("The COPC hierarchy of “%s” is damaged, so it was read as plain LAZ."));
    }
  if (self->entrances == NULL)
    self->entrances = list_chunks (self->header.n_points, ali_laz_get_chunk_size (self->laz));
  return TRUE;
}

AliLasSource *
ali_las_source_new (const char *path, GPtrArray *warnings, GError **error)
{
  g_autoptr (AliLasSource) self = g_object_new (ALI_TYPE_LAS_SOURCE, NULL);
  g_autofree char *stamp = ali_stamp_dataset (path);
  struct stat status;
  gboolean is_whole;

  self->path = g_strdup (path);
  ali_las_source_set_stamp (self, stamp);
  self->fd = open (path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno));
  self->modified = status.st_mtim;
  self->identity = ali_file_identify (self->fd);
  if (!ali_las_header_read (&self->header, self->fd, error))
    return NULL;
  if (self->header.n_points > ALI_CLOUD_MAX_ROWS)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A cloud can have at most %u points."), ALI_CLOUD_MAX_ROWS);
  if (self->header.compressed && !open_packed (self, warnings, error))
    return NULL;
  self->fields = ali_las_list_fields (&self->header, self->fd, &is_whole);
  if (!is_whole)
    warn_of (warnings, path, _ ("“%s” describes its extra bytes wrongly, so some of them are not shown as fields."));
  if (self->header.counts_differ)
    warn_of (warnings, path, _ ("“%s” gives two different counts of its points. The legacy one was used."));
  if (self->header.lost_records)
    warn_of (warnings, path, _ ("Some header records of “%s” are damaged or cut off."));
  return g_steal_pointer (&self);
}

const AliLasHeader *
ali_las_source_get_header (AliLasSource *self)
{
  return &self->header;
}

int
ali_las_source_get_fd (AliLasSource *self)
{
  return self->fd;
}

const char *
ali_las_source_get_stamp (AliLasSource *self)
{
  return g_atomic_pointer_get (&self->stamp);
}

void
ali_las_source_set_stamp (AliLasSource *self, const char *stamp)
{
  g_atomic_pointer_set (&self->stamp, g_intern_string (stamp));
}

/* Each tile stays open, and the usual soft limit is about a thousand. */
static void
allow_open_files (gsize count)
{
  struct rlimit limit;

  if (count > 1 && getrlimit (RLIMIT_NOFILE, &limit) == 0)
    {
      limit.rlim_cur = MIN (limit.rlim_cur + count, limit.rlim_max);
      setrlimit (RLIMIT_NOFILE, &limit);
    }
}

static gboolean
says_the_same_of_its_crs (const AliLasSource *a, const AliLasSource *b)
{
  static const guint ids[] = { 2112, 34735, 34736, 34737 };

  for (gsize i = 0; i < G_N_ELEMENTS (ids); i++)
    {
      g_autoptr (GBytes) first = ali_las_header_read_record (&a->header, a->fd, "LASF_Projection", ids[i], G_MAXINT32);
      g_autoptr (GBytes) second = ali_las_header_read_record (&b->header, b->fd, "LASF_Projection", ids[i], G_MAXINT32);

      if (first != second && (first == NULL || second == NULL || !g_bytes_equal (first, second)))
        return FALSE;
    }
  return TRUE;
}

/* The CRS of the first tile that has one is that of all. */
static gboolean
agree_on_crs (const GPtrArray *sources, AliLasCrs *agreed, gboolean is_ignored, GPtrArray *warnings, GError **error)
{
  for (guint i = 0; i < sources->len; i++)
    {
      const AliLasSource *source = g_ptr_array_index (sources, i);
      g_autofree char *name = g_filename_display_basename (source->path);
      g_autoptr (AliCrs) crs = NULL;
      AliLasCrs own;

      if (i > 0 && says_the_same_of_its_crs (source, g_ptr_array_index (sources, i - 1)))
        continue;
      if (!ali_las_read_crs (&source->header, source->fd, &own) && !is_ignored)
        warn_of (warnings, source->path, _ ("The CRS of “%s” cannot be used, so its points are placed as they are."));
      crs = own.crs;
      if (crs != NULL && agreed->crs != NULL && !is_ignored && !ali_crs_equal (crs, agreed->crs))
        return ali_fail (error, ALI_ERROR_UNFIT, _ ("%s is in %s and the tiles before it in %s. Open them separately."),
                         name, ali_crs_get_name (crs), ali_crs_get_name (agreed->crs));
      if (agreed->crs == NULL)
        agreed->crs = g_steal_pointer (&crs);
      if (agreed->metres_per_z == 0)
        agreed->metres_per_z = own.metres_per_z;
    }
  return TRUE;
}

AliLayer *
ali_las_layer_new (const char *name, const char *path, const char *const *paths, gboolean ignores_crs,
                   GPtrArray *warnings, GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_object_unref);
  g_autoptr (AliCrs) crs = NULL;
  AliBox extent = ALI_BOX_EMPTY;
  AliLasCrs agreed = { 0 };
  gboolean agree;

  allow_open_files (g_strv_length ((char **) paths));
  for (gsize i = 0; paths[i] != NULL; i++)
    {
      g_autofree char *tile = g_filename_display_basename (paths[i]);
      AliLasSource *source =
          ali_staging_recover (paths[i], error) ? ali_las_source_new (paths[i], warnings, error) : NULL;

      if (source == NULL && (paths[1] != NULL || !g_str_equal (paths[i], path)))
        g_prefix_error (error, "%s: ", tile);
      if (source == NULL)
        return NULL;
      g_ptr_array_add (sources, source);
      extent = ali_box_union (extent, source->header.extent);
    }
  agree = agree_on_crs (sources, &agreed, ignores_crs, warnings, error);
  crs = agreed.crs;
  for (guint i = 0; i < sources->len; i++)
    ALI_LAS_SOURCE (g_ptr_array_index (sources, i))->is_in_degrees = ali_crs_is_geographic (crs);
  return agree ? ali_cloud_layer_new (&(AliLayerInfo){ name, path, crs, extent }, sources, agreed.metres_per_z) : NULL;
}
