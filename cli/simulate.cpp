#include <algorithm>

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "harness/artifacts/artifact.hpp"
#include "harness/artifacts/crop.hpp"
#include "harness/cases/case.hpp"
#include "harness/drift/paths.hpp"
#include "harness/script/script.hpp"
#include "harness/script/trajectory.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep::cli {
namespace {

/// A script as one implementation played it.
struct Run {
  std::shared_ptr<const Implementation> implementation;
  Value input;
  Reply reply;

  [[nodiscard]] const Timeline<Pose>& poses() const { return static_cast<const WalkOut*>(reply.output.get())->ticks; }
  [[nodiscard]] std::optional<Rules> rules() const {
    const auto built_in = implementation->built_in();
    return built_in ? std::optional(built_in->rules) : std::nullopt;
  }
};

struct Drift {
  std::vector<std::optional<double>> metres;  ///< For each tick.
  std::size_t ticks = 0;                      ///< Those that the other path spans.
  std::size_t worst_tick = 0;
  std::optional<double> limit;  ///< None where the two must have the same bits.
  bool passes = false;

  [[nodiscard]] double worst() const { return metres[worst_tick].value_or(0); }
};

Run play(const std::shared_ptr<const Implementation>& implementation, const OpenWorld& world, const std::string& script,
         const ScriptOverrides& overrides) {
  const Op& op = op_named("walk");
  const WalkIn walk = read_script(path_from_utf8(script), world, overrides);
  const std::string name = implementation->name();
  if (!implementation->answers(op)) throw Error(name + " does not answer the op walk");
  const Value input(*op.input, &walk);
  Run run{implementation, input, ask(*implementation->start(world), op, input)};
  if (const auto& lapse = run.reply.lapse) {
    throw Error(formatted("{}: {} gave no whole trajectory: {} {}", script, name, lapse->cause, lapse->details));
  }
  if (run.poses().size() != walk.ticks.size() + 1) {
    throw Error(formatted("{}: {} gave {} poses for {} ticks", script, name, run.poses().size(), walk.ticks.size()));
  }
  if (run.poses().front().stance == Stance::lost) throw Error(script + ": the mover has no room where it starts");
  return run;
}

Drift measure(const Run& run, std::span<const PathPoint> other, std::optional<double> limit) {
  Drift drift{.metres = drift_along(path_of(run.poses()), other), .limit = limit};
  drift.ticks = drift.metres.size() - std::ranges::count(drift.metres, std::optional<double>{});
  if (drift.ticks < 2) throw Error("the two paths have no stretch of time in common");
  drift.worst_tick = static_cast<std::size_t>(std::ranges::max_element(drift.metres) - drift.metres.begin());
  drift.passes = limit && drift.worst() <= *limit;
  return drift;
}

std::string describe(const Run& run) {
  const Pose& last = run.poses().back();
  return formatted("{}: {} in {:.3f} s, ending in {} at ({:.3f}, {:.3f}, {:.3f})", run.implementation->name(),
                   counted(run.poses().size() - 1, "tick"), last.time, to_hex(last.cell), last.origin.x, last.origin.y,
                   last.origin.z);
}

std::string describe(const Drift& drift) {
  const std::string verdict = drift.limit
                                  ? formatted("{} the limit of {} m", drift.passes ? "within" : "over", *drift.limit)
                              : drift.passes ? "and every bit is the same"
                                             : "and the bits differ";
  return formatted("max drift {:.4f} m at tick {} of the {} compared, {}", drift.worst(), drift.worst_tick, drift.ticks,
                   verdict);
}

std::string to_json(const Run& run, const std::optional<Drift>& drift) {
  const Pose& last = run.poses().back();
  JsonWriter out(JsonLayout::indented);
  out.begin_object().key("format").string("samestep-simulation").key("version").integer(1);
  out.key("candidate").string(run.implementation->name());
  out.key("ticks").unsigned_integer(run.poses().size() - 1).key("time").f64(last.time);
  out.key("cell").string(to_hex(last.cell));
  out.key("x").f32(last.origin.x).key("y").f32(last.origin.y).key("z").f32(last.origin.z);
  if (drift) {
    out.key("max_drift").f64(drift->worst()).key("max_drift_tick").unsigned_integer(drift->worst_tick);
    out.key("compared_ticks").unsigned_integer(drift->ticks);
    drift->limit ? out.key("within").f64(*drift->limit) : out.key("within").null();
    out.key("passes").boolean(drift->passes);
  }
  return out.end_object().take();
}

/// Any world but the town goes into the file, as far as the walk touches it.
std::string fixture_of(const Run& run, const OpenWorld& world, const std::string& id) {
  const AnsweredCase answered{&op_named("walk"), run.input, run.reply, run.reply};
  if (world.source().info().kind != world::SourceKind::town) {
    const Crop crop = crop_for({run.implementation, run.implementation}, world, answered);
    if (!crop.reproduces) throw Error("no crop of the world gives the same walk, so a fixture would not hold it");
    return fixture_json(answered, crop.world, run.rules().value_or(Rules{}), id);
  }
  Case recorded(*answered.op, run.input.get());
  recorded.id = id;
  if (run.rules() != Rules{}) recorded.rules = run.rules();
  recorded.output = run.reply.output;
  JsonWriter out;
  CaseCodec(world).write(out, recorded);
  return out.take() + '\n';
}

class Simulate : public Command {
 public:
  void declare(Options& options) override {
    options.text("SCRIPT", {}, script_, "a script of player input").required();
    common_.declare_world(options);
    common_.declare_candidate(options);
    options.text("-o,--out,--output", "FILE", output_, "write the trajectory there instead of printing it");
    options.custom(
        "--format", "jsonl|csv", [this](const std::string& text) { format_ = format_named(text); },
        "the form of the trajectory; by default csv for a *.csv file, and else jsonl");
    options.text("--save", "FILE", fixture_, "write the run as a recorded case, for `samestep verify`");
    declare_overrides(options, "--", overrides_, "play");
    common_.reference.clear();
    options.text("--reference", "I", common_.reference, "measure the drift from a run by this implementation");
    declare_overrides(options, "--versus-", versus_, "measure the drift from a run");
    options.text("--recorded", "FILE", recorded_, "measure the drift from a recorded path");
    options
        .custom(
            "--within", "METRES", [this](const std::string& text) { within_ = parse_distance(text); },
            "the most drift that passes")
        .shown_default = formatted("{}", kDefaultDriftLimit);
    common_.declare_json(options);
  }

