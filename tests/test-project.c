#include <glib/gstdio.h>

#include "app/ali-restorer.h"
#include "io/ali-project-path.h"
#include "map/ali-display.h"
#include "map/ali-labeling.h"
#include "map/ali-look-parts.h"
#include "map/ali-look.h"
#include "map/ali-stacking.h"
#include "map/ali-stand-in.h"
#include "map/ali-symbolizer.h"
#include "support.h"

static const char *const names[] = {
  "plain", "a;b=c", "[Layer 1]", "#1", "back\\slash\\n", "two\nlines", "街道 ü", "5%"
};

#define PICK(rand, array) (array)[g_rand_int_range (rand, 0, G_N_ELEMENTS (array))]

static const char *
get_sample (void)
{
  return g_test_get_filename (G_TEST_DIST, "samples", "version-1.alidade", NULL);
}

static GKeyFile *
read_sample (void)
{
  GKeyFile *file = g_key_file_new ();

  g_assert_true (g_key_file_load_from_file (file, get_sample (), G_KEY_FILE_NONE, NULL));
  return file;
}

static void
assert_holds (GKeyFile *found, const char *found_group, GKeyFile *expected, const char *group)
{
  g_auto (GStrv) keys = g_key_file_get_keys (expected, group, NULL, NULL);

  for (gsize i = 0; keys != NULL && keys[i] != NULL; i++)
    {
      g_autofree char *is = g_key_file_get_value (found, found_group, keys[i], NULL);
      g_autofree char *was = g_key_file_get_value (expected, group, keys[i], NULL);

      g_assert_cmpstr (is, ==, was);
    }
}

/* The layers are asked themselves, since a project would only repeat what it has read. */
static void
test_sample_looks (Bench *bench)
{
  g_autoptr (GKeyFile) sample = read_sample ();

  bench_run (bench, "open-project '%s'", get_sample ());
  g_assert_cmpuint (ali_map_count_layers (bench->map), ==, 11);
  for (guint i = 0; i < 10; i++)
    {
      AliLayer *layer = ali_map_get_layer (bench->map, i);

      g_assert_cmpstr (ali_layer_get_absence (layer), ==, NULL);
      g_assert_cmpstr (ali_layer_describe_misfits (layer), ==, NULL);
      for (guint j = 0; j < ALI_N_LOOK_PARTS; j++)
        {
          g_autofree char *section = g_strdup_printf ("Layer %u/%s", i + 1, ali_look_parts[j].name);
          g_autoptr (GKeyFile) own = g_key_file_new ();

          if (g_key_file_has_group (sample, section))
            ali_look_parts[j].write (layer, own, "own");
          assert_holds (own, "own", sample, section);
        }
    }
  for (const AliSetting *setting = ali_symbol_settings; setting->name != NULL; setting++)
    g_assert_true (g_key_file_has_key (sample, "Layer 2/Symbol", setting->name, NULL));
  for (const AliSetting *setting = ali_labeling_schema; setting->name != NULL; setting++)
    g_assert_true (g_key_file_has_key (sample, "Layer 1/Labels", setting->name, NULL));
  for (const AliSetting *setting = ali_display_settings; setting->name != NULL; setting++)
    g_assert_true (g_key_file_has_key (sample, "Layer 2/Display", setting->name, NULL));
}

static void
test_sample_is_written_as_read (void)
{
  g_autofree char *path = g_canonicalize_filename (get_sample (), NULL), *folder = g_path_get_dirname (path);
  g_autoptr (AliProjectFile) project = ali_project_file_read (path, NULL);
  g_autofree char *text = ali_project_file_spell (project, folder);
  g_autoptr (GKeyFile) sample = read_sample (), written = g_key_file_new ();
  g_auto (GStrv) sections = g_key_file_get_groups (sample, NULL);

  g_assert_true (g_key_file_load_from_data (written, text, -1, G_KEY_FILE_NONE, NULL));
  for (gsize i = 0; sections[i] != NULL; i++)
    {
      assert_holds (written, sections[i], sample, sections[i]);
      assert_holds (sample, sections[i], written, sections[i]);
    }
}

static void
shuffle_settings (GRand *rand, const AliSetting *schema, gpointer values)
{
  static const char *const expressions[] = { "", "$id * 0.1", "length('a;b\\c\n') + $id", " 2" };

  for (; schema->name != NULL; schema++)
    {
      gpointer slot = (char *) values + schema->offset;

      if (schema->type == ALI_SETTING_NUMBER)
        *(double *) slot = g_rand_double_range (rand, schema->least, schema->greatest);
      else if (schema->type == ALI_SETTING_TEXT)
        ali_setting_parse (schema, values, PICK (rand, expressions), NULL);
      else
        *(guint *) slot =
            g_rand_int (rand) % (schema->type == ALI_SETTING_CHOICE   ? g_strv_length ((GStrv) schema->choices)
                                 : schema->type == ALI_SETTING_SWITCH ? 2
                                                                      : 1 << 24);
    }
}

