/* The interface of a samestep plug-in: a shared library that answers batches of cases. C11 or C++11.
 *
 * Export samestep_plugin_entry, and run `samestep sweep --candidate plugin:./libmine.so`. The library is loaded into a
 * worker process of its own, with one world and one thread, so globals are fine and a crash harms nothing. It must not
 * use standard input or output; log to standard error. docs/plugins.md has the rest. */
#ifndef SAMESTEP_PLUGIN_H
#define SAMESTEP_PLUGIN_H

#include <stdint.h>

#include "ops.h"

#ifdef __cplusplus
extern "C" {
#endif

#define SAMESTEP_ABI_VERSION 1

/* The forms in which a world can be handed over. */
#define SAMESTEP_WORLD_FILE 1u       /* One JSON file. */
#define SAMESTEP_WORLD_DATA_FILES 2u /* A folder with client_portal.dat and client_cell_1.dat. */

/* What a plug-in can do besides answering cases. */
#define SAMESTEP_CAN_TRACE 1u  /* It reports its inner calls when `samestep_batch.trace` is set. */
#define SAMESTEP_CAN_RELOAD 2u /* `load` may be called again, with a world that replaces the last. */
#define SAMESTEP_CAN_RULES 4u  /* It runs under `samestep_world.rules`. */

/* Why a case gets no output. */
#define SAMESTEP_SKIPPED 1u /* It chooses not to answer. Counted apart, by reason. */
#define SAMESTEP_REFUSED 2u /* The input has no answer. Right if the reference refuses too. */
#define SAMESTEP_FAILED 3u  /* Something went wrong, such as a caught exception. Always a finding. */

/* Valid only during `load`. All text is UTF-8. */
typedef struct samestep_world {
  uint32_t size; /* Of this struct. Later versions only add members at the end, here and below. */
  uint32_t form; /* One of SAMESTEP_WORLD_*, or 0 if the plug-in asked for none. */
  const char* path;
  const char* rules;          /* Such as "original". Null for the plug-in's own. */
  const uint16_t* landblocks; /* In load order, as are the indoor cells. */
  const uint32_t* cells;
  uint32_t landblock_count;
  uint32_t cell_count;
} samestep_world;

/* Some cases of one op. Valid only during `run`. */
typedef struct samestep_batch samestep_batch;
struct samestep_batch {
  uint32_t size;
  uint32_t count;
  const char* op;
  const void* inputs; /* `count` of samestep_OP_in. */
  void* outputs;      /* `count` of samestep_OP_out, all zeros. Fill in every field, changed or not. */

  /* Zeroed memory for the items of a list in an output. It lasts until the outputs are read, and is never null. */
  void* (*allocate)(samestep_batch* batch, uint64_t bytes);

  /* Gives case `index` no output. `why` is SAMESTEP_SKIPPED, _REFUSED or _FAILED. The reason is copied. */
  void (*decline)(samestep_batch* batch, uint32_t index, uint32_t why, const char* reason);

  /* Null unless a trace is wanted, and then `count` is 1. Call it as each traced operation returns, with
   * "depth name subject result cell x y z". */
  void (*trace)(samestep_batch* batch, const char* call);

  void* host; /* samestep's own. */
};

typedef struct samestep_op {
  const char* name;
  void (*run)(samestep_batch* batch);
  uint32_t input_size;
  uint32_t output_size;
  uint64_t layout; /* A hash of the op's fields, so that a plug-in built against other structs is refused. */
} samestep_op;

/* An entry of `samestep_plugin.ops`: SAMESTEP_OP(dot, my_dot). */
#define SAMESTEP_OP(op, run) {#op, run, sizeof(samestep_##op##_in), sizeof(samestep_##op##_out), SAMESTEP_LAYOUT_##op}

typedef struct samestep_plugin {
  uint32_t size;        /* sizeof(samestep_plugin) */
  uint32_t abi_version; /* SAMESTEP_ABI_VERSION */
  const samestep_op* ops;
  uint32_t op_count;
  uint32_t world_forms; /* The SAMESTEP_WORLD_* that it reads, or 0 if it needs no world. */

  /* Called before any `run`, if it takes a world or rules. Returns null, or a message that says why it failed. */
  const char* (*load)(const samestep_world* world);

  uint32_t can; /* SAMESTEP_CAN_* */
} samestep_plugin;

#ifdef _WIN32
#define SAMESTEP_EXPORT __declspec(dllexport)
#else
#define SAMESTEP_EXPORT __attribute__((visibility("default")))
#endif

/* The one function that a plug-in exports. What it returns must last as long as the process. */
SAMESTEP_EXPORT const samestep_plugin* samestep_plugin_entry(void);

#ifdef __cplusplus
}
#endif

#endif
