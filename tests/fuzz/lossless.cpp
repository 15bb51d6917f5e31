#include "framework/lossless/format.hpp"
#include "tests/fuzz/target.hpp"

/// The input is a compressed file. Its records get right checksums, or nothing would pass those.
void fuzz(const std::string& bytes) {
  using foreflow::lossless::Record;
  std::string file = bytes;
  for (std::size_t at = 0; at + Record::overhead <= file.size();) {
    const std::size_t size = foreflow::io::little_endian(file, at + 4, 4);
    if (at + Record::overhead + size > file.size()) break;
    const Record record{static_cast<Record::Kind>(file[at + 3]), file.substr(at + 8, size)};
    file.replace(at, Record::overhead + size, record.encode());
    at += Record::overhead + size;
  }
  foreflow::lossless::decompress(file, {.most_samples = 4000, .threads = 1});
}
