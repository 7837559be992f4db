/* What most.h is to the other folders. */

#include <adwaita.h>
