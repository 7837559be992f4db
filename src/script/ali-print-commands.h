#pragma once

#include "app/ali-page.h"
#include "script/ali-script-private.h"

/* Exports the map, and waits for that. */
gboolean ali_script_print (AliScript *self, const AliPage *page, const char *path, gboolean replaces, GError **error);
