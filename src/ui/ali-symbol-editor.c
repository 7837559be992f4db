#include "ui/ali-symbol-editor.h"

#include "base/ali-number.h"
#include "render/ali-swatch.h"
#include "ui/ali-amount-row.h"
#include "ui/ali-form.h"
#include "ui/ali-widget.h"

constexpr int MARKER_ICON_SIZE = 16;

/* What a layer has, or its symbol is like. */
typedef enum
{
  HAS_POINTS = 1 << 0,
  HAS_LINES = 1 << 1,
  HAS_AREAS = 1 << 2,
  HAS_ONLY_POINTS = 1 << 3,
  HAS_CORNERS = 1 << 4, /* its markers */
  HAS_HATCH = 1 << 5,
  HAS_OUTLINE = 1 << 6, /* or a casing */
  HAS_STROKE = 1 << 7,  /* a line, or the outline of a polygon */
  HAS_DASHES = 1 << 8,
  HAS_ANY = HAS_POINTS | HAS_LINES | HAS_AREAS,
} Traits;

static const struct
{
  const char *id;
  Traits traits;   /* it shows with any of these */
  float most;      /* on its slider, if it has one */
  Traits in_units; /* with these it is a length in the symbol's units */
} rows[] = {
  { "marker", HAS_POINTS },
  { "size", HAS_POINTS, 60, HAS_ANY },
  { "rotation", HAS_CORNERS, 360 },
  { "hollow_row", HAS_ONLY_POINTS },
  { "width", HAS_LINES, 20, HAS_ANY },
  { "casing", HAS_LINES, 8 },
  { "fill", HAS_AREAS },
  { "hatch-angle", HAS_HATCH, 180 },
  { "hatch-spacing", HAS_HATCH, 40 },
  { "hatch-width", HAS_HATCH, 8 },
  { "outline", HAS_POINTS | HAS_AREAS, 8, HAS_AREAS },
  { "color_row", HAS_OUTLINE },
  { "dash", HAS_STROKE },
  { "dash-length", HAS_DASHES, 40, HAS_ANY },
  { "opacity", HAS_ANY, 1 },
  { "height", HAS_AREAS, 200 },
  { "join", HAS_STROKE },
  { "cap", HAS_LINES | HAS_DASHES },
};

struct _AliSymbolEditor
{
  AdwBin parent_instance;

  AliMap *map;
  AliVectorLayer *layer; /* that is shown, which the active one may be ahead of */
  double pixel;          /* in the symbol's units, when the layer or those were chosen */
  AliSymbolUnits units;

  GtkWidget *reset;
  GtkSwitch *hollow;
  GtkLabel *problem;
  AdwComboRow *marker;
};

G_DEFINE_FINAL_TYPE (AliSymbolEditor, ali_symbol_editor, ADW_TYPE_BIN)

static gboolean
is_drawn (const AliAmount *amount)
{
  return amount->value > 0 || amount->by != NULL;
}

static Traits
find_traits (const AliSymbol *symbol, AliFamily family)
{
  Traits traits = family == ALI_FAMILY_POINTS  ? HAS_POINTS | HAS_ONLY_POINTS
                  : family == ALI_FAMILY_LINES ? HAS_LINES
                  : family == ALI_FAMILY_AREAS ? HAS_AREAS
                                               : HAS_ANY;
  gboolean has_outline = is_drawn (&symbol->amounts[ALI_AMOUNT_OUTLINE]);

  if (traits & HAS_POINTS && symbol->marker != ALI_MARKER_CIRCLE)
    traits |= HAS_CORNERS;
  if (traits & HAS_AREAS && symbol->fill >= ALI_FILL_HATCH)
    traits |= HAS_HATCH;
  if ((traits & (HAS_POINTS | HAS_AREAS) && has_outline) || (traits & HAS_LINES && symbol->casing > 0))
    traits |= HAS_OUTLINE;
  if (traits & HAS_LINES || (traits & HAS_AREAS && has_outline))
    traits |= HAS_STROKE | (symbol->dash != ALI_DASH_SOLID ? HAS_DASHES : 0);
  return traits;
}

