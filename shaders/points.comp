// Markers. In the CLAIM pass they compete for pixels, and in the next only the last one centred on a pixel draws.

struct Point {
  vec2 position;
  uint rank; // above 0
  uint row;
};

layout (std430, binding = 0) readonly buffer Records { Point points[]; };
layout (binding = 2, r32ui) uniform coherent uimage2D claims;

uniform int side; // of a point, in pixels

bool competes (ivec2 pixel, Point point) {
#ifdef CLAIM
  if (imageLoad (claims, pixel - tile.xy).r < point.rank)
    imageAtomicMax (claims, pixel - tile.xy, point.rank);
  return false;
#else
  return imageLoad (claims, pixel - tile.xy).r == point.rank;
#endif
}

void draw_pixel (ivec2 pixel, vec2 offset, Point point) {
  uint id = id_of_row (point.row);
  float from_ring = length (offset) - (float (side) - symbol_scale) / 2.0;

  if (from_ring <= 0.0)
    put_fill (pixel, id);
  put_stroke (pixel, Stroke (id, false, clamp (symbol_scale / 2.0 + 0.5 - abs (from_ring), 0.0, 1.0)));
}

ivec2 find_corner (Span span, uint record, out Point point) {
  point = points[record];
#ifdef TILTED
  vec3 seen = see (span, point.position, points[record + span.heights].position.x);
  vec2 center = seen.z >= NEAR ? seen.xy / seen.z : vec2 (-1e9);

  nearness = nearness_at (seen.z);
  point.rank = phase == DRAPING ? point.rank : floatBitsToUint (nearness);
#else
  vec2 center = place (span, point.position);
#endif
  return ivec2 (floor (near_tile (center) - float (side - 1) / 2.0));
}

bool has_to_draw (Span span, uint record) {
  Point point;
  ivec2 corner = find_corner (span, record, point), center = corner + side / 2;
  bool touches = all (lessThan (corner, tile.zw)) && all (greaterThan (corner + side, tile.xy));

#ifdef CLAIM
  return in_tile (center) && state_of (id_of_row (point.row)) != HIDDEN && competes (center, point);
#else
  // A hidden marker has made no claim.
  return in_tile (center) ? competes (center, point) : touches && state_of (id_of_row (point.row)) != HIDDEN;
#endif
}

void main () {
  Span span = spans[gl_WorkGroupID.x];
  uint drawn = 0u; // a bit for each of this invocation's points, of which a span has at most 16

  // Sifting first keeps all lanes busy in the costly loop.
  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x)
    drawn |= uint (has_to_draw (span, record_at (span, i))) << i / gl_WorkGroupSize.x;
#ifndef CLAIM
  for (; drawn != 0u; drawn &= drawn - 1u) {
    Point point;
    uint number = gl_LocalInvocationID.x + uint (findLSB (drawn)) * gl_WorkGroupSize.x;
    ivec2 corner = find_corner (span, record_at (span, number), point);
    ivec2 first = max (corner, tile.xy), last = min (corner + side, tile.zw) - 1;

    for (ivec2 pixel = first; pixel.y <= last.y;) {
      draw_pixel (pixel, vec2 (pixel - corner) - float (side - 1) / 2.0, point);
      pixel = pixel.x < last.x ? ivec2 (pixel.x + 1, pixel.y) : ivec2 (first.x, pixel.y + 1);
    }
  }
#endif
}
