#include "app/ali-options.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "map/ali-settings.h"

static const struct
{
  const char *name;
  int initial, least, greatest; /* a switch has no range */
} options[] = {
  [ALI_OPTION_SNAPPING] = { "snapping", TRUE },
  [ALI_OPTION_SNAP_VERTICES] = { "snap-vertices", TRUE },
  [ALI_OPTION_SNAP_SEGMENTS] = { "snap-segments", TRUE },
  [ALI_OPTION_SNAP_MIDPOINTS] = { "snap-midpoints", TRUE },
  [ALI_OPTION_SNAP_INTERSECTIONS] = { "snap-intersections", TRUE },
  [ALI_OPTION_SNAP_TOLERANCE] = { "snap-tolerance", 10, 1, 50 },
  [ALI_OPTION_TOPOLOGY] = { "topology", TRUE },
  [ALI_OPTION_ACROSS_LAYERS] = { "across-layers" },
  [ALI_OPTION_TRACING] = { "tracing" },
  [ALI_OPTION_SQUARE_CORNERS] = { "square-corners" },
  [ALI_OPTION_FIT] = { "fit" },
  [ALI_OPTION_CONTINUE_LINES] = { "continue-lines" },
  [ALI_OPTION_LAST_VALUES] = { "last-values" },
  [ALI_OPTION_DIMENSION] = { "dimension", 2, 0, 2 },
  [ALI_OPTION_SHOW_CHANGES] = { "show-changes" },
};

struct _AliOptions
{
  GObject parent_instance;

  int values[ALI_N_OPTIONS];
};

G_DEFINE_FINAL_TYPE (AliOptions, ali_options, G_TYPE_OBJECT)

const char *
ali_option_get_name (AliOption option)
{
  return options[option].name;
}

gboolean
ali_option_is_switch (AliOption option)
{
  return options[option].greatest == 0;
}

static void
ali_options_get_property (GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  (ali_option_is_switch (id - 1) ? g_value_set_boolean : g_value_set_int) (value, ALI_OPTIONS (object)->values[id - 1]);
}

static void
ali_options_set_property (GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  ALI_OPTIONS (object)->values[id - 1] =
      (ali_option_is_switch (id - 1) ? g_value_get_boolean : g_value_get_int) (value);
}

static void
ali_options_class_init (AliOptionsClass *klass)
{
  const GParamFlags flags = G_PARAM_READWRITE | G_PARAM_CONSTRUCT | G_PARAM_STATIC_STRINGS;

  G_OBJECT_CLASS (klass)->get_property = ali_options_get_property;
  G_OBJECT_CLASS (klass)->set_property = ali_options_set_property;
  for (AliOption i = 0; i < ALI_N_OPTIONS; i++)
    g_object_class_install_property (G_OBJECT_CLASS (klass), i + 1,
                                     ali_option_is_switch (i)
                                         ? g_param_spec_boolean (options[i].name, NULL, NULL, options[i].initial, flags)
                                         : g_param_spec_int (options[i].name, NULL, NULL, options[i].least,
                                                             options[i].greatest, options[i].initial, flags));
}

static void
ali_options_init (AliOptions *self)
{
}

AliOptions *
ali_options_new (void)
{
  return g_object_new (ALI_TYPE_OPTIONS, NULL);
}

int
ali_options_get (AliOptions *self, AliOption option)
{
  return self->values[option];
}

gboolean
ali_options_parse (AliOptions *self, const char *name, const char *value, GError **error)
{
  AliOption option = 0;
  gint64 number;
  gboolean on;

  while (option < ALI_N_OPTIONS && !g_str_equal (options[option].name, name))
    option++;
  if (option == ALI_N_OPTIONS)
    return ali_fail (error, ALI_ERROR_INVALID, _ ("There is no option “%s”. The command “options” lists them."), name);
  if (ali_option_is_switch (option)
          ? !ali_parse_switch (value, &on, error)
          : !g_ascii_string_to_signed (value, 10, options[option].least, options[option].greatest, &number, error))
    return FALSE;
  g_object_set (self, name, ali_option_is_switch (option) ? on : (int) number, NULL);
  return TRUE;
}
