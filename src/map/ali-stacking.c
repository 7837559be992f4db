#include "map/ali-stacking.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-placement.h"

/* NULL beyond either end. */
static AliGroup *
get_group_at (AliMap *self, guint position)
{
  return position < ali_map_count_layers (self) ? ali_layer_get_group (ali_map_get_layer (self, position)) : NULL;
}

AliGroup *
ali_map_find_group (AliMap *self, const char *name, GError **error)
{
  for (guint i = 0; i < ali_map_count_layers (self); i++)
    if (get_group_at (self, i) != NULL && g_str_equal (ali_group_get_name (get_group_at (self, i)), name))
      return get_group_at (self, i);
  return ali_fail_null (error, ALI_ERROR_INVALID, _ ("There is no group called “%s”."), name);
}

void
ali_map_place_layer (AliMap *self, AliLayer *layer, guint gap, AliGroup *group)
{
  guint position;

  if (!ali_map_find_position (self, layer, &position))
    return;
  ali_map_move_range (self, (AliLayerRange){ position, position + 1 }, ali_map_fit_gap (self, gap, group));
  ali_layer_set_group (layer, group);
}

void
ali_map_place_group (AliMap *self, AliGroup *group, guint gap)
{
  ali_map_move_range (self, ali_map_get_members (self, group), ali_map_fit_gap (self, gap, NULL));
}

void
ali_map_group_layer (AliMap *self, AliLayer *layer, AliGroup *group)
{
  guint position;

  if (ali_map_find_position (self, layer, &position))
    ali_map_place_layer (self, layer, position, group);
}

void
ali_map_move_layer (AliMap *self, AliLayer *layer, guint position)
{
  AliGroup *own = ali_layer_get_group (layer), *above, *below;
  AliLayerRange members = ali_map_get_members (self, own);
  guint from, gap;

  if (!ali_map_find_position (self, layer, &from) || from == position)
    return;
  gap = MIN (position + (position > from), ali_map_count_layers (self));
  above = get_group_at (self, gap - 1);
  below = get_group_at (self, gap);
  if (above != NULL && above == below)
    ali_map_place_layer (self, layer, gap, above);
  else if (members.end == members.first + 1)
    ali_map_place_group (self, own, gap);
  else
    ali_map_place_layer (self, layer, gap, above == own || below == own ? own : NULL);
}

/* The gap beyond the layer at @position or, if that is in a group, beyond them all. */
static guint
find_gap_beyond (AliMap *self, guint position, gboolean goes_up)
{
  AliLayerRange passed = get_group_at (self, position) != NULL
                             ? ali_map_get_members (self, get_group_at (self, position))
                             : (AliLayerRange){ position, position + 1 };

  return goes_up ? passed.first : passed.end;
}

void
ali_map_shift_layer (AliMap *self, AliLayer *layer, gboolean goes_up)
{
  AliGroup *own = ali_layer_get_group (layer), *theirs;
  guint position, next;

  if (!ali_map_find_position (self, layer, &position))
    return;
  next = goes_up ? position - 1 : position + 1;
  theirs = get_group_at (self, next);
  if (own != NULL && theirs != own)
    ali_layer_set_group (layer, NULL);
  else if (own != NULL)
    ali_map_place_layer (self, layer, goes_up ? next : next + 1, own);
  else if (theirs != NULL && !ali_group_get_collapsed (theirs))
    ali_layer_set_group (layer, theirs);
  else if (next < ali_map_count_layers (self))
    ali_map_place_layer (self, layer, find_gap_beyond (self, next, goes_up), NULL);
}

void
ali_map_shift_group (AliMap *self, AliGroup *group, gboolean goes_up)
{
  AliLayerRange members = ali_map_get_members (self, group);
  guint next = goes_up ? members.first - 1 : members.end;

  if (next < ali_map_count_layers (self))
    ali_map_move_range (self, members, find_gap_beyond (self, next, goes_up));
}

void
ali_map_ungroup (AliMap *self, AliGroup *group)
{
  AliLayerRange members = ali_map_get_members (self, group);

  for (guint i = members.first; i < members.end; i++)
    {
      if (!ali_group_get_visible (group))
        ali_layer_set_visible (ali_map_get_layer (self, i), FALSE);
      ali_layer_set_group (ali_map_get_layer (self, i), NULL);
    }
}

gboolean
ali_map_show_group (AliMap *self, AliGroup *group, GError **error)
{
  AliLayerRange members = ali_map_get_members (self, group);
  AliBox box = ALI_BOX_EMPTY;

  for (guint i = members.first; i < members.end; i++)
    {
      AliLayer *layer = ali_map_get_layer (self, i);

      box = ali_box_union (box, ali_layer_get_bounds (layer, NULL));
    }
  return ali_map_show (self, NULL, box) ||
         ali_fail (error, ALI_ERROR_REFUSED, _ ("“%s” has nothing there that this map can show."),
                   ali_group_get_name (group));
}
