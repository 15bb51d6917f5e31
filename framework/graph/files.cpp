#include "framework/graph/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "framework/base/text.hpp"
#include "framework/io/output_file.hpp"

namespace foreflow {
namespace {

/// Equal for two names of one file. Empty for a device, which any number may share.
std::string key_of(const FileUse& file) {
  const bool reads = file.use == Path::Use::read;
  const bool standard = file.path == "-" || file.path == (reads ? "/dev/stdin" : "/dev/stdout");
  struct stat status{};
  const bool exists = (standard ? fstat(reads ? STDIN_FILENO : STDOUT_FILENO, &status)
                                : stat(file.path.c_str(), &status)) == 0;
  if (exists && S_ISREG(status.st_mode)) return fmt::format("{}:{}", status.st_dev, status.st_ino);
  if (standard) return reads ? "standard input" : "standard output";
  if (exists && S_ISCHR(status.st_mode)) return "";
  std::error_code ignored;
  return std::filesystem::weakly_canonical(std::filesystem::absolute(file.path, ignored), ignored);
}

}  // namespace

std::vector<FileUse> files_of(const Vertex& vertex) {
  std::vector<FileUse> files;
  for (const Parameter* parameter : vertex.node->declared.parameters) {
    if (const auto* path = dynamic_cast<const Path*>(parameter)) {
      files.push_back({*path, path->use(), quote(vertex.name()), path->where()});
    }
  }
  return files;
}

bool same_file(const FileUse& a, const FileUse& b) {
  const std::string key = key_of(a);
  return !key.empty() && key == key_of(b);
}

void check_files(const std::vector<FileUse>& files) {
  std::map<std::string, const FileUse*> users;
  for (const FileUse& file : files) {
    const bool writes = file.use == Path::Use::write;
    if (writes) check_writable(file.path, file.where);
    const std::string key = key_of(file);
    const auto [entry, fresh] = users.try_emplace(key, &file);
    if (fresh || key.empty()) continue;
    const FileUse& other = *entry->second;
    if (writes != (other.use == Path::Use::write)) {
      const FileUse& writer = writes ? file : other;
      refuse(writer.where,
             "{} would overwrite '{}', which is an input of {}; write to another path", writer.user,
             writer.path, (writes ? other : file).user);
    }
    if (writes || (file.path == "-" && other.path == "-")) {
      refuse(file.where, "{} and {} both {} '{}'; give each a path of its own", other.user,
             file.user, writes ? "write" : "read", file.path);
    }
  }
}

}  // namespace foreflow
