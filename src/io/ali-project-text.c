/* The sections and keys of a project. Their initial values belong to the format, since they are not written. */

#include "io/ali-project-file.h"

#include <float.h>
#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-span.h"
#include "io/ali-project-path.h"
#include "map/ali-look.h"
#include "map/ali-settings.h"

#define HEAD "Alidade Project"

constexpr int VERSION = 1;
constexpr double FARTHEST = 1e18;

static const char *const kinds[] = { "vector", "raster", "cloud", NULL };

typedef struct
{
  char *crs;
  double n_layers, active;
} Head;

static const AliSetting head_keys[] = {
  { "layers", ALI_SETTING_NUMBER, offsetof (Head, n_layers), NULL, 0, ALI_PROJECT_MAX_LAYERS },
  { "active", ALI_SETTING_NUMBER, offsetof (Head, active), "1", 1, ALI_PROJECT_MAX_LAYERS },
  { "crs", ALI_SETTING_TEXT, offsetof (Head, crs) },
  { NULL },
};

typedef struct
{
  char *name, *crs;
  AliView view;
} Place;

static const AliSetting place_keys[] = {
  { "name", ALI_SETTING_TEXT, offsetof (Place, name) },
  { "crs", ALI_SETTING_TEXT, offsetof (Place, crs) },
  { "x", ALI_SETTING_NUMBER, offsetof (Place, view.center.x), NULL, -DBL_MAX, DBL_MAX },
  { "y", ALI_SETTING_NUMBER, offsetof (Place, view.center.y), NULL, -DBL_MAX, DBL_MAX },
  { "width", ALI_SETTING_NUMBER, offsetof (Place, view.span.x), NULL, 0, DBL_MAX },
  { "height", ALI_SETTING_NUMBER, offsetof (Place, view.span.y), NULL, 0, DBL_MAX },
  { "3d", ALI_SETTING_SWITCH, offsetof (Place, view.is_tilted) },
  { "z", ALI_SETTING_NUMBER, offsetof (Place, view.elevation), NULL, -FARTHEST, FARTHEST },
  { "tilt", ALI_SETTING_NUMBER, offsetof (Place, view.tilt), NULL, 0, 90 },
  { "heading", ALI_SETTING_NUMBER, offsetof (Place, view.heading), NULL, -360, 360 },
  { NULL },
};

static const AliSetting group_keys[] = {
  { "name", ALI_SETTING_TEXT, offsetof (AliProjectGroup, name) },
  { "visible", ALI_SETTING_SWITCH, offsetof (AliProjectGroup, visible), "on" },
  { "collapsed", ALI_SETTING_SWITCH, offsetof (AliProjectGroup, collapsed) },
  { NULL },
};

typedef struct
{
  char *name, *path, *stored_name, *crs, *encoding, *x, *y, *z, *wkt, *address, *wms_layers, *attribution;
  guint kind, separator, mark, order;
  double group, opacity, header_line, max_zoom;
  gboolean visible, is_duplicate, has_header, has_geometry, as_cloud;
} Entry;

static const char separators[] = "\0,;\t|", marks[] = "\0.,";

