#include "app/ali-typed.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"

/* Reads the numbers before and after the first of @separators. One that is left out is NAN. */
static gboolean
read_pair (const char *text, const char *separators, AliPoint *pair)
{
  g_autofree char *copy = g_strstrip (g_strdup (text));
  g_auto (GStrv) parts = g_strsplit_set (copy, separators, 2);
  double numbers[2] = { NAN, NAN };

  for (guint i = 0; i < 2 && parts[i] != NULL; i++)
    if (g_strstrip (parts[i])[0] != '\0' && !ali_number_parse (parts[i], &numbers[i]))
      return FALSE;
  *pair = (AliPoint){ numbers[0], numbers[1] };
  return TRUE;
}

gboolean
ali_typed_resolve (const char *text, const AliPlane *plane, AliPoint pointed, AliPoint *result, GError **error)
{
  gboolean is_pair = text[0] == '#' || text[0] == '@';
  AliPoint pair, origin, step;

  if (!read_pair (text + is_pair,
                  !is_pair                     ? "<"
                  : strchr (text, ',') != NULL ? ","
                                               : " ",
                  &pair) ||
      (is_pair && !ali_point_is_finite (pair)) || (isnan (pair.x) && isnan (pair.y)))
    return ali_fail (
        error, ALI_ERROR_INVALID,
        _ ("Type a length such as 12.5, a length and bearing such as 12.5<90, a step such as @3,4, or a place such as #100,200."));
  if (text[0] == '#')
    {
      *result = pair;
      return TRUE;
    }
  if (!ali_point_is_finite (plane->origin))
    return ali_fail (error, ALI_ERROR_INVALID,
                     _ ("There is no vertex to start from yet. Click one, or type a place such as #100,200."));
  origin = ali_plane_flatten (plane, plane->origin);
  step =
      ali_point_is_finite (pointed) ? ali_point_minus (ali_plane_flatten (plane, pointed), origin) : (AliPoint){ 0, 0 };
  if (!is_pair && isnan (pair.y))
    pair.y = ali_step_get_bearing (step);
  if (!is_pair && isnan (pair.x))
    pair.x = ali_point_dot (step, ali_step_from_bearing (pair.y, 1));
  *result = ali_plane_restore (plane, ali_point_plus (origin, is_pair ? pair : ali_step_from_bearing (pair.y, pair.x)));
  return TRUE;
}
