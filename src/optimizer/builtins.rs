//! The table of built-in methods. Their mathematics is in `rules/`.

use super::method::{Group, Method};
use super::{psgd, search};

/// A row: the name, the group, the source and the explanation, then any of `variant_of` and `code`.
macro_rules! builtin {
    ($name:literal, $group:ident, $source:expr, $explanation:literal $(, $field:ident = $value:expr)*) => {
        Method {
            $($field: Some($value),)*
            ..Method {
                name: $name,
                group: Group::$group,
                variant_of: None,
                explanation: $explanation,
                source: $source,
                rule: include_str!(concat!("rules/", $name, ".rule")),
                code: None,
            }
        }
    };
}

const PAPER: &str = "Zulkifli, Abd Rahmin and Leong, Menemui Matematik 45(2), 2023";
const READING: &str = "Another reading of Zulkifli, Abd Rahmin and Leong, 2023";

/// Every method that a link can name.
pub static BUILTINS: [Method; 39] = [
    builtin!(
        "sgd",
        Gradient,
        "Robbins and Monro, A Stochastic Approximation Method, 1951",
        "Moves every weight against its gradient, by one fixed multiple. That multiple must suit the \
         steepest direction, so progress along flat ones is slow."
    ),
    builtin!(
        "momentum",
        Gradient,
        "Polyak, Some Methods of Speeding Up the Convergence of Iteration Methods, 1964",
        "Adds each gradient to a velocity that fades slowly. Steady directions gather speed, while \
         zigzags cancel."
    ),
    builtin!(
        "nesterov",
        Gradient,
        "Nesterov, 1983, in the form of Sutskever, Martens, Dahl and Hinton, 2013",
        "Momentum that in effect measures the gradient where the velocity is about to carry it. It \
         brakes sooner, and so overshoots less."
    ),
    builtin!(
        "adagrad",
        Adaptive,
        "Duchi, Hazan and Singer, Adaptive Subgradient Methods, 2011",
        "Divides each weight's step by the root of all its squared gradients so far. Weights with \
         small gradients get large steps, and every step size only ever shrinks."
    ),
    builtin!(
        "rmsprop",
        Adaptive,
        "Tieleman and Hinton, Neural Networks for Machine Learning, lecture 6.5, 2012",
        "Divides each weight's step by the typical size of its recent gradients. Steps stay about as \
         large as the step size, so it keeps moving but never quite settles."
    ),
    builtin!(
        "adam",
        Adam,
        "Kingma and Ba, Adam: A Method for Stochastic Optimization, 2014",
        "Divides a running mean of the gradient by the root of a running mean of its square. Both \
         means start at zero, so both are scaled up during the first steps."
    ),
    builtin!(
        "magrad",
        Adaptive,
        PAPER,
        "AdaGrad in which each weight's memory is replaced by its layer's mean before the new squared \
         gradient is added. The first step moves every weight by the whole step size, which causes an \
         early spike in the cost."
    ),
    builtin!(
        "magrad-global",
        Adaptive,
        READING,
        "MAGrad with one mean for the whole network. The layer with the largest gradients then slows \
         all the others.",
        variant_of = "magrad"
    ),
    builtin!(
        "magrad-norm",
        Adaptive,
        READING,
        "MAGrad with the new squared gradient inside the mean. All the weights of a layer then share \
         one step size.",
        variant_of = "magrad"
    ),
    builtin!(
        "magrad-history",
        Adaptive,
        READING,
        "MAGrad with the mean taken over a weight's earlier steps instead of over its layer. The \
         memory grows very slowly, so the steps stay large.",
        variant_of = "magrad"
    ),
    builtin!(
        "magrad-momentum",
        Adaptive,
        READING,
        "MAGrad with the momentum that the paper's prose mentions and its algorithm leaves out. It \
         steps along a running mean of the gradient, which smooths the noise of the batches.",
        variant_of = "magrad"
    ),
    builtin!(
        "adamw",
        Adam,
        "Loshchilov and Hutter, Decoupled Weight Decay Regularization, 2017",
        "Adam with weight decay applied to the weights instead of added to the gradient. Every weight \
         then shrinks at the same rate, whatever the size of its gradients."
    ),
    builtin!(
        "amsgrad",
        Adam,
        "Reddi, Kale and Kumar, On the Convergence of Adam and Beyond, 2018",
        "Adam that divides by the largest mean square it has seen. A rare large gradient is never \
         forgotten, which repairs cases where Adam fails to converge."
    ),
    builtin!(
        "nadam",
        Adam,
        "Dozat, Incorporating Nesterov Momentum into Adam, 2016",
        "Adam whose momentum looks one step ahead, as Nesterov's does. The momentum starts at half \
         of beta1 and rises towards it."
    ),
    builtin!(
        "adadelta",
        Adaptive,
        "Zeiler, ADADELTA: An Adaptive Learning Rate Method, 2012",
        "RMSProp that multiplies by the typical size of its own recent steps. It starts slowly, at a \
         pace set by eps, and finds its own scale."
    ),
    builtin!(
        "lion",
        Sign,
        "Chen and others, Symbolic Discovery of Optimization Algorithms, 2023",
        "Keeps only the sign of a blend of momentum and gradient. Every weight moves by the whole \
         step size each time, so it needs a smaller one than Adam."
    ),
    builtin!(
        "adagrad-norm",
        Adaptive,
        "Ward, Wu and Bottou, AdaGrad Stepsizes: Sharp Convergence over Nonconvex Landscapes, 2018",
        "AdaGrad with one sum of squared gradients for the whole network. It keeps the gradient's \
         direction, so it is SGD with a step size that shrinks by itself."
    ),
    builtin!(
        "psgd",
        Curvature,
        "Li, Preconditioned Stochastic Gradient Descent, arXiv 1512.04202",
        "Learns each layer's curvature from how the gradient changes when the weights are nudged, and \
         reshapes the gradient to undo it. A step costs two gradients, and matrix work that grows \
         with the cube of the width.",
        code = psgd::CODE
    ),
    builtin!(
        "muon",
        Matrix,
        "Jordan and others, Muon, in modded-nanogpt, 2024",
        "Replaces each layer's momentum with a nearly orthogonal matrix, so that rare directions move as \
         far as common ones. The biases are no matrix, and follow Adam."
    ),
    builtin!(
        "soap",
        Matrix,
        "Vyas and others, SOAP: Improving and Stabilizing Shampoo using Adam, 2024",
        "Turns each layer's gradient to the axes along which its rows and columns vary independently, \
         runs Adam there, and turns the step back. The axes are costly, so they are held for several \
         steps."
    ),
    builtin!(
        "shampoo",
        Matrix,
        "Gupta, Koren and Singer, Shampoo: Preconditioned Stochastic Tensor Optimization, 2018",
        "Sums how the gradient's rows, and its columns, have varied together, and divides by the fourth \
         root of each sum. That is close to AdaGrad with a full matrix, in far less memory."
    ),
    builtin!(
        "schedule-free",
        Averaging,
        "Defazio and others, The Road Less Scheduled, 2024",
        "Takes large steps to the end, and is tested on their average, which settles as if the step size \
         fell. Gradients are taken between the average and the latest point, so its batch cost says \
         little."
    ),
    builtin!(
        "prodigy",
        OwnStepSize,
        "Mishchenko and Defazio, Prodigy: An Expeditiously Adaptive Parameter-Free Learner, 2023",
        "Adam with a step size that follows an estimate of the distance from the start to the minimum. \
         The estimate starts tiny and only grows, so lr can usually stay at 1."
    ),
    builtin!(
        "ademamix",
        Adam,
        "Pagliardini, Ablin and Grangier, The AdEMAMix Optimizer: Better, Faster, Older, 2024",
        "Adds to Adam's momentum a second one that remembers thousands of steps. The fast one follows the \
         nearby slope, and the slow one the long trend."
    ),
    builtin!(
        "cautious-adamw",
        Adam,
        "Liang and others, Cautious Optimizers: Improving Training with One Line of Code, 2024",
        "AdamW that leaves a weight where it is when its momentum and this batch's gradient disagree. The \
         other weights of the layer move further to make up for it."
    ),
    builtin!(
        "radam",
        Adam,
        "Liu and others, On the Variance of the Adaptive Learning Rate and Beyond, 2020",
        "Adam's mean square is unreliable while it rests on few gradients. RAdam starts as plain momentum \
         and brings the division in gradually, which acts as a warm-up."
    ),
    builtin!(
        "adabelief",
        Adam,
        "Zhuang and others, AdaBelief Optimizer, 2020",
        "Adam that divides by how far the gradient strays from its running mean, instead of by its size. \
         A steady gradient then gives large steps, even if it is steep."
    ),
    builtin!(
        "adamax",
        Adam,
        "Kingma and Ba, Adam: A Method for Stochastic Optimization, 2014",
        "Adam that divides by the largest recent gradient, which fades slowly, instead of by a root mean \
         square. It needs no root, and only one correction for the first steps."
    ),
    builtin!(
        "lamb",
        Adam,
        "You and others, Large Batch Optimization for Deep Learning: Training BERT in 76 Minutes, 2020",
        "Takes Adam's direction, and scales it so that each layer moves by a fixed share of its own \
         length. It was made for very large batches."
    ),
    builtin!(
        "adafactor",
        Adaptive,
        "Shazeer and Stern, Adafactor: Adaptive Learning Rates with Sublinear Memory Cost, 2018",
        "Keeps a mean square for each row and each column of a layer, and multiplies them in place of one \
         for each weight. Steps are in proportion to the size of the layer's weights."
    ),
    builtin!(
        "rprop",
        Sign,
        "Riedmiller and Braun, A Direct Adaptive Method for Faster Backpropagation Learning, 1993",
        "Gives each weight a step that grows while its gradient keeps its sign, and shrinks when it \
         flips. It was made for full batches: noise flips signs, and the steps dwindle."
    ),
    builtin!(
        "sam",
        Averaging,
        "Foret and others, Sharpness-Aware Minimization for Efficiently Improving Generalization, 2021",
        "Looks a short way uphill, and steps with the gradient that it finds there. That steers it \
         towards flat minima, for two gradients a step."
    ),
    builtin!(
        "lookahead",
        Averaging,
        "Zhang and others, Lookahead Optimizer: k Steps Forward, 1 Step Back, 2019",
        "Lets Adam take a few steps, moves slow weights part of the way after it, and starts Adam again \
         from there. The slow weights are steadier, and are the ones tested."
    ),
    builtin!(
        "polyak",
        OwnStepSize,
        "Loizou and others, Stochastic Polyak Step-size for SGD, 2021",
        "SGD that steps as far as would bring this batch's cost down to its least, if the slope were \
         straight. It needs that least cost, and lr is only a cap."
    ),
    builtin!(
        "sgld",
        Averaging,
        "Welling and Teh, Bayesian Learning via Stochastic Gradient Langevin Dynamics, 2011",
        "SGD with fresh noise on every weight. It never settles, but wanders among the weights of low \
         cost, more widely at a higher temperature."
    ),
    builtin!(
        "barzilai-borwein",
        OwnStepSize,
        "Barzilai and Borwein, Two-Point Step Size Gradient Methods, 1988",
        "Measures the curvature along its last step from the change in the gradient, and takes its \
         inverse as the step size. The cost may rise on the way, and a step takes two gradients."
    ),
    builtin!(
        "line-search",
        OwnStepSize,
        "Armijo, Minimization of Functions Having Lipschitz Continuous First Partial Derivatives, 1966",
        "Tries a step against the gradient, and shrinks it until this batch's cost falls by enough. It \
         needs no tuning to be stable, but zigzags across a ravine as SGD does.",
        code = search::LINE_SEARCH
    ),
    builtin!(
        "lbfgs",
        Curvature,
        "Liu and Nocedal, On the Limited Memory BFGS Method for Large Scale Optimization, 1989",
        "Estimates Newton's direction from how the gradient changed over its last few steps, and \
         searches along it. It is at its best on a full batch, where what it measures stays true.",
        code = search::LBFGS
    ),
    builtin!(
        "newton",
        Curvature,
        "Newton's method, by conjugate gradients as in Martens, Deep Learning via Hessian-free Optimization, 2010",
        "Fits a bowl to the cost's slope and curvature, and steps to its bottom, or part of the way if \
         the cost does not fall. It takes few steps, but each one costs many gradients.",
        code = search::NEWTON
    ),
];