static const AliSetting entry_keys[] = {
  { "name", ALI_SETTING_TEXT, offsetof (Entry, name) },
  { "kind", ALI_SETTING_CHOICE, offsetof (Entry, kind), .choices = kinds },
  { "path", ALI_SETTING_TEXT, offsetof (Entry, path) },
  { "name-in-file", ALI_SETTING_TEXT, offsetof (Entry, stored_name) },
  { "group", ALI_SETTING_NUMBER, offsetof (Entry, group), NULL, 0, ALI_PROJECT_MAX_LAYERS },
  { "visible", ALI_SETTING_SWITCH, offsetof (Entry, visible), "on" },
  { "opacity", ALI_SETTING_NUMBER, offsetof (Entry, opacity), "1", 0, 1 },
  { "duplicate", ALI_SETTING_SWITCH, offsetof (Entry, is_duplicate) },
  { "crs", ALI_SETTING_TEXT, offsetof (Entry, crs) },
  { "encoding", ALI_SETTING_TEXT, offsetof (Entry, encoding) },
  { "separator", ALI_SETTING_CHOICE, offsetof (Entry, separator),
    .choices = (const char *const[]){ "auto", "comma", "semicolon", "tab", "bar", NULL } },
  { "header", ALI_SETTING_SWITCH, offsetof (Entry, has_header), "on" },
  { "header-line", ALI_SETTING_NUMBER, offsetof (Entry, header_line), NULL, 0, G_MAXINT32 },
  { "geometry", ALI_SETTING_SWITCH, offsetof (Entry, has_geometry), "on" },
  { "x-column", ALI_SETTING_TEXT, offsetof (Entry, x) },
  { "y-column", ALI_SETTING_TEXT, offsetof (Entry, y) },
  { "z-column", ALI_SETTING_TEXT, offsetof (Entry, z) },
  { "wkt-column", ALI_SETTING_TEXT, offsetof (Entry, wkt) },
  { "decimal", ALI_SETTING_CHOICE, offsetof (Entry, mark),
    .choices = (const char *const[]){ "auto", "point", "comma", NULL } },
  { "dates", ALI_SETTING_CHOICE, offsetof (Entry, order),
    .choices = (const char *const[]){ "auto", "year-first", "day-first", "month-first", NULL } },
  { "text-cloud", ALI_SETTING_SWITCH, offsetof (Entry, as_cloud) },
  { "address", ALI_SETTING_TEXT, offsetof (Entry, address) },
  { "wms-layers", ALI_SETTING_TEXT, offsetof (Entry, wms_layers) },
  { "attribution", ALI_SETTING_TEXT, offsetof (Entry, attribution) },
  { "max-zoom", ALI_SETTING_NUMBER, offsetof (Entry, max_zoom), NULL, 0, ALI_SERVICE_MAX_ZOOM },
  { NULL },
};

/* What is written only borrows its texts. */
static char *
borrow_definition (const AliCrs *crs)
{
  return crs != NULL ? (char *) ali_crs_get_definition (crs) : NULL;
}

static guint
find_character (const char *choices, gsize size, char character)
{
  const char *found = memchr (choices, character, size);

  return found != NULL ? (guint) (found - choices) : 0;
}

static Entry
describe_layer (const AliProjectLayer *layer)
{
  const AliOpenRequest *request = layer->request;
  Entry entry = { .name = layer->name,
                  .stored_name = g_strcmp0 (layer->name, layer->stored_name) != 0 ? layer->stored_name : NULL,
                  .crs = borrow_definition (request->crs),
                  .encoding = (char *) request->encoding,
                  .x = (char *) request->sheet.x,
                  .y = (char *) request->sheet.y,
                  .z = (char *) request->z,
                  .wkt = (char *) request->sheet.wkt,
                  .separator = find_character (separators, sizeof separators, request->sheet.separator),
                  .mark = find_character (marks, sizeof marks, request->sheet.mark),
                  .order = request->sheet.order,
                  .group = layer->group,
                  .opacity = layer->opacity,
                  .visible = layer->visible,
                  .is_duplicate = layer->is_duplicate,
                  .has_header = request->sheet.header_line != ALI_SHEET_NO_HEADER,
                  .has_geometry = !request->sheet.is_tabular,
                  .as_cloud = request->as_cloud,
                  .address = (char *) request->service.address,
                  .wms_layers = (char *) request->service.layers,
                  .attribution = (char *) request->service.attribution,
                  .max_zoom = request->service.max_zoom };

  entry.header_line = entry.has_header ? request->sheet.header_line : 0;
  while (kinds[entry.kind + 1] != NULL && !g_str_equal (kinds[entry.kind], layer->kind))
    entry.kind++;
  return entry;
}

