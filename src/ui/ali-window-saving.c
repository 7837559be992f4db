/* Saving, exporting and closing. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-job.h"
#include "ui/ali-export-dialog.h"
#include "ui/ali-portal.h"
#include "ui/ali-widget.h"

/* An export on its way through the dialogs. They are modal, so a window has one at a time. */
typedef struct
{
  AliFeatureLayer *layer;
  const AliFormat *format;
  AliExportRequest *request;
  AliSaveAim aim;
} Exporting;

static void
free_exporting (gpointer data)
{
  Exporting *exporting = data;

  g_object_unref (exporting->layer);
  ali_export_request_free (exporting->request);
  g_free (exporting);
}

static void
keep_exporting (gpointer holder, Exporting *exporting)
{
  g_object_set_data_full (holder, "ali-exporting", exporting, free_exporting);
}

static void save (AliWindow *self, AliSaveAim aim);

static gboolean
has_project_file (AliWindow *self)
{
  return ali_project_get_path (ali_editor_get_project (self->editor)) != NULL;
}

/* Once the layers are written. The project comes last, since a layer may have moved. */
static void
conclude (AliWindow *self, AliSaveAim aim, const char *news)
{
  if (aim != ALI_SAVE_ONE &&
      (has_project_file (self) || (aim == ALI_SAVE_ALL_AND_CLOSE && ali_window_has_unsaved_project (self))))
    ali_window_save_project (self, aim);
  else if (aim == ALI_SAVE_ALL_AND_CLOSE || self->closing)
    ali_window_ask_to_depart (self, self->departure);
  else
    ali_widget_tell (self, "%s", news);
}

/* What goes on once a layer has been written. */
static void
go_on (AliWindow *self, AliSaveAim aim, const char *news)
{
  g_autoptr (GPtrArray) unsaved = ali_list_layers_at_risk (self->map);

  if (aim != ALI_SAVE_ONE && unsaved->len > 0)
    save (self, aim);
  else
    conclude (self, aim, news);
}

static void start_export (AliWindow *self, Exporting *exporting);

static void
on_export_confirmed (AliWindow *self, const char *answer, GObject *dialog)
{
  Exporting *exporting = g_str_equal (answer, "cancel") ? NULL : g_object_steal_data (dialog, "ali-exporting");

  if (exporting == NULL)
    return;
  exporting->request->replaces |= g_str_equal (answer, "replace");
  exporting->request->accepts_losses |= g_str_equal (answer, "lose");
  start_export (self, exporting);
}

static void
on_exported (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (GObject) holder = data;
  AliWindow *self = g_object_get_data (holder, "window");
  const Exporting *exporting = g_object_get_data (holder, "ali-exporting");
  g_autoptr (GError) error = NULL;
  AliAnswer answers[] = { { "cancel", _ ("_Close") }, { NULL }, { NULL } };
  GObject *dialog;

  if (ali_save_finish (result, &error))
    {
      gboolean is_kept = exporting->request->settles || ali_feature_layer_is_kept_by_export (exporting->layer);

      go_on (self, is_kept ? exporting->aim : ALI_SAVE_ONE, exporting->request->settles ? _ ("Saved") : _ ("Exported"));
      return;
    }
  self->closing = FALSE;
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (g_error_matches (error, ALI_ERROR, ALI_ERROR_EXISTS))
    answers[1] = (AliAnswer){ "replace", _ ("_Replace"), ADW_RESPONSE_DESTRUCTIVE };
  else if (g_error_matches (error, ALI_ERROR, ALI_ERROR_LOSSY))
    answers[1] = (AliAnswer){ "lose", _ ("_Export Anyway"), ADW_RESPONSE_DESTRUCTIVE };
  if (answers[1].id != NULL)
    answers[0].label = _ ("_Cancel");
  dialog = ali_ask (GTK_WINDOW (self), answers[1].id != NULL ? _ ("Go Ahead?") : _ ("Could Not Save"), error->message,
                    answers);
  keep_exporting (dialog, g_object_steal_data (holder, "ali-exporting"));
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_export_confirmed), self, G_CONNECT_SWAPPED);
}

/* Takes over @exporting. */
static void
start_export (AliWindow *self, Exporting *exporting)
{
  GObject *holder = g_object_new (G_TYPE_OBJECT, NULL);

  g_object_set_data_full (holder, "window", g_object_ref (self), g_object_unref);
  keep_exporting (holder, exporting);
  ali_export_layer_async (self->map, exporting->layer, exporting->request, on_exported, holder);
}

static void
export_to (GtkWindow *window, GListModel *files)
{
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  const char *chosen = g_file_peek_path (file);
  Exporting *exporting = chosen != NULL ? g_object_steal_data (G_OBJECT (window), "ali-exporting") : NULL;
  const AliFormat *format =
      exporting != NULL ? ali_format_for_path (chosen, !ALI_IS_VECTOR_LAYER (exporting->layer), NULL) : NULL;

  if (exporting == NULL)
    {
      ali_widget_tell (window, _ ("Choose a folder on this computer."));
      return;
    }
  exporting->request->path = g_strconcat (chosen, format == NULL ? exporting->format->ending : NULL, NULL);
  /* The chooser has asked about that very file. */
  exporting->request->replaces =
      format != NULL && format->id != ALI_FORMAT_GEOPACKAGE && g_file_query_exists (file, NULL);
  if (format != NULL && format != exporting->format)
    exporting->request->accepts_losses = exporting->request->is_announced = FALSE;
  start_export (ALI_WINDOW (window), exporting);
}

