/* The result is that of placing every label of the whole plane in order of rank, each at its first free spot. But a
 * label is only decided when it is asked for, and then asks for the better ones that could be in its way. */

#include "label/ali-labeler.h"

#include "label/ali-spots.h"
#include "map/ali-display.h"

/* In ems of the largest font. */
constexpr double TILE_SIZE = 16;
constexpr double KIN_DISTANCE = 20;

/* In pixels. Smaller text has the tiles of this size. */
constexpr double LEAST_EM = 10;

/* In pixels, between two labels. */
constexpr AliPoint GAP = { 3, 1 };

/* A chain of ever better labels, each in the way of the last, could run across the whole map. It ends at the border of
 * a block of this many tiles each way, where one side always goes first. */
constexpr int BLOCK_SIZE = 24;

constexpr guint MANY_TILES = 2000;

enum
{
  UNDECIDED = -2,
  DROPPED = -1,
};

typedef struct
{
  gint64 column, row;
} Address;

typedef struct
{
  guint position; /* of its layer */
  int spot;       /* the one that it has got, or one of the above */
} Verdict;

typedef struct
{
  Address address;
  guint turn; /* of its block */
  AliSpots spots;
  Verdict *verdicts; /* by claim */
  AliBox reach;
} Tile;

typedef struct
{
  Tile *tile;
  const AliClaim *claim;
  Verdict *verdict;
} Rival;

struct _AliLabeler
{
  AliMap *map;
  GHashTable *sources; /* by layer */
  GPtrArray *active;   /* sources, from the top */
  gboolean is_outdated;
  AliCamera camera;
  double em, tile_size;
  AliPoint reach; /* of labels beyond their tiles */
  GHashTable *tiles;
  GArray *rivals; /* a stack */
  AliLabels result;
};

static guint
hash_address (gconstpointer key)
{
  const Address *address = key;

  return (guint) ((guint64) address->column * 7919 + (guint64) address->row);
}

static gboolean
equal_addresses (gconstpointer a, gconstpointer b)
{
  return memcmp (a, b, sizeof (Address)) == 0;
}

static void
free_tile (gpointer data)
{
  Tile *tile = data;

  g_array_unref (tile->spots.claims);
  g_array_unref (tile->spots.spots);
  g_array_unref (tile->spots.poses);
  g_free (tile->verdicts);
  g_free (tile);
}

static void
note_change (AliLabeler *self, AliLayer *layer, const AliChange *change)
{
  AliLabelSource *source = g_hash_table_lookup (self->sources, layer);

  if (source != NULL)
    self->is_outdated |= ali_label_source_follow (source, change);
  /* Another layer may have moved the ground. */
  self->is_outdated |= ali_camera_is_tilted (&self->camera) && ali_change_shows_on_map (change);
}

AliLabeler *
ali_labeler_new (AliMap *map)
{
  AliLabeler *self = g_new0 (AliLabeler, 1);

  self->map = g_object_ref (map);
  self->sources = g_hash_table_new_full (NULL, NULL, NULL, (GDestroyNotify) ali_label_source_free);
  self->active = g_ptr_array_new ();
  self->tiles = g_hash_table_new_full (hash_address, equal_addresses, NULL, free_tile);
  self->rivals = g_array_new (FALSE, FALSE, sizeof (Rival));
  self->result.labels = g_array_new (FALSE, FALSE, sizeof (AliLabel));
  self->result.marks = g_array_new (FALSE, FALSE, sizeof (AliMark));
  g_signal_connect_swapped (map, "layer-changed", G_CALLBACK (note_change), self);
  return self;
}

void
ali_labeler_free (AliLabeler *self)
{
  g_signal_handlers_disconnect_by_data (self->map, self);
  g_array_unref (self->result.labels);
  g_array_unref (self->result.marks);
  g_array_unref (self->rivals);
  g_hash_table_unref (self->tiles);
  g_ptr_array_unref (self->active);
  g_hash_table_unref (self->sources);
  g_object_unref (self->map);
  g_free (self);
}

