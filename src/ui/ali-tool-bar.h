/* The options of the current tool, and the entry for what it lets the user type. */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_TOOL_BAR (ali_tool_bar_get_type ())
G_DECLARE_FINAL_TYPE (AliToolBar, ali_tool_bar, ALI, TOOL_BAR, AdwBin)

void ali_tool_bar_bind (AliToolBar *self, AliEditor *editor, AliToolbox *toolbox);

/* Moves the focus to the entry, and adds @text to it. */
void ali_tool_bar_type (AliToolBar *self, const char *text);
