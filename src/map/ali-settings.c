#include "map/ali-settings.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"
#include "base/ali-number.h"

/* Holds a setting of any type. */
typedef union
{
  double number;
  gboolean on;
  guint choice;
  AliColor color;
  char *text;
} Slot;

static gsize
get_size (const AliSetting *self)
{
  return self->type == ALI_SETTING_NUMBER ? sizeof (double)
         : self->type == ALI_SETTING_TEXT ? sizeof (char *)
                                          : sizeof (guint);
}

/* Borrows the text. */
static Slot
load (const AliSetting *self, gconstpointer values)
{
  Slot slot = {};

  memcpy (&slot, (const char *) values + self->offset, get_size (self));
  return slot;
}

/* Copies the text. */
static void
store (const AliSetting *self, gpointer values, Slot slot)
{
  if (self->type == ALI_SETTING_TEXT)
    {
      slot.text = slot.text != NULL && slot.text[0] != '\0' ? g_strdup (slot.text) : NULL;
      g_free (load (self, values).text);
    }
  memcpy ((char *) values + self->offset, &slot, get_size (self));
}

static gboolean
is_same (const AliSetting *self, Slot a, Slot b)
{
  return self->type == ALI_SETTING_NUMBER ? a.number == b.number
         : self->type == ALI_SETTING_TEXT ? g_strcmp0 (a.text, b.text) == 0
                                          : a.choice == b.choice;
}

gboolean
ali_parse_switch (const char *text, gboolean *value, GError **error)
{
  *value = g_str_equal (text, "on");
  return *value || g_str_equal (text, "off") ||
         ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is neither “on” nor “off”."), text);
}

static gboolean
parse_choice (const AliSetting *self, const char *text, guint *choice, GError **error)
{
  g_autofree char *list = g_strjoinv (", ", (char **) self->choices);

  for (*choice = 0; self->choices[*choice] != NULL; ++*choice)
    if (g_str_equal (self->choices[*choice], text))
      return TRUE;
  return ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not one of %s."), text, list);
}

static gboolean
parse (const AliSetting *self, const char *text, Slot *slot, GError **error)
{
  switch (self->type)
    {
    case ALI_SETTING_NUMBER:
      return (ali_number_parse (text, &slot->number) && slot->number >= self->least &&
              slot->number <= self->greatest) ||
             ali_fail (error, ALI_ERROR_INVALID, _ ("“%s” is not a number from %.10g to %.10g."), text, self->least,
                       self->greatest);
    case ALI_SETTING_SWITCH:
      return ali_parse_switch (text, &slot->on, error);
    case ALI_SETTING_CHOICE:
      return parse_choice (self, text, &slot->choice, error);
    case ALI_SETTING_COLOR:
      return ali_color_parse (text, &slot->color, error);
    default:
      slot->text = (char *) text;
      return TRUE;
    }
}

static Slot
get_initial (const AliSetting *self)
{
  Slot slot = {};

  if (self->initial != NULL && !parse (self, self->initial, &slot, NULL))
    g_critical ("%s cannot be %s", self->name, self->initial);
  return slot;
}

void
ali_settings_init (const AliSetting *schema, gpointer values)
{
  for (; schema->name != NULL; schema++)
    {
      memset ((char *) values + schema->offset, 0, get_size (schema));
      store (schema, values, get_initial (schema));
    }
}

void
ali_settings_clear (const AliSetting *schema, gpointer values)
{
  for (; schema->name != NULL; schema++)
    store (schema, values, (Slot){});
}

void
ali_settings_copy (const AliSetting *schema, gpointer values, gconstpointer from)
{
  for (; schema->name != NULL; schema++)
    store (schema, values, load (schema, from));
}

gboolean
ali_settings_equal (const AliSetting *schema, gconstpointer a, gconstpointer b)
{
  while (schema->name != NULL && is_same (schema, load (schema, a), load (schema, b)))
    schema++;
  return schema->name == NULL;
}

const AliSetting *
ali_settings_find (const AliSetting *schema, const char *name)
{
  for (; schema->name != NULL; schema++)
    if (g_strcmp0 (schema->name, name) == 0)
      return schema;
  return NULL;
}

gboolean
ali_setting_parse (const AliSetting *self, gpointer values, const char *text, GError **error)
{
  Slot slot = {};

  if (!parse (self, text, &slot, error))
    {
      g_prefix_error (error, "%s: ", self->name);
      return FALSE;
    }
  store (self, values, slot);
  return TRUE;
}

char *
ali_setting_to_string (const AliSetting *self, gconstpointer values)
{
  Slot slot = load (self, values);
  GString *digits;

  switch (self->type)
    {
    case ALI_SETTING_NUMBER:
      digits = g_string_new (NULL);
      ali_number_append (digits, slot.number);
      return g_string_free (digits, FALSE);
    case ALI_SETTING_SWITCH:
      return g_strdup (slot.on ? "on" : "off");
    case ALI_SETTING_CHOICE:
      return g_strdup (self->choices[slot.choice]);
    case ALI_SETTING_COLOR:
      return ali_color_to_string (slot.color);
    default:
      return g_strdup (slot.text != NULL ? slot.text : "");
    }
}

void
ali_settings_write (const AliSetting *schema, gconstpointer values, GKeyFile *file, const char *group)
{
  for (; schema->name != NULL; schema++)
    {
      g_autofree char *text = ali_setting_to_string (schema, values);

      if (!is_same (schema, load (schema, values), get_initial (schema)))
        g_key_file_set_string (file, group, schema->name, text);
    }
}

gboolean
ali_settings_read (const AliSetting *schema, gpointer values, GKeyFile *file, const char *group, GError **error)
{
  for (; schema->name != NULL; schema++)
    if (g_key_file_has_key (file, group, schema->name, NULL))
      {
        g_autoptr (GError) damage = NULL;
        g_autofree char *text = g_key_file_get_string (file, group, schema->name, &damage);

        /* Older GLibs return text along with their complaint about an escape. */
        if (damage != NULL)
          return ali_fail (error, ALI_ERROR_INVALID, "%s: %s", schema->name, damage->message);
        if (!ali_setting_parse (schema, values, text, error))
          return FALSE;
      }
  return TRUE;
}
