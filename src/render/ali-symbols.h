#pragma once

/* In the pixels of symbols, which are device pixels times the scale factor. */
constexpr int ALI_MARKER_SIZE = 7;
constexpr int ALI_CLOUD_POINT_SIZE = 15; /* at most */
constexpr int ALI_PICK_RADIUS = 4;       /* how far a click reaches */

/* What a feature's colour is multiplied by for its outline. OUTLINE_SHADE in shaders/common.glsl is the same. */
constexpr double ALI_OUTLINE_SHADE = 0.58;
