#pragma once

#include <glib.h>

typedef void (*AliParallelFunc) (guint item, gpointer data);

/* Calls @func for items 0 to @n - 1, spread over the cores, and returns when all are done. Any thread. */
void ali_parallel_for (guint n, AliParallelFunc func, gpointer data);
