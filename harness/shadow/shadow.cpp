#include "harness/shadow/shadow.hpp"

#include "harness/artifacts/artifact.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

using ImplementationPtr = std::shared_ptr<const Implementation>;

constexpr Side other(Side side) { return side == Side::reference ? Side::candidate : Side::reference; }

ImplementationPtr& side_of(Pair& pair, Side side) { return side == Side::reference ? pair.reference : pair.candidate; }

/// Makes the exception that is being handled the answer to each of `count` cases.
void fail_all(const Op& op, std::size_t count, Answers& answers) {
  std::string details = "an exception that is not a std::exception";
  try {
    throw;
  } catch (const std::exception& error) {
    details = error.what();
  } catch (...) {  // NOLINT(bugprone-empty-catch): it has no text to give.
  }
  answers = {Values(*op.output, count)};
  for (std::size_t i = 0; i < count; ++i) answers.lapses.push_back({i, Lapse::Kind::failed, "threw", details});
}

/// Gives a lapse where an implementation throws, so that even then an artifact can be made.
class Guarded final : public Implementation {
 public:
  explicit Guarded(ImplementationPtr inner) : inner_(std::move(inner)) {}

  [[nodiscard]] std::string name() const override { return inner_->name(); }
  [[nodiscard]] std::optional<BuiltIn> built_in() const override { return inner_->built_in(); }
  [[nodiscard]] bool answers(const Op& op) const override { return inner_->answers(op); }
  [[nodiscard]] bool takes_any_world() const override { return inner_->takes_any_world(); }
  [[nodiscard]] ImplementationPtr under(Rules rules) const override { return inner_->under(rules); }

  [[nodiscard]] std::unique_ptr<Runner> start(const OpenWorld& world) const override {
    return std::make_unique<GuardedRunner>(inner_, world);
  }

 private:
  class GuardedRunner final : public Runner {
   public:
    GuardedRunner(ImplementationPtr inner, OpenWorld world) : inner_(std::move(inner)), world_(std::move(world)) {}

    void run(const Op& op, const Values& inputs, Answers& answers) override {
      try {
        started().run(op, inputs, answers);
      } catch (...) {
        fail_all(op, inputs.size(), answers);
      }
    }

    std::optional<Trace> trace(const Op& op, const void* in, TraceLevel level) override {
      try {
        return started().trace(op, in, level);
      } catch (...) {
        return std::nullopt;
      }
    }

   private:
    Runner& started() {
      if (!runner_) runner_ = inner_->start(world_);
      return *runner_;
    }

    ImplementationPtr inner_;
    OpenWorld world_;
    std::unique_ptr<Runner> runner_;
  };

  ImplementationPtr inner_;
};

}  // namespace

Shadow::Shadow(Pair pair, OpenWorld world, ShadowOptions options, Runners runners)
    : pair_(std::move(pair)), world_(std::move(world)), options_(std::move(options)), runners_(std::move(runners)) {}

void Shadow::answer(const Op& op, const void* in, void* out) {
  const bool is_sample = !in_sample_ && options_.every != 0 && (counts_.queries + 1) % options_.every == 0;
  if (!in_sample_) ++counts_.queries;

  Exchanges& exchanges = exchanges_[&op];
  Exchange& own = exchanges[raw(options_.authority)];
  ask_side(options_.authority, op, in, own);
  const std::vector<Lapse> lapses = own.answers.lapses;
  if (lapses.empty()) op.output->assign(out, own.answers.outputs[0]);

  if (is_sample) {
    in_sample_ = true;
    try {
      sample(op, in, exchanges);
    } catch (...) {
      ++counts_.lost_artifacts;
    }
    in_sample_ = false;
  }
  if (lapses.empty()) return;
  const Lapse& lapse = lapses.front();
  if (lapse.kind == Lapse::Kind::refused) throw Refusal(lapse.details);
  throw Error(
      formatted("no answer to {}: {}{}{}", op.name, lapse.cause, lapse.details.empty() ? "" : ": ", lapse.details));
}

void Shadow::ask_side(Side side, const Op& op, const void* in, Exchange& exchange) {
  std::unique_ptr<Runner>& runner = runners_[raw(side)];
  std::exception_ptr& failed_start = failed_starts_[raw(side)];
  if (!runner && !failed_start) {  // Loading a world is too slow to be tried again for every sample.
    try {
      runner = side_of(pair_, side)->start(world_);
    } catch (...) {
      failed_start = std::current_exception();
    }
  }
  if (failed_start) std::rethrow_exception(failed_start);
  if (exchange.input.size() == 0) exchange.input = Values(*op.input, 1);
  op.input->assign(exchange.input[0], in);
  runner->run(op, exchange.input, exchange.answers);
}

void Shadow::sample(const Op& op, const void* in, Exchanges& exchanges) {
  ++counts_.samples;
  const Side side = other(options_.authority);
  Exchange& shadow = exchanges[raw(side)];
  try {
    if (!side_of(pair_, side)->answers(op)) {
      ++counts_.skipped;
      return;
    }
    ask_side(side, op, in, shadow);
  } catch (...) {
    fail_all(op, 1, shadow.answers);
  }

  auto& [reference, candidate] = exchanges;
  if (reference.answers.lapses.empty() && candidate.answers.lapses.empty()) {
    for (Exchange& exchange : exchanges) {
      exchange.words.clear();
      op.encode(exchange.answers.outputs[0], exchange.words);
    }
    if (reference.words == candidate.words) {
      ++counts_.matches;
      return;
    }
  }

  const AnsweredCase answered{&op, Value(*op.input, in), reply_in(reference.answers, 0),
                              reply_in(candidate.answers, 0)};
  const Verdict verdict = verdict_on(pair_.comparison, answered);
  if (verdict != Verdict::mismatch) {
    ++(verdict == Verdict::same ? counts_.matches : counts_.skipped);
    return;
  }
  const Reply& reply = side == Side::reference ? answered.reference : answered.candidate;
  ++(reply.lapsed(Lapse::Kind::failed) ? counts_.faults : counts_.mismatches);
  if (options_.sink && counts_.artifacts + counts_.lost_artifacts < options_.most_artifacts) report(answered);
}

void Shadow::report(const AnsweredCase& finding) {
  Pair guarded = pair_;
  ImplementationPtr& shadowed = side_of(guarded, other(options_.authority));
  shadowed = std::make_shared<Guarded>(shadowed);
  Trial trial(guarded, world_);
  const Cause cause = trial.cause_of(finding);
  // Shrinking takes seconds, and its limit of time would make the bytes depend on the machine.
  Artifact artifact = make_artifact(trial, finding, cause, formatted("shadow-{:08}", counts_.samples), {.seconds = 0});
  artifact.notes.push_back(formatted("Found in shadow mode, at query {}, while {} was authoritative.", counts_.queries,
                                     side_of(pair_, options_.authority)->name()));
  options_.sink({artifact.id, formatted("{}: {}", cause.op, describe(cause)), to_json(artifact)});
  ++counts_.artifacts;
}

}  // namespace samestep
