#pragma once

#include <adwaita.h>

#include "app/ali-editor.h"

/* Asks which server a base map is to come from, and adds it. */
void ali_ask_for_base_map (GtkWindow *parent, AliEditor *editor);

/* Has @label credit the base maps that show, and hide without any. */
void ali_credit_label_attach (GtkLabel *label, AliMap *map);
