// Styles a layer: one texel for each row, from the float mirrors of its style's values and of its filter.

// AliStyleKind. Categories and rules are mirrored as the number of their colour.
const int SINGLE = 0, CLASSES = 2, RAMP = 3;

// ALI_MIRROR_NULL lies below this.
const float LEAST_VALUE = -1e38;

// Marks the colour of a hidden entry.
const uint HIDDEN_BIT = 1u << 24;

layout (binding = 0) uniform sampler2D values;
layout (binding = 1) uniform sampler2D middle_values;
layout (binding = 2) uniform sampler2D low_values;
layout (binding = 3) uniform sampler2D passes;
layout (binding = 4) uniform usampler2D selection; // a bit for each row
layout (binding = 5) uniform usampler2D colors;
layout (binding = 6) uniform sampler2D breaks;

uniform int kind, n_colors, n_breaks;
uniform vec2 to_share; // a factor and a shift, from a value to its place along the ramp
uniform uint no_value_color;
uniform bool filtered;

out vec4 paint;

vec3 unpack (uint color) { return vec3 (uvec3 (color >> 16, color >> 8, color) & 255u) / 255.0; }

uint color_at (int index) { return texelFetch (colors, ivec2 (clamp (index, 0, n_colors - 1), 0), 0).r; }

// A wide value is split over three channels, the most significant first.
bool is_below (vec3 a, vec3 b) { return a.x != b.x ? a.x < b.x : a.y != b.y ? a.y < b.y : a.z < b.z; }

int find_class (vec3 value) {
  int low = 0, high = n_breaks;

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
  float value = kind == SINGLE ? 0.0 : texelFetch (values, texel, 0).r;
  bool is_null = value < LEAST_VALUE;
  bool selected = (texelFetch (selection, ivec2 (texel.x >> 5, texel.y), 0).r >> (texel.x & 31) & 1u) != 0u;
  float stop = is_null ? 0.0 : value;

  if (kind == RAMP)
    stop = clamp (stop * to_share.x + to_share.y, 0.0, 1.0) * float (n_colors - 1);
  if (kind == CLASSES)
    stop = float (find_class (vec3 (value, texelFetch (middle_values, texel, 0).r, texelFetch (low_values, texel, 0).r)));

  uint color = is_null ? no_value_color : color_at (int (stop));
  bool hidden = color >= HIDDEN_BIT || (filtered && texelFetch (passes, texel, 0).r == 0.0);

  paint.rgb = mix (unpack (color), unpack (color_at (int (stop) + 1)), is_null ? 0.0 : fract (stop));
  paint.a = hidden ? HIDDEN : selected ? SELECTED : PLAIN;
}
