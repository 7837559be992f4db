#include "app/ali-seeker.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "table/ali-search.h"
#include "table/ali-spelling.h"

constexpr guint32 ROWS_IN_A_STEP = 16384;

struct _AliSeeker
{
  AliEditor *editor;
  AliMap *map;
  char *text;
  GArray *finds;
  guint n_others; /* that come before the features */
  GQueue layers;  /* the head is being searched, from @next_row on */
  guint32 next_row;
};

AliFind
ali_find_copy (const AliFind *self)
{
  AliFind copy = *self;

  copy.title = g_strdup (self->title);
  copy.detail = g_strdup (self->detail);
  copy.layer = self->layer != NULL ? g_object_ref (self->layer) : NULL;
  copy.rows = self->rows != NULL ? g_array_ref (self->rows) : NULL;
  return copy;
}

void
ali_find_clear (AliFind *self)
{
  g_free (self->title);
  g_free (self->detail);
  g_clear_object (&self->layer);
  g_clear_pointer (&self->rows, g_array_unref);
}

static void
add_place (AliSeeker *self, AliPoint place, char *title, const char *detail)
{
  if (ali_point_is_finite (place))
    g_array_append_vals (self->finds, &(AliFind){ ALI_FIND_PLACE, title, g_strdup (detail), .place = place }, 1);
  else
    g_free (title);
}

static void
add_degrees (AliSeeker *self, AliPoint degrees)
{
  g_autoptr (AliCrs) globe = ali_crs_new ("EPSG:4326", NULL);
  g_autoptr (AliTransform) transform = NULL;

  if (ali_point_is_on_globe (degrees) && fabs (degrees.x) <= 180 && ali_map_get_crs (self->map) != NULL &&
      ali_transform_find (globe, ali_map_get_crs (self->map), &transform, NULL))
    add_place (self, ali_transform_forward (transform, degrees),
               g_strdup_printf ("%.9g° %c, %.9g° %c", fabs (degrees.y), degrees.y < 0 ? 'S' : 'N', fabs (degrees.x),
                                degrees.x < 0 ? 'W' : 'E'),
               _ ("Latitude and longitude"));
}

/* Two coordinates, set apart by a semicolon, a comma, the letter of a hemisphere or a space, in that order. */
static GStrv
split_coordinates (const char *text)
{
  static const char *const joints[] = { ";", ",\\s", ",", "(?<=[NSEW])\\s+", "\\s+(?=[NSEW])", "\\s+" };
  g_autofree char *upper = g_strdup (text);

  for (char *letter = upper; (letter = strpbrk (letter, "nsew")) != NULL; letter++)
    *letter = g_ascii_toupper (*letter);
  for (gsize i = 0; i < G_N_ELEMENTS (joints); i++)
    {
      g_auto (GStrv) parts = g_regex_split_simple (joints[i], upper, 0, 0);

      if (g_strv_length (parts) == 2 && strpbrk (parts[0], "0123456789") && strpbrk (parts[1], "0123456789"))
        return g_steal_pointer (&parts);
    }
  return NULL;
}

static gboolean
read_coordinate (char *text, double *coordinate)
{
  g_autoptr (GString) buffer = g_string_new (NULL);
  AliValue value =
      ali_spelling_read (&(AliSpelling){ ALI_FIELD_REAL, strchr (text, ',') != NULL ? ',' : '.', .is_position = TRUE },
                         g_strstrip (text), buffer);

  *coordinate = value.type == ALI_VALUE_REAL ? value.as.real : NAN;
  return isfinite (*coordinate);
}

/* Bare numbers may be degrees in either order, or the map's own. */
static void
find_places (AliSeeker *self)
{
  g_auto (GStrv) parts = split_coordinates (self->text);
  gboolean is_east_first, is_north_first;
  AliPoint typed;

  if (parts == NULL || !read_coordinate (parts[0], &typed.x) || !read_coordinate (parts[1], &typed.y))
    return;
  is_east_first = strpbrk (parts[0], "EW") != NULL || strpbrk (parts[1], "NS") != NULL;
  is_north_first = strpbrk (parts[0], "NS") != NULL || strpbrk (parts[1], "EW") != NULL;
  if (!is_east_first)
    add_degrees (self, (AliPoint){ typed.y, typed.x });
  if (!is_north_first && (is_east_first || typed.x != typed.y))
    add_degrees (self, typed);
  if (!is_east_first && !is_north_first && !ali_crs_is_geographic (ali_map_get_crs (self->map)))
    add_place (self, typed, g_strdup_printf ("%.12g, %.12g", typed.x, typed.y),
               _ ("Coordinates of the map, east first"));
}

static void
find_names (AliSeeker *self)
{
  const GArray *bookmarks = ali_navigator_get_bookmarks (ali_editor_get_navigator (self->editor));

  for (guint i = 0; i < bookmarks->len; i++)
    {
      const char *name = g_array_index (bookmarks, AliBookmark, i).name;

      if (g_str_match_string (self->text, name, TRUE))
        g_array_append_vals (self->finds, &(AliFind){ ALI_FIND_BOOKMARK, g_strdup (name), g_strdup (_ ("Bookmark")) },
                             1);
    }
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);

      if (g_str_match_string (self->text, ali_layer_get_name (layer), TRUE))
        g_array_append_vals (self->finds,
                             &(AliFind){ ALI_FIND_LAYER, g_strdup (ali_layer_get_name (layer)), g_strdup (_ ("Layer")),
                                         g_object_ref (layer) },
                             1);
    }
}