static gboolean
wants_labels (AliLabeler *self, AliLayer *layer, const AliCamera *camera)
{
  const AliLabeling *labeling = ALI_IS_VECTOR_LAYER (layer) ? ali_vector_layer_get_labeling ((gpointer) layer) : NULL;
  double scale;

  if (labeling == NULL || !labeling->shown || labeling->text == NULL)
    return FALSE;
  scale = ali_map_get_scale_for (self->map, camera);
  return ali_layer_shows_at (layer, scale) &&
         (labeling->up_to_scale == 0 || scale <= labeling->up_to_scale * (1 + 1e-9));
}

static gboolean
is_idle (gpointer layer, gpointer source, gpointer active)
{
  return !g_ptr_array_find (active, source, NULL);
}

static void
choose_sources (AliLabeler *self, const AliCamera *camera)
{
  g_autoptr (GPtrArray) before = self->active;

  self->active = g_ptr_array_new ();
  self->result.lacks_layer = FALSE;
  for (guint i = 0; i < ali_map_count_layers (self->map); i++)
    {
      AliLayer *layer = ali_map_get_layer (self->map, i);
      guint position = self->active->len;

      if (!wants_labels (self, layer, camera))
        continue;
      self->result.lacks_layer |= ali_layer_is_loading (layer);
      if (ali_vector_layer_get_unsaved (ALI_VECTOR_LAYER (layer)) == NULL)
        continue;
      if (!g_hash_table_contains (self->sources, layer))
        g_hash_table_insert (self->sources, layer, ali_label_source_new (self->map, ALI_VECTOR_LAYER (layer)));
      g_ptr_array_add (self->active, g_hash_table_lookup (self->sources, layer));
      self->is_outdated |= position >= before->len || before->pdata[position] != self->active->pdata[position];
    }
  self->is_outdated |= g_hash_table_foreach_remove (self->sources, is_idle, self->active) > 0;
}

static gboolean
shares_plane (const AliCamera *a, const AliCamera *b)
{
  if (ali_camera_is_tilted (a) || ali_camera_is_tilted (b))
    return ali_camera_equal (a, b);
  return a->pixel_size == b->pixel_size && a->scale_factor == b->scale_factor;
}

static void
restart (AliLabeler *self, const AliCamera *camera)
{
  g_hash_table_remove_all (self->tiles);
  self->em = self->reach.x = self->reach.y = 0;
  for (guint i = 0; i < self->active->len; i++)
    {
      AliPoint reach;

      ali_label_source_restart (self->active->pdata[i], camera);
      reach = ali_spots_get_reach (self->active->pdata[i]);
      self->em = MAX (self->em, ali_label_source_get_labeling (self->active->pdata[i])->size);
      self->reach = (AliPoint){ MAX (self->reach.x, reach.x), MAX (self->reach.y, reach.y) };
    }
  self->tile_size = ceil (TILE_SIZE * MAX (self->em, LEAST_EM));
  self->is_outdated = FALSE;
}

static AliBox
widen (AliBox box, AliPoint margin)
{
  return (AliBox){ box.x0 - margin.x, box.y0 - margin.y, box.x1 + margin.x, box.y1 + margin.y };
}

/* The origin is in the middle of a block, since it is in the middle of a map of the world. */
static guint
get_parity (gint64 index)
{
  return (guint64) (gint64) floor ((double) index / BLOCK_SIZE + 0.5) & 1;
}

