/* How a raster's values become colours: what the user asks for, and what the shader needs for that. Main thread only.
 */

#pragma once

#include "map/ali-raster-sample.h"
#include "map/ali-settings.h"
#include "map/ali-style.h"
#include "map/ali-tile.h"

typedef enum
{
  ALI_RASTER_COLORS, /* three bands */
  ALI_RASTER_GREY,
  ALI_RASTER_RAMP,
  ALI_RASTER_CLASSES,
  ALI_RASTER_CATEGORIES,
  ALI_RASTER_HILLSHADE,
  ALI_RASTER_PALETTE, /* the file's own */
} AliRasterKind;

/* Which values get the ends of the colours. */
typedef enum
{
  ALI_STRETCH_PERCENT, /* 2 % from either end */
  ALI_STRETCH_FULL,
  ALI_STRETCH_NONE, /* 0 and 255 */
  ALI_STRETCH_RANGE,
} AliStretch;

typedef struct
{
  AliRasterKind kind;
  double red, green, blue; /* bands, from 1 */
  char *value;             /* an expression, for the kinds that show one value */

  AliStretch stretch;
  double least, greatest;

  char *palette, *colors; /* a name, or else colours that commas set apart */
  gboolean is_reversed;
  double n_classes;
  AliBreakMethod method;
  char *breaks; /* numbers that commas set apart, for the manual method */

  gboolean is_shaded; /* the colours are lit like a hillshade */
  double azimuth, altitude, exaggeration;

  gboolean is_smooth; /* where it is magnified */
  gboolean is_ground; /* of a tilted view */
} AliRasterStyle;

extern const AliSetting ali_raster_style_settings[];

/* The style that a raster opens with. */
void ali_raster_style_init (AliRasterStyle *self, const AliGrid *grid);
void ali_raster_style_clear (AliRasterStyle *self);

static inline gboolean
ali_raster_style_has_value (const AliRasterStyle *self)
{
  return self->kind != ALI_RASTER_COLORS && self->kind != ALI_RASTER_PALETTE;
}

/* How a value finds its row of the table. shaders/coloring.frag has the same numbers. */
typedef enum
{
  ALI_LOOKUP_SHARE, /* by where it lies between the limits */
  ALI_LOOKUP_BREAKS,
  ALI_LOOKUP_KEYS,
  ALI_LOOKUP_INDEX,
} AliLookup;

typedef struct
{
  float key;     /* as a tile holds it: the least value of a class, or that of a category */
  guint32 color; /* 0xAARRGGBB */
} AliTableColor;

/* Immutable and reference counted. */
typedef struct
{
  AliRecipe recipe;
  double low[3], high[3];
  AliLookup lookup;
  GArray *table;   /* AliTableColor, for tiles of one value */
  AliStyle *style; /* of a ramp, classes or categories, and otherwise NULL */
  GArray *legend;  /* AliLegendEntry */
} AliColoring;

AliColoring *ali_coloring_new (const AliRasterStyle *style, const AliGrid *grid, const AliRasterSample *sample,
                               GError **error);
AliColoring *ali_coloring_ref (AliColoring *self);
void ali_coloring_unref (AliColoring *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliRasterStyle, ali_raster_style_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliColoring, ali_coloring_unref)
