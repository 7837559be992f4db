sources = files(
  'ali-bitset.c',
  'ali-error.c',
  'ali-file.c',
  'ali-memory.c',
  'ali-number.c',
  'ali-parallel.c',
  'ali-paths.c',
  'ali-sort.c',
)
