#include "framework/graph/yaml.hpp"

#include <yaml-cpp/eventhandler.h>
#include <yaml-cpp/exceptions.h>
#include <yaml-cpp/mark.h>
#include <yaml-cpp/parser.h>

#include <map>
#include <set>
#include <sstream>

#include "framework/base/limits.hpp"
#include "framework/base/text.hpp"
#include "framework/graph/yaml_text.hpp"

namespace foreflow {
namespace {

/// Builds a `Value` from the parser's events, so that limits apply before memory is spent.
class Builder final : public YAML::EventHandler {
 public:
  Builder(std::string file, const YamlText& text) : file_(std::move(file)), text_(text) {}

  [[nodiscard]] Location place(const YAML::Mark& mark) const {
    return {file_, mark.line + 1, mark.column + 1};
  }
  void explain(const YAML::Mark& error) const { text_.explain(reached_, place(error), in_flow()); }

  Value take() { return std::move(root_); }

  void OnDocumentStart(const YAML::Mark& /*mark*/) override { ++documents_; }
  void OnDocumentEnd() override {}

  void OnNull(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    if (open_.empty() && documents_ > 1) return;
    Value empty;
    // The parser marks the next token, which may be lines away.
    const std::optional<Value> key = open_.empty() ? std::nullopt : open_.back().key;
    empty.where = key ? key->where : place(mark);
    spend(empty, open_.size());
    add(std::move(empty), anchor);
  }

  void OnAlias(const YAML::Mark& mark, YAML::anchor_t anchor) override {
    const auto found = anchored_.find(anchor);
    if (found == anchored_.end()) refuse(place(mark), "this alias is inside its own anchor");
    spend(found->second, open_.size());
    add(found->second, YAML::NullAnchor);
  }

  void OnScalar(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                const std::string& text) override {
    Value scalar(text, place(mark));
    text_.check_quote(scalar.where);
    if (!open_.empty() && !open_.back().flow && !open_.back().key) text_.check_indent(scalar.where);
    reached_ = scalar.where.line;
    spend(scalar, open_.size());
    add(std::move(scalar), anchor);
  }

  void OnSequenceStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                       YAML::EmitterStyle::value style) override {
    open(Value::list({}), mark, anchor, style);
  }
  void OnMapStart(const YAML::Mark& mark, const std::string& /*tag*/, YAML::anchor_t anchor,
                  YAML::EmitterStyle::value style) override {
    open(Value::map(), mark, anchor, style);
  }
  void OnSequenceEnd() override { close(); }
  void OnMapEnd() override { close(); }

 private:
  struct Open {
    Value value;
    YAML::anchor_t anchor;
    bool flow;
    std::optional<Value> key{};
    std::set<std::string> keys{};
  };

  [[nodiscard]] bool in_flow() const { return !open_.empty() && open_.back().flow; }

  void spend(const Value& value, std::size_t depth) {
    if (documents_ > 1) {
      refuse(value.where,
             "a second document starts here; a file holds one graph, so remove the "
             "'---' or split the file");
    }
    if (depth > limits::yaml_depth) {
      refuse(value.where, "this is nested more than {} deep; flatten it", limits::yaml_depth);
    }
    bytes_ += value.text.size() + value.key.size();
    if (++values_ > limits::yaml_values || bytes_ > limits::yaml_text_bytes) {
      refuse(value.where,
             "with its aliases expanded, the file exceeds the limit of {} values or "
             "{} MiB",
             limits::yaml_values, limits::yaml_text_bytes >> 20);
    }
    for (const Value& item : value.items) spend(item, depth + 1);
  }

  void open(Value container, const YAML::Mark& mark, YAML::anchor_t anchor,
            YAML::EmitterStyle::value style) {
    container.where = place(mark);
    spend(container, open_.size());
    const bool flow = style == YAML::EmitterStyle::Flow || in_flow();
    open_.push_back({std::move(container), anchor, flow});
  }

  void close() {
    Open closed = std::move(open_.back());
    open_.pop_back();
    add(std::move(closed.value), closed.anchor);
  }

  void add(Value value, YAML::anchor_t anchor) {
    if (anchor != YAML::NullAnchor) {
      spend(value, 0);
      anchored_[anchor] = value;
    }
    if (open_.empty()) {
      root_ = std::move(value);
      return;
    }
    Open& parent = open_.back();
    if (parent.value.kind == Value::Kind::list) {
      parent.value.items.push_back(std::move(value));
    } else if (parent.key) {
      value.key = parent.key->text;
      value.key_where = parent.key->where;
      parent.key.reset();
      add_member(parent, std::move(value));
    } else if (value.kind == Value::Kind::scalar) {
      parent.key = std::move(value);
    } else {
      refuse(value.where,
             "a name is missing before the colon, or there is a stray comma or "
             "bracket; quote a name such as 'null'");
    }
  }

  static void add_member(Open& map, Value member) {
    if (member.kind == Value::Kind::empty) explain_lone_key(map.value, member);
    if (!map.keys.insert(member.key).second) {
      refuse(member.key_where, "the key {} is repeated (first on line {}); remove or rename one",
             quote(member.key), map.value.find(member.key)->key_where.line);
    }
    map.value.items.push_back(std::move(member));
  }

  /// Inside braces, `step: 0,5` and `step:0.5` both parse, to a key with no value.
  static void explain_lone_key(const Value& map, const Value& lone) {
    if (!map.items.empty() && !lone.key.empty() &&
        std::isdigit(lone.key.front(), std::locale::classic()) &&
        parse_number(map.items.back().text)) {
      const Value& number = map.items.back();
      refuse(number.where, "'{0},{1}' has a decimal comma; write {0}.{1}", number.text, lone.key);
    }
    if (lone.key.contains(':')) {
      refuse(lone.key_where, "{} needs a space after the colon", quote(lone.key));
    }
  }

  std::string file_;
  const YamlText& text_;
  int reached_ = 0;  ///< the line of the last scalar
  Value root_;
  std::vector<Open> open_;
  std::map<YAML::anchor_t, Value> anchored_;
  std::size_t documents_ = 0;
  std::size_t values_ = 0;
  std::size_t bytes_ = 0;
};

void forget_lines(Value& value) {
  value.where.line = value.key_where.line = 0;
  for (Value& item : value.items) forget_lines(item);
}

}  // namespace

Value parse_yaml(const std::string& text, const std::string& file) {
  const YamlText lines(text);
  Builder builder(file, lines);
  try {
    std::istringstream stream(text);
    YAML::Parser parser(stream);
    if (parser.HandleNextDocument(builder)) parser.HandleNextDocument(builder);
  } catch (const YAML::Exception& error) {
    builder.explain(error.mark);
    const bool escape = error.msg.contains("escape");
    refuse(builder.place(error.mark), "this is not valid YAML ({}); {}", error.msg,
           escape ? "put text that has backslashes in single quotes"
                  : "check the indentation, commas and brackets here and just before");
  }
  return builder.take();
}

Value parse_argument(const std::string& text, const std::string& origin) {
  if (!text.starts_with('[')) return {text, {origin}};
  Value list = parse_yaml(text, origin);
  forget_lines(list);
  return list;
}

}  // namespace foreflow
