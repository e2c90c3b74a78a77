"""Runs the classes that `magrad pytorch` writes in real PyTorch, against our own weights and torch.optim's.

Usage: python tests/pytorch/check_exports.py [PATH_TO_MAGRAD]
"""

import copy
import io
import json
import subprocess
import sys
import unittest
from functools import cache, partial
from pathlib import Path

import torch
from torch import nn, optim
from torch.optim import lr_scheduler

TESTS = Path(__file__).resolve().parent.parent
sys.path.insert(0, str(TESTS / "fixtures"))
import tanh_network  # noqa: E402

MAGRAD = sys.argv[1] if len(sys.argv) > 1 else TESTS.parent / "target/release/magrad"
STEPS = 100
TOLERANCE = 2e-5


def magrad(*arguments, rule=None):
    command = [MAGRAD, *arguments, *(["--rule", "-"] if rule else [])]
    return subprocess.run(command, input=rule, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


@cache
def exported(*opt, rule=None):
    names = {}
    exec(magrad("pytorch", *opt, f"--steps={STEPS}", rule=rule), names)
    return next(c for c in names.values() if isinstance(c, type) and issubclass(c, optim.Optimizer))


def gap_on_a_landscape(optimizer_class, *racer, rule=None):
    """Against `magrad run` itself, with gradients from autograd."""
    landscape = ["--problem=landscape", "--formula=x^2 + 2*(y - sin(x))^2 - 3*x", "--start=-4,3"]
    run = json.loads(magrad("run", *landscape, *racer, f"--steps={STEPS}", "--weights", rule=rule))["runs"][0]
    assert run["steps"] == STEPS, "the racer diverged"
    point = torch.tensor([-4.0, 3.0], requires_grad=True)
    optimizer = optimizer_class([point])
    for _ in range(STEPS):
        x, y = point
        optimizer.zero_grad()
        (x**2 + 2 * (y - x.sin()) ** 2 - 3 * x).backward()
        optimizer.step()
    return (point - torch.tensor(run["weights"])).abs().max().item()


def gap_on_a_network(optimizer_class, expected):
    """Against the trajectory that our own tests follow, with a save and a load half-way."""
    model = torch.nn.Sequential(*map(torch.nn.Linear, tanh_network.WIDTHS, tanh_network.WIDTHS[1:]))

    def weights():
        return torch.cat(
            [torch.column_stack([layer.weight, layer.bias]).flatten() for layer in model]
        ).detach()

    def put(field, values):
        for layer, part in zip(
            model, torch.tensor(values).float().split(tanh_network.LAYER_SIZES), strict=True
        ):
            matrix = part.view(layer.out_features, -1)
            setattr(layer.weight, field, matrix[:, :-1].clone())
            setattr(layer.bias, field, matrix[:, -1].clone())

    put("data", tanh_network.START)
    optimizer, gaps = optimizer_class(model.parameters()), []
    for t in range(1, STEPS + 1):
        put("grad", tanh_network.gradient(weights().numpy(), t))
        optimizer.step()
        if t == STEPS // 2:
            saved, optimizer = copy.deepcopy(optimizer.state_dict()), optimizer_class(model.parameters())
            optimizer.load_state_dict(saved)
        if str(t) in expected:
            gaps.append(weights() - torch.tensor(expected[str(t)]))
    return torch.cat(gaps).abs().max().item()


def network(dtype=torch.float64):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 4), nn.Linear(4, 2)).to(dtype)


def train(model, optimizer, steps=range(12), skips=lambda step, place: False, scheduler=None):
    """Gives the weights. Each gradient depends on one tensor alone, and `skips` says when there is none."""
    for step in steps:
        for place, p in enumerate(model.parameters()):
            noise = torch.randn(p.shape, generator=torch.Generator().manual_seed(10 * step + place))
            p.grad = None if skips(step, place) else p.detach() + noise.to(p.dtype)
        optimizer.step()
        if scheduler:
            scheduler.step()
    return [p.detach().clone() for p in model.parameters()]


