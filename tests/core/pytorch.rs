//! The text of exported classes. `tests/pytorch/check_exports.py` runs them in PyTorch.

use magrad::export::pytorch::optimizer_class;
use magrad::optimizer::{BUILTINS, OptimizerSpec};

fn lines_of(spec: &OptimizerSpec) -> Vec<String> {
    optimizer_class(spec, 100).unwrap().lines().map(|line| line.trim().into()).collect()
}

#[test]
fn a_class_reads_like_its_rule_and_keeps_its_settings() {
    let lines = lines_of(&OptimizerSpec::parse("magrad:lr=2,warmup=10").unwrap());
    for expected in [
        "class MAGrad(torch.optim.Optimizer):",
        "def __init__(self, params, lr=2, eps=1e-8):",
        "lr = lr * at_most(number(1), t / 10)  # warm-up",
        "v = net.per_layer(torch.mean, v) + g**2",
        "w = w - lr * g / (torch.sqrt(v) + eps)",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected}");
    }
}

#[test]
fn names_and_comments_stay_text() {
    let rule =
        "# 1\"\"\"; $CLASS\nparam lr = 1\nparam import = 2\nw -= lr * import * g # a\u{2028}b\u{c}c\u{0}d \\";
    let lines = lines_of(&OptimizerSpec::from_rule(rule).unwrap());
    for expected in [
        "class Custom1CLASS(torch.optim.Optimizer):",
        "# 1\"\"\"; $CLASS",
        "w = w - lr * my_import * g  # a b c d \\",
    ] {
        assert!(lines.iter().any(|line| line == expected), "{expected}");
    }
}

#[test]
fn a_class_has_only_the_helpers_that_its_rule_needs() {
    let helpers = ["def eval(", "def gradient_at(", "def randn(", "class Matrices", "def eigenpairs("];
    for (name, expected) in [
        ("adam", &[][..]),
        ("schedule-free", &["def eval("]),
        ("sam", &["def gradient_at("]),
        ("sgld", &["def randn("]),
        ("muon", &["class Matrices"]),
        ("soap", &["class Matrices", "def eigenpairs("]),
    ] {
        let source = optimizer_class(&OptimizerSpec::parse(name).unwrap(), 100).unwrap();
        assert_eq!(
            helpers.into_iter().filter(|it| source.contains(it)).collect::<Vec<_>>(),
            expected,
            "{name}"
        );
        assert!(!source.contains('$'), "{name}");
    }
}

#[test]
fn a_method_written_in_rust_is_refused() {
    for builtin in &BUILTINS {
        let spec = OptimizerSpec::of(builtin).unwrap();
        let refusal = optimizer_class(&spec, 1).err().map_or(String::new(), |error| error.message);
        assert_eq!(refusal.contains("has no PyTorch export"), spec.rule_text().is_none(), "{spec}");
        assert_eq!(refusal.contains("torch.optim.LBFGS"), builtin.name == "lbfgs", "{spec}");
    }
}
