#include "harness/candidates/as_plugin.hpp"

#include "harness/candidates/built_in.hpp"
#include "harness/ops/c_header.hpp"
#include "harness/schema/c_layout.hpp"

namespace samestep {
namespace {

struct Buffers {
  Values inputs;
  Answers answers;
};

/// The C interface has no handle for it, since a plug-in has its process to itself.
struct Wrapped {
  std::shared_ptr<const Implementation> implementation;
  std::vector<std::string> names;
  std::vector<samestep_op> entries;
  std::vector<Buffers> buffers;  ///< For each op.
  std::optional<OpenWorld> world;
  std::unique_ptr<Runner> runner;
  ListArena arena;
  std::string failure;
};

Wrapped& wrapped() {
  static Wrapped one;
  return one;
}

const char* load_world(const samestep_world* world) {
  Wrapped& self = wrapped();
  try {
    const auto variant =
        world->rules != nullptr ? self.implementation->under(parse_rules(world->rules)) : self.implementation;
    if (!self.world || self.world->source().info().name != world->path) self.world = open_world(world->path);
    self.runner = variant->start(*self.world);
    return nullptr;
  } catch (const std::exception& error) {
    self.failure = error.what();
    return self.failure.c_str();
  }
}

void answer(samestep_batch* batch) {
  Wrapped& self = wrapped();
  const Op& op = op_named(batch->op);
  auto& [inputs, answers] = self.buffers[static_cast<std::size_t>(&op - all_ops().data())];
  const CLayout& in = CLayout::of(*op.input);
  inputs.resize(batch->count);
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    in.read(static_cast<const std::byte*>(batch->inputs) + (i * in.size()), inputs[i]);
  }
  if (batch->trace != nullptr) {
    const Trace trace = self.runner->trace(op, inputs[0], TraceLevel::portable).value_or(Trace{});
    for (const TraceLine& call : trace) batch->trace(batch, to_text(call).c_str());
    return;
  }
  self.runner->run(op, inputs, answers);
  const CLayout& out = CLayout::of(*op.output);
  self.arena.clear();
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    out.write(answers.outputs[i], static_cast<std::byte*>(batch->outputs) + (i * out.size()), self.arena);
  }
  for (const Lapse& lapse : answers.lapses) {
    batch->decline(batch, static_cast<std::uint32_t>(lapse.index), SAMESTEP_REFUSED, lapse.details.c_str());
  }
}

}  // namespace

const samestep_plugin* as_plugin(const char* built_in_name) {
  Wrapped& self = wrapped();
  self = {built_in(built_in_name)};
  self.names.reserve(all_ops().size());
  for (const Op& op : all_ops()) {
    self.entries.push_back({self.names.emplace_back(op.name).c_str(), answer,
                            static_cast<std::uint32_t>(CLayout::of(*op.input).size()),
                            static_cast<std::uint32_t>(CLayout::of(*op.output).size()), c_layout_hash(op)});
    self.buffers.push_back({Values(*op.input)});
  }
  static samestep_plugin plugin;
  plugin = {.size = sizeof plugin,
            .abi_version = SAMESTEP_ABI_VERSION,
            .ops = self.entries.data(),
            .op_count = static_cast<std::uint32_t>(self.entries.size()),
            .world_forms = SAMESTEP_WORLD_FILE | SAMESTEP_WORLD_DATA_FILES,
            .load = load_world,
            .can = SAMESTEP_CAN_TRACE | SAMESTEP_CAN_RELOAD | SAMESTEP_CAN_RULES};
  return &plugin;
}

}  // namespace samestep
