#include "framework/io/connection.hpp"
#include "framework/io/raw_format.hpp"
#include "framework/io/sender.hpp"
#include "framework/node/catalog.hpp"

namespace foreflow {
namespace {

class TcpOut final : public Sink {
 public:
  void start() override {
    encoder_ = std::make_unique<io::Encoder>(*format, context.environment->block * in.width());
    connection_.open();
  }

  void run(std::size_t frames) override {
    io::write_finite({in.data(), frames * in.width()}, in.width(),
                     [this](std::span<const double> samples) {
                       if (connect()) return sender_->send((*encoder_)(samples));
                       unsent_ = true;
                     });
  }

  void finish() override {
    if (sender_) sender_->close();
    sender_.reset();
  }

  void report(Report& report) override {
    if (encoder_) encoder_->clipper.add_warning(report.warnings);
    if (unsent_)
      report.warnings.push_back("nothing was sent, as nobody connected on " + connection_.name());
  }

 private:
  /// The graph waits for the other end, so that it misses no frame.
  bool connect() {
    const StopFlags& flags = *context.environment;
    while (!sender_ && !flags.hurried && !flags.failed) {
      if (Descriptor socket = connection_.establish()) {
        sender_ = std::make_unique<io::Sender>(std::move(socket), connection_.name(), flags);
      }
    }
    return sender_ != nullptr;
  }

  Input in{this, "in", "What to send."};
  io::Connection connection_{this};
  io::RawFormat format{this};
  std::unique_ptr<io::Encoder> encoder_;
  std::unique_ptr<io::Sender> sender_;
  bool unsent_ = false;
};

const Registration<TcpOut> registration{"tcp_out", "Sinks",
                                        "Sends bare samples over one TCP connection."};

}  // namespace
}  // namespace foreflow
