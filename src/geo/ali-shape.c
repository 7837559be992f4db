#include "geo/ali-shape.h"

#include "base/ali-memory.h"
#include "geo/ali-geometry.h"
#include "geo/ali-wkb-private.h"

AliFamily
ali_shape_kind_get_family (AliShapeKind kind)
{
  return kind == ALI_SHAPE_ANY ? ALI_FAMILY_MIXED : ali_wkb_type (kind)->family;
}

gboolean
ali_shape_kind_is_multi (AliShapeKind kind)
{
  return kind != ALI_SHAPE_ANY && ali_wkb_type (kind)->body == ALI_WKB_BODY_PARTS && kind != ALI_SHAPE_COMPOUND_CURVE &&
         kind != ALI_SHAPE_CURVE_POLYGON;
}

gboolean
ali_shape_kind_is_curved (AliShapeKind kind)
{
  return kind != ALI_SHAPE_ANY && ali_wkb_type (kind)->curved;
}

GPtrArray *
ali_shapes_new (void)
{
  return g_ptr_array_new_with_free_func ((GDestroyNotify) ali_shape_free);
}

AliShape *
ali_shape_new (AliShapeKind kind)
{
  AliShape *self = g_new0 (AliShape, 1);

  self->kind = kind;
  if (ali_wkb_type (kind)->body <= ALI_WKB_BODY_VERTICES)
    self->coords = ali_coords_new ();
  else
    self->parts = ali_shapes_new ();
  return self;
}

AliShape *
ali_shape_wrap (AliShapeKind kind, AliShape *part)
{
  AliShape *self = ali_shape_new (kind);

  self->ordinates = part->ordinates;
  g_ptr_array_add (self->parts, part);
  return self;
}

AliShape *
ali_shape_new_simple (AliShapeKind kind, const AliCoord *coords, guint count)
{
  AliShape *path = ali_shape_new (kind == ALI_SHAPE_POLYGON ? ALI_SHAPE_LINE : kind);

  g_array_append_vals (path->coords, coords, count);
  if (kind != ALI_SHAPE_POLYGON)
    return path;
  if (!ali_shape_is_closed (path))
    g_array_append_vals (path->coords, coords, MIN (count, 1));
  return ali_shape_wrap (kind, path);
}

void
ali_shape_free (AliShape *self)
{
  g_clear_pointer (&self->coords, g_array_unref);
  g_clear_pointer (&self->parts, g_ptr_array_unref);
  g_free (self);
}

AliShape *
ali_shape_copy (const AliShape *self)
{
  AliShape *copy = ali_shape_new (self->kind);

  copy->ordinates = self->ordinates;
  if (self->coords != NULL)
    g_array_append_vals (copy->coords, self->coords->data, self->coords->len);
  else
    for (guint i = 0; i < self->parts->len; i++)
      g_ptr_array_add (copy->parts, ali_shape_copy (ali_shape_nth (self->parts, i)));
  return copy;
}

static guint32
take_number (const guint8 **at)
{
  guint32 number;

  memcpy (&number, *at, sizeof number);
  *at += sizeof number;
  return number;
}

/* A @code of 0 is to be read first. A polygon's rings have none of their own. */
static AliShape *
decode (const guint8 **at, guint32 code)
{
  AliShape *self;
  guint32 count;

  if (code == 0)
    {
      (*at)++;
      code = take_number (at);
    }
  self = ali_shape_new (code % 1000);
  self->ordinates = code / 1000;
  count = self->kind == ALI_SHAPE_POINT ? 1 : take_number (at);
  if (self->coords != NULL)
    {
      AliWkbPath path = { ALI_PATH_LINE, *at, count, ali_wkb_n_ordinates (code) * sizeof (double), code };

      g_array_set_size (self->coords,
                        self->kind == ALI_SHAPE_POINT && isnan (ali_wkb_path_vertex (&path, 0).x) ? 0 : count);
      ali_expect_filling (self->coords->data, self->coords->len * sizeof (AliCoord));
      for (guint32 i = 0; i < self->coords->len; i++)
        *ali_coord_nth (self->coords, i) = ali_wkb_path_coord (&path, i);
      *at += count * path.stride;
      return self;
    }
  for (guint32 i = 0; i < count; i++)
    g_ptr_array_add (
        self->parts,
        decode (at, ali_wkb_type (code)->body == ALI_WKB_BODY_RINGS ? self->ordinates * 1000 + ALI_SHAPE_LINE : 0));
  return self;
}

AliShape *
ali_shape_decode (AliWkb wkb)
{
  return wkb.size > 0 ? decode (&wkb.data, 0) : ali_shape_new (ALI_SHAPE_COLLECTION);
}

static void
encode_coords (GString *wkb, const AliCoord *coords, guint count, AliExtras ordinates)
{
  gsize start = wkb->len, stride = ali_wkb_n_ordinates (ordinates * 1000) * sizeof (double);
  char *at = ali_expect_filling (g_string_set_size (wkb, start + count * stride)->str + start, count * stride);

  for (guint i = 0; i < count; i++)
    {
      double z = isinf (coords[i].z) ? 0 : coords[i].z, m = isinf (coords[i].m) ? 0 : coords[i].m;

      at = mempcpy (at, &coords[i].at, sizeof (AliPoint));
      if (ordinates & ALI_EXTRA_Z)
        at = mempcpy (at, &z, sizeof z);
      if (ordinates & ALI_EXTRA_M)
        at = mempcpy (at, &m, sizeof m);
    }
}

