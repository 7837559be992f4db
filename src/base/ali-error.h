#pragma once

#include <glib.h>

#define ALI_ERROR (ali_error_quark ())

typedef enum
{
  ALI_ERROR_UNREADABLE, /* a file is missing, broken or of an unknown kind */
  ALI_ERROR_UNWRITABLE,
  ALI_ERROR_INVALID,   /* what the user typed makes no sense */
  ALI_ERROR_REFUSED,   /* it makes sense, but not now or not for this layer */
  ALI_ERROR_CONFLICT,  /* another program changed what we were about to overwrite */
  ALI_ERROR_LOSSY,     /* it would drop something, so the user has to agree first */
  ALI_ERROR_EXISTS,    /* it would replace something, likewise */
  ALI_ERROR_UNFIT,     /* the layer's file cannot hold it, though another format could */
  ALI_ERROR_AMBIGUOUS, /* a table can be read in several ways, so the user has to choose */
  ALI_ERROR_GRAPHICS,
} AliError;

GQuark ali_error_quark (void);

/* Sets an error whose message is meant for the user, and evaluates to FALSE. */
#define ali_fail(error, code, ...) (g_set_error (error, ALI_ERROR, code, __VA_ARGS__), FALSE)

/* The same for functions that return a pointer. */
#define ali_fail_null(error, code, ...) (g_set_error (error, ALI_ERROR, code, __VA_ARGS__), NULL)

/* Sets an error from errno, and evaluates to FALSE. */
#define ali_fail_to_write(error) ali_fail (error, ALI_ERROR_UNWRITABLE, "%s.", g_strerror (errno))