AliSeeker *
ali_seeker_new (AliEditor *editor, const char *text)
{
  AliSeeker *self = g_memdup2 (&(AliSeeker){ editor, ali_editor_get_map (editor), g_strstrip (g_strdup (text)),
                                             g_array_new (FALSE, FALSE, sizeof (AliFind)) },
                               sizeof *self);

  g_array_set_clear_func (self->finds, (GDestroyNotify) ali_find_clear);
  if (self->text[0] == '\0')
    return self;
  find_places (self);
  find_names (self);
  self->n_others = self->finds->len;
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);

      if (ALI_IS_VECTOR_LAYER (layer) && (ali_layer_get_visible (layer) || layer == ali_map_get_active (self->map)))
        (layer == ali_map_get_active (self->map) ? g_queue_push_head : g_queue_push_tail) (&self->layers,
                                                                                           g_object_ref (layer));
    }
  return self;
}

void
ali_seeker_free (AliSeeker *self)
{
  g_queue_clear_full (&self->layers, g_object_unref);
  g_array_unref (self->finds);
  g_free (self->text);
  g_free (self);
}

/* The less a value has besides the text, the better it matches. */
static void
consider (const AliColumn *column, guint32 row, gpointer data)
{
  AliSeeker *self = data;
  AliLayer *layer = g_queue_peek_head (&self->layers);
  AliValue value = ali_column_get (column, row);
  const char *text = value.type == ALI_VALUE_TEXT ? value.as.text : self->text;
  gsize length = strlen (text);
  guint at = self->n_others;

  if (!ali_feature_layer_is_shown (ALI_FEATURE_LAYER (layer), row))
    return;
  for (; at < self->finds->len && g_array_index (self->finds, AliFind, at).length <= length; at++)
    {
      const AliFind *find = &g_array_index (self->finds, AliFind, at);

      if (find->length == length && find->column == column && g_str_equal (find->title, text))
        {
          g_array_append_val (find->rows, row);
          return;
        }
    }
  if (at == self->n_others + ALI_MAX_VALUE_FINDS)
    return;
  g_array_insert_vals (
      self->finds, at,
      &(AliFind){ ALI_FIND_VALUE, g_strdup (text),
                  g_strconcat (ali_layer_get_name (layer), " · ", ali_column_get_field (column)->name, NULL),
                  g_object_ref (layer), g_array_append_vals (g_array_new (FALSE, FALSE, sizeof row), &row, 1),
                  .column = column, .length = length },
      1);
  g_array_set_size (self->finds, MIN (self->finds->len, self->n_others + ALI_MAX_VALUE_FINDS));
}

gboolean
ali_seeker_step (AliSeeker *self)
{
  AliFeatureLayer *layer = g_queue_peek_head (&self->layers);
  guint32 n_rows =
      layer != NULL && ali_layer_check_loaded (ALI_LAYER (layer), NULL) ? ali_feature_layer_get_n_rows (layer) : 0;
  guint32 end = MIN (n_rows, self->next_row + ROWS_IN_A_STEP);

  if (layer == NULL)
    return FALSE;
  ali_search_cells (ali_feature_layer_get_table (layer), self->text, self->next_row, end, consider, self);
  self->next_row = end < n_rows ? end : 0;
  if (end == n_rows)
    g_object_unref (g_queue_pop_head (&self->layers));
  return self->layers.length > 0;
}

const GArray *
ali_seeker_get_finds (AliSeeker *self)
{
  return self->finds;
}

static AliBox
measure (const AliFind *find)
{
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; i < find->rows->len; i++)
    box = ali_box_union (
        box, ali_feature_layer_get_box (ALI_FEATURE_LAYER (find->layer), g_array_index (find->rows, guint32, i)));
  return box;
}

gboolean
ali_editor_go_to_find (AliEditor *editor, const AliFind *find, GError **error)
{
  AliMap *map = ali_editor_get_map (editor);
  AliCamera camera = *ali_map_get_camera (map);

  ali_navigator_settle (ali_editor_get_navigator (editor));
  if (find->layer != NULL && !ali_map_find_position (map, find->layer, NULL))
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("There is no layer called “%s”."), ali_layer_get_name (find->layer));
  switch (find->kind)
    {
    case ALI_FIND_BOOKMARK:
      return ali_navigator_show_bookmark (ali_editor_get_navigator (editor), find->title, error);
    case ALI_FIND_LAYER:
      ali_map_set_active (map, find->layer);
      return ali_editor_show_layer (editor, find->layer, error);
    case ALI_FIND_VALUE:
      ali_editor_go_to (editor, ALI_FEATURE_LAYER (find->layer), (const guint32 *) find->rows->data, find->rows->len,
                        measure (find));
      return TRUE;
    default:
      camera.center = find->place;
      if (ali_camera_is_tilted (&camera))
        camera.elevation = ali_terrain_get_height (ali_map_get_terrain (map), find->place);
      ali_map_set_camera (map, &camera);
      return TRUE;
    }
}
