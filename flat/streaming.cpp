#include "flat/streaming.hpp"

#include <atomic>
#include <deque>
#include <map>
#include <mutex>

#include "core/scene/loader.hpp"
#include "platform/error.hpp"

namespace samestep::flat {
namespace {

template <class T>
std::size_t bytes_of(const std::vector<T>& things) {
  return things.capacity() * sizeof(T);  // NOLINT(bugprone-sizeof-expression): some do hold pointers.
}

std::size_t bytes_of(const Landblock& block) {
  std::size_t bytes = sizeof block + bytes_of(block.rooms) + bytes_of(block.buildings) + bytes_of(block.statics);
  for (const LandCell& cell : block.land) bytes += bytes_of(cell.statics);
  for (const auto& room : block.rooms) {
    if (room) bytes += sizeof(Room) + bytes_of(room->statics) + bytes_of(room->visible);
  }
  for (const auto& building : block.buildings) bytes += sizeof(Building) + bytes_of(building->entrances);
  for (const auto& object : block.statics) {
    bytes += sizeof(Static) + bytes_of(object->object.parts) + bytes_of(object->cells);
  }
  return bytes;
}

/// It may outlive its streamer, in the landblocks that scenes still hold.
struct Books {
  std::mutex mutex;
  Ledger ledger;
};

/// A landblock that is entered in the books for as long as it lives.
class Booked {
 public:
  Booked(std::shared_ptr<const Landblock> block, std::shared_ptr<Books> books)
      : block_(std::move(block)), books_(std::move(books)), bytes_(bytes_of(*block_)) {
    const std::scoped_lock lock(books_->mutex);
    ++books_->ledger.made;
    books_->ledger.retained_bytes += bytes_;
  }
  Booked(const Booked&) = delete;
  Booked& operator=(const Booked&) = delete;

  ~Booked() {
    block_.reset();
    const std::scoped_lock lock(books_->mutex);
    ++books_->ledger.released;
    books_->ledger.retained_bytes -= bytes_;
  }

 private:
  std::shared_ptr<const Landblock> block_;
  std::shared_ptr<Books> books_;
  std::size_t bytes_;
};

/// One storage's part of a streamer.
struct Side {
  explicit Side(std::shared_ptr<const Storage> storage) : models(std::move(storage)) {}

  [[nodiscard]] std::shared_ptr<const Landblock> book(const std::shared_ptr<const Landblock>& block) const {
    return {std::make_shared<const Booked>(block, books), block.get()};
  }

  Models models;
  std::shared_ptr<Books> books = std::make_shared<Books>();
};

/// One view of a landblock.
struct Piece {
  std::shared_ptr<const Landblock> block;  ///< Null if the world lacks it.
  LandblockRecord ground;                  ///< Its terrain alone, so that demoting it reads nothing.
};

struct Resident {
  Residency residency = Residency::absent;
  std::vector<Piece> pieces;  ///< One for each side.
};

}  // namespace

// What a call replaces is declared before its lock, so that it is freed after the lock is given up.
struct Streamer::State {
  [[nodiscard]] bool holds(const Ticket& ticket) const {
    const auto found = pending.find(ticket.landblock);
    return found != pending.end() && found->second == ticket.number;
  }

  [[nodiscard]] const Side& side(std::size_t index) const {
    if (index >= sides.size()) throw Error("the streamer has no view " + std::to_string(index));
    return sides[index];
  }

  std::deque<Side> sides;
  Rules rules;
  std::atomic<std::uint64_t> generation = 0;

  std::mutex mutex;  ///< For the rest.
  std::map<LandblockId, Resident> residents;
  std::map<LandblockId, std::uint64_t> pending;  ///< The number of each valid ticket.
  std::uint64_t tickets_issued = 0;
};

class Streamer::View final : public Atlas {
 public:
  View(std::shared_ptr<State> state, std::size_t index)
      : state_(std::move(state)), models_(state_->side(index).models), index_(index) {}

  std::shared_ptr<const Landblock> landblock(LandblockId id) const override {
    const std::scoped_lock lock(state_->mutex);
    const auto found = state_->residents.find(id);
    return found == state_->residents.end() ? nullptr : found->second.pieces[index_].block;
  }

  std::shared_ptr<const Model> model(ModelId id) const override { return models_.model(id); }
  std::unique_ptr<Kernels> kernels() const override { return models_.storage().kernels(); }

