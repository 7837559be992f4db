#include "geo/ali-wkb.h"

#include "geo/ali-wkb-private.h"

constexpr int MAX_DEPTH = 32;

typedef struct
{
  const guint8 *at, *end;
  AliWkbTraits traits;
  AliWkbPathFunc func;
  gpointer data;
} Walk;

static gboolean
take_count (Walk *walk, guint32 *count)
{
  if ((gsize) (walk->end - walk->at) < sizeof *count)
    return FALSE;
  memcpy (count, walk->at, sizeof *count);
  walk->at += sizeof *count;
  return TRUE;
}

static gboolean
take_path (Walk *walk, AliPathKind kind, guint32 code)
{
  gsize stride = ali_wkb_n_ordinates (code) * sizeof (double);
  AliWkbPath path = { .kind = kind, .count = 1, .stride = stride, .code = code };

  if (kind != ALI_PATH_POINT && !take_count (walk, &path.count))
    return FALSE;
  if (path.count * stride > (gsize) (walk->end - walk->at))
    return FALSE;
  path.vertices = walk->at;
  walk->at += path.count * stride;

  /* WKB spells an empty point as NaN. */
  if (path.count == 0 || (kind == ALI_PATH_POINT && isnan (ali_wkb_path_vertex (&path, 0).x)))
    return TRUE;
  walk->traits |= kind == ALI_PATH_POINT ? ALI_WKB_POINTS : kind == ALI_PATH_LINE ? ALI_WKB_LINES : ALI_WKB_AREAS;
  walk->func (&path, walk->data);
  return TRUE;
}

static gboolean
take_geometry (Walk *walk, guint depth)
{
  guint32 code, n_parts;
  const AliWkbType *type;

  if (depth > MAX_DEPTH || walk->at == walk->end || *walk->at++ != ALI_WKB_LITTLE_ENDIAN || !take_count (walk, &code))
    return FALSE;
  type = ali_wkb_type (code);
  if (type == NULL)
    return FALSE;
  if (type->curved)
    walk->traits |= ALI_WKB_CURVES;

  if (type->body == ALI_WKB_BODY_VERTEX || type->body == ALI_WKB_BODY_VERTICES)
    return take_path (walk, type->body == ALI_WKB_BODY_VERTEX ? ALI_PATH_POINT : ALI_PATH_LINE, code);

  if (!take_count (walk, &n_parts))
    return FALSE;
  for (guint32 i = 0; i < n_parts; i++)
    if (type->body == ALI_WKB_BODY_RINGS ? !take_path (walk, i == 0 ? ALI_PATH_SHELL : ALI_PATH_HOLE, code)
                                         : !take_geometry (walk, depth + 1))
      return FALSE;
  return TRUE;
}

AliWkbTraits
ali_wkb_walk (AliWkb wkb, AliWkbPathFunc func, gpointer data)
{
  Walk walk;

  if (wkb.size == 0)
    return 0;
  walk = (Walk){ wkb.data, wkb.data + wkb.size, 0, func, data };
  return take_geometry (&walk, 0) ? walk.traits : walk.traits | ALI_WKB_MALFORMED;
}