static Tile *
get_tile (AliLabeler *self, Address address)
{
  Tile *tile = g_hash_table_lookup (self->tiles, &address);
  AliPoint corner = { (double) address.column * self->tile_size, (double) address.row * self->tile_size };
  AliBox box = { corner.x, corner.y, corner.x + self->tile_size, corner.y + self->tile_size };
  guint position = 0;

  if (tile != NULL)
    return tile;
  tile = g_new (Tile, 1);
  *tile = (Tile){ address,
                  get_parity (address.column) + 2 * get_parity (address.row),
                  { box, widen (box, self->reach), g_array_new (FALSE, FALSE, sizeof (AliClaim)),
                    g_array_new (FALSE, FALSE, sizeof (AliSpot)), g_array_new (FALSE, FALSE, sizeof (AliPose)) },
                  .reach = ALI_BOX_EMPTY };
  for (guint i = 0; i < self->active->len; i++)
    ali_spots_gather (&tile->spots, self->active->pdata[i]);
  tile->verdicts = g_new (Verdict, tile->spots.claims->len);
  for (guint i = 0; i < tile->spots.claims->len; i++)
    {
      const AliClaim *claim = &g_array_index (tile->spots.claims, AliClaim, i);

      while (self->active->pdata[position] != claim->source)
        position++;
      tile->verdicts[i] = (Verdict){ position, UNDECIDED };
      tile->reach = ali_box_union (tile->reach, claim->reach);
    }
  g_hash_table_insert (self->tiles, &tile->address, tile);
  return tile;
}

/* The first and the last of the tiles whose labels can touch @box. */
static void
find_tiles (const AliLabeler *self, AliBox box, Address *first, Address *last)
{
  box = widen (box, self->reach);
  *first = (Address){ (gint64) floor (box.x0 / self->tile_size), (gint64) floor (box.y0 / self->tile_size) };
  *last = (Address){ (gint64) floor (box.x1 / self->tile_size), (gint64) floor (box.y1 / self->tile_size) };
}

static Rival
get_rival (Tile *tile, guint index)
{
  return (Rival){ tile, &g_array_index (tile->spots.claims, AliClaim, index), &tile->verdicts[index] };
}

static const AliSpot *
get_spot (const Rival *self, int number)
{
  return &g_array_index (self->tile->spots.spots, AliSpot, self->claim->first_spot + number);
}

/* Rows in order often lie in a line, which would make a long chain. */
static guint32
shuffle (guint32 row)
{
  row = (row ^ row >> 15) * 0x9e3779b1U;
  return (row ^ row >> 13) * 0x85ebca6bU;
}

static gboolean
outranks (const Rival *a, const Rival *b)
{
  if (a->tile->turn != b->tile->turn)
    return a->tile->turn < b->tile->turn;
  if (a->claim->priority != b->claim->priority)
    return a->claim->priority > b->claim->priority;
  if (a->verdict->position != b->verdict->position)
    return a->verdict->position < b->verdict->position;
  if (a->claim->size != b->claim->size)
    return a->claim->size > b->claim->size;
  if (a->claim->row != b->claim->row)
    return shuffle (a->claim->row) < shuffle (b->claim->row);
  return a->tile == b->tile ? a->claim < b->claim : memcmp (&a->tile->address, &b->tile->address, sizeof (Address)) < 0;
}

static guint
count_parts (const AliSpot *spot)
{
  return spot->radius > 0 ? spot->block->lines[0]->n_glyphs : 1;
}

static AliBox
get_part (const Tile *tile, const AliSpot *spot, guint index)
{
  if (spot->radius == 0)
    return spot->box;
  return ali_box_around (g_array_index (tile->spots.poses, AliPose, spot->first_pose + index).center, spot->radius);
}

static gboolean
touches (const Tile *tile, const AliSpot *spot, AliBox box)
{
  for (guint i = 0; ali_box_intersects (spot->box, box) && i < count_parts (spot); i++)
    if (ali_box_intersects (get_part (tile, spot, i), box))
      return TRUE;
  return FALSE;
}

static gboolean
are_kin (const AliClaim *a, const AliClaim *b)
{
  return a->kin != NULL && a->kin == b->kin;
}

static int decide (AliLabeler *self, Rival own);

