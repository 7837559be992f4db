/* For the files that turn a style of QGIS into ours. */

#pragma once

#include <glib/gi18n.h>

#include "io/ali-qml.h"
#include "map/ali-symbol.h"

typedef struct
{
  AliVectorLayer *layer;
  const AliTable *table;
  GPtrArray *left_out;
} AliQmlReader;

/* What one of its symbols comes to. */
typedef struct
{
  AliSymbol symbol;
  AliColor color;
} AliQmlSymbol;

/* One category, range or rule. */
typedef struct
{
  const AliXml *symbol;
  char *condition; /* under which it applies, given that none before it does; NULL for always */
} AliQmlCase;

/* Notes something as left out, once. */
void ali_qml_leave_out (const AliQmlReader *self, const char *format, ...) G_GNUC_PRINTF (2, 3);

double ali_qml_number (const char *text, double fallback);

/* Returns the opacity, which is 0 if @text is no colour. */
double ali_qml_color (const char *text, AliColor *color);

/* The pixels in one of a unit, or 0 if that lies on the map. */
double ali_qml_measure_unit (const char *unit);

/* @text may be the name of a field or an expression. Free with g_free(). */
char *ali_qml_expression (const AliQmlReader *self, const char *text);

/* One of an element's options, in the old encoding or the new. "" if it has none. */
const char *ali_qml_option (const AliXml *element, const char *name);

/* The element whose children say what is taken from each feature. @name is that of its container. */
const AliXml *ali_qml_get_overrides (const AliXml *element, const char *name);

/* Brings each number into its range. */
void ali_qml_clamp (const AliSetting *schema, gpointer values);

/* Clear the symbol of the result. @element may be NULL, and its opacity is then 0. */
AliQmlSymbol ali_qml_read_symbol (const AliQmlReader *reader, const AliXml *element);

/* Gives the layer one symbol for all @cases, an array of AliQmlCase. */
void ali_qml_apply_symbols (const AliQmlReader *self, const GArray *cases);

/* Gives the layer its colours, and then its symbol. */
gboolean ali_qml_apply_renderer (const AliQmlReader *reader, const AliXml *renderer, GError **error);

void ali_qml_apply_labels (const AliQmlReader *self, const AliXml *style);
