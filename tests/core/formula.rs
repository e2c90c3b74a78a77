//! The expression language: reading, printing, vector evaluation and derivatives.

use magrad::formula::{Binding, Expr, Formula, MAX_CHARACTERS, MAX_NESTING, MAX_OPERATIONS, Op, Scratch};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

pub fn seeded(cases: u32) -> ProptestConfig {
    ProptestConfig {
        cases,
        rng_seed: RngSeed::Fixed(4),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

/// Random trees over `ops`, with small numbers and `names` at the leaves.
pub fn trees(names: &'static [&'static str], ops: Vec<Op>) -> impl Strategy<Value = Expr> + Clone {
    let leaf = prop_oneof![
        1 => select(&[0.0, 0.5, 1.0, 2.0, 3.0, 0.125, 1e-8][..]).prop_map(Expr::Number),
        2 => select(names).prop_map(|name| Expr::Name(name.into())),
    ];
    leaf.prop_recursive(5, 24, 2, move |inner| {
        (select(ops.clone()), [inner.clone(), inner.clone(), inner])
            .prop_map(|(op, operands)| Expr::Apply(op, operands[..op.arity()].to_vec()))
    })
}

fn parse(text: &str) -> Formula {
    Formula::parse(text, &["x", "y"]).unwrap_or_else(|error| panic!("{text}: {error}"))
}

fn evaluate(formula: &Formula, xs: &[f32], ys: &[f32]) -> Vec<f32> {
    let mut out = vec![0.0; xs.len()];
    formula.evaluate(&[xs, ys], &mut out, &mut Scratch::default());
    out
}

fn agree(vector: f32, scalar: f64, tolerance: f64) -> bool {
    let vector = f64::from(vector);
    vector == scalar
        || (vector.is_nan() && scalar.is_nan())
        || (vector - scalar).abs() <= tolerance * (1.0 + scalar.abs())
}

#[test]
fn values_follow_mathematics() {
    let (x, y) = (3.0, -2.5);
    for (text, expected) in [
        ("-x^2", -9.0),
        ("2^x^2", 512.0),
        ("2^-x", 0.125),
        ("y^3", -15.625),
        ("y^x", -15.625),
        ("y^-2", 0.16),
        ("(2x)^7 / (x + 3)^6 + y^0", 7.0),
        ("x - y - 1", 4.5),
        ("12 / x / 2", 2.0),
        ("1 + 2x", 7.0),
        ("(1-x)^2 + 100(y-x^2)^2", 13229.0),
        ("round(y)", -3.0),
        ("mod(y, 2)", 1.5),
        ("mod(y, -2)", 1.5),
        ("x > 0 and y > 0 or x == 3", 1.0),
        ("if(x < y, log(y), 7)", 7.0),
        ("clamp(x, y, 1)", 1.0),
        ("cos(pi * x) + log(e)", 0.0),
    ] {
        let formula = parse(text);
        assert!(agree(expected as f32, formula.value_and_gradient([x, y]).0, 1e-7), "{text} in float64");
        assert!(agree(evaluate(&formula, &[x as f32], &[y as f32])[0], expected, 2e-6), "{text} in float32");
    }
}

#[test]
fn pasted_text_reads_as_meant() {
    for (pasted, meant) in [
        ("x**2", "x^2"),
        ("x² + y⁻¹⁰", "x^2 + y^-10"),
        ("√x + √(y + 1)", "sqrt(x) + sqrt(y + 1)"),
        ("−x × y ÷ 2 · 1e−3", "-x * y / 2 * 0.001"),
        ("x.^2 .* y ./ 2.", "x^2 * y / 2"),
        ("2π", "2 * pi"),
        ("np.sqrt(x) + torch.maximum(x, y) + Math.pow(x, .5)", "sqrt(x) + max(x, y) + x^0.5"),
        ("\u{feff}x\u{a0}≤\u{200b} y # a note\r\n", "x <= y"),
        ("(x +\r\n y)", "x + y"),
    ] {
        assert_eq!(parse(pasted).expr(), parse(meant).expr(), "{pasted}");
    }
}

#[test]
fn mistakes_name_their_place_and_cause() {
    let nested = format!("{}x{}", "(".repeat(MAX_NESTING + 1), ")".repeat(MAX_NESTING + 1));
    let (long_sum, long_text) = ("x+".repeat(MAX_OPERATIONS + 1) + "x", " ".repeat(MAX_CHARACTERS) + "x");
    for (text, expected) in [
        ("", "The line ends where"),
        ("x + z", "after `x +`: Unknown name `z`. The variables are x, y."),
        (
            "x² + sqr(y)",
            "after `x² +`: Unknown function `sqr`. For a square write `x^2`, and for a root `sqrt(x)`.",
        ),
        ("1 + xy", "Unknown name `xy`. To multiply, write `x * y`."),
        ("x2", "Unknown name `x2`. The variables are x, y."),
        ("x + cost", "Unknown name `cost`"),
        ("x @ y", "after `x`: Only a rule has matrices"),
        ("sinn(x)", "Did you mean `sin`?"),
        ("xᵗ⁻¹", "after `x`: Write this power with brackets"),
        ("x²^3", "after `x`: Write this power with brackets"),
        ("mean(x)", "Unknown function `mean`"),
        ("x(y + 1)", "To multiply, write `x * (...)`"),
        ("x y", "after `x`: An operator is missing"),
        ("1/2x", "after `1/2`: This could be above or below the division"),
        ("0 < x < 1", "after `0 < x`: Comparisons do not chain"),
        ("2 * (x + 1", "after `2 *`: This `(` is never closed"),
        ("x + 1)", "after `x + 1`: This `)` has no `(`"),
        ("0,5 * x", "Write decimals with a point"),
        ("1.2.3", "This is not a number"),
        ("1e999", "too large"),
        ("max(x)", "`max` takes 2 arguments, not 1"),
        ("x % 2", "write `mod(a, b)`"),
        ("|x|", "write `abs(x)`"),
        ("x\u{1b}[2J", "invisible character U+001B"),
        ("x\ny", "A formula is one expression"),
        ("0.123456 * x^2 + 0.5 * y^2 + z", "after `… * x^2 + 0.5 * y^2 +`: Unknown name"),
        (&nested, "nest at most 80 deep"),
        (&long_sum, "at most 250 operations"),
        (&long_text, "limit of 50,000 characters"),
    ] {
        let message = Formula::parse(text, &["x", "y"]).unwrap_err().message;
        assert!(message.contains(expected) && !message.contains("line 1"), "{text:.40}: {message}");
    }
}

#[test]
fn the_deepest_formula_allowed_runs() {
    let deepest = format!("{}x{}", "abs(".repeat(MAX_NESTING), ")".repeat(MAX_NESTING));
    let formula = parse(&(deepest + &"+x".repeat(MAX_OPERATIONS - MAX_NESTING)));
    assert_eq!(evaluate(&formula, &[1.0], &[0.0]), [(1 + MAX_OPERATIONS - MAX_NESTING) as f32]);
}

#[test]
fn every_operation_matches_its_scalar_twin() {
    let values = [-3.0, -2.5, -1.0, -0.3, 0.0, 0.5, 1.0, 2.0, 7.25];
    let (xs, ys): (Vec<f32>, Vec<f32>) = values.iter().flat_map(|&x| values.map(|y| (x, y))).unzip();
    for op in Op::all() {
        let operands = ["x", "y", "pi"].map(|name| Expr::Name(name.into()));
        let formula = parse(&Expr::Apply(op, operands[..op.arity()].to_vec()).to_string());
        for ((&x, &y), found) in xs.iter().zip(&ys).zip(evaluate(&formula, &xs, &ys)) {
            // Rounding decides which side of a step of `mod` such a point is on.
            if op == Op::Mod && y == -0.3 {
                continue;
            }
            let expected = op.value([x.into(), y.into(), std::f64::consts::PI]);
            assert!(agree(found, expected, 5e-6), "{formula} at {x}, {y}: {found}, not {expected}");
        }
    }
}

#[test]
fn every_derivative_matches_finite_differences() {
    const H: f64 = 1e-6;
    for op in Op::all() {
        let operands = ["x * y + 0.1", "x - y^2", "3 * x"].map(|text| parse(text).expr().clone());
        let formula = parse(&Expr::Apply(op, operands[..op.arity()].to_vec()).to_string());
        for [x, y] in [[0.7, 0.4], [1.3, 1.9], [0.2, 4.1]] {
            let value = |x, y| formula.value_and_gradient([x, y]).0;
            let expected =
                [value(x + H, y) - value(x - H, y), value(x, y + H) - value(x, y - H)].map(|d| d / (2.0 * H));
            for (found, expected) in formula.value_and_gradient([x, y]).1.into_iter().zip(expected) {
                assert!((found - expected).abs() < 1e-5 * (1.0 + expected.abs()), "{formula} at {x}, {y}");
            }
        }
    }
}

#[test]
fn derivatives_survive_negative_bases_and_unused_branches() {
    assert_eq!(parse("x^2 + y^3").value_and_gradient([-3.0, 0.0]), (9.0, [-6.0, 0.0]));
    assert_eq!(parse("if(x > 0, sqrt(x), y)").value_and_gradient([-1.0, 2.0]), (2.0, [0.0, 1.0]));
}

/// Operations that the compiler fuses or rewrites, and that are safe on positive numbers.
pub fn fused_ops() -> Vec<Op> {
    vec![Op::Add, Op::Add, Op::Multiply, Op::Multiply, Op::Divide, Op::Sqrt, Op::Max]
}

proptest! {
    #![proptest_config(seeded(1000))]

    #[test]
    fn printing_then_parsing_gives_the_tree_back(expr in trees(&["x", "y", "pi"], Op::all().collect())) {
        prop_assert_eq!(parse(&expr.to_string()).expr().clone(), expr);
    }

    #[test]
    fn any_tree_runs(expr in trees(&["x", "y"], Op::all().filter(|op| op.binding() > Binding::And).collect())) {
        let formula = parse(&expr.to_string());
        let together = evaluate(&formula, &[0.3; 37], &[-1.7; 37]);
        let alone = evaluate(&formula, &[0.3], &[-1.7])[0];
        prop_assert!(together.iter().all(|&value| agree(value, alone.into(), 0.0)), "{formula}");
    }

    #[test]
    fn vectors_match_scalars_at_awkward_lengths(
        expr in trees(&["x", "y"], fused_ops()),
        length in select(&[0_usize, 1, 3, 7, 9, 31, 101, 511, 513, 1030][..]),
    ) {
        let formula = parse(&expr.to_string());
        let column = |stride: usize| (0..length).map(|i| 0.25 + (i * stride % 101) as f32 / 50.0).collect::<Vec<_>>();
        let (xs, ys) = (column(7), column(13));
        for ((&x, &y), found) in xs.iter().zip(&ys).zip(evaluate(&formula, &xs, &ys)) {
            let expected = formula.value_and_gradient([x.into(), y.into()]).0;
            prop_assert!(!expected.is_finite() || agree(found, expected, 1e-5), "{formula}: {found}, not {expected}");
        }
    }
}
