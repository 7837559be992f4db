#include "label/ali-typesetter.h"

#include <math.h>

constexpr guint MANY_TEXTS = 50000;

/* In ems: the least that a line takes above and below its baseline. */
constexpr float ABOVE = 0.92F;
constexpr float BELOW = 0.24F;

struct _AliTypesetter
{
  float size;
  PangoLayout *layout;
  PangoItem *plain; /* how any ASCII text is shaped, if one font has all of it */
  PangoGlyphString *shaped;
  GArray *glyphs;                             /* of the line in hand */
  GHashTable *fonts;                          /* that glyphs point to */
  GHashTable *lines;                          /* by text */
  GHashTable *blocks[ALI_TEXT_MAX_LINES + 1]; /* by the number of lines asked for, and text */
};

static PangoItem *
find_plain_item (PangoContext *context)
{
  char ascii['~' - ' ' + 1];
  GList *items;
  PangoItem *item = NULL;

  for (gsize i = 0; i < sizeof ascii; i++)
    ascii[i] = (char) (' ' + i);
  items = pango_itemize (context, ascii, 0, sizeof ascii, NULL, NULL);
  if (items != NULL && items->next == NULL && ((PangoItem *) items->data)->analysis.font != NULL)
    item = pango_item_copy (items->data);
  g_list_free_full (items, (GDestroyNotify) pango_item_free);
  return item;
}

