#include "ui/ali-import-dialog.h"

#include <glib/gi18n.h>

#include "io/ali-sheet-source.h"
#include "io/ali-sheet-text.h"
#include "ui/ali-crs-entry.h"
#include "ui/ali-toolkit.h"
#include "ui/ali-widget.h"

constexpr int SHOWN_ROWS = 6;
constexpr int SHOWN_COLUMNS = 40;
constexpr int SHOWN_CHARS = 24;

/* The entries of the lists of columns that come before their names. */
enum
{
  AUTOMATIC,
  NONE,
  FIRST_COLUMN
};

static const char *const encodings[] = { "UTF-8",        "windows-1252", "windows-1250", "windows-1251", "windows-1253",
                                         "windows-1254", "windows-1255", "windows-1256", "windows-1257", "ISO-8859-2",
                                         "ISO-8859-15",  "KOI8-R",       "macintosh",    "CP850",        "GB18030",
                                         "Big5",         "CP932",        "EUC-KR",       "UTF-16LE",     NULL };

G_DECLARE_FINAL_TYPE (AliImportDialog, ali_import_dialog, ALI, IMPORT_DIALOG, AdwBin)

struct _AliImportDialog
{
  AdwBin parent_instance;

  GtkWindow *window;
  char *path;
  AliImportFunc func;
  GObject *dialog;
  GCancellable *previewing;

  GtkDropDown *encoding, *separator, *header, *x, *y, *mark, *order;
  GtkEditable *crs;
  GtkStringList *columns;
  GtkScrolledWindow *preview;
  GtkLabel *summary, *problem;
};

G_DEFINE_FINAL_TYPE (AliImportDialog, ali_import_dialog, ADW_TYPE_BIN)

static const char *
get_column (AliImportDialog *self, GtkDropDown *list)
{
  guint position = gtk_drop_down_get_selected (list);

  return position >= FIRST_COLUMN ? gtk_string_list_get_string (self->columns, position) : NULL;
}

/* A column for X alone is one of WKT. */
static AliOpenRequest *
read_request (AliImportDialog *self, GError **error)
{
  const char *text = gtk_editable_get_text (self->crs), *x = get_column (self, self->x),
             *y = get_column (self, self->y);
  g_autoptr (AliCrs) crs = text[0] != '\0' ? ali_crs_new_typed (text, error) : NULL;
  guint encoding = gtk_drop_down_get_selected (self->encoding), header = gtk_drop_down_get_selected (self->header),
        order = gtk_drop_down_get_selected (self->order);
  AliSheetOptions options = { "\0,;\t|"[gtk_drop_down_get_selected (self->separator)],
                              header == NONE        ? ALI_SHEET_NO_HEADER
                              : header == AUTOMATIC ? 0
                                                    : header - NONE,
                              y != NULL ? x : NULL,
                              y,
                              y == NULL ? x : NULL,
                              gtk_drop_down_get_selected (self->x) == NONE,
                              "\0.,"[gtk_drop_down_get_selected (self->mark)],
                              order == AUTOMATIC ? ALI_DATES_UNKNOWN : ALI_DATES_YEAR_FIRST + order };

  return text[0] != '\0' && crs == NULL ? NULL
                                        : ali_open_request_copy (&(AliOpenRequest){
                                              self->path, crs, encoding > 0 ? encodings[encoding] : NULL, options });
}

static void
add_cell (GtkGrid *grid, guint column, guint row, const char *text, const char *style, gboolean is_number)
{
  g_autofree char *start = g_utf8_substring (text, 0, MIN (g_utf8_strlen (text, -1), SHOWN_CHARS)),
                  *shown = g_strconcat (start, strlen (start) < strlen (text) ? "…" : "", NULL);

  gtk_grid_attach (grid,
                   g_object_new (GTK_TYPE_LABEL, "label", shown, "xalign", is_number ? 1.0 : 0.0, "single-line-mode",
                                 TRUE, "css-classes", (const char *[]){ style, NULL }, NULL),
                   (int) column, (int) row, 1, 1);
}

