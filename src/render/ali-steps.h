/* The steps in which the rasterizer draws a layer, and the program for each. */

#pragma once

#include "render/ali-gl.h"

typedef enum
{
  ALI_STEP_SPECKS,
  ALI_STEP_EDGES, /* which also stands for all of a shape */
  ALI_STEP_COVER,
  ALI_STEP_CLAIMS,
  ALI_STEP_SIFT,
  ALI_STEP_MARKERS,
  ALI_STEP_BLEND,
  ALI_STEP_COLORS,
  ALI_N_STEPS
} AliStep;

typedef enum
{
  ALI_POSTURE_FLAT,
  ALI_POSTURE_DRAPED,
  ALI_POSTURE_RAISED,
  ALI_POSTURE_EXTRUDED,
  ALI_N_POSTURES
} AliPosture;

AliProgram ali_step_get_program (AliStep step, AliPosture posture, gboolean is_plain);
