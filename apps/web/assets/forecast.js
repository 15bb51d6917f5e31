// A forecast, with its interval and the end of the series.

const MOST_FORECAST_ROWS = 1000;

function forecastSection(run, exhibit) {
  const channel = channelOf(exhibit);
  const signal = run.track(channel, "signal");
  const [centre, lower, upper] = [channel.centre, channel.lower, channel.upper].map(unpack);
  const first = channel.origin + 1;
  const axis = run.timeAxis(`forecast of ${exhibit.name}`, centre.length + 0.5);
  axis.home = [Math.max(axis.domain[0], first - Math.max(4 * centre.length, 60)), axis.domain[1]];
  const { colour } = penOf(run.scores[0]?.label ?? exhibit.name);
  const level = `${brief(100 * channel.level)}%`;
  const over = [
    {
      name: `${level} interval`,
      colour,
      style: "interval",
      points: Array.from(lower, (low, i) => ({ x: first + i, low, high: upper[i] })),
    },
    { name: "forecast", colour, bold: true, points: pointsFrom(first, centre) },
  ];
  const columns = [
    { title: "Ahead" },
    { title: run.clock?.name ?? axis.title(...axis.domain), words: true },
    { title: "Forecast" },
    { title: `Lower ${level}` },
    { title: `Upper ${level}` },
  ];
  const decimals = Math.ceil(-Math.log10((upper[0] - lower[0]) / 1000));
  const spell = (x) => (decimals > -4 && decimals < 9 ? fixed(x, Math.max(decimals, 0)) : brief(x, 7));
  const row = (i) => ({
    cells: [i + 1, axis.label(first + i), ...[centre, lower, upper].map((part) => spell(part[i]))],
  });
  const cut = centre.length < channel.ahead ? `, of which ${count(centre.length)} are shown` : "";
  const listed = [...centre.keys()].slice(0, MOST_FORECAST_ROWS);
  const rest = listed.length < centre.length && note(`The table has the first ${count(listed.length)}.`);
  return section(
    `forecast ${exhibit.name}`,
    `Forecast of ${signal.name}`,
    plot({
      id: "forecast",
      title: `${plural(channel.ahead, run.isSound ? "frame" : "row")} ahead${cut}`,
      controls: channelChooser(run, exhibit),
      axis,
      unit: run.unitOf(signal),
      wide: true,
      content: (view) => trackContent(run, axis, signal, view, { over }),
    }),
    card("forecast", null, table("forecast", columns, listed, row), rest),
  );
}
