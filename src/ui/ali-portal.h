#pragma once

#include "ui/ali-toolkit.h"

/* Calls @func with @files, a list of GFile. For those that the sandbox shows without their folder, it first asks the
 * user for that folder, and passes on the files of the same names in it. */
void ali_reach_through_folder (GtkWindow *parent, GListModel *files, AliFilesFunc func);
