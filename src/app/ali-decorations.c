#include "app/ali-page.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "label/ali-ink.h"
#include "label/ali-typesetter.h"
#include "map/ali-display.h"
#include "map/ali-raster-layer.h"
#include "map/ali-ruler.h"
#include "map/ali-symbolizer.h"
#include "render/ali-swatch.h"

/* Lengths are in the pixels of symbols on a page of about this size, and grow with a larger one. */
constexpr double USUAL_PAGE = 800;
constexpr double MARGIN = 14;
constexpr double PADDING = 11;
constexpr double CORNER = 6;
constexpr double ROW_HEIGHT = 18;
constexpr double SECTION_GAP = 6;
constexpr double COLUMN_GAP = 16;
constexpr double SWATCH_WIDTH = 22;
constexpr double SWATCH_HEIGHT = 13;
constexpr double LONGEST_ENTRY = 220;
constexpr double LONGEST_BAR = 170;
constexpr double BAR_HEIGHT = 5;

constexpr AliColor INK = 0x26282b;
constexpr AliColor FAINT_INK = 0x5e6268;

typedef enum
{
  CARD_TITLE,
  CARD_SCALE_BAR,
  CARD_LEGEND,
  CARD_CREDITS,
  N_CARDS,
} CardKind;

/* Some text, or a sample of a symbol. */
typedef struct
{
  CardKind card;
  AliPoint place; /* from the corner of what its card holds */
  AliColor color;
  PangoLayout *layout;
  AliSymbol symbol;
  AliFamily family;
} Item;

struct _AliDecorations
{
  double scale;
  AliPoint size; /* of the page */
  PangoContext *context;
  GArray *items;
  AliBox cards[N_CARDS]; /* around their contents, and empty if they have none */
  double bar_length;
  int n_bar_parts;
};

static void
clear_item (gpointer data)
{
  g_clear_object (&((Item *) data)->layout);
  ali_symbol_clear (&((Item *) data)->symbol);
}

/* Text that does not fit into @n_lines of @width is cut short. */
static PangoLayout *
layout_new (const AliDecorations *self, const char *text, double size, gboolean is_bold, double width, int n_lines)
{
  PangoLayout *layout = pango_layout_new (self->context);
  g_autoptr (PangoFontDescription) font = pango_font_description_from_string (is_bold ? "Sans Bold" : "Sans");
  g_autofree char *valid = g_utf8_make_valid (text, MIN ((gssize) strlen (text), 1000));

  pango_font_description_set_absolute_size (font, size * PANGO_SCALE);
  pango_layout_set_font_description (layout, font);
  pango_layout_set_text (layout, g_strdelimit (valid, "\r\n\t", ' '), -1);
  pango_layout_set_width (layout, pango_units_from_double (fmax (width, 1)));
  pango_layout_set_height (layout, -n_lines);
  pango_layout_set_wrap (layout, PANGO_WRAP_WORD_CHAR);
  pango_layout_set_ellipsize (layout, PANGO_ELLIPSIZE_END);
  return layout;
}

static AliPoint
measure (PangoLayout *layout)
{
  PangoRectangle extents;

  pango_layout_get_extents (layout, NULL, &extents);
  return (AliPoint){ pango_units_to_double (extents.width), pango_units_to_double (extents.height) };
}

/* Takes over @layout, puts the point at the shares @anchor of it at @place, and returns its lower right corner. */
static AliPoint
add_text (AliDecorations *self, CardKind card, PangoLayout *layout, AliColor color, AliPoint place, AliPoint anchor)
{
  AliPoint size = measure (layout);
  Item item = { card, { place.x - anchor.x * size.x, place.y - anchor.y * size.y }, color, layout };
  PangoRectangle extents;

  ali_box_add (&self->cards[card], item.place);
  place = ali_point_plus (item.place, size);
  ali_box_add (&self->cards[card], place);
  /* Text that runs from the right sits at the far end of its layout. */
  pango_layout_get_extents (layout, NULL, &extents);
  item.place.x -= pango_units_to_double (extents.x);
  g_array_append_val (self->items, item);
  return place;
}

