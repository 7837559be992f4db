#include "map/ali-look.h"

#include <glib/gi18n.h>

#include "map/ali-job.h"
#include "map/ali-layer-private.h"
#include "map/ali-look-parts.h"
#include "map/ali-vector-layer.h"

typedef enum
{
  PART_WAITING,
  PART_APPLIED, /* but a job may still be at it */
  PART_SETTLED,
} Stage;

typedef struct
{
  Stage stage;
  gboolean is_own; /* so nothing was given for it */
  char *settled;   /* what the layer said of it when it was last applied */
  char *misfit;
} Part;

typedef struct
{
  AliLayer *layer;
  GKeyFile *given;
  Part parts[ALI_N_LOOK_PARTS];
  guint idle;
} Look;

void
ali_key_file_copy_group (GKeyFile *from, const char *group, GKeyFile *to, const char *new_name)
{
  g_auto (GStrv) keys = g_key_file_get_keys (from, group, NULL, NULL);

  for (gsize i = 0; keys != NULL && keys[i] != NULL; i++)
    {
      g_autofree char *value = g_key_file_get_value (from, group, keys[i], NULL);

      g_key_file_set_value (to, new_name, keys[i], value);
    }
}

static Look *
get_look (AliLayer *layer)
{
  return g_object_get_data (G_OBJECT (layer), "ali-look");
}

static gboolean
has_part (AliLayer *layer, guint number)
{
  return !ALI_LAYER_GET_CLASS (layer)->has_no_data &&
         g_type_is_a (G_OBJECT_TYPE (layer), ali_look_parts[number].get_owner ());
}

static char *
spell_part (AliLayer *layer, guint number)
{
  g_autoptr (GKeyFile) file = g_key_file_new ();

  ali_look_parts[number].write (layer, file, ali_look_parts[number].name);
  return g_key_file_to_data (file, NULL, NULL);
}

static gboolean
has_changed (const Look *look, guint number)
{
  const Part *part = &look->parts[number];
  gboolean can_tell = part->stage == PART_SETTLED || (part->stage == PART_WAITING && part->settled != NULL);
  g_autofree char *now = can_tell && has_part (look->layer, number) ? spell_part (look->layer, number) : NULL;

  return now != NULL && g_strcmp0 (now, part->settled) != 0;
}

static GKeyFile *
dup_given (const Look *look)
{
  GKeyFile *file = g_key_file_new ();
  g_auto (GStrv) groups = look != NULL ? g_key_file_get_groups (look->given, NULL) : NULL;

  for (gsize i = 0; groups != NULL && groups[i] != NULL; i++)
    ali_key_file_copy_group (look->given, groups[i], file, groups[i]);
  return file;
}

GKeyFile *
ali_layer_dup_look (AliLayer *layer)
{
  const Look *look = get_look (layer);
  GKeyFile *file = dup_given (look);

  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    if (has_part (layer, i) && (look == NULL || look->parts[i].is_own || has_changed (look, i)))
      {
        g_key_file_remove_group (file, ali_look_parts[i].name, NULL);
        ali_look_parts[i].write (layer, file, ali_look_parts[i].name);
      }
  return file;
}

static gboolean
apply (const Look *look, guint number, GError **error)
{
  const AliLookPart *part = &ali_look_parts[number];

  return !has_part (look->layer, number) || !g_key_file_has_group (look->given, part->name) ||
         part->read (look->layer, look->given, part->name, error);
}

static void
note_misfit (Look *look, guint number, const GError *error)
{
  Part *part = &look->parts[number];
  gboolean is_news = error != NULL && part->misfit == NULL;

  if (error == NULL && part->misfit == NULL)
    return;
  g_free (part->misfit);
  part->misfit = error != NULL ? g_strconcat (_ (ali_look_parts[number].complaint), " ", error->message, NULL) : NULL;
  if (is_news)
    ali_layer_warn (look->layer, _ ("“%s”: %s"), ali_layer_get_name (look->layer), part->misfit);
  ali_layer_announce_all (look->layer, ALI_CHANGED_STATUS);
}

static gboolean
can_take (const Look *look, guint number)
{
  return !ali_look_parts[number].needs_rows ||
         (ali_layer_get_state (look->layer) == ALI_LAYER_READY && !ali_layer_is_working (look->layer));
}

static void
advance (Look *look)
{
  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    {
      Part *part = &look->parts[i];
      g_autoptr (GError) error = NULL;

      /* What the user has set meanwhile comes first. */
      if (part->stage == PART_WAITING && can_take (look, i) && has_changed (look, i))
        part->stage = PART_SETTLED;
      if (part->stage == PART_WAITING && can_take (look, i))
        {
          apply (look, i, &error);
          part->stage = PART_APPLIED;
          note_misfit (look, i, error);
        }
      if (part->stage == PART_APPLIED && can_take (look, i))
        {
          g_free (part->settled);
          part->settled = has_part (look->layer, i) ? spell_part (look->layer, i) : NULL;
          part->stage = PART_SETTLED;
        }
      else if (part->misfit != NULL && has_changed (look, i))
        note_misfit (look, i, NULL);
    }
}

static void
advance_now (gpointer look)
{
  ((Look *) look)->idle = 0;
  advance (look);
}

