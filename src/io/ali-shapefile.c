/* Saves a Shapefile by copying the records of the shapes that were not edited. GDAL writes the others into a spare
 * Shapefile, from which they are copied in the same way. */

#include <glib/gi18n.h>

#include "io/ali-comparison.h"
#include "io/ali-dbase.h"
#include "io/ali-format.h"
#include "io/ali-gdal.h"

/* Sizes and offsets are big-endian, and count words of two bytes. */
typedef struct __attribute__ ((packed))
{
  guint32 magic, unused[5], n_words, version, shape_type;
  AliBox box;
  double ranges[4]; /* of Z and M */
} Header;

typedef struct
{
  guint32 place, n_words; /* its offset in the index, and its number from 1 in the shapes */
} Entry;

static_assert (sizeof (Header) == 100);

typedef struct
{
  GBytes *shapes, *index;
  Header header;
  guint32 count;
} Shapes;

static void
clear_shapes (Shapes *self)
{
  g_bytes_unref (self->shapes);
  g_bytes_unref (self->index);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Shapes, clear_shapes)

static GBytes *
map_file (const char *path, GError **error)
{
  g_autoptr (GMappedFile) file = g_mapped_file_new (path, FALSE, error);

  return file != NULL ? g_mapped_file_get_bytes (file) : NULL;
}

static gboolean
read_shapes (Shapes *self, const char *shapes, const char *index, GError **error)
{
  self->shapes = map_file (shapes, error);
  self->index = self->shapes != NULL ? map_file (index, error) : NULL;
  if (self->index == NULL)
    return FALSE;
  if (g_bytes_get_size (self->shapes) < sizeof (Header) || g_bytes_get_size (self->index) < sizeof (Header))
    return ali_fail_as_not_understood (error);
  memcpy (&self->header, g_bytes_get_data (self->shapes, NULL), sizeof (Header));
  self->count = (g_bytes_get_size (self->index) - sizeof (Header)) / sizeof (Entry);
  return TRUE;
}

/* Its content, without the entry before it. NULL if the file does not have it. */
static const guint8 *
find_record (const Shapes *self, gint64 number, gsize *size)
{
  const Entry *entry =
      number >= 0 && number < self->count
          ? g_bytes_get_region (self->index, sizeof (Entry), sizeof (Header) + number * sizeof (Entry), 1)
          : NULL;

  *size = entry != NULL ? 2 * (gsize) GUINT32_FROM_BE (entry->n_words) : 0;
  return entry != NULL
             ? g_bytes_get_region (self->shapes, 1, 2 * (gsize) GUINT32_FROM_BE (entry->place) + sizeof (Entry), *size)
             : NULL;
}

static gboolean
is_copied (const AliVectorContent *content, guint32 row)
{
  return ali_row_is_stored (content, row) && !ali_row_is_reshaped (content, row);
}

/* GDAL's name for a type of the specification's. Those with Z may have M too. */
static char *
describe_type (guint32 type, gboolean measured)
{
  const char *kind = type % 10 == 1 ? "POINT" : type % 10 == 3 ? "ARC" : type % 10 == 5 ? "POLYGON" : "MULTIPOINT";

  if (type == 0 || type > 30)
    return g_strconcat ("SHPT=", type == 0 ? "NULL" : "MULTIPATCH", NULL);
  return g_strconcat ("SHPT=", kind, type > 20 ? "M" : type < 10 ? "" : measured ? "ZM" : "Z", NULL);
}

static gboolean
write_edited (const AliVectorContent *content, guint32 shape_type, const char *path, GError **error)
{
  g_autoptr (AliGdalTrap) trap = ali_gdal_trap_new ();
  g_autofree char *type = NULL;
  gboolean measured = FALSE, going;
  GDALDatasetH dataset = GDALCreate (GDALGetDriverByName ("ESRI Shapefile"), path, 0, 0, 0, GDT_Unknown, NULL);
  OGRLayerH layer;

  ALI_BITSET_FOREACH (row, content->present)
    measured |= ali_geometry_store_get (content->store, row).size > 0 &&
                ali_wkb_get_code (ali_geometry_store_get (content->store, row)) / 1000 & ALI_EXTRA_M;
  type = describe_type (shape_type, measured);
  layer =
      dataset != NULL ? GDALDatasetCreateLayer (dataset, "edited", NULL, wkbUnknown, (char *[]){ type, NULL }) : NULL;
  going = layer != NULL;
  for (guint32 row = 0; going && (row = ali_bitset_next (content->present, row)) < content->present->size; row++)
    if (!is_copied (content, row))
      {
        g_auto (OGRFeatureH) feature = OGR_F_Create (OGR_L_GetLayerDefn (layer));

        OGR_F_SetGeometryDirectly (feature, ali_ogr_geometry_new (ali_geometry_store_get (content->store, row)));
        going = OGR_L_CreateFeature (layer, feature) == OGRERR_NONE && trap->failure == NULL;
      }
  g_clear_pointer (&dataset, GDALClose);
  return ali_gdal_trap_check (trap, going, ALI_ERROR_UNWRITABLE, error);
}

