#include "support.h"

#include "table/ali-function.h"
#include "table/ali-vocabulary.h"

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
  add_field (table, "seen", ALI_FIELD_DATETIME, ALI_TEXT ("2020-01-01T00:30:00+01:00"));
  add_field (table, "case", ALI_FIELD_INTEGER, ALI_INTEGER (1));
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

static const char *const results[][2] = {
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
  { "case + 1", "2" },
  { "CASE \"case\" WHEN 1 THEN 'a' END", "a" },
  { "CASE WHEN floors > 9 THEN wide * wide ELSE 1 END", "1" },
  { "floors NOT IN (1, NULL)", "NULL" },
  { "'Öl' ILIKE 'öL' AND '50%' LIKE '50\\%' AND '500' NOT LIKE '50\\%'", "true" },
  { "name ~ '^i.+s$'", "true" },
  { "regexp_match('äbc', 'c') || regexp_substr('ab12', '([0-9])')", "31" },
  { "regexp_replace('a-b', '(.)-(.)', '\\2\\1')", "ba" },
  { "title('new YORK') || upper('ß') || lower('Ä')", "New YorkSSä" },
  { "left('äbc', 1) || right('äbc', 9) || substr('hello', -3, -1)", "ääbcll" },
  { "lpad(floors, 3, '0') || rpad('abc', 2) || strpos('äb', 'b')", "007ab2" },
  { "concat('a', unknown, 1.5)", "a1.5" },
  { "round(1234.567, 2) || ' ' || round(1250, -2)", "1234.57 1300" },
  { "log(2, 8) + log10(100) + degrees(atan2(1, 0))", "95" },
  { "min(3, unknown, 2.5) + max(1, 2) + clamp(0, floors, 5)", "9.5" },
  { "to_int(' 2.5 ') + to_real('1e1')", "13" },
  { "to_int('9007199254740993') = wide", "true" },
  { "to_int('x')", "NULL" },
  { "seen = '2019-12-31T23:30:00Z' AND seen < '2020-01-01' AND seen > built", "true" },
  { "seen >= '2020'", "true" },
  { "year(seen) || ' ' || week(built) || ' ' || day_of_week(built) || ' ' || minute(seen)", "2020 52 5 30" },
  { "datetime_from_epoch(epoch(seen) + 1)", "2019-12-31T23:30:00.001Z" },
  { "to_datetime('2020-02-03 04:05-0130')", "2020-02-03T04:05:00-01:30" },
  { "to_date(seen) || make_date(2024, 2, 29)", "2020-01-012024-02-29" },
  { "make_date(2023, 2, 29)", "NULL" },
  { "now() > '2024-01-01'", "true" },
};

static void
test_values (void)
{
  g_autoptr (AliTable) table = table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (results); i++)
    {
      g_autofree char *result = evaluate (results[i][0], table);

      if (!g_str_equal (result, results[i][1]))
        g_test_fail_printf ("%s gives %s, not %s", results[i][0], result, results[i][1]);
    }
}

static void
test_mistakes_are_named (void)
{
  static const char *const cases[][2] = {
    { "flors > 1", "flors" },
    { "floors >", "ends too early" },
    { "(floors", "ends too early" },
    { "floors 7", "“7” is not expected" },
    { "name = 'open", "quot" },
    { "name * 2", "ext" },
    { "wide * wide", "too large" },
    { "if(floors > 1, wide * wide, 0)", "too large" },
    { "'ä' = nmae", "At character 7: There is no field called “nmae”. Did you mean name?" },
    { "lenght(name)", "Did you mean length()?" },
    { "name = oak", "single quotes" },
    { "1 + (name * 2)", "At character 11" },
    { "left(name)", "left(text, length)" },
    { "name ~ '('", "At character 6" },
    { "CASE WHEN true THEN 1", "“END” missing" },
    { "coalesce(name, 1)", "mix text with numbers" },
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

static void
test_completions (void)
{
  static const char *const cases[][2] = {
    { "1 + flo", "1 + floors" },
    { "\"hö", "\"Höhe m\"" },
    { "UPP", "upper(" },
    { "name ili", "name ILIKE" },
  };
  g_autoptr (AliTable) table = table_new ();

  for (gsize i = 0; i < G_N_ELEMENTS (cases); i++)
    {
      AliTextRange replaced;
      g_autoptr (GArray) offers = ali_vocabulary_complete (table, cases[i][0], strlen (cases[i][0]), 1, &replaced);
      g_autoptr (GString) text = g_string_new_len (cases[i][0], (gssize) replaced.start);

      g_assert_cmpuint (offers->len, ==, 1);
      g_assert_cmpstr (g_string_append (text, g_array_index (offers, AliCompletion, 0).text)->str, ==, cases[i][1]);
    }
}

static void
append_call (GString *text, GRand *rand, int depth)
{
  static const char *const leaves[] = { "floors", "wide",    "-wide", "name", "unknown",
                                        "seen",   "built",   "0",     "-3",   "1e308",
                                        "''",     "'%ö_\\'", "NULL",  "true", "9223372036854775807",
                                        "'(a*)*'" };
  const AliFunction *function = NULL;

  while (depth > 0 && (function == NULL || function->parameters == NULL))
    function = ali_function_nth (g_rand_int_range (rand, 0, 100));
  if (function == NULL)
    {
      g_string_append (text, leaves[g_rand_int_range (rand, 0, G_N_ELEMENTS (leaves))]);
      return;
    }
  g_string_append_printf (text, "%s(", function->name);
  for (const char *letter = function->takes; *letter != '\0'; letter++)
    if (*letter != '|')
      append_call (g_string_append (text, letter > function->takes ? ", " : ""), rand,
                   g_rand_int_range (rand, 0, depth));
  g_string_append_c (text, ')');
}

/* Calls with extreme arguments, half of them damaged, give valid text or a mistake that lies within them. */
static void
test_fuzz (void)
{
  static const char *const damage[] = { "(",      ")",      "'",        "\"",        ",",  "$",
                                        " CASE ", " WHEN ", " NOT IN ", " BETWEEN ", "||", "~" };
  g_autoptr (GRand) rand = seeded_rand_new ();
  g_autoptr (AliTable) table = table_new ();

  for (int i = 0; i < 10000; i++)
    {
      g_autoptr (GString) text = g_string_new (NULL);
      g_autoptr (GError) error = NULL;
      g_autofree char *result = NULL;
      AliTextRange place;

      append_call (text, rand, 2);
      if (i % 2 == 0)
        g_string_insert (text, g_rand_int_range (rand, 0, (int) text->len),
                         damage[g_rand_int_range (rand, 0, G_N_ELEMENTS (damage))]);
      if (!ali_expression_check (text->str, table, FALSE, &place, &error))
        g_assert_true (error != NULL && place.start <= place.end && place.end <= text->len);
      result = evaluate (text->str, table);
      g_assert_true (g_utf8_validate (result, -1, NULL));
      if (g_utf8_validate (text->str, -1, NULL))
        g_array_unref (ali_vocabulary_complete (table, text->str, text->len, 3, &place));
    }
}

int
main (int argc, char **argv)
{
  bench_init (&argc, &argv);
  g_test_add_func ("/expression/values", test_values);
  g_test_add_func ("/expression/mistakes", test_mistakes_are_named);
  g_test_add_func ("/expression/deep-nesting", test_deep_nesting_is_refused);
  g_test_add_func ("/expression/random-tokens", test_random_tokens);
  g_test_add_func ("/expression/completions", test_completions);
  g_test_add_func ("/expression/fuzz", test_fuzz);
  return g_test_run ();
}
