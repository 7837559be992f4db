#include "io/ali-xml.h"

#include <glib/gi18n.h>

#include "base/ali-error.h"

constexpr guint MAX_DEPTH = 100;
constexpr guint MAX_ELEMENTS = 1000000;

typedef struct
{
  AliXml *open[MAX_DEPTH + 1]; /* the first holds the root */
  guint depth, n_elements;
} Builder;

static void
start_element (GMarkupParseContext *context, const char *name, const char **keys, const char **values, gpointer data,
               GError **error)
{
  Builder *builder = data;
  AliXml *parent = builder->open[builder->depth], *element;

  if (builder->depth == MAX_DEPTH || builder->n_elements++ == MAX_ELEMENTS)
    {
      g_set_error_literal (error, ALI_ERROR, ALI_ERROR_UNREADABLE,
                           _ ("It has too many parts, or nests them too deeply."));
      return;
    }
  element =
      g_memdup2 (&(AliXml){ g_strdup (name), g_strdupv ((GStrv) keys), g_strdupv ((GStrv) values) }, sizeof *element);
  *(parent->last != NULL ? &parent->last->next : &parent->first) = element;
  parent->last = builder->open[++builder->depth] = element;
}

static void
end_element (GMarkupParseContext *context, const char *name, gpointer data, GError **error)
{
  ((Builder *) data)->depth--;
}

/* Only an element without children keeps its text. */
static void
add_text (GMarkupParseContext *context, const char *text, gsize length, gpointer data, GError **error)
{
  const Builder *builder = data;
  AliXml *element = builder->open[builder->depth];

  if (builder->depth > 0 && element->first == NULL && length > 0)
    element->text =
        g_string_append_len (element->text != NULL ? element->text : g_string_new (NULL), text, (gssize) length);
}

AliXml *
ali_xml_parse (const char *text, gsize length, GError **error)
{
  static const GMarkupParser parser = { start_element, end_element, add_text };
  g_autoptr (AliXml) document = g_new0 (AliXml, 1);
  Builder builder = { { document } };
  g_autoptr (GMarkupParseContext) context = g_markup_parse_context_new (&parser, 0, &builder, NULL);
  gsize start = length >= 3 && memcmp (text, "\xef\xbb\xbf", 3) == 0 ? 3 : 0;

  if (!g_utf8_validate_len (text, length, NULL))
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not UTF-8 text."));
  if (!g_markup_parse_context_parse (context, text + start, (gssize) (length - start), error) ||
      !g_markup_parse_context_end_parse (context, error))
    return NULL;
  if (document->first == NULL || document->first->next != NULL)
    return ali_fail_null (error, ALI_ERROR_UNREADABLE, _ ("It is not one XML document."));
  return g_steal_pointer (&document->first);
}

void
ali_xml_free (AliXml *self)
{
  for (AliXml *child = self->first, *next; child != NULL; child = next)
    {
      next = child->next;
      ali_xml_free (child);
    }
  g_free (self->name);
  g_strfreev (self->keys);
  g_strfreev (self->values);
  if (self->text != NULL)
    g_string_free (self->text, TRUE);
  g_free (self);
}

const AliXml *
ali_xml_child (const AliXml *self, const char *name)
{
  ALI_XML_FOREACH (child, self)
    if (g_str_equal (child->name, name))
      return child;
  return NULL;
}

const char *
ali_xml_get (const AliXml *self, const char *attribute)
{
  for (gsize i = 0; self != NULL && self->keys != NULL && self->keys[i] != NULL; i++)
    if (g_str_equal (self->keys[i], attribute))
      return self->values[i];
  return "";
}

const char *
ali_xml_get_text (const AliXml *self)
{
  return self != NULL && self->text != NULL ? self->text->str : "";
}
