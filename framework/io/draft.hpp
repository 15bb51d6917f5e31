#pragma once

#include <filesystem>
#include <string>

#include "framework/base/descriptor.hpp"

namespace foreflow {

/// A hidden file that is to become the content of another. Unless it has, it is removed.
///
/// It takes the other's place in one step, by a rename. Where that would not leave what `>` does,
/// such as the owner or the other hard links, it is copied in instead.
class Draft {
 public:
  /// `name` is the user's for `destination`.
  Draft(std::string name, std::filesystem::path destination);
  Draft(const Draft&) = delete;
  Draft& operator=(const Draft&) = delete;
  ~Draft();

  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] int descriptor() const { return file_.get(); }

  /// Does all that can fail for want of room or rights, and leaves the destination as it is.
  void stage();
  void publish();

 private:
  bool create_in(const std::filesystem::path& folder, mode_t mode);
  bool impersonate_earlier();
  bool copy_in();

  std::string name_;
  std::filesystem::path destination_;
  std::filesystem::path path_;  ///< empty once there is nothing to remove
  Descriptor file_;
  Descriptor earlier_;  ///< open if the draft is to be copied into it
};

}  // namespace foreflow
