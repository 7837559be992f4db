/* Fills a GtkListView with any number of two-line rows, which are worked out only when they come into view. */

#pragma once

#include <gtk/gtk.h>

#include "map/ali-color.h"

typedef struct
{
  char *title, *subtitle; /* taken over; the second may be NULL */
  AliColor color;         /* of the dot before it, or 0 for none */
  gboolean is_dimmed;
  gboolean can_revert;
  guint32 row; /* of the active layer, to revert */
} AliListEntry;

typedef AliListEntry (*AliDescribeFunc) (gpointer data, guint position);

void ali_lazy_list_attach (GtkListView *view, AliDescribeFunc describe, gpointer data);

/* Also describes the rows in view again. */
void ali_lazy_list_set_count (GtkListView *view, guint count);
