#include "framework/graph/files.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "framework/base/text.hpp"
#include "framework/io/destination.hpp"
#include "framework/node/asset.hpp"

namespace foreflow {
namespace {

/// What a name stands for.
struct Identified {
  explicit Identified(const FileUse& file) {
    const Destination to(file.path, file.use == Path::Use::read ? STDIN_FILENO : STDOUT_FILENO);
    descriptor = to.descriptor;
    struct stat status{};
    if ((descriptor ? fstat(*descriptor, &status) : stat(to.path.c_str(), &status)) != 0) {
      key = to.path;
      return;
    }
    stream = !S_ISREG(status.st_mode) && !S_ISDIR(status.st_mode) && !S_ISBLK(status.st_mode);
    if (!S_ISCHR(status.st_mode) && !S_ISSOCK(status.st_mode)) {
      key = fmt::format("{}:{}", status.st_dev, status.st_ino);
    } else if (descriptor) {
      key = fmt::format("descriptor {}", *descriptor);
    }
  }

  /// Equal for two names of one file. Empty for a device, which any number may share.
  std::string key;
  std::optional<int> descriptor;
  bool stream = false;
};

void refuse_clash(const FileUse& file, const FileUse& other) {
  const bool writes = file.use == Path::Use::write;
  if (file.use != other.use) {
    const FileUse& writer = writes ? file : other;
    refuse(writer.where, "{} would overwrite '{}', which is an input of {}; write to another path",
           writer.user, writer.path, (writes ? other : file).user);
  }
  const Identified one(file);
  const Identified two(other);
  const bool descriptors = one.descriptor && two.descriptor;
  // As after `2>&1`, two descriptors may lead to one place.
  if (writes ? descriptors && one.descriptor != two.descriptor
             : !one.stream && (file.path != "-" || other.path != "-")) {
    return;
  }
  refuse(file.where, "{} and {} both {} '{}'; give each a path of its own", other.user, file.user,
         writes ? "write" : "read", file.path);
}

}  // namespace

std::vector<FileUse> files_of(const Vertex& vertex) {
  std::vector<FileUse> files;
  for (const Parameter* parameter : vertex.node->declared.parameters) {
    if (const auto* path = dynamic_cast<const Path*>(parameter)) {
      files.push_back({*path, path->use(), quote(vertex.name()), path->where()});
    }
    if (const auto* asset = dynamic_cast<const Asset*>(parameter); asset && asset->is_file()) {
      files.push_back({*asset, Path::Use::read, quote(vertex.name()), asset->where()});
    }
  }
  return files;
}

bool same_file(const FileUse& a, const FileUse& b) {
  const std::string key = Identified(a).key;
  return !key.empty() && key == Identified(b).key;
}

bool is_stream(const std::string& path) {
  return Identified({path, Path::Use::read, ""}).stream;
}

void check_files(const std::vector<FileUse>& files) {
  std::map<std::string, std::vector<const FileUse*>> users;
  for (const FileUse& file : files) {
    const bool writes = file.use == Path::Use::write;
    if (writes) check_writable(file.path, file.where);
    const std::string key = Identified(file).key;
    if (key.empty()) continue;
    std::vector<const FileUse*>& earlier = users[key];
    for (const FileUse* other : earlier) refuse_clash(file, *other);
    if (earlier.empty() || writes || file.path == "-") earlier.push_back(&file);
  }
}

}  // namespace foreflow
