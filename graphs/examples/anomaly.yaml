description: Flags the rows of a table that a predictor did not see coming.
params:
  input: ../../data/tanks.csv
  column: faulty_level
  output: anomalies.csv
nodes:
  series:    {type: csv_in, path: $input, column: $column}
  predictor: {type: auto, in: series}
  flag:      {type: anomaly, in: predictor.error, threshold: 6}
  table:     {type: csv_out, in: [series, predictor, flag.score, flag], path: $output,
              names: [value, prediction, score, flag], time_from: series}
