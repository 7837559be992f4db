/* Keeps the borders that features share identical, vertex for vertex, in an edit's followers. */

#pragma once

#include "edit/ali-edit.h"

/* A feature of one of the layers that an edit reaches. */
typedef struct
{
  AliVectorLayer *layer;
  guint32 row;
} AliMember;

/* The AliMember of each follower's feature whose box holds one of @places. */
GArray *ali_list_followers (AliEdit *edit, const AliCoordSet *places);

/* The same, together with those of @rows, of the edit's own layer, whose box does. NULL stands for all rows. */
GArray *ali_list_sharers (AliEdit *edit, const AliBitset *rows, const AliCoordSet *places);

/* Gives every follower a vertex at each of @places that lies on its border. */
gboolean ali_share_vertices (AliEdit *edit, const AliCoordSet *places, GError **error);

/* Gives @shape the followers' vertices that lie on it. */
void ali_adopt_vertices (AliEdit *edit, AliShape *shape);

/* Fills in its unknown Z and M from the features of the edit's layer and followers that its vertices lie on. */
void ali_adopt_ordinates (AliEdit *edit, AliShape *shape);

/* Makes the followers' lines, and with @rings_too their polygons, run through @fresh where they ran through @old. */
gboolean ali_share_stretch (AliEdit *edit, const GArray *old, const GArray *fresh, gboolean rings_too, GError **error);

/* Gives both shapes a vertex wherever they meet, and returns those places. */
AliCoordSet *ali_node_together (AliShape *a, AliShape *b, GError **error);
