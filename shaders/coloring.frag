// Turns one tile of a raster's values into premultiplied colours, cell for cell.

layout (binding = 0) uniform sampler2D values;

uniform vec3 low, high;

layout (location = 0) out vec4 color;

vec3 stretch (vec3 value) { return mix (clamp ((value - low) / (high - low), 0.0, 1.0), vec3 (0.5), equal (low, high)); }

#ifdef BANDS

uniform bool is_premultiplied;

void main () {
  vec4 cell = texelFetch (values, ivec2 (gl_FragCoord.xy), 0);

  color = vec4 (stretch (is_premultiplied ? cell.rgb / max (cell.a, 1e-3) : cell.rgb), 1.0) * cell.a;
}

#else

// Below this lies ALI_TILE_NO_DATA.
const float NO_DATA = -1e38;

// As AliLookup has them.
const int BY_SHARE = 0, BY_BREAKS = 1, BY_KEYS = 2, BY_INDEX = 3;

layout (binding = 1) uniform usampler2D table; // of AliTableColor, in rows of 256

uniform int lookup, n_colors;
uniform int first_step; // the largest power of two below n_colors, or 0 where there is no search

uvec2 row_at (int row) { return texelFetch (table, ivec2 (row & 255, row >> 8), 0).rg; }

vec4 look_up (float value) {
  int row = 0;

  if (lookup == BY_SHARE)
    row = int (stretch (vec3 (value)).x * float (n_colors - 1) + 0.5);
  if (lookup == BY_INDEX)
    row = int (clamp (value, 0.0, float (n_colors - 1)));
  for (int reach = first_step; reach > 0; reach >>= 1) {
    int next = min (row + reach, n_colors - 1);

    row = uintBitsToFloat (row_at (next).x) <= value ? next : row;
  }

  uvec2 found = row_at (row);
  vec4 straight = unpackUnorm4x8 (found.y).bgra;

  if (lookup == BY_KEYS && uintBitsToFloat (found.x) != value)
    straight = unpackUnorm4x8 (row_at (0).y).bgra;
  return vec4 (straight.rgb, 1.0) * straight.a;
}

#ifdef SHADED

uniform mat2 to_slope; // from the rise along a row and a column to that towards east and north
uniform vec3 latitude; // in radians, from a cell's place; 0 unless the cells are measured in degrees
uniform vec3 sun;

// Beside a gap, it goes by the side that there is.
float rise_along (ivec2 axis, float middle) {
  ivec2 at = ivec2 (gl_FragCoord.xy), last = textureSize (values, 0) - 1;
  vec2 ends = vec2 (texelFetch (values, max (at - axis, 0), 0).r, texelFetch (values, min (at + axis, last), 0).r);
  bvec2 has = greaterThan (ends, vec2 (NO_DATA));

  ends = mix (vec2 (middle), ends, has);
  return (ends.y - ends.x) * (all (has) ? 0.5 : 1.0);
}

float light_at (float value) {
  vec2 slope = to_slope * vec2 (rise_along (ivec2 (1, 0), value), rise_along (ivec2 (0, 1), value));

  if (latitude != vec3 (0.0))
    slope.x /= max (cos (dot (latitude, vec3 (gl_FragCoord.xy, 1.0))), 0.01);
  return max (dot (normalize (vec3 (-slope, 1.0)), sun), 0.0);
}

#endif

void main () {
  float value = texelFetch (values, ivec2 (gl_FragCoord.xy), 0).r;

#if defined(COLORLESS)
  color = vec4 (vec3 (light_at (value)), 1.0);
#elif defined(SHADED)
  // Level ground keeps its colour.
  color = look_up (value);
  color.rgb = min (color.rgb * (1.0 + light_at (value) - sun.z), color.a);
#else
  color = look_up (value);
#endif
  if (value < NO_DATA)
    color = vec4 (0.0);
}

#endif
