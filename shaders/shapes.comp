// Lines and polygons, with no triangles. EDGES strokes each edge and flips a bit wherever it crosses a row of pixel
// centres. COVER then fills each row from one flip to the next. That is the even-odd rule, so no ring is too broken.

struct Shape {
  uint row, span;
  uint flips;  // where its bits begin
  uint corner; // of the pixels that it may fill, 16 bits for each axis
  uint size;
  float outline; // how strong, from 0 to 1; negative for a line
  float nearest; // its greatest nearness, in a tilted view
  uint first, end; // of its vertices
  uint n_slices;   // how many invocations share each edge
  bool has_walls;
};

// One or two edges, or rows of pixels, of one shape. Longer runs would leave most lanes idle on small shapes.
struct Run {
  uint first;
  uint task; // from the top: 9 bits for the slice, 22 for the shape, and one for the last one's number
};

layout (std430, binding = 2) readonly buffer Shapes { Shape shapes[]; };
layout (std430, binding = 3) coherent buffer Flips { uint flips[]; };
layout (std430, binding = 4) readonly buffer Runs { Run runs[]; };

uniform uint n_runs;

ivec2 unpack (uint pair) { return ivec2 (pair & 0xffffu, pair >> 16); }

uint first_word (Shape shape, int line) { return shape.flips + uint (line * ((unpack (shape.size).x + 31) / 32)); }

#ifdef EDGES

layout (std430, binding = 0) readonly buffer Records { vec2 vertices[]; };

const float BETWEEN_RINGS = 1e38; // ALI_MESH_GAP is above this, and its y counts the vertices of the ring before it
const float LINE_WIDTH = 1.5, SELECTED_LINE_WIDTH = 3.5;

uniform float pixels_per_unit; // of the map

#ifdef SYMBOLS
// Even without an outline, the edges are what makes a polygon smooth.
bool is_stroked () { return true; }
#else
bool is_stroked () { return pen.strength != 0.0; }
#endif

// Two edges must agree on which side of a pixel centre their common vertex is, however a driver rounds.
vec2 snap (vec2 position) { return floor (position * 256.0) / 256.0; }

void flip_crossings (Shape shape, vec2 a, vec2 b) {
  ivec2 corner = unpack (shape.corner), size = unpack (shape.size);
  vec2 top = a.y < b.y ? a : b, bottom = a.y < b.y ? b : a;
  float slope = (bottom.x - top.x) / max (bottom.y - top.y, 1e-6);
  ivec2 lines = ivec2 (clamp (ceil (vec2 (top.y, bottom.y) - 0.5) - float (corner.y), 0.0, float (size.y)));

  for (int line = lines.x; line < lines.y; line++) {
    float x = top.x + (float (corner.y + line) + 0.5 - top.y) * slope;
    int column = int (clamp (ceil (x - 0.5) - float (corner.x), 0.0, float (size.x)));

    if (column < size.x)
      atomicXor (flips[first_word (shape, line) + uint (column >> 5)], 1u << (column & 31));
  }
}

// Where along its path a vertex is, in the pixels of the target.
float measure_at (Span span, uint vertex) {
#ifdef SYMBOLS
  return dash != 0 ? vertices[vertex + span.measures].y * pixels_per_unit : 0.0;
#else
  return 0.0;
#endif
}

// The vertex that follows the edge from @vertex, which for the last edge of an open line is that edge's own end.
vec2 find_next (Shape shape, uint vertex) {
  vec2 joint = vertices[vertex + 1u], after = vertices[min (vertex + 2u, shape.end - 1u)];
  bool is_last = vertex + 2u == shape.end || after.x > BETWEEN_RINGS;
  uint first = after.x > BETWEEN_RINGS ? vertex + 2u - uint (after.y) : shape.first;

  return !is_last ? after : vertices[first] == joint ? vertices[first + 1u] : joint;
}

vec2 direction_of (vec2 along) { return along != vec2 (0.0) ? normalize (along) : along; }

