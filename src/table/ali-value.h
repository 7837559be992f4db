#pragma once

#include <glib.h>

typedef enum
{
  ALI_VALUE_NULL,
  ALI_VALUE_BOOLEAN,
  ALI_VALUE_INTEGER,
  ALI_VALUE_REAL,
  ALI_VALUE_TEXT,
} AliValueType;

typedef union
{
  gint64 integer;   /* booleans too, as 0 or 1 */
  double real;      /* never NaN, which is NULL instead */
  const char *text; /* UTF-8, borrowed from its column or expression */
} AliCell;

typedef struct
{
  AliValueType type;
  AliCell as;
} AliValue;

#define ALI_NULL ((AliValue) { .type = ALI_VALUE_NULL })
#define ALI_BOOLEAN(value) ((AliValue) { ALI_VALUE_BOOLEAN, { .integer = (value) != 0 } })
#define ALI_INTEGER(value) ((AliValue) { ALI_VALUE_INTEGER, { .integer = (value) } })
#define ALI_REAL(value) ((AliValue) { ALI_VALUE_REAL, { .real = (value) } })
#define ALI_TEXT(value) ((AliValue) { ALI_VALUE_TEXT, { .text = (value) } })

constexpr int ALI_BATCH_SIZE = 512;

/* The values of consecutive rows. Work goes a batch at a time, which keeps loops tight and in the cache. */
typedef struct
{
  AliValueType type;
  guint8 present[ALI_BATCH_SIZE]; /* 0 for NULL, whose cell means nothing, or else 1 */
  AliCell cells[ALI_BATCH_SIZE];
} AliBatch;

static inline AliValue
ali_batch_get (const AliBatch *batch, guint index)
{
  return (AliValue) { batch->present[index] ? batch->type : ALI_VALUE_NULL, batch->cells[index] };
}

static inline gboolean
ali_value_type_is_numeric (AliValueType type)
{
  return type == ALI_VALUE_BOOLEAN || type == ALI_VALUE_INTEGER || type == ALI_VALUE_REAL;
}

static inline double
ali_value_to_real (AliValue value)
{
  return value.type == ALI_VALUE_REAL ? value.as.real : (double) value.as.integer;
}

/* Whether type and value are the same. NULL equals NULL. */
gboolean ali_value_equal (AliValue a, AliValue b);

/* A hash table whose keys point at values that the caller keeps alive. */
GHashTable *ali_value_map_new (void);

/* Returns -1, 0 or 1, exactly, also where no double holds the integer. */
int ali_compare_integer_to_real (gint64 integer, double real);

/* Reads all of @text as an integer or, failing that, a real number. */
gboolean ali_value_parse_number (const char *text, AliValue *value);

/* Text that reads back as the same value; "NULL" for NULL. Free with g_free(). */
char *ali_value_to_string (AliValue value);
