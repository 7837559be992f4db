#include "io/ali-las-recoder.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"
#include "io/ali-las-fields.h"
#include "io/ali-las-source.h"

enum
{
  PLAIN_FORMAT = 6,
  COLOR_FORMAT = 7,
  INFRARED_FORMAT = 8
};

constexpr double FINEST_STEP = 1e-9;
constexpr double COARSEST_STEP = 0.01; /* unless the points are spread too widely for that */
constexpr double TOLERANCE = 1e-3;     /* of a step */
constexpr gsize AT_RETURNS = 14;
constexpr guint8 ONLY_RETURN = 0x11;

/* Describes extra bytes. */
typedef struct [[gnu::packed]]
{
  guint16 reserved;
  guint8 type, options;
  char name[32];
  guint8 rest[156];
} Description;

typedef struct
{
  double low, high;
  double scale, offset;
  gboolean is_free; /* its files have no steps, so the scale is the coarsest that has suited each value */
  gboolean is_exact;
} Axis;

typedef struct
{
  AliCloudField field; /* without a name if no file has the column, and without a size if LAS has no place for it */
  gboolean is_unfit;   /* some value does not go into that place */
} Target;

struct _AliLasRecoder
{
  const AliCloud *cloud;
  const GPtrArray *files;
  Axis axes[ALI_CLOUD_N_AXES];
  Target *targets; /* for each column, or NULL if the layout stays */
  guint format, record_size;
  GByteArray *converted;
};

static gboolean
has_field (const AliLasRecoder *self, const char *name)
{
  guint column;

  return ali_cloud_find_column (self->cloud, name, &column) && self->targets[column].field.name != NULL;
}

static void
find_targets (AliLasRecoder *self)
{
  g_autoptr (GArray) no_records = g_array_new (FALSE, FALSE, sizeof (AliLasRecord)), fields = NULL;
  gboolean is_whole;
  guint column;

  self->targets = g_new0 (Target, ali_cloud_count_columns (self->cloud));
  for (guint i = 0; i < self->files->len; i++)
    for (column = ALI_CLOUD_N_AXES; column < ali_cloud_count_columns (self->cloud); column++)
      if (ali_cloud_get_field (self->cloud, self->files->pdata[i], column) != NULL)
        self->targets[column].field.name = ali_cloud_get_field (self->cloud, self->files->pdata[i], column)->name;
  self->format = has_field (self, "infrared") ? INFRARED_FORMAT : has_field (self, "red") ? COLOR_FORMAT : PLAIN_FORMAT;
  self->record_size = ali_las_format_get (self->format)->size;
  fields = ali_las_list_fields (&(AliLasHeader){ .format = *ali_las_format_get (self->format), .records = no_records },
                                -1, &is_whole);
  for (guint i = ALI_CLOUD_N_AXES; i < fields->len; i++)
    if (has_field (self, g_array_index (fields, AliCloudField, i).name) &&
        ali_cloud_find_column (self->cloud, g_array_index (fields, AliCloudField, i).name, &column))
      self->targets[column].field = g_array_index (fields, AliCloudField, i);
}

AliLasRecoder *
ali_las_recoder_new (const AliCloud *cloud, const GPtrArray *files, gboolean keeps_layout)
{
  AliLasRecoder *self = g_new (AliLasRecoder, 1);

  *self = (AliLasRecoder){ cloud, files, .converted = g_byte_array_new () };
  for (guint i = 0; i < ALI_CLOUD_N_AXES; i++)
    {
      const AliCloudField *first = &((const AliCloudFile *) files->pdata[0])->fields[i];
      Axis *axis = &self->axes[i];

      *axis =
          (Axis){ INFINITY, -INFINITY, fabs (first->scale), first->offset, first->storage == ALI_STORAGE_FLOAT, TRUE };
      for (guint j = 0; j < files->len; j++)
        axis->scale = fmin (axis->scale, fabs (((const AliCloudFile *) files->pdata[j])->fields[i].scale));
      if (axis->is_free)
        axis->scale = COARSEST_STEP;
    }
  if (!keeps_layout)
    find_targets (self);
  return self;
}

void
ali_las_recoder_free (AliLasRecoder *self)
{
  g_byte_array_unref (self->converted);
  g_free (self->targets);
  g_free (self);
}

static AliValue
read_value (const AliCloudField *field, const guint8 *record)
{
  return field != NULL ? ali_cloud_field_decode (field, ali_cloud_field_get_bits (field, record)) : ALI_NULL;
}

static gboolean
is_on_step (const Axis *axis, double value)
{
  double steps = (value - axis->offset) / axis->scale;

  return fabs (steps - rint (steps)) < TOLERANCE;
}

static double
power_of_ten (double exponent)
{
  return exponent < 0 ? 1 / pow (10, -exponent) : pow (10, exponent);
}

static void
survey_axis (Axis *axis, double value)
{
  axis->low = fmin (axis->low, value);
  axis->high = fmax (axis->high, value);
  while (axis->is_free && axis->scale > 2 * FINEST_STEP && !is_on_step (axis, value))
    axis->scale = power_of_ten (round (log10 (axis->scale)) - 1);
  axis->is_exact = axis->is_exact && is_on_step (axis, value);
}

