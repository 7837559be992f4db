#include "app/ali-editor.h"

#include <glib/gi18n.h>

#include "app/ali-duplicator.h"
#include "app/ali-point-editor.h"
#include "base/ali-error.h"
#include "edit/ali-draw-edits.h"
#include "edit/ali-feature-edits.h"
#include "edit/ali-field-command.h"
#include "edit/ali-point-command.h"
#include "edit/ali-preview.h"
#include "edit/ali-table-command.h"
#include "io/ali-default.h"
#include "map/ali-display.h"
#include "map/ali-placement.h"
#include "map/ali-query.h"
#include "map/ali-stand-in.h"

struct _AliEditor
{
  GObject parent_instance;

  AliMap *map;
  AliHistory *history;
  AliKeeper *keeper;
  AliNavigator *navigator;
  AliOpener *opener;
  AliSelector *selector;
  AliOptions *options;
  AliProfile *profile;
  AliProject *project;
  AliEdit *unconfirmed;
};

G_DEFINE_FINAL_TYPE (AliEditor, ali_editor, G_TYPE_OBJECT)

static guint drawn_signal, deleted_signal, removed_signal;

static void
drop_unconfirmed (AliEditor *self)
{
  g_clear_pointer (&self->unconfirmed, ali_edit_unref);
}

static void
ali_editor_finalize (GObject *object)
{
  AliEditor *self = ALI_EDITOR (object);

  drop_unconfirmed (self);
  g_object_unref (self->project);
  g_object_unref (self->profile);
  g_object_unref (self->options);
  g_object_unref (self->selector);
  g_object_unref (self->opener);
  g_object_unref (self->navigator);
  g_object_unref (self->keeper);
  g_object_unref (self->history);
  g_object_unref (self->map);
  G_OBJECT_CLASS (ali_editor_parent_class)->finalize (object);
}

