// Gives each cell of a cloud's picture its colour, id and distance, from the point that has won it or, in a gap, one
// beside it. With SHADED, what lies behind its neighbours is darker, which is eye-dome lighting.

// Where the colours come from.
const int BY_HEIGHT = 0, BY_VALUE = 1, VALUE_IS_COLOR = 2;

layout (binding = 0) uniform usampler2D points;
layout (binding = 1) uniform usampler2D depths;
layout (binding = 2) uniform usampler2D slots;
layout (binding = 3) uniform sampler2D values;
layout (binding = 4) uniform usampler2D colors;

uniform ivec2 last_cell;
uniform int gap; // how far a point reaches into one

uniform int source;
uniform vec3 to_color; // a factor and a shift from a value to a place among the colours, and the last place
uniform uint no_value_color, opacity_bits, selected_bits;

uniform float distance_per_depth, shading, slope_factor, gap_depth;
uniform int radius;

out uvec4 result; // 0xAARRGGBB, the id, and the bits of its nearness

#ifdef SHADED
float depth_at (ivec2 cell, float otherwise) {
  uint key = texelFetch (depths, clamp (cell, ivec2 (0), last_cell), 0).r;

  return key != 0u ? depth_from_key (key) : otherwise;
}

// A bend counts for more than a slope, since level ground seen from the side is all slope, and uneven steps of it.
float obscurity (ivec2 cell, ivec2 step, float depth) {
  float a = depth_at (cell - step, depth), b = depth_at (cell + step, depth);

  return max (depth - (a + b) / 2.0 - abs (a - b) / 4.0, 0.0) + 0.15 * max (depth - min (a, b), 0.0);
}
#endif

uint slot = 0u;
ivec2 home;

void try_cell (ivec2 cell) {
  home = slot == 0u ? clamp (cell, ivec2 (0), last_cell) : home;
  slot = texelFetch (slots, home, 0).r;
}

#ifdef SHADED
// Seen from the side, what shows between two points that are much nearer is a gap too.
ivec2 close_gap (ivec2 cell) {
  float depth = depth_at (cell, -1e30), limit = depth - gap_depth * (1.0 + depth * distance_per_depth);

  if (distance_per_depth == 0.0 || depth == -1e30)
    return cell;
  if (max (depth_at (cell - ivec2 (gap, 0), depth), depth_at (cell + ivec2 (gap, 0), depth)) < limit)
    return cell - ivec2 (gap, 0);
  return max (depth_at (cell - ivec2 (0, gap), depth), depth_at (cell + ivec2 (0, gap), depth)) < limit ? cell - ivec2 (0, gap) : cell;
}
#endif

void main () {
  ivec2 cell = ivec2 (gl_FragCoord.xy);

#ifdef SHADED
  cell = close_gap (cell);
#endif
  home = cell;
  try_cell (cell);
  try_cell (cell - ivec2 (gap, 0));
  try_cell (cell + ivec2 (gap, 0));
  try_cell (cell - ivec2 (0, gap));
  try_cell (cell + ivec2 (0, gap));
  try_cell (cell + gap); // where an empty row of a grid crosses an empty column

  ivec2 texel = texel_of_id (slot & ~TOP_BIT);
  uvec4 point = texelFetch (points, texel, 0);
  float value = uintBitsToFloat (point.z), away = 1.0;
  uint color;

  if (source != BY_HEIGHT)
    value = slot >= TOP_BIT ? -1.0 : texelFetch (values, texel, 0).r;
  if (source == VALUE_IS_COLOR)
    color = uint (max (value, 0.0));
  else
    color = texelFetch (colors, ivec2 (clamp (value * to_color.x + to_color.y, 0.0, to_color.z), 0), 0).r;
  color = point.w >= TOP_BIT ? selected_bits : opacity_bits | (source != BY_HEIGHT && value < 0.0 ? no_value_color : color);

#ifdef SHADED
  float depth = depth_at (home, 0.0);
  float hidden = obscurity (home, ivec2 (radius, 0), depth) + obscurity (home, ivec2 (0, radius), depth);

  away = max (1.0 + depth * distance_per_depth, NEAR);
  color = packUnorm4x8 (unpackUnorm4x8 (color) *
                        vec4 (vec3 (mix (1.0, 1.0 / (1.0 + slope_factor * hidden / away), shading)), 1.0));
#endif
  result = slot != 0u ? uvec4 (color, id_of_row (point.w & ~TOP_BIT), floatBitsToUint (nearness_at (away)), 0u) : uvec4 (0u);
}