/* Never in the middle of a change, but before the next frame. */
static void
on_layer_changed (AliLayer *layer, const AliChange *change, Look *look)
{
  gboolean has_work = FALSE;

  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    {
      if (look->parts[i].misfit != NULL && change->what & ALI_CHANGED_FIELDS && !has_changed (look, i))
        look->parts[i].stage = PART_WAITING;
      has_work |= look->parts[i].stage != PART_SETTLED || look->parts[i].misfit != NULL;
    }
  if (has_work && look->idle == 0)
    {
      look->idle = g_idle_add_once (advance_now, look);
      g_source_set_priority (g_main_context_find_source_by_id (NULL, look->idle), G_PRIORITY_DEFAULT);
    }
}

static void
free_look (gpointer data)
{
  g_autofree Look *look = data;

  g_clear_handle_id (&look->idle, g_source_remove);
  g_key_file_unref (look->given);
  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    {
      g_free (look->parts[i].settled);
      g_free (look->parts[i].misfit);
    }
}

void
ali_layer_give_look (AliLayer *layer, GKeyFile *given)
{
  Look *look = g_memdup2 (&(Look){ layer, given != NULL ? g_key_file_ref (given) : g_key_file_new () }, sizeof *look);

  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    look->parts[i].is_own = given == NULL;
  g_signal_handlers_disconnect_by_func (layer, on_layer_changed, get_look (layer));
  g_object_set_data_full (G_OBJECT (layer), "ali-look", look, free_look);
  g_signal_connect (layer, "changed", G_CALLBACK (on_layer_changed), look);
  advance (look);
  /* What reads no attributes can be right in the first picture. */
  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    if (given != NULL && ALI_IS_VECTOR_LAYER (layer) && has_part (layer, i) && look->parts[i].stage == PART_WAITING)
      {
        apply (look, i, NULL);
        look->parts[i].settled = spell_part (layer, i);
      }
}

void
ali_layer_note_stopgap (AliLayer *layer, const char *name)
{
  Look *look = get_look (layer);

  for (guint i = 0; look != NULL && i < ALI_N_LOOK_PARTS; i++)
    if (g_str_equal (ali_look_parts[i].name, name) && look->parts[i].settled != NULL)
      {
        g_free (look->parts[i].settled);
        look->parts[i].settled = spell_part (layer, i);
      }
}

static char *
spell_group (GKeyFile *file, const char *group)
{
  g_autoptr (GKeyFile) alone = g_key_file_new ();

  ali_key_file_copy_group (file, group, alone, group);
  return g_key_file_to_data (alone, NULL, NULL);
}

static void
give_part (Look *look, guint number, GKeyFile *file)
{
  g_autoptr (GKeyFile) old = look->given;
  const char *name = ali_look_parts[number].name;

  look->given = dup_given (look);
  g_key_file_remove_group (look->given, name, NULL);
  ali_key_file_copy_group (file, name, look->given, name);
  g_clear_pointer (&look->parts[number].settled, g_free);
  look->parts[number].is_own = FALSE;
  look->parts[number].stage = PART_WAITING;
}

void
ali_layer_keep_lost_parts (AliLayer *layer, GKeyFile *before)
{
  g_autoptr (GKeyFile) now = ali_layer_dup_look (layer);

  if (get_look (layer) == NULL)
    ali_layer_give_look (layer, NULL);
  for (guint i = 0; i < ALI_N_LOOK_PARTS; i++)
    {
      g_autofree char *was = spell_group (before, ali_look_parts[i].name);
      g_autofree char *is = spell_group (now, ali_look_parts[i].name);

      if (!g_str_equal (was, is))
        give_part (get_look (layer), i, before);
    }
}

gboolean
ali_layer_awaits_look (AliLayer *layer)
{
  const Look *look = get_look (layer);

  for (guint i = 0; look != NULL && ali_layer_get_state (layer) != ALI_LAYER_FAILED && i < ALI_N_LOOK_PARTS; i++)
    if (look->parts[i].stage != PART_SETTLED)
      return TRUE;
  return ali_layer_is_loading (layer);
}

gboolean
ali_layer_is_restyled (AliLayer *layer)
{
  for (guint i = 0; get_look (layer) != NULL && i < ALI_N_LOOK_PARTS; i++)
    if (!get_look (layer)->parts[i].is_own || has_changed (get_look (layer), i))
      return TRUE;
  return FALSE;
}

char *
ali_layer_describe_misfits (AliLayer *layer)
{
  const Look *look = get_look (layer);
  GString *text = g_string_new (NULL);

  for (guint i = 0; look != NULL && i < ALI_N_LOOK_PARTS; i++)
    if (look->parts[i].misfit != NULL)
      g_string_append_printf (text, "%s%s", text->len > 0 ? "\n" : "", look->parts[i].misfit);
  return g_string_free (text, text->len == 0);
}

void
ali_layer_forget_misfits (AliLayer *layer)
{
  Look *look = get_look (layer);

  for (guint i = 0; look != NULL && i < ALI_N_LOOK_PARTS; i++)
    if (look->parts[i].misfit != NULL)
      {
        g_clear_pointer (&look->parts[i].settled, g_free);
        look->parts[i].stage = PART_SETTLED;
        note_misfit (look, i, NULL);
      }
}