/* The ranges of Z and M only grow, since finding them anew would take reading every shape. */
static Header
make_header (const AliVectorContent *content, const Shapes *old, const Shapes *edited)
{
  Header header = old->header;
  AliBox box = ALI_BOX_EMPTY;

  ALI_BITSET_FOREACH (row, content->present)
    box = ali_box_union (box, ali_geometry_store_get_box (content->store, row));
  header.box = ali_box_is_empty (box) ? (AliBox){ 0 } : box;
  for (guint i = 0; edited->count > 0 && i < G_N_ELEMENTS (header.ranges); i++)
    header.ranges[i] = old->count == 0 ? edited->header.ranges[i]
                                       : (i % 2 == 0 ? fmin : fmax) (header.ranges[i], edited->header.ranges[i]);
  return header;
}

static void
write_header (AliOutput *output, Header header, gsize size)
{
  header.n_words = GUINT32_TO_BE (size / 2);
  ali_output_seek (output, 0);
  ali_output_write (output, &header, sizeof header);
}

static gboolean
splice (const AliVectorContent *content, const Shapes *old, const Shapes *edited, AliOutput *shapes, AliOutput *index,
        GError **error)
{
  Header header = make_header (content, old, edited);
  gsize offset = sizeof header, size;
  guint32 n_written = 0, n_edited = 0;

  write_header (shapes, header, 0);
  write_header (index, header, sizeof header + content->present->count * sizeof (Entry));
  ALI_BITSET_FOREACH (row, content->present)
    {
      const guint8 *record = is_copied (content, row)
                                 ? find_record (old, ali_geometry_store_get_fid (content->store, row), &size)
                                 : find_record (edited, n_edited++, &size);
      Entry before = { GUINT32_TO_BE (n_written + 1), GUINT32_TO_BE (size / 2) },
            indexed = { GUINT32_TO_BE (offset / 2), before.n_words };

      if (record == NULL)
        return ali_fail_as_not_understood (error);
      n_written++;
      offset += sizeof before + size;
      if (offset > G_MAXUINT32)
        return ali_fail (error, ALI_ERROR_REFUSED,
                         _ ("A Shapefile holds at most 4 GB of shapes. Export the layer to keep your edits."));
      ali_output_write (shapes, &before, sizeof before);
      ali_output_write (shapes, record, size);
      ali_output_write (index, &indexed, sizeof indexed);
    }
  write_header (shapes, header, offset);
  return ali_output_finish (shapes, error) && ali_output_finish (index, error);
}

/* The ending of the part that was read, in lower case or upper. It has to lie beside the real .shp file, and not behind
 * a link of its own to somewhere else. */
static const char *
find_part (const AliRewrite *rewrite, const char *const endings[2], GError **error)
{
  for (guint i = 0; i < 2; i++)
    {
      g_autofree char *opened = g_strdup_printf (
          "%.*s%s", (int) (strrchr (rewrite->file->path, '.') - rewrite->file->path), rewrite->file->path, endings[i]);
      g_autofree char *expected = ali_staging_get_old_path (rewrite->staging, endings[i]);
      char *real = realpath (opened, NULL);
      gboolean exists = real != NULL, is_beside = g_strcmp0 (real, expected) == 0;

      free (real);
      if (is_beside)
        return endings[i];
      if (exists)
        break;
    }
  ali_fail_as_not_understood (error);
  return NULL;
}

enum
{
  SHP,
  SHX,
  DBF,
  N_PARTS
};

static gboolean
write_parts (const AliRewrite *rewrite, char *const *old_paths, char *const *new_paths, GError **error)
{
  g_autofree char *spare_shp = ali_staging_get_spare_path (rewrite->staging, "edited.shp"),
                  *spare_shx = ali_staging_get_spare_path (rewrite->staging, "edited.shx");
  g_autoptr (AliOutput) shapes = ali_output_new (new_paths[SHP], NULL), index = ali_output_new (new_paths[SHX], NULL);
  g_auto (Shapes) old = { 0 }, edited = { 0 };
  g_autoptr (GBytes) table =
      read_shapes (&old, old_paths[SHP], old_paths[SHX], error) ? map_file (old_paths[DBF], error) : NULL;

  return table != NULL && ali_dbase_write (rewrite, table, old.count, new_paths[DBF], error) &&
         write_edited (rewrite->content, old.header.shape_type, spare_shp, error) &&
         read_shapes (&edited, spare_shp, spare_shx, error) &&
         splice (rewrite->content, &old, &edited, shapes, index, error);
}

static gboolean
write_shapefile (const AliRewrite *rewrite, GError **error)
{
  const char *const endings[N_PARTS][2] = { { ".shp", ".SHP" }, { ".shx", ".SHX" }, { ".dbf", ".DBF" } };
  g_auto (GStrv) old_paths = g_new0 (char *, N_PARTS + 1), new_paths = g_new0 (char *, N_PARTS + 1);

  for (guint i = 0; i < N_PARTS; i++)
    {
      const char *ending = find_part (rewrite, endings[i], error);

      if (ending == NULL)
        return FALSE;
      old_paths[i] = ali_staging_get_old_path (rewrite->staging, ending);
      new_paths[i] = ali_staging_get_new_path (rewrite->staging, ending);
    }
  return write_parts (rewrite, old_paths, new_paths, error);
}

const AliRewriter ali_shapefile_rewriter = { write_shapefile, ali_read_back_with_gdal, ali_dbase_check_field,
                                             ali_dbase_object_to_value,
                                             (const char *const[]){ ALI_SHAPEFILE_INDEXES, NULL } };
