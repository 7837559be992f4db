// Strokes one edge of a line or a ring, for shapes.comp. An edge takes the pixels beside it, and those in the wedge
// that opens where the next edge turns away, so that few pixels are visited twice.

#ifdef EDGES

struct Pen {
  uint id;
  bool is_line;   // or else an outline
  float strength; // of an outline
  float width;

  // Only symbols other than the plain one heed the rest.
  uint slice, n_slices; // it draws every so many rows of pixels
  bool starts, ends;    // whether the edge has the caps of its line
  vec2 next;            // the direction of the next edge, or 0 for a round join
  vec3 across;          // unless 0, the stroke lies on the ground, and this is a pixel of the target across it there
} pen;

#ifdef TILTED

// Goes through the pixels of a rectangle in space. A pixel's place on that, and 1, both divided by its distance, are
// linear functions of the pixel, so nothing has to be clipped.
struct Scan {
  vec2 origin; // that the functions count from, to spare their precision
  mat3 functions;
  vec3 limits[5];
  vec2 columns;
  vec2 pixel, last;
};

vec2 bound (vec4 corners, float margin, ivec2 limits) {
  vec2 least = min (corners.xy, corners.zw) - margin, most = max (corners.xy, corners.zw) + margin;

  return clamp (vec2 (min (least.x, least.y), max (most.x, most.y)), float (limits.x), float (limits.y));
}

// The rectangle is @foot, as see() gives it, plus from @least to @most times @along and @across, plus @margin pixels.
Scan start_scan (vec3 foot, vec3 along, vec3 across, vec2 least, vec2 most, float margin) {
  vec4 us = vec4 (least.x, most.x, least.x, most.x), vs = vec4 (least.y, least.y, most.y, most.y);
  vec4 ws = foot.z + us * along.z + vs * across.z;
  bool is_ahead = all (greaterThanEqual (ws, vec4 (NEAR)));
  vec2 rows = is_ahead ? bound ((foot.y + us * along.y + vs * across.y) / ws, margin, tile.yw) : vec2 (tile.yw);
  Scan scan;

  scan.columns = is_ahead ? bound ((foot.x + us * along.x + vs * across.x) / ws, margin, tile.xz) : vec2 (tile.xz);
  scan.origin = is_ahead ? near_tile (foot.xy / foot.z) : vec2 (tile.xy);

  mat3 plane = mat3 (1.0, 0.0, 0.0, 0.0, 1.0, 0.0, -scan.origin, 1.0) * mat3 (along, across, foot);
  mat3 f = scan.functions = transpose (inverse (plane));

  scan.limits = vec3[] (f[0] - least.x * f[2], most.x * f[2] - f[0], f[1] - least.y * f[2], most.y * f[2] - f[1],
                        vec3 (0.0, 0.0, 1.0 / NEAR) - f[2]);
  for (int i = 0; i < 4; i++)
    scan.limits[i].z += margin * length (scan.limits[i].xy);
  scan.pixel = vec2 (0.0, ceil (rows.x - 0.5) + 0.5 + float (pen.slice) - float (pen.n_slices));
  scan.last = vec2 (0.0, abs (determinant (plane)) > 1e-9 && any (greaterThan (ws, vec4 (NEAR))) ? rows.y : 0.0);
  scan.last.y = scan.last.y > rows.x && scan.columns.y > scan.columns.x ? scan.last.y : -1e9;
  return scan;
}

bool goes_on (Scan scan) {
  return scan.pixel.x + 1.0 <= scan.last.x || scan.pixel.y + float (pen.n_slices) < scan.last.y;
}

