#include "apps/web/recording/panels/panels.hpp"

namespace foreflow::web {
namespace {

class InputPanel final : public Panel {
 public:
  explicit InputPanel(const Node& node)
      : Panel(node, "stream", node.declared.inputs.front()->width()) {}

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    channel.tracks["signal"] = streams.signal(*node_.declared.inputs.front(), c);
  }
};

class OutputPanel final : public Panel {
 public:
  explicit OutputPanel(const Node& node)
      : Panel(node, "stream", node.declared.outputs.front()->width),
        port_(node.declared.outputs.front()) {}

  void see(std::size_t first_frame, std::size_t frames) override {
    for (std::size_t c = 0; c < channels().size() && port_->wanted(); ++c)
      record_part(channels()[c], "signal", port_, c, first_frame, frames);
  }

 private:
  void connect(Streams& streams, Channel& channel, std::size_t c) override {
    add_track(channel, "signal", streams, fmt::format("channel {}", c + 1));
  }

  const Output* port_;
};

}  // namespace

std::unique_ptr<Panel> Panel::of_input(const Node& node) {
  if (node.declared.inputs.empty()) return nullptr;
  return std::make_unique<InputPanel>(node);
}

std::unique_ptr<Panel> Panel::of_output(const Node& node) {
  if (node.declared.outputs.empty()) return nullptr;
  return std::make_unique<OutputPanel>(node);
}

}  // namespace foreflow::web
