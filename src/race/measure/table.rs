//! The table of measures, which drives the chart's menu, the flag, the CSV and the JSON.

use std::borrow::Cow::Borrowed;

use super::{Measure, Pace, assigned, norms, ratio, sharpness, test_score};
use crate::network::{Layer, Task};

/// What a row has unless it says otherwise.
const PLAIN: Measure = Measure {
    name: Borrowed(""),
    title: Borrowed(""),
    summary: "",
    about: "",
    has_layers: false,
    is_share: false,
    bound: None,
    rule_name: None,
    pace: Pace::Often,
    is_usual: false,
    why_missing: |_, _, _| None,
    observer: |_, _| Box::pin(async { None }),
};

/// Every measure but the names of a rule. The first is the page's default.
pub static MEASURES: [Measure; 10] = [
    Measure {
        name: Borrowed("r"),
        title: Borrowed("r = cost / previous cost"),
        summary: "Below 1, the cost fell in that step.",
        about: "Below 1, the cost fell in that step. Batch noise lifts the mean above 1 even while the cost improves; the \
                geometric mean shows the trend. Strictly, d’Alembert’s ratio test is about the sum of the costs, not \
                the optimizer.",
        observer: |_, moment| Box::pin(ratio::observe(moment)),
        ..PLAIN
    },
    TEST_COST,
    Measure {
        name: Borrowed("accuracy"),
        title: Borrowed("test accuracy"),
        summary: "The share of test points that get the right class.",
        about: "Test points are never trained on. Saved numbers run from 0 to 1.",
        is_share: true,
        pace: Pace::WithTests,
        is_usual: true,
        why_missing: |_, problem, _| match problem.learning().filter(|it| it.task() != Task::Regression) {
            Some(learning) => (learning.test_len() == 0).then_some("there are no test points"),
            None => Some("this problem has no classes"),
        },
        observer: |_, moment| Box::pin(test_score::accuracy(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("lr"),
        title: Borrowed("step size"),
        summary: "lr, after any schedule and mid-run change.",
        about: "This is the rule’s lr. How far the weights really move is the update norm.",
        rule_name: Some(Borrowed("lr")),
        why_missing: |_, _, optimizer| {
            optimizer.has_line_search().then_some("a line search sets the step size")
        },
        observer: |_, moment| Box::pin(assigned::step_size(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("gradient_norm"),
        title: Borrowed("gradient norm"),
        summary: "The length of the gradient on the step’s batch.",
        about: "It is taken before any clipping or weight decay. Against depth, it shows whether gradients vanish.",
        has_layers: true,
        is_usual: true,
        observer: |_, moment| Box::pin(norms::gradient(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("weight_norm"),
        title: Borrowed("weight norm"),
        summary: "The length of all the weights, as one vector.",
        about: "Biases count too.",
        has_layers: true,
        observer: |_, moment| Box::pin(norms::weights(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("update_norm"),
        title: Borrowed("update norm"),
        summary: "How far one step moves the weights.",
        about: "It is the length of the change, whatever the optimizer did to get it.",
        has_layers: true,
        observer: |_, moment| Box::pin(norms::update(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("effective_step_size"),
        title: Borrowed("effective step size"),
        summary: "The update norm over the gradient norm.",
        about: "With this step size, plain SGD would have moved as far.",
        has_layers: true,
        is_usual: true,
        observer: |_, moment| Box::pin(norms::effective_step_size(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("sharpness"),
        title: Borrowed("sharpness"),
        summary: "The steepest upward curvature of the training cost.",
        about: "The largest eigenvalue of the Hessian, on up to 1,024 fixed training points. Above its bound, \
                SGD, momentum or Nesterov on a full batch overshoots more and more. Small batches \
                can be unstable below it.",
        bound: Some("stability_bound"),
        pace: Pace::WithTests,
        why_missing: |_, problem, _| {
            (Layer::weight_count(problem.layers()) > sharpness::MOST_WEIGHTS)
                .then_some("the network has over 20 million weights")
        },
        observer: |_, moment| Box::pin(sharpness::observe(moment)),
        ..PLAIN
    },
    Measure {
        name: Borrowed("stability_bound"),
        title: Borrowed("stability bound"),
        summary: "The sharpness above which steps overshoot.",
        about: "For SGD it is 2 / lr. It is exact on a quadratic cost with no batch noise.",
        why_missing: |_, _, optimizer| {
            (!optimizer.has_stability_bound()).then_some("only SGD, momentum and Nesterov have one")
        },
        observer: |_, moment| Box::pin(sharpness::bound(moment)),
        ..PLAIN
    },
];

/// While this is recorded, the history keeps each whole score as well, which makes the test curve.
pub(in crate::race) const TEST_COST: Measure = Measure {
    name: Borrowed("test_cost"),
    title: Borrowed("test cost"),
    summary: "The cost on points that are never trained on.",
    about: "It leaves out any penalty. On a landscape it is the height.",
    pace: Pace::WithTests,
    is_usual: true,
    why_missing: |_, problem, _| {
        problem.learning().filter(|it| it.test_len() == 0).map(|_| "there are no test points")
    },
    observer: |_, moment| Box::pin(test_score::cost(moment)),
    ..PLAIN
};

/// The test curve's first point, without the rest. The space keeps its name apart from any in a rule.
pub(in crate::race) const FIRST_TEST: Measure =
    Measure { name: Borrowed("first test"), pace: Pace::AtStart, ..TEST_COST };

/// The cost on fixed training points. With no test points, it tells the judge whether a racer has learnt anything.
pub(in crate::race) const FIXED_SAMPLE_COST: Measure = Measure {
    name: Borrowed("fixed sample cost"),
    why_missing: |_, _, _| None,
    observer: |_, moment| Box::pin(test_score::fixed_sample_cost(moment)),
    ..TEST_COST
};

/// What every name of a rule has in common.
pub(super) const ASSIGNED: Measure = Measure {
    summary: "What each racer’s rule works out under this name, step by step.",
    about: "The last value that the rule gives this name in a step. With a number for each weight, row or column, it \
            is their root mean square. With one for each layer, it is their mean.",
    has_layers: true,
    why_missing: |measure, _, optimizer| {
        let is_assigned = optimizer.assigned_names().any(|name| Some(name) == measure.rule_name.as_deref());
        (!is_assigned).then_some("the rule assigns no such name")
    },
    observer: |measure, moment| {
        Box::pin(assigned::observe(moment, measure.rule_name.as_deref().unwrap_or_default()))
    },
    ..PLAIN
};
