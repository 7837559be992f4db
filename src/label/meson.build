sources = files(
  'ali-area-spots.c',
  'ali-label-drawing.c',
  'ali-label-source.c',
  'ali-labeler.c',
  'ali-line-spots.c',
  'ali-spots.c',
  'ali-typesetter.c',
)
