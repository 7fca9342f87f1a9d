#include <doctest/doctest.h>

#include <set>

#include "harness/ops/core_types.hpp"
#include "harness/ops/op.hpp"
#include "testing/support.hpp"

namespace samestep {

struct SwappedFields {
  float first;
  float second;
};
SAMESTEP_FIELDS(SwappedFields, second, first);

namespace {

/// Checks that the fields of every record tile it, but for padding.
void check_records(const Type& type, std::set<const Type*>& seen) {
  if (!seen.insert(&type).second) return;
  if (type.is_container()) check_records(*type.element, seen);
  if (type.kind != Kind::record) return;
  std::size_t end = 0;
  for (const Field& field : type.fields) {
    INFO(std::string(type.name), ".", std::string(field.name));
    CHECK(type.field(field.name) == &field);
    CHECK(field.offset >= end);
    CHECK(field.offset - end < std::min(field.type->size, alignof(double)));
    end = field.offset + field.type->size;
    check_records(*field.type, seen);
  }
  CHECK(type.size - end < alignof(double));
}

TEST_CASE("the field lists of every op are complete and in order") {
  std::set<const Type*> seen;
  for (const Op& op : all_ops()) {
    check_records(*op.input, seen);
    check_records(*op.output, seen);
  }
  CHECK(seen.contains(&type_of<Path>()));
}

TEST_CASE("a field list in the wrong order is refused") {
  CHECK(testing::fails_with("SwappedFields is not in the order", [] { (void)type_of<SwappedFields>(); }));
}

}  // namespace
}  // namespace samestep
