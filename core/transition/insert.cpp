/// Offering the candidate position to the cells that it touches.

#include <algorithm>

#include "core/cells/cell_search.hpp"
#include "core/collide/cell_collision.hpp"
#include "core/collide/responses.hpp"
#include "core/scene/scene.hpp"
#include "core/transition/steps.hpp"

namespace samestep {
namespace {

/// The commonest search, cut short: the spheres are well inside one cell, and the list holds no other.
bool find_only_own_cell(Transition& t) {
  const CellId own = t.path.check_pos.cell;
  CellList& list = t.cell_array;
  if (list.size() > 1) return false;
  const Cell* cell = t.scene->cell(own);
  if (cell == nullptr || (!list.empty() && list[0].cell != cell)) return false;
  if (!t.kernels->keeps_to_itself(*cell, t.path.global_spheres(), t.rules)) return false;
  if (list.empty()) list.add(own, cell);
  t.path.hits_interior_cell = is_indoor(own);
  return true;
}

std::optional<CellId> search_cells(Transition& t, bool want_cell) {
  if (t.whole_move && find_only_own_cell(t)) return t.path.check_pos.cell;
  return traced(t, {.step = Step::find_cell_list, .cell = t.path.check_pos.cell}, [&] {
    const SphereSearch search{t.path.check_pos.cell, t.path.global_spheres(), want_cell,
                              t.rules.has(Rule::moves_not_pruned)};
    const CellsFound found = find_cell_list(*t.scene, search, t.cell_array, t.rules);
    t.path.hits_interior_cell = found.hits_interior_cell;
    return found.containing_cell;
  });
}

Outcome collide_unless_skipped(Transition& t, const Cell* cell, std::optional<CellId> skip) {
  return cell == nullptr || cell->id == skip ? Outcome::ok : collide_with_cell(t, *cell);
}

/// A step up inside a cell's test searches for cells again, so the list may change under this walk.
Outcome collide_in_list_order(Transition& t, std::optional<CellId> skip) {
  Outcome outcome = Outcome::ok;
  for (std::size_t i = 0; outcome == Outcome::ok && i < t.cell_array.size(); ++i) {
    outcome = collide_unless_skipped(t, t.cell_array[i].cell, skip);
  }
  return outcome;
}

Outcome collide_in_id_order(Transition& t, std::optional<CellId> skip) {
  std::vector<const Cell*>& stack = t.sorted_cells;
  const std::size_t first = stack.size();
  for (const CellList::Entry& entry : t.cell_array) {
    if (entry.cell != nullptr) stack.push_back(entry.cell);
  }
  std::ranges::sort(std::span(stack).subspan(first), {}, &Cell::id);

  Outcome outcome = Outcome::ok;
  for (std::size_t i = first; outcome == Outcome::ok && i < stack.size(); ++i) {
    outcome = collide_unless_skipped(t, stack[i], skip);
  }
  stack.resize(first);
  return outcome;
}

/// The foot's centre is in no cell. Unless that is off the map the mover goes on, and meets nothing from here on.
Outcome leave_all_cells(Transition& t) {
  const Path& path = t.path;
  if (path.step_down) return Outcome::collided;
  const Position position = is_indoor(path.check_pos.cell) ? path.check_pos : adjust_to_outside(path.check_pos);
  if (position.cell == CellId::nowhere) return Outcome::collided;
  t.set_check_pos(position, std::nullopt);
  return Outcome::ok;
}

/// One round of tests: the candidate's own cell, then the others.
Outcome offer_to_cells(Transition& t, int attempts) {
  Outcome outcome = insert_into_cell(t, t.path.check_cell, attempts);
  // Quirk: a graze outlives a refusal by the own cell, and can set off a step up in the next step.
  if (outcome == Outcome::collided && !t.rules.has(Rule::tidy_transition)) return outcome;
  if (outcome == Outcome::ok) outcome = check_other_cells(t, t.path.check_cell);
  if (outcome != Outcome::ok && outcome != Outcome::invalid) t.path.neg_poly_hit = false;
  return outcome;
}

/// It is the foot that slides, even when it was the head that grazed.
Outcome answer_graze(Transition& t) {
  Path& path = t.path;
  path.neg_poly_hit = false;
  if (!path.neg_step_up) return slide_sphere(t, kFoot, path.neg_collision_normal);
  return step_up_or_slide(t, path.neg_collision_normal);
}

bool has_lost_ground(const Transition& t) {
  return !t.contact.contact_plane_valid && t.mover.has(MoverFlag::contact) && !t.path.step_down &&
         t.path.check_cell.has_value() && t.mover.follows_ground();
}

}  // namespace

void build_cell_array(Transition& t) { search_cells(t, false); }

Outcome insert_into_cell(Transition& t, std::optional<CellId> cell, int attempts) {
  return traced(t, {.step = Step::insert_into_cell, .cell = cell.value_or(CellId::nowhere)}, [&] {
    if (!cell) return Outcome::collided;
    const Cell* found = t.scene->cell(*cell);
    if (found == nullptr) return Outcome::invalid;
    Outcome outcome = Outcome::ok;
    for (int attempt = 0; attempt < attempts; ++attempt) {
      outcome = collide_with_cell(t, *found);
      if (outcome == Outcome::ok || outcome == Outcome::collided) break;
      if (outcome == Outcome::slid) t.contact.drop_contact();
    }
    return outcome;
  });
}

Outcome check_other_cells(Transition& t, std::optional<CellId> skip) {
  return traced(t, {.step = Step::check_other_cells, .cell = skip.value_or(CellId::nowhere)}, [&] {
    const std::optional<CellId> home = search_cells(t, true);
    const Outcome outcome =
        t.rules.has(Rule::cells_by_id) ? collide_in_id_order(t, skip) : collide_in_list_order(t, skip);
    if (outcome == Outcome::slid) t.contact.drop_contact();
    if (outcome != Outcome::ok) return outcome;

    t.path.check_cell = home;
    if (!home) return leave_all_cells(t);
    t.path.adjust_check_pos(*home);
    return Outcome::ok;
  });
}

Outcome transitional_insert(Transition& t, int attempts) {
  return traced(t, {Step::transitional_insert}, [&] {
    const Path& path = t.path;
    Outcome outcome = Outcome::ok;
    if (!path.check_cell) return outcome;
    for (int round = 0; round < attempts; ++round) {
      outcome = offer_to_cells(t, attempts);
      if (outcome == Outcome::collided) break;
      if (outcome != Outcome::ok) continue;

      if (path.collide) return resolve_landing(t, attempts);
      if (path.neg_poly_hit && !path.step_down && !path.step_up) {
        outcome = answer_graze(t);
        continue;  // Whatever the answer was.
      }
      if (!has_lost_ground(t)) break;
      const EdgeSlide slide = regain_ground(t);
      outcome = slide.outcome;
      if (slide.done) break;
    }
    return outcome;
  });
}

Outcome insert_as_placement(Transition& t, int attempts) {
  t.path.backup = t.path.insert_type;
  t.path.insert_type = InsertType::placement;
  const Outcome outcome = transitional_insert(t, attempts);
  t.path.insert_type = t.path.backup;
  return outcome;
}

}  // namespace samestep
