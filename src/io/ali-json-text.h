/* Finds and changes the parts of a JSON text where they stand, which a parser that builds a tree cannot: all else keeps
 * its bytes. The text has to end in a NUL somewhere after each span. Any thread. */

#pragma once

#include "base/ali-span.h"

/* The value that begins at @at, after any space. It has no data if the text ends first. */
AliSpan ali_json_find_value (const char *at);

/* The value of an object's last member of this name. It has no data if there is none, or if @object is not one. */
AliSpan ali_json_find_member (AliSpan object, const char *key);

/* The elements of an array, as AliSpans. */
GArray *ali_json_list_elements (AliSpan array);

/* Changes to the members of one object. */
typedef struct _AliJsonPatch AliJsonPatch;

AliJsonPatch *ali_json_patch_new (void);
void ali_json_patch_free (AliJsonPatch *self);

/* Returns the empty text to write the member's value into. If that stays empty, the member is removed. A second
 * change to one key adds a member. @key has to last
 * until the patch is applied. */
GString *ali_json_patch_set (AliJsonPatch *self, const char *key);

/* Gives a member another name. If its value is set too, that has to be the call before. */
void ali_json_patch_rename (AliJsonPatch *self, const char *key, const char *new_key);

/* Appends @object, changed, and empties the patch. Anything other than an object counts as an empty one. */
void ali_json_patch_apply (AliJsonPatch *self, AliSpan object, GString *result);

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliJsonPatch, ali_json_patch_free)
