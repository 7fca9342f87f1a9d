#include "harness/sweep/worker.hpp"

#include <xxhash.h>

#include <algorithm>

#include "world/world_file.hpp"

namespace samestep {
namespace {

constexpr std::size_t kMaxReasonLength = 200;

template <class Items>
std::uint64_t hash_of(const Items& items, std::uint64_t seed) {
  return XXH3_64bits_withSeed(items.data(), items.size() * sizeof(items[0]), seed);
}

/// Goes through the lapses of a batch along with its cases.
class LapseCursor {
 public:
  explicit LapseCursor(const Answers& answers) : left_(answers.lapses) {}

  /// Null if the case has none. It must be asked for each case in turn.
  const Lapse* take(std::size_t index) {
    if (left_.empty() || left_.front().index != index) return nullptr;
    const Lapse* lapse = &left_.front();
    left_ = left_.subspan(1);
    return lapse;
  }

 private:
  std::span<const Lapse> left_;
};

bool has_output(const Lapse* lapse) { return lapse == nullptr || lapse->kind == Lapse::Kind::incomplete; }

/// Outcomes are static strings, so their addresses tell them apart without a look at the text.
class OutcomeCounts {
 public:
  void add(std::string_view outcome) {
    for (auto& [name, count] : counts_) {
      if (name.data() != outcome.data() || name.size() != outcome.size()) continue;
      ++count;
      return;
    }
    counts_.emplace_back(outcome, 1);
  }

  [[nodiscard]] std::map<std::string, std::uint64_t> by_name() const {
    std::map<std::string, std::uint64_t> counts;
    for (const auto& [name, count] : counts_) {
      if (!name.empty()) counts[std::string(name)] += count;
    }
    return counts;
  }

 private:
  std::vector<std::pair<std::string_view, std::uint64_t>> counts_;
};

std::string_view outcome_of(const Op& op, const void* in, const void* out, const Lapse* lapse) {
  if (lapse != nullptr) return lapse->kind == Lapse::Kind::refused ? "refused" : "";
  return op.outcome == nullptr ? "" : op.outcome(in, out);
}

}  // namespace

Worker::Worker(const Pair& pair, const OpenWorld& world, const std::vector<LandblockId>& landblocks, std::uint64_t seed)
    : trial_(pair, world), generator_(world, landblocks), seed_(seed) {}

std::optional<BlockReport> Worker::run(const Block& block, const std::atomic<bool>& abandon) {
  const Op& op = *block.op;
  Buffers& buffers =
      buffers_.try_emplace(&op, Buffers{Values(*op.input), {Values(*op.output)}, {Values(*op.output)}}).first->second;
  generator_.make_block(op, seed_, block.number, block.count, buffers.inputs);
  trial_.reference().run(op, buffers.inputs, buffers.reference);
  trial_.candidate().run(op, buffers.inputs, buffers.candidate);
  // Either side may have loaded a library that changed it.
  check_float_environment();

  BlockReport report{.tally = {.op = &op}};
  OutcomeCounts outcomes;
  LapseCursor reference_lapses(buffers.reference);
  LapseCursor candidate_lapses(buffers.candidate);
  candidate_words_.clear();
  for (std::size_t i = 0; i < buffers.inputs.size(); ++i) {
    const Lapse* reference_lapse = reference_lapses.take(i);
    const Lapse* candidate_lapse = candidate_lapses.take(i);
    const auto start = std::ssize(candidate_words_);
    if (has_output(candidate_lapse)) op.encode(buffers.candidate.outputs[i], candidate_words_);
    if (candidate_lapse != nullptr) candidate_words_.push_back(~static_cast<std::uint32_t>(candidate_lapse->kind));
    reference_words_.clear();
    if (reference_lapse == nullptr) op.encode(buffers.reference.outputs[i], reference_words_);

    const std::uint64_t skipped_before = report.tally.skipped;
    if (reference_lapse != nullptr || candidate_lapse != nullptr ||
        !std::equal(reference_words_.begin(), reference_words_.end(), candidate_words_.begin() + start,
                    candidate_words_.end())) {
      if (abandon) return std::nullopt;
      judge(block, buffers, i, report);
    }
    if (report.tally.skipped != skipped_before) continue;
    outcomes.add(outcome_of(op, buffers.inputs[i], buffers.reference.outputs[i], reference_lapse));
  }
  report.tally.cases = buffers.inputs.size() - report.tally.skipped;
  report.tally.outcomes = outcomes.by_name();
  report.tally.digest = hash_of(candidate_words_, hash_of(op.name, block.number));
  return report;
}

void Worker::judge(const Block& block, const Buffers& buffers, std::size_t index, BlockReport& report) {
  const Op& op = *block.op;
  AnsweredCase answered{&op, Value(*op.input, buffers.inputs[index]), reply_in(buffers.reference, index),
                        reply_in(buffers.candidate, index)};
  const Verdict verdict = verdict_on(trial_.pair().comparison, answered);
  if (verdict == Verdict::skipped) {
    const Reply& skipper = answered.candidate.lapsed(Lapse::Kind::skipped) ? answered.candidate : answered.reference;
    ++report.tally.skipped;
    ++report.tally.skip_reasons[skipper.lapse->cause.substr(0, kMaxReasonLength)];
  }
  if (verdict != Verdict::mismatch) return;
  if (const Pair& pair = trial_.pair(); pair.gauge != nullptr) {
    if (report.gaps.emplace_back(pair.gauge(pair.comparison, answered)).decision == Decision::same) return;
  }

  ++report.tally.mismatches;
  if (auto leak = trial_.candidate().leak_behind(op, buffers.inputs, buffers.candidate, index)) {
    answered.candidate.lapse = std::move(leak);
  } else if (auto its_leak = trial_.reference().leak_behind(op, buffers.inputs, buffers.reference, index)) {
    answered.reference.lapse = std::move(its_leak);
  }
  const Example example{block.first_case + index, trial_.cause_of(answered)};
  Group& group = report.groups[example.cause];
  if (++group.count > Group::kExamples) return;
  group.first_cases.push_back(example.number);
  report.examples.emplace(example, std::move(answered));
}

std::uint64_t digest_of(const world::Source& source) {
  std::uint64_t digest = 0;
  if (const world::World* whole = source.whole()) {
    JsonWriter out(JsonLayout::one_line, [&](std::string_view piece) { digest = hash_of(piece, digest); });
    world::write_world(out, *whole);
    return digest;
  }
  digest = hash_of(source.landblock_ids(), digest);
  digest = hash_of(source.shape_ids(), digest);
  digest = hash_of(source.setup_ids(), digest);
  return hash_of(source.environment_ids(), digest);
}

}  // namespace samestep
