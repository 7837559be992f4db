#include "map/ali-look-parts.h"

#include <glib/gi18n.h>

#include "map/ali-display.h"
#include "map/ali-labeling.h"
#include "map/ali-raster-layer.h"
#include "map/ali-restyle.h"
#include "map/ali-style-keys.h"
#include "map/ali-symbolizer.h"

static void
write_display (gpointer layer, GKeyFile *file, const char *group)
{
  AliDisplay display = ali_layer_get_display (layer);

  ali_settings_write (ali_display_settings, &display, file, group);
}

static gboolean
read_display (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  AliDisplay display;

  ali_settings_init (ali_display_settings, &display);
  return ali_settings_read (ali_display_settings, &display, file, group, error) &&
         ali_layer_set_display (layer, display, error);
}

typedef struct
{
  gboolean locked, snaps;
} Editing;

static const AliSetting editing_settings[] = {
  { "locked", ALI_SETTING_SWITCH, offsetof (Editing, locked) },
  { "snap-target", ALI_SETTING_SWITCH, offsetof (Editing, snaps), "on" },
  { NULL },
};

static void
write_editing (gpointer layer, GKeyFile *file, const char *group)
{
  ali_settings_write (editing_settings,
                      &(Editing){ ali_feature_layer_get_locked (layer), ali_feature_layer_get_snaps (layer) }, file,
                      group);
}

static gboolean
read_editing (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  Editing editing;

  ali_settings_init (editing_settings, &editing);
  if (!ali_settings_read (editing_settings, &editing, file, group, error))
    return FALSE;
  ali_feature_layer_set_locked (layer, editing.locked);
  ali_feature_layer_set_snaps (layer, editing.snaps);
  return TRUE;
}

static void
write_style (gpointer layer, GKeyFile *file, const char *group)
{
  ali_feature_layer_write_style (layer, file, group);
}

static gboolean
read_style (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  return ali_feature_layer_read_style (layer, file, group, error);
}

static const AliSetting filter_settings[] = { { "condition", ALI_SETTING_TEXT }, { NULL } };

static void
write_filter (gpointer layer, GKeyFile *file, const char *group)
{
  const char *condition = ali_get_requested_filter (layer);

  ali_settings_write (filter_settings, (gconstpointer) &condition, file, group);
}

static gboolean
read_filter (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  g_autofree char *condition = NULL;

  return ali_settings_read (filter_settings, (gpointer) &condition, file, group, error) &&
         ali_request_filter (layer, condition, error);
}

static void
write_symbol (gpointer layer, GKeyFile *file, const char *group)
{
  ali_settings_write (ali_symbol_settings, ali_vector_layer_get_symbol (layer), file, group);
}

static gboolean
read_symbol (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  g_auto (AliSymbol) symbol = { 0 };

  ali_symbol_init (&symbol);
  return ali_settings_read (ali_symbol_settings, &symbol, file, group, error) &&
         ali_vector_layer_set_symbol (layer, &symbol, error);
}

static void
write_labels (gpointer layer, GKeyFile *file, const char *group)
{
  ali_settings_write (ali_labeling_schema, ali_vector_layer_get_labeling (layer), file, group);
}

static gboolean
read_labels (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  g_auto (AliLabeling) labeling = { 0 };

  ali_settings_init (ali_labeling_schema, &labeling);
  return ali_settings_read (ali_labeling_schema, &labeling, file, group, error) &&
         ali_vector_layer_set_labeling (layer, &labeling, error);
}

static void
write_raster (gpointer layer, GKeyFile *file, const char *group)
{
  const AliRasterStyle *style = ali_raster_layer_get_style (layer);
  g_autofree char *kind = ali_setting_to_string (ali_settings_find (ali_raster_style_settings, "kind"), style);

  g_key_file_set_string (file, group, "kind", kind);
  ali_settings_write (ali_raster_style_settings, style, file, group);
}

static gboolean
read_raster (gpointer layer, GKeyFile *file, const char *group, GError **error)
{
  g_auto (AliRasterStyle) style = { 0 };

  /* Without a kind, the raster stays as it opens. */
  if (!g_key_file_has_key (file, group, "kind", NULL))
    return TRUE;
  ali_settings_init (ali_raster_style_settings, &style);
  return ali_settings_read (ali_raster_style_settings, &style, file, group, error) &&
         ali_raster_layer_set_style (layer, &style, error);
}

const AliLookPart ali_look_parts[] = {
  { "Display", ali_layer_get_type, write_display, read_display, N_ ("The blending and scale range are not used.") },
  { "Editing", ali_feature_layer_get_type, write_editing, read_editing, N_ ("The lock is not used.") },
  { "Style", ali_feature_layer_get_type, write_style, read_style, N_ ("The style is not used."), TRUE },
  { "Filter", ali_feature_layer_get_type, write_filter, read_filter, N_ ("The filter is not used."), TRUE },
  { "Symbol", ali_vector_layer_get_type, write_symbol, read_symbol, N_ ("The symbol is not used."), TRUE },
  { "Labels", ali_vector_layer_get_type, write_labels, read_labels, N_ ("The labels are not used."), TRUE },
  { "Raster", ali_raster_layer_get_type, write_raster, read_raster, N_ ("The style is not used."), TRUE },
};
