#include "map/ali-cloud.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <math.h>
#include <unistd.h>

#include "base/ali-error.h"
#include "base/ali-file.h"

constexpr gsize WINDOW_BYTES = 128 << 10;
constexpr gsize FIRST_WINDOW_BYTES = 4 << 10;

typedef struct
{
  AliCloudFile head;
  guint64 unpacked_at;
  const AliCloudField **by_column;
} File;

typedef struct
{
  AliField field;
  guint size;
  AliCloudPatch *overlay;
} Column;

struct _AliCloud
{
  guint serial; /* tells it from a freed cloud at the same address */
  guint32 n_rows;
  GArray *files, *columns;
  gint unpacked_fd; /* atomic */
  guint64 unpacked_at;
  GError *failure; /* atomic: the first */
};

/* The records that a thread read last, since an expression asks for the same rows once for each of its fields. */
typedef struct
{
  guint serial;
  guint32 first, count;
  const File *file;
  guint8 records[WINDOW_BYTES];
} Window;

static GPrivate windows = G_PRIVATE_INIT (g_free);

static File *
file_at (const AliCloud *self, guint index)
{
  return &g_array_index (self->files, File, index);
}

static Column *
column_at (const AliCloud *self, guint index)
{
  return &g_array_index (self->columns, Column, index);
}

gboolean
ali_cloud_find_column (const AliCloud *self, const char *name, guint *column)
{
  for (*column = 0; *column < self->columns->len; ++*column)
    if (g_str_equal (column_at (self, *column)->field.name, name))
      return TRUE;
  return FALSE;
}

static void
merge_field (AliCloud *self, const AliCloudField *field)
{
  Column *column;
  guint index;

  if (!ali_cloud_find_column (self, field->name, &index))
    g_array_append_vals (self->columns,
                         &(Column){ { field->name, ALI_FIELD_INTEGER, .bits = 32, .required = TRUE,
                                      .read_only = index < ALI_CLOUD_N_AXES,
                                      .holds_classes = g_str_equal (field->name, "classification") } },
                         1);
  column = column_at (self, index);
  column->size = MAX (column->size, field->size);
  column->field.required &=
      index < ALI_CLOUD_N_AXES || (!field->has_no_data && field->storage != ALI_STORAGE_FLOAT && field->size < 8);
  if (ali_cloud_field_is_real (field))
    column->field.type = ALI_FIELD_REAL;
  if (field->storage != ALI_STORAGE_FLOAT || field->size != sizeof (float) || field->scale != 0)
    column->field.bits = 0;
}

static void
assign_columns (AliCloud *self)
{
  for (guint i = 0; i < self->files->len; i++)
    {
      File *file = file_at (self, i);
      guint index;

      file->by_column = g_new0 (const AliCloudField *, self->columns->len);
      for (guint j = 0; j < file->head.n_fields; j++)
        if (ali_cloud_find_column (self, file->head.fields[j].name, &index))
          file->by_column[index] = &file->head.fields[j];
      for (guint j = 0; j < self->columns->len; j++)
        column_at (self, j)->field.required &= file->by_column[j] != NULL;
    }
  for (guint i = 0; i < self->columns->len; i++)
    column_at (self, i)->overlay = ali_cloud_patch_new (i, column_at (self, i)->size);
}

static void
name_file (const AliCloud *self, const AliCloudFile *file, GError **error)
{
  g_autofree char *name = self->files->len > 1 ? g_filename_display_basename (file->path) : NULL;

  if (name != NULL)
    g_prefix_error (error, "%s: ", name);
}

AliCloud *
ali_cloud_new (const GPtrArray *sources, AliProgress *progress, GError **error)
{
  static gint last_serial;
  g_autoptr (AliCloud) self = g_atomic_rc_box_new0 (AliCloud);
  guint64 unpacked_at = 0;

  *self = (AliCloud){ g_atomic_int_add (&last_serial, 1) + 1, .files = g_array_new (FALSE, TRUE, sizeof (File)),
                      .columns = g_array_new (FALSE, TRUE, sizeof (Column)), .unpacked_fd = -1 };
  g_array_set_size (self->files, sources->len);
  for (guint i = 0; i < sources->len; i++)
    {
      AliCloudFile *file = &file_at (self, i)->head;

      file->source = g_object_ref (g_ptr_array_index (sources, i));
      if (!ALI_CLOUD_SOURCE_GET_IFACE (file->source)->describe (file->source, file, progress, error))
        {
          name_file (self, file, error);
          return NULL;
        }
      if (file->n_rows > ALI_CLOUD_MAX_ROWS - self->n_rows)
        return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("A cloud can have at most %u points."), ALI_CLOUD_MAX_ROWS);
      file->first_row = self->n_rows;
      self->n_rows += file->n_rows;
      file_at (self, i)->unpacked_at = unpacked_at;
      unpacked_at += file->is_packed ? (guint64) file->n_rows * file->record_size : 0;
      for (guint j = 0; j < file->n_fields; j++)
        merge_field (self, &file->fields[j]);
    }
  assign_columns (self);
  return g_steal_pointer (&self);
}

