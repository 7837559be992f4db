sources = files(
  'ali-arguments.c',
  'ali-edit-commands.c',
  'ali-file-commands.c',
  'ali-geometry-commands.c',
  'ali-layer-commands.c',
  'ali-query-commands.c',
  'ali-review-commands.c',
  'ali-scratch-commands.c',
  'ali-script.c',
  'ali-style-commands.c',
  'ali-table-commands.c',
  'ali-view-commands.c',
)
