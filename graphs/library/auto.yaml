description: The best predictor that foreflow has for the graph's rate, with nothing to set.
by_rate:
  - {from: 32000, type: music}
  - {from: 4000, type: speech}
  - {type: series}
