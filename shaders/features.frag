// Colours the ids that the compute shaders have drawn of one layer, and lays them over the picture and the ID buffer.
// With BLENDED, blend.comp has found the colours already.

layout (binding = 0) uniform sampler2D paint;
layout (binding = 1) uniform usampler2D fills;
layout (binding = 2) uniform usampler2D strokes;
layout (binding = 3) uniform usampler2D depths;

uniform ivec2 corner; // of the tile, in the target
uniform uint layer;
uniform float opacity;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

// A vertex that was snapped to a point of a cloud has to show in front of it.
const float RAISED_LEAD = 1.002;

vec4 color_of (uint id, bool is_outline) {
  vec4 texel = texelFetch (paint, texel_of_id (id), 0);
  vec3 selected = is_outline ? SELECTION_OUTLINE : fill_color_of (texel);

  return texel.a > 0.75 ? vec4 (selected, 1.0) * max (opacity, SELECTION_OPACITY)
                        : vec4 (texel.rgb * (is_outline ? OUTLINE_SHADE : 1.0), 1.0) * opacity;
}

void main () {
  ivec2 texel = ivec2 (gl_FragCoord.xy) - corner;
  uint id = texelFetch (fills, texel, 0).r;
#ifdef RAISED
  uint claim = texelFetch (depths, texel, 0).r;
#else
  uint claim = 0u;
#endif

#ifdef BLENDED
  bool is_selected = texelFetch (paint, texel_of_id (id), 0).a > 0.75;

  color = unpackUnorm4x8 (texelFetch (strokes, texel, 0).r) * max (opacity, is_selected ? SELECTION_OPACITY : 0.0);
#else
  color = id != 0u ? color_of (id, false) : vec4 (0.0);
  color.rgb *= shade_of_claim (claim);
#endif
#ifdef STROKES
  Stroke stroke = stroke_from_key (texelFetch (strokes, texel, 0).r);

#ifdef RAISED
  // It has passed the test against the fill already.
  if (stroke.id != 0u) {
#else
  if (stroke.id >= id) {
#endif
    color = mix (color, color_of (stroke.id, !stroke.is_line), stroke.coverage);
    // An outline straddles a border, and must not take the neighbour's pixels.
    id = id == 0u || (stroke.is_line && stroke.coverage > 0.5) ? stroke.id : id;
  }
#endif
  if (id == 0u)
    discard;
  identity = uvec2 (layer, id);
#if defined RAISED
  gl_FragDepth = RAISED_LEAD * uintBitsToFloat (claim & ~CLAIMED);
#elif defined TILTED
  vec2 pixel = gl_FragCoord.xy + vec2 (target_corner);

  gl_FragDepth = cover_at (pixel, ground_at (pixel));
#endif
}
