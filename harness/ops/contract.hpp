/// What `samestep ops` tells someone who implements an op.
#pragma once

#include <string>
#include <vector>

#include "harness/ops/op.hpp"

namespace samestep {

class JsonWriter;

/// "vec", "Position", "optional cell_id", "list of ObjectSpec", "2 of sphere".
[[nodiscard]] std::string name_of(const Type& type);

/// How JSON writes a type that is not a container, in a few words. For a record, how it is laid out.
[[nodiscard]] std::string wire_form(const Type& type);

/// Every type within these records, containers too, each once and after those that it holds.
[[nodiscard]] std::vector<const Type*> types_within(const std::vector<const Type*>& records);

/// The members `name`, `layer`, `summary`, `needs_world`, `in`, `out` and `types`, into an object that is open.
void write_contract(JsonWriter& out, const Op& op);

}  // namespace samestep
