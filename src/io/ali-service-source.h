#pragma once

#include "io/ali-service.h"

/* For a service whose texts are interned. Fails without consent. Nothing is fetched until the layer is drawn. On a
 * worker. */
AliLayer *ali_service_layer_new (const AliService *service, GError **error);