def trained(make, schedule=None, dtype=torch.float64, **options):
    model = network(dtype)
    optimizer = make(list(model.parameters()))
    return train(model, optimizer, scheduler=schedule(optimizer) if schedule else None, **options)


def now_and_then(step, place):
    """The first layer joins late, the second skips its weights or its bias, and step 9 has nothing."""
    return step == 9 or [step < 5, step < 5, step % 3 == 0, step % 4 == 1, False, False][place]


assert_close = partial(torch.testing.assert_close, rtol=0, atol=1e-6)
assert_equal = partial(torch.testing.assert_close, rtol=0, atol=0)

# These use words that the export refuses.
NOT_EXPORTED = (
    "muon soap shampoo schedule-free prodigy adafactor rprop sam lookahead polyak sgld barzilai-borwein"
).split()

ADAM = "adam:lr=0.01"
PEERS = {
    "sgd:lr=0.1,weight_decay=0.1": partial(optim.SGD, lr=0.1, weight_decay=0.1),
    "momentum:lr=0.1": partial(optim.SGD, lr=0.1, momentum=0.9),
    "nesterov:lr=0.1": partial(optim.SGD, lr=0.1, momentum=0.9, nesterov=True),
    "adagrad:lr=0.1": partial(optim.Adagrad, lr=0.1),
    "rmsprop:lr=0.01": partial(optim.RMSprop, lr=0.01, alpha=0.9),
    "adadelta": optim.Adadelta,
    ADAM: partial(optim.Adam, lr=0.01),
    "adamw:lr=0.01": partial(optim.AdamW, lr=0.01),
    "amsgrad:lr=0.01": partial(optim.Adam, lr=0.01, amsgrad=True),
    "nadam:lr=0.01": partial(optim.NAdam, lr=0.01),
}


class SameAsOurs(unittest.TestCase):
    def test_every_built_in_rule(self):
        trajectories = json.loads((TESTS / "fixtures/optimizers.json").read_text())
        for opt, expected in trajectories.items():
            if opt.split(":")[0] in NOT_EXPORTED:
                continue
            with self.subTest(opt):
                self.assertLess(gap_on_a_landscape(exported(opt), "--opt", opt), TOLERANCE)
                self.assertLess(gap_on_a_network(exported(opt), expected), TOLERANCE)
        rules = {each["name"] for each in json.loads(magrad("optimizers", "--json")) if each["rule"]}
        self.assertEqual(rules - {opt.split(":")[0] for opt in trajectories}, set())

    def test_every_function(self):
        rule = (TESTS / "pytorch/everything.rule").read_text(encoding="utf-8")
        self.assertLess(gap_on_a_landscape(exported(rule=rule), rule=rule), TOLERANCE)

    def test_terms_with_a_part_that_is_not_finite(self):
        for term in [
            "wd * log(w)",
            "log(w) * wd",
            "0 * sqrt(w)",
            "wd * w * log(w)",
            "decay / 2 * log(w)",
            "(1 - one) * log(w)",
            "(wd > 0) * log(w)",
            "-wd * exp(1000 * g)",
            "min(1, log(w - 99)) + max(1, 0 / 0) + clamp(g, sqrt(-1), 1)",
            "atan2(-(g - g), -1) + round(0.49999999999999994) + min(1, round(1 / 0))",
        ]:
            rule = f"param wd = 0; param one = 1; decay = wd * w; w -= 0.01 * (g + decay + one * ({term}))"
            with self.subTest(term):
                self.assertLess(gap_on_a_landscape(exported(rule=rule), rule=rule), TOLERANCE)

    def test_a_term_at_zero_returns_with_its_parameter(self):
        decayed = exported(rule="param lr = 0.1; param wd = 0; w -= lr * (g + wd * w)")
        assert_close(trained(partial(decayed, wd=0.1)), trained(partial(optim.SGD, lr=0.1, weight_decay=0.1)))


