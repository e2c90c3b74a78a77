"""Runs every class that `magrad pytorch` writes in real PyTorch, and compares its weights with ours.

Usage: python tests/pytorch/check_exports.py [PATH_TO_MAGRAD]
"""

import copy
import json
import subprocess
import sys
from pathlib import Path

import torch

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "fixtures"))
import optimizers as bowl  # noqa: E402

MAGRAD = sys.argv[1] if len(sys.argv) > 1 else TESTS.parent / "target/release/magrad"
STEPS = 100
TOLERANCE = 2e-5


def magrad(*arguments):
    return subprocess.run([MAGRAD, *arguments], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def exported(*choice):
    names = {}
    exec(magrad("pytorch", *choice, f"--steps={STEPS}"), names)
    return next(c for c in names.values() if isinstance(c, type) and issubclass(c, torch.optim.Optimizer))


def gap_on_a_landscape(optimizer_class, *racer):
    """Against `magrad run` itself, with gradients from autograd."""
    landscape = ["--problem=landscape", "--formula=x^2 + 2*(y - sin(x))^2 - 3*x", "--start=-4,3"]
    run = json.loads(magrad("run", *landscape, *racer, f"--steps={STEPS}", "--weights"))["runs"][0]
    point = torch.tensor([-4.0, 3.0], requires_grad=True)
    optimizer = optimizer_class([point])
    for _ in range(STEPS):
        x, y = point
        optimizer.zero_grad()
        (x**2 + 2 * (y - x.sin()) ** 2 - 3 * x).backward()
        optimizer.step()
    return (point - torch.tensor(run["weights"])).abs().max().item()


def gap_on_two_layers(optimizer_class, expected):
    """Against the trajectory that our own tests follow, with a save and a load half-way."""
    model = torch.nn.Sequential(*map(torch.nn.Linear, bowl.WIDTHS, bowl.WIDTHS[1:]))

    def weights():
        return torch.cat(
            [torch.column_stack([layer.weight, layer.bias]).flatten() for layer in model]
        ).detach()

    def put(field, values):
        for layer, part in zip(model, torch.tensor(values).float().split(bowl.LAYER_SIZES), strict=True):
            matrix = part.view(layer.out_features, -1)
            setattr(layer.weight, field, matrix[:, :-1].clone())
            setattr(layer.bias, field, matrix[:, -1].clone())

    put("data", bowl.START)
    optimizer, gaps = optimizer_class(model.parameters()), []
    for t in range(1, STEPS + 1):
        put("grad", bowl.gradient(weights().numpy(), t))
        optimizer.step()
        if t == STEPS // 2:
            saved, optimizer = copy.deepcopy(optimizer.state_dict()), optimizer_class(model.parameters())
            optimizer.load_state_dict(saved)
        if str(t) in expected:
            gaps.append(weights() - torch.tensor(expected[str(t)]))
    return torch.cat(gaps).abs().max().item()


def main():
    gaps = {}
    for opt, expected in json.loads((TESTS / "fixtures/optimizers.json").read_text()).items():
        optimizer_class = exported(opt)
        gaps[opt] = [
            gap_on_a_landscape(optimizer_class, "--opt", opt),
            gap_on_two_layers(optimizer_class, expected),
        ]
    typed = ["--rule", TESTS / "pytorch/everything.rule"]
    gaps["everything.rule"] = [gap_on_a_landscape(exported(*typed), *typed)]

    failed = [name for name, found in gaps.items() if not all(gap < TOLERANCE for gap in found)]
    for name, found in gaps.items():
        print("FAIL" if name in failed else "ok  ", *(f"{gap:.1e}" for gap in found), name)
    rules = {each["name"] for each in json.loads(magrad("optimizers", "--json")) if each["rule"]}
    failed += rules - {opt.split(":")[0] for opt in gaps}
    sys.exit(f"Not confirmed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
