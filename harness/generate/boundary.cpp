#include "harness/generate/boundary.hpp"

#include <algorithm>

namespace samestep::generate {
namespace {

constexpr int kTriesToCross = 4;

/// Sizes keep their sign and their order of magnitude.
float draw_nearby(Rng& rng, float value, bool is_size, float reach) {
  const float change = rng.uniform(-reach, reach);
  return value + (is_size ? value * change / 2 : change);
}

/// Halving by value finds the magnitude in fewer steps than halving by rank, unless the boundary is at zero.
float halfway(float a, float b) {
  if ((a < 0 && b > 0) || (a > 0 && b < 0)) return 0;
  const float by_value = (a / 2) + (b / 2);
  if (a != 0 && b != 0 && by_value != a && by_value != b) return by_value;
  return float_of_rank((rank_of(a) + rank_of(b)) / 2);
}

}  // namespace

void Tweaker::add_leaves(const Type& type, void* value) {
  if (type.kind == Kind::f32) {
    leaves_.push_back({static_cast<float*>(value), true});
  } else if (type.kind == Kind::floats) {
    const std::size_t count = type.names.size();
    for (std::size_t i = 0; i < count; ++i) leaves_.push_back({static_cast<float*>(value) + i});
    if (type.name == "sphere") leaves_.back().is_size = true;
  } else if (type.is_container()) {
    for (std::size_t i = 0; i < type.count(value); ++i) add_leaves(*type.element, type.at(value, i));
  } else {
    // The entries for a head that is not there are not written to files, and so must stay as they are.
    const bool lacks_head = type.name == "Path" && !static_cast<const Path*>(value)->has_head();
    for (const Field& field : type.fields) {
      const bool is_cut = lacks_head && field.type->kind == Kind::array;
      add_leaves(is_cut ? *field.type->element : *field.type, field.in(value));
    }
  }
}

void Tweaker::apply(std::size_t count) {
  for (std::size_t i = 0; i < leaves_.size(); ++i) *leaves_[i].value = i < count ? leaves_[i].to : leaves_[i].from;
}

std::optional<Boundary> Tweaker::find_boundary(Rng& rng, Probe& probe, const Type& type, void* in, Signature signature,
                                               bool is_close) {
  leaves_.clear();
  add_leaves(type, in);
  std::erase_if(leaves_, [](const Leaf& leaf) { return !std::isfinite(*leaf.value); });
  if (leaves_.empty()) return std::nullopt;
  for (Leaf& leaf : leaves_) leaf.from = *leaf.value;

  // Change some of the floats, in a random order, until the case goes another way.
  std::size_t crossed = 0;
  for (int attempt = 0; attempt < kTriesToCross && crossed == 0; ++attempt) {
    const std::size_t count = 1 + rng.below(leaves_.size());
    const float reach = is_close ? rng.pick({1e-7F, 1e-6F, 1e-5F, 1e-3F}) : rng.pick({0.001F, 0.03F, 0.3F, 1.0F});
    for (std::size_t i = 0; i < count; ++i) {
      std::swap(leaves_[i], leaves_[i + rng.below(leaves_.size() - i)]);
      leaves_[i].to = draw_nearby(rng, leaves_[i].from, leaves_[i].is_size, reach);
    }
    apply(count);
    if (probe.run(in) != signature) crossed = count;
  }
  if (crossed == 0) return std::nullopt;

  // Find the one whose change tips it.
  for (std::size_t same = 0; crossed - same > 1;) {
    const std::size_t middle = (same + crossed) / 2;
    apply(middle);
    (probe.run(in) == signature ? same : crossed) = middle;
  }
  apply(crossed);

  const Leaf& leaf = leaves_[crossed - 1];
  Boundary boundary{leaf.value, leaf.from, leaf.to};
  std::optional<Signature> beyond = probe.run(in);
  while (std::abs(rank_of(boundary.one_side) - rank_of(boundary.other_side)) > 1) {
    *leaf.value = halfway(boundary.one_side, boundary.other_side);
    const std::optional<Signature> found = probe.run(in);
    if (found != signature) beyond = found;
    (found == signature ? boundary.one_side : boundary.other_side) = *leaf.value;
  }
  return beyond ? std::optional(boundary) : std::nullopt;
}

void Tweaker::make_wild(Rng& rng, const Type& type, void* in, bool spare_sizes) {
  leaves_.clear();
  add_leaves(type, in);
  if (leaves_.empty()) return;
  const Leaf& leaf = rng.pick(leaves_);
  if (!leaf.is_size || !spare_sizes) *leaf.value = draw_wild(rng);
}

}  // namespace samestep::generate
