#include "table/ali-step.h"

#include <math.h>
#include <string.h>

AliStep *
ali_step_new (AliStepKind kind, AliFieldType form)
{
  AliStep *self = g_new0 (AliStep, 1);

  self->kind = kind;
  self->form = form;
  self->result.type = ali_field_type_get_value_type (form);
  self->operands = g_ptr_array_new ();
  self->texts = g_string_chunk_new (1024);
  return self;
}

AliStep *
ali_step_new_constant (AliValue value)
{
  AliStep *self = ali_step_new (ALI_STEP_CONSTANT, ALI_FIELD_TEXT);

  self->result.type = value.type;
  ali_step_fill (self, value.type == ALI_VALUE_TEXT ? ali_step_keep (self, value.as.text, -1) : value);
  return self;
}

void
ali_step_free (AliStep *self)
{
  g_clear_pointer (&self->column, ali_column_unref);
  g_clear_pointer (&self->aggregated, g_ptr_array_unref);
  g_clear_pointer (&self->regex, g_regex_unref);
  g_ptr_array_unref (self->operands);
  g_string_chunk_free (self->texts);
  g_free (self->pattern);
  g_free (self);
}

void
ali_step_fill (AliStep *self, AliValue value)
{
  for (guint i = 0; i < ALI_BATCH_SIZE; i++)
    {
      self->result.present[i] = value.type != ALI_VALUE_NULL;
      self->result.cells[i] = value.as;
    }
}

AliValue
ali_step_keep (AliStep *step, const char *text, gssize length)
{
  return ALI_TEXT (g_string_chunk_insert_len (step->texts, text, length));
}

AliValue
ali_step_take (AliStep *step, char *text)
{
  g_autofree char *owned = text;

  return owned != NULL ? ali_step_keep (step, owned, -1) : ALI_NULL;
}

static AliValue
call (AliStep *self, const AliValue *arguments)
{
  AliValue value = self->function->call != NULL ? self->function->call (self, arguments)
                                                : ALI_REAL (self->function->on_real (ali_value_to_real (arguments[0])));

  if (value.type == ALI_VALUE_REAL)
    return isfinite (value.as.real) || self->function->gives == 'v' ? value : ALI_NULL;
  return value.type != ALI_VALUE_NULL && self->result.type == ALI_VALUE_REAL ? ALI_REAL (ali_value_to_real (value))
                                                                             : value;
}

static void
run_function (AliStep *self, guint count)
{
  guint n = self->operands->len;
  g_autofree AliValue *arguments = g_new0 (AliValue, n + 1);
  g_autofree char *letters = g_new (char, n + 1);

  for (guint j = 0; j < n; j++)
    letters[j] = ali_function_get_parameter (self->function, j);
  g_string_chunk_clear (self->texts);
  for (guint i = 0; i < count; i++)
    {
      gboolean is_null = FALSE;
      AliValue value;

      for (guint j = 0; j < n; j++)
        {
          arguments[j] = ali_batch_get (&ali_step_operand (self, j)->result, i);
          if (arguments[j].type == ALI_VALUE_NULL)
            is_null |= letters[j] >= 'a';
          else if (arguments[j].type != ALI_VALUE_TEXT && (letters[j] == 't' || letters[j] == 'T'))
            arguments[j] = ali_step_take (self, ali_value_to_string (arguments[j]));
        }
      value = is_null ? ALI_NULL : call (self, arguments);
      self->result.present[i] = value.type != ALI_VALUE_NULL;
      self->result.cells[i] = value.as;
    }
}

static gboolean
run_step (AliStep *self, const AliRowSource *source, guint32 first, guint count)
{
  if (self->kind == ALI_STEP_FIELD)
    ali_column_read (self->column, first, count, &self->result);
  else if (self->kind == ALI_STEP_PROPERTY)
    source->read (source->owner, self->property, first, count, &self->result);
  else if (self->kind == ALI_STEP_FUNCTION)
    run_function (self, count);
  return self->kind != ALI_STEP_OPERATOR ||
         ali_operator_apply (self->operation, &ali_step_operand (self, 0)->result, &ali_step_operand (self, 1)->result,
                             count, &self->result);
}

/* A branch that was not taken does not count. */
static gboolean
inherits_overflow (const AliStep *self, guint row)
{
  gboolean is_choice = self->kind == ALI_STEP_FUNCTION && g_str_equal (self->function->name, "if");
  guint skipped = G_MAXUINT;

  if (is_choice)
    skipped = ali_value_equal (ali_batch_get (&ali_step_operand (self, 0)->result, row), ALI_BOOLEAN (TRUE)) ? 2 : 1;
  for (guint j = 0; j < self->operands->len; j++)
    if (j != skipped && ali_step_operand (self, j)->overflowed[row])
      return TRUE;
  return FALSE;
}

gboolean
ali_steps_run (GPtrArray *steps, const AliRowSource *source, guint32 first, guint count)
{
  gboolean all_fit = TRUE, result_fits;

  for (guint i = 0; i < steps->len; i++)
    {
      AliStep *step = g_ptr_array_index (steps, i);
      gboolean fits = run_step (step, source, first, count);

      all_fit &= fits;
      for (guint row = 0; !all_fit && step->kind != ALI_STEP_AGGREGATE && row < count; row++)
        step->overflowed[row] = inherits_overflow (step, row) || (!fits && !step->result.present[row] &&
                                                                  ali_step_operand (step, 0)->result.present[row] &&
                                                                  ali_step_operand (step, 1)->result.present[row]);
    }
  if (all_fit)
    return TRUE;
  result_fits = memchr (ali_steps_last (steps)->overflowed, 1, count) == NULL;
  for (guint i = 0; i < steps->len; i++)
    memset (((AliStep *) g_ptr_array_index (steps, i))->overflowed, 0, ALI_BATCH_SIZE);
  return result_fits;
}

GPtrArray *
ali_steps_copy (const GPtrArray *steps)
{
  GPtrArray *copies = g_ptr_array_new_with_free_func ((GDestroyNotify) ali_step_free);
  g_autoptr (GHashTable) twins = g_hash_table_new (NULL, NULL);

  for (guint i = 0; i < steps->len; i++)
    {
      AliStep *step = g_ptr_array_index (steps, i), *copy = ali_step_new (step->kind, step->form);

      copy->column = step->column != NULL ? ali_column_ref (step->column) : NULL;
      copy->property = step->property;
      copy->operation = step->operation;
      copy->function = step->function;
      copy->result = step->result;
      for (guint j = 0; step->kind != ALI_STEP_AGGREGATE && j < step->operands->len; j++)
        g_ptr_array_add (copy->operands, g_hash_table_lookup (twins, ali_step_operand (step, j)));
      g_hash_table_insert (twins, step, copy);
      g_ptr_array_add (copies, copy);
    }
  return copies;
}
