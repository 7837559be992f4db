/* The shapes in which a vector layer's features are drawn: markers, lines and fills. Their colours come from the
 * layer's style. docs/symbols.md says what each setting does. */

#pragma once

#include "geo/ali-outline.h"
#include "geo/ali-shape.h"
#include "map/ali-camera.h"
#include "map/ali-settings.h"

/* In the pixels of symbols. Nothing is drawn larger, however far a symbol in map units is magnified. */
constexpr double ALI_SYMBOL_MAX_SIZE = 500.0;

/* shaders/symbols.glsl has the numbers of these enums too. */

/* What can differ from feature to feature. */
typedef enum
{
  ALI_AMOUNT_SIZE,     /* of a marker, with its outline */
  ALI_AMOUNT_WIDTH,    /* of a line, without its casing */
  ALI_AMOUNT_OUTLINE,  /* the width of a marker's or a polygon's */
  ALI_AMOUNT_OPACITY,  /* from 0 to 1 */
  ALI_AMOUNT_ROTATION, /* of a marker, in degrees clockwise */
  ALI_AMOUNT_HEIGHT,   /* of a polygon in the 3D view, in metres */
  ALI_N_AMOUNTS,
} AliAmountKind;

typedef enum
{
  ALI_UNITS_PIXELS,
  ALI_UNITS_MAP,
  ALI_UNITS_METRES,
} AliSymbolUnits;

typedef enum
{
  ALI_MARKER_CIRCLE,
  ALI_MARKER_SQUARE,
  ALI_MARKER_DIAMOND,
  ALI_MARKER_TRIANGLE,
  ALI_MARKER_PENTAGON,
  ALI_MARKER_HEXAGON,
  ALI_MARKER_STAR,
  ALI_MARKER_CROSS,
  ALI_MARKER_ARROW,
} AliMarker;

typedef enum
{
  ALI_JOIN_ROUND,
  ALI_JOIN_MITRE,
  ALI_JOIN_BEVEL,
} AliLineJoin;

typedef enum
{
  ALI_CAP_ROUND,
  ALI_CAP_FLAT,
  ALI_CAP_SQUARE,
} AliLineCap;

typedef enum
{
  ALI_DASH_SOLID,
  ALI_DASH_DASHES,
  ALI_DASH_DOTS,
  ALI_DASH_DASH_DOT,
} AliDash;

typedef enum
{
  ALI_FILL_SOLID,
  ALI_FILL_NONE,
  ALI_FILL_HATCH,
  ALI_FILL_CROSSHATCH,
} AliFill;

/* A number that is fixed, or comes from each feature. */
typedef struct
{
  double value;
  char *by;      /* an expression that takes the place of the value wherever it is not NULL */
  gboolean fits; /* the expression's results are scaled so that the greatest gets the value */
} AliAmount;

typedef struct
{
  AliAmount amounts[ALI_N_AMOUNTS];
  AliSymbolUnits units; /* of sizes, widths, dashes and the outlines of polygons */

  AliMarker marker;

  double casing; /* in pixels, on each side of a line */
  AliLineJoin join;
  AliLineCap cap;
  AliDash dash;
  double dash_length; /* 0 to follow the width */

  AliFill fill; /* of polygons, and whether markers are hollow */
  double hatch_angle, hatch_spacing, hatch_width;

  gboolean has_outline_color; /* or else outlines and casings are a shade of the feature's colour */
  AliColor outline_color;
} AliSymbol;

extern const AliSetting ali_symbol_settings[];

static inline void
ali_symbol_init (AliSymbol *self)
{
  *self = (AliSymbol) { 0 };
  ali_settings_init (ali_symbol_settings, self);
}

static inline void
ali_symbol_clear (AliSymbol *self)
{
  ali_settings_clear (ali_symbol_settings, self);
}

/* @self may be zeroed or in use. */
static inline void
ali_symbol_copy (AliSymbol *self, const AliSymbol *from)
{
  ali_settings_copy (ali_symbol_settings, self, from);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliSymbol, ali_symbol_clear)

/* Whether it is the initial one, heights aside. That has a quicker way to be drawn. */
gboolean ali_symbol_is_plain (const AliSymbol *self);

/* The device pixels in one of @units. */
double ali_symbol_units_to_pixels (AliSymbolUnits units, const AliCamera *camera);

/* Converts lengths that are in @former units to the symbol's own, so that they look about the same to @camera. */
void ali_symbol_keep_sizes (AliSymbol *self, AliSymbolUnits former, AliFamily family, const AliCamera *camera);

/* A mitre that would be longer than this many widths becomes a bevel. */
constexpr double ALI_MITRE_LIMIT = 3.0;

/* A marker is one wedge, mirrored and then turned a number of times. */
typedef struct
{
  int n_turns;         /* 0 for a circle */
  AliPoint corners[3]; /* of its right half, from the top, for a size of 2 with y down */
} AliMarkerWedge;

const AliMarkerWedge *ali_marker_get_wedge (AliMarker marker);

/* For a size of 2. */
double ali_marker_get_area (AliMarker marker);

/* The share of its size that a marker's outline takes at most, so that the slender ones keep some of their colour. */
double ali_marker_get_widest_outline (AliMarker marker);

/* Adds the ring of a marker, other than a circle, to @outline. All is in pixels, and @rotation in degrees. */
void ali_marker_trace (AliMarker marker, AliPoint center, double size, double rotation, AliOutline *outline);
