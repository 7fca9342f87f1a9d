/// Runs the cases of the default sweep on both storages of the copy that counts branches.
///
/// Usage: cover RULES CASES
#include <cstdio>

#include "harness/generate/generator.hpp"
#include "harness/sweep/plan.hpp"
#include "mutants/copy.hpp"

using namespace samestep;

int main(int count, char** arguments) try {
  if (count != 3) throw std::runtime_error("usage: cover RULES CASES");
  const mutants::Copy copy = mutants::copy();
  const auto graph = copy.built_in(std::string("graph@") + arguments[1]);
  const auto flat = copy.built_in(std::string("flat@") + arguments[1]);
  const OpenWorld counted_town = copy.open_world("", {});
  const std::unique_ptr<Runner> runners[] = {graph->start(counted_town), flat->start(counted_town)};

  Generator generator(open_world(""), {});
  std::vector<const Op*> ops;
  for (const Op& op : all_ops()) {
    if (!runs_same_code(*graph, *flat, op) && generator.can_make(op)) ops.push_back(&op);
  }
  Plan plan(ops, std::stoull(arguments[2]));
  Values inputs;
  Answers answers;
  while (const std::optional<Block> block = plan.next()) {
    generator.make_block(*block->op, 1, block->number, block->count, inputs);
    for (const auto& runner : runners) runner->run(copy.op_named(block->op->name), inputs, answers);
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "cover: %s\n", error.what());
  return 2;
}
