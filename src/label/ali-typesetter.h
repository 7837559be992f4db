/* Turns text into glyphs, in any script. Nothing is hinted, so a text has the same shape at every resolution. Lengths
 * are in the pixels of symbols. One thread at a time. */

#pragma once

#include <pango/pangocairo.h>

constexpr guint ALI_TEXT_MAX_LINES = 6;

typedef struct
{
  cairo_scaled_font_t *font;
  guint32 index;
  guint32 filler;        /* the same, but a hyphen for a space */
  float x, y;            /* from the left end of the baseline */
  float pivot;           /* the x of the middle of its cluster, which stays in one piece on a curve */
  guint16 start, length; /* the bytes of the line's text that it stands for */
} AliGlyph;

typedef struct
{
  char *text;
  float width, above, below; /* the last two are measured from the baseline */
  guint n_glyphs;
  AliGlyph glyphs[]; /* from left to right */
} AliTextLine;

typedef struct
{
  char *text;
  float width, height;
  guint n_lines;
  const AliTextLine *lines[ALI_TEXT_MAX_LINES];
} AliTextBlock;

typedef struct _AliTypesetter AliTypesetter;

AliTypesetter *ali_typesetter_new (const char *font, double size);
void ali_typesetter_free (AliTypesetter *self);

/* Breaks @text into @n_lines of like length, or as near to that many as its words and line feeds allow. For 0 it all
 * goes on one line. The same arguments give the same pointer, which lasts until the typesetter is trimmed. */
const AliTextBlock *ali_typesetter_set (AliTypesetter *self, const char *text, guint n_lines);

/* Forgets all texts if there are many. */
void ali_typesetter_trim (AliTypesetter *self);

/* A context that lays text out as a typesetter does. */
PangoContext *ali_text_context_new (void);
