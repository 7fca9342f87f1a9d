#include "harness/script/script.hpp"

#include <algorithm>
#include <utility>

#include "harness/ops/bodies.hpp"
#include "harness/schema/access.hpp"
#include "harness/script/places.hpp"
#include "harness/script/sampling.hpp"
#include "platform/error.hpp"
#include "platform/files.hpp"
#include "world/format.hpp"
#include "world/open.hpp"
#include "world/spelling.hpp"
#include "world/within.hpp"

namespace samestep {
namespace {

using script::choose;
using script::WordReader;

constexpr ModelId kHumanSetup{0x02000001};
constexpr ObjectId kMoverId{0x50000001};
constexpr std::uint32_t kFirstObjectId = 0x80000001;
constexpr double kDefaultFrameTime = 0.05;
constexpr std::size_t kMaxLineLength = 10'000;

/// It is no setting of the walker, which is handed floors that are built already.
constexpr std::string_view kFloorSetting = "floor_min_normal_z";

std::vector<std::string_view> field_names(const Type& type) {
  std::vector<std::string_view> names;
  names.reserve(type.fields.size());
  for (const Field& field : type.fields) names.push_back(field.name);
  return names;
}

double read_frame_time(WordReader& words) {
  const double time = words.seconds();
  if (time <= 0) throw Error("a frame must take some time");
  return time;
}

float read_amount(WordReader& words) {
  const float amount = words.number("a number");
  if (amount < 0) throw Error("this number cannot be negative");
  return amount;
}

std::optional<float> read_optional_amount(WordReader& words) {
  return words.take("none") ? std::nullopt : std::optional(read_amount(words));
}

void read_setting(WordReader& words, const Type& type, void* value) {
  if (type.kind == Kind::boolean) {
    constexpr std::array<std::string_view, 6> kAnswers{"off", "on", "false", "true", "no", "yes"};
    store(value, choose("value", words.word("on or off"), kAnswers) % 2 == 1);
  } else if (type.kind == Kind::enumeration) {
    store_word(type, value, static_cast<std::uint32_t>(choose("value", words.word("a value"), type.names)));
  } else if (type.kind == Kind::optional) {
    *static_cast<std::optional<float>*>(value) = read_optional_amount(words);
  } else if (type.kind == Kind::f32) {
    store(value, read_amount(words));
  } else {
    const float amount = read_amount(words);
    if (amount != std::trunc(amount)) throw Error("a skill is a whole number");
    store(value, to_int(amount));
  }
}

bool is_time(std::string_view word) { return word.find_first_of("0123456789.+-") == 0; }

class Compiler {
 public:
  Compiler(const OpenWorld& world, const ScriptOverrides& overrides)
      : world_(world), overrides_(overrides), gazetteer_(world) {
    walk_.mover = {.id = kMoverId, .kind = ObjectKind::player, .scale = 1, .state = kDefaultObjectState};
  }

  void read_line(WordReader& words) {
    using Handler = void (Compiler::*)(WordReader&);
    struct Command {
      std::string_view name;
      Handler read;
    };
    static constexpr auto kPreparations = std::to_array<Command>({{"version", &Compiler::version},
                                                                  {"mover", &Compiler::mover},
                                                                  {"set", &Compiler::set},
                                                                  {"start", &Compiler::start},
                                                                  {"object", &Compiler::object}});
    static constexpr auto kActions = std::to_array<Command>({{"hold", &Compiler::hold},
                                                             {"wait", &Compiler::wait},
                                                             {"face", &Compiler::face},
                                                             {"turn", &Compiler::turn},
                                                             {"jump", &Compiler::jump},
                                                             {"open", &Compiler::open},
                                                             {"teleport", &Compiler::teleport},
                                                             {"force", &Compiler::force}});
    std::vector<std::string_view> names{"frame"};
    for (const Command& command : kPreparations) names.push_back(command.name);
    for (const Command& command : kActions) names.push_back(command.name);

    const std::size_t chosen = choose("command", words.word("a command"), names);
    if (chosen == 0) {
      frame_time_ = read_frame_time(words);
    } else if (chosen <= kPreparations.size()) {
      if (has_acted_) throw Error(formatted("\"{}\" must come before the first action", names[chosen]));
      (this->*kPreparations[chosen - 1].read)(words);
    } else {
      if (!start_) throw Error(formatted("\"{}\" needs a \"start\" line before it", names[chosen]));
      has_acted_ = true;
      (this->*kActions[chosen - 1 - kPreparations.size()].read)(words);
    }
    words.expect_end();
  }

