// The terrain as triangles, two for each cell, which leave only their nearness.

uniform mat4 projection;
uniform vec3 origin; // of the projection: a node, and a height
uniform vec2 size;   // of the view
uniform int stride;  // of a cell, in nodes
uniform int n_cells; // in a row

void main () {
  int cell = gl_VertexID / 6, corner = (0x213210 >> (4 * (gl_VertexID % 6))) & 3;
  ivec2 node = min (stride * ivec2 (cell % n_cells + (corner & 1), cell / n_cells + (corner >> 1)), TERRAIN_SIDE - 1);
  vec4 seen = projection * vec4 (vec3 (node, texelFetch (terrain, node, 0).r) - origin, 1.0);

  gl_Position = vec4 (2.0 * seen.xy / size - seen.w, 2.0 * NEAR - seen.w, seen.w);
}
