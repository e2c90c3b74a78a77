//! The rule language: what is accepted, what is refused, and what a rule does.

use std::collections::HashMap;

use magrad::formula::{Expr, Op, REDUCTIONS, Statistic};
use magrad::network::Layer;
use magrad::optimizer::{BUILTINS, MAX_ASSIGNMENTS, MAX_DECLARATIONS, Objective, OptimizerSpec, Rule, Step};
use proptest::prelude::*;
use proptest::sample::select;

use crate::formula::{fused_ops, seeded, trees};
use crate::optimizers::trajectory;

const ADAM_AS_PASTED: &str = "param lr = 0.01\r\nparam β₁ = 0.9; param β₂ = 0.999\r\nparam ε = 1e−8\r\n\
    state m = 0\r\nstate v = 0\r\nm ← β₁·m + (1 − β₁)g\r\nv := β₂ × v + (1 − β₂) * g²\r\n\
    m\u{302} <- m / (1 − β₁ᵗ)\r\nv\u{302} = v / (1 - β₂**t)\r\nw -= lr * m\u{302} / (√v\u{302} + ε)\r\n";

fn last_weights(spec: &OptimizerSpec) -> Vec<f32> {
    trajectory(spec).pop().unwrap()
}

#[test]
fn adam_pasted_from_a_paper_is_adam() {
    let pasted = OptimizerSpec::from_rule(ADAM_AS_PASTED).unwrap();
    assert_eq!(last_weights(&pasted), last_weights(&OptimizerSpec::parse("adam").unwrap()));
    assert_eq!(pasted.custom_rule(), Some(ADAM_AS_PASTED));
}

#[test]
fn a_typed_copy_of_a_built_in_gives_the_same_bits() {
    for builtin in &BUILTINS {
        let spec = OptimizerSpec::parse(builtin.name).unwrap();
        let Some(text) = spec.rule_text() else { continue };
        let copy = OptimizerSpec::from_rule(text).unwrap();
        assert_eq!(last_weights(&copy), last_weights(&spec), "{}", builtin.name);
        assert_eq!(copy.title(), format!("{} (edited)", builtin.title()));
    }
}

#[test]
fn a_rule_without_a_step_size_has_its_whole_step_scaled() {
    let mut plain = OptimizerSpec::from_rule("param α = 0.25\nw0 = α * g\nw -= w0").unwrap();
    assert_eq!(plain.to_string(), "custom:lr=1");
    assert_eq!(last_weights(&plain), last_weights(&OptimizerSpec::parse("sgd:lr=0.25").unwrap()));
    plain.set("lr", 0.5).unwrap();
    let halved = last_weights(&OptimizerSpec::parse("sgd:lr=0.125").unwrap());
    assert!(last_weights(&plain).iter().zip(halved).all(|(a, b)| (a - b).abs() < 1e-5));
}

#[test]
fn an_edit_keeps_tuned_values_unless_their_lines_change() {
    let tuned = OptimizerSpec::parse("magrad:lr=2,eps=0.001,clip=1").unwrap();
    let text = tuned.rule_text().unwrap();
    assert_eq!(tuned.with_rule(text).unwrap(), tuned);
    assert_eq!(tuned.with_rule(&text.replace("1e-8", "1e-5")).unwrap().to_string(), "custom:lr=2,clip=1");
}

#[test]
fn a_setting_is_named_once_in_any_case() {
    assert_eq!(
        OptimizerSpec::parse("adam:LR=0.1,Schedule=step"),
        OptimizerSpec::parse("adam:lr=0.1,schedule=step")
    );
    for text in ["sgd:lr=1,lr=2", "sgd:lr=1,LR=1", "sgd:schedule=step,schedule=cosine"] {
        assert!(OptimizerSpec::parse(text).unwrap_err().message.contains("is given twice"), "{text}");
    }
    let mut twins = OptimizerSpec::from_rule("param b = 1\nparam B = 2\nw -= b * B * g").unwrap();
    twins.apply("B=3,b=4").unwrap();
    assert_eq!(twins.to_string(), "custom:lr=1,b=4,B=3");
}