static void
write_layer (GKeyFile *file, guint number, const AliProjectLayer *layer, const char *folder)
{
  char *const *tiles = layer->request->tiles;
  g_autofree char *section = g_strdup_printf ("Layer %u", number);
  g_autofree char *path = tiles == NULL && layer->request->service.address == NULL
                              ? ali_project_path_spell (layer->request->path, folder)
                              : NULL;
  g_auto (GStrv) parts = g_key_file_get_groups (layer->look, NULL);
  Entry entry = describe_layer (layer);

  entry.path = path;
  ali_settings_write (entry_keys, &entry, file, section);
  for (guint i = 0; tiles != NULL && tiles[i] != NULL; i++)
    {
      g_autofree char *key = g_strdup_printf ("tile-%u", i + 1), *tile = ali_project_path_spell (tiles[i], folder);

      g_key_file_set_string (file, section, key, tile);
    }
  for (gsize i = 0; parts[i] != NULL; i++)
    {
      g_autofree char *name = g_strconcat (section, "/", parts[i], NULL);

      ali_key_file_copy_group (layer->look, parts[i], file, name);
    }
}

char *
ali_project_file_spell (const AliProjectFile *self, const char *folder)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GString) section = g_string_new (NULL);

  g_key_file_set_integer (file, HEAD, "version", VERSION);
  ali_settings_write (head_keys, &(Head){ borrow_definition (self->crs), self->layers->len, self->active + 1 }, file,
                      HEAD);
  if (self->view.span.x > 0)
    ali_settings_write (place_keys, &(Place){ .view = self->view }, file, "View");
  for (guint i = 0; i < self->bookmarks->len; i++)
    {
      const AliBookmark *bookmark = &g_array_index (self->bookmarks, AliBookmark, i);

      g_string_printf (section, "Bookmark %u", i + 1);
      ali_settings_write (place_keys,
                          &(Place){ bookmark->name, borrow_definition (bookmark->view.crs), bookmark->view }, file,
                          section->str);
    }
  for (guint i = 0; i < self->groups->len; i++)
    {
      g_string_printf (section, "Group %u", i + 1);
      ali_settings_write (group_keys, &g_array_index (self->groups, AliProjectGroup, i), file, section->str);
    }
  for (guint i = 0; i < self->layers->len; i++)
    write_layer (file, i + 1, &g_array_index (self->layers, AliProjectLayer, i), folder);
  return g_key_file_to_data (file, NULL, NULL);
}

typedef struct
{
  GKeyFile *file;
  const char *folder;
  GStrv sections;
  GString *section;    /* that is being read */
  GHashTable *systems; /* by their definitions, since PROJ is slow to make one */
  AliProjectFile *project;
} Reading;

static gboolean
read_keys (const Reading *reading, const AliSetting *keys, gpointer values, GError **error)
{
  ali_settings_init (keys, values);
  if (!g_key_file_has_group (reading->file, reading->section->str))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The section is missing."));
  return ali_settings_read (keys, values, reading->file, reading->section->str, error);
}

/* Also strips it. */
static gboolean
need_name (char *name, GError **error)
{
  return (name != NULL && g_strstrip (name)[0] != '\0') || ali_fail (error, ALI_ERROR_INVALID, _ ("It has no name."));
}

/* Leaves *@crs alone without a @definition. */
static gboolean
read_crs (const Reading *reading, const char *definition, AliCrs **crs, GError **error)
{
  if (definition == NULL)
    return TRUE;
  if (!g_hash_table_contains (reading->systems, definition))
    {
      AliCrs *made = ali_crs_new (definition, error);

      if (made == NULL)
        return FALSE;
      g_hash_table_insert (reading->systems, g_strdup (definition), made);
    }
  *crs = ali_crs_ref (g_hash_table_lookup (reading->systems, definition));
  return TRUE;
}

/* The view itself has no @name. */
static gboolean
read_place (const Reading *reading, AliView *view, char **name, GError **error)
{
  Place place = { 0 };
  gboolean is_read = read_keys (reading, place_keys, &place, error) && (name == NULL || need_name (place.name, error));

  if (is_read && !(isnormal (place.view.span.x) && isnormal (place.view.span.y)))
    is_read = ali_fail (error, ALI_ERROR_INVALID, _ ("It needs a width and a height."));
  *view = place.view;
  is_read = is_read && read_crs (reading, place.crs, &view->crs, error);
  if (name != NULL)
    *name = g_steal_pointer (&place.name);
  ali_settings_clear (place_keys, &place);
  return is_read;
}