static void
shuffle_look (Bench *bench, AliLayer *layer)
{
  static const char *const commands[] = { "style single #123456",
                                          "style categories '$id % 3'",
                                          "style categories \"' a;' || ($id % 2)\"",
                                          "style classes '$id / 7'",
                                          "style ramp '$id' --palette magma",
                                          "filter '$id > 2'",
                                          "filter none",
                                          "lock on",
                                          "snap-target off" };
  g_auto (AliSymbol) symbol = { 0 };
  g_auto (AliLabeling) labeling = { 0 };
  AliDisplay display = { 0 };

  ali_map_set_active (bench->map, layer);
  bench_run (bench, "%s", PICK (bench->rand, commands));
  shuffle_settings (bench->rand, ali_symbol_settings, &symbol);
  shuffle_settings (bench->rand, ali_labeling_schema, &labeling);
  shuffle_settings (bench->rand, ali_display_settings, &display);
  g_assert_true (ali_vector_layer_set_symbol (ALI_VECTOR_LAYER (layer), &symbol, NULL));
  ali_vector_layer_set_labeling (ALI_VECTOR_LAYER (layer), &labeling, NULL);
  ali_layer_set_display (layer, display, NULL);
  ali_layer_set_name (layer, PICK (bench->rand, names), NULL);
  ali_layer_set_visible (layer, g_rand_boolean (bench->rand));
  ali_layer_set_opacity (layer, g_rand_double (bench->rand));
}

static AliLayer *
pick_layer (Bench *bench)
{
  return ali_map_get_layer (bench->map, g_rand_int (bench->rand) % ali_map_count_layers (bench->map));
}

static void
shuffle_stack (Bench *bench)
{
  AliLayer *layer = pick_layer (bench);
  AliGroup *group = ali_layer_get_group (pick_layer (bench));
  g_autoptr (AliGroup) fresh = ali_group_new (PICK (bench->rand, names), NULL);
  guint count = ali_map_count_layers (bench->map), gap = g_rand_int (bench->rand) % count, position;
  int move = g_rand_int_range (bench->rand, 0, group != NULL ? 8 : 4);

  ali_group_set_visible (fresh, g_rand_boolean (bench->rand));
  ali_group_set_collapsed (fresh, g_rand_boolean (bench->rand));
  if (move < 2)
    ali_map_place_layer (bench->map, layer, gap, move == 0 ? fresh : group);
  else if (move == 2)
    ali_map_shift_layer (bench->map, layer, g_rand_boolean (bench->rand));
  else if (move < 5)
    ali_map_move_layer (bench->map, layer, gap);
  else if (move < 7)
    move == 5 ? ali_map_place_group (bench->map, group, gap + 1) : ali_map_shift_group (bench->map, group, gap % 2);
  else
    ali_map_ungroup (bench->map, group);
  g_assert_cmpuint (ali_map_count_layers (bench->map), ==, count);
  g_assert_true (ali_map_find_position (bench->map, layer, &position));
  g_assert_true (move < 3 || move > 4 || position == gap);
  for (guint i = 0; i < count; i++)
    {
      AliLayerRange members = ali_map_get_members (bench->map, ali_layer_get_group (ali_map_get_layer (bench->map, i)));

      for (guint j = members.first; j < members.end; j++)
        g_assert_true (ali_layer_get_group (ali_map_get_layer (bench->map, j)) ==
                       ali_layer_get_group (ali_map_get_layer (bench->map, i)));
    }
}

