/// From the object graph to the bytes of flat assets. Every float is copied bit for bit, nothing recurses, and equal
/// input gives equal bytes.
#pragma once

#include <vector>

#include "core/scene/storage.hpp"
#include "flat/assets.hpp"
#include "oracle/graph.hpp"

namespace samestep::bake {

using Bytes = std::vector<std::byte>;

/// These two throw for a leaf that names a polygon that does not exist, or more than 65,535 of them.
[[nodiscard]] Bytes flatten(const oracle::ShapeGraph& shape);
[[nodiscard]] Bytes flatten(const oracle::CellStructGraph& cell_struct);

/// Throws for a portal whose polygon `geometry` lacks.
[[nodiscard]] Bytes flatten(const CellRecord& cell, const world::CellStruct& geometry);

[[nodiscard]] Bytes flatten(const SetupRecord& setup);
[[nodiscard]] Bytes flatten(const LandblockRecord& landblock, std::span<const CellId> rooms);
[[nodiscard]] Bytes flatten(const LandHeights& land_heights, const std::optional<LoadOrder>& order);

/// Lays arrays out as `flat::ArrayReader` reads them.
class ArrayWriter {
 public:
  void operator()(const auto&... members) { (write(members), ...); }
  [[nodiscard]] Bytes finish() const;

 private:
  struct Array {
    std::size_t count;
    std::span<const std::byte> bytes;
  };

  template <class T>
  void write(const std::span<const T>& array) {
    arrays_.push_back({array.size(), std::as_bytes(array)});
  }

  template <class T>
  void write(const T& single) {
    write(std::span<const T>(&single, 1));
  }

  std::vector<Array> arrays_;
};

/// The inverse of `flat::view_of`.
template <class Asset>
[[nodiscard]] Bytes bytes_of(Asset asset) {
  ArrayWriter writer;
  asset.arrays(writer);
  return writer.finish();
}

}  // namespace samestep::bake
