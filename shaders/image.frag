// Stretches a raster's values to colours. It enters the ID buffer too, since it hides the features under it.

layout (binding = 0) uniform sampler2D image;

uniform vec4 placement; // where the image lies in the target, or else on the ground, and how large it is
uniform vec3 low, high;
uniform float opaque; // the alpha of a cell that has data
uniform bool is_grey;
uniform uint layer;
uniform float opacity;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

vec4 color_at (vec2 share) {
  vec4 cell = textureLod (image, share, 0.0);
  vec3 stretched = mix (clamp ((cell.rgb - low) / (high - low), 0.0, 1.0), vec3 (0.5), equal (low, high));

  if (any (isnan (cell)) || share != clamp (share, 0.0, 1.0))
    return vec4 (0.0);
  return vec4 (is_grey ? stretched.rrr : stretched, 1.0) * min (cell.a / opaque, 1.0);
}

#ifdef TILTED

uniform vec4 hole; // the shares between which a finer image has been drawn

vec2 share_at (vec2 pixel, float ground) {
  return ((eye + ray_at (pixel) * (NEAR / ground)).xy - placement.xy) / placement.zw;
}

// At a slant a pixel covers a strip of the image, which three samples stand for.
vec4 find_color () {
  vec2 pixel = gl_FragCoord.xy + vec2 (target_corner);
  float ground = ground_at (pixel);
  vec2 share = share_at (pixel, ground);
  vec3 ray = ray_at (pixel);
  vec2 strip = (rays[1].xy - ray.xy * (rays[1].z / min (ray.z, -64.0))) * (NEAR / ground) / placement.zw / 3.0;

  gl_FragDepth = cover_at (pixel, ground);
  if (ground <= 0.0 || share != clamp (share, 0.0, 1.0) || share == clamp (share, hole.xy, hole.zw))
    return vec4 (0.0);
  return (color_at (clamp (share - strip, 0.0, 1.0)) + color_at (share) +
          color_at (clamp (share + strip, 0.0, 1.0))) / 3.0;
}

#else

vec4 find_color () { return color_at ((gl_FragCoord.xy - placement.xy) / placement.zw); }

#endif

void main () {
  color = find_color ();
  if (color.a == 0.0)
    discard;
  color *= opacity;
  identity = uvec2 (layer, 0u);
}
