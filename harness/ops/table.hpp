/// Declaring ops. Each layer has a table in the .cpp file named for it, and a small op is one entry there.
#pragma once

#include "harness/ops/core_types.hpp"
#include "harness/ops/op.hpp"
#include "harness/schema/encode.hpp"

namespace samestep {

/// An op that was just added, for saying more about it. The lambdas here and below capture nothing.
template <class In, class Out>
class OpEntry {
 public:
  explicit OpEntry(Op& op) : op_(op) {}

  OpEntry& reads(Reads reads) {
    op_.reads = reads;
    return *this;
  }

  /// Names the outcome by `(const In&, const Out&)` instead of by the `result` field.
  template <class Name>
  OpEntry& outcome(Name /*name*/) {
    op_.outcome = [](const void* in, const void* out) -> std::string_view {
      return Name{}(*static_cast<const In*>(in), *static_cast<const Out*>(out));
    };
    return *this;
  }

  /// Sets `Op::baseline` to `(Engine&, const In&, Out&)`.
  template <class Fill>
  OpEntry& baseline(Fill /*fill*/) {
    op_.baseline = [](Engine& engine, const void* in, void* out) {
      Fill{}(engine, *static_cast<const In*>(in), *static_cast<Out*>(out));
    };
    return *this;
  }

 private:
  Op& op_;
};

/// The name of a flag or of an enumerator; empty for anything else.
template <class T>
[[nodiscard]] std::string_view name_of_value([[maybe_unused]] const T& value) {
  if constexpr (std::is_same_v<T, bool>) {
    return value ? "true" : "false";
  } else if constexpr (std::is_enum_v<T>) {
    const auto& names = type_of<T>().names;
    return raw(value) < names.size() ? names[raw(value)] : "unknown";
  } else {
    return {};
  }
}

class OpTable {
 public:
  /// The ops that are added next belong to `layer`, and read this unless they say otherwise.
  void begin(Layer layer, Reads reads) {
    layer_ = layer;
    reads_ = reads;
  }

  /// An op that fills its output, by `(Engine&, const In&, Out&)`. It must overwrite every field.
  template <class In, class Out, class Run>
  OpEntry<In, Out> procedure(std::string_view name, std::string_view summary, Run /*run*/) {
    Op& op = add(name, summary, type_of<In>(), type_of<Out>());
    op.run = [](Engine& engine, const void* in, void* out) {
      Run{}(engine, *static_cast<const In*>(in), *static_cast<Out*>(out));
    };
    op.encode = &encode_erased<Out>;
    op.outcome = &outcome_of_result<Out>;
    return OpEntry<In, Out>(op);
  }

  /// An op that returns its output, from `(const In&)` or `(const In&, Engine&)`.
  template <class In, class Run>
  auto function(std::string_view name, std::string_view summary, Run /*run*/) {
    using Out = decltype(call<Run>(std::declval<const In&>(), std::declval<Engine&>()));
    return procedure<In, Out>(name, summary,
                              [](Engine& engine, const In& in, Out& out) { out = call<Run>(in, engine); });
  }

  /// The same for an op that returns one value, which becomes the field `result`.
  template <class In, class Run>
  auto value(std::string_view name, std::string_view summary, Run /*run*/) {
    return function<In>(name, summary, [](const In& in, Engine& engine) {
      return Result<decltype(call<Run>(in, engine))>{call<Run>(in, engine)};
    });
  }

  /// An op on the state of a move, by `(Transition&, const In&, Out&)`, which gives the outcome.
  template <class In, class Out = StateOut, class Run>
  auto state_op(std::string_view name, std::string_view summary, Run /*run*/) {
    const auto run = [](Engine& engine, const In& in, Out& out) {
      const Engine::Lease t = engine.lease();
      load_state(*t, in.mover, in.path, in.contact, in.cell_array);
      out.result = Run{}(*t, in, out);
      save_state(*t, out);
      out.stop_velocity = t->stop_velocity;
    };
    return procedure<In, Out>(name, summary, run).baseline([](Engine& /*engine*/, const In& in, Out& out) {
      reset(out);
      out.mover = in.mover;
      out.path = in.path;
      out.contact = in.contact;
      out.cell_array = in.cell_array;
    });
  }

  [[nodiscard]] std::vector<Op> take() { return std::move(ops_); }

 private:
  template <class Run, class In>
  static auto call(const In& in, [[maybe_unused]] Engine& engine) {
    if constexpr (std::is_invocable_v<Run, const In&>) {
      return Run{}(in);
    } else {
      return Run{}(in, engine);
    }
  }

  template <class Out>
  static void encode_erased(const void* out, Words& words) {
    encode(*static_cast<const Out*>(out), words);
  }

  template <class Out>
  static std::string_view outcome_of_result(const void* /*in*/, [[maybe_unused]] const void* out) {
    if constexpr (requires(Out output) { output.result; }) return name_of_value(static_cast<const Out*>(out)->result);
    return {};
  }

  Op& add(std::string_view name, std::string_view summary, const Type& input, const Type& output);

  std::vector<Op> ops_;
  Layer layer_{};
  Reads reads_{};
};

void add_arithmetic_ops(OpTable& table);
void add_polygon_ops(OpTable& table);
void add_obstacle_ops(OpTable& table);
void add_terrain_ops(OpTable& table);
void add_tree_ops(OpTable& table);
void add_cell_ops(OpTable& table);
void add_move_ops(OpTable& table);
void add_body_ops(OpTable& table);
void add_movement_ops(OpTable& table);

}  // namespace samestep
