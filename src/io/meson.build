sources = files(
  'ali-gdal-raster.c',
  'ali-gdal.c',
  'ali-geopackage-cell.c',
  'ali-geopackage-export.c',
  'ali-geopackage-save.c',
  'ali-geopackage-table.c',
  'ali-las-header.c',
  'ali-las-source.c',
  'ali-ogr-fields.c',
  'ali-ogr-source.c',
  'ali-open.c',
  'ali-png.c',
)
