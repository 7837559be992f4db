/* Saves GeoJSON by changing only the text of what was edited. */

#include <glib/gi18n.h>

#include "io/ali-comparison.h"
#include "io/ali-geojson.h"
#include "io/ali-json-text.h"
#include "table/ali-json.h"

typedef struct
{
  const AliRewrite *rewrite;
  const GArray *records;
  AliSpan separator;
  gboolean has_ids;      /* the features have an "id" beside their properties */
  gboolean has_id_field; /* which GDAL has made a field of */
  AliJsonPatch *feature, *part;
  AliOutput *output;
  guint32 n_written;
} Splice;

typedef struct
{
  AliBox box;
  double lowest, highest;
} Bounds;

static void
widen_bounds (const AliWkbPath *path, gpointer data)
{
  Bounds *bounds = data;

  for (guint32 i = 0; i < path->count; i++)
    {
      AliCoord coord = ali_wkb_path_coord (path, i);

      ali_box_add (&bounds->box, coord.at);
      bounds->lowest = fmin (bounds->lowest, isfinite (coord.z) ? coord.z : 0);
      bounds->highest = fmax (bounds->highest, isfinite (coord.z) ? coord.z : 0);
    }
}

/* Appends the bounds of the rows from @first to @end, with heights if @old has them; or nothing, if there are none. */
static void
add_bounds (const Splice *splice, AliSpan old, guint32 first, guint32 end, GString *json)
{
  g_autoptr (GArray) numbers = ali_json_list_elements (old);
  Bounds bounds = { ALI_BOX_EMPTY, INFINITY, -INFINITY };

  for (guint32 row = first; row < end; row++)
    ali_wkb_walk (ali_geometry_store_get (splice->rewrite->content->store, row), widen_bounds, &bounds);
  if (ali_box_is_empty (bounds.box))
    return;
  ali_json_open (json, NULL, '[');
  for (guint i = 0; i < 6; i++)
    if (numbers->len == 6 || i % 3 != 2)
      ali_json_add (json, NULL,
                    ALI_REAL (((double[]){ bounds.box.x0, bounds.box.y0, bounds.lowest, bounds.box.x1, bounds.box.y1,
                                           bounds.highest })[i]));
  ali_json_close (json, ']');
}

static void
renew_bounds (const Splice *splice, AliSpan object, guint32 row, AliJsonPatch *patch)
{
  AliSpan old = ali_json_find_member (object, "bbox");

  if (old.data != NULL)
    add_bounds (splice, old, row, row + 1, ali_json_patch_set (patch, "bbox"));
}

static void
edit_geometry (const Splice *splice, guint32 row, AliSpan old)
{
  static const char *const members[] = { "type", "coordinates", "geometries" };
  AliSpan stored = ali_json_find_member (old, "geometry");
  GString *result = ali_json_patch_set (splice->feature, "geometry");
  g_autoptr (GString) fresh = g_string_new (NULL);

  ali_geojson_add_geometry (fresh, NULL, ali_geometry_store_get (splice->rewrite->content->store, row));
  renew_bounds (splice, old, row, splice->feature);
  if (fresh->str[0] != '{')
    {
      g_string_append (result, fresh->str);
      return;
    }
  for (gsize i = 0; i < G_N_ELEMENTS (members); i++)
    ali_span_append (ali_json_patch_set (splice->part, members[i]),
                     ali_json_find_member (ali_span_of (fresh), members[i]));
  renew_bounds (splice, stored, row, splice->part);
  ali_json_patch_apply (splice->part, stored, result);
}

/* Such as a time after each height, which is not read. */
static gboolean
has_long_positions (AliSpan geometry)
{
  AliSpan coordinates = ali_json_find_member (geometry, "coordinates");
  guint n_commas = 0;
  gboolean is_position = FALSE;

  for (gsize i = 0; i < coordinates.size; i++)
    if (coordinates.data[i] == '[' || coordinates.data[i] == ']')
      {
        is_position = coordinates.data[i] == '[';
        n_commas = 0;
      }
    else if (coordinates.data[i] == ',' && is_position && ++n_commas > 2)
      return TRUE;
  return FALSE;
}

/* Whether it would read back as this text if it were written without quotes. */
static gboolean
can_go_bare (const char *text)
{
  AliValue number;
  g_autofree char *again = ali_value_parse_number (text, &number) ? ali_value_to_string (number) : NULL;

  return strchr ("\"n", text[0]) == NULL && ali_json_is_valid (text) && (again == NULL || g_str_equal (again, text));
}

