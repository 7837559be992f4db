sources = files(
  'ali-command.c',
  'ali-geometry-command.c',
  'ali-history.c',
  'ali-snap.c',
  'ali-table-command.c',
  'ali-vertex.c',
)
