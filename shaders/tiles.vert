// A rectangle for each piece of a picture that shows one tile.

layout (binding = 1) uniform sampler2D pieces; // four texels each, in rows of 1024

uniform int first_piece;
uniform vec4 viewport; // in the picture's pixels

flat out vec4 axes;   // from pixels to cells
flat out vec4 anchor; // a pixel, and how far into a cell it lies
flat out vec2 base;   // that cell, in the tile

void main () {
  int first = 4 * (first_piece + gl_VertexID / 6), corner = gl_VertexID % 6;
  ivec2 at = ivec2 (first & 1023, first >> 10);
  vec4 pixels = texelFetch (pieces, at, 0);
  vec2 pixel = vec2 (corner % 2 == 0 ? pixels.x : pixels.z, corner < 2 || corner == 5 ? pixels.y : pixels.w);

  axes = texelFetch (pieces, at + ivec2 (1, 0), 0);
  anchor = texelFetch (pieces, at + ivec2 (2, 0), 0);
  base = texelFetch (pieces, at + ivec2 (3, 0), 0).xy;
  gl_Position = vec4 ((pixel - viewport.xy) / (viewport.zw - viewport.xy) * 2.0 - 1.0, 0.0, 1.0);
}
