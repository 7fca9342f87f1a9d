/* It crashes when it loads under the rules "original", and says that it cannot under "openac". Built with STALE, it has
 * the structs of another version. */
#include <string.h>

#include "misdeeds.h"
#include "samestep/plugin.h"

#ifdef STALE
#undef SAMESTEP_LAYOUT_negate
#define SAMESTEP_LAYOUT_negate 1
#endif

static void negate(samestep_batch* batch) {
  const samestep_negate_in* in = batch->inputs;
  samestep_negate_out* out = batch->outputs;
  for (uint32_t i = 0; i < batch->count; ++i) {
    const samestep_vec a = in[i].a;
    out[i].result = (samestep_vec){-a.x, -a.y, misbehave(a.y, a.z)};
    if (a.y == kThrow) batch->decline(batch, i, SAMESTEP_FAILED, "its reason");
    if (a.y == kSkip) batch->decline(batch, i, SAMESTEP_SKIPPED, "its reason");
    if (a.y == kRefuse) batch->decline(batch, i, SAMESTEP_REFUSED, "its reason");
    if (a.y == kBadValue) batch->decline(batch, batch->count, SAMESTEP_SKIPPED, "a case that is not there");
  }
}

static void list_without_items(samestep_batch* batch) {
  samestep_cell_contents_out* out = batch->outputs;
  out->statics.count = 2;
}

static void no_such_enumerator(samestep_batch* batch) {
  samestep_plane_side_out* out = batch->outputs;
  out->result = 200;
}

static void ask_too_much(samestep_batch* batch) { batch->allocate(batch, UINT64_MAX); }

static const char* load(const samestep_world* world) {
  if (world->rules == NULL) return NULL;
  if (strcmp(world->rules, "original") == 0) misbehave(kCrash, 0);
  return "not those rules";
}

const samestep_plugin* samestep_plugin_entry(void) {
  static const samestep_op ops[] = {SAMESTEP_OP(negate, negate), SAMESTEP_OP(cell_contents, list_without_items),
                                    SAMESTEP_OP(plane_side, no_such_enumerator), SAMESTEP_OP(dot, ask_too_much)};
  static const samestep_plugin plugin = {sizeof plugin, SAMESTEP_ABI_VERSION, ops, 4, 0, load, SAMESTEP_CAN_RULES};
  return &plugin;
}