/* All that the layers and the map say of themselves. */
static char *
describe (Bench *bench)
{
  static const char *const questions[] = { "layers", "groups", "bookmarks", "camera" };
  GString *text = g_string_new (ali_layer_get_name (ali_map_get_active (bench->map)));
  gboolean ok;

  for (gsize i = 0; i < G_N_ELEMENTS (questions); i++)
    {
      g_autofree char *reply = ali_script_run_line (bench->script, questions[i], &ok);

      g_string_append (text, reply);
    }
  for (guint i = 0; i < ali_map_count_layers (bench->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (bench->map, i);
      g_autoptr (GKeyFile) file = g_key_file_new ();
      g_autofree char *look = NULL;

      for (guint j = 0; j < ALI_N_LOOK_PARTS; j++)
        if (g_type_is_a (G_OBJECT_TYPE (layer), ali_look_parts[j].get_owner ()))
          ali_look_parts[j].write (layer, file, ali_look_parts[j].name);
      look = g_key_file_to_data (file, NULL, NULL);
      g_string_append_printf (text, "%s %a %d %u\n", look, ali_layer_get_opacity (layer),
                              ali_layer_is_switched_on (layer),
                              ali_feature_layer_get_shown (ALI_FEATURE_LAYER (layer))->count);
    }
  return g_string_free (text, FALSE);
}

static void
test_round_trip (Bench *bench)
{
  g_autofree char *folder = g_dir_make_tmp ("alidade-XXXXXX", NULL),
                  *path = g_build_filename (folder, "a.alidade", NULL);
  AliProject *project = ali_editor_get_project (bench->editor);

  bench_run (bench, "open '%s'", g_test_get_filename (G_TEST_DIST, "..", "data", "sample", "town.gpkg", NULL));
  bench_run (bench, "duplicate-layer");
  for (int round = 0; round < 12; round++)
    {
      g_autofree char *before = NULL, *after = NULL;

      for (int i = 0; i < 60; i++)
        shuffle_stack (bench);
      for (int i = 0; i < 3; i++)
        shuffle_look (bench, pick_layer (bench));
      ali_navigator_add_bookmark (ali_editor_get_navigator (bench->editor), PICK (bench->rand, names), NULL);
      bench_run (bench, "view 500000 6050000 %d 6050200", 500200 + 200 * round);
      if (round % 2)
        bench_run (bench, "view 3d %d %d", g_rand_int_range (bench->rand, 0, 88),
                   g_rand_int_range (bench->rand, 0, 360));
      g_assert_true (ali_project_has_changed (project));
      bench_run (bench, "save-project '%s'", path);
      before = describe (bench);
      bench_run (bench, "close-project");
      bench_run (bench, "open-project '%s'", path);
      after = describe (bench);
      g_assert_cmpstr (after, ==, before);
      g_assert_false (ali_project_has_changed (project));
    }
  g_remove (path);
  g_assert_cmpint (g_rmdir (folder), ==, 0);
}

static void
test_a_file_has_one_original (Bench *bench)
{
  g_autoptr (AliLayer) original = NULL;
  AliLayer *copy;

  bench_run (bench, "open '%s'", g_test_get_filename (G_TEST_DIST, "..", "data", "sample", "town.gpkg", NULL));
  original = g_object_ref (ali_map_get_active (bench->map));
  bench_run (bench, "duplicate-layer");
  copy = ali_map_get_active (bench->map);
  for (int is_edited = 0; is_edited <= 1; is_edited++)
    {
      g_assert_true (ali_editor_remove_layer (bench->editor, original, FALSE, NULL));
      g_assert_false (ali_layer_is_duplicate (copy));
      if (is_edited)
        bench_run (bench, "add-field extra text");
      ali_map_insert_layer (bench->map, original, 1);
      g_assert_cmpint (ali_layer_is_duplicate (original), ==, is_edited);
      g_assert_cmpint (ali_layer_is_duplicate (copy), ==, !is_edited);
    }
}

static void
test_a_change_while_loading_stays (Bench *bench)
{
  g_autoptr (GPtrArray) stand_ins = g_ptr_array_new_with_free_func (g_object_unref);
  AliFeatureLayer *layer;

  bench_run (bench, "open '%s'", g_test_get_filename (G_TEST_DIST, "..", "data", "sample", "town.gpkg", NULL));
  bench_run (bench, "style classes $id");
  bench_run (bench, "filter '$id < 3'");
  g_ptr_array_add (stand_ins, ali_layer_make_stand_in (ali_map_get_active (bench->map)));
  ali_editor_replace_layer (bench->editor, ali_map_get_active (bench->map), stand_ins->pdata[0]);
  ali_restore_async (bench->editor, stand_ins, NULL, NULL, NULL);
  while (ALI_IS_STAND_IN (ali_map_get_active (bench->map)))
    g_main_context_iteration (NULL, TRUE);
  layer = ALI_FEATURE_LAYER (ali_map_get_active (bench->map));
  g_assert_true (ali_layer_is_loading (ALI_LAYER (layer)));
  g_assert_true (ali_feature_layer_set_style (layer, &(AliStyleRequest){ .color = 0x010203 }, NULL));
  while (ali_layer_awaits_look (ALI_LAYER (layer)))
    g_main_context_iteration (NULL, TRUE);
  g_assert_cmphex (ali_feature_layer_get_style (layer)->request.color, ==, 0x010203);
  g_assert_cmpint (ali_feature_layer_get_style (layer)->kind, ==, ALI_STYLE_SINGLE);
  g_assert_cmpstr (ali_feature_layer_get_filter (layer), ==, "$id < 3");
}

static void
test_paths (void)
{
  static const char *const parts[] = { "a", "ab", "a b", "c:", "5%", "%41", " x", "\xff\xfe", "ü;", "new\nline" };
  static const char *const refused[] = { "/vsicurl/x",  "//vsizip/x",  "../../../vsimem/x", "%2Fvsis3/x",
                                         "PG:dbname=x", "file:///a/b", "GPKG:a.gpkg:b",     "" };
  g_autoptr (GRand) rand = seeded_rand_new ();

  for (int i = 0; i < 500; i++)
    {
      g_autoptr (GString) folder = g_string_new ("/alidade-nowhere"), path = g_string_new (folder->str);
      g_autofree char *text = NULL, *read = NULL;

      for (int depth = 0; depth < 5; depth++)
        g_string_append_printf (g_rand_boolean (rand) ? folder : path, "/%s", PICK (rand, parts));
      text = ali_project_path_spell (path->str, folder->str);
      read = ali_project_path_read (text, folder->str, NULL);
      g_assert_true (g_utf8_validate (text, -1, NULL) && text[0] != '/');
      g_assert_cmpstr (read, ==, path->str);
    }
  for (gsize i = 0; i < G_N_ELEMENTS (refused); i++)
    g_assert_null (ali_project_path_read (refused[i], "/alidade-nowhere/a", NULL));
}

static void
damage (GRand *rand, GString *text)
{
  static const char *const scraps[] = { "\n",          "=",           "[",         "]",           ";",
                                        "\\",          "-1",          "1e999",     "nan",         "0",
                                        "99999999999", "/",           "\xff",      "%",           " ",
                                        "\r",          "[Layer 1]\n", "\nname=\n", "\ngroup=2\n", "\nkind=rgb\n" };
  gssize at = g_rand_int_range (rand, 0, (gint32) text->len);
  const char *value = strchr (text->str + at, '=');

  if (value != NULL && g_rand_boolean (rand))
    {
      at = value + 1 - text->str;
      g_string_erase (text, at, (gssize) strcspn (value + 1, "\n"));
    }
  else
    g_string_erase (text, at, g_rand_int_range (rand, 0, (gint32) MIN (text->len - at, 30)));
  g_string_insert (text, at, PICK (rand, scraps));
}

/* A damaged project is refused with a cause, or else is one that can be used and saved. */
static void
test_fuzz (Bench *bench)
{
  g_autofree char *sample = NULL;
  guint n_read = 0;

  g_assert_true (g_file_get_contents (get_sample (), &sample, NULL, NULL));
  bench_run (bench, "open '%s'", g_test_get_filename (G_TEST_DIST, "..", "data", "sample", "town.gpkg", NULL));
  bench_run (bench, "layer buildings");
  bench_run (bench, "select none");
  for (int round = 0; round < 300; round++)
    {
      g_autoptr (GString) text = g_string_new (sample);
      g_autoptr (GError) error = NULL;
      g_autoptr (AliProjectFile) project = NULL, again = NULL;
      g_autofree char *first = NULL, *second = NULL;

      for (int i = 0; i <= round % 3; i++)
        damage (bench->rand, text);
      project = ali_project_file_parse (text->str, text->len, "/a/b/c", &error);
      g_assert_true ((project == NULL) == (error != NULL));
      if (project == NULL)
        continue;
      n_read++;
      first = ali_project_file_spell (project, "/a/b/c");
      again = ali_project_file_parse (first, strlen (first), "/a/b/c", &error);
      g_assert_no_error (error);
      second = ali_project_file_spell (again, "/a/b/c");
      g_assert_cmpstr (first, ==, second);
      for (guint i = 0; i < MIN (project->layers->len, 5); i++)
        ali_layer_give_look (ali_map_get_active (bench->map), g_array_index (project->layers, AliProjectLayer, i).look);
    }
  g_assert_cmpuint (n_read, >, 30);
  g_assert_cmpuint (n_read, <, 270);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  bench_add ("/project/sample-looks", test_sample_looks);
  g_test_add_func ("/project/sample-is-written-as-read", test_sample_is_written_as_read);
  bench_add ("/project/round-trip", test_round_trip);
  bench_add ("/project/a-file-has-one-original", test_a_file_has_one_original);
  bench_add ("/project/a-change-while-loading-stays", test_a_change_while_loading_stays);
  g_test_add_func ("/project/paths", test_paths);
  bench_add ("/project/fuzz", test_fuzz);
  return g_test_run ();
}
