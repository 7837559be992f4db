#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

/* Asks for a name for @column of @layer or, if that is NULL, for the name and type of a new field. */
void ali_ask_for_field (GtkWindow *parent, AliEditor *editor, AliVectorLayer *layer, AliColumn *column);
