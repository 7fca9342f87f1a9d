#include "harness/schema/type.hpp"

#include <algorithm>
#include <stdexcept>

#include "harness/schema/type_of.hpp"

namespace samestep {

const Field* Type::field(std::string_view field_name) const {
  const auto found = std::ranges::find(fields, field_name, &Field::name);
  return found == fields.end() ? nullptr : &*found;
}

void detail::add_fields(Type& type, const void* record, std::initializer_list<Member> members, std::string_view names,
                        std::size_t first_sparse, bool is_in_order) {
  if (!is_in_order) {
    throw std::logic_error("the field list of " + std::string(type.name) + " is not in the order of its members");
  }
  for (const Member& member : members) {
    names.remove_prefix(names.find_first_not_of(", "));
    std::string_view name = names.substr(0, names.find(','));
    names.remove_prefix(name.size());
    if (name.ends_with('_')) name.remove_suffix(1);
    const auto offset = static_cast<const std::byte*>(member.address) - static_cast<const std::byte*>(record);
    type.fields.push_back({name, member.type, static_cast<std::size_t>(offset), type.fields.size() >= first_sparse});
  }
}

}  // namespace samestep
