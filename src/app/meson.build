sources = files(
  'ali-canvas.c',
  'ali-editor.c',
  'ali-move-tool.c',
  'ali-offscreen-canvas.c',
  'ali-opener.c',
  'ali-pick.c',
  'ali-saver.c',
  'ali-select-tool.c',
  'ali-selector.c',
  'ali-toolbox.c',
  'ali-vertex-tool.c',
)
