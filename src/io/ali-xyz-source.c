/* The text is read once, into records in a nameless file: x, y and z, 16-bit colours, and a double for each column. */

#include "io/ali-xyz-source.h"

#include <errno.h>
#include <fcntl.h>
#include <glib/gi18n.h>
#include <sys/stat.h>

#include "base/ali-error.h"
#include "base/ali-file.h"
#include "io/ali-las-fields.h"
#include "io/ali-xyz-layout.h"
#include "map/ali-cache.h"
#include "map/ali-cloud-layer.h"

constexpr gsize BLOCK_BYTES = 1 << 20;
constexpr guint COLORS_AT = 3 * sizeof (double);
constexpr double FARTHEST = 1e20;

typedef struct
{
  guint16 at; /* 0 for a coordinate */
  gboolean has_numbers, has_gaps, has_fractions, is_no_color;
} Column;

G_DECLARE_FINAL_TYPE (AliXyzSource, ali_xyz_source, ALI, XYZ_SOURCE, GObject)

struct _AliXyzSource
{
  GObject parent_instance;

  char *path, *identity;
  int fd, records_fd;
  guint64 size;
  gboolean is_in_degrees;
  AliXyzLayout layout;
  Column columns[ALI_XYZ_MAX_COLUMNS];
  guint16 record_size;

  GArray *fields;
  guint64 n_rows, n_skipped;
  AliBox extent;
};

static void cloud_source_init (AliCloudSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliXyzSource, ali_xyz_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_CLOUD_SOURCE, cloud_source_init))

/* Reads whole lines from @at on into @block, which has two bytes to spare. Returns their size, or 0 on failure. */
static gsize
read_lines (const AliXyzSource *self, guint64 at, char *block, GError **error)
{
  gsize size = MIN (BLOCK_BYTES, self->size - at);
  const char *last;

  if (!ali_file_read_at (self->fd, at, block, size))
    return ali_fail (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno != 0 ? errno : ENODATA));
  if (at + size == self->size)
    block[size++] = '\n';
  last = memrchr (block, '\n', size);
  if (last == NULL)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It has no lines with three numbers for x, y and z."));
  block[last + 1 - block] = '\0';
  return last + 1 - block;
}

static void
add_record (AliXyzSource *self, const double *numbers, GByteArray *records)
{
  const AliXyzLayout *layout = &self->layout;
  double position[] = { numbers[layout->axes[0]], numbers[layout->axes[1]], numbers[layout->axes[2]] };
  guint16 color[4] = { 0 };

  if (!(fabs (position[0]) + fabs (position[1]) + fabs (position[2]) < FARTHEST))
    {
      self->n_skipped++;
      return;
    }
  for (guint i = 0; i < 3; i++)
    if (layout->colors[i] >= 0 && numbers[layout->colors[i]] >= 0 && numbers[layout->colors[i]] <= G_MAXUINT16)
      color[i] = (guint16) numbers[layout->colors[i]];
    else if (layout->colors[i] >= 0)
      self->columns[layout->colors[i]].is_no_color = TRUE;
  g_byte_array_append (records, (const guint8 *) position, sizeof position);
  g_byte_array_append (records, (const guint8 *) color, sizeof color);
  for (guint i = 0; i < layout->names->len; i++)
    if (self->columns[i].at > 0)
      {
        Column *column = &self->columns[i];

        g_byte_array_append (records, (const guint8 *) &numbers[i], sizeof (double));
        column->has_gaps |= isnan (numbers[i]) != 0;
        column->has_numbers |= !isnan (numbers[i]);
        column->has_fractions |= fabs (numbers[i]) > 0x1p53 || numbers[i] > floor (numbers[i]);
      }
  ali_box_add (&self->extent, (AliPoint){ position[0], position[1] });
  self->n_rows++;
}

static gboolean
convert (AliXyzSource *self, AliProgress *progress, GError **error)
{
  g_autofree char *block = g_malloc (BLOCK_BYTES + 2);
  g_autoptr (GByteArray) records = g_byte_array_new ();
  double numbers[ALI_XYZ_MAX_COLUMNS];
  guint64 written = 0;

  for (guint64 at = self->layout.start, size; at < self->size; at += size)
    {
      size = ali_progress_update (progress, at, self->size, error) ? read_lines (self, at, block, error) : 0;
      if (size == 0)
        return FALSE;
      for (const char *line = block; line < block + size;)
        if (ali_xyz_layout_read_line (&self->layout, &line, numbers))
          add_record (self, numbers, records);
      if (!ali_file_write_at (self->records_fd, written, records->data, records->len))
        return ali_fail_to_write (error);
      written += records->len;
      g_byte_array_set_size (records, 0);
    }
  return self->n_rows <= ALI_CLOUD_MAX_ROWS ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("A cloud can have at most %u points."), ALI_CLOUD_MAX_ROWS);
}

static gboolean
has_colors (const AliXyzSource *self)
{
  for (guint i = 0; i < 3; i++)
    {
      const Column *column = self->layout.colors[i] >= 0 ? &self->columns[self->layout.colors[i]] : NULL;

      if (column == NULL || column->at == 0 || column->is_no_color || column->has_fractions)
        return FALSE;
    }
  return TRUE;
}

