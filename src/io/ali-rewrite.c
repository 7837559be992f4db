#include "io/ali-rewrite.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "io/ali-comparison.h"
#include "io/ali-stamp.h"

static GHashTable *
records_new (void)
{
  return g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) g_bytes_unref);
}

AliRewritable *
ali_rewritable_new (const AliRewriter *rewriter, const char *path, const char *encoding)
{
  return g_memdup2 (&(AliRewritable){ rewriter, g_strdup (path), g_intern_string (encoding), ali_stamp_dataset (path),
                                      records_new () },
                    sizeof (AliRewritable));
}

void
ali_rewritable_free (AliRewritable *self)
{
  g_free (self->path);
  g_free (self->stamp);
  g_hash_table_unref (self->buried);
  g_free (self);
}

static gboolean
can_encode (const AliRewritable *self, const char *text)
{
  g_autofree char *encoded = NULL;

  if (self->encoding == NULL || g_str_is_ascii (text))
    return TRUE;
  encoded = g_convert (text, -1, self->encoding, "UTF-8", NULL, NULL, NULL);
  return encoded != NULL;
}

static gboolean
check_encoding (const AliRewritable *self, const char *text, GError **error)
{
  return can_encode (self, text) ||
         ali_fail (error, ALI_ERROR_UNFIT,
                   _ ("The file’s encoding, %s, lacks a character of “%s”. Save the layer as a GeoPackage to use it."),
                   self->encoding, text);
}

gboolean
ali_rewritable_check_field (const AliRewritable *self, const AliField *field, GError **error)
{
  return self == NULL || (check_encoding (self, field->name, error) &&
                          (self->rewriter->check_field == NULL || self->rewriter->check_field (self, field, error)));
}

gboolean
ali_rewritable_check_value (const AliRewritable *self, const AliField *field, AliValue value, GError **error)
{
  const char *objection;

  if (self == NULL || value.type == ALI_VALUE_NULL)
    return TRUE;
  if (value.type == ALI_VALUE_TEXT && !check_encoding (self, value.as.text, error))
    return FALSE;
  objection = self->rewriter->object_to_value != NULL ? self->rewriter->object_to_value (self, value) : NULL;
  return objection == NULL ||
         ali_fail (error, ALI_ERROR_UNFIT,
                   _ ("The value cannot go into the field “%s”: %s. Save the layer as a GeoPackage to use it."),
                   field->name, objection);
}

gboolean
ali_fail_for_cell (const AliVectorContent *content, const AliColumn *column, guint32 row, GError **error)
{
  g_autofree char *shown = ali_value_to_string (ali_column_get (column, row));

  return ali_fail (
      error, ALI_ERROR_UNFIT,
      _ ("This file cannot hold “%s” in the field “%s” of feature %lld. Change the value, or export the layer."), shown,
      ali_column_get_field (column)->name, (long long) ali_geometry_store_get_fid (content->store, row));
}

gboolean
ali_fail_for_geometry (const AliVectorContent *content, guint32 row, GError **error)
{
  return ali_fail (error, ALI_ERROR_UNFIT,
                   _ ("This file cannot hold the geometry of feature %lld as it is. Repair it, or export the layer."),
                   (long long) ali_geometry_store_get_fid (content->store, row));
}

gboolean
ali_fail_as_not_understood (GError **error)
{
  return ali_fail (
      error, ALI_ERROR_UNFIT,
      _ ("The file is damaged, or laid out in a way that a save could not keep. Export the layer to keep your edits."));
}

static AliSpan
find_buried (const AliRewrite *rewrite, guint32 row)
{
  GBytes *record = g_hash_table_lookup (rewrite->file->buried, GUINT_TO_POINTER (row));

  return record != NULL ? (AliSpan){ g_bytes_get_data (record, NULL), g_bytes_get_size (record) } : (AliSpan){ 0 };
}

