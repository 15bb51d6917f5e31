#pragma once

#include <chrono>
#include <string>

#include "framework/runtime/summary.hpp"

namespace foreflow::cli {

/// Lines at the foot of the terminal that are drawn over and over. Shows nothing unless standard
/// error is a terminal, and leaves nothing behind.
class StatusLines {
 public:
  StatusLines();
  StatusLines(const StatusLines&) = delete;
  StatusLines& operator=(const StatusLines&) = delete;
  ~StatusLines() { show(""); }

  [[nodiscard]] bool is_visible() const { return visible_; }
  void hide() { visible_ = false; }
  void show(const std::string& text);
  /// A bar, once the work has lasted long enough to need one. It began at the fraction `start`.
  void show_progress(double fraction, const std::string& remark = "", double start = 0);

 private:
  bool visible_;
  std::size_t lines_ = 0;
  std::chrono::steady_clock::time_point began_ = std::chrono::steady_clock::now();
};

/// Level, gains, load and dropped frames.
std::string live_view(const Summary& summary);

}  // namespace foreflow::cli
