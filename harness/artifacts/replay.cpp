#include "harness/artifacts/replay.hpp"

#include "harness/artifacts/crop.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/cases/case.hpp"
#include "harness/cases/case_files.hpp"
#include "harness/shrink/edits.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/world_file.hpp"

namespace samestep {
namespace {

/// Gives one reply that a file holds, and skips every other case.
class Stored final : public Implementation {
 public:
  Stored(std::string name, const Op& op, Value input, Reply reply)
      : name_(std::move(name)), player_(op, std::move(input), std::move(reply)) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] bool takes_any_world() const override { return false; }
  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& /*world*/) const override {
    return std::make_unique<Player>(player_);
  }

 private:
  class Player final : public Runner {
   public:
    Player(const Op& op, Value input, Reply reply) : op_(&op), input_(std::move(input)), reply_(std::move(reply)) {}

    void run(const Op& op, const Values& inputs, Answers& answers) override {
      answers = {Values(*op.output, inputs.size())};
      for (std::size_t i = 0; i < inputs.size(); ++i) {
        const bool is_it = &op == op_ && same_bits(*op.input, inputs[i], input_.get());
        if (is_it) op.output->assign(answers.outputs[i], reply_.output.get());
        if (is_it && !reply_.lapse) continue;
        answers.lapses.push_back(is_it ? *reply_.lapse : Lapse{.kind = Lapse::Kind::skipped, .cause = "not stored"});
        answers.lapses.back().index = i;
      }
    }

    std::optional<Trace> trace(const Op& /*op*/, const void* /*in*/, TraceLevel /*level*/) override { return {}; }

   private:
    const Op* op_;
    Value input_;
    Reply reply_;
  };

  std::string name_;
  Player player_;
};

bool is_stored(const std::shared_ptr<const Implementation>& side) {
  return dynamic_cast<const Stored*>(side.get()) != nullptr;
}

/// Runs the case, and explains what comes of it.
Replay run(Pair pair, const OpenWorld& world, const Case& the_case, std::span<const Value> earlier = {}) {
  for (const auto& side : {pair.reference, pair.candidate}) {
    if (!side->answers(*the_case.op)) throw Error(formatted("{} does not answer {}", side->name(), the_case.op->name));
  }
  Trial trial(pair, world);
  const bool ran_both = !is_stored(pair.reference) && !is_stored(pair.candidate);
  const Rules rules = pair.reference->built_in() ? pair.reference_rules() : the_case.rules.value_or(Rules{});
  Replay result{the_case.id, std::move(pair), world, rules, trial.run(*the_case.op, the_case.input, earlier)};
  result.ran_both = ran_both;
  result.verdict = verdict_on(result.pair.comparison, result.answered);
  if (result.verdict == Verdict::mismatch) {
    result.cause = trial.cause_of(result.answered);
    result.explanation = explain(trial, result.answered);
    return result;
  }
  result.explanation.traces = trial.traces(result.answered);
  if (result.explanation.traces.reference.empty()) {
    const Trace own =
        trial.reference().trace(*the_case.op, the_case.input.get(), TraceLevel::detailed).value_or(Trace());
    result.explanation.traces = {own, own};
  }
  return result;
}

/// The side under the rules that a case names, unless it has rules of its own or takes none.
std::shared_ptr<const Implementation> under_rules_of(const Case& the_case,
                                                     const std::shared_ptr<const Implementation>& side) {
  const auto own = side->built_in();
  return the_case.rules && own && own->rules == Rules{} ? side->under(*the_case.rules) : side;
}

Replay replay_case(const CaseText& text, const ReplayOptions& options) {
  const std::optional<Json> embedded = text.json.find("world");
  std::optional<OpenWorld> world = options.world;
  if (!world) world = embedded ? open_in_memory(world::read_world(*embedded), text.place) : open_world("");
  const Json json = text.json.find("case").value_or(text.json);
  std::vector<std::string_view> other_keys{"world"};
  if (json.find("format")) {
    for (const Json member : json.members()) other_keys.push_back(member.key());
  }
  const Case the_case = CaseCodec(*world).read(json, other_keys);
  const Op& op = *the_case.op;

  Pair pair{under_rules_of(the_case, options.reference ? options.reference : built_in("graph")),
            under_rules_of(the_case, options.candidate ? options.candidate : built_in("flat")),
            options.comparison.value_or(Comparison()), options.try_rules};
  std::vector<std::string> notes;
  if (!options.reference && (the_case.output || the_case.refused)) {
    Reply recorded{the_case.output.value_or(Value(*op.output))};
    if (the_case.refused) recorded.lapse = Lapse{0, Lapse::Kind::refused, "refused", *the_case.refused};
    // While graph gives the recorded output it can stand in for it, and has a trace to show.
    if (same_reply(ask(*pair.reference->start(*world), op, the_case.input), recorded)) {
      notes.push_back(formatted("{} gives the recorded output.", pair.reference->name()));
    } else {
      notes.push_back(
          formatted("{} does not give the recorded output{}", pair.reference->name(),
                    embedded || options.world ? "." : ". If it was not recorded in the town, give --world."));
      pair.reference = std::make_shared<Stored>("recorded", op, the_case.input, recorded);
      pair.try_rules = false;
    }
  } else if (runs_same_code(*pair.reference, *pair.candidate, op)) {
    notes.push_back(formatted("Both sides run the same code for {}, so their agreement shows nothing.", op.name));
  }
  Replay result = run(std::move(pair), *world, the_case);
  result.notes = std::move(notes);
  return result;
}

