//! What a study must not claim, and must not leave unsaid.

use magrad::report::{self, Document};
use magrad::study::{Findings, Ruling};
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};

use super::studies::{plan, run};

const CIRCLE: &str = "problem=circle&steps=200&hidden=8&study.seeds=3";

fn with_rule(text: &str) -> String {
    format!("opt=custom&rule={}", utf8_percent_encode(text, NON_ALPHANUMERIC))
}

fn markdown(link: &str) -> String {
    Document::of(&run(link)).markdown("")
}

fn headline(link: &str) -> String {
    Document::of(&run(link)).headline().to_owned()
}

#[test]
fn the_fewest_steps_do_not_win_where_gradients_are_counted() {
    let link = "problem=circle&hidden=8&samples=100&steps=400&opt=adam:lr=0.3&opt=newton\
                &study.seeds=10&study.score=to-target&study.target=0.4";
    assert!(headline(link).contains("Newton takes the fewest steps to a test cost of 0.4: it beats"));
    let counted = headline(&format!("{link}&study.count=gradients"));
    assert!(counted.contains("takes fewer gradients") && counted.ends_with("no winner."), "{counted}");
}

#[test]
fn a_sweep_names_no_winner_between_a_method_and_its_rescaled_copy() {
    for problem in ["problem=beale", "problem=ravine", "problem=hills&hidden=8"] {
        for factor in [0.02, 5.0, 100.0] {
            let copy = with_rule(&format!("param lr = 0.1\nw = w - {factor} * lr * g"));
            let link = format!("{problem}&steps=200&opt=sgd&{copy}&study.kind=sweep&study.seeds=10");
            let Findings::Sweep(sweep) = run(&link).findings() else { panic!("a sweep") };
            let verdict = sweep.tuned.unwrap().verdict;
            assert_eq!(verdict.winner, None, "{problem} × {factor}: {}", verdict.sentence);
        }
    }
}

#[test]
fn a_heat_map_adds_no_column_that_is_more_work_than_was_planned() {
    let link = format!(
        "{CIRCLE}&opt=sgd:lr=1&study.kind=map&study.param=steps&study.grid=50,200&study.against=batch&study.rows=8,16"
    );
    let Findings::Map(map) = run(&link).findings() else { panic!("a heat map") };
    assert!(map.rows.iter().all(|row| row.sensitivity.at_edge));
    assert_eq!(map.columns().last().unwrap().value, 200.0);
}

#[test]
fn a_value_that_ties_with_the_others_is_not_called_the_best() {
    let idle = with_rule("param lr = 1\nparam k = 1\nw = w - lr * g + 0 * k");
    let map = markdown(&format!(
        "{CIRCLE}&{idle}&study.kind=map&study.param=k&study.against=batch&study.rows=8,16,32"
    ));
    assert_eq!(map.matches("ties with an edge of the grid").count(), 3, "{map}");
    assert!(map.contains("other cells tie with it"), "{map}");
    let over = headline(&format!("{CIRCLE}&{idle}&study.kind=over&study.over=k&study.rows=1,2,3"));
    assert!(over.contains("tied with 2 other values"), "{over}");
}

#[test]
fn a_racer_or_a_row_without_a_best_is_given_its_reason() {
    let over = format!("{CIRCLE}&opt=adam:lr=0.03&study.kind=over&study.rows=4,8");
    let blown = markdown(&format!("{over}&edit=1@100:lr=1000&study.score=early-stopped"));
    assert!(blown.contains("has no best hidden width: blew up or diverged"), "{blown}");
    assert!(
        headline(&format!("{over}&study.score=to-target&study.target=0.8")).ends_with("set a lower target.")
    );
    let map = markdown(&format!(
        "{CIRCLE}&opt=sgd&study.kind=map&study.grid=1,3&study.against=noise&study.rows=0,0.5\
         &study.score=to-target&study.target=0.5&study.refine=no"
    ));
    assert_eq!(map.matches("short of the target").count(), 1, "{map}");
}

#[test]
fn every_study_that_drops_a_mid_run_change_says_so() {
    let race = format!("{CIRCLE}&opt=adam&edit=1@5:lr=0.05&study.grid=0.01,0.1&study.rows=1,2");
    for (study, is_dropped) in
        [("sweep", true), ("map&study.against=batch", true), ("over&study.over=lr", true), ("over", false)]
    {
        let text = markdown(&format!("{race}&study.kind={study}"));
        assert_eq!(text.contains("leaves out"), is_dropped, "{study}");
    }
}

#[test]
fn an_accuracy_above_one_is_no_target() {
    let refusal = plan("study.score=accuracy&study.target=90").err().unwrap();
    assert!(refusal.message.contains("0.9 for 90%"), "{refusal}");
}

#[test]
fn a_rival_that_diverged_is_neither_noisier_nor_quicker() {
    let link = "study.kind=paper&study.steps=300&study.batch=8&study.seeds=10&study.tuning-seeds=1&study.adam-lr=1e30";
    let Findings::Paper(paper) = run(link).findings() else { panic!("the paper") };
    let noise = paper.claims.iter().find(|claim| claim.id == "late_noise").unwrap();
    assert_eq!(noise.parts[0].verdict, Ruling::Inconclusive);
    assert!(paper.methods[1].mean_seconds.ours.is_nan());
}

#[test]
fn a_parameter_does_not_take_the_name_of_another_column() {
    let rule = with_rule("param seed = 1\nw = w - seed * g");
    let csv = report::csv(&run(&format!("{CIRCLE}&{rule}&study.kind=over&study.over=seed&study.rows=1,2")));
    assert!(csv.starts_with("name,opt,role,seed,param.seed,score,"), "{csv}");
}
