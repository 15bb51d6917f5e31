#pragma once

#include <memory>

#include "framework/io/output_file.hpp"
#include "framework/node/node.hpp"

namespace foreflow {

/// A sink with a `path`. It writes a draft, unless some source cannot be read again: then each
/// block goes straight to the file, which is not touched before the first.
class FileSink : public Sink {
 public:
  void start() override;
  void run(std::size_t frames) override;
  void finish() override;
  void commit() final;

 protected:
  /// The file has been opened.
  virtual void begin() {}
  /// Whole frames, which are finite or missing.
  virtual void write(std::span<const double> /*samples*/) {}
  /// Leaves the file valid. Called after a failure too.
  virtual void end() {}

  OutputFile& file() { return *file_; }
  /// For a sink with a `run` of its own.
  OutputFile& opened() {
    if (!file_) open();
    return *file_;
  }

  Input in{this, "in", "What to write."};
  Path path{this, Path::Use::write, "The file, or `-` for standard output."};

 private:
  void open();

  std::unique_ptr<OutputFile> file_;
  bool begun_ = false;
};

}  // namespace foreflow
