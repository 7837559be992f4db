/* The part of the globe that a map's CRS shows, as seen from a layer's. Any thread.
 *
 * It is a rectangle in a frame: longitude and latitude in degrees, on a globe that is turned to suit the projection.
 * Either the meridian at 180° is a seam, or the frame's north pole is the centre of a disc. */

#pragma once

#include "geo/ali-crs.h"

typedef struct _AliDomain AliDomain;

/* In degrees, about a millimetre: how far inside the rectangle its border runs. What is stored along a seam or a pole
 * is thereby on neither side of it by chance. */
constexpr double ALI_DOMAIN_INSET = 1e-8;

/* Places on the border are numbered from 0 to this, where it closes. */
constexpr double ALI_BORDER_LENGTH = 4;

/* NULL if nothing limits the map, or either system is not on a globe. Borrows @target for good. */
AliDomain *ali_domain_new (const AliCrs *source, const AliCrs *target);
void ali_domain_free (AliDomain *self);

/* Whether such a map may end where it is still smooth and hardly magnifies. This is much quicker to tell. */
gboolean ali_domain_may_end_gently (const AliCrs *target);

/* From the source's coordinates to the frame. */
void ali_domain_locate (const AliDomain *self, AliPoint *points, gsize n);

/* From the frame to the source's coordinates, and to the map's. */
AliPoint ali_domain_to_source (const AliDomain *self, AliPoint place);
AliPoint ali_domain_to_map (const AliDomain *self, AliPoint place);

/* How many degrees @place is inside the rectangle; negative outside. */
double ali_domain_get_depth (const AliDomain *self, AliPoint place);

/* Whether the short way between two places crosses a seam. */
gboolean ali_domain_separates (const AliDomain *self, AliPoint a, AliPoint b);

/* The number of the nearest place on the border, and back. */
double ali_domain_find_on_border (const AliDomain *self, AliPoint place);
AliPoint ali_domain_get_border (const AliDomain *self, double number);

/* In degrees of a great circle. */
double ali_angle_between (AliPoint a, AliPoint b);
