"""The PRNN at every small size, beside its equations in Eigen."""

import numpy as np

from .peers import paper_prnn
from .rig import Rig, table

NEURONS = range(1, 5)
ORDERS = range(2, 17)


def main(rig: Rig) -> None:
    ours = np.zeros((len(NEURONS), len(ORDERS)))
    eigen = np.zeros_like(ours)
    # The rounds are far apart, so that a slow spell of the machine spoils only one for each size.
    rounds = []
    for _ in range(3):
        for row, column in np.ndindex(*ours.shape):
            size = {"neurons": NEURONS[row], "order": ORDERS[column]}
            frames = 3_000_000 // NEURONS[row]
            ours[row, column] = paper_prnn(rig, frames, 1, 1, trainer="sg", step=0.14, **size)
            eigen[row, column] = rig.peer("prnn_sg", 30_000, *size.values(), repeats=1)
        rounds.append(np.stack([ours, eigen]))
    ours, eigen = np.min(rounds, axis=0)

    header = ["Neurons", *map(str, ORDERS)]
    for title, values in ("Nanoseconds per frame", ours), ("Times as fast as Eigen", eigen / ours):
        table(f"{title}, by order", header, ([n, *row] for n, row in zip(NEURONS, values)))
    step = max(np.max(ours[:, :-1] / ours[:, 1:]), np.max(ours[:-1] / ours[1:]))
    print(f"\nThe geometric mean is {np.exp(np.log(eigen / ours).mean()):.1f} times Eigen.")
    print(f"No size takes over {step:.2f} times as long as its larger neighbour.")
