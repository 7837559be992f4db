// Features of at most two pixels. Each takes the pixel centres in its box, and at least one pixel. With
// SYMBOLS, each of the dispatch's rows of groups draws a share of the pixels.

struct Speck {
  vec2 center;
  uint reach; // half the width and height, as the upper halves of two floats
  uint row;
};

layout (std430, binding = 0) readonly buffer Records { Speck specks[]; };

const float TALLEST = 256.0; // of the columns that stand for raised specks, in pixels
const uint WALL_SHADE = 12u;

// The pixels of a speck, and those that its symbol adds.
struct Stamp {
  uint id;
  vec2 center, half_size;
  ivec2 first, last;
  float half_width; // of its line or outline
  vec3 rise;        // from its foot to its top: pixels to the right and up, and nearness
};

#ifdef SYMBOLS

uniform bool has_lines; // or else polygons

float find_half_width (uint id) {
  float width = has_lines ? amount_of (widths, WIDTH, id) : amount_of (outlines, OUTLINE, id);

  return has_lines || width > thin_outline ? width / 2.0 * growth () : 0.0;
}

float find_margin (Stamp stamp) { return stamp.half_width > 0.0 ? stamp.half_width + casing + 0.5 : 0.0; }

// A line is taken to run along the longer side of its box.
void put (Stamp stamp, ivec2 pixel, ivec2 at_foot) {
  vec2 half_size = stamp.half_size;
  vec2 core = !has_lines ? half_size : half_size.x > half_size.y ? vec2 (half_size.x, 0.0) : vec2 (0.0, half_size.y);
  float depth = stamp.half_width + 0.5 - length (max (abs (vec2 (at_foot) + 0.5 - stamp.center) - core, 0.0));
  vec2 borders = vec2 (casing, 0.0);
  vec2 coverages = clamp (depth + borders, vec2 (0.0), min (2.0 * (stamp.half_width + borders), 1.0));

  if (stamp.half_width == 0.0)
    coverages = vec2 (!has_lines && filling != SOLID);
  put_mark (pixel, Mark (stamp.id, has_lines ? LINE : stamp.half_width > 0.0 ? BESIDE_POLYGON : IN_POLYGON,
                         has_lines ? coverages.x : coverages.y, has_lines ? coverages.y : 0.0),
            !has_lines && stamp.half_width == 0.0);
}

#else

float find_half_width (uint id) { return 0.0; }

float find_margin (Stamp stamp) { return 0.0; }

void put (Stamp stamp, ivec2 pixel, ivec2 at_foot) {
  put_fill (pixel, stamp.id);
#ifdef OUTLINED
  put_stroke (pixel, Stroke (stamp.id, false, 1.0));
#endif
}

#endif

Stamp find_stamp (Span span, uint record) {
  Speck speck = specks[record];
  vec2 half_size = uintBitsToFloat (uvec2 (speck.reach << 16, speck.reach & 0xffff0000u));
  Stamp stamp;

  stamp.id = id_of_row (speck.row);
  stamp.rise = vec3 (0.0);
#ifdef TILTED
  vec3 seen = see (span, speck.center, specks[record + span.heights].center.x);
  bool shows = seen.z >= NEAR && (span.largest == 0.0 || 2.0 * max (half_size.x, half_size.y) <= span.largest * seen.z);

  stamp.center = shows ? seen.xy / seen.z : vec2 (-1e9);
  nearness = nearness_at (max (seen.z, NEAR));
#ifdef EXTRUDED
  vec3 top = seen + span.projection[2].xyw * amount_of (heights, HEIGHT, stamp.id);

  if (shows && top.z >= NEAR)
    stamp.rise = vec3 ((top.xy / top.z - stamp.center) * vec2 (1.0, -1.0), nearness_at (top.z) - nearness);
  stamp.rise *= min (TALLEST / max (stamp.rise.y, 1e-6), 1.0);
  stamp.center = clamp (stamp.center, -1e6, 1e6);
#else
  stamp.center = near_tile (stamp.center);
#endif
  vec4 axes = vec4 (span.projection[0].xy - stamp.center * span.projection[0].w,
                    span.projection[1].xy - stamp.center * span.projection[1].w) / max (seen.z, NEAR);
#else
  vec4 axes = span.axes;

  stamp.center = near_tile (place (span, speck.center));
#endif
  stamp.half_size = min (mat2 (abs (axes)) * half_size, 8.0);
  stamp.half_width = find_half_width (stamp.id);

  vec2 reach = stamp.half_size + find_margin (stamp);

  stamp.first = ivec2 (min (ceil (stamp.center - reach - 0.5), floor (stamp.center)));
  stamp.last = ivec2 (max (floor (stamp.center + reach - 0.5), floor (stamp.center)));
  return stamp;
}

