#pragma once

#include "framework/io/encoding.hpp"
#include "framework/io/output_file.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

/// A sink with a `path`. An earlier file there is replaced only by a run that succeeds, unless a
/// source is live: then every block goes straight to the file, where it survives a crash.
class FileSink : public Sink {
 public:
  void start() override {
    file_ = std::make_unique<OutputFile>(path, context.environment->irreplaceable);
  }
  void commit() final { file_->commit(); }

 protected:
  OutputFile& file() { return *file_; }
  void write(std::string_view bytes) { file_->write(bytes, &context.environment->failed); }

  /// The current block's samples, which are finite or missing.
  [[nodiscard]] std::span<const double> block(std::size_t frames) const {
    const std::span<const double> samples(in.data(), frames * in.width());
    io::require_finite(samples, in.width());
    return samples;
  }

  Input in{this, "in", "What to write."};
  Path path{this, Path::Use::write, "The file, or `-` for standard output."};

 private:
  std::unique_ptr<OutputFile> file_;
};

}  // namespace foreflow