static void
lay_out_title (AliDecorations *self, const AliPage *page)
{
  double width = self->size.x - 2 * (MARGIN + PADDING), y = 0;

  if (page->title != NULL)
    y = add_text (self, CARD_TITLE, layout_new (self, page->title, 21, TRUE, width, 2), INK, (AliPoint){ 0 },
                  (AliPoint){ 0 })
            .y;
  if (page->subtitle != NULL)
    add_text (self, CARD_TITLE, layout_new (self, page->subtitle, 12, FALSE, width, 3), FAINT_INK,
              (AliPoint){ 0, y > 0 ? y + 2 : 0 }, (AliPoint){ 0 });
}

static void
lay_out_credits (AliDecorations *self, AliMap *map)
{
  g_autofree char *credits = ali_map_list_credits (map);

  if (credits != NULL)
    add_text (self, CARD_CREDITS, layout_new (self, credits, 9, FALSE, 0.3 * self->size.x, 8), INK, (AliPoint){ 0 },
              (AliPoint){ 0 });
}

static void
lay_out_scale_bar (AliDecorations *self, AliMap *map, const AliCamera *camera)
{
  g_auto (AliRuler) ruler = ali_ruler_measure (map, camera, fmin (LONGEST_BAR, self->size.x / 4) * self->scale);

  if (ruler.text == NULL)
    return;
  self->bar_length = ruler.pixels / self->scale;
  self->n_bar_parts = ruler.text[strspn (ruler.text, "0.")] == '5' ? 5 : 4;
  add_text (self, CARD_SCALE_BAR, layout_new (self, ruler.text, 11, FALSE, LONGEST_ENTRY, 1), INK,
            (AliPoint){ self->bar_length + 8, BAR_HEIGHT / 2 }, (AliPoint){ 0, 0.5 });
  ali_box_add (&self->cards[CARD_SCALE_BAR], (AliPoint){ 0 });
}

/* A line of the legend. */
typedef struct
{
  AliFeatureLayer *layer;
  const char *text;
  gboolean is_heading, is_first;
  AliColor color;
} Line;

static void
list_lines (GArray *lines, AliFeatureLayer *layer)
{
  const AliStyle *style = ali_feature_layer_get_style (layer);
  Line head = { layer, ali_layer_get_name (ALI_LAYER (layer)), style->kind != ALI_STYLE_SINGLE, TRUE };

  if (style->legend->len == 0 || ali_feature_layer_get_shown (layer)->count == 0 ||
      ali_box_is_empty (ali_layer_get_extent (ALI_LAYER (layer))))
    return;
  head.color = ali_legend_entry (style->legend, 0)->color;
  g_array_append_val (lines, head);
  for (guint i = 0; head.is_heading && i < style->legend->len; i++)
    {
      const AliLegendEntry *entry = ali_legend_entry (style->legend, i);
      Line line = { layer, entry->label, .color = entry->color };

      if (!entry->is_hidden)
        g_array_append_val (lines, line);
    }
}

/* A picture in three bands or in grey is only a backdrop. */
static void
list_raster_lines (GArray *lines, AliRasterLayer *layer)
{
  AliRasterKind kind = ali_raster_layer_get_style (layer)->kind;
  const GArray *legend;

  if (!ali_raster_layer_has_legend (layer) || kind == ALI_RASTER_COLORS || kind == ALI_RASTER_GREY)
    return;
  legend = ali_raster_layer_get_coloring (layer)->legend;
  g_array_append_vals (
      lines, &(Line){ .text = ali_layer_get_name (ALI_LAYER (layer)), .is_heading = TRUE, .is_first = TRUE }, 1);
  for (guint i = 0; i < legend->len; i++)
    g_array_append_vals (
        lines, &(Line){ .text = ali_legend_entry (legend, i)->label, .color = ali_legend_entry (legend, i)->color }, 1);
}

