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
from unittest import mock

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


def our_weights(*race, rule=None, steps=STEPS):
    run = json.loads(magrad("run", *race, f"--steps={steps}", "--weights", rule=rule))["runs"][0]
    assert run["steps"] == steps, "the racer diverged"
    return torch.tensor(run["weights"])


def step_with_noise(optimizer, closure, noise):
    """The class has a generator of its own, so it is handed the race's noise, one part for each tensor."""
    with mock.patch.object(torch, "randn", side_effect=noise):
        optimizer.step(closure)


def delivered(optimizer, read):
    """What `read` gives while the rule's output, if it has one, is in the model."""
    if not hasattr(optimizer, "eval"):
        return read()
    optimizer.eval()
    weights = read()
    optimizer.train()
    return weights


def gap_on_a_landscape(optimizer_class, *racer, rule=None, steps=STEPS):
    """Against `magrad run` itself, with gradients from autograd."""
    landscape = ["--problem=landscape", "--formula=x^2 + 2*(y - sin(x))^2 - 3*x", "--start=-4,3"]
    point = torch.tensor([-4.0, 3.0], requires_grad=True)
    optimizer = optimizer_class([point])

    def closure():
        x, y = point
        optimizer.zero_grad()
        cost = x**2 + 2 * (y - x.sin()) ** 2 - 3 * x
        cost.backward()
        return cost

    for t in range(1, steps + 1):
        step_with_noise(optimizer, closure, [torch.tensor(tanh_network.our_noise(t)[:2])])
    ours = our_weights(*landscape, *racer, rule=rule, steps=steps)
    return (delivered(optimizer, point.clone) - ours).abs().max().item()


def linear_layers(widths):
    return nn.Sequential(*map(nn.Linear, widths, widths[1:]))


def in_our_order(model):
    return torch.cat([torch.column_stack([layer.weight, layer.bias]).flatten() for layer in model]).detach()


def in_their_order(model, values):
    sizes = [layer.weight.numel() + layer.bias.numel() for layer in model]
    layers = zip(model, torch.as_tensor(values).to(model[0].weight).split(sizes), strict=True)
    matrices = [part.view(layer.out_features, -1) for layer, part in layers]
    return [part.clone() for matrix in matrices for part in (matrix[:, :-1], matrix[:, -1])]


def put(model, field, values):
    for p, part in zip(model.parameters(), in_their_order(model, values), strict=True):
        setattr(p, field, part)


def gap_on_a_network(optimizer_class, expected, dtype):
    """Against the trajectory that our own tests follow, with a save and a load half-way."""
    model = linear_layers(tanh_network.WIDTHS).to(dtype)

    def closure(t):
        cost, gradient = tanh_network.cost_and_gradient(in_our_order(model).numpy(), t)
        put(model, "grad", gradient)
        return cost

    put(model, "data", tanh_network.START)
    optimizer, gaps = optimizer_class(model.parameters()), []
    for t in range(1, STEPS + 1):
        step_with_noise(optimizer, partial(closure, t), in_their_order(model, tanh_network.our_noise(t)))
        if t == STEPS // 2:
            saved, optimizer = copy.deepcopy(optimizer.state_dict()), optimizer_class(model.parameters())
            optimizer.load_state_dict(saved)
        if str(t) in expected:
            gaps.append(delivered(optimizer, partial(in_our_order, model)) - torch.tensor(expected[str(t)]))
    return torch.cat(gaps).abs().max().item()


def gap_without_gradients(rule, steps=10):
    """Against `magrad run` on a network, for a rule that never reads the gradient that it is given."""
    race, model = ["--hidden=3,5", "--batch=1"], linear_layers([2, 3, 5, 1])
    put(model, "data", our_weights(*race, rule="w = w", steps=1))
    optimizer = exported(rule=rule)(model.parameters())
    for _ in range(steps):
        put(model, "grad", in_our_order(model))
        optimizer.step()
    theirs = delivered(optimizer, partial(in_our_order, model))
    return (theirs - our_weights(*race, rule=rule, steps=steps)).abs().max().item()


