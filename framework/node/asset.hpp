#pragma once

#include <map>
#include <optional>

#include "framework/node/parameter.hpp"

namespace foreflow {

/// Data that is compiled in, by name. Saved states refer to it, so an entry never changes.
std::map<std::string, std::string_view, std::less<>>& built_in_assets();

/// A parameter that stands for some bytes: `none`, the name of a built-in asset, or a path, which
/// has a `.` or a `/`. A node's identity has their hash, so the file may move but not change.
/// A data file that carries a graph gives the bytes themselves, as `{bytes: ...}`.
class Asset final : public Text {
 public:
  Asset(Node* owner, std::string_view name, std::string_view help)
      : Text(owner, name, help, {.preset = "none"}) {}

  [[nodiscard]] bool is_file() const { return is_file_; }
  /// Call it from `configure`. Nothing for `none`. Refuses a file of more than `most_bytes`.
  std::optional<std::string> load(std::size_t most_bytes);

 private:
  void parse(const Value& value) override;
  [[nodiscard]] std::string spelling() const override { return hash_; }

  bool is_file_ = false;
  std::optional<std::string> held_;
  std::string hash_ = "none";
};

}  // namespace foreflow
