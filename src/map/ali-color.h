#pragma once

#include <glib.h>

/* 0xRRGGBB */
typedef guint32 AliColor;

/* For features whose value is NULL. */
#define ALI_COLOR_NO_VALUE ((AliColor) 0xb4b4b4)

typedef enum
{
  ALI_PALETTE_SEQUENTIAL,
  ALI_PALETTE_DIVERGING,
  ALI_PALETTE_QUALITATIVE, /* its colours have no order, and are not blended */
} AliPaletteKind;

typedef struct
{
  const char *name;
  const char *title; /* to be translated */
  AliPaletteKind kind;
  guint n_stops;
  AliColor stops[12];
} AliPalette;

/* Reads #rrggbb. */
gboolean ali_color_parse (const char *text, AliColor *color, GError **error);

/* Free with g_free(). */
char *ali_color_to_string (AliColor color);

/* One of the channels, 0 for red to 2 for blue, from 0 to 1. */
static inline double
ali_color_channel (AliColor color, guint channel)
{
  return (color >> (16 - 8 * channel) & 255) / 255.0;
}

/* A colour that stands apart from those of the other indices. The first ten are safe for colour-blind readers. */
AliColor ali_color_for_category (guint index);

/* The colour at @share, from 0 to 1, of the way through at least two @stops. */
AliColor ali_colors_sample (const AliColor *stops, guint n_stops, double share);

/* Returns NULL past the last palette. */
const AliPalette *ali_palette_nth (guint index);
const AliPalette *ali_palette_get_default (gboolean is_for_ordered_values);
const AliPalette *ali_palette_find (const char *name, GError **error);
AliColor ali_palette_sample (const AliPalette *self, double share);

/* For the entry at @index of @n_entries, or past them. A qualitative palette that runs out makes up more colours of its
 * own kind. Any thread. */
AliColor ali_palette_pick (const AliPalette *self, guint index, guint n_entries, gboolean is_reversed);
