#pragma once

#include "app/ali-selector.h"

/* Changes the selection of the active layer by all that passes its filter and lies behind a ring of @pixels, whether
 * something hides it or not. Two pixels are the corners of a box. For a cloud that is a job, which may end after the
 * call, and keeps to the view of now. Main thread only. */
gboolean ali_select_in_loop (AliMap *map, const AliPoint *pixels, guint count, AliSelectMode mode, GError **error);
