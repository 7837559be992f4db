#include "io/ali-json-text.h"

#include <string.h>

#include "table/ali-json.h"

#define SPACE " \t\r\n"

static const char *
skip_space (const char *at)
{
  return at + strspn (at, SPACE);
}

/* From its opening quote. NULL if it does not end. */
static const char *
skip_string (const char *at)
{
  for (at++; (at = strpbrk (at, "\"\\")) != NULL && *at == '\\'; at += 2)
    if (at[1] == '\0')
      return NULL;
  return at != NULL ? at + 1 : NULL;
}

AliSpan
ali_json_find_value (const char *at)
{
  const char *start = at = skip_space (at);
  gsize depth = 0;

  if (*at != '"' && *at != '{' && *at != '[')
    return strcspn (at, ",]}" SPACE) > 0 ? (AliSpan){ at, strcspn (at, ",]}" SPACE) } : (AliSpan){ 0 };
  while (at != NULL)
    {
      depth += (*at == '{' || *at == '[') - (*at == '}' || *at == ']');
      at = *at == '"' ? skip_string (at) : at + 1;
      if (at != NULL && depth == 0)
        return ali_span_between (start, at);
      at = at != NULL ? strpbrk (at, "\"{}[]") : NULL;
    }
  return (AliSpan){ 0 };
}

typedef struct
{
  const char *lead; /* just after the brace or comma before it */
  AliSpan key, value;
} Member;

/* Goes on from @member, which starts out zeroed. */
static gboolean
find_next_member (AliSpan object, Member *member)
{
  const char *before = member->lead == NULL ? object.data : skip_space (ali_span_end (member->value)), *colon;
  Member next;

  if (before == NULL || *before != (member->lead == NULL ? '{' : ',') || *skip_space (before + 1) != '"')
    return FALSE;
  next = (Member){ before + 1, ali_json_find_value (before + 1) };
  colon = next.key.data != NULL ? skip_space (ali_span_end (next.key)) : "";
  if (*colon == ':')
    next.value = ali_json_find_value (colon + 1);
  if (next.value.data != NULL)
    *member = next;
  return next.value.data != NULL;
}

static gunichar2
read_code_unit (const char *digits)
{
  char text[5] = { 0 };

  g_strlcpy (text, digits, sizeof text);
  return g_ascii_strtoull (text, NULL, 16);
}

static char *
unescape (AliSpan quoted)
{
  static const char letters[] = "bfnrt", controls[] = "\b\f\n\r\t";
  GString *text = g_string_new (NULL);

  for (const char *at = quoted.data + 1; at < ali_span_end (quoted) - 1; at++)
    {
      g_autoptr (GArray) units = g_array_new (TRUE, FALSE, sizeof (gunichar2));
      g_autofree char *converted = NULL;

      /* A run of them, since one character may take two. */
      for (; g_str_has_prefix (at, "\\u") && at + strlen ("\\u0000") < ali_span_end (quoted); at += strlen ("\\u0000"))
        g_array_append_vals (units, (gunichar2[]){ read_code_unit (at + 2) }, 1);
      converted = g_utf16_to_utf8 ((const gunichar2 *) units->data, units->len, NULL, NULL, NULL);
      g_string_append (text, converted != NULL ? converted : "�");
      if (units->len > 0)
        at--;
      else if (*at == '\\' && strchr (letters, *++at) != NULL)
        g_string_append_c (text, controls[strchr (letters, *at) - letters]);
      else
        g_string_append_c (text, *at);
    }
  return g_string_free (text, FALSE);
}

static gboolean
has_key (const Member *member, const char *key)
{
  g_autofree char *plain = memchr (member->key.data, '\\', member->key.size) != NULL ? unescape (member->key) : NULL;

  return plain != NULL ? g_str_equal (plain, key)
                       : strlen (key) == member->key.size - 2 && memcmp (member->key.data + 1, key, strlen (key)) == 0;
}

AliSpan
ali_json_find_member (AliSpan object, const char *key)
{
  AliSpan found = { 0 };

  for (Member member = { 0 }; find_next_member (object, &member);)
    if (has_key (&member, key))
      found = member.value;
  return found;
}

