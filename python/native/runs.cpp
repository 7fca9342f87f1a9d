/// Whatever compares two implementations: sweeps and their reports, batches, replays, shrinking and verification.
#include <pybind11/stl.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "harness/artifacts/replay.hpp"
#include "harness/cases/verify.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "python/native/native.hpp"
#include "reports/folder.hpp"
#include "reports/page/picture.hpp"
#include "reports/summary_file.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"

namespace samestep::python {
namespace {

/// What is known of a mismatch. Python holds all of them as artifacts, though only some have a cropped world.
Artifact as_artifact(const Replay& replayed) {
  return {.id = replayed.id,
          .reference = replayed.pair.reference->name(),
          .candidate = replayed.pair.candidate->name(),
          .rules = replayed.rules,
          .comparison = replayed.pair.comparison,
          .mismatch = replayed.answered,
          .world = replayed.world,
          .cause = replayed.cause,
          .explanation = replayed.explanation,
          .notes = replayed.notes};
}

ShrinkLimits limits_of(double seconds, const Job& job) {
  return {.seconds = seconds, .stop = [&job] { return job.stop.load(); }};
}

/// A trial that Python's threads may share.
class LockedTrial {
 public:
  LockedTrial(const Pair& pair, const OpenWorld& world) : trial_(pair, world) {}

  /// For each case its mismatch, or the lapse of the side that skipped it, or nothing if the two agree.
  using Finding = std::variant<std::monostate, Lapse, std::unique_ptr<Artifact>>;

  std::vector<Finding> compare(const Op& op, const std::vector<Held>& inputs, Job& job) {
    const std::scoped_lock lock(mutex_);
    check_comparable(op);
    job.phase = "comparing";
    std::vector<Finding> findings;
    Answers reference;
    Answers candidate;
    in_blocks(op, inputs, job, [&](const Values& block) {
      trial_.reference().run(op, block, reference);
      trial_.candidate().run(op, block, candidate);
      for (std::size_t i = 0; i < block.size(); ++i) {
        findings.push_back(judge({&op, Value(*op.input, block[i]), reply_in(reference, i), reply_in(candidate, i)}));
        if (std::holds_alternative<std::unique_ptr<Artifact>>(findings.back())) ++job.mismatches;
      }
    });
    return findings;
  }

 private:
  void check_comparable(const Op& op) const {
    const Pair& pair = trial_.pair();
    if (pair.can_compare(op)) return;
    const Omission why = !pair.reference->answers(op)   ? Omission::reference_lacks
                         : !pair.candidate->answers(op) ? Omission::candidate_lacks
                                                        : Omission::same_code;
    throw Error(formatted("nothing to compare between {} and {}: for {}, {}", pair.reference->name(),
                          pair.candidate->name(), op.name, describe(why)));
  }

  Finding judge(const AnsweredCase& answered) {
    const Pair& pair = trial_.pair();
    const Verdict verdict = verdict_on(pair.comparison, answered);
    if (verdict == Verdict::same) return {};
    if (verdict == Verdict::skipped) {
      return *(answered.candidate.lapsed(Lapse::Kind::skipped) ? answered.candidate : answered.reference).lapse;
    }
    Replay found{"", pair, trial_.world(), pair.reference_rules(), answered};
    found.cause = trial_.cause_of(answered);
    return std::make_unique<Artifact>(as_artifact(found));
  }

