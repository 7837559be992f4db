// The corners of the glyphs of labels.

layout (location = 0) in vec4 corner; // its pixel of the target, and its place in the atlas
layout (location = 1) in vec4 ink;

uniform vec2 target_size;

out vec2 place;
flat out vec4 tint;

void main () {
  place = corner.zw;
  tint = ink;
  gl_Position = vec4 (corner.xy / target_size * 2.0 - 1.0, 0.0, 1.0);
}
