// Features of at most two pixels. Each takes the pixel centres in its box, and at least one pixel.

struct Speck {
  vec2 center;
  uint reach; // half the width and height, as the upper halves of two floats
  uint row;
};

layout (std430, binding = 0) readonly buffer Records { Speck specks[]; };

void main () {
  Span span = spans[gl_WorkGroupID.x];

  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x) {
    Speck speck = specks[record_at (span, i)];
    uint id = id_of_row (speck.row);
    vec2 half_size = uintBitsToFloat (uvec2 (speck.reach << 16, speck.reach & 0xffff0000u));
#ifdef TILTED
    vec3 seen = see (span, speck.center, specks[record_at (span, i) + span.heights].center.x);
    bool shows = seen.z >= NEAR &&
                 (span.largest == 0.0 || 2.0 * max (half_size.x, half_size.y) <= span.largest * seen.z);
    vec2 center = near_tile (shows ? seen.xy / seen.z : vec2 (-1e9));
    vec4 axes = vec4 (span.projection[0].xy - center * span.projection[0].w,
                      span.projection[1].xy - center * span.projection[1].w) / max (seen.z, NEAR);

    nearness = nearness_at (seen.z);
#else
    vec2 center = near_tile (place (span, speck.center));
    vec4 axes = span.axes;
#endif
    vec2 reach = min (mat2 (abs (axes)) * half_size, 8.0);
    ivec2 first = max (ivec2 (min (ceil (center - reach - 0.5), floor (center))), tile.xy);
    ivec2 last = min (ivec2 (max (floor (center + reach - 0.5), floor (center))), tile.zw - 1);
    bool going = first.x <= last.x && first.y <= last.y && state_of (id) != HIDDEN;

    for (ivec2 pixel = first; going; going = pixel.y <= last.y) {
      put_fill (pixel, id);
      pixel = pixel.x < last.x ? ivec2 (pixel.x + 1, pixel.y) : ivec2 (first.x, pixel.y + 1);
    }
  }
}
