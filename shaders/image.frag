// Stretches a raster's values to colours. It enters the ID buffer too, since it hides the features under it.

layout (binding = 0) uniform sampler2D image;

uniform vec4 placement; // where the image lies in the target, and how large it is
uniform vec3 low, high;
uniform float opaque; // the alpha of a cell that has data
uniform bool is_grey;
uniform uint layer;
uniform float opacity;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

void main () {
  vec2 share = (gl_FragCoord.xy - placement.xy) / placement.zw;
  vec4 cell = texture (image, share);
  vec3 stretched = mix (clamp ((cell.rgb - low) / (high - low), 0.0, 1.0), vec3 (0.5), equal (low, high));

  if (cell.a == 0.0 || any (isnan (cell)) || share != clamp (share, 0.0, 1.0))
    discard;
  color = vec4 (is_grey ? stretched.rrr : stretched, 1.0) * min (cell.a / opaque, 1.0) * opacity;
  identity = uvec2 (layer, 0u);
}
