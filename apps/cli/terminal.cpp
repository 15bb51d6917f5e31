#include "apps/cli/terminal.hpp"

#include <fmt/format.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>

#include "apps/cli/printing.hpp"

namespace foreflow::cli {
namespace {

std::string bar(double fraction) {
  constexpr double width = 30;
  const auto filled = static_cast<std::size_t>(
      std::isfinite(fraction) ? width * std::clamp(fraction, 0.0, 1.0) : 0);
  return fmt::format("[{:<30}]", std::string(filled, '#'));
}

}  // namespace

StatusLines::StatusLines() : visible_(isatty(STDERR_FILENO) != 0) {}

void StatusLines::show(const std::string& text) {
  if (!visible_ || (lines_ == 0 && text.empty())) return;
  // Up to the first line, erase from there, and draw without wrapping so that the count holds.
  note(fmt::format("\r{}\x1b[J\x1b[?7l{}\x1b[?7h",
                   lines_ > 0 ? fmt::format("\x1b[{}A", lines_) : "", text));
  lines_ = static_cast<std::size_t>(std::ranges::count(text, '\n'));
}

void StatusLines::show_progress(double fraction, const std::string& remark, double start) {
  const double elapsed =
      std::chrono::duration<double>(std::chrono::steady_clock::now() - began_).count();
  if (elapsed < 0.5) return;
  fraction = std::min(fraction, 1.0);
  show(fmt::format("{} {:3.0f}%  {} s left  {}\n", bar(fraction), 100 * fraction,
                   fixed(elapsed * (1 - fraction) / (fraction - start), 0), remark));
}

std::string live_view(const Summary& summary) {
  constexpr std::size_t most_rows = 20;
  Table rows;
  for (const Summary::Entry& node : summary.nodes) {
    if (const auto level = node.report.gauges.find("level_db"); level != node.report.gauges.end()) {
      rows.push_back(
          {node.name, "level", bar(1 + (level->second / 60)), fixed(level->second, 1) + " dB"});
    }
    for (const auto& [name, figure] : node.report.figures) {
      if (!name.ends_with("_db") || name.starts_with("segmental")) continue;
      rows.push_back(
          {node.name, name.substr(0, name.size() - 3), bar(figure / 30), fixed(figure, 1) + " dB"});
    }
  }
  rows.resize(std::min(rows.size(), most_rows));
  return aligned(rows, 3) +
         fmt::format("{:.1f} s   load {}%   dropped frames {}   Ctrl-C ends the run\n",
                     summary.seconds, fixed(100 * summary.load(), 1), summary.dropped_frames);
}

}  // namespace foreflow::cli
