#include "io/ali-sheet-source.h"

#include <glib/gi18n.h>

#include "io/ali-csv-save.h"
#include "io/ali-gdal.h"
#include "io/ali-sheet-text.h"
#include "map/ali-vector-layer.h"

G_DECLARE_FINAL_TYPE (AliSheetSource, ali_sheet_source, ALI, SHEET_SOURCE, GObject)

struct _AliSheetSource
{
  GObject parent_instance;

  char *name;
  char *text; /* until it is read */
  AliSheet *sheet;
  AliRewritable *file; /* NULL for a workbook */
};

static void vector_source_init (AliVectorSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliSheetSource, ali_sheet_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_VECTOR_SOURCE, vector_source_init))

static AliShapeType
get_shape_type (const AliSheet *sheet)
{
  if (ali_sheet_find_role (sheet, ALI_ROLE_WKT) >= 0)
    return (AliShapeType){ ALI_SHAPE_ANY };
  return ali_sheet_find_role (sheet, ALI_ROLE_X) >= 0 ? (AliShapeType){ ALI_SHAPE_POINT }
                                                      : (AliShapeType){ .is_tabular = TRUE };
}

static void
append_values (const AliSheetCursor *cursor, AliTable *table)
{
  for (guint i = 0; i < ali_table_n_columns (table); i++)
    ali_column_append (ali_table_column (table, i), cursor->values[i]);
}

static gboolean
read_features (AliVectorSource *source, AliGeometryStore *store, AliTable **table, AliProgress *progress,
               GError **error)
{
  AliSheetSource *self = ALI_SHEET_SOURCE (source);
  g_autofree char *text = g_steal_pointer (&self->text);
  guint32 n_unplaced = 0;
  g_auto (AliSheetCursor) cursor;

  *table = ali_sheet_list_fields (self->sheet);
  ali_sheet_cursor_init (&cursor, self->sheet, text);
  for (guint32 row = 0; ali_sheet_cursor_step (&cursor); row++)
    {
      ali_sheet_cursor_read (&cursor);
      if (!ali_geometry_store_append (store, row + 1, ali_wkb_from_bytes (cursor.geometry)))
        ali_geometry_store_append (store, row + 1, (AliWkb){ 0 });
      n_unplaced += ali_geometry_store_get (store, row).size == 0;
      append_values (&cursor, *table);
      if (!ali_progress_step (progress, row, self->sheet->n_rows, error))
        return FALSE;
    }
  if (n_unplaced > 0 && !get_shape_type (self->sheet).is_tabular)
    ali_progress_warn (progress,
                       ngettext ("In “%s”, %u row has no usable position. It is kept, but is not on the map.",
                                 "In “%s”, %u rows have no usable position. They are kept, but are not on the map.",
                                 n_unplaced),
                       self->name, n_unplaced);
  return TRUE;
}

static gboolean
check_writable (AliVectorSource *source, GError **error)
{
  return ALI_SHEET_SOURCE (source)->file != NULL || ali_fail_as_read_only (error);
}

static gboolean
save (AliVectorSource *source, const AliVectorContent *content, GArray *amendments, GError **error)
{
  AliSheetSource *self = ALI_SHEET_SOURCE (source);

  return ali_csv_save (self->file, &self->sheet, content, amendments, error);
}

static gboolean
check_field (AliVectorSource *source, const AliField *field, GError **error)
{
  const AliSheetSource *self = ALI_SHEET_SOURCE (source);
  int wkt = ali_sheet_find_role (self->sheet, ALI_ROLE_WKT);

  if (wkt >= 0 && g_ascii_strcasecmp (field->name, ali_sheet_column (self->sheet, wkt)->name) == 0)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is a field called “%s” already."), field->name);
  if (self->file != NULL && !self->sheet->has_header)
    return ali_fail (error, ALI_ERROR_UNFIT,
                     _ ("The file has no line for the names of fields. Save the layer as a GeoPackage to name one."));
  return ali_rewritable_check_field (self->file, field, error);
}

static gboolean
check_value (AliVectorSource *source, const AliField *field, AliValue value, GError **error)
{
  return ali_rewritable_check_value (((AliSheetSource *) source)->file, field, value, error);
}

static void
vector_source_init (AliVectorSourceInterface *iface)
{
  iface->read_features = read_features;
  iface->check_writable = check_writable;
  iface->save = save;
  iface->check_field = check_field;
  iface->check_value = check_value;
}

static void
ali_sheet_source_finalize (GObject *object)
{
  AliSheetSource *self = ALI_SHEET_SOURCE (object);

  g_free (self->name);
  g_free (self->text);
  g_clear_pointer (&self->sheet, ali_sheet_free);
  g_clear_pointer (&self->file, ali_rewritable_free);
  G_OBJECT_CLASS (ali_sheet_source_parent_class)->finalize (object);
}

static void
ali_sheet_source_class_init (AliSheetSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_sheet_source_finalize;
}

static void
ali_sheet_source_init (AliSheetSource *self)
{
}

/* Takes over @text. */
static AliSheetSource *
source_new (const char *name, char *text)
{
  AliSheetSource *self = g_object_new (ali_sheet_source_get_type (), NULL);

  self->name = g_strdup (name);
  self->text = text;
  return self;
}