// Steps to the next pixel, and gives its place and the inverse of its distance. That is 0 if the row is empty.
vec3 advance (inout Scan scan) {
  scan.pixel.x += 1.0;
  if (scan.pixel.x > scan.last.x) {
    vec2 range = scan.columns - scan.origin.x;

    scan.pixel.y += float (pen.n_slices);
    for (int i = 0; i < 5; i++) {
      vec3 limit = scan.limits[i];
      float edge = -(limit.y * (scan.pixel.y - scan.origin.y) + limit.z) / (limit.x != 0.0 ? limit.x : 1e-20);

      range = limit.x >= 0.0 ? vec2 (max (range.x, edge), range.y) : vec2 (range.x, min (range.y, edge));
    }
    scan.pixel.x = ceil (min (range.x + scan.origin.x, float (tile.z)) - 0.5) + 0.5;
    scan.last.x = range.y + scan.origin.x;
  }

  vec3 found = vec3 (scan.pixel - scan.origin, 1.0) * scan.functions;

  return scan.pixel.x <= scan.last.x && found.z > 0.0 ? vec3 (found.xy / found.z, found.z) : vec3 (0.0);
}

#endif

struct Edge {
  vec2 a, b;
  vec2 nearnesses;
  vec2 measures; // how far along their path the ends are, in the pixels of the target
};

#ifdef SYMBOLS

// AliLineJoin, AliLineCap and AliDash
const int ROUND = 0, MITRE = 1, FLAT = 1, SQUARE = 2, DASHES = 1, DOTS = 2;

const float MITRE_LIMIT = 3.0; // ALI_MITRE_LIMIT

// Neighbours share the pixels this near to the border between them, so that no rounding loses one.
const float OVERLAP = 0.02;

#ifdef SMOOTH
const int join = ROUND, cap = ROUND, dash = 0;
#else
uniform int join, cap, dash;
#endif
uniform float dash_length;

// How much of a stroke one pixel spans, along it and across it. That is 1 unless it lies on the ground.
#ifdef TILTED
vec2 blur;
#else
const vec2 blur = vec2 (1.0);
#endif

// For a pixel that is @side from the middle of a stroke, and @past its end.
float cover (float half_width, float side, float past) {
  vec2 offset = vec2 (cap == ROUND ? max (past, 0.0) : 0.0, side + 1e-6);
  float gap = length (offset), sharpness = blur == vec2 (1.0) ? 1.0 : gap / length (offset * blur);
  float across = clamp ((half_width - gap) * sharpness + 0.5, 0.0, min (2.0 * half_width * sharpness, 1.0));

  return cap == ROUND ? across : across * clamp (0.5 - (past - (cap == SQUARE ? half_width : 0.0)) / blur.x, 0.0, 1.0);
}

// How far @measure is from the nearest of two dashes that take turns, and from its middle. They include their caps.
vec2 find_dash (float measure) {
  float dot_length = max (pen.width, symbol_scale);
  float long_length = max (dash_length > 0.0 ? dash_length : 4.0 * dot_length, dot_length);
  float gap = max (long_length / 2.0, 2.0 * symbol_scale);
  vec2 lengths = vec2 (dash == DOTS ? dot_length : long_length, dash == DASHES ? long_length : dot_length);
  float period = lengths.x + lengths.y + 2.0 * gap;
  float at = mod (measure + (cap == FLAT ? 0.0 : pen.width / 2.0) + gap / 2.0, period) - gap / 2.0;
  vec2 offsets = at - vec2 (0.0, lengths.x + gap) - lengths / 2.0, beyond = abs (offsets) - lengths / 2.0;

  return beyond.x < beyond.y ? vec2 (beyond.x, offsets.x) : vec2 (beyond.y, offsets.y);
}

// @offset is from the end of the edge, along it and across it, as is @turn, the direction of the next.
float measure_join (vec2 offset, vec2 turn, float half_width) {
  float half_cosine = sqrt (max (0.5 + 0.5 * turn.x, 0.0));
  float mitre = max (abs (offset.y), abs (offset.y * turn.x - offset.x * turn.y));
  float bevel = dot (offset, normalize (vec2 (1.0 + 1e-6 - turn.x, -turn.y))) + half_width * (1.0 - half_cosine);

  return join == ROUND || turn == vec2 (0.0)                 ? length (offset)
         : join == MITRE && half_cosine * MITRE_LIMIT >= 1.0 ? mitre
                                                             : max (mitre, bevel);
}

