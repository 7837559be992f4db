// The points of a cloud. In the CLAIM pass they compete for pixels by depth, and in the next the winners leave their
// slots there. render/ali-cloud-painter.c has the same struct.

layout (local_size_x = 64) in;

// Slots of one leaf.
struct Span {
  mat4 projection;
  uint first, count;
  float size; // of a point at the distance 1, in pixels
  uint is_stale;
};

layout (std430, binding = 1) readonly buffer Spans { Span spans[]; };
layout (binding = 0) uniform usampler2D points; // three floats, and the row with a bit for being selected
#ifdef CLAIM
layout (binding = 0, r32ui) uniform coherent uimage2D depths;
#else
layout (binding = 1) uniform usampler2D depths;
layout (binding = 1, r32ui) uniform coherent uimage2D slots;
#endif

uniform uint first_span;
uniform ivec2 view;
uniform vec3 sizes; // the least of any point and of a selected one, and the greatest

void main () {
  Span span = spans[first_span + gl_WorkGroupID.x];

  for (uint slot = span.first + gl_LocalInvocationID.x; slot < span.first + span.count; slot += gl_WorkGroupSize.x) {
    uvec4 point = texelFetch (points, texel_of_id (slot + 1u), 0);
    vec4 seen = span.projection * vec4 (uintBitsToFloat (point.xyz), 1.0);
    float side = floor (clamp (span.size / seen.w + 0.5, point.w >= TOP_BIT ? sizes.y : sizes.x, sizes.z));
    vec2 corner = floor (clamp (seen.xy / seen.w, vec2 (-256.0), vec2 (view + 256)) - (side - 1.0) / 2.0);
    vec2 center = corner + (side - 1.0) / 2.0;
    ivec2 first = max (ivec2 (corner), 0), last = min (ivec2 (corner + side), view) - 1;
    float reach = side < 5.0 ? 99.0 : side * side / 4.0; // large points are round
    uint key = depth_to_key (seen.z);
    bool going = seen.w >= NEAR && first.x <= last.x && first.y <= last.y;

    for (ivec2 pixel = first; going; going = pixel.y <= last.y) {
      vec2 offset = vec2 (pixel) - center;

#ifdef CLAIM
      if (dot (offset, offset) <= reach)
        imageAtomicMax (depths, pixel, key);
#else
      if (dot (offset, offset) <= reach && texelFetch (depths, pixel, 0).r == key)
        imageAtomicMax (slots, pixel, slot + 1u | span.is_stale * TOP_BIT);
#endif
      pixel = pixel.x < last.x ? ivec2 (pixel.x + 1, pixel.y) : ivec2 (first.x, pixel.y + 1);
    }
  }
}
