/* The one expression engine, for selecting, filtering, calculating and styling. docs/expressions.md has the dialect.
 * An expression holds its own results, so it serves one thread at a time. */

#pragma once

#include "base/ali-bitset.h"
#include "table/ali-table.h"

typedef struct _AliExpression AliExpression;

/* A part of a text, in bytes. */
typedef struct
{
  gsize start, end;
} AliTextRange;

/* Reads no rows. On failure @place is the part of @text that is at fault. */
gboolean ali_expression_check (const char *text, const AliTable *table, gboolean is_condition, AliTextRange *place,
                               GError **error);

/* Parses @text and checks its types against @table, whose columns it keeps alive. The table's layer has to outlive
 * its use. An error says at which character the mistake is. */
AliExpression *ali_expression_new (const char *text, const AliTable *table, GError **error);

/* The same, but the result has to be true or false. */
AliExpression *ali_expression_new_condition (const char *text, const AliTable *table, GError **error);

/* For another thread, to be freed before @self. */
AliExpression *ali_expression_copy (const AliExpression *self);

void ali_expression_free (AliExpression *self);

const char *ali_expression_get_text (const AliExpression *self);
AliValueType ali_expression_get_value_type (const AliExpression *self);

/* The type of field that suits its values. */
AliFieldType ali_expression_get_field_type (const AliExpression *self);

/* NULL unless it is just a field. */
const AliColumn *ali_expression_get_column (const AliExpression *self);

gboolean ali_expression_reads_geometry (const AliExpression *self);

/* Works its aggregates out again after an edit. Returns whether one has changed, and so perhaps every row's value. */
gboolean ali_expression_refresh (AliExpression *self);

/* Whether all the columns that it reads are still in @table, under the names that it has for them. */
gboolean ali_expression_fits (const AliExpression *self, const AliTable *table);

/* Whether both have the same text and read the same columns. */
gboolean ali_expression_equal (const AliExpression *a, const AliExpression *b);

/* Works out at most ALI_BATCH_SIZE rows. The result is valid until the next call. */
const AliBatch *ali_expression_evaluate (AliExpression *self, guint32 first, guint count);

/* Makes the text of one of its results last as long as the expression. */
AliValue ali_expression_keep (AliExpression *self, AliValue value);

/* Fails if integer arithmetic overflowed since the last check, or a file could not be read. Those rows were NULL. */
gboolean ali_expression_check_overflow (AliExpression *self, GError **error);

/* Calls @func on several cores, each time with a copy of its own, for shares of the rows from @first to before @end. No
 * two shares have rows in the same word of a bit set. */
typedef void (*AliShareFunc) (AliExpression *own, guint32 first, guint32 end, gpointer data);
void ali_expression_share_out (AliExpression *self, guint32 first, guint32 end, AliShareFunc func, gpointer data);

/* Makes each row from @first to before @end a member of @matches exactly if the condition is true for it. */
void ali_expression_match (AliExpression *self, guint32 first, guint32 end, AliBitset *matches);

/* The rows for which the condition is true. Fails on overflow. */
AliBitset *ali_expression_match_all (AliExpression *self, guint32 n_rows, GError **error);

/* A field's name as it has to be written in an expression. Free with g_free(). */
char *ali_expression_quote_field (const char *name);

/* @text as it has to be once the columns of @table have @names. NULL if it is NULL or would stay the same. Free with
 * g_free(). */
char *ali_expression_follow_names (const char *text, const AliTable *table, const GPtrArray *names);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliExpression, ali_expression_free)
