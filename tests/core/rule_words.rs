//! The words of a rule that go beyond one weight: the cost, positions, noise, matrices, held values and `output`.

use magrad::experiment::{Experiment, Link};
use magrad::network::Layer;
use magrad::optimizer::{BUILTINS, MAX_EVALUATIONS, OptimizerSpec, Rule, Step, Stop, Values};
use magrad::race::{Metric, Race, Recording};

fn experiment(link: &str, rule: &str) -> Experiment {
    Link::parse(link).unwrap().experiment.solo(OptimizerSpec::from_rule(rule).unwrap())
}

fn finished(experiment: Experiment) -> Race {
    let mut race = Race::new(experiment, Recording::Everything).unwrap();
    race.finish();
    race
}

fn last_weights(link: &str, rule: &str) -> Vec<f32> {
    finished(experiment(link, rule)).racers()[0].weights().to_vec()
}

fn race(link: &str) -> Race {
    finished(Link::parse(link).unwrap().experiment)
}

const OWN_NAMES: &str = "param lr = 0.05; param steps = 3; param fan_in = 0.5
    state cost = 0; state every = 1; state early = 0
    layer = mean(g^2); layers = 2layer
    cost = 0.9 * cost + layers + g^2
    is_bias = 1 / 3; early = early + is_bias
    is_bias = g / (sqrt(cost) + 0.1)
    transpose = is_bias * fan_in; every = every * 0.99
    output = transpose / steps
    output += every * g / early
    fan_out = output
    output <- fan_out * 2
    randn = output
    w = w - lr * randn";

#[test]
fn a_rule_that_has_the_words_as_its_own_names_keeps_the_fingerprint_of_release_0_1_0() {
    let race = finished(experiment("hidden=5,3&steps=200", OWN_NAMES));
    assert_eq!(race.racers()[0].fingerprint(), "0f91c2085706");
}

#[test]
fn a_weight_knows_where_it_is() {
    let rule = "w = 10000 * layers + 1000 * layer + 100 * fan_in + 10 * fan_out + is_bias + steps / 2";
    let first = [21230.5, 21230.5, 21231.5].repeat(3);
    assert_eq!(
        last_weights("hidden=3&steps=1", rule),
        [first, vec![22310.5, 22310.5, 22310.5, 22311.5]].concat()
    );
    assert_eq!(last_weights("problem=rosenbrock&steps=1", rule), [11210.5; 2]);
    // The second layer spans several blocks.
    let marks = last_weights("hidden=50,70&steps=1", "w = is_bias");
    assert!((0..).zip(&marks[150..150 + 51 * 70]).all(|(at, &mark)| mark == f32::from(at % 51 == 50)));
}

#[test]
fn further_evaluations_are_on_the_steps_batch_and_are_counted() {
    let link = "hidden=4&steps=20&batch=7";
    let rule =
        "param lr = 0.1\nw -= lr * gradient_at(w) * (cost_at(w) == cost)\nunused = every(5, cost_at(2w))";
    let again = finished(experiment(link, rule));
    assert_eq!(again.racers()[0].fingerprint(), race(&format!("{link}&opt=sgd")).racers()[0].fingerprint());
    let counts = again.racers()[0].history().counts();
    assert_eq!((counts.gradients, counts.costs, counts.examples), (40, 24, 64 * 7));
}

#[test]
fn noise_is_standard_normal_and_fresh_for_each_call_step_and_seed() {
    let draw = |link: &str, rule: &str| last_weights(&format!("hidden=100,100&{link}"), rule);
    let mean_product =
        |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>() / a.len() as f32;
    let first = draw("steps=1", "w = randn()");
    assert!((mean_product(&first, &first) - 1.0).abs() < 0.05);
    for other in [
        vec![1.0; first.len()],
        draw("steps=2", "w = randn()"),
        draw("steps=1&seed=2", "w = randn()"),
        draw("steps=1", "unused = randn()\nw = randn()"),
    ] {
        assert!(mean_product(&first, &other).abs() < 0.04);
    }
    assert_eq!(draw("steps=1", "w = randn() * (layer > 0)"), first);
}

#[test]
fn the_output_is_tested_and_exported_while_training_goes_on_from_w() {
    let link = "hidden=4&steps=30";
    let mut held = finished(experiment(link, "param lr = 0.1\nstate start = w\nw -= lr * g\noutput start"));
    let (plain, mut still) = (race(&format!("{link}&opt=sgd")), race(&format!("{link}&opt=sgd:lr=0")));
    assert_eq!(held.racers()[0].history().costs(), plain.racers()[0].history().costs());
    assert_eq!(held.racers()[0].weights(), still.racers()[0].weights());
    assert_eq!(held.score(0), still.score(0));
    assert_eq!(race(&format!("{link}&opt=sgd&opt=schedule-free")).judge().metric, Metric::Test);
    assert_eq!(plain.judge().metric, Metric::Train);
}

