/* Figures for one column over some rows. Texts in them are the column's own. Any thread. */

#pragma once

#include "base/ali-bitset.h"
#include "table/ali-column.h"

typedef struct
{
  guint32 count, n_null;     /* the first is of the other values */
  AliValue first;            /* that is not NULL */
  gboolean varies;           /* among those */
  AliValue minimum, maximum; /* NULL unless there are numbers */
  gint64 wrapped, wraps;     /* a sum of integers, modulo 2^64 and how often it went round */
  double sum, lost;          /* a sum of reals, and what rounding took from it */
} AliTotals;

AliTotals ali_totals_compute (const AliColumn *column, const AliBitset *rows);

/* Whether every row has the same value, which is then the first, or NULL. */
gboolean ali_totals_is_uniform (const AliTotals *self);

/* Both are NULL unless there are numbers. A sum of integers is exact as long as it fits one. */
AliValue ali_totals_get_sum (const AliTotals *self);
AliValue ali_totals_get_mean (const AliTotals *self);

typedef struct
{
  AliValue value;  /* of a group */
  double from, to; /* of a histogram's bin, which holds the first and not the second */
  guint32 n_rows;
  AliTotals totals; /* only if they are grouped by another column */
} AliBar;

typedef struct
{
  AliColumn *column, *by;
  AliTotals totals;
  gboolean is_histogram;
  GArray *bars;        /* AliBar: bins in order, or the largest groups first */
  guint32 n_groups;    /* also those without a bar */
  gboolean is_partial; /* there are more groups still, and the bars are the largest of those that came first */
} AliSummary;

/* Groups by the values of @by or, if that is NULL, by the column's own; numbers with many values get a histogram. */
AliSummary *ali_summary_new (AliColumn *column, AliColumn *by, const AliBitset *rows);
void ali_summary_free (AliSummary *self);

/* Whether groups are measured by their sums, and not by their rows. */
gboolean ali_summary_has_sums (const AliSummary *self);
double ali_summary_measure (const AliSummary *self, const AliBar *bar);

/* The expression that matches the bars from @first to @last. Free with g_free(). */
char *ali_summary_get_condition (const AliSummary *self, guint first, guint last);

static inline const AliBar *
ali_summary_bar (const AliSummary *self, guint index)
{
  return &g_array_index (self->bars, AliBar, index);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliSummary, ali_summary_free)
