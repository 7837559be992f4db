/* Saves FlatGeobuf by copying the features that were not edited, in their order, under a new header and index. GDAL's
 * writer would sort them, drop those without geometry, and round times and unsigned numbers. */

#include "io/ali-comparison.h"
#include "io/ali-flatgeobuf-feature.h"

constexpr int MAGIC_SIZE = 8;
constexpr int USUAL_NODE_SIZE = 16;

/* The header's fields. */
enum
{
  ENVELOPE = 1,
  HAS_Z = 3,
  HAS_M,
  HAS_T,
  HAS_TM,
  COLUMNS,
  N_FEATURES,
  NODE_SIZE
};

/* clang-format off */
static const AliFlatSchema crs_schema = { 6, {
  { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_SCALAR, 4 }, { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_VECTOR, 1 },
  { ALI_FLAT_VECTOR, 1 } } };

static const AliFlatSchema header_schema = { 14, {
  { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_VECTOR, 8 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_SCALAR, 1 },
  { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_SCALAR, 1 }, { ALI_FLAT_TABLES, 0, &ali_flatgeobuf_column_schema },
  { ALI_FLAT_SCALAR, 8 }, { ALI_FLAT_SCALAR, 2 }, { ALI_FLAT_TABLE, 0, &crs_schema }, { ALI_FLAT_VECTOR, 1 },
  { ALI_FLAT_VECTOR, 1 }, { ALI_FLAT_VECTOR, 1 } } };
/* clang-format on */

/* The index is these, level after level from the root. */
typedef struct
{
  AliBox box;
  guint64 place; /* of its first child among the nodes or, in a leaf, of its feature after the index */
} Node;

typedef struct
{
  AliFlatgeobufLayout layout;
  AliOutput *output;
  Node *next_leaf; /* NULL without an index */
  guint64 n_bytes;
} Splice;

static guint64
count_nodes (guint64 n_features, guint node_size)
{
  guint64 count = n_features;

  if (n_features == 0 || node_size < 2)
    return 0;
  do
    count += n_features = (n_features + node_size - 1) / node_size;
  while (n_features > 1);
  return count;
}

static void
fill_branches (Node *nodes, guint64 n_nodes, guint64 n_leaves, guint node_size)
{
  for (guint64 start = n_nodes - n_leaves, count = n_leaves; start > 0;)
    {
      guint64 n_parents = (count + node_size - 1) / node_size;
      Node *parents = nodes + start - n_parents;

      for (guint64 i = 0; i < count; i++)
        if (i % node_size == 0)
          parents[i / node_size] = (Node){ nodes[start + i].box, start + i };
        else
          parents[i / node_size].box = ali_box_union (parents[i / node_size].box, nodes[start + i].box);
      start -= n_parents;
      count = n_parents;
    }
}

/* Takes a buffer that begins with its size off the front of @rest. It has no data if it is cut off. */
static AliSpan
take_buffer (AliSpan *rest)
{
  guint32 size = 0;
  AliSpan buffer;

  memcpy (&size, rest->data, MIN (rest->size, sizeof size));
  buffer = (AliSpan){ rest->data, sizeof size + size };
  if (buffer.size > rest->size)
    return (AliSpan){ 0 };
  *rest = ali_span_between (ali_span_end (buffer), ali_span_end (*rest));
  return buffer;
}

/* NULL if they do not end with the file. */
static GArray *
list_features (const AliFlat *header, AliSpan rest)
{
  g_autoptr (GArray) records = ali_spans_new ();
  guint64 index_size = sizeof (Node) * count_nodes (MIN (ali_flat_get (header, N_FEATURES, 0), rest.size),
                                                    ali_flat_get (header, NODE_SIZE, USUAL_NODE_SIZE));

  if (index_size > rest.size)
    return NULL;
  rest = ali_span_between (rest.data + index_size, ali_span_end (rest));
  for (AliSpan record; (record = take_buffer (&rest)).data != NULL;)
    g_array_append_val (records, record);
  return rest.size == 0 ? g_steal_pointer (&records) : NULL;
}

static void
renew_columns (AliFlat *header, const AliFlatgeobufLayout *layout)
{
  g_autoptr (GPtrArray) old = g_ptr_array_ref (ali_flat_edit_tables (header, COLUMNS));

  g_clear_pointer (&header->tables[COLUMNS], g_ptr_array_unref);
  for (guint i = 0; i < old->len; i++)
    g_byte_array_append (layout->old_types, &(guint8){ ali_flat_get (old->pdata[i], ALI_FGB_COLUMN_TYPE, 0) }, 1);
  for (guint i = 0; i < layout->rewrite->fields->len; i++)
    {
      const AliFieldPlan *plan = ali_rewrite_field (layout->rewrite, i);
      const AliField *field = ali_column_get_field (plan->column);
      AliFlat *column = plan->stored >= 0 ? g_steal_pointer (&old->pdata[plan->stored])
                                          : ali_flat_new (&ali_flatgeobuf_column_schema);

      if (plan->stored < 0 || plan->old_name != NULL)
        column->bytes[ALI_FGB_COLUMN_NAME] = (AliSpan){ field->name, strlen (field->name) };
      if (plan->stored < 0)
        column->bytes[ALI_FGB_COLUMN_TYPE] = (AliSpan){ (const char *) ali_flatgeobuf_choose_type (field->type), 1 };
      g_byte_array_append (layout->new_types, &(guint8){ ali_flat_get (column, ALI_FGB_COLUMN_TYPE, 0) }, 1);
      g_ptr_array_add (ali_flat_edit_tables (header, COLUMNS), column);
    }
}

