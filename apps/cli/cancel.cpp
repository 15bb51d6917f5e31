#include "apps/cli/command.hpp"
#include "apps/cli/job.hpp"

namespace foreflow::cli {
namespace {

/// The arguments that only this command has.
struct {
  std::string microphone;
  std::string reference;
  std::vector<std::string> reference_columns;
  std::string reference_channel;
  std::string order;
  std::string delay;
} own;

/// A sound file takes the microphone's rate and length, so that none of the microphone is lost.
Value reference_source(const Arguments& arguments) {
  jobs::InputOptions options = arguments.input;
  options.columns = own.reference_columns;
  Value source = jobs::source_for(own.reference, options);
  if (source.find("type")->text != "audio_in") return source;
  Value sound = Value::map();
  sound.set("type", "reference_in");
  sound.set("path", *source.find("path"));
  return sound;
}

void cancel(const Arguments& arguments) {
  Value microphone = jobs::source_for(own.microphone, arguments.input);
  if (own.microphone == own.reference && !arguments.input.columns.empty() &&
      own.reference_columns.empty()) {
    refuse({own.reference}, "say which column is the reference, with --reference-column");
  }
  if (own.microphone == own.reference && microphone.find("type")->text == "audio_in" &&
      (arguments.input.channel.empty() || own.reference_channel.empty() ||
       arguments.input.channel == own.reference_channel)) {
    refuse({own.reference},
           "the microphone would be its own reference; name two channels, with --channel and "
           "--reference-channel");
  }
  Description graph;
  Value reference = reference_source(arguments);
  if (microphone.find("type")->text == "csv_in" && reference.find("type")->text == "csv_in" &&
      own.microphone != own.reference && arguments.input.time != "ignore") {
    // A stray row in one must not put it out of step with the other.
    for (Value* table : {&microphone, &reference}) table->set("time", "even");
    reference.set("time_from", "microphone");
  }
  graph.nodes.set("microphone", microphone);
  graph.nodes.set("reference", reference);

  const bool selects = !own.reference_channel.empty();
  if (selects) {
    graph.node(
        "channel", "select",
        {{"in", "reference"}, {"channels", Value(own.reference_channel, {"--reference-channel"})}});
  }
  graph.node("canceller", "canceller",
             {{"microphone", "microphone"}, {"reference", selects ? "channel" : "reference"}});
  Value& canceller = graph.nodes.items.back();
  if (!own.order.empty()) canceller.set("order", {own.order, {"--order"}});
  if (!own.delay.empty()) canceller.set("delay", {own.delay, {"--delay"}});
  canceller.set("skip", {arguments.unscored(), {"--skip"}});

  graph.node("cleaned", "gain", {{"in", "canceller"}});  // It gives the column its name.
  const bool is_sound = jobs::names_audio(arguments.output);
  graph.node("output", is_sound ? "audio_out" : "csv_out",
             {{"in", "cleaned"}, {"path", Value(arguments.output, {"-o"})}});
  if (!is_sound && microphone.find("type")->text == "csv_in") {
    graph.nodes.items.back().set("time_from", "microphone");
  }
  run_job(graph, {}, arguments, {{"canceller", "canceller"}});
}

const Command cancel_command{
    "cancel",
    Section::jobs,
    cancel,
    "Remove the echo of a reference, or the noise that it causes, from a microphone",
    "foreflow cancel microphone.wav loudspeaker.wav -o cleaned.wav\n  "
    "foreflow cancel ecg.csv ecg.csv --column lead --reference-column mains -o cleaned.csv",
    [](Options& o, Arguments& a) {
      o.add("microphone", own.microphone, "MICROPHONE", "A sound file, a table, - or mic[:DEVICE]",
            Times::once);
      o.add("reference", own.reference, "REFERENCE",
            "What the loudspeaker played, or a sensor of the noise alone", Times::once);
      o.add("-o,--output", a.output, "FILE",
            "A sound file by its extension, or a table [standard output]");
      o.add("--order", own.order, "LENGTH", "How long the echo lasts [enough for a room]");
      o.add("--delay", own.delay, "LENGTH",
            "Delay the microphone, if the echo comes before its reference [0]");
      o.add("--reference-column", own.reference_columns, "NAME", "As --column, for the reference");
      o.add("--reference-channel", own.reference_channel, "N", "As --channel, for the reference");
      o.reading();
      o.skip();
      o.state();
      o.report();
      o.session();
    }};

}  // namespace
}  // namespace foreflow::cli
