#pragma once

#include <atomic>
#include <mutex>

#include "apps/web/recording/panel.hpp"
#include "framework/runtime/observer.hpp"

namespace foreflow::web {

/// Records what the nodes of a session declare in their views. Unless a member says otherwise, the
/// graph must be at rest.
class Recorder final : public Observer {
 public:
  /// It keeps no more than `bytes` can show. If `served`, it also keeps the `Extent::recent`.
  Recorder(std::size_t bytes, bool served)
      : bytes_(bytes), served_(served), time_(time_axis_within(bytes)) {}

  void adopt(const Graph& graph, Environment& environment) override;
  void see(std::size_t unit, std::size_t first_frame, std::size_t frames) override;

  /// Records what a node gives, or a sink takes, until a few others have been asked for.
  void probe(const std::string& node);
  /// Adds a forecast that was made after the run, of the signal that the node `score` took.
  void add_forecast(const std::string& score, const table::Forecast& forecast, double level);

  /// As `plots_json`.
  [[nodiscard]] Json json(Extent extent, std::size_t bytes) const;
  [[nodiscard]] std::size_t bytes() const { return bytes_; }
  [[nodiscard]] bool is_probed(const std::string& node) const;
  /// For any thread, at any time: the node that has not finished its block, if there is one.
  [[nodiscard]] std::string holdup() const;

 private:
  struct Watch {
    std::string name;
    std::shared_ptr<Node> node;
    std::unique_ptr<Panel> panel;
    std::size_t vertex = 0;
  };

  void watch_views();
  void connect();
  void follow_time();
  [[nodiscard]] std::vector<Exhibit> exhibits(Extent extent, std::size_t bytes) const;

  std::size_t bytes_;
  bool served_;
  const Graph* graph_ = nullptr;
  Environment* environment_ = nullptr;
  std::unique_ptr<Streams> streams_;
  std::vector<Watch> watches_;
  std::vector<Watch> probes_;
  std::vector<Exhibit> added_;
  std::vector<std::vector<Panel*>> panels_;  ///< for each unit
  jobs::TimeAxis time_;
  std::size_t table_unit_ = SIZE_MAX;

  mutable std::mutex progress_mutex_;  ///< for the sizes of these two
  std::vector<std::string> unit_names_;
  std::vector<std::atomic<std::size_t>> blocks_done_;  ///< by each unit
};

}  // namespace foreflow::web
