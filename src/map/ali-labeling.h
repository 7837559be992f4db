/* What a vector layer is labelled with, and how. label/ works out where. Main thread only. */

#pragma once

#include "map/ali-settings.h"
#include "map/ali-vector-layer.h"

/* Which polygons get a label. Its middle is inside in every case. */
typedef enum
{
  ALI_LABEL_AREAS_ROOMY,  /* those that it does not dwarf */
  ALI_LABEL_AREAS_INSIDE, /* those that hold all of it */
  ALI_LABEL_AREAS_ALL,
} AliLabelAreas;

typedef enum
{
  ALI_LABEL_LINES_ON,
  ALI_LABEL_LINES_ABOVE,
} AliLabelLines;

/* Lengths are in the pixels of symbols, 96 to the inch. */
typedef struct
{
  gboolean shown;
  char *text;     /* an expression */
  char *priority; /* an expression. The greater number wins, in any layer, and NULL counts as 0. */
  char *font;     /* as Pango spells it, such as "Serif Bold Italic". A size in it is ignored. */
  double size;
  AliColor color, halo_color;
  double halo;        /* its width, or 0 */
  double wrap;        /* how many characters a line should have at most, or 0 for any number */
  double up_to_scale; /* there are no labels when zoomed out beyond 1 to this, unless it is 0 */
  AliLabelAreas areas;
  AliLabelLines lines;
} AliLabeling;

extern const AliSetting ali_labeling_schema[];

void ali_labeling_clear (AliLabeling *self);

const AliLabeling *ali_vector_layer_get_labeling (AliVectorLayer *self);

/* Copies @labeling. Fails, and changes nothing, if a new expression does not suit the layer's fields, which are known
 * before it has loaded. */
gboolean ali_vector_layer_set_labeling (AliVectorLayer *self, const AliLabeling *labeling, GError **error);

/* An expression for the field that most likely names the features. Free with g_free(). */
char *ali_vector_layer_suggest_label (AliVectorLayer *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC (AliLabeling, ali_labeling_clear)