  Exit run() override {
    check_options();
    const OpenWorld world = open_world();
    const Run run = play(common_.open_candidate(), world, script_, overrides_);
    const std::optional<Drift> drift = drift_of(run, world);
    write_results(run, world, drift ? drift->metres : std::span<const std::optional<double>>{});

    const auto has_no_room = [](const Pose& pose) { return pose.events.has(WalkerEvent::no_room); };
    if (const auto found = std::ranges::find_if(run.poses(), has_no_room); found != run.poses().end()) {
      note(formatted("at {:.3f} s the mover had no room where it was to be put, and stayed where it was", found->time));
    }
    const auto say = output_.empty() ? note : print_line;
    if (common_.json) {
      print_line(to_json(run, drift));
    } else {
      say(describe(run));
      if (drift) say(describe(*drift));
    }
    return !drift || drift->passes ? Exit::same : Exit::mismatch;
  }

 private:
  static TableFormat format_named(const std::string& text) {
    if (lower_case(text) == "csv") return TableFormat::csv;
    if (lower_case(text) == "jsonl") return TableFormat::jsonl;
    throw Error("expected jsonl or csv, found " + in_quotes(text));
  }

  static void declare_overrides(Options& options, const std::string& prefix, ScriptOverrides& overrides,
                                const std::string& verb) {
    options.custom(
        prefix + "frame", "TIME", [&](const std::string& text) { overrides.frame_time = parse_frame_time(text); },
        verb + " with this frame time, such as 1/30, 50ms or 60fps");
    options.texts(prefix + "set", "NAME=VALUE", overrides.settings, verb + " with this setting");
  }

