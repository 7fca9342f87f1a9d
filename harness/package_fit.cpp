#include "harness/package_fit.hpp"

#include <algorithm>

#include "flat/bake/assets.hpp"
#include "flat/bake/package_writer.hpp"
#include "flat/package.hpp"
#include "platform/error.hpp"
#include "world/format.hpp"

namespace samestep {

void refuse_foreign_package(const flat::Package& package, const world::Source& source) {
  std::vector<LandblockId> baked;
  for (const flat::AssetKey& key : package.keys()) {
    if (key.kind == flat::AssetKind::landblock) baked.push_back(static_cast<LandblockId>(key.id));
  }
  const std::vector<LandblockId> wanted = source.landblock_ids();
  const auto [in_package, in_world] = std::mismatch(baked.begin(), baked.end(), wanted.begin(), wanted.end());
  if (in_package == baked.end() && in_world == wanted.end()) return;
  const bool is_extra = in_world == wanted.end() || (in_package != baked.end() && *in_package < *in_world);
  throw Error(formatted("{}: it was not baked from {}: only the {} has landblock {}; give its source as --world",
                        package.name(), source.info().name, is_extra ? "package" : "world",
                        to_hex(is_extra ? *in_package : *in_world)));
}

std::optional<std::string> stale_package_note(const OpenWorld& world) {
  constexpr std::size_t kMostSampled = 1000;
  const flat::Package* package = world.package().get();
  // Another version of the bake gives other bytes for the same world.
  if (package == nullptr || world.is_package_alone() || package->header().bake_version != bake::kBakeVersion) return {};
  const std::shared_ptr<const flat::AssetSource> fresh = bake::flatten_on_demand(world.shared_source());
  const std::vector<flat::AssetKey> keys = package->keys();
  for (std::size_t i = 0; i < keys.size(); i += (keys.size() / kMostSampled) + 1) {
    const std::optional<flat::Blob> stored = package->find(keys[i]);
    const std::optional<flat::Blob> made = fresh->find(keys[i]);
    if (stored && made && std::ranges::equal(stored->bytes, made->bytes)) continue;
    return formatted(
        "{} was not baked from {} as it is now: they differ in {}. Mismatches may come from that and not from the "
        "physics, so bake it again.",
        package->name(), world.source().info().name, flat::to_string(keys[i]));
  }
  return std::nullopt;
}

}  // namespace samestep
