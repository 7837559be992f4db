/* Parsing these takes longer than compiling most files. Each file still includes what it needs. */

#include <gio/gio.h>
#include <math.h>
