//! Advice on a name that is not known. Following a wrong hint would give a rule that runs and does something else,
//! so a name is offered only where it can hardly mean anything different.

use super::syntax::{Expr, Given};

/// Functions of other languages: their names, one of ours that the advice needs, and the advice.
const OTHER_FUNCTIONS: &[(&[&str], &str, &str)] = &[
    (&["sqr", "square"], "sqrt", "For a square write `x^2`, and for a root `sqrt(x)`."),
    (&["rsqrt"], "sqrt", "Write `1 / sqrt(x)`."),
    (&["cbrt"], "sqrt", "Write `sign(x) * abs(x)^(1/3)`."),
    (&["log2", "log10"], "log", "For base b, write `log(x) / log(b)`."),
    (&["sinh", "cosh"], "exp", "Write it with `exp`."),
    (&["atan", "arctan"], "atan2", "Write `atan2(x, 1)`."),
    (&["clip"], "clamp", "Write `clamp(x, low, high)`."),
    (&["relu"], "max", "Write `max(x, 0)`."),
    (&["f", "J", "loss"], "cost_at", "The cost at the weights x is `cost_at(x)`."),
    (&["grad", "gradient"], "gradient_at", "The gradient at the weights x is `gradient_at(x)`."),
    (&["rand", "random", "normal", "randn_like"], "randn", "There is only standard normal noise: `randn()`."),
    (&["matmul", "mm"], "transpose", "For a matrix product write `a @ b`."),
    (&["inv", "inverse"], "matrix_power", "The inverse of a symmetric matrix is `matrix_power(a, -1)`."),
    (&["sqrtm"], "matrix_power", "The root of a symmetric matrix is `matrix_power(a, 1/2)`."),
    (&["eye"], "identity", "The identity with the shape of a square matrix a is `identity(a)`."),
];

/// Functions that are one letter from one of ours, and mean something else.
const FALSE_FRIENDS: [&str; 13] =
    ["asin", "acos", "atanh", "cot", "sinc", "expm", "logm", "sind", "cosd", "tand", "med", "mode", "cov"];

/// " Did you mean `x`?" if `typed` is a slip of the keys for a known name, else nothing.
pub fn slip<'a>(typed: &str, known: impl IntoIterator<Item = &'a str>) -> String {
    crate::suggestion(typed, known.into_iter().filter(|name| may_be_slip(typed, name)))
}

/// In mathematics a letter or a digit makes another symbol: `xy` is not `x`, `beta2` is not `beta1`, and `v_hat` is
/// not `m_hat`. So only a word of three letters or more can be misspelt.
fn may_be_slip(typed: &str, name: &str) -> bool {
    let digits = |name: &str| name.replace(|c: char| !c.is_ascii_digit(), "");
    let is_misspelt = |(a, b): (&str, &str)| {
        let letters = a.len().min(b.len());
        a == b
            || (letters >= 3
                && strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase()) <= (letters + 1) / 4)
    };
    let (typed_words, words) = (typed.split('_'), name.split('_'));
    let has_same_words =
        typed_words.clone().count() == words.clone().count() && typed_words.zip(words).all(is_misspelt);
    let joined = |name: &str| name.replace('_', "").to_lowercase();
    digits(typed) == digits(name) && (has_same_words || (name.len() > 1 && joined(typed) == joined(name)))
}

/// For a formula, whose few variables are all known.
pub(super) fn not_a_variable(typed: &str, variables: &[&str]) -> String {
    let product = variables.iter().find_map(|first| {
        let second = typed.strip_prefix(first).filter(|rest| variables.contains(rest))?;
        Some(format!(" To multiply, write `{first} * {second}`."))
    });
    let hint = product.unwrap_or_else(|| slip(typed, variables.iter().copied()));
    format!("{hint} The variables are {}.", variables.join(", "))
}

/// `value` is what the name stands for, if it is known.
pub(super) fn not_a_function(name: &str, value: Option<&Expr>, known: &[&str]) -> String {
    let other = OTHER_FUNCTIONS.iter().find(|(names, ours, _)| names.contains(&name) && known.contains(ours));
    let near = if FALSE_FRIENDS.contains(&name) { String::new() } else { slip(name, known.iter().copied()) };
    match (value, other) {
        (Some(Expr::Given(Given::Cost)), _) => {
            "`cost` is a number. The cost at other weights x is `cost_at(x)`.".into()
        }
        (Some(_), _) if name == "g" && known.contains(&"gradient_at") => {
            "`g` is not a function. The gradient at other weights x is `gradient_at(x)`; to multiply, write `g * (...)`."
                .into()
        }
        (Some(_), _) => format!("`{name}` is not a function. To multiply, write `{name} * (...)`."),
        (_, Some((.., advice))) => format!("Unknown function `{name}`. {advice}"),
        _ if near.is_empty() => format!("Unknown function `{name}`. The functions are {}.", known.join(", ")),
        _ => format!("Unknown function `{name}`.{near}"),
    }
}