// @at is along the edge from its start, and across it.
Mark find_mark (Edge edge, float span, vec2 turn, vec2 at) {
  float share = clamp (at.x / span, 0.0, 1.0), pace = 1.0;
  vec2 from_end = at - vec2 (span, 0.0);
  bool is_joint = from_end.x > 0.0 && !pen.ends;
  float half_width = pen.width / 2.0;

#ifdef TILTED
  if (pen.across == vec3 (0.0)) {
    nearness = mix (edge.nearnesses.x, edge.nearnesses.y, share);
    share *= edge.nearnesses.y / nearness;
    pace = min (span / max (edge.measures.y - edge.measures.x, 1e-6) * (nearness / edge.nearnesses.x) *
                    (nearness / edge.nearnesses.y), 64.0);
    half_width *= growth ();
  }
#endif
  float side = is_joint ? measure_join (from_end, turn, half_width) : abs (at.y);
  float past = max (pen.starts ? -at.x : -1e9, pen.ends ? from_end.x : -1e9);
  vec2 nearest = find_dash (mix (edge.measures.x, edge.measures.y, share));
  // An upright edge has no length on the map, and would be lost in a gap.
  bool is_dashed = dash != 0 && (edge.measures.y > edge.measures.x || span < 1.0);
  float past_dash = is_dashed ? nearest.x * pace + (cap == FLAT ? 0.0 : half_width) : -1e9, beside_dash = side;

  // A dash that stops short of a joint has no join, but its cap may reach into the wedge.
  if (is_joint && past_dash > 0.0) {
    vec2 outward = nearest.y > 0.0 || turn == vec2 (0.0) ? vec2 (1.0, 0.0) : -turn;

    past_dash += dot (from_end, outward);
    beside_dash = abs (from_end.y * outward.x - from_end.x * outward.y);
  }

  float dashed = cover (half_width, beside_dash, max (past, past_dash));

  if (is_joint && dot (from_end, turn) > OVERLAP)
    return Mark (pen.id, LINE, 0.0, 0.0);
  if (pen.is_line)
    return Mark (pen.id, LINE, half_width > 0.0 ? cover (half_width + casing * blur.y, side, past) : 0.0, dashed);
  return Mark (pen.id, BESIDE_POLYGON, dashed * pen.strength, max (1.0 - 2.0 * side / blur.y, 0.0));
}

#ifdef TILTED

// @foot, @along and @across span the plane that it is drawn in, as for start_scan().
void stroke_in_plane (Edge edge, float span, float half_width, vec3 foot, vec3 along, vec3 across) {
  Scan scan = start_scan (foot, along, across, vec2 (pen.starts ? -half_width : 0.0, -half_width),
                          vec2 (span + half_width, half_width), (pen.is_line ? casing : 0.0) + 0.5);

  while (goes_on (scan)) {
    vec3 at = advance (scan);
    mat2 slopes = (mat2 (scan.functions) - outerProduct (scan.functions[2].xy, at.xy)) / max (at.z, 1e-9);
    vec2 outward = normalize (vec2 (pen.ends ? 0.0 : max (at.x - span, 0.0), at.y + 1e-6));

    blur = vec2 (length (slopes[0]), length (slopes * outward));
    nearness = NEAR * at.z;
    if (at.z > 0.0 && (pen.starts || at.x >= -OVERLAP))
      put_mark (ivec2 (scan.pixel), find_mark (edge, span, vec2 (0.0), at.xy), false);
  }
}

#else

// How far beyond its end an edge may draw.
float reach_ahead (vec2 turn, float reach) {
  float half_cosine = sqrt (max (0.5 + 0.5 * turn.x, 0.0));

  if (pen.ends || turn == vec2 (0.0))
    return reach;
  if (turn.x > 0.0)
    return reach * abs (turn.y);
  if (join == MITRE && half_cosine * MITRE_LIMIT >= 1.0)
    return reach * sqrt (1.0 - half_cosine * half_cosine) / half_cosine;
  return reach;
}

