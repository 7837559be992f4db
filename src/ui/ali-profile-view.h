/* Shows the profile's points from the side, and lets the user move about in it, pick and select. */

#pragma once

#include <gtk/gtk.h>

#include "app/ali-editor.h"

#define ALI_TYPE_PROFILE_VIEW (ali_profile_view_get_type ())
G_DECLARE_FINAL_TYPE (AliProfileView, ali_profile_view, ALI, PROFILE_VIEW, GtkWidget)

/* What a plain drag does. */
typedef enum
{
  ALI_PROFILE_PAN,
  ALI_PROFILE_BOX,
  ALI_PROFILE_LASSO,
} AliProfileDrag;

void ali_profile_view_bind (AliProfileView *self, AliEditor *editor);
void ali_profile_view_set_drag (AliProfileView *self, AliProfileDrag drag);

/* Shows all of it, now and until the user moves. */
void ali_profile_view_fit (AliProfileView *self);

/* Whether heights are stretched to fill the view, or else have the scale of the distances. */
void ali_profile_view_set_stretches (AliProfileView *self, gboolean stretches);
