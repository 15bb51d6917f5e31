#pragma once

#include "apps/cli/arguments.hpp"
#include "apps/web/document.hpp"
#include "apps/web/run_json.hpp"

namespace foreflow::web {
class Dashboard;
}

namespace foreflow::cli {

/// What `--report` and `--serve` show of the command. With neither, it does nothing.
class Pages {
 public:
  static Pages& get();

  void open(const std::string& title, const std::string& command_line, const Arguments& arguments);
  [[nodiscard]] bool are_wanted() const { return document_ != nullptr; }
  /// Only if they are wanted.
  [[nodiscard]] web::Document& document() const { return *document_; }
  /// The dashboard, or null. The first call starts it and prints its address. Any `session` is
  /// shown until the caller detaches it.
  web::Dashboard* serve(Session* session = nullptr);

  /// The observer of the next session, or null. `labels` say what to call its predictors.
  std::shared_ptr<Observer> observer(web::Labels labels);
  [[nodiscard]] web::Shown shown(Session& session) const {
    return {&session, recorder_.get(), labels_};
  }
  /// Adds the results of that session, once it has run.
  void add(Session& session);

  /// Adds the report to the command's results.
  void write_report() const;
  /// Tells the dashboard how the command ended. For someone at a terminal, it then goes on serving
  /// until a signal.
  void close();

 private:
  Pages();
  ~Pages();
  [[nodiscard]] Json ending() const;

  std::string report_;
  std::optional<std::uint16_t> port_;
  std::unique_ptr<web::Document> document_;
  std::unique_ptr<web::Dashboard> dashboard_;
  std::shared_ptr<web::Recorder> recorder_;
  web::Labels labels_;
  std::string why_finished_ = "the input has ended";
};

}  // namespace foreflow::cli
