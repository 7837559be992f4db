/* A table of separated text: where its rows are, and what its columns mean. Any thread. */

#pragma once

#include "geo/ali-wkb.h"
#include "map/ali-progress.h"
#include "table/ali-csv.h"
#include "table/ali-spelling.h"
#include "table/ali-table.h"

constexpr guint ALI_SHEET_NO_HEADER = G_MAXUINT;

constexpr int ALI_SHEET_MAX_COLUMNS = 16384;

/* What the user has said. All that is zero is worked out. */
typedef struct
{
  char separator;
  guint header_line; /* from 1 */
  const char *x, *y, *wkt;
  gboolean is_tabular;
  char mark; /* these two count only for the columns that can be read either way */
  AliDateOrder order;
  gboolean is_workbook; /* whose numbers have been spelled with a point */
} AliSheetOptions;

typedef enum
{
  ALI_ROLE_FIELD,
  ALI_ROLE_X,
  ALI_ROLE_Y,
  ALI_ROLE_WKT,
  ALI_ROLE_NONE, /* it has neither a name nor values */
} AliRole;

typedef struct
{
  char *name;
  AliRole role;
  AliSpelling spelling;
} AliSheetColumn;

typedef struct
{
  char separator;
  guint n_lines_above;
  gboolean has_header;
  gboolean is_header_doubtful; /* another line could be it */
  GArray *columns;
  char mark;              /* for a column that is added */
  gboolean is_geographic; /* its position is longitude and latitude */
  guint32 n_rows;
} AliSheet;

/* Reads all of @text, which is UTF-8. Fails with ALI_ERROR_AMBIGUOUS where the user has to choose. Even then, and as
 * far as it is known, *@result is set. */
gboolean ali_sheet_survey (const char *text, const AliSheetOptions *options, AliProgress *progress, AliSheet **result,
                           GError **error);

/* Has no columns yet. */
AliSheet *ali_sheet_new_like (const AliSheet *other);
void ali_sheet_free (AliSheet *self);

/* The first with this role, or -1. */
int ali_sheet_find_role (const AliSheet *self, AliRole role);

/* A table without rows. */
AliTable *ali_sheet_list_fields (const AliSheet *self);

static inline AliSheetColumn *
ali_sheet_column (const AliSheet *self, guint index)
{
  return &g_array_index (self->columns, AliSheetColumn, index);
}

static inline gboolean
ali_role_is_field (AliRole role)
{
  return role <= ALI_ROLE_Y;
}

/* Goes through the rows that are not empty. */
typedef struct
{
  const AliSheet *sheet;
  const char *next;
  AliSpan header; /* empty, and where the rows begin, if there is none */
  AliSpan record;
  GArray *cells;

  /* After ali_sheet_cursor_read(). */
  AliValue *values; /* of the fields */
  GBytes *geometry; /* empty if it has no usable position */
  GString *text, *spelled;
  GStringChunk *texts;
} AliSheetCursor;

/* Until the first step, the cells are those of the header. */
void ali_sheet_cursor_init (AliSheetCursor *self, const AliSheet *sheet, const char *text);
gboolean ali_sheet_cursor_step (AliSheetCursor *self);
void ali_sheet_cursor_read (AliSheetCursor *self);
void ali_sheet_cursor_clear (AliSheetCursor *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSheet, ali_sheet_free)
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliSheetCursor, ali_sheet_cursor_clear)