static GtkWidget *
grid_new (const AliSheetPreview *preview)
{
  GtkGrid *grid = g_object_new (GTK_TYPE_GRID, "column-spacing", 18, "row-spacing", 3, "margin-start", 12, "margin-end",
                                12, "margin-top", 9, "margin-bottom", 9, NULL);

  for (guint i = 0; preview->rows != NULL && i < MIN (ali_table_n_columns (preview->rows), SHOWN_COLUMNS); i++)
    {
      const AliField *field = ali_table_field (preview->rows, i);
      gboolean is_number = field->type <= ALI_FIELD_REAL;

      add_cell (grid, i, 0, field->name, "heading", is_number);
      add_cell (grid, i, 1,
                field->axis == ALI_AXIS_NONE ? ali_field_type_get_label (field->type)
                : field->axis == ALI_AXIS_X  ? "X"
                                             : "Y",
                field->axis == ALI_AXIS_NONE ? "dim-label" : "accent", is_number);
      for (guint32 row = 0; row < preview->n_rows; row++)
        {
          AliValue value = ali_column_get (ali_table_column (preview->rows, i), row);
          g_autofree char *text = ali_value_to_string (value);

          add_cell (grid, i, row + 2, text, value.type == ALI_VALUE_NULL ? "dim-label" : "numeric", is_number);
        }
    }
  return GTK_WIDGET (grid);
}

/* Only where they differ, since a change takes the choice back. */
static void
list_columns (AliImportDialog *self, const AliSheet *sheet)
{
  guint n_listed = g_list_model_get_n_items (G_LIST_MODEL (self->columns)) - FIRST_COLUMN;
  g_autofree const char **names = g_new0 (const char *, sheet->columns->len + 1);
  gboolean is_same = n_listed == sheet->columns->len;

  for (guint i = 0; i < sheet->columns->len; i++)
    {
      names[i] = ali_sheet_column (sheet, i)->name;
      is_same = is_same && g_str_equal (names[i], gtk_string_list_get_string (self->columns, FIRST_COLUMN + i));
    }
  if (is_same)
    return;
  gtk_drop_down_set_selected (self->x, AUTOMATIC);
  gtk_drop_down_set_selected (self->y, AUTOMATIC);
  gtk_string_list_splice (self->columns, FIRST_COLUMN, n_listed, names);
}

static char *
summarise (const AliSheet *sheet)
{
  g_autofree char *count = ali_format_count (sheet->n_rows);
  g_autofree char *rows = g_strdup_printf (ngettext ("%s row", "%s rows", sheet->n_rows), count);

  return g_strconcat (rows, " · ",
                      ali_sheet_find_role (sheet, ALI_ROLE_WKT) >= 0 ? _ ("geometries from WKT")
                      : sheet->is_geographic                         ? _ ("points in longitude and latitude")
                      : ali_sheet_find_role (sheet, ALI_ROLE_X) >= 0 ? _ ("points")
                                                                     : _ ("no geometry"),
                      NULL);
}

static void
on_previewed (GObject *object, GAsyncResult *result, gpointer data)
{
  AliImportDialog *self = ALI_IMPORT_DIALOG (object);
  g_autoptr (AliSheetPreview) preview = g_task_propagate_pointer (G_TASK (result), NULL);
  g_autofree char *summary = preview != NULL && preview->error == NULL ? summarise (preview->sheet) : NULL;

  if (preview == NULL)
    return;
  if (preview->sheet != NULL)
    list_columns (self, preview->sheet);
  gtk_scrolled_window_set_child (self->preview, grid_new (preview));
  g_object_set (self->summary, "visible", summary != NULL, "label", summary, NULL);
  ali_label_show_error (self->problem, preview->error);
  ali_question_enable (self->dialog, "open", preview->error == NULL);
}

static void
make_preview (GTask *task, gpointer self, gpointer request, GCancellable *cancellable)
{
  g_task_return_pointer (task, ali_sheet_preview_new (request, SHOWN_ROWS, cancellable),
                         (GDestroyNotify) ali_sheet_preview_free);
}

static void
stop_previewing (AliImportDialog *self)
{
  g_cancellable_cancel (self->previewing);
  g_clear_object (&self->previewing);
}