static void
list_fields (AliXyzSource *self, AliProgress *progress)
{
  static const char *const axes[] = { "x", "y", "z" }, *const channels[] = { "red", "green", "blue" };
  const int *colors = self->layout.colors;
  gboolean is_colored = has_colors (self);

  for (guint i = 0; i < 3; i++)
    ali_cloud_fields_add (self->fields, (AliCloudField){ axes[i], ALI_STORAGE_FLOAT, 8 * i, 8 });
  for (guint i = 0; is_colored && i < 3; i++)
    ali_cloud_fields_add (self->fields, (AliCloudField){ channels[i], ALI_STORAGE_UNSIGNED, COLORS_AT + 2 * i, 2 });
  for (int i = 0; i < (int) self->layout.names->len; i++)
    {
      const Column *column = &self->columns[i];
      const char *name = g_ptr_array_index (self->layout.names, i);

      if (column->at == 0 || (is_colored && (i == colors[0] || i == colors[1] || i == colors[2])))
        continue;
      if (!column->has_numbers)
        ali_progress_warn (progress, _ ("The column “%s” has no numbers, and a cloud holds nothing else."), name);
      else
        ali_cloud_fields_add (self->fields,
                              (AliCloudField){ name, column->has_fractions ? ALI_STORAGE_FLOAT : ALI_STORAGE_SIGNED,
                                               column->at, 8, .has_no_data = column->has_gaps,
                                               .no_data = ALI_READ (guint64, &(double){ NAN }) });
    }
}

static gboolean
describe (AliCloudSource *source, AliCloudFile *file, AliProgress *progress, GError **error)
{
  AliXyzSource *self = ALI_XYZ_SOURCE (source);

  file->path = self->path;
  self->records_fd = ali_cache_create (2 * self->size, error);
  if (self->records_fd < 0 || !convert (self, progress, error))
    return FALSE;
  if (self->n_skipped > 0)
    ali_progress_warn (progress,
                       ngettext ("%ju line has no x, y and z, and was left out.",
                                 "%ju lines have no x, y and z, and were left out.", self->n_skipped),
                       (uintmax_t) self->n_skipped);
  list_fields (self, progress);
  *file = (AliCloudFile){
    source,
    self->path,
    self->identity,
    .n_rows = self->n_rows,
    .fields = (const AliCloudField *) self->fields->data,
    .n_fields = self->fields->len,
    .record_size = self->record_size,
    .colors_at = has_colors (self) ? COLORS_AT : 0,
    .is_in_degrees = self->is_in_degrees,
    .extent = self->extent,
  };
  return TRUE;
}

/* That a column has only whole numbers is known only at its end, so they become integers here. */
static gboolean
read_records (AliCloudSource *source, guint32 first, guint32 count, guint8 *records, GError **error)
{
  const AliXyzSource *self = (AliXyzSource *) source;
  gsize size = (gsize) count * self->record_size;

  if (!ali_file_read_at (self->records_fd, (guint64) first * self->record_size, records, size))
    return ali_fail (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno));
  for (guint i = 0; i < self->fields->len; i++)
    {
      const AliCloudField *field = &g_array_index (self->fields, AliCloudField, i);

      for (gsize at = field->at; field->storage == ALI_STORAGE_SIGNED && at < size; at += self->record_size)
        {
          double number = ALI_READ (double, records + at);

          memcpy (records + at, &(gint64){ (gint64) (isnan (number) ? field->no_data : (guint64) (gint64) number) }, 8);
        }
    }
  return TRUE;
}

static void
cloud_source_init (AliCloudSourceInterface *iface)
{
  iface->describe = describe;
  iface->read = read_records;
}

static void
ali_xyz_source_finalize (GObject *object)
{
  AliXyzSource *self = ALI_XYZ_SOURCE (object);

  ali_xyz_layout_clear (&self->layout);
  g_array_unref (self->fields);
  g_free (self->path);
  g_free (self->identity);
  if (self->fd >= 0)
    close (self->fd);
  if (self->records_fd >= 0)
    close (self->records_fd);
  G_OBJECT_CLASS (ali_xyz_source_parent_class)->finalize (object);
}

static void
ali_xyz_source_class_init (AliXyzSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_xyz_source_finalize;
}

static void
ali_xyz_source_init (AliXyzSource *self)
{
  self->fields = g_array_new (FALSE, FALSE, sizeof (AliCloudField));
  self->records_fd = -1;
  self->record_size = COLORS_AT + 4 * sizeof (guint16);
  self->extent = ALI_BOX_EMPTY;
}

AliLayer *
ali_xyz_layer_new (const AliOpenRequest *request, const char *name, GError **error)
{
  g_autoptr (AliXyzSource) self = g_object_new (ali_xyz_source_get_type (), NULL);
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_object_unref);
  g_autofree char *block = g_malloc (BLOCK_BYTES + 2), *identity = NULL;
  const guint *axes = self->layout.axes;
  struct stat status;

  self->path = g_strdup (request->path);
  self->is_in_degrees = ali_crs_is_geographic (request->crs);
  self->fd = open (request->path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
  if (self->fd < 0 || fstat (self->fd, &status) != 0)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, "%s.", g_strerror (errno));
  self->size = status.st_size;
  if (read_lines (self, 0, block, error) == 0 ||
      !ali_xyz_layout_find (&self->layout, block, &request->sheet, request->z, error))
    return NULL;
  for (guint i = 0; i < self->layout.names->len; i++)
    if (i != axes[0] && i != axes[1] && i != axes[2])
      {
        self->columns[i].at = self->record_size;
        self->record_size += sizeof (double);
      }
  identity = ali_file_identify (self->fd);
  self->identity = g_strdup_printf ("%s %d %zu %u %u %u %d", identity, self->layout.separator, self->layout.start,
                                    axes[0], axes[1], axes[2], self->layout.colors[0]);
  g_ptr_array_add (sources, g_steal_pointer (&self));
  return ali_cloud_layer_new (&(AliLayerInfo){ name, request->path, NULL, ALI_BOX_EMPTY }, sources, 0);
}
