/* The coordinates of the vertex tool's chosen vertices, as numbers to edit. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_VERTEX_PANEL (ali_vertex_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliVertexPanel, ali_vertex_panel, ALI, VERTEX_PANEL, AdwBin)

void ali_vertex_panel_bind (AliVertexPanel *self, AliToolbox *toolbox);

/* Returns FALSE, and tells the user why, if what was typed is refused. */
gboolean ali_vertex_panel_commit (AliVertexPanel *self);
