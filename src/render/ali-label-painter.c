#include "render/ali-label-painter.h"

#include "label/ali-labeler.h"
#include "render/ali-glyph-atlas.h"

typedef struct
{
  float x, y, u, v;
  guint8 ink[4];
} Corner;

/* What a label looks like, in brief. */
typedef struct
{
  AliBox box;
  guint64 digest;
} Trace;

struct _AliLabelPainter
{
  AliLabeler *labeler;
  const AliLabels *labels; /* NULL for none */
  GHashTable *traces;      /* of the labels in the picture */

  /* These are made for the first label. */
  AliGlyphAtlas *atlas;
  GLuint buffer, vertex_array;
  GArray *corners;
};

static guint
hash_trace (gconstpointer trace)
{
  return (guint) (((const Trace *) trace)->digest >> 32);
}

static gboolean
equal_traces (gconstpointer a, gconstpointer b)
{
  return ((const Trace *) a)->digest == ((const Trace *) b)->digest;
}

static GHashTable *
traces_new (void)
{
  return g_hash_table_new_full (hash_trace, equal_traces, g_free, NULL);
}

AliLabelPainter *
ali_label_painter_new (AliMap *map)
{
  AliLabelPainter *self = g_new0 (AliLabelPainter, 1);

  self->labeler = ali_labeler_new (map);
  self->traces = traces_new ();
  self->corners = g_array_new (FALSE, FALSE, sizeof (Corner));
  return self;
}

void
ali_label_painter_free (AliLabelPainter *self)
{
  g_clear_pointer (&self->atlas, ali_glyph_atlas_free);
  glDeleteBuffers (1, &self->buffer);
  glDeleteVertexArrays (1, &self->vertex_array);
  g_array_unref (self->corners);
  g_hash_table_unref (self->traces);
  ali_labeler_free (self->labeler);
  g_free (self);
}

static guint64
mix (guint64 digest, double value)
{
  guint64 bits;

  memcpy (&bits, &value, sizeof bits);
  digest = (digest ^ bits) * G_GUINT64_CONSTANT (0x9e3779b97f4a7c15);
  return digest ^ digest >> 29;
}

/* Ink can stray beyond the box that is kept clear for it. */
static AliBox
get_reach (const AliLabels *labels, const AliLabel *label)
{
  return ali_box_grow (label->box, 2 + label->look->size * labels->scale / 2);
}

static Trace *
trace_new (const AliLabels *labels, const AliLabel *label)
{
  const AliLabeling *look = label->look;
  const double looks[] = { look->color, look->halo_color, look->halo, look->size,
                           look->font != NULL ? g_str_hash (look->font) : 0 };
  Trace trace = { get_reach (labels, label) };

  for (gsize i = 0; i < G_N_ELEMENTS (looks); i++)
    trace.digest = mix (trace.digest, looks[i]);
  for (guint i = 0; i < label->n_marks; i++)
    {
      const AliMark *mark = &g_array_index (labels->marks, AliMark, label->first_mark + i);

      trace.digest = mix (mix (mix (trace.digest, mark->glyph->index), mark->origin.x), mark->origin.y);
    }
  return g_memdup2 (&trace, sizeof trace);
}

AliFrameState
ali_label_painter_prepare (AliLabelPainter *self, const AliCamera *camera, gint64 deadline, AliBox *damage)
{
  g_autoptr (GHashTable) former = self->traces;
  GHashTableIter iter;
  gpointer gone;

  self->traces = traces_new ();
  self->labels = camera != NULL ? ali_labeler_place (self->labeler, camera,
                                                     (AliBox){ 0, 0, camera->width, camera->height }, deadline)
                                : NULL;
  for (guint i = 0; self->labels != NULL && i < self->labels->labels->len; i++)
    {
      Trace *trace = trace_new (self->labels, &g_array_index (self->labels->labels, AliLabel, i));

      if (!g_hash_table_remove (former, trace))
        *damage = ali_box_union (*damage, trace->box);
      g_hash_table_add (self->traces, trace);
    }
  g_hash_table_iter_init (&iter, former);
  while (g_hash_table_iter_next (&iter, &gone, NULL))
    *damage = ali_box_union (*damage, ((const Trace *) gone)->box);
  if (self->labels == NULL)
    return ALI_FRAME_COMPLETE;
  return self->labels->is_hurried    ? ALI_FRAME_ROUGH
         : self->labels->lacks_layer ? ALI_FRAME_WAITING
                                     : ALI_FRAME_COMPLETE;
}