static void
encode (GString *wkb, const AliShape *self, AliExtras ordinates, gboolean with_header)
{
  guint32 code = ordinates * 1000 + self->kind, count = self->coords != NULL ? self->coords->len : self->parts->len;

  if (with_header)
    g_string_append_len (g_string_append_c (wkb, ALI_WKB_LITTLE_ENDIAN), (const char *) &code, sizeof code);
  if (self->kind != ALI_SHAPE_POINT)
    g_string_append_len (wkb, (const char *) &count, sizeof count);
  if (self->kind == ALI_SHAPE_POINT && count == 0)
    encode_coords (wkb, &(AliCoord){ { NAN, NAN }, NAN, NAN }, 1, ordinates);
  else if (self->coords != NULL)
    encode_coords (wkb, (const AliCoord *) self->coords->data, count, ordinates);
  else
    for (guint i = 0; i < count; i++)
      encode (wkb, ali_shape_nth (self->parts, i), ordinates, ali_wkb_type (code)->body != ALI_WKB_BODY_RINGS);
}

GBytes *
ali_shape_encode (const AliShape *self)
{
  GString *wkb = g_string_new (NULL);
  gsize size;

  encode (wkb, self, self->ordinates, TRUE);
  size = wkb->len;
  return g_bytes_new_take (g_realloc (g_string_free (wkb, FALSE), size), size);
}

gboolean
ali_shape_is_empty (const AliShape *self)
{
  if (self->coords != NULL)
    return self->coords->len == 0;
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    if (!ali_shape_is_empty (ali_shape_nth (self->parts, i)))
      return FALSE;
  return TRUE;
}

static GPtrArray *
list_within (const AliShape *self, gboolean stop_at_members, GPtrArray *list)
{
  if (self->coords == NULL && (!stop_at_members || ali_shape_kind_is_multi (self->kind)))
    for (guint i = 0; i < self->parts->len; i++)
      list_within (ali_shape_nth (self->parts, i), stop_at_members, list);
  else if (!ali_shape_is_empty (self))
    g_ptr_array_add (list, (gpointer) self);
  return list;
}

GPtrArray *
ali_shape_list_paths (const AliShape *self)
{
  return list_within (self, FALSE, g_ptr_array_new ());
}

GPtrArray *
ali_shape_list_members (const AliShape *self)
{
  return list_within (self, TRUE, g_ptr_array_new ());
}

GArray *
ali_shape_list_coords (const AliShape *self, GArray *coords)
{
  g_autoptr (GPtrArray) paths = ali_shape_list_paths (self);

  for (guint i = 0; i < paths->len; i++)
    g_array_append_vals (coords, ali_shape_nth (paths, i)->coords->data, ali_shape_nth (paths, i)->coords->len);
  return coords;
}

void
ali_shape_gather (AliShape *self, const AliShape *other, AliFamily family)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (other);

  self->ordinates |= other->ordinates;
  for (guint i = 0; i < members->len; i++)
    if (family == ALI_FAMILY_MIXED || ali_shape_kind_get_family (ali_shape_nth (members, i)->kind) == family)
      g_ptr_array_add (self->parts, ali_shape_copy (ali_shape_nth (members, i)));
}

AliFamily
ali_shape_get_family (const AliShape *self)
{
  g_autoptr (GPtrArray) members = ali_shape_list_members (self);
  AliFamily family = members->len > 0 ? ali_shape_kind_get_family (ali_shape_nth (members, 0)->kind) : ALI_FAMILY_MIXED;

  for (guint i = 1; i < members->len; i++)
    if (ali_shape_kind_get_family (ali_shape_nth (members, i)->kind) != family)
      return ALI_FAMILY_MIXED;
  return family;
}

gboolean
ali_shape_has_arcs (const AliShape *self)
{
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    if (ali_shape_has_arcs (ali_shape_nth (self->parts, i)))
      return TRUE;
  return self->kind == ALI_SHAPE_ARCS && !ali_shape_is_empty (self);
}

AliBox
ali_shape_get_box (const AliShape *self)
{
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    box = ali_box_union (box, ali_shape_get_box (ali_shape_nth (self->parts, i)));
  for (guint i = 0; self->coords != NULL && i < self->coords->len; i++)
    ali_box_add (&box, ali_coord_nth (self->coords, i)->at);
  return box;
}

/* GEOS knows no triangles and no surfaces made of faces. Returns whether anything is curved. */
static gboolean
make_plain (AliShape *self)
{
  gboolean curved = ali_shape_kind_is_curved (self->kind);

  if (self->kind >= ALI_SHAPE_POLYHEDRON)
    self->kind = self->kind == ALI_SHAPE_TRIANGLE ? ALI_SHAPE_POLYGON : ALI_SHAPE_MULTI_POLYGON;
  for (guint i = 0; self->parts != NULL && i < self->parts->len; i++)
    curved |= make_plain (ali_shape_nth (self->parts, i));
  return curved;
}

AliShape *
ali_shape_straighten (const AliShape *self)
{
  g_autoptr (AliShape) copy = ali_shape_copy (self);
  g_autoptr (GBytes) curved = make_plain (copy) ? ali_shape_encode (copy) : NULL;
  g_autoptr (GBytes) straight = curved != NULL ? ali_geometry_straighten (ali_wkb_from_bytes (curved)) : NULL;

  if (curved == NULL)
    return g_steal_pointer (&copy);
  return ali_shape_decode (straight != NULL ? ali_wkb_from_bytes (straight) : (AliWkb){ 0 });
}