#ifdef TILTED

// Keeps the part of an edge whose product with @plane is at least @limit, and returns whether there is any.
bool clip (inout vec4 a, inout vec4 b, vec3 plane, float limit) {
  float from = dot (a.xyz, plane) - limit, to = dot (b.xyz, plane) - limit;

  // Measured from the inner end, which is exact however far away the outer one is.
  if (from < 0.0 && to >= 0.0)
    a = b + (a - b) * (to / (to - from));
  else if (to < 0.0 && from >= 0.0)
    b = a + (b - a) * (from / (from - to));
  return from >= 0.0 || to >= 0.0;
}

// Flips the crossings of a piece, and cuts it down to what may be stroked. Returns whether there is any.
bool trim_piece (Shape shape, Span span, inout vec4 a, inout vec4 b) {
  vec4 guard = vec4 (tile) + vec4 (-1.0, -1.0, 1.0, 1.0) * (ceil (symbol_reach) + 10.0);
  bool is_cut = min (a.z, b.z) < NEAR, is_cut_at_start = a.z < NEAR;

  if (!clip (a, b, vec3 (0.0, 0.0, 1.0), NEAR))
    return false;
  // A ring that passes behind the eye is closed around the side of the view where its plane comes nearer.
  if (is_cut) {
    vec2 cut = clamp ((is_cut_at_start ? a.xy : b.xy) / NEAR, guard.xy, guard.zw);

    flip_crossings (shape, cut, vec2 (cut.x, span.plane.y >= 0.0 ? guard.w : guard.y));
  }
  if (!clip (a, b, vec3 (0.0, 1.0, -guard.y), 0.0) || !clip (a, b, vec3 (0.0, -1.0, guard.w), 0.0))
    return false;
  flip_crossings (shape, snap (a.xy / a.z), snap (b.xy / b.z));
  return clip (a, b, vec3 (1.0, 0.0, -guard.x), 0.0) && clip (a, b, vec3 (-1.0, 0.0, guard.z), 0.0);
}

// The ends are as see() gives them, with their measures.
void draw_piece (Shape shape, Span span, vec4 from, vec4 to) {
  vec4 a = from, b = to;
  bool shows = trim_piece (shape, span, a, b);
  Edge edge = Edge (a.xy / a.z, b.xy / b.z, NEAR / vec2 (a.z, b.z), vec2 (a.w, b.w));

#ifdef SYMBOLS
  // A stroke on the ground may well show where its middle does not.
  bool lies = pen.across != vec3 (0.0);
  float extent = max (lies ? to.w - from.w : distance (edge.a, edge.b), 1e-6);
  vec2 along = extent > 1e-3 ? (edge.b - edge.a) / extent : vec2 (1.0, 0.0);

  nearness = max (edge.nearnesses.x, edge.nearnesses.y);
  edge.measures = lies ? vec2 (from.w, to.w) : edge.measures;
  if (phase != CLAIMING && (lies ? extent > 1e-3 : shows))
    stroke_in_plane (edge, extent, pen.width / 2.0 * (lies ? 1.0 : growth ()), lies ? from.xyz : vec3 (edge.a, 1.0),
                     lies ? (to - from).xyz / extent : vec3 (along, 0.0),
                     lies ? pen.across : vec3 (-along.y, along.x, 0.0));
#else
  if (phase != CLAIMING && shows && pen.strength != 0.0)
    stroke_edge (edge);
#endif
}

// Gets the pen ready for an edge, and gives the measures of its ends.
vec2 measure_edge (Span span, uint vertex) {
  vec2 along = vertices[vertex + 1u] - vertices[vertex];

#ifdef SYMBOLS
  if (most_growth > 0.0)
    pen.across = (span.projection * vec4 (direction_of (vec2 (-along.y, along.x)) / span.stretch, 0.0, 0.0)).xyw;
#endif
  return measure_at (span, vertex) + vec2 (0.0, length (along) * span.stretch);
}

