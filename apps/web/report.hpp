#pragma once

#include "apps/jobs/contest.hpp"

namespace foreflow::web {

/// A table of results, with plots for those that have traces.
struct Section {
  std::string title;
  std::vector<jobs::Result> results{};
  double rate = 0;
  std::vector<std::string> errors{};
};

/// What `--report` writes. `appendix` is set as it stands, in a fixed-width font.
std::string report_page(const std::string& title, const std::vector<Section>& sections,
                        const std::string& appendix = "");

}  // namespace foreflow::web