static void
update (GtkWidget *widget)
{
  AliImportDialog *self = ALI_IMPORT_DIALOG (widget);
  g_autoptr (GError) error = NULL;
  AliOpenRequest *request = read_request (self, &error);
  g_autoptr (GTask) task = NULL;

  stop_previewing (self);
  ali_question_enable (self->dialog, "cloud",
                       request != NULL && ali_path_get_table_file (self->path) == ALI_TABLE_FILE_TEXT);
  if (request == NULL)
    {
      ali_label_show_error (self->problem, error);
      ali_question_enable (self->dialog, "open", FALSE);
      return;
    }
  self->previewing = g_cancellable_new ();
  task = g_task_new (self, self->previewing, on_previewed, NULL);
  g_task_set_task_data (task, request, (GDestroyNotify) ali_open_request_free);
  g_task_run_in_thread (task, make_preview);
}

static void
on_answered (AliImportDialog *self, const char *answer)
{
  g_autoptr (AliOpenRequest) request = !g_str_equal (answer, "cancel") ? read_request (self, NULL) : NULL;

  stop_previewing (self);
  if (request == NULL)
    return;
  request->as_cloud = g_str_equal (answer, "cloud");
  self->func (self->window, request);
}

void
ali_ask_how_to_import (GtkWindow *parent, const char *path, AliImportFunc func)
{
  const AliAnswer answers[] = { { "cancel", _ ("_Cancel") },
                                { "cloud", _ ("Open as C_loud") },
                                { "open", _ ("_Open"), ADW_RESPONSE_SUGGESTED },
                                { NULL } };
  AliImportDialog *self = g_object_new (ali_import_dialog_get_type (), NULL);
  g_autofree char *name = g_filename_display_basename (path), *heading = g_strdup_printf (_ ("Import “%s”"), name);
  gboolean is_text = ali_path_get_table_file (path) != ALI_TABLE_FILE_WORKBOOK;

  self->window = parent;
  self->path = g_strdup (path);
  self->func = func;
  gtk_widget_set_sensitive (GTK_WIDGET (self->encoding), is_text);
  gtk_widget_set_sensitive (GTK_WIDGET (self->separator), is_text);
  self->dialog = ali_ask (parent, heading, "", answers);
  g_object_set (self->dialog, "extra-child", self, NULL);
  g_signal_connect_object (self->dialog, "response", G_CALLBACK (on_answered), self, G_CONNECT_SWAPPED);
  g_signal_connect_object (self->dialog, "unmap", G_CALLBACK (stop_previewing), self, G_CONNECT_SWAPPED);
  ali_crs_entry_bind (ALI_CRS_ENTRY (self->crs), parent, _ ("Automatic"));
  ali_widget_set_update (self, update);
}

static void
ali_import_dialog_finalize (GObject *object)
{
  g_free (ALI_IMPORT_DIALOG (object)->path);
  g_clear_object (&ALI_IMPORT_DIALOG (object)->previewing);
  G_OBJECT_CLASS (ali_import_dialog_parent_class)->finalize (object);
}

static void
ali_import_dialog_class_init (AliImportDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS (klass);

  G_OBJECT_CLASS (klass)->finalize = ali_import_dialog_finalize;
  g_type_ensure (ALI_TYPE_CRS_ENTRY);
  gtk_widget_class_set_template_from_resource (widget_class, "/alidade/ui/import-dialog.ui");
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, encoding);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, separator);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, header);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, x);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, y);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, mark);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, order);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, crs);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, columns);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, preview);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, summary);
  gtk_widget_class_bind_template_child (widget_class, AliImportDialog, problem);
  gtk_widget_class_bind_template_callback (widget_class, ali_widget_queue_update);
}

static void
ali_import_dialog_init (AliImportDialog *self)
{
  g_autoptr (GtkStringList) names = gtk_string_list_new (encodings);

  gtk_widget_init_template (GTK_WIDGET (self));
  gtk_drop_down_set_model (self->encoding, G_LIST_MODEL (names));
  for (guint line = 1; line <= 20; line++)
    gtk_string_list_take (GTK_STRING_LIST (gtk_drop_down_get_model (self->header)),
                          g_strdup_printf (_ ("Line %u"), line));
}
