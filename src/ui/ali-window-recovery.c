/* Offers the edits that a crash left behind. */

#include "ui/ali-window-private.h"

#include <glib/gi18n.h>

#include "app/ali-layer-maker.h"
#include "app/ali-recovery.h"
#include "map/ali-cloud-layer.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

static void
on_recovered (GObject *editor, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliWindow) self = data;
  g_autoptr (GError) error = NULL;

  ali_add_layer_finish (result, &error);
  ali_widget_report (self, error);
}

static void
on_answered (AliWindow *self, const char *answer, GObject *dialog)
{
  g_autoptr (AliJournal) journal = g_object_steal_data (dialog, "journal");
  AliLayer *layer = g_object_get_data (dialog, "layer");
  g_autoptr (GError) error = NULL;
  guint n_steps;

  if (journal == NULL || g_str_equal (answer, "later"))
    return;
  if (g_str_equal (answer, "discard"))
    ali_journal_discard (g_steal_pointer (&journal));
  else if (g_str_equal (answer, "layer"))
    ali_recover_as_layer_async (self->editor, g_steal_pointer (&journal), on_recovered, g_object_ref (self));
  else if (ali_reapply (self->editor, ALI_FEATURE_LAYER (layer), g_steal_pointer (&journal), &n_steps, &error))
    ali_widget_tell (self, _ ("The edits are back. They are not saved yet."));
  ali_widget_report (self, error);
  /* A cloud takes one journal at a time, so any other waits until it is next opened. */
  if (error == NULL && !(ALI_IS_CLOUD_LAYER (layer) && g_str_equal (answer, "reapply")))
    ali_window_offer_recovery (self, layer);
}

void
ali_window_offer_recovery (AliWindow *self, AliLayer *layer)
{
  AliJournal *journal = ali_find_lost_edits (layer);
  gboolean fits = journal != NULL && layer != NULL && ali_can_reapply (ALI_FEATURE_LAYER (layer), journal) &&
                  !ali_layer_has_unsaved_edits (layer);
  gboolean is_beyond_help = !fits && layer != NULL && !ALI_IS_VECTOR_LAYER (layer);
  const AliAnswer answers[] = { { "later", _ ("_Later") },
                                { "discard", _ ("_Discard"), ADW_RESPONSE_DESTRUCTIVE },
                                { fits             ? "reapply"
                                  : is_beyond_help ? NULL
                                                   : "layer",
                                  fits || layer == NULL ? _ ("_Recover") : _ ("_Recover as a New Layer"),
                                  ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  g_autofree char *body = NULL;
  GObject *dialog;

  if (journal == NULL)
    return;
  body = g_strdup_printf (
      fits || layer == NULL ? _ ("Alidade ended before the edits to “%s” were saved.")
      : is_beyond_help
          ? _ ("Alidade ended while “%s” had unsaved edits. It has been saved or changed since, so they no longer fit its points.")
          : _ ("Alidade ended before the edits to “%s” were saved, and the layer has changed since. The edited features can be put into a new one."),
      layer == NULL ? ali_journal_get_name (journal) : ali_layer_get_name (layer));
  dialog = ali_ask (GTK_WINDOW (self), _ ("Recover Unsaved Edits?"), body, answers);
  g_object_set_data_full (dialog, "journal", journal, (GDestroyNotify) ali_journal_close);
  if (layer != NULL)
    g_object_set_data_full (dialog, "layer", g_object_ref (layer), g_object_unref);
  g_signal_connect_object (dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
}

static void
on_layer_changed (AliWindow *self, AliLayer *layer)
{
  if (ali_layer_get_state (layer) != ALI_LAYER_READY ||
      g_object_get_data (G_OBJECT (layer), "ali-recovery-offered") != NULL)
    return;
  g_object_set_data (G_OBJECT (layer), "ali-recovery-offered", self);
  ali_window_offer_recovery (self, layer);
}

static void
offer_scratch_layers (gpointer data)
{
  g_autoptr (AliWindow) self = data;

  if (gtk_widget_get_mapped (GTK_WIDGET (self)))
    ali_window_offer_recovery (self, NULL);
}

static void
on_mapped (AliWindow *self)
{
  g_signal_handlers_disconnect_by_func (self, on_mapped, NULL);
  g_idle_add_once (offer_scratch_layers, g_object_ref (self));
}

void
ali_window_watch_for_lost_edits (AliWindow *self)
{
  g_signal_connect_swapped (self->map, "layer-changed", G_CALLBACK (on_layer_changed), self);
  g_signal_connect (self, "map", G_CALLBACK (on_mapped), NULL);
}
