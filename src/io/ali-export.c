#include "io/ali-export.h"

#include <errno.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#include "base/ali-paths.h"
#include "io/ali-comparison.h"
#include "io/ali-gdal.h"

static guint32
count_written (const AliExportPlan *plan)
{
  guint32 count = 0;

  ALI_BITSET_FOREACH (row, plan->content.present)
    count += !(plan->format->traits & ALI_FORMAT_NEEDS_GEOMETRY) ||
             !ali_box_is_empty (ali_geometry_store_get_box (plan->content.store, row));
  return count;
}

/* Several of GDAL's writers go on without a word when the disk is full. */
static gboolean
verify (const AliExportPlan *plan, const char *path, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_auto (GDALDatasetH) dataset = ali_gdal_open (path, GDAL_OF_VECTOR, NULL, NULL);
  guint32 expected = count_written (plan);
  guint64 count = 0;

  for (int i = 0; dataset != NULL && count == 0 && i < GDALDatasetGetLayerCount (dataset); i++)
    for (OGRFeatureH feature; (feature = OGR_L_GetNextFeature (GDALDatasetGetLayer (dataset, i))) != NULL;)
      {
        OGR_F_Destroy (feature);
        if (!ali_progress_step (plan->content.progress, count++, expected, error))
          return FALSE;
      }
  /* A part of a drawing counts for itself, and so does a sheet's header. */
  return (count >= expected && trap->failure == NULL) || ali_fail_as_not_whole (error);
}

static gboolean
write_draft (const AliExportPlan *plan, const AliStaging *staging, const char *path, GError **error)
{
  if (plan->format->id == ALI_FORMAT_GEOJSON)
    return ali_export_geojson (plan, path, error);
  if (plan->format->id == ALI_FORMAT_CSV)
    return ali_export_csv (plan, path, error);
  if (plan->format->id == ALI_FORMAT_GEOPACKAGE)
    return ali_export_with_gdal (plan, path, FALSE, error);
  ali_progress_set_part (plan->content.progress, 0, 0.7);
  if (!ali_export_with_gdal (plan, path, FALSE, error))
    return FALSE;
  ali_progress_set_part (plan->content.progress, 0.7, 1);
  /* Whatever could not be read back, such as a schema, was cut off only if the disk is full. */
  return ali_staging_check_room (staging, error) && verify (plan, path, error);
}

gboolean
ali_export_check_absent (const char *path, gboolean replaces, GError **error)
{
  g_autofree char *name = g_filename_display_basename (path);

  if (g_file_test (path, G_FILE_TEST_IS_DIR))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("A folder called “%s” exists, and an export never replaces one."),
                     name);
  return replaces || !g_file_test (path, G_FILE_TEST_EXISTS) ||
         ali_fail (error, ALI_ERROR_EXISTS, _ ("A file called “%s” exists already."), name);
}

/* The files were written under their own names, since one may name another. */
static gboolean
stage_drafts (const AliStaging *staging, const char *folder, gboolean replaces, GError **error)
{
  g_autoptr (GDir) listing = g_dir_open (folder, 0, error);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    {
      g_autofree char *draft = g_build_filename (folder, name, NULL),
                      *fresh = ali_staging_get_new_path (staging, strrchr (name, '.')),
                      *old = ali_staging_get_old_path (staging, strrchr (name, '.'));

      if (!ali_export_check_absent (old, replaces, error))
        return FALSE;
      if (g_rename (draft, fresh) != 0)
        return ali_fail_to_write (error);
    }
  return listing != NULL;
}

static gboolean
is_beside_shapefile (const AliStaging *staging)
{
  g_autofree char *path = ali_staging_get_old_path (staging, ".shp"), *folder = g_path_get_dirname (path),
                  *wanted = g_path_get_basename (path);
  g_autoptr (GDir) listing = g_dir_open (folder, 0, NULL);

  for (const char *name; listing != NULL && (name = g_dir_read_name (listing)) != NULL;)
    if (g_ascii_strcasecmp (name, wanted) == 0)
      return TRUE;
  /* In a folder that cannot be listed, there may be one. */
  return listing == NULL;
}

/* A table is read in the system of the .prj file beside it, unless that is a Shapefile's. */
static gboolean
is_projection_stale (const AliExportPlan *plan, const AliStaging *staging, const char *projection, gboolean exists)
{
  g_autofree char *definition = NULL;
  g_autoptr (AliCrs) crs = NULL;

  if (!(plan->format->traits & ALI_FORMAT_IS_TABLE) || !g_file_test (projection, G_FILE_TEST_IS_REGULAR) ||
      is_beside_shapefile (staging))
    return FALSE;
  if (!plan->type.is_tabular && g_file_get_contents (projection, &definition, NULL, NULL))
    crs = ali_crs_new (definition, NULL);
  /* One that has no bearing on the new file goes only with an old one. */
  return crs != NULL ? !ali_crs_equal (crs, plan->crs) : exists;
}

gboolean
ali_export_check_folder (const char *path, GError **error)
{
  g_autofree char *parent = g_path_get_dirname (path);

  if (ali_is_lone_document (path))
    return ali_fail (error, ALI_ERROR_REFUSED,
                     _ ("The sandbox hides the files beside it. Reach it through its folder."));
  return g_access (parent, W_OK) == 0 || ali_fail_to_write (error);
}

gboolean
ali_export (const AliExportPlan *plan, const char *path, gboolean replaces, GError **error)
{
  g_autoptr (AliStaging) staging = NULL;
  g_autofree char *name = g_path_get_basename (path), *folder = NULL, *draft = NULL, *projection = NULL;
  const char *const *stale = NULL;
  gboolean exists = g_file_test (path, G_FILE_TEST_EXISTS);

  if (!ali_export_check_folder (path, error))
    return FALSE;
  if (plan->format->id == ALI_FORMAT_GEOPACKAGE && exists)
    return ali_export_with_gdal (plan, path, replaces, error);
  staging = ali_export_check_absent (path, replaces, error) ? ali_staging_new (path, error) : NULL;
  if (staging == NULL)
    return FALSE;
  projection = ali_staging_get_old_path (staging, ".prj");
  if (is_projection_stale (plan, staging, projection, exists))
    {
      static const char *const endings[] = { ".prj", NULL };

      if (!ali_export_check_absent (projection, replaces, error))
        return FALSE;
      stale = endings;
    }
  else if (exists)
    stale = plan->format->sidecars;
  folder = ali_staging_get_spare_path (staging, "draft");
  draft = g_build_filename (folder, name, NULL);
  if (g_mkdir (folder, 0700) != 0)
    return ali_fail_to_write (error);
  return (write_draft (plan, staging, draft, error) &&
          stage_drafts (staging, folder, replaces && plan->format->id != ALI_FORMAT_GEOPACKAGE, error) &&
          ali_staging_commit (staging, stale, error)) ||
         ali_staging_blame_disk (staging, error);
}
