#pragma once

#include "framework/graph/files.hpp"
#include "framework/io/output_file.hpp"
#include "framework/io/transaction.hpp"
#include "framework/lossless/lossless.hpp"

// What compressing and decompressing have in common.
namespace foreflow::lossless {

/// Refuses an output that cannot be written, or that is the input.
inline std::vector<FileUse> checked_files(const std::string& input, const std::string& output) {
  std::vector<FileUse> files{{input, Path::Use::read, "this job"},
                             {output, Path::Use::write, "the output"}};
  check_files(files);
  return files;
}

inline std::optional<double> fraction(std::uint64_t done, std::optional<std::size_t> whole) {
  if (!whole || whole == 0) return std::nullopt;
  return static_cast<double>(done) / static_cast<double>(*whole);
}

/// The one output of a job. It is not touched until it is first asked for.
class JobOutput {
 public:
  /// Unless it is written `in_place`, it is a draft until `commit`.
  JobOutput(std::string path, bool in_place, const Options& options)
      : path_(std::move(path)),
        in_place_(in_place),
        flags_(options.flags ? *options.flags : calm_),
        transaction_(options.transaction ? options.transaction : std::make_shared<Transaction>()) {}

  [[nodiscard]] const std::string& path() const { return path_; }

  OutputFile& file() {
    return file_ ? *file_ : file_.emplace(path_, in_place_ ? nullptr : transaction_.get(), flags_);
  }

  void commit() {
    file().close();
    transaction_->commit();
  }

 private:
  std::string path_;
  bool in_place_;
  StopFlags calm_;
  const StopFlags& flags_;
  std::shared_ptr<Transaction> transaction_;
  std::optional<OutputFile> file_;
};

}  // namespace foreflow::lossless
