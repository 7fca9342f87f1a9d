/// The `Type` of a C++ type, derived from its field list.
#pragma once

#include <array>
#include <initializer_list>
#include <memory>
#include <new>
#include <optional>
#include <type_traits>

#include "harness/schema/fields.hpp"
#include "harness/schema/type.hpp"

namespace samestep {

/// Containers and structs with a field list are described here. Any other type needs a specialization: core_types.hpp
/// has those of the core.
template <class T>
const Type& type_of();

/// The part of a description that every kind has.
template <class T>
Type describe(Kind kind, std::string_view name, std::initializer_list<std::string_view> names = {}) {
  return {.kind = kind,
          .name = name,
          .size = sizeof(T),
          .names = names,
          .construct = [](void* memory) { new (memory) T{}; },
          .destroy = [](void* value) { std::destroy_at(static_cast<T*>(value)); },
          .assign = [](void* value, const void* from) { *static_cast<T*>(value) = *static_cast<const T*>(from); }};
}

namespace detail {

struct Member {
  const Type* type;
  const void* address;
};

/// Gives `type` a field for each member of the value at `record`, named from the comma-separated `names`.
void add_fields(Type& type, const void* record, std::initializer_list<Member> members, std::string_view names,
                std::size_t first_sparse, bool is_in_order);

template <class T, class Element>
Type describe_sequence(Kind kind) {
  Type type = describe<T>(kind, {});
  type.element = &type_of<Element>();
  type.count = [](const void* container) -> std::size_t { return static_cast<const T*>(container)->size(); };
  type.data = [](void* container) -> void* { return static_cast<T*>(container)->data(); };
  type.resize = []([[maybe_unused]] void* container, [[maybe_unused]] std::size_t count) {
    if constexpr (requires(T& list) { list.resize(0); }) static_cast<T*>(container)->resize(count);
  };
  return type;
}

template <class Element>
Type derive(const std::vector<Element>* /*tag*/) {
  return describe_sequence<std::vector<Element>, Element>(Kind::list);
}

template <class State>
Type derive(const Timeline<State>* /*tag*/) {
  return describe_sequence<Timeline<State>, State>(Kind::timeline);
}

template <class Element, std::size_t kCount>
Type derive(const std::array<Element, kCount>* /*tag*/) {
  return describe_sequence<std::array<Element, kCount>, Element>(Kind::array);
}

template <class Element>
Type derive(const std::optional<Element>* /*tag*/) {
  using Optional = std::optional<Element>;
  Type type = describe<Optional>(Kind::optional, {});
  type.element = &type_of<Element>();
  type.count = [](const void* value) -> std::size_t {
    return static_cast<const Optional*>(value)->has_value() ? 1 : 0;
  };
  type.data = [](void* value) -> void* {
    auto& optional = *static_cast<Optional*>(value);
    return optional ? &*optional : nullptr;
  };
  type.resize = [](void* value, std::size_t count) {
    auto& optional = *static_cast<Optional*>(value);
    optional = count == 0 ? Optional{} : Optional{optional.value_or(Element{})};
  };
  return type;
}

template <HasFields Record>
Type derive(const Record* /*tag*/) {
  using List = FieldList<Record>;
  Type type = describe<Record>(Kind::record, List::kName);
  const Record sample{};
  List::visit(sample, [&]<class... Members>(const Members&... members) {
    add_fields(type, &sample, {{&type_of<Members>(), &members}...}, List::kNames, List::kFirstSparse,
               List::is_in_order(sample));
  });
  return type;
}

}  // namespace detail

/// The description of a container or of a struct with a field list, for a specialization to add to.
template <class T>
Type derive_type() {
  return detail::derive(static_cast<const T*>(nullptr));
}

template <class T>
const Type& type_of() {
  static const Type type = derive_type<T>();
  return type;
}

}  // namespace samestep

/// Declares that a .cpp file describes this type.
#define SAMESTEP_DESCRIBED(...) \
  template <>                   \
  const Type& type_of<__VA_ARGS__>()

/// Describes it, there.
#define SAMESTEP_DESCRIBE(T, ...)           \
  template <>                               \
  const Type& type_of<T>() {                \
    static const Type type = (__VA_ARGS__); \
    return type;                            \
  }
