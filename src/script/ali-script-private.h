/* For the files that hold the commands. */

#pragma once

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-feature-layer.h"
#include "script/ali-arguments.h"
#include "script/ali-json.h"
#include "script/ali-script.h"

struct _AliScript
{
  AliEditor *editor;
  AliMap *map;
  AliCanvas *canvas;
  AliToolbox *toolbox;
  GString *reply; /* to which the running command adds its members */
  GPtrArray *warnings;
};

typedef struct
{
  const char *name; /* of one or two words */
  const char *usage;
  gboolean (*run) (AliScript *script, const AliArguments *arguments, GError **error);
} AliScriptCommand;

/* Each ends in an entry without a name. */
extern const AliScriptCommand ali_layer_commands[], ali_view_commands[], ali_query_commands[], ali_style_commands[],
    ali_edit_commands[];

/* Pass this, and the address of a NULL result, to an asynchronous function; then ali_script_wait() for it. */
void ali_script_keep_result (GObject *source, GAsyncResult *result, gpointer kept);
GAsyncResult *ali_script_wait (GAsyncResult *const *kept);

/* Waits until @layer, which may be NULL, is neither loading nor being saved. */
void ali_script_settle (AliLayer *layer);

/* The active layer, with its attributes there. */
AliFeatureLayer *ali_script_get_features (AliScript *self, GError **error);
