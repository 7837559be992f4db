/* Remembers where a map has been: the views before and after this one, and the bookmarks. Emits "changed". Main thread
 * only. */

#pragma once

#include "map/ali-map.h"

#define ALI_TYPE_NAVIGATOR (ali_navigator_get_type ())
G_DECLARE_FINAL_TYPE (AliNavigator, ali_navigator, ALI, NAVIGATOR, GObject)

AliNavigator *ali_navigator_new (AliMap *map);

/* Makes the view one to come back to. That also happens once it has held still for a moment. */
void ali_navigator_settle (AliNavigator *self);

gboolean ali_navigator_can_go (AliNavigator *self, gboolean goes_back);
gboolean ali_navigator_go (AliNavigator *self, gboolean goes_back, GError **error);

/* Of AliBookmark, the oldest first, until the next change. */
const GArray *ali_navigator_get_bookmarks (AliNavigator *self);

/* Starts afresh, without former views. Takes over @bookmarks. */
void ali_navigator_reset (AliNavigator *self, GArray *bookmarks);

/* Keeps the view under @name, in place of any that has it. A name that is blank becomes a numbered one. */
gboolean ali_navigator_add_bookmark (AliNavigator *self, const char *name, GError **error);
gboolean ali_navigator_rename_bookmark (AliNavigator *self, const char *name, const char *new_name, GError **error);
gboolean ali_navigator_remove_bookmark (AliNavigator *self, const char *name, GError **error);
gboolean ali_navigator_show_bookmark (AliNavigator *self, const char *name, GError **error);

/* Zooms to a scale such as "2500", "1:2 500" or "1:2,500". */
gboolean ali_zoom_to_typed_scale (AliMap *map, const char *text, GError **error);
