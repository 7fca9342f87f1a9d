/* With the argument "often", it also crashes on about one case in a hundred. With "leaky", it gets
 * those wrong unless they come first or follow one of their kind. */
#include <string.h>

#include "misdeeds.h"

typedef union {
  unsigned bits;
  float value;
} Float;

static void reply(unsigned id, Float x, Float y, Float z) {
  const float what = y.value;
  z.value = misbehave(what, z.value);
  printf("{\"id\":\"%u\",", what == kWrongId ? id + 1 : id);
  if (what == kHalfLineAndExit) exit(0);
  if (what == kHalfLine) {
    puts("\"out\":{\"res");
  } else if (what == kThrow || what == kSkip || what == kRefuse) {
    printf("\"%s\":\"its reason\"}\n", what == kThrow ? "error" : what == kSkip ? "skip" : "refused");
  } else if (what == kOmitField || what == kBadValue) {
    puts(what == kOmitField ? "\"out\":{}}" : "\"out\":{\"result\":true}}");
  } else {
    printf("\"out\":{\"result\":\"%08x %08x %08x\"}}\r\n", x.bits ^ 0x80000000u, y.bits ^ 0x80000000u, z.bits);
  }
  if (what == kPrintAfter) puts("debug: done");
}

int main(int argc, char** argv) {
  const char* mode = argc > 1 ? argv[1] : "";
  unsigned stale = 0;
  char line[1000];
  while (fgets(line, sizeof line, stdin)) {
    unsigned id = 0;
    Float x = {0}, y = {0}, z = {0};
    if (sscanf(line, "{\"id\":\"%u\",\"op\":\"negate\",\"in\":{\"a\":\"%x %x %x", &id, &x.bits, &y.bits, &z.bits) ==
        4) {
      if (strcmp(mode, "often") == 0 && x.bits % 101 == 7) misbehave(kCrash, 0);
      if (strcmp(mode, "leaky") == 0 && x.bits % 101 == 7 && stale != 0) z.bits = stale;
      stale = x.bits % 101 == 7 ? 0 : 1;
      reply(id, x, y, z);
    } else {
      puts("A launcher's banner\n{\"type\":\"hello\",\"protocol\":1,\"ops\":[\"negate\"]}");
    }
    fflush(stdout);
  }
  return 0;
}
