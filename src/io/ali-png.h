#pragma once

#include <glib.h>

/* @pixels are rows of red, green, blue and an unused byte, from the top. */
gboolean ali_png_write (const char *path, const guint8 *pixels, int width, int height, GError **error);
