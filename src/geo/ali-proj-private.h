#pragma once

#include <glib.h>
#include <proj.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ, proj_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (PJ_OBJ_LIST, proj_list_destroy)

/* A PROJ context, and all that was made in it, serves one thread at a time. Ours share one, which keeps PROJ's
 * database open and its caches warm: hold the locker while using it. */
GMutexLocker *ali_proj_lock (void);
PJ_CONTEXT *ali_proj_context (void);
