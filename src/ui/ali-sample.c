#include "ui/ali-sample.h"

#include "map/ali-look.h"
#include "map/ali-vector-layer.h"
#include "ui/ali-widget.h"

/* From the bottom up. */
static const struct
{
  const char *sample, *file;
} files[] = {
  { "town", "terrain.tif" }, { "town", "relief.tif" },      { "town", "survey.las" },
  { "town", "town.gpkg" },   { "world", "countries.gpkg" },
};

static const struct
{
  const char *layer, *palette;
  AliStyleRequest style;
} looks[] = {
  { "buildings", "purples", { ALI_STYLE_CLASSES, .expression = "height", .n_classes = 5 } },
  { "roads", NULL, { ALI_STYLE_SINGLE, 0x7d7468 } },
  { "stops", NULL, { ALI_STYLE_SINGLE, 0x1c71d8 } },
  { "water", NULL, { ALI_STYLE_SINGLE, 0x9cc9e8 } },
  { "countries", NULL, { ALI_STYLE_CATEGORIES, .expression = "continent" } },
};

static char *
copy_out (const char *name, GError **error)
{
  g_autofree char *folder = g_build_filename (g_get_user_data_dir (), "alidade", "samples", NULL);
  g_autofree char *path = g_build_filename (folder, name, NULL),
                  *resource = g_strconcat ("/alidade/sample/", name, NULL);
  g_autoptr (GBytes) bytes = NULL;

  if (g_file_test (path, G_FILE_TEST_EXISTS))
    return g_steal_pointer (&path);
  bytes = g_resources_lookup_data (resource, 0, NULL);
  g_mkdir_with_parents (folder, 0700);
  return g_file_set_contents (path, g_bytes_get_data (bytes, NULL), (gssize) g_bytes_get_size (bytes), error)
             ? g_steal_pointer (&path)
             : NULL;
}

static void
on_opened (GObject *opener, GAsyncResult *result, gpointer data)
{
  g_autoptr (GtkWindow) window = data;
  g_autoptr (GError) error = NULL;
  g_autoptr (GPtrArray) layers = ali_opener_open_finish (ALI_OPENER (opener), result, &error);

  ali_widget_report (window, error);
  for (guint i = 0; layers != NULL && i < layers->len; i++)
    for (gsize j = 0; j < G_N_ELEMENTS (looks); j++)
      {
        AliLayer *layer = g_ptr_array_index (layers, i);
        AliStyleRequest style = looks[j].style;

        style.palette = looks[j].palette != NULL ? ali_palette_find (looks[j].palette, NULL) : NULL;
        if (ALI_IS_VECTOR_LAYER (layer) && g_str_equal (ali_layer_get_name (layer), looks[j].layer))
          {
            ali_feature_layer_set_style (ALI_FEATURE_LAYER (layer), &style, NULL);
            ali_layer_give_look (layer, NULL);
          }
      }
}

void
ali_sample_open (const char *name, AliEditor *editor, GtkWindow *window)
{
  g_autoptr (GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS (files) && error == NULL; i++)
    {
      g_autofree char *path = g_str_equal (files[i].sample, name) ? copy_out (files[i].file, &error) : NULL;

      if (path != NULL)
        ali_opener_open_async (ali_editor_get_opener (editor), &(AliOpenRequest){ path }, ALI_STACK_BY_KIND, on_opened,
                               g_object_ref (window));
    }
  ali_widget_report (window, error);
}