 private:
  std::shared_ptr<State> state_;
  const Models& models_;
  std::size_t index_;
};

struct Prepared::Content {
  std::shared_ptr<const void> maker;  ///< Stands for the streamer.
  Ticket ticket;
  std::vector<Piece> pieces;
};

Prepared::Prepared(std::unique_ptr<Content> content) : content_(std::move(content)) {}
Prepared::Prepared(Prepared&&) noexcept = default;
Prepared& Prepared::operator=(Prepared&&) noexcept = default;
Prepared::~Prepared() = default;

Streamer::Streamer(std::vector<std::shared_ptr<const Storage>> storages, Rules rules)
    : state_(std::make_shared<State>()) {
  if (storages.empty()) throw Error("a streamer needs at least one storage");
  for (auto& storage : storages) state_->sides.emplace_back(std::move(storage));
  state_->rules = rules;
}

Streamer::~Streamer() { reset(); }

std::shared_ptr<const Atlas> Streamer::view(std::size_t index) const {
  return std::make_shared<const View>(state_, index);
}

Ticket Streamer::request(LandblockId id) {
  const std::scoped_lock lock(state_->mutex);
  return {id, state_->pending[id] = ++state_->tickets_issued};
}

Prepared Streamer::prepare(const Ticket& ticket) const {
  auto content = std::make_unique<Prepared::Content>(Prepared::Content{state_->sides.front().books, ticket});
  for (const Side& side : state_->sides) {
    if (const std::scoped_lock lock(state_->mutex); !state_->holds(ticket)) return Prepared(nullptr);
    Piece& piece = content->pieces.emplace_back();
    if (const auto block = load_landblock(side.models, ticket.landblock, state_->rules)) {
      const LandblockRecord record = side.models.storage().landblock(ticket.landblock).value();
      piece = {side.book(block), {record.id, record.heights, record.terrain}};
    }
  }
  return Prepared(std::move(content));
}

std::optional<Receipt> Streamer::publish(Prepared prepared) {
  if (!prepared.content_) return std::nullopt;
  auto& [maker, ticket, pieces] = *prepared.content_;
  if (maker != state_->sides.front().books) {
    throw Error("landblock " + to_hex(ticket.landblock) + " was prepared by another streamer");
  }
  const std::scoped_lock lock(state_->mutex);
  if (!state_->holds(ticket)) return std::nullopt;
  Resident& resident = state_->residents[ticket.landblock];
  resident.residency = Residency::loaded;
  resident.pieces.swap(pieces);
  state_->pending.erase(ticket.landblock);
  return Receipt{ticket.landblock, ++state_->generation};
}

bool Streamer::cancel(LandblockId id) {
  const std::scoped_lock lock(state_->mutex);
  return state_->pending.erase(id) != 0;
}

std::optional<Receipt> Streamer::demote(LandblockId id) {
  std::vector<Piece> pieces;
  const std::scoped_lock lock(state_->mutex);
  state_->pending.erase(id);
  const auto found = state_->residents.find(id);
  if (found == state_->residents.end() || found->second.residency != Residency::loaded) return std::nullopt;

  pieces = found->second.pieces;
  for (std::size_t i = 0; i < pieces.size(); ++i) {
    if (!pieces[i].block) continue;
    const Side& side = state_->sides[i];
    pieces[i].block = side.book(std::make_shared<Landblock>(pieces[i].ground, side.models.storage().land_heights()));
  }
  found->second.pieces.swap(pieces);
  found->second.residency = Residency::demoted;
  return Receipt{id, ++state_->generation};
}

std::optional<Receipt> Streamer::remove(LandblockId id) {
  decltype(State::residents)::node_type removed;
  const std::scoped_lock lock(state_->mutex);
  state_->pending.erase(id);
  removed = state_->residents.extract(id);
  if (removed.empty()) return std::nullopt;
  return Receipt{id, ++state_->generation};
}

void Streamer::reset() {
  decltype(State::residents) removed;
  const std::scoped_lock lock(state_->mutex);
  state_->pending.clear();
  removed.swap(state_->residents);
  ++state_->generation;
}

std::uint64_t Streamer::generation() const { return state_->generation; }

Residency Streamer::residency(LandblockId id) const {
  const std::scoped_lock lock(state_->mutex);
  const auto found = state_->residents.find(id);
  return found == state_->residents.end() ? Residency::absent : found->second.residency;
}

bool Streamer::is_pending(LandblockId id) const {
  const std::scoped_lock lock(state_->mutex);
  return state_->pending.contains(id);
}

Ledger Streamer::ledger(std::size_t index) const {
  Books& books = *state_->side(index).books;
  const std::scoped_lock lock(books.mutex);
  return books.ledger;
}

}  // namespace samestep::flat
