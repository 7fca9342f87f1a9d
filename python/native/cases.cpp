/// Reading, writing and generating cases.
#include <pybind11/stl.h>

#include <algorithm>

#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/cases/recorded_traces.hpp"
#include "harness/generate/generator.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "python/native/native.hpp"
#include "world/selection.hpp"

namespace samestep::python {
namespace {

/// The fields of `samestep.Case`: op, input, output, refused, id, tags and rules.
using CaseFields = std::tuple<std::string, Held, std::optional<Held>, std::optional<std::string>, std::string,
                              std::string, std::optional<std::string>>;

CaseFields fields_of(Case read) {
  return {std::string(read.op->name),
          hold(std::move(read.input)),
          read.output ? std::optional(hold(std::move(*read.output))) : std::nullopt,
          read.refused,
          read.id,
          read.tags,
          read.rules ? std::optional(to_text(*read.rules)) : std::nullopt};
}

std::string case_to_json(const CaseFields& fields, const OpenWorld& world) {
  const auto& [op, input, output, refused, id, tags, rules] = fields;
  Case written(op_named(op));
  written.input = value_of(input, *written.op->input);
  if (output) written.output = value_of(*output, *written.op->output);
  written.refused = refused;
  written.id = id;
  written.tags = tags;
  if (rules) written.rules = parse_rules(*rules);
  JsonWriter out;
  CaseCodec(world).write(out, written);
  return out.take();
}

std::vector<CaseFields> read_cases(const std::string& path, const OpenWorld& world, Job& job) {
  std::vector<CaseFields> cases;
  CaseCodec codec(world);
  for (const CaseFile& file : find_case_files({path_from_utf8(path)})) {
    visit_cases(file, [&](const CaseText& text) {
      if (text.json["op"].string() != kTraceOp) cases.push_back(fields_of(codec.read(text.json)));
      job.cases = cases.size();
      return !job.stop;
    });
  }
  return cases;
}

std::vector<Held> generate(const Op& op, std::size_t count, std::uint64_t seed, const OpenWorld& world,
                           const world::LandblockFilter& landblocks, Job& job) {
  Generator generator(world, landblocks);
  if (!generator.can_make(op)) throw Error("the world has nothing to make cases of " + std::string(op.name) + " from");
  job.phase = "generating";
  std::vector<Held> all;
  Values inputs;
  for (std::uint64_t block = 0; all.size() < count && !job.stop; ++block) {
    generator.make_block(op, seed, block, std::min(count - all.size(), share_of(op).block_size), inputs);
    for (std::size_t i = 0; i < inputs.size(); ++i) all.push_back(hold(Value(*op.input, inputs[i])));
    job.cases = all.size();
    job.fraction = static_cast<double>(all.size()) / static_cast<double>(count);
  }
  return all;
}

}  // namespace

void bind_cases(py::module_& module) {
  module.def("case_to_json", &case_to_json);
  module.def("case_from_json", [](const std::string& text, const OpenWorld& world) {
    return fields_of(CaseCodec(world).read(JsonDocument(text, "case").root()));
  });
  module.def("read_cases", &read_cases, WithoutGil());
  module.def("can_generate", [](const Op& op, const OpenWorld& world) { return Generator(world, {}).can_make(op); });
  module.def("generate", &generate, WithoutGil());
}

}  // namespace samestep::python
