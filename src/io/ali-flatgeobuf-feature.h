/* One feature of a FlatGeobuf file, as its feature.fbs and header.fbs define it. On a worker. */

#pragma once

#include "io/ali-flatbuffer.h"
#include "io/ali-rewrite.h"

extern const AliFlatSchema ali_flatgeobuf_column_schema;

enum
{
  ALI_FGB_COLUMN_NAME,
  ALI_FGB_COLUMN_TYPE
};

typedef struct
{
  const AliRewrite *rewrite;
  GByteArray *old_types, *new_types; /* of the columns */
  AliExtras ordinates;
} AliFlatgeobufLayout;

/* The column type for a new field. It stays valid. */
const guint8 *ali_flatgeobuf_choose_type (AliFieldType type);

/* An AliSplicer's edit(). */
gboolean ali_flatgeobuf_edit_feature (const AliFlatgeobufLayout *layout, guint32 row, AliSpan old, GString *record,
                                      GError **error);
