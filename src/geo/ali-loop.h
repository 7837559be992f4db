/* A ring of pixels that someone has drawn, made ready for millions of questions. It may cross itself, and holds what
 * the even-odd rule says. Immutable, and usable from any thread. */

#pragma once

#include "geo/ali-outline.h"

typedef struct _AliLoop AliLoop;

/* Closes the ring. Two corners are opposite ones of a box. */
AliLoop *ali_loop_new (const AliPoint *corners, guint count);
void ali_loop_free (AliLoop *self);

AliBox ali_loop_get_box (const AliLoop *self);
gboolean ali_loop_holds (const AliLoop *self, AliPoint point);
gboolean ali_loop_touches (const AliLoop *self, const AliOutline *outline);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLoop, ali_loop_free)
