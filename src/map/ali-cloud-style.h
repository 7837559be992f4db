/* The usual ways to colour a cloud, and the switching of its classes. */

#pragma once

#include "map/ali-cloud-layer.h"

typedef struct
{
  const char *name;
  const char *title; /* to be translated */
  AliStyleKind kind;
  const char *field, *palette;
} AliCloudPreset;

/* Returns NULL past the last. */
const AliCloudPreset *ali_cloud_preset_nth (guint index);
const AliCloudPreset *ali_cloud_preset_find (const char *name, GError **error);

/* Fails if the cloud lacks what @preset shows. */
gboolean ali_cloud_preset_request (const AliCloudPreset *preset, AliCloudLayer *layer, AliStyleRequest *request,
                                   GError **error);

/* Whether @style shows the same field in the same way. */
gboolean ali_cloud_preset_matches (const AliCloudPreset *preset, const AliStyle *style);

typedef struct
{
  gint64 number;
  gboolean is_shown;
} AliClassSwitch;

/* A class is switched off by a last condition in the layer's filter, so no edit reaches its points either. */
gboolean ali_cloud_layer_shows_class (AliCloudLayer *self, gint64 number);
gboolean ali_cloud_layer_switch_classes (AliCloudLayer *self, const AliClassSwitch *switches, guint n_switches,
                                         GError **error);
