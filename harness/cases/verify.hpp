/// Holding an implementation against recorded cases.
#pragma once

#include <atomic>
#include <filesystem>
#include <functional>
#include <map>

#include "harness/candidates/implementation.hpp"
#include "harness/explain/comparison.hpp"
#include "harness/schema/diff.hpp"

namespace samestep {

struct VerifyOptions {
  std::vector<std::filesystem::path> paths;  ///< Files of cases, and folders of them.
  std::string ops;                           ///< As for `select_ops`, and also "trace". Empty is all.
  std::vector<std::string> skip_tags;
  Comparison comparison;
  std::size_t most_mismatches_kept = 10;
  const std::atomic<bool>* stop = nullptr;
  std::function<void(double fraction, std::uint64_t cases)> progress;
};

struct RecordedMismatch {
  std::string place;  ///< "moves.jsonl:12".
  std::string id;
  std::string op;
  std::string problem;                  ///< What went wrong, if the candidate gave no whole output.
  std::vector<Difference> differences;  ///< `a` is recorded and `b` is the candidate's.
};

struct VerifiedOp {
  std::string name;
  std::uint64_t cases = 0;
  std::uint64_t mismatches = 0;
  std::map<std::string, std::uint64_t> outcomes;  ///< As recorded.
};

struct Verification {
  std::uint64_t cases = 0;  ///< Those that were compared.
  std::uint64_t mismatches = 0;
  std::uint64_t left_out = 0;                    ///< By the options.
  std::map<std::string, std::uint64_t> skipped;  ///< By the candidate, for each reason.
  std::vector<VerifiedOp> ops;                   ///< In order of first appearance.
  std::vector<RecordedMismatch> first_mismatches;
  std::vector<std::string> notes;
  std::uint64_t digest = 0;  ///< Of the candidate's outputs, in whatever order they came.
  double seconds = 0;
  bool interrupted = false;
};

/// A case runs in `world` unless it embeds its own, and under the rules that it names. A case of the op "trace" holds
/// the calls of another, which is looked for in the given files and then in those beside its own.
/// Throws for a file that cannot be read, an unknown op, and a case without a recorded output.
[[nodiscard]] Verification verify(const Implementation& candidate, const OpenWorld& world,
                                  const VerifyOptions& options);

/// What `samestep verify --json` prints.
void write_verification(JsonWriter& out, const Verification& verification);

}  // namespace samestep
