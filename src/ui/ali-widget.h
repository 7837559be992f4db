/* Small services for every widget of the window. */

#pragma once

#include <adwaita.h>

#include "geo/ali-crs.h"
#include "map/ali-color.h"
#include "table/ali-summary.h"

/* An entry holds only so much, so editing a longer text in one would cut it. */
constexpr int ALI_LONGEST_EDITABLE_CHARS = 8000;

typedef void (*AliUpdateFunc) (GtkWidget *widget);

/* Has @update called soon, and again after any of the signals given to ali_widget_follow(). However many come, it runs
 * once before the next frame, and never in the middle of a change or a layout. */
void ali_widget_set_update (gpointer widget, AliUpdateFunc update);
void ali_widget_follow (gpointer widget, gpointer source, const char *signal);
void ali_widget_queue_update (gpointer widget);

/* Shows plain text in a toast, in place of the last one or, if that has only just come, together with it. The window
 * keeps owning the toast, which is NULL if it has closed. */
AdwToast *ali_widget_tell (gpointer widget, const char *format, ...) G_GNUC_PRINTF (2, 3);

/* The same for an error, unless it is NULL or the user's own cancelling. An edit that would lose something is put
 * to the user instead. */
void ali_widget_report (gpointer widget, const GError *error);

/* Shows the message in @label, or hides the label if @error is NULL. */
void ali_label_show_error (GtkLabel *label, const GError *error);

/* Whether the focus of the window that holds @widget is in an entry. */
gboolean ali_widget_is_typing (gpointer widget);

static inline void
ali_widget_set_class (gpointer widget, const char *name, gboolean has_it)
{
  (has_it ? gtk_widget_add_css_class : gtk_widget_remove_css_class) (widget, name);
}

/* Removes every child of a GtkBox or GtkListBox. */
void ali_widget_empty (GtkWidget *container);

/* Gives each button below @widget that shows only an icon its tooltip as its accessible name. */
void ali_widget_name_buttons (GtkWidget *widget);

/* NULL if their schema is not installed. */
GSettings *ali_open_settings (void);

/* Like ali_crs_new(), but a bare number is an EPSG code. */
AliCrs *ali_crs_new_typed (const char *text, GError **error);

const char *ali_field_type_get_label (AliFieldType type);

/* A drop-down of the types that a new field can have, each at the position of its number. */
GtkWidget *ali_field_type_chooser_new (void);

/* Such as "12 345". Free with g_free(). */
char *ali_format_count (guint32 count);

/* The same for any value. Reals are rounded to what a reader can take in. */
char *ali_format_figure (AliValue value);

/* Fills a GtkBox with a line for each of @totals' figures. */
void ali_box_show_totals (GtkWidget *box, const AliTotals *totals);

static inline GdkRGBA
ali_color_to_rgba (AliColor color, double alpha)
{
  return (GdkRGBA) { (float) ali_color_channel (color, 0), (float) ali_color_channel (color, 1),
                     (float) ali_color_channel (color, 2), (float) alpha };
}

static inline AliColor
ali_color_from_rgba (const GdkRGBA *rgba)
{
  return (AliColor) (lroundf (rgba->red * 255) << 16 | lroundf (rgba->green * 255) << 8 | lroundf (rgba->blue * 255));
}

static inline void
ali_cairo_set_color (cairo_t *cr, AliColor color, double alpha)
{
  cairo_set_source_rgba (cr, ali_color_channel (color, 0), ali_color_channel (color, 1), ali_color_channel (color, 2),
                         alpha);
}

static inline gboolean
ali_is_dark (void)
{
  return adw_style_manager_get_dark (adw_style_manager_get_default ());
}

/* Of handles and previews. */
static inline AliColor
ali_accent_color (void)
{
  return ali_is_dark () ? 0x78aeed : 0x1c71d8;
}