#ifdef EXTRUDED

// The speck is drawn out to a column, which leans as the perspective has it.
void draw (Stamp stamp) {
  int rise = int (max (stamp.rise.y, 0.0) + 0.5), last_y = min (stamp.last.y, tile.w - 1);
  float at_foot = nearness;
  ivec2 pixel = ivec2 (stamp.first.x, max (stamp.first.y - rise, tile.y) + int (gl_WorkGroupID.y));

  for (bool going = pixel.y <= last_y && state_of (stamp.id) != HIDDEN; going; going = pixel.y <= last_y) {
    int climbed = clamp (stamp.last.y - pixel.y, 0, rise);
    float share = float (climbed) / float (max (rise, 1));
    ivec2 leaning = pixel + ivec2 (round (stamp.rise.x * share), 0);

    nearness = at_foot + stamp.rise.z * share;
    shade = climbed < rise ? WALL_SHADE : 0u;
    if (in_tile (leaning))
      put (stamp, leaning, pixel + ivec2 (0, climbed));
    pixel = pixel.x < stamp.last.x ? ivec2 (pixel.x + 1, pixel.y)
                                   : ivec2 (stamp.first.x, pixel.y + int (gl_NumWorkGroups.y));
  }
}

#elif defined IN_WAVES

void draw (Stamp stamp) {
  Sweep sweep = start_sweep (stamp.first, stamp.last, gl_WorkGroupID.y, gl_NumWorkGroups.y);

  sweep.n_blocks = state_of (stamp.id) != HIDDEN ? sweep.n_blocks : 0;
  do {
    if (find_open (sweep)) {
      ivec2 pixel = take_open (sweep);

      put (stamp, pixel, pixel);
    }
  } while (is_unfinished (sweep));
}

#else

void draw (Stamp stamp) {
  ivec2 first = max (stamp.first, tile.xy) + ivec2 (0, gl_WorkGroupID.y), last = min (stamp.last, tile.zw - 1);
  bool going = first.x <= last.x && first.y <= last.y && state_of (stamp.id) != HIDDEN;

  for (ivec2 pixel = first; going; going = pixel.y <= last.y) {
    put (stamp, pixel, pixel);
    pixel = pixel.x < last.x ? ivec2 (pixel.x + 1, pixel.y) : ivec2 (first.x, pixel.y + int (gl_NumWorkGroups.y));
  }
}

#endif

#ifdef IN_WAVES

shared uint count, records[1024];

// Sifting first keeps all lanes busy in the costly loop.
void main () {
  Span span = spans[gl_WorkGroupID.x];

  if (gl_LocalInvocationID.x == 0u)
    count = 0u;
  barrier ();
  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x)
    if (is_in_wave (id_of_row (specks[record_at (span, i)].row)))
      records[atomicAdd (count, 1u)] = record_at (span, i);
  barrier ();
  for (uint i = gl_LocalInvocationID.x; i < count; i += gl_WorkGroupSize.x)
    draw (find_stamp (span, records[i]));
}

#else

void main () {
  Span span = spans[gl_WorkGroupID.x];

  for (uint i = gl_LocalInvocationID.x; i < span.count; i += gl_WorkGroupSize.x)
    draw (find_stamp (span, record_at (span, i)));
}

#endif
