#pragma once

#include "apps/web/recording/exhibit.hpp"
#include "apps/web/recording/streams.hpp"
#include "framework/io/table/forecast_table.hpp"

namespace foreflow::web {

/// Records one node, in the way that its kind of view calls for.
class Panel {
 public:
  /// Null if the node declares no view.
  static std::unique_ptr<Panel> of(const Node& node);
  /// Of what a node takes in at its first port.
  static std::unique_ptr<Panel> of_input(const Node& node);
  /// Of what it gives at its first.
  static std::unique_ptr<Panel> of_output(const Node& node);

  Panel(const Panel&) = delete;
  Panel& operator=(const Panel&) = delete;
  virtual ~Panel() = default;

  /// For each graph that the node is in, before any block of that.
  void connect(Streams& streams, std::size_t most_channels);
  /// The node's ports hold a block.
  virtual void see(std::size_t /*first_frame*/, std::size_t /*frames*/) {}
  /// Its facts take at most about `bytes`.
  [[nodiscard]] Exhibit exhibit(std::size_t bytes) const;

 protected:
  using Channel = Exhibit::Channel;

  Panel(const Node& node, const char* kind, std::size_t width);
  virtual void connect(Streams& streams, Channel& channel, std::size_t c) = 0;
  virtual void describe(Exhibit& /*exhibit*/, std::size_t /*bytes*/) const {}
  [[nodiscard]] std::vector<Channel>& channels() { return exhibit_.channels; }

  const Node& node_;

 private:
  Exhibit exhibit_;
  std::size_t width_;
};

/// The facts of a channel that has a forecast, of which `origin` is the last frame known. It is cut
/// short if it would take more than `bytes`.
Json forecast_facts(const table::Forecast& forecast, std::size_t origin, double level,
                    std::size_t bytes);

}  // namespace foreflow::web
