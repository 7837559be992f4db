/* Commands that change features. Each is one step, which the table's function only has to fill in. */

#include "script/ali-script-private.h"

#include "edit/ali-cut-edits.h"
#include "edit/ali-draw-edits.h"
#include "edit/ali-feature-edits.h"
#include "edit/ali-handles.h"
#include "edit/ali-vertex-edits.h"
#include "geo/ali-figure.h"
#include "geo/ali-wkt.h"
#include "io/ali-feature-text.h"
#include "map/ali-query.h"

static const AliBitset *
get_selection (AliEdit *edit)
{
  return ali_feature_layer_get_selection (ALI_FEATURE_LAYER (edit->layer));
}

static gboolean
read_place (AliEdit *edit, const AliArguments *arguments, guint index, AliPoint *place, GError **error)
{
  if (!ali_arguments_point (arguments, index, place, error))
    return FALSE;
  *place = ali_transform_inverse (ali_layer_get_transform (ALI_LAYER (edit->layer)), *place);
  return TRUE;
}

/* The vertices that a command is for, and the features whose they are. */
typedef struct
{
  AliBitset *rows;
  AliCoordSet *places;
  AliSnap nearest;
} Handles;

static void
clear_handles (Handles *self)
{
  g_clear_pointer (&self->rows, ali_bitset_free);
  g_clear_pointer (&self->places, ali_coord_set_free);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (Handles, clear_handles)

static gboolean
find_nearest (AliScript *script, AliEdit *edit, const AliArguments *arguments, AliSnapKind kind, Handles *handles,
              GError **error)
{
  AliPoint position;

  if (!ali_arguments_point (arguments, 0, &position, error) ||
      !ali_find_nearest_handle (script->map, edit->layer, position, kind, &handles->nearest, error))
    return FALSE;
  handles->rows = ali_bitset_new (get_selection (edit)->size);
  ali_bitset_put (handles->rows, handles->nearest.row, TRUE);
  handles->places = ali_coord_set_new (g_array_append_vals (ali_coords_new (), &handles->nearest.stored, 1));
  return TRUE;
}

static gboolean
find_boxed (AliEdit *edit, const AliArguments *arguments, Handles *handles, GError **error)
{
  AliBox box;

  if (!ali_arguments_box (arguments, 0, &box, error))
    return FALSE;
  handles->rows = ali_bitset_copy (get_selection (edit));
  handles->places = ali_find_handles_in (edit->layer, box);
  return handles->places->coords->len > 0 ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("The selection has no vertex in that box."));
}

static gboolean
move_vertex (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  g_auto (Handles) handles = { 0 };
  AliPoint to;

  return read_place (edit, arguments, 2, &to, error) &&
         find_nearest (script, edit, arguments, ALI_SNAP_VERTEX, &handles, error) &&
         ali_edit_move_vertices (edit, handles.rows, handles.places, handles.nearest.stored.at, to, error);
}

static gboolean
move_vertices (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliTransform *transform = ali_layer_get_transform (ALI_LAYER (edit->layer));
  g_auto (Handles) handles = { 0 };
  AliPoint step, from;

  if (!ali_arguments_point (arguments, 4, &step, error) || !find_boxed (edit, arguments, &handles, error))
    return FALSE;
  from = ali_coord_nth (handles.places->coords, 0)->at;
  ali_json_add (script->reply, "count", ALI_INTEGER (handles.places->coords->len));
  return ali_point_equal (step, (AliPoint){ 0, 0 }) ||
         ali_edit_move_vertices (
             edit, handles.rows, handles.places, from,
             ali_transform_inverse (transform, ali_point_plus (ali_transform_forward (transform, from), step)), error);
}

static gboolean
insert_vertex (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  g_auto (Handles) handles = { 0 };
  AliPoint at;

  return read_place (edit, arguments, 0, &at, error) &&
         find_nearest (script, edit, arguments, ALI_SNAP_SEGMENT, &handles, error) &&
         ali_edit_insert_vertex (edit, handles.rows, handles.nearest.segment, handles.nearest.stored.at, at, error);
}

