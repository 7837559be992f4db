// Draws a tile's colours. They enter the ID buffer too, since they hide the features under them.

layout (binding = 0) uniform sampler2D colors;

uniform vec2 picture_corner; // of the target
uniform vec2 tile_size;      // in cells
uniform vec4 to_texture;     // a factor and an offset; the texture may be that of a coarser tile
uniform bool is_crisp;
uniform uint layer;
uniform float opacity;

flat in vec4 axes;
flat in vec4 anchor;
flat in vec2 base;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

void main () {
  // Neighbouring tiles work out the very same number, so each pixel belongs to just one of them.
  vec2 place = anchor.zw + mat2 (axes) * (gl_FragCoord.xy + picture_corner - anchor.xy);
  vec2 cell = floor (place) + base;

  color = textureLod (colors, (is_crisp ? cell + 0.5 : place + base) * to_texture.xy + to_texture.zw, 0.0);
  if (color.a == 0.0 || cell != clamp (cell, vec2 (0.0), tile_size - 1.0))
    discard;
  color *= opacity;
  identity = uvec2 (layer, 0u);
}
