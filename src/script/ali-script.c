#include "script/ali-script-private.h"

#include <stdio.h>

#include "app/ali-saver.h"
#include "base/ali-span.h"
#include "map/ali-job.h"
#include "map/ali-look.h"
#include "map/ali-query.h"
#include "map/ali-stand-in.h"

static const AliScriptCommand *const groups[] = {
  ali_file_commands,   ali_field_commands,   ali_layer_commands,    ali_view_commands,     ali_query_commands,
  ali_style_commands,  ali_edit_commands,    ali_geometry_commands, ali_scratch_commands,  ali_review_commands,
  ali_table_commands,  ali_profile_commands, ali_way_commands,      ali_label_commands,    ali_print_commands,
  ali_symbol_commands, ali_project_commands, ali_raster_commands,   ali_base_map_commands, ali_crs_commands
};

static void
keep_warning (AliScript *self, const char *message)
{
  g_ptr_array_add (self->warnings, g_strdup (message));
}

AliScript *
ali_script_new (AliEditor *editor, AliCanvas *canvas, AliToolbox *toolbox)
{
  AliScript *self = g_new (AliScript, 1);

  *self = (AliScript){ editor, ali_editor_get_map (editor),
                       canvas, toolbox,
                       NULL,   g_ptr_array_new_with_free_func (g_free) };
  g_signal_connect_swapped (self->map, "warning", G_CALLBACK (keep_warning), self);
  return self;
}

void
ali_script_free (AliScript *self)
{
  g_signal_handlers_disconnect_by_data (self->map, self);
  g_ptr_array_unref (self->warnings);
  g_clear_pointer (&self->copied, ali_features_unref);
  g_free (self);
}

void
ali_script_keep_result (GObject *source, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref (result);
}

GAsyncResult *
ali_script_wait (GAsyncResult *const *kept)
{
  while (*kept == NULL)
    g_main_context_iteration (NULL, TRUE);
  return *kept;
}

void
ali_script_settle (AliLayer *layer)
{
  g_autoptr (AliLayer) held = layer != NULL ? g_object_ref (layer) : NULL;

  while (held != NULL && (ali_layer_awaits_look (held) || ali_layer_get_state (held) == ALI_LAYER_SAVING ||
                          ali_layer_is_working (held)))
    g_main_context_iteration (NULL, TRUE);
}

AliFeatureLayer *
ali_script_get_features (AliScript *self, GError **error)
{
  AliFeatureLayer *layer;

  ali_script_settle (ali_map_get_active (self->map));
  layer = ali_query_active (self->map, error);
  return layer != NULL && ali_layer_check_loaded (ALI_LAYER (layer), error) ? layer : NULL;
}

AliVectorLayer *
ali_script_get_vectors (AliLayer *layer, GError **error)
{
  ali_script_settle (layer);
  if (layer != NULL && !ALI_IS_VECTOR_LAYER (layer))
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("“%s” is not a vector layer."), ali_layer_get_name (layer));
  return layer != NULL && ali_layer_check_loaded (layer, error) ? ALI_VECTOR_LAYER (layer) : NULL;
}

AliVectorLayer *
ali_script_get_editable (AliScript *self, GError **error)
{
  ali_script_settle (ali_map_get_active (self->map));
  return ali_editor_get_editable (self->editor, error);
}

gboolean
ali_script_find_row (AliFeatureLayer *layer, const char *text, guint32 *row, GError **error)
{
  gint64 fid;

  if (!g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &fid, NULL))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a feature id."), text);
  return ali_feature_layer_find_fid (layer, fid, row, error);
}

gboolean
ali_script_find_any_row (AliFeatureLayer *layer, const char *text, guint32 *row, GError **error)
{
  gint64 fid;

  return (g_ascii_string_to_signed (text, 10, G_MININT64, G_MAXINT64, &fid, NULL) &&
          ALI_FEATURE_LAYER_GET_CLASS (layer)->find_fid (layer, fid, row)) ||
         ali_script_find_row (layer, text, row, error);
}

/* The usages of the commands whose first word is @verb, or of all for NULL. */
static char *
list_usages (const char *verb, const char *separator)
{
  GString *list = g_string_new (NULL);

  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const AliScriptCommand *command = groups[i]; command->name != NULL; command++)
      if (verb == NULL || (g_str_has_prefix (command->name, verb) && strcspn (command->name, " ") == strlen (verb)))
        g_string_append_printf (list, "%s%s%s%s", list->len > 0 ? separator : "", command->name,
                                command->usage[0] != '\0' ? " " : "", command->usage);
  return g_string_free (list, FALSE);
}

char *
ali_script_list_commands (void)
{
  return list_usages (NULL, "\n  ");
}

static const AliScriptCommand *
find_command (const char *name)
{
  for (gsize i = 0; i < G_N_ELEMENTS (groups); i++)
    for (const AliScriptCommand *command = groups[i]; command->name != NULL; command++)
      if (g_str_equal (command->name, name))
        return command;
  return NULL;
}

/* After a save, a duplicate is read again. A command must not meet what keeps its place. */
static void
wait_for_stand_ins (AliScript *self)
{
  for (guint i = 0; i < ali_map_count_layers (self->map);)
    if (ALI_IS_STAND_IN (ali_map_get_layer (self->map, i)) && ali_layer_is_loading (ali_map_get_layer (self->map, i)))
      g_main_context_iteration (NULL, TRUE);
    else
      i++;
}

