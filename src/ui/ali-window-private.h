/* For the files that make up the window. */

#pragma once

#include "ui/ali-check-panel.h"
#include "ui/ali-history-panel.h"
#include "ui/ali-inspector.h"
#include "ui/ali-layer-panel.h"
#include "ui/ali-map-view.h"
#include "ui/ali-profile-panel.h"
#include "ui/ali-prompt.h"
#include "ui/ali-search-popover.h"
#include "ui/ali-sketch-view.h"
#include "ui/ali-status-bar.h"
#include "ui/ali-summary-panel.h"
#include "ui/ali-table-pane.h"
#include "ui/ali-tool-bar.h"
#include "ui/ali-vertex-panel.h"
#include "ui/ali-view-switch.h"
#include "ui/ali-window.h"

typedef enum
{
  ALI_SAVE_ONE,
  ALI_SAVE_ALL,
  ALI_SAVE_ALL_AND_CLOSE,
} AliSaveAim;

/* What "close" in an aim stands for. */
typedef enum
{
  ALI_DEPART_WINDOW,
  ALI_DEPART_PROJECT,
  ALI_DEPART_FOR_PROJECT,
} AliDeparture;

struct _AliWindow
{
  AdwApplicationWindow parent_instance;

  AliEditor *editor;
  AliMap *map;
  AliToolbox *toolbox;
  guint removed_position; /* of the layer that a toast offers to put back */
  const AliToolClass *shown_tool;
  gboolean scripted;
  gboolean closing; /* as soon as the save that is under way has succeeded */
  AliSaveAim aim;   /* of the save whose dialogs are showing */
  AliDeparture departure;
  gboolean project_has_changed; /* as last seen */
  guint project_timer;

  AdwWindowTitle *title;
  GtkStack *pages, *detail_pages;
  GMenuModel *main_menu, *edit_menu;
  GtkMenuButton *search_button;
  AliSearchPopover *search;
  GtkPaned *layers_pane, *details_pane;
  GtkWidget *layers_toggle, *details_toggle;
  GtkWidget *undo_button, *redo_button, *save_button;
  GtkListBox *layer_list;
  AliMapView *view;
  AliViewSwitch *view_switch;
  AliSketchView *sketch;
  GtkDrawingArea *scale_bar;
  GtkLabel *credits;
  GtkBox *palette;
  AliToolBar *tool_bar;
  AliPrompt *prompt;
  AliProfilePanel *profile_panel;
  AliVertexPanel *vertex_panel;
  AliHistoryPanel *history_panel;
  AliCheckPanel *check_panel;
  GtkPaned *table_pane;
  GtkWidget *table_toggle;
  AliTablePane *table;
  AliSummaryPanel *summary_panel;
  AliInspector *inspector;
  AliLayerPanel *layer_panel;
  AliStatusBar *status_bar;
};

void ali_window_install_file_actions (GtkWidgetClass *klass);
gboolean ali_window_confirm_close (GtkWindow *window);

/* The first asks about what is unsaved, and the second gives that up. */
void ali_window_ask_to_depart (AliWindow *self, AliDeparture departure);
void ali_window_depart (AliWindow *self);

/* @others, a list of GFile that may be NULL, are opened after it. */
void ali_window_open_project (AliWindow *self, const char *path, GListModel *others);

/* Asks for a file if it has none. */
void ali_window_save_project (AliWindow *self, AliSaveAim aim);
gboolean ali_window_has_unsaved_project (AliWindow *self);

/* Applies what has been typed into a form. Returns FALSE, and tells the user why, if it is refused. */
gboolean ali_window_commit_typing (AliWindow *self);

/* An action without a parameter, whose error is shown to the user. */
typedef struct
{
  const char *name;
  void (*run) (AliWindow *self, GError **error);
  guint key;
  GdkModifierType modifiers;
} AliWindowAction;

/* Each ends in an entry without a name. */
extern const AliWindowAction ali_edit_actions[], ali_saving_actions[], ali_way_actions[], ali_project_actions[];

/* Gives a toast, which may be NULL, a button that undoes the step that was just made. */
void ali_window_offer_undo (AliWindow *self, AdwToast *toast);

void ali_window_install_field_actions (GtkWidgetClass *klass);
void ali_window_install_map_actions (GtkWidgetClass *klass);
void ali_window_offer_layer_back (AliWindow *self, AliLayer *layer, guint position);
void ali_window_install_edit_actions (GtkWidgetClass *klass);
void ali_window_install_tool_actions (GtkWidgetClass *klass);
void ali_window_install_table_actions (GtkWidgetClass *klass);
void ali_window_add_tools (AliWindow *self);
void ali_window_add_ways (AliWindow *self);

/* Offers, for @layer or for NULL a scratch layer, the newest journal that a crash has left. The second does so at the
 * start, and whenever a layer has loaded. */
void ali_window_offer_recovery (AliWindow *self, AliLayer *layer);
void ali_window_watch_for_lost_edits (AliWindow *self);

/* Restores the size and panels that the user left, and stores them when the window closes. */
void ali_window_bind_settings (AliWindow *self);