GArray *
ali_json_list_elements (AliSpan array)
{
  GArray *elements = ali_spans_new ();

  for (const char *at = array.data; at != NULL && *at == (elements->len == 0 ? '[' : ',');)
    {
      AliSpan element = ali_json_find_value (at + 1);

      if (element.data == NULL)
        break;
      g_array_append_val (elements, element);
      at = skip_space (ali_span_end (element));
    }
  return elements;
}

typedef struct
{
  const char *key;
  GString *value; /* kept for the next use of the patch */
  const char *new_key;
  gboolean keeps_value, was_found;
} Change;

struct _AliJsonPatch
{
  GArray *changes;
  guint n_changes;
};

static void
clear_change (gpointer change)
{
  g_string_free (((Change *) change)->value, TRUE);
}

AliJsonPatch *
ali_json_patch_new (void)
{
  AliJsonPatch *self = g_new0 (AliJsonPatch, 1);

  self->changes = g_array_new (FALSE, FALSE, sizeof (Change));
  g_array_set_clear_func (self->changes, clear_change);
  return self;
}

void
ali_json_patch_free (AliJsonPatch *self)
{
  g_array_unref (self->changes);
  g_free (self);
}

GString *
ali_json_patch_set (AliJsonPatch *self, const char *key)
{
  Change *change;

  if (self->n_changes == self->changes->len)
    g_array_append_vals (self->changes, &(Change){ .value = g_string_new (NULL) }, 1);
  change = &g_array_index (self->changes, Change, self->n_changes++);
  *change = (Change){ key, change->value };
  return g_string_truncate (change->value, 0);
}

void
ali_json_patch_rename (AliJsonPatch *self, const char *key, const char *new_key)
{
  if (self->n_changes == 0 || g_array_index (self->changes, Change, self->n_changes - 1).key != key)
    {
      ali_json_patch_set (self, key);
      g_array_index (self->changes, Change, self->n_changes - 1).keeps_value = TRUE;
    }
  g_array_index (self->changes, Change, self->n_changes - 1).new_key = new_key;
}

static Change *
find_change (AliJsonPatch *self, const Member *member)
{
  for (guint i = 0; i < self->n_changes; i++)
    if (has_key (member, g_array_index (self->changes, Change, i).key))
      return &g_array_index (self->changes, Change, i);
  return NULL;
}

/* They are spaced like @model, if there is one. */
static void
add_members (AliJsonPatch *self, const Member *model, gboolean is_first, GString *result)
{
  for (guint i = 0; i < self->n_changes; i++)
    {
      const Change *change = &g_array_index (self->changes, Change, i);

      if (change->was_found || change->value->len == 0)
        continue;
      g_string_append (result, is_first ? "" : model->lead != NULL ? "," : ", ");
      if (model->lead != NULL)
        ali_span_append (result, ali_span_between (model->lead, model->key.data));
      ali_json_append_text (result, change->new_key != NULL ? change->new_key : change->key);
      ali_span_append (result, model->lead != NULL ? ali_span_between (ali_span_end (model->key), model->value.data)
                                                   : (AliSpan){ ": ", 2 });
      ali_span_append (result, ali_span_of (change->value));
      is_first = FALSE;
    }
}

void
ali_json_patch_apply (AliJsonPatch *self, AliSpan object, GString *result)
{
  Member member = { 0 };
  gboolean is_first = TRUE;

  g_string_append_c (result, '{');
  for (const char *copied = NULL; find_next_member (object, &member); copied = ali_span_end (member.value))
    {
      Change *change = find_change (self, &member);

      if (change != NULL)
        change->was_found = TRUE;
      if (change != NULL && change->value->len == 0 && !change->keeps_value)
        continue;
      ali_span_append (result, ali_span_between (is_first ? member.lead : copied, member.key.data));
      if (change != NULL && change->new_key != NULL)
        ali_json_append_text (result, change->new_key);
      else
        ali_span_append (result, member.key);
      ali_span_append (result, ali_span_between (ali_span_end (member.key), member.value.data));
      ali_span_append (result, change != NULL && !change->keeps_value ? ali_span_of (change->value) : member.value);
      is_first = FALSE;
    }
  add_members (self, &member, is_first, result);
  ali_span_append (result, member.lead != NULL ? ali_span_between (ali_span_end (member.value), ali_span_end (object))
                                               : (AliSpan){ "}", 1 });
  self->n_changes = 0;
}