#ifdef EXTRUDED

// A corner that turns by less than this has no line of its own, so that a round tower stays smooth.
const float SHARP_COSINE = 0.9;

// Neighbours overlap by this share of a pixel, so that no rounding opens a crack.
const float WALL_OVERLAP = 0.01;

void fill_wall (vec3 foot, vec3 along, vec3 up) {
  Scan scan = start_scan (foot, along, up, vec2 (0.0), vec2 (1.0), WALL_OVERLAP);

  while (goes_on (scan)) {
    nearness = NEAR * advance (scan).z;
    if (nearness > 0.0)
      put_fill (ivec2 (scan.pixel), pen.id);
  }
}

// Draws an edge of the roof, the wall below it, and that wall's foot and corner.
void draw_wall (Shape shape, Span span, uint vertex) {
  vec2 a = vertices[vertex], b = vertices[vertex + 1u], along = direction_of (b - a);
  vec2 measures = measure_edge (span, vertex);
  vec4 start = vec4 (see_at (span, a, span.base), measures.x), end = vec4 (see_at (span, b, span.base), measures.y);
  vec4 up = vec4 (span.projection[2].xyw * (span.top - span.base), 0.0);
  bool is_sharp = dot (along, direction_of (find_next (shape, vertex) - b)) < SHARP_COSINE;
  int n_pieces = phase == CLAIMING ? 1 : is_sharp ? 3 : 2;

  // As ali_perspective_shade_facet() has it.
  shade = uint (8.5 + 7.0 * abs (0.94 * along.y - 0.34 * along.x));
  if (shape.has_walls)
    fill_wall (start.xyz, (span.projection * vec4 (b - a, 0.0, 0.0)).xyw, up.xyz);
  for (int i = 0; i < n_pieces; i++) {
    pen.across = i < 2 ? pen.across : vec3 (0.0);
    draw_piece (shape, span, i == 0 ? start + up : i == 1 ? start : end, i == 1 ? end : end + up);
    shape.size = 0u;
  }
}

#endif

// An edge on the ground follows the relief, with a bend at about every cell of the grid.
void draw_edge (Shape shape, Span span, uint vertex) {
#ifdef EXTRUDED
  if (span.top > span.base) {
    draw_wall (shape, span, vertex);
    return;
  }
#endif
  vec2 a = vertices[vertex], b = vertices[vertex + 1u];
  vec2 heights = vec2 (vertices[vertex + 2u * span.heights].x, vertices[vertex + 1u + 2u * span.heights].x);
  vec2 measures = measure_edge (span, vertex);
  vec2 start = place (span, a), along = place (span, b) - start + 1e-9;
  vec4 shares = (vec4 (0.0, 0.0, vec2 (TERRAIN_SIDE - 1)) - start.xyxy) / along.xyxy;
  vec2 entries = min (shares.xy, shares.zw), exits = max (shares.xy, shares.zw);
  float first = max (max (entries.x, entries.y), 0.0), last = min (min (exits.x, exits.y), 1.0);
  float cells = has_relief && (span.heights == 0u || heights.y > NO_HEIGHT) ? (last - first) * length (along) : 0.0;
  int n_bends = cells > 1.0 ? int (ceil (min (cells, 200.0))) + 1 : 0;
  bool starts = pen.starts, ends = pen.ends;
  vec4 from;

  for (int i = -1; i <= n_bends; i++) {
    float share = i < 0 ? 0.0 : i == n_bends ? 1.0 : mix (first, last, float (i) / float (max (n_bends - 1, 1)));
    vec4 to = vec4 (see (span, i < 0 ? a : i == n_bends ? b : mix (a, b, share), i < 0 ? heights.x : heights.y),
                    mix (measures.x, measures.y, share));

    pen.starts = starts && i <= (first > 0.0 ? 0 : 1);
    pen.ends = ends && i >= n_bends - (last < 1.0 ? 0 : 1);
    if (i >= 0)
      draw_piece (shape, span, from, to);
    from = to;
  }
}

