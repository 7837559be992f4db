#include "base/ali-memory.h"

#include <sys/mman.h>
#include <unistd.h>

constexpr gsize LARGE_BYTES = 4 << 20;

gpointer
ali_expect_filling (gpointer block, gsize size)
{
  if (size >= LARGE_BYTES)
    {
      /* Whole pages keep the mapping in one piece, which realloc() can then move without copying. */
      gsize before = GPOINTER_TO_SIZE (block) % sysconf (_SC_PAGESIZE);

      madvise ((char *) block - before, size + before, MADV_HUGEPAGE);
    }
  return block;
}
