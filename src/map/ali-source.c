#include "map/ali-source.h"

G_DEFINE_INTERFACE (AliVectorSource, ali_vector_source, G_TYPE_OBJECT)
G_DEFINE_INTERFACE (AliCloudSource, ali_cloud_source, G_TYPE_OBJECT)
G_DEFINE_INTERFACE (AliRasterSource, ali_raster_source, G_TYPE_OBJECT)

static void
ali_vector_source_default_init (AliVectorSourceInterface *iface)
{
}

static void
ali_cloud_source_default_init (AliCloudSourceInterface *iface)
{
}

static void
ali_raster_source_default_init (AliRasterSourceInterface *iface)
{
}
