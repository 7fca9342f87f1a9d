#include "harness/sweep/plan.hpp"

#include <algorithm>
#include <charconv>

#include "harness/generate/generator.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"
#include "world/spelling.hpp"

namespace samestep {
namespace {

bool is_valid(Shard shard) { return shard.index >= 1 && shard.index <= shard.count && shard.count <= Shard::kMaxCount; }

[[noreturn]] void fail_shard(std::string_view text) {
  throw Error(formatted("{} is no shard: write K/N, with K from 1 to N and N at most {}, as in 2/4", in_quotes(text),
                        Shard::kMaxCount));
}

/// 0 unless all of `text` is a number.
std::uint32_t number_in(std::string_view text) {
  std::uint32_t number = 0;
  const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
  return error == std::errc() && end == text.data() + text.size() ? number : 0;
}

}  // namespace

Shard parse_shard(std::string_view text) {
  const std::size_t slash = text.find('/');
  if (slash == std::string_view::npos) fail_shard(text);
  const Shard shard{number_in(text.substr(0, slash)), number_in(text.substr(slash + 1))};
  if (!is_valid(shard)) fail_shard(text);
  return shard;
}

Plan::Plan(const std::vector<const Op*>& ops, std::optional<std::uint64_t> cases, Shard shard)
    : stride_(shard.count), has_end_(cases.has_value()) {
  if (!is_valid(shard)) fail_shard(formatted("{}/{}", shard.index, shard.count));
  if (cases > kMaxCases) throw Error(formatted("a run has at most {} cases", kMaxCases));
  for (const Op* op : ops) {
    const OpShare share = share_of(*op);
    // Each op starts in another shard, or the first shard would get all the ops that have one block.
    const std::uint64_t first_block = (shard.index - 1 + lanes_.size()) % stride_;
    lanes_.push_back({.op = op, .block_size = share.block_size, .weight = share.weight, .first_block = first_block});
  }
  if (cases && !lanes_.empty()) share_out(*cases);
}

void Plan::share_out(std::uint64_t cases) {
  std::uint64_t left = cases;
  std::uint64_t weights = 0;
  for (Lane& lane : lanes_) {
    lane.quota = std::min(lane.block_size, cases / lanes_.size());
    left -= lane.quota;
    weights += lane.weight;
  }
  const std::uint64_t by_weight = left;
  for (Lane& lane : lanes_) {
    const std::uint64_t part = (by_weight / weights * lane.weight) + (by_weight % weights * lane.weight / weights);
    lane.quota += part;
    left -= part;
  }
  // Rounding down has left fewer cases than there are ops.
  for (std::size_t i = 0; i < left; ++i) ++lanes_[i].quota;
}

std::uint64_t Plan::next_number(const Lane& lane) const { return lane.first_block + (lane.blocks_dealt * stride_); }

std::optional<Block> Plan::next() {
  const auto headway = [](const Lane& lane) {
    return static_cast<double>(lane.blocks_dealt * lane.block_size) / static_cast<double>(lane.weight);
  };
  Lane* behind = nullptr;
  for (Lane& lane : lanes_) {
    if (next_number(lane) * lane.block_size >= lane.quota) continue;
    if (behind == nullptr || headway(lane) < headway(*behind)) behind = &lane;
  }
  if (behind == nullptr) return std::nullopt;
  const std::uint64_t number = next_number(*behind);
  const std::uint64_t first_case = number * behind->block_size;
  ++behind->blocks_dealt;
  const auto count = static_cast<std::size_t>(std::min(behind->block_size, behind->quota - first_case));
  return Block{behind->op, number, count, first_case};
}

std::optional<std::uint64_t> Plan::cases() const {
  if (!has_end_) return std::nullopt;
  std::uint64_t total = 0;
  for (const Lane& lane : lanes_) {
    const std::uint64_t full_blocks = lane.quota / lane.block_size;
    total += (full_blocks + stride_ - 1 - lane.first_block) / stride_ * lane.block_size;
    if (full_blocks % stride_ == lane.first_block) total += lane.quota % lane.block_size;
  }
  return total;
}

}  // namespace samestep
