#include "harness/cases/verify.hpp"

#include <xxhash.h>

#include <algorithm>
#include <set>

#include "harness/artifacts/members.hpp"
#include "harness/candidates/built_in.hpp"
#include "harness/candidates/lapses.hpp"
#include "harness/cases/recorded_traces.hpp"
#include "harness/explain/cause.hpp"
#include "platform/clock.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"
#include "world/world_file.hpp"

namespace samestep {
namespace {

constexpr std::size_t kBatchSize = 256;
constexpr int kMostSecondOpinions = 20;

/// The names of the chosen ops, "trace" among them. Empty is all.
std::set<std::string_view> chosen_ops(std::string_view names) {
  std::set<std::string_view> chosen;
  while (!names.empty()) {
    const std::size_t end = std::min(names.find(','), names.size());
    const std::string name = lower_case(names.substr(0, end));
    names.remove_prefix(std::min(end + 1, names.size()));
    if (name == "all") return {};
    if (name == kTraceOp || name == "traces") {
      chosen.insert(kTraceOp);
    } else {
      for (const Op* op : select_ops(name)) chosen.insert(op->name);
    }
  }
  return chosen;
}

std::uint64_t hash_of(std::string_view text, std::uint64_t seed = 0) {
  return XXH3_64bits_withSeed(text.data(), text.size(), seed);
}

/// The candidate in one world. Files are mostly grouped by their rules, so one runner at a time will do.
class Venue {
 public:
  Venue(const Implementation& candidate, const OpenWorld& world) : codec(world), candidate_(candidate), world_(world) {}

  /// Null if the candidate has no such rules.
  Runner* runner(std::optional<Rules> rules) {
    const std::string name = rules ? to_text(*rules) : "";
    if (runner_ && name == rules_name_) return runner_.get();
    std::shared_ptr<const Implementation> variant = rules ? candidate_.under(*rules) : nullptr;
    if (!variant && rules && rules->bits != 0) return nullptr;
    runner_.reset();
    variant_ = std::move(variant);
    runner_ = (variant_ ? *variant_ : candidate_).start(world_);
    rules_name_ = name;
    return runner_.get();
  }

  CaseCodec codec;

 private:
  const Implementation& candidate_;
  OpenWorld world_;
  std::shared_ptr<const Implementation> variant_;
  std::unique_ptr<Runner> runner_;
  std::string rules_name_;
};

class Verifier {
 public:
  Verifier(const Implementation& candidate, const OpenWorld& world, const VerifyOptions& options)
      : candidate_(candidate),
        world_(world),
        options_(options),
        chosen_(chosen_ops(options.ops)),
        venue_(candidate, world) {}

  Verification run() {
    const double start = steady_seconds();
    const std::vector<CaseFile> files = find_case_files(options_.paths);
    for (const CaseFile& file : files) {
      std::error_code size_unknown;
      const std::uintmax_t size = std::filesystem::file_size(file.path, size_unknown);
      if (!size_unknown) total_bytes_ += static_cast<double>(size);
    }
    for (const CaseFile& file : files) {
      if (goes_on()) visit_cases(file, [&](const CaseText& text) { return take(text, file), goes_on(); });
    }
    run_batch(venue_);
    if (!traces_.empty() && goes_on()) run_traces(files);
    for (const std::string& tag : options_.skip_tags) {
      if (!tags_met_.contains(tag) && goes_on()) result_.notes.push_back("no case has the tag " + in_quotes(tag));
    }
    result_.seconds = steady_seconds() - start;
    return std::move(result_);
  }

 private:
  struct Pending {
    std::string place;
    Case recorded;
  };

  bool goes_on() {
    if (options_.stop != nullptr && *options_.stop) result_.interrupted = true;
    return !result_.interrupted;
  }

  bool is_left_out(Json json, std::string_view op) {
    const std::optional<Json> tags = json.find("tags");
    bool is_tagged = false;
    for (const std::string& tag : options_.skip_tags) {
      if (!tags || !has_tag(tags->string(), tag)) continue;
      tags_met_.insert(tag);
      is_tagged = true;
    }
    return is_tagged || (!chosen_.empty() && !chosen_.contains(op));
  }

  void take(const CaseText& text, const CaseFile& file) {
    bytes_read_ += static_cast<double>(text.bytes);
    const Json json = text.json.find("case").value_or(text.json);
    if (!json.find("op")) json.fail(R"(this is not a case: it has no "op")");
    const std::string_view op = json["op"].string() == kTraceOp ? kTraceOp : op_of(json).name;
    if (is_left_out(json, op)) {
      ++result_.left_out;
    } else if (op == kTraceOp) {
      traces_.push_back(read_recorded_trace(text, file.path));
    } else if (const std::optional<Json> world = text.json.find("world")) {
      run_batch(venue_);
      Venue own(candidate_, OpenWorld(world::source_of(world::read_world(*world), {.name = text.place})));
      add(json, text.place, own);
      run_batch(own);
    } else {
      add(json, text.place, venue_);
    }
  }

