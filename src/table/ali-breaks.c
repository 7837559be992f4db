#include "table/ali-breaks.h"

#include <math.h>

#include "table/ali-statistics.h"

constexpr guint32 MOST_VALUES = 8000000;

constexpr guint N_PILES = 8192;

/* Natural breaks are sought between groups of neighbouring values: no group holds more than this share of the values,
 * or spans more than this share of their range. With fewer values than that, the result is the exact optimum. */
constexpr int FINENESS = 2048;

static void
add_break (GArray *breaks, AliValue value)
{
  g_array_append_val (breaks, value);
}

/* Keys in ascending piles, each of which is sorted only once it is looked into. */
typedef struct
{
  guint64 *keys;
  guint32 starts[N_PILES + 1];
  guint pile, first_unsorted;
} Piles;

static void
deal (Piles *self, const guint64 *keys, gsize n_keys)
{
  guint64 least = G_MAXUINT64, greatest = 0;
  guint shift = 0;

  for (gsize i = 0; i < n_keys; i++)
    {
      least = MIN (least, keys[i]);
      greatest = MAX (greatest, keys[i]);
    }
  while ((greatest - least) >> shift >= N_PILES)
    shift++;
  for (gsize i = 0; i < n_keys; i++)
    self->starts[(keys[i] - least) >> shift]++;
  for (guint pile = 1; pile <= N_PILES; pile++)
    self->starts[pile] += self->starts[pile - 1];
  for (gsize i = 0; i < n_keys; i++)
    self->keys[--self->starts[(keys[i] - least) >> shift]] = keys[i];
}

/* The key that has @place others before it. No call may ask for an earlier one than the last did. */
static guint64
get_key (Piles *self, gsize place)
{
  while (self->starts[self->pile + 1] <= place)
    self->pile++;
  if (self->pile >= self->first_unsorted)
    ali_sort_keys (self->keys + self->starts[self->pile], NULL,
                   self->starts[self->pile + 1] - self->starts[self->pile]);
  self->first_unsorted = self->pile + 1;
  return self->keys[place];
}

static void
find_quantiles (const guint64 *keys, gsize n_keys, AliValueType type, guint n_classes, GArray *breaks)
{
  g_autofree Piles *piles = g_new0 (Piles, 1);
  g_autofree guint64 *dealt = g_new (guint64, n_keys);
  gsize place = 0;

  piles->keys = dealt;
  deal (piles, keys, n_keys);
  for (guint i = 1; i < n_classes && place < n_keys; i++)
    {
      guint64 previous = get_key (piles, place);

      place = MAX (n_keys * i / n_classes, place);
      /* A break has to lie above the one before it, or its class would be empty. */
      while (place < n_keys && get_key (piles, place) == previous)
        place++;
      if (place < n_keys)
        add_break (breaks, ali_statistics_value (type, get_key (piles, place)));
    }
}

static void
find_equal_breaks (AliExpression *numbers, const AliBitset *rows, guint n_classes, GArray *breaks)
{
  double least, greatest, previous;

  if (!ali_statistics_range (numbers, rows, &least, &greatest))
    return;
  previous = least;
  for (guint i = 1; i < n_classes; i++)
    {
      double limit = (double) (least + ((long double) greatest - least) * i / n_classes);

      if (limit > previous)
        add_break (breaks, ALI_REAL (limit));
      previous = limit;
    }
}

/* Where a group begins, with the sums of all the values before it. Those are scaled to lie from 0 to 1. */
typedef struct
{
  gsize place;
  double sum, sum_of_squares;
} Edge;

