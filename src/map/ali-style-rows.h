/* What a style makes of a layer's rows: their mirror for the shader, and the entries that they belong to. */

#pragma once

#include "map/ali-style.h"

constexpr int ALI_MIRROR_MAX_CHANNELS = 3;

/* The first channel for NULL. shaders/paint.frag knows it too. */
constexpr float ALI_MIRROR_NULL = -3e38F;

/* The values of a ramp are mirrored as shares of some range, which need not be the one that is shown. */
typedef struct
{
  double least, greatest;
} AliMirrorRange;

/* How many floats mirror one row: 0, 1 or 3. */
guint ali_style_get_n_channels (const AliStyle *self);

/* Fills the channels in use for the rows from @first to before @end, each from its start. */
void ali_style_mirror (const AliStyle *self, AliMirrorRange range, guint32 first, guint32 end,
                       float *const channels[ALI_MIRROR_MAX_CHANNELS]);

/* A float holds 24 bits, so a 64-bit key goes into three. Compared in order, they compare as the key does. */
static inline float
ali_mirror_key (guint64 key, guint channel)
{
  return (float) (gint32) (key >> (2 - channel) * 22 & ((1 << 22) - 1));
}

/* Whether both styles, of one table, have the same mirror for the same range. */
gboolean ali_style_shares_mirror (const AliStyle *a, const AliStyle *b);

/* Sets what takes a mirror of @range to the share of the style's ramp. Returns whether floats are fine enough for it.
 */
gboolean ali_style_fit_mirror (const AliStyle *self, AliMirrorRange range, float *factor, float *shift);

/* Fails unless the entry stands for some rows. The steps along a ramp do not. */
gboolean ali_style_check_entry (const AliStyle *self, guint entry, GError **error);

/* Adds those of @rows from @first to before @end to @counts, which has one more element than the legend. That last one
 * counts the rows of no entry, such as those along a ramp. */
void ali_style_count (const AliStyle *self, const AliBitset *rows, guint32 first, guint32 end, guint32 *counts);

/* Which of @n_rows belong to @entry. */
AliBitset *ali_style_match_entry (const AliStyle *self, guint entry, guint32 n_rows);

/* Makes each row from @first to before @end a member of @rows exactly if its entry is not hidden. */
void ali_style_match_unhidden (const AliStyle *self, guint32 first, guint32 end, AliBitset *rows);
