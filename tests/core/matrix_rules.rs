//! Random rules with matrices, held values and further evaluations, against a plain run in float64.

use std::collections::HashMap;

use magrad::formula::{Expr, Function, Given, Statistic};
use magrad::network::Layer;
use magrad::optimizer::{Objective, OptimizerSpec, Rule, Statement, Step};
use magrad::random::{Draws, Stream};

/// A single row or column stands for any number of equal ones.
#[derive(Clone)]
struct Matrix(Vec<Vec<f64>>);

impl Matrix {
    fn new([rows, columns]: [usize; 2], entry: impl Fn(usize, usize) -> f64) -> Self {
        Self((0..rows).map(|row| (0..columns).map(|column| entry(row, column)).collect()).collect())
    }

    fn size(&self) -> [usize; 2] {
        [self.0.len(), self.0[0].len()]
    }

    fn at(&self, row: usize, column: usize) -> f64 {
        self.0[row % self.size()[0]][column % self.size()[1]]
    }

    fn transposed(&self) -> Self {
        Self::new([self.size()[1], self.size()[0]], |row, column| self.at(column, row))
    }

    fn times(&self, other: &Self) -> Self {
        let entry = |row, column| (0..self.size()[1]).map(|k| self.at(row, k) * other.at(k, column)).sum();
        Self::new([self.size()[0], other.size()[1]], entry)
    }

    fn row_means(&self) -> Self {
        Self::new([self.size()[0], 1], |row, _| self.0[row].iter().sum::<f64>() / self.size()[1] as f64)
    }
}

/// One matrix for each layer.
type Value = Vec<Matrix>;

fn bowl(weights: &[f32], gradient: &mut [f32]) -> f64 {
    (0..).zip(weights).zip(gradient).for_each(|((at, w), slope)| *slope = w - libm::cosf(at as f32));
    weights.iter().map(|&w| f64::from(w * w)).sum::<f64>() / weights.len() as f64
}

struct PlainRun {
    layers: Vec<Layer>,
    t: u64,
    cost: f64,
    names: HashMap<String, Value>,
    /// By the address of the `every` node.
    held: HashMap<*const Expr, Value>,
}

impl PlainRun {
    fn numbers(&self, number: impl Fn(usize) -> f64) -> Value {
        (0..self.layers.len()).map(|layer| Matrix(vec![vec![number(layer)]])).collect()
    }

    fn matrices(&self, flat: &[f32]) -> Value {
        let matrix = |it: &Layer| {
            Matrix::new([it.outputs, it.inputs + 1], |row, column| {
                flat[it.start + row * (it.inputs + 1) + column].into()
            })
        };
        self.layers.iter().map(matrix).collect()
    }

    fn flat(&self, value: &Value) -> Vec<f32> {
        let whole =
            |(it, part): (&Layer, &Matrix)| Matrix::new([it.outputs, it.inputs + 1], |r, c| part.at(r, c)).0;
        self.layers.iter().zip(value).flat_map(whole).flatten().map(|entry| entry as f32).collect()
    }

    fn evaluate(&mut self, expr: &Expr) -> Value {
        let operands: Vec<Value> = expr.operands().iter().map(|operand| self.evaluate(operand)).collect();
        let each = |make: &dyn Fn(&[&Matrix]) -> Matrix| -> Value {
            (0..self.layers.len())
                .map(|layer| make(&operands.iter().map(|it| &it[layer]).collect::<Vec<_>>()))
                .collect()
        };
        match expr {
            Expr::Number(value) => self.numbers(|_| *value),
            Expr::Name(name) => self.names[name].clone(),
            Expr::Given(Given::Cost) => self.numbers(|_| self.cost),
            Expr::Given(Given::FanIn) => self.numbers(|layer| self.layers[layer].inputs as f64),
            Expr::Apply(op, _) => each(&|parts| {
                let size = [0, 1].map(|side| parts.iter().map(|part| part.size()[side]).max().unwrap());
                Matrix::new(size, |r, c| {
                    op.value([0, 1, 2].map(|k| parts.get(k).map_or(0.0, |part| part.at(r, c))))
                })
            }),
            Expr::Reduce(reduction, _) if reduction.statistic == Statistic::Mean => self.numbers(|layer| {
                let parts =
                    if reduction.whole_network { &operands[0][..] } else { &operands[0][layer..=layer] };
                let all: Vec<f64> = parts.iter().flat_map(|part| part.0.concat()).collect();
                all.iter().sum::<f64>() / all.len() as f64
            }),
            Expr::Call(Function::MatrixProduct, _) => each(&|parts| parts[0].times(parts[1])),
            Expr::Call(Function::Transpose, _) => each(&|parts| parts[0].transposed()),
            Expr::Call(Function::MeanRow, _) => each(&|parts| parts[0].row_means()),
            Expr::Call(Function::MeanCol, _) => each(&|parts| parts[0].transposed().row_means().transposed()),
            Expr::Call(Function::Identity, _) => {
                each(&|parts| Matrix::new(parts[0].size(), |r, c| f64::from(r == c)))
            }
            Expr::Call(Function::Every, _) => {
                if (self.t - 1).is_multiple_of(operands[0][0].at(0, 0) as u64) {
                    self.held.insert(expr, operands[1].clone());
                }
                self.held[&(expr as *const Expr)].clone()
            }
            Expr::Call(function @ (Function::GradientAt | Function::CostAt), _) => {
                let at = self.flat(&operands[0]);
                let mut gradient = at.clone();
                let cost = bowl(&at, &mut gradient);
                if *function == Function::CostAt { self.numbers(|_| cost) } else { self.matrices(&gradient) }
            }
            _ => unreachable!("the writer leaves out {expr}"),
        }
    }
}

