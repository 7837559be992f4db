/* Draws over the map what the tool sketches, and the unsaved changes. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-toolbox.h"
#include "map/ali-color.h"

#define ALI_TYPE_SKETCH_VIEW (ali_sketch_view_get_type ())
G_DECLARE_FINAL_TYPE (AliSketchView, ali_sketch_view, ALI, SKETCH_VIEW, GtkWidget)

void ali_sketch_view_bind (AliSketchView *self, AliEditor *editor, AliToolbox *toolbox);

AliColor ali_color_for_change (AliRowChange change);
