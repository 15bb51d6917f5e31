#pragma once

#include <filesystem>
#include <string>
#include <utility>
#include <vector>

namespace foreflow::cli {

/// Notices when files are saved, however an editor goes about it.
class FileWatch {
 public:
  void watch(std::vector<std::string> paths) {
    if (paths == paths_) return;
    paths_ = std::move(paths);
    reported_ = last_ = look();
  }

  /// True once for each change, when a second call finds that it has come to rest.
  bool changed() {
    const Times before = std::exchange(last_, look());
    return last_ == before && std::exchange(reported_, last_) != last_;
  }

 private:
  using Times = std::vector<std::pair<std::filesystem::file_time_type, std::uintmax_t>>;

  [[nodiscard]] Times look() const {
    Times times;
    std::error_code absent;
    for (const std::string& path : paths_) {
      times.emplace_back(std::filesystem::last_write_time(path, absent),
                         std::filesystem::file_size(path, absent));
    }
    return times;
  }

  std::vector<std::string> paths_;
  Times last_;
  Times reported_;
};

}  // namespace foreflow::cli