AliCloud *
ali_cloud_ref (AliCloud *self)
{
  return g_atomic_rc_box_acquire (self);
}

static void
clear_cloud (gpointer data)
{
  AliCloud *self = data;

  for (guint i = 0; i < self->files->len; i++)
    {
      g_clear_object (&file_at (self, i)->head.source);
      g_free (file_at (self, i)->by_column);
    }
  for (guint i = 0; i < self->columns->len; i++)
    g_clear_pointer (&column_at (self, i)->overlay, ali_cloud_patch_free);
  g_array_unref (self->files);
  g_array_unref (self->columns);
  g_clear_error (&self->failure);
  if (self->unpacked_fd >= 0)
    close (self->unpacked_fd);
}

void
ali_cloud_unref (AliCloud *self)
{
  g_atomic_rc_box_release_full (self, clear_cloud);
}

guint32
ali_cloud_get_n_rows (const AliCloud *self)
{
  return self->n_rows;
}

guint
ali_cloud_count_files (const AliCloud *self)
{
  return self->files->len;
}

const AliCloudFile *
ali_cloud_get_file (const AliCloud *self, guint index)
{
  return &file_at (self, index)->head;
}

const AliCloudFile *
ali_cloud_find_file (const AliCloud *self, guint32 row)
{
  guint low = 0, high = self->files->len - 1;

  while (low < high)
    {
      guint middle = (low + high + 1) / 2;

      if (file_at (self, middle)->head.first_row <= row)
        low = middle;
      else
        high = middle - 1;
    }
  return &file_at (self, low)->head;
}

guint
ali_cloud_count_columns (const AliCloud *self)
{
  return self->columns->len;
}

const AliCloudField *
ali_cloud_get_field (const AliCloud *self, const AliCloudFile *file, guint column)
{
  return ((const File *) file)->by_column[column];
}

void
ali_cloud_set_unpacked (AliCloud *self, int fd, guint64 at)
{
  self->unpacked_at = at;
  g_atomic_int_set (&self->unpacked_fd, fd);
}

guint64
ali_cloud_locate_unpacked (const AliCloud *self, guint32 row)
{
  const AliCloudFile *file = ali_cloud_find_file (self, row);

  return ((const File *) file)->unpacked_at +
         (file->is_packed ? (guint64) (row - file->first_row) * file->record_size : 0);
}

gboolean
ali_cloud_read_records (AliCloud *self, guint32 first, guint32 count, guint8 *records, GError **error)
{
  const AliCloudFile *file = ali_cloud_find_file (self, first);
  int fd = g_atomic_int_get (&self->unpacked_fd);

  g_return_val_if_fail (first - file->first_row + count <= file->n_rows, FALSE);

  if (count == 0 || (file->is_packed && fd >= 0 &&
                     ali_file_read_at (fd, self->unpacked_at + ali_cloud_locate_unpacked (self, first), records,
                                       (gsize) count * file->record_size)))
    return TRUE;
  if (ALI_CLOUD_SOURCE_GET_IFACE (file->source)->read (file->source, first - file->first_row, count, records, error))
    return TRUE;
  name_file (self, file, error);
  return FALSE;
}

gboolean
ali_cloud_check_read (const AliCloud *self, GError **error)
{
  const GError *failure = g_atomic_pointer_get (&self->failure);

  return failure == NULL ||
         ali_fail (error, ALI_ERROR_UNREADABLE, _ ("The cloud’s file could not be read. %s"), failure->message);
}

/* A window that holds @row and as many of the @count from it on as its file and size allow. Its count is 0 if the file
 * could not be read. */
static const Window *
look_at (AliCloud *self, guint32 row, guint count)
{
  Window *window = g_private_get (&windows);
  GError *error = NULL;
  const AliCloudFile *file;
  gboolean goes_on;

  if (window == NULL)
    g_private_set (&windows, window = g_new0 (Window, 1));
  if (window->serial == self->serial && row >= window->first && row + count <= window->first + window->count)
    return window;
  file = ali_cloud_find_file (self, row);
  goes_on = window->serial == self->serial && row >= window->first && row <= window->first + window->count;
  /* Rows that are read in order get large reads, and scattered ones small reads. */
  count = MAX (count, goes_on ? 2 * window->count : FIRST_WINDOW_BYTES / file->record_size);
  window->serial = self->serial;
  window->file = (const File *) file;
  window->first = row;
  window->count = MIN (MIN (count, WINDOW_BYTES / file->record_size), file->first_row + file->n_rows - row);
  if (!ali_cloud_read_records (self, row, window->count, window->records, &error))
    {
      window->count = 0;
      if (!g_atomic_pointer_compare_and_exchange (&self->failure, NULL, error))
        g_error_free (error);
    }
  return window;
}

static const guint8 *
record_in (const Window *window, guint32 row)
{
  return window->records + (gsize) (row - window->first) * window->file->head.record_size;
}

typedef struct
{
  const AliCloudField *field;
  guint32 first;
  AliBatch *batch;
  guint8 *records;
  gsize record_size;
} Overlaying;

