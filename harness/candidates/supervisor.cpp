#include "harness/candidates/supervisor.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <utility>

#include "harness/candidates/given_up.hpp"
#include "harness/explain/cause.hpp"
#include "harness/schema/diff.hpp"
#include "platform/clock.hpp"
#include "platform/console.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

/// One case in this many is asked again, and the last of every batch.
constexpr std::size_t kAskAgainEvery = 64;

/// A search for earlier cases starts a process for each try, so a runner makes few searches for an op, of few tries.
constexpr std::size_t kMostSearches = 3;
constexpr std::size_t kMostTries = 48;
constexpr double kMostSearchSeconds = 15;

/// When to give an op up.
constexpr std::size_t kMostRestartsInARow = 25;
constexpr std::size_t kLeastRestarts = 3;
constexpr double kMostWastedSeconds = 30;

using Inputs = std::vector<const void*>;

/// How an op has fared with one runner.
struct Conduct {
  std::size_t restarts = 0;
  std::size_t restarts_in_a_row = 0;
  double wasted_seconds = 0;
  std::size_t searches = 0;
  bool was_held_against_fresh = false;

  [[nodiscard]] bool is_hopeless() const {
    return restarts_in_a_row >= kMostRestartsInARow ||
           (restarts >= kLeastRestarts && wasted_seconds >= kMostWastedSeconds);
  }
};

Reply reply_of(const Op& op, const Question& question) { return {Value(*op.output, question.output), question.lapse}; }

Lapse lapse_from(const Breakdown& breakdown) {
  const Lapse::Kind kind = breakdown.cause == misdeed::kInterrupted ? Lapse::Kind::skipped : Lapse::Kind::failed;
  return {0, kind, std::string(breakdown.cause), breakdown.details};
}

/// The reply to `input` after `earlier` cases.
Reply ask_last(Port& port, const Op& op, const Inputs& earlier, const void* input) {
  Value output(*op.output);
  std::vector<Question> questions;
  questions.reserve(earlier.size() + 1);
  for (const void* each : earlier) questions.push_back({each, output.get()});
  questions.push_back({input, output.get()});
  const std::optional<Stoppage> stoppage = port.ask(op, questions, true);
  if (stoppage && stoppage->answered < earlier.size()) return {output, Lapse{0, Lapse::Kind::failed, "never reached"}};
  return {output, stoppage ? lapse_from(stoppage->breakdown) : questions.back().lapse};
}

std::string how_they_differ(const Reply& first, const Reply& second) {
  const auto all = differences(first.output.type(), first.output.get(), second.output.get());
  if (!first.has_output() || !second.has_output() || all.empty()) {
    const auto told = [](const Reply& reply) { return reply.lapse ? reply.lapse->cause : "an output"; };
    return formatted("first {}, then {}", told(first), told(second));
  }
  const std::vector<std::string> columns = columns_of(all.front(), "first", "then");
  return formatted("{} was {}, {}", columns[0], columns[1], columns[2]);
}

/// As few of `earlier` as still `show` the trouble. It drops ever smaller runs, the oldest first.
Inputs fewest(Inputs earlier, const std::function<bool(const Inputs&)>& show) {
  const double deadline = steady_seconds() + kMostSearchSeconds;
  std::size_t tries = 0;
  for (std::size_t run = (earlier.size() + 1) / 2; earlier.size() > 1; run = (std::min(run, earlier.size()) + 1) / 2) {
    for (std::size_t start = 0; start < earlier.size() && run < earlier.size();) {
      if (++tries > kMostTries || steady_seconds() > deadline || was_interrupted()) return earlier;
      Inputs rest = earlier;
      rest.erase(rest.begin() + std::ptrdiff_t(start),
                 rest.begin() + std::ptrdiff_t(std::min(start + run, rest.size())));
      if (show(rest)) {
        earlier = std::move(rest);
      } else {
        start += run;
      }
    }
    if (run == 1) break;
  }
  return earlier;
}

class Supervisor final : public Runner {
 public:
  explicit Supervisor(PortSupply supply) : supply_(std::move(supply)), port_(supply_.first()) {}
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor() override {
    if (port_ && !port_->is_broken()) supply_.give_back(std::move(port_));
  }

  void run(const Op& op, const Values& inputs, Answers& answers) override {
    if (!answers.outputs.holds(*op.output)) answers.outputs = Values(*op.output);
    answers.outputs.resize(inputs.size());
    questions_.clear();
    for (std::size_t i = 0; i < inputs.size(); ++i) questions_.push_back({inputs[i], answers.outputs[i]});
    if (ask_all(op) && inputs.size() > 1 && conduct_[&op].searches < kMostSearches) ask_again(op);
    answers.lapses.clear();
    for (std::size_t i = 0; i < inputs.size(); ++i) {
      if (questions_[i].lapse) answers.lapses.emplace_back(std::move(*questions_[i].lapse)).index = i;
    }
  }

