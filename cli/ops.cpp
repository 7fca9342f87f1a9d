#include <algorithm>
#include <set>

#include "cli/common.hpp"
#include "cli/output.hpp"
#include "harness/cases/example.hpp"
#include "harness/ops/c_header.hpp"
#include "harness/ops/contract.hpp"
#include "harness/schema/diff.hpp"
#include "world/format.hpp"

namespace samestep::cli {
namespace {

/// What a reader assumes for an absent field, where that is not simply false, zero, empty or none.
std::string notable_default(const Type& record, const Field& field) {
  const Value blank(record);
  const Value plain(*field.type);
  if (same_bits(*field.type, field.in(blank.get()), plain.get())) return {};
  return "initially " + readable(*field.type, field.in(blank.get()));
}

void print_fields(const std::string& title, const Type& record) {
  print_line("\n" + title);
  Table table;
  for (const Field& field : record.fields) {
    table.add(
        {std::string(field.name) + (field.sparse ? "?" : ""), name_of(*field.type), notable_default(record, field)});
  }
  table.print("  ");
}

void print_types(const Op& op) {
  Table forms;
  std::set<std::string> listed;
  for (const Type* type : types_within({op.input, op.output})) {
    if (type->kind == Kind::record && type->to_text == nullptr) {
      print_fields(name_of(*type), *type);
      continue;
    }
    std::string name = name_of(*type);
    if (type->name.empty()) name = type->kind == Kind::array ? "N of" : name.substr(0, name.find(' '));
    if (listed.insert(name).second) forms.add({name, wire_form(*type)});
  }
  print_line("\nwritten as");
  forms.print("  ");
}

void print_contract(const Op& op, const std::string& example) {
  print_line(formatted("{}: {}", op.name, op.summary));
  print_line(formatted("Layer {}. It {} world. docs/physics/ops.md says how to set it up, and where it is specified.",
                       name_of(op.layer), op.reads == Reads::nothing ? "needs no" : "reads the"));
  print_fields("in", *op.input);
  print_fields("out", *op.output);
  print_types(op);
  print_line("\nIn `in`, an absent field is false, zero, empty or none, unless it is said to be otherwise initially.");
  print_line(
      op.baseline != nullptr
          ? "In `out`, a field with a ? is left out when the call did not change it. Whole state is accepted too."
          : "In `out`, only a field with a ? may be absent, and that means the same.");
  const std::vector<const Type*> types = types_within({op.input});
  if (std::any_of(types.begin(), types.end(), [](const Type* type) { return type->field("num_sphere") != nullptr; })) {
    print_line("The arrays of a Path need only `num_sphere` entries. The others are unchanged, and initially zeros.");
  }
  print_line("\nexample, in the built-in town\n" + example);
}

void print_list(const std::vector<const Op*>& ops) {
  Table table;
  table.add({"layer", "op", "world", ""});
  for (std::size_t i = 0; i < ops.size(); ++i) {
    const Op& op = *ops[i];
    const bool starts_layer = i == 0 || ops[i - 1]->layer != op.layer;
    table.add({std::string(starts_layer ? name_of(op.layer) : ""), std::string(op.name),
               op.reads == Reads::nothing ? "" : "yes", std::string(op.summary)});
  }
  table.print();
  print_line("\nEach layer needs only those above it. `samestep ops NAME` gives an op's fields and an example.");
}

class Ops : public Command {
 public:
  void declare(Options& options) override {
    options.text("NAME", {}, common_.ops, "an op to describe, or a layer to list");
    options.flag("--c-header", c_header_, "print the C structs of all ops, for plug-ins");
    common_.declare_json(options);
  }

  Exit run() override {
    const std::vector<const Op*> ops = select_ops(common_.ops.empty() ? "all" : common_.ops);
    if (c_header_) {
      print(c_header());
    } else if (ops.size() == 1) {
      describe(*ops.front());
    } else if (common_.json) {
      JsonWriter out(JsonLayout::indented);
      out.begin_object().key("format").string("samestep-ops").key("version").integer(1);
      out.key("ops").begin_object();
      for (const Op* op : ops) {
        write_contract(out.key(op->name).begin_object(), *op);
        out.end_object();
      }
      print_line(out.end_object().end_object().text());
    } else {
      print_list(ops);
    }
    return Exit::same;
  }

 private:
  void describe(const Op& op) const {
    const std::string example = example_case(op);
    if (!common_.json) return print_contract(op, example);
    JsonWriter out(JsonLayout::indented);
    out.begin_object().key("format").string("samestep-op").key("version").integer(1);
    write_contract(out, op);
    print_line(out.key("example").raw(example).end_object().text());
  }

  Common common_;
  bool c_header_ = false;
};

}  // namespace

std::unique_ptr<Command> make_ops() { return std::make_unique<Ops>(); }

}  // namespace samestep::cli
