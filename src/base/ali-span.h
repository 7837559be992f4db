#pragma once

#include <glib.h>
#include <string.h>

/* Borrowed bytes. */
typedef struct
{
  const char *data;
  gsize size;
} AliSpan;

static inline AliSpan
ali_span_between (const char *start, const char *end)
{
  return (AliSpan) { start, end - start };
}

static inline const char *
ali_span_end (AliSpan self)
{
  return self.data + self.size;
}

static inline AliSpan
ali_span_of (const GString *text)
{
  return (AliSpan) { text->str, text->len };
}

static inline GString *
ali_span_append (GString *text, AliSpan span)
{
  return g_string_append_len (text, span.size > 0 ? span.data : "", (gssize) span.size);
}

static inline GArray *
ali_spans_new (void)
{
  return g_array_new (FALSE, FALSE, sizeof (AliSpan));
}

static inline AliSpan
ali_span_nth (const GArray *spans, guint index)
{
  return g_array_index (spans, AliSpan, index);
}

#define ALI_BYTE_ORDER_MARK "\xef\xbb\xbf"

static inline const char *
ali_skip_byte_order_mark (const char *text)
{
  return text +
         (strncmp (text, ALI_BYTE_ORDER_MARK, strlen (ALI_BYTE_ORDER_MARK)) == 0 ? strlen (ALI_BYTE_ORDER_MARK) : 0);
}
