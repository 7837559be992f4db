/* The part of the Style tab that shapes the active vector layer's markers, lines and fills. */

#pragma once

#include <adwaita.h>

#include "map/ali-map.h"

#define ALI_TYPE_SYMBOL_EDITOR (ali_symbol_editor_get_type ())
G_DECLARE_FINAL_TYPE (AliSymbolEditor, ali_symbol_editor, ALI, SYMBOL_EDITOR, AdwBin)

void ali_symbol_editor_bind (AliSymbolEditor *self, AliMap *map);
