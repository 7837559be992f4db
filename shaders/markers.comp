// Markers other than the plain one. Each of the dispatch's rows of groups draws a share of every marker's pixels.

struct Point {
  vec2 position;
  uint rank;
  uint row;
};

layout (std430, binding = 0) readonly buffer Records { Point points[]; };
layout (binding = 2, r32ui) uniform coherent uimage2D claims;

uniform bool has_claims; // of points.comp: the uppermost marker that is centred on each pixel

// An AliMarkerWedge, with the normal of its side in place of the number of turns.
uniform bool is_round;
uniform vec2 corners[3], fold;

struct Marker {
  uint id;
  vec2 center;
  float radius;
  ivec2 first, last; // of its pixels in the tile
};

Marker find_marker (Span span, uint record) {
  Point point = points[record];
  Marker marker;

#ifdef TILTED
  vec3 seen = see (span, point.position, points[record + span.heights].position.x);

  nearness = nearness_at (max (seen.z, NEAR));
  marker.center = near_tile (seen.z >= NEAR ? seen.xy / seen.z : vec2 (-1e9));
#else
  marker.center = near_tile (place (span, point.position));
#endif
  marker.id = id_of_row (point.row);
  marker.radius = amount_of (sizes, SIZE, marker.id) / 2.0 * growth ();

  float reach = marker.radius * (is_round ? 1.0 : max (length (corners[1]), max (length (corners[2]), 1.0))) + 0.5;

  marker.first = max (ivec2 (ceil (marker.center - reach - 0.5)), tile.xy) + ivec2 (0, gl_WorkGroupID.y);
  marker.last = min (ivec2 (floor (marker.center + reach - 0.5)), tile.zw - 1);
  return marker;
}

bool has_to_draw (Marker marker) {
  ivec2 pixel = ivec2 (floor (marker.center));
  uint upper = has_claims && in_tile (pixel) ? imageLoad (claims, pixel - tile.xy).r : marker.id;
  bool is_covered = upper > marker.id && amount_of (sizes, SIZE, upper) / 2.0 * growth () >= marker.radius;

  return all (lessThanEqual (marker.first, marker.last)) && !is_covered && state_of (marker.id) != HIDDEN;
}

// The distance to a side, and whether @at is beyond it.
vec2 measure_side (vec2 at, vec2 from, vec2 to) {
  vec2 along = to - from, offset = at - from;

  return vec2 (length (offset - along * clamp (dot (offset, along) / dot (along, along), 0.0, 1.0)),
               offset.x * along.y - offset.y * along.x);
}

// The distance from the outline of a marker of size 2, which is negative inside.
float measure (vec2 at) {
  if (is_round)
    return length (at) - 1.0;
  // Three folds bring any place into one of up to six wedges.
  for (int i = 0; i < 3; i++) {
    at.x = abs (at.x);
    at -= 2.0 * max (dot (at, fold), 0.0) * fold;
  }
  at.x = abs (at.x);

  vec2 first = measure_side (at, corners[0], corners[1]), second = measure_side (at, corners[1], corners[2]);

  return min (first.x, second.x) * (max (first.y, second.y) > 0.0 ? 1.0 : -1.0);
}

void draw (Marker marker) {
  float angle = radians (mod (amount_of (rotations, ROTATION, marker.id), 360.0));
  float outline = min (amount_of (outlines, OUTLINE, marker.id), marker.radius / 2.0);
  float most = min (4.0 * marker.radius * marker.radius, 1.0);
  mat2 to_marker = mat2 (cos (angle), -sin (angle), sin (angle), cos (angle)) / max (marker.radius, 1e-6);

  for (ivec2 pixel = marker.first; pixel.y <= marker.last.y;) {
    float depth = 0.5 - measure (to_marker * (vec2 (pixel) + 0.5 - marker.center)) * marker.radius;

    put_mark (pixel, Mark (marker.id, MARKER, clamp (depth, 0.0, most), clamp (depth - outline, 0.0, most)),
              depth >= 1.0 && filling != HOLLOW);
    pixel = pixel.x < marker.last.x ? ivec2 (pixel.x + 1, pixel.y)
                                    : ivec2 (marker.first.x, pixel.y + int (gl_NumWorkGroups.y));
  }
}

void main () {
  Span span = spans[gl_WorkGroupID.x];
  uint drawn = 0u; // a bit for each of this invocation's points

  // Sifting first keeps all lanes busy in the costly loop.
  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x)
    drawn |= uint (has_to_draw (find_marker (span, record_at (span, i)))) << i / gl_WorkGroupSize.x;
  for (; drawn != 0u; drawn &= drawn - 1u)
    draw (find_marker (span, record_at (span, gl_LocalInvocationID.x + uint (findLSB (drawn)) * gl_WorkGroupSize.x)));
}