static gboolean
delete_vertex (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  g_auto (Handles) handles = { 0 };

  return find_nearest (script, edit, arguments, ALI_SNAP_VERTEX, &handles, error) &&
         ali_edit_delete_vertices (edit, handles.rows, handles.places, error);
}

static gboolean
delete_vertices (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  g_auto (Handles) handles = { 0 };

  if (!find_boxed (edit, arguments, &handles, error))
    return FALSE;
  ali_json_add (script->reply, "count", ALI_INTEGER (handles.places->coords->len));
  return ali_edit_delete_vertices (edit, handles.rows, handles.places, error);
}

static gboolean
set_vertex (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliCoord values = ali_coord_flat ((AliPoint){ ALI_UNKNOWN, ALI_UNKNOWN });
  g_auto (Handles) handles = { 0 };

  return ali_parse_number (ali_arguments_option (arguments, "--x"), &values.at.x, error) &&
         ali_parse_number (ali_arguments_option (arguments, "--y"), &values.at.y, error) &&
         ali_parse_number (ali_arguments_option (arguments, "--z"), &values.z, error) &&
         ali_parse_number (ali_arguments_option (arguments, "--m"), &values.m, error) &&
         find_nearest (script, edit, arguments, ALI_SNAP_VERTEX, &handles, error) &&
         ali_edit_set_vertices (edit, handles.rows, handles.places, values, error);
}

static gboolean
move (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliMotion motion = { .factor = 1 };

  return ali_arguments_point (arguments, 0, &motion.step, error) && ali_edit_transform (edit, &motion, error);
}

/* Reads @amount, which is a member of @motion, and the pivot. */
static gboolean
transform_about (AliScript *script, AliEdit *edit, const AliArguments *arguments, AliMotion *motion, double *amount,
                 GError **error)
{
  *motion = (AliMotion){ { ali_map_get_crs (script->map), ali_find_selection_center (edit->layer) }, .factor = 1 };
  return ali_parse_number (ali_arguments_word (arguments, 0), amount, error) &&
         (arguments->words->len == 1 || ali_arguments_point (arguments, 1, &motion->plane.origin, error)) &&
         ali_edit_transform (edit, motion, error);
}

static gboolean
rotate (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliMotion motion;

  return transform_about (script, edit, arguments, &motion, &motion.degrees, error);
}

static gboolean
scale (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliMotion motion;

  return transform_about (script, edit, arguments, &motion, &motion.factor, error);
}

static gboolean
duplicate (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliMotion motion = { .factor = 1 };

  return (arguments->words->len == 0 || ali_arguments_point (arguments, 0, &motion.step, error)) &&
         ali_edit_duplicate (edit, &motion, error);
}

static gboolean
with_shape (gboolean (*func) (AliEdit *, const AliShape *, GError **), AliEdit *edit, const AliArguments *arguments,
            GError **error)
{
  g_autoptr (AliShape) shape = ali_wkt_parse (ali_arguments_word (arguments, 0), error);

  return shape != NULL && func (edit, shape, error);
}

static gboolean
split (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return with_shape (ali_edit_split, edit, arguments, error);
}

static gboolean
reshape (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return with_shape (ali_edit_reshape, edit, arguments, error);
}

static gboolean
cut_hole (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return with_shape (ali_edit_cut_hole, edit, arguments, error);
}

static gboolean
add_part (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return with_shape (ali_edit_add_part, edit, arguments, error);
}

static gboolean
continue_line (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return with_shape (ali_edit_continue, edit, arguments, error);
}

static gboolean
add (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliShape) shape = ali_wkt_parse (ali_arguments_word (arguments, 0), error);

  return shape != NULL && ali_editor_draw (script->editor, edit, shape, error);
}

