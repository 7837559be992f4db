#pragma once

/* In the pixels of symbols, which are device pixels times the scale factor. */
constexpr int ALI_MARKER_SIZE = 7;
constexpr int ALI_CLOUD_POINT_SIZE = 15; /* at most */
constexpr int ALI_PICK_RADIUS = 4;       /* how far a click reaches */
