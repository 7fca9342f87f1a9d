#include "harness/world.hpp"

#include <map>
#include <mutex>

#include "core/scene/atlas.hpp"
#include "oracle/storage.hpp"
#include "world/open.hpp"

namespace samestep {

struct OpenWorld::Forms {
  std::mutex mutex;
  std::map<std::pair<std::string, Rules::Word>, std::shared_ptr<const Atlas>> loaded;
};

OpenWorld::OpenWorld(std::shared_ptr<const world::Source> source)
    : source_(std::move(source)), forms_(std::make_shared<Forms>()) {}

std::shared_ptr<const Atlas> OpenWorld::graph(Rules rules) const {
  return form("graph", rules, [&] { return open_atlas(oracle::open_storage(source_), rules); });
}

std::shared_ptr<const Atlas> OpenWorld::form(const std::string& name, Rules rules,
                                             const std::function<std::shared_ptr<const Atlas>()>& load) const {
  const std::scoped_lock lock(forms_->mutex);
  std::shared_ptr<const Atlas>& atlas = forms_->loaded[{name, loading_rules(rules).bits}];
  if (!atlas) atlas = load();
  return atlas;
}

OpenWorld open_world(const std::string& what) { return OpenWorld(world::open_source(what)); }

}  // namespace samestep
