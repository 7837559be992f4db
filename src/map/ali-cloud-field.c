#include "map/ali-cloud-field.h"

#include <glib/gi18n.h>
#include <math.h>

#include "base/ali-error.h"
#include "base/ali-file.h"

static guint
count_bits (const AliCloudField *self)
{
  return self->n_bits > 0 ? self->n_bits : 8U * self->size;
}

static guint64
get_mask (const AliCloudField *self)
{
  return G_MAXUINT64 >> (64 - count_bits (self));
}

AliScaling
ali_scaling_new (double scale, double offset)
{
  static const double divisors[] = { 1e3, 1e6, 1e9 };

  for (gsize i = 0; i < G_N_ELEMENTS (divisors); i++)
    {
      AliScaling whole = { rint (scale * divisors[i]), rint (offset * divisors[i]), divisors[i] };

      if (whole.factor / whole.divisor == scale && whole.shift / whole.divisor == offset)
        return whole;
    }
  return (AliScaling){ scale, offset, 1 };
}

static double
scale_up (const AliCloudField *self, double steps)
{
  return ali_scaling_apply (ali_scaling_new (self->scale, self->offset), steps);
}

gboolean
ali_cloud_field_is_real (const AliCloudField *self)
{
  return self->storage == ALI_STORAGE_FLOAT || self->scale != 0;
}

guint64
ali_cloud_field_get_bits (const AliCloudField *self, const guint8 *record)
{
  const guint8 *at = record + self->at;

  if (self->size == 1)
    return *at >> self->shift & get_mask (self);
  return self->size == 2 ? ALI_READ (guint16, at) : self->size == 4 ? ALI_READ (guint32, at) : ALI_READ (guint64, at);
}

void
ali_cloud_field_put_bits (const AliCloudField *self, guint8 *record, guint64 bits)
{
  if (self->n_bits > 0)
    bits = (record[self->at] & ~(get_mask (self) << self->shift)) | bits << self->shift;
  memcpy (record + self->at, &bits, self->size);
}

AliValue
ali_cloud_field_decode (const AliCloudField *self, guint64 bits)
{
  guint spare = self->storage == ALI_STORAGE_SIGNED ? 64 - count_bits (self) : 0;
  gint64 integer = (gint64) (bits << spare) >> spare;
  gboolean is_huge = self->storage == ALI_STORAGE_UNSIGNED && bits > G_MAXINT64;
  double real = is_huge ? (double) bits : (double) integer;

  if (self->has_no_data && bits == self->no_data)
    return ALI_NULL;
  if (!ali_cloud_field_is_real (self))
    return is_huge ? ALI_NULL : ALI_INTEGER (integer);
  if (self->storage == ALI_STORAGE_FLOAT)
    real = self->size == sizeof (float) ? ALI_READ (float, &bits) : ALI_READ (double, &bits);
  if (self->scale != 0)
    real = scale_up (self, real);
  return isnan (real) ? ALI_NULL : ALI_REAL (real);
}

static gboolean
encode_whole (const AliCloudField *self, AliValue value, guint64 *bits, GError **error)
{
  gint64 greatest = (gint64) MIN (get_mask (self) >> (self->storage == ALI_STORAGE_SIGNED), G_MAXINT64);
  gint64 least = self->storage == ALI_STORAGE_SIGNED ? -greatest - 1 : 0;
  double real = ali_value_to_real (value);
  g_autofree char *from = NULL;
  g_autofree char *to = NULL;
  g_autofree char *shown = NULL;
  AliValue number = value;

  if (self->scale != 0)
    number = ALI_REAL (real = round ((real - self->offset) / self->scale));
  if (number.type == ALI_VALUE_REAL && real == floor (real) && fabs (real) < 0x1p63)
    number = ALI_INTEGER ((gint64) real);
  if (number.type != ALI_VALUE_REAL && number.as.integer >= least && number.as.integer <= greatest)
    {
      *bits = (guint64) number.as.integer & get_mask (self);
      return TRUE;
    }
  from = ali_value_to_string (self->scale != 0 ? ALI_REAL (scale_up (self, (double) least)) : ALI_INTEGER (least));
  to = ali_value_to_string (self->scale != 0 ? ALI_REAL (scale_up (self, (double) greatest)) : ALI_INTEGER (greatest));
  shown = ali_value_to_string (value);
  return ali_fail (error, ALI_ERROR_INVALID,
                   self->scale != 0 ? _ ("“%s” holds numbers from %s to %s in this file, so it cannot take %s.")
                                    : _ ("“%s” holds whole numbers from %s to %s in this file, so it cannot take %s."),
                   self->name, from, to, shown);
}

static gboolean
encode_float (const AliCloudField *self, double real, guint64 *bits, GError **error)
{
  if (self->scale != 0)
    real = (real - self->offset) / self->scale;
  if (self->size == sizeof (float) && fabs (real) > G_MAXFLOAT)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The number is too large for “%s”."), self->name);
  *bits = self->size == sizeof (float) ? ALI_READ (guint32, &(float){ (float) real }) : ALI_READ (guint64, &real);
  return TRUE;
}

gboolean
ali_cloud_field_encode (const AliCloudField *self, AliValue value, guint64 *bits, GError **error)
{
  if (value.type == ALI_VALUE_NULL)
    {
      *bits = self->no_data;
      return self->has_no_data || ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” cannot be NULL."), self->name);
    }
  if (value.type == ALI_VALUE_TEXT && !ali_value_parse_number (value.as.text, &value))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” holds only numbers."), self->name);
  if (!(self->storage == ALI_STORAGE_FLOAT ? encode_float (self, ali_value_to_real (value), bits, error)
                                           : encode_whole (self, value, bits, error)))
    return FALSE;
  return !self->has_no_data || *bits != self->no_data ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("In “%s” that number stands for NULL."), self->name);
}

void
ali_cloud_field_read (const AliCloudField *self, const guint8 *records, gsize record_size, guint count, AliBatch *batch,
                      guint start)
{
  const AliCloudField field = *self;
  const AliScaling scaling = ali_scaling_new (field.scale, field.offset);
  const guint8 *at = records + field.at;
  gboolean wants_real = batch->type == ALI_VALUE_REAL;
  gboolean is_plain = !field.has_no_data && field.storage == ALI_STORAGE_UNSIGNED && field.scale == 0 && !wants_real;
  AliCell *cells = batch->cells + start;

  /* Classes, flags, intensities, colours and coordinates have loops of their own. */
  memset (batch->present + start, 1, count);
  if (is_plain && field.size == 1)
    for (guint i = 0; i < count; i++)
      cells[i].integer = (gint64) (at[i * record_size] >> field.shift & get_mask (&field));
  else if (is_plain && field.size == 2)
    for (guint i = 0; i < count; i++)
      cells[i].integer = ALI_READ (guint16, at + i * record_size);
  else if (!field.has_no_data && field.storage == ALI_STORAGE_SIGNED && field.size == 4 && field.scale != 0)
    for (guint i = 0; i < count; i++)
      cells[i].real = ali_scaling_apply (scaling, ALI_READ (gint32, at + i * record_size));
  else
    for (guint i = 0; i < count; i++)
      {
        AliValue value = ali_cloud_field_decode (&field, ali_cloud_field_get_bits (&field, records + i * record_size));

        batch->present[start + i] = value.type != ALI_VALUE_NULL;
        cells[i] = wants_real ? (AliCell){ .real = ali_value_to_real (value) } : value.as;
      }
}
