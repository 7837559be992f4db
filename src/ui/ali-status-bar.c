#include "ui/ali-status-bar.h"

#include <glib/gi18n.h>

#include "app/ali-pick.h"
#include "base/ali-number.h"
#include "ui/ali-bookmarks.h"
#include "ui/ali-crs-chooser.h"
#include "ui/ali-widget.h"

struct _AliStatusBar
{
  AdwBin parent_instance;

  AliMap *map;
  AliToolbox *toolbox;
  GtkLabel *hint, *coordinates, *scale, *scale_error;
  AliCrsChooser *crs_chooser;
  GtkMenuButton *crs, *scale_button, *bookmarks_button;
  GtkEditable *scale_entry;
  AliBookmarks *bookmarks;
};

G_DEFINE_FINAL_TYPE (AliStatusBar, ali_status_bar, ADW_TYPE_BIN)

static int
count_decimals (double step)
{
  return CLAMP ((int) ceil (-log10 (step)), 0, 12);
}

static char *
format_position (AliPoint position, const AliCamera *camera)
{
  int decimals = count_decimals (camera->pixel_size);
  g_autofree char *x = ali_number_format (position.x, decimals), *y = ali_number_format (position.y, decimals);

  return g_strconcat (x, ",\u2002", y, NULL);
}

/* The height is in the unit of the active layer, as its attributes have it. */
static char *
format_place (AliStatusBar *self, AliXyz place, const AliCamera *camera)
{
  AliLayer *active = ali_map_get_active (self->map);
  double unit = active != NULL && !ali_heights_is_empty (ali_layer_get_heights (active))
                    ? ali_layer_get_height_unit (active)
                    : ali_crs_get_height_unit (ali_map_get_crs (self->map));
  g_autofree char *position = format_position (ali_xyz_get_point (place), camera);
  g_autofree char *z =
      ali_number_format (place.z / unit, count_decimals (camera->pixel_size / camera->units_per_metre / unit));

  return g_strconcat (position, ",\u2002", z, NULL);
}

static void
show_coordinates (AliStatusBar *self, const AliCamera *camera)
{
  AliPoint pixel = ali_toolbox_get_pixel (self->toolbox);
  AliXyz place = ali_xyz_new (camera->center, camera->elevation);
  g_autofree char *text = NULL;

  if (!ali_camera_is_tilted (camera))
    text = format_position (ali_point_is_finite (pixel) ? ali_camera_to_map (camera, pixel) : camera->center, camera);
  else if (!ali_point_is_finite (pixel) ||
           ali_pick_place (self->map, ali_toolbox_get_tool (self->toolbox)->canvas, pixel, &place))
    text = format_place (self, place, camera);
  gtk_label_set_text (self->coordinates, text != NULL ? text : "");
}

static void
show_scale (AliStatusBar *self, const AliCamera *camera)
{
  double ratio = ali_map_get_scale (self->map);
  g_autofree char *number = ali_number_format (ratio, ratio < 10 ? 2 : 0);
  g_autofree char *text = g_strconcat ("1\u2009:\u2009", number, NULL);

  gtk_label_set_text (self->scale, ratio > 0 ? text : "");
  gtk_widget_set_visible (GTK_WIDGET (self->scale_button), ratio > 0);
}

static void
update (GtkWidget *widget)
{
  AliStatusBar *self = ALI_STATUS_BAR (widget);
  const AliCrs *crs = ali_map_get_crs (self->map);
  const char *label = crs == NULL                      ? _ ("No CRS")
                      : ali_crs_get_code (crs) != NULL ? ali_crs_get_code (crs)
                                                       : _ ("Custom CRS");

  gtk_label_set_text (self->hint, ali_toolbox_get_hint (self->toolbox));
  show_coordinates (self, ali_map_get_camera (self->map));
  show_scale (self, ali_map_get_camera (self->map));
  if (g_strcmp0 (label, gtk_menu_button_get_label (self->crs)) != 0)
    gtk_menu_button_set_label (self->crs, label);
}

static void
on_crs_chosen (AliStatusBar *self, const char *definition)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliCrs) crs = ali_crs_new (definition, &error);

  if (crs != NULL)
    ali_map_set_crs (self->map, crs, &error);
  ali_crs_chooser_refuse (self->crs_chooser, error);
}

void
ali_status_bar_ask_for_crs (AliStatusBar *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_menu_button_popup (self->crs);
}

static void
on_scale_shown (AliStatusBar *self)
{
  double scale = ali_map_get_scale (self->map);
  g_autofree char *text = g_strdup_printf ("1:%.*f", scale < 10 ? 2 : 0, scale);

  gtk_editable_set_text (self->scale_entry, text);
  ali_label_show_error (self->scale_error, NULL);
  gtk_widget_grab_focus (GTK_WIDGET (self->scale_entry));
}

static void
on_scale_typed (AliStatusBar *self)
{
  g_autoptr (GError) error = NULL;

  if (ali_zoom_to_typed_scale (self->map, gtk_editable_get_text (self->scale_entry), &error))
    gtk_menu_button_popdown (self->scale_button);
  ali_label_show_error (self->scale_error, error);
}

void
ali_status_bar_ask_for_scale (AliStatusBar *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self->scale_button)))
    gtk_menu_button_popup (self->scale_button);
}

void
ali_status_bar_show_bookmarks (AliStatusBar *self)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    gtk_menu_button_popup (self->bookmarks_button);
}

void
ali_status_bar_bind (AliStatusBar *self, AliEditor *editor, AliToolbox *toolbox)
{
  ali_bookmarks_bind (self->bookmarks, ali_editor_get_navigator (editor));
  self->map = ali_editor_get_map (editor);
  self->toolbox = toolbox;
  ali_crs_chooser_bind (self->crs_chooser, self->map, _ ("Changes how the map is shown, and no layer’s coordinates."));
  ali_widget_set_update (self, update);
  ali_widget_follow (self, self->map, "view-changed");
  ali_widget_follow (self, toolbox, "changed");
}

static void
ali_status_bar_class_init (AliStatusBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  g_type_ensure (ALI_TYPE_BOOKMARKS);
  g_type_ensure (ALI_TYPE_CRS_CHOOSER);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/status-bar.ui");
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, hint);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, coordinates);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, scale);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, scale_button);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, scale_entry);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, scale_error);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, bookmarks_button);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, bookmarks);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, crs);
  gtk_widget_class_bind_template_child (widget_class, AliStatusBar, crs_chooser);
  gtk_widget_class_bind_template_callback (widget_class, on_crs_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_scale_shown);
  gtk_widget_class_bind_template_callback (widget_class, on_scale_typed);
}

static void
ali_status_bar_init (AliStatusBar *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
