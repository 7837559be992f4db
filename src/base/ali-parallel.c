#include "base/ali-parallel.h"

typedef struct
{
  AliParallelFunc func;
  gpointer data;
  gint n;
  gint next;
} Job;

static void
take_items (gpointer data, gpointer pool_data)
{
  Job *job = data;
  gint item;

  while ((item = g_atomic_int_add (&job->next, 1)) < job->n)
    job->func (item, job->data);
}

void
ali_parallel_for (guint n, AliParallelFunc func, gpointer data)
{
  Job job = { func, data, (gint) n, 0 };
  guint n_threads = MIN (n, g_get_num_processors ());
  GThreadPool *pool = n_threads > 1 ? g_thread_pool_new (take_items, NULL, -1, FALSE, NULL) : NULL;

  for (guint i = 1; i < n_threads; i++)
    g_thread_pool_push (pool, &job, NULL);
  take_items (&job, NULL);
  if (pool != NULL)
    g_thread_pool_free (pool, FALSE, TRUE);
}
