"""Measures the library's errors: PYTHONPATH=src:tests python -m numerics [FUNCTION...]"""

import argparse

from numerics.evaluate import evaluate
from numerics.functions import FUNCTIONS, REALS

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("names", nargs="*", default=list(FUNCTIONS))
parser.add_argument("--device", default="cpu")
parser.add_argument("--points", type=int, default=10000)
parser.add_argument("--seed", type=int, default=1)
options = parser.parse_args()

cases = {
    (name, real): FUNCTIONS[name].case(real, options.points, options.seed)
    for name in options.names
    for real in REALS
}
results = evaluate(cases, options.device)
print("| Function | float bound | measured | double bound | measured |\n|---|--:|--:|--:|--:|")
for name in options.names:
    function, cells = FUNCTIONS[name], []
    for real, bound in zip(REALS, function.absolute or function.bounds, strict=True):
        case = cases[name, real]
        errors, within = function.errors(case, results[name, real], function.exact_values(case))
        worst = [each[errors.argmax()].item() for each in case.arguments]
        size = f"{errors.max():.1e}" if function.absolute else f"{errors.max():.2f}"
        cells += [f"{bound:g}", size if within.all() else f"{size}, out of bounds at {worst}"]
    print(f"| {name} | {' | '.join(cells)} |", flush=True)