void stroke_edge (Edge edge) {
  float span = max (distance (edge.a, edge.b), 1e-6);
  vec2 along = span > 1e-3 ? (edge.b - edge.a) / span : vec2 (1.0, 0.0), across = vec2 (-along.y, along.x);
  vec2 turn = span > 1e-3 ? vec2 (dot (pen.next, along), dot (pen.next, across)) : vec2 (0.0);

  // The pixels to visit lie in a rectangle that is turned like the edge.
  float reach = pen.width / 2.0 + (pen.is_line ? casing : 0.0) + 0.5;
  vec2 least = vec2 (pen.starts ? -reach : -OVERLAP, -reach);
  vec2 most = vec2 (span + reach_ahead (turn, reach) + OVERLAP, reach);
  vec2 downward = vec2 (along.y, across.y), rightward = vec2 (along.x, across.x);
  vec2 inverse_step = 1.0 / mix (rightward, vec2 (1e-9), lessThan (abs (rightward), vec2 (1e-9)));
  float top = edge.a.y + dot (min (least * downward, most * downward), vec2 (1.0));
  float last_y = min (edge.a.y + dot (max (least * downward, most * downward), vec2 (1.0)), float (tile.w));
  float y = max (ceil (top - 0.5), float (tile.y)) + 0.5 + float (pen.slice) - float (pen.n_slices);
  float x = 1.0, last_x = 0.0;

  if (max (edge.a.x, edge.b.x) + symbol_reach < float (tile.x) ||
      min (edge.a.x, edge.b.x) - symbol_reach > float (tile.z))
    last_y = y;
  // One loop for both axes, because a software driver keeps all of its lanes in step.
  do {
    bool is_open;

    do {
      x += 1.0;
      if (x > last_x) {
        y += float (pen.n_slices);
        vec2 from = (least - (y - edge.a.y) * downward) * inverse_step;
        vec2 to = (most - (y - edge.a.y) * downward) * inverse_step;
        vec2 entries = min (from, to), exits = max (from, to);

        x = clamp (ceil (edge.a.x + max (entries.x, entries.y) - 0.5), float (tile.x), float (tile.z)) + 0.5;
        last_x = min (edge.a.x + min (exits.x, exits.y), float (tile.z));
      }
      is_open = x <= last_x && !is_settled (ivec2 (x, y));
    } while (!is_open && y < last_y && settles);

    vec2 offset = vec2 (x, y) - edge.a;
    Mark mark = find_mark (edge, span, turn, vec2 (dot (offset, along), dot (offset, across)));

    if (is_open && y < last_y)
      put_mark (ivec2 (x, y), mark, false);
  } while (y < last_y);
}

#endif
#else

void stroke_edge (Edge edge) {
  // Steps along x, with the axes swapped for a steep edge.
  vec2 a = edge.a, b = edge.b;
  bool steep = abs (b.y - a.y) > abs (b.x - a.x);
  vec4 bounds = vec4 (steep ? tile.yxwz : tile);
  vec2 start = steep ? a.yx : a, along = steep ? (b - a).yx : b - a;
  float reach = pen.width / 2.0 + 0.5, inverse_square = 1.0 / max (dot (along, along), 1e-12);
  float slope = along.x != 0.0 ? along.y / along.x : 0.0, across = reach * sqrt (1.0 + slope * slope);
  vec2 low = min (start, start + along), high = max (start, start + along);
  float last_x = min (high.x + reach, bounds.z), x = max (ceil (low.x - reach - 0.5), bounds.x) - 0.5;
  float y = 1.0, last_y = 0.0;

  if (high.y + reach < bounds.y || low.y - reach > bounds.w || pen.slice > 0u)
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
    float coverage = y <= last_y ? clamp (reach - gap, 0.0, 1.0) * pen.strength : 0.0;

#ifdef TILTED
    nearness = mix (edge.nearnesses.x, edge.nearnesses.y, share);
#endif
    put_stroke (ivec2 (steep ? vec2 (y, x) : vec2 (x, y)), Stroke (pen.id, pen.is_line, coverage));
    y += 1.0;
  }
}

#endif
#endif