/* Returns its size. */
static gsize
write_header (AliFlat header, const AliVectorContent *content, AliOutput *output)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  guint64 n_features = content->present->count;
  AliBox box = ALI_BOX_EMPTY;

  ALI_BITSET_FOREACH (row, content->present)
    box = ali_box_union (box, ali_geometry_store_get_box (content->store, row));
  if (g_hash_table_size (content->unsaved->geometries) > 0)
    header.bytes[ENVELOPE] = ali_box_is_empty (box) ? (AliSpan){ 0 } : (AliSpan){ (const char *) &box, sizeof box };
  header.bytes[N_FEATURES] = (AliSpan){ (const char *) &n_features, sizeof n_features };
  /* Readers cannot size the index of no features. */
  if (n_features == 0)
    header.bytes[NODE_SIZE] = (AliSpan){ "\0", 2 };
  ali_flat_write (&header, buffer);
  ali_output_add (output, ali_span_of (buffer));
  return buffer->len;
}

static gboolean
edit_feature (gpointer splice, guint32 row, AliSpan old, GString *record, GError **error)
{
  return ali_flatgeobuf_edit_feature (&((Splice *) splice)->layout, row, old, record, error);
}

static void
write_feature (gpointer data, guint32 row, gint64 position, AliSpan record)
{
  Splice *splice = data;

  if (splice->next_leaf != NULL)
    *splice->next_leaf++ =
        (Node){ ali_geometry_store_get_box (splice->layout.rewrite->content->store, row), splice->n_bytes };
  splice->n_bytes += record.size;
  ali_output_add (splice->output, record);
}

static gboolean
splice_file (const AliRewrite *rewrite, const char *magic, AliFlat *header, const GArray *records, GError **error)
{
  guint node_size = ali_flat_get (header, NODE_SIZE, USUAL_NODE_SIZE);
  guint64 n_features = rewrite->content->present->count, n_nodes = count_nodes (n_features, node_size);
  g_autoptr (GByteArray) old_types = g_byte_array_new (), new_types = g_byte_array_new ();
  g_autoptr (AliOutput) output = ali_output_new (rewrite->staged_path, NULL);
  g_autofree Node *nodes = g_new0 (Node, n_nodes);
  Splice splice = { { rewrite, old_types, new_types,
                      (ali_flat_get (header, HAS_Z, 0) ? ALI_EXTRA_Z : 0) |
                          (ali_flat_get (header, HAS_M, 0) ? ALI_EXTRA_M : 0) },
                    output,
                    n_nodes > 0 ? nodes + n_nodes - n_features : NULL };
  gsize index_start;

  renew_columns (header, &splice.layout);
  ali_output_write (output, magic, MAGIC_SIZE);
  index_start = MAGIC_SIZE + write_header (*header, rewrite->content, output);
  ali_output_seek (output, index_start + n_nodes * sizeof *nodes);
  if (!ali_splice (rewrite, records, &(AliSplicer){ edit_feature, write_feature }, &splice, error))
    return FALSE;
  if (n_nodes > 0)
    fill_branches (nodes, n_nodes, n_features, node_size);
  ali_output_seek (output, index_start);
  ali_output_write (output, nodes, n_nodes * sizeof *nodes);
  return ali_output_finish (output, error);
}

/* A vertex's time is not read, so an edit would drop it. */
static gboolean
is_understood (const AliRewrite *rewrite, AliFlat *header)
{
  const AliUnsaved *unsaved = rewrite->content->unsaved;

  return header != NULL && ali_flat_edit_tables (header, COLUMNS)->len == ali_table_n_columns (unsaved->fields) &&
         rewrite->fields->len <= G_MAXUINT16 &&
         (g_hash_table_size (unsaved->geometries) == 0 ||
          ali_flat_get (header, HAS_T, 0) + ali_flat_get (header, HAS_TM, 0) == 0);
}

static gboolean
write_flatgeobuf (const AliRewrite *rewrite, GError **error)
{
  g_autofree char *bytes = NULL;
  g_autoptr (AliFlat) header = NULL;
  g_autoptr (GArray) records = NULL;
  gsize size;
  AliSpan rest;

  if (!g_file_get_contents (rewrite->file->path, &bytes, &size, error))
    return FALSE;
  rest = ali_span_between (bytes + MIN (size, MAGIC_SIZE), bytes + size);
  header = ali_flat_read (take_buffer (&rest), &header_schema);
  records = is_understood (rewrite, header) ? list_features (header, rest) : NULL;
  return records != NULL ? splice_file (rewrite, bytes, header, records, error) : ali_fail_as_not_understood (error);
}

const AliRewriter ali_flatgeobuf_rewriter = { write_flatgeobuf, ali_read_back_with_gdal };
