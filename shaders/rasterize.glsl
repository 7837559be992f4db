// Comes before every compute shader. They draw ids, not colours: the greatest id wins a pixel, which stacks features
// in file order however the work is spread. render/ali-rasterizer.c has the same structs.

layout (local_size_x = 64) in;

layout (binding = 0, r32ui) uniform coherent uimage2D fills;
layout (binding = 1, r32ui) uniform coherent uimage2D strokes;
layout (binding = 0) uniform sampler2D paint;

uniform ivec4 tile; // the pixels being drawn: left, top, and just past right and bottom
uniform float symbol_scale;

// Records of one mesh, and the way from its coordinates to pixels.
struct Span {
  vec4 axes;
  vec2 origin;
  uint first, count;
};

layout (std430, binding = 1) readonly buffer Spans { Span spans[]; };

vec2 place (Span span, vec2 position) { return span.origin + mat2 (span.axes) * position; }

float state_of (uint id) { return texelFetch (paint, texel_of_id (id), 0).a; }

bool in_tile (ivec2 pixel) { return all (greaterThanEqual (pixel, tile.xy)) && all (lessThan (pixel, tile.zw)); }

// Limits a place before it becomes an integer.
vec2 near_tile (vec2 position) { return clamp (position, vec2 (tile.xy - 64), vec2 (tile.zw + 64)); }

// Looking first is far cheaper than an atomic operation that changes nothing.
void put_fill (ivec2 pixel, uint id) {
  if (imageLoad (fills, pixel - tile.xy).r < id)
    imageAtomicMax (fills, pixel - tile.xy, id);
}

void put_stroke (ivec2 pixel, Stroke stroke) {
  if (stroke.coverage >= FAINTEST && imageLoad (strokes, pixel - tile.xy).r < stroke_to_key (stroke))
    imageAtomicMax (strokes, pixel - tile.xy, stroke_to_key (stroke));
}
