#include "harness/generate/probe.hpp"

#include "harness/schema/access.hpp"
#include "platform/error.hpp"

namespace samestep::generate {
namespace {

constexpr std::uint64_t mix(std::uint64_t hash, std::uint64_t word) {
  hash = (hash + word + 1) * 0x9E3779B97F4A7C15ULL;
  return hash ^ (hash >> 32U);
}

std::uint64_t code_of(const Returned& result) {
  if (const auto* flag = std::get_if<bool>(&result)) return *flag ? 1 : 0;
  if (const auto* outcome = std::get_if<Outcome>(&result)) return 2U + raw(*outcome);
  if (const auto* slide = std::get_if<EdgeSlide>(&result)) return (slide->done ? 8U : 16U) + raw(slide->outcome);
  if (const auto* touch = std::get_if<Touching>(&result)) return touch->hit ? 24 : touch->polygon ? 25 : 26;
  if (const auto* rest = std::get_if<Resting>(&result)) return rest->polygon ? 27 : 28;
  if (const auto* cell = std::get_if<std::optional<CellId>>(&result)) return !*cell ? 29 : is_indoor(**cell) ? 30 : 31;
  return is_exactly_zero(std::get<Vec>(result)) ? 32 : 33;
}

}  // namespace

void Probe::start(const Op& op, Engine& engine) {
  engine_ = &engine;
  op_ = &op;
  output_ = &outputs_.try_emplace(op.output, *op.output).first->second;
  seen_ = {};
}

std::optional<Signature> Probe::run(const void* in) {
  signature_ = choices_ = last_event_ = 0;
  was_novel_ = false;
  leftovers_ = {};
  bool is_refused = false;
  engine_->set_tracer(this);
  try {
    op_->run(*engine_, in, output_->get());
  } catch (const Refusal&) {
    is_refused = true;
  }
  engine_->set_tracer(nullptr);
  if (is_refused) return std::nullopt;

  note_output(*op_->output, output_->get());
  note_sight(choices_);
  return mix(signature_, choices_);
}

void Probe::enter(const Call& call, const Transition& t) {
  leftovers_.enter(call, t);
  note_event(64U + raw(call.step));
}

void Probe::leave(const Returned& result, const Transition& t) {
  leftovers_.leave(result, t);
  note_event(code_of(result) + (t.contact.contact_plane_valid ? 128U : 0U));
}

void Probe::note_event(std::uint64_t event) {
  signature_ = mix(signature_, event);
  last_event_ = ((last_event_ << 8U) | event) & 0xFFFFFFU;
  note_sight(mix(0, last_event_));
}

void Probe::note_sight(std::uint64_t sight) {
  bool& seen = seen_[sight % seen_.size()];
  was_novel_ = was_novel_ || !seen;
  seen = true;
}

void Probe::note_output(const Type& type, const void* value) {
  switch (type.kind) {
    case Kind::boolean:
    case Kind::enumeration: choices_ = mix(choices_, load<std::uint8_t>(value)); return;
    case Kind::integer:
    case Kind::id:
    case Kind::flags: signature_ = mix(signature_, load_word(type, value)); return;
    // A branch that leaves a number alone often leaves it zero.
    case Kind::f32: signature_ = mix(signature_, load<float>(value) == 0 ? 0 : 1); return;
    case Kind::f64: signature_ = mix(signature_, load<double>(value) == 0 ? 0 : 1); return;
    case Kind::floats: return;
    case Kind::record:
      for (const Field& field : type.fields) {
        if (field.type->kind != Kind::floats) {
          note_output(*field.type, field.in(value));
        } else if (field.name == "collision_normal") {  // It tells a side from an end.
          choices_ = mix(choices_, load<Vec>(field.in(value)).z == 0 ? 0 : 1);
        }
      }
      return;
    default:
      const std::size_t count = type.count(value);
      choices_ = mix(choices_, count);
      for (std::size_t i = 0; i < count; ++i) note_output(*type.element, type.at(value, i));
  }
}

}  // namespace samestep::generate