AliTypesetter *
ali_typesetter_new (const char *font, double size)
{
  AliTypesetter *self = g_new0 (AliTypesetter, 1);
  PangoContext *context = ali_text_context_new ();
  g_autoptr (PangoFontDescription) description = pango_font_description_from_string (font != NULL ? font : "");

  if (pango_font_description_get_family (description) == NULL)
    pango_font_description_set_family (description, "Sans");
  pango_font_description_set_absolute_size (description, size * PANGO_SCALE);
  pango_context_set_font_description (context, description);
  self->size = (float) size;
  self->layout = pango_layout_new (context);
  pango_layout_set_single_paragraph_mode (self->layout, TRUE);
  self->plain = find_plain_item (context);
  g_object_unref (context);
  self->shaped = pango_glyph_string_new ();
  self->glyphs = g_array_new (FALSE, FALSE, sizeof (AliGlyph));
  self->fonts = g_hash_table_new_full (NULL, NULL, g_object_unref, NULL);
  self->lines = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  for (gsize i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    self->blocks[i] = g_hash_table_new_full (g_str_hash, g_str_equal, g_free, g_free);
  return self;
}

PangoContext *
ali_text_context_new (void)
{
  PangoContext *context = pango_font_map_create_context (pango_cairo_font_map_get_default ());
  cairo_font_options_t *options = cairo_font_options_create ();

  cairo_font_options_set_hint_style (options, CAIRO_HINT_STYLE_NONE);
  cairo_font_options_set_hint_metrics (options, CAIRO_HINT_METRICS_OFF);
  cairo_font_options_set_antialias (options, CAIRO_ANTIALIAS_GRAY);
  pango_cairo_context_set_font_options (context, options);
  pango_context_set_round_glyph_positions (context, FALSE);
  cairo_font_options_destroy (options);
  return context;
}

void
ali_typesetter_free (AliTypesetter *self)
{
  for (gsize i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    g_hash_table_unref (self->blocks[i]);
  g_hash_table_unref (self->lines);
  g_hash_table_unref (self->fonts);
  g_array_unref (self->glyphs);
  pango_glyph_string_free (self->shaped);
  g_clear_pointer (&self->plain, pango_item_free);
  g_object_unref (self->layout);
  g_free (self);
}

void
ali_typesetter_trim (AliTypesetter *self)
{
  if (g_hash_table_size (self->lines) < MANY_TEXTS)
    return;
  for (gsize i = 0; i < G_N_ELEMENTS (self->blocks); i++)
    g_hash_table_remove_all (self->blocks[i]);
  g_hash_table_remove_all (self->lines);
}

static float
to_pixels (int units)
{
  return (float) units / PANGO_SCALE;
}

/* Where the text of the cluster with the glyphs from @first to before @end stops. */
static int
find_cluster_end (const PangoGlyphString *run, const PangoAnalysis *analysis, int first, int end, int length)
{
  int next = analysis->level % 2 == 0 ? end : first - 1;

  return next >= 0 && next < run->num_glyphs ? run->log_clusters[next] : length;
}

static guint32
find_filler (PangoFont *font, guint32 space)
{
  hb_codepoint_t index;

  return hb_font_get_nominal_glyph (pango_font_get_hb_font (font), '-', &index) ? index : space;
}

/* The run has the @length bytes at @offset of the line. */
static void
add_run (AliTypesetter *self, const PangoGlyphString *run, const PangoAnalysis *analysis, int offset, int length,
         AliTextLine *line)
{
  cairo_scaled_font_t *font;

  if (analysis->font == NULL)
    return;
  font = pango_cairo_font_get_scaled_font (PANGO_CAIRO_FONT (analysis->font));
  if (!g_hash_table_contains (self->fonts, analysis->font))
    g_hash_table_add (self->fonts, g_object_ref (analysis->font));
  for (int first = 0, end = 0; font != NULL && first < run->num_glyphs; first = end)
    {
      int start = run->log_clusters[first], width = 0, n_bytes;
      float pivot;

      while (end < run->num_glyphs && run->log_clusters[end] == start)
        width += run->glyphs[end++].geometry.width;
      pivot = line->width + to_pixels (width) / 2;
      n_bytes = MAX (find_cluster_end (run, analysis, first, end, length) - start, 0);
      for (const PangoGlyphInfo *info = &run->glyphs[first]; info < &run->glyphs[end]; info++)
        {
          guint32 index = info->glyph & PANGO_GLYPH_UNKNOWN_FLAG ? 0 : info->glyph;
          AliGlyph glyph = { font,
                             index,
                             line->text[offset + start] == ' ' ? find_filler (analysis->font, index) : index,
                             line->width + to_pixels (info->geometry.x_offset),
                             to_pixels (info->geometry.y_offset),
                             pivot,
                             (guint16) (offset + start),
                             (guint16) n_bytes };

          if (info->glyph != PANGO_GLYPH_EMPTY)
            g_array_append_val (self->glyphs, glyph);
          line->width += to_pixels (info->geometry.width);
        }
    }
}

static void
lay_out (AliTypesetter *self, AliTextLine *line)
{
  PangoLayoutLine *laid;
  PangoRectangle ink;

  pango_layout_set_text (self->layout, line->text, -1);
  laid = pango_layout_get_line_readonly (self->layout, 0);
  for (const GSList *link = laid->runs; link != NULL; link = link->next)
    {
      const PangoGlyphItem *run = link->data;

      add_run (self, run->glyphs, &run->item->analysis, run->item->offset, run->item->length, line);
    }
  pango_layout_line_get_extents (laid, &ink, NULL);
  line->above = MAX (line->above, to_pixels (-ink.y));
  line->below = MAX (line->below, to_pixels (ink.y + ink.height));
}

/* Whether it is one run, like any ASCII text. */
static gboolean
is_latin (const AliTypesetter *self, const char *text)
{
  constexpr gunichar FIRST_ACCENTED = 0xc0;
  constexpr gunichar LAST_ACCENTED = 0x24f;

  for (; self->plain != NULL && *text != '\0'; text = g_utf8_next_char (text))
    {
      gunichar character = *text & 0x80 ? g_utf8_get_char (text) : 0;
      hb_codepoint_t index;

      if (character != 0 &&
          (character < FIRST_ACCENTED || character > LAST_ACCENTED ||
           !hb_font_get_nominal_glyph (pango_font_get_hb_font (self->plain->analysis.font), character, &index)))
        return FALSE;
    }
  return self->plain != NULL;
}

/* Takes over @text. */
static const AliTextLine *
set_line (AliTypesetter *self, char *text)
{
  AliTextLine *line = g_hash_table_lookup (self->lines, g_strstrip (text));
  AliTextLine head = { text, 0, ABOVE * self->size, BELOW * self->size };

  if (line != NULL)
    {
      g_free (text);
      return line;
    }
  g_array_set_size (self->glyphs, 0);
  /* A layout takes many times as long as the shaping within it. */
  if (text[0] != '\0' && is_latin (self, text))
    {
      pango_shape (text, (int) strlen (text), &self->plain->analysis, self->shaped);
      add_run (self, self->shaped, &self->plain->analysis, 0, (int) strlen (text), &head);
    }
  else
    lay_out (self, &head);
  line = g_malloc (sizeof (AliTextLine) + self->glyphs->len * sizeof (AliGlyph));
  *line = head;
  line->n_glyphs = self->glyphs->len;
  for (guint i = 0; i < line->n_glyphs; i++)
    line->glyphs[i] = g_array_index (self->glyphs, AliGlyph, i);
  g_hash_table_insert (self->lines, text, line);
  return line;
}

static void
add_line (AliTypesetter *self, AliTextBlock *block, const char *start, const char *end)
{
  const AliTextLine *line = set_line (self, g_strdelimit (g_strndup (start, end - start), "\n", ' '));

  if (line->n_glyphs == 0)
    return;
  block->lines[block->n_lines++] = line;
  block->width = MAX (block->width, line->width);
  block->height += line->above + line->below;
}

/* The break nearest to an even share of the characters from @first on, or the end. */
static glong
choose_break (const PangoLogAttr *attributes, glong first, glong length, guint n_lines)
{
  double wanted = (double) first + (double) (length - first + 1) / n_lines;
  glong best = length;

  for (glong i = first + 1; i < length; i++)
    if (attributes[i].is_line_break && (best == length || fabs ((double) i - wanted) < fabs ((double) best - wanted)))
      best = i;
  return best;
}

/* Adds all lines but the last, and returns where that begins. */
static const char *
break_words (AliTypesetter *self, AliTextBlock *block, guint n_lines)
{
  glong length = g_utf8_strlen (block->text, -1), position = 0;
  g_autofree PangoLogAttr *attributes = g_new0 (PangoLogAttr, length + 1);
  const char *rest = block->text;

  if (!is_latin (self, rest))
    pango_get_log_attrs (rest, (int) strlen (rest), -1, pango_language_get_default (), attributes, (int) length + 1);
  else
    for (const char *c = rest; *c != '\0'; c = g_utf8_next_char (c))
      attributes[++position].is_line_break = *c == ' ' || ((*c == '-' || *c == '/') && !g_ascii_isdigit (c[1]));
  for (glong first = 0, end; n_lines > 1 && (end = choose_break (attributes, first, length, n_lines)) < length;
       n_lines--, first = end)
    {
      add_line (self, block, rest, g_utf8_offset_to_pointer (rest, end - first));
      rest = g_utf8_offset_to_pointer (rest, end - first);
    }
  return rest;
}

const AliTextBlock *
ali_typesetter_set (AliTypesetter *self, const char *text, guint n_lines)
{
  GHashTable *known = self->blocks[MIN (n_lines, ALI_TEXT_MAX_LINES)];
  AliTextBlock *block = g_hash_table_lookup (known, text);
  const char *rest;

  if (block != NULL)
    return block;
  block = g_new0 (AliTextBlock, 1);
  rest = block->text = g_strdup (text);
  g_hash_table_insert (known, block->text, block);
  if (n_lines > 1 && strchr (rest, '\n') == NULL)
    rest = break_words (self, block, MIN (n_lines, ALI_TEXT_MAX_LINES));
  for (const char *feed; n_lines > 0 && block->n_lines + 1 < ALI_TEXT_MAX_LINES && (feed = strchr (rest, '\n')) != NULL;
       rest = feed + 1)
    add_line (self, block, rest, feed);
  add_line (self, block, rest, rest + strlen (rest));
  return block;
}
