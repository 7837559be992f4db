sources = files(
  'ali-arena.c',
  'ali-feature-painter.c',
  'ali-gl.c',
  'ali-headless.c',
  'ali-mesh-set.c',
  'ali-mesh.c',
  'ali-paint.c',
  'ali-raster-painter.c',
  'ali-rasterizer.c',
  'ali-renderer.c',
  'ali-target.c',
) + shader_resources