static void
on_export_named (GtkWindow *window, GListModel *files)
{
  ali_reach_through_folder (window, files, export_to);
}

static void
ask_for_file (GtkWindow *window, AliFeatureLayer *layer, const AliFormat *format, const AliExportRequest *request)
{
  g_autofree char *name =
      g_strdelimit (g_strconcat (ali_layer_get_name (ALI_LAYER (layer)), format->ending, NULL), "/", '-');

  keep_exporting (window, g_memdup2 (&(Exporting){ g_object_ref (layer), format, ali_export_request_copy (request),
                                                   ALI_WINDOW (window)->aim },
                                     sizeof (Exporting)));
  ali_choose_files (window, ALI_CHOOSE_NEW_FILE, request->settles ? _ ("Save in a GeoPackage") : _ ("Export"), name,
                    on_export_named);
}

/* Writes the active layer elsewhere. A value that its file has refused may still be in the form. */
static void
write_elsewhere (AliWindow *self, gboolean settles, AliSaveAim aim)
{
  AliLayer *layer = ali_map_get_active (self->map);

  self->aim = aim;
  if (!ALI_IS_FEATURE_LAYER (layer))
    return;
  if (settles)
    ask_for_file (GTK_WINDOW (self), ALI_FEATURE_LAYER (layer), ali_format_get (ALI_FORMAT_GEOPACKAGE),
                  &(AliExportRequest){ .settles = TRUE });
  else if (ali_window_commit_typing (self))
    ali_ask_how_to_export (GTK_WINDOW (self), ALI_FEATURE_LAYER (layer), ask_for_file);
}

static void
on_way_out_chosen (AliWindow *self, const char *answer)
{
  if (!g_str_equal (answer, "cancel"))
    write_elsewhere (self, g_str_equal (answer, "save-as"), self->aim);
}

/* For @layer, which was not saved. */
static void
offer_way_out (AliWindow *self, AliLayer *layer, const char *heading, const GError *error, AliSaveAim aim)
{
  gboolean can_move = ALI_IS_VECTOR_LAYER (layer);
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "export", _ ("_Export…"), can_move ? ADW_RESPONSE_DEFAULT : ADW_RESPONSE_SUGGESTED },
                                { can_move ? "save-as" : NULL, _ ("Save _As…"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };

  self->aim = aim;
  ali_map_set_active (self->map, layer);
  if (ali_layer_get_path (layer) == NULL)
    write_elsewhere (self, TRUE, aim);
  else
    g_signal_connect_object (ali_ask (GTK_WINDOW (self), heading, error->message, answers), "response",
                             G_CALLBACK (on_way_out_chosen), self, G_CONNECT_SWAPPED);
}

/* The first with unsaved edits that can, or cannot, be saved in place. One that an export keeps comes only when there
 * is no other, and does not keep the window open. */
static AliLayer *
find_unsaved (AliWindow *self, gboolean is_writable)
{
  g_autoptr (GPtrArray) at_risk = ali_list_layers_at_risk (self->map), all = ali_list_unsaved_layers (self->map);
  const GPtrArray *layers = at_risk->len > 0 || self->aim == ALI_SAVE_ALL_AND_CLOSE ? at_risk : all;

  for (guint i = 0; i < layers->len; i++)
    if (ali_feature_layer_check_writable (g_ptr_array_index (layers, i), NULL) == is_writable)
      return g_ptr_array_index (layers, i);
  return NULL;
}

