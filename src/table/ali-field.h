/* What a column may hold, and how values become fit for it. */

#pragma once

#include "table/ali-value.h"

/* Dates and times are held as ISO 8601 text, which keeps their zones and sorts in order. */
typedef enum
{
  ALI_FIELD_INTEGER,
  ALI_FIELD_REAL,
  ALI_FIELD_TEXT,
  ALI_FIELD_BOOLEAN,
  ALI_FIELD_DATE,
  ALI_FIELD_DATETIME,
  ALI_FIELD_TIME,
  ALI_FIELD_BINARY, /* held as hexadecimal text */
} AliFieldType;

typedef enum
{
  ALI_AXIS_NONE,
  ALI_AXIS_X,
  ALI_AXIS_Y,
} AliAxis;

typedef struct
{
  const char *name;
  AliFieldType type;
  guint bits;  /* of a number in the file: 16, 32, or 0 for the full 64 */
  guint width; /* most characters of a text, or 0 for any number */
  gboolean required;
  gboolean read_only; /* the file works it out, or its values could not be written back as they were */
  gboolean generated; /* the first of those */
  gboolean unique;
  const char *initial; /* the SQL for a new feature's value, or NULL */
  AliAxis axis;        /* it is this coordinate of the feature's point, and follows that */
  gboolean holds_json;
  gboolean holds_classes; /* the standard ones of LAS */
} AliField;

const char *ali_field_type_get_name (AliFieldType type);

/* The inverse, for every type. A name that is none of them gives text. */
AliFieldType ali_field_type_from_name (const char *name);

/* Only those that a new field can have. */
gboolean ali_field_type_parse (const char *name, AliFieldType *type, GError **error);
AliValueType ali_field_type_get_value_type (AliFieldType type);

/* Converts @value to the field's type, or refuses if that would round, cut or guess. New text goes into @texts. */
gboolean ali_field_accept (const AliField *self, AliValue *value, GStringChunk *texts, GError **error);
