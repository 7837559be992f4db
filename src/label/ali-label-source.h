/* Finds the features of one layer that are worth a label in some part of the plane.
 *
 * The plane is the map in the pixels of symbols, with y running down. It does not move when a flat view is panned. In a
 * tilted view it is the screen. */

#pragma once

#include "label/ali-typesetter.h"
#include "map/ali-labeling.h"
#include "map/ali-map.h"

/* A feature on the plane. */
typedef struct
{
  guint32 row;
  float priority;
  AliBox box;

  /* These are filled in when they are first needed. */
  char *text;
  AliOutline *outline;
  GArray *anchors, *searched; /* for ali-area-spots.c */
} AliSeed;

typedef struct _AliLabelSource AliLabelSource;

/* Its layer has to have loaded. */
AliLabelSource *ali_label_source_new (AliMap *map, AliVectorLayer *layer);
void ali_label_source_free (AliLabelSource *self);

/* Takes note of a change to the layer, and returns whether labels may differ now. */
gboolean ali_label_source_follow (AliLabelSource *self, const AliChange *change);

/* Takes in the changes, and begins a new plane. Seeds and texts are valid until the next call. */
void ali_label_source_restart (AliLabelSource *self, const AliCamera *camera);

AliVectorLayer *ali_label_source_get_layer (const AliLabelSource *self);
const AliLabeling *ali_label_source_get_labeling (const AliLabelSource *self);

/* Appends to @seeds those that touch @box, thinned out where there are far more than could be labelled. */
void ali_label_source_find (AliLabelSource *self, AliBox box, GPtrArray *seeds);

/* An empty array that lasts as long as the seeds. */
GArray *ali_label_source_lend_array (AliLabelSource *self, guint element_size);

/* On the plane, and without detail finer than a pixel or so. */
const AliOutline *ali_label_source_get_outline (AliLabelSource *self, AliSeed *seed);

/* As ali_typesetter_set(). */
const AliTextBlock *ali_label_source_set_text (AliLabelSource *self, AliSeed *seed, guint n_lines);

/* How many lines the settings ask for. */
guint ali_label_source_count_lines (AliLabelSource *self, AliSeed *seed);

/* How far the symbol of a point or a line reaches from it. */
double ali_label_source_get_clearance (AliLabelSource *self, const AliSeed *seed, gboolean is_line);
double ali_label_source_get_greatest_clearance (const AliLabelSource *self);
