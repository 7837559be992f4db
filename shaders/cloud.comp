// The points of a cloud, in a picture whose cells are one pixel wide or a few. In the CLAIM pass they compete for cells
// by depth, and in the next the winners leave their slots there. With SMALL, no point is wider than a cell.
// render/ali-cloud-painter.c has the same struct.

// Software reads the span anew for every eight lanes, which costs more than the points of a short one.
#ifdef SOFTWARE
layout (local_size_x = 8) in;
#else
layout (local_size_x = 64) in;
#endif

// Slots of one leaf.
struct Span {
  mat4 projection;
  uint first, count;
  float size; // of a point at the distance 1
  uint is_stale;
};

layout (std430, binding = 1) readonly buffer Spans { Span spans[]; };
layout (binding = 0) uniform usampler2D points; // three floats, and the row with a bit for being selected
#ifdef CLAIM
layout (binding = 0, r32ui) uniform coherent uimage2D depths;
#else
layout (binding = 1) uniform usampler2D depths;
layout (binding = 1, r32ui) uniform writeonly uimage2D slots;
#endif

uniform uint first_span;
uniform ivec2 last_cell;
uniform vec3 sizes; // the least of any point and of a selected one, and the greatest

void draw_cell (ivec2 cell, uint key, uint mark) {
#ifdef CLAIM
  imageAtomicMax (depths, cell, key);
#else
  if (texelFetch (depths, cell, 0).r == key)
    imageStore (slots, cell, uvec4 (mark));
#endif
}

void main () {
  Span span = spans[first_span + gl_WorkGroupID.x];

  for (uint slot = span.first + gl_LocalInvocationID.x; slot < span.first + span.count; slot += gl_WorkGroupSize.x) {
    uvec4 point = texelFetch (points, texel_of_id (slot + 1u), 0);
    vec4 seen = span.projection * vec4 (uintBitsToFloat (point.xyz), 1.0);
    vec2 place = clamp (seen.xy / seen.w, vec2 (-256.0), vec2 (last_cell + 256));
    uint key = depth_to_key (seen.z), mark = slot + 1u | span.is_stale * TOP_BIT;

#ifdef SMALL
    ivec2 cell = ivec2 (floor (place));

    if (seen.w >= NEAR && cell == clamp (cell, ivec2 (0), last_cell))
      draw_cell (cell, key, mark);
#else
    float side = floor (clamp (span.size / seen.w + 0.5, point.w >= TOP_BIT ? sizes.y : sizes.x, sizes.z));
    vec2 corner = floor (place - (side - 1.0) / 2.0), center = corner + (side - 1.0) / 2.0;
    ivec2 first = max (ivec2 (corner), 0), last = min (ivec2 (corner + side) - 1, last_cell);
    bool going = seen.w >= NEAR && first.x <= last.x && first.y <= last.y;

    for (ivec2 cell = first; going; going = cell.y <= last.y) {
      vec2 offset = vec2 (cell) - center;

      if (dot (offset, offset) <= side * side / 4.0)
        draw_cell (cell, key, mark);
      cell = cell.x < last.x ? ivec2 (cell.x + 1, cell.y) : ivec2 (first.x, cell.y + 1);
    }
#endif
  }
}
