#pragma once

#include "apps/cli/arguments.hpp"

namespace CLI {
class App;
}

namespace foreflow::cli {

/// Declares the options of one command.
class Options {
 public:
  enum class Times : std::uint8_t { any, at_most_once, once, at_least_once };

  Options(CLI::App& command, Arguments& arguments) : command_(command), a_(arguments) {}

  /// `names` is "--name", "-n,--name", or a plain word for a positional argument.
  void add(const std::string& names, std::string& value, const std::string& placeholder,
           const std::string& help, Times times = Times::at_most_once);
  void add(const std::string& names, std::vector<std::string>& values,
           const std::string& placeholder, const std::string& help, Times times = Times::any);
  void flag(const std::string& name, bool& value, const std::string& help);
  void choice(const std::string& name, std::string& value, const std::string& placeholder,
              const std::vector<std::string>& words, const std::string& help);

  /// Into a number, or an optional one.
  template <class T>
  void number(const std::string& name, T& value, const std::string& placeholder, double low,
              double high, const std::string& help) {
    using Plain = decltype(std::optional(value))::value_type;
    add_number(name, placeholder, {low, high, std::is_integral_v<Plain>}, help,
               [&value](double parsed) { value = static_cast<Plain>(parsed); });
  }

  // Those that several commands share.
  void graph();
  void predictors(Times times);
  void threads();
  void plan();
  void session();
  void state();
  void reading();
  void skip();
  void ahead(const std::string& help);
  void report();
  void search();

 private:
  struct Range {
    double low;
    double high;
    bool whole;
  };
  void add_number(const std::string& name, const std::string& placeholder, Range range,
                  const std::string& help, const std::function<void(double)>& store);

  CLI::App& command_;
  Arguments& a_;
};

}  // namespace foreflow::cli
