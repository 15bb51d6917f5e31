#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace foreflow {

/// A finite decimal number that fills `text`, read the same way in every locale.
std::optional<double> parse_number(std::string_view text);

/// The advice that ends a message about an unknown name: the nearest choice, or else all of them.
std::string suggest(std::string_view unknown, const std::vector<std::string>& choices);

/// "a, b, c", cut short when there are very many.
std::string list_of(const std::vector<std::string>& names);

/// `text` in quotes for a message: cut short, and with control characters replaced.
std::string quote(std::string_view text);

std::string lower_case(std::string_view text);

}  // namespace foreflow