def network(dtype=torch.float64):
    torch.manual_seed(0)
    return nn.Sequential(nn.Linear(3, 4), nn.Linear(4, 4), nn.Linear(4, 2)).to(dtype)


def train(model, optimizer, steps=range(12), skips=lambda step, place: False, scheduler=None):
    """Gives the weights. Each gradient depends on one tensor alone, and `skips` says when there is none."""

    def closure(step):
        for place, p in enumerate(model.parameters()):
            noise = torch.randn(p.shape, generator=torch.Generator().manual_seed(10 * step + place))
            p.grad = None if skips(step, place) else p.detach() + noise.to(p.dtype)
        return sum(p.grad.double().square().sum() / 2 for p in model.parameters() if p.grad is not None)

    for step in steps:
        optimizer.step(partial(closure, step))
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
    "radam:lr=0.01": partial(optim.RAdam, lr=0.01),
    "adamax:lr=0.01": partial(optim.Adamax, lr=0.01),
    "rprop:lr=0.01": partial(optim.Rprop, lr=0.01),
}
BEYOND_ELEMENTS = (
    "muon soap shampoo adafactor schedule-free prodigy sam lookahead polyak barzilai-borwein".split()
)


class SameAsOurs(unittest.TestCase):
    def test_every_built_in_rule(self):
        trajectories = json.loads((TESTS / "fixtures/optimizers.json").read_text())
        for opt, expected in trajectories.items():
            name = opt.split(":")[0]
            # These end up bouncing around the minimum, where a difference in rounding grows at every step.
            steps = 40 if name in ["adafactor", "sam"] else STEPS
            # Orthogonalizing multiplies float32's rounding by up to 500.
            dtype = torch.float64 if name == "muon" else torch.float32
            with self.subTest(opt):
                self.assertLess(gap_on_a_landscape(exported(opt), "--opt", opt, steps=steps), TOLERANCE)
                self.assertLess(gap_on_a_network(exported(opt), expected, dtype), TOLERANCE)
        rules = {each["name"] for each in json.loads(magrad("optimizers", "--json")) if each["rule"]}
        self.assertEqual(rules - {opt.split(":")[0] for opt in trajectories}, set())

    def test_every_function(self):
        rule = (TESTS / "pytorch/everything.rule").read_text(encoding="utf-8")
        self.assertLess(gap_on_a_landscape(exported(rule=rule), rule=rule), TOLERANCE)

    def test_positions_starts_and_held_values(self):
        position = "layer / layers + fan_in / 7 - fan_out / 5 + is_bias"
        for lines in [
            f"w = 0.9 * w + {position}",
            "state z = 2 * w + layer; state n = sum(w); z = z / 2 + w; w = (w + z + n) / 9; output z - w",
            "w = 0.8 * w + every(3, sin(w + t)) / every(2, 9 + mean(w) + t) + every(4, t) / 50",
        ]:
            # A rule with matrices keeps its values in another form.
            for rule in [lines, f"{lines}; w = transpose(transpose(w))"]:
                with self.subTest(rule):
                    self.assertLess(gap_without_gradients(rule), TOLERANCE)
                    self.assertLess(gap_on_a_landscape(exported(rule=rule), rule=rule), TOLERANCE)

    def test_every_matrix_function(self):
        for term in [
            "mean_row(w) * mean_col(w) + sum(mean_row(w)) + mean_all(L) + norm(R) / norm_all(mean_col(w))",
            "sum(mean_row(mean_col(w))) / 9 + mean_col(w) @ transpose(mean_col(w)) * w",
            "orthogonalize(w) + transpose(orthogonalize(transpose(g))) + orthogonalize(0 * w)",
            "matrix_power(L + identity(L), -1 / (1 + layer)) @ g @ matrix_power(R / 20 - identity(R), 2)",
            "matrix_power(transpose(mean_col(g)) @ mean_col(g), -1) @ transpose(mean_col(g)) @ mean_col(g)",
            "eigenvectors(L) @ g + eigenvectors(0 * L) @ g + matrix_power(0 * L, -1) @ g",
            "if(g > 0 and 1 < layer, min(g, 0.5), -max(0.2, w)^2) + round(3 * g) / 9 + atan2(g, 2) + 2^-g",
        ]:
            term = f"g @ ({term})" if term.startswith("matrix_power(transpose") else term
            rule = "state L = 0; state R = 1; g = sin(9 * w + t); L = L / 2 + g @ transpose(g)\n"
            rule += f"R = R / 2 + transpose(g) @ g; w -= ({term}) / 100"
            with self.subTest(term):
                self.assertLess(gap_without_gradients(rule), TOLERANCE)

    def test_a_matrix_repeats_what_it_is_given(self):
        rule = (
            "state L = t; g = mean_row(w); w += L @ g / 50; L = 1 / t; w += L @ w / 9; L += g @ transpose(g)"
        )
        self.assertLess(gap_without_gradients(rule), TOLERANCE)

    def test_the_cost_here_and_elsewhere(self):
        lines = "better = cost_at(w - 0.3 * g) < cost - 0.1; ahead = every(2, gradient_at(w - 0.01 * g))\n"
        lines += "w -= if(better, 0.05, 0.02) * (1 - t / steps) * (g + ahead + cost_at(0))"
        for rule in [lines, f"{lines}; w = transpose(transpose(w))"]:
            with self.subTest(rule):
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

    def test_a_frozen_tensor_is_in_no_matrix_and_no_further_gradient(self):
        for opt in BEYOND_ELEMENTS:
            make = exported(opt)
            with self.subTest(opt):
                assert_close(
                    trained(make, skips=lambda _, place: place in (1, 2, 3)),
                    trained(
                        lambda ps, make=make: make(ps[:1] + ps[4:]), skips=lambda _, place: place in (1, 2, 3)
                    ),
                )

    def test_a_tensor_that_joins_late_starts_its_state_then(self):
        lines = "state z = w; z -= g / 10; w = (w + z) / 2"
        late = partial(trained, skips=lambda step, place: now_and_then(step + 3, place))
        assert_close(late(exported(rule=f"{lines}; w = transpose(transpose(w))")), late(exported(rule=lines)))
        assert_close(late(exported(rule="state z = w; z -= g / 10; w = z")), late(partial(optim.SGD, lr=0.1)))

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
        for opt in ["nadam:warmup=8", "adagrad-norm", "magrad", "sgld", *BEYOND_ELEMENTS]:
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