/* Takes over @figure, whose corners are on the map. */
static gboolean
add_figure (AliScript *script, AliEdit *edit, GArray *figure, GError **error)
{
  g_autoptr (GArray) corners = figure, coords = ali_coords_new ();
  g_autoptr (AliShape) shape = NULL;

  for (guint i = 0; i <= corners->len; i++)
    g_array_append_vals (
        coords,
        (AliCoord[]){ ali_coord_flat (ali_transform_inverse (ali_layer_get_transform (ALI_LAYER (edit->layer)),
                                                             g_array_index (corners, AliPoint, i % corners->len))) },
        1);
  shape = ali_shape_new_simple (ali_vector_layer_get_family (edit->layer) == ALI_FAMILY_LINES ? ALI_SHAPE_LINE
                                                                                              : ALI_SHAPE_POLYGON,
                                ali_coord_nth (coords, 0), coords->len);
  return ali_editor_draw (script->editor, edit, shape, error);
}

static gboolean
add_rectangle (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliPoint a, b, c;

  if (!ali_arguments_point (arguments, 0, &a, error) || !ali_arguments_point (arguments, 2, &b, error))
    return FALSE;
  if (arguments->words->len == 4)
    return add_figure (script, edit, ali_figure_box (a, b), error);
  return ali_arguments_point (arguments, 4, &c, error) &&
         add_figure (script, edit, ali_figure_rectangle (ali_map_get_crs (script->map), a, b, c), error);
}

static gboolean
add_circle (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliPlane plane = { ali_map_get_crs (script->map) };
  AliPoint radius = { 0, 0 };

  return ali_arguments_point (arguments, 0, &plane.origin, error) &&
         ali_parse_number (ali_arguments_word (arguments, 2), &radius.x, error) &&
         add_figure (script, edit,
                     ali_figure_circle (
                         plane.crs, plane.origin,
                         ali_plane_restore (&plane, ali_point_plus (ali_plane_flatten (&plane, plane.origin), radius))),
                     error);
}

static gboolean
fill_hole (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliPoint place;

  return read_place (edit, arguments, 0, &place, error) && ali_edit_fill_hole (edit, place, error);
}

static gboolean
delete_part (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  AliPoint place;

  return read_place (edit, arguments, 0, &place, error) && ali_edit_delete_part (edit, place, error);
}

static gboolean
merge (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  const char *fid = ali_arguments_option (arguments, "--keep");
  guint32 kept = fid == NULL ? ali_find_largest_selected (edit->layer) : 0;

  if ((fid != NULL && !ali_script_find_row (ALI_FEATURE_LAYER (edit->layer), fid, &kept, error)) ||
      !ali_edit_merge (edit, kept, error))
    return FALSE;
  ali_json_add (script->reply, "fid", ALI_INTEGER (ali_feature_layer_get_fid (ALI_FEATURE_LAYER (edit->layer), kept)));
  return TRUE;
}

static gboolean
explode (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return ali_edit_explode (edit, error);
}

static gboolean
reverse (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return ali_edit_reverse (edit, error);
}

static gboolean
square (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return ali_edit_square (edit, error);
}

static gboolean
simplify (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  double tolerance = 0;

  return ali_parse_number (ali_arguments_word (arguments, 0), &tolerance, error) &&
         ali_edit_simplify (edit, tolerance, error);
}

static gboolean
grow (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  double distance = 0;

  return ali_parse_number (ali_arguments_word (arguments, 0), &distance, error) &&
         ali_edit_buffer (edit, distance, error);
}

static gboolean
repair (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  return ali_edit_repair (edit, ali_query_selected_or_shown (ALI_FEATURE_LAYER (edit->layer)), error);
}

static gboolean
paste (AliScript *script, AliEdit *edit, const AliArguments *arguments, GError **error)
{
  const char *text = ali_arguments_word (arguments, 0);
  g_autoptr (AliFeatures) features = text == NULL && script->copied != NULL
                                         ? ali_features_ref (script->copied)
                                         : ali_features_from_text (text != NULL ? text : "", error);

  return features != NULL && ali_edit_paste (edit, features, error);
}

