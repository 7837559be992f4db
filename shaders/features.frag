// Colours the ids that the compute shaders have drawn of one layer, and lays them over the picture and the ID buffer.

layout (binding = 0) uniform sampler2D paint;
layout (binding = 1) uniform usampler2D fills;
layout (binding = 2) uniform usampler2D strokes;

uniform ivec2 corner; // of the tile, in the target
uniform uint layer;
uniform float opacity;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

const vec3 SELECTION_COLOR = vec3 (1.0, 0.78, 0.05);
const float OUTLINE_SHADE = 0.58;

vec3 color_of (uint id) {
  vec4 texel = texelFetch (paint, texel_of_id (id), 0);
  return texel.a > 0.75 ? mix (texel.rgb, SELECTION_COLOR, 0.85) : texel.rgb;
}

void main () {
  ivec2 texel = ivec2 (gl_FragCoord.xy) - corner;
  uint id = texelFetch (fills, texel, 0).r;

  color = id != 0u ? vec4 (color_of (id), 1.0) : vec4 (0.0);
#ifdef STROKES
  Stroke stroke = stroke_from_key (texelFetch (strokes, texel, 0).r);

  if (stroke.id >= id) {
    color = mix (color, vec4 (color_of (stroke.id) * (stroke.is_line ? 1.0 : OUTLINE_SHADE), 1.0), stroke.coverage);
    // An outline straddles a border, and must not take the neighbour's pixels.
    id = id == 0u || (stroke.is_line && stroke.coverage > 0.5) ? stroke.id : id;
  }
#endif
  if (id == 0u)
    discard;
  color *= opacity;
  identity = uvec2 (layer, id);
}
