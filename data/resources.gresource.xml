<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/alidade">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file>ui/field-row.ui</file>
    <file>ui/inspector.ui</file>
    <file>ui/layer-panel.ui</file>
    <file>ui/layer-row.ui</file>
    <file>ui/status-bar.ui</file>
    <file>ui/style-editor.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
    <file compressed="true">sample/countries.gpkg</file>
    <file compressed="true">sample/relief.tif</file>
    <file compressed="true">sample/survey.las</file>
    <file compressed="true">sample/terrain.tif</file>
    <file compressed="true">sample/town.gpkg</file>
  </gresource>
  <gresource prefix="/alidade/icons/scalable/actions">
    <file alias="ali-cloud-symbolic.svg">icons/ali-cloud-symbolic.svg</file>
    <file alias="ali-move-symbolic.svg">icons/ali-move-symbolic.svg</file>
    <file alias="ali-raster-symbolic.svg">icons/ali-raster-symbolic.svg</file>
    <file alias="ali-select-symbolic.svg">icons/ali-select-symbolic.svg</file>
    <file alias="ali-vertex-symbolic.svg">icons/ali-vertex-symbolic.svg</file>
    <file alias="ali-zoom-fit-symbolic.svg">icons/ali-zoom-fit-symbolic.svg</file>
    <file alias="ali-zoom-in-symbolic.svg">icons/ali-zoom-in-symbolic.svg</file>
    <file alias="ali-zoom-out-symbolic.svg">icons/ali-zoom-out-symbolic.svg</file>
    <file alias="alidade.svg">icons/alidade.svg</file>
  </gresource>
</gresources>