/// Writes expressions of a given shape, whose sides are `1`, `o` (outputs) or `i` (inputs). Values stay near 1.
struct Writer {
    draws: Draws,
    drawn: u64,
    may_hold: bool,
    evaluations: usize,
    /// Each name and its shape.
    names: Vec<(String, [char; 2])>,
}

impl Writer {
    fn pick<T: Clone>(&mut self, choices: &[T]) -> T {
        self.drawn += 1;
        choices[(self.draws.at(self.drawn) % choices.len() as u64) as usize].clone()
    }

    fn leaf(&mut self, shape: [char; 2]) -> String {
        let named: Vec<String> =
            self.names.iter().filter(|it| it.1 == shape).map(|it| it.0.clone()).collect();
        match shape {
            _ if !named.is_empty() && self.pick(&[true, true, false]) => self.pick(&named),
            ['1', '1'] => self.pick(&["0.5", "lr", "cost", "(1 / fan_in)"]).into(),
            ['o', 'i'] => self.pick(&["w", "g", "(0 * g + 0.5)"]).into(),
            ['o', '1'] => "mean_row(g)".into(),
            ['1', 'i'] => "mean_col(w)".into(),
            ['o', 'o'] => "tanh(g @ transpose(w))".into(),
            ['i', 'i'] => "tanh(transpose(w) @ g)".into(),
            [rows, columns] => format!("transpose({})", self.leaf([columns, rows])),
        }
    }

    fn expr(&mut self, shape @ [rows, columns]: [char; 2], depth: usize) -> String {
        let Some(depth) = depth.checked_sub(1) else { return self.leaf(shape) };
        let (side, other) = (self.pick(&['o', 'i']), self.pick(&['o', 'i', '1']));
        let narrower = [self.pick(&[rows, '1']), self.pick(&[columns, '1'])];
        let is_number = shape == ['1'; 2];
        match self.pick(&[0, 1, 2, 3, 4, 5, 6, 7]) {
            0 => format!("({} - {}) / 2", self.expr(narrower, depth), self.expr(shape, depth)),
            1 => format!("({}) * ({})", self.expr(shape, depth), self.expr(narrower, depth)),
            2 => format!(
                "tanh(0.1 * ({}) @ ({}))",
                self.expr([rows, side], depth),
                self.expr([side, columns], depth)
            ),
            3 if is_number => {
                format!("{}({})", self.pick(&["mean", "mean_all"]), self.expr([side, other], depth))
            }
            3 => format!("transpose({})", self.expr([columns, rows], depth)),
            4 if columns == '1' => format!("mean_row({})", self.expr([rows, side], depth)),
            4 if rows == '1' => format!("mean_col({})", self.expr([side, columns], depth)),
            4 if rows == columns => format!("identity({})", self.expr(shape, depth)),
            5 if self.may_hold => {
                self.may_hold = false;
                let held = format!("every({}, {})", self.pick(&[1, 2, 3]), self.expr(shape, depth));
                self.may_hold = true;
                held
            }
            6 if self.evaluations < 8 && (is_number || shape == ['o', 'i']) => {
                self.evaluations += 1;
                let at = self.expr(['o', columns.min('i')], depth);
                format!("{}({at})", if is_number { "cost_at" } else { "gradient_at" })
            }
            _ => format!("max({}, {})", self.expr(shape, depth), self.expr(narrower, depth)),
        }
    }

