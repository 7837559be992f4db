/* Labels through Cairo, for exports. */

#include "label/ali-labeler.h"

#include "label/ali-ink.h"

static void
enter_mark (const AliLabels *self, const AliMark *mark, cairo_t *cr)
{
  AliPoint along = ali_point_times (mark->direction, self->scale);

  cairo_save (cr);
  cairo_transform (cr, &(cairo_matrix_t){ along.x, along.y, -along.y, along.x, mark->origin.x, mark->origin.y });
  cairo_set_scaled_font (cr, mark->glyph->font);
}

static void
trace (const AliLabels *self, const AliMark *marks, guint n_marks, gboolean is_halo, cairo_t *cr)
{
  for (guint i = 0; i < n_marks; i++)
    {
      enter_mark (self, &marks[i], cr);
      cairo_glyph_path (cr, &(cairo_glyph_t){ is_halo ? marks[i].halo_index : marks[i].glyph->index }, 1);
      cairo_restore (cr);
    }
}

static gboolean
share_cluster (const AliMark *a, const AliMark *b)
{
  return a->line == b->line && a->glyph->start == b->glyph->start && a->glyph->font == b->glyph->font;
}

/* Each cluster goes with its characters, so that it can be searched for and copied. */
static void
write_text (const AliLabels *self, const AliMark *marks, guint n_marks, cairo_t *cr)
{
  g_autofree cairo_glyph_t *glyphs = g_new (cairo_glyph_t, n_marks);

  for (guint first = 0, end = 0; first < n_marks; first = end)
    {
      const AliGlyph *head = marks[first].glyph;

      for (; end < n_marks && share_cluster (&marks[first], &marks[end]) && marks[end].glyph >= head; end++)
        glyphs[end - first] =
            (cairo_glyph_t){ marks[end].glyph->index, marks[end].glyph->x - head->x, marks[end].glyph->y - head->y };
      enter_mark (self, &marks[first], cr);
      cairo_show_text_glyphs (cr, marks[first].line->text + head->start, head->length, glyphs, (int) (end - first),
                              &(cairo_text_cluster_t){ head->length, (int) (end - first) }, 1, 0);
      cairo_restore (cr);
    }
}

void
ali_labels_draw (const AliLabels *self, const AliLabel *label, cairo_t *cr)
{
  const AliMark *marks = &g_array_index (self->marks, AliMark, label->first_mark);

  cairo_save (cr);
  cairo_new_path (cr);
  if (label->look->halo > 0)
    {
      trace (self, marks, label->n_marks, TRUE, cr);
      ali_cairo_set_ink (cr, label->look->halo_color);
      cairo_set_line_width (cr, 2 * label->look->halo * self->scale);
      cairo_set_line_join (cr, CAIRO_LINE_JOIN_ROUND);
      cairo_stroke_preserve (cr);
      cairo_fill (cr);
    }
  ali_cairo_set_ink (cr, label->look->color);
  /* On an image, Cairo would move each letter of a text to a whole pixel. */
  if (cairo_surface_has_show_text_glyphs (cairo_get_target (cr)))
    write_text (self, marks, label->n_marks, cr);
  else
    {
      trace (self, marks, label->n_marks, FALSE, cr);
      cairo_fill (cr);
    }
  cairo_restore (cr);
}
