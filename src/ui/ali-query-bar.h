/* Selects and filters the active layer by a condition, and counts the matches while that is typed. */

#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

#define ALI_TYPE_QUERY_BAR (ali_query_bar_get_type ())
G_DECLARE_FINAL_TYPE (AliQueryBar, ali_query_bar, ALI, QUERY_BAR, AdwBin)

void ali_query_bar_bind (AliQueryBar *self, AliEditor *editor);
void ali_query_bar_focus (AliQueryBar *self);
