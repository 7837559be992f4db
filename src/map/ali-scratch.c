#include "map/ali-scratch.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

G_DECLARE_FINAL_TYPE (AliScratchSource, ali_scratch_source, ALI, SCRATCH_SOURCE, GObject)

struct _AliScratchSource
{
  GObject parent_instance;

  AliTable *fields;
  AliFilling filling;
};

static void vector_source_init (AliVectorSourceInterface *iface);

G_DEFINE_FINAL_TYPE_WITH_CODE (AliScratchSource, ali_scratch_source, G_TYPE_OBJECT,
                               G_IMPLEMENT_INTERFACE (ALI_TYPE_VECTOR_SOURCE, vector_source_init))

static gboolean
read_features (AliVectorSource *source, AliGeometryStore *store, AliTable **table, AliProgress *progress,
               GError **error)
{
  AliFilling *filling = &ALI_SCRATCH_SOURCE (source)->filling;
  gboolean filled;

  *table = ali_table_new_like (ALI_SCRATCH_SOURCE (source)->fields);
  filled = filling->run == NULL || filling->run (filling->data, store, *table, progress, error);
  g_clear_pointer (&filling->data, filling->free_data);
  return filled;
}

static gboolean
check_writable (AliVectorSource *source, GError **error)
{
  return ali_fail (error, ALI_ERROR_REFUSED, _ ("It is a scratch layer, and needs a file to be saved in."));
}

static void
vector_source_init (AliVectorSourceInterface *iface)
{
  iface->read_features = read_features;
  iface->check_writable = check_writable;
}

static void
ali_scratch_source_finalize (GObject *object)
{
  AliScratchSource *self = ALI_SCRATCH_SOURCE (object);

  ali_table_free (self->fields);
  g_clear_pointer (&self->filling.data, self->filling.free_data);
  G_OBJECT_CLASS (ali_scratch_source_parent_class)->finalize (object);
}

static void
ali_scratch_source_class_init (AliScratchSourceClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_scratch_source_finalize;
}

static void
ali_scratch_source_init (AliScratchSource *self)
{
}

AliLayer *
ali_scratch_layer_new (const char *name, AliCrs *crs, const AliVectorInfo *vector, const AliFilling *filling)
{
  g_autoptr (AliScratchSource) source = g_object_new (ali_scratch_source_get_type (), NULL);

  source->fields = ali_table_copy (vector->fields);
  if (filling != NULL)
    source->filling = *filling;
  return ali_vector_layer_new (&(AliLayerInfo){ name, NULL, crs, ALI_BOX_EMPTY }, ALI_VECTOR_SOURCE (source), vector);
}

static gboolean
has_field (const AliTable *fields, const char *name)
{
  for (guint i = 0; i < ali_table_n_columns (fields); i++)
    if (g_ascii_strcasecmp (ali_table_field (fields, i)->name, name) == 0)
      return TRUE;
  return FALSE;
}

void
ali_scratch_copy_field (AliTable *fields, const AliField *model)
{
  g_autoptr (GString) name = g_string_new (model->name);

  for (guint number = 2; has_field (fields, name->str); number++)
    g_string_printf (name, "%s_%u", model->name, number);
  /* A GeoPackage, which it will be saved in, has no type for a time of day. */
  ali_table_add (fields,
                 ali_column_new (&(AliField){ .name = name->str,
                                              .type = model->type == ALI_FIELD_TIME ? ALI_FIELD_TEXT : model->type,
                                              .read_only = model->type == ALI_FIELD_BINARY },
                                 0));
}
