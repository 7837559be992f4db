#include "base/ali-error.h"

G_DEFINE_QUARK (ali - error - quark, ali_error)