  std::mutex mutex_;
  Trial trial_;
};

void bind_pairs(py::module_& module) {
  py::class_<Comparison>(module, "Comparison")
      .def(py::init([](std::string_view scope, std::vector<std::string> ignored) {
        return Comparison(scope_named(scope), std::move(ignored));
      }));
  py::class_<Pair>(module, "Pair")
      .def(py::init([](const Side& reference, const Side& candidate, const Comparison& comparison, bool try_rules) {
        return Pair{reference.implementation, candidate.implementation, comparison, try_rules};
      }));
  py::class_<LockedTrial>(module, "Trial")
      .def(py::init([](const Pair& pair, const OpenWorld& world) {
        const py::gil_scoped_release release;
        return std::make_unique<LockedTrial>(pair, world);
      }))
      .def("compare", &LockedTrial::compare, WithoutGil());
}

py::object to_list(Vec v) { return py::cast(std::array{v.x, v.y, v.z}); }
py::object to_list(const Sphere& s) { return to_list(s.center) + py::cast(std::array{s.radius}); }
py::object to_list(const Cylinder& c) { return to_list(c.base) + py::cast(std::array{c.radius, c.height}); }

template <class Item>
py::list to_list(const std::vector<Item>& items) {
  py::list all;
  for (const Item& item : items) all.append(to_list(item));
  return all;
}

/// What the report's page draws, as the plain objects that _core.pyi describes.
py::object picture_of(const Artifact& artifact) {
  using namespace py::literals;
  const auto picture = [&] {
    const py::gil_scoped_release release;
    return reports::picture_of(artifact.mismatch, artifact.world, artifact.explanation.traces, artifact.rules);
  }();
  if (!picture) return py::none();
  const py::object object = py::module_::import("types").attr("SimpleNamespace");
  const auto course = [&](const reports::Picture::Course& each) {
    return object("path"_a = to_list(each.path), "spheres"_a = to_list(each.spheres),
                  "parting"_a = each.parting ? to_list(*each.parting) : py::none());
  };
  py::list faces;
  for (const reports::Picture::Face& face : picture->faces) {
    faces.append(object("vertices"_a = to_list(face.vertices), "id"_a = face.id, "is_land"_a = face.is_land,
                        "named_by"_a = py::make_tuple(face.named_by_reference, face.named_by_candidate)));
  }
  return object("space"_a = picture->space, "focus"_a = to_list(std::vector{picture->focus.min, picture->focus.max}),
                "faces"_a = faces, "obstacle_spheres"_a = to_list(picture->obstacle_spheres),
                "obstacle_cylinders"_a = to_list(picture->obstacle_cylinders), "spheres"_a = to_list(picture->spheres),
                "asked"_a = to_list(picture->asked),
                "courses"_a = py::make_tuple(course(picture->reference), course(picture->candidate)));
}

void bind_mismatches(py::module_& module) {
  py::class_<Cause>(module, "Cause")
      .def_property_readonly("nature", [](const Cause& cause) { return name_of(cause.nature); })
      .def_readonly("op", &Cause::op)
      .def_readonly("step", &Cause::step)
      .def_readonly("field", &Cause::field)
      .def_readonly("rule", &Cause::rule)
      .def("describe", [](const Cause& cause) { return describe(cause); });

  const auto lowest = [](const Explanation& explanation) -> py::object {
    const std::optional<LowerCase>& lower = explanation.lowest;
    if (!lower) return py::none();
    return py::make_tuple(lower->op->name, hold(lower->input), lower->differences, lower->looks_like);
  };
  py::class_<Explanation>(module, "Explanation")
      .def_readonly("place", &Explanation::place)
      .def_readonly("looks_like", &Explanation::looks_like)
      .def_readonly("course", &Explanation::course)
      .def("traces", [](const Explanation& each) { return std::pair(each.traces.reference, each.traces.candidate); })
      .def("parting", [](const Explanation& each) { return each.traces.parting(); })
      .def("lowest", lowest);

  const auto differences_of = [](const Artifact& each) {
    return each.mismatch.has_outputs() ? parting_of(each.comparison, each.mismatch).differences
                                       : std::vector<Difference>();
  };
  py::class_<Artifact>(module, "Artifact")
      .def_static(
          "read", [](const std::string& file) { return read_artifact_file(path_from_utf8(file)); }, WithoutGil())
      .def(
          "write",
          [](const Artifact& each, const std::string& file) {
            write_file_atomically(path_from_utf8(file), to_json(each));
          },
          WithoutGil())
      .def_readonly("id", &Artifact::id)
      .def_readonly("reference", &Artifact::reference)
      .def_readonly("candidate", &Artifact::candidate)
      .def_readonly("world", &Artifact::world)
      .def_readonly("cause", &Artifact::cause)
      .def_readonly("explanation", &Artifact::explanation)
      .def_readonly("shrunk_to", &Artifact::shrunk_to)
      .def_readonly("notes", &Artifact::notes)
      .def("input", [](const Artifact& each) { return hold(each.mismatch.input); })
      .def("replies", [](const Artifact& each) { return std::pair(each.mismatch.reference, each.mismatch.candidate); })
      .def("differences", differences_of)
      .def("picture", &picture_of);
}

void bind_replays(py::module_& module) {
  const auto options_of = [](const std::optional<OpenWorld>& world, const std::optional<Side>& reference,
                             const std::optional<Side>& candidate, const std::optional<Comparison>& comparison) {
    return ReplayOptions{.world = world,
                         .reference = reference.value_or(Side()).implementation,
                         .candidate = candidate.value_or(Side()).implementation,
                         .comparison = comparison};
  };
  const auto of_file = [](ReplayOptions options, const std::string& file, const std::string& id) {
    options.file = path_from_utf8(file);
    options.id = id;
    return replay(options);
  };
  py::class_<ReplayOptions>(module, "ReplayOptions").def(py::init(options_of));
  py::class_<Replay>(module, "Replay")
      .def_static("of_file", of_file, WithoutGil())
      .def_static(
          "of_artifact", [](const ReplayOptions& options, const Artifact& each) { return replay(each, options); },
          WithoutGil())
      .def("is_same", [](const Replay& each) { return each.verdict == Verdict::same; })
      .def("artifact", &as_artifact)
      .def("is_skipped", [](const Replay& each) { return each.verdict == Verdict::skipped; })
      .def(
          "shrink",
          [](const Replay& each, double seconds, Job& job) {
            job.phase = "shrinking";
            return shrink(each, limits_of(seconds, job));
          },
          WithoutGil());
}

SweepResult run_sweep(const OpenWorld& world, SweepOptions options, const std::optional<std::string>& out, Job& job) {
  static constexpr std::array<const char*, 3> kPhases{"loading", "comparing", "explaining"};
  std::optional<reports::ReportFolder> folder;
  if (out) folder.emplace(path_from_utf8(*out));
  bool has_begun = false;
  options.stop = [&] { return job.stop.load(); };
  options.progress = [&](const SweepProgress& now) {
    // Not sooner, so that a sweep which cannot start leaves the last report alone.
    if (folder && now.phase != SweepProgress::Phase::loading && !std::exchange(has_begun, true)) folder->clear();
    job.phase = kPhases.at(raw(now.phase));
    job.fraction = now.fraction;
    job.cases = now.cases;
    job.mismatches = now.mismatches;
  };
  SweepResult result = sweep(world, options);
  if (folder) folder->write(result);
  return result;
}

std::vector<std::filesystem::path> paths_of(const std::vector<std::string>& names) {
  std::vector<std::filesystem::path> paths(names.size());
  std::transform(names.begin(), names.end(), paths.begin(), path_from_utf8);
  return paths;
}

/// A cause in a form that can travel to the workers of a cluster.
using CauseFields = std::tuple<std::string, std::string, std::string, std::string, std::string>;

std::vector<CauseFields> known_causes(const std::string& path, const std::optional<std::string>& out) {
  if (out && reports::ReportFolder(path_from_utf8(*out)).would_clear(path_from_utf8(path))) {
    throw Error(path + ": the next report would replace these artifacts: copy them elsewhere, or choose another out");
  }
  std::vector<CauseFields> all;
  for (const Cause& cause : read_known_causes(path_from_utf8(path))) {
    all.emplace_back(cause.op, name_of(cause.nature), cause.step, cause.field, cause.rule);
  }
  return all;
}

void bind_sweeps(py::module_& module) {
  module.def("known_causes", &known_causes, WithoutGil());
  py::class_<SweepOptions>(module, "SweepOptions")
      .def(py::init([](const Pair& pair, const std::string& ops, const std::string& shard, double shrink_seconds,
                       const std::vector<CauseFields>& known) {
        std::vector<Cause> causes;
        causes.reserve(known.size());
        for (const auto& [op, nature, step, field, rule] : known) {
          causes.push_back({op, nature_named(nature).value(), step, field, rule});
        }
        return SweepOptions{.pair = pair,
                            .ops = select_ops(ops),
                            .shard = parse_shard(shard),
                            .known = std::move(causes),
                            .shrink = {.seconds = shrink_seconds}};
      }))
      .def_readwrite("landblocks", &SweepOptions::landblocks)
      .def_readwrite("seed", &SweepOptions::seed)
      .def_readwrite("cases", &SweepOptions::cases)
      .def_readwrite("seconds", &SweepOptions::seconds)
      .def_readwrite("threads", &SweepOptions::threads)
      .def_readwrite("fail_fast", &SweepOptions::fail_fast);
  module.attr("MAX_CASES") = kMaxCases;
  module.attr("MAX_SHARDS") = Shard::kMaxCount;
  module.attr("MAX_THREADS") = SweepOptions::kMaxThreads;
  module.def("sweep", &run_sweep, WithoutGil());

  py::class_<SweepResult>(module, "Report")
      .def_static(
          "read", [](const std::string& folder) { return reports::read_report(path_from_utf8(folder)); }, WithoutGil())
      .def_static(
          "merge", [](const std::vector<std::string>& folders) { return reports::merge_reports(paths_of(folders)); },
          WithoutGil())
      .def_static("check_folder",
                  [](const std::string& folder) { std::ignore = reports::ReportFolder(path_from_utf8(folder)); })
      .def(
          "write",
          [](const SweepResult& result, const std::string& folder) {
            reports::ReportFolder(path_from_utf8(folder)).write(result);
          },
          WithoutGil())
      .def("summary_json", &reports::summary_json)
      .def_readonly("artifacts", &SweepResult::artifacts);
}

/// What `samestep verify --json` prints, and the notes.
std::pair<std::string, std::vector<std::string>> run_verify(const Side& candidate, const OpenWorld& world,
                                                            const std::vector<std::string>& paths,
                                                            const std::string& ops,
                                                            const std::vector<std::string>& skip_tags,
                                                            const Comparison& comparison, Job& job) {
  job.phase = "verifying";
  const auto progress = [&](double fraction, std::uint64_t cases) {
    job.fraction = fraction;
    job.cases = cases;
  };
  VerifyOptions options{
      .paths = paths_of(paths), .ops = ops, .skip_tags = skip_tags, .stop = &job.stop, .progress = progress};
  options.comparison = comparison;
  const Verification verification = verify(*candidate.implementation, world, options);
  JsonWriter out;
  write_verification(out, verification);
  return {out.take(), verification.notes};
}

}  // namespace

void bind_runs(py::module_& module) {
  bind_pairs(module);
  bind_mismatches(module);
  bind_replays(module);
  bind_sweeps(module);
  module.def("verify", &run_verify, WithoutGil());
}

}  // namespace samestep::python
