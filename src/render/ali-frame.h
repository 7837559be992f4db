#pragma once

/* How far a picture has got. Of its layers' states, it has the last in this list. */
typedef enum
{
  ALI_FRAME_COMPLETE,
  ALI_FRAME_COARSE,  /* all shows, and a worker is making the detail */
  ALI_FRAME_WAITING, /* for a worker, whose layer will announce a change */
  ALI_FRAME_ROUGH,   /* time ran out, and drawing again gets further */
} AliFrameState;
