/* The document's profile: a corridor on the map, and what the visible layers have in it. Emits "changed" when either
 * does, or the work on it. Main thread only. */

#pragma once

#include "app/ali-selector.h"
#include "map/ali-section.h"

#define ALI_TYPE_PROFILE (ali_profile_get_type ())
G_DECLARE_FINAL_TYPE (AliProfile, ali_profile, ALI, PROFILE, GObject)

/* What a dragged width is a multiple of. */
constexpr double ALI_PROFILE_WIDTH_STEP = 0.01;

AliProfile *ali_profile_new (AliMap *map, AliSelector *selector);

/* In the map's CRS. NULL if there is no profile. */
const AliCorridor *ali_profile_get_corridor (AliProfile *self);

/* A @width of NAN keeps the last one or, if there was none, takes one that suits the view. */
gboolean ali_profile_set_line (AliProfile *self, const AliPoint *line, guint n_vertices, double width, GError **error);
void ali_profile_close (AliProfile *self);

/* These fail if there is no profile. A step is one width, to the left of the line. */
gboolean ali_profile_check (AliProfile *self, GError **error);
gboolean ali_profile_set_width (AliProfile *self, double width, GError **error);
gboolean ali_profile_step (AliProfile *self, double steps, GError **error);

/* Counts the lines that have been set, so that a viewer can tell a new one from a moved one. */
guint ali_profile_count_lines (AliProfile *self);

/* The last that was gathered, or NULL. While the profile is busy, it is out of date. */
const AliSection *ali_profile_get_section (AliProfile *self);
gboolean ali_profile_is_busy (AliProfile *self);

/* Says what part is being looked at. Where there are too many points to keep them all, those in it are gathered. */
void ali_profile_look_at (AliProfile *self, AliBox window);

/* Clicks the sample that is nearest to @place, where @reach along each axis counts as 1 and is the farthest. */
void ali_profile_click (AliProfile *self, AliPoint place, AliPoint reach, AliSelectMode mode);

/* Selects all of the corridor's points that lie in @area or on its border, as a search of the selector. They are the
 * active layer's or, if that is no visible cloud, those of the uppermost one, which is activated. */
gboolean ali_profile_select (AliProfile *self, const AliOutline *area, AliSelectMode mode, GError **error);
