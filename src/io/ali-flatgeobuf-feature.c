#include "io/ali-flatgeobuf-feature.h"

#include "geo/ali-shape.h"

typedef enum
{
  BYTE,
  UBYTE,
  BOOL,
  SHORT,
  USHORT,
  INT,
  UINT,
  LONG,
  ULONG,
  FLOAT,
  DOUBLE,
  STRING, /* from here on, a value begins with its size */
  JSON,
  DATE_TIME,
  BINARY,
} ColumnType;

static const guint8 value_sizes[STRING] = { 1, 1, 1, 2, 2, 4, 4, 8, 8, 4, 8 };

enum
{
  ENDS,
  XY,
  Z,
  M,
  TYPE = 6,
  PARTS
};

enum
{
  GEOMETRY,
  PROPERTIES,
  COLUMNS
};

/* clang-format off */
const AliFlatSchema ali_flatgeobuf_column_schema = { 11, {
  { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_SCALAR, 4 },
  { ALI_FLAT_SCALAR, 4 }, { ALI_FLAT_SCALAR, 4 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_SCALAR, 1 },
  { ALI_FLAT_VECTOR, 1 } } };

static const AliFlatSchema geometry_schema = { 8, {
  { ALI_FLAT_VECTOR, 4 }, { ALI_FLAT_VECTOR, 8 }, { ALI_FLAT_VECTOR, 8 }, { ALI_FLAT_VECTOR, 8 }, { ALI_FLAT_VECTOR, 8 },
  { ALI_FLAT_VECTOR, 8 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_TABLES, 0, &geometry_schema } } };

static const AliFlatSchema feature_schema = { 3, {
  { ALI_FLAT_TABLE, 0, &geometry_schema }, { ALI_FLAT_VECTOR, 1 },
  { ALI_FLAT_TABLES, 0, &ali_flatgeobuf_column_schema } } };
/* clang-format on */

const guint8 *
ali_flatgeobuf_choose_type (AliFieldType type)
{
  /* A date alone would come back as midnight. */
  static const guint8 types[] = { [ALI_FIELD_INTEGER] = LONG, [ALI_FIELD_REAL] = DOUBLE,
                                  [ALI_FIELD_TEXT] = STRING,  [ALI_FIELD_BOOLEAN] = BOOL,
                                  [ALI_FIELD_DATE] = STRING,  [ALI_FIELD_DATETIME] = DATE_TIME,
                                  [ALI_FIELD_TIME] = STRING,  [ALI_FIELD_BINARY] = BINARY };

  return &types[type];
}

static AliSpan
keep (GStringChunk *memory, gconstpointer data, gsize size)
{
  return (AliSpan){ g_string_chunk_insert_len (memory, data, (gssize) size), size };
}

static void
add_paths (AliFlat *geometry, const AliShape *shape, AliExtras ordinates, GStringChunk *memory)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (shape);
  g_autoptr (GString) ends = g_string_new (NULL), xy = g_string_new (NULL), z = g_string_new (NULL),
                      m = g_string_new (NULL);
  guint32 count = 0;

  for (guint i = 0; i < paths->len; i++)
    {
      for (guint j = 0; j < ali_shape_nth (paths, i)->coords->len; j++, count++)
        {
          const AliCoord *coord = ali_coord_nth (ali_shape_nth (paths, i)->coords, j);

          g_string_append_len (xy, (const char *) &coord->at, sizeof coord->at);
          g_string_append_len (z, (const char *) &coord->z, ordinates & ALI_EXTRA_Z ? sizeof coord->z : 0);
          g_string_append_len (m, (const char *) &coord->m, ordinates & ALI_EXTRA_M ? sizeof coord->m : 0);
        }
      if (paths->len > 1 && shape->kind != ALI_SHAPE_MULTI_POINT)
        g_string_append_len (ends, (const char *) &count, sizeof count);
    }
  for (guint field = ENDS; field <= M; field++)
    {
      const GString *vector = ((GString *[]){ ends, xy, z, m })[field];

      if (vector->len > 0)
        geometry->bytes[field] = keep (memory, vector->str, vector->len);
    }
}

static AliFlat *
geometry_new (const AliShape *shape, AliExtras ordinates, GStringChunk *memory)
{
  AliFlat *geometry = ali_flat_new (&geometry_schema);
  gboolean has_parts =
      shape->kind >= ALI_SHAPE_MULTI_POLYGON && shape->kind <= ALI_SHAPE_POLYHEDRON && shape->kind != ALI_SHAPE_ARCS;

  geometry->bytes[TYPE] = keep (memory, &(guint8){ shape->kind }, 1);
  for (guint i = 0; has_parts && i < shape->parts->len; i++)
    g_ptr_array_add (ali_flat_edit_tables (geometry, PARTS),
                     geometry_new (ali_shape_nth (shape->parts, i), ordinates, memory));
  if (!has_parts)
    add_paths (geometry, shape, ordinates, memory);
  return geometry;
}

