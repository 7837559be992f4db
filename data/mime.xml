<?xml version="1.0" encoding="UTF-8"?>
<!-- The types that shared-mime-info lacks. Their names are the same in every language. -->
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-alidade-project">
    <comment>Alidade</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.alidade"/>
  </mime-type>
  <mime-type type="application/geopackage+sqlite3">
    <comment>GeoPackage</comment>
    <glob pattern="*.gpkg"/>
  </mime-type>
  <mime-type type="application/vnd.shp">
    <comment>Shapefile</comment>
    <glob pattern="*.shp"/>
  </mime-type>
  <mime-type type="application/vnd.flatgeobuf">
    <comment>FlatGeobuf</comment>
    <glob pattern="*.fgb"/>
  </mime-type>
  <mime-type type="application/vnd.las">
    <comment>LAS</comment>
    <glob pattern="*.las"/>
  </mime-type>
  <mime-type type="application/vnd.laszip">
    <comment>LAZ</comment>
    <glob pattern="*.laz"/>
  </mime-type>
</mime-info>
