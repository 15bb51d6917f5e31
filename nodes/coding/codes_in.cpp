#include <sstream>

#include "framework/io/raw_format.hpp"
#include "framework/io/table/reader.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/coding/code_file.hpp"

namespace foreflow {
namespace {

class CodesIn final : public Source {
  void configure() override {
    audit_ = context.environment->shared<coding::Audit>(context.name);
    audit_->has_source = true;
    std::vector<std::string> columns;
    for (std::size_t c = 1; channels > 1 && c <= channels; ++c)
      columns.push_back(std::to_string(c));
    reader_ = std::make_unique<table::Reader>(
        io::ByteSource(path, path.where()),
        table::Options{.columns = columns,
                       .missing = {"none"},
                       .follow_time = false,
                       .where = channels.where()},
        [this](std::string_view text, const Location& where) { take_remark(text, where); });
  }

  void check() const override {
    if (audit_->has_checks) provenance_.require(recorded_, recorded_at_);
  }

  void take_remark(std::string_view text, const Location& where) {
    if (text.starts_with(coding::format_mark) && !std::exchange(audit_->has_checks, true)) {
      recorded_ = text;
      recorded_at_ = where;
    }
    const bool last = text.starts_with(coding::end_mark);
    if (!audit_->has_checks || (!last && !text.starts_with(coding::check_mark))) return;
    std::istringstream words{
        std::string(text.substr((last ? coding::end_mark : coding::check_mark).size()))};
    coding::Check check;
    if (!(words >> check.frames >> std::hex >> check.crc)) refuse(where, "this check is damaged");
    if (last) audit_->frames = check.frames;
    audit_->recorded(check, where);
  }

  std::optional<std::size_t> read(std::span<double> samples) override {
    const auto count = reader_->read(samples, nullptr);
    frames_ += count.value_or(0);
    ended_ = count == 0;
    if (audit_->frames != SIZE_MAX &&
        (ended_ ? frames_ != audit_->frames : frames_ > audit_->frames)) {
      refuse({*path}, "this should hold {} rows of codes, and rows have been added or lost",
             audit_->frames.load());
    }
    return count;
  }

  void report(Report& report) override {
    report.warnings = reader_->warnings();
    const std::size_t unchecked = frames_ % coding::frames_between_checks;
    if (!audit_->has_checks) {
      if (provenance_.is_stable()) return;
      report.warnings.push_back(
          fmt::format("'{}' has no checks; if foreflow 0.1.0 made it with this predictor, it may "
                      "decode to noise: see Upgrading in the changelog",
                      *path));
    } else if (ended_ && audit_->frames == SIZE_MAX) {
      report.warnings.push_back(fmt::format(
          "'{}' is truncated; its last {} frames could not be checked", *path, unchecked));
    } else if (frames_ != audit_->frames && unchecked > 0) {
      report.warnings.push_back(fmt::format(
          "the last {} frames that were read from '{}' could not be checked", unchecked, *path));
    }
  }

  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] Supply supply() const override {
    return reader_->is_piped() ? Supply::piped : Supply::stored;
  }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const override {
    return reader_->expected_frames();
  }
  [[nodiscard]] Demand demand() const override { return {45 * static_cast<double>(out.width)}; }

  Output out{this, "out", "The codes.", [this] { return *channels; }};
  Path path{this, Path::Use::read, "The file, or `-` for standard input."};
  Number rate{this, "rate", "Frames per second.", io::rate_rules};
  Count channels{this, "channels", "Codes in each frame.", io::channel_rules};
  coding::Provenance provenance_{this};
  std::shared_ptr<coding::Audit> audit_;
  std::unique_ptr<table::Reader> reader_;
  std::string recorded_;
  Location recorded_at_;
  std::size_t frames_ = 0;
  bool ended_ = false;
};

const Registration<CodesIn> registration{
    "codes_in", "Coding",
    "Reads a table of codes. Refuses one that `codes_out` wrote with other settings."};

}  // namespace
}  // namespace foreflow
