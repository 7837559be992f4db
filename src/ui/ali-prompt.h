/* Asks for the one value or choice that an operation needs. It floats over the map, which shows the result meanwhile.
 */

#pragma once

#include <adwaita.h>

#include "app/ali-toolbox.h"

#define ALI_TYPE_PROMPT (ali_prompt_get_type ())
G_DECLARE_FINAL_TYPE (AliPrompt, ali_prompt, ALI, PROMPT, AdwBin)

void ali_prompt_bind (AliPrompt *self, AliEditor *editor, AliToolbox *toolbox);

/* @name is that of the script command. */
void ali_prompt_open (AliPrompt *self, const char *name);

/* While it is open, Enter applies it and Escape closes it. Returns whether @key was used. */
gboolean ali_prompt_take_key (AliPrompt *self, guint key);
