/// A case is an op and its input. One JSON shape serves for recorded cases, fixtures, artifacts and the pipe protocol:
///
///     {"id": "dot-0030", "op": "dot", "rules": "original", "tags": "edge", "in": {...}, "out": {...}}
#pragma once

#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "harness/ops/op.hpp"
#include "harness/schema/json.hpp"
#include "harness/schema/values.hpp"
#include "harness/world.hpp"

namespace samestep {

struct Case {
  /// With every field of the input at its default.
  explicit Case(const Op& its_op) : op(&its_op), input(*its_op.input) {}
  Case(const Op& its_op, const void* in) : op(&its_op), input(*its_op.input, in) {}

  std::string id;
  const Op* op;
  std::string tags;            ///< Words for people and filters, with spaces between them.
  std::optional<Rules> rules;  ///< Those it must run under. None leaves that to the implementation.
  Value input;
  std::optional<Value> output;         ///< With one, it is a recorded case.
  std::optional<std::string> refused;  ///< Recorded in place of an output: why the input has no answer.
};

/// Throws for a key that is neither a case's nor among `other_keys`, with the nearest match.
void check_case_keys(Json json, std::span<const std::string_view> other_keys);

/// Whether `tag` is one of the words of `tags`.
[[nodiscard]] bool has_tag(std::string_view tags, std::string_view tag);

/// The op that a case's JSON names. Throws for an unknown one, with the place and the nearest match.
[[nodiscard]] const Op& op_of(Json json);

/// A case's id, which may be a string or a number. Empty if it has none.
[[nodiscard]] std::string id_of(Json json);

/// Reads and writes the cases of one world, on one thread. It needs the world because an output lists only what
/// changed, and a body's state before its first tick includes its cells. The world is loaded when first needed.
class CaseCodec {
 public:
  explicit CaseCodec(OpenWorld world);
  CaseCodec(CaseCodec&&) noexcept;
  CaseCodec& operator=(CaseCodec&&) noexcept;
  ~CaseCodec();

  /// Throws for an output that lacks a field, and for a key that is neither a case's nor among `other_keys`.
  [[nodiscard]] Case read(Json json, std::span<const std::string_view> other_keys = {});

  void write(JsonWriter& out, const Case& the_case, Fields fields = Fields::changed);

  /// The same into an object that is open, for a file that says more than the case.
  void write_members(JsonWriter& out, const Case& the_case, Fields fields = Fields::changed);

  /// Overwrites `output` with the answer to `input` that `json` gives. Returns the paths of the fields that it lacks.
  [[nodiscard]] std::vector<std::string> read_output(Json json, const Op& op, const void* input, void* output,
                                                     Rules rules = {});

  void write_output(JsonWriter& out, const Op& op, const void* input, const void* output, Rules rules = {},
                    Fields fields = Fields::changed);

 private:
  /// What a reader assumes of the output.
  void fill_baseline(const Op& op, const void* input, void* output, Rules rules);

  OpenWorld world_;
  std::vector<std::unique_ptr<Engine>> engines_;  ///< One for each setting of the rules that was met.
};

}  // namespace samestep
