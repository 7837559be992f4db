#pragma once

#include "app/ali-toolbox.h"
#include "ui/ali-map-view.h"
#include "ui/ali-prompt.h"

/* Lets pointer, touch and keys on @view move the map and work the tools. */
void ali_map_input_attach (AliMapView *view, AliEditor *editor, AliToolbox *toolbox, AliPrompt *prompt,
                           GMenuModel *menu);
