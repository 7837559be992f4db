sources = files(
  'ali-crs.c',
  'ali-geometry-store.c',
  'ali-geometry.c',
  'ali-index.c',
  'ali-outline.c',
  'ali-transform.c',
  'ali-wkb.c',
  'ali-wkt.c',
)
