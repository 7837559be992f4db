/* Layers that come from a server. Main thread only. */

#pragma once

#include "app/ali-editor.h"

/* Adds one below all other layers, at the user's wish. Finish with ali_opener_open_finish(). */
void ali_add_base_map_async (AliEditor *editor, const AliService *service, GAsyncReadyCallback callback,
                             gpointer user_data);

/* Whether @layer, which may be NULL, keeps the place of a project's base map that the user has not agreed to. */
gboolean ali_layer_awaits_consent (AliLayer *layer);

/* Agrees to it, and loads it. Finish with ali_reload_finish(). */
void ali_connect_async (AliEditor *editor, AliLayer *layer, GAsyncReadyCallback callback, gpointer user_data);

/* Whether one of the layers that show comes from a server. */
gboolean ali_map_shows_base_map (AliMap *map);

/* Whom those have to credit, or NULL. Free with g_free(). */
char *ali_map_list_credits (AliMap *map);
