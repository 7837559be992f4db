// Comes after rasterize.glsl, for symbols other than the plain one. render/ali-brush.c sets the uniforms.

#if defined SYMBOLS || defined EXTRUDED

// AliAmountKind
const int SIZE = 0, WIDTH = 1, OUTLINE = 2, OPACITY = 3, ROTATION = 4, HEIGHT = 5;

const float NO_VALUE = -3e38; // ALI_AMOUNT_NO_VALUE

layout (binding = 8) uniform sampler2D sizes;
layout (binding = 9) uniform sampler2D widths;
layout (binding = 10) uniform sampler2D outlines;
layout (binding = 11) uniform sampler2D opacities;
layout (binding = 12) uniform sampler2D rotations;
layout (binding = 13) uniform sampler2D heights;

// An AliGauge for each amount.
uniform vec4 scalings[6]; // factor, offset, least and greatest
uniform vec2 readings[6]; // the fallback, and whether a value is an area

// A fixed amount has one texel, without a value.
float amount_of (sampler2D values, int amount, uint id) {
  float value = texelFetch (values, min (texel_of_id (id), textureSize (values, 0) - 1), 0).r;
  vec4 scaling = scalings[amount];

  if (value <= NO_VALUE)
    return readings[amount].x;
  return clamp ((readings[amount].y > 0.0 ? sqrt (max (value, 0.0)) : value) * scaling.x + scaling.y, scaling.z,
                scaling.w);
}

#endif
#ifdef SYMBOLS

// AliFill
const int SOLID = 0, HOLLOW = 1, HATCH = 2, CROSSHATCH = 3;

uniform int filling;
uniform float casing;
uniform bool is_opaque;     // so that what is covered need not be kept
uniform float most_growth;  // of a symbol in map units that is nearer than the target, and otherwise 0
uniform float thin_outline; // one up to this wide fades on small polygons

// How many times as large a symbol is at the nearness of what is being drawn.
float growth () {
#ifdef TILTED
  return most_growth > 0.0 ? min (nearness / NEAR, most_growth) : 1.0;
#else
  return 1.0;
#endif
}

// What one feature leaves on one pixel. Whatever else it leaves there is merged in by taking the greatest of each
// member, so no feature covers itself twice.
//
//             rim is the coverage of      and core that of
//   LINE      the line with its casing    the line
//   MARKER    the whole marker            its inside
//   polygons  the outline                 twice the pixel's lesser part, on one side of the border
struct Mark {
  uint id, kind;
  float rim, core;
};

const uint BESIDE_POLYGON = 0u, IN_POLYGON = 1u, LINE = 2u, MARKER = 3u;

// Each coverage gets as many bits as the layer's ids leave.
uniform uint coverage_bits;

uint full_coverage () { return (1u << coverage_bits) - 1u; }

uint mark_to_key (Mark mark) {
  uvec2 levels = uvec2 (vec2 (mark.rim, mark.core) * float (full_coverage ()) + 0.5);

  return ((mark.id << 2 | mark.kind) << coverage_bits | levels.x) << coverage_bits | levels.y;
}

Mark mark_from_key (uint key) {
  vec2 coverages = vec2 (uvec2 (key >> coverage_bits, key) & full_coverage ()) / float (full_coverage ());

  return Mark (key >> 2u * coverage_bits + 2u, key >> 2u * coverage_bits & 3u, coverages.x, coverages.y);
}

// Each pixel has a stack of the keys of its uppermost features, the greatest first, and then the sum of the coverages
// of all the others. A plane of the buffer holds one level for the whole tile. blend.comp leaves it all 0 again.
layout (std430, binding = 5) coherent buffer Stacks { uint stacks[]; };

const uint STACK_DEPTH = 8u; // as in render/ali-rasterizer.c

uint plane_size () { return uint ((tile.z - tile.x) * (tile.w - tile.y)); }

uint merge_keys (uint a, uint b) {
  uvec3 fields = uvec3 (full_coverage (), full_coverage () << coverage_bits, 3u << 2u * coverage_bits);
  uvec3 greatest = max (a & fields, b & fields);

  return a & ~(fields.x | fields.y | fields.z) | greatest.x | greatest.y | greatest.z;
}

// How much of its pixel a mark paints at least, in the levels of a key.
uint weigh_key (uint key) {
  uint kind = key >> 2u * coverage_bits & 3u, core = key & full_coverage ();
  uint rim = key >> coverage_bits & full_coverage ();

  return kind == LINE                             ? core
         : kind == MARKER                         ? rim - (filling == HOLLOW ? core : 0u)
         : kind == IN_POLYGON && filling == SOLID ? max (rim, full_coverage () - (core + 1u) / 2u)
                                                  : rim;
}

// Whether an opaque mark leaves nothing to be seen of one beneath it. A casing hides only other casings.
bool hides (uint upper, uint lower) {
  uint rim = full_coverage () << coverage_bits, kind = 3u << 2u * coverage_bits, line = LINE << 2u * coverage_bits;

  return weigh_key (upper) == full_coverage () ||
         ((upper & (kind | rim)) == (line | rim) && (lower & (kind | full_coverage ())) == line && casing > 0.0);
}