/* A field of mixed types is read as text. A number or an object that is edited stays one, if it still spells one. */
static void
edit_value (const AliField *field, AliValue value, AliSpan old, GString *json)
{
  if (value.type == ALI_VALUE_TEXT && old.data != NULL && strchr ("\"n", old.data[0]) == NULL &&
      can_go_bare (value.as.text))
    g_string_append (json, value.as.text);
  else
    ali_geojson_add_value (json, NULL, value, field->holds_json && (old.data == NULL || old.data[0] != '"'));
}

static gboolean
is_id (const Splice *splice, const char *name, AliSpan properties)
{
  return splice->has_id_field && g_str_equal (name, "id") && ali_json_find_member (properties, "id").data == NULL;
}

/* Returns whether anything changes among the properties. */
static gboolean
edit_member (const Splice *splice, const AliFieldPlan *plan, guint32 row, AliSpan old, AliSpan properties)
{
  const AliField *field = ali_column_get_field (plan->column);
  const char *key = plan->old_name != NULL ? plan->old_name : field->name;
  AliValue value = ali_column_get (plan->column, row);
  gboolean is_kept = old.data != NULL && ali_field_plan_keeps (plan, row);

  if (plan->stored >= 0 && is_id (splice, key, properties))
    {
      GString *id = is_kept && plan->old_name == NULL ? NULL : ali_json_patch_set (splice->feature, "id");

      if (plan->old_name != NULL)
        edit_value (field, value, ali_json_find_member (old, "id"), ali_json_patch_set (splice->part, key));
      else if (id != NULL && value.type != ALI_VALUE_NULL)
        edit_value (field, value, ali_json_find_member (old, "id"), id);
    }
  else if (!is_kept)
    edit_value (field, value, plan->stored >= 0 ? ali_json_find_member (properties, key) : (AliSpan){ 0 },
                ali_json_patch_set (splice->part, key));
  if (plan->old_name != NULL)
    ali_json_patch_rename (splice->part, key, field->name);
  return !is_kept || plan->old_name != NULL;
}

/* The fields that the file has come first, since a new one may take the name of one of them. */
static void
edit_properties (const Splice *splice, guint32 row, AliSpan old)
{
  const AliUnsaved *unsaved = splice->rewrite->content->unsaved;
  AliSpan properties = ali_json_find_member (old, "properties");
  gboolean any = old.data == NULL;

  for (guint i = 0; splice->rewrite->has_other_fields && i < ali_table_n_columns (unsaved->fields); i++)
    if (!ali_table_contains (splice->rewrite->content->table, ali_table_column (unsaved->fields, i)))
      {
        const char *name = ali_table_field (unsaved->definitions, i)->name;

        ali_json_patch_set (is_id (splice, name, properties) ? splice->feature : splice->part, name);
        any = TRUE;
      }
  for (int are_new = FALSE; are_new <= TRUE; are_new++)
    for (guint i = 0; i < splice->rewrite->fields->len; i++)
      if ((ali_rewrite_field (splice->rewrite, i)->stored < 0) == are_new)
        any |= edit_member (splice, ali_rewrite_field (splice->rewrite, i), row, old, properties);
  if (any)
    ali_json_patch_apply (splice->part, properties, ali_json_patch_set (splice->feature, "properties"));
}

static gboolean
edit_feature (gpointer data, guint32 row, AliSpan old, GString *record, GError **error)
{
  const Splice *splice = data;
  const AliVectorContent *content = splice->rewrite->content;
  gboolean is_reshaped = ali_row_is_reshaped (content, row) && ali_bitset_has (content->present, row);

  if (is_reshaped && has_long_positions (ali_json_find_member (old, "geometry")))
    return ali_fail (
        error, ALI_ERROR_UNFIT,
        _ ("The vertices of feature %lld have a fourth number, which a save would drop. Revert the feature, or export the layer."),
        (long long) ali_geometry_store_get_fid (content->store, row));
  if (old.data == NULL)
    g_string_append (ali_json_patch_set (splice->feature, "type"), "\"Feature\"");
  if (old.data == NULL && splice->has_ids && !splice->has_id_field)
    ali_json_add (ali_json_patch_set (splice->feature, "id"), NULL,
                  ALI_INTEGER (ali_geometry_store_get_fid (content->store, row)));
  edit_properties (splice, row, old);
  if (old.data == NULL || is_reshaped)
    edit_geometry (splice, row, old);
  ali_json_patch_apply (splice->feature, old, record);
  return TRUE;
}

