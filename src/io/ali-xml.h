/* A small XML document as a tree. Entities other than the standard five are refused, so a document never reaches for
 * another. Every function takes NULL for an element, so that paths need no checks. Any thread. */

#pragma once

#include <glib.h>

typedef struct _AliXml AliXml;

struct _AliXml
{
  char *name;
  GStrv keys, values; /* of its attributes */
  GString *text;      /* or NULL */
  AliXml *first, *last, *next;
};

/* Returns the root. */
AliXml *ali_xml_parse (const char *text, gsize length, GError **error);
void ali_xml_free (AliXml *self);

/* The first child of that name, or NULL. */
const AliXml *ali_xml_child (const AliXml *self, const char *name);

static inline const AliXml *
ali_xml_get_first (const AliXml *self)
{
  return self != NULL ? self->first : NULL;
}

/* Both are "" if there is none. */
const char *ali_xml_get (const AliXml *self, const char *attribute);
const char *ali_xml_get_text (const AliXml *self);

static inline gboolean
ali_xml_says (const AliXml *self, const char *attribute, const char *value)
{
  return g_str_equal (ali_xml_get (self, attribute), value);
}

#define ALI_XML_FOREACH(element, parent)                                                                               \
  for (const AliXml *(element) = ali_xml_get_first (parent); (element) != NULL; (element) = (element)->next)

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliXml, ali_xml_free)
