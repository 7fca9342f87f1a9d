#include "harness/schema/json.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <limits>
#include <mutex>
#include <unordered_map>
#include <utility>

#include "core/ids.hpp"
#include "harness/schema/access.hpp"
#include "harness/schema/diff.hpp"
#include "harness/schema/values.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

/// How many levels of records keep their absent fields: an output, and the records directly in it.
constexpr int kMergedLevels = 2;

const void* default_of(const Type& type) {
  // Not one for each thread: MinGW frees a thread's variables before it runs their destructors.
  static std::mutex mutex;
  static std::unordered_map<const Type*, Value> defaults;
  const std::scoped_lock lock(mutex);
  return defaults.try_emplace(&type, type).first->second.get();
}

void append_bits(std::string& text, std::uint64_t bits, int digits) {
  text.append(static_cast<std::size_t>(digits), '0');
  for (auto digit = text.rbegin(); bits != 0; bits >>= 4U) *digit++ = "0123456789abcdef"[bits & 0xFU];
}

class Writer {
 public:
  Writer(JsonWriter& out, Fields fields) : out_(out), fields_(fields) {}

  /// `assumed` is what the reader starts from, for the `merged` levels of records from this one down.
  void value(const Type& type, const void* from, const void* assumed, int merged) {
    if (type.to_text != nullptr) {
      out_.string(type.to_text(from));
    } else if (type.kind == Kind::record) {
      record(type, from, merged > 0 ? assumed : default_of(type), merged, false);
    } else if (type.kind == Kind::timeline) {
      timeline(type, from, assumed);
    } else if (type.kind == Kind::optional) {
      if (type.count(from) == 0) out_.null();
      if (type.count(from) != 0) value(*type.element, type.at(from, 0), nullptr, 0);
    } else if (type.is_container()) {
      elements(type, from, type.count(from));
    } else {
      scalar(type, from);
    }
  }

 private:
  void scalar(const Type& type, const void* from) {
    text_.clear();
    switch (type.kind) {
      case Kind::boolean: out_.boolean(load_word(type, from) != 0); return;
      case Kind::integer: out_.integer(static_cast<std::int32_t>(load_word(type, from))); return;
      case Kind::f64: append_bits(text_, load<std::uint64_t>(from), 16); break;
      case Kind::f32:
      case Kind::floats:
        for (std::size_t i = 0; i < type.size / sizeof(float); ++i) {
          if (i != 0) text_ += ' ';
          append_bits(text_, load<std::uint32_t>(from, i), 8);
        }
        break;
      default: text_ = readable(type, from);
    }
    out_.string(text_);
  }

  void elements(const Type& type, const void* from, std::size_t count) {
    out_.begin_array();
    for (std::size_t i = 0; i < count; ++i) value(*type.element, type.at(from, i), nullptr, 0);
    out_.end_array();
  }

  /// The entries for the spheres in use, and any later one that the reader would otherwise get wrong.
  void per_sphere(const Type& type, const void* from, const void* assumed, std::int32_t spheres) {
    std::size_t count = type.count(from);
    while (static_cast<std::int32_t>(count) > std::max(spheres, 0) &&
           same_bits(*type.element, type.at(from, count - 1), type.at(assumed, count - 1))) {
      --count;
    }
    elements(type, from, count);
  }

  void record(const Type& type, const void* from, const void* assumed, int merged, bool all_sparse) {
    out_.begin_object();
    for (const Field& field : type.fields) {
      const bool may_omit = fields_ == Fields::changed && (field.sparse || all_sparse);
      if (may_omit && same_bits(*field.type, field.in(from), field.in(assumed))) continue;
      out_.key(field.name);
      if (const Field* spheres = field.type->kind == Kind::array ? type.field("num_sphere") : nullptr) {
        per_sphere(*field.type, field.in(from), field.in(assumed), load<std::int32_t>(spheres->in(from)));
      } else {
        value(*field.type, field.in(from), field.in(assumed), merged - 1);
      }
    }
    out_.end_object();
  }

  void timeline(const Type& type, const void* from, const void* assumed) {
    const bool has_start = assumed != nullptr && type.count(assumed) != 0;
    const void* before = has_start ? type.at(assumed, 0) : default_of(*type.element);
    out_.begin_array();
    for (std::size_t i = 0; i < type.count(from); ++i) {
      record(*type.element, type.at(from, i), before, 1, true);
      before = type.at(from, i);
    }
    out_.end_array();
  }

  JsonWriter& out_;
  Fields fields_;
  std::string text_;
};