  void set(WordReader& words) {
    const Type& type = type_of<WalkerSettings>();
    std::vector<std::string_view> names = field_names(type);
    names.push_back(kFloorSetting);
    const std::size_t chosen = choose("setting", words.word("the name of a setting"), names);
    if (names[chosen] == kFloorSetting) {
      floor_min_normal_z_ = read_optional_amount(words);
    } else {
      read_setting(words, *type.fields[chosen].type, type.fields[chosen].in(&walk_.settings));
    }
    if (walk_.settings.friction > 1) throw Error("friction is from 0 to 1");
  }

  WalkIn finish() {
    if (!start_) throw Error("the script has no \"start\" line");
    if (jump_) throw Error("the last \"jump\" needs a \"hold\" or a \"wait\" after it");
    walk_.mover.position = *start_;
    if (walk_.mover.setup == ModelId{}) use_human();
    if (walk_.settings.ground == GroundModel::sampled) {
      for (const LandblockId id : visited_)
        add_landblocks_around(walk_.ground, world_.source(), id, floor_min_normal_z_);
    }
    return std::move(walk_);
  }

 private:
  void version(WordReader& words) {  // NOLINT(readability-convert-member-functions-to-static)
    const float number = words.number("a version number");
    if (number == kScriptVersion) return;
    throw Error(
        formatted("this is a script of version {}, and this samestep reads version {}", number, kScriptVersion));
  }

  /// Reads "MODEL [scale S] [creature]".
  void read_model(WordReader& words, ObjectSpec& object) {
    const Model& model = gazetteer_.model_named(words.word("a model"));
    object.setup = model.setup.id;
    object.state.set(ObjectFlag::has_physics_bsp, model.has_tree());
    if (words.take("scale")) object.scale = words.number("a scale");
    if (!(object.scale >= 0.1F && object.scale <= 100)) throw Error("a scale is from 0.1 to 100");
    if (words.take("creature")) object.kind = ObjectKind::creature;
  }

  void use_human() {
    try {
      WordReader words(to_hex(kHumanSetup));
      mover(words);
    } catch (const Error& error) {
      throw Error(formatted("{}; choose another setup than the human one with a \"mover\" line", error.what()));
    }
  }

  void mover(WordReader& words) {
    const std::string name(words.peek());
    read_model(words, walk_.mover);
    if (!gazetteer_.model_named(name).setup.spheres.empty()) return;
    throw Error(formatted("{} has no spheres, so it cannot move", in_quotes(name)));
  }

  void start(WordReader& words) {
    if (start_) throw Error("the script has started already; \"teleport\" goes somewhere else");
    words.take("at");
    start_ = visit(words);
  }

  void object(WordReader& words) {
    if (walk_.objects.size() == kMaxObjects)
      throw Error(formatted("a script may have at most {} objects", kMaxObjects));
    const auto id = static_cast<ObjectId>(kFirstObjectId + walk_.objects.size());
    ObjectSpec object{.id = id, .scale = 1, .state = flags(ObjectFlag::report_collisions)};
    std::string name(words.peek());
    read_model(words, object);
    if (words.take("as")) name = words.word("a name");
    words.take("at");
    object.position = gazetteer_.read_place(words, start_);
    walk_.objects.push_back(object);
    object_names_.push_back(name);
  }

  void hold(WordReader& words) {
    const Type& type = type_of<Keys>();
    Keys keys;
    do {
      store(type.fields[choose("key", words.word("a key"), field_names(type))].in(&keys), true);
    } while (!words.at_end() && !is_time(words.peek()) && !words.take("for"));
    pass_time(words.seconds(), keys);
  }

  void wait(WordReader& words) {
    words.take("for");
    pass_time(words.seconds(), {});
  }

  void face(WordReader& words) { add({.face = script::read_heading(words)}); }

  void turn(WordReader& words) {
    const bool left = words.take("left");
    if (!left) words.take("right");
    const float degrees = words.degrees();
    add({.turn = left ? -degrees : degrees});
  }

  void jump(WordReader& words) {
    if (jump_) throw Error("no time has passed since the last \"jump\"");
    jump_ = words.at_end() ? 1 : words.number("the extent of the jump");
    if (*jump_ <= 0 || *jump_ > 1) throw Error("the extent of a jump is above 0 and at most 1");
  }

