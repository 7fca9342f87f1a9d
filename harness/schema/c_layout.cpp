#include "harness/schema/c_layout.hpp"

#include <xxhash.h>

#include <algorithm>
#include <map>
#include <mutex>

#include "harness/schema/access.hpp"
#include "harness/schema/json.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {
namespace {

constexpr std::size_t kWord = sizeof(std::uint64_t);
constexpr std::size_t kListSize = 2 * kWord;

constexpr std::size_t rounded_up(std::size_t size, std::size_t alignment) {
  return (size + alignment - 1) / alignment * alignment;
}

std::byte* items_of(const std::byte* list) { return load<std::byte*>(list); }
std::size_t count_of(const std::byte* list) { return load<std::uint32_t>(list + kWord); }

std::uint64_t mixed(std::uint64_t hash, std::string_view text) {
  return XXH3_64bits_withSeed(text.data(), text.size(), hash);
}

void append_padded(std::string& bytes, const std::byte* from, std::size_t size) {
  bytes.append(reinterpret_cast<const char*>(from), size);
  bytes.append(rounded_up(size, kWord) - size, '\0');
}

std::byte* take_padded(std::span<std::byte>& rest, std::size_t size) {
  if (rounded_up(size, kWord) > rest.size()) throw Error("the structs are cut short");
  std::byte* start = rest.data();
  rest = rest.subspan(rounded_up(size, kWord));
  return start;
}

}  // namespace

std::byte* ListArena::allocate(std::size_t bytes) {
  constexpr std::size_t kBlockWords = 8192;
  const std::size_t words = (bytes / kWord) + 1;
  if (blocks_.empty() || words > blocks_.back().size() - words_used_) {
    blocks_.emplace_back(std::max(words, kBlockWords));
    words_used_ = 0;
  }
  std::uint64_t* start = blocks_.back().data() + words_used_;
  std::fill_n(start, words, 0);
  words_used_ += words;
  return reinterpret_cast<std::byte*>(start);
}

void ListArena::clear() {
  if (blocks_.size() > 1) blocks_.resize(1);
  words_used_ = 0;
}

const CLayout& CLayout::of(const Type& type) {
  static std::recursive_mutex mutex;
  static std::map<const Type*, CLayout> layouts;
  const std::scoped_lock lock(mutex);
  const auto known = layouts.find(&type);
  return known != layouts.end() ? known->second : layouts.emplace(&type, CLayout(type)).first->second;
}

CLayout::CLayout(const Type& type) : hash_(static_cast<std::uint64_t>(type.kind)) {
  using enum Step::Does;
  const CLayout* element = type.is_container() ? &of(*type.element) : nullptr;
  switch (type.kind) {
    case Kind::record:
      for (const Field& field : type.fields) {
        include(of(*field.type), field.offset);
        hash_ = mixed(hash_, field.name);
      }
      break;
    case Kind::array:
      for (std::size_t i = 0; i < type.size / type.element->size; ++i) include(*element, i * type.element->size);
      break;
    case Kind::optional:
      alignment_ = element->alignment_;
      size_ = alignment_ + element->size_;
      steps_ = {{optional, 0, 0, alignment_, &type, element}};
      break;
    case Kind::list:
    case Kind::timeline:
      alignment_ = kWord;
      size_ = kListSize;
      steps_ = {{list, 0, 0, 0, &type, element}};
      break;
    default:
      size_ = type.size;
      alignment_ = type.kind == Kind::floats ? sizeof(float) : size_;
      steps_ = {{copy, 0, 0, size_, &type}};
      if (type.kind == Kind::boolean) steps_.front().does = boolean;
      if (type.kind == Kind::enumeration) steps_.front().does = enumeration;
      // Naming one more flag changes nothing for a plug-in.
      for (const std::string_view name : type.names) hash_ = type.kind == Kind::flags ? hash_ : mixed(hash_, name);
  }
  size_ = rounded_up(size_, alignment_);
  hash_ = mixed(hash_, formatted("{} {}", size_, element != nullptr ? element->hash_ : 0));
  std::copy_if(steps_.begin(), steps_.end(), std::back_inserter(list_steps_), [](const Step& step) {
    return step.does == list || (step.does == optional && !step.element->list_steps_.empty());
  });
}

