#include "framework/lossless/chunk.hpp"

#include <deque>
#include <ranges>

#include "framework/base/checksum.hpp"
#include "framework/lossless/reference.hpp"

namespace foreflow::lossless {
namespace {

/// How far back a channel may refer. Each costs memory, and time to search.
constexpr std::size_t most_earlier = 8;

enum class Method : std::uint8_t { stored, copied, predicted };

struct Channel {
  std::vector<double> samples;
  /// Of their predictions. They are 0 for a channel that was stored.
  std::vector<float> errors = std::vector<float>(samples.size());
};

/// What encoding and decoding a chunk have in common.
class Pass {
 public:
  Pass(const Head& head, Model::Direction direction, const std::atomic<bool>& cancelled)
      : head_(head), direction_(direction), cancelled_(cancelled) {}

  /// The nearest first.
  [[nodiscard]] const std::deque<Channel>& earlier() const { return earlier_; }

  void finish(Channel channel) {
    if (cancelled_) throw Cancelled();
    earlier_.push_front(std::move(channel));
    if (earlier_.size() > most_earlier) earlier_.pop_back();
  }

  [[nodiscard]] Reference reference_for(const Channel& channel) const {
    const std::vector<std::span<const double>> candidates(
        std::from_range, earlier_ | std::views::transform(&Channel::samples));
    return best_reference(channel.samples, candidates);
  }

  /// Encodes the samples of `channel` or decodes them, and fills in its errors.
  void code(io::RangeCoder& coder, Channel& channel, Reference reference) {
    const PcmFormat& format = head_.format;
    const std::size_t count = channel.samples.size();
    io::Alphabet alphabet =
        coder.is_decoding() ? io::Alphabet(format.bits())
                            : io::Alphabet::of(format.integers_of(channel.samples), format.bits());
    require(alphabet.code(coder, count));
    if (alphabet.size() == 1) {
      std::ranges::fill(channel.samples, static_cast<double>(alphabet[0]) / format.full_scale());
      return;
    }
    Processor& model = fresh_model();
    Model::coding_in(model) = {&coder, &alphabet};
    for (std::size_t first = 0; first < count; first += block) {
      if (cancelled_) throw Cancelled();
      code_block(model, channel, reference, first);
      require(!coder.is_exhausted());
    }
  }

 private:
  static constexpr std::size_t block = 1024;

  Processor& fresh_model() {
    if (!model_) return model_.emplace(head_.model.load(head_.format, direction_));
    model_->reset();
    return *model_;
  }

  void code_block(Processor& model, Channel& channel, Reference reference,
                  std::size_t first) const {
    const std::size_t count = std::min(block, channel.samples.size() - first);
    std::vector<double> ahead(count, missing);
    std::vector<double> errors_ahead(count, missing);
    for (std::size_t n = 0; reference.distance > 0 && n < count; ++n) {
      const Channel& other = earlier_[reference.distance - 1];
      const std::size_t at = first + n + Model::lead + reference.shift;
      if (at >= other.samples.size()) continue;  // or before the start
      ahead[n] = other.samples[at];
      errors_ahead[n] = other.errors[at];
    }
    const std::span<double> samples = std::span(channel.samples).subspan(first, count);
    std::vector<double> predictions(count);
    const std::array<std::span<const double>, 3> in{ahead, errors_ahead, samples};
    const std::array<std::span<double>, 2> out{samples, predictions};
    model.process(std::span(in).first(model.inputs().size()), out);
    for (std::size_t n = 0; n < count; ++n) {
      const double error = samples[n] - predictions[n];
      channel.errors[first + n] = std::abs(error) < 2 ? static_cast<float>(error) : 0;
    }
  }

