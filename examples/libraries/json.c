// Each of 256 device threads parses a record with cJSON, adds to it and prints
// it. docs/libraries.md has the commands.
#include <stdio.h>
#include <string.h>

#include "cJSON.h"

enum { Records = 256, Room = 128 };

static void rewrite(int id, char *text) {
  snprintf(text, Room,
           "{\"id\": %d, \"tags\": [\"a\", \"\\u00e9\"], \"load\": %g}", id,
           id / 4.0);
  cJSON *record = cJSON_Parse(text);
  cJSON_AddNumberToObject(record, "double",
                          2 * cJSON_GetObjectItem(record, "id")->valuedouble);
  char *printed = cJSON_PrintUnformatted(record);
  snprintf(text, Room, "%s", printed);
  cJSON_free(printed);
  cJSON_Delete(record);
}

int main(void) {
  static char texts[Records][Room];
#pragma omp target teams distribute parallel for map(from : texts)
  for (int id = 0; id < Records; id++)
    rewrite(id, texts[id]);

  int agreeing = 0;
  for (int id = 0; id < Records; id++) {
    char expected[Room];
    rewrite(id, expected);
    agreeing += strcmp(texts[id], expected) == 0;
  }
  printf("%s\n%d of %d agree with the host\n", texts[Records - 1], agreeing,
         Records);
  return agreeing != Records;
}
