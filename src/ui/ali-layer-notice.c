#include "ui/ali-layer-notice.h"

#include <glib/gi18n.h>

#include "app/ali-base-map.h"
#include "app/ali-keeper.h"
#include "io/ali-cloud-save.h"
#include "map/ali-look.h"
#include "map/ali-placement.h"
#include "map/ali-stand-in.h"
#include "ui/ali-widget.h"

constexpr int QUIET_MS = 400; /* that a file has to be left alone for, since a program writes it in pieces */

struct _AliLayerNotice
{
  AdwBin parent_instance;

  AliMap *map;
  AliLayer *layer;
  char *path;
  GFileMonitor *monitor;
  guint timer;
  const char *action; /* of the button */
  gboolean is_outdated, is_gone, has_lost_edits;

  GtkLabel *message;
  GtkButton *button;
};

G_DEFINE_FINAL_TYPE (AliLayerNotice, ali_layer_notice, ADW_TYPE_BIN)

static gboolean
offers_export (AliLayerNotice *self)
{
  return self->is_gone || (ali_layer_has_unsaved_edits (self->layer) && !self->has_lost_edits);
}

static void
offer (AliLayerNotice *self, const char *message, const char *label, const char *action)
{
  gtk_label_set_text (self->message, message);
  gtk_widget_set_tooltip_text (GTK_WIDGET (self->message), message);
  gtk_button_set_label (self->button, label);
  gtk_widget_set_visible (GTK_WIDGET (self->button), action != NULL);
  self->action = action;
}

static void
show_state (AliLayerNotice *self)
{
  g_autofree char *misfits = ali_layer_describe_misfits (self->layer);
  const char *absence = ali_layer_get_absence (self->layer);
  const char *shift = ali_map_peek_rough_shift (self->map, self->layer);
  gboolean lacks_crs = ali_layer_lacks_crs (self->layer);

  if (ali_layer_awaits_consent (self->layer))
    offer (self, absence, _ ("Connect"), "layer.connect");
  else if (absence != NULL)
    offer (self, absence, _ ("Locate…"), "layer.locate");
  else if (self->is_outdated)
    offer (self, self->is_gone ? _ ("The file is gone") : _ ("Changed by another program"),
           offers_export (self) ? _ ("Export…") : _ ("Reload"), offers_export (self) ? "layer.export" : "layer.reload");
  else if (misfits != NULL)
    offer (self, misfits, _ ("Forget"), "layer.forget-unused");
  else if (lacks_crs)
    offer (self, _ ("No coordinate system: drawn as it is"), _ ("Assign…"), "layer.assign-crs");
  else if (shift != NULL)
    offer (self, shift, "", NULL);
  gtk_widget_set_visible (GTK_WIDGET (self),
                          absence != NULL || self->is_outdated || misfits != NULL || lacks_crs || shift != NULL);
}

static gboolean
look_at_file (gpointer data)
{
  AliLayerNotice *self = data;
  gboolean is_outdated, had_lost_edits = self->has_lost_edits;

  if (ali_map_has_layer_in (self->map, ALI_LAYER_SAVING))
    return G_SOURCE_CONTINUE;
  self->timer = 0;
  is_outdated = ali_layer_is_outdated (self->layer);
  self->is_gone = is_outdated && !g_file_test (self->path, G_FILE_TEST_EXISTS);
  self->has_lost_edits = ALI_IS_CLOUD_LAYER (self->layer) && ali_cloud_has_lost_edits (ALI_CLOUD_LAYER (self->layer));
  if (self->has_lost_edits && !had_lost_edits)
    ali_widget_tell (
        self,
        _ ("Another program has written over the points of “%s”. Your edits are lost unless the old file is copied back."),
        ali_layer_get_name (self->layer));
  else if (is_outdated && !self->is_outdated)
    ali_widget_tell (
        self,
        ali_layer_has_unsaved_edits (self->layer)
            ? _ ("Another program has changed the file of “%s”. A save will not overwrite that, and your edits can be exported.")
            : _ ("Another program has changed the file of “%s”."),
        ali_layer_get_name (self->layer));
  self->is_outdated = is_outdated;
  show_state (self);
  return G_SOURCE_REMOVE;
}

