#include "geo/ali-shape-type.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "geo/ali-wkb-private.h"

gboolean
ali_shape_type_parse (const char *name, AliShapeType *type, GError **error)
{
  static const char *const endings[] = { "", "Z", "M", "ZM" };
  g_autoptr (GString) upper = g_string_ascii_up (g_string_new (name));

  if (strstr (upper->str, "STRING") == NULL)
    g_string_replace (upper, "LINE", "LINESTRING", 1);
  for (AliShapeKind kind = ALI_SHAPE_ANY; kind <= ALI_SHAPE_MULTI_SURFACE; kind++)
    for (guint ordinates = 0; ordinates < G_N_ELEMENTS (endings); ordinates++)
      {
        g_autofree char *spelled =
            g_strconcat (kind == ALI_SHAPE_ANY ? "GEOMETRY" : ali_wkb_type (kind)->name, endings[ordinates], NULL);

        *type = (AliShapeType){ kind, ordinates };
        if (g_str_equal (upper->str, spelled))
          return TRUE;
      }
  return ali_fail (error, ALI_ERROR_INVALID,
                   _ ("“%s” is not a geometry type. Use one such as point, line, multipolygon or polygonz."), name);
}

AliShapeKind
ali_family_get_multi_kind (AliFamily family)
{
  return ALI_SHAPE_MULTI_POINT + family;
}

static gboolean
has_enough_corners (const AliShape *ring)
{
  guint n_edges = 0;

  for (guint i = 1; i < ring->coords->len; i++)
    n_edges += !ali_point_equal (ali_coord_nth (ring->coords, i - 1)->at, ali_coord_nth (ring->coords, i)->at);
  return n_edges >= (ring->kind == ALI_SHAPE_ARCS ? 2 : 3);
}

static gboolean
check_part (const AliShape *part, gboolean is_ring, GError **error)
{
  for (guint i = 0; part->parts != NULL && i < part->parts->len; i++)
    if (!check_part (
            ali_shape_nth (part->parts, i),
            ali_shape_kind_get_family (part->kind) == ALI_FAMILY_AREAS && !ali_shape_kind_is_multi (part->kind), error))
      return FALSE;
  if (part->coords == NULL || part->coords->len == 0)
    return TRUE;
  for (guint i = 0; i < part->coords->len; i++)
    if (!ali_point_is_finite (ali_coord_nth (part->coords, i)->at))
      return ali_fail (error, ALI_ERROR_REFUSED, _ ("A vertex lies outside the layer’s coordinate system."));
  if (is_ring && (!ali_shape_is_closed (part) || !has_enough_corners (part)))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A ring needs three corners, and has to end where it began."));
  if (part->kind != ALI_SHAPE_POINT && ali_box_size (ali_shape_get_box (part)) == 0)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("A line needs two different vertices."));
  return TRUE;
}

gboolean
ali_shape_check (const AliShape *shape, GError **error)
{
  if (ali_shape_is_empty (shape))
    return ali_fail (error, ALI_ERROR_INVALID, _ ("The geometry is empty."));
  return check_part (shape, FALSE, error);
}

static gboolean
check_family (const AliShape *shape, const AliShapeType *type, GError **error)
{
  const char *const refusals[] = { _ ("The layer holds only points."), _ ("The layer holds only lines."),
                                   _ ("The layer holds only polygons.") };
  AliFamily family = ali_shape_kind_get_family (type->kind);

  if (type->is_tabular)
    return ali_fail (error, ALI_ERROR_REFUSED, _ ("The layer is a table without geometry."));
  return family == ALI_FAMILY_MIXED || ali_shape_get_family (shape) == family ||
         ali_fail (error, ALI_ERROR_REFUSED, "%s", refusals[family]);
}

/* The kind for these members, which are of the type's family. */
static AliShapeKind
choose_kind (const AliShape *members, const AliShapeType *type)
{
  AliFamily family = ali_shape_get_family (members);
  AliShapeKind first = ali_shape_nth (members->parts, 0)->kind;
  gboolean curved = ali_shape_kind_is_curved (type->kind);

  if (type->kind != ALI_SHAPE_ANY &&
      (ali_shape_kind_is_multi (type->kind) || members->parts->len == 1 || !type->any_count))
    return type->kind;
  if (members->parts->len == 1)
    return first;
  for (guint i = 0; i < members->parts->len; i++)
    curved |= ali_shape_kind_is_curved (ali_shape_nth (members->parts, i)->kind);
  if (curved && family != ALI_FAMILY_MIXED)
    return family == ALI_FAMILY_LINES ? ALI_SHAPE_MULTI_CURVE : ALI_SHAPE_MULTI_SURFACE;
  return ali_family_get_multi_kind (family);
}

static AliShape *
take_single (AliShape *members, AliShapeKind kind, GError **error)
{
  g_autoptr (AliShape) member = NULL;

  if (members->parts->len > 1)
    return ali_fail_null (error, ALI_ERROR_REFUSED,
                          _ ("That would give a feature of %u parts, and the layer holds only single ones."),
                          members->parts->len);
  member = g_ptr_array_steal_index (members->parts, 0);
  if (kind == ALI_SHAPE_COMPOUND_CURVE && member->kind != kind)
    return ali_shape_wrap (kind, g_steal_pointer (&member));
  if (kind == ALI_SHAPE_CURVE_POLYGON)
    member->kind = kind;
  return member->kind == kind
             ? g_steal_pointer (&member)
             : ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The layer holds only geometries of the type %s."),
                              ali_wkb_type (kind)->name);
}

AliShape *
ali_shape_conform (const AliShape *shape, const AliShapeType *type, AliExtras *lost, GError **error)
{
  gboolean is_open = type->kind == ALI_SHAPE_ANY;
  gboolean takes_arcs = !(type->barred & ALI_EXTRA_ARCS) &&
                        (is_open || type->kind == ALI_SHAPE_COLLECTION || ali_shape_kind_is_curved (type->kind));
  g_autoptr (AliShape) straight = takes_arcs ? NULL : ali_shape_straighten (shape),
                       members = ali_shape_new (ALI_SHAPE_COLLECTION);
  AliShape *result;

  if (!ali_shape_check (shape, error) || !check_family (shape, type, error))
    return NULL;
  ali_shape_gather (members, takes_arcs ? shape : straight, ALI_FAMILY_MIXED);
  if (!ali_shape_check (members, error))
    return NULL;
  members->kind = choose_kind (members, type);
  if (shape->kind == type->kind || (is_open && shape->kind != ALI_SHAPE_COLLECTION))
    result = ali_shape_copy (takes_arcs || shape->kind >= ALI_SHAPE_POLYHEDRON ? shape : straight);
  else if (members->kind == ALI_SHAPE_TIN)
    return ali_fail_null (error, ALI_ERROR_REFUSED, _ ("The layer holds only geometries of the type %s."),
                          ali_wkb_type (members->kind)->name);
  else
    result = ali_shape_kind_is_multi (members->kind) ? g_steal_pointer (&members)
                                                     : take_single (members, members->kind, error);
  if (result == NULL)
    return NULL;
  result->ordinates = type->ordinates | (is_open ? shape->ordinates & ~type->barred : 0);
  *lost |= (shape->ordinates & ~result->ordinates) | (!takes_arcs && ali_shape_has_arcs (shape) ? ALI_EXTRA_ARCS : 0);
  return result;
}