/// Throws unless the file has exactly one case, or one with the id.
void check_choice(const ReplayOptions& options) {
  constexpr std::size_t kMostNames = 100'000;
  std::vector<std::string> ids;
  bool is_found = false;
  visit_cases({options.file}, [&](const CaseText& text) {
    if (!text.json.find("op") && !text.json.find("case")) text.json.fail(R"(this is not a case: it has no "op")");
    const std::string id = id_of(text.json.find("case").value_or(text.json));
    is_found = !options.id.empty() && id == options.id;
    if (ids.size() < kMostNames) ids.push_back(id);
    return options.id.empty() ? ids.size() < 2 : !is_found;
  });
  const std::string name = to_utf8(options.file);
  if (options.id.empty() && ids.size() > 1) {
    throw Error(formatted("{}: it holds several cases: pick one with --id, such as {}, or run them all with verify",
                          name, in_quotes(ids.front())));
  }
  if (options.id.empty() || is_found) return;
  throw Error(formatted("{}: no case has the id {}{}", name, in_quotes(options.id), did_you_mean(options.id, ids)));
}

}  // namespace

Replay replay(const Artifact& artifact, const ReplayOptions& options) {
  const AnsweredCase& stored = artifact.mismatch;
  std::vector<std::string> notes = artifact.notes;
  const auto side = [&](const char* role, std::shared_ptr<const Implementation> chosen, const std::string& name,
                        const Reply& reply) -> std::shared_ptr<const Implementation> {
    if (chosen) return chosen;
    if (!is_outside_name(name)) return built_in(name);
    notes.push_back(
        formatted("The {0} is outside code, which a file never starts, so its stored answer is shown. "
                  "Name it with --{0} to run it.",
                  role));
    return std::make_shared<Stored>(name, *stored.op, stored.input, reply);
  };
  Pair pair{side("reference", options.reference, artifact.reference, stored.reference),
            side("candidate", options.candidate, artifact.candidate, stored.candidate),
            options.comparison.value_or(artifact.comparison)};
  pair.try_rules = options.try_rules || (!artifact.cause.rule.empty() && pair.reference->built_in());

  Case the_case(*stored.op, stored.input.get());
  the_case.id = artifact.id;
  the_case.rules = artifact.rules;
  Replay result = run(std::move(pair), options.world.value_or(artifact.world), the_case, stored.earlier());
  const bool same_reference = same_reply(result.answered.reference, stored.reference);
  const bool same_candidate = same_reply(result.answered.candidate, stored.candidate);
  if (!same_reference) notes.emplace_back("The reference no longer gives the answer that the file stores.");
  if (!stored.earlier().empty() && result.ran_both) {
    notes.emplace_back("The case ran after the earlier ones that showed leaked state.");
  } else if (!same_candidate && result.verdict == Verdict::mismatch) {
    notes.emplace_back("The candidate differs in another way than the file stores.");
  }
  // The file knows more about a side that was not run: its trace, and its answers to the inner calls.
  if (!result.ran_both && same_reference && same_candidate && result.pair.comparison == artifact.comparison) {
    const std::string rule = result.cause.rule;
    result.cause = artifact.cause;
    if (options.try_rules) result.cause.rule = rule;
    result.explanation = artifact.explanation;
  }
  result.notes = std::move(notes);
  return result;
}

Replay replay(const ReplayOptions& options) {
  check_choice(options);
  std::optional<Replay> result;
  visit_cases({options.file}, [&](const CaseText& text) {
    if (!options.id.empty() && id_of(text.json.find("case").value_or(text.json)) != options.id) return true;
    result =
        is_artifact(text.json) ? replay(read_artifact(text.json, text.place), options) : replay_case(text, options);
    return false;
  });
  if (!result) throw Error(to_utf8(options.file) + ": it changed while it was read");
  return std::move(*result);
}

std::string fixture_json(const Replay& replay, const std::string& id) {
  const Crop crop = crop_for(replay.pair, replay.world, replay.answered);
  if (!crop.reproduces)
    throw Error("no crop of the world gives the same outputs, so a fixture would not hold this case");
  return fixture_json(replay.answered, crop.world, replay.rules, id);
}

Artifact shrink(const Replay& replay, const ShrinkLimits& limits) {
  if (replay.verdict != Verdict::mismatch)
    throw Error("the two sides do not differ on this case, so there is nothing to shrink");
  if (!replay.ran_both) {
    const char* role = is_stored(replay.pair.candidate) ? "candidate" : "reference";
    throw Error(formatted(
        "shrinking runs both sides, but the file only stores an answer of the {0}: name it with --{0}", role));
  }
  Trial trial(replay.pair, replay.world);
  return make_artifact(trial, replay.answered, replay.cause, replay.id, limits);
}

bool is_outside_name(std::string_view name) {
  const std::string storage = lower_case(name.substr(0, name.find('@')));
  return storage != "graph" && storage != "flat" && !storage.starts_with("fault:");
}

}  // namespace samestep