  const Head& head_;
  Model::Direction direction_;
  const std::atomic<bool>& cancelled_;
  std::optional<Processor> model_;
  std::deque<Channel> earlier_;
};

/// A method and a distance share one byte.
constexpr std::size_t distances = 16;

void write_method(FieldWriter& fields, Method method, std::size_t distance = 0) {
  fields.number((distances * static_cast<std::size_t>(method)) + distance);
}

void encode_channel(Pass& pass, std::string_view bytes, Channel& channel, FieldWriter& fields,
                    std::string& warning) {
  const auto twin = std::ranges::find(pass.earlier(), channel.samples, &Channel::samples);
  if (twin != pass.earlier().end()) {
    channel = *twin;
    return write_method(fields, Method::copied, twin - pass.earlier().begin() + 1);
  }
  try {
    io::RangeCoder coder;
    const Reference reference = pass.reference_for(channel);
    Channel coded = channel;
    pass.code(coder, coded, reference);
    if (const std::string code = coder.finish(); code.size() < bytes.size()) {
      channel = std::move(coded);
      write_method(fields, Method::predicted, reference.distance);
      if (reference.distance > 0) fields.number(reference.shift + Reference::most_shift);
      return fields.text(code);
    }
  } catch (const Failure& failure) {
    warning = fmt::format("some samples are stored as they are, because the predictor failed: {}",
                          failure.what());
  }
  write_method(fields, Method::stored);
  fields.bytes += bytes;
}

Channel decode_channel(Pass& pass, const PcmFormat& format, std::size_t count,
                       FieldReader& fields) {
  const std::uint64_t both = fields.number(0, (3 * distances) - 1);
  const auto method = static_cast<Method>(both / distances);
  const std::size_t distance = both % distances;
  require(distance <= pass.earlier().size() && (method != Method::copied || distance > 0));
  if (method == Method::copied) return pass.earlier()[distance - 1];
  if (method == Method::stored) {
    return {format.samples_in(std::string(fields.take(count * format.sample_bytes)))};
  }
  Reference reference{distance};
  if (distance > 0) {
    reference.shift = static_cast<std::ptrdiff_t>(fields.number(0, 2 * Reference::most_shift)) -
                      Reference::most_shift;
  }
  io::RangeCoder coder(fields.text());
  Channel channel{std::vector<double>(count)};
  try {
    pass.code(coder, channel, reference);
  } catch (const Failure&) {
    throw Malformed();
  }
  return channel;
}

/// Copies `count` samples of `size` bytes, with so many bytes from each to the next on either side.
void copy_samples(const char* from, std::size_t from_stride, char* to, std::size_t to_stride,
                  std::size_t size, std::size_t count) {
  for (std::size_t n = 0; n < count; ++n) {
    std::copy_n(from + (n * from_stride), size, to + (n * to_stride));
  }
}

}  // namespace

EncodedChunk encode_chunk(const Head& head, std::string_view frames,
                          const std::atomic<bool>& cancelled) {
  const PcmFormat& format = head.format;
  const std::size_t size = format.sample_bytes;
  const std::size_t count = frames.size() / format.frame_bytes();
  Pass pass(head, Model::Direction::encode, cancelled);
  FieldWriter fields;
  std::string warning;
  fields.word(checksum(frames));
  for (std::size_t c = 0; c < format.channels; ++c) {
    std::string bytes(count * size, '\0');
    copy_samples(&frames[c * size], format.frame_bytes(), bytes.data(), size, size, count);
    Channel channel{format.samples_in(bytes)};
    encode_channel(pass, bytes, channel, fields, warning);
    pass.finish(std::move(channel));
  }
  return {std::move(fields.bytes), warning};
}

std::string decode_chunk(const Head& head, std::string_view encoded, std::size_t count,
                         const std::atomic<bool>& cancelled) {
  const PcmFormat& format = head.format;
  const std::size_t size = format.sample_bytes;
  Pass pass(head, Model::Direction::decode, cancelled);
  FieldReader fields{encoded};
  const std::uint32_t expected = fields.word();
  std::string frames(count * format.frame_bytes(), '\0');
  for (std::size_t c = 0; c < format.channels; ++c) {
    Channel channel = decode_channel(pass, format, count, fields);
    copy_samples(format.bytes_of(channel.samples).data(), size, &frames[c * size],
                 format.frame_bytes(), size, count);
    pass.finish(std::move(channel));
  }
  require(checksum(frames) == expected);
  return frames;
}

}  // namespace foreflow::lossless
