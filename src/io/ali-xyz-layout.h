/* How the lines of a text file of points are read. Any thread. */

#pragma once

#include "io/ali-sheet.h"

constexpr guint ALI_XYZ_MAX_COLUMNS = 250;

typedef struct
{
  char separator; /* a space stands for any run of spaces and tabs */
  gsize start;    /* of the first line of numbers */
  GPtrArray *names;
  gboolean has_header;
  guint axes[3]; /* the columns of X, Y and Z */
  int colors[3]; /* those that may be red, green and blue, or -1 */
} AliXyzLayout;

/* @text is the start of the file. Whether it succeeds or not, clear @self afterwards. */
gboolean ali_xyz_layout_find (AliXyzLayout *self, const char *text, const AliSheetOptions *options, const char *z,
                              GError **error);
void ali_xyz_layout_clear (AliXyzLayout *self);

/* Reads the line at *@at, which ends in a line feed, and moves on to the next. A cell that is no number is NaN. Returns
 * FALSE for an empty line or a comment. */
gboolean ali_xyz_layout_read_line (const AliXyzLayout *self, const char **at, double *numbers);