static void
ali_editor_class_init (AliEditorClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_editor_finalize;
  drawn_signal =
      g_signal_new ("feature-drawn", ALI_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  deleted_signal = g_signal_new ("features-deleted", ALI_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                 G_TYPE_NONE, 1, G_TYPE_UINT);
  removed_signal = g_signal_new ("layer-removed", ALI_TYPE_EDITOR, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE,
                                 2, ALI_TYPE_LAYER, G_TYPE_UINT);
}

static void
ali_editor_init (AliEditor *self)
{
  self->map = ali_map_new ();
  self->history = ali_history_new ();
  self->keeper = ali_keeper_new (self->map, self->history);
  self->navigator = ali_navigator_new (self->map);
  self->opener = ali_opener_new (self->map);
  self->selector = ali_selector_new (self->map);
  self->options = ali_options_new ();
  self->profile = ali_profile_new (self->map, self->selector);
  self->project = ali_project_new (self);
  ali_watch_duplicates (self);
  g_signal_connect_object (self->history, "changed", G_CALLBACK (drop_unconfirmed), self, G_CONNECT_SWAPPED);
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

AliKeeper *
ali_editor_get_keeper (AliEditor *self)
{
  return self->keeper;
}

AliNavigator *
ali_editor_get_navigator (AliEditor *self)
{
  return self->navigator;
}

AliOpener *
ali_editor_get_opener (AliEditor *self)
{
  return self->opener;
}

AliOptions *
ali_editor_get_options (AliEditor *self)
{
  return self->options;
}

AliProfile *
ali_editor_get_profile (AliEditor *self)
{
  return self->profile;
}

AliProject *
ali_editor_get_project (AliEditor *self)
{
  return self->project;
}

AliSelector *
ali_editor_get_selector (AliEditor *self)
{
  return self->selector;
}

AliFeatureLayer *
ali_editor_get_changeable (AliEditor *self, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (self->map, error);

  return layer != NULL && ali_feature_layer_check_editable (layer, error) ? layer : NULL;
}

AliVectorLayer *
ali_editor_get_editable (AliEditor *self, GError **error)
{
  AliLayer *layer = ali_map_need_active (self->map, error);

  if (ALI_IS_CLOUD_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED,
                          _ ("“%s” is a point cloud, whose points can only be given other values or deleted."),
                          ali_layer_get_name (layer));
  if (layer != NULL && !ALI_IS_VECTOR_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is not a vector layer, so it cannot be edited."),
                          ali_layer_get_name (layer));
  return layer != NULL ? ALI_VECTOR_LAYER (ali_editor_get_changeable (self, error)) : NULL;
}

gboolean
ali_editor_apply (AliEditor *self, AliCommand *command)
{
  if (command != NULL)
    ali_history_apply (self->history, command);
  return command != NULL;
}

static int
get_option (AliEditor *self, AliOption option)
{
  return ali_options_get (self->options, option);
}

AliSnap
ali_editor_snap (AliEditor *self, AliPoint pixel, const AliCoordSet *dragged)
{
  AliSnapKind kinds = get_option (self, ALI_OPTION_SNAP_VERTICES) * ALI_SNAP_VERTEX |
                      get_option (self, ALI_OPTION_SNAP_SEGMENTS) * ALI_SNAP_SEGMENT |
                      get_option (self, ALI_OPTION_SNAP_MIDPOINTS) * ALI_SNAP_MIDPOINT |
                      get_option (self, ALI_OPTION_SNAP_INTERSECTIONS) * ALI_SNAP_INTERSECTION;

  return ali_snap_find (
      self->map, pixel,
      &(AliSnapQuery){ get_option (self, ALI_OPTION_SNAPPING) ? kinds : ALI_SNAP_NONE,
                       get_option (self, ALI_OPTION_SNAP_TOLERANCE) * ali_map_get_camera (self->map)->scale_factor,
                       dragged });
}

/* Only in one CRS can two borders be identical. */
static gboolean
can_follow (AliLayer *other, AliVectorLayer *layer)
{
  return ALI_IS_VECTOR_LAYER (other) && ali_layer_get_visible (other) && !ali_layer_is_duplicate (other) &&
         !ali_feature_layer_get_locked (ALI_FEATURE_LAYER (other)) && ali_layer_get_state (other) != ALI_LAYER_FAILED &&
         ali_crs_equal (ali_layer_get_crs (other), ali_layer_get_crs (ALI_LAYER (layer)));
}

AliEdit *
ali_editor_begin (AliEditor *self, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);
  g_autoptr (AliEdit) edit = layer != NULL ? ali_edit_new (layer, ali_field_get_default) : NULL;

  for (guint i = 0; edit != NULL && get_option (self, ALI_OPTION_TOPOLOGY) && i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *other = ali_map_get_layer (self->map, i);

      if (other != ALI_LAYER (layer) && !(get_option (self, ALI_OPTION_ACROSS_LAYERS) && can_follow (other, layer)))
        continue;
      if (!ali_feature_layer_check_idle (ALI_FEATURE_LAYER (other), error))
        return NULL;
      g_ptr_array_add (edit->followers, other);
    }
  return g_steal_pointer (&edit);
}

gboolean
ali_editor_draw (AliEditor *self, AliEdit *edit, const AliShape *shape, GError **error)
{
  return ali_edit_draw (edit, shape,
                        get_option (self, ALI_OPTION_FIT) * ALI_DRAW_FITTED |
                            get_option (self, ALI_OPTION_LAST_VALUES) * ALI_DRAW_LAST_VALUES,
                        error);
}

gboolean
ali_fail_for_losses (AliExtras lost, GError **error)
{
  const char *const losses[] = { _ ("The heights (Z) would be dropped, since the layer has none."),
                                 _ ("The measures (M) would be dropped, since the layer has none."),
                                 _ ("Arcs would become short straight segments.") };
  g_autoptr (GString) message = g_string_new (NULL);

  for (guint i = 0; i < G_N_ELEMENTS (losses); i++)
    if (lost >> i & 1)
      g_string_append_printf (message, "%s%s", message->len > 0 ? " " : "", losses[i]);
  return ali_fail (error, ALI_ERROR_LOSSY, "%s", message->str);
}

static void
select_added (AliMap *map, AliEdit *edit, guint32 first)
{
  AliFeatureLayer *layer = ALI_FEATURE_LAYER (edit->layer);
  const AliBitset *before = ali_feature_layer_get_selection (layer);
  AliBitset *rows = edit->keeps_selection ? ali_bitset_copy (before) : ali_bitset_new (before->size);
  gboolean any_hidden = FALSE, any_filtered = FALSE;

  for (guint32 row = first; row < rows->size; row++)
    {
      any_filtered |= !ali_bitset_has (ali_feature_layer_get_matches (layer), row);
      any_hidden |= !ali_feature_layer_is_shown (layer, row);
      ali_bitset_put (rows, row,
                      ali_feature_layer_is_shown (layer, row) && (!edit->keeps_selection || before->count > 0));
    }
  ali_feature_layer_set_selection (layer, rows);
  if (any_filtered)
    ali_layer_warn (ALI_LAYER (layer), _ ("The layer’s filter hides what was added."));
  else if (any_hidden)
    ali_layer_warn (ALI_LAYER (layer), _ ("What was added does not show, since its entry in the legend is hidden."));
  else if (!ali_layer_get_visible (ALI_LAYER (layer)))
    ali_layer_warn (ALI_LAYER (layer), _ ("What was added does not show, since the layer is hidden."));
  else if (!ali_map_shows_layer (map, ALI_LAYER (layer)))
    ali_layer_warn (ALI_LAYER (layer), _ ("What was added does not show, since the layer is not drawn at this scale."));
}

gboolean
ali_editor_commit (AliEditor *self, AliEdit *edit, GError **error)
{
  g_autoptr (AliEdit) held = ali_edit_ref (edit);
  guint32 n_rows = ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (edit->layer)),
          n_added = ali_edit_count_added (edit);
  g_autofree char *fault = NULL;
  AliPoint place;

  drop_unconfirmed (self);
  if (edit->lost != 0)
    {
      self->unconfirmed = g_steal_pointer (&held);
      return ali_fail_for_losses (edit->lost, error);
    }
  fault = ali_edit_find_new_fault (edit, &place);
  ali_editor_apply (self, ali_edit_finish (edit));
  if (n_added > 0 && !edit->keeps_selection)
    ali_selector_clear (self->selector);
  if (n_added > 0)
    select_added (self->map, edit, n_rows);
  if (fault != NULL)
    ali_layer_warn (ALI_LAYER (edit->layer),
                    n_added > 0 ? _ ("The new feature is not valid: %s") : _ ("The feature is no longer valid: %s"),
                    fault);
  if (edit->remark != NULL)
    ali_layer_warn (ALI_LAYER (edit->layer), "%s", edit->remark);
  if (edit->n_removed > 0)
    g_signal_emit (self, deleted_signal, 0, edit->n_removed);
  if (edit->is_drawn)
    g_signal_emit (self, drawn_signal, 0);
  return TRUE;
}

