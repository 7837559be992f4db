/* What base/ali-precompiled.h is to the other folders. */

#include <adwaita.h>
