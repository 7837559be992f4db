<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/alidade/shaders">
    <file>common.glsl</file>
    <file>rasterize.glsl</file>
    <file>symbols.glsl</file>
    <file>pen.glsl</file>
    <file>blend.comp</file>
    <file>markers.comp</file>
    <file>cells.frag</file>
    <file>cloud.comp</file>
    <file>cloud.frag</file>
    <file>points.comp</file>
    <file>shapes.comp</file>
    <file>specks.comp</file>
    <file>cover.vert</file>
    <file>features.frag</file>
    <file>image.frag</file>
    <file>labels.frag</file>
    <file>labels.vert</file>
    <file>paint.frag</file>
    <file>present.frag</file>
    <file>relief.vert</file>
    <file>empty.frag</file>
    <file>surface.frag</file>
  </gresource>
</gresources>