static void
show_rows (AliSymbolEditor *self, const AliSymbol *symbol)
{
  AliFamily family = ali_vector_layer_get_family (self->layer);
  Traits traits = find_traits (symbol, family);

  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    {
      GObject *row = gtk_widget_get_template_child (GTK_WIDGET (self), ALI_TYPE_SYMBOL_EDITOR, rows[i].id);

      gtk_widget_set_visible (GTK_WIDGET (row), (traits & rows[i].traits) != 0);
      if (ALI_IS_AMOUNT_ROW (row))
        ali_amount_row_show (ALI_AMOUNT_ROW (row), self->layer,
                             rows[i].most * (traits & rows[i].in_units ? self->pixel : 1));
    }
}

static void
update (GtkWidget *widget)
{
  AliSymbolEditor *self = ALI_SYMBOL_EDITOR (widget);
  AliLayer *active = ali_map_get_active (self->map);
  gboolean is_new = g_set_weak_pointer (&self->layer, ALI_IS_VECTOR_LAYER (active) ? ALI_VECTOR_LAYER (active) : NULL);
  g_auto (AliSymbol) initial;
  const AliSymbol *symbol;

  ali_symbol_init (&initial);
  gtk_widget_set_visible (widget, self->layer != NULL && !ali_vector_layer_get_shape_type (self->layer)->is_tabular);
  if (self->layer == NULL)
    return;
  symbol = ali_vector_layer_get_symbol (self->layer);
  if (is_new)
    ali_label_show_error (self->problem, NULL);
  if (is_new || symbol->units != self->units)
    self->pixel =
        symbol->units == ALI_UNITS_PIXELS
            ? 1
            : ali_number_round_down (2 * ali_map_get_camera (self->map)->scale_factor /
                                     ali_symbol_units_to_pixels (symbol->units, ali_map_get_camera (self->map)));
  self->units = symbol->units;
  ali_form_show (self, symbol);
  show_rows (self, symbol);
  gtk_switch_set_active (self->hollow, symbol->fill == ALI_FILL_NONE);
  gtk_widget_set_sensitive (self->reset, !ali_settings_equal (ali_symbol_settings, symbol, &initial));
}

static void
apply (GtkWidget *widget, const AliSetting *setting, const char *text)
{
  AliSymbolEditor *self = ALI_SYMBOL_EDITOR (widget);
  g_auto (AliSymbol) symbol = { 0 };
  g_autoptr (GError) error = NULL;
  AliSymbolUnits units;

  if (self->layer == NULL)
    return;
  ali_symbol_copy (&symbol, ali_vector_layer_get_symbol (self->layer));
  units = symbol.units;
  symbol.has_outline_color |= setting->type == ALI_SETTING_COLOR;
  if (ali_setting_parse (setting, &symbol, text, &error))
    {
      ali_symbol_keep_sizes (&symbol, units, ali_vector_layer_get_family (self->layer), ali_map_get_camera (self->map));
      ali_vector_layer_set_symbol (self->layer, &symbol, &error);
    }
  ali_label_show_error (self->problem, error);
  ali_widget_queue_update (self);
}

static void
on_amount_changed (AliSymbolEditor *self, const char *name, const char *text)
{
  apply (GTK_WIDGET (self), ali_settings_find (ali_symbol_settings, name), text);
}

static void
on_hollow_switched (AliSymbolEditor *self)
{
  gboolean is_hollow = gtk_switch_get_active (self->hollow);

  if (self->layer != NULL && is_hollow != (ali_vector_layer_get_symbol (self->layer)->fill == ALI_FILL_NONE))
    on_amount_changed (self, "fill", is_hollow ? "none" : "solid");
}

static void
reset (GtkWidget *widget, const char *action, GVariant *parameter)
{
  AliSymbolEditor *self = ALI_SYMBOL_EDITOR (widget);
  g_auto (AliSymbol) initial;

  ali_symbol_init (&initial);
  if (self->layer != NULL)
    ali_vector_layer_set_symbol (self->layer, &initial, NULL);
  ali_label_show_error (self->problem, NULL);
}

static void
draw_marker (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer item)
{
  g_auto (AliSymbol) symbol;

  ali_symbol_init (&symbol);
  symbol.marker = GPOINTER_TO_UINT (g_object_get_data (item, "marker"));
  symbol.amounts[ALI_AMOUNT_SIZE].value = width;
  ali_swatch_draw (cr, &symbol, ALI_FAMILY_POINTS, ali_accent_color (), width, height);
}

