#include "framework/node/cadence.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "framework/base/text.hpp"

namespace foreflow {
namespace {

constexpr double hour = 3600;
constexpr double day = 24 * hour;
constexpr double week = 7 * day;
constexpr double year = 365.2425 * day;
constexpr double month = year / 12;

/// In seconds; 0 for a word that is no unit. A bare "m" could be minutes or months.
double length_of(std::string_view unit) {
  static constexpr auto units =
      std::to_array<std::pair<std::string_view, double>>({{" us ", 1e-6},
                                                          {" ms ", 1e-3},
                                                          {" s sec second seconds ", 1},
                                                          {" min minute minutes ", 60},
                                                          {" h hour hours ", hour},
                                                          {" d day days ", day},
                                                          {" w week weeks ", week},
                                                          {" mo month months ", month},
                                                          {" q quarter quarters ", 3 * month},
                                                          {" y year years ", year}});
  const std::string word = " " + lower_case(unit) + " ";
  const auto* found =
      std::ranges::find_if(units, [&](const auto& entry) { return entry.first.contains(word); });
  return found == units.end() ? 0 : found->second;
}

double frames_in_time(double amount, double unit, const Cadence& cadence) {
  const double step = cadence.months > 0 ? cadence.months * month : cadence.seconds;
  const double share = unit >= week ? static_cast<double>(cadence.days_a_week) / 7 : 1;
  const double frames = amount * unit * share / step;
  // A year is 365 days, or 52 weeks.
  return unit >= month && cadence.months == 0 ? std::round(frames) : frames;
}

}  // namespace

std::vector<std::size_t> Cadence::seasons() const {
  std::vector<std::size_t> periods;
  const auto add = [&](double frames) {
    if (frames >= 2 && frames < 1e9 && std::abs(frames - std::round(frames)) < 1e-6 * frames)
      periods.push_back(static_cast<std::size_t>(std::lround(frames)));
  };
  if (months > 0) {
    add(12 / months);
  } else if (seconds > 0) {
    add(day / seconds);
    add(static_cast<double>(days_a_week) * day / seconds);
    if (seconds >= day && days_a_week == 7) add(std::round(year / seconds));
  }
  return periods;
}

std::size_t frames_in(std::string_view text, double rate, const Cadence& cadence, std::size_t most,
                      const Location& where) {
  std::optional<double> frames = parse_number(text);
  if (!frames) {
    const std::size_t letters = text.find_last_of("0123456789. ") + 1;
    const auto amount = parse_number(text.substr(0, std::min(letters, text.find(' '))));
    const double unit = length_of(text.substr(letters));
    if (!amount || unit == 0) {
      refuse(where,
             "{} is no length; write a number of frames, or a time in s, min, h, d, w, mo or y",
             quote(text));
    }
    if (rate == 0 && cadence.seconds == 0 && cadence.months == 0) {
      refuse(where,
             "{} is a time, but the input has no rate, and its first rows have no evenly spaced "
             "dates; give a number of frames",
             quote(text));
    }
    const double exact = rate > 0 ? *amount * unit * rate : frames_in_time(*amount, unit, cadence);
    frames = std::ceil(exact * (1 - 1e-9));
  }
  if (*frames < 1 || *frames > static_cast<double>(most) || *frames != std::floor(*frames)) {
    refuse(where, "{} is not a whole number of frames from 1 to {}", quote(text), most);
  }
  return static_cast<std::size_t>(*frames);
}

}  // namespace foreflow