class SameAsTorchOptim(unittest.TestCase):
    def test_a_tensor_without_a_gradient_is_skipped(self):
        for opt, peer in PEERS.items():
            with self.subTest(opt):
                assert_close(trained(exported(opt), skips=now_and_then), trained(peer, skips=now_and_then))

    def test_a_frozen_tensor_is_in_no_reduction(self):
        for opt in ["magrad", "magrad-global", "magrad-norm", "adagrad-norm", "sgd:clip=1"]:
            for frozen in [0, 1, 4]:
                make = exported(opt)
                with self.subTest(opt, frozen=frozen):
                    assert_close(
                        trained(make, skips=lambda _, place, frozen=frozen: place == frozen),
                        trained(lambda ps, make=make, frozen=frozen: make(ps[:frozen] + ps[frozen + 1 :])),
                    )

    def test_a_bias_stays_out_of_the_layer_before_its_frozen_weights(self):
        make, skips = exported("magrad"), lambda _, place: place in (1, 2)
        apart = trained(lambda ps: make([{"params": ps[:2]}, {"params": ps[2:]}]), skips=skips)
        assert_close(trained(make, skips=skips), apart)

    def test_a_schedule_follows_the_run_and_not_each_tensor(self):
        def skips(step, place):
            return step < 5 and place < 2

        cosine = partial(lr_scheduler.CosineAnnealingLR, T_max=STEPS)
        ours = trained(exported(f"{ADAM},schedule=cosine"), skips=skips)
        assert_close(ours, trained(PEERS[ADAM], cosine, skips=skips))

    def test_schedulers_cycle_the_momentum(self):
        one_cycle = partial(lr_scheduler.OneCycleLR, max_lr=0.1, total_steps=20)
        cyclic = partial(lr_scheduler.CyclicLR, base_lr=0.01, max_lr=0.1, step_size_up=3)
        for schedule in [one_cycle, cyclic]:
            for opt in [ADAM, "adamw:lr=0.01", "nadam:lr=0.01", "momentum:lr=0.1"]:
                with self.subTest(opt, schedule=schedule.func):
                    assert_close(trained(exported(opt), schedule), trained(PEERS[opt], schedule))

    def test_a_rule_without_momentum_cycles_its_lr_alone(self):
        schedule = partial(lr_scheduler.OneCycleLR, max_lr=0.1, total_steps=20, cycle_momentum=False)
        assert_close(
            trained(exported("adagrad:lr=0.1"), schedule), trained(PEERS["adagrad:lr=0.1"], schedule)
        )

    def test_a_rule_may_use_the_names_that_pytorch_keeps_in_a_group(self):
        rule = "param lr = 1; param max_lr = 1; param beta1 = 0; state step = 0\n"
        rule += "step = beta1 * step + g; w -= min(lr, max_lr) * step"
        schedule = partial(lr_scheduler.OneCycleLR, max_lr=0.1, total_steps=20)
        ours = trained(partial(exported(rule=rule), max_lr=0), schedule)
        assert_equal(ours, list(network().parameters()))
        assert_close(trained(exported(rule=rule), schedule), trained(PEERS["momentum:lr=0.1"], schedule))

    def test_betas_may_be_given_together_or_apart(self):
        adam, expected = exported(ADAM), trained(partial(PEERS[ADAM], betas=(0.5, 0.7)))
        assert_close(trained(partial(adam, betas=(0.5, 0.7))), expected)
        assert_close(trained(partial(adam, beta1=0.5, beta2=0.7)), expected)
        assert_close(trained(lambda ps: adam([{"params": ps, "beta2": 0.7}], beta1=0.5)), expected)

    def test_a_group_added_later_has_its_own_settings(self):
        def grown(make):
            model = network()
            optimizer = make(model[1:].parameters())
            train(model, optimizer)
            optimizer.add_param_group({"params": model[0].parameters(), "lr": 0.1, "betas": (0.5, 0.7)})
            return train(model, optimizer)

        assert_close(grown(exported(ADAM)), grown(PEERS[ADAM]))

    def test_lr_may_be_a_tensor(self):
        schedule = partial(lr_scheduler.StepLR, step_size=3)
        for lr in [0.03125, [0.03125]]:
            ours = trained(partial(exported(ADAM), lr=torch.tensor(lr)), schedule)
            assert_close(ours, trained(partial(optim.Adam, lr=0.03125), schedule))

    def test_a_closure_gives_the_gradients_and_the_loss(self):
        def losses(make):
            model = network()
            optimizer = make(model.parameters())

            def closure():
                optimizer.zero_grad()
                loss = model(torch.eye(3, dtype=torch.float64)).square().sum()
                loss.backward()
                return loss

            return [optimizer.step(closure) for _ in range(5)]

        assert_close(losses(exported(ADAM)), losses(PEERS[ADAM]))

    def test_tensors_of_any_shape_and_layout_in_memory(self):
        def stepped(make):
            ramp = torch.linspace(-1, 1, 24).view(2, 3, 2, 2)
            tensors = [
                torch.tensor(2.0),
                torch.zeros(0),
                ramp.to(memory_format=torch.channels_last),
                ramp.double(),
            ]
            model = nn.ParameterList(tensors)
            return train(model, make(model.parameters()))

        assert_close(stepped(exported(ADAM)), stepped(PEERS[ADAM]))

    def test_a_saved_optimizer_goes_on_to_the_same_bits(self):
        for opt in ["nadam:warmup=8", "adagrad-norm", "magrad"]:
            for dtype in [torch.float32, torch.bfloat16]:
                make, model, file = exported(opt), network(dtype), io.BytesIO()
                first, second = make(model.parameters()), make(model.parameters(), lr=9)
                train(model, first, range(4), now_and_then)
                torch.save(first.state_dict(), file)
                second.load_state_dict(torch.load(io.BytesIO(file.getvalue()), weights_only=True))
                model, second = copy.deepcopy((model, second))
                with self.subTest(opt, dtype=dtype):
                    resumed = train(model, second, range(4, 12), now_and_then)
                    assert_equal(resumed, trained(make, dtype=dtype, skips=now_and_then))

    def test_half_precision_loses_neither_eps_nor_a_small_square(self):
        for dtype in [torch.float16, torch.bfloat16]:
            p = nn.Parameter(torch.ones(3, dtype=dtype))
            p.grad = torch.tensor([0, 1e-3, -1000], dtype=dtype)
            exported(ADAM)([p], lr=0.25).step()
            assert_equal(p, torch.tensor([1, 0.75, 1.25], dtype=dtype))

    def test_sparse_and_complex_tensors_are_refused_before_anything_moves(self):
        eye = torch.eye(2)
        for kind, value, gradient in [
            ("sparse", eye, eye.to_sparse()),
            ("sparse", eye.to_sparse(), eye.to_sparse()),
            ("complex", eye.cfloat(), eye.cfloat()),
        ]:
            plain, odd = nn.Parameter(eye.clone()), nn.Parameter(value.clone())
            plain.grad, odd.grad = eye, gradient
            optimizer = exported(ADAM)([{"params": [plain]}, {"params": [odd]}])
            self.assertRaisesRegex(RuntimeError, f"Adam does not support {kind}", optimizer.step)
            assert_equal(plain, eye)

    def test_a_negative_lr_is_refused(self):
        self.assertRaisesRegex(ValueError, "lr must be", exported(ADAM), network().parameters(), lr=-1)


if __name__ == "__main__":
    torch.set_num_threads(1)
    unittest.main(argv=sys.argv[:1])
