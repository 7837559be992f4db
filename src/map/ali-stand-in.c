#include "map/ali-stand-in.h"

#include "map/ali-layer-private.h"

struct _AliStandIn
{
  AliLayer parent_instance;

  const char *kind;
  char *absence;
};

G_DEFINE_FINAL_TYPE (AliStandIn, ali_stand_in, ALI_TYPE_LAYER)

static void
ali_stand_in_finalize (GObject *object)
{
  g_free (ALI_STAND_IN (object)->absence);
  G_OBJECT_CLASS (ali_stand_in_parent_class)->finalize (object);
}

static void
ali_stand_in_class_init (AliStandInClass *klass)
{
  G_OBJECT_CLASS (klass)->finalize = ali_stand_in_finalize;
  ALI_LAYER_CLASS (klass)->kind = "missing";
  ALI_LAYER_CLASS (klass)->has_no_data = TRUE;
}

static void
ali_stand_in_init (AliStandIn *self)
{
}

AliLayer *
ali_stand_in_new (const AliLayerInfo *info, const char *kind)
{
  AliStandIn *self = ali_layer_new (ALI_TYPE_STAND_IN, info);

  self->kind = g_intern_string (kind);
  return ALI_LAYER (self);
}

const char *
ali_layer_get_source_kind (AliLayer *layer)
{
  return ALI_IS_STAND_IN (layer) ? ALI_STAND_IN (layer)->kind : ali_layer_get_kind (layer);
}

const char *
ali_layer_get_absence (AliLayer *layer)
{
  return ALI_IS_STAND_IN (layer) ? ALI_STAND_IN (layer)->absence : NULL;
}

void
ali_stand_in_set_absence (AliStandIn *self, const char *cause)
{
  g_free (self->absence);
  self->absence = g_strdup (cause);
  ali_layer_set_state (ALI_LAYER (self), cause != NULL ? ALI_LAYER_FAILED : ALI_LAYER_OPENING);
}