  std::optional<Lapse> leak_behind(const Op& op, const Values& inputs, const Answers& answers,
                                   std::size_t index) override {
    const Reply first = reply_in(answers, index);
    if (first.lapsed(Lapse::Kind::failed) || was_interrupted()) return std::nullopt;
    // State that sticks spoils the second reply alike. Only a fresh process shows that, which is too dear for each
    // case.
    const bool is_first = !std::exchange(conduct_[&op].was_held_against_fresh, true);
    const Reply second = is_first ? ask_afresh(op, {}, inputs[index]) : ask_last(port(), op, {}, inputs[index]);
    if (same_reply(first, second) || second.lapsed(Lapse::Kind::skipped)) return std::nullopt;
    Inputs history(inputs.size());
    for (std::size_t i = 0; i < inputs.size(); ++i) history[i] = inputs[i];
    return explain_leak(op, history, index, how_they_differ(first, second));
  }

  std::optional<Trace> trace(const Op& op, const void* in, TraceLevel level) override {
    if (!supply_.can_trace || level != TraceLevel::portable) return std::nullopt;
    return port().trace(op, in);
  }

 private:
  Port& port() {
    if (!port_ || port_->is_broken()) {
      port_.reset();
      port_ = supply_.fresh();
    }
    return *port_;
  }

  /// Whether one process answered them all.
  bool ask_all(const Op& op) {
    Conduct& conduct = conduct_[&op];
    const std::size_t restarts_before = conduct.restarts;
    const std::span<Question> all = questions_;
    for (std::size_t next = 0; next < all.size();) {
      // A single case is asked for a reason, such as shrinking, and is never given up.
      if (all.size() > 1 && conduct.is_hopeless()) return skip_from(next, kGivenUp), false;
      const double start = steady_seconds();
      const std::optional<Stoppage> stoppage = port().ask(op, all.subspan(next), conduct.restarts != 0);
      if (!stoppage || stoppage->answered != 0) conduct.restarts_in_a_row = 0;
      if (!stoppage) break;
      if (stoppage->breakdown.cause == misdeed::kInterrupted) {
        return skip_from(next + stoppage->answered, misdeed::kInterrupted), false;
      }
      if (all.size() == 1) return all[0].lapse = lapse_from(stoppage->breakdown), false;
      next = find_culprit(op, next, *stoppage);
      ++conduct.restarts;
      ++conduct.restarts_in_a_row;
      conduct.wasted_seconds += steady_seconds() - start;
    }
    return conduct.restarts == restarts_before;
  }

  void skip_from(std::size_t first, std::string_view reason) {
    for (Question& question : std::span(questions_).subspan(first)) {
      question.lapse = Lapse{0, Lapse::Kind::skipped, std::string(reason)};
    }
  }

  /// Replies can be lost in a buffer, and a print can follow its reply, so the first case without one need not be the
  /// cause. This asks the suspects one at a time, each twice: the second reply shows that the first left nothing
  /// behind. `start` is where the process that stopped began on this batch. Gives the index to go on from.
  std::size_t find_culprit(const Op& op, std::size_t start, const Stoppage& stoppage) {
    const std::size_t first = start + stoppage.answered;
    const std::size_t end = start + stoppage.asked;
    Value spare(*op.output);
    for (std::size_t i = first > start ? first - 1 : first; i < end; ++i) {
      std::array<Question, 2> twice{{{questions_[i].input, questions_[i].output}, {questions_[i].input, spare.get()}}};
      const std::optional<Stoppage> again = port().ask(op, twice, true);
      questions_[i].lapse = again ? lapse_from(again->breakdown) : std::move(twice[0].lapse);
      if (!again) continue;
      if (again->breakdown.cause == misdeed::kInterrupted) return i + 1;
      return blame_earlier_cases(op, start, i, stoppage.breakdown.cause), i + 1;
    }
    // Many harmless cases together can pass these limits, where each alone does not.
    const std::string_view cause = stoppage.breakdown.cause;
    const bool was_one_of_many = conduct_[&op].restarts == 0 && port().runs_batches() && end - first > 1;
    if (cause == misdeed::kFlooded || (cause == misdeed::kTimedOut && was_one_of_many)) return end;
    Lapse& lapse = questions_[first].lapse.emplace(lapse_from(stoppage.breakdown));
    lapse.details = formatted("{}, and not again in a fresh process: {}",
                              was_one_of_many ? "in a batch that starts with this case" : "once", lapse.details);
    blame_earlier_cases(op, start, first, cause);
    return end;
  }

