// Shows the picture in a framebuffer whose y runs up. With HOVER, it outlines one feature from the ID buffer instead.

uniform vec4 mapping; // from the framebuffer's pixels to the picture's: a factor for each axis, then a shift
uniform vec3 tint;

out vec4 color;

#ifdef HOVER

layout (binding = 0) uniform usampler2D identities;

uniform uvec2 hovered; // the layer and the row
uniform int width;

float is_hovered (ivec2 pixel) {
  uvec2 identity = texelFetch (identities, clamp (pixel, ivec2 (0), textureSize (identities, 0) - 1), 0).rg;

  return identity == uvec2 (hovered.x, id_of_row (hovered.y)) ? 1.0 : 0.0;
}

void main () {
  ivec2 pixel = ivec2 (gl_FragCoord.xy * mapping.xy + mapping.zw);
  float inside = is_hovered (pixel);
  float around = is_hovered (pixel + ivec2 (width, 0)) + is_hovered (pixel - ivec2 (width, 0)) +
                 is_hovered (pixel + ivec2 (0, width)) + is_hovered (pixel - ivec2 (0, width));
  float edge = min (abs (around - 4.0 * inside) * 0.6, 1.0);

  color = mix (vec4 (0.2 * inside), vec4 (tint, 1.0), edge);
}

#else

layout (binding = 0) uniform sampler2D picture;

void main () {
  vec2 pixel = gl_FragCoord.xy * mapping.xy + mapping.zw;
  vec2 within = clamp (pixel, vec2 (0.0), vec2 (textureSize (picture, 0)) - 0.01);
  vec4 drawn = pixel == within ? texelFetch (picture, ivec2 (within), 0) : vec4 (0.0);

  color = vec4 (drawn.rgb + tint * (1.0 - drawn.a), 1.0);
}

#endif
