/* Where a field lies in the fixed-size records of a cloud's file, and what its bits mean. Any thread. */

#pragma once

#include "table/ali-field.h"

typedef enum
{
  ALI_STORAGE_UNSIGNED,
  ALI_STORAGE_SIGNED,
  ALI_STORAGE_FLOAT,
} AliStorage;

typedef struct
{
  const char *name; /* interned */
  AliStorage storage;
  guint16 at;           /* the first byte */
  guint8 size;          /* 1, 2, 4 or 8 bytes */
  guint8 shift, n_bits; /* of a field that has only a part of its one byte; both 0 otherwise */
  bool has_no_data;
  guint64 no_data;      /* the bits that stand for NULL */
  double scale, offset; /* the value is the number times the one plus the other, unless the scale is 0 */
} AliCloudField;

/* Turns stored steps into values. A scale of 0.01 is no double, and multiplying by it would make 167.64000000000001 of
 * 16764. So decimal scales and offsets become whole numbers over a power of ten. */
typedef struct
{
  double factor, shift, divisor;
} AliScaling;

AliScaling ali_scaling_new (double scale, double offset);

static inline double
ali_scaling_apply (AliScaling self, double steps)
{
  return (steps * self.factor + self.shift) / self.divisor;
}

/* Whether its values are real numbers rather than whole ones. */
gboolean ali_cloud_field_is_real (const AliCloudField *self);

guint64 ali_cloud_field_get_bits (const AliCloudField *self, const guint8 *record);

/* Leaves every other bit of @record as it is. */
void ali_cloud_field_put_bits (const AliCloudField *self, guint8 *record, guint64 bits);

AliValue ali_cloud_field_decode (const AliCloudField *self, guint64 bits);

/* Fails if the field cannot hold @value. A scaled field takes the nearest of its steps. */
gboolean ali_cloud_field_encode (const AliCloudField *self, AliValue value, guint64 *bits, GError **error);

/* Decodes @count records into the batch from its place @start on, as the type that the batch has. */
void ali_cloud_field_read (const AliCloudField *self, const guint8 *records, gsize record_size, guint count,
                           AliBatch *batch, guint start);
