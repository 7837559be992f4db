/* For the files that make up the window. */

#pragma once

#include "ui/ali-inspector.h"
#include "ui/ali-layer-panel.h"
#include "ui/ali-map-view.h"
#include "ui/ali-status-bar.h"
#include "ui/ali-window.h"

struct _AliWindow
{
  AdwApplicationWindow parent_instance;

  AliEditor *editor;
  AliMap *map;
  AliToolbox *toolbox;
  gboolean scripted;
  gboolean closing; /* as soon as the save that is under way has succeeded */

  AdwWindowTitle *title;
  GtkStack *pages;
  GtkPaned *layers_pane, *details_pane;
  GtkWidget *layers_toggle, *details_toggle;
  GtkWidget *undo_button, *redo_button, *save_button;
  GtkListBox *layer_list;
  AliMapView *view;
  GtkDrawingArea *sketch, *scale_bar;
  AliInspector *inspector;
  AliLayerPanel *layer_panel;
  AliStatusBar *status_bar;
};

/* Opening, saving, removing and closing: all that could lose work. */
void ali_window_install_file_actions (GtkWidgetClass *klass);
gboolean ali_window_confirm_close (GtkWindow *window);

void ali_window_install_map_actions (GtkWidgetClass *klass);

/* Restores the size and panels that the user left, and stores them when the window closes. */
void ali_window_bind_settings (AliWindow *self);
