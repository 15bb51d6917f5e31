#include "framework/node/port.hpp"

#include "framework/node/node.hpp"

namespace foreflow {

Input::Input(Node* owner, std::string_view name, std::string_view help, InputOptions options)
    : name(name), help(help), options(options) {
  owner->declared.inputs.push_back(this);
}

std::size_t Input::width() const {
  std::size_t total = 0;
  for (const Part& part : parts) total += part.width;
  return total;
}

Output::Output(Node* owner, std::string_view name, std::string_view help, WidthRule rule,
               OutputOptions options)
    : name(name), help(help), width_rule(std::move(rule)), options(options) {
  owner->declared.outputs.push_back(this);
}

Output::Output(Node* owner, std::string_view name, std::string_view help, const Input& like,
               OutputOptions options)
    : Output(owner, name, help, [&like] { return like.width(); }, options) {}

Output::Output(Node* owner, std::string_view name, std::string_view help, std::size_t fixed_width,
               OutputOptions options)
    : Output(owner, name, help, [fixed_width] { return fixed_width; }, options) {}

void require_same_width(const Input& port, const Input& model) {
  if (port.width() == model.width()) return;
  refuse(port.where,
         "'{}' has width {} but '{}' has width {}; make them equal, for example with 'select'",
         port.name, port.width(), model.name, model.width());
}

void require_one_channel(const Input& port) {
  if (port.width() == 1) return;
  refuse(port.where, "'{}' has width {} but must have width 1; pick a channel with 'select'",
         port.name, port.width());
}

}  // namespace foreflow
