#include "ui/ali-raster-editor.h"

#include <glib/gi18n.h>

#include "map/ali-raster-layer.h"
#include "ui/ali-form.h"
#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

enum
{
  COLORS = 1 << ALI_RASTER_COLORS,
  GREY = 1 << ALI_RASTER_GREY,
  RAMP = 1 << ALI_RASTER_RAMP,
  CLASSES = 1 << ALI_RASTER_CLASSES,
  CATEGORIES = 1 << ALI_RASTER_CATEGORIES,
  HILLSHADE = 1 << ALI_RASTER_HILLSHADE,
  VALUES = GREY | RAMP | CLASSES | CATEGORIES | HILLSHADE,

  /* These are no kinds, but show a row likewise. */
  LIT = 1 << 8,
  RANGED = 1 << 9,
};

/* The parts of the template, and when they show. */
static const struct
{
  const char *id;
  guint cases;
} rows[] = {
  { "red_row", COLORS },
  { "green_row", COLORS },
  { "blue_row", COLORS },
  { "value_row", VALUES },
  { "palettes", RAMP | CLASSES | CATEGORIES },
  { "stretch", COLORS | GREY | RAMP },
  { "range_row", GREY | RAMP | RANGED },
  { "method", CLASSES },
  { "count_row", CLASSES },
  { "limits_row", CLASSES },
  { "relief", VALUES },
  { "shaded_row", VALUES & ~HILLSHADE },
  { "azimuth_row", LIT },
  { "altitude_row", LIT },
  { "exaggeration_row", LIT },
};

struct _AliRasterEditor
{
  AdwBin parent_instance;

  AliMap *map;
  AliRasterLayer *layer;
  AliColoring *shown;
  gboolean busy; /* while the controls are being made to agree with the style */