static void
on_saved (GObject *source, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;
  AliLayer *left = find_unsaved (self, !ali_save_finish (result, &error));
  g_autofree char *heading =
      left != NULL ? g_strdup_printf (_ ("Save “%s” Elsewhere?"), ali_layer_get_name (left)) : NULL;
  gboolean closes = self->closing || self->aim == ALI_SAVE_ALL_AND_CLOSE;

  self->closing = FALSE;
  /* Whatever comes of the questions about that layer. */
  if (left != NULL && has_project_file (self))
    ali_project_save_async (ali_editor_get_project (self->editor), NULL, FALSE, NULL, NULL);
  if (g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    return;
  if (left != NULL && error != NULL)
    offer_way_out (self, left, _ ("Could Not Save"), error, self->aim);
  else if (left != NULL && !ali_feature_layer_check_writable (ALI_FEATURE_LAYER (left), &error))
    offer_way_out (self, left, heading, error, self->aim);
  else if (closes && self->aim != ALI_SAVE_ALL_AND_CLOSE)
    ali_window_ask_to_depart (self, self->departure);
  else
    conclude (self, self->aim, _ ("Saved"));
}

/* Unless the window has gone meanwhile, and its edits with it. */
static void
save_later (gpointer data)
{
  g_autoptr (AliWindow) self = data;

  if (gtk_widget_get_realized (GTK_WIDGET (self)))
    save (self, self->aim);
}

/* First those that can be saved in place, and then the others one by one. */
static void
save (AliWindow *self, AliSaveAim aim)
{
  g_autoptr (GPtrArray) layers = NULL;

  if (!ali_window_commit_typing (self))
    {
      ali_widget_tell (self, _ ("Nothing was saved. Correct the value, or take it back with Escape."));
      return;
    }
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_layer_awaits_edit (ali_map_get_layer (self->map, i)))
      {
        self->aim = aim;
        g_timeout_add_once (ALI_BUSY_RETRY_MS, save_later, g_object_ref (self));
        return;
      }
  layers = ali_list_unsaved_layers (self->map);
  if (layers->len == 0 && aim != ALI_SAVE_ALL_AND_CLOSE)
    {
      if (has_project_file (self) || ali_window_has_unsaved_project (self))
        ali_window_save_project (self, aim);
      return;
    }
  for (guint i = layers->len; i-- > 0;)
    if (!ali_feature_layer_check_writable (g_ptr_array_index (layers, i), NULL))
      g_ptr_array_remove_index (layers, i);
  self->aim = aim;
  ali_save_layers_async (self->map, layers, on_saved, g_object_ref (self));
}

/* The question goes with its window, and has to have finished answering by then. */
static void
discard (gpointer data)
{
  g_autoptr (AliWindow) self = data;

  ali_window_depart (self);
}

static void
on_close_answered (AliWindow *self, const char *answer)
{
  if (g_str_equal (answer, "save"))
    save (self, ALI_SAVE_ALL_AND_CLOSE);
  else if (g_str_equal (answer, "discard"))
    g_idle_add_once (discard, g_object_ref (self));
}

/* Empty if there are none. */
static GString *
describe_losses (AliWindow *self)
{
  g_autoptr (GPtrArray) layers = ali_list_layers_at_risk (self->map);
  g_autofree char *name = ali_project_dup_name (ali_editor_get_project (self->editor));
  GString *text = g_string_new (NULL);

  if (ali_window_has_unsaved_project (self) && name != NULL)
    g_string_printf (text, _ ("The changes to the project “%s” will be lost."), name);
  else if (ali_window_has_unsaved_project (self))
    g_string_assign (text, _ ("The styles, groups and bookmarks will be lost, unless they are saved as a project."));
  if (layers->len > 0)
    g_string_append_printf (text, "%s%s", text->len > 0 ? "\n\n" : "",
                            _ ("These layers have edits that will be lost:\n"));
  for (guint i = 0; i < layers->len; i++)
    g_string_append_printf (text, "\n%s", ali_layer_get_name (g_ptr_array_index (layers, i)));
  return text;
}

/* If not, it asks or waits. */
static gboolean
can_depart (AliWindow *self, AliDeparture departure)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
                                { "save", _ ("_Save"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autoptr (GString) losses = NULL;

  self->departure = departure;
  self->closing = ali_map_has_layer_in (self->map, ALI_LAYER_SAVING) ||
                  ali_project_is_saving (ali_editor_get_project (self->editor));
  if (self->closing)
    ali_widget_tell (self, departure == ALI_DEPART_WINDOW ? _ ("The window will close when saving is done.")
                                                          : _ ("The project will close when saving is done."));
  if (self->closing || !ali_window_commit_typing (self))
    return FALSE;
  losses = describe_losses (self);
  if (losses->len > 0)
    g_signal_connect_object (ali_ask (GTK_WINDOW (self), _ ("Save Changes?"), losses->str, answers), "response",
                             G_CALLBACK (on_close_answered), self, G_CONNECT_SWAPPED);
  return losses->len == 0;
}

void
ali_window_ask_to_depart (AliWindow *self, AliDeparture departure)
{
  if (departure == ALI_DEPART_WINDOW)
    gtk_window_close (GTK_WINDOW (self));
  else if (can_depart (self, departure))
    ali_window_depart (self);
}

gboolean
ali_window_confirm_close (GtkWindow *window)
{
  if (!can_depart (ALI_WINDOW (window), ALI_DEPART_WINDOW))
    return GDK_EVENT_STOP;
  ali_keeper_discard (ali_editor_get_keeper (ALI_WINDOW (window)->editor));
  return GDK_EVENT_PROPAGATE;
}

static void
save_all (AliWindow *self, GError **error)
{
  save (self, ALI_SAVE_ALL);
}

static void
save_as (AliWindow *self, GError **error)
{
  write_elsewhere (self, TRUE, ALI_SAVE_ONE);
}

static void
export_layer (AliWindow *self, GError **error)
{
  write_elsewhere (self, FALSE, ALI_SAVE_ONE);
}

const AliWindowAction ali_saving_actions[] = {
  { "file.save", save_all, GDK_KEY_s, GDK_CONTROL_MASK },
  { "layer.save-as", save_as, GDK_KEY_s, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { "layer.export", export_layer, GDK_KEY_e, GDK_CONTROL_MASK | GDK_SHIFT_MASK },
  { NULL },
};
