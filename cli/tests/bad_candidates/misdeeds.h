/* What the bad pipe and the bad plug-in share. Both answer `negate`, and misbehave as the y of its input says. */
#ifndef SAMESTEP_MISDEEDS_H
#define SAMESTEP_MISDEEDS_H

enum Misdeed {
  kBehave = 7000,
  kCrash,
  kExit,
  kHang,
  kPrint,
  kFlood,
  kChatter, /* A little on standard error, which is allowed. */
  kThrow,
  kSkip,
  kRefuse,
  kBadValue,
  kPoison, /* Answers well, but later cases of the next two kinds do not. */
  kLeak,   /* Its answer changes. */
  kCrashIfPoisoned,
  kWrongId, /* From here on, only the pipe. */
  kHalfLine,
  kHalfLineAndExit,
  kPrintAfter,
  kOmitField,
};

#ifndef __cplusplus

#include <stdio.h>
#include <stdlib.h>

/* Does what is the same for both. Gives the z of the answer. */
static float misbehave(float what, float z) {
  static int poisoned = 0;
  if (what == kPoison) poisoned = 1;
  if (what == kCrash || (what == kCrashIfPoisoned && poisoned)) {
    fputs("last words\n", stderr);
#ifdef _WIN32
    fflush(stderr);
    *(volatile int*)NULL = 0; /* There abort() may only exit with status 3. */
#endif
    abort();
  }
  if (what == kExit) exit(3);
  for (volatile int forever = what == kHang; forever;) continue;
  if (what == kPrint) puts("debug: got here");
  if (what == kFlood || what == kChatter) {
    for (int i = 0; i < (what == kFlood ? 4000 : 50); ++i) fprintf(stderr, "%999d\n", i);
  }
  return what == kLeak && poisoned ? 1 : -z;
}

#endif
#endif