/* Finds the value of each column. */
static gboolean
split_properties (AliSpan properties, const GByteArray *types, AliSpan *values)
{
  while (properties.size >= sizeof (guint16))
    {
      guint16 column;
      guint32 length = 0;
      gsize size;

      memcpy (&column, properties.data, sizeof column);
      properties = ali_span_between (properties.data + sizeof column, ali_span_end (properties));
      if (column >= types->len)
        return FALSE;
      memcpy (&length, properties.data, MIN (properties.size, sizeof length));
      size = types->data[column] < STRING ? value_sizes[types->data[column]] : sizeof length + length;
      if (size > properties.size)
        return FALSE;
      values[column] = (AliSpan){ properties.data, size };
      properties = ali_span_between (properties.data + size, ali_span_end (properties));
    }
  return TRUE;
}

/* A number that its type cannot hold comes back as another, and is refused then. */
static void
add_value (GString *properties, ColumnType type, AliValue value)
{
  guint32 length = type >= STRING ? strlen (value.as.text) / (type == BINARY ? 2 : 1) : 0;

  if (type >= STRING)
    g_string_append_len (properties, (const char *) &length, sizeof length);
  for (gsize i = 0; type == BINARY && i < length; i++)
    g_string_append_c (properties, (char) (g_ascii_xdigit_value (value.as.text[2 * i]) << 4 |
                                           g_ascii_xdigit_value (value.as.text[2 * i + 1])));
  if (type == ULONG && value.type == ALI_VALUE_REAL)
    value.as.integer = (gint64) (guint64) CLAMP (value.as.real, 0, 0x1.fffffffffffffp63);
  if (type == FLOAT)
    g_string_append_len (properties, (const char *) &(float){ (float) value.as.real }, sizeof (float));
  else if (type < STRING)
    g_string_append_len (properties, (const char *) &value.as, value_sizes[type]);
  else if (type != BINARY)
    g_string_append (properties, value.as.text);
}

static void
write_properties (const AliFlatgeobufLayout *layout, guint32 row, const AliSpan *old, GString *properties)
{
  for (guint i = 0; i < layout->rewrite->fields->len; i++)
    {
      const AliFieldPlan *field = ali_rewrite_field (layout->rewrite, i);
      gboolean is_kept = old != NULL && ali_field_plan_keeps (field, row);
      AliValue value = ali_column_get (field->column, row);

      if (is_kept ? old[field->stored].data == NULL : value.type == ALI_VALUE_NULL)
        continue;
      g_string_append_len (properties, (const char *) &(guint16){ i }, sizeof (guint16));
      if (is_kept)
        ali_span_append (properties, old[field->stored]);
      else
        add_value (properties, layout->new_types->data[i], value);
    }
}

gboolean
ali_flatgeobuf_edit_feature (const AliFlatgeobufLayout *layout, guint32 row, AliSpan old, GString *record,
                             GError **error)
{
  const AliVectorContent *content = layout->rewrite->content;
  g_autoptr (AliFlat) feature =
      old.data != NULL ? ali_flat_read (old, &feature_schema) : ali_flat_new (&feature_schema);
  g_autofree AliSpan *values = g_new0 (AliSpan, layout->old_types->len + 1);
  g_autoptr (GStringChunk) memory = g_string_chunk_new (256);
  g_autoptr (GString) properties = g_string_new (NULL);

  if (feature == NULL || feature->tables[COLUMNS] != NULL ||
      !split_properties (feature->bytes[PROPERTIES], layout->old_types, values))
    return ali_fail_as_not_understood (error);
  write_properties (layout, row, old.data != NULL ? values : NULL, properties);
  feature->bytes[PROPERTIES] = properties->len > 0 ? ali_span_of (properties) : (AliSpan){ 0 };
  if (old.data == NULL || (ali_row_is_reshaped (content, row) && ali_bitset_has (content->present, row)))
    {
      g_autoptr (AliShape) shape = ali_shape_decode (ali_geometry_store_get (content->store, row));

      g_clear_pointer (&feature->tables[GEOMETRY], g_ptr_array_unref);
      if (!ali_shape_is_empty (shape))
        g_ptr_array_add (ali_flat_edit_tables (feature, GEOMETRY), geometry_new (shape, layout->ordinates, memory));
    }
  ali_flat_write (feature, record);
  return TRUE;
}