void
ali_las_recoder_survey (AliLasRecoder *self, const AliCloudFile *file, const guint8 *records, guint32 count)
{
  for (guint column = 0; column < ALI_CLOUD_N_AXES; column++)
    for (gsize i = 0; i < count; i++)
      survey_axis (&self->axes[column], read_value (&file->fields[column], records + i * file->record_size).as.real);
  for (guint column = 0; self->targets != NULL && column < ali_cloud_count_columns (self->cloud); column++)
    {
      const AliCloudField *field = ali_cloud_get_field (self->cloud, file, column);
      Target *target = &self->targets[column];
      guint64 bits;

      for (gsize i = 0; field != NULL && target->field.size > 0 && !target->is_unfit && i < count; i++)
        target->is_unfit =
            !ali_cloud_field_encode (&target->field, read_value (field, records + i * file->record_size), &bits, NULL);
    }
}

AliLasFrame *
ali_las_recoder_new_frame (AliLasRecoder *self, GError **error)
{
  enum
  {
    EXTRA_BYTES_RECORD = 4,
    DOUBLE_TYPE = 10
  };
  const AliCloudFile *first = self->files->pdata[0];
  g_autoptr (GString) descriptions = g_string_new (NULL);
  AliLasFrame *frame;

  for (Target *target = self->targets; target < self->targets + ali_cloud_count_columns (self->cloud); target++)
    if (target->field.name != NULL && (target->field.size == 0 || target->is_unfit))
      {
        g_autofree char *name = g_strconcat (target->is_unfit ? "source_" : "", target->field.name, NULL);
        Description description = { .type = DOUBLE_TYPE };

        memcpy (description.name, name, MIN (strlen (name), sizeof description.name));
        g_string_append_len (descriptions, (const char *) &description, sizeof description);
        target->field = (AliCloudField){ target->field.name, ALI_STORAGE_FLOAT, self->record_size, sizeof (double) };
        self->record_size += sizeof (double);
      }
  if (descriptions->len > G_MAXUINT16)
    return ali_fail_null (error, ALI_ERROR_UNFIT, _ ("It has more fields than a LAS file can describe."));
  frame = ali_las_frame_new (self->format, self->record_size,
                             ALI_IS_LAS_SOURCE (first->source) &&
                                 ali_las_source_get_header (ALI_LAS_SOURCE (first->source))->global_encoding &
                                     ALI_LAS_HAS_ADJUSTED_TIME);
  if (descriptions->len > 0)
    ali_las_frame_set_record (frame, "LASF_Spec", EXTRA_BYTES_RECORD, "Extra bytes", ali_span_of (descriptions));
  return frame;
}

static gboolean
holds_all (const Axis *axis)
{
  return axis->low > axis->high ||
         fmax (axis->high - axis->offset, axis->offset - axis->low) < G_MAXINT32 * axis->scale;
}

void
ali_las_recoder_choose_steps (AliLasRecoder *self, AliLasFrame *frame, GPtrArray *warnings)
{
  g_autoptr (GString) rounding = g_string_new (NULL);
  double coarsest = 0;

  for (Axis *axis = self->axes; axis < self->axes + ALI_CLOUD_N_AXES; axis++)
    {
      /* By a round number of steps, so that what was on one still is. */
      if (!holds_all (axis))
        axis->offset += 1e6 * axis->scale * round ((axis->low / 2 + axis->high / 2 - axis->offset) / axis->scale / 1e6);
      for (; !holds_all (axis) && isfinite (axis->scale); axis->is_exact = FALSE)
        axis->scale = power_of_ten (round (log10 (axis->scale)) + 1);
      coarsest = axis->is_exact ? coarsest : fmax (coarsest, axis->scale);
      ali_las_frame_set_steps (frame, axis - self->axes, axis->scale, axis->offset);
    }
  ali_number_append (rounding, coarsest);
  if (coarsest > 0)
    g_ptr_array_add (warnings, g_strdup_printf (_ ("The coordinates were rounded to steps of %s."), rounding->str));
}

static void
convert_fields (const AliLasRecoder *self, const AliCloudFile *file, const guint8 *from, guint8 *to)
{
  memset (to, 0, self->record_size);
  to[AT_RETURNS] = ONLY_RETURN;
  for (guint column = ALI_CLOUD_N_AXES; column < ali_cloud_count_columns (self->cloud); column++)
    {
      const AliCloudField *target = &self->targets[column].field;
      AliValue value = read_value (ali_cloud_get_field (self->cloud, file, column), from);
      gboolean is_extra = target->at >= ali_las_format_get (self->format)->size;
      guint64 bits;

      if (value.type == ALI_VALUE_NULL && is_extra)
        value = ALI_REAL (NAN);
      if (value.type != ALI_VALUE_NULL && ali_cloud_field_encode (target, value, &bits, NULL))
        ali_cloud_field_put_bits (target, to, bits);
    }
}

const guint8 *
ali_las_recoder_convert (AliLasRecoder *self, const AliCloudFile *file, guint8 *records, guint32 count)
{
  guint8 *result =
      self->targets != NULL ? g_byte_array_set_size (self->converted, count * self->record_size)->data : records;
  gsize size = self->targets != NULL ? self->record_size : file->record_size;

  for (gsize i = 0; i < count; i++)
    {
      const guint8 *record = records + i * file->record_size;
      gint32 steps[ALI_CLOUD_N_AXES];

      for (guint axis = 0; axis < ALI_CLOUD_N_AXES; axis++)
        steps[axis] = (gint32) lrint ((read_value (&file->fields[axis], record).as.real - self->axes[axis].offset) /
                                      self->axes[axis].scale);
      if (self->targets != NULL)
        convert_fields (self, file, record, result + i * size);
      memcpy (result + i * size, steps, sizeof steps);
    }
  return result;
}
