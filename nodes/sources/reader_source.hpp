#pragma once

#include "framework/io/frame_reader.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

/// A source whose `configure` opens a `FrameReader`.
class ReaderSource : public Source {
 public:
  std::optional<std::size_t> read(std::span<double> samples) final {
    return reader_->read(samples);
  }
  [[nodiscard]] double own_rate() const final { return reader_->rate; }
  [[nodiscard]] Supply supply() const final {
    return reader_->piped ? Supply::piped : Supply::stored;
  }
  [[nodiscard]] std::optional<std::size_t> expected_frames() const final { return reader_->frames; }
  [[nodiscard]] Demand demand() const final { return {0.7 * static_cast<double>(out.width)}; }

  void report(Report& report) final {
    if (!reader_->warning().empty()) report.warnings.push_back(reader_->warning());
  }

 protected:
  Output out{this, "out", "The samples; full scale is 1.", [this] { return reader_->channels; }};
  Path path{this, Path::Use::read, "The file, or `-` for standard input."};
  std::unique_ptr<io::FrameReader> reader_;
};

}  // namespace foreflow
