#include "harness/cases/example.hpp"

#include "harness/candidates/built_in.hpp"
#include "harness/candidates/lapses.hpp"
#include "harness/generate/generator.hpp"

namespace samestep {

std::string example_case(const Op& op) {
  constexpr std::size_t kTries = 8;
  const OpenWorld town = open_world({});
  Values inputs(*op.input);
  Generator(town, {}).make_block(op, 1, 0, std::min(kTries, share_of(op).block_size), inputs);
  Answers answers;
  built_in("graph")->start(town)->run(op, inputs, answers);

  CaseCodec codec(town);
  std::string shortest;
  for (std::size_t i = 0; i < inputs.size(); ++i) {
    if (lapse_of(answers, i) != nullptr) continue;
    Case example(op, inputs[i]);
    example.id = "example";
    example.output.emplace(*op.output, answers.outputs[i]);
    JsonWriter out;
    codec.write(out, example);
    if (shortest.empty() || out.text().size() < shortest.size()) shortest = out.take();
  }
  return shortest;
}

}  // namespace samestep
