#pragma once

#include <adwaita.h>

#include "io/ali-open.h"

typedef void (*AliImportFunc) (GtkWindow *parent, const AliOpenRequest *request);

/* Shows how a table would be read, and lets the user say otherwise. Calls @func unless the user cancels. */
void ali_ask_how_to_import (GtkWindow *parent, const char *path, AliImportFunc func);
