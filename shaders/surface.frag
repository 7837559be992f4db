// Copies nearness into the ID buffer of another target, since OpenGL ES cannot read a depth attachment.

layout (binding = 0) uniform sampler2D depths;

uniform ivec2 corner; // of that target, in the view

layout (location = 0) out vec4 color;
layout (location = 1) out uvec2 identity;

void main () {
  color = vec4 (0.0);
  identity = uvec2 (floatBitsToUint (texelFetch (depths, corner + ivec2 (gl_FragCoord.xy), 0).r), 0u);
}