gboolean
ali_editor_confirm (AliEditor *self, GError **error)
{
  if (self->unconfirmed == NULL)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The layer has changed meanwhile. Make the edit again."));
  for (guint i = 0; i <= self->unconfirmed->followers->len; i++)
    if (!ali_feature_layer_check_editable (
            ALI_FEATURE_LAYER (i > 0 ? g_ptr_array_index (self->unconfirmed->followers, i - 1)
                                     : self->unconfirmed->layer),
            error))
      return FALSE;
  self->unconfirmed->lost = 0;
  return ali_editor_commit (self, self->unconfirmed, error);
}

static gboolean
calculate_points (AliEditor *self, AliFeatureLayer *layer, const AliCalculation *calculation, GError **error)
{
  const AliColumn *column = ali_table_find (ali_feature_layer_get_table (layer), calculation->field, error);

  return column != NULL &&
         ali_editor_set_points (self, ALI_CLOUD_LAYER (layer), column, ali_calculation_get_rows (calculation, layer),
                                calculation->expression, ALI_NULL, error);
}

gboolean
ali_editor_calculate (AliEditor *self, const AliCalculation *calculation, GError **error)
{
  AliLayer *active = ali_map_get_active (self->map);
  AliVectorLayer *layer;
  g_autoptr (AliCommand) command = NULL;

  if (ALI_IS_CLOUD_LAYER (active) && !calculation->adds_field)
    return calculate_points (self, ALI_FEATURE_LAYER (active), calculation, error);
  layer = ali_editor_get_editable (self, error);
  command = layer != NULL ? ali_calculation_command_new (layer, calculation, error) : NULL;
  /* An empty selection is no error: a script may well find no rows to correct. */
  return command != NULL &&
         ((ali_calculation_get_rows (calculation, ALI_FEATURE_LAYER (layer))->count == 0 && !calculation->adds_field) ||
          ali_editor_apply (self, g_steal_pointer (&command)));
}

static gboolean
delete_points (AliEditor *self, GError **error)
{
  AliFeatureLayer *layer = ali_editor_get_changeable (self, error);
  const AliBitset *rows = layer != NULL ? ali_query_selection (layer, error) : NULL;
  guint32 count = rows != NULL ? rows->count : 0;

  if (rows == NULL)
    return FALSE;
  ali_editor_apply (self, ali_delete_points_command_new (ALI_CLOUD_LAYER (layer), rows));
  g_signal_emit (self, deleted_signal, 0, count);
  return TRUE;
}

gboolean
ali_editor_delete_selection (AliEditor *self, GError **error)
{
  g_autoptr (AliEdit) edit = NULL;

  if (ALI_IS_CLOUD_LAYER (ali_map_get_active (self->map)))
    return delete_points (self, error);
  edit = ali_editor_begin (self, error);
  return edit != NULL && ali_edit_delete_selection (edit, error) && ali_editor_commit (self, edit, error);
}

