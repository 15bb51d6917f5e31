#include "framework/io/connection.hpp"
#include "framework/io/peak_meter.hpp"
#include "framework/io/raw_format.hpp"
#include "framework/io/raw_reader.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class TcpIn final : public Source {
 public:
  void start() override { connection_.open(); }

  std::optional<std::size_t> read(std::span<double> samples) override {
    if (context.environment->stopping && !reader_) return 0;
    if (!reader_) {
      Descriptor socket = connection_.establish();
      if (!socket) return std::nullopt;
      reader_ = std::make_unique<io::RawReader>(
          io::ByteSource(std::move(socket), connection_.name()), *format, channels);
    }
    if (context.environment->stopping && !reader_->holds_a_frame()) return 0;
    const auto count = reader_->read(samples);
    if (count == 0 && !reader_->warning().empty()) {
      fail("the connection was dropped: {}", reader_->warning());
    }
    const std::size_t frames = count.value_or(0);
    meter_.add(samples.first(frames * channels),
               static_cast<double>(frames) / (rate.given() ? *rate : 100));
    return count;
  }

  void report(Report& report) override { meter_.report(report); }
  [[nodiscard]] double own_rate() const override { return rate; }
  [[nodiscard]] Supply supply() const override { return Supply::live; }

 private:
  Output out{this, "out", "The samples.", [this] { return *channels; }};
  io::Connection connection_{this};
  io::RawFormat format{this};
  Number rate{this, "rate", "Frames per second.", io::rate_rules};
  Count channels{this, "channels", "Samples in each frame.", io::channel_rules};
  std::unique_ptr<io::RawReader> reader_;
  io::PeakMeter meter_;
};

const Registration<TcpIn> registration{
    "tcp_in", "Sources", "Reads bare samples from one TCP connection, until it closes."};

}  // namespace
}  // namespace foreflow
