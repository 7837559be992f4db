// A glyph or its halo. The atlas says how much of a pixel around each place is covered.

layout (binding = 0) uniform sampler2D atlas;

in vec2 place;
flat in vec4 tint;

layout (location = 0) out vec4 color;

void main () { color = tint * textureLod (atlas, place, 0.0).r; }
