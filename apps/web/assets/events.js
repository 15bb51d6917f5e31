// A detector's events: on the series, on its score, and as a list.

function eventsOf(exhibit) {
  const channel = channelOf(exhibit);
  const [frames, lengths, causes, values, expected] = ["frames", "lengths", "causes", "values", "expected"].map(
    (part) => unpack(channel[part]),
  );
  return Array.from(frames, (frame, i) => ({
    frame,
    length: lengths[i],
    why: exhibit.causes[causes[i] - 1],
    value: values[i],
    expected: expected[i],
  }));
}

function eventTable(run, axis, events) {
  const columns = [
    { title: "When", words: true },
    { title: "Rows" },
    { title: "Value" },
    { title: "Expected", minor: true },
    { title: "Why", words: true },
  ];
  const show = ({ frame, length }) => {
    setWindow(axis, [frame - 2 * length - 60, frame + 3 * length + 60]);
    document.querySelector("[data-plot=events]").scrollIntoView({ block: "nearest" });
  };
  const row = (event) => ({
    props: { key: event.frame, class: "choice", onclick: () => show(event) },
    cells: [
      button(axis.label(event.frame)),
      count(event.length),
      brief(event.value, 10),
      brief(event.expected, 7),
      event.why ?? "a high score",
    ],
  });
  return table("events", columns, run.live ? [...events].reverse() : events, row);
}

function eventsSection(run, exhibit) {
  const channel = channelOf(exhibit);
  const [signal, expected, score] = ["signal", "expected", "score"].map((part) => run.track(channel, part));
  const events = eventsOf(exhibit);
  const axis = run.timeAxis();
  const shades = [
    {
      name: "event",
      spans: events.map(({ frame, length }) => [frame, frame + length]),
      colour: INK.alarm,
      opacity: 0.35,
    },
  ];
  const content = (view) => {
    const samples = expected?.points(view).filter((point) => !isStretch(point)) ?? [];
    const flagged = events
      .filter(({ frame }) => frame >= view.from && frame <= view.to)
      .map(({ frame, value }) => ({ x: frame, y: value }));
    const over = [
      { name: "expected", colour: PALETTE[0], points: isClose(view) ? samples : [], settlesFrom: expected?.first + 10 },
      { name: "flagged", colour: INK.alarm, style: "dots", points: flagged, exact: true },
    ];
    return trackContent(run, axis, signal, view, { over, shades });
  };
  const controls = channelChooser(run, exhibit);
  const total = exhibit.channels.reduce((sum, one) => sum + one.count, 0);
  const others = exhibit.channels.length > 1 ? ` (${count(total)} in ${exhibit.channels.length} channels)` : "";
  const listed = events.length < channel.count ? `, of which the last ${count(events.length)} are shown` : "";
  return section(
    `events ${exhibit.name}`,
    `${plural(channel.count, "event")} in ${signal?.name ?? exhibit.name}${listed}${others}`,
    signal && plot({ id: "events", title: "Series", controls, axis, unit: run.unitOf(signal), wide: true, content }),
    plot({
      id: signal ? "event-score" : "events",
      title: `Score, which may raise an event above ${brief(exhibit.threshold)}`,
      controls: !signal && controls,
      axis,
      unit: "score",
      rule: exhibit.threshold,
      wide: true,
      content: (view) => ({ series: [seriesOf(score, view, { colour: PALETTE[3] })], shades }),
    }),
    events.length > 0 && card("events", null, eventTable(run, axis, events)),
  );
}