  void add(Json json, const std::string& place, Venue& venue) {
    // A file that states its format, as an artifact does, has more to say than the case.
    std::vector<std::string_view> other_keys{"world"};
    if (json.find("format")) {
      for (const Json member : json.members()) other_keys.push_back(member.key());
    }
    Case recorded = venue.codec.read(json, other_keys);
    if (!recorded.output && !recorded.refused) json.fail(R"(the case has no "out" to compare with)");
    if (!batch_.empty()) {
      const Case& first = batch_.front().recorded;
      if (batch_.size() == kBatchSize || first.op != recorded.op || first.rules != recorded.rules) run_batch(venue);
    }
    batch_.push_back({place, std::move(recorded)});
  }

  /// Null if the candidate cannot answer the case, which is then counted `count` times as skipped.
  Runner* runner_for(const Case& recorded, Venue& venue, std::size_t count) {
    const bool answers = candidate_.answers(*recorded.op);
    if (Runner* runner = answers ? venue.runner(recorded.rules) : nullptr) return runner;
    result_.skipped[answers ? "it takes no rules"
                            : formatted("it does not answer their ops ({})", name_of(recorded.op->layer))] += count;
    return nullptr;
  }

  void run_batch(Venue& venue) {
    const std::vector<Pending> batch = std::exchange(batch_, {});
    Runner* runner = batch.empty() ? nullptr : runner_for(batch.front().recorded, venue, batch.size());
    if (runner == nullptr) return;
    const Op& op = *batch.front().recorded.op;
    Values inputs(*op.input, batch.size());
    for (std::size_t i = 0; i < batch.size(); ++i) op.input->assign(inputs[i], batch[i].recorded.input.get());
    Answers answers;
    runner->run(op, inputs, answers);
    for (std::size_t i = 0; i < batch.size(); ++i) {
      const std::size_t kept = result_.first_mismatches.size();
      const std::uint64_t mismatches = result_.mismatches;
      judge(batch[i], answers.outputs[i], lapse_of(answers, i));
      if (result_.mismatches != mismatches && &venue == &venue_) doubt_world(batch[i].recorded);
      if (result_.first_mismatches.size() == kept) continue;
      if (const auto leak = runner->leak_behind(op, inputs, answers, i))
        result_.first_mismatches.back().problem = to_text(*leak);
    }
    if (options_.progress) options_.progress(std::min(bytes_read_ / std::max(total_bytes_, 1.0), 1.0), result_.cases);
  }

  /// Cases do not name their world. If our own code misses a recorded output too, this may be the wrong one.
  void doubt_world(const Case& recorded) {
    const Op& op = *recorded.op;
    if (op.reads == Reads::nothing || !recorded.output || second_opinions_left_ == 0) return;
    --second_opinions_left_;
    const auto own = built_in(world_.is_package_alone() ? "flat" : "graph")->under(recorded.rules.value_or(Rules{}));
    const Reply reply = ask(*own->start(world_), op, recorded.input);
    if (reply.has_output() && compare(op, recorded.output->get(), reply.output.get()).empty()) return;
    second_opinions_left_ = 0;
    result_.notes.push_back(formatted(
        "In {}, {} does not give the recorded outputs. If they were recorded in another world, give it as --world.",
        world_.source().info().name, own->name()));
  }

  [[nodiscard]] bool lacks_nothing_compared(const Op& op, const Lapse& lapse) const {
    const auto is_compared = [&](const std::string& field) { return options_.comparison.compares(op, field); };
    return lapse.kind == Lapse::Kind::incomplete &&
           std::none_of(lapse.missing.begin(), lapse.missing.end(), is_compared);
  }

  [[nodiscard]] std::vector<Difference> compare(const Op& op, const void* recorded, const void* output) const {
    const Comparison& comparison = options_.comparison;
    if (comparison.compares_everything()) return differences(*op.output, recorded, output);
    return differences(*op.output, comparison.compared_part(op, recorded).get(),
                       comparison.compared_part(op, output).get());
  }

