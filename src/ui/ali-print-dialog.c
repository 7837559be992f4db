#include "ui/ali-print-dialog.h"

#include <glib/gi18n.h>

#include "app/ali-printer.h"
#include "ui/ali-form.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

constexpr double MM_IN_AN_INCH = 25.4;
constexpr double FIRST_DPI = 192;
constexpr int LEAST_PREVIEW_SIZE = 600;
constexpr int LONGEST_NAME = 50;
constexpr int PROGRESS_MS = 100;

enum
{
  PAPER_VIEW,
  PAPER_CUSTOM,
};

static const struct
{
  const char *name;
  AliPoint size; /* in millimetres */
} papers[] = {
  [PAPER_VIEW] = { N_ ("As on Screen") },       [PAPER_CUSTOM] = { N_ ("Custom") },
  { N_ ("A4 Landscape"), { 297, 210 } },        { N_ ("A4 Portrait"), { 210, 297 } },
  { N_ ("A3 Landscape"), { 420, 297 } },        { N_ ("A3 Portrait"), { 297, 420 } },
  { N_ ("A1 Landscape"), { 841, 594 } },        { N_ ("Letter Landscape"), { 279.4, 215.9 } },
  { N_ ("Letter Portrait"), { 215.9, 279.4 } },
};

/* What a window remembers from one export to the next. */
typedef struct
{
  AliPage page;
  guint paper;
  AliPictureFormat format;
} Choices;

typedef enum
{
  WORK_NONE,
  WORK_PREVIEW,
  WORK_COPY,
  WORK_FILE,
} Work;

G_DECLARE_FINAL_TYPE (AliPrintDialog, ali_print_dialog, ALI, PRINT_DIALOG, AdwWindow)

struct _AliPrintDialog
{
  AdwWindow parent_instance;

  GtkWindow *parent;
  AliMap *map;
  AliPrinter *printer; /* NULL once the dialog has closed */
  Choices *choices;
  Work work, next_work;
  GCancellable *cancellable;
  char *path;
  gboolean replaces;
  guint timer;

  AdwComboRow *format, *paper;
  GtkWidget *controls, *frame;
  GtkPicture *preview;
  GtkLabel *summary, *problem;
  GtkProgressBar *progress;
};

G_DEFINE_FINAL_TYPE (AliPrintDialog, ali_print_dialog, ADW_TYPE_WINDOW)

/* Takes over @image. */
static GdkTexture *
texture_new (cairo_surface_t *image)
{
  int stride = cairo_image_surface_get_stride (image), height = cairo_image_surface_get_height (image);
  g_autoptr (GBytes) bytes = g_bytes_new_with_free_func (cairo_image_surface_get_data (image), (gsize) stride * height,
                                                         (GDestroyNotify) cairo_surface_destroy, image);

  return gdk_memory_texture_new (cairo_image_surface_get_width (image), height, GDK_MEMORY_DEFAULT, bytes, stride);
}

/* Takes over @image. */
static void
offer_image (GtkWindow *window, cairo_surface_t *image)
{
  g_autoptr (GdkTexture) texture = texture_new (image);

  gdk_clipboard_set_texture (gtk_widget_get_clipboard (GTK_WIDGET (window)), texture);
  ali_widget_tell (window, _ ("Copied the map, %d × %d pixels"), gdk_texture_get_width (texture),
                   gdk_texture_get_height (texture));
}

static void
on_copied (GObject *printer, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWindow) window = data;
  g_autoptr (GError) error = NULL;
  cairo_surface_t *image;

  if (ali_printer_print_finish (ALI_PRINTER (printer), result, &image, &error))
    offer_image (window, image);
  ali_widget_report (window, error);
}

void
ali_copy_map (GtkWindow *parent, AliMap *map, AliCanvas *canvas)
{
  g_autoptr (AliPrinter) printer = ali_printer_new (map, canvas);
  AliPage page = { .dpi = ALI_SCREEN_DPI * ali_map_get_camera (map)->scale_factor };

  ali_printer_print_async (printer, &(AliPrintRequest){ &page }, NULL, on_copied, g_object_ref (parent));
}

