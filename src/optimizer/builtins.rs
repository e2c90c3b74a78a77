//! The table of built-in methods. Their mathematics is in `rules/`.

use super::{Method, psgd};

/// A row: the name, the source, the explanation and, for a method written in Rust, its code.
macro_rules! builtin {
    ($name:literal, $source:expr, $explanation:literal) => {
        builtin!($name, $source, $explanation, None)
    };
    ($name:literal, $source:expr, $explanation:literal, $code:expr) => {
        Method {
            name: $name,
            explanation: $explanation,
            source: $source,
            rule: include_str!(concat!("rules/", $name, ".rule")),
            code: $code,
        }
    };
}

const PAPER: &str = "Zulkifli, Abd Rahmin and Leong, Menemui Matematik 45(2), 2023";
const READING: &str = "Another reading of Zulkifli, Abd Rahmin and Leong, 2023";

/// Every method that a link can name.
pub static BUILTINS: [Method; 18] = [
    builtin!(
        "sgd",
        "Robbins and Monro, A Stochastic Approximation Method, 1951",
        "Moves every weight against its gradient, by one fixed multiple. That multiple must suit the \
         steepest direction, so progress along flat ones is slow."
    ),
    builtin!(
        "momentum",
        "Polyak, Some Methods of Speeding Up the Convergence of Iteration Methods, 1964",
        "Adds each gradient to a velocity that fades slowly. Steady directions gather speed, while \
         zigzags cancel."
    ),
    builtin!(
        "nesterov",
        "Nesterov, 1983, in the form of Sutskever, Martens, Dahl and Hinton, 2013",
        "Momentum that in effect measures the gradient where the velocity is about to carry it. It \
         brakes sooner, and so overshoots less."
    ),
    builtin!(
        "adagrad",
        "Duchi, Hazan and Singer, Adaptive Subgradient Methods, 2011",
        "Divides each weight's step by the root of all its squared gradients so far. Weights with \
         small gradients get large steps, and every step size only ever shrinks."
    ),
    builtin!(
        "rmsprop",
        "Tieleman and Hinton, Neural Networks for Machine Learning, lecture 6.5, 2012",
        "Divides each weight's step by the typical size of its recent gradients. Steps stay about as \
         large as the step size, so it keeps moving but never quite settles."
    ),
    builtin!(
        "adam",
        "Kingma and Ba, Adam: A Method for Stochastic Optimization, 2014",
        "Divides a running mean of the gradient by the root of a running mean of its square. Both \
         means start at zero, so both are scaled up during the first steps."
    ),
    builtin!(
        "magrad",
        PAPER,
        "AdaGrad in which each weight's memory is replaced by its layer's mean before the new squared \
         gradient is added. The first step moves every weight by the whole step size, which causes an \
         early spike in the cost."
    ),
    builtin!(
        "magrad-global",
        READING,
        "MAGrad with one mean for the whole network. The layer with the largest gradients then slows \
         all the others."
    ),
    builtin!(
        "magrad-norm",
        READING,
        "MAGrad with the new squared gradient inside the mean. All the weights of a layer then share \
         one step size."
    ),
    builtin!(
        "magrad-history",
        READING,
        "MAGrad with the mean taken over a weight's earlier steps instead of over its layer. The \
         memory grows very slowly, so the steps stay large."
    ),
    builtin!(
        "magrad-momentum",
        READING,
        "MAGrad with the momentum that the paper's prose mentions and its algorithm leaves out. It \
         steps along a running mean of the gradient, which smooths the noise of the batches."
    ),
    builtin!(
        "adamw",
        "Loshchilov and Hutter, Decoupled Weight Decay Regularization, 2017",
        "Adam with weight decay applied to the weights instead of added to the gradient. Every weight \
         then shrinks at the same rate, whatever the size of its gradients."
    ),
    builtin!(
        "amsgrad",
        "Reddi, Kale and Kumar, On the Convergence of Adam and Beyond, 2018",
        "Adam that divides by the largest mean square it has seen. A rare large gradient is never \
         forgotten, which repairs cases where Adam fails to converge."
    ),
    builtin!(
        "nadam",
        "Dozat, Incorporating Nesterov Momentum into Adam, 2016",
        "Adam whose momentum looks one step ahead, as Nesterov's does. The momentum starts at half \
         of beta1 and rises towards it."
    ),
    builtin!(
        "adadelta",
        "Zeiler, ADADELTA: An Adaptive Learning Rate Method, 2012",
        "RMSProp that multiplies by the typical size of its own recent steps. It starts slowly, at a \
         pace set by eps, and finds its own scale."
    ),
    builtin!(
        "lion",
        "Chen and others, Symbolic Discovery of Optimization Algorithms, 2023",
        "Keeps only the sign of a blend of momentum and gradient. Every weight moves by the whole \
         step size each time, so it needs a smaller one than Adam."
    ),
    builtin!(
        "adagrad-norm",
        "Ward, Wu and Bottou, AdaGrad Stepsizes: Sharp Convergence over Nonconvex Landscapes, 2018",
        "AdaGrad with one sum of squared gradients for the whole network. It keeps the gradient's \
         direction, so it is SGD with a step size that shrinks by itself."
    ),
    builtin!(
        "psgd",
        "Li, Preconditioned Stochastic Gradient Descent, arXiv 1512.04202",
        "Learns each layer's curvature from how the gradient changes when the weights are nudged, and \
         reshapes the gradient to undo it. A step costs two gradients, and matrix work that grows \
         with the cube of the width.",
        Some(psgd::CODE)
    ),
];
