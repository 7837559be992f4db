// Lays a picture of a raster on the ground of a tilted view.

layout (binding = 0) uniform sampler2D image;

uniform vec4 placement; // where the image lies on the ground, and how large it is
uniform vec4 hole;      // the shares between which a finer image has been drawn
uniform uint layer;
uniform float opacity;

layout (location = 0) out vec4 color; // premultiplied
layout (location = 1) out uvec2 identity;

vec4 color_at (vec2 share) { return textureLod (image, share, 0.0); }

// At a slant a pixel covers a strip of the image, which three samples stand for.
void main () {
  vec2 pixel = gl_FragCoord.xy + vec2 (target_corner);
  float ground = ground_at (pixel);
  vec3 ray = ray_at (pixel);
  vec2 share = ((eye + ray * (NEAR / ground)).xy - placement.xy) / placement.zw;
  vec2 strip = (rays[1].xy - ray.xy * (rays[1].z / min (ray.z, -64.0))) * (NEAR / ground) / placement.zw / 3.0;

  gl_FragDepth = cover_at (pixel, ground);
  color = (color_at (share - strip) + color_at (share) + color_at (share + strip)) / 3.0;
  if (ground <= 0.0 || share != clamp (share, 0.0, 1.0) || share == clamp (share, hole.xy, hole.zw) || color.a == 0.0)
    discard;
  color *= opacity;
  identity = uvec2 (layer, 0u);
}
