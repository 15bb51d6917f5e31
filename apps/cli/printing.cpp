#include "apps/cli/printing.hpp"

#include <algorithm>
#include <cmath>
#include <cstdio>

#include "apps/cli/ending.hpp"
#include "framework/io/output_file.hpp"

namespace foreflow::cli {

void print(std::string_view text, bool data_on_stdout) {
  if (data_on_stdout) return note(text);
  try {
    OutputFile("-", nullptr, Ending::get().flags()).write(text);
  } catch (const OutputClosed&) {
    return;  // Its reader has had enough, but there may be files to write.
  }
}

void note(std::string_view text) {
  std::fwrite(text.data(), 1, text.size(), stderr);
}

void warn(const std::vector<std::string>& warnings) {
  for (const std::string& warning : warnings) note("warning: " + warning + "\n");
}

std::string aligned(const Table& rows, std::size_t first_number) {
  std::vector<std::size_t> widths;
  for (const auto& row : rows) {
    widths.resize(std::max(widths.size(), row.size()));
    for (std::size_t c = 0; c < row.size(); ++c) widths[c] = std::max(widths[c], row[c].size());
  }
  std::string text;
  for (const auto& row : rows) {
    std::string line;
    for (std::size_t c = 0; c < row.size(); ++c) {
      const std::string padding(widths[c] - row[c].size(), ' ');
      line += (c < first_number ? row[c] + padding : padding + row[c]) + "  ";
    }
    std::ranges::replace_if(line, [](unsigned char c) { return c < ' '; }, '?');
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

std::string fixed(double figure, int decimals) {
  return std::isfinite(figure) ? fmt::format("{:.{}f}", figure, decimals) : "-";
}

std::string figure_text(const std::string& name, double figure) {
  if (name == "mse" && std::isfinite(figure)) return fmt::format("{:.3e}", figure);
  if (name == "mae" && std::isfinite(figure)) return fmt::format("{:#.4g}", figure);
  if (name == "mase" || name == "coverage") return fixed(figure, 3);
  return fixed(figure, name.ends_with("_db") || name == "bits_per_sample" ? 2 : 0);
}

std::string describe(const Summary& summary) {
  Table rows;
  for (const Summary::Entry& node : summary.nodes) {
    std::vector<std::pair<std::string, double>> figures(node.report.figures.begin(),
                                                        node.report.figures.end());
    if (figures.empty()) continue;
    std::ranges::stable_sort(figures, {}, [](const auto& figure) {
      return std::pair(!figure.first.ends_with("_db"), figure.first.starts_with("seg") ||
                                                           figure.first == "missing" ||
                                                           figure.first == "bits_per_sample");
    });
    std::vector<std::string>& row = rows.emplace_back(1, node.name);
    for (const auto& [name, figure] : figures) {
      row.push_back(name + " " + figure_text(name, figure));
    }
  }
  std::string text = aligned(rows, SIZE_MAX) +
                     fmt::format("{} frames in {:.3f} s", summary.frames, summary.seconds);
  if (summary.dropped_frames > 0) text += fmt::format(", {} dropped", summary.dropped_frames);
  return text + "\n";
}

std::string describe_profile(const Summary& summary) {
  const double frames = std::max(1.0, static_cast<double>(summary.frames));
  double total = 0;
  for (const Summary::Entry& node : summary.nodes) total += node.seconds;
  Table rows{{"node", "type", "placement", "ns/frame", "share"}};
  for (const Summary::Entry& node : summary.nodes) {
    rows.push_back({node.name, node.type, node.placement, fixed(1e9 * node.seconds / frames, 1),
                    fixed(100 * node.seconds / total, 0) + "%"});
  }
  std::string text = "\n" + aligned(rows, 3);
  for (std::size_t stage = 0; stage < summary.waits.size(); ++stage) {
    text += fmt::format("thread {} waited {:.3f} s for {}\n", stage + 1, summary.waits[stage],
                        stage == 0 ? "input, or for room in the queues"
                                   : fmt::format("the queue from thread {}", stage));
  }
  if (!summary.latency.empty()) {
    text += fmt::format("from callback to sink: median {} us, 99th percentile {} us\n",
                        summary.latency.at("median_us"), summary.latency.at("p99_us"));
  }
  return text;
}

}  // namespace foreflow::cli
