/* The tool's hint, the pointer's coordinates, the scale and the CRS. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_STATUS_BAR (ali_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (AliStatusBar, ali_status_bar, ALI, STATUS_BAR, AdwBin)

/* Call once. Both have to outlive the bar. */
void ali_status_bar_bind (AliStatusBar *self, AliEditor *editor, AliToolbox *toolbox);

void ali_status_bar_show_bookmarks (AliStatusBar *self);
void ali_status_bar_ask_for_crs (AliStatusBar *self);
void ali_status_bar_ask_for_scale (AliStatusBar *self);
