#include "framework/io/table/forecast_table.hpp"

#include <boost/algorithm/string/split.hpp>

#include "framework/io/table/cells.hpp"

namespace foreflow::table {

Forecast Forecast::channel(std::size_t which, std::size_t channels) const {
  const std::size_t ahead = prediction.size() / channels;
  const auto part = [&](std::span<const double> all) {
    const std::span<const double> its = all.subspan(which * ahead, ahead);
    return std::vector(its.begin(), its.end());
  };
  return {part(prediction), part(lower), part(upper)};
}

std::string forecast_header(std::size_t channels, const std::string& stamp_header) {
  std::string header = "ahead,";
  for (const char* name : {"prediction", "lower", "upper"}) {
    for (std::size_t c = 1; c <= channels; ++c)
      header += channels == 1 ? fmt::format("{},", name) : fmt::format("{}[{}],", name, c);
  }
  header += stamp_header;
  header.back() = '\n';
  return header;
}

std::string forecast_rows(const Forecast& forecast, std::size_t channels, const Moment* moment) {
  const std::size_t ahead = forecast.prediction.size() / channels;
  const std::vector<std::string> stamps =
      moment ? moment->stamps_ahead(ahead) : std::vector<std::string>();
  std::string rows;
  for (std::size_t h = 0; h < ahead; ++h) {
    rows += std::to_string(h + 1);
    for (const std::vector<double>* part :
         {&forecast.prediction, &forecast.lower, &forecast.upper}) {
      for (std::size_t i = h; i < part->size(); i += ahead)
        rows += std::isfinite((*part)[i]) ? fmt::format(",{}", (*part)[i]) : ",";
    }
    std::vector<std::string> cells;
    if (moment) boost::split(cells, stamps[h], [](char c) { return c == cell_break; });
    for (const std::string& cell : cells) rows += ',' + text_cell(cell);
    rows += '\n';
  }
  return rows;
}

}  // namespace foreflow::table
