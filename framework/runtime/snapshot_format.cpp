#include <bit>
#include <cstring>

#include "framework/base/checksum.hpp"
#include "framework/base/limits.hpp"
#include "framework/base/read_file.hpp"
#include "framework/runtime/snapshot.hpp"

namespace foreflow {
namespace {

static_assert(std::endian::native == std::endian::little, "numbers are stored as they lie");

constexpr std::string_view signature = "foreflow state\n";

struct Writer {
  void raw(const void* data, std::size_t size) {
    bytes.append(static_cast<const char*>(data), size);
  }
  void put(std::uint64_t number) { raw(&number, sizeof number); }
  template <class Sequence>
    requires requires(Sequence s) { s.data(); }
  void put(const Sequence& items) {
    put(items.size());
    raw(items.data(), items.size() * sizeof(items[0]));
  }
  void put(const Snapshot::Entry& entry) {
    put(entry.identity);
    put(entry.fields);
  }
  template <class T, class Less>
  void put(const std::map<std::string, T, Less>& map) {
    put(map.size());
    for (const auto& [key, value] : map) {
      put(key);
      put(value);
    }
  }

  std::string bytes;
};

struct Reader {
  std::string_view take(std::uint64_t count, std::size_t size) {
    if (count > bytes.size() / size) refuse({name}, "this state file is damaged: it is cut short");
    const std::string_view taken = bytes.substr(0, count * size);
    bytes.remove_prefix(taken.size());
    return taken;
  }
  std::uint64_t number() {
    std::uint64_t value = 0;
    std::memcpy(&value, take(1, sizeof value).data(), sizeof value);
    return value;
  }
  void get(std::string& text) { text = take(number(), 1); }
  void get(std::vector<double>& numbers) {
    const std::string_view stored = take(number(), sizeof(double));
    numbers.resize(stored.size() / sizeof(double));
    if (!stored.empty()) std::memcpy(numbers.data(), stored.data(), stored.size());
  }
  void get(Snapshot::Entry& entry) {
    get(entry.identity);
    get(entry.fields);
  }
  template <class T, class Less>
  void get(std::map<std::string, T, Less>& map) {
    for (std::uint64_t left = number(); left > 0; --left) {
      std::string key;
      get(key);
      get(map[key]);
    }
  }

  std::string_view bytes;
  std::string name;
};

}  // namespace

std::string Snapshot::encode() const {
  Writer writer{std::string(signature)};
  writer.put(format);
  writer.put(library);
  writer.put(nodes);
  if (!bookmarks.empty()) writer.put(bookmarks);
  writer.put(checksum(writer.bytes));
  return std::move(writer.bytes);
}

Snapshot Snapshot::decode(std::string_view bytes, const std::string& name) {
  if (!bytes.starts_with(signature)) {
    refuse({name}, "this is not a foreflow state file; make one with --save-state");
  }
  Reader reader{bytes.substr(signature.size()), name};
  const std::uint64_t stored = reader.number();
  if (stored < 1 || stored > latest_format) {
    refuse({name},
           "this state file has format version {}, and this foreflow reads up to version {}; it "
           "is damaged, or needs a newer foreflow",
           stored, latest_format);
  }
  const std::size_t body = bytes.size() - sizeof(std::uint64_t);
  if (Reader{bytes.substr(body), name}.number() != checksum(bytes.substr(0, body))) {
    refuse({name}, "this state file is damaged or cut short: its checksum is wrong");
  }
  Snapshot snapshot;
  snapshot.format = stored;
  snapshot.origin = name;
  reader.get(snapshot.library);
  reader.get(snapshot.nodes);
  if (reader.bytes.size() > sizeof(std::uint64_t)) reader.get(snapshot.bookmarks);
  return snapshot;
}

Snapshot Snapshot::from_file(const std::string& path) {
  return decode(read_file(path, limits::state_file_bytes), path);
}

}  // namespace foreflow