static void
list_new_fids (GString *reply, AliFeatureLayer *layer, guint32 first)
{
  if (first == ali_feature_layer_get_n_rows (layer))
    return;
  ali_json_add (reply, "fid", ALI_INTEGER (ali_feature_layer_get_fid (layer, first)));
  ali_json_open (reply, "added", '[');
  for (guint32 row = first; row < ali_feature_layer_get_n_rows (layer); row++)
    ali_json_add (reply, NULL, ALI_INTEGER (ali_feature_layer_get_fid (layer, row)));
  ali_json_close (reply, ']');
}

void
ali_script_settle_followers (AliScript *self)
{
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    if (ali_map_get_layer (self->map, i) == ali_map_get_active (self->map) ||
        ali_options_get (ali_editor_get_options (self->editor), ALI_OPTION_ACROSS_LAYERS))
      ali_script_settle (ali_map_get_layer (self->map, i));
}

gboolean
ali_script_run_edit (AliScript *self, const AliScriptCommand *command, const AliArguments *arguments, GError **error)
{
  g_autoptr (AliEdit) edit = NULL;
  guint32 n_rows;

  ali_script_settle_followers (self);
  edit = ali_editor_begin (self->editor, error);
  if (edit == NULL)
    return FALSE;
  if (ali_arguments_option (arguments, "--alone") != NULL)
    g_ptr_array_set_size (edit->followers, 0);
  n_rows = ali_feature_layer_get_n_rows (ALI_FEATURE_LAYER (edit->layer));
  if (!command->edit (self, edit, arguments, error))
    return FALSE;
  if (ali_arguments_option (arguments, "--lossy") != NULL)
    edit->lost = 0;
  if (!ali_editor_commit (self->editor, edit, error))
    return FALSE;
  list_new_fids (self->reply, ALI_FEATURE_LAYER (edit->layer), n_rows);
  return TRUE;
}

const AliScriptCommand ali_geometry_commands[] = {
  { "add", "WKT [--lossy]", .edit = add },
  { "add-rectangle", "X Y X2 Y2 [X3] [Y3]", .edit = add_rectangle },
  { "add-circle", "X Y RADIUS", .edit = add_circle },
  { "continue", "WKT [--lossy]", .edit = continue_line },
  { "paste", "[TEXT] [--alone] [--lossy]", .edit = paste },
  { "move-vertex", "X Y X2 Y2 [--alone]", .edit = move_vertex },
  { "move-vertices", "XMIN YMIN XMAX YMAX DX DY [--alone]", .edit = move_vertices },
  { "insert-vertex", "X Y [--alone] [--lossy]", .edit = insert_vertex },
  { "delete-vertex", "X Y [--alone] [--lossy]", .edit = delete_vertex },
  { "delete-vertices", "XMIN YMIN XMAX YMAX [--alone] [--lossy]", .edit = delete_vertices },
  { "set-vertex", "X Y [--x N] [--y N] [--z N] [--m N] [--alone]", .edit = set_vertex },
  { "move", "DX DY", .edit = move },
  { "rotate", "DEGREES [X] [Y]", .edit = rotate },
  { "scale", "FACTOR [X] [Y]", .edit = scale },
  { "duplicate", "[DX] [DY]", .edit = duplicate },
  { "split", "WKT [--lossy]", .edit = split },
  { "reshape", "WKT [--alone] [--lossy]", .edit = reshape },
  { "merge", "[--keep FID] [--lossy]", .edit = merge },
  { "cut-hole", "WKT [--lossy]", .edit = cut_hole },
  { "fill-hole", "X Y", .edit = fill_hole },
  { "add-part", "WKT [--lossy]", .edit = add_part },
  { "delete-part", "X Y", .edit = delete_part },
  { "explode", "", .edit = explode },
  { "reverse", "", .edit = reverse },
  { "square", "[--alone]", .edit = square },
  { "simplify", "TOLERANCE [--alone] [--lossy]", .edit = simplify },
  { "grow", "DISTANCE [--lossy]", .edit = grow },
  { "repair", "[--lossy]", .edit = repair },
  { NULL },
};
