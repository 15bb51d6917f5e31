#include "framework/io/input_precision.hpp"
#include "framework/io/raw_format.hpp"
#include "framework/io/raw_reader.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/sources/reader_source.hpp"

namespace foreflow {
namespace {

class RawIn final : public ReaderSource {
 public:
  void configure() override {
    reader_ =
        std::make_unique<io::RawReader>(io::ByteSource(path, path.where()), *format, channels);
    reader_->rate = rate;
    if (format.given())
      io::input_precision(*context.environment).include(io::Precision::of(*format));
  }

 private:
  io::RawFormat format{this};
  Number rate{this, "rate", "Frames per second.", io::rate_rules};
  Count channels{this, "channels", "Samples in each frame.", io::channel_rules};
};

const Registration<RawIn> registration{"raw_in", "Sources",
                                       "Reads bare samples from a file or pipe."};

}  // namespace
}  // namespace foreflow