/* Of the tiles or, without any, the one @path. */
static GStrv
read_paths (const Reading *reading, const char *path, GError **error)
{
  g_autoptr (GStrvBuilder) paths = g_strv_builder_new ();

  for (guint number = 1; number == 1 || path == NULL; number++)
    {
      g_autofree char *key = g_strdup_printf ("tile-%u", number), *tile = NULL, *absolute = NULL;

      if (path == NULL && !ali_settings_read ((AliSetting[]){ { key, ALI_SETTING_TEXT }, { NULL } }, (gpointer) &tile,
                                              reading->file, reading->section->str, error))
        return NULL;
      if (path == NULL && tile == NULL)
        return number > 1 ? g_strv_builder_end (paths)
                          : ali_fail_null (error, ALI_ERROR_INVALID, _ ("It has no path."));
      absolute = ali_project_path_read (path != NULL ? path : tile, reading->folder, error);
      if (absolute == NULL)
        return NULL;
      g_strv_builder_add (paths, absolute);
    }
  return g_strv_builder_end (paths);
}

static GKeyFile *
read_look (const Reading *reading)
{
  g_autofree char *prefix = g_strconcat (reading->section->str, "/", NULL);
  GKeyFile *look = g_key_file_new ();

  for (char **section = reading->sections; *section != NULL; section++)
    if (g_str_has_prefix (*section, prefix) && (*section)[strlen (prefix)] != '\0')
      ali_key_file_copy_group (reading->file, *section, look, *section + strlen (prefix));
  return look;
}

static gboolean
add_layer (const Reading *reading, const Entry *entry, GError **error)
{
  g_auto (GStrv) paths = !need_name (entry->name, error) ? NULL
                         : entry->address != NULL        ? g_strdupv ((char *[]){ entry->address, NULL })
                                                         : read_paths (reading, entry->path, error);
  AliService service = { entry->address, entry->wms_layers, entry->attribution, (guint) entry->max_zoom };
  g_autoptr (AliCrs) crs = NULL;
  AliSheetOptions sheet = { separators[entry->separator],
                            entry->has_header ? (guint) entry->header_line : ALI_SHEET_NO_HEADER,
                            entry->x,
                            entry->y,
                            entry->wkt,
                            !entry->has_geometry,
                            marks[entry->mark],
                            entry->order };

  if (paths == NULL || !read_crs (reading, entry->crs, &crs, error))
    return FALSE;
  if (entry->group > reading->project->groups->len)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("Its group is missing."));
  g_array_append_vals (reading->project->layers,
                       &(AliProjectLayer){ g_strdup (entry->name),
                                           g_strdup (entry->stored_name != NULL ? entry->stored_name : entry->name),
                                           kinds[entry->kind],
                                           ali_open_request_copy (&(AliOpenRequest){
                                               paths[0], crs, entry->encoding, sheet, entry->as_cloud, entry->z,
                                               entry->path == NULL && entry->address == NULL ? paths : NULL, service }),
                                           (guint) entry->group, entry->visible, entry->is_duplicate, entry->opacity,
                                           read_look (reading) },
                       1);
  return TRUE;
}

static gboolean
read_layer (const Reading *reading, GError **error)
{
  Entry entry;
  gboolean is_read = read_keys (reading, entry_keys, &entry, error) && add_layer (reading, &entry, error);

  ali_settings_clear (entry_keys, &entry);
  return is_read;
}

static gboolean
read_group (const Reading *reading, GError **error)
{
  AliProjectGroup group;
  gboolean is_read = read_keys (reading, group_keys, &group, error) && need_name (group.name, error);

  g_array_append_val (reading->project->groups, group);
  return is_read;
}

static gboolean
read_bookmark (const Reading *reading, GError **error)
{
  AliBookmark bookmark = { 0 };
  gboolean is_read = read_place (reading, &bookmark.view, &bookmark.name, error);

  g_array_append_val (reading->project->bookmarks, bookmark);
  return is_read;
}

