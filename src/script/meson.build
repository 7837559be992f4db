sources = files(
  'ali-arguments.c',
  'ali-edit-commands.c',
  'ali-json.c',
  'ali-layer-commands.c',
  'ali-query-commands.c',
  'ali-script.c',
  'ali-style-commands.c',
  'ali-view-commands.c',
)
