#include "nodes/coding/code_file.hpp"

#include <algorithm>
#include <filesystem>
#include <locale>
#include <sstream>

#include "framework/base/text.hpp"
#include "framework/base/version.hpp"

namespace foreflow::coding {

std::map<std::string, std::string> Provenance::settings() const {
  // The other end may keep a predictor's file in another folder.
  std::string predictor = std::filesystem::path(*predictor_).filename();
  std::ranges::replace_if(
      predictor, [](char c) { return c != '.' && !std::isalnum(c, std::locale::classic()); }, '_');
  return {{"predictor", predictor},
          {"bits", bits_.canonical()},
          {"rate", fmt::format("{}", owner_->context.rate)}};
}

std::string Provenance::record() const {
  std::string text = fmt::format("{} {}", format_mark, format_version);
  for (const auto& [name, value] : settings()) text += fmt::format(" {}={}", name, value);
  return fmt::format("{} release={}\n", text, version);
}

void Provenance::require(std::string_view recorded, const Location& where) const {
  std::istringstream words{std::string(recorded.substr(format_mark.size()))};
  if (int format = 0; !(words >> format) || format != format_version) {
    refuse(where, "these codes are not in format {}; they are damaged, or need a newer foreflow",
           format_version);
  }
  const auto own = settings();
  for (std::string name, value; std::getline(words >> std::ws, name, '=') && words >> value;) {
    if (!own.contains(name) || own.at(name) == value) continue;
    refuse(where, "these codes were made with the {} {}, not {}; decode them with the same", name,
           quote(value), quote(own.at(name)));
  }
}

void Checksum::add(std::span<const double> frame) {
  for (const double sample : frame) {
    const double canonical = is_missing(sample) ? missing : sample;  // Processors differ in NaNs.
    crc_.process_bytes(&canonical, sizeof canonical);
  }
  ++frames_;
}

void Audit::recorded(const Check& check, const Location& where) {
  const std::scoped_lock lock(mutex_);
  if (has_sink) recorded_.emplace_back(check, where);
  pair_off();
}

void Audit::decoded(const Check& check) {
  const std::scoped_lock lock(mutex_);
  if (has_checks) decoded_.push_back(check);
  pair_off();
}

void Audit::pair_off() {
  for (; !recorded_.empty() && !decoded_.empty(); recorded_.pop_front(), decoded_.pop_front()) {
    const auto& [check, where] = recorded_.front();
    if (check == decoded_.front()) continue;
    refuse(where,
           "the first {} frames do not decode to what was encoded; the codes are damaged, or the "
           "decoder's graph or its state is not the encoder's",
           check.frames);
  }
}

}  // namespace foreflow::coding