/* There have to be at least @least, and none may be missing before the last, since it would be lost in silence. */
static gboolean
read_series (const Reading *reading, const char *title, guint least, guint most,
             gboolean (*read) (const Reading *, GError **), GError **error)
{
  guint count = 0;

  for (char **section = reading->sections; *section != NULL; section++)
    count += g_str_has_prefix (*section, title) && strchr (*section, '/') == NULL;
  for (guint number = 1; number <= MAX (count, least); number++)
    {
      g_string_printf (reading->section, "%s%u", title, number);
      if (number > most)
        return ali_fail (error, ALI_ERROR_INVALID, _ ("A project holds at most %u of these."), most);
      if (!read (reading, error))
        return FALSE;
    }
  return TRUE;
}

static gboolean
read_sections (const Reading *reading, GError **error)
{
  AliProjectFile *project = reading->project;
  Head head;
  gboolean is_read = read_keys (reading, head_keys, &head, error) && read_crs (reading, head.crs, &project->crs, error);

  g_free (head.crs);
  project->active = (guint) head.active - 1;
  if (!is_read)
    return FALSE;
  g_string_assign (reading->section, "View");
  return (!g_key_file_has_group (reading->file, "View") || read_place (reading, &project->view, NULL, error)) &&
         read_series (reading, "Bookmark ", 0, ALI_MAX_BOOKMARKS, read_bookmark, error) &&
         read_series (reading, "Group ", 0, ALI_PROJECT_MAX_LAYERS, read_group, error) &&
         read_series (reading, "Layer ", (guint) head.n_layers, ALI_PROJECT_MAX_LAYERS, read_layer, error);
}

/* By its first lines alone, since a later version may have changed all the rest. */
static gboolean
check_version (const char *text, GError **error)
{
  g_autoptr (GRegex) head =
      g_regex_new ("^[ \\t]*\\[" HEAD "\\][^[]*?^[ \\t]*version[ \\t]*=[ \\t]*([1-9]\\d{0,8})[ \\t\\r]*$",
                   G_REGEX_MULTILINE | G_REGEX_RAW, 0, NULL);
  g_autoptr (GMatchInfo) match = NULL;
  g_autofree char *version = g_regex_match (head, text, 0, &match) ? g_match_info_fetch (match, 1) : NULL;

  if (version == NULL)
    return ali_fail (error, ALI_ERROR_UNREADABLE, _ ("It is not an Alidade project, or does not say its version."));
  return g_ascii_strtoll (version, NULL, 10) <= VERSION ||
         ali_fail (error, ALI_ERROR_UNREADABLE,
                   _ ("It was saved by a newer Alidade, in version %s of the format. This one reads up to version %d."),
                   version, VERSION);
}

AliProjectFile *
ali_project_file_parse (const char *text, gsize size, const char *folder, GError **error)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();
  g_autoptr (GString) section = g_string_new (HEAD);
  g_autoptr (GHashTable) systems =
      g_hash_table_new_full (g_str_hash, g_str_equal, g_free, (GDestroyNotify) ali_crs_unref);
  g_autoptr (AliProjectFile) project = ali_project_file_new ();
  g_auto (GStrv) sections = NULL;

  if (size == 0)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("The file is empty."));
  if (!check_version (ali_skip_byte_order_mark (text), error))
    return NULL;
  if (!g_utf8_validate_len (text, size, NULL))
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not UTF-8 text."));
  if (!g_key_file_load_from_data (file, ali_skip_byte_order_mark (text), -1, G_KEY_FILE_NONE, error))
    {
      g_prefix_error (error, _ ("It is damaged. "));
      return NULL;
    }
  sections = g_key_file_get_groups (file, NULL);
  if (read_sections (&(Reading){ file, folder, sections, section, systems, project }, error))
    return g_steal_pointer (&project);
  g_prefix_error (error, _ ("It is damaged at [%s]. "), section->str);
  return NULL;
}
