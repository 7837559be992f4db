#include "support.h"

#include "table/ali-expression.h"

static void
add_field (AliTable *table, const char *name, AliFieldType type, AliValue value)
{
  AliColumn *column = ali_column_new (&(AliField){ .name = name, .type = type }, 0);

  ali_column_append (column, value);
  ali_table_add (table, column);
}

static AliTable *
table_new (void)
{
  AliTable *table = ali_table_new ();

  add_field (table, "floors", ALI_FIELD_INTEGER, ALI_INTEGER (7));
  add_field (table, "wide", ALI_FIELD_INTEGER, ALI_INTEGER (9007199254740993));
  add_field (table, "Höhe m", ALI_FIELD_REAL, ALI_REAL (2.5));
  add_field (table, "name", ALI_FIELD_TEXT, ALI_TEXT ("it's"));
  add_field (table, "unknown", ALI_FIELD_INTEGER, ALI_NULL);
  add_field (table, "built", ALI_FIELD_DATE, ALI_TEXT ("1999-12-31"));
  return table;
}

/* The value as text, or else the error's message. */
static char *
evaluate (const char *text, const AliTable *table)
{
  g_autoptr (GError) error = NULL;
  g_autoptr (AliExpression) expression = ali_expression_new (text, table, &error);
  AliValue value = expression != NULL ? ali_batch_get (ali_expression_evaluate (expression, 0, 1), 0) : ALI_NULL;

  return expression != NULL && ali_expression_check_overflow (expression, &error) ? ali_value_to_string (value)
                                                                                  : g_strdup (error->message);
}

static void
test_values (void)
{
  static const char *const cases[][2] = {
    { "1 + 2 * 3", "7" },
    { "(1 + 2) * 3", "9" },
    { "10 - 3 - 2", "5" },
    { "floors / 2", "3.5" },
    { "floors % 4", "3" },
    { "2 ^ 10", "1024" },
    { "1 / 0", "NULL" },
    { "2e3 + .5", "2000.5" },
    { "-floors + 1", "-6" },
    { "FLOORS", "7" },
    { "\"Höhe m\" * 2", "5" },
    { "wide + 1", "9007199254740994" },
    { "wide = 9007199254740992", "false" },
    { "wide > 9007199254740992.0", "true" },
    { "name = 'it''s'", "true" },
    { "name <> 'It''s'", "true" },
    { "built < '2000-01-01'", "true" },
    { "unknown + 1", "NULL" },
    { "unknown = unknown", "NULL" },
    { "unknown IS NULL", "true" },
    { "floors is not null", "true" },
    { "unknown > 1 OR true", "true" },
    { "unknown > 1 AND true", "NULL" },
    { "unknown > 1 AND false", "false" },
    { "NOT unknown > 1", "NULL" },
    { "NOT floors = 7 OR floors = 7", "true" },
    { "true OR true AND false", "true" },
    { "abs(-3) + round(2.5) + floor(1.9) + ceil(1.1)", "9" },
    { "sqrt(16) + ln(1)", "4" },
    { "sqrt(-1)", "NULL" },
  };
  g_autoptr (AliTable) table = table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *result = evaluate (cases[i][0], table);

      if (!g_str_equal (result, cases[i][1]))
        g_test_fail_printf ("%s gives %s, not %s", cases[i][0], result, cases[i][1]);
    }
}

static void
test_mistakes_are_named (void)
{
  static const char *const cases[][2] = {
    { "flors > 1", "flors" },        { "floors >", "ends too early" },
    { "(floors", "ends too early" }, { "floors 7", "“7” is not expected" },
    { "name = 'open", "quot" },      { "name * 2", "ext" },
    { "wide * wide", "too large" },
  };
  g_autoptr (AliTable) table = table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      g_autofree char *result = evaluate (cases[i][0], table);

      if (strstr (result, cases[i][1]) == NULL)
        g_test_fail_printf ("%s gives %s, without %s", cases[i][0], result, cases[i][1]);
    }
}

static void
test_deep_nesting_is_refused (void)
{
  g_autoptr (AliTable) table = table_new ();
  g_autofree char *brackets = g_strnfill (100000, '('), *signs = g_strnfill (100000, '-');

  g_assert_null (ali_expression_new (brackets, table, NULL));
  g_assert_null (ali_expression_new (signs, table, NULL));
}

/* Whatever the tokens, brackets around an expression leave its value alone. */
static void
test_random_tokens (void)
{
  static const char *const tokens[] = { "floors", "wide", "name", "unknown", "0", "-1", "1.5", "'x'", "NULL", "+", "-",
                                        "*",      "/",    "%",    "^",       "=", "<",  "AND", "OR",  "NOT",  "IS" };
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliTable) table = table_new ();
  guint n_valid = 0;

  for (int i = 0; i < 20000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (AliExpression) expression = NULL;
      g_autofree char *plain = NULL, *bracketed = NULL;

      for (int n = g_rand_int_range (rand, 1, 7); n > 0; n--)
        g_string_append_printf (text, " %s", tokens[g_rand_int_range (rand, 0, G_N_ELEMENTS (tokens))]);
      expression = ali_expression_new (text->str, table, NULL);
      if (expression == NULL)
        continue;
      n_valid++;
      plain = evaluate (text->str, table);
      if (strstr (plain, "too large") != NULL)
        continue;
      bracketed = evaluate (g_string_append_c (g_string_prepend_c (text, '('), ')')->str, table);
      g_assert_cmpstr (plain, ==, bracketed);
    }
  g_assert_cmpuint (n_valid, >, 1000);
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/expression/values", test_values);
  g_test_add_func ("/expression/mistakes", test_mistakes_are_named);
  g_test_add_func ("/expression/deep-nesting", test_deep_nesting_is_refused);
  g_test_add_func ("/expression/random-tokens", test_random_tokens);
  return g_test_run ();
}