    fn rule(seed: u64) -> String {
        let draws = Draws::new(seed, Stream::Optimizer);
        let mut writer = Self { draws, drawn: 0, may_hold: false, evaluations: 0, names: Vec::new() };
        let mut text = "param lr = 0.5\n".to_owned();
        let shape = |writer: &mut Self| [0; 2].map(|_| writer.pick(&['o', 'i', '1']));
        for name in ["a", "b"] {
            let shape = shape(&mut writer);
            text += &format!("state {name} = tanh(t) * ({})\n", writer.expr(shape, 1));
            writer.names.push((name.into(), shape));
        }
        writer.may_hold = true;
        for _ in 0..5 {
            let name = writer.pick(&["a", "b", "c", "d"]);
            let state = writer.names[..2].iter().find(|it| it.0 == name).map(|it| it.1);
            let shape = state.unwrap_or_else(|| shape(&mut writer));
            text += &format!("{name} = {}\n", writer.expr(shape, 3));
            if state.is_none() {
                writer.names.retain(|it| it.0 != name);
                writer.names.push((name.into(), shape));
            }
        }
        text + &format!("w = lr * ({})\noutput {}", writer.expr(['o', 'i'], 3), writer.expr(['o', '1'], 2))
    }
}

#[test]
fn compiled_rules_match_a_plain_run() {
    for seed in 0..400 {
        // Some layers span several blocks. No side is 1, which the plain run would take for a number.
        let layers = Layer::stack(if seed % 16 == 0 { &[2, 35, 33, 2] } else { &[2, 5, 3] });
        let text = Writer::rule(seed);
        let rule = Rule::parse(&text).unwrap_or_else(|mistake| panic!("{mistake:?} in\n{text}"));
        assert_eq!(Rule::parse(&rule.to_string()).unwrap(), rule);
        let mut optimizer = OptimizerSpec::from_rule(&text).unwrap().build(&layers, 0, 4);
        let (count, last) = (Layer::weight_count(&layers), layers.len() - 1);
        let mut plain = PlainRun { layers, t: 0, cost: 0.0, names: HashMap::new(), held: HashMap::new() };
        for t in 1..=4 {
            let weights: Vec<f32> =
                (0..count).map(|at| libm::sinf((at * at) as f32 + t as f32) / 2.0).collect();
            let (mut gradient, mut next) = (weights.clone(), weights.clone());
            (plain.t, plain.cost) = (t, bowl(&weights, &mut gradient));
            let given = [
                plain.matrices(&weights),
                plain.matrices(&gradient),
                plain.numbers(|_| t as f64),
                plain.numbers(|_| 0.5),
            ];
            plain.names.extend(["w", "g", "t", "lr"].map(String::from).into_iter().zip(given));
            let mut lines = Vec::new();
            for statement in rule.statements().filter(|it| t == 1 || !matches!(it, Statement::State(..))) {
                let Some(value) = statement.expr().map(|expr| plain.evaluate(expr)) else { continue };
                // The weight that is explained is the last, so its entry is the last of any shape.
                lines.extend(
                    value[last].0.concat().pop().filter(|_| !matches!(statement, Statement::State(..))),
                );
                plain.names.insert(statement.name().unwrap_or("output").into(), value);
            }

            let step = Step { t, weights: &weights, cost: plain.cost, gradient: &gradient };
            let explained = optimizer.explain(&step, &mut Objective::of(&mut bowl), count - 1);
            optimizer.update_on(&step, bowl, &mut next).unwrap();
            assert_eq!(explained.len(), lines.len());
            let found = explained.iter().map(|line| line.value as f32).chain(next);
            let found = found.chain(optimizer.output().unwrap().to_vec());
            let expected = lines.iter().map(|&value| value as f32);
            let expected =
                expected.chain(["w", "output"].into_iter().flat_map(|name| plain.flat(&plain.names[name])));
            for (found, expected) in found.zip(expected) {
                assert!(
                    (found - expected).abs() < 1e-4 * (1.0 + expected.abs()),
                    "{found}, not {expected}, at step {t} of\n{text}"
                );
            }
        }
    }
}
