#include "framework/node/asset.hpp"

#include "framework/base/hash.hpp"
#include "framework/base/read_file.hpp"
#include "framework/base/text.hpp"

namespace foreflow {

std::map<std::string, std::string_view, std::less<>>& built_in_assets() {
  static std::map<std::string, std::string_view, std::less<>> assets;
  return assets;
}

void Asset::parse(const Value& value) {
  if (const Value* bytes = value.find("bytes")) {
    held_ = bytes->text;
    value_ = "the carried file";
    return;
  }
  const std::string& text = value.scalar(name());
  is_file_ = text.find_first_of("/.") != std::string::npos;
  value_ = is_file_ ? input_path(value) : text;
  if (is_file_ || text == "none" || built_in_assets().contains(text)) return;
  std::vector<std::string> names{"none"};
  for (const auto& asset : built_in_assets()) names.push_back(asset.first);
  refuse(value.where,
         "'{}' cannot be {}; write a path with a '.' or a '/', as in ./{}, or one of {}", name(),
         quote(text), text.substr(0, 60), list_of(names));
}

std::optional<std::string> Asset::load(std::size_t most_bytes) {
  if (!is_file_ && value_ == "none") return std::nullopt;
  std::optional<std::string> bytes = held_;
  if (is_file_) bytes = read_file(value_, most_bytes, where());
  if (!bytes) bytes = built_in_assets().find(value_)->second;
  hash_ = fmt::format("hash {:016x}", hash_of(*bytes));
  return bytes;
}

}  // namespace foreflow
