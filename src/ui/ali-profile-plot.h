/* Draws a section with its axes. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-section.h"

typedef struct
{
  GtkWidget *widget;
  AliBox frame;  /* in the widget, inside the axes */
  AliBox window; /* of the section, which fills that */
} AliPlot;

/* Leaves room for the axes. */
AliBox ali_plot_find_frame (GtkWidget *widget);

/* From the section to the widget. */
AliAffine ali_plot_get_affine (const AliPlot *self);

/* The samples, as large as the frame and clear between them. */
GdkTexture *ali_plot_paint (const AliPlot *self, const AliSection *section);

/* The grid and its numbers. A unit may be NULL. */
void ali_plot_append_axes (const AliPlot *self, GtkSnapshot *snapshot, const char *length_unit,
                           const char *height_unit);

static inline graphene_rect_t
ali_box_to_rect (AliBox box)
{
  return GRAPHENE_RECT_INIT ((float) box.x0, (float) box.y0, (float) (box.x1 - box.x0), (float) (box.y1 - box.y0));
}
