/* What the operators and functions of expressions accept and compute. Private to the expression engine. */

#pragma once

#include "table/ali-value.h"

typedef enum
{
  ALI_OPERATOR_OR,
  ALI_OPERATOR_AND,
  ALI_OPERATOR_NOT,
  ALI_OPERATOR_EQUAL,
  ALI_OPERATOR_UNEQUAL,
  ALI_OPERATOR_LESS,
  ALI_OPERATOR_LESS_OR_EQUAL,
  ALI_OPERATOR_GREATER,
  ALI_OPERATOR_GREATER_OR_EQUAL,
  ALI_OPERATOR_IS,
  ALI_OPERATOR_IS_NOT,
  ALI_OPERATOR_ADD,
  ALI_OPERATOR_SUBTRACT,
  ALI_OPERATOR_MULTIPLY,
  ALI_OPERATOR_DIVIDE,
  ALI_OPERATOR_REMAINDER,
  ALI_OPERATOR_POWER,
  ALI_OPERATOR_NEGATE,
  ALI_OPERATOR_ABS,
  ALI_OPERATOR_ROUND,
  ALI_OPERATOR_FLOOR,
  ALI_OPERATOR_CEIL,
  ALI_OPERATOR_SQRT,
  ALI_OPERATOR_LN,
} AliOperator;

/* Finds the type of the result. An operator with one operand is given it twice, here and below. */
gboolean ali_operator_check (AliOperator self, AliValueType left, AliValueType right, AliValueType *result,
                             GError **error);

/* Fills @result, whose type must be the one that was found. Returns FALSE if an integer overflowed. */
gboolean ali_operator_apply (AliOperator self, const AliBatch *left, const AliBatch *right, guint count,
                             AliBatch *result);

gboolean ali_operator_find_function (const char *name, AliOperator *function);
const char *ali_operator_get_spelling (AliOperator self);
