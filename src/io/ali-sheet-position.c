#include "io/ali-sheet-position.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-wkt.h"

constexpr int SAMPLED_ROWS = 1000;

/* The likeliest first. A name is compared in lower case, without accents, and with single spaces between its words. */
static const struct
{
  const char *x, *y;
  gboolean is_geographic;
} usual_names[] = {
  { "^(decimal ?)?(lon|lng|long|longitud[eo]?|longitudine|lange(ngrad)?|laenge(ngrad)?|经度)( ?(deg|degrees|dd|wgs ?84))?$",
    "^(decimal ?)?(lat|latitud[eo]?|latitudine|breite(ngrad)?|纬度)( ?(deg|degrees|dd|wgs ?84))?$", TRUE },
  { "^((point|coord|pos|utm) ?)?(x|eastings?|east|rechtswert|ostwert)( ?(coord|coordinate|koordinate|utm|m|ft))?$",
    "^((point|coord|pos|utm) ?)?(y|northings?|north|hochwert|nordwert)( ?(coord|coordinate|koordinate|utm|m|ft))?$" },
  { "(^| )(lon|lng|long|longitude)( |$)|longitude$", "(^| )(lat|latitude)( |$)|latitude$", TRUE },
};

static char *
simplify (const char *name)
{
  g_autofree char *folded = g_utf8_casefold (name, -1), *split = g_utf8_normalize (folded, -1, G_NORMALIZE_NFD);
  GString *simple = g_string_new (NULL);

  for (const char *at = split; *at != '\0'; at = g_utf8_next_char (at))
    if (g_unichar_isalnum (g_utf8_get_char (at)))
      g_string_append_unichar (simple, g_utf8_get_char (at));
    else if (!g_unichar_ismark (g_utf8_get_char (at)) && !g_str_has_suffix (simple->str, " "))
      g_string_append_c (simple, ' ');
  return g_strstrip (g_string_free (simple, FALSE));
}

static gboolean
has_usual_name (const char *name, guint rank, AliRole axis)
{
  static GRegex *patterns[G_N_ELEMENTS (usual_names)][ALI_ROLE_Y + 1];
  g_autofree char *simple = simplify (name);

  if (g_once_init_enter (&patterns[rank][axis]))
    g_once_init_leave (&patterns[rank][axis],
                       g_regex_new (axis == ALI_ROLE_X ? usual_names[rank].x : usual_names[rank].y, 0, 0, NULL));
  return g_regex_match (patterns[rank][axis], simple, 0, NULL);
}

AliRole
ali_name_get_axis (const char *name)
{
  for (guint rank = 0; rank < G_N_ELEMENTS (usual_names); rank++)
    for (AliRole axis = ALI_ROLE_X; axis <= ALI_ROLE_Y; axis++)
      if (has_usual_name (name, rank, axis))
        return axis;
  return ALI_ROLE_FIELD;
}

static gboolean
is_named_geographic (const char *name, AliRole axis)
{
  for (guint rank = 0; rank < G_N_ELEMENTS (usual_names); rank++)
    if (usual_names[rank].is_geographic && has_usual_name (name, rank, axis))
      return TRUE;
  return FALSE;
}

/* What the first rows of a column hold. */
typedef struct
{
  guint n_filled, n_numbers, n_angles, n_degree_signs, n_geometries;
} Sample;

static Sample *
take_samples (const AliSheet *sheet, const char *text)
{
  Sample *samples = g_new0 (Sample, sheet->columns->len + 1);
  g_auto (AliSheetCursor) cursor;

  ali_sheet_cursor_init (&cursor, sheet, text);
  for (guint row = 0; row < SAMPLED_ROWS && ali_sheet_cursor_step (&cursor); row++)
    for (guint i = 0; i < MIN (cursor.cells->len, sheet->columns->len); i++)
      {
        const char *cell = g_strstrip (ali_csv_get_text (cursor.cells, i, cursor.text));
        AliSpelling spelling = ali_sheet_column (sheet, i)->spelling;
        g_autoptr (GBytes) wkb = g_ascii_isalpha (*cell) && strchr (cell, '(') != NULL ? ali_wkt_to_wkb (cell) : NULL;
        AliValue number;

        spelling.is_position = spelling.type > ALI_FIELD_REAL;
        spelling.type = ALI_FIELD_REAL;
        number = ali_spelling_read (&spelling, cell, cursor.spelled);
        samples[i].n_filled += *cell != '\0';
        samples[i].n_numbers += number.type != ALI_VALUE_NULL;
        samples[i].n_angles += number.type != ALI_VALUE_NULL && fabs (number.as.real) <= 360;
        samples[i].n_degree_signs += number.type != ALI_VALUE_NULL && strstr (cell, "°") != NULL;
        samples[i].n_geometries += wkb != NULL && g_bytes_get_size (wkb) > 0;
      }
  return samples;
}

static gboolean
assign_role (AliSheet *sheet, const char *name, AliRole role, GError **error)
{
  g_autofree char *wanted = name != NULL ? g_utf8_casefold (name, -1) : NULL;

  for (guint i = 0; name != NULL && i < sheet->columns->len; i++)
    {
      g_autofree char *folded = g_utf8_casefold (ali_sheet_column (sheet, i)->name, -1);

      if (g_str_equal (folded, wanted) && ali_sheet_column (sheet, i)->role == ALI_ROLE_FIELD)
        {
          ali_sheet_column (sheet, i)->role = role;
          return TRUE;
        }
    }
  return name == NULL || ali_fail (error, ALI_ERROR_AMBIGUOUS, _ ("There is no column called “%s”."), name);
}