static gboolean
read_texts (const AliOpenRequest *request, const char *stem, GPtrArray *sources, GError **error)
{
  g_autoptr (GPtrArray) names = g_ptr_array_new_with_free_func (g_free),
                        texts = g_ptr_array_new_with_free_func (g_free);
  g_autoptr (AliRewritable) file = NULL;
  char *text;

  if (ali_path_get_table_file (request->path) == ALI_TABLE_FILE_WORKBOOK)
    {
      if (!ali_read_workbook (request->path, names, texts, error))
        return FALSE;
      for (guint i = 0; i < names->len; i++)
        g_ptr_array_add (sources, source_new (names->pdata[i], g_steal_pointer (&texts->pdata[i])));
      return TRUE;
    }
  file = ali_rewritable_new (&ali_csv_rewriter, request->path, request->encoding);
  text = ali_read_text_file (request->path, &file->encoding, error);
  if (text == NULL)
    return FALSE;
  g_ptr_array_add (sources, source_new (stem, text));
  ALI_SHEET_SOURCE (sources->pdata[0])->file = g_steal_pointer (&file);
  return TRUE;
}

static gboolean
survey (AliSheetSource *self, const AliOpenRequest *request, GCancellable *cancellable, GError **error)
{
  AliSheetOptions options = request->sheet;

  options.is_workbook = self->file == NULL;
  if (options.is_workbook)
    options.separator = '\t';
  if (ali_sheet_survey (self->text, &options, &(AliProgress){ cancellable }, &self->sheet, error))
    return TRUE;
  if (self->file == NULL)
    g_prefix_error (error, _ ("Sheet “%s”: "), self->name);
  return FALSE;
}

/* A .prj file beside a Shapefile of the same name is that one's. */
static AliCrs *
read_projection_file (const char *path)
{
  int length = (int) (strrchr (path, '.') - path);
  g_autofree char *own = g_strdup_printf ("%.*s.prj", length, path),
                  *shapefile = g_strdup_printf ("%.*s.shp", length, path), *definition = NULL;

  return !g_file_test (shapefile, G_FILE_TEST_EXISTS) && g_file_test (own, G_FILE_TEST_IS_REGULAR) &&
                 g_file_get_contents (own, &definition, NULL, NULL)
             ? ali_crs_new (definition, NULL)
             : NULL;
}

static AliLayer *
layer_new (AliSheetSource *self, const AliOpenRequest *request, GPtrArray *warnings)
{
  AliVectorInfo vector = { ali_sheet_list_fields (self->sheet), get_shape_type (self->sheet) };
  g_autoptr (AliCrs) crs = vector.type.is_tabular ? NULL
                           : request->crs != NULL ? ali_crs_ref (request->crs)
                                                  : read_projection_file (request->path);

  if (crs == NULL && self->sheet->is_geographic)
    crs = ali_crs_new ("EPSG:4326", NULL);
  self->sheet->is_geographic &= ali_crs_is_geographic (crs);
  if (crs == NULL && !vector.type.is_tabular)
    g_ptr_array_add (
        warnings,
        g_strdup_printf (_ ("“%s” does not say what its coordinate system is, so it is drawn as it is."), self->name));
  if (!self->sheet->has_header && request->sheet.header_line == 0)
    g_ptr_array_add (warnings,
                     g_strdup_printf (_ ("“%s” seems to have no line of names for its columns."), self->name));
  else if (self->sheet->is_header_doubtful)
    g_ptr_array_add (
        warnings, g_strdup_printf (_ ("In “%s”, line %u was taken for the names of the columns. Check that they fit."),
                                   self->name, self->sheet->n_lines_above + 1));
  return ali_vector_layer_new (&(AliLayerInfo){ self->name, request->path, crs, ALI_BOX_EMPTY },
                               ALI_VECTOR_SOURCE (self), &vector);
}

gboolean
ali_open_sheets (const AliOpenRequest *request, const char *stem, GPtrArray *layers, GPtrArray *warnings,
                 GError **error)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_object_unref);

  if (!read_texts (request, stem, sources, error))
    return FALSE;
  for (guint i = 0; i < sources->len; i++)
    {
      if (!survey (sources->pdata[i], request, NULL, error))
        return FALSE;
      g_ptr_array_add (layers, layer_new (sources->pdata[i], request, warnings));
    }
  return TRUE;
}

AliSheetPreview *
ali_sheet_preview_new (const AliOpenRequest *request, guint32 max_rows, GCancellable *cancellable)
{
  g_autoptr (GPtrArray) sources = g_ptr_array_new_with_free_func (g_object_unref);
  AliSheetPreview *self = g_new0 (AliSheetPreview, 1);
  AliSheetSource *shown;
  AliSheetCursor cursor;
  guint index = 0;

  if (!read_texts (request, "", sources, &self->error))
    return self;
  while (index < sources->len && survey (sources->pdata[index], request, cancellable, &self->error))
    index++;
  shown = sources->pdata[index < sources->len ? index : 0];
  self->sheet = g_steal_pointer (&shown->sheet);
  self->rows = ali_sheet_list_fields (self->sheet);
  ali_sheet_cursor_init (&cursor, self->sheet, shown->text);
  for (; self->n_rows < max_rows && ali_sheet_cursor_step (&cursor); self->n_rows++)
    {
      ali_sheet_cursor_read (&cursor);
      append_values (&cursor, self->rows);
    }
  ali_sheet_cursor_clear (&cursor);
  return self;
}

void
ali_sheet_preview_free (AliSheetPreview *self)
{
  g_clear_pointer (&self->sheet, ali_sheet_free);
  g_clear_pointer (&self->rows, ali_table_free);
  g_clear_error (&self->error);
  g_free (self);
}