  void judge(const Pending& pending, const void* output, const Lapse* lapse) {
    const Case& recorded = pending.recorded;
    const Op& op = *recorded.op;
    if (lapse != nullptr && lapse->kind == Lapse::Kind::skipped) {
      ++result_.skipped[lapse->cause];
      return;
    }
    RecordedMismatch found{pending.place, recorded.id, std::string(op.name)};
    Words words;
    if (lapse != nullptr && !lacks_nothing_compared(op, *lapse)) {
      if (lapse->kind != Lapse::Kind::refused || !recorded.refused) found.problem = to_text(*lapse);
    } else {
      op.encode(output, words);
      if (recorded.refused) found.problem = "answered a case that was recorded as refused: " + *recorded.refused;
      if (recorded.output) found.differences = compare(op, recorded.output->get(), output);
    }
    std::string_view outcome = recorded.refused ? "refused" : "";
    if (recorded.output && op.outcome != nullptr) outcome = op.outcome(recorded.input.get(), recorded.output->get());
    const std::uint64_t seed = hash_of(recorded.id, hash_of(op.name));
    count(std::move(found), outcome, XXH3_64bits_withSeed(words.data(), words.size() * sizeof(words[0]), seed));
  }

  void run_traces(const std::vector<CaseFile>& files) {
    const std::map<std::string, Case> cases = find_traced_cases(traces_, files, venue_.codec);
    for (const RecordedTrace& recorded : traces_) {
      const Case& traced = cases.at(recorded.case_id);
      Runner* runner = goes_on() ? runner_for(traced, venue_, 1) : nullptr;
      if (runner == nullptr) continue;
      const std::optional<Trace> calls = runner->trace(*traced.op, traced.input.get(), TraceLevel::portable);
      if (!calls) {
        ++result_.skipped["it takes no traces"];
        continue;
      }
      RecordedMismatch found{recorded.place, recorded.id, std::string(kTraceOp)};
      if (auto difference = first_different_call(recorded.calls, *calls)) found.differences = {std::move(*difference)};
      // Without the floats, whose NaNs differ between processors.
      std::uint64_t hash = hash_of(recorded.id);
      for (const TraceLine& call : *calls) hash = hash_of(call.name + call.subject + to_hex(call.cell), hash);
      count(std::move(found), {}, hash);
    }
  }

  void count(RecordedMismatch found, std::string_view outcome, std::uint64_t hash) {
    auto op = std::find_if(result_.ops.begin(), result_.ops.end(),
                           [&](const VerifiedOp& known) { return known.name == found.op; });
    if (op == result_.ops.end()) op = result_.ops.insert(op, {found.op});
    ++op->cases;
    ++result_.cases;
    if (!outcome.empty()) ++op->outcomes[std::string(outcome)];
    result_.digest += hash;
    if (found.problem.empty() && found.differences.empty()) return;
    ++op->mismatches;
    if (++result_.mismatches <= options_.most_mismatches_kept) result_.first_mismatches.push_back(std::move(found));
  }

  const Implementation& candidate_;
  const OpenWorld& world_;
  const VerifyOptions& options_;
  std::set<std::string_view> chosen_;
  Venue venue_;
  std::vector<Pending> batch_;
  std::vector<RecordedTrace> traces_;
  std::set<std::string> tags_met_;
  double total_bytes_ = 0;
  double bytes_read_ = 0;
  int second_opinions_left_ = kMostSecondOpinions;
  Verification result_;
};

}  // namespace

Verification verify(const Implementation& candidate, const OpenWorld& world, const VerifyOptions& options) {
  return Verifier(candidate, world, options).run();
}

void write_verification(JsonWriter& out, const Verification& verification) {
  out.begin_object().key("format").string("samestep-verification").key("version").integer(1);
  out.key("cases").unsigned_integer(verification.cases).key("mismatches").unsigned_integer(verification.mismatches);
  out.key("seconds").f64(verification.seconds).key("digest").string(formatted("{:016x}", verification.digest));
  out.key("interrupted").boolean(verification.interrupted).key("left_out").unsigned_integer(verification.left_out);
  write_counts(out.key("skipped"), verification.skipped);
  out.key("ops").begin_object();
  for (const VerifiedOp& op : verification.ops) {
    out.key(op.name).begin_object(JsonLayout::one_line);
    out.key("cases").unsigned_integer(op.cases).key("mismatches").unsigned_integer(op.mismatches);
    write_counts(out.key("outcomes"), op.outcomes);
    out.end_object();
  }
  out.end_object().key("first_mismatches").begin_array();
  for (const RecordedMismatch& mismatch : verification.first_mismatches) {
    out.begin_object().key("place").string(mismatch.place).key("id").string(mismatch.id).key("op").string(mismatch.op);
    if (!mismatch.problem.empty()) out.key("problem").string(mismatch.problem);
    out.key("differences").begin_array();
    for (const Difference& difference : mismatch.differences)
      write_difference(out, difference, "recorded", "candidate");
    out.end_array().end_object();
  }
  out.end_array().end_object();
}

}  // namespace samestep