#[test]
fn mistakes_name_their_line_column_and_cure() {
    let many_params: String = (0..=MAX_DECLARATIONS).map(|n| format!("param p{n} = 1\n")).collect();
    let many_lines = "w = w\n".repeat(MAX_ASSIGNMENTS + 1);
    for (text, line, column, expected) in [
        ("", 1, 1, "never changes `w`"),
        ("param eps = 1\r\nw = w - g / esp", 2, 13, "Did you mean `eps`?"),
        ("w = w - maen(g)", 1, 9, "Did you mean `mean`?"),
        ("w = w - α * g", 1, 9, "The step size is called `lr`"),
        ("θ -= g", 1, 1, "The weight is called `w`"),
        ("lr = 0.1", 1, 1, "`param lr = 0.1`"),
        ("m = 0.9 * m + g", 1, 11, "`state m = 0`"),
        ("parm lr = 1", 1, 1, "Did you mean `param`?"),
        ("param lr", 1, 7, "Give it a default"),
        ("param lr = -1", 1, 12, "from 0 up"),
        ("param lr = 1/0", 1, 12, "not a finite number"),
        ("param lr = 1\nlr = lr / t", 2, 1, "cannot be changed"),
        ("state m = 0\nm_t = 0.9 * m + g\nw -= m_t", 1, 7, "`m` never changes"),
        ("# Mine\nparam lr = 0.1\nw -= 0.1 * g", 2, 7, "`lr` is never used"),
        ("param clip = 1", 1, 7, "every racer has"),
        ("state g = 0", 1, 7, "already taken"),
        ("for i in w", 1, 1, "no loops"),
        ("w = w - sqrt(g\nw = 2", 1, 13, "never closed"),
        ("w = wₜ₋₁ - g", 1, 6, "Leave out the index"),
        ("w = w - ∇f", 1, 9, "the gradient is `g`"),
        (&many_params, MAX_DECLARATIONS + 1, 7, "at most 20 parameters"),
        (&many_lines, MAX_ASSIGNMENTS + 1, 1, "at most 80 assignments"),
    ] {
        let mistake = Rule::parse(text).unwrap_err();
        assert!(mistake.message.contains(expected), "{text}: {}", mistake.message);
        assert_eq!((mistake.span.line, mistake.span.column), (line, column), "{text}");
    }
}

/// Each gives a rule of size `n` that grows when it is printed, with the largest `n` that release 0.1.0 took.
#[test]
fn a_rule_at_any_limit_reads_back_when_it_is_printed() {
    type OfSize = fn(usize) -> String;
    let rules: [(OfSize, usize); 7] = [
        (|n| format!("w -= g{}", " + g".repeat(n)), 200),
        (|n| format!("w -= {}g + g", "-".repeat(n)), 32),
        (|n| format!("w -= {}g{}", "pow(g, ".repeat(n), ")^2".repeat(n)), 32),
        (|n| format!("w -= {}g{}", "pow(g, g + ".repeat(n), ")".repeat(n)), 32),
        (|n| "w -= g\n".repeat(n), 64),
        (|n| (0..n).map(|number| format!("param p{number} = 1\n")).collect::<String>() + "w -= g", 16),
        (
            |n| format!("λ=g{}", format!(";w={}", [&*format!("{}λ", "√".repeat(30)); 6].join("+")).repeat(n)),
            41,
        ),
    ];
    for (rule, released) in rules {
        let parse = |size| Rule::parse(&rule(size)).ok();
        let largest = (released..).map_while(parse).last().unwrap_or_else(|| panic!("{}", rule(released)));
        assert_eq!(Rule::parse(&largest.to_string()), Ok(largest));
    }
}

#[test]
fn a_rule_too_slow_for_its_network_is_refused() {
    let slow = OptimizerSpec::from_rule(&"w = w - atan2(g, w)\n".repeat(64)).unwrap();
    assert!(slow.state_bytes(&Layer::stack(&[2, 4096, 1]), magrad::optimizer::Values::Current).is_ok());
    let message = slow
        .state_bytes(&Layer::stack(&[2, 1000, 1000, 1]), magrad::optimizer::Values::Current)
        .unwrap_err()
        .message;
    assert!(message.contains("on 1,005,001 weights would take too long"), "{message}");
}

/// A rule run the slow and obvious way, in float64.
struct PlainRun<'a> {
    layers: &'a [Layer],
    values: HashMap<String, Vec<f64>>,
}

impl PlainRun<'_> {
    fn evaluate(&self, expr: &Expr) -> Vec<f64> {
        let count = Layer::weight_count(self.layers);
        match expr {
            Expr::Number(value) => vec![*value; count],
            Expr::Name(name) => self.values[name].clone(),
            Expr::Apply(op, operands) => {
                let operands: Vec<_> = operands.iter().map(|operand| self.evaluate(operand)).collect();
                (0..count)
                    .map(|i| op.value([0, 1, 2].map(|k| operands.get(k).map_or(0.0, |x| x[i]))))
                    .collect()
            }
            Expr::Given(_) | Expr::Call(..) => unreachable!("matrix_rules.rs runs these"),
            Expr::Reduce(reduction, operand) => {
                let all = self.evaluate(operand);
                let spread = |layer: &Layer| {
                    let part = if reduction.whole_network { &all[..] } else { &all[layer.range()] };
                    let value = match reduction.statistic {
                        Statistic::Sum => part.iter().sum(),
                        Statistic::Mean => part.iter().sum::<f64>() / part.len() as f64,
                        Statistic::Norm => part.iter().map(|x| x * x).sum::<f64>().sqrt(),
                    };
                    vec![value; layer.range().len()]
                };
                self.layers.iter().flat_map(spread).collect()
            }
        }
    }
}

