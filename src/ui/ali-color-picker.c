#include "ui/ali-color-picker.h"

#include <glib/gi18n.h>

#include "ui/ali-swatches.h"
#include "ui/ali-widget.h"

constexpr int N_COLUMNS = 8;

/* A line each of pale, middle and deep colours, and one of neutral ones. */
static const AliColor swatches[] = {
  0xf2b8b5, 0xf7cfa6, 0xf5e6a8, 0xc3e0b0, 0xaee0d8, 0xb3d1ee, 0xcdbfe8, 0xecbfda, //
  0xd9534f, 0xe8883a, 0xddbb44, 0x66a853, 0x3aa597, 0x4c8cbf, 0x8666c2, 0xc25a98, //
  0x8f2323, 0x9c4f14, 0x86701a, 0x2b6a2f, 0x16655e, 0x1f4e85, 0x4a3285, 0x7d2559, //
  0xffffff, 0xe8e4dc, 0xc8c4bc, 0xa09c96, 0x7d7468, 0x5a5a5e, 0x35353a, 0x000000,
};

struct _AliColorPicker
{
  AdwBin parent_instance;

  AliColor color;
  float saturation, brightness; /* kept beside the hue, since grey and black would lose them */
  gboolean busy;                /* while the controls are being made to agree */

  GtkGrid *grid;
  GtkWidget *plane;
  GtkAdjustment *hue;
  GtkEditable *code;
};

G_DEFINE_FINAL_TYPE (AliColorPicker, ali_color_picker, ADW_TYPE_BIN)

static guint picked_signal;

static AliColor
mix (AliColorPicker *self, float saturation, float brightness)
{
  GdkRGBA rgba;

  gtk_hsv_to_rgb ((float) gtk_adjustment_get_value (self->hue), saturation, brightness, &rgba.red, &rgba.green,
                  &rgba.blue);
  return ali_color_from_rgba (&rgba);
}

static void
show_code (AliColorPicker *self)
{
  g_autofree char *code = ali_color_to_string (self->color);

  self->busy = TRUE;
  gtk_editable_set_text (self->code, code);
  self->busy = FALSE;
}

static void
show_place (AliColorPicker *self)
{
  GdkRGBA rgba = ali_color_to_rgba (self->color, 1);
  float hue;

  gtk_rgb_to_hsv (rgba.red, rgba.green, rgba.blue, &hue, &self->saturation, &self->brightness);
  self->busy = TRUE;
  if (self->saturation > 0)
    gtk_adjustment_set_value (self->hue, hue);
  self->busy = FALSE;
  gtk_widget_queue_draw (self->plane);
}

void
ali_color_picker_set_color (AliColorPicker *self, AliColor color)
{
  if (color == self->color)
    return;
  self->color = color;
  show_place (self);
  show_code (self);
}

static void
on_place_changed (AliColorPicker *self)
{
  if (self->busy)
    return;
  self->color = mix (self, self->saturation, self->brightness);
  show_code (self);
  gtk_widget_queue_draw (self->plane);
  g_signal_emit (self, picked_signal, 0, self->color);
}

