// Lays the cells that cloud.frag has made over the picture and the ID buffer, and with DEEP over the depths too. With
// CLEARS, the empty ones are written as well.

layout (binding = 0) uniform usampler2D cells;

uniform vec3 to_cell; // the target's corner in the view, and the cells in one of its texels
uniform uint layer;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

void main () {
  uvec4 cell = texelFetch (cells, ivec2 ((gl_FragCoord.xy + to_cell.xy) * to_cell.z), 0);
  vec4 plain = unpackUnorm4x8 (cell.x);

#ifndef CLEARS
  if (cell.y == 0u)
    discard;
#endif
  color = vec4 (plain.bgr * plain.a, plain.a);
  identity = uvec2 (cell.y != 0u ? layer : 0u, cell.y);
#ifdef DEEP
  gl_FragDepth = uintBitsToFloat (cell.z);
#endif
}