  /// Notes the earlier cases of the batch that the failure of case `index` needs, if any. Not for a hang, since every
  /// try would be one, nor for stray output, which a try misses if it comes a moment after the reply.
  void blame_earlier_cases(const Op& op, std::size_t start, std::size_t index, std::string_view cause) {
    if (cause == misdeed::kTimedOut || cause == misdeed::kStrayOutput) return;
    if (index == start || conduct_[&op].restarts >= kMostSearches) return;
    const auto fails = [&](const Inputs& earlier) {
      const Reply reply = ask_afresh(op, earlier, questions_[index].input);
      return reply.lapse && reply.lapse->cause == cause;
    };
    const Inputs earlier = inputs_between(start, index);
    if (!fails({}) && fails(earlier)) keep_earlier(op, fewest(earlier, fails), *questions_[index].lapse);
  }

  void ask_again(const Op& op) {
    std::vector<std::size_t> sample;
    for (std::size_t end = questions_.size(); end > 0; end -= std::min(end, kAskAgainEvery)) sample.push_back(end - 1);
    // The last case would follow only itself, so it goes to the back.
    std::rotate(sample.begin(), sample.begin() + 1, sample.end());
    if (!second_outputs_.holds(*op.output)) second_outputs_ = Values(*op.output);
    second_outputs_.resize(sample.size());
    std::vector<Question> again(sample.size());
    for (std::size_t i = 0; i < sample.size(); ++i) again[i] = {questions_[sample[i]].input, second_outputs_[i]};
    const std::optional<Stoppage> stoppage = port().ask(op, again, conduct_[&op].restarts != 0);

    Inputs history = inputs_between(0, questions_.size());
    for (std::size_t i = 0; i < (stoppage ? stoppage->answered : sample.size()); ++i) {
      const Reply first = reply_of(op, questions_[sample[i]]);
      const Reply second = reply_of(op, again[i]);
      if (!same_reply(first, second)) {
        questions_[sample[i]].lapse = explain_leak(op, history, sample[i], how_they_differ(first, second));
        return;
      }
      history.push_back(again[i].input);
    }
    if (!stoppage || stoppage->breakdown.cause == misdeed::kInterrupted) return;
    // What came before the first of these replies followed the last case of the batch.
    const bool followed_batch = stoppage->answered == 0 && stoppage->breakdown.cause == misdeed::kStrayOutput;
    questions_[followed_batch ? questions_.size() - 1 : sample[stoppage->answered]].lapse =
        lapse_from(stoppage->breakdown);
  }

  /// `history` is what the process was asked of this batch before its second reply, and has the case at `index`.
  Lapse explain_leak(const Op& op, const Inputs& history, std::size_t index, const std::string& difference) {
    Lapse lapse{index, Lapse::Kind::failed, std::string(misdeed::kLeaks), "asked twice, " + difference};
    if (conduct_[&op].searches++ >= kMostSearches) return lapse;
    const Reply alone = ask_afresh(op, {}, history[index]);
    const auto differs = [&](const Inputs& earlier) {
      return !same_reply(alone, ask_afresh(op, earlier, history[index]));
    };
    if (differs({})) {
      lapse.details += "; two fresh processes differ too, so it reads the clock, chance or memory that it never set";
      return lapse;
    }
    for (const Inputs& earlier : {Inputs(history.begin(), history.begin() + std::ptrdiff_t(index)), history}) {
      if (earlier.empty() || !differs(earlier)) continue;
      keep_earlier(op, fewest(earlier, differs), lapse);
      return lapse;
    }
    lapse.details += "; the cause lies before this batch, perhaps in another op";
    return lapse;
  }

  [[nodiscard]] Reply ask_afresh(const Op& op, const Inputs& earlier, const void* input) const {
    return ask_last(*supply_.fresh(), op, earlier, input);
  }

  [[nodiscard]] Inputs inputs_between(std::size_t first, std::size_t end) const {
    Inputs inputs(end - first);
    for (std::size_t i = first; i < end; ++i) inputs[i - first] = questions_[i].input;
    return inputs;
  }

  static void keep_earlier(const Op& op, const Inputs& earlier, Lapse& lapse) {
    for (const void* input : earlier) lapse.earlier.emplace_back(*op.input, input);
  }

  PortSupply supply_;
  std::unique_ptr<Port> port_;
  std::vector<Question> questions_;
  Values second_outputs_;
  std::map<const Op*, Conduct> conduct_;
};

}  // namespace

std::unique_ptr<Runner> supervise(PortSupply supply) { return std::make_unique<Supervisor>(std::move(supply)); }

}  // namespace samestep
