/* The profile below the map, with its controls. It is the end child of a pane, and shows only while there is one. */

#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

#define ALI_TYPE_PROFILE_PANEL (ali_profile_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliProfilePanel, ali_profile_panel, ALI, PROFILE_PANEL, AdwBin)

void ali_profile_panel_bind (AliProfilePanel *self, AliEditor *editor);
