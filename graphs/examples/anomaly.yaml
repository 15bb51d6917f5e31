description: Flags the first row of each anomaly in a table.
params:
  input: ../../data/machine.csv
  column: []  # needed only where the table has several
  sensitivity: 1
  output: anomalies.csv
nodes:
  series: {type: csv_in, path: $input, column: $column}
  alarms: {type: detector, in: series, sensitivity: $sensitivity}
  table:  {type: csv_out, in: [series, alarms.prediction, alarms.score, alarms], path: $output,
           names: [value, prediction, score, flag], time_from: series}