/* Returns where it ends. */
static double
add_line (AliDecorations *self, const Line *line, AliPoint place)
{
  Item swatch = { CARD_LEGEND, { place.x, place.y - SWATCH_HEIGHT / 2 }, line->color, .family = ALI_FAMILY_POINTS };

  if (!line->is_heading)
    {
      ali_symbol_init (&swatch.symbol);
      if (ALI_IS_VECTOR_LAYER (line->layer))
        {
          ali_symbol_copy (&swatch.symbol, ali_vector_layer_get_symbol (ALI_VECTOR_LAYER (line->layer)));
          swatch.family = ali_vector_layer_get_family (ALI_VECTOR_LAYER (line->layer));
        }
      g_array_append_val (self->items, swatch);
      ali_box_add (&self->cards[CARD_LEGEND], swatch.place);
      place.x += SWATCH_WIDTH + 8;
    }
  return add_text (self, CARD_LEGEND, layout_new (self, line->text, 11.5, line->is_heading, LONGEST_ENTRY, 1), INK,
                   place, (AliPoint){ 0, 0.5 })
      .x;
}

/* In columns of like length, as many as leave most of the map in view. */
static void
lay_out_legend (AliDecorations *self, const GArray *lines)
{
  guint most_rows = (guint) fmax (0.55 * self->size.y / (ROW_HEIGHT + 1), 2);
  guint n_columns = (lines->len + most_rows - 1) / most_rows, row = 0;
  guint n_rows = n_columns > 0 ? (lines->len + n_columns - 1) / n_columns : 0;
  AliPoint place = { 0 };
  double right = 0;

  for (guint i = 0; i < lines->len; i++, row++)
    {
      const Line *line = &g_array_index (lines, Line, i);

      if (row >= n_rows - (line->is_heading && row > 0) && i + 1 < lines->len && right > 0.33 * self->size.x)
        {
          g_autofree char *rest =
              g_strdup_printf (ngettext ("and %u more", "and %u more", lines->len - i), lines->len - i);

          add_text (self, CARD_LEGEND, layout_new (self, rest, 11.5, FALSE, LONGEST_ENTRY, 1), FAINT_INK, place,
                    (AliPoint){ 0, 0.5 });
          return;
        }
      if (row >= n_rows - (line->is_heading && row > 0) && i + 1 < lines->len)
        {
          place = (AliPoint){ right + COLUMN_GAP, 0 };
          row = 0;
        }
      if (row > 0 && line->is_first && (line->is_heading || !line[-1].is_first))
        place.y += SECTION_GAP;
      right = fmax (right, add_line (self, line, place));
      place.y += ROW_HEIGHT;
    }
}

/* Moves a card and its contents into the corner at the shares @corner of the page. */
static void
pin_card (AliDecorations *self, CardKind kind, AliPoint corner)
{
  AliBox *card = &self->cards[kind], room = ali_box_grow ((AliBox){ 0, 0, self->size.x, self->size.y }, -MARGIN);
  AliBox padded = { card->x0 - PADDING, card->y0 - 0.7 * PADDING, card->x1 + PADDING, card->y1 + 0.7 * PADDING };
  AliPoint shift;

  if (ali_box_is_empty (*card))
    return;
  shift = ali_point_minus (ali_box_at (room, corner.x, corner.y), ali_box_at (padded, corner.x, corner.y));
  *card = (AliBox){ padded.x0 + shift.x, padded.y0 + shift.y, padded.x1 + shift.x, padded.y1 + shift.y };
  for (Item *item = (Item *) self->items->data; item < (Item *) self->items->data + self->items->len; item++)
    if (item->card == kind)
      item->place = ali_point_plus (item->place, shift);
}

AliDecorations *
ali_decorations_new (const AliPage *page, AliMap *map, const AliCamera *camera)
{
  static const AliPoint corners[N_CARDS] = { { 0, 0 }, { 0, 1 }, { 1, 1 }, { 1, 0 } };
  AliDecorations *self = g_new0 (AliDecorations, 1);
  g_autoptr (GArray) lines = g_array_new (FALSE, FALSE, sizeof (Line));
  double side = sqrt ((double) camera->width * camera->height) / camera->scale_factor;

  self->scale = camera->scale_factor * pow (side / USUAL_PAGE, side < USUAL_PAGE ? 0.4 : 0.7);
  self->size = (AliPoint){ camera->width / self->scale, camera->height / self->scale };
  self->context = ali_text_context_new ();
  self->items = g_array_new (FALSE, FALSE, sizeof (Item));
  g_array_set_clear_func (self->items, clear_item);
  for (CardKind kind = 0; kind < N_CARDS; kind++)
    self->cards[kind] = ALI_BOX_EMPTY;
  lay_out_title (self, page);
  lay_out_credits (self, map);
  if (page->has_scale_bar)
    lay_out_scale_bar (self, map, camera);
  for (guint i = 0; page->has_legend && i < ali_map_count_layers (map); i++)
    {
      AliLayer *layer = ali_map_get_layer (map, i);

      if (!ali_layer_shows_at (layer, ali_map_get_scale_for (map, camera)))
        continue;
      if (ALI_IS_FEATURE_LAYER (layer))
        list_lines (lines, ALI_FEATURE_LAYER (layer));
      else if (ALI_IS_RASTER_LAYER (layer))
        list_raster_lines (lines, ALI_RASTER_LAYER (layer));
    }
  lay_out_legend (self, lines);
  for (CardKind kind = 0; kind < N_CARDS; kind++)
    pin_card (self, kind, corners[kind]);
  return self;
}