/* Whether @other, which outranks @own, keeps it from @spot. */
static gboolean
blocks (AliLabeler *self, Rival other, const Rival *own, const AliSpot *spot)
{
  gboolean is_kin = are_kin (other.claim, own->claim);
  AliBox room = is_kin ? ali_box_grow (spot->box, KIN_DISTANCE * self->em) : widen (spot->box, GAP);
  const AliSpot *taken;

  if (!ali_box_intersects (other.claim->reach, room) || decide (self, other) == DROPPED)
    return FALSE;
  taken = get_spot (&other, other.verdict->spot);
  if (is_kin && ali_point_distance (ali_box_center (taken->box), ali_box_center (spot->box)) <
                    KIN_DISTANCE * self->em + spot->block->width / 2)
    return TRUE;
  for (guint i = 0; ali_box_intersects (taken->box, room) && i < count_parts (taken); i++)
    if (touches (own->tile, spot, widen (get_part (other.tile, taken, i), GAP)))
      return TRUE;
  return touches (own->tile, spot, other.claim->marker);
}

/* Pushes the claims that could matter to @own. */
static void
list_rivals (AliLabeler *self, const Rival *own)
{
  AliBox near = widen (own->claim->reach, GAP);
  AliBox far = own->claim->kin != NULL ? ali_box_grow (near, KIN_DISTANCE * self->em) : near;
  Address first, last;

  find_tiles (self, far, &first, &last);
  for (gint64 row = first.row; row <= last.row; row++)
    for (gint64 column = first.column; column <= last.column; column++)
      {
        Tile *tile = get_tile (self, (Address){ column, row });

        for (guint i = 0; ali_box_intersects (tile->reach, far) && i < tile->spots.claims->len; i++)
          {
            Rival other = get_rival (tile, i);

            if (other.claim != own->claim &&
                ali_box_intersects (other.claim->reach, are_kin (other.claim, own->claim) ? far : near))
              g_array_append_val (self->rivals, other);
          }
      }
}

/* Its rivals are those from @first on. */
static gboolean
is_free (AliLabeler *self, const Rival *own, const AliSpot *spot, guint first, gboolean spares_markers)
{
  for (guint i = first; spares_markers && i < self->rivals->len; i++)
    if (touches (own->tile, spot, g_array_index (self->rivals, Rival, i).claim->marker))
      return FALSE;
  for (guint i = first; i < self->rivals->len; i++)
    {
      Rival other = g_array_index (self->rivals, Rival, i);

      if (outranks (&other, own) && blocks (self, other, own, spot))
        return FALSE;
    }
  return TRUE;
}

/* It covers the marker of a lesser label only if it has no other place. */
static int
decide (AliLabeler *self, Rival own)
{
  guint first = self->rivals->len;
  int found = DROPPED;

  if (own.verdict->spot != UNDECIDED)
    return own.verdict->spot;
  list_rivals (self, &own);
  for (int round = 0; round < 2; round++)
    for (int i = 0; found == DROPPED && i < (int) own.claim->n_spots; i++)
      if (is_free (self, &own, get_spot (&own, i), first, round == 0))
        found = i;
  g_array_set_size (self->rivals, first);
  return own.verdict->spot = found;
}

/* From the plane to the camera's pixels. */
static AliAffine
get_placement (const AliCamera *camera)
{
  double scale = camera->scale_factor, unit = camera->pixel_size * scale;
  AliAffine placement = { .x_axis = { scale, 0 }, .y_axis = { 0, scale } };

  if (!ali_camera_is_tilted (camera))
    {
      placement.from = (AliPoint){ camera->center.x / unit, -camera->center.y / unit };
      placement.to = (AliPoint){ camera->width / 2.0, camera->height / 2.0 };
    }
  return placement;
}

/* Each line starts on a whole pixel, which keeps it crisp. */
static void
mark_level (AliLabels *result, const AliSpot *spot, const AliAffine *placement)
{
  AliBox box = ali_text_block_get_box (spot->block, ali_box_center (spot->box), 0);

  for (guint i = 0; i < spot->block->n_lines; i++)
    {
      const AliTextLine *line = spot->block->lines[i];
      AliPoint start = ali_affine_apply (
          placement, (AliPoint){ box.x0 + spot->align * (spot->block->width - line->width), box.y0 + line->above });

      /* Not a half, which round coordinates would hit, and then go either way. */
      start = (AliPoint){ floor (start.x + 0.4993), floor (start.y + 0.4993) };
      for (const AliGlyph *glyph = line->glyphs; glyph < line->glyphs + line->n_glyphs; glyph++)
        {
          AliMark mark = { glyph,
                           line,
                           { start.x + glyph->x * result->scale, start.y + glyph->y * result->scale },
                           { 1, 0 },
                           glyph->index };

          g_array_append_val (result->marks, mark);
        }
      box.y0 += line->above + line->below;
    }
}