  void open(WordReader& words) {
    const std::vector<std::string_view> names(object_names_.begin(), object_names_.end());
    const std::string_view name = words.word("the name of an object");
    if (std::ranges::count(names, script::folded(name), script::folded) > 1) {
      throw Error(formatted("several objects are called {}; name them with \"as\"", in_quotes(name)));
    }
    add({.open = walk_.objects[choose("object", name, names)].id});
  }

  void teleport(WordReader& words) {
    const auto sequence = static_cast<Sequence>(++teleports_);
    add({.teleport = sequence});
    if (words.take("after")) pass_time(words.seconds(), {});
    words.take("to");
    add({.arrive = ServerPosition{visit(words), sequence}});
  }

  void force(WordReader& words) {
    words.take("to");
    add({.force = ServerPosition{visit(words), static_cast<Sequence>(++forced_positions_)}});
  }

  Position visit(WordReader& words) {
    const Position place = gazetteer_.read_place(words, start_);
    visited_.push_back(landblock_of(place.cell));
    return place;
  }

  /// The last frame is cut short, so that runs with other frame times do the same things at the same times.
  void pass_time(double seconds, Keys keys) {
    constexpr double kNoTime = 1e-9;
    const double frame = overrides_.frame_time.value_or(frame_time_);
    for (std::size_t count = 0; seconds - (static_cast<double>(count) * frame) > kNoTime; ++count) {
      const double left = seconds - (static_cast<double>(count) * frame);
      add({.dt = left + kNoTime < frame ? left : frame, .keys = keys, .jump = std::exchange(jump_, std::nullopt)});
    }
  }

  void add(const WalkTick& tick) {
    if (walk_.ticks.size() == kMaxTicks) throw Error(formatted("a script may have at most {} ticks", kMaxTicks));
    walk_.ticks.push_back(tick);
  }

  const OpenWorld& world_;
  const ScriptOverrides& overrides_;
  script::Gazetteer gazetteer_;
  WalkIn walk_;
  std::vector<std::string> object_names_;
  std::vector<LandblockId> visited_;
  std::optional<Position> start_;
  std::optional<float> floor_min_normal_z_ = floor_z({});
  std::optional<float> jump_;  ///< For the next tick that takes time.
  double frame_time_ = kDefaultFrameTime;
  std::uint16_t teleports_ = 0;
  std::uint16_t forced_positions_ = 0;
  bool has_acted_ = false;
};

}  // namespace

WalkIn read_script(const std::filesystem::path& file, const OpenWorld& world, const ScriptOverrides& overrides) {
  LineReader lines(file);
  Compiler compiler(world, overrides);
  while (const auto line = lines.next()) {
    within(formatted("{}:{}", to_utf8(file), line->number), [&] {
      if (line->number > kMaxScriptLines) throw Error(formatted("a script may have at most {} lines", kMaxScriptLines));
      if (line->text.size() > kMaxLineLength)
        throw Error(formatted("a line may have at most {} bytes", kMaxLineLength));
      WordReader words(line->text);
      if (!words.at_end()) compiler.read_line(words);
    });
  }
  for (const std::string& setting : overrides.settings) {
    within("the setting " + in_quotes(setting), [&] {
      WordReader words(setting);
      compiler.set(words);
      words.expect_end();
    });
  }
  return within(to_utf8(file), [&] { return compiler.finish(); });
}

std::optional<OpenWorld> with_borrowed_human(const OpenWorld& world) {
  const world::Source& source = world.source();
  if (source.whole() == nullptr || !source.setup_ids().empty()) return std::nullopt;
  world::World peopled = *source.whole();
  const SetupRecord& human = peopled.setups.emplace_back(*world::town()->setup(kHumanSetup));
  for (const ModelId part : human.parts) {
    if (!source.shape(part)) peopled.shapes.push_back(*world::town()->shape(part));
  }
  return OpenWorld(world::source_of(std::move(peopled), {.name = source.info().name}));
}

double parse_distance(std::string_view text) {
  WordReader words(text);
  const double distance = words.metres();
  words.expect_end();
  if (distance < 0) throw Error("a distance cannot be negative");
  return distance;
}

double parse_frame_time(std::string_view text) {
  WordReader words(text);
  const double time = read_frame_time(words);
  words.expect_end();
  return time;
}

}  // namespace samestep
