// Markers other than the plain one. With SIFT, it lists those of each span that have to be drawn, and then without it
// several invocations share the rows of each.

struct Point {
  vec2 position;
  uint rank;
  uint row;
};

struct List {
  uint count;
  uint records[1024];
};

layout (std430, binding = 0) readonly buffer Records { Point points[]; };
layout (std430, binding = 2) buffer Lists { List lists[]; }; // one for each span

// An AliMarkerWedge, with the normal of its side in place of the number of turns.
uniform bool is_round;
uniform vec2 corners[3], fold;

// Of a marker of size 2: how far it reaches along each axis, however it may be turned, and its area.
uniform vec2 extent;
uniform float area;
uniform float widest_outline; // as a share of the size

struct Marker {
  uint id;
  vec2 center;
  float radius;
  ivec2 first, last; // of its pixels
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
  marker.first = ivec2 (ceil (marker.center - marker.radius * extent - 1.0));
  marker.last = ivec2 (floor (marker.center + marker.radius * extent));
  return marker;
}

float find_outline (Marker marker) {
  return min (amount_of (outlines, OUTLINE, marker.id), 2.0 * marker.radius * widest_outline);
}

#ifdef SIFT

// Most of a crowd is buried. To tell which, markers first claim the cell of their centre, in a grid so fine that they
// cover all of that. One is buried if later ones have claimed every cell that it touches. Markers that paint less,
// such as translucent ones, claim only so often that together they are sure to paint as much.
layout (binding = 2, r32ui) uniform coherent uimage2D claims;

uniform bool has_claims, is_claiming;

// The grids lie side by side in the image, with a margin around the tile: GRIDS in render/ali-rasterizer.c.
const int MARGIN = 10, FINEST_SIDE = 512 + 2 * MARGIN, COARSEST = 9;

const float CELL_SHARE = 0.7;     // of the radius, at most
const float CELLS_PAINTED = 6.0;  // for each claim
const float SMALLEST_RADIUS = 2.0; // smaller markers touch too few cells to go by chance

shared uint count;

int find_level (Marker marker) { return clamp (findMSB (int (marker.radius * CELL_SHARE)), 1, COARSEST); }

// The texel of a pixel's cell, or -1 beyond the grid.
ivec2 find_cell (ivec2 pixel, int level) {
  ivec2 cell = (pixel >> level) - (tile.xy >> level) + MARGIN;
  ivec2 corner = level == 1 ? ivec2 (0) : ivec2 (FINEST_SIDE, 512 - (2048 >> level) + 2 * MARGIN * (level - 2));

  return cell == clamp (cell, 0, (1024 >> level) + 2 * MARGIN - 1) ? corner + cell : ivec2 (-1);
}

// From 0 to 1, as if by chance.
float draw_lot (uint id) {
  id *= 0x9e3779b1u;
  return float ((id ^ id >> 15) * 0x85ebca6bu >> 8) / float (1 << 24);
}

void claim (Marker marker) {
  int level = find_level (marker);
  ivec2 cell = find_cell (ivec2 (floor (marker.center)), level);
  float inner = filling == HOLLOW ? marker.radius - find_outline (marker) : 0.0;
  float painted = area * (marker.radius * marker.radius - inner * inner) * amount_of (opacities, OPACITY, marker.id);

  if (cell.x >= 0 && draw_lot (marker.id) * CELLS_PAINTED * float (1 << 2 * level) < painted &&
      imageLoad (claims, cell).r < marker.id)
    imageAtomicMax (claims, cell, marker.id);
}

bool is_buried (Marker marker) {
  int level = find_level (marker);
  ivec2 first = find_cell (marker.first, level), last = find_cell (marker.last, level);
  bool buried = has_claims && marker.radius >= SMALLEST_RADIUS && min (first.x, last.x) >= 0;

  for (ivec2 cell = first; buried && cell.y <= last.y;) {
    buried = imageLoad (claims, cell).r > marker.id;
    cell = cell.x < last.x ? ivec2 (cell.x + 1, cell.y) : ivec2 (first.x, cell.y + 1);
  }
  return buried;
}

void main () {
  Span span = spans[gl_WorkGroupID.x];

  if (gl_LocalInvocationID.x == 0u)
    count = 0u;
  barrier ();
  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x) {
    Marker marker = find_marker (span, record_at (span, i));
    bool touches = all (lessThanEqual (max (marker.first, tile.xy), min (marker.last, tile.zw - 1)));

    if (state_of (marker.id) == HIDDEN)
      continue;
    if (is_claiming)
      claim (marker);
    else if (touches && !is_buried (marker))
      lists[gl_WorkGroupID.x].records[atomicAdd (count, 1u)] = record_at (span, i);
  }
  barrier ();
  if (gl_LocalInvocationID.x == 0u)
    lists[gl_WorkGroupID.x].count = count;
}

#else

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

void draw (Marker marker, uint slice) {
  float angle = radians (mod (amount_of (rotations, ROTATION, marker.id), 360.0));
  float outline = find_outline (marker), most = min (4.0 * marker.radius * marker.radius, 1.0);
  mat2 to_marker = mat2 (cos (angle), -sin (angle), sin (angle), cos (angle)) / max (marker.radius, 1e-6);
  ivec2 first = max (marker.first, tile.xy), last = min (marker.last, tile.zw - 1);

  for (ivec2 pixel = first + ivec2 (0, slice); pixel.y <= last.y;) {
    float depth = 0.5 - measure (to_marker * (vec2 (pixel) + 0.5 - marker.center)) * marker.radius;

    put_mark (pixel, Mark (marker.id, MARKER, clamp (depth, 0.0, most), clamp (depth - outline, 0.0, most)),
              depth >= 1.0 && filling != HOLLOW);
    pixel = pixel.x < last.x ? ivec2 (pixel.x + 1, pixel.y) : ivec2 (first.x, pixel.y + int (gl_NumWorkGroups.y));
  }
}

void main () {
  Span span = spans[gl_WorkGroupID.x];
  uint n_slices = gl_NumWorkGroups.y, n_tasks = lists[gl_WorkGroupID.x].count * n_slices;

  for (uint task = gl_WorkGroupID.y * gl_WorkGroupSize.x + gl_LocalInvocationID.x; task < n_tasks;
       task += gl_WorkGroupSize.x * n_slices)
    draw (find_marker (span, lists[gl_WorkGroupID.x].records[task / n_slices]), task % n_slices);
}

#endif
