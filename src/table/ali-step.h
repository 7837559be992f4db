/* The parts that an expression is made of. Private to the expression engine. */

#pragma once

#include "table/ali-function.h"
#include "table/ali-operator.h"

typedef enum
{
  ALI_STEP_CONSTANT,
  ALI_STEP_FIELD,
  ALI_STEP_PROPERTY,
  ALI_STEP_OPERATOR,
  ALI_STEP_FUNCTION,
  ALI_STEP_AGGREGATE,
} AliStepKind;

struct _AliStep
{
  AliStepKind kind;
  AliFieldType form; /* tells dates and times from other text */
  AliColumn *column;
  AliProperty property;
  AliOperator operation;
  const AliFunction *function;
  GPtrArray *operands;   /* earlier steps */
  GPtrArray *aggregated; /* the steps that an aggregate runs over every row */

  GStringChunk *texts; /* of the result */
  char *pattern;       /* that @regex was compiled from */
  GRegex *regex;

  guint8 overflowed[ALI_BATCH_SIZE];
  AliBatch result;
};

/* Its result has the type of @form. */
AliStep *ali_step_new (AliStepKind kind, AliFieldType form);
AliStep *ali_step_new_constant (AliValue value);
void ali_step_free (AliStep *self);

/* Gives every row @value. */
void ali_step_fill (AliStep *self, AliValue value);

/* @steps are in the order of evaluation, so the last has the result. Returns FALSE if that needs an integer that
 * overflowed. */
gboolean ali_steps_run (GPtrArray *steps, const AliRowSource *source, guint32 first, guint count);

/* For another thread. It borrows the texts of the constants and aggregates. */
GPtrArray *ali_steps_copy (const GPtrArray *steps);

/* Reads the steps of @text. On failure @place is the part of it that is at fault. */
GPtrArray *ali_steps_parse (const char *text, const AliTable *table, AliTextRange *place, GError **error);

/* Works out the aggregates among @steps. Returns whether any has changed. */
gboolean ali_steps_aggregate (GPtrArray *steps, const AliRowSource *source, gboolean *overflowed);

static inline AliStep *
ali_steps_last (const GPtrArray *steps)
{
  return g_ptr_array_index (steps, steps->len - 1);
}

static inline AliStep *
ali_step_operand (const AliStep *self, guint index)
{
  return g_ptr_array_index (self->operands, index);
}

static inline gboolean
ali_step_is_moment (const AliStep *self)
{
  return self->result.type == ALI_VALUE_TEXT && (self->form == ALI_FIELD_DATE || self->form == ALI_FIELD_DATETIME);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC (AliStep, ali_step_free)
