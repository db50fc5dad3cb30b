// Runs the SQL in the file that its argument names, on a database in memory, and prints every row.
#include "sqlite3.h"
#include <stdio.h>

static int print_row(void *unused, int count, char **values, char **names) {
  for (int i = 0; i < count; i++)
    printf("%s%c", values[i] ? values[i] : "NULL", i + 1 < count ? '|' : '\n');
  return 0;
}

int main(int argc, char **argv) {
  static char script[1 << 16];
  FILE *file = fopen(argv[1], "r");
  sqlite3 *database;
  if (!file || !fread(script, 1, sizeof script - 1, file) || sqlite3_open(":memory:", &database))
    return 2;
  int failed = sqlite3_exec(database, script, print_row, 0, 0);
  if (failed)
    fprintf(stderr, "%s\n", sqlite3_errmsg(database));
  sqlite3_close(database);
  return failed;
}