static AliSpan
get_gap_before (const GArray *records, guint position)
{
  return ali_span_between (ali_span_end (ali_span_nth (records, position - 1)), ali_span_nth (records, position).data);
}

static void
write_feature (gpointer data, guint32 row, gint64 position, AliSpan record)
{
  Splice *splice = data;

  if (splice->n_written++ > 0)
    ali_output_add (splice->output, position > 0 ? get_gap_before (splice->records, position) : splice->separator);
  ali_output_add (splice->output, record);
}

/* Copies the text around the features, in which the collection's bounds may stand. */
static void
write_frame (const Splice *splice, AliSpan frame, AliSpan bounds)
{
  const AliVectorContent *content = splice->rewrite->content;
  g_autoptr (GString) renewed = g_string_new (NULL);

  if (bounds.data != NULL && bounds.data >= frame.data && bounds.data < ali_span_end (frame) &&
      g_hash_table_size (content->unsaved->geometries) > 0)
    add_bounds (splice, bounds, 0, content->present->size, renewed);
  if (renewed->len > 0)
    {
      ali_output_add (splice->output, ali_span_between (frame.data, bounds.data));
      ali_output_add (splice->output, ali_span_of (renewed));
      frame = ali_span_between (ali_span_end (bounds), ali_span_end (frame));
    }
  ali_output_add (splice->output, frame);
}

static void
follow_first_record (Splice *splice)
{
  AliSpan first = ali_span_nth (splice->records, 0);

  splice->has_ids = ali_json_find_member (first, "id").data != NULL;
  splice->has_id_field = splice->has_ids &&
                         ali_table_find_exact (splice->rewrite->content->unsaved->definitions, "id") != NULL &&
                         ali_json_find_member (ali_json_find_member (first, "properties"), "id").data == NULL;
  if (splice->records->len > 1)
    splice->separator = get_gap_before (splice->records, 1);
}

static gboolean
splice_text (const AliRewrite *rewrite, AliSpan text, GError **error)
{
  AliSpan root = ali_json_find_value (ali_skip_byte_order_mark (text.data)),
          list = ali_json_find_member (root, "features"), bounds = { 0 }, inner = root;
  g_autoptr (GArray) records = ali_json_list_elements (list);
  g_autoptr (AliJsonPatch) feature = ali_json_patch_new (), part = ali_json_patch_new ();
  g_autoptr (AliOutput) output = ali_output_new (rewrite->staged_path, NULL);
  Splice splice = { rewrite, records, { ",\n", 2 }, .feature = feature, .part = part, .output = output };
  /* A file may be just one feature. */
  gboolean needs_collection = list.data == NULL && rewrite->content->present->count != 1;

  if (list.data == NULL && (ali_json_find_member (root, "geometry").data == NULL ||
                            (needs_collection && ali_json_find_member (root, "crs").data != NULL)))
    return ali_fail_as_not_understood (error);
  if (list.data == NULL)
    g_array_append_val (records, root);
  else
    {
      bounds = ali_json_find_member (root, "bbox");
      inner = records->len > 0 ? ali_span_between (ali_span_nth (records, 0).data,
                                                   ali_span_end (ali_span_nth (records, records->len - 1)))
                               : (AliSpan){ list.data + 1, 0 };
    }
  if (records->len > 0)
    follow_first_record (&splice);
  write_frame (&splice, ali_span_between (text.data, inner.data), bounds);
  if (needs_collection)
    ali_output_write (output, ALI_GEOJSON_OPENING, strlen (ALI_GEOJSON_OPENING));
  if (!ali_splice (rewrite, records, &(AliSplicer){ edit_feature, write_feature }, &splice, error))
    return FALSE;
  if (needs_collection)
    ali_output_write (output, "]}", 2);
  write_frame (&splice, ali_span_between (ali_span_end (inner), ali_span_end (text)), bounds);
  return ali_output_finish (output, error);
}

static gboolean
write_geojson (const AliRewrite *rewrite, GError **error)
{
  g_autofree char *text = NULL;
  gsize size;

  return g_file_get_contents (rewrite->file->path, &text, &size, error) &&
         splice_text (rewrite, (AliSpan){ text, size }, error);
}

const AliRewriter ali_geojson_rewriter = { write_geojson, ali_read_back_with_gdal };
