// Markers other than the plain one. With SIFT, it lists those of a wave that have to be drawn, and then without it
// several invocations share the pixels of each. With CLAIM as well, it prepares for the sifting.

struct Point {
  vec2 position;
  uint rank;
  uint row;
};

layout (std430, binding = 0) readonly buffer Records { Point points[]; };
layout (std430, binding = 2) buffer List { uint listed[]; }; // a span's number, and 10 bits for its record's
layout (std430, binding = 4) buffer Head {
  uint n_groups[3]; // of the dispatch that draws them
  uint n_listed;
};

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

uniform bool has_claims;
uniform uint n_spans;

// The grids lie side by side in the image, with a margin around the tile: GRIDS in render/ali-rasterizer.c.
const int MARGIN = 10, FINEST_SIDE = 512 + 2 * MARGIN, COARSEST = 9;

const float CELL_SHARE = 0.7;     // of the radius, at most
const float CELLS_PAINTED = 6.0;  // for each claim
const float SMALLEST_RADIUS = 2.0; // smaller markers touch too few cells to go by chance

const int MOST_BLOCKS = 128; // that one invocation looks at for a marker
const uint SIFTERS = 8u;      // for each span, as in render/ali-rasterizer.c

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
  ivec2 cell = first;

  do {
    buried = buried && imageLoad (claims, cell).r > marker.id;
    cell = cell.x < last.x ? ivec2 (cell.x + 1, cell.y) : ivec2 (first.x, cell.y + 1);
  } while (buried && cell.y <= last.y);
  return buried;
}

bool is_hidden_by_waves (Marker marker) {
  Sweep sweep = start_sweep (marker.first, marker.last, 0u, 1u);

  return sweep.n_blocks <= MOST_BLOCKS && !find_open (sweep);
}

void sift (Span span, uint span_number, uint number) {
  Marker marker = find_marker (span, record_at (span, number));

#ifdef CLAIM
  if (state_of (marker.id) != HIDDEN)
    claim (marker);
#else
  if (!is_buried (marker) && !is_hidden_by_waves (marker) && state_of (marker.id) != HIDDEN) {
    uint place = atomicAdd (n_listed, 1u);

    listed[place] = span_number << 10 | number;
    if (place % gl_WorkGroupSize.x == 0u)
      atomicAdd (n_groups[0], 1u);
  }
#endif
}

// With few invocations to a span, each finds enough points of a wave to keep all lanes busy in the costly loop.
void main () {
  uint span_number = gl_GlobalInvocationID.x / SIFTERS, i = gl_GlobalInvocationID.x % SIFTERS;
  Span span = spans[min (span_number, n_spans - 1u)];
  uint count = span_number < n_spans ? span.count : 0u;

  do {
    uint first = i, due = 0u, bit = 1u;

    do {
      if (i < count && is_in_wave (id_of_row (points[record_at (span, i)].row)))
        due |= bit;
      i += SIFTERS;
      bit <<= 1;
    } while (i < count && bit != 0u);
    do {
      if (due != 0u)
        sift (span, span_number, first + uint (findLSB (due)) * SIFTERS);
      due &= due - 1u;
    } while (due != 0u);
  } while (i < count);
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
  Sweep sweep = start_sweep (marker.first, marker.last, slice, gl_NumWorkGroups.y);

  do {
    if (find_open (sweep)) {
      ivec2 pixel = take_open (sweep);
      float depth = 0.5 - measure (to_marker * (vec2 (pixel) + 0.5 - marker.center)) * marker.radius;

      put_mark (pixel, Mark (marker.id, MARKER, clamp (depth, 0.0, most), clamp (depth - outline, 0.0, most)),
                depth >= 1.0 && filling != HOLLOW);
    }
  } while (is_unfinished (sweep));
}

void main () {
  uint n_slices = gl_NumWorkGroups.y;
  uint task = (gl_WorkGroupID.x * n_slices + gl_WorkGroupID.y) * gl_WorkGroupSize.x + gl_LocalInvocationID.x;

  if (task / n_slices < n_listed) {
    uint entry = listed[task / n_slices];
    Span span = spans[entry >> 10];

    draw (find_marker (span, record_at (span, entry & 1023u)), task % n_slices);
  }
}

#endif
