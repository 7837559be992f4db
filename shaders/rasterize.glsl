// Comes before every compute shader. They draw ids, not colours: the greatest id wins a pixel, which stacks features
// in file order however the work is spread. render/ali-rasterizer.c has the same structs.

layout (local_size_x = 64) in;

layout (binding = 0, r32ui) uniform coherent uimage2D fills;
layout (binding = 1, r32ui) uniform coherent uimage2D strokes;
layout (binding = 0) uniform sampler2D paint;

uniform ivec4 tile; // the pixels being drawn: left, top, and just past right and bottom
uniform float symbol_scale;
uniform float symbol_reach; // in pixels, of all that is drawn around a feature

// Records of one mesh, and the way from its coordinates to pixels.
struct Span {
  vec4 axes;
  vec2 origin;
  uint first, count;

  // In a tilted view the first two lead to the terrain's grid instead, and these to pixels.
  mat4 projection;
  vec3 plane;     // from a pixel to the nearness of a raised polygon
  float farthest; // its least nearness, or 0 if it lies on the ground
  uint heights;   // how many records later the heights are, or 0 if there are none
  float largest;  // unless 0, a speck shows only if its size is at most this times its distance
  uint stride;    // from one record that is drawn to the next
  uint shade;     // of a raised polygon

  float base, top; // the heights between which a polygon has walls
  uint measures;   // how many vertices later the distances along the paths are
  float stretch;   // the pixels that a step of the mesh spans at the target
};

layout (std430, binding = 1) readonly buffer Spans { Span spans[]; };

vec2 place (Span span, vec2 position) { return span.origin + mat2 (span.axes) * position; }

uint record_at (Span span, uint number) { return span.first + number * span.stride; }

float state_of (uint id) { return texelFetch (paint, texel_of_id (id), 0).a; }

bool in_tile (ivec2 pixel) { return all (greaterThanEqual (pixel, tile.xy)) && all (lessThan (pixel, tile.zw)); }

// Limits a place before it becomes an integer.
vec2 near_tile (vec2 position) {
  return clamp (position, vec2 (tile.xy) - (symbol_reach + 64.0), vec2 (tile.zw) + (symbol_reach + 64.0));
}

#ifdef TILTED

// A layer on the ground stacks in file order, wherever no hill hides it. In a raised one, fills first claim the pixels
// where they are nearest, and then only those that won, or tied, are drawn.
const int DRAPING = 0, CLAIMING = 1, WINNING = 2;

const float NO_HEIGHT = 1e38; // ALI_MESH_GAP is above this

// How much farther than the winner something may be. An outline reaches past the edge of its polygon.
const float FILL_TIE = 1.0002, STROKE_TIE = 1.004, GROUND_TIE = 1.02;

layout (binding = 3, r32ui) uniform coherent uimage2D depths;

uniform int phase;

float nearness; // of what is being drawn
uint shade = 0u;

float height_of_ground (vec2 on_grid) {
  if (!has_relief)
    return level;

  vec2 at = clamp (on_grid, 0.0, float (TERRAIN_SIDE - 1));
  ivec2 node = min (ivec2 (at), TERRAIN_SIDE - 2);
  vec2 left = vec2 (texelFetch (terrain, node, 0).r, texelFetch (terrain, node + ivec2 (0, 1), 0).r);
  vec2 right = vec2 (texelFetch (terrain, node + ivec2 (1, 0), 0).r, texelFetch (terrain, node + 1, 0).r);
  vec2 sides = left + (right - left) * (at.x - float (node.x));

  return sides.x + (sides.y - sides.x) * (at.y - float (node.y));
}

// The x, y and w of a place.
vec3 see_at (Span span, vec2 position, float height) {
  return (span.projection * vec4 (position, height - datum, 1.0)).xyw;
}

// The same for a height of the mesh, which may have none.
vec3 see (Span span, vec2 position, float height) {
  return see_at (span, position,
                 span.heights == 0u || height > NO_HEIGHT ? height_of_ground (place (span, position)) : height);
}

// A little higher up, since the ground in front of a symbol is nearer than its middle.
bool is_behind_hill (ivec2 pixel) { return has_relief && relief_at (pixel - ivec2 (0, 5)) > nearness * GROUND_TIE; }

bool wins (ivec2 pixel, float tie) {
  if (phase == DRAPING)
    return !is_behind_hill (pixel);

  uint claim = imageLoad (depths, pixel - tile.xy).r;

  return phase == WINNING && (claim < CLAIMED || nearness * tie >= uintBitsToFloat (claim ^ CLAIMED));
}

bool fill_shows (ivec2 pixel) {
  if (phase == CLAIMING)
    imageAtomicMax (depths, pixel - tile.xy, floatBitsToUint (nearness) & ~SHADES | shade | CLAIMED);
  return wins (pixel, FILL_TIE);
}

bool stroke_shows (ivec2 pixel) {
  if (!wins (pixel, STROKE_TIE))
    return false;
  if (phase == WINNING)
    imageAtomicMax (depths, pixel - tile.xy, floatBitsToUint (nearness) & ~SHADES);
  return true;
}

#else

bool fill_shows (ivec2 pixel) { return true; }

bool stroke_shows (ivec2 pixel) { return true; }

#endif
#ifndef SYMBOLS

// Looking first is far cheaper than an atomic operation that changes nothing.
void put_fill (ivec2 pixel, uint id) {
  if (fill_shows (pixel) && imageLoad (fills, pixel - tile.xy).r < id)
    imageAtomicMax (fills, pixel - tile.xy, id);
}

void put_stroke (ivec2 pixel, Stroke stroke) {
  if (stroke.coverage >= FAINTEST && stroke_shows (pixel) &&
      imageLoad (strokes, pixel - tile.xy).r < stroke_to_key (stroke))
    imageAtomicMax (strokes, pixel - tile.xy, stroke_to_key (stroke));
}

#endif
