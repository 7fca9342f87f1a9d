/// Implementations as Python sees them, and Python objects as implementations.
#include <pybind11/stl.h>

#include <algorithm>
#include <mutex>

#include "core/math/scalar.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/open.hpp"
#include "harness/cases/case.hpp"
#include "harness/explain/cause.hpp"
#include "harness/generate/generator.hpp"
#include "platform/console.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "python/native/native.hpp"

namespace samestep::python {
namespace {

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

}  // namespace samestep::python