static void
look_soon (AliLayerNotice *self)
{
  g_clear_handle_id (&self->timer, g_source_remove);
  self->timer = g_timeout_add (QUIET_MS, look_at_file, self);
}

/* Any of the files that begin like the layer's may be a part of it, and any at all a tile of a cloud. */
static void
on_folder_changed (AliLayerNotice *self, GFile *file)
{
  const char *dot = strrchr (self->path, '.');

  if (!ALI_IS_VECTOR_LAYER (self->layer) ||
      strncmp (g_file_peek_path (file), self->path, dot != NULL ? (gsize) (dot - self->path) : strlen (self->path)) ==
          0)
    look_soon (self);
}

static void
on_layer_changed (AliLayerNotice *self)
{
  g_autoptr (GFile) file = NULL, folder = NULL;

  show_state (self);
  if (!ALI_IS_FEATURE_LAYER (self->layer) || g_strcmp0 (self->path, ali_layer_get_path (self->layer)) == 0)
    return;
  g_free (self->path);
  g_clear_object (&self->monitor);
  self->path = g_strdup (ali_layer_get_path (self->layer));
  file = g_file_new_for_path (self->path);
  folder = !ALI_IS_VECTOR_LAYER (self->layer) && g_file_test (self->path, G_FILE_TEST_IS_DIR)
               ? g_object_ref (file)
               : g_file_get_parent (file);
  self->monitor = folder != NULL ? g_file_monitor_directory (folder, G_FILE_MONITOR_NONE, NULL, NULL) : NULL;
  if (self->monitor != NULL)
    g_signal_connect_object (self->monitor, "changed", G_CALLBACK (on_folder_changed), self, G_CONNECT_SWAPPED);
  look_soon (self);
}

static void
on_clicked (AliLayerNotice *self)
{
  ali_map_set_active (self->map, self->layer);
  /* The window may not have caught up with the active layer yet. */
  gtk_widget_action_set_enabled (GTK_WIDGET (gtk_widget_get_root (GTK_WIDGET (self))), self->action, TRUE);
  gtk_widget_activate_action (GTK_WIDGET (self), self->action, NULL);
}

/* A folder on a network or behind a link tells of no changes, but the user comes back from the other program. */
static void
ali_layer_notice_root (GtkWidget *widget)
{
  GTK_WIDGET_CLASS (ali_layer_notice_parent_class)->root (widget);
  g_signal_connect_swapped (gtk_widget_get_root (widget), "notify::is-active", G_CALLBACK (look_soon), widget);
}

static void
ali_layer_notice_unroot (GtkWidget *widget)
{
  AliLayerNotice *self = ALI_LAYER_NOTICE (widget);

  g_signal_handlers_disconnect_by_data (gtk_widget_get_root (widget), self);
  g_signal_handlers_disconnect_by_data (self->layer, self);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->monitor);
  g_clear_pointer (&self->path, g_free);
  GTK_WIDGET_CLASS (ali_layer_notice_parent_class)->unroot (widget);
}

static void
ali_layer_notice_class_init (AliLayerNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  widget_class->root = ali_layer_notice_root;
  widget_class->unroot = ali_layer_notice_unroot;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/layer-notice.ui");
  gtk_widget_class_bind_template_child (widget_class, AliLayerNotice, message);
  gtk_widget_class_bind_template_child (widget_class, AliLayerNotice, button);
  gtk_widget_class_bind_template_callback (widget_class, on_clicked);
}

static void
ali_layer_notice_init (AliLayerNotice *self)
{
  gtk_widget_init_template (GTK_WIDGET (self));
}

void
ali_layer_notice_bind (AliLayerNotice *self, AliMap *map, AliLayer *layer)
{
  self->map = map;
  self->layer = layer;
  g_signal_connect_object (layer, "changed", G_CALLBACK (on_layer_changed), self, G_CONNECT_SWAPPED);
  on_layer_changed (self);
}
