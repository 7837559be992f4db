// Styles a layer: one texel for each row, from the float mirrors of its style's values and of its filter.

// AliStyleKind
const int SINGLE = 0, CATEGORIES = 1, CLASSES = 2, RAMP = 3;

layout (binding = 0) uniform sampler2D values;
layout (binding = 1) uniform sampler2D passes;
layout (binding = 2) uniform usampler2D selection; // a bit for each row
layout (binding = 3) uniform usampler2D colors;
layout (binding = 4) uniform sampler2D breaks;

uniform int kind, n_colors;
uniform uint no_value_color;
uniform bool filtered;

out vec4 paint;

vec3 unpack (uint color) { return vec3 (uvec3 (color >> 16, color >> 8, color) & 255u) / 255.0; }

vec3 color_at (int index) { return unpack (texelFetch (colors, ivec2 (min (index, n_colors - 1), 0), 0).r); }

// A wide value is split over three channels, the most significant first.
bool is_below (vec3 a, vec3 b) { return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z; }

int find_class (vec3 value) {
  int low = 0, high = kind == CLASSES ? n_colors - 1 : 0;

  while (low < high) {
    int middle = (low + high) >> 1;

    if (is_below (value, texelFetch (breaks, ivec2 (middle, 0), 0).rgb))
      high = middle;
    else
      low = middle + 1;
  }
  return low;
}

void main () {
  ivec2 texel = ivec2 (gl_FragCoord.xy);
  vec3 value = kind == SINGLE ? vec3 (0.0) : texelFetch (values, texel, 0).rgb;
  float stop = kind == RAMP ? value.x * float (n_colors - 1) : kind == CLASSES ? float (find_class (value)) : value.x;
  bool selected = (texelFetch (selection, ivec2 (texel.x >> 5, texel.y), 0).r >> (texel.x & 31) & 1u) != 0u;

  if (value.x < 0.0)
    paint.rgb = unpack (no_value_color);
  else
    paint.rgb = mix (color_at (int (stop)), color_at (int (stop) + 1), fract (stop));
  paint.a = filtered && texelFetch (passes, texel, 0).r == 0.0 ? HIDDEN : selected ? SELECTED : PLAIN;
}
