#include "ui/ali-assign-dialog.h"

#include <glib/gi18n.h>

#include "app/ali-opener.h"
#include "map/ali-placement.h"
#include "ui/ali-crs-entry.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

G_DECLARE_FINAL_TYPE (AliAssignDialog, ali_assign_dialog, ALI, ASSIGN_DIALOG, AdwBin)

struct _AliAssignDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  GObject *dialog;
  AliMap *map;
  AliLayer *layer;

  GtkEditable *crs;
  GtkLabel *outcome, *problem;
};

G_DEFINE_FINAL_TYPE (AliAssignDialog, ali_assign_dialog, ADW_TYPE_BIN)

/* Where the layer would end up is the best check of a guess. */
static char *
describe_outcome (AliLayer *layer, const AliCrs *crs)
{
  AliPoint place = ali_whereabouts_of (crs, ali_layer_get_extent (layer)).center;

  if (!ali_point_is_finite (place))
    return g_strdup (ali_crs_get_name (crs));
  return g_strdup_printf (_ ("%s\nThis puts the layer at %.2f° %s, %.2f° %s."), ali_crs_get_name (crs), fabs (place.y),
                          place.y < 0 ? C_ ("south", "S") : C_ ("north", "N"), fabs (place.x),
                          place.x < 0 ? C_ ("west", "W") : C_ ("east", "E"));
}

static void
update (GtkWidget *widget)
{
  AliAssignDialog *self = ALI_ASSIGN_DIALOG (widget);
  const char *text = gtk_editable_get_text (self->crs);
  g_autoptr (GError) error = NULL;
  g_autoptr (AliCrs) crs = text[0] != '\0' ? ali_crs_new_typed (text, &error) : NULL;
  gboolean is_fit = crs != NULL && ali_layer_check_assignable (self->layer, crs, &error);
  g_autofree char *outcome = is_fit ? describe_outcome (self->layer, crs) : NULL;

  g_object_set (self->outcome, "label", is_fit ? outcome : "", "visible", is_fit, NULL);
  ali_label_show_error (self->problem, error);
  ali_question_enable (self->dialog, "assign", is_fit);
}

static void
on_answered (AliAssignDialog *self, const char *answer)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliCrs) crs =
      g_str_equal (answer, "assign") ? ali_crs_new_typed (gtk_editable_get_text (self->crs), &error) : NULL;

  if (crs != NULL && ali_map_find_position (self->map, self->layer, NULL))
    ali_open_as_crs (self->map, self->layer, crs, &error);
  ali_widget_report (self->window, error);
}

void
ali_ask_to_assign_crs (GtkWindow *parent, AliMap *map, GError **error)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "assign", _ ("_Assign"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliLayer *layer = ali_map_need_active (map, error);
  g_autofree char *body = NULL;
  AliAssignDialog *self;

  if (layer == NULL || !ali_layer_check_loaded (layer, error))
    return;
  body = g_strdup_printf (_ ("Which system are the coordinates of “%s” in? They stay the same numbers, so the layer "
                             "moves to where those then point. Its file is not changed."),
                          ali_layer_get_name (layer));
  self = g_object_new (ali_assign_dialog_get_type (), NULL);
  self->window = parent;
  self->map = map;
  self->layer = g_object_ref (layer);
  ali_crs_entry_bind (ALI_CRS_ENTRY (self->crs), parent, _ ("Such as EPSG:4326"));
  if (ali_layer_get_crs (layer) != NULL)
    gtk_editable_set_text (self->crs, ali_crs_get_definition (ali_layer_get_crs (layer)));
  self->dialog = ali_ask (parent, _ ("Assign Coordinate System"), body, answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  ali_widget_set_update (self, update);
  gtk_widget_child_focus (GTK_WIDGET (self->crs), GTK_DIR_TAB_FORWARD);
}

static void
ali_assign_dialog_finalize (GObject *object)
{
  g_object_unref (ALI_ASSIGN_DIALOG (object)->layer);
  G_OBJECT_CLASS (ali_assign_dialog_parent_class)->finalize (object);
}

static void
ali_assign_dialog_class_init (AliAssignDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_assign_dialog_finalize;
  g_type_ensure (ALI_TYPE_CRS_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/assign-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliAssignDialog, crs);
  gtk_widget_class_bind_template_child (widget_class, AliAssignDialog, outcome);
  gtk_widget_class_bind_template_child (widget_class, AliAssignDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_assign_dialog_init (AliAssignDialog *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}