static void
set_up (AliLabelPainter *self)
{
  self->atlas = ali_glyph_atlas_new ();
  glGenBuffers (1, &self->buffer);
  glGenVertexArrays (1, &self->vertex_array);
  glBindVertexArray (self->vertex_array);
  glVertexAttribFormat (0, 4, GL_FLOAT, GL_FALSE, offsetof (Corner, x));
  glVertexAttribFormat (1, 4, GL_UNSIGNED_BYTE, GL_TRUE, offsetof (Corner, ink));
  for (GLuint attribute = 0; attribute < 2; attribute++)
    {
      glVertexAttribBinding (attribute, 0);
      glEnableVertexAttribArray (attribute);
    }
}

static void
flush (AliLabelPainter *self)
{
  glBindBuffer (GL_ARRAY_BUFFER, self->buffer);
  glBufferData (GL_ARRAY_BUFFER, (GLsizeiptr) (self->corners->len * sizeof (Corner)), self->corners->data,
                GL_STREAM_DRAW);
  glBindVertexBuffer (0, self->buffer, 0, sizeof (Corner));
  glDrawArrays (GL_TRIANGLES, 0, (GLsizei) self->corners->len);
  g_array_set_size (self->corners, 0);
}

static void
add_glyph (AliLabelPainter *self, const AliMark *mark, double halo, AliColor color)
{
  guint32 index = halo > 0 ? mark->halo_index : mark->glyph->index;
  const AliGlyphImage *image;
  Corner corners[4];

  while ((image = ali_glyph_atlas_find (self->atlas, mark->glyph->font, index, halo, self->labels->scale)) == NULL)
    {
      flush (self);
      ali_glyph_atlas_empty (self->atlas);
    }
  if (ali_box_is_empty (image->pixels))
    return;
  for (int i = 0; i < 4; i++)
    {
      AliPoint offset = ali_box_at (image->pixels, i & 1, i >> 1), place = ali_box_at (image->places, i & 1, i >> 1);

      corners[i] = (Corner){ (float) (mark->origin.x + offset.x * mark->direction.x - offset.y * mark->direction.y),
                             (float) (mark->origin.y + offset.x * mark->direction.y + offset.y * mark->direction.x),
                             (float) place.x,
                             (float) place.y,
                             { color >> 16 & 255, color >> 8 & 255, color & 255, 255 } };
    }
  g_array_append_vals (self->corners,
                       (Corner[]){ corners[0], corners[1], corners[2], corners[2], corners[1], corners[3] }, 6);
}

static void
add_label (AliLabelPainter *self, const AliLabel *label)
{
  const AliMark *marks = &g_array_index (self->labels->marks, AliMark, label->first_mark);

  for (guint i = 0; label->look->halo > 0 && i < label->n_marks; i++)
    add_glyph (self, &marks[i], label->look->halo, label->look->halo_color);
  for (guint i = 0; i < label->n_marks; i++)
    add_glyph (self, &marks[i], 0, label->look->color);
}

void
ali_label_painter_draw (AliLabelPainter *self, AliGl *gl, const AliTarget *target, AliRect region)
{
  if (self->labels == NULL || self->labels->labels->len == 0 || ali_rect_is_empty (region))
    return;
  if (self->atlas == NULL)
    set_up (self);
  glBindFramebuffer (GL_FRAMEBUFFER, target->framebuffer);
  glDrawBuffers (1, (GLenum[]){ GL_COLOR_ATTACHMENT0 });
  ali_gl_use (gl, ALI_PROGRAM_LABELS);
  glUniform2f (ali_gl_uniform (gl, "target_size"), (float) target->rect.x1, (float) target->rect.y1);
  ali_glyph_atlas_bind (self->atlas);
  glBindVertexArray (self->vertex_array);
  glViewport (0, 0, target->rect.x1, target->rect.y1);
  glScissor (region.x0, region.y0, region.x1 - region.x0, region.y1 - region.y0);
  glEnable (GL_SCISSOR_TEST);
  glEnable (GL_BLEND);
  glBlendFunc (GL_ONE, GL_ONE_MINUS_SRC_ALPHA);
  for (guint i = 0; i < self->labels->labels->len; i++)
    {
      const AliLabel *label = &g_array_index (self->labels->labels, AliLabel, i);

      if (ali_box_intersects (get_reach (self->labels, label), ali_rect_to_box (region)))
        add_label (self, label);
    }
  flush (self);
  glDisable (GL_BLEND);
  glDisable (GL_SCISSOR_TEST);
  glDrawBuffers (2, (GLenum[]){ GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1 });
}
