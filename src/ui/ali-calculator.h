#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

/* The field calculator, for the active layer. It previews the first values, and stays open if one is refused. */
void ali_show_calculator (GtkWindow *parent, AliEditor *editor, GError **error);
