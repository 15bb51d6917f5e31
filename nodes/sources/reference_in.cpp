#include <algorithm>

#include "framework/io/frame_reader.hpp"
#include "framework/io/sound/resampler.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class ReferenceIn final : public Source {
 public:
  void configure() override {
    reader_ = io::open_audio(path, path.where());
    file_rate_ = reader_->rate;
  }

  void check() const override {
    io::check_resampling(file_rate_, context.rate, reader_->channels, path.where());
  }

  void prepare() override { reader_ = io::resampled(std::move(reader_), context.rate); }

  std::optional<std::size_t> read(std::span<double> samples) override {
    if (silent_frames_ == 0) {
      if (const auto count = reader_->read(samples); count != 0) return count;
    }
    std::ranges::fill(samples, missing);
    silent_frames_ += samples.size() / out.width;
    return samples.size() / out.width;
  }

  void report(Report& report) override {
    if (!reader_->warning().empty()) report.warnings.push_back(reader_->warning());
    const double seconds = static_cast<double>(silent_frames_) / context.rate;
    if (seconds < 1) return;  // Two recordings seldom end together.
    report.warnings.push_back(fmt::format(
        "'{}' ended {:.1f} s early, and was taken as silent from there", *path, seconds));
  }

  [[nodiscard]] double own_rate() const override { return 0; }
  [[nodiscard]] double usual_rate() const override { return file_rate_; }
  [[nodiscard]] Supply supply() const override { return Supply::endless; }

 private:
  Output out{this, "out", "The samples; full scale is 1.", [this] { return reader_->channels; }};
  Path path{this, Path::Use::read, "The file, or `-` for standard input."};
  std::unique_ptr<io::FrameReader> reader_;
  double file_rate_ = 0;
  std::size_t silent_frames_ = 0;
};

const Registration<ReferenceIn> registration{"reference_in", "Sources",
                                             "Reads a sound file that goes along with another "
                                             "source: at that one's rate, and with missing values "
                                             "after its end."};

}  // namespace
}  // namespace foreflow
