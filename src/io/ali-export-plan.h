/* How a layer would go into a format, and what it would lose there. Any thread, while the layer holds still. */

#pragma once

#include "geo/ali-transform.h"
#include "io/ali-format.h"
#include "map/ali-source.h"

typedef struct
{
  const AliColumn *column;
  AliField field; /* as it is written; the name is the plan's own */
  guint decimals; /* that keep each of its real numbers whole, where the format has to be told */
} AliExportField;

typedef struct
{
  AliVectorContent content; /* its present rows are those to write */
  const AliFormat *format;
  AliCrs *crs;
  AliTransform *transform;
  GArray *fields;
  AliShapeType type;        /* that all of the geometries are written as, or any */
  const char *position[2];  /* in a table: the names of the columns for X and Y, or for WKT and NULL */
  const AliColumn *axes[2]; /* whose numbers stand in for X and Y in a row without geometry, or NULL */
  gboolean keeps_ids;

  GPtrArray *losses;  /* sentences on the data that is dropped or cut */
  GPtrArray *changes; /* and on what only takes another form */
} AliExportPlan;

/* @rows and @crs may be NULL for the layer's own. Borrows from @content and @rows. Fails if the format cannot take the
 * layer at all. */
AliExportPlan *ali_export_plan_new (const AliVectorContent *content, const AliFormat *format, const AliBitset *rows,
                                    AliCrs *crs, GError **error);
void ali_export_plan_free (AliExportPlan *self);

/* A row's geometry in the plan's CRS. It is empty if the row has none. */
GBytes *ali_export_plan_get_geometry (const AliExportPlan *self, guint32 row, GError **error);

/* The value of a column of the position. A text is @text's. */
AliValue ali_export_plan_get_position (const AliExportPlan *self, guint32 row, guint index, AliWkb wkb, char **text);

/* What is written for a text that the format cannot take as it is, or else NULL. Free with g_free(). */
char *ali_export_adapt_text (const AliFormat *format, const AliField *field, const char *text);

static inline const AliExportField *
ali_export_plan_field (const AliExportPlan *self, guint index)
{
  return &g_array_index (self->fields, AliExportField, index);
}

/* For the files that make the plan. */
void ali_export_plan_add_fields (AliExportPlan *self);
#define ali_export_plan_tell(list, ...) g_ptr_array_add (list, g_strdup_printf (__VA_ARGS__))

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliExportPlan, ali_export_plan_free)