static gboolean
check_choices (AliPrintDialog *self, GError **error)
{
  AliCamera camera;

  return ali_page_get_camera (&self->choices->page, self->map, &camera, error) &&
         ali_page_check_format (self->map, self->choices->format, error);
}

static gboolean
is_exporting (const AliPrintDialog *self)
{
  return MAX (self->work, self->next_work) > WORK_PREVIEW;
}

static gboolean
show_progress (gpointer data)
{
  AliPrintDialog *self = data;

  gtk_progress_bar_set_fraction (self->progress,
                                 self->work > WORK_PREVIEW ? ali_printer_get_progress (self->printer) : 0);
  return G_SOURCE_CONTINUE;
}

static void
show_work (AliPrintDialog *self)
{
  gboolean can_start = !is_exporting (self) && check_choices (self, NULL);

  gtk_widget_action_set_enabled (GTK_WIDGET (self), "print.export", can_start);
  gtk_widget_action_set_enabled (GTK_WIDGET (self), "print.copy", can_start);
  gtk_widget_set_sensitive (self->controls, !is_exporting (self));
  gtk_widget_set_visible (GTK_WIDGET (self->progress), is_exporting (self));
  show_progress (self);
  g_clear_handle_id (&self->timer, g_source_remove);
  if (is_exporting (self))
    self->timer = g_timeout_add (PROGRESS_MS, show_progress, self);
}

static void start (AliPrintDialog *self, Work work);

/* Takes over @image, which is NULL for a file. */
static void
deliver (AliPrintDialog *self, Work work, cairo_surface_t *image)
{
  g_autoptr (GdkTexture) texture = work == WORK_PREVIEW ? texture_new (image) : NULL;
  g_autofree char *name = work == WORK_FILE ? g_filename_display_basename (self->path) : NULL;

  if (work == WORK_PREVIEW)
    gtk_picture_set_paintable (self->preview, GDK_PAINTABLE (texture));
  else if (work == WORK_COPY)
    offer_image (self->parent, image);
  else
    ali_widget_tell (self->parent, _ ("Exported the map to “%s”"), name);
  if (work != WORK_PREVIEW)
    gtk_window_destroy (GTK_WINDOW (self));
}

