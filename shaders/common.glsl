// Comes before every shader. A pixel's y runs down, and textures keep the top row first.

#ifdef GL_ES
precision highp float;
precision highp int;
precision highp sampler2D;
precision highp usampler2D;
precision highp uimage2D;
#endif

// An id is a row plus one, so that 0 is nothing. ali_id_to_row() undoes this.
uint id_of_row (uint row) { return row + 1u; }

// Textures with a texel for each row wrap after 4096, as ALI_PAINT_WIDTH says.
ivec2 texel_of_id (uint id) {
  uint row = max (id, 1u) - 1u;
  return ivec2 (row & 4095u, row >> 12);
}

const uint TOP_BIT = 0x80000000u;

// The nearest of a cloud's points has the greatest key, and 0 is nothing.
uint depth_to_key (float depth) { return floatBitsToUint (depth) ^ (floatBitsToUint (depth) >= TOP_BIT ? 0u : ~TOP_BIT); }

float depth_from_key (uint key) { return uintBitsToFloat (key ^ (key >= TOP_BIT ? 0u : ~TOP_BIT)); }

// The alpha of a row's paint.
const float HIDDEN = 0.0, PLAIN = 0.5, SELECTED = 1.0;

// The red outline tells the selection from a style's own yellows.
const vec3 SELECTION_COLOR = vec3 (1.0, 0.78, 0.05), SELECTION_OUTLINE = vec3 (0.85, 0.2, 0.0);
const float OUTLINE_SHADE = 0.58, SELECTION_OPACITY = 0.7;

vec3 fill_color_of (vec4 paint) { return paint.a > 0.75 ? mix (paint.rgb, SELECTION_COLOR, 0.85) : paint.rgb; }

struct Stroke {
  uint id;
  bool is_line; // or else an outline
  float coverage;
};

// The greatest key wins a pixel. Solid strokes stack by id. Fringes rank below them and by coverage, so that the
// faint edge of one line cuts no gap into another.
uint stroke_to_key (Stroke stroke) {
  uint level = uint (stroke.coverage * 15.0 + 0.5), line = stroke.is_line ? 1u : 0u;
  return level >= 8u ? 0x80000000u | stroke.id << 5 | line << 4 | level : level << 27 | line << 26 | stroke.id;
}

Stroke stroke_from_key (uint key) {
  bool solid = key >= 0x80000000u;
  return Stroke ((solid ? key >> 5 : key) & 0x3ffffffu, ((solid ? key >> 4 : key >> 26) & 1u) != 0u,
                 float (solid ? key & 15u : key >> 27) / 15.0);
}

// The least coverage that a key can hold.
const float FAINTEST = 0.5 / 15.0;

// Distances are the w of an AliProjection. Nothing nearer than this is seen, as ALI_CAMERA_NEAR says.
const float NEAR = 1.0 / 64.0;

// What the depth attachment holds: 1 at NEAR, and 0 for nothing. Over a plane, it changes evenly from pixel to pixel.
float nearness_at (float distance) { return NEAR / distance; }

// A raised layer keeps the bits of a nearness for each pixel. The top one is set in the claim of a fill, which so
// outranks any stroke, and the lowest say how dark that fill is.
const uint CLAIMED = 0x80000000u, SHADES = 15u;

float shade_of_claim (uint claim) { return 1.0 - 0.32 * float (claim & SHADES) / float (SHADES); }

#ifdef TILTED

// The ground, as ali_floor_bind() gives it.
const int TERRAIN_SIDE = 128;

layout (binding = 6) uniform sampler2D terrain; // heights in metres
layout (binding = 7) uniform sampler2D relief;  // its nearness at each pixel of the view, and 0 beside the grid

uniform bool has_relief;
uniform float level, datum; // in metres: the height beside the grid, and that which projections count from

// These are in pixels of the target's size: east and north of the target, and above the level.
uniform vec3 eye;
uniform mat3 rays;     // from a pixel to the step that adds 1 to the distance
uniform float covered; // how far above the ground something has to be to stick out of what lies on it

uniform ivec2 target_corner; // in the view

float relief_at (ivec2 pixel) {
  return texelFetch (relief, clamp (pixel, ivec2 (0), textureSize (relief, 0) - 1), 0).r;
}

vec3 ray_at (vec2 pixel) { return rays * vec3 (pixel, 1.0); }

// 0 or less for the sky.
float ground_at (vec2 pixel) {
  float nearness = relief_at (ivec2 (pixel));

  return nearness > 0.0 ? nearness : -NEAR * ray_at (pixel).z / eye.z;
}

// The nearness with which something on the ground meets the layers below it.
float cover_at (vec2 pixel, float ground) {
  return max (ground, 0.0) / max (1.0 - covered * ground / (NEAR * max (-ray_at (pixel).z, 1e-6)), 0.8);
}

#endif
