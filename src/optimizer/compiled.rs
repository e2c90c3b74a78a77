//! Compiles a rule for a network and for its parameters' values.

use super::rule::{Rule, Statement};
use crate::formula::{Compiler, Kept, LayerSize, Needs, Place, Program, Shape, Watched};
use crate::network::Layer;

/// The name under which an `output` line is kept as a state. No rule can write it.
const OUTPUT: &str = "the output";

/// Whether a program is for the parameters as they are, or a bound on its size whatever they become.
#[derive(Clone, Copy, PartialEq)]
pub enum Values {
    /// As they are.
    Current,
    /// Whatever they become.
    Any,
}

/// All that a program depends on.
pub(super) struct Source {
    /// With its schedule and clipping.
    pub rule: Rule,
    /// In the order of the rule's parameters. One that is missing may be anything.
    pub values: Vec<f64>,
}

pub(super) struct Compiled {
    pub program: Program,
    /// Which vector of the state holds the output.
    pub output: Option<usize>,
    /// The scalars that [`Compiler::assign`] watches.
    pub watches: Vec<usize>,
    /// If a weight is watched in a rule with matrices, a copy of each line's value that is not a number.
    pub copies: Vec<Option<Place>>,
}

pub(super) fn size_of(layer: &Layer) -> LayerSize {
    LayerSize { outputs: layer.outputs, columns: layer.inputs + 1, has_bias: layer.has_bias }
}

impl Source {
    pub fn sizes(&self, layers: &[Layer]) -> Vec<LayerSize> {
        // A rule that never looks at a layer runs faster on the network as one.
        if !self.rule.uses_layers() {
            return vec![LayerSize::flat(Layer::weight_count(layers))];
        }
        layers.iter().map(size_of).collect()
    }

    pub fn needs(&self, layers: &[Layer]) -> Needs {
        self.compile(None).program.needs(&self.sizes(layers))
    }

    pub fn compile(&self, watched: Option<Watched>) -> Compiled {
        let (compiler, output, copies) = self.translate(watched);
        let (program, watches) = compiler.finish("w");
        Compiled { program, output, watches, copies }
    }

    /// A program that also keeps the last value of one of the rule's names.
    pub fn compile_keeping(&self, name: &str) -> (Program, Kept) {
        let (mut compiler, ..) = self.translate(None);
        let kept = compiler.keep_value(name);
        (compiler.finish("w").0, kept)
    }

    /// Hands the compiler every line. Also gives [`Compiled::output`] and [`Compiled::copies`].
    fn translate(&self, watched: Option<Watched>) -> (Compiler, Option<usize>, Vec<Option<Place>>) {
        let wants_copies = watched.is_some() && self.rule.uses_matrices();
        let mut compiler = Compiler::new(&["w", "g"], watched);
        compiler.declare_clock("t");
        for (index, (name, ..)) in self.rule.params().enumerate() {
            compiler.declare_constant(name, self.values.get(index).copied());
        }
        for ((name, start), shape) in self.rule.states().zip(self.rule.state_shapes()) {
            compiler.declare_state(name, shape, start.fixed_value().unwrap_or(0.0));
        }
        let output = self.rule.has_output().then(|| {
            compiler.declare_state(OUTPUT, Shape::WEIGHTS, 0.0);
            compiler.vector_state(OUTPUT)
        });
        let mut copies = Vec::new();
        for statement in self.rule.statements() {
            match statement {
                Statement::State(name, start) if start.fixed_value().is_none() => compiler.start(name, start),
                Statement::Param(..) | Statement::State(..) => {}
                Statement::Assign(_, expr) | Statement::Output(expr) => {
                    let name = statement.name().unwrap_or(OUTPUT);
                    compiler.assign(name, expr);
                    copies.push(wants_copies.then(|| compiler.copy_of(name)).flatten());
                }
            }
        }
        (compiler, output.flatten(), copies)
    }
}