/* A space gets a halo too, or else the line beneath it would look like a hyphen. */
static void
mark_curved (AliLabels *result, const Tile *tile, const AliSpot *spot, const AliAffine *placement)
{
  const AliTextLine *line = spot->block->lines[0];

  for (guint i = 0; i < line->n_glyphs; i++)
    {
      const AliGlyph *glyph = &line->glyphs[i];
      AliPose pose = g_array_index (tile->spots.poses, AliPose, spot->first_pose + i);
      AliAffine turn = { { glyph->pivot, (line->below - line->above) / 2 },
                         pose.center,
                         pose.direction,
                         { -pose.direction.y, pose.direction.x } };
      AliMark mark = { glyph, line,
                       ali_affine_apply (placement, ali_affine_apply (&turn, (AliPoint){ glyph->x, glyph->y })),
                       pose.direction, glyph->filler };

      g_array_append_val (result->marks, mark);
    }
}

static void
report_tile (AliLabeler *self, Tile *tile, AliBox wanted, const AliAffine *placement)
{
  AliLabels *result = &self->result;

  for (guint i = 0; i < tile->spots.claims->len; i++)
    {
      Rival own = get_rival (tile, i);
      const AliSpot *spot;
      AliLabel label;

      if (!ali_box_intersects (own.claim->reach, wanted) || decide (self, own) == DROPPED)
        continue;
      spot = get_spot (&own, own.verdict->spot);
      if (!ali_box_intersects (spot->box, wanted))
        continue;
      label = (AliLabel){ ali_label_source_get_layer (own.claim->source),
                          own.claim->row,
                          spot->block->text,
                          ali_label_source_get_labeling (own.claim->source),
                          ali_affine_apply_box (placement, spot->box),
                          spot->radius > 0,
                          result->marks->len };
      if (label.is_curved)
        mark_curved (result, tile, spot, placement);
      else
        mark_level (result, spot, placement);
      label.n_marks = result->marks->len - label.first_mark;
      g_array_append_val (result->labels, label);
    }
}

const AliLabels *
ali_labeler_place (AliLabeler *self, const AliCamera *camera, AliBox pixels, gint64 deadline)
{
  AliAffine placement = get_placement (camera), back = ali_affine_invert (&placement);
  AliLabels *result = &self->result;
  Address first, last;
  AliBox wanted;
  guint n_known;

  g_array_set_size (result->labels, 0);
  g_array_set_size (result->marks, 0);
  result->scale = camera->scale_factor;
  choose_sources (self, camera);
  if (self->is_outdated || !shares_plane (camera, &self->camera) ||
      (g_hash_table_size (self->tiles) > MANY_TILES && !result->is_hurried))
    restart (self, camera);
  result->is_hurried = FALSE;
  self->camera = *camera;
  /* Ink may stray a little from a label's box. */
  wanted = ali_box_grow (ali_affine_apply_box (&back, pixels), self->em / 2);
  if (self->active->len == 0 || !ali_box_contains (ali_box_around ((AliPoint){ 0 }, 1e15), wanted))
    return result;
  n_known = g_hash_table_size (self->tiles);
  find_tiles (self, wanted, &first, &last);
  for (gint64 row = first.row; row <= last.row && !result->is_hurried; row++)
    for (gint64 column = first.column; column <= last.column && !result->is_hurried; column++)
      {
        /* Every call gets further. */
        result->is_hurried = g_hash_table_size (self->tiles) > n_known && g_get_monotonic_time () > deadline;
        if (!result->is_hurried)
          report_tile (self, get_tile (self, (Address){ column, row }), wanted, &placement);
      }
  return result;
}
