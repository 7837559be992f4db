/* For the files that hold the commands. */

#pragma once

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-features.h"
#include "script/ali-arguments.h"
#include "script/ali-script.h"
#include "table/ali-json.h"

struct _AliScript
{
  AliEditor *editor;
  AliMap *map;
  AliCanvas *canvas;
  AliToolbox *toolbox;
  GString *reply; /* to which the running command adds its members */
  GPtrArray *warnings;
  AliFeatures *copied;
};

typedef struct
{
  const char *name; /* of one or two words */
  const char *usage;
  gboolean (*run) (AliScript *script, const AliArguments *arguments, GError **error);

  /* In place of that, for a command that only fills in an edit of the active layer. */
  gboolean (*edit) (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error);
} AliScriptCommand;

/* Each ends in an entry without a name. */
extern const AliScriptCommand ali_file_commands[], ali_field_commands[], ali_layer_commands[], ali_view_commands[],
    ali_query_commands[], ali_style_commands[], ali_edit_commands[], ali_geometry_commands[], ali_scratch_commands[],
    ali_review_commands[], ali_table_commands[], ali_profile_commands[], ali_way_commands[], ali_label_commands[],
    ali_print_commands[], ali_symbol_commands[], ali_project_commands[], ali_raster_commands[], ali_base_map_commands[],
    ali_crs_commands[];

/* Runs a command that is split into words already. */
gboolean ali_script_run_words (AliScript *self, char **words, GError **error);

gboolean ali_script_run_edit (AliScript *self, const AliScriptCommand *command, const AliArguments *arguments,
                              GError **error);

/* Pass this, and the address of a NULL result, to an asynchronous function; then ali_script_wait() for it. */
void ali_script_keep_result (GObject *source, GAsyncResult *result, gpointer kept);
GAsyncResult *ali_script_wait (GAsyncResult *const *kept);

/* Waits until @layer, which may be NULL, is not loading, being saved or busy. */
void ali_script_settle (AliLayer *layer);

/* The same for every layer that an edit of the active one may reach. */
void ali_script_settle_followers (AliScript *self);

/* The active layer, with its attributes there. */
AliFeatureLayer *ali_script_get_features (AliScript *self, GError **error);

/* @layer, once it has settled, if it is a vector layer. Passes NULL on without an error. */
AliVectorLayer *ali_script_get_vectors (AliLayer *layer, GError **error);

/* The active layer, once it has settled, if it may change. */
AliVectorLayer *ali_script_get_editable (AliScript *self, GError **error);

/* Reads a feature's id. The second also finds one that has been deleted. */
gboolean ali_script_find_row (AliFeatureLayer *layer, const char *text, guint32 *row, GError **error);
gboolean ali_script_find_any_row (AliFeatureLayer *layer, const char *text, guint32 *row, GError **error);

/* By --add and --remove. */
AliSelectMode ali_arguments_select_mode (const AliArguments *arguments);

/* Adds the member `count` for the active layer's selection, and returns TRUE. */
gboolean ali_script_reply_selected (AliScript *script);

/* Adds an object with each setting as text. */
void ali_script_reply_settings (AliScript *script, const char *key, const AliSetting *schema, gconstpointer values);

/* Adds the member `extent` for the view, and returns TRUE. */
gboolean ali_script_reply_extent (AliScript *script);
void ali_script_add_extent (GString *reply, AliBox extent);

gboolean ali_script_open_project (AliScript *script, const AliArguments *arguments, GError **error);

/* Adds the member `layers` for them all, and returns TRUE. */
gboolean ali_script_reply_layers (AliScript *script);
void ali_script_describe_layer (AliScript *self, AliLayer *layer);

/* Adds the members `fid` and `attributes`. */
void ali_script_describe_row (GString *reply, AliFeatureLayer *layer, guint32 row);
