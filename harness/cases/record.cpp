#include "harness/cases/record.hpp"

#include <algorithm>

#include "harness/candidates/lapses.hpp"
#include "harness/explain/cause.hpp"
#include "harness/generate/generator.hpp"
#include "harness/sweep/plan.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// In the order of a sweep.
std::vector<const Op*> ops_to_record(const Implementation& reference, Generator& generator,
                                     const std::vector<const Op*>& chosen) {
  std::vector<const Op*> ops;
  std::string trouble;
  for (const Op* op : chosen.empty() ? select_ops("all") : chosen) {
    if (!reference.answers(*op)) {
      trouble = formatted("{} does not answer {}", reference.name(), op->name);
    } else if (!generator.can_make(*op)) {
      trouble = formatted("the world lacks what {} needs", op->name);
    } else {
      ops.push_back(op);
    }
  }
  if (ops.empty()) throw Error("nothing to record: " + trouble);
  std::stable_partition(ops.begin(), ops.end(), [](const Op* op) { return is_world_op(*op); });
  return ops;
}

}  // namespace

std::uint64_t record_cases(const Implementation& reference, const OpenWorld& world, const RecordOptions& options,
                           const std::function<bool(const Case&)>& take) {
  Generator generator(world, options.landblocks);
  Plan plan(ops_to_record(reference, generator, options.ops), options.cases);
  const std::unique_ptr<Runner> runner = reference.start(world);
  const Rules rules = reference.built_in() ? reference.built_in()->rules : Rules{};
  Values inputs;
  Answers answers;
  std::uint64_t skipped = 0;
  while (const std::optional<Block> block = plan.next()) {
    const Op& op = *block->op;
    generator.make_block(op, options.seed, block->number, block->count, inputs);
    runner->run(op, inputs, answers);
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      Case recorded(op, inputs[i]);
      recorded.id = formatted("{}-{}", op.name, block->first_case + i);
      if (rules != Rules{}) recorded.rules = rules;
      const Lapse* lapse = lapse_of(answers, i);
      if (lapse == nullptr) {
        recorded.output.emplace(*op.output, answers.outputs[i]);
      } else if (lapse->kind == Lapse::Kind::refused) {
        recorded.refused = lapse->details;
      } else if (lapse->kind == Lapse::Kind::skipped) {
        ++skipped;
        continue;
      } else {
        throw Error(formatted("{}: case {}: {}", reference.name(), recorded.id, to_text(*lapse)));
      }
      if (!take(recorded)) return skipped;
    }
  }
  return skipped;
}

}  // namespace samestep
