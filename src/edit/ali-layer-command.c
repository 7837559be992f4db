#include "edit/ali-layer-command.h"

typedef struct
{
  AliCommand head;
  AliMap *map; /* which outlives its history */
  guint position;
  AliLayer *former; /* weak: the one that was active before it */
} LayerCommand;

static void
swap_layer (AliCommand *command)
{
  LayerCommand *self = (LayerCommand *) command;
  AliLayer *layer = ALI_LAYER (command->layer);

  if (ali_map_find_position (self->map, layer, &self->position))
    {
      if (ali_map_get_active (self->map) == layer && self->former != NULL &&
          ali_map_find_position (self->map, self->former, NULL))
        ali_map_set_active (self->map, self->former);
      ali_map_remove_layer (self->map, layer);
    }
  else
    {
      g_set_weak_pointer (&self->former, ali_map_get_active (self->map));
      ali_map_insert_layer (self->map, layer, MIN (self->position, ali_map_count_layers (self->map)));
      ali_map_set_active (self->map, layer);
    }
}

static void
clear_layer (AliCommand *command)
{
  g_clear_weak_pointer (&((LayerCommand *) command)->former);
}

AliCommand *
ali_layer_command_new (AliMap *map, AliVectorLayer *layer, const char *label)
{
  LayerCommand *self =
      ali_command_new (sizeof *self, &(AliCommand){ ALI_FEATURE_LAYER (layer), label, swap_layer, clear_layer });

  self->map = map;
  return &self->head;
}
