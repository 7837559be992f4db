// Blends each pixel's stack of marks, from the top down. It leaves an id in the image of fills, and a premultiplied
// colour in that of strokes.

const uint PIXELS = 16u; // for each invocation, as in render/ali-rasterizer.c

uniform vec4 outline_color; // transparent where outlines are a shade of their feature's colour
uniform vec4 hatch;         // the normal of its lines, their spacing and their width
uniform vec2 hatch_phases;  // at the tile's corner

// A pixel has two coats. Casings go on the lower, so that roads flow into each other, and so do the fills of a raised
// layer, whose outlines have passed the depth test.
struct Coats {
  vec4 upper, lower;
  uint id;
  int claim;     // how well that feature covers the pixel
  vec2 neighbor; // the share of the last polygon, and its alpha
  vec4 line;     // the colour of the last feature if it is a line, or else 0
};

float cover_hatch (vec2 texel) {
  vec2 across = vec2 (dot (texel, hatch.xy), dot (texel, vec2 (-hatch.y, hatch.x))) + hatch_phases;
  vec2 gaps = abs (mod (across + hatch.z / 2.0, hatch.z) - hatch.z / 2.0);
  vec2 lines = clamp (hatch.w / 2.0 + 0.5 - gaps, 0.0, min (hatch.w, 1.0));

  return filling == SOLID ? 1.0 : filling == HOLLOW ? 0.0 : filling == HATCH ? lines.x : max (lines.x, lines.y);
}

// The greatest is picked. An outline straddles a border, and must not take the neighbour's pixels.
int rate_claim (Mark mark) {
  if (mark.kind == LINE)
    return mark.core > 0.5 ? 3 : mark.rim > 0.5 ? 2 : 1;
  if (filling == HOLLOW)
    return mark.rim - (mark.kind == MARKER ? mark.core : 0.0) > 0.5 ? 3 : int (mark.kind != MARKER || mark.core < 1.0);
  return mark.kind == IN_POLYGON || mark.rim > (mark.kind == MARKER ? 0.5 : 0.99) ? 3 : 1;
}

// The shares of a pixel that a polygon's fill and outline paint.
vec2 cover_polygon (inout Coats coats, Mark mark, float opacity, float pattern) {
  bool is_inside = mark.kind == IN_POLYGON;
#ifdef RAISED
  float share = float (is_inside);
#else
  float share = is_inside ? min (1.0 - mark.core / 2.0 + mark.rim, 1.0) : max (mark.core / 2.0 - mark.rim, 0.0);
#endif
  // Two that add up to the pixel lie side by side, so no seam may show between them.
  float room = abs (coats.neighbor.x + share - 1.0) < 0.2 ? max (1.0 - coats.neighbor.y, share * opacity) : 1.0;

  coats.neighbor = vec2 (share, share * opacity * pattern);
  return vec2 (share * pattern * (1.0 - mark.rim) / max (room, 1e-6), mark.rim);
}

// Returns the mark's opacity.
float add_mark (inout Coats coats, Mark mark, float pattern, float shade) {
  vec4 texel = texelFetch (paint, texel_of_id (mark.id), 0);
  bool is_line = mark.kind == LINE, is_marker = mark.kind == MARKER, is_selected = texel.a > 0.75;
  bool is_outline_alone = !is_line && (is_marker ? filling == HOLLOW : filling != SOLID);
  float opacity = max (amount_of (opacities, OPACITY, mark.id), is_selected ? SELECTION_OPACITY : 0.0);
  vec3 outline = mix (texel.rgb * (is_outline_alone ? 1.0 : OUTLINE_SHADE), outline_color.rgb, outline_color.a);
  vec2 shares = is_line     ? vec2 (mark.core, casing > 0.0 ? max (mark.rim - mark.core, 0.0) : 0.0)
                : is_marker ? vec2 (filling == HOLLOW ? 0.0 : mark.core, max (mark.rim - mark.core, 0.0))
                            : cover_polygon (coats, mark, opacity, pattern);
  vec4 body = vec4 (fill_color_of (texel) * shade, 1.0) * (shares.x * opacity);
  vec4 rim = vec4 (is_selected ? SELECTION_OUTLINE : outline, 1.0) * (shares.y * opacity);
  vec4 upper = is_line ? body : body + rim, lower = is_line ? rim : vec4 (0.0);
  int claim = opacity > 0.0 ? rate_claim (mark) : 0;

#ifdef RAISED
  if (!is_line && !is_marker) {
    upper = rim;
    lower = body;
  }
#else
  // In a layer of mixed shapes, casings sink no farther than the next polygon or marker.
  if (!is_line) {
    coats.upper += coats.lower * (1.0 - coats.upper.a);
    coats.lower = vec4 (0.0);
  }
#endif
  coats.upper += upper * (1.0 - coats.upper.a);
  coats.lower += lower / max (1.0 - upper.a, 1e-6) * (1.0 - coats.lower.a);
  coats.line = is_line ? vec4 (fill_color_of (texel) * shade, 1.0) : vec4 (0.0);
  coats.id = claim > coats.claim ? mark.id : coats.id;
  coats.claim = max (claim, coats.claim);
  return opacity;
}

uint take (uint at) {
  uint key = stacks[at];

  if (key != 0u)
    stacks[at] = 0u;
  return key;
}

void blend (uint at) {
  ivec2 texel = ivec2 (at % uint (tile.z - tile.x), at / uint (tile.z - tile.x));
  Coats coats = Coats (vec4 (0.0), vec4 (0.0), 0u, 0, vec2 (0.0), vec4 (0.0));
  float pattern = cover_hatch (vec2 (texel) + 0.5), shade = 1.0, opacities = 0.0;
  uint key = take (at);

#ifdef RAISED
  shade = shade_of_claim (imageLoad (depths, texel).r);
#endif
  for (uint level = 0u; key != 0u && level < STACK_DEPTH; level++) {
    opacities += add_mark (coats, mark_from_key (key), pattern, shade);
    at += plane_size ();
    key = take (at);
  }

  // Those beneath the stack are taken to look like those in it. Lines there still lie above all casings.
  if (is_opaque && casing > 0.0)
    coats.upper += coats.line * min (float (key) / float (full_coverage ()), 1.0) * (1.0 - coats.upper.a);

  vec4 color = coats.upper + coats.lower * (1.0 - coats.upper.a);
  float beneath = 1.0 - exp (-float (key) / float (full_coverage ()) * opacities / float (STACK_DEPTH));

  color *= 1.0 + beneath * (1.0 - color.a) / max (color.a, 1e-6);
  imageStore (fills, texel, uvec4 (coats.id));
  imageStore (strokes, texel, uvec4 (packUnorm4x8 (color)));
}

void main () {
  uint first = gl_WorkGroupID.x * gl_WorkGroupSize.x * PIXELS + gl_LocalInvocationID.x, marked = 0u;

  // Sifting first keeps all lanes busy in the costly loop.
  for (uint i = 0u; i < PIXELS; i++) {
    uint at = first + i * gl_WorkGroupSize.x;

    marked |= uint (stacks[at] != 0u && at < plane_size ()) << i;
  }
  for (; marked != 0u; marked &= marked - 1u)
    blend (first + uint (findLSB (marked)) * gl_WorkGroupSize.x);
}
