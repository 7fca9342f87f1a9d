#include "reports/page/page.hpp"

#include <doctest/doctest.h>

#include <algorithm>
#include <limits>

#include "harness/ops/moves.hpp"
#include "harness/ops/polygons.hpp"
#include "harness/ops/trees.hpp"
#include "harness/shrink/edits.hpp"
#include "harness/tests/doubles.hpp"
#include "platform/files.hpp"
#include "reports/folder.hpp"
#include "reports/page/drawing.hpp"
#include "reports/page/html.hpp"
#include "reports/page/surroundings.hpp"
#include "reports/text.hpp"
#include "testing/support.hpp"

namespace samestep::reports {
namespace {

using testing::sweep_of;
using testing::town;

bool has(std::string_view text, std::string_view part) { return text.find(part) != std::string_view::npos; }

SweepResult swept(const char* candidate, const char* ops, std::uint64_t cases) {
  SweepOptions options = sweep_of(built_in(candidate), ops, cases);
  options.shrink.seconds = 0;
  return sweep(town(), options);
}

std::optional<Picture> drawn(const Artifact& artifact) {
  return picture_of(artifact.mismatch, artifact.world, artifact.explanation.traces);
}

template <class In>
AnsweredCase answered(const char* name, const In& in) {
  const Op& op = op_named(name);
  return Trial({built_in("graph"), built_in("flat")}, town()).run(op, Value(*op.input, &in));
}

TEST_CASE("a clean page gives the verdict and the ops") {
  const SweepResult result = swept("flat", "hits_solid,dot", 1200);
  const std::string page = page_html(result, "report");
  CHECK(has(page, "<h1>The same step in " + counted(result.summary.cases(), "case") + "</h1>"));
  CHECK(has(page, result.summary.digest()));
  CHECK(has(page, "<code>hits_solid</code>"));
  CHECK_FALSE(has(page, "id=\"mismatches\""));
  CHECK(has(page_html({}, "report"), "<h1>Nothing was compared</h1>"));
}

TEST_CASE("the page explains every artifact, and merging writes it too") {
  const SweepResult result = swept("fault:negative-child-first", "transition", 600);
  REQUIRE(result.artifacts.size() > 1);
  const testing::ScratchFolder folder;
  ReportFolder(folder / "shard").write(result);
  ReportFolder(folder / "whole").write(merge_reports({folder / "shard"}));
  const std::string page = read_text_file(folder / "whole" / "index.html");
  CHECK(page == page_html(result, folder / "whole"));
  CHECK(has(page, "<tr class=\"parting\">"));
  CHECK(has(page, "the far side is searched first"));
  for (const Artifact& artifact : result.artifacts) {
    const std::string_view from = std::string_view(page).substr(page.find("id=\"" + artifact.id + "\""));
    const std::string_view part = from.substr(0, from.find("Artifact: "));
    CHECK(has(page, "href=\"#" + artifact.id + "\""));
    CHECK(has(part, escaped(artifact.explanation.looks_like.front())));
    CHECK(has(part, escaped(artifact.explanation.place)));
    CHECK(has(part, "<svg"));
    CHECK(has(part, escaped(replay_command(artifact, folder / "whole" / "mismatches" / (artifact.id + ".json")))));
  }
}

TEST_CASE("users' text stays text, and cannot swell the page") {
  const std::string nasty = "\"><x-nasty>&amp;\xFF\x1B";
  SweepResult result = swept("fault:negative-child-first", "transition", 600);
  REQUIRE_FALSE(result.artifacts.empty());
  Summary& summary = result.summary;
  result.artifacts.erase(result.artifacts.begin() + 1, result.artifacts.end());
  Artifact& artifact = result.artifacts.at(0);
  const std::size_t size = page_html(result, "report").size();
  summary.world = summary.identity.program = summary.identity.candidate = summary.identity.reference = nasty;
  summary.world_notes = artifact.notes = artifact.explanation.looks_like = {nasty};
  summary.ops.front().skip_reasons[nasty] = summary.ops.front().outcomes[nasty] = 1;
  summary.groups[{"dot", Nature::failure, nasty, nasty, nasty}] = {1, false, {0}};
  artifact.candidate = "pipe:" + nasty;
  artifact.reference = "<x-nasty>";
  artifact.id = artifact.shrunk_to = artifact.explanation.place = artifact.explanation.course = nasty;
  artifact.explanation.differences = {{nasty, nasty, nasty, nasty, nasty}};
  artifact.explanation.traces.candidate.at(0) = {1'000'000, nasty, nasty, nasty, {}, {}, nasty};
  artifact.mismatch.candidate.lapse = {
      .kind = Lapse::Kind::failed, .cause = nasty, .details = nasty + std::string(1'000'000, 'e') + "last words"};

  const std::string page = page_html(result, "<x-nasty>");
  CHECK(has(page, "&#34;&#62;&#60;x-nasty&#62;&#38;amp;\xEF\xBF\xBD\xEF\xBF\xBD"));
  CHECK_FALSE(has(page, "<x-nasty"));
  CHECK(page.find_first_of("\xFF\x1B") == std::string::npos);
  CHECK(has(page, "last words"));
  CHECK(page.size() < size + 20'000);
}

TEST_CASE("a page has room for few of a thousand groups, but for one of each op") {
  SweepResult result = swept("fault:swap-children", "hits_solid", 100);
  Artifact artifact = result.artifacts.at(0);
  for (std::uint64_t i = 1; i < Summary::kMaxGroups; ++i) {
    artifact.cause = {i == 1 ? "trajectory" : "hits_solid", Nature::rounding, "", std::to_string(i)};
    artifact.id = artifact.cause.op + "-" + std::to_string(1000 + i);
    result.summary.groups[artifact.cause] = {1, false, {i}};
    result.artifacts.push_back(artifact);
  }
  const std::string page = page_html(result, "report");
  CHECK(has(page, "id=\"trajectory-1001\""));
  CHECK(has(page, "40 of the " + counted(result.artifacts.size(), "artifact")));
  CHECK(has(page, "The rest are in summary.json."));
  CHECK(page.size() < 1'500'000);
}

TEST_CASE("long text is cut between characters") {
  std::string accents;
  for (int i = 0; i < 100; ++i) accents += "\xC3\xA9";
  for (const std::size_t most : {20, 21, 22, 23}) CHECK_FALSE(has(Html(accents, most).markup(), "\xEF\xBF\xBD"));
  CHECK(has(Html(accents, 40).markup(), "[160 bytes left out]"));
}

TEST_CASE("the page points to rounding only where that is most of what differs") {
  constexpr std::string_view kAdvice = "Most mismatches are rounding only";
  CHECK(has(page_html(swept("fault:renormalize-planes", "trees", 20'000), "report"), kAdvice));
  CHECK_FALSE(has(page_html(swept("fault:swap-children", "trees", 2000), "report"), kAdvice));
}

TEST_CASE("the page says when trees were built, and when geometry may be the game's") {
  SweepResult result = swept("fault:swap-children", "hits_solid", 100);
  CHECK_FALSE(has(page_html(result, "report"), "redistribute"));
  world::World geometry = *result.artifacts.at(0).world.source().whole();
  geometry.provenance = {.game_geometry = true, .built_trees = true};
  result.artifacts.at(0).world = open_in_memory(geometry);
  const std::string page = page_html(result, "report");
  CHECK(has(page, "redistribute"));
  CHECK(has(page, "built by samestep"));
}

TEST_CASE("a tree query is drawn in the tree's space, with the polygon that each side names") {
  const SweepResult result = swept("fault:reverse-leaf-order", "static_overlap", 1000);
  REQUIRE_FALSE(result.artifacts.empty());
  for (const Artifact& artifact : result.artifacts) {
    const Picture picture = drawn(artifact).value();
    const Sphere sphere = static_cast<const StaticOverlapIn*>(artifact.mismatch.input.get())->sphere;
    const auto polygon_in = [](const Reply& reply) {
      return static_cast<const OverlapOut*>(reply.output.get())->polygon;
    };
    for (const Picture::Face& face : picture.faces) {
      CHECK(face.named_by_reference == (face.id == polygon_in(artifact.mismatch.reference)));
      CHECK(face.named_by_candidate == (face.id == polygon_in(artifact.mismatch.candidate)));
      if (face.is_named()) CHECK(polygon_hits_sphere({make_plane(face.vertices), face.vertices}, sphere));
    }
    CHECK(picture.faces.back().is_named());
  }
}

TEST_CASE("of a shape that stands in two places, the polygon is named where the two part") {
  Picture picture{.faces = {{{{0, 0, 0}}, "rock", PolygonId{2}}, {{{5, 0, 0}}, "rock", PolygonId{2}}}};
  CHECK(find_face(picture, "rock", PolygonId{2}, {1, 0, 0}) == &picture.faces.front());
  CHECK(find_face(picture, "rock", PolygonId{2}, {4, 0, 0}) == &picture.faces.back());
  CHECK(find_face(picture, "rock", PolygonId{3}, {}) == nullptr);
}

TEST_CASE("a move is drawn in its landblock, so a mover that stands at a site rests on a polygon there") {
  std::size_t standing = 0;
  for (const world::Site& site : town().source().whole()->sites) {
    const Position start{site.cell, site.origin + Vec{0, 0, 0.1F}};
    const AnsweredCase fall =
        answered("transition", TransitionIn{.spheres = {{{0, 0, 0.5F}, 0.5F}},
                                            .scale = 1,
                                            .begin_pos = start,
                                            .end_pos = {site.cell, site.origin - Vec{0, 0, 0.2F}}});
    const auto& out = *static_cast<const MoveOut*>(fall.reference.output.get());
    if (!out.contact.contact_plane_valid || out.contact.contact_plane_is_water) continue;
    ++standing;
    const Picture picture = picture_of(fall, town()).value();
    CHECK(length(picture.reference.path.front() - (start.origin + Vec{0, 0, 0.5F})) < 0.001F);
    const Sphere foot{picture.reference.spheres.at(0).center, 0.52F};
    CHECK(std::any_of(picture.faces.begin(), picture.faces.end(), [&](const Picture::Face& face) {
      return polygon_hits_sphere({make_plane(face.vertices), face.vertices}, foot);
    }));
  }
  CHECK(standing > 10);
}

TEST_CASE("every op's cases can be drawn, with finite numbers only") {
  const auto failing = [](const Op& /*op*/, const void* /*in*/, void* /*out*/) {
    return Lapse{.kind = Lapse::Kind::failed};
  };
  for (const Op& op : all_ops()) {
    CAPTURE(op.name);
    SweepOptions options = sweep_of(std::make_shared<testing::Altered>(failing), op.name, 2);
    options.shrink.seconds = 0;
    for (Artifact& artifact : sweep(town(), options).artifacts) {
      artifact.mismatch.candidate = artifact.mismatch.reference;
      const std::optional<Picture> picture = drawn(artifact);
      if (op.layer == Layer::arithmetic) CHECK_FALSE(picture);
      if (op.layer >= Layer::transitions && op.layer <= Layer::trajectories) CHECK(picture);
      const std::string figures = picture ? figures_of(*picture) : "";
      CHECK_FALSE((has(figures, "nan") || has(figures, "inf")));
    }
  }
  const Vec nowhere{std::numeric_limits<float>::quiet_NaN(), 1e30F, 0};
  CHECK_FALSE(picture_of(answered("make_plane", MakePlaneIn{{nowhere, nowhere, nowhere}}), town()));
  CHECK(picture_of(answered("polygon_hits_sphere", PolygonSphereIn{{nowhere}, {{}, 1}}), town())->faces.empty());
}

}  // namespace
}  // namespace samestep::reports
