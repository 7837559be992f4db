/* How features get their colours. A style has two halves: a mirror of each row's value as floats, which
 * render/ keeps in a texture, and the few colours and breaks from which shaders/paint.frag makes the picture. */

#pragma once

#include "map/ali-color.h"
#include "table/ali-breaks.h"

/* shaders/paint.frag has the same numbers. */
typedef enum
{
  ALI_STYLE_SINGLE,
  ALI_STYLE_CATEGORIES,
  ALI_STYLE_CLASSES,
  ALI_STYLE_RAMP,
  ALI_STYLE_RULES, /* the first condition that holds gives the colour */
  ALI_STYLE_RGB,   /* for a cloud: the expression gives 0xRRGGBB */
} AliStyleKind;

constexpr int ALI_STYLE_MAX_CLASSES = 256;
constexpr int ALI_STYLE_MAX_CATEGORIES = 4096;
constexpr int ALI_STYLE_MAX_RULES = 64;

/* The place of NULL. */
constexpr float ALI_STYLE_NO_VALUE = -1.0F;

/* A legend lists its entries in this order. */
typedef enum
{
  ALI_ENTRY_ORDINARY, /* a category, class or rule, or a step along a ramp */
  ALI_ENTRY_OTHER,    /* for what no category or rule takes */
  ALI_ENTRY_NULL,
} AliEntryRole;

typedef struct
{
  char *label;
  AliColor color;
  gboolean has_label, has_color; /* without them, a style makes up its own */
  gboolean is_hidden;
  AliEntryRole role;
  char *key; /* a category's value as text, or a rule's condition */
} AliLegendEntry;

/* What the user asks for. What a kind does not use, and what has a default, may be left zero. */
typedef struct
{
  AliStyleKind kind;
  AliColor color;
  const char *expression;
  const AliPalette *palette;
  guint n_classes;         /* found by @method, unless there are breaks */
  const GArray *breaks;    /* ascending AliValues */
  const GArray *colors;    /* instead of the palette: an AliColor for each class, or the stops of a ramp */
  gboolean skips_extremes; /* a ramp does not stretch to the few values that lie far from the rest */
  gboolean is_reversed;
  AliBreakMethod method;
  gboolean has_range; /* or else a ramp spans the values */
  double least, greatest;

  /* From ali_legend_new(). Values that it lacks become further categories, unless it has an entry for the others. Those
   * of classes count only if there is one for each. */
  GArray *entries;
  gboolean is_complete; /* the rows hold nothing that the entries lack, so they need not be searched */
} AliStyleRequest;

/* Reference counted. Read-only outside ali-style.c. Main thread only. */
typedef struct
{
  AliStyleRequest request; /* that would make it again, with the very breaks, range and entries */
  AliStyleKind kind;
  AliExpression *expression; /* NULL for a single colour. For rules it gives the number of an entry. */
  const AliPalette *palette;
  GArray *colors;         /* AliColor: of each entry but that for NULL, or the stops of a ramp */
  GArray *limits;         /* guint64: for each break, the least ali_statistics_key() of the class above it */
  GArray *legend;         /* AliLegendEntry */
  double least, greatest; /* the ends of a ramp */
  AliBitset *unhidden;    /* the rows whose entries are not hidden, or NULL if none is */

  GHashTable *codes; /* from a category's AliValue to its index in @colors */
  AliValue *categories;
  gboolean lists_others, lists_null;
} AliStyle;

/* An array of AliLegendEntry that owns their texts. */
GArray *ali_legend_new (void);

/* Puts a copy of @entry at @position. */
void ali_legend_insert (GArray *legend, guint position, const AliLegendEntry *entry);

static inline AliLegendEntry *
ali_legend_entry (const GArray *legend, guint index)
{
  return &g_array_index (legend, AliLegendEntry, index);
}

/* How many entries have @role. */
guint ali_legend_count (const GArray *legend, AliEntryRole role);

/* The copy owns what it points to, until it is cleared. */
AliStyleRequest ali_style_request_copy (const AliStyleRequest *self);
void ali_style_request_clear (AliStyleRequest *self);

/* Makes a copy fit @table once its columns have @names. Returns whether that has changed it. */
gboolean ali_style_request_follow_names (AliStyleRequest *self, const AliTable *table, const GPtrArray *names);

/* Any thread. */
AliStyle *ali_style_new (const AliStyleRequest *request, const AliTable *table, const AliBitset *rows, GError **error);
AliStyle *ali_style_ref (AliStyle *self);
void ali_style_unref (AliStyle *self);

/* Follows an edit of @rows from @first to @end. Returns whether it has brought new categories, or the first NULL. */
gboolean ali_style_learn (AliStyle *self, const AliBitset *rows, guint32 first, guint32 end);

/* One float for any kind of style: the number of an entry, a share of the ramp, or a colour. Any thread, while the main
 * one leaves the style alone. */
float ali_style_place_value (const AliStyle *self, AliValue value);

/* The colour at such a place. */
AliColor ali_style_get_color (const AliStyle *self, float place);

/* Whether both styles give every value the same place. */
gboolean ali_style_shares_places (const AliStyle *a, const AliStyle *b);

/* Whether its categories are the standard classes of a cloud. */
gboolean ali_style_lists_point_classes (const AliStyle *self);

/* Undoes ali_value_to_string() for a key or a break of a known type. A text is borrowed. */
gboolean ali_style_read_value (const char *text, AliValueType type, AliValue *value);

/* A break or an end of a ramp for people to read, told apart from a number @gap away. Free with g_free(). */
char *ali_style_format_limit (AliValue value, double gap);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliStyleRequest, ali_style_request_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliStyle, ali_style_unref)