// A crowd is drawn in waves, from the uppermost features down: see render/ali-waves.h. This one has these ids.
uniform uvec2 wave; // the first, and just past the last

bool is_in_wave (uint id) { return id >= wave.x && id < wave.y; }

// A pixel is settled once an earlier wave has hidden all that may still come. Each word has the bits of a block.
const ivec2 BLOCK = ivec2 (8, 4);
const int BLOCKS_ACROSS = 128, N_BLOCKS = 32768; // of a tile

layout (std430, binding = 6) coherent buffer Settled { uint settled[N_BLOCKS], settling[N_BLOCKS]; };

uniform bool settles;

int block_of (ivec2 pixel) { return (pixel.y - tile.y >> 2) * BLOCKS_ACROSS + (pixel.x - tile.x >> 3) & N_BLOCKS - 1; }

uint bit_of (ivec2 pixel) { return 1u << (pixel.y - tile.y & 3) * BLOCK.x + (pixel.x - tile.x & 7); }

bool is_settled (ivec2 pixel) { return (settled[block_of (pixel)] & bit_of (pixel)) != 0u; }

// Goes through the pixels of a box that are not settled, in every so many of its blocks.
struct Sweep {
  ivec2 first, last; // from the tile's corner
  int n_across, n_blocks, next, stride;
  ivec2 corner; // of the block that it is in
  uint open;    // the pixels that are left there
};

Sweep start_sweep (ivec2 first, ivec2 last, uint slice, uint n_slices) {
  first = max (first, tile.xy) - tile.xy;
  last = min (last, tile.zw - 1) - tile.xy;

  ivec2 size = (last >> ivec2 (3, 2)) - (first >> ivec2 (3, 2)) + 1;

  return Sweep (first, last, max (size.x, 1), all (lessThanEqual (first, last)) ? size.x * size.y : 0, int (slice),
                int (n_slices), ivec2 (0), 0u);
}

// Returns whether any pixel is left.
bool find_open (inout Sweep sweep) {
  do {
    int row = int ((float (sweep.next) + 0.5) / float (sweep.n_across));
    ivec2 corner = (sweep.first & -BLOCK) + ivec2 (sweep.next - row * sweep.n_across, row) * BLOCK;
    ivec2 before = clamp (sweep.first - corner, ivec2 (0), BLOCK - 1);
    ivec2 after = clamp (corner + BLOCK - 1 - sweep.last, ivec2 (0), BLOCK - 1);
    uint columns = (0xffu << before.x & 0xffu >> after.x) * 0x01010101u;
    uint rows = ~0u << before.y * BLOCK.x & ~0u >> after.y * BLOCK.x;

    if (sweep.open == 0u && sweep.next < sweep.n_blocks) {
      sweep.corner = corner + tile.xy;
      sweep.open = columns & rows & ~settled[block_of (sweep.corner)];
      sweep.next += sweep.stride;
    }
  } while (sweep.open == 0u && sweep.next < sweep.n_blocks);
  return sweep.open != 0u;
}

bool is_unfinished (Sweep sweep) { return sweep.open != 0u || sweep.next < sweep.n_blocks; }

ivec2 take_open (inout Sweep sweep) {
  int bit = findLSB (sweep.open);

  sweep.open &= sweep.open - 1u;
  return sweep.corner + ivec2 (bit & 7, bit >> 3);
}

// At each level the greater key stays and the lesser sinks. In whatever order they come, the stack ends up the same.
void push (ivec2 pixel, uint key) {
  uint at = uint ((pixel.y - tile.y) * (tile.z - tile.x) + pixel.x - tile.x), bottom = STACK_DEPTH * plane_size ();

  // A translucent crowd soon fills the stack. So its last level is tried first, and is all that most marks need.
  uint top = at;
  bool is_trying = !is_opaque && wave.y != ~0u;

  if (settles && weigh_key (key) == full_coverage ())
    atomicOr (settling[block_of (pixel)], bit_of (pixel));
  at += is_trying ? bottom - plane_size () : 0u;
  // A software driver goes through a loop once more if the test is at the top.
  do {
    uint old = stacks[at];
    bool is_same = (old ^ key) >> 2u * coverage_bits + 2u == 0u;
    uint kept = is_same ? merge_keys (old, key) : max (old, key);

    if (is_trying && kept != old)
      at = top;
    else if (kept == old || atomicCompSwap (stacks[at], old, kept) == old) {
      key = is_same || (is_opaque && hides (kept, min (old, key))) ? 0u : min (old, key);
      at += plane_size ();
    }
    is_trying = false;
  } while (key != 0u && at < bottom);
  if (key != 0u)
    atomicAdd (stacks[at], weigh_key (key));
}

// In a tilted view, only a body hides what is behind it.
void put_mark (ivec2 pixel, Mark mark, bool is_body) {
  uint key = mark_to_key (mark);
  bool shows = mark.kind == IN_POLYGON || (key & (1u << 2u * coverage_bits) - 1u) != 0u;

  push (pixel, shows && (is_body ? fill_shows (pixel) : stroke_shows (pixel)) ? key : 0u);
}

void put_fill (ivec2 pixel, uint id) { put_mark (pixel, Mark (id, IN_POLYGON, 0.0, 0.0), true); }

#endif
