#include "framework/io/file_sink.hpp"
#include "framework/node/catalog.hpp"
#include "nodes/coding/code_file.hpp"

namespace foreflow {
namespace {

class CodesOut final : public FileSink {
  void check() const override { require_same_width(decoded, in); }

  void begin() override {
    for (std::size_t c = 0; c < in.width(); ++c) {
      text_ += in.width() == 1 ? "code," : fmt::format("code[{}],", c + 1);
    }
    text_.back() = '\n';
    text_ += provenance_.record();
  }

  void write(std::span<const double> codes) override {
    for (std::size_t n = 0; n < codes.size() / in.width(); ++n) {
      for (const double code : in[n]) {
        if (is_missing(code)) {
          text_ += "NA,";  // Empty rows at the end of a table would not be read.
        } else {
          fmt::format_to(std::back_inserter(text_), "{},", code);
        }
      }
      text_.back() = '\n';
      checksum_.add(decoded[n]);
      if (checksum_.is_due()) add_check(coding::check_mark);
    }
    flush();
  }

  void end() override {
    if (failed_) return;
    add_check(coding::end_mark);
    flush();
  }

  void add_check(std::string_view mark) {
    const auto [frames, crc] = checksum_.check();
    fmt::format_to(std::back_inserter(text_), "{} {} {:08x}\n", mark, frames, crc);
  }

  void flush() {
    failed_ = true;
    file().write(text_);
    failed_ = false;
    text_.clear();
  }

  [[nodiscard]] Demand demand() const override { return {60 * static_cast<double>(in.width())}; }

  Input decoded{this, "decoded", "The signal that a decoder is to make of the codes."};
  coding::Provenance provenance_{this};
  coding::Checksum checksum_;
  std::string text_;
  bool failed_ = false;
};

const Registration<CodesOut> registration{
    "codes_out", "Coding",
    "Writes a quantiser's codes as a table that records what made them, and checks of what they "
    "decode to."};

}  // namespace
}  // namespace foreflow
