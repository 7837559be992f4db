<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/alidade">
    <file>style.css</file>
    <file alias="gtk/help-overlay.ui">ui/shortcuts.ui</file>
    <file>ui/amount-row.ui</file>
    <file>ui/assign-dialog.ui</file>
    <file>ui/base-map-dialog.ui</file>
    <file>ui/bookmarks.ui</file>
    <file>ui/break-editor.ui</file>
    <file>ui/calculator.ui</file>
    <file>ui/check-panel.ui</file>
    <file>ui/cloud-controls.ui</file>
    <file>ui/color-picker.ui</file>
    <file>ui/crs-chooser.ui</file>
    <file>ui/crs-entry.ui</file>
    <file>ui/display-editor.ui</file>
    <file>ui/entry-popover.ui</file>
    <file>ui/export-dialog.ui</file>
    <file>ui/field-dialog.ui</file>
    <file>ui/field-row.ui</file>
    <file>ui/group-row.ui</file>
    <file>ui/history-panel.ui</file>
    <file>ui/import-dialog.ui</file>
    <file>ui/inspector.ui</file>
    <file>ui/join-dialog.ui</file>
    <file>ui/label-editor.ui</file>
    <file>ui/layer-details.ui</file>
    <file>ui/layer-notice.ui</file>
    <file>ui/layer-panel.ui</file>
    <file>ui/layer-row.ui</file>
    <file>ui/legend-line.ui</file>
    <file>ui/legend-view.ui</file>
    <file>ui/location-dialog.ui</file>
    <file>ui/name-popover.ui</file>
    <file>ui/new-layer.ui</file>
    <file>ui/print-dialog.ui</file>
    <file>ui/profile-panel.ui</file>
    <file>ui/prompt.ui</file>
    <file>ui/query-bar.ui</file>
    <file>ui/raster-editor.ui</file>
    <file>ui/raster-legend.ui</file>
    <file>ui/rule-row.ui</file>
    <file>ui/search-popover.ui</file>
    <file>ui/status-bar.ui</file>
    <file>ui/style-editor.ui</file>
    <file>ui/summary-panel.ui</file>
    <file>ui/symbol-editor.ui</file>
    <file>ui/table-pane.ui</file>
    <file>ui/tool-bar.ui</file>
    <file>ui/vertex-panel.ui</file>
    <file>ui/view-switch.ui</file>
    <file>ui/welcome.ui</file>
    <file>ui/window.ui</file>
    <file compressed="true">sample/countries.gpkg</file>
    <file compressed="true">sample/relief.tif</file>
    <file compressed="true">sample/survey.las</file>
    <file compressed="true">sample/terrain.tif</file>
    <file compressed="true">sample/town.gpkg</file>
  </gresource>
  <gresource prefix="/alidade/icons/scalable/actions">
    <file alias="ali-bookmark-symbolic.svg">icons/ali-bookmark-symbolic.svg</file>
    <file alias="ali-check-symbolic.svg">icons/ali-check-symbolic.svg</file>
    <file alias="ali-circle-symbolic.svg">icons/ali-circle-symbolic.svg</file>
    <file alias="ali-cloud-symbolic.svg">icons/ali-cloud-symbolic.svg</file>
    <file alias="ali-continue-symbolic.svg">icons/ali-continue-symbolic.svg</file>
    <file alias="ali-draw-symbolic.svg">icons/ali-draw-symbolic.svg</file>
    <file alias="ali-fit-symbolic.svg">icons/ali-fit-symbolic.svg</file>
    <file alias="ali-hole-symbolic.svg">icons/ali-hole-symbolic.svg</file>
    <file alias="ali-lasso-symbolic.svg">icons/ali-lasso-symbolic.svg</file>
    <file alias="ali-last-values-symbolic.svg">icons/ali-last-values-symbolic.svg</file>
    <file alias="ali-line-symbolic.svg">icons/ali-line-symbolic.svg</file>
    <file alias="ali-lock-symbolic.svg">icons/ali-lock-symbolic.svg</file>
    <file alias="ali-measure-symbolic.svg">icons/ali-measure-symbolic.svg</file>
    <file alias="ali-move-symbolic.svg">icons/ali-move-symbolic.svg</file>
    <file alias="ali-new-layer-symbolic.svg">icons/ali-new-layer-symbolic.svg</file>
    <file alias="ali-part-symbolic.svg">icons/ali-part-symbolic.svg</file>
    <file alias="ali-point-symbolic.svg">icons/ali-point-symbolic.svg</file>
    <file alias="ali-polygon-symbolic.svg">icons/ali-polygon-symbolic.svg</file>
    <file alias="ali-profile-symbolic.svg">icons/ali-profile-symbolic.svg</file>
    <file alias="ali-raster-symbolic.svg">icons/ali-raster-symbolic.svg</file>
    <file alias="ali-rectangle-symbolic.svg">icons/ali-rectangle-symbolic.svg</file>
    <file alias="ali-reshape-symbolic.svg">icons/ali-reshape-symbolic.svg</file>
    <file alias="ali-rotate-symbolic.svg">icons/ali-rotate-symbolic.svg</file>
    <file alias="ali-scale-symbolic.svg">icons/ali-scale-symbolic.svg</file>
    <file alias="ali-select-symbolic.svg">icons/ali-select-symbolic.svg</file>
    <file alias="ali-snap-symbolic.svg">icons/ali-snap-symbolic.svg</file>
    <file alias="ali-split-symbolic.svg">icons/ali-split-symbolic.svg</file>
    <file alias="ali-square-symbolic.svg">icons/ali-square-symbolic.svg</file>
    <file alias="ali-stretch-symbolic.svg">icons/ali-stretch-symbolic.svg</file>
    <file alias="ali-summary-symbolic.svg">icons/ali-summary-symbolic.svg</file>
    <file alias="ali-table-symbolic.svg">icons/ali-table-symbolic.svg</file>
    <file alias="ali-topology-symbolic.svg">icons/ali-topology-symbolic.svg</file>
    <file alias="ali-trace-symbolic.svg">icons/ali-trace-symbolic.svg</file>
    <file alias="ali-vertex-symbolic.svg">icons/ali-vertex-symbolic.svg</file>
    <file alias="ali-zoom-fit-symbolic.svg">icons/ali-zoom-fit-symbolic.svg</file>
    <file alias="ali-zoom-in-symbolic.svg">icons/ali-zoom-in-symbolic.svg</file>
    <file alias="ali-zoom-out-symbolic.svg">icons/ali-zoom-out-symbolic.svg</file>
    <file alias="alidade.svg">icons/alidade.svg</file>
  </gresource>
</gresources>
