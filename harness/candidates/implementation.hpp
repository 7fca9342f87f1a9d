/// An implementation is anything that maps a case to its output.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "harness/ops/op.hpp"
#include "harness/schema/values.hpp"
#include "harness/trace.hpp"
#include "harness/world.hpp"

namespace samestep {

/// A case that got no output, or one with a defect.
struct Lapse {
  enum class Kind : std::uint8_t {
    refused,     ///< The input has no answer, or passes a stated limit. Two refusals agree.
    skipped,     ///< The implementation chose not to answer. It is counted apart and not compared.
    failed,      ///< It crashed, threw, hung or broke the protocol. Always a finding.
    incomplete,  ///< It answered without the fields in `missing`. The rest of its output is there.
  };

  std::size_t index = 0;  ///< Of the case within its batch.
  Kind kind{};
  std::string cause;    ///< A few words that are the same for like cases: "crashed", "timed out", a skip's reason.
  std::string details;  ///< Free text, such as the tail of its standard error.
  std::vector<std::string> missing;
  std::vector<Value> earlier;  ///< For an implementation that leaks state: the inputs to run first to show it.
};

struct Answers {
  Values outputs;             ///< One for each input. Meaningless where there is a lapse, unless it is `incomplete`.
  std::vector<Lapse> lapses;  ///< In order of index, at most one for each case.
};

/// An implementation at work in one world, for one thread.
class Runner {
 public:
  virtual ~Runner() = default;

  /// Answers a batch. It reuses the memory of `answers` if that last served the same op. A case's trouble is a lapse;
  /// this throws only when the run cannot go on.
  virtual void run(const Op& op, const Values& inputs, Answers& answers) = 0;

  /// For a case of the last batch that mismatched: the lapse to report instead, if it now gets another answer.
  [[nodiscard]] virtual std::optional<Lapse> leak_behind(const Op& /*op*/, const Values& /*inputs*/,
                                                         const Answers& /*answers*/, std::size_t /*index*/) {
    return std::nullopt;
  }

  /// None if it cannot trace, or not at that level.
  [[nodiscard]] virtual std::optional<Trace> trace(const Op& op, const void* in, TraceLevel level) = 0;
};

class Implementation {
 public:
  /// What sets one built-in implementation apart from another.
  struct BuiltIn {
    std::string storage;  ///< "graph", "flat" or "fault:NAME".
    Rules rules;
  };

  virtual ~Implementation() = default;

  /// As it is written on the command line: "flat@original", "pipe:./port".
  [[nodiscard]] virtual std::string name() const = 0;

  /// None for outside code, which no file may cause to run.
  [[nodiscard]] virtual std::optional<BuiltIn> built_in() const { return std::nullopt; }

  [[nodiscard]] virtual bool answers(const Op& /*op*/) const { return true; }

  /// Whether `start` may be given worlds other than the run's, as shrinking the geometry needs.
  [[nodiscard]] virtual bool takes_any_world() const { return true; }

  /// The same implementation under other rules, for a recorded case that names them. Null if it has no such setting.
  [[nodiscard]] virtual std::shared_ptr<const Implementation> under(Rules /*rules*/) const { return nullptr; }

  /// Loads the world. Safe to call from many threads.
  [[nodiscard]] virtual std::unique_ptr<Runner> start(const OpenWorld& world) const = 0;
};

/// Whether comparing the two on `op` would compare a function with itself.
[[nodiscard]] bool runs_same_code(const Implementation& a, const Implementation& b, const Op& op);

}  // namespace samestep
