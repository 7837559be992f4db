/* The map's terrain on the GPU, and how far away it is at each pixel of a tilted view. */

#pragma once

#include "map/ali-terrain.h"
#include "render/ali-target.h"

typedef struct
{
  AliTerrain *terrain;
  AliCamera camera;
  GLuint nodes, nearness, framebuffer;
} AliFloor;

/* Does nothing if terrain and camera are as they were. */
void ali_floor_update (AliFloor *self, AliGl *gl, AliTerrain *terrain, const AliCamera *camera, gboolean is_coarse);
void ali_floor_release (AliFloor *self);

/* Gives the current program what the TILTED part of shaders/common.glsl asks for. */
void ali_floor_bind (const AliFloor *self, const AliGl *gl);

/* Like ali_target_draw(), for a layer that lies on the ground. That hides nothing that is drawn after it. */
void ali_floor_draw (const AliFloor *self, const AliPass *pass, const AliGl *gl, AliRect rect);

/* The height that shaders count from. */
static inline float
ali_floor_get_datum (const AliFloor *self)
{
  return (float) self->camera.elevation;
}