  AdwComboRow *kind, *palettes;
  GtkSpinButton *red, *green, *blue;
  GtkEditable *low, *high, *limits;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE (AliRasterEditor, ali_raster_editor, ADW_TYPE_BIN)

static void
show_rows (AliRasterEditor *self, const AliRasterStyle *style)
{
  guint cases = 1 << style->kind | (style->kind == ALI_RASTER_HILLSHADE || style->is_shaded ? LIT : 0) |
                (style->kind == ALI_RASTER_COLORS && style->stretch == ALI_STRETCH_RANGE ? RANGED : 0);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    g_object_set (gtk_widget_get_template_child (GTK_WIDGET (self), ALI_TYPE_RASTER_EDITOR, rows[i].id), "visible",
                  (rows[i].cases & cases) != 0, NULL);
}

/* Only a file that has a palette offers the last kind. */
static void
fit_to_grid (AliRasterEditor *self, const AliGrid *grid)
{
  GtkStringList *kinds = GTK_STRING_LIST (adw_combo_row_get_model (self->kind));
  GtkSpinButton *bands[] = { self->red, self->green, self->blue };
  gboolean lists_palette = gtk_string_list_get_string (kinds, ALI_RASTER_PALETTE) != NULL;

  if (lists_palette && grid->palette == NULL)
    gtk_string_list_remove (kinds, ALI_RASTER_PALETTE);
  if (!lists_palette && grid->palette != NULL)
    gtk_string_list_append (kinds, _ ("From the File"));
  for (guint i = 0; i < 3; i++)
    gtk_spin_button_set_range (bands[i], 1, MIN (grid->n_bands, ALI_RASTER_MAX_BANDS));
}

static char *
spell_limit (double limit, double span)
{
  double step = span > 0 ? pow (10, floor (log10 (span)) - 3) : 0;
  char text[G_ASCII_DTOSTR_BUF_SIZE];

  return g_strdup (g_ascii_formatd (text, sizeof text, "%.14g", step > 0 ? round (limit / step) * step : limit));
}

/* What @entry says of the present colours. Free with g_free(). */
static char *
spell_entry (AliRasterEditor *self, const GtkEditable *entry)
{
  const AliColoring *coloring = self->shown;
  const GArray *breaks = coloring->lookup == ALI_LOOKUP_BREAKS ? coloring->style->request.breaks : NULL;
  double span = coloring->high[0] - coloring->low[0];
  GString *list;

  if (entry != self->limits)
    return spell_limit (entry == self->low ? coloring->low[0] : coloring->high[0], span);
  if (ali_raster_layer_get_style (self->layer)->method == ALI_BREAKS_MANUAL &&
      ali_raster_layer_get_style (self->layer)->breaks != NULL)
    return g_strdup (ali_raster_layer_get_style (self->layer)->breaks);
  list = g_string_new (NULL);
  for (guint i = 0; breaks != NULL && i < breaks->len; i++)
    {
      g_autofree char *text = spell_limit (ali_value_to_real (g_array_index (breaks, AliValue, i)), span);

      g_string_append_printf (list, "%s%s", i > 0 ? ", " : "", text);
    }
  return g_string_free (list, FALSE);
}

static void
show_style (AliRasterEditor *self)
{
  const AliRasterStyle *style = ali_raster_layer_get_style (self->layer);
  GtkEditable *entries[] = { self->low, self->high, self->limits };

  self->busy = TRUE;
  fit_to_grid (self, ali_raster_layer_get_grid (self->layer));
  ali_form_show (self, style);
  show_rows (self, style);
  for (guint i = 0; self->shown->style != NULL && ali_palette_nth (i) != NULL; i++)
    if (ali_palette_nth (i) == self->shown->style->palette)
      adw_combo_row_set_selected (self->palettes, i);
  for (gsize i = 0; i < G_N_ELEMENTS (entries); i++)
    {
      g_autofree char *text = spell_entry (self, entries[i]);

      gtk_editable_set_text (entries[i], text);
    }
  ali_label_show_error (self->problem, NULL);
  self->busy = FALSE;
}

static void
update (GtkWidget *widget)
{
  AliRasterEditor *self = ALI_RASTER_EDITOR (widget);
  AliLayer *active = ali_map_get_active (self->map);
  AliColoring *coloring =
      ALI_IS_RASTER_LAYER (active) ? ali_raster_layer_get_coloring (ALI_RASTER_LAYER (active)) : NULL;

  if (coloring == self->shown)
    return;
  g_set_weak_pointer (&self->layer, coloring != NULL ? ALI_RASTER_LAYER (active) : NULL);
  g_clear_pointer (&self->shown, ali_coloring_unref);
  self->shown = coloring != NULL ? ali_coloring_ref (coloring) : NULL;
  gtk_widget_set_visible (widget, coloring != NULL && ali_raster_layer_get_grid (self->layer)->server == NULL);
  if (coloring != NULL)
    show_style (self);
}

static gboolean
set (AliRasterStyle *style, const char *name, const char *text, GError **error)
{
  return ali_setting_parse (ali_settings_find (ali_raster_style_settings, name), style, text, error);
}

/* What else has to change with the setting of this name, for the style to make sense. */
static void
follow_up (AliRasterEditor *self, AliRasterStyle *style, const char *name)
{
  const AliRasterStyle *old = ali_raster_layer_get_style (self->layer);

  if (old->stretch != ALI_STRETCH_RANGE)
    {
      gboolean needs_range =
          style->stretch == ALI_STRETCH_RANGE || g_str_equal (name, "least") || g_str_equal (name, "greatest");

      if (needs_range && !g_str_equal (name, "least"))
        style->least = self->shown->low[0];
      if (needs_range && !g_str_equal (name, "greatest"))
        style->greatest = self->shown->high[0] > self->shown->low[0] ? self->shown->high[0] : self->shown->low[0] + 1;
      style->stretch = needs_range ? ALI_STRETCH_RANGE : style->stretch;
    }
  if (g_str_equal (name, "breaks"))
    style->method = ALI_BREAKS_MANUAL;
  if (g_str_equal (name, "count") || g_str_equal (name, "method") || g_str_equal (name, "value"))
    set (style, "breaks", "", NULL);
  if (g_str_equal (name, "value") && style->stretch >= ALI_STRETCH_NONE)
    style->stretch = ALI_STRETCH_PERCENT;
  if (g_str_equal (name, "kind") && (style->kind == ALI_RASTER_CATEGORIES) != (old->kind == ALI_RASTER_CATEGORIES))
    set (style, "palette", "", NULL);
  if (g_str_equal (name, "kind"))
    style->is_reversed = FALSE;
  if (g_strv_contains ((const char *[]){ "kind", "palette", "count", "method", "breaks", NULL }, name))
    set (style, "colors", "", NULL);
}

static void
apply (AliRasterEditor *self, const char *name, const char *text)
{
  g_auto (AliRasterStyle) style = { 0 };
  g_autoptr (GError) error = NULL;

  if (self->busy || self->layer == NULL)
    return;
  ali_raster_layer_copy_style (self->layer, &style);
  if (set (&style, name, text, &error))
    {
      follow_up (self, &style, name);
      ali_raster_layer_set_style (self->layer, &style, &error);
    }
  ali_label_show_error (self->problem, error);
}

static void
on_setting_changed (GtkWidget *form, const AliSetting *setting, const char *text)
{
  apply (ALI_RASTER_EDITOR (form), setting->name, text);
}

static void
on_palette_chosen (AliRasterEditor *self)
{
  const AliPalette *palette = ali_palette_nth (adw_combo_row_get_selected (self->palettes));

  if (palette != NULL)
    apply (self, "palette", palette->name);
}

static void
on_typed (AliRasterEditor *self, GtkEditable *entry)
{
  g_autofree char *shown = self->layer != NULL ? spell_entry (self, entry) : NULL;

  if (g_strcmp0 (shown, gtk_editable_get_text (entry)) != 0)
    apply (self,
           entry == self->low    ? "least"
           : entry == self->high ? "greatest"
                                 : "breaks",
           gtk_editable_get_text (entry));
}

static void
on_entry_left (AliRasterEditor *self, GtkEventController *focus)
{
  on_typed (self, GTK_EDITABLE (gtk_event_controller_get_widget (focus)));
}

void
ali_raster_editor_bind (AliRasterEditor *self, AliMap *map)
{
  self->map = map;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "active-changed");
  ali_widget_follow (self, map, "layer-changed");
}

static void
ali_raster_editor_dispose (GObject *object)
{
  g_clear_weak_pointer (&ALI_RASTER_EDITOR (object)->layer);
  g_clear_pointer (&ALI_RASTER_EDITOR (object)->shown, ali_coloring_unref);
  G_OBJECT_CLASS (ali_raster_editor_parent_class)->dispose (object);
}

static void
ali_raster_editor_class_init (AliRasterEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_raster_editor_dispose;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/raster-editor.ui");
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    gtk_widget_class_bind_template_child_full (widget_class, rows[i].id, FALSE, 0);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, kind);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, palettes);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, red);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, green);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, blue);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, low);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, high);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, limits);
  gtk_widget_class_bind_template_child (widget_class, AliRasterEditor, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_palette_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_bind_template_callback (widget_class, on_entry_left);
}

static void
ali_raster_editor_init (AliRasterEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  ali_combo_row_list_palettes (self->palettes);
  ali_form_bind (self, ali_raster_style_settings, on_setting_changed);
  ali_widget_name_buttons (GTK_WIDGET (self));
}
