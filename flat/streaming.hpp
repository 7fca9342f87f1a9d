/// Landblocks that come and go while a game runs.
///
///     const Ticket ticket = streamer.request(id);            // The physics thread asks,
///     Prepared prepared = streamer.prepare(ticket);          // a loader thread does the work,
///     streamer.publish(std::move(prepared));                 // and between two moves it becomes visible.
///     engine.scene().release();
#pragma once

#include <memory>
#include <optional>
#include <vector>

#include "core/scene/atlas.hpp"

namespace samestep::flat {

enum class Residency : std::uint8_t {
  absent,
  demoted,  ///< Only its terrain is there: no rooms, buildings or statics.
  loaded,
};

/// One request for a landblock. It lapses when the landblock is requested again, cancelled, demoted or removed, and at
/// a reset.
struct Ticket {
  LandblockId landblock{};
  std::uint64_t number = 0;
};

/// Says that all views of a landblock changed together, and under which generation.
struct Receipt {
  LandblockId landblock{};
  std::uint64_t generation = 0;
};

/// What has become of the landblocks of one view. Each is released once, when the last of its holders lets go: the
/// streamer, a `Prepared`, or a scene.
struct Ledger {
  std::uint64_t made = 0;  ///< By preparing or by demoting.
  std::uint64_t released = 0;
  std::uint64_t retained_bytes = 0;  ///< Their terrain, cells and statics, without the geometry that they share.

  [[nodiscard]] std::uint64_t retained() const { return made - released; }
};

/// Every view of one landblock, ready to be published. Dropping it releases them.
class Prepared {
 public:
  Prepared(Prepared&&) noexcept;
  Prepared& operator=(Prepared&&) noexcept;
  ~Prepared();

 private:
  friend class Streamer;
  struct Content;
  explicit Prepared(std::unique_ptr<Content> content);

  std::unique_ptr<Content> content_;
};

/// Holds the published landblocks of one world, in one view for each storage.
///
/// Any call may come from any thread. A scene keeps what it has seen, absences included, until `Scene::release`: call
/// that when `generation` has changed. Scenes over different views agree if nothing changes between their moves, so in
/// that case leave everything but `prepare` to the thread that runs them.
class Streamer {
 public:
  /// Landblocks come out as if the whole world had been loaded in ascending order of id, under `rules`.
  Streamer(std::vector<std::shared_ptr<const Storage>> storages, Rules rules);
  Streamer(const Streamer&) = delete;
  Streamer& operator=(const Streamer&) = delete;
  ~Streamer();  ///< Resets: a view that outlives it has no landblocks.

  /// The atlas over storage number `index`. It never loads a landblock: one that is not published is missing. A model
  /// is loaded when it is first asked for, so to keep that off the physics thread, ask earlier and hold on to it.
  [[nodiscard]] std::shared_ptr<const Atlas> view(std::size_t index = 0) const;

  /// Makes the landblock pending. Whatever is published stays until the new one is, so this also serves to rehydrate a
  /// demoted landblock.
  [[nodiscard]] Ticket request(LandblockId id);

  /// Does the loading, without holding up any other call. It skips the work for a ticket that has lapsed. If it
  /// throws, the landblock stays pending.
  [[nodiscard]] Prepared prepare(const Ticket& ticket) const;

  /// None if its ticket has lapsed. A landblock that the world lacks counts as loaded, and stays missing.
  std::optional<Receipt> publish(Prepared prepared);

  /// Requests, prepares and publishes on the calling thread.
  std::optional<Receipt> load(LandblockId id) { return publish(prepare(request(id))); }

  /// Lets the landblock's ticket lapse. Returns whether it was pending.
  bool cancel(LandblockId id);

  /// Cancels, and drops all but the terrain; none unless it was loaded. Nothing may be left in its rooms.
  std::optional<Receipt> demote(LandblockId id);

  /// Cancels, and drops it; none if it was absent.
  std::optional<Receipt> remove(LandblockId id);

  /// Cancels and drops everything.
  void reset();

  /// Grows with every receipt and every reset. Reading it takes no lock.
  [[nodiscard]] std::uint64_t generation() const;

  [[nodiscard]] Residency residency(LandblockId id) const;
  [[nodiscard]] bool is_pending(LandblockId id) const;
  [[nodiscard]] Ledger ledger(std::size_t index = 0) const;

 private:
  struct State;
  class View;
  std::shared_ptr<State> state_;
};

}  // namespace samestep::flat
