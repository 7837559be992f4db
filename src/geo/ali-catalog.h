/* What PROJ's database says about coordinate systems and the ways between them. Any thread, but the calls are slow and
 * wait for each other, so the window makes them on a worker. They never hold up a transform. */

#pragma once

#include "geo/ali-crs.h"

typedef struct
{
  char *definition; /* for ali_crs_new() */
  char *code, *name;
  char *area, *unit; /* these and the code may be NULL */
} AliCrsInfo;

/* The part of the world that is in view. */
typedef struct
{
  AliPoint center; /* longitude and latitude; not finite if unknown */
  double span;     /* in degrees */
} AliWhereabouts;

/* Of a view in @crs, which may be NULL. */
AliWhereabouts ali_whereabouts_of (const AliCrs *crs, AliBox view);

/* An array of AliCrsInfo that owns them. */
GPtrArray *ali_crs_infos_new (void);

/* These add to such an array the systems that it lacks. The first passes over a definition that is of none. */
void ali_catalog_describe (GPtrArray *infos, const char *definition);

/* At most @limit that have each word of @text in their code, name or area; the likeliest first. If @text is itself
 * a definition, that leads. */
void ali_catalog_search (GPtrArray *infos, const char *text, AliWhereabouts where, guint limit);

/* Those that are made for the place and the size of a view, and those for the world. */
void ali_catalog_suggest_local (GPtrArray *infos, AliWhereabouts where);
void ali_catalog_suggest_global (GPtrArray *infos);

/* How well PROJ gets from one datum to another. */
typedef struct
{
  gboolean is_ballpark;     /* it knows no shift, and makes none */
  double accuracy;          /* in metres, or negative if unknown */
  const char *missing_grid; /* interned: the file that would do better, or NULL */
  double grid_accuracy;
} AliShift;

/* At @place, which is in the coordinates of @source. */
AliShift ali_catalog_find_shift (const AliCrs *source, const AliCrs *target, AliPoint place);

/* For the user, or NULL unless the shift is rough. Free with g_free(). */
char *ali_shift_describe (const AliShift *self);
