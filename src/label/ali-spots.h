/* The places where the labels of one tile of the plane could go. A label belongs to the tile that has its anchor. */

#pragma once

#include "label/ali-label-source.h"

/* Where the middle of a glyph's cluster is on a curve, and which way the text runs there. */
typedef struct
{
  AliPoint center, direction;
} AliPose;

typedef struct
{
  AliBox box; /* around the text and its halo */
  const AliTextBlock *block;
  float align;        /* of its lines: 0 for left, and 1 for right */
  float radius;       /* of the square around each pose, or 0 if the text is level */
  guint32 first_pose; /* there is one for each glyph */
} AliSpot;

/* A label that wants one of its spots, of which the first is the best. */
typedef struct
{
  AliLabelSource *source;
  guint32 row;
  float priority, size; /* the greater wins */
  gconstpointer kin;    /* labels that share this keep well apart, unless it is NULL */
  AliBox marker;        /* empty unless it names a point */
  AliBox reach;         /* around its spots and marker */
  guint32 first_spot, n_spots;
} AliClaim;

typedef struct
{
  AliBox box;   /* without its right and lower edges */
  AliBox limit; /* that its labels stay within */
  GArray *claims, *spots, *poses;
} AliSpots;

static inline gboolean
ali_spots_own (const AliSpots *self, AliPoint anchor)
{
  return anchor.x >= self->box.x0 && anchor.x < self->box.x1 && anchor.y >= self->box.y0 && anchor.y < self->box.y1;
}

/* How far a layer's labels may reach from their anchors. Those that need more are dropped. */
AliPoint ali_spots_get_reach (AliLabelSource *source);

/* Adds the claims of one layer. */
void ali_spots_gather (AliSpots *self, AliLabelSource *source);

/* The rest is for the files that do so. A claim is begun, given spots, and ended. It is dropped if it has none. */
AliClaim ali_spots_begin (const AliSpots *self, AliLabelSource *source, const AliSeed *seed, double size);
void ali_spots_add (AliSpots *self, AliClaim *claim, AliSpot spot);
void ali_spots_end (AliSpots *self, const AliClaim *claim);

static inline AliBox
ali_text_block_get_box (const AliTextBlock *self, AliPoint center, double margin)
{
  return ali_box_grow ((AliBox) { center.x - self->width / 2, center.y - self->height / 2, center.x + self->width / 2,
                                  center.y + self->height / 2 },
                       margin);
}

void ali_spots_add_area (AliSpots *self, AliLabelSource *source, AliSeed *seed);

/* @seeds are lines, near the tile or in it, with the best first. */
void ali_spots_add_lines (AliSpots *self, AliLabelSource *source, const GPtrArray *seeds);
