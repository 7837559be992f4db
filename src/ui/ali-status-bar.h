/* The tool's hint, the pointer's coordinates, the scale and the CRS. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_STATUS_BAR (ali_status_bar_get_type ())
G_DECLARE_FINAL_TYPE (AliStatusBar, ali_status_bar, ALI, STATUS_BAR, AdwBin)

/* Call once. Both have to outlive the bar. */
void ali_status_bar_bind (AliStatusBar *self, AliMap *map, AliToolbox *toolbox);
