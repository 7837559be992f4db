/* The geometry and source id of each row of a vector layer, packed into blocks. One thread may change a store;
 * while none does, any may read it. */

#pragma once

#include "geo/ali-space.h"
#include "geo/ali-wkb.h"

typedef struct _AliGeometryStore AliGeometryStore;

AliGeometryStore *ali_geometry_store_new (void);
void ali_geometry_store_free (AliGeometryStore *self);

/* A store of the blocks that are full so far. They are shared, and safe to read while appending goes on. */
AliGeometryStore *ali_geometry_store_snapshot (const AliGeometryStore *self);

/* Copies @wkb. If that is malformed, adds nothing and returns FALSE. */
gboolean ali_geometry_store_append (AliGeometryStore *self, gint64 fid, AliWkb wkb);

void ali_geometry_store_replace (AliGeometryStore *self, guint32 row, GBytes *wkb);
void ali_geometry_store_set_fid (AliGeometryStore *self, guint32 row, gint64 fid);

/* At least 0. */
gint64 ali_geometry_store_get_greatest_fid (const AliGeometryStore *self);

guint32 ali_geometry_store_get_count (const AliGeometryStore *self);
AliWkbTraits ali_geometry_store_get_traits (const AliGeometryStore *self);
gint64 ali_geometry_store_get_fid (const AliGeometryStore *self, guint32 row);
AliBox ali_geometry_store_get_box (const AliGeometryStore *self, guint32 row);

/* Of every Z that it has ever held. */
AliHeights ali_geometry_store_get_heights (const AliGeometryStore *self);

/* Valid until the store changes. */
AliWkb ali_geometry_store_get (const AliGeometryStore *self, guint32 row);
GBytes *ali_geometry_store_dup (const AliGeometryStore *self, guint32 row);

gboolean ali_geometry_store_find_fid (AliGeometryStore *self, gint64 fid, guint32 *row);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliGeometryStore, ali_geometry_store_free)
