/* The first page: Open, the samples and recent files. */

#pragma once

#include <adwaita.h>

#define ALI_TYPE_WELCOME (ali_welcome_get_type ())
G_DECLARE_FINAL_TYPE (AliWelcome, ali_welcome, ALI, WELCOME, AdwBin)

/* Adds a file to the desktop's recent ones, which the page lists. */
void ali_welcome_remember (const char *path);
