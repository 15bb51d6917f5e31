#include "framework/io/file_sink.hpp"
#include "framework/io/raw_format.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class RawOut final : public FileSink {
 public:
  void begin() override {
    encoder_ = std::make_unique<io::Encoder>(*format, context.environment->block * in.width());
  }

  void write(std::span<const double> samples) override { file().write((*encoder_)(samples)); }

  void report(Report& report) override {
    if (encoder_) encoder_->clipper.add_warning(report.warnings);
  }

 private:
  io::RawFormat format{this};
  std::unique_ptr<io::Encoder> encoder_;
};

const Registration<RawOut> registration{"raw_out", "Sinks",
                                        "Writes bare samples to a file or pipe."};

}  // namespace
}  // namespace foreflow
