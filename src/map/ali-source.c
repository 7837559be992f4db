#include "map/ali-source.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

G_DEFINE_INTERFACE (AliVectorSource, ali_vector_source, G_TYPE_OBJECT)
G_DEFINE_INTERFACE (AliCloudSource, ali_cloud_source, G_TYPE_OBJECT)

static void
ali_vector_source_default_init (AliVectorSourceInterface *iface)
{
}

static void
ali_cloud_source_default_init (AliCloudSourceInterface *iface)
{
}

static void
clear_amendment (gpointer data)
{
  const AliAmendment *amendment = data;

  if (amendment->value.type == ALI_VALUE_TEXT)
    g_free ((char *) amendment->value.as.text);
}

GArray *
ali_amendments_new (void)
{
  GArray *amendments = g_array_new (FALSE, FALSE, sizeof (AliAmendment));

  g_array_set_clear_func (amendments, clear_amendment);
  return amendments;
}

void
ali_amendments_add (GArray *amendments, AliColumn *column, guint32 row, AliValue value)
{
  g_array_append_vals (
      amendments,
      &(AliAmendment){ column, row, value.type == ALI_VALUE_TEXT ? ALI_TEXT (g_strdup (value.as.text)) : value }, 1);
}

gboolean
ali_fail_as_read_only (GError **error)
{
  return ali_fail (
      error, ALI_ERROR_UNFIT,
      _ ("Its file cannot be saved in place. Save the layer as a GeoPackage, or export it, to keep the edits."));
}