gboolean
ali_editor_revert (AliEditor *self, guint32 row, GError **error)
{
  AliFeatureLayer *layer = ali_editor_get_changeable (self, error);
  g_autoptr (AliEdit) edit = NULL;

  if (layer == NULL || row >= ali_feature_layer_get_n_rows (layer))
    return layer != NULL;
  if (ALI_IS_CLOUD_LAYER (layer))
    return ali_editor_apply (self, ali_revert_point_command_new (ALI_CLOUD_LAYER (layer), row));
  edit = ali_editor_begin (self, error);
  return edit != NULL && ali_edit_revert (edit, row, error) && ali_editor_commit (self, edit, error);
}

gboolean
ali_editor_add_field (AliEditor *self, const char *name, AliFieldType type, GError **error)
{
  AliVectorLayer *layer = ali_editor_get_editable (self, error);

  return layer != NULL && ali_editor_apply (self, ali_add_field_command_new (layer, name, type, error));
}

gboolean
ali_editor_set_cell (AliEditor *self, AliFeatureLayer *layer, AliColumn *column, guint32 row, AliValue value,
                     GError **error)
{
  g_autoptr (GStringChunk) texts = g_string_chunk_new (64);

  if (!ali_feature_layer_check_editable (layer, error) ||
      !ali_field_accept (ali_column_get_field (column), &value, texts, error))
    return FALSE;
  /* What is typed into the form of a feature that has gone goes with it. */
  return ali_value_equal (value, ali_column_get (column, row)) ||
         !ali_bitset_has (ali_feature_layer_get_present (layer), row) ||
         ali_editor_apply (self, ali_set_cell_command_new (layer, column, row, value, error));
}

gboolean
ali_editor_remove_layer (AliEditor *self, AliLayer *layer, gboolean discard, GError **error)
{
  g_autoptr (AliLayer) held = g_object_ref (layer);
  guint position;
  gboolean can_return = !discard && (ali_layer_check_loaded (layer, NULL) || ali_layer_get_absence (layer) != NULL) &&
                        ali_map_find_position (self->map, layer, &position);

  if (ali_layer_get_state (layer) == ALI_LAYER_SAVING)
    return ali_feature_layer_check_idle (ALI_FEATURE_LAYER (layer), error);
  if (!discard && ali_layer_has_unsaved_edits (layer))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has unsaved edits. Save or discard them first."),
                     ali_layer_get_name (layer));
  if (ALI_IS_FEATURE_LAYER (layer))
    ali_feature_layer_cancel_work (ALI_FEATURE_LAYER (layer));
  ali_history_forget (self->history, layer);
  ali_map_remove_layer (self->map, layer);
  if (can_return)
    g_signal_emit (self, removed_signal, 0, held, position);
  return TRUE;
}

static gboolean
show (AliEditor *self, AliLayer *layer, const AliBitset *rows, AliHeights heights, GError **error)
{
  return ali_map_show_at (self->map, NULL, ali_layer_get_bounds (layer, rows), heights) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has nothing there that this map can show."),
                   ali_layer_get_name (layer));
}

static AliHeights
find_heights (AliEditor *self, AliFeatureLayer *layer, const AliBitset *rows)
{
  return ali_camera_is_tilted (ali_map_get_camera (self->map)) ? ali_query_heights (layer, rows) : ALI_HEIGHTS_EMPTY;
}

gboolean
ali_editor_show_selection (AliEditor *self, GError **error)
{
  AliFeatureLayer *layer = ali_query_active (self->map, error);
  const AliBitset *rows = layer != NULL ? ali_query_selection (layer, error) : NULL;

  return rows != NULL && show (self, ALI_LAYER (layer), rows, find_heights (self, layer, rows), error);
}

gboolean
ali_editor_show_layer (AliEditor *self, AliLayer *layer, GError **error)
{
  return show (self, layer, NULL, ali_layer_get_heights (layer), error);
}

void
ali_editor_go_to (AliEditor *self, AliFeatureLayer *layer, const guint32 *rows, guint n_rows, AliBox box)
{
  AliBitset *selection = ali_bitset_new (ali_feature_layer_get_n_rows (layer));

  for (guint i = 0; i < n_rows; i++)
    ali_bitset_put (selection, rows[i], ali_feature_layer_is_shown (layer, rows[i]));
  ali_selector_clear (self->selector);
  ali_map_set_active (self->map, ALI_LAYER (layer));
  ali_feature_layer_set_selection (layer, selection);
  if (!ali_box_is_empty (box))
    ali_map_show_at (self->map, ALI_LAYER (layer), ali_box_grow (box, ali_box_size (box) / 2),
                     find_heights (self, layer, ali_feature_layer_get_selection (layer)));
}
