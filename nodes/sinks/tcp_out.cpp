#include <sys/socket.h>

#include "framework/io/connection.hpp"
#include "framework/io/raw_format.hpp"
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
    const std::span<const double> samples(in.data(), frames * in.width());
    io::require_finite(samples, in.width());
    if (!connected()) return;
    for (std::string_view rest = (*encoder_)(samples); !rest.empty();) {
      const ssize_t sent = send(socket_.get(), rest.data(), rest.size(), MSG_NOSIGNAL);
      if (sent >= 0) {
        rest.remove_prefix(static_cast<std::size_t>(sent));
      } else if (errno != EAGAIN && errno != EINTR) {
        fail("the connection on {} was dropped: {}", connection_.name(), system_error_text());
      } else if (!ready(socket_.get(), POLLOUT) && context.environment->failed) {
        return;
      }
    }
  }

  void finish() override { socket_ = Descriptor(); }

  void report(Report& report) override {
    if (encoder_) encoder_->clipper.add_warning(report.warnings);
  }

 private:
  /// The graph waits for the other end, so that it misses no frame.
  bool connected() {
    while (!socket_ && !context.environment->stopping && !context.environment->failed) {
      socket_ = connection_.establish();
    }
    return static_cast<bool>(socket_);
  }

  Input in{this, "in", "What to send."};
  io::Connection connection_{this};
  io::RawFormat format{this};
  std::unique_ptr<io::Encoder> encoder_;
  Descriptor socket_;
};

const Registration<TcpOut> registration{"tcp_out", "Sinks",
                                        "Sends bare samples over one TCP connection."};

}  // namespace
}  // namespace foreflow
