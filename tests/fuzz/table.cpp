#include <sys/mman.h>

#include "framework/io/table/reader.hpp"
#include "tests/fuzz/target.hpp"

void fuzz(const std::string& bytes) {
  using namespace foreflow;
  const Descriptor file(memfd_create("table", MFD_CLOEXEC));
  if (write(file.get(), bytes.data(), bytes.size()) < 0) return;
  const std::vector<std::string> columns(bytes.size() % 2, "1");
  table::Reader reader(io::ByteSource(fmt::format("/proc/self/fd/{}", file.get()), {}),
                       {.columns = columns});
  table::Labels labels;
  labels.header = "time,";
  const auto times = labels.subscribe(table::Labels::Want::moment, Environment());
  std::vector<double> samples(7 * reader.width());
  while (reader.read(samples, &labels) != 0) {
    if (const auto moment = times->pop().moment) (void)moment->stamps_ahead(2);
  }
}
