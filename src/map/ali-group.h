/* What neighbouring layers share in the list: a name and a switch. A group is on a map as long as one of its layers
 * is. Emits "changed", after "switched" if its layers are thereby shown or hidden. Main thread only. */

#pragma once

#include <glib-object.h>

#define ALI_TYPE_GROUP (ali_group_get_type ())
G_DECLARE_FINAL_TYPE (AliGroup, ali_group, ALI, GROUP, GObject)

AliGroup *ali_group_new (const char *name, GError **error);

const char *ali_group_get_name (AliGroup *self);
gboolean ali_group_set_name (AliGroup *self, const char *name, GError **error);

/* Hiding a group leaves the switches of its layers as they are. */
gboolean ali_group_get_visible (AliGroup *self);
void ali_group_set_visible (AliGroup *self, gboolean visible);

gboolean ali_group_get_collapsed (AliGroup *self);
void ali_group_set_collapsed (AliGroup *self, gboolean collapsed);
