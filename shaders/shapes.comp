// Lines and polygons, with no triangles. EDGES strokes each edge and flips a bit wherever it crosses a row of pixel
// centres. COVER then fills each row from one flip to the next. That is the even-odd rule, so no ring is too broken.

struct Shape {
  uint row, span;
  uint flips;  // where its bits begin
  uint corner; // of the pixels that it may fill, 16 bits for each axis
  uint size;
  float outline; // how strong, from 0 to 1; negative for a line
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

void stroke_edge (vec2 a, vec2 b, float width, Stroke stroke) {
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
    float gap = length (offset - along * clamp (dot (offset, along) * inverse_square, 0.0, 1.0));
    float coverage = y <= last_y ? clamp (reach - gap, 0.0, 1.0) * stroke.coverage : 0.0;

    put_stroke (ivec2 (steep ? vec2 (y, x) : vec2 (x, y)), Stroke (stroke.id, stroke.is_line, coverage));
    y += 1.0;
  }
}

void draw (Shape shape, uint vertex, float state) {
  Span span = spans[shape.span];
  vec2 a = vertices[vertex], b = vertices[vertex + 1u];
  bool is_line = shape.outline < 0.0;
  float width = !is_line ? 1.0 : state > 0.75 ? SELECTED_LINE_WIDTH : LINE_WIDTH;

  if (max (a.x, b.x) > BETWEEN_RINGS)
    return;
  a = snap (place (span, a));
  b = snap (place (span, b));
  flip_crossings (shape, a, b);
  if (shape.outline != 0.0)
    stroke_edge (a, b, width * symbol_scale, Stroke (id_of_row (shape.row), is_line, abs (shape.outline)));
}

#else

void draw (Shape shape, uint line, float state) {
  ivec2 corner = unpack (shape.corner);
  int width = unpack (shape.size).x;
  uint word = first_word (shape, int (line));
  bool inside = false;

  for (int column = 0; column < width; column += 32, word++) {
    // Taking the bits leaves the buffer clear for the next batch.
    uint bits = atomicExchange (flips[word], 0u);

    for (int shift = 1; shift < 32; shift *= 2)
      bits ^= bits << shift;
    bits = inside ? ~bits : bits;
    inside = bits >= 0x80000000u;
    for (bits &= 0xffffffffu >> max (column + 32 - width, 0); bits != 0u; bits &= bits - 1u)
      put_fill (corner + ivec2 (column + findLSB (bits), line), id_of_row (shape.row));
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
