// Lines and polygons, with no triangles. EDGES strokes each edge and flips a bit wherever it crosses a row of pixel
// centres. COVER then fills each row from one flip to the next. That is the even-odd rule, so no ring is too broken.

struct Shape {
  uint row, span;
  uint flips;  // where its bits begin
  uint corner; // of the pixels that it may fill, 16 bits for each axis
  uint size;
  float outline; // how strong, from 0 to 1; negative for a line
  float nearest; // its greatest nearness, in a tilted view
};

// One or two edges, or rows of pixels, of one shape. Longer runs would leave most lanes idle on small shapes.
struct Run {
  uint first;
  uint shape_and_last; // the last one's number is in the lowest bit
};

layout (std430, binding = 2) readonly buffer Shapes { Shape shapes[]; };
layout (std430, binding = 3) coherent buffer Flips { uint flips[]; };
layout (std430, binding = 4) readonly buffer Runs { Run runs[]; };

uniform uint n_runs;

ivec2 unpack (uint pair) { return ivec2 (pair & 0xffffu, pair >> 16); }

uint first_word (Shape shape, int line) { return shape.flips + uint (line * ((unpack (shape.size).x + 31) / 32)); }

#ifdef EDGES

layout (std430, binding = 0) readonly buffer Records { vec2 vertices[]; };

const float BETWEEN_RINGS = 1e38; // ALI_MESH_GAP is above this
const float LINE_WIDTH = 1.5, SELECTED_LINE_WIDTH = 3.5;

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

void stroke_edge (vec2 a, vec2 b, vec2 nearnesses, float width, Stroke stroke) {
  // Steps along x, with the axes swapped for a steep edge.
  bool steep = abs (b.y - a.y) > abs (b.x - a.x);
  vec4 bounds = vec4 (steep ? tile.yxwz : tile);
  vec2 start = steep ? a.yx : a, along = steep ? (b - a).yx : b - a;
  float reach = width / 2.0 + 0.5, inverse_square = 1.0 / max (dot (along, along), 1e-12);
  float slope = along.x != 0.0 ? along.y / along.x : 0.0, across = reach * sqrt (1.0 + slope * slope);
  vec2 low = min (start, start + along), high = max (start, start + along);
  float last_x = min (high.x + reach, bounds.z), x = max (ceil (low.x - reach - 0.5), bounds.x) - 0.5;
  float y = 1.0, last_y = 0.0;

  if (high.y + reach < bounds.y || low.y - reach > bounds.w)
    last_x = x;
  // One loop for both axes, because a software driver keeps all of its lanes in step.
  while (y <= last_y || x + 1.0 <= last_x) {
    if (y > last_y) {
      x += 1.0;
      float middle = start.y + (clamp (x, low.x, high.x) - start.x) * slope;
      y = max (ceil (middle - across - 0.5), bounds.y) + 0.5;
      last_y = min (middle + across, bounds.w - 0.5);
    }
    vec2 offset = vec2 (x, y) - start;
    float share = clamp (dot (offset, along) * inverse_square, 0.0, 1.0), gap = length (offset - along * share);
    float coverage = y <= last_y ? clamp (reach - gap, 0.0, 1.0) * stroke.coverage : 0.0;

#ifdef TILTED
    nearness = mix (nearnesses.x, nearnesses.y, share);
#endif
    put_stroke (ivec2 (steep ? vec2 (y, x) : vec2 (x, y)), Stroke (stroke.id, stroke.is_line, coverage));
    y += 1.0;
  }
}

#ifdef TILTED

// Keeps the part of an edge whose product with @plane is at least @limit, and returns whether there is any.
bool clip (inout vec3 a, inout vec3 b, vec3 plane, float limit) {
  float from = dot (a, plane) - limit, to = dot (b, plane) - limit;

  // Measured from the inner end, which is exact however far away the outer one is.
  if (from < 0.0 && to >= 0.0)
    a = b + (a - b) * (to / (to - from));
  else if (to < 0.0 && from >= 0.0)
    b = a + (b - a) * (from / (from - to));
  return from >= 0.0 || to >= 0.0;
}