static void
on_dragged (AliColorPicker *self, double x, double y, GtkGesture *gesture)
{
  gtk_gesture_set_state (gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_gesture_get_point (gesture, gtk_gesture_single_get_current_sequence (GTK_GESTURE_SINGLE (gesture)), &x, &y);
  self->saturation = (float) CLAMP (x / gtk_widget_get_width (self->plane), 0, 1);
  self->brightness = (float) CLAMP (1 - y / gtk_widget_get_height (self->plane), 0, 1);
  on_place_changed (self);
}

static void
on_code_typed (AliColorPicker *self)
{
  const char *text = gtk_editable_get_text (self->code);
  g_autofree char *code = g_strconcat (text[0] == '#' ? "" : "#", text, NULL);

  if (self->busy || !ali_color_parse (g_strstrip (code), &self->color, NULL))
    return;
  show_place (self);
  g_signal_emit (self, picked_signal, 0, self->color);
}

static void
on_swatch_clicked (AliColorPicker *self, GObject *button)
{
  ali_color_picker_set_color (self, GPOINTER_TO_UINT (g_object_get_data (button, "color")));
  g_signal_emit (self, picked_signal, 0, self->color);
}

static void
paint_gradient (cairo_t *cr, double x, double y, double grey)
{
  cairo_pattern_t *gradient = cairo_pattern_create_linear (0, y, x, 0);

  cairo_pattern_add_color_stop_rgba (gradient, 0, grey, grey, grey, 1);
  cairo_pattern_add_color_stop_rgba (gradient, 1, grey, grey, grey, 0);
  cairo_set_source (cr, gradient);
  cairo_paint (cr);
  cairo_pattern_destroy (gradient);
}

static void
draw_plane (GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  AliColorPicker *self = data;

  ali_cairo_set_color (cr, mix (self, 1, 1), 1);
  cairo_paint (cr);
  paint_gradient (cr, width, 0, 1);
  paint_gradient (cr, 0, height, 0);
  cairo_arc (cr, self->saturation * (double) width, (1.0 - self->brightness) * height, 6, 0, 2 * G_PI);
  cairo_set_line_width (cr, 4);
  ali_cairo_set_color (cr, 0, 0.35);
  cairo_stroke_preserve (cr);
  cairo_set_line_width (cr, 2);
  ali_cairo_set_color (cr, 0xffffff, 1);
  cairo_stroke (cr);
}

static void
ali_color_picker_class_init (AliColorPickerClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  picked_signal = g_signal_new ("picked", ALI_TYPE_COLOR_PICKER, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
                                G_TYPE_UINT);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/color-picker.ui");
  gtk_widget_class_bind_template_child (widget_class, AliColorPicker, grid);
  gtk_widget_class_bind_template_child (widget_class, AliColorPicker, plane);
  gtk_widget_class_bind_template_child (widget_class, AliColorPicker, hue);
  gtk_widget_class_bind_template_child (widget_class, AliColorPicker, code);
  gtk_widget_class_bind_template_callback (widget_class, on_dragged);
  gtk_widget_class_bind_template_callback (widget_class, on_place_changed);
  gtk_widget_class_bind_template_callback (widget_class, on_code_typed);
}

static void
ali_color_picker_init (AliColorPicker *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drawing_area_set_draw_func (GTK_DRAWING_AREA (self->plane), draw_plane, self, NULL);
  for (int i = 0; i < (int) G_N_ELEMENTS (swatches); i++)
    {
      g_autofree char *code = ali_color_to_string (swatches[i]);
      GtkWidget *swatch = ali_swatch_new (swatches[i]),
                *button =
                    g_object_new (GTK_TYPE_BUTTON, "child", swatch, "has-frame", FALSE, "tooltip-text", code, NULL);

      gtk_widget_set_size_request (swatch, 22, 20);
      gtk_accessible_update_property (GTK_ACCESSIBLE (button), GTK_ACCESSIBLE_PROPERTY_LABEL, code, -1);
      g_object_set_data (G_OBJECT (button), "color", GUINT_TO_POINTER (swatches[i]));
      g_signal_connect_swapped (button, "clicked", G_CALLBACK (on_swatch_clicked), self);
      gtk_grid_attach (self->grid, button, i % N_COLUMNS, i / N_COLUMNS, 1, 1);
    }
  show_code (self);
}

struct _AliColorButton
{
  AdwBin parent_instance;

  AliColor color;
  GtkMenuButton *button;
  AliColorPicker *picker; /* made when it is first needed */
};

G_DEFINE_FINAL_TYPE (AliColorButton, ali_color_button, ADW_TYPE_BIN)

static void
set_color (AliColorButton *self, AliColor color)
{
  self->color = color;
  ali_swatch_set_color (gtk_menu_button_get_child (self->button), color);
  if (self->picker != NULL)
    ali_color_picker_set_color (self->picker, color);
}

static void
on_picked (AliColorButton *self, AliColor color)
{
  set_color (self, color);
  g_object_notify (G_OBJECT (self), "rgba");
}

static void
make_picker (GtkMenuButton *button, gpointer data)
{
  AliColorButton *self = data;

  if (self->picker != NULL)
    return;
  self->picker = g_object_new (ALI_TYPE_COLOR_PICKER, NULL);
  ali_color_picker_set_color (self->picker, self->color);
  g_signal_connect_swapped (self->picker, "picked", G_CALLBACK (on_picked), self);
  gtk_menu_button_set_popover (button, g_object_new (GTK_TYPE_POPOVER, "child", self->picker, NULL));
}

static void
ali_color_button_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boxed (value, (GdkRGBA[]){ ali_color_to_rgba (ALI_COLOR_BUTTON (object)->color, 1) });
}

static void
ali_color_button_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  set_color (ALI_COLOR_BUTTON (object), ali_color_from_rgba (g_value_get_boxed (value)));
}

static gboolean
ali_color_button_mnemonic_activate (GtkWidget *widget, gboolean is_cycling)
{
  gtk_menu_button_popup (ALI_COLOR_BUTTON (widget)->button);
  return TRUE;
}

static void
ali_color_button_class_init (AliColorButtonClass *klass)
{
  G_OBJECT_CLASS (klass)->get_property = ali_color_button_get_property;
  G_OBJECT_CLASS (klass)->set_property = ali_color_button_set_property;
  GTK_WIDGET_CLASS (klass)->mnemonic_activate = ali_color_button_mnemonic_activate;
  g_object_class_install_property (G_OBJECT_CLASS (klass), 1,
                                   g_param_spec_boxed ("rgba", NULL, NULL, GDK_TYPE_RGBA, G_PARAM_READWRITE));
  gtk_widget_class_set_css_name (GTK_WIDGET_CLASS (klass), "colorwell");
}

static void
ali_color_button_init (AliColorButton *self)
{
  self->button = g_object_new (GTK_TYPE_MENU_BUTTON, "child", ali_swatch_new (0), NULL);
  gtk_accessible_update_property (GTK_ACCESSIBLE (self->button), GTK_ACCESSIBLE_PROPERTY_LABEL, _ ("Choose a Colour"),
                                  -1);
  gtk_menu_button_set_create_popup_func (self->button, make_picker, self, NULL);
  adw_bin_set_child (ADW_BIN (self), GTK_WIDGET (self->button));
}

GtkWidget *
ali_color_button_new (void)
{
  return g_object_new (ALI_TYPE_COLOR_BUTTON, NULL);
}