gboolean
ali_splice (const AliRewrite *rewrite, const GArray *records, const AliSplicer *splicer, gpointer data, GError **error)
{
  const AliVectorContent *content = rewrite->content;
  g_autoptr (GString) edited = g_string_new (NULL);
  guint32 n_stored = 0;

  for (guint32 row = 0; row < content->present->size; row++)
    {
      gboolean is_present = ali_bitset_has (content->present, row);
      gint64 position = ali_row_is_stored (content, row) ? (gint64) n_stored++ : -1;
      AliSpan record;

      if (n_stored > records->len)
        break;
      if (!ali_progress_step (content->progress, row, content->present->size, error))
        return FALSE;
      record = position >= 0 ? ali_span_nth (records, position) : find_buried (rewrite, row);
      if (record.data == NULL && !is_present)
        continue;
      if (rewrite->has_other_fields || ali_bitset_has (rewrite->edited, row))
        {
          gboolean done = splicer->edit (data, row, record, g_string_truncate (edited, 0), is_present ? error : NULL);

          if (!done && is_present)
            return FALSE;
          record = done ? ali_span_of (edited) : (AliSpan){ 0 };
        }
      if (is_present)
        splicer->write (data, row, position, record);
      else
        g_hash_table_insert (rewrite->buried, GUINT_TO_POINTER (row), g_bytes_new (record.data, record.size));
    }
  return n_stored == records->len || ali_fail_as_not_understood (error);
}

static gboolean
check_stamp (const char *path, const char *stamp, GError **error)
{
  g_autofree char *now = ali_stamp_dataset (path);

  return g_str_equal (now, stamp) ||
         ali_fail (error, ALI_ERROR_CONFLICT,
                   _ ("Another program has changed or removed the file. Export the layer to keep your edits."));
}

gboolean
ali_replace_dataset (const char *path, const char *stamp, AliStageFunc stage, gpointer data, const char *const *stale,
                     GError **error)
{
  g_autoptr (AliStaging) staging = check_stamp (path, stamp, error) ? ali_staging_new (path, error) : NULL;

  return staging != NULL && ((stage (staging, data, error) && check_stamp (path, stamp, error) &&
                              ali_staging_commit (staging, stale, error)) ||
                             ali_staging_blame_disk (staging, error));
}

static void
plan (AliRewrite *rewrite)
{
  const AliVectorContent *content = rewrite->content;

  rewrite->fields = g_array_new (FALSE, FALSE, sizeof (AliFieldPlan));
  rewrite->edited = ali_unsaved_get_rows (content->unsaved, content->present);
  rewrite->has_other_fields = ali_table_n_columns (content->table) != ali_table_n_columns (content->unsaved->fields);
  for (guint i = 0; i < ali_table_n_columns (content->table); i++)
    {
      const AliColumn *column = ali_table_column (content->table, i);
      const AliUnsavedCells *cells = g_hash_table_lookup (content->unsaved->columns, column);
      guint position;
      AliFieldPlan field = { column, cells != NULL ? cells->rows : NULL,
                             g_ptr_array_find (content->unsaved->fields->columns, column, &position) ? (int) position
                                                                                                     : -1 };

      if (cells != NULL)
        ali_bitset_unite (rewrite->edited, cells->rows);
      if (field.stored >= 0 &&
          !g_str_equal (ali_unsaved_get_name (content->unsaved, column), ali_column_get_field (column)->name))
        field.old_name = ali_unsaved_get_name (content->unsaved, column);
      rewrite->has_other_fields |= field.stored != (int) i || field.old_name != NULL;
      g_array_append_val (rewrite->fields, field);
    }
}

static void
clear_rewrite (AliRewrite *self)
{
  g_free (self->staged_path);
  g_array_unref (self->fields);
  ali_bitset_free (self->edited);
  g_hash_table_unref (self->buried);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliRewrite, clear_rewrite)

static gboolean
stage_features (AliStaging *staging, gpointer data, GError **error)
{
  AliRewrite *rewrite = data;
  const AliRewriter *rewriter = rewrite->file->rewriter;
  g_autoptr (AliComparison) comparison = ali_comparison_new (rewrite->content, rewrite->amendments);

  rewrite->staging = staging;
  rewrite->staged_path = ali_staging_get_new_path (staging, NULL);
  ali_progress_set_part (rewrite->content->progress, 0, 0.3);
  if (!rewriter->write (rewrite, error))
    return FALSE;
  ali_progress_set_part (rewrite->content->progress, 0.3, 1);
  return rewriter->read_back (rewrite, comparison, error) && ali_comparison_finish (comparison, error);
}

gboolean
ali_rewritable_save (AliRewritable *self, const AliVectorContent *content, gpointer details, GArray *amendments,
                     GError **error)
{
  g_auto (AliRewrite) rewrite = { self, content, details, .buried = records_new (), .amendments = amendments };

  plan (&rewrite);
  if (!ali_replace_dataset (self->path, self->stamp, stage_features, &rewrite, self->rewriter->indexes, error))
    return FALSE;
  g_free (self->stamp);
  self->stamp = ali_stamp_dataset (self->path);
  g_hash_table_unref (self->buried);
  self->buried = g_hash_table_ref (rewrite.buried);
  return TRUE;
}
