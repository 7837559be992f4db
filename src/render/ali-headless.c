#include "render/ali-headless.h"

#include <epoxy/egl.h>
#include <glib/gi18n.h>

#include "base/ali-error.h"

struct _AliHeadless
{
  EGLDisplay display;
  EGLContext context;
};

static const struct
{
  const char *name;
  EGLenum api;
  EGLint attributes[5];
} apis[] = {
  { "gl", EGL_OPENGL_API, { EGL_CONTEXT_MAJOR_VERSION, 4, EGL_CONTEXT_MINOR_VERSION, 3, EGL_NONE } },
  { "gles", EGL_OPENGL_ES_API, { EGL_CONTEXT_MAJOR_VERSION, 3, EGL_CONTEXT_MINOR_VERSION, 1, EGL_NONE } },
};

static EGLDisplay
open_display (void)
{
  EGLDisplay display = EGL_NO_DISPLAY;

  if (epoxy_has_egl () && epoxy_has_egl_extension (EGL_NO_DISPLAY, "EGL_MESA_platform_surfaceless"))
    display = eglGetPlatformDisplayEXT (EGL_PLATFORM_SURFACELESS_MESA, EGL_DEFAULT_DISPLAY, NULL);
  return display != EGL_NO_DISPLAY && eglInitialize (display, NULL, NULL) ? display : EGL_NO_DISPLAY;
}

AliHeadless *
ali_headless_new (GError **error)
{
  const char *wanted = g_getenv ("ALIDADE_GL");
  AliHeadless self = { open_display (), EGL_NO_CONTEXT };

  for (gsize i = 0; i < G_N_ELEMENTS (apis) && self.display != EGL_NO_DISPLAY && self.context == EGL_NO_CONTEXT; i++)
    if ((wanted == NULL || g_str_equal (wanted, apis[i].name)) && eglBindAPI (apis[i].api))
      self.context = eglCreateContext (self.display, EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, apis[i].attributes);
  if (self.context == EGL_NO_CONTEXT)
    return ali_fail_null (
        error, ALI_ERROR_GRAPHICS,
        _ ("Drawing needs OpenGL 4.3 or OpenGL ES 3.1, and EGL offers neither. Install Mesa’s EGL and its drivers."));
  ali_headless_make_current (&self);
  return g_memdup2 (&self, sizeof self);
}

void
ali_headless_make_current (AliHeadless *self)
{
  eglMakeCurrent (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, self->context);
}

void
ali_headless_free (AliHeadless *self)
{
  eglMakeCurrent (self->display, EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
  eglDestroyContext (self->display, self->context);
  g_free (self);
}

gboolean
ali_headless_is_software (void)
{
  g_autoptr (AliHeadless) context = ali_headless_new (NULL);

  return context == NULL || strstr ((const char *) glGetString (GL_RENDERER), "llvmpipe") != NULL;
}
