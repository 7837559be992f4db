/* How features get their colours. A style has two halves: a mirror of each row's value as floats, which
 * render/ keeps in a texture, and the few colours and breaks from which shaders/paint.frag makes the picture. */

#pragma once

#include "map/ali-color.h"
#include "table/ali-expression.h"

/* shaders/paint.frag has the same numbers. */
typedef enum
{
  ALI_STYLE_SINGLE,
  ALI_STYLE_CATEGORIES,
  ALI_STYLE_CLASSES,
  ALI_STYLE_RAMP,
  ALI_STYLE_RGB, /* for a cloud: the expression gives 0xRRGGBB */
} AliStyleKind;

constexpr int ALI_STYLE_MAX_CLASSES = 256;
constexpr int ALI_STYLE_MAX_CATEGORIES = 4096;

/* Mirrors NULL. */
constexpr float ALI_STYLE_NO_VALUE = -1.0F;

/* What the user asks for. What a kind does not use, and what has a default, may be left zero. */
typedef struct
{
  AliStyleKind kind;
  AliColor color;
  const char *expression;
  const AliPalette *palette;
  guint n_classes;         /* quantiles, unless there are breaks */
  const GArray *breaks;    /* ascending AliValues */
  const GArray *colors;    /* one AliColor for each class, instead of the palette */
  gboolean skips_extremes; /* a ramp does not stretch to the few values that lie far from the rest */
} AliStyleRequest;

typedef struct
{
  char *label;
  AliColor color;
} AliLegendEntry;

/* Reference counted. Read-only outside ali-style.c. Main thread only. */
typedef struct
{
  AliStyleRequest request; /* that would make it again */
  AliStyleKind kind;
  AliExpression *expression; /* NULL for a single colour */
  const AliPalette *palette;
  GArray *colors;         /* AliColor: of each category or class, or the stops of a ramp */
  GArray *breaks;         /* three floats each, mirrored like the values of a class style */
  GArray *legend;         /* AliLegendEntry */
  double least, greatest; /* the ends of a ramp */

  GHashTable *codes; /* from a category's AliValue to its index in @colors */
  AliValue *categories;
  gboolean lists_null;
} AliStyle;

/* The copy owns what it points to, until it is cleared. */
AliStyleRequest ali_style_request_copy (const AliStyleRequest *self);
void ali_style_request_clear (AliStyleRequest *self);

/* Any thread. */
AliStyle *ali_style_new (const AliStyleRequest *request, const AliTable *table, const AliBitset *rows, GError **error);
AliStyle *ali_style_ref (AliStyle *self);
void ali_style_unref (AliStyle *self);

/* Adds the categories, and the entry for NULL, that an edit of @rows from @first to @end has brought. Returns whether
 * there are any.
 */
gboolean ali_style_learn (AliStyle *self, const AliBitset *rows, guint32 first, guint32 end);

/* How many floats mirror one row: 0, 1 or 3. */
guint ali_style_get_n_channels (const AliStyle *self);

/* Fills @floats for @count rows from @first. The first channel is negative for NULL. */
void ali_style_mirror (const AliStyle *self, guint32 first, guint32 count, float *floats);

/* Whether both styles, of one table, have the same mirror. */
gboolean ali_style_shares_mirror (const AliStyle *a, const AliStyle *b);

/* One float for any kind of style: the number of a category or class, a share of the ramp, or a colour. Any thread,
 * while the main one leaves the style alone. */
float ali_style_place_value (const AliStyle *self, AliValue value);

/* Whether both styles give every value the same place. */
gboolean ali_style_shares_places (const AliStyle *a, const AliStyle *b);

/* Whether its categories are the standard classes of a cloud. */
gboolean ali_style_lists_point_classes (const AliStyle *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliStyle, ali_style_unref)