static gboolean
carry_out (AliScript *self, const AliScriptCommand *command, const AliArguments *arguments, GError **error)
{
  gboolean done;

  wait_for_stand_ins (self);
  ali_jobs_set_patient (TRUE);
  done = command->run != NULL ? command->run (self, arguments, error)
                              : ali_script_run_edit (self, command, arguments, error);
  ali_jobs_set_patient (FALSE);
  ali_navigator_settle (ali_editor_get_navigator (self->editor));
  return done;
}

gboolean
ali_script_run_words (AliScript *self, char **words, GError **error)
{
  g_auto (AliArguments) arguments = { 0 };
  g_autofree char *two_words = NULL, *usages = NULL;
  g_autoptr (GError) misuse = NULL;
  const AliScriptCommand *long_named, *command;

  two_words = g_strconcat (words[0], " ", words[1], NULL);
  long_named = find_command (two_words);
  command = long_named != NULL ? long_named : find_command (words[0]);
  if (command != NULL &&
      ali_arguments_parse (&arguments, command->usage, words + (long_named != NULL ? 2 : 1), &misuse))
    return carry_out (self, command, &arguments, error);

  usages = list_usages (words[0], " | ");
  if (usages[0] == '\0')
    return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no command “%s”. “alidade run --help” lists them."),
                     words[0]);
  return ali_fail (error, ALI_ERROR_INVALID, _ ("%s Usage: %s"),
                   misuse != NULL ? misuse->message : _ ("That is not a form of this command."), usages);
}

static gboolean
run_command (AliScript *self, const char *line, GError **error)
{
  g_auto (GStrv) words = ali_split_line (line, error);

  return words != NULL && ali_script_run_words (self, words, error);
}

char *
ali_script_run_line (AliScript *self, const char *line, gboolean *ok)
{
  g_autofree char *text = g_strstrip (g_strdup (ali_skip_byte_order_mark (line)));
  g_autoptr (GError) error = NULL;

  *ok = TRUE;
  if (text[0] == '\0' || text[0] == '#')
    return NULL;
  self->reply = g_string_new ("{\"ok\": true");
  *ok = run_command (self, text, &error);
  if (g_error_matches (error, ALI_ERROR, ALI_ERROR_LOSSY))
    g_prefix_error (&error, _ ("Add --lossy to go ahead. "));
  if (g_error_matches (error, ALI_ERROR, ALI_ERROR_EXISTS))
    g_prefix_error (&error, _ ("Add --replace to go ahead. "));
  if (g_error_matches (error, ALI_ERROR, ALI_ERROR_AMBIGUOUS))
    g_prefix_error (&error, _ ("Add --encoding, --x and --y, --wkt, --decimal or --dates. "));
  if (!*ok)
    ali_json_add_text (g_string_assign (self->reply, "{\"ok\": false"), "error", error->message);
  if (self->warnings->len > 0)
    {
      ali_json_open (self->reply, "warnings", '[');
      for (guint i = 0; i < self->warnings->len; i++)
        ali_json_add_text (self->reply, NULL, g_ptr_array_index (self->warnings, i));
      ali_json_close (self->reply, ']');
      g_ptr_array_set_size (self->warnings, 0);
    }
  ali_json_close (self->reply, '}');
  return g_string_free (g_steal_pointer (&self->reply), FALSE);
}

static char *
read_line (GDataInputStream *lines, GCancellable *cancellable, GError **error)
{
  g_autoptr (GAsyncResult) result = NULL;
  g_autofree char *line = NULL;
  gsize length;

  g_data_input_stream_read_line_async (lines, G_PRIORITY_DEFAULT, cancellable, ali_script_keep_result, &result);
  line = g_data_input_stream_read_line_finish (lines, ali_script_wait (&result), &length, error);
  if (line != NULL && strlen (line) != length)
    return ali_fail_null (error, ALI_ERROR_INVALID, _ ("It is not UTF-8 text."));
  return g_steal_pointer (&line);
}

static void
report_unsaved (AliScript *self)
{
  g_autoptr (GPtrArray) unsaved = NULL;

  while (ali_map_has_layer_in (self->map, ALI_LAYER_SAVING))
    g_main_context_iteration (NULL, TRUE);
  unsaved = ali_list_unsaved_layers (self->map);
  for (guint i = 0; i < unsaved->len; i++)
    g_printerr (_ ("alidade: the edits to “%s” were not saved.\n"),
                ali_layer_get_name (g_ptr_array_index (unsaved, i)));
}

gboolean
ali_script_run (AliScript *self, GInputStream *input, gboolean keep_going, GCancellable *cancellable)
{
  g_autoptr (GDataInputStream) lines = g_data_input_stream_new (input);
  g_autoptr (GError) error = NULL;
  gboolean all_ok = TRUE, ok;

  while (all_ok || keep_going)
    {
      g_autofree char *line = read_line (lines, cancellable, &error);
      g_autofree char *reply = NULL;

      if (line == NULL)
        break;
      reply = ali_script_run_line (self, line, &ok);
      /* Replies are UTF-8 whatever the locale, which rules out g_print(). */
      if (reply != NULL && (puts (reply) < 0 || fflush (stdout) != 0))
        ok = FALSE;
      all_ok &= ok;
    }
  if (error != NULL && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    g_printerr (_ ("alidade: the script could not be read. %s\n"), error->message);
  report_unsaved (self);
  ali_keeper_discard (ali_editor_get_keeper (self->editor));
  return all_ok && error == NULL;
}
