/// The module itself, with its errors, worlds, cases and implementations.
#include <pybind11/stl.h>

#include <algorithm>
#include <mutex>

#include "core/math/scalar.hpp"
#include "flat/bake/package_writer.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/open.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/cases/recorded_traces.hpp"
#include "harness/explain/cause.hpp"
#include "harness/generate/generator.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "python/native/native.hpp"
#include "world/export.hpp"
#include "world/open.hpp"
#include "world/tree_builder.hpp"
#include "world/world_file.hpp"

namespace samestep::python {
namespace {

void raise_as(const char* exception, const Error& error) {
  // A message may quote bytes of a damaged file.
  const py::object message = py::bytes(error.what()).attr("decode")("utf-8", "replace");
  py::set_error(py::module_::import("samestep._errors").attr(exception), message);
}

void translate_errors(std::exception_ptr thrown) {
  try {
    std::rethrow_exception(std::move(thrown));
  } catch (const Refusal& refusal) {
    raise_as("Refusal", refusal);
  } catch (const Error& error) {
    raise_as("Error", error);
  }
}

using Point = std::array<float, 3>;

/// One flat landblock with the mesh as its only static, and the town's player to walk on it.
OpenWorld world_of_mesh(const std::vector<Point>& points, const std::vector<std::vector<std::uint16_t>>& faces,
                        const Point& origin) {
  constexpr LandblockId kLandblock{0x0101};
  constexpr ModelId kMesh{0x01000001};
  constexpr ModelId kPlayersPart{0x01000002};
  constexpr ModelId kPlayer{0x02000001};
  const auto vec = [](const Point& point) { return Vec{point[0], point[1], point[2]}; };
  std::vector<Vec> vertices(points.size());
  std::transform(points.begin(), points.end(), vertices.begin(), vec);
  std::vector<world::Polygon> polygons(faces.size());
  for (std::size_t i = 0; i < faces.size(); ++i) polygons[i] = {.id = static_cast<PolygonId>(i), .vertices = faces[i]};

  world::World made{.land_heights = world::town()->land_heights(), .provenance = {.built_trees = true}};
  made.shapes = {world::make_shape(kMesh, std::move(vertices), std::move(polygons)),
                 world::make_shape(kPlayersPart, {}, {})};
  made.setups.emplace_back(*world::town()->setup(kPlayer)).parts = {kPlayersPart};
  made.landblocks.push_back({.id = kLandblock, .statics = {{kMesh, {.origin = vec(origin)}}}});
  return OpenWorld(world::source_of(std::move(made), {.name = "mesh"}));
}

void bake_to(const OpenWorld& open, const std::string& path, std::size_t threads, Job& job) {
  job.phase = "baking";
  const auto keep_going = [&](std::size_t done, std::size_t total) {
    job.fraction = static_cast<double>(done) / static_cast<double>(total);
    return !job.stop;
  };
  bake::write_package(open.shared_source(), path_from_utf8(path), {threads, keep_going});
}

void bind_worlds(py::module_& module) {
  const auto from_json = [](const std::string& text, const std::string& name) {
    return OpenWorld(world::source_of(world::read_world(JsonDocument(text, name).root()), {.name = name}));
  };
  const auto to_json = [](const OpenWorld& open, const world::LandblockFilter& only) {
    JsonWriter out;
    world::write_world(out, world::read_whole(open.source(), only));
    return out.take();
  };
  const auto export_to = [](const OpenWorld& open, const std::string& path, const world::LandblockFilter& only) {
    return world::export_world(open.source(), path_from_utf8(path), only);
  };
  const auto sites = [](const OpenWorld& open) {
    py::list all;
    if (open.source().whole() == nullptr) return all;
    const auto point = [](Vec v) { return Point{v.x, v.y, v.z}; };
    for (const world::Site& site : open.source().whole()->sites) {
      all.append(py::make_tuple(site.name, site.cell, point(site.origin), point(site.toward)));
    }
    return all;
  };
  py::class_<OpenWorld>(module, "World")
      .def_static("open", &open_world, WithoutGil())
      .def_static("from_json", from_json, WithoutGil())
      .def_static("from_mesh", &world_of_mesh, WithoutGil())
      .def("name", [](const OpenWorld& open) { return py::bytes(open.source().info().name); })
      .def("notes", [](const OpenWorld& open) { return open.source().info().notes; })
      .def("landblocks", [](const OpenWorld& open) { return open.source().landblock_ids(); })
      .def("rooms", [](const OpenWorld& open, LandblockId landblock) { return open.source().cell_ids(landblock); })
      .def("shapes", [](const OpenWorld& open) { return open.source().shape_ids(); })
      .def("setups", [](const OpenWorld& open) { return open.source().setup_ids(); })
      .def("sites", sites)
      .def("to_json", to_json, WithoutGil())
      .def("is_package", &OpenWorld::is_package_alone)
      .def("bake", &bake_to, WithoutGil())
      .def("export", export_to, WithoutGil());
}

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

void bind_cases(py::module_& module) {
  module.def("case_to_json", &case_to_json);
  module.def("case_from_json", [](const std::string& text, const OpenWorld& world) {
    return fields_of(CaseCodec(world).read(JsonDocument(text, "case").root()));
  });
  module.def("read_cases", &read_cases, WithoutGil());
  module.def("can_generate", [](const Op& op, const OpenWorld& world) { return Generator(world, {}).can_make(op); });
  module.def("generate", &generate, WithoutGil());
}

/// A reference to a Python object that any thread may copy and drop.
using SharedObject = std::shared_ptr<const py::object>;

SharedObject share(py::object object) {
  return {new py::object(std::move(object)), [](const py::object* owned) {
            const py::gil_scoped_acquire gil;
            delete owned;
          }};
}

/// Calls `answer(op, input, assumed)`, which gives the output and the lapse, each perhaps None.
class PythonRunner final : public Runner {
 public:
  PythonRunner(SharedObject answer, const OpenWorld& world) : answer_(std::move(answer)), codec_(world) {}

