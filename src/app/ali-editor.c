#include "app/ali-editor.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "edit/ali-geometry-command.h"
#include "edit/ali-table-command.h"
#include "geo/ali-geometry.h"
#include "map/ali-query.h"

/* Checking a larger geometry would hold up the edit's frame. */
enum
{
  LARGEST_CHECKED_BYTES = 1 << 20
};

struct _AliEditor
{
  GObject parent_instance;

  AliMap *map;
  AliHistory *history;
  AliOpener *opener;
  AliSelector *selector;
};

G_DEFINE_FINAL_TYPE (AliEditor, ali_editor, G_TYPE_OBJECT)

static void
ali_editor_finalize (GObject *object)
{
  AliEditor *self = ALI_EDITOR (object);

  g_object_unref (self->selector);
  g_object_unref (self->opener);
  g_object_unref (self->history);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_editor_parent_class)->finalize (object);
}

static void
ali_editor_class_init (AliEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_editor_finalize;
}

static void
ali_editor_init (AliEditor *self)
{
  self->map = ali_map_new ();
  self->history = ali_history_new ();
  self->opener = ali_opener_new (self->map);
  self->selector = ali_selector_new (self->map);
}

AliEditor *
ali_editor_new (void)
{
  return g_object_new (ALI_TYPE_EDITOR, NULL);
}

AliMap *
ali_editor_get_map (AliEditor *self)
{
  return self->map;
}

AliHistory *
ali_editor_get_history (AliEditor *self)
{
  return self->history;
}

AliOpener *
ali_editor_get_opener (AliEditor *self)
{
  return self->opener;
}

AliSelector *
ali_editor_get_selector (AliEditor *self)
{
  return self->selector;
}

AliVectorLayer *
ali_editor_get_editable (AliEditor *self, GError **error)
{
  AliLayer *layer = ali_map_need_active (self->map, error);

  if (layer == NULL)
    return NULL;
  if (!ALI_IS_VECTOR_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is not a vector layer, so it cannot be edited."),
                          ali_layer_get_name (layer));
  return ali_vector_layer_check_editable (ALI_VECTOR_LAYER (layer), error) ? ALI_VECTOR_LAYER (layer) : NULL;
}

/* Takes over @command, which is NULL if it could not be made. */
static gboolean
apply (AliEditor *self, AliCommand *command)
{
  if (command != NULL)
    ali_history_apply (self->history, command);
  return command != NULL;
}

static char *
find_fault (AliVectorLayer *layer, guint32 row)
{
  AliWkb wkb = ali_geometry_store_get (ali_vector_layer_get_store (layer), row);

  return wkb.size <= LARGEST_CHECKED_BYTES ? ali_geometry_find_fault (wkb) : NULL;
}

gboolean
ali_editor_move_vertex (AliEditor *self, const AliVertex *vertex, AliPoint to, gboolean alone, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);
  g_autofree char *fault_before = layer != NULL ? find_fault (layer, vertex->row) : NULL;
  g_autofree char *fault = NULL;

  if (layer == NULL ||
      !apply (self, ali_move_vertex_command_new (layer, vertex->row, vertex->stored, to, alone, error)))
    return FALSE;
  fault = fault_before == NULL ? find_fault (layer, vertex->row) : NULL;
  if (fault != NULL)
    ali_layer_warn (ALI_LAYER (layer), _ ("The feature is no longer valid: %s"), fault);
  return TRUE;
}

static const AliBitset *
need_selection (AliFeatureLayer *layer, GError **error)
{
  const AliBitset *rows = ali_feature_layer_get_selection (layer);

  if (rows->count == 0)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("Nothing is selected in “%s”."),
                          ali_layer_get_name (ALI_LAYER (layer)));
  return rows;
}

gboolean
ali_editor_move_selection (AliEditor *self, AliPoint step, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);
  const AliBitset *rows = layer != NULL ? need_selection (ALI_FEATURE_LAYER (layer), error) : NULL;

  return rows != NULL && apply (self, ali_move_command_new (layer, rows, step, error));
}

gboolean
ali_editor_calculate (AliEditor *self, const char *field, const char *expression, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);
  g_autoptr (AliExpression) formula = NULL;
  const AliBitset *rows;
  const AliTable *table;
  AliColumn *column;

  if (layer == NULL)
    return FALSE;
  table = ali_feature_layer_get_table (ALI_FEATURE_LAYER (layer));
  column = ali_table_find (table, field, error);
  if (column != NULL)
    formula = ali_expression_new (expression, table, error);

  /* An empty selection is no error: a script may well find no rows to correct. */
  rows = ali_feature_layer_get_selection (ALI_FEATURE_LAYER (layer));
  return formula != NULL &&
         (rows->count == 0 || apply (self, ali_calculate_command_new (layer, column, rows, formula, error)));
}

gboolean
ali_editor_add_field (AliEditor *self, const char *name, AliFieldType type, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);

  return layer != NULL && apply (self, ali_add_field_command_new (layer, name, type, error));
}

gboolean
ali_editor_set_cell (AliEditor *self, AliVectorLayer *layer, AliColumn *column, guint32 row, AliValue value,
                     GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);

  if (!ali_vector_layer_check_editable (layer, error) ||
      !ali_field_accept (ali_column_get_field (column), &value, texts, error))
    return FALSE;
  return ali_value_equal (value, ali_column_get (column, row)) ||
         apply (self, ali_set_cell_command_new (layer, column, row, value, error));
}

gboolean
ali_editor_remove_layer (AliEditor *self, AliLayer *layer, gboolean discard, GError **error)
{
  if (ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    return ali_vector_layer_check_editable (ALI_VECTOR_LAYER (layer), error);
  if (!discard && ali_layer_has_unsaved_edits (layer))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has unsaved edits. Save or discard them first."),
                     ali_layer_get_name (layer));
  ali_history_forget (self->history, layer);
  ali_map_remove_layer (self->map, layer);
  return TRUE;
}

static gboolean
show (AliEditor *self, AliLayer *layer, AliBox box, GError **error)
{
  return ali_map_show (self->map, layer, box) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has nothing there that this map can show."),
                   ali_layer_get_name (layer));
}

gboolean
ali_editor_show_selection (AliEditor *self, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (self->map, error);
  const AliBitset *rows = layer != NULL ? need_selection (layer, error) : NULL;

  return rows != NULL && show (self, ALI_LAYER (layer), ali_feature_layer_measure (layer, rows), error);
}

gboolean
ali_editor_show_layer (AliEditor *self, AliLayer *layer, GError **error)
{
  return show (self, layer, ali_layer_get_extent (layer), error);
}
