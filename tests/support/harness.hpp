#pragma once

#include <foreflow.hpp>

namespace foreflow::test {

using Signal = std::vector<double>;

/// The first frames of a sound file with one channel.
Signal sound(const std::string& path, std::size_t frames);
/// A voiced stretch of the shipped clip.
Signal speech(std::size_t frames, std::size_t start = 6000);
Signal noise(std::size_t frames, unsigned seed = 1);

/// One node at 16 kHz, from the inside of its braces, such as "type: rls, order: 4". It is fed
/// `in`, and `target` too if the text names it.
Processor processor(const std::string& node, std::size_t channels = 1,
                    const std::string& output = "p");
Signal run(Processor& processor, const Signal& in, const Signal& target = {});

Signal channel_of(const Signal& frames, std::size_t channel, std::size_t width);

/// Equal bit for bit, missing values included.
bool identical(const Signal& a, const Signal& b);
double largest_difference(const Signal& a, const Signal& b);

/// What each `recorder` node has been sent, by name. The type exists for the tests alone.
std::map<std::string, Signal> recordings(const Session& session);
std::map<std::string, Signal> record(const std::string& yaml, const RunOptions& options = {});

/// Calls `work` for each instruction set that this processor has.
void for_each_instruction_set(const std::function<void()>& work);

/// How often this thread has allocated memory.
std::size_t allocations();

}  // namespace foreflow::test
