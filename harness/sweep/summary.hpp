/// What a sweep found, in counts. Adding up the summaries of its shards gives that of the whole sweep.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "harness/explain/cause.hpp"
#include "harness/sweep/plan.hpp"

namespace samestep {

/// All that decides which cases a sweep makes and how it judges them. The shards of one sweep share it.
struct SweepIdentity {
  std::string program;             ///< The version of samestep.
  std::uint64_t world_digest = 0;  ///< Of the content; for game data files, of the ids of their records.
  std::vector<LandblockId> landblocks;
  std::string reference;
  std::string candidate;
  std::uint64_t seed = 0;
  std::optional<std::uint64_t> planned_cases;  ///< None for a timed run.
  Comparison comparison;
  bool tried_rules = false;

  friend bool operator==(const SweepIdentity&, const SweepIdentity&) = default;
};

struct OpTally {
  /// Skips for further reasons are counted, but their reasons are not listed.
  static constexpr std::size_t kMaxReasons = 20;

  const Op* op = nullptr;
  std::uint64_t cases = 0;  ///< Those that were compared, so without the skipped ones.
  std::uint64_t mismatches = 0;
  std::uint64_t skipped = 0;
  std::uint64_t digest = 0;                           ///< The sum of the hashes of its blocks.
  std::map<std::string, std::uint64_t> outcomes;      ///< The reference's. "refused" counts as one.
  std::map<std::string, std::uint64_t> skip_reasons;  ///< The first in alphabetical order.

  void add(const OpTally& more);
};

/// Why an op that was asked for has no cases.
enum class Omission : std::uint8_t { same_code, reference_lacks, candidate_lacks, world_lacks };

/// "the candidate does not answer it".
[[nodiscard]] std::string_view describe(Omission omission);

struct OmittedOp {
  const Op* op = nullptr;
  Omission why{};

  friend bool operator==(const OmittedOp&, const OmittedOp&) = default;
};

/// The mismatches that have one cause.
struct Group {
  static constexpr std::size_t kExamples = 3;

  std::uint64_t count = 0;
  bool known = false;                      ///< It is accepted for now, and does not fail the run.
  std::vector<std::uint64_t> first_cases;  ///< The numbers of its first `kExamples` cases, ascending.
};

/// A case of a sweep. Its number counts the cases of its op.
struct Example {
  std::uint64_t number = 0;
  Cause cause;

  /// "transition-412", which names its artifact.
  [[nodiscard]] std::string id() const;

  friend auto operator<=>(const Example&, const Example&) = default;
};

enum class Ending : std::uint8_t { complete, failed_fast, interrupted };

struct Summary {
  /// The mismatches of further groups are counted for their op only.
  static constexpr std::size_t kMaxGroups = 1000;

  SweepIdentity identity;
  std::string world;  ///< As the user named it.
  std::vector<std::string> world_notes;
  Shard shard;
  Ending ending = Ending::complete;
  double loading_seconds = 0;
  double seconds = 0;  ///< Of comparing: without loading, and without making artifacts.
  double explaining_seconds = 0;
  std::vector<OpTally> ops;  ///< In order of layer.
  std::vector<OmittedOp> omitted;
  std::map<Cause, Group> groups;  ///< The first `kMaxGroups` in the order of `Cause`.

  [[nodiscard]] std::uint64_t cases() const;
  [[nodiscard]] std::uint64_t mismatches() const;
  [[nodiscard]] std::uint64_t skipped() const;

  /// Those outside the known groups. Any fails the run.
  [[nodiscard]] std::uint64_t new_mismatches() const;

  /// A hash of all the candidate's outputs, in 16 hex digits.
  [[nodiscard]] std::string digest() const;

  /// Whether a new mismatch shows that the two did not load the same world, for another reason than their rules.
  [[nodiscard]] bool worlds_differ() const;

  void add(const Cause& cause, const Group& more);

  /// The causes in the order in which to read them: new before known, then those of world ops, the lower layers, the
  /// graver natures and the larger groups.
  [[nodiscard]] std::vector<Cause> causes_in_order() const;

  /// The cases that get an artifact: the first of each new group, so that a report can accept all of its own groups,
  /// and the next few of the earliest groups. Whichever shard has one of them picks it too.
  [[nodiscard]] std::vector<Example> examples() const;
};

}  // namespace samestep