void draw_piece (Shape shape, Span span, vec3 a, vec3 b, float width, Stroke stroke) {
  vec4 guard = vec4 (tile + ivec4 (-16, -16, 16, 16));
  bool is_cut = min (a.z, b.z) < NEAR, is_cut_at_start = a.z < NEAR;

  if (!clip (a, b, vec3 (0.0, 0.0, 1.0), NEAR))
    return;
  // A ring that passes behind the eye is closed around the side of the view where its plane comes nearer.
  if (is_cut) {
    vec2 cut = clamp ((is_cut_at_start ? a.xy : b.xy) / NEAR, guard.xy, guard.zw);

    flip_crossings (shape, cut, vec2 (cut.x, span.plane.y >= 0.0 ? guard.w : guard.y));
  }
  if (!clip (a, b, vec3 (0.0, 1.0, -guard.y), 0.0) || !clip (a, b, vec3 (0.0, -1.0, guard.w), 0.0))
    return;
  flip_crossings (shape, snap (a.xy / a.z), snap (b.xy / b.z));
  if (shape.outline != 0.0 && phase != CLAIMING && clip (a, b, vec3 (1.0, 0.0, -guard.x), 0.0) &&
      clip (a, b, vec3 (-1.0, 0.0, guard.z), 0.0))
    stroke_edge (a.xy / a.z, b.xy / b.z, NEAR / vec2 (a.z, b.z), width, stroke);
}

// An edge on the ground follows the relief, with a bend at about every cell of the grid.
void draw_edge (Shape shape, Span span, uint vertex, float width, Stroke stroke) {
  vec2 a = vertices[vertex], b = vertices[vertex + 1u];
  vec2 heights = vec2 (vertices[vertex + 2u * span.heights].x, vertices[vertex + 1u + 2u * span.heights].x);
  vec2 start = place (span, a), along = place (span, b) - start + 1e-9;
  vec4 shares = (vec4 (0.0, 0.0, vec2 (TERRAIN_SIDE - 1)) - start.xyxy) / along.xyxy;
  vec2 entries = min (shares.xy, shares.zw), exits = max (shares.xy, shares.zw);
  float first = max (max (entries.x, entries.y), 0.0), last = min (min (exits.x, exits.y), 1.0);
  float cells = has_relief && (span.heights == 0u || heights.y > NO_HEIGHT) ? (last - first) * length (along) : 0.0;
  int n_bends = cells > 1.0 ? int (ceil (min (cells, 200.0))) + 1 : 0;
  vec3 from;

  for (int i = -1; i <= n_bends; i++) {
    vec2 bend = mix (a, b, mix (first, last, float (i) / float (max (n_bends - 1, 1))));
    vec3 to = see (span, i < 0 ? a : i == n_bends ? b : bend, i < 0 ? heights.x : heights.y);

    if (i >= 0)
      draw_piece (shape, span, from, to, width, stroke);
    from = to;
  }
}

#else

void draw_edge (Shape shape, Span span, uint vertex, float width, Stroke stroke) {
  vec2 a = snap (place (span, vertices[vertex])), b = snap (place (span, vertices[vertex + 1u]));

  flip_crossings (shape, a, b);
  if (shape.outline != 0.0)
    stroke_edge (a, b, vec2 (0.0), width, stroke);
}

#endif

void draw (Shape shape, uint vertex, float state) {
  bool is_line = shape.outline < 0.0;
  float width = !is_line ? 1.0 : state > 0.75 ? SELECTED_LINE_WIDTH : LINE_WIDTH;

  if (max (vertices[vertex].x, vertices[vertex + 1u].x) < BETWEEN_RINGS)
    draw_edge (shape, spans[shape.span], vertex, width * symbol_scale,
               Stroke (id_of_row (shape.row), is_line, abs (shape.outline)));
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

void draw (Shape shape, uint line, float state) {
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
  Shape shape = shapes[run.shape_and_last >> 1];
  float state = state_of (id_of_row (shape.row));

  if (number < n_runs && member <= (run.shape_and_last & 1u))
    draw (shape, run.first + member, state);
}
