/* The steps that can be gone back to, and the active layer's unsaved features. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_HISTORY_PANEL (ali_history_panel_get_type ())
G_DECLARE_FINAL_TYPE (AliHistoryPanel, ali_history_panel, ALI, HISTORY_PANEL, AdwBin)

void ali_history_panel_bind (AliHistoryPanel *self, AliEditor *editor);