static void
set_up_marker (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_box_new (GTK_ORIENTATION_HORIZONTAL, 9);

  gtk_box_append (GTK_BOX (box), g_object_new (GTK_TYPE_DRAWING_AREA, "content-width", MARKER_ICON_SIZE,
                                               "content-height", MARKER_ICON_SIZE, "valign", GTK_ALIGN_CENTER, NULL));
  gtk_box_append (GTK_BOX (box), gtk_label_new (NULL));
  gtk_list_item_set_child (item, box);
}

static void
show_marker (GtkSignalListItemFactory *factory, GtkListItem *item)
{
  GtkWidget *box = gtk_list_item_get_child (item);
  GtkStringObject *name = gtk_list_item_get_item (item);

  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (gtk_widget_get_first_child (box)), draw_marker, g_object_ref (name),
                                  g_object_unref);
  gtk_label_set_text (GTK_LABEL (gtk_widget_get_last_child (box)), gtk_string_object_get_string (name));
}

static void
list_markers (AliSymbolEditor *self)
{
  GListModel *names = adw_combo_row_get_model (self->marker);
  g_autoptr (GtkListItemFactory) factory = gtk_signal_list_item_factory_new ();

  for (guint i = 0; i < g_list_model_get_n_items (names); i++)
    {
      g_autoptr (GObject) name = g_list_model_get_item (names, i);

      g_object_set_data (name, "marker", GUINT_TO_POINTER (i));
    }
  g_signal_connect (factory, "setup", G_CALLBACK (set_up_marker), NULL);
  g_signal_connect (factory, "bind", G_CALLBACK (show_marker), NULL);
  adw_combo_row_set_factory (self->marker, factory);
}

static void
on_layer_changed (AliSymbolEditor *self, AliLayer *layer, const AliChange *change)
{
  if (layer == ALI_LAYER (self->layer) &&
      change->what & (ALI_CHANGED_APPEARANCE | ALI_CHANGED_ROWS | ALI_CHANGED_CELLS))
    ali_widget_queue_update (self);
}

void
ali_symbol_editor_bind (AliSymbolEditor *self, AliMap *map)
{
  self->map = map;
  ali_widget_set_update (self, update);
  ali_widget_follow (self, map, "active-changed");
  g_signal_connect_object (map, "layer-changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
}

static void
ali_symbol_editor_dispose (GObject *object)
{
  g_clear_weak_pointer (&ALI_SYMBOL_EDITOR (object)->layer);
  G_OBJECT_CLASS (ali_symbol_editor_parent_class)->dispose (object);
}

static void
ali_symbol_editor_class_init (AliSymbolEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->dispose = ali_symbol_editor_dispose;
  g_type_ensure (ALI_TYPE_AMOUNT_ROW);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/symbol-editor.ui");
  for (gsize i = 0; i < G_N_ELEMENTS (rows); i++)
    gtk_widget_class_bind_template_child_full (widget_class, rows[i].id, FALSE, 0);
  gtk_widget_class_bind_template_child (widget_class, AliSymbolEditor, reset);
  gtk_widget_class_bind_template_child (widget_class, AliSymbolEditor, hollow);
  gtk_widget_class_bind_template_child (widget_class, AliSymbolEditor, problem);
  gtk_widget_class_bind_template_callback (widget_class, on_amount_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_hollow_switched);
  gtk_widget_class_install_action (widget_class, "symbol.reset", NULL, reset);
}

/* The numbers have rows of their own kind. */
static const AliSetting *
list_form_settings (void)
{
  static GArray *settings;

  if (settings == NULL)
    {
      settings = g_array_new (TRUE, TRUE, sizeof (AliSetting));
      for (const AliSetting *setting = ali_symbol_settings; setting->name != NULL; setting++)
        if (setting->type != ALI_SETTING_NUMBER)
          g_array_append_vals (settings, setting, 1);
    }
  return (const AliSetting *) settings->data;
}

static void
ali_symbol_editor_init (AliSymbolEditor *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  self->marker = ADW_COMBO_ROW (gtk_widget_get_template_child (GTK_WIDGET (self), ALI_TYPE_SYMBOL_EDITOR, "marker"));
  list_markers (self);
  ali_form_bind (self, list_form_settings (), apply);
}
