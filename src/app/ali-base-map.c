#include "app/ali-base-map.h"

#include "app/ali-reloader.h"
#include "map/ali-raster-layer.h"
#include "map/ali-stand-in.h"

void
ali_add_base_map_async (AliEditor *editor, const AliService *service, GAsyncReadyCallback callback, gpointer user_data)
{
  AliOpenRequest request = { service->address, .service = *service };

  request.service.has_consent = TRUE;
  ali_opener_open_async (ali_editor_get_opener (editor), &request, ALI_STACK_BY_KIND, callback, user_data);
}

gboolean
ali_layer_awaits_consent (AliLayer *layer)
{
  const AliOpenRequest *request = ali_layer_get_absence (layer) != NULL ? ali_layer_get_request (layer) : NULL;

  return request != NULL && request->service.address != NULL && !request->service.has_consent;
}

void
ali_connect_async (AliEditor *editor, AliLayer *layer, GAsyncReadyCallback callback, gpointer user_data)
{
  AliOpenRequest request = *ali_layer_get_request (layer);

  request.service.has_consent = TRUE;
  ali_layer_keep_request (layer, &request);
  ali_reload_async (editor, layer, FALSE, callback, user_data);
}

/* NULL unless it is a base map that is switched on. */
static const AliGrid *
find_served_grid (AliMap *map, guint position)
{
  AliLayer *layer = ali_map_get_layer (map, position);
  const AliGrid *grid = ALI_IS_RASTER_LAYER (layer) ? ali_raster_layer_get_grid (ALI_RASTER_LAYER (layer)) : NULL;

  return grid != NULL && grid->server != NULL && ali_layer_get_visible (layer) ? grid : NULL;
}

gboolean
ali_map_shows_base_map (AliMap *map)
{
  for (guint i = 0; i < ali_map_count_layers (map); i++)
    if (find_served_grid (map, i) != NULL)
      return TRUE;
  return FALSE;
}

char *
ali_map_list_credits (AliMap *map)
{
  g_autoptr (GPtrArray) credits = g_ptr_array_new_null_terminated (1, NULL, TRUE);

  for (guint i = 0; i < ali_map_count_layers (map); i++)
    {
      const AliGrid *grid = find_served_grid (map, i);

      if (grid != NULL && grid->attribution != NULL &&
          !g_ptr_array_find_with_equal_func (credits, grid->attribution, g_str_equal, NULL))
        g_ptr_array_add (credits, (gpointer) grid->attribution);
    }
  return credits->len > 0 ? g_strjoinv (" · ", (char **) credits->pdata) : NULL;
}