/* The edges from the first finite value to after the last. */
static GArray *
group_values (const guint64 *keys, gsize n_keys, AliValueType type)
{
  GArray *edges = g_array_new (FALSE, FALSE, sizeof (Edge));
  Edge edge = { 0 };
  double least, half_span, start = 0;
  gsize first = 0;

  while (first < n_keys && !isfinite (ali_value_to_real (ali_statistics_value (type, keys[first]))))
    first++;
  while (first < n_keys && !isfinite (ali_value_to_real (ali_statistics_value (type, keys[n_keys - 1]))))
    n_keys--;
  if (first == n_keys)
    return edges;
  least = ali_value_to_real (ali_statistics_value (type, keys[first]));
  half_span = ali_value_to_real (ali_statistics_value (type, keys[n_keys - 1])) / 2 - least / 2;
  for (edge.place = first; edge.place < n_keys; edge.place++)
    {
      double real = ali_value_to_real (ali_statistics_value (type, keys[edge.place]));
      double share = half_span > 0 ? (real / 2 - least / 2) / half_span : 0;

      if (edges->len == 0 || (keys[edge.place] != keys[edge.place - 1] &&
                              (share - start > 1.0 / FINENESS ||
                               edge.place - g_array_index (edges, Edge, edges->len - 1).place > n_keys / FINENESS)))
        {
          g_array_append_val (edges, edge);
          start = share;
        }
      edge.sum += share;
      edge.sum_of_squares += share * share;
    }
  return g_array_append_val (edges, edge);
}

/* One round of Fisher's method: the best ways to reach each edge with one more class than before. */
typedef struct
{
  const Edge *edges;
  const double *before;
  double *costs;
  guint *starts; /* of the last class */
} Round;

/* The best start never moves back as the end moves on, so each end that is settled halves the search for the rest. */
static void
settle_ends (const Round *round, guint first_end, guint last_end, guint first_start, guint last_start)
{
  guint end = (first_end + last_end) / 2;
  const Edge *to = &round->edges[end];

  round->costs[end] = INFINITY;
  round->starts[end] = first_start;
  for (guint start = first_start; start <= MIN (last_start, end - 1); start++)
    {
      const Edge *from = &round->edges[start];
      double sum = to->sum - from->sum;
      double cost = round->before[start] + to->sum_of_squares - from->sum_of_squares -
                    sum * sum / (double) (to->place - from->place);

      if (cost < round->costs[end])
        {
          round->costs[end] = cost;
          round->starts[end] = start;
        }
    }
  if (end > first_end)
    settle_ends (round, first_end, end - 1, first_start, round->starts[end]);
  if (end < last_end)
    settle_ends (round, end + 1, last_end, round->starts[end], last_start);
}

static void
find_natural_breaks (const guint64 *keys, gsize n_keys, AliValueType type, guint n_classes, GArray *breaks)
{
  g_autoptr (GArray) edges = group_values (keys, n_keys, type);
  gsize n_edges = edges->len;
  g_autofree double *costs = NULL;
  g_autofree guint *starts = NULL;

  if (n_edges < 3)
    return;
  n_classes = MIN (n_classes, n_edges - 1);
  costs = g_new0 (double, (n_classes + 1) * n_edges);
  starts = g_new0 (guint, (n_classes + 1) * n_edges);
  for (guint i = 1; i <= n_classes; i++)
    settle_ends (
        &(Round){ (const Edge *) edges->data, costs + (i - 1) * n_edges, costs + i * n_edges, starts + i * n_edges }, i,
        n_edges - 1, i - 1, i > 1 ? n_edges - 2 : 0);
  for (guint i = n_classes, end = n_edges - 1; i > 1; i--)
    {
      AliValue value;

      end = starts[i * n_edges + end];
      value = ali_statistics_value (type, keys[g_array_index (edges, Edge, end).place]);
      g_array_prepend_val (breaks, value);
    }
}

GArray *
ali_breaks_find (AliExpression *numbers, const AliBitset *rows, AliBreakMethod method, guint n_classes)
{
  GArray *breaks = g_array_new (FALSE, FALSE, sizeof (AliValue));
  g_autofree guint64 *keys = NULL;
  gsize n_keys;

  if (method == ALI_BREAKS_EQUAL)
    {
      find_equal_breaks (numbers, rows, n_classes, breaks);
      return breaks;
    }
  keys = ali_statistics_sample (numbers, rows, MOST_VALUES, &n_keys);
  if (method == ALI_BREAKS_NATURAL)
    {
      ali_sort_keys (keys, NULL, n_keys);
      find_natural_breaks (keys, n_keys, ali_expression_get_value_type (numbers), n_classes, breaks);
    }
  else
    find_quantiles (keys, n_keys, ali_expression_get_value_type (numbers), n_classes, breaks);
  return breaks;
}
