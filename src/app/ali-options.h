/* How the tools behave. Each option is also a property, whose name docs/editing.md lists. Main thread only. */

#pragma once

#include <glib-object.h>

#define ALI_TYPE_OPTIONS (ali_options_get_type ())
G_DECLARE_FINAL_TYPE (AliOptions, ali_options, ALI, OPTIONS, GObject)

typedef enum
{
  ALI_OPTION_SNAPPING,
  ALI_OPTION_SNAP_VERTICES,
  ALI_OPTION_SNAP_SEGMENTS,
  ALI_OPTION_SNAP_MIDPOINTS,
  ALI_OPTION_SNAP_INTERSECTIONS,
  ALI_OPTION_SNAP_TOLERANCE, /* in the pixels of symbols */
  ALI_OPTION_TOPOLOGY,
  ALI_OPTION_ACROSS_LAYERS,
  ALI_OPTION_TRACING,
  ALI_OPTION_SQUARE_CORNERS,
  ALI_OPTION_FIT,
  ALI_OPTION_CONTINUE_LINES,
  ALI_OPTION_LAST_VALUES,
  ALI_OPTION_DIMENSION, /* the AliFamily to draw in a layer that takes any */
  ALI_OPTION_SHOW_CHANGES,
  ALI_N_OPTIONS
} AliOption;

AliOptions *ali_options_new (void);

const char *ali_option_get_name (AliOption option);
gboolean ali_option_is_switch (AliOption option);

int ali_options_get (AliOptions *self, AliOption option);

/* @value is "on" or "off", or a number. */
gboolean ali_options_parse (AliOptions *self, const char *name, const char *value, GError **error);