  void run(const Op& op, const Values& inputs, Answers& answers) override {
    answers = {.outputs = Values(*op.output, inputs.size())};
    // As for a pipe, an answer need list only what the op changed.
    const JsonDocument no_changes("{}", "answer");
    for (std::size_t i = 0; i < inputs.size() && op.baseline != nullptr; ++i) {
      std::ignore = codec_.read_output(no_changes.root(), op, inputs[i], answers.outputs[i]);
    }
    const py::gil_scoped_acquire gil;
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      // A single case is still answered, so that what was found so far can be explained.
      if (i > 0 && was_interrupted()) {
        answers.lapses.push_back({i, Lapse::Kind::skipped, "interrupted"});
        continue;
      }
      const py::object reply =
          (*answer_)(op.name, hold(Value(*op.input, inputs[i])), hold(Value(*op.output, answers.outputs[i])));
      auto [output, lapse] = reply.cast<std::pair<std::optional<Held>, std::optional<Lapse>>>();
      if (output) op.output->assign(answers.outputs[i], value_of(*output, *op.output).get());
      if (lapse) answers.lapses.emplace_back(std::move(*lapse)).index = i;
    }
  }

  std::optional<Trace> trace(const Op& /*op*/, const void* /*in*/, TraceLevel /*level*/) override { return {}; }

 private:
  SharedObject answer_;
  CaseCodec codec_;
};

/// Stands for a `samestep._implementations.PythonCandidate`.
class PythonImplementation final : public Implementation {
 public:
  explicit PythonImplementation(const py::object& candidate)
      : name_(candidate.attr("name").cast<std::string>()),
        ops_(candidate.attr("ops").cast<std::vector<std::string>>()),
        takes_any_world_(candidate.attr("takes_any_world").cast<bool>()),
        candidate_(share(candidate)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool answers(const Op& op) const override { return std::ranges::count(ops_, op.name) != 0; }
  [[nodiscard]] bool takes_any_world() const override { return takes_any_world_; }

  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& world) const override {
    const py::gil_scoped_acquire gil;
    return std::make_unique<PythonRunner>(share(candidate_->attr("start")(world)), world);
  }

 private:
  std::string name_;
  std::vector<std::string> ops_;
  bool takes_any_world_;
  SharedObject candidate_;
};

/// A runner that Python's threads may share.
class LockedRunner {
 public:
  LockedRunner(const Side& side, const OpenWorld& world) : side_(side), runner_(side.implementation->start(world)) {}

  std::vector<Reply> run(const Op& op, const std::vector<Held>& inputs, Job& job) {
    const std::scoped_lock lock(mutex_);
    if (!side_.implementation->answers(op)) {
      throw Error(side_.implementation->name() + " does not answer " + std::string(op.name));
    }
    job.phase = "running";
    std::vector<Reply> replies;
    Answers answers;
    in_blocks(op, inputs, job, [&](const Values& block) {
      runner_->run(op, block, answers);
      for (std::size_t i = 0; i < block.size(); ++i) replies.push_back(reply_in(answers, i));
    });
    return replies;
  }