/// Demands every digit, so that a decimal such as "10" is never taken for bits.
template <class Bits>
Bits parse_bits(Json json, std::string_view word) {
  const std::string_view digits = word.starts_with("0x") || word.starts_with("0X") ? word.substr(2) : word;
  Bits bits = 0;
  const char* stop = std::from_chars(digits.data(), digits.data() + digits.size(), bits, 16).ptr;
  if (digits.size() == 2 * sizeof(Bits) && stop == digits.data() + digits.size()) return bits;
  json.fail(formatted("expected a float's bits in {} hex digits, found {}; write a decimal as a JSON number",
                      2 * sizeof(Bits), in_quotes(word)));
}

std::uint32_t read_f32(Json json) {
  if (json.kind() == JsonKind::string) return parse_bits<std::uint32_t>(json, json.string());
  return std::bit_cast<std::uint32_t>(json.f32());
}

std::uint64_t read_f64(Json json) {
  if (json.kind() == JsonKind::string) return parse_bits<std::uint64_t>(json, json.string());
  return std::bit_cast<std::uint64_t>(json.f64());
}

void read_floats(Json json, const Type& type, void* to) {
  std::size_t count = 0;
  const auto add = [&](std::uint32_t bits) {
    if (count < type.names.size()) store(to, bits, count);
    ++count;
  };
  if (json.kind() == JsonKind::array) {
    for (const Json item : json.items()) add(read_f32(item));
  } else {
    const std::string_view text = json.string();
    for (std::size_t start = text.find_first_not_of(' '); start != std::string_view::npos;) {
      const std::size_t end = text.find(' ', start);
      add(parse_bits<std::uint32_t>(json, text.substr(start, end - start)));
      start = text.find_first_not_of(' ', end);
    }
  }
  if (count == type.names.size()) return;
  json.fail(formatted("a {} has {} floats, but this has {}", type.name, type.names.size(), count));
}

std::uint32_t read_enumerator(Json json, const Type& type) {
  const std::string name = lower_case(json.string());
  const auto found = std::find(type.names.begin(), type.names.end(), name);
  if (found != type.names.end() && !name.empty()) return static_cast<std::uint32_t>(found - type.names.begin());
  std::string hint = did_you_mean(name, type.names);
  if (hint.empty()) {
    for (const std::string_view known : type.names)
      hint += (hint.empty() ? "; it is one of " : ", ") + std::string(known);
  }
  json.fail(formatted("unknown {} {}{}", type.name, in_quotes(json.string()), hint));
}

std::uint32_t read_word(Json json, const Type& type) {
  const std::uint32_t most = type.size == 2 ? 0xFFFF : 0xFFFFFFFF;
  using Limits = std::numeric_limits<std::int32_t>;
  switch (type.kind) {
    case Kind::boolean: return json.boolean() ? 1 : 0;
    case Kind::enumeration: return read_enumerator(json, type);
    case Kind::f32: return read_f32(json);
    case Kind::integer:
      return static_cast<std::uint32_t>(type.size == 2 ? json.integer(0, most)
                                                       : json.integer(Limits::min(), Limits::max()));
    default:
      return json.kind() == JsonKind::number ? static_cast<std::uint32_t>(json.integer(0, most)) : json.hex(most);
  }
}

using Missing = std::vector<std::string>;

/// About what one of them takes.
constexpr std::size_t kBytesOfPath = 64;

/// What the lists within a value hold.
std::size_t list_bytes(const Type& type, const void* value) {
  std::size_t bytes = 0;
  for (const Field& field : type.fields) bytes += list_bytes(*field.type, field.in(value));
  if (!type.is_container()) return bytes;
  for (std::size_t i = 0; i < type.count(value); ++i) bytes += list_bytes(*type.element, type.at(value, i));
  const bool is_list = type.kind == Kind::list || type.kind == Kind::timeline;
  return bytes + (is_list ? type.count(value) * type.element->size : 0);
}

/// Paths are built on the way out, so that reading a complete value builds none.
void add_below(Missing& all, std::string_view step, const Missing& inner) {
  for (const std::string& path : inner)
    all.push_back(formatted("{}{}{}", step, path.starts_with('[') ? "" : ".", path));
}