static gboolean
fail_for_choice (const AliSheet *sheet, const GArray *candidates, GError **error)
{
  g_autoptr (GString) names = g_string_new (NULL);

  for (guint i = 0; i < candidates->len; i++)
    g_string_append_printf (names, "%s“%s”", i > 0 ? ", " : "",
                            ali_sheet_column (sheet, g_array_index (candidates, guint, i))->name);
  return ali_fail (error, ALI_ERROR_AMBIGUOUS, _ ("Several columns could be the position: %s. Choose which."),
                   names->str);
}

/* Lists the columns of one rank, those of X first, and returns how many of them there are. */
static guint
list_candidates (const AliSheet *sheet, const Sample *samples, guint rank, GArray *candidates)
{
  guint n_eastern = 0;

  g_array_set_size (candidates, 0);
  for (AliRole axis = ALI_ROLE_X; axis <= ALI_ROLE_Y; axis++)
    {
      n_eastern = candidates->len;
      for (guint i = 0; i < sheet->columns->len; i++)
        if ((samples[i].n_numbers > 0 || samples[i].n_filled == 0) &&
            has_usual_name (ali_sheet_column (sheet, i)->name, rank, axis))
          g_array_append_val (candidates, i);
    }
  return n_eastern;
}

static gboolean
guess_roles (AliSheet *sheet, const Sample *samples, GError **error)
{
  g_autoptr (GArray) candidates = g_array_new (FALSE, FALSE, sizeof (guint));

  for (guint i = 0; i < sheet->columns->len; i++)
    if (2 * samples[i].n_geometries > samples[i].n_filled ||
        (samples[i].n_filled == 0 && g_ascii_strcasecmp (ali_sheet_column (sheet, i)->name, "WKT") == 0))
      g_array_append_val (candidates, i);
  for (guint i = 0; i < candidates->len; i++)
    {
      guint index = g_array_index (candidates, guint, i);

      if (samples[index].n_filled > 0 && g_ascii_strcasecmp (ali_sheet_column (sheet, index)->name, "WKT") == 0)
        return assign_role (sheet, "WKT", ALI_ROLE_WKT, error);
    }
  if (candidates->len == 1)
    ali_sheet_column (sheet, g_array_index (candidates, guint, 0))->role = ALI_ROLE_WKT;
  if (candidates->len > 0)
    return candidates->len == 1 || fail_for_choice (sheet, candidates, error);
  for (guint rank = 0; rank < G_N_ELEMENTS (usual_names); rank++)
    {
      guint n_eastern = list_candidates (sheet, samples, rank, candidates);

      if (n_eastern == 0 || n_eastern == candidates->len)
        continue;
      if (candidates->len > 2)
        return fail_for_choice (sheet, candidates, error);
      if (g_array_index (candidates, guint, 0) == g_array_index (candidates, guint, 1))
        continue;
      ali_sheet_column (sheet, g_array_index (candidates, guint, 0))->role = ALI_ROLE_X;
      ali_sheet_column (sheet, g_array_index (candidates, guint, 1))->role = ALI_ROLE_Y;
      break;
    }
  return TRUE;
}

static gboolean
holds_degrees (const AliSheet *sheet, const Sample *samples, AliRole axis)
{
  int index = ali_sheet_find_role (sheet, axis);

  return index >= 0 && 2 * samples[index].n_angles >= samples[index].n_numbers &&
         (samples[index].n_degree_signs > 0 || is_named_geographic (ali_sheet_column (sheet, index)->name, axis));
}

gboolean
ali_sheet_find_position (AliSheet *sheet, const char *text, const AliSheetOptions *options, GError **error)
{
  g_autofree Sample *samples = take_samples (sheet, text);
  int wkt;

  if ((options->x == NULL) != (options->y == NULL) ||
      (options->x != NULL) + (options->wkt != NULL) + options->is_tabular > 1)
    return ali_fail (error, ALI_ERROR_AMBIGUOUS, _ ("A position is a column each for X and Y, or one of WKT."));
  if (!assign_role (sheet, options->x, ALI_ROLE_X, error) || !assign_role (sheet, options->y, ALI_ROLE_Y, error) ||
      !assign_role (sheet, options->wkt, ALI_ROLE_WKT, error) ||
      (options->x == NULL && options->wkt == NULL && !options->is_tabular && !guess_roles (sheet, samples, error)))
    return FALSE;
  wkt = ali_sheet_find_role (sheet, ALI_ROLE_WKT);
  if (wkt >= 0 && samples[wkt].n_filled > 0 && samples[wkt].n_geometries == 0)
    {
      ali_sheet_column (sheet, wkt)->role = ALI_ROLE_FIELD;
      return ali_fail (error, ALI_ERROR_AMBIGUOUS, _ ("“%s” holds no WKT. For coordinates, choose both X and Y."),
                       options->wkt);
    }
  sheet->is_geographic = holds_degrees (sheet, samples, ALI_ROLE_X) && holds_degrees (sheet, samples, ALI_ROLE_Y);
  return TRUE;
}
