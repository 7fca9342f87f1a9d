#include "harness/schema/diff.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "core/ids.hpp"
#include "harness/schema/access.hpp"
#include "world/format.hpp"
#include "world/json_writer.hpp"
#include "world/listing.hpp"
#include "world/same_float.hpp"

namespace samestep {
namespace {

constexpr std::size_t kMostElementsShown = 24;

std::string decimal(float value) { return shortest_decimal(value); }
std::string decimal(double value) { return std::isnan(value) ? "nan" : formatted("{}", value); }

template <class Float>
std::string hex_bits(Float value) {
  return formatted("{:0{}x}", std::bit_cast<BitsOf<Float>>(value), 2 * sizeof(Float));
}

template <class Float>
std::optional<std::uint64_t> ulps_between(Float a, Float b) {
  if (std::isnan(a) || std::isnan(b)) return std::nullopt;
  const std::uint64_t from = std::bit_cast<BitsOf<Float>>(std::abs(a));
  const std::uint64_t to = std::bit_cast<BitsOf<Float>>(std::abs(b));
  return std::signbit(a) == std::signbit(b) ? std::max(from, to) - std::min(from, to) : from + to;
}

template <class Float>
Difference float_difference(const std::string& path, Float a, Float b) {
  return {path, decimal(a), decimal(b), hex_bits(a), hex_bits(b), ulps_between(a, b)};
}

std::string joined(const std::string& path, std::string_view name) {
  return path.empty() ? std::string(name) : formatted("{}.{}", path, name);
}

bool holds_records(const Type& list) {
  return list.kind != Kind::optional && list.element->kind == Kind::record && list.element->to_text == nullptr;
}

void compare(const Type& type, const void* a, const void* b, const std::string& path, std::vector<Difference>& found);

void compare_containers(const Type& type, const void* a, const void* b, const std::string& path,
                        std::vector<Difference>& found) {
  const std::size_t a_count = type.count(a);
  const std::size_t b_count = type.count(b);
  if (a_count != b_count) {
    if (!holds_records(type)) return found.push_back({path, readable(type, a), readable(type, b)});
    found.push_back({path, formatted("{} entries", a_count), formatted("{} entries", b_count)});
  }
  for (std::size_t i = 0; i < std::min(a_count, b_count); ++i) {
    compare(*type.element, type.at(a, i), type.at(b, i),
            type.kind == Kind::optional ? path : formatted("{}[{}]", path, i), found);
  }
}

void compare(const Type& type, const void* a, const void* b, const std::string& path, std::vector<Difference>& found) {
  if (same_bits(type, a, b)) return;
  if (type.to_text != nullptr) return found.push_back({path, type.to_text(a), type.to_text(b)});
  if (type.is_container()) return compare_containers(type, a, b, path, found);
  switch (type.kind) {
    case Kind::f32: return found.push_back(float_difference(path, load<float>(a), load<float>(b)));
    case Kind::f64: return found.push_back(float_difference(path, load<double>(a), load<double>(b)));
    case Kind::floats:
      for (std::size_t i = 0; i < type.names.size(); ++i) {
        if (same_float(load<float>(a, i), load<float>(b, i))) continue;
        found.push_back(float_difference(joined(path, type.names[i]), load<float>(a, i), load<float>(b, i)));
      }
      return;
    case Kind::record:
      for (const Field& field : type.fields) {
        compare(*field.type, field.in(a), field.in(b), joined(path, field.name), found);
      }
      return;
    default: return found.push_back({path, readable(type, a), readable(type, b)});
  }
}

}  // namespace

bool same_bits(const Type& type, const void* a, const void* b) {
  if (type.is_container()) {
    const std::size_t count = type.count(a);
    if (count != type.count(b)) return false;
    for (std::size_t i = 0; i < count; ++i) {
      if (!same_bits(*type.element, type.at(a, i), type.at(b, i))) return false;
    }
    return true;
  }
  switch (type.kind) {
    case Kind::f32: return same_float(load<float>(a), load<float>(b));
    case Kind::f64: return same_float(load<double>(a), load<double>(b));
    case Kind::floats:
      for (std::size_t i = 0; i < type.names.size(); ++i) {
        if (!same_float(load<float>(a, i), load<float>(b, i))) return false;
      }
      return true;
    case Kind::record:
      return std::all_of(type.fields.begin(), type.fields.end(),
                         [&](const Field& field) { return same_bits(*field.type, field.in(a), field.in(b)); });
    default: return load_word(type, a) == load_word(type, b);
  }
}

std::vector<Difference> differences(const Type& type, const void* a, const void* b) {
  std::vector<Difference> found;
  compare(type, a, b, {}, found);
  return found;
}

std::string readable(const Type& type, const void* value) {
  if (type.to_text != nullptr) return type.to_text(value);
  const auto element = [&](std::size_t i) { return readable(*type.element, type.at(value, i)); };
  const auto component = [&](std::size_t i) { return decimal(load<float>(value, i)); };
  const auto member = [&](std::size_t i) {
    const Field& field = type.fields[i];
    return formatted("{} {}", field.name, readable(*field.type, field.in(value)));
  };
  switch (type.kind) {
    case Kind::boolean: return load_word(type, value) != 0 ? "true" : "false";
    case Kind::integer: return std::to_string(static_cast<std::int32_t>(load_word(type, value)));
    case Kind::id:
    case Kind::flags: return to_hex(load_word(type, value), static_cast<int>(2 * type.size));
    case Kind::enumeration: {
      const std::uint32_t index = load_word(type, value);
      return index < type.names.size() ? std::string(type.names[index]) : std::to_string(index);
    }
    case Kind::f32: return decimal(load<float>(value));
    case Kind::f64: return decimal(load<double>(value));
    case Kind::floats: return "(" + listed(type.names.size(), kMostElementsShown, component) + ")";
    case Kind::optional: return type.count(value) == 0 ? "none" : element(0);
    case Kind::record: return "{" + listed(type.fields.size(), kMostElementsShown, member) + "}";
    default: return "[" + listed(type.count(value), kMostElementsShown, element) + "]";
  }
}

std::vector<std::string> columns_of(const Difference& difference, std::string_view a_name, std::string_view b_name) {
  const auto side = [](std::string_view name, const std::string& text, const std::string& bits) {
    return bits.empty() ? formatted("{} {}", name, text) : formatted("{} {} ({})", name, text, bits);
  };
  std::string distance;
  if (difference.ulps) distance = *difference.ulps == 0 ? "sign of zero" : formatted("{} ulp", *difference.ulps);
  return {difference.path, side(a_name, difference.a, difference.a_bits), side(b_name, difference.b, difference.b_bits),
          distance};
}

void write_difference(JsonWriter& out, const Difference& difference, std::string_view a_key, std::string_view b_key) {
  out.begin_object(JsonLayout::one_line).key("field").string(difference.path);
  out.key(a_key).string(difference.a).key(b_key).string(difference.b);
  if (!difference.a_bits.empty()) {
    out.key(formatted("{}_bits", a_key)).string(difference.a_bits);
    out.key(formatted("{}_bits", b_key)).string(difference.b_bits);
  }
  if (difference.ulps) out.key("ulps").unsigned_integer(*difference.ulps);
  out.end_object();
}

}  // namespace samestep
