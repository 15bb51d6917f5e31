#include "apps/web/recording/panel.hpp"

#include <algorithm>

#include "apps/web/recording/panels/panels.hpp"

namespace foreflow::web {

std::unique_ptr<Panel> Panel::of(const Node& node) {
  return std::visit([&](const auto& view) { return panel_of(node, view); }, node.view());
}

Panel::Panel(const Node& node, const char* kind, std::size_t width)
    : node_(node),
      exhibit_{{{"kind", kind}, {"node", node.context.name}, {"width", width}}},
      width_(width) {}

void Panel::connect(Streams& streams, std::size_t most_channels) {
  channels().resize(std::min(width_, most_channels));
  for (std::size_t c = 0; c < channels().size(); ++c) connect(streams, channels()[c], c);
}

Exhibit Panel::exhibit(std::size_t bytes) const {
  Exhibit exhibit = exhibit_;
  if (!exhibit.channels.empty()) describe(exhibit, bytes);
  return exhibit;
}

}  // namespace foreflow::web
