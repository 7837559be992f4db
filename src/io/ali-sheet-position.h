/* Which columns of a table hold its position. Any thread. */

#pragma once

#include "io/ali-sheet.h"

/* ALI_ROLE_X or ALI_ROLE_Y if that is what the name usually means, or else ALI_ROLE_FIELD. */
AliRole ali_name_get_axis (const char *name);

/* Gives the columns their roles, by the options, their names, and the first rows of @text. */
gboolean ali_sheet_find_position (AliSheet *sheet, const char *text, const AliSheetOptions *options, GError **error);