static void
on_printed (GObject *printer, GAsyncResult *result, gpointer data)
{
  g_autoptr (AliPrintDialog) self = data;
  g_autoptr (GError) error = NULL;
  cairo_surface_t *image = NULL;
  gboolean is_done = ali_printer_print_finish (ALI_PRINTER (printer), result, &image, &error);
  Work work = self->work;

  self->work = WORK_NONE;
  g_clear_object (&self->cancellable);
  if (self->printer == NULL)
    {
      cairo_surface_destroy (image);
      return;
    }
  if (!is_done && !g_error_matches (error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
    ali_label_show_error (self->problem, error);
  start (self, self->next_work);
  if (is_done)
    deliver (self, work, image);
}

/* A preview that is under way gives way to it. */
static void
start (AliPrintDialog *self, Work work)
{
  AliPrintRequest request = { &self->choices->page, work == WORK_FILE ? self->path : NULL, self->replaces };

  self->next_work = self->work != WORK_NONE ? work : WORK_NONE;
  if (self->work != WORK_NONE)
    g_cancellable_cancel (self->cancellable);
  else if (work != WORK_NONE)
    {
      if (work == WORK_PREVIEW)
        request.preview_size = MAX (gtk_widget_get_width (self->frame), LEAST_PREVIEW_SIZE) *
                               MAX (gtk_widget_get_scale_factor (self->frame), 2);
      self->work = work;
      self->cancellable = g_cancellable_new ();
      ali_printer_print_async (self->printer, &request, self->cancellable, on_printed, g_object_ref (self));
    }
  show_work (self);
}

static void
update (GtkWidget *widget)
{
  AliPrintDialog *self = ALI_PRINT_DIALOG (widget);
  const AliPage *page = &self->choices->page;
  g_autofree char *summary = NULL;
  g_autoptr (GError) error = NULL;

  if (self->printer == NULL || is_exporting (self))
    return;
  summary = g_strdup_printf (_ ("%.0f × %.0f pixels, or %.0f × %.0f mm on paper"), page->width, page->height,
                             page->width / page->dpi * MM_IN_AN_INCH, page->height / page->dpi * MM_IN_AN_INCH);
  gtk_label_set_text (self->summary, summary);
  gtk_aspect_frame_set_ratio (GTK_ASPECT_FRAME (self->frame), (float) CLAMP (page->width / page->height, 0.01, 100));
  self->choices->format = adw_combo_row_get_selected (self->format);
  start (self, check_choices (self, &error) ? WORK_PREVIEW : WORK_NONE);
  ali_label_show_error (self->problem, error);
}

/* Gives the page the size of its paper or, for a custom one, @factor times the pixels that it has. */
static void
fit_paper (AliPrintDialog *self, double factor)
{
  AliPage *page = &self->choices->page;
  const AliCamera *view = ali_map_get_camera (self->map);
  AliPoint size = ali_point_times (papers[self->choices->paper].size, page->dpi / MM_IN_AN_INCH);

  if (self->choices->paper == PAPER_VIEW)
    size = ali_point_times ((AliPoint){ view->width, view->height }, page->dpi / ALI_SCREEN_DPI / view->scale_factor);
  else if (self->choices->paper == PAPER_CUSTOM)
    size = (AliPoint){ page->width * factor, page->height * factor };
  size = ali_point_times (size, fmin (ALI_PAGE_MAX_SIZE / fmax (size.x, size.y), 1));
  page->width = fmax (round (size.x), 1);
  page->height = fmax (round (size.y), 1);
  ali_form_show (self, page);
  ali_widget_queue_update (self);
}

static void
on_paper_chosen (AliPrintDialog *self)
{
  if (self->choices == NULL)
    return;
  self->choices->paper = adw_combo_row_get_selected (self->paper);
  fit_paper (self, 1);
}

static void
change (GtkWidget *form, const AliSetting *setting, const char *text)
{
  AliPrintDialog *self = ALI_PRINT_DIALOG (form);
  AliPage *page = &self->choices->page, before = *page;

  if (self->printer == NULL || !ali_setting_parse (setting, page, text, NULL))
    return;
  if (page->width != before.width || page->height != before.height)
    adw_combo_row_set_selected (self->paper, PAPER_CUSTOM);
  else if (page->dpi != before.dpi)
    fit_paper (self, page->dpi / before.dpi);
  ali_widget_queue_update (self);
}

/* The preview follows each letter. */
static void
on_typed (AliPrintDialog *self, GtkEditable *entry)
{
  if (gtk_widget_get_mapped (GTK_WIDGET (entry)))
    g_signal_emit_by_name (entry, "activate");
}

static void
on_file_named (GtkWindow *window, GListModel *files)
{
  AliPrintDialog *self = ALI_PRINT_DIALOG (window);
  g_autoptr (GFile) file = g_list_model_get_item (files, 0);
  g_autofree char *path = g_file_get_path (file);
  AliPictureFormat format;

  if (self->printer == NULL)
    return;
  if (path == NULL)
    {
      g_object_set (self->problem, "visible", TRUE, "label", _ ("Choose a folder on this computer."), NULL);
      return;
    }
  /* The chooser has asked about replacing only the very name that it gave. */
  self->replaces = ali_picture_format_for_path (path, &format, NULL);
  g_free (self->path);
  self->path = g_strconcat (path, self->replaces ? NULL : ali_picture_format_get_ending (self->choices->format), NULL);
  ali_label_show_error (self->problem, NULL);
  start (self, WORK_FILE);
}

static void
choose_file (GtkWidget *widget, const char *action, GVariant *parameter)
{
  const Choices *choices = ALI_PRINT_DIALOG (widget)->choices;
  const char *title = choices->page.title != NULL ? choices->page.title : _ ("Map");
  g_autofree char *stem = g_utf8_substring (title, 0, MIN (g_utf8_strlen (title, -1), LONGEST_NAME));
  g_autofree char *name =
      g_strconcat (g_strdelimit (stem, "/", '-'), ali_picture_format_get_ending (choices->format), NULL);

  ali_choose_files (GTK_WINDOW (widget), ALI_CHOOSE_NEW_FILE, _ ("Export Map"), name, on_file_named);
}

static void
copy (GtkWidget *widget, const char *action, GVariant *parameter)
{
  start (ALI_PRINT_DIALOG (widget), WORK_COPY);
}

static void
cancel (GtkWidget *widget, const char *action, GVariant *parameter)
{
  if (is_exporting (ALI_PRINT_DIALOG (widget)))
    start (ALI_PRINT_DIALOG (widget), WORK_PREVIEW);
  else
    gtk_window_destroy (GTK_WINDOW (widget));
}

static void
free_choices (gpointer data)
{
  ali_page_clear (&((Choices *) data)->page);
  g_free (data);
}

static Choices *
get_choices (GtkWindow *window)
{
  Choices *choices = g_object_get_data (G_OBJECT (window), "print-choices");

  if (choices == NULL)
    {
      choices =
          g_memdup2 (&(Choices){ { .dpi = FIRST_DPI, .has_legend = TRUE, .has_scale_bar = TRUE } }, sizeof (Choices));
      g_object_set_data_full (G_OBJECT (window), "print-choices", choices, free_choices);
    }
  return choices;
}

void
ali_ask_how_to_print (GtkWindow *parent, AliMap *map, AliCanvas *canvas)
{
  AliPrintDialog *self = g_object_new (ali_print_dialog_get_type (), "transient-for", parent, NULL);
  Choices *choices = get_choices (parent);

  adw_combo_row_set_selected (self->format, choices->format);
  adw_combo_row_set_selected (self->paper, choices->paper);
  self->parent = g_object_ref (parent);
  self->map = g_object_ref (map);
  self->printer = ali_printer_new (map, canvas);
  self->choices = choices;
  fit_paper (self, 1);
  gtk_window_present (GTK_WINDOW (self));
}

/* Work that is under way holds a reference, so closing cannot wait for the dialog to be disposed of. */
static void
unrealize (GtkWidget *widget)
{
  AliPrintDialog *self = ALI_PRINT_DIALOG (widget);

  g_cancellable_cancel (self->cancellable);
  g_clear_handle_id (&self->timer, g_source_remove);
  g_clear_object (&self->printer);
  GTK_WIDGET_CLASS (ali_print_dialog_parent_class)->unrealize (widget);
}

static void
ali_print_dialog_finalize (GObject *object)
{
  AliPrintDialog *self = ALI_PRINT_DIALOG (object);

  g_clear_object (&self->printer);
  g_clear_object (&self->map);
  g_clear_object (&self->parent);
  g_free (self->path);
  G_OBJECT_CLASS (ali_print_dialog_parent_class)->finalize (object);
}

static void
ali_print_dialog_class_init (AliPrintDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_print_dialog_finalize;
  widget_class->unrealize = unrealize;
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/print-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, format);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, paper);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, controls);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, frame);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, problem);
  gtk_widget_class_bind_template_child (widget_class, AliPrintDialog, progress);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
  gtk_widget_class_bind_template_callback (widget_class, on_paper_chosen);
  gtk_widget_class_bind_template_callback (widget_class, on_typed);
  gtk_widget_class_install_action (widget_class, "print.export", NULL, choose_file);
  gtk_widget_class_install_action (widget_class, "print.copy", NULL, copy);
  gtk_widget_class_install_action (widget_class, "print.cancel", NULL, cancel);
  gtk_widget_class_add_binding_action (widget_class, GDK_KEY_Escape, 0, "print.cancel", NULL);
}

static void
ali_print_dialog_init (AliPrintDialog *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (NULL);

  ali_widget_set_update (self, update);
  gtk_widget_init_template (GTK_WIDGET (self));
  for (gsize i = 0; i < G_N_ELEMENTS (papers); i++)
    gtk_string_list_append (names, _ (papers[i].name));
  adw_combo_row_set_model (self->paper, G_LIST_MODEL (names));
  ali_form_bind (self, ali_page_schema, change);
}
