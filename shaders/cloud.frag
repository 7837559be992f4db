// Colours the points that have won their pixels, and lays them over the picture and the ID buffer. With SHADED, what
// lies behind its neighbours is darker, which is eye-dome lighting. With DEEP, it writes the depth too.

// Where the colours come from.
const int BY_HEIGHT = 0, BY_VALUE = 1, VALUE_IS_COLOR = 2;

layout (binding = 0) uniform usampler2D points;
layout (binding = 1) uniform usampler2D depths;
layout (binding = 2) uniform usampler2D slots;
layout (binding = 3) uniform sampler2D values;
layout (binding = 4) uniform usampler2D colors;

uniform ivec2 corner; // of the target, in the view
uniform uint layer;
uniform float opacity;

uniform int source;
uniform vec3 to_color; // a factor and a shift from a value to a place among the colours, and the last place
uniform uint no_value_color;

uniform float distance_per_depth, shading;
uniform int radius;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

const uint SELECTION_COLOR = 0xffc70du;
const float SELECTION_OPACITY = 0.7;

#ifdef SHADED
float depth_at (ivec2 pixel, float otherwise) {
  uint key = texelFetch (depths, clamp (pixel, ivec2 (0), textureSize (depths, 0) - 1), 0).r;

  return key != 0u ? depth_from_key (key) : otherwise;
}

// A bend counts for more than a slope, since level ground seen from the side is all slope.
float obscurity (ivec2 pixel, ivec2 step, float depth) {
  float a = depth_at (pixel - step, depth), b = depth_at (pixel + step, depth);

  return max (depth - (a + b) / 2.0, 0.0) + (depth > min (a, b) ? 0.08 * min (abs (a - b), 2.0 * (depth - min (a, b))) : 0.0);
}
#endif

void main () {
  ivec2 pixel = ivec2 (gl_FragCoord.xy) + corner;
  uint slot = texelFetch (slots, pixel, 0).r;
  ivec2 texel = texel_of_id (slot & ~TOP_BIT);
  uvec4 point = texelFetch (points, texel, 0);
  float value = uintBitsToFloat (point.z), light = 1.0;
  uint rgb;

  if (slot == 0u)
    discard;
  if (source != BY_HEIGHT)
    value = slot >= TOP_BIT ? -1.0 : texelFetch (values, texel, 0).r;
  if (source == VALUE_IS_COLOR)
    rgb = uint (max (value, 0.0));
  else
    rgb = texelFetch (colors, ivec2 (clamp (value * to_color.x + to_color.y, 0.0, to_color.z), 0), 0).r;
  rgb = point.w >= TOP_BIT ? SELECTION_COLOR : source != BY_HEIGHT && value < 0.0 ? no_value_color : rgb;

#ifdef SHADED
  float depth = depth_at (pixel, 0.0), away = max (1.0 + depth * distance_per_depth, NEAR);
  float hidden = obscurity (pixel, ivec2 (radius, 0), depth) + obscurity (pixel, ivec2 (0, radius), depth);

  light = mix (1.0, 1.0 / (1.0 + 0.3 * hidden / (away * float (radius))), shading);
#endif
#ifdef DEEP
  gl_FragDepth = nearness_at (away);
#endif
  color = vec4 (vec3 (uvec3 (rgb >> 16, rgb >> 8, rgb) & 255u) * (light / 255.0), 1.0) *
          (point.w >= TOP_BIT ? max (opacity, SELECTION_OPACITY) : opacity);
  identity = uvec2 (layer, id_of_row (point.w & ~TOP_BIT));
}