#[test]
fn every_built_in_rewinds_to_the_same_bits() {
    for method in &BUILTINS {
        let mut race = race(&format!("hidden=4,3&steps=300&batch=5&opt={}", method.name));
        let end = race.racers()[0].fingerprint();
        for step in [0, 137, 136, 300] {
            race.advance_to(step);
        }
        assert_eq!(race.racers()[0].fingerprint(), end, "{}", method.name);
        assert!(
            !method.summary().is_empty() && method.variant_of.is_some() == method.name.starts_with("magrad-")
        );
    }
}

#[test]
fn a_zero_gradient_makes_no_nan() {
    let bare =
        "state L = 0\nL += g @ transpose(g)\nw -= eigenvectors(L) @ matrix_power(L, -1/4) @ orthogonalize(g)";
    let built_in = BUILTINS.iter().map(|method| OptimizerSpec::parse(method.name).unwrap());
    for spec in built_in.chain([OptimizerSpec::from_rule(bare).unwrap()]) {
        for start in [0.0, 0.5] {
            let (mut optimizer, mut next) = (spec.build(&Layer::stack(&[2, 3, 1]), 1, 12), [start; 13]);
            for t in 1..=12 {
                let step = Step { t, weights: &next.clone(), cost: 0.0, gradient: &[0.0; 13] };
                let flat = |_: &[f32], gradient: &mut [f32]| {
                    gradient.fill(0.0);
                    0.0
                };
                assert_eq!(optimizer.update_on(&step, flat, &mut next), Ok(()), "{spec}");
                assert!(next.iter().all(|weight| weight.is_finite()), "{spec}");
            }
        }
    }
}

#[test]
fn a_matrix_with_no_answer_stops_its_racer_with_the_reason() {
    for (rule, step, reason) in [
        (
            "w -= orthogonalize(g / (t < 3))",
            3,
            "In layer 1, the matrix in `orthogonalize(g / (t < 3))` is not finite.",
        ),
        (
            "A = g @ transpose(g) / (layer < 2)\nw -= eigenvectors(A) @ g",
            1,
            "In layer 2, the matrix in `eigenvectors(A)`",
        ),
        ("w -= eigenvectors(g @ transpose(w)) @ g", 1, "is not symmetric"),
        ("w -= matrix_power(-g @ transpose(g), 1/2) @ g", 1, "has a negative eigenvalue"),
        ("w -= every(steps / 4, g)", 1, "a whole number of steps from 1 up, not 2.5"),
    ] {
        let race = finished(experiment("hidden=3&steps=10", rule));
        let Some(Stop::Because(found)) = race.racers()[0].stop() else { panic!("{rule} gave no reason") };
        assert!(found.contains(reason), "{found}");
        assert!(race.assess(0).outcome.advice(&race.racers()[0]).unwrap().contains(reason));
        assert_eq!(race.racers()[0].diverged_at(), Some(step), "{rule}");
    }
}

#[test]
fn mistakes_in_shapes_and_calls_name_their_line_and_column() {
    let many = "w -= gradient_at(w)\n".repeat(MAX_EVALUATIONS) + "w -= cost_at(w)";
    for (text, line, column, expected) in [
        ("w -= g @ g", 1, 8, "but has fan_out × (fan_in + 1) and fan_out × (fan_in + 1)"),
        ("w = w -\t(g *\n  transpose(g))", 1, 12, "For a matrix product, write `@`"),
        ("w -= transpose(g)", 1, 1, "`-` works element by element"),
        ("w = if(t > 1, g @ transpose(g), g)", 1, 5, "cannot join fan_out × fan_out and"),
        (
            "w = transpose(g)",
            1,
            1,
            "`w` is fan_out × (fan_in + 1), but this line gives it (fan_in + 1) × fan_out",
        ),
        ("state L = 0\nw -= g @ L\nL = g @ transpose(g)", 2, 8, "as many columns on its left"),
        ("state L = 0\nL = g @ transpose(g)\nL = g\nw -= g", 3, 1, "`L` is fan_out × fan_out"),
        ("w -= eigenvectors(g)", 1, 6, "needs a square matrix"),
        ("w -= 2 * matrix_power(g, -1)", 1, 10, "needs a square matrix"),
        ("w -= matrix_power(g @ transpose(g), g) @ g", 1, 6, "must be a number"),
        ("w -= mean(g) @ g", 1, 14, "To multiply by a number, write `*`"),
        ("w -= orthogonalize(cost)", 1, 6, "needs a matrix"),
        ("w -= gradient_at(transpose(w))", 1, 6, "needs weights"),
        ("w -= g\noutput transpose(w)", 2, 1, "`output` needs weights"),
        ("w -= g\noutput w\noutput g", 3, 1, "one `output` line"),
        ("w -= every(0, g)", 1, 6, "from 1 up, not 0"),
        ("param n = 2.5\nw -= every(n, g)", 2, 6, "from 1 up, not 2.5"),
        ("w -= every(t, g)", 1, 6, "only numbers, parameters and `steps`"),
        ("w -= every(2, every(3, g))", 1, 6, "a line of its own"),
        ("w -= randn(1)", 1, 6, "takes 0 arguments"),
        ("state z = z\nw -= z", 1, 11, "Unknown name `z`"),
        (&many, MAX_EVALUATIONS + 1, 6, "at most 8 times"),
    ] {
        let mistake = Rule::parse(text).unwrap_err();
        assert!(mistake.message.contains(expected), "{text}: {}", mistake.message);
        assert_eq!((mistake.span.line, mistake.span.column), (line, column), "{text}");
    }
    let mut held = OptimizerSpec::from_rule("param n = 2\nw -= every(n, g)").unwrap();
    assert!(held.set("n", 0.0).is_err() && held.set("n", 3.0).is_ok());
}

