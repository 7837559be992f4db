/* A view apart from any map, window or coordinate system: what a bookmark or a project keeps. */

#pragma once

#include "geo/ali-crs.h"

typedef struct
{
  AliCrs *crs; /* may be NULL */
  AliPoint center;
  AliPoint span; /* the width and height in view, in the CRS's unit, at the centre */
  gboolean is_tilted;
  double tilt, heading, elevation; /* as a camera has them */
} AliView;

static inline AliView
ali_view_copy (const AliView *self)
{
  AliView copy = *self;

  if (copy.crs != NULL)
    ali_crs_ref (copy.crs);
  return copy;
}

static inline void
ali_view_clear (AliView *self)
{
  g_clear_pointer (&self->crs, ali_crs_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliView, ali_view_clear)

constexpr guint ALI_MAX_BOOKMARKS = 1000;

typedef struct
{
  char *name;
  AliView view;
} AliBookmark;

/* An array of AliBookmark that owns what they point to. */
GArray *ali_bookmark_array_new (void);
