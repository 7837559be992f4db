#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

/* The field calculator, for @column of the active layer or, if that is NULL, a new field. It previews the first values,
 * and stays open if one is refused. */
void ali_show_calculator (GtkWindow *parent, AliEditor *editor, const AliColumn *column, GError **error);