  std::optional<Trace> trace(const Op& op, const Held& input) {
    const std::scoped_lock lock(mutex_);
    const Value value = value_of(input, *op.input);
    std::optional<Trace> calls = runner_->trace(op, value.get(), TraceLevel::detailed);
    return calls ? std::move(calls) : runner_->trace(op, value.get(), TraceLevel::portable);
  }

 private:
  std::mutex mutex_;
  Side side_;
  std::unique_ptr<Runner> runner_;
};

void bind_implementations(py::module_& module) {
  py::enum_<Lapse::Kind>(module, "LapseKind")
      .value("refused", Lapse::Kind::refused)
      .value("skipped", Lapse::Kind::skipped)
      .value("failed", Lapse::Kind::failed)
      .value("incomplete", Lapse::Kind::incomplete);
  py::class_<Lapse>(module, "Lapse")
      .def(py::init([](Lapse::Kind kind, std::string cause, std::string details, std::vector<std::string> missing) {
        return Lapse{0, kind, std::move(cause), std::move(details), std::move(missing)};
      }))
      .def_readonly("kind", &Lapse::kind)
      .def_readonly("cause", &Lapse::cause)
      .def_property_readonly("details", [](const Lapse& lapse) { return py::bytes(lapse.details); })
      .def_readonly("missing", &Lapse::missing);
  py::class_<Reply>(module, "Reply")
      .def("output",
           [](const Reply& reply) { return reply.has_output() ? std::optional(hold(reply.output)) : std::nullopt; })
      .def_readonly("lapse", &Reply::lapse);
  py::class_<TraceLine>(module, "TraceLine").def("fields", [](const TraceLine& line) {
    return py::make_tuple(line.depth, line.name, line.subject, line.result, line.cell,
                          py::bytes(reinterpret_cast<const char*>(&line.origin), sizeof(Vec)), line.detail);
  });

  py::class_<Side>(module, "Implementation")
      .def(py::init([](const std::string& name, double timeout, const std::string& program) {
        const py::gil_scoped_release release;
        return Side{open_implementation(name, {.timeout_seconds = timeout, .worker_program = path_from_utf8(program)})};
      }))
      .def_static("of_object",
                  [](const py::object& candidate) { return Side{std::make_shared<PythonImplementation>(candidate)}; })
      .def("name", [](const Side& side) { return side.implementation->name(); })
      .def("under", [](const Side& side, const std::string& rules) {
        const auto other = side.implementation->under(parse_rules(rules));
        if (!other) throw Error(side.implementation->name() + " cannot run a case under the rules " + rules);
        return Side{other};
      });
  py::class_<LockedRunner>(module, "Runner")
      .def(py::init([](const Side& side, const OpenWorld& world) {
        const py::gil_scoped_release release;
        return std::make_unique<LockedRunner>(side, world);
      }))
      .def("run", &LockedRunner::run, WithoutGil())
      .def("trace", &LockedRunner::trace, WithoutGil());
}

}  // namespace

void in_blocks(const Op& op, const std::vector<Held>& inputs, Job& job, const std::function<void(const Values&)>& use) {
  check_float_environment();
  Values block(*op.input);
  for (std::size_t first = 0; first < inputs.size() && !job.stop; first += block.size()) {
    block.resize(std::min(inputs.size() - first, share_of(op).block_size));
    for (std::size_t i = 0; i < block.size(); ++i) {
      op.input->assign(block[i], value_of(inputs[first + i], *op.input).get());
    }
    use(block);
    job.cases += block.size();
    job.fraction = static_cast<double>(first + block.size()) / static_cast<double>(inputs.size());
  }
}

}  // namespace samestep::python

PYBIND11_MODULE(_core, module) {
  using namespace samestep::python;
  module.doc() = "The native part of samestep. It is private: use the package.";
  module.attr("version") = SAMESTEP_VERSION;
  py::register_local_exception_translator(translate_errors);
  py::class_<Job>(module, "Job")
      .def(py::init())
      .def("stop", [](Job& job) { job.stop = true; })
      .def("progress", [](const Job& job) {
        return py::make_tuple(job.phase.load(), job.fraction.load(), job.cases.load(), job.mismatches.load());
      });
  module.def("set_interrupted", &samestep::set_interrupted);
  bind_values(module);
  bind_worlds(module);
  bind_cases(module);
  bind_implementations(module);
  bind_runs(module);
}
