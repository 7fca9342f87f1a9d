/// Field lists: the one declaration from which everything about an op's input and output is derived.
///
///     struct Ray { Vec point; Vec dir; };
///     SAMESTEP_FIELDS(Ray, point, dir);
///
/// A list that lacks a member of its struct does not compile. A member named for a keyword ends in an underscore, which
/// its field drops. In `SAMESTEP_SPARSE_FIELDS`, the fields from index `first_sparse` on are `Field::sparse`.
#pragma once

#include <cstddef>
#include <string_view>
#include <vector>

namespace samestep {

template <class Record>
struct FieldList;

template <class T>
concept HasFields = requires { FieldList<T>::kNames; };

/// A list of successive states. See `Kind::timeline`.
template <class State>
struct Timeline : std::vector<State> {};

/// Gives every field its default, keeping the memory of the lists among them.
template <class T>
void reset(T& value) {
  static const T kBlank{};
  value = kBlank;
}

}  // namespace samestep

#define SAMESTEP_FIELDS(Record, ...) SAMESTEP_SPARSE_FIELDS(Record, static_cast<std::size_t>(-1), __VA_ARGS__)

#define SAMESTEP_SPARSE_FIELDS(Record, first_sparse, ...)                \
  template <>                                                            \
  struct FieldList<Record> {                                             \
    SAMESTEP_FIELD_LIST_BODY(#Record, Record, first_sparse, __VA_ARGS__) \
  }

// A structured binding must name every member, which is what checks the list.
// NOLINTBEGIN(bugprone-macro-parentheses)
#define SAMESTEP_FIELD_LIST_BODY(name, Record, first_sparse, ...)  \
  static constexpr std::string_view kName = name;                  \
  static constexpr std::string_view kNames = #__VA_ARGS__;         \
  static constexpr std::size_t kFirstSparse = first_sparse;        \
  template <class Visit>                                           \
  static void visit(const Record& the_record, Visit&& the_visit) { \
    const auto& [__VA_ARGS__] = the_record;                        \
    the_visit(__VA_ARGS__);                                        \
  }                                                                \
  static bool is_in_order(const Record& the_record) {              \
    const auto& [__VA_ARGS__] = the_record;                        \
    return true SAMESTEP_EACH(SAMESTEP_IS_MEMBER, __VA_ARGS__);    \
  }

#define SAMESTEP_IS_MEMBER(member) &&(static_cast<const void*>(&member) == &the_record.member)
// NOLINTEND(bugprone-macro-parentheses)

// Applies a macro to each of up to 64 arguments.
#define SAMESTEP_EACH(macro, ...) SAMESTEP_RESCAN(SAMESTEP_EACH_STEP(macro, __VA_ARGS__))
#define SAMESTEP_EACH_STEP(macro, first, ...) \
  macro(first) __VA_OPT__(SAMESTEP_EACH_AGAIN SAMESTEP_PARENS(macro, __VA_ARGS__))
#define SAMESTEP_EACH_AGAIN() SAMESTEP_EACH_STEP
#define SAMESTEP_PARENS ()
#define SAMESTEP_RESCAN(...) SAMESTEP_RESCAN16(SAMESTEP_RESCAN16(SAMESTEP_RESCAN16(SAMESTEP_RESCAN16(__VA_ARGS__))))
#define SAMESTEP_RESCAN16(...) SAMESTEP_RESCAN4(SAMESTEP_RESCAN4(SAMESTEP_RESCAN4(SAMESTEP_RESCAN4(__VA_ARGS__))))
#define SAMESTEP_RESCAN4(...) SAMESTEP_RESCAN1(SAMESTEP_RESCAN1(SAMESTEP_RESCAN1(SAMESTEP_RESCAN1(__VA_ARGS__))))
#define SAMESTEP_RESCAN1(...) __VA_ARGS__
