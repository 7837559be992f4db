sources = files(
  'ali-camera.c',
  'ali-cloud-layer.c',
  'ali-color.c',
  'ali-feature-layer.c',
  'ali-layer.c',
  'ali-map.c',
  'ali-query.c',
  'ali-raster-layer.c',
  'ali-source.c',
  'ali-style.c',
  'ali-unsaved.c',
  'ali-vector-layer.c',
)
