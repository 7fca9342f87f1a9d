#include <algorithm>
#include <map>

#include "core/scene/engine.hpp"
#include "harness/bench/bench.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/generate/generator.hpp"
#include "harness/ops/moves.hpp"
#include "harness/schema/diff.hpp"
#include "harness/sweep/plan.hpp"
#include "platform/error.hpp"

namespace samestep {
namespace {

/// Small enough for a batch's outputs to stay in the processor's cache, as they do in a sweep.
constexpr std::size_t kTimedBatchSize = 256;

bool is_stranger(Engine& engine, const Case& recorded) {
  if (!recorded.output) return false;
  Value output(*recorded.op->output);
  try {
    recorded.op->run(engine, recorded.input.get(), output.get());
  } catch (const Refusal&) {
    return true;
  }
  bound_memory(engine.scene());
  return !same_bits(*recorded.op->output, output.get(), recorded.output->get());
}

class Sorter {
 public:
  void add(const Op& op, const void* in, bool is_stranger = false) {
    std::optional<MoverClass> mover;
    if (op.name == "transition") mover = class_of(static_cast<const TransitionIn*>(in)->mover);
    Workload& workload = workloads_[{&op, mover}];
    workload.op = &op;
    if (is_stranger) ++workload.strangers;
    workload.mover = mover ? name_of(*mover) : "";
    if (workload.batches.empty() || workload.batches.back().size() == kTimedBatchSize)
      workload.batches.emplace_back(*op.input);
    workload.batches.back().push_back(in);
  }

  [[nodiscard]] std::vector<Workload> take() {
    std::vector<Workload> all;
    all.reserve(workloads_.size());
    for (auto& [key, workload] : workloads_) all.push_back(std::move(workload));
    return all;
  }

 private:
  std::map<std::pair<const Op*, std::optional<MoverClass>>, Workload> workloads_;  ///< Ops lie in order of layer.
};

}  // namespace

std::vector<Workload> recorded_workloads(const OpenWorld& world, const std::vector<const Op*>& ops,
                                         const std::vector<std::filesystem::path>& files) {
  Sorter sorter;
  CaseCodec codec(world);
  const std::unique_ptr<Engine> engine = open_engine({"flat"}, world);
  for (const CaseFile& file : find_case_files(files)) {
    visit_cases(file, [&](const CaseText& text) {
      if (!file.was_named && !text.json.find("op")) return true;
      if (text.json.find("world") || text.json.find("rules") || text.json["op"].string() == "trace") return true;
      const Case recorded = codec.read(text.json);
      if (std::ranges::find(ops, recorded.op) != ops.end())
        sorter.add(*recorded.op, recorded.input.get(), is_stranger(*engine, recorded));
      return true;
    });
  }
  return sorter.take();
}

std::vector<Workload> generated_workloads(const OpenWorld& world, const std::vector<const Op*>& ops,
                                          const std::vector<LandblockId>& landblocks, std::uint64_t seed,
                                          std::uint64_t cases) {
  Generator generator(world, landblocks);
  std::vector<const Op*> possible = ops;
  std::erase_if(possible, [&](const Op* op) { return !generator.can_make(*op); });
  if (possible.empty()) return {};

  Sorter sorter;
  Plan plan(possible, cases);
  Values inputs;
  while (const std::optional<Block> block = plan.next()) {
    generator.make_block(*block->op, seed, block->number, block->count, inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) sorter.add(*block->op, inputs[i]);
  }
  return sorter.take();
}

}  // namespace samestep
