/* Draws the map for others to see: at any size, and without selection or hover. The main loop goes on meanwhile, but
 * the canvas keeps its last picture. Main thread only. */

#pragma once

#include "app/ali-canvas.h"
#include "app/ali-page.h"

#define ALI_TYPE_PRINTER (ali_printer_get_type ())
G_DECLARE_FINAL_TYPE (AliPrinter, ali_printer, ALI, PRINTER, GObject)

typedef struct
{
  const AliPage *page;
  const char *path;  /* whose ending names the format, or NULL for an image in memory */
  gboolean replaces; /* or else that fails with ALI_ERROR_EXISTS */
  int preview_size;  /* unless it is 0, the same page is drawn with so many pixels along its longer side */
  int tile_size;     /* 0 for the usual */
} AliPrintRequest;

/* It borrows the context of @canvas, and keeps its own meshes there until it is freed. */
AliPrinter *ali_printer_new (AliMap *map, AliCanvas *canvas);

/* One at a time: a second call fails until the first has finished. */
void ali_printer_print_async (AliPrinter *self, const AliPrintRequest *request, GCancellable *cancellable,
                              GAsyncReadyCallback callback, gpointer user_data);

/* Without a path, *@image gets an opaque image in CAIRO_FORMAT_ARGB32. */
gboolean ali_printer_print_finish (AliPrinter *self, GAsyncResult *result, cairo_surface_t **image, GError **error);

/* From 0 to 1. */
double ali_printer_get_progress (AliPrinter *self);