/// Rules that overwrite their state in any order, with reductions, on positive numbers only.
fn rules(ops: Vec<Op>) -> impl Strategy<Value = String> {
    let tree = trees(&["w", "g", "t", "lr", "a", "b", "c"], ops);
    let line = (
        select(&["a", "b", "c", "g", "w"][..]),
        tree.clone(),
        proptest::option::of((select(&REDUCTIONS[..]), tree)),
    )
        .prop_map(|(name, tree, reduced)| match reduced {
            Some((reduction, operand)) => {
                format!("{name} = {tree} + {}({operand}) / 100  # note\n", reduction.name)
            }
            None => format!("{name} = {tree}\n"),
        });
    // An ending in the shape that runs as one loop, or a near miss of it.
    let name = |usual: &'static str| prop_oneof![8 => Just(usual), 1 => select(&["a", "b", "c", "g"][..])];
    let adaptive = ["a", "g", "b", "g", "g", "w", "a", "b"].map(name).prop_map(|[m, g, v, x, y, w, top, root]| {
        format!("a = {m} / 2 + {g}\nb = {v} / 4 + 3 * {x} * {y}\nw = 2 * {w} + lr * {top} / (sqrt({root} / t) + 1)")
    });
    let ending = prop_oneof![Just("a = a\nb = b\nw = w + lr * a + b + c".to_owned()), adaptive];
    (proptest::collection::vec(line, 1..5), ending).prop_map(|(lines, ending)| {
        format!("param lr = 0.5\nstate a = 1\nstate b = 0.25\nc = 2 * a\n{}{ending}", lines.concat())
    })
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn compiled_rules_match_a_plain_run(text in rules(fused_ops()), hidden in select(&[1_usize, 5, 33, 200][..])) {
        let layers = Layer::stack(&[2, hidden, 1]);
        let count = Layer::weight_count(&layers);
        let (spec, rule) = (OptimizerSpec::from_rule(&text).unwrap(), Rule::parse(&text).unwrap());
        let mut optimizer = spec.build(&layers, 0, 2);
        let constant = |(name, value): (&str, f64)| (name.to_owned(), vec![value; count]);
        let mut plain = PlainRun { layers: &layers, values: rule.states().map(|(name, start)| (name, start.fixed_value().unwrap())).chain([("lr", 0.5)]).map(constant).collect() };
        for t in 1..=2 {
            let column = |stride| (0..count).map(|i| 0.5 + ((i + t) * stride % 17) as f32 / 16.0).collect::<Vec<_>>();
            let (weights, gradient, mut next) = (column(3), column(5), vec![0.0; count]);
            let widen = |name: &str, values: &[f32]| (name.into(), values.iter().map(|&x| x.into()).collect());
            plain.values.extend([widen("w", &weights), widen("g", &gradient), constant(("t", t as f64))]);
            let (watched, mut line_values) = (count - 2, Vec::new());
            for (name, expr, _) in rule.assignments() {
                let values = plain.evaluate(expr);
                if !values.iter().all(|&x| x == 0.0 || (1e-9..1e9).contains(&x)) {
                    return Ok(());
                }
                line_values.push(values[watched]);
                plain.values.insert(name.into(), values);
            }

            let step = Step { t: t as u64, weights: &weights, gradient: &gradient, cost: 0.0 };
            let explained = optimizer.explain(&step, &mut Objective::of(&mut |_, _| 0.0), watched);
            prop_assert!(optimizer.update(&step, &mut next).is_ok());
            prop_assert_eq!(explained.last().unwrap().value as f32, next[watched]);
            let lines = explained.iter().map(|line| line.value).zip(line_values);
            for (found, expected) in next.iter().map(|&x| x.into()).zip(plain.values["w"].clone()).chain(lines) {
                prop_assert!((found - expected).abs() <= 1e-4 * expected, "{found}, not {expected}, from\n{text}");
            }
        }
    }

    #[test]
    fn printing_then_parsing_gives_the_rule_back(text in rules(Op::all().collect())) {
        let rule = Rule::parse(&text).unwrap();
        prop_assert_eq!(Rule::parse(&rule.to_string()).unwrap(), rule);
    }
}

proptest! {
    #![proptest_config(seeded(5000))]

    #[test]
    fn no_text_makes_the_parser_panic(
        start in select(&["", "w = ", "param lr = 1\nstate v = 0\nv = lr\nw = g"][..]),
        pieces in proptest::collection::vec(prop_oneof![
            6 => select(&[
                "param ", "state ", "w", "g", "v", "lr", "=", "-=", "(", ")", ",", "\n", "\r", ";", "#", "-", "+", "*", "/",
                "^", "<", "1", ".", "e", "1e-", "²", "⁻", "ᵗ", "√", "β", "₁", "\u{302}", "mean(", "if(", "np.", " ",
                "@", "transpose(g)", "output ", "cost", "randn()", "every(2,", "gradient_at(", "mean_row(", "ŝ",
            ][..]).prop_map(String::from),
            1 => any::<char>().prop_map(String::from),
        ], 0..12),
    ) {
        let text = start.to_owned() + &pieces.concat();
        match Rule::parse(&text) {
            Ok(rule) => {
                prop_assert_eq!(Rule::parse(&rule.to_string()).unwrap(), rule);
                prop_assert_eq!(last_weights(&OptimizerSpec::from_rule(&text).unwrap()).len(), 62);
            }
            Err(mistake) => prop_assert!(mistake.span.column <= text.chars().count() + 1 && !mistake.message.is_empty()),
        }
    }
}
