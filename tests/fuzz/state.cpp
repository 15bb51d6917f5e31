#include <boost/crc.hpp>

#include "framework/runtime/snapshot.hpp"
#include "tests/fuzz/target.hpp"

/// The input is the body of a state file. It gets a right checksum, or nothing would pass that.
void fuzz(const std::string& bytes) {
  std::string file = foreflow::Snapshot().encode().substr(0, 23) + bytes;
  boost::crc_32_type crc;
  crc.process_bytes(file.data(), file.size());
  const std::uint64_t checksum = crc.checksum();
  file.append(reinterpret_cast<const char*>(&checksum), sizeof checksum);

  static foreflow::Processor processor = stateful_graph();
  foreflow::Snapshot::decode(file, "state").apply_to(processor.graph());
  exercise(processor);
}
