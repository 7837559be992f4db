#pragma once

#include <gio/gio.h>

/* Returns TRUE from @task, or else @error, which it takes over. */
static inline void
ali_task_conclude (GTask *task, GError *error)
{
  if (error != NULL)
    g_task_return_error (task, error);
  else
    g_task_return_boolean (task, TRUE);
}