/// Counts the memory that it fills: three bytes of JSON can stand for a whole record, or a copy of the one before.
class ValueReader {
 public:
  Missing read(Json json, const Type& type, void* to, int merged) {
    if (type.from_text != nullptr) {
      if (type.from_text(to, json.string())) return {};
      json.fail(formatted("expected a string like {}, found {}", in_quotes(type.to_text(default_of(type))),
                          in_quotes(json.string())));
    }
    switch (type.kind) {
      case Kind::record:
        if (merged <= 0) type.assign(to, default_of(type));
        return read_record(json, type, to, merged, false);
      case Kind::optional:
        type.resize(to, json.is_null() ? 0 : 1);
        return json.is_null() ? Missing{} : read(json, *type.element, type.at(to, 0), 0);
      case Kind::array:
      case Kind::list:
      case Kind::timeline: return read_elements(json, type, to);
      case Kind::floats: read_floats(json, type, to); return {};
      case Kind::f64: store(to, read_f64(json)); return {};
      default: store_word(type, to, read_word(json, type)); return {};
    }
  }

  void claim(Json json, std::size_t bytes) {
    claimed_ += bytes;
    if (claimed_ > kMaxValueBytes)
      json.fail(formatted("it takes more than the limit of {} MiB of memory", kMaxValueBytes >> 20U));
  }

 private:
  Missing read_record(Json json, const Type& type, void* to, int merged, bool all_sparse) {
    Missing missing;
    std::size_t required = 0;
    for (const Json member : json.members()) {
      const Field* field = type.field(member.key());
      if (field == nullptr) {
        std::vector<std::string_view> names(type.fields.size());
        std::transform(type.fields.begin(), type.fields.end(), names.begin(), [](const Field& f) { return f.name; });
        json.fail(formatted("unknown key {}{}", in_quotes(member.key()), did_you_mean(member.key(), names)));
      }
      add_below(missing, field->name, read(member, *field->type, field->in(to), merged - 1));
      if (!field->sparse) ++required;
      if (field->type->kind == Kind::array && field->type->from_text == nullptr &&
          type.field("num_sphere") == nullptr) {
        const std::size_t given = member.items().size();
        if (given < field->type->count(field->in(to))) missing.push_back(formatted("{}[{}]", field->name, given));
      }
    }
    const auto is_required = [](const Field& field) { return !field.sparse; };
    if (all_sparse || std::cmp_equal(required, std::count_if(type.fields.begin(), type.fields.end(), is_required))) {
      return missing;
    }
    for (const Field& field : type.fields) {
      if (is_required(field) && !json.find(field.name)) missing.emplace_back(field.name);
    }
    return missing;
  }

  Missing read_elements(Json json, const Type& type, void* to) {
    const std::vector<Json> items = json.items();
    if (type.kind == Kind::array && items.size() > type.count(to)) {
      json.fail(formatted("expected at most {} entries, found {}", type.count(to), items.size()));
    }
    if (items.size() > kMaxListEntries) json.fail(formatted("a list has at most {} entries", kMaxListEntries));
    std::optional<Value> start;
    if (type.kind == Kind::timeline) {
      start.emplace(*type.element, type.count(to) != 0 ? type.at(to, 0) : default_of(*type.element));
    }
    claim(json, items.size() * type.element->size);
    type.resize(to, items.size());
    Missing missing;
    for (std::size_t i = 0; i < items.size(); ++i) {
      void* element = type.at(to, i);
      if (start) {
        const void* before = i == 0 ? start->get() : type.at(to, i - 1);
        claim(json, list_bytes(*type.element, before));
        type.element->assign(element, before);
      }
      const Missing inner =
          start ? read_record(items[i], *type.element, element, 1, true) : read(items[i], *type.element, element, 0);
      claim(json, inner.size() * kBytesOfPath);
      if (!inner.empty()) add_below(missing, formatted("[{}]", i), inner);
    }
    return missing;
  }

  std::size_t claimed_ = 0;
};

}  // namespace

void write_value(JsonWriter& out, const Type& type, const void* value, const void* baseline, Fields fields) {
  Writer(out, fields).value(type, value, baseline != nullptr ? baseline : default_of(type), kMergedLevels);
}

std::vector<std::string> read_value(Json json, const Type& type, void* value) {
  return ValueReader().read(json, type, value, kMergedLevels);
}

std::vector<Value> read_values(Json array, const Type& type) {
  ValueReader reader;
  std::vector<Value> values;
  for (const Json item : array.items()) {
    reader.claim(array, sizeof(Value) + type.size);
    reader.read(item, type, values.emplace_back(type).get(), kMergedLevels);
  }
  return values;
}

void reset_value(const Type& type, void* value) { type.assign(value, default_of(type)); }

}  // namespace samestep