#[test]
fn a_hint_never_offers_a_name_that_means_something_else() {
    let declared = "param beta1 = 0.9\nparam eps = 1\nm_hat = g\nm = g\n";
    let message = |line: &str| Rule::parse(&format!("{declared}{line}")).unwrap_err().message;
    for (line, expected) in [
        ("w -= loss", "`cost`"),
        ("w -= g / T", "`steps`"),
        ("w -= g^T", "`transpose(a)`"),
        ("w -= gᵀ", "`transpose(a)`"),
        ("w -= cost(w)", "`cost_at(x)`"),
        ("w -= grad(w)", "`gradient_at(x)`"),
        ("w -= fanin", "Did you mean `fan_in`?"),
        ("w -= mhat", "Did you mean `m_hat`?"),
        ("w -= orthogonalise(g)", "Did you mean `orthogonalize`?"),
        ("ouptut w", "Did you mean `output`?"),
    ] {
        assert!(message(line).contains(expected), "{line}: {}", message(line));
    }
    for name in [
        "T", "wd", "mt", "G", "beta2", "beta", "eps2", "v_hat", "v", "log2(g)", "sinh(g)", "acos(g)",
        "rand()",
    ] {
        assert!(!message(&format!("w -= {name}")).contains("Did you mean"), "{name}");
    }
    assert_eq!(message("w -= esp"), "Unknown name `esp`. Did you mean `eps`?");
    assert!(!message("cost = 2\nw -= loss").contains("`cost`"));
}

#[test]
fn an_accented_name_is_the_same_however_it_was_typed() {
    let rule =
        Rule::parse("ŝ = g; ṽ₂ = s\u{302}; ḡ_1 = v\u{303}₂; año = g\u{304}_1; φ = año; w -= φ").unwrap();
    let names: Vec<&str> = rule.names().collect();
    assert_eq!(names[2..7], ["s_hat", "v_tilde2", "g_bar_1", "año", "phi"]);
}

#[test]
fn matrices_count_towards_memory_and_work_before_anything_is_built() {
    let [adam, soap, rare] =
        ["adam", "soap", "soap:period=1000"].map(|name| OptimizerSpec::parse(name).unwrap());
    let layers = Layer::stack(&[2, 300, 1]);
    // L or R, its held axes and its update in each layer, and the solver's two float64 squares.
    assert!(soap.state_bytes(&layers, Values::Current).unwrap() > (4 * 6 + 16) * 300 * 300);
    assert!(soap.work(&layers) > 5 * rare.work(&layers) && rare.work(&layers) > 100 * adam.work(&layers));

    let refusal = |link: &str, rule: &str| experiment(link, rule).validate().unwrap_err().message;
    let squares: String = (0..9).map(|n| format!("state s{n} = 0\ns{n} = identity(A)\n")).collect();
    assert!(
        refusal("hidden=4096", &format!("A = g @ transpose(g)\n{squares}w -= g")).contains("MiB of memory")
    );
    assert!(refusal("hidden=4096", soap.rule_text().unwrap()).contains("would take too long"));
}

#[test]
fn a_matrix_line_is_explained_with_a_picture() {
    let race = race("hidden=100&steps=3&opt=shampoo:period=1");
    let explanation = race.explain(0, 3 * 70 + 1);
    let line = |name: &str| explanation.lines.iter().find(|line| line.name == name).unwrap();
    let [left, right, w] = ["L", "R", "w"].map(|name| line(name).picture.as_ref().unwrap());
    assert_eq!((left.size, left.entry, left.values.len(), left.values[0].len()), ([100; 2], [70; 2], 64, 64));
    assert_eq!((right.size, right.entry, w.size, w.entry), ([3; 2], [1; 2], [100, 3], [70, 1]));
    assert_eq!(f64::from(right.values[1][1]), line("R").value);
}

#[test]
fn a_rule_may_use_the_step_size_without_declaring_it() {
    let lines = "state L = 0\nL = L + g @ transpose(g)\nw = w - lr * every(10, matrix_power(L, -1/2)) @ g";
    let [bare, declared] =
        ["", "param lr = 1\n"].map(|param| Rule::parse(&format!("# Left\n{param}{lines}")).unwrap());
    assert_eq!(bare.to_string(), declared.to_string());
    let mistake = |rule: &str| Rule::parse(rule).unwrap_err();
    assert!(mistake("w -= lr * g\nparam lr = 0.1").message.contains("above the first line that uses it"));
    assert_eq!(mistake("v = lr * g\nw -= v @ v").span.line, 2);
}
