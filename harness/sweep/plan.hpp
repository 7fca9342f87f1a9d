/// Which cases a run makes, and in what order.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "harness/ops/op.hpp"

namespace samestep {

/// The most cases that one run may ask for. Counts up to here are exact in any JSON reader.
inline constexpr std::uint64_t kMaxCases = 1'000'000'000'000'000;

/// One of `count` parts of a run, numbered from 1.
struct Shard {
  static constexpr std::uint32_t kMaxCount = 10'000;

  std::uint32_t index = 1;
  std::uint32_t count = 1;
};

/// "K/N". Throws for anything else.
[[nodiscard]] Shard parse_shard(std::string_view text);

/// The arguments of one `Generator::make_block`.
struct Block {
  const Op* op = nullptr;
  std::uint64_t number = 0;  ///< Among the blocks of its op.
  std::size_t count = 0;
  std::uint64_t first_case = 0;  ///< The number of its first case among those of its op.
};

/// Shares cases out to ops by `share_of`, and deals them in blocks. Every op gets a full block before any gets more, as
/// far as the total allows. The first blocks are one of each op in the order given; after that the op that is furthest
/// behind comes next, so a run that stops early has covered them all in proportion.
class Plan {
 public:
  /// `cases` is the total over all ops and shards. With none, the plan has no end.
  Plan(const std::vector<const Op*>& ops, std::optional<std::uint64_t> cases, Shard shard = {});

  /// The shard's next block; none after its last.
  [[nodiscard]] std::optional<Block> next();

  /// How many cases the shard's blocks hold in all; none without an end.
  [[nodiscard]] std::optional<std::uint64_t> cases() const;

 private:
  struct Lane {
    const Op* op = nullptr;
    std::uint64_t block_size = 0;
    std::uint64_t weight = 0;
    std::uint64_t quota = kMaxCases;
    std::uint64_t first_block = 0;  ///< Of this shard, which has every `stride_`th from there on.
    std::uint64_t blocks_dealt = 0;
  };

  void share_out(std::uint64_t cases);
  [[nodiscard]] std::uint64_t next_number(const Lane& lane) const;

  std::vector<Lane> lanes_;
  std::uint64_t stride_;
  bool has_end_;
};

}  // namespace samestep
