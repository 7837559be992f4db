/* Describes a flat struct of settings once, for scripts, project files and forms. A schema is an array of AliSetting
 * that ends in one without a name. Every value has one spelling as text, which reads back exactly. */

#pragma once

#include "map/ali-color.h"

/* With the type of the struct's member. */
typedef enum
{
  ALI_SETTING_NUMBER, /* double */
  ALI_SETTING_SWITCH, /* gboolean, spelt on or off */
  ALI_SETTING_CHOICE, /* an enum, spelt as one of the choices */
  ALI_SETTING_COLOR,  /* AliColor */
  ALI_SETTING_TEXT,   /* char *, owned, and NULL when empty */
} AliSettingType;

typedef struct
{
  const char *name; /* the key in a project, and after two dashes the option of a command */
  AliSettingType type;
  gsize offset;
  const char *initial; /* NULL for zero */
  double least, greatest;
  const char *const *choices; /* ends in NULL */
} AliSetting;

/* Gives every setting its initial value. @values must hold no text yet. */
void ali_settings_init (const AliSetting *schema, gpointer values);
void ali_settings_clear (const AliSetting *schema, gpointer values);

/* Overwrites @values, which may be zeroed or in use. */
void ali_settings_copy (const AliSetting *schema, gpointer values, gconstpointer from);
gboolean ali_settings_equal (const AliSetting *schema, gconstpointer a, gconstpointer b);

/* NULL if there is none. */
const AliSetting *ali_settings_find (const AliSetting *schema, const char *name);

/* A failure names the setting, and changes nothing. */
gboolean ali_setting_parse (const AliSetting *self, gpointer values, const char *text, GError **error);
char *ali_setting_to_string (const AliSetting *self, gconstpointer values);

/* Writes only what differs from the initial values, so those belong to the file format and must not change. */
void ali_settings_write (const AliSetting *schema, gconstpointer values, GKeyFile *file, const char *group);

/* Leaves alone what the group does not mention. */
gboolean ali_settings_read (const AliSetting *schema, gpointer values, GKeyFile *file, const char *group,
                            GError **error);

/* Reads "on" or "off". */
gboolean ali_parse_switch (const char *text, gboolean *value, GError **error);