void
ali_decorations_free (AliDecorations *self)
{
  g_array_unref (self->items);
  g_object_unref (self->context);
  g_free (self);
}

gboolean
ali_decorations_touch (const AliDecorations *self, AliBox box)
{
  box = (AliBox){ box.x0 / self->scale, box.y0 / self->scale, box.x1 / self->scale, box.y1 / self->scale };
  for (CardKind kind = 0; kind < N_CARDS; kind++)
    if (ali_box_intersects (self->cards[kind], box))
      return TRUE;
  return FALSE;
}

static void
draw_card (AliBox box, cairo_t *cr)
{
  box = ali_box_grow (box, -CORNER);
  cairo_new_path (cr);
  cairo_arc (cr, box.x1, box.y0, CORNER, -G_PI_2, 0);
  cairo_arc (cr, box.x1, box.y1, CORNER, 0, G_PI_2);
  cairo_arc (cr, box.x0, box.y1, CORNER, G_PI_2, G_PI);
  cairo_arc (cr, box.x0, box.y0, CORNER, G_PI, 3 * G_PI_2);
  cairo_close_path (cr);
  cairo_set_source_rgba (cr, 1, 1, 1, 0.94);
  cairo_fill_preserve (cr);
  cairo_set_source_rgba (cr, 0, 0, 0, 0.22);
  cairo_stroke (cr);
}

static void
draw_bar (const AliDecorations *self, cairo_t *cr)
{
  AliBox card = self->cards[CARD_SCALE_BAR];
  double x = card.x0 + PADDING, y = ali_box_center (card).y - BAR_HEIGHT / 2,
         part = self->bar_length / self->n_bar_parts;

  ali_cairo_set_ink (cr, INK);
  for (int i = 0; i < self->n_bar_parts; i += 2)
    cairo_rectangle (cr, x + i * part, y, part, BAR_HEIGHT);
  cairo_fill (cr);
  cairo_rectangle (cr, x, y, self->bar_length, BAR_HEIGHT);
  cairo_stroke (cr);
}

static void
draw_item (const Item *item, cairo_t *cr)
{
  cairo_save (cr);
  cairo_translate (cr, item->place.x, item->place.y);
  cairo_new_path (cr);
  ali_cairo_set_ink (cr, item->color);
  if (item->layout == NULL)
    ali_swatch_draw (cr, &item->symbol, item->family, item->color, SWATCH_WIDTH, SWATCH_HEIGHT);
  else if (cairo_surface_has_show_text_glyphs (cairo_get_target (cr)))
    pango_cairo_show_layout (cr, item->layout);
  else
    {
      pango_cairo_layout_path (cr, item->layout);
      cairo_fill (cr);
    }
  cairo_restore (cr);
}

void
ali_decorations_draw (const AliDecorations *self, cairo_t *cr)
{
  cairo_save (cr);
  cairo_scale (cr, self->scale, self->scale);
  cairo_set_line_width (cr, 0.8);
  for (CardKind kind = 0; kind < N_CARDS; kind++)
    if (!ali_box_is_empty (self->cards[kind]))
      draw_card (self->cards[kind], cr);
  if (self->bar_length > 0)
    draw_bar (self, cr);
  for (guint i = 0; i < self->items->len; i++)
    draw_item (&g_array_index (self->items, Item, i), cr);
  cairo_restore (cr);
}