static void
overlay_cell (guint32 row, const guint64 *bits, gpointer data)
{
  const Overlaying *work = data;
  AliValue value = ali_cloud_field_decode (work->field, *bits);

  work->batch->present[row - work->first] = value.type != ALI_VALUE_NULL;
  work->batch->cells[row - work->first] =
      work->batch->type == ALI_VALUE_REAL ? (AliCell){ .real = ali_value_to_real (value) } : value.as;
}

static void
read_column (gpointer cloud, guint column, guint32 first, guint count, AliBatch *batch)
{
  AliCloud *self = cloud;

  for (guint done = 0, n; done < count; done += n)
    {
      guint32 row = first + done;
      const Window *window = look_at (self, row, count - done);
      const AliCloudFile *file = &window->file->head;
      const AliCloudField *field = window->count > 0 ? window->file->by_column[column] : NULL;

      n = MIN (count - done, (field != NULL ? window->first + window->count : file->first_row + file->n_rows) - row);
      if (field == NULL)
        {
          memset (batch->present + done, 0, n);
          memset (batch->cells + done, 0, n * sizeof (AliCell));
          continue;
        }
      ali_cloud_field_read (field, record_in (window, row), file->record_size, n, batch, done);
      ali_cloud_patch_foreach (column_at (self, column)->overlay, row, row + n, overlay_cell,
                               &(Overlaying){ field, first, batch });
    }
}

static gboolean
check_column (gpointer cloud, GError **error)
{
  return ali_cloud_check_read (cloud, error);
}

AliTable *
ali_cloud_new_table (AliCloud *self)
{
  AliTable *table = ali_table_new ();

  for (guint i = 0; i < self->columns->len; i++)
    ali_table_add (table,
                   ali_column_new_external (&column_at (self, i)->field,
                                            &(AliColumnReader){ ali_cloud_ref (self), i, read_column, check_column,
                                                                (GDestroyNotify) ali_cloud_unref }));
  return table;
}

AliValue
ali_cloud_get_value (AliCloud *self, guint32 row, guint column)
{
  AliBatch batch;

  batch.type = ali_field_type_get_value_type (column_at (self, column)->field.type);
  read_column (self, column, row, 1, &batch);
  return ali_batch_get (&batch, 0);
}

void
ali_cloud_get_position (AliCloud *self, guint32 row, double position[ALI_CLOUD_N_AXES])
{
  const Window *window = look_at (self, row, 1);

  for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
    {
      const AliCloudField *field = window->file->by_column[axis];

      position[axis] =
          window->count > 0
              ? ali_cloud_field_decode (field, ali_cloud_field_get_bits (field, record_in (window, row))).as.real
              : NAN;
    }
}

static void
overlay_record (guint32 row, const guint64 *bits, gpointer data)
{
  const Overlaying *work = data;

  ali_cloud_field_put_bits (work->field, work->records + (row - work->first) * work->record_size, *bits);
}

void
ali_cloud_apply_edits (const AliCloud *self, guint32 first, guint32 count, guint8 *records)
{
  const AliCloudFile *file = ali_cloud_find_file (self, first);

  for (guint i = 0; i < self->columns->len; i++)
    ali_cloud_patch_foreach (
        column_at (self, i)->overlay, first, first + count, overlay_record,
        &(Overlaying){ ali_cloud_get_field (self, file, i), first, NULL, records, file->record_size });
}

AliCloudPatch *
ali_cloud_new_patch (const AliCloud *self, guint column, GError **error)
{
  if (column < ALI_CLOUD_N_AXES)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The points of a cloud cannot be moved."));
  return ali_cloud_patch_new (column, column_at (self, column)->size);
}

gboolean
ali_cloud_add_to_patch (AliCloud *self, AliCloudPatch *patch, guint32 row, AliValue value, GError **error)
{
  const Window *window = look_at (self, row, 1);
  const AliCloudField *field = window->file->by_column[ali_cloud_patch_get_column (patch)];
  guint64 bits = 0;

  if (window->count == 0)
    return ali_cloud_check_read (self, error);
  if (field == NULL && value.type == ALI_VALUE_NULL)
    return TRUE;
  if (field == NULL)
    g_set_error (error, ALI_ERROR, ALI_ERROR_REFUSED, _ ("It has no field called “%s”."),
                 column_at (self, ali_cloud_patch_get_column (patch))->field.name);
  if (field == NULL || !ali_cloud_field_encode (field, value, &bits, error))
    {
      name_file (self, &window->file->head, error);
      return FALSE;
    }
  ali_cloud_patch_append (patch, row, bits != ali_cloud_field_get_bits (field, record_in (window, row)) ? &bits : NULL);
  return TRUE;
}

const AliCloudPatch *
ali_cloud_get_overlay (const AliCloud *self, guint column)
{
  return column_at (self, column)->overlay;
}

void
ali_cloud_swap_patch (AliCloud *self, AliCloudPatch *patch)
{
  ali_cloud_patch_swap (patch, column_at (self, ali_cloud_patch_get_column (patch))->overlay);
}
