#include "apps/web/document.hpp"

#include <fmt/ranges.h>

#include <span>

#include "framework/base/version.hpp"

namespace foreflow::web {
namespace {

/// Of text. With the scripts and some slack, a report stays under 10 MB.
constexpr double budget = 9.2e6;
constexpr double for_tables = 3e3;  // of one run
constexpr double least_for_plots = 36e3;

}  // namespace

Document::Document(const std::string& title, const std::string& command, std::size_t runs)
    : expected_runs_(runs),
      head_{{"title", title}, {"command", command}, {"version", version}, {"inputs", runs}},
      bytes_(command.size()) {}

std::size_t Document::share() const {
  const std::scoped_lock lock(mutex_);
  const auto to_come =
      static_cast<double>(expected_runs_ - std::min(expected_runs_ - 1, runs_.size()));
  const double for_plots = budget - static_cast<double>(bytes_) - (to_come * for_tables);
  if (for_plots < least_for_plots) return 0;
  constexpr double bytes_a_character = 0.75;  // in base64
  return static_cast<std::size_t>(bytes_a_character *
                                  std::max(for_plots / to_come, least_for_plots));
}

void Document::add(const Json& run) {
  std::string text = dump(run);
  const std::scoped_lock lock(mutex_);
  bytes_ += text.size();
  runs_.push_back(std::move(text));
  ++revision_;
}

void Document::set(const std::string& key, Json value) {
  const std::scoped_lock lock(mutex_);
  bytes_ += dump(value).size();
  head_[key] = std::move(value);
  ++revision_;
}

bool Document::is_empty() const {
  const std::scoped_lock lock(mutex_);
  return runs_.empty();
}

std::size_t Document::revision() const {
  const std::scoped_lock lock(mutex_);
  return revision_;
}

std::string Document::json(std::size_t first_run) const {
  const std::scoped_lock lock(mutex_);
  return fmt::format(R"({{"revision":{},"head":{},"runs":[{}]}})", revision_, dump(head_),
                     fmt::join(std::span(runs_).subspan(std::min(first_run, runs_.size())), ","));
}

}  // namespace foreflow::web
