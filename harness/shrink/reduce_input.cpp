#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <utility>

#include "core/transition/state.hpp"
#include "harness/schema/diff.hpp"
#include "harness/shrink/reduce.hpp"

namespace samestep {
namespace {

/// A list's fewest items that still make a case which a game could meet.
std::size_t least_items(std::string_view field) {
  if (field == "vertices") return 3;
  return field == "spheres" || field == "ticks" ? 1 : 0;
}

/// Rounding the components of a direction would make it another length.
bool is_direction(const Type& type, std::string_view field) {
  return type.name == "plane" || type.name == "quat" || field.ends_with("normal") || field.ends_with("up") ||
         field == "local_space_z";
}

/// Whether a field says where a step began whose end is still there. Without it the step would come from the origin.
bool starts_step(const Type& type, const void* value, std::string_view field) {
  if (type.name != "Path") return false;
  const Path& path = *static_cast<const Path*>(value);
  return (field == "global_curr_center" && path.global_sphere[kFoot].radius != 0) ||
         (field == "local_space_curr_center" && path.local_space_sphere[kFoot].radius != 0);
}

class InputReducer {
 public:
  explicit InputReducer(const std::function<bool()>& still_fails) : still_fails_(still_fails) {}

  [[nodiscard]] bool kept_any() const { return kept_any_; }

  /// Takes away items, options, flags and sparse fields.
  void prune(const Type& type, void* value, std::string_view name) {
    if (type.kind == Kind::boolean || type.kind == Kind::optional) try_default(type, value);
    if (type.kind == Kind::flags) clear_flags(*static_cast<std::uint32_t*>(value));
    if (type.kind == Kind::list) drop_items(type, value, least_items(name));
    for (std::size_t i = 0; type.is_container() && i < type.count(value); ++i) {
      prune(*type.element, type.at(value, i), name);
    }
    for (const Field& field : type.fields) {
      if (field.name == "num_sphere") {
        try_value(*static_cast<std::int32_t*>(field.in(value)), 1);
      } else if (!field.sparse || starts_step(type, value, field.name) || !try_default(*field.type, field.in(value))) {
        prune(*field.type, field.in(value), field.name);
      }
    }
  }

  void round_numbers(const Type& type, void* value, std::string_view name) {
    if (type.kind == Kind::f32) round(*static_cast<float*>(value), false);
    if (type.kind == Kind::f64) round(*static_cast<double*>(value), false);
    if (type.kind == Kind::floats) round_components(type, static_cast<float*>(value), name);
    for (std::size_t i = 0; type.is_container() && i < type.count(value); ++i) {
      round_numbers(*type.element, type.at(value, i), name);
    }
    for (const Field& field : type.fields) round_numbers(*field.type, field.in(value), field.name);
  }

 private:
  bool passes() {
    const bool passed = still_fails_();
    kept_any_ = kept_any_ || passed;
    return passed;
  }

  /// Returns whether `value` is `simpler` afterwards, as does `try_value`.
  bool try_assign(const Type& type, void* value, const void* simpler) {
    if (same_bits(type, value, simpler)) return true;
    const Value before(type, value);
    type.assign(value, simpler);
    if (passes()) return true;
    type.assign(value, before.get());
    return false;
  }

  template <class Number>
  bool try_value(Number& value, Number simpler) {
    using Bytes = std::array<std::byte, sizeof(Number)>;
    if (std::bit_cast<Bytes>(value) == std::bit_cast<Bytes>(simpler)) return true;
    const Number before = std::exchange(value, simpler);
    if (passes()) return true;
    value = before;
    return false;
  }

  bool try_default(const Type& type, void* value) { return try_assign(type, value, Value(type).get()); }

  void clear_flags(std::uint32_t& word) {
    if (try_value(word, 0U)) return;
    for (std::uint32_t bit = 1; bit != 0; bit <<= 1U) try_value(word, word & ~bit);
  }

  void drop_items(const Type& type, void* list, std::size_t least) {
    remove_runs(type.count(list), [&](std::size_t first, std::size_t count) {
      const std::size_t left = type.count(list) - count;
      if (left < least) return false;
      Value shorter(type, list);
      for (std::size_t i = first; i < left; ++i)
        type.element->assign(type.at(shorter.get(), i), type.at(list, i + count));
      type.resize(shorter.get(), left);
      return try_assign(type, list, shorter.get());
    });
  }

  /// A size, a scale or a time must not become zero, which would be another kind of case. A small coordinate may.
  template <class Float>
  void round(Float& value, bool may_vanish) {
    if (may_vanish && try_value(value, Float{0})) return;
    if (!std::isfinite(value)) return;
    for (const double scale : {1.0, 10.0, 100.0, 1000.0, 10000.0}) {
      const auto rounded = static_cast<Float>(std::round(static_cast<double>(value) * scale) / scale);
      if (rounded != 0 && try_value(value, rounded)) return;
    }
  }

  void round_components(const Type& type, float* components, std::string_view name) {
    if (type.name == "quat") try_default(type, components);
    if (is_direction(type, name)) return;
    for (std::size_t i = 0; i < type.names.size(); ++i) {
      // A zero for a large coordinate would take the case away from what it is about, or make a short move a long one.
      round(components[i], type.names[i] != "radius" && !(std::abs(components[i]) > 1));
    }
  }

  const std::function<bool()>& still_fails_;
  bool kept_any_ = false;
};

}  // namespace

void remove_runs(std::size_t count, const std::function<bool(std::size_t first, std::size_t count)>& try_without) {
  for (std::size_t run = count; run > 0; run = run == 1 ? 0 : (run + 1) / 2) {
    for (std::size_t end = count; end > 0;) {
      const std::size_t length = std::min(run, end);
      end -= length;
      if (try_without(end, length)) count -= length;
    }
  }
}

bool reduce_input(Value& input, const std::function<bool()>& still_fails) {
  InputReducer reducer(still_fails);
  reducer.prune(input.type(), input.get(), "");
  reducer.round_numbers(input.type(), input.get(), "");
  return reducer.kept_any();
}

}  // namespace samestep
