#include "map/ali-view.h"

static void
clear_bookmark (gpointer data)
{
  g_free (((AliBookmark *) data)->name);
  ali_view_clear (&((AliBookmark *) data)->view);
}

GArray *
ali_bookmark_array_new (void)
{
  GArray *bookmarks = g_array_new (FALSE, TRUE, sizeof (AliBookmark));

  g_array_set_clear_func (bookmarks, clear_bookmark);
  return bookmarks;
}
