#pragma once

#include <glib.h>

/* Says that all of a fresh block is about to be written, and returns it. If it is large it then comes in huge pages,
 * since faulting it in 4 kB at a time costs more than filling it. */
gpointer ali_expect_filling (gpointer block, gsize size);
