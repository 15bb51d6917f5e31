#include "framework/io/file_sink.hpp"

#include "framework/io/destination.hpp"
#include "framework/io/encoding.hpp"

namespace foreflow {

void FileSink::start() {
  if (!context.environment->irreplaceable || !Destination(path).is_file()) open();
}

void FileSink::open() {
  const Environment& environment = *context.environment;
  file_ = std::make_unique<OutputFile>(
      path, environment.irreplaceable ? nullptr : environment.transaction.get(), environment);
  begin();
  begun_ = true;
}

void FileSink::run(std::size_t frames) {
  io::write_finite({in.data(), frames * in.width()}, in.width(),
                   [this](std::span<const double> samples) {
                     if (!file_) open();
                     write(samples);
                   });
}

void FileSink::finish() {
  if (!begun_) return;
  end();
  file_->close();
}

/// A stream with no frames still gets its empty file, where that replaces nothing.
void FileSink::commit() {
  if (begun_ || Destination(path).holds_earlier_file()) return;
  open();
  finish();
}

}  // namespace foreflow
