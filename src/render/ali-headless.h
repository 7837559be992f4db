/* An OpenGL context that needs no display. ALIDADE_GL=gl or gles chooses the API; otherwise it is the first that works.
 */

#pragma once

#include <glib.h>

typedef struct _AliHeadless AliHeadless;

/* The new context is current. */
AliHeadless *ali_headless_new (GError **error);
void ali_headless_make_current (AliHeadless *self);
void ali_headless_free (AliHeadless *self);

/* Whether OpenGL on this computer is drawn by the processor, or is missing. */
gboolean ali_headless_is_software (void);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliHeadless, ali_headless_free)