void CLayout::include(const CLayout& part, std::size_t in_value) {
  const std::size_t in_struct = rounded_up(size_, part.alignment_);
  for (Step step : part.steps_) {
    step.in_value += in_value;
    step.in_struct += in_struct;
    Step* last = steps_.empty() ? nullptr : &steps_.back();
    if (last != nullptr && last->does == Step::Does::copy && step.does == Step::Does::copy &&
        last->in_value + last->bytes == step.in_value && last->in_struct + last->bytes == step.in_struct) {
      last->bytes += step.bytes;
    } else {
      steps_.push_back(step);
    }
  }
  size_ = in_struct + part.size_;
  alignment_ = std::max(alignment_, part.alignment_);
  hash_ = mixed(hash_, std::to_string(part.hash_));
}

void CLayout::write(const void* value, std::byte* to, ListArena& arena) const {
  for (const Step& step : steps_) {
    const std::byte* member = static_cast<const std::byte*>(value) + step.in_value;
    std::byte* field = to + step.in_struct;
    switch (step.does) {
      case Step::Does::copy: std::memcpy(field, member, step.bytes); break;
      case Step::Does::boolean:
      case Step::Does::enumeration: *field = *member; break;
      case Step::Does::optional:
        if (step.type->count(member) == 0) break;
        *field = std::byte{1};
        step.element->write(step.type->at(member, 0), field + step.bytes, arena);
        break;
      case Step::Does::list: {
        const std::size_t count = step.type->count(member);
        if (count == 0) break;
        const std::size_t stride = step.element->size_;
        std::byte* items = arena.allocate(count * stride);
        store(field, items);
        store(field + kWord, static_cast<std::uint32_t>(count));
        for (std::size_t i = 0; i < count; ++i)
          step.element->write(step.type->at(member, i), items + (i * stride), arena);
      }
    }
  }
}

void CLayout::read(const std::byte* from, void* value) const {
  for (const Step& step : steps_) {
    void* member = static_cast<std::byte*>(value) + step.in_value;
    const std::byte* field = from + step.in_struct;
    const auto first_byte = static_cast<std::uint8_t>(*field);
    switch (step.does) {
      case Step::Does::copy: std::memcpy(member, field, step.bytes); break;
      case Step::Does::boolean: store(member, first_byte != 0); break;
      case Step::Does::enumeration:
        if (first_byte >= step.type->names.size()) throw Error(formatted("{} is no {}", first_byte, step.type->name));
        store(member, first_byte);
        break;
      case Step::Does::optional:
        step.type->resize(member, first_byte != 0 ? 1 : 0);
        if (first_byte != 0) step.element->read(field + step.bytes, step.type->at(member, 0));
        break;
      case Step::Does::list:
        step.type->resize(member, count_of(field));
        for (std::size_t i = 0; i < count_of(field); ++i) {
          step.element->read(items_of(field) + (i * step.element->size_), step.type->at(member, i));
        }
    }
  }
}

void CLayout::gather(const std::byte* structs, std::size_t count, std::string& bytes) const {
  append_padded(bytes, structs, count * size_);
  for (std::size_t i = 0; i < count && !list_steps_.empty(); ++i) gather_lists(structs + (i * size_), bytes);
}

void CLayout::gather_lists(const std::byte* from, std::string& bytes) const {
  for (const Step& step : list_steps_) {
    const std::byte* field = from + step.in_struct;
    if (step.does == Step::Does::optional) {
      if (*field != std::byte{0}) step.element->gather_lists(field + step.bytes, bytes);
    } else if (const std::size_t count = count_of(field); count != 0) {
      if (count > kMaxListEntries) throw Error(formatted("a list has the count {}", count));
      if (items_of(field) == nullptr) throw Error(formatted("a list has the count {}, but no items", count));
      step.element->gather(items_of(field), count, bytes);
    }
  }
}

void CLayout::link(std::span<std::byte> bytes, std::size_t count) const { link_run(bytes, count); }

std::byte* CLayout::link_run(std::span<std::byte>& rest, std::size_t count) const {
  std::byte* structs = take_padded(rest, count * size_);
  for (std::size_t i = 0; i < count && !list_steps_.empty(); ++i) link_lists(structs + (i * size_), rest);
  return structs;
}

void CLayout::link_lists(std::byte* at, std::span<std::byte>& rest) const {
  for (const Step& step : list_steps_) {
    std::byte* field = at + step.in_struct;
    if (step.does == Step::Does::list) {
      store(field, step.element->link_run(rest, count_of(field)));
    } else if (*field != std::byte{0}) {
      step.element->link_lists(field + step.bytes, rest);
    }
  }
}

}  // namespace samestep