class ClosuresOutputsAndNoise(unittest.TestCase):
    def test_a_rule_that_needs_a_closure_says_so(self):
        for opt in ["polyak", "sam"]:
            p = nn.Parameter(torch.ones(2))
            p.grad = torch.ones(2)
            for closure in [None, lambda: None]:
                self.assertRaisesRegex(
                    RuntimeError, r"needs step\(closure\)", exported(opt)([p]).step, closure
                )
            assert_equal(p, torch.ones(2))

    def test_each_group_looks_ahead_from_where_the_step_began(self):
        a, b = (nn.Parameter(torch.tensor([value])) for value in [1.0, 2.0])

        def closure():
            loss = (a * b).square().sum() / 2
            loss.backward()
            return loss

        exported(rule="w -= gradient_at(w + 1) / 4")([{"params": [a]}, {"params": [b]}]).step(closure)
        self.assertEqual([a.item(), b.item()], [1 - 2 * 2**2 / 4, 2 - 3 * 1**2 / 4])
        self.assertEqual([a.grad.item(), b.grad.item()], [1 * 2**2, 2 * 1**2])

    def test_a_closure_that_fails_leaves_the_weights_alone(self):
        p = nn.Parameter(torch.ones(2))
        p.grad = torch.ones(2)
        closure = mock.Mock(side_effect=[1.0, MemoryError])
        self.assertRaises(MemoryError, exported("sam")([p]).step, closure)
        assert_equal([p, p.grad], [torch.ones(2), torch.ones(2)])

    def test_a_model_saved_in_eval_mode_trains_on(self):
        make, model = exported("schedule-free"), network(torch.bfloat16)
        first = make(model.parameters())
        training = train(model, first, range(4))
        first.eval()
        first.eval()
        self.assertFalse(torch.equal(model[0].weight, training[0]))
        self.assertRaisesRegex(RuntimeError, r"call optimizer.train\(\)", first.step)
        model = copy.deepcopy(model)
        second = make(model.parameters())
        second.load_state_dict(first.state_dict())
        second.train()
        second.train()
        assert_equal(train(model, second, range(4, 12)), trained(make, dtype=torch.bfloat16))

    def test_noise_is_normal_fresh_and_leaves_the_global_generator_alone(self):
        torch.manual_seed(0)
        make, draws = exported(rule="w = (randn() - randn()) / sqrt(2)"), []
        for _ in range(2):
            tensors = [nn.Parameter(torch.zeros(20_000)) for _ in range(2)]
            optimizer, before = make([{"params": [p]} for p in tensors]), torch.get_rng_state()
            for step in range(2):
                draws += train(nn.ParameterList(tensors), optimizer, [step])
            assert_equal(torch.get_rng_state(), before)
        draws = torch.stack(draws)
        assert_close(draws @ draws.T / 20_000, torch.eye(8), atol=0.04)


