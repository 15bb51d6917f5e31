#include "framework/lossless/model.hpp"

#include <algorithm>

#include "framework/base/read_file.hpp"
#include "framework/graph/files.hpp"
#include "framework/graph/yaml.hpp"
#include "framework/lossless/format.hpp"
#include "framework/node/asset.hpp"
#include "framework/threads/parallel.hpp"

namespace foreflow::lossless {
namespace {

constexpr const char* coder = "coder";

std::filesystem::path real_path(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::weakly_canonical(path, ignored);
}

/// Copies graphs into a model, with names in the place of their paths.
class Packer {
 public:
  /// The nodes of `loaded` will have `prefix` before their names.
  Packer(const Graph& loaded, const std::string& prefix, Model& model) : model_(model) {
    for (const std::string& path : loaded.graph_files) {
      names_.try_emplace(real_path(path), fmt::format("file {}", names_.size()));
    }
    for (const Vertex& vertex : loaded.vertices) {
      for (const Parameter* parameter : vertex.node->declared.parameters) {
        const auto* asset = dynamic_cast<const Asset*>(parameter);
        if (!asset || !asset->is_file()) continue;
        names_[real_path(*asset)] = "none";
        model.assets[prefix + without_channels(vertex.name()) + "." + asset->name()] =
            read_file(*asset, most_record_bytes, asset->where());
      }
    }
  }

  void pack(const std::string& name, Description graph) {
    if (!model_.graphs.try_emplace(name).second) return;
    graph.summary.clear();
    Value document = graph.document();
    std::vector<Value> variants;
    variants.reserve(graph.by_rate.size());
    for (const auto& [from, type] : graph.by_rate) {
      variants.push_back(Value::map({{"from", from}, {"type", type}}));
    }
    if (!variants.empty()) document.set("by_rate", Value::list(variants));
    rename_files(document);
    model_.graphs[name] = to_yaml(document);
  }

 private:
  /// "a[2]/b" is "a/b".
  static std::string without_channels(std::string name) {
    for (std::size_t at = name.find('['); at != std::string::npos; at = name.find('[')) {
      name.erase(at, name.find(']', at) + 1 - at);
    }
    return name;
  }

  void rename_files(Value& value) {
    for (Value& item : value.items) rename_files(item);
    if (!names_a_file(value.text)) return;
    const auto found = names_.find(real_path(input_path(value)));
    if (found == names_.end()) return;
    value.text = found->second;
    if (value.text != "none") pack(value.text, Description::from_file(found->first));
  }

  Model& model_;
  std::map<std::filesystem::path, std::string> names_;
};

/// The same with the output `scale`, if it has one or the node that makes `out` has.
std::optional<Description> with_scale(Description predictor, const LoadOptions& options) {
  const Value* out = predictor.outputs.find("out");
  if (out && !predictor.outputs.find("scale")) predictor.output("scale", out->text + ".scale");
  try {
    const Processor trial(predictor, options);
    if (std::ranges::contains(trial.outputs(), "scale", &Processor::Port::name)) return predictor;
  } catch (const Refusal&) {  // NOLINT(bugprone-empty-catch): it has none
  }
  return std::nullopt;
}

}  // namespace

Model Model::carrying(const Description& predictor,
                      const std::map<std::string, Description>& subgraphs, const PcmFormat& format,
                      std::vector<FileUse>& files) {
  const LoadOptions options{.rate = static_cast<double>(format.rate), .subgraphs = subgraphs};
  const Processor alone(predictor, options);
  if (alone.outputs().front().name != "out" || alone.outputs().front().width != 1) {
    refuse(predictor.where, "to compress, a predictor needs an output 'out' of one channel");
  }
  files.append_range(alone.graph().files);
  for (const auto& entry : subgraphs) {
    files.push_back({entry.second.where.file, Path::Use::read, "the predictor"});
  }

  const bool is_whole = alone.inputs().size() > 1;
  const auto scaled = is_whole ? std::nullopt : with_scale(predictor, options);
  Model model{is_whole ? "type: carried"
                       : fmt::format("{{type: lossless1_with, predictor: carried{}}}",
                                     scaled ? ", spread.hint: own.scale" : "")};
  Packer packer(alone.graph(), is_whole ? "" : "own/", model);
  packer.pack("carried", scaled.value_or(predictor));
  for (const auto& [name, graph] : subgraphs) packer.pack(name, graph);
  for (const auto& [name, yaml] : alone.graph().library_used) {
    packer.pack(name, Description::from_text(yaml));
  }
  std::ignore = model.load(format, Direction::encode);  // That refuses one that sees its target.
  return model;
}

Processor Model::load(const PcmFormat& format, Direction direction) const {
  Description graph;
  graph.where = {"<saved>/model"};  // That folder seals it.
  Value& model = graph.nodes.set("model", parse_yaml(node, graph.where.file));
  for (const char* port : {"reference", "reference_error"}) {
    graph.input(port);
    model.set(port, port);
  }
  model.set("in", direction == Direction::encode ? "in" : coder);
  graph.node(coder, "range_coder",
             {{"prediction", "model"}, {"scale", "model.scale"}, {"depth", format.bits()}});
  if (direction == Direction::encode) graph.input("in").nodes.items.back().set("in", "in");
  graph.output("out", coder).output("prediction", "model");

  LoadOptions options{.rate = static_cast<double>(format.rate), .library = graphs};
  for (const auto& [parameter, bytes] : assets) {
    options.overrides.push_back({"model/" + parameter, Value::map({{"bytes", bytes}})});
  }
  return Processor(graph, options);
}

io::SampleCoding& Model::coding_in(const Processor& loaded) {
  return io::SampleCoding::of(*loaded.graph().vertex(coder).node);
}

std::size_t Model::affordable_threads(const PcmFormat& format, std::size_t threads) const {
  const Processor loaded = load(format, Direction::decode);
  double bytes = 1;
  for (const Vertex& vertex : loaded.graph().vertices) {
    bytes += sizeof(double) * vertex.node->demand().numbers;
  }
  return std::clamp<std::size_t>(static_cast<std::size_t>(limits::memory_bytes / bytes), 1,
                                 std::min(threads_or_cores(threads), limits::threads));
}

}  // namespace foreflow::lossless
