/* Compresses points with LASzip, into a file that has room for a header before them. One thread at a time. */

#pragma once

#include "io/ali-las-frame.h"

#define ALI_LASZIP_USER "laszip encoded"
constexpr guint ALI_LASZIP_RECORD = 22204;

typedef struct _AliLazEncoder AliLazEncoder;

/* Gives @frame the record that says how they are compressed. After that its size must not change. */
AliLazEncoder *ali_laz_encoder_new (AliLasFrame *frame, const char *path, GError **error);
void ali_laz_encoder_free (AliLazEncoder *self);

gboolean ali_laz_encoder_add (AliLazEncoder *self, const guint8 *records, guint32 count, GError **error);
gboolean ali_laz_encoder_finish (AliLazEncoder *self, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliLazEncoder, ali_laz_encoder_free)
