sources = files(
  'ali-column.c',
  'ali-csv.c',
  'ali-expression.c',
  'ali-field.c',
  'ali-json.c',
  'ali-lexer.c',
  'ali-operator.c',
  'ali-spelling.c',
  'ali-statistics.c',
  'ali-table.c',
  'ali-value.c',
)