class Matrices(unittest.TestCase):
    def test_a_convolution_has_a_row_for_each_channel_and_a_lone_vector_is_a_bias(self):
        model = nn.Sequential(nn.Conv2d(2, 3, 2), nn.LayerNorm(5, bias=False), nn.Linear(4, 2, bias=False))
        rule = "w = 1000 * layer + 100 * is_bias + 10 * fan_out + fan_in + 0 * mean_row(w)"
        weights = train(model, exported(rule=rule)(model.parameters()), [0])
        self.assertEqual([w.unique().item() for w in weights], [1038, 1138, 2151, 3024])

    def test_a_scheduler_turns_the_step_size(self):
        halved = partial(lr_scheduler.ConstantLR, factor=0.5, total_iters=99)
        for opt in ["muon", "soap", "sam", "schedule-free"]:
            with self.subTest(opt):
                assert_close(
                    trained(partial(exported(opt), lr=0.02), halved), trained(partial(exported(opt), lr=0.01))
                )

    def test_a_zero_gradient_moves_nothing(self):
        for opt in ["muon", "soap", "shampoo", "adafactor"]:
            model = linear_layers([2, 3, 1])
            before = in_our_order(model)
            put(model, "grad", 0 * before)
            exported(opt)(model.parameters()).step()
            assert_equal(in_our_order(model), before)

    def test_an_unsuitable_matrix_is_refused_before_anything_moves(self):
        for term, fault in [
            ("orthogonalize(g / 0)", "not finite"),
            ("eigenvectors(g @ transpose(g) / 0) @ g", "not finite"),
            ("eigenvectors(g @ transpose(exp(w))) @ g", "not symmetric"),
            ("matrix_power(-g @ transpose(g), 1/2) @ g", "negative eigenvalue"),
        ]:
            model = network()
            optimizer = exported(rule=f"w -= {term}")(model.parameters())
            self.assertRaisesRegex(RuntimeError, fault, train, model, optimizer)
            assert_equal(list(model.parameters()), list(network().parameters()))


if __name__ == "__main__":
    torch.set_num_threads(1)
    unittest.main(argv=sys.argv[:1])
