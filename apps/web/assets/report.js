{
  const { ending, document: results } = JSON.parse(document.getElementById("data").textContent);
  const runs = results.runs.map((json) => new Run(json));
  refresh = () => showPage({ head: results.head, runs, status: endingStatus(ending) });
  refresh();
}