  [[nodiscard]] OpenWorld open_world() const {
    const OpenWorld world = common_.open_world();
    const std::optional<OpenWorld> peopled = with_borrowed_human(world);
    if (peopled) note("This world has no setups, so the walker has the spheres and step heights of the town's human.");
    if (!fixture_.empty() && world.source().info().provenance.game_geometry) {
      note("The saved case will hold geometry that may be the game's own, which you may not redistribute.");
    }
    return peopled.value_or(world);
  }

  [[nodiscard]] bool plays_twice() const {
    return !common_.reference.empty() || versus_.frame_time || !versus_.settings.empty();
  }

  void check_options() const {
    if (plays_twice() && !recorded_.empty())
      throw Error("drift is measured from a second run or from --recorded, not both");
    if (within_ && !plays_twice() && recorded_.empty()) {
      throw Error("--within needs something to drift from: --reference, --versus-frame, --versus-set or --recorded");
    }
    const auto resolved = [](const std::string& file) {
      std::error_code ignored;
      return std::filesystem::weakly_canonical(std::filesystem::absolute(path_from_utf8(file), ignored), ignored);
    };
    for (const std::string* written : {&output_, &fixture_}) {
      for (const std::string* other : {&script_, &recorded_, &common_.world, &fixture_}) {
        if (written == other || written->empty() || other->empty() || resolved(*written).empty()) continue;
        if (resolved(*written) == resolved(*other))
          throw Error(*written + ": it is named twice, and would be overwritten");
      }
    }
  }

  [[nodiscard]] std::optional<Drift> drift_of(const Run& run, const OpenWorld& world) const {
    const double limit = within_.value_or(kDefaultDriftLimit);
    if (!recorded_.empty()) return measure(run, read_path(path_from_utf8(recorded_)), limit);
    if (!plays_twice()) return std::nullopt;
    ScriptOverrides overrides = overrides_;
    if (versus_.frame_time) overrides.frame_time = versus_.frame_time;
    overrides.settings.insert(overrides.settings.end(), versus_.settings.begin(), versus_.settings.end());
    const Run other =
        play(common_.reference.empty() ? run.implementation : common_.open_reference(), world, script_, overrides);

    // Our own traversals, given the same case and rules, are never allowed any drift.
    const bool same_case = same_bits(run.input.type(), run.input.get(), other.input.get());
    if (!same_case || !run.rules() || run.rules() != other.rules()) return measure(run, path_of(other.poses()), limit);
    Drift drift = measure(run, path_of(other.poses()), std::nullopt);
    drift.passes = same_reply(run.reply, other.reply);
    return drift;
  }

  void write_results(const Run& run, const OpenWorld& world, std::span<const std::optional<double>> drift) const {
    const TableFormat format =
        format_.value_or(lower_case(output_).ends_with(".csv") ? TableFormat::csv : TableFormat::jsonl);
    std::vector<AtomicFile> files;
    if (!fixture_.empty()) {
      const std::filesystem::path file = path_from_utf8(fixture_);
      files.emplace_back(file).write(fixture_of(run, world, to_utf8(file.stem())));
    }
    if (!output_.empty()) {
      AtomicFile& file = files.emplace_back(path_from_utf8(output_));
      write_trajectory(run.poses(), drift, format, [&](std::string_view line) { file.write(line); });
    }
    for (AtomicFile& file : files) file.finish();
    for (AtomicFile& file : files) file.commit();
    if (output_.empty() && !common_.json) write_trajectory(run.poses(), drift, format, print);
  }

  Common common_;
  std::string script_;
  std::string output_;
  std::string fixture_;
  std::string recorded_;
  std::optional<TableFormat> format_;
  std::optional<double> within_;
  ScriptOverrides overrides_;
  ScriptOverrides versus_;
};

}  // namespace

std::unique_ptr<Command> make_simulate() { return std::make_unique<Simulate>(); }

}  // namespace samestep::cli
