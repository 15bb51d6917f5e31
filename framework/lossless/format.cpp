#include "framework/lossless/format.hpp"

#include "framework/base/checksum.hpp"
#include "framework/base/limits.hpp"

namespace foreflow::lossless {
namespace {

constexpr std::string_view marker =
    "\x89"
    "FL";
constexpr std::uint64_t format_version = 1;
constexpr std::size_t before_body = 8;

}  // namespace

std::string Record::encode() const {
  FieldWriter fields{std::string(marker) + static_cast<char>(kind)};
  fields.word(static_cast<std::uint32_t>(body.size()));
  fields.bytes += body;
  fields.word(checksum(fields.bytes));
  return std::move(fields.bytes);
}

Record Head::record() const {
  FieldWriter fields;
  fields.number(format_version);
  fields.number(format.channels);
  fields.number(format.rate);
  fields.number(format.sample_bytes);
  fields.number(static_cast<std::uint64_t>(format.origin));
  fields.text(model.node);
  fields.texts(model.graphs);
  fields.texts(model.assets);
  fields.text(opening);
  return {Record::Kind::head, std::move(fields.bytes)};
}

Head Head::decode(const Record& record, const std::string& name) {
  FieldReader fields{record.body};
  if (const std::uint64_t version = fields.number(1); version > format_version) {
    refuse({name},
           "this has format version {}, and needs a newer foreflow; this one reads up to {}",
           version, format_version);
  }
  Head head;
  head.format.channels = fields.number(1, PcmFormat::most_channels);
  head.format.rate = fields.number(1, UINT32_MAX);
  head.format.sample_bytes = fields.number(1, 4);
  head.format.origin = static_cast<PcmFormat::Origin>(fields.number(0, 2));
  head.model.node = fields.text();
  head.model.graphs = fields.texts(limits::nodes);
  head.model.assets = fields.texts(limits::nodes);
  head.opening = fields.text();
  return head;
}

void Position::write(FieldWriter& fields) const {
  fields.number(frames);
  fields.number(other_bytes);
}

Position Position::read(FieldReader& fields) {
  return {fields.number(), fields.number()};
}

std::uint32_t chained(std::uint32_t chain, const Record& record) {
  FieldWriter fields;
  fields.word(chain);
  fields.word(checksum(record.body));
  return checksum(fields.bytes);
}

std::optional<Record> RecordReader::next() {
  for (checked_in_vain_ = 0; checked_in_vain_ < 32 * most_record_bytes && !is_at_end();) {
    if (auto record = record_here()) {
      bytes_.consume(Record::overhead + record->body.size());
      return record;
    }
    const std::string_view ahead = bytes_.buffered();
    const std::size_t junk = std::min(ahead.find(marker.front(), 1), ahead.size());
    bytes_.consume(junk);
    skipped_ += junk;
    checked_in_vain_ += junk;
  }
  return std::nullopt;
}

std::optional<Record> RecordReader::record_here() {
  std::string_view ahead = peek(before_body);
  const std::size_t size = io::little_endian(ahead, 4, 4);
  if (!ahead.starts_with(marker) || size > most_record_bytes) return std::nullopt;
  ahead = peek(Record::overhead + size);
  if (ahead.size() < Record::overhead + size) return std::nullopt;
  checked_in_vain_ += size;
  const std::size_t end = before_body + size;
  if (checksum(ahead.substr(0, end)) != io::little_endian(ahead, end, 4)) return std::nullopt;
  return Record{static_cast<Record::Kind>(ahead[3]), std::string(ahead.substr(before_body, size))};
}

std::string_view RecordReader::peek(std::size_t count) {
  while (bytes_.buffered().size() < count && !bytes_.ended()) {
    wait_();
    bytes_.fill();
  }
  return bytes_.buffered();
}

}  // namespace foreflow::lossless
