/* Lists a layer's invalid features, overlaps and gaps, and goes to each. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_CHECK_PANEL (ali_check_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliCheckPanel, ali_check_panel, ALI, CHECK_PANEL, AdwBin)

void ali_check_panel_bind (AliCheckPanel *self, AliEditor *editor, AliToolbox *toolbox);

/* Checks the active layer or, if a check is running, stops that. */
void ali_check_panel_run (AliCheckPanel *self);