#else

void draw_edge (Shape shape, Span span, uint vertex) {
  vec2 a = snap (place (span, vertices[vertex])), b = snap (place (span, vertices[vertex + 1u]));

  flip_crossings (shape, a, b);
#ifdef SYMBOLS
  // Both edges at a joint must see it alike, so this is the very edge that is drawn next.
  vec2 after = snap (place (span, find_next (shape, vertex)));

  pen.next = distance (after, b) > 1e-3 ? normalize (after - b) : vec2 (0.0);
#endif
  if (is_stroked ())
    stroke_edge (Edge (a, b, vec2 (0.0), vec2 (measure_at (span, vertex), measure_at (span, vertex + 1u))));
}

#endif

void draw (Shape shape, uint vertex, uint slice, float state) {
  bool is_line = shape.outline < 0.0;
  float least_width = is_line && state > 0.75 ? SELECTED_LINE_WIDTH * symbol_scale : 0.0;

  pen = Pen (id_of_row (shape.row), is_line, abs (shape.outline), 0.0, slice, shape.n_slices, false, false, vec2 (0.0),
             vec3 (0.0));
#ifdef SYMBOLS
  bool is_open = is_line && (shape.end - shape.first < 4u || vertices[shape.first] != vertices[shape.end - 1u]);

  pen.width = max (is_line ? amount_of (widths, WIDTH, pen.id) : amount_of (outlines, OUTLINE, pen.id), least_width);
  pen.strength = pen.width <= thin_outline ? pen.strength : 1.0;
  pen.starts = is_open && vertex == shape.first;
  pen.ends = is_open && vertex + 2u == shape.end;
#else
  pen.width = max ((is_line ? LINE_WIDTH : 1.0) * symbol_scale, least_width);
#endif
  shape.size = slice == 0u ? shape.size : 0u;
  if (max (vertices[vertex].x, vertices[vertex + 1u].x) < BETWEEN_RINGS)
    draw_edge (shape, spans[shape.span], vertex);
}

#else

void fill (Shape shape, vec4 facet, ivec2 pixel) {
#ifdef TILTED
  vec2 center = vec2 (pixel) + 0.5;

  nearness = shape.nearest;
  if (phase != DRAPING)
    nearness = clamp (facet.w > 0.0 ? dot (facet.xyz, vec3 (center, 1.0)) : ground_at (center), facet.w, nearness);
#endif
  put_fill (pixel, id_of_row (shape.row));
}

void draw (Shape shape, uint line, uint slice, float state) {
  vec4 facet = vec4 (spans[shape.span].plane, spans[shape.span].farthest);
  ivec2 corner = unpack (shape.corner);
  int width = unpack (shape.size).x;
  uint word = first_word (shape, int (line));
  bool inside = false;

#ifdef TILTED
  shade = spans[shape.span].shade;
#endif
  for (int column = 0; column < width; column += 32, word++) {
    // Taking the bits leaves the buffer clear for the next batch.
    uint bits = atomicExchange (flips[word], 0u);

    for (int shift = 1; shift < 32; shift *= 2)
      bits ^= bits << shift;
    bits = inside ? ~bits : bits;
    inside = bits >= 0x80000000u;
    for (bits &= 0xffffffffu >> max (column + 32 - width, 0); bits != 0u; bits &= bits - 1u)
      fill (shape, facet, corner + ivec2 (column + findLSB (bits), line));
  }
}

#endif

void main () {
  uint number = gl_GlobalInvocationID.x >> 1, member = gl_GlobalInvocationID.x & 1u;
  Run run = runs[min (number, n_runs - 1u)];
  Shape shape = shapes[run.task >> 1 & 0x3fffffu];
  float state = state_of (id_of_row (shape.row));

  if (number < n_runs && member <= (run.task & 1u))
    draw (shape, run.first + member, run.task >> 23, state);
}
