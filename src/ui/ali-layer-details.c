#include "ui/ali-layer-details.h"

#include <glib/gi18n.h>

#include "base/ali-number.h"
#include "map/ali-stand-in.h"
#include "map/ali-vector-layer.h"
#include "ui/ali-widget.h"

constexpr int WIDTH_CHARS = 44;

struct _AliLayerDetails
{
  GtkPopover parent_instance;

  GtkGrid *facts;
  int n_facts;
};

G_DEFINE_FINAL_TYPE (AliLayerDetails, ali_layer_details, GTK_TYPE_POPOVER)

/* Passes over one that is NULL. */
static void
add_fact (AliLayerDetails *self, const char *title, const char *text)
{
  g_autoptr (PangoAttrList) plain = pango_attr_list_new ();
  GtkWidget *heading, *label;

  if (text == NULL)
    return;
  pango_attr_list_insert (plain, pango_attr_insert_hyphens_new (FALSE));
  heading = g_object_new (GTK_TYPE_LABEL, "label", title, "xalign", 1.0, "yalign", 0.0, NULL);
  label = g_object_new (GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "selectable", TRUE, "wrap", TRUE, "wrap-mode",
                        PANGO_WRAP_WORD_CHAR, "max-width-chars", WIDTH_CHARS, "attributes", plain, NULL);
  gtk_widget_add_css_class (heading, "dim-label");
  gtk_grid_attach (self->facts, heading, 0, self->n_facts, 1, 1);
  gtk_grid_attach (self->facts, label, 1, self->n_facts++, 1, 1);
}

static void
add_range (AliLayerDetails *self, const char *title, double low, double high, int decimals)
{
  g_autofree char *from = ali_number_format (low, decimals), *to = ali_number_format (high, decimals);
  g_autofree char *range = g_strdup_printf (_ ("%s to %s"), from, to);

  add_fact (self, title, range);
}

void
ali_layer_details_show (AliLayerDetails *self, AliLayer *layer)
{
  const AliCrs *crs = ali_layer_get_crs (layer);
  g_autofree char *path = ali_layer_describe_path (layer);
  AliBox extent = ali_layer_get_extent (layer);
  AliHeights heights = ali_layer_get_heights (layer);
  int decimals = ali_crs_is_geographic (crs) ? 6 : 2;

  for (; self->n_facts > 0; self->n_facts--)
    gtk_grid_remove_row (self->facts, 0);
  add_fact (self, _ ("Source"), path);
  add_fact (self, _ ("Problem"), ali_layer_get_absence (layer));
  if (ALI_IS_VECTOR_LAYER (layer) && ali_layer_get_path (layer) != NULL)
    add_fact (self, _ ("Name in the File"), ali_feature_layer_get_stored_name (ALI_FEATURE_LAYER (layer)));
  if (!ALI_IS_STAND_IN (layer))
    add_fact (self, _ ("Coordinate System"), crs != NULL ? ali_crs_get_name (crs) : _ ("No coordinate system"));
  add_fact (self, _ ("Code"), crs != NULL ? ali_crs_get_code (crs) : NULL);
  if (!ali_box_is_empty (extent))
    {
      add_range (self, _ ("West to East"), extent.x0, extent.x1, decimals);
      add_range (self, _ ("South to North"), extent.y0, extent.y1, decimals);
    }
  if (!ali_heights_is_empty (heights))
    add_range (self, _ ("Heights in Metres"), heights.low, heights.high, 2);
  gtk_popover_popup (GTK_POPOVER (self));
}

static void
ali_layer_details_class_init (AliLayerDetailsClass *klass)
{
  gtk_widget_class_set_template_from_resource (GTK_WIDGET_CLASS (klass), "/alidade/ui/layer-details.ui");
  gtk_widget_class_bind_template_child (GTK_WIDGET_CLASS (klass), AliLayerDetails, facts);
}

static void
ali_layer_details_init (AliLayerDetails *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
