//! Commands on the live race, with no page. They are written as the page sends them.

use rand::{Rng, SeedableRng};
use serde_json::{Value, json};

use super::command::View;
use super::draft::RacerId;
use super::progress::Progress;
use super::session::Lab;
use super::state::State;
use crate::experiment::{Entry, Link};
use crate::problem::Dataset;
use crate::race::{Confirmation, Outcome, Race, Recording};
use crate::{ErrorKind, Result};

const SMALL: &str = "steps=300&hidden=4&batch=8";

impl Lab {
    fn on(link: &str) -> Self {
        let mut lab = Self::default();
        lab.does(json!({ "open": { "link": link } }));
        lab
    }

    fn tries(&mut self, command: Value) -> Result<View> {
        self.run(serde_json::from_value(command).unwrap())
    }

    /// Runs a command, and then the frames that would follow it.
    fn does(&mut self, command: Value) -> View {
        let view = self.tries(command).unwrap();
        self.settle();
        view
    }

    fn settle(&mut self) {
        self.race.advance_to(self.playback.goal);
        self.race.request_scores();
        self.race.advance_to(self.playback.goal);
    }

    fn opts(&self) -> Vec<String> {
        self.race.experiment().racers.iter().map(|entry| entry.optimizer.to_string()).collect()
    }

    fn setting(&self, key: &str) -> String {
        self.race.experiment().get(key).unwrap()
    }

    fn outcomes_at_the_end(&mut self) -> Vec<Outcome> {
        self.does(json!({ "goTo": self.race.experiment().steps }));
        (0..self.race.racers().len()).map(|place| self.race.assess(place).outcome).collect()
    }

    fn paints(&mut self, class: u8, at: [f64; 2]) {
        self.does(json!({ "paint": { "press": { "class": class, "at": at } } }));
        self.does(json!({ "paint": "lift" }));
    }
}

#[test]
fn a_racer_keeps_its_colour_and_the_selection_when_another_goes() {
    let mut lab = Lab::on(SMALL);
    let look =
        |lab: &Lab| State::of(lab).racers.into_iter().map(|it| (it.label, it.colour, it.dash)).collect();
    let before: Vec<_> = look(&lab);
    lab.does(json!({ "select": 2 }));
    let left = lab.does(json!({ "remove": 0 })).left.unwrap();
    assert_eq!(look(&lab), before[1..]);
    assert_eq!(State::of(&lab).racers[lab.options.selected].label, "RMSProp");
    assert_eq!(look(&Lab::on(&State::of(&lab).link)), before[1..], "the link has the colours");
    assert_eq!(Progress::of(&Lab::on(&State::of(&lab).link)).selected, RacerId(2), "and the selection");

    let refusal = lab.tries(json!({ "setStepSize": { "racer": 0, "size": "5" } })).err().unwrap();
    assert_eq!(refusal.message, "that racer has been removed");
    lab.does(json!({ "open": { "link": left } }));
    assert_eq!((look(&lab), Progress::of(&lab).selected), (before, RacerId(2)));
    assert_eq!(lab.does(json!({ "remove": 2 })).progress.selected, RacerId(0));
}

#[test]
fn another_optimizer_keeps_the_racers_own_settings() {
    let mut lab = Lab::on(&format!("{SMALL}&opt=sgd:batch=3,activation=relu"));
    lab.does(json!({ "setOptimizer": { "racer": 0, "name": "rmsprop" } }));
    assert_eq!(
        lab.race.experiment().racers[0].optimizer.to_string(),
        "rmsprop:lr=0.01,batch=3,activation=relu"
    );
}

#[test]
fn a_zoom_outlasts_a_change_of_racer_and_not_one_of_race() {
    for (command, stays) in [
        (json!({ "setStepSize": { "racer": 0, "size": "0.5" } }), true),
        (json!({ "pickProblem": "spiral" }), false),
        (json!({ "newSeed": 0.5 }), false),
        (json!({ "set": { "steps": "50" } }), false),
    ] {
        let mut lab = Lab::on(&format!("{SMALL}&view.zoom=100,200"));
        lab.does(command.clone());
        assert_eq!(lab.options.timeline.zoom.is_some(), stays, "{command}");
    }
}

#[test]
fn a_list_of_colours_that_does_not_fit_the_racers_gives_way() {
    for colours in ["2", "2,2", "0,1", "13,1", "x", "3,2,1"] {
        let lab = Lab::on(&format!("opt=adam&opt=sgd&view.colours={colours}"));
        assert_eq!(lab.current.ids, [RacerId(0), RacerId(1)], "{colours}");
    }
}

#[test]
fn back_returns_to_the_step_at_which_an_edit_was_made() {
    let mut lab = Lab::on(&format!("{SMALL}&at=120"));
    lab.does(json!("play"));
    let left = lab.does(json!({ "newSeed": 0.5 })).left.unwrap();
    assert_eq!((lab.playback.goal, lab.setting("seed")), (0, "5001".into()));
    let mut back = Lab::on(&left);
    assert_eq!((back.playback.goal, back.setting("seed")), (120, "1".into()));
    assert!(serde_json::to_value(back.confirm_replay()).unwrap()["matches"] == true);
}

#[test]
fn the_step_size_box_shows_and_changes_the_value_in_force() {
    let mut lab = Lab::on(&format!("{SMALL}&opt=adam:lr=0.01&edit=1@200:lr=0.1&at=199"));
    let shown = |lab: &Lab| Progress::of(lab).racers.remove(0).step_size;
    assert_eq!(shown(&lab), "0.01");
    lab.does(json!({ "goTo": 200 }));
    assert_eq!(shown(&lab), "0.1");
    lab.does(json!({ "nudgeStepSize": { "racer": 0, "size": "0.5", "up": true } }));
    assert_eq!(shown(&lab), "1");
    assert_eq!(State::of(&lab).racers[0].details, "lr=0.01, then lr=1 after step 200");
}

#[test]
fn cards_and_the_sentence_are_the_judges() {
    let mut lab =
        Lab::on("steps=300&problem=circle&samples=100&hidden=8&opt=adam&opt=adam&opt=sgd:lr=1e6&at=300");
    let (progress, report) = (Progress::of(&lab), lab.race.report(false));
    assert!(progress.verdict.starts_with(&report.verdict.sentence), "{}", progress.verdict);
    assert_eq!(
        progress.racers[0].scores[0],
        ("early-stopped", format!("{:.3}", report.runs[0].score.unwrap()))
    );
    assert_eq!(progress.racers[2].trouble.as_deref(), Some("Blew up: try a smaller step size"));
    let twin = State::of(&lab).racers.remove(1);
    assert!(twin.label == "Adam #2" && twin.title == "Adam #2");

    lab.does(json!({ "setExtras": { "study.score": "accuracy" } }));
    let accuracy = format!("{:.1}%", 100.0 * report.runs[0].test_accuracy.unwrap());
    assert_eq!(Progress::of(&lab).racers[0].scores[0], ("accuracy", accuracy));
    lab.does(json!({ "pickProblem": "ravine" }));
    assert_eq!(Progress::of(&lab).racers[0].scores[0].0, "cost");
}

#[test]
fn a_card_has_the_goals_number_with_digits_enough_to_see_whether_it_is_met() {
    let race = format!("{SMALL}&opt=adam&at=300");
    let cost = Lab::on(&race).race.report(false).runs[0].test_cost.unwrap();
    let mut lab = Lab::on(&format!("{race}&class.goal=test_cost<{}", cost - 1e-5));
    let [(name, figure), (second, _)] = Progress::of(&lab).racers.remove(0).scores;
    assert_eq!((name, second), ("test cost", "accuracy"));
    assert!(figure.parse::<f64>().unwrap() > cost - 1e-5, "{figure} against {cost}");
    assert_eq!(lab.report(false).unwrap(), Lab::on(&race).report(false).unwrap());
    assert!(Progress::of(&lab).verdict.contains("test cost"));
}

#[test]
fn a_racer_that_diverged_has_its_own_step() {
    let lab = Lab::on(&format!("{SMALL}&activation=relu&opt=sgd:lr=1e12&opt=adam&at=300"));
    let steps: Vec<u64> = Progress::of(&lab).racers.iter().map(|racer| racer.step).collect();
    assert_eq!(steps, [lab.race.racers()[0].diverged_at().unwrap() - 1, 300]);
}

/// The names in the picker, without those that are folded away.
fn listed(lab: &Lab, place: Option<usize>, query: &str) -> Vec<&'static str> {
    let groups = lab.methods(place.map(|place| lab.current.ids[place]), query).unwrap();
    groups.iter().flat_map(|group| &group.methods).map(|method| method.name).collect()
}

#[test]
fn the_picker_has_every_method_once_and_finds_each_first_by_its_name() {
    let lab = Lab::on(&format!("{SMALL}&rule=%23 Adam: mine%0Aw=w-g"));
    let groups = lab.methods(None, " ").unwrap();
    let shown = groups.iter().flat_map(|group| &group.methods);
    let all: Vec<_> = shown.flat_map(|method| method.variants.iter().chain([method])).collect();
    for builtin in &crate::optimizer::BUILTINS {
        assert_eq!(all.iter().filter(|method| method.name == builtin.name).count(), 1, "{}", builtin.name);
        assert!(!builtin.summary().is_empty(), "{}", builtin.name);
        for query in [builtin.name, builtin.title(), &builtin.name.replace('-', " ").to_uppercase()] {
            assert_eq!(listed(&lab, Some(0), query)[0], builtin.name, "{query}");
        }
    }
    assert!(!listed(&lab, None, "").contains(&"magrad-norm"));
    assert_eq!(listed(&lab, None, "minima flat uphill"), ["sam"]);
    assert_eq!(listed(&lab, None, "Kingma"), ["adam", "adamax"]);
    assert_eq!(listed(&lab, Some(0), "edited"), ["custom"]);
    assert!(listed(&lab, None, "edited").is_empty());
}

#[test]
fn a_late_step_can_be_checked_by_hand() {
    let mut lab = Lab::on("steps=3000&hidden=4&batch=8&opt=sgd:lr=0.001&at=2999");
    let weight = lab.steepest_weight(RacerId(0)).unwrap();
    let line = lab.explain_step(RacerId(0), weight).unwrap().lines.pop().unwrap();
    let words = line.numbers.split(' ').map(|word| word.trim_matches(['(', ')']).parse::<f64>());
    let [w, lr, g] = words.flatten().collect::<Vec<_>>()[..] else { panic!("{}", line.numbers) };
    let moved = line.value.parse::<f64>().unwrap() - w;
    assert!((moved / (-lr * g) - 1.0).abs() < 0.02, "{} = {}", line.numbers, line.value);
}

#[test]
fn a_lessons_link_opens_at_its_question_except_on_a_revisit() {
    let link = format!("{SMALL}&at=300&study.kind=compare&view.tab=compare&class.lesson=fair-race:1");
    let mut lab = Lab::on(&link);
    assert_eq!((lab.playback.goal, lab.current.extras().len()), (0, 1));
    lab.does(json!({ "open": { "link": link, "revisit": true } }));
    assert_eq!((lab.playback.goal, lab.current.extras().len()), (300, 3));

    let lab = Lab::on(&format!("{SMALL}&study.score=accuracy&class.lesson=grokking:1"));
    assert_eq!(lab.race.judge().metric.name(), "accuracy", "a race keeps its score");
}

#[test]
fn opening_a_large_network_leaves_its_weights_to_the_frames() {
    let mut lab = Lab::default();
    for link in ["hidden=2048,2048&at=0", "hidden=2048,2048&seed=2&at=0"] {
        lab.tries(json!({ "open": { "link": link } })).unwrap();
        assert!(lab.confirm_replay().is_none() && lab.exact_link().is_none());
        assert!(!lab.race.racers().iter().any(|racer| racer.is_ready()));
    }
}

#[test]
fn going_through_the_list_of_optimizers_loses_nothing() {
    let mut lab =
        Lab::on(&format!("{SMALL}&opt=adam:lr=0.3,beta1=0.5&edit=1@9:lr=0.1&rule=param lr=0.1%0Aw=w-lr*g*2"));
    let before = lab.race.experiment().clone();
    for (racer, names) in [(0, ["adamw", "sgd", "adam"]), (1, ["magrad", "adam", "custom"])] {
        for name in names {
            assert!(listed(&lab, Some(racer), "").contains(&name));
            lab.does(json!({ "setOptimizer": { "racer": racer, "name": name } }));
        }
    }
    assert_eq!(*lab.race.experiment(), before);
}

#[test]
fn a_racer_that_joins_a_landscape_gets_a_step_size_that_suits_it() {
    let mut lab = Lab::on("opt=adam");
    lab.does(json!({ "pickProblem": "rosenbrock" }));
    lab.does(json!({ "addRacer": "sgd" }));
    lab.does(json!({ "setOptimizer": { "racer": 0, "name": "momentum" } }));
    assert_eq!(lab.outcomes_at_the_end(), [Outcome::Ok; 2]);
    assert_eq!(Lab::on("problem=rosenbrock&steps=500&opt=sgd").outcomes_at_the_end(), [Outcome::Diverged]);
}

#[test]
fn a_racers_own_batch_holds_for_its_whole_run_and_stays_behind_on_a_landscape() {
    let mut lab = Lab::on(&format!("{SMALL}&opt=sgd&opt=adam"));
    let tune = |value: &str, after: Option<u64>| json!({ "tune": { "racer": 0, "after": after, "values": [["batch", value]] } });
    lab.does(tune("1", None));
    assert!(State::of(&lab).invitation.concat().contains("their own batch"));
    assert!(lab.tries(tune("2", Some(5))).is_err_and(|error| error.message.contains("mid-run")));
    assert_eq!(lab.opts()[0], "sgd:lr=0.1,batch=1");
    lab.does(tune("", None));
    assert!(State::of(&lab).invitation.concat().contains("Only the optimizer differs"));

    lab.does(tune("1", None));
    lab.does(json!({ "pickProblem": "ravine" }));
    assert!(lab.race.experiment().own_keys().is_empty());
}

#[test]
fn editing_a_formula_changes_nothing_until_another_is_typed() {
    let mut lab = Lab::on("opt=sgd");
    lab.does(json!({ "pickProblem": "ravine" }));
    let ending = |lab: &mut Lab| (lab.outcomes_at_the_end(), lab.opts(), lab.race.racers()[0].fingerprint());
    let before = ending(&mut lab);
    lab.does(json!("editFormula"));
    assert_eq!((lab.setting("problem"), ending(&mut lab)), ("landscape".into(), before));
    lab.does(json!({ "set": { "formula": "1e4 * (x^2 + y^2)" } }));
    assert_eq!(lab.outcomes_at_the_end(), [Outcome::Ok]);
}

#[test]
fn a_problem_is_never_refused_for_the_last_ones_extra_inputs() {
    let dataset = Dataset {
        name: "t".into(),
        features: ["a", "b", "c"].map(Into::into).into(),
        label: "y".into(),
        classes: ["no", "yes"].map(Into::into).into(),
        x: (0..60).map(|cell| (cell * 7 % 11) as f32).collect(),
        y: (0..20).map(|row| (row % 2) as f32).collect(),
    };
    let mut lab = Lab::on(SMALL);
    lab.does(json!({ "useTable": { "dataset": dataset.to_bytes() } }));
    lab.does(json!({ "set": { "features": "x3^2; x1*x2" } }));
    let view = lab.does(json!({ "pickProblem": "moons" }));
    assert_eq!(lab.setting("features"), "x1*x2");
    assert!(view.note.unwrap().contains("x3^2"));
    lab.does(json!({ "open": { "link": view.left } }));
    assert_eq!(lab.table().unwrap().x, dataset.x, "Back finds a table that the link only names");
}

#[test]
fn a_painting_trains_only_its_own_classes_and_stays_cleared() {
    let mut lab = Lab::on(SMALL);
    lab.does(json!({ "paint": { "begin": "" } }));
    lab.paints(1, [0.2, 0.2]);
    lab.paints(3, [0.8, 0.8]);
    assert_eq!(lab.race.problem().learning().unwrap().class_names().len(), 2);

    let mut reopened = Lab::on(&State::of(&lab).link);
    reopened.does(json!({ "paint": { "begin": "" } }));
    reopened.does(json!({ "paint": "clear" }));
    assert_eq!((reopened.setting("problem"), reopened.setting("points")), ("zebra".into(), String::new()));
    reopened.does(json!({ "paint": "undo" }));
    assert_eq!(State::of(&reopened).link, State::of(&lab).link);
}

#[test]
fn no_part_of_a_link_is_passed_over_in_silence() {
    let mut lab = Lab::on("seed=9");
    for address in ["https://example.org/lab/", "magrad-lab.html"] {
        assert!(lab.tries(json!({ "open": { "link": address } })).is_err());
        assert_eq!(lab.setting("seed"), "9");
    }
    for (pair, reason) in [
        ("study.kind=swep", "`swep` is not one of"),
        ("view.tab=lesson", "`lesson` is not one of"),
        ("view.theme=black", "`black` is not one of"),
        ("view.scal=log", "Did you mean `view.scale`?"),
    ] {
        let note = lab.does(json!({ "open": { "link": format!("seed=4&{pair}") } })).note.unwrap();
        assert!(note.contains(reason) && lab.setting("seed") == "4", "{note}");
    }
}

#[test]
fn a_mistake_in_a_formula_has_its_kind_and_its_span() {
    let refusal =
        Lab::on("problem=landscape&formula=x").tries(json!({ "set": { "formula": "x + sqrtt(y)" } }));
    let error = refusal.err().unwrap();
    assert_eq!(
        (error.kind, error.span.map(|span| (span.column, span.length))),
        (ErrorKind::Mistake, Some((5, 5)))
    );
}

/// A command, and the racer that it names.
fn random_command(random: &mut impl Rng, earlier_links: &[String]) -> (Value, Option<u8>) {
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let racer = below(6) as u8;
    let number = ["0", "1", "3", "17", "0.02", "0.5", "1e9", "-1", "x", ""][below(10)];
    let name = ["adam", "sgd", "lion", "psgd", "custom"][below(5)];
    let (key, step) =
        (["seed", "batch", "hidden", "samples", "start"][below(5)], [0, 1, 9, 40, 300][below(5)]);
    let named = match below(18) {
        0 => json!({ "remove": racer }),
        1 => json!({ "setOptimizer": { "racer": racer, "name": name } }),
        2 => json!({ "setStepSize": { "racer": racer, "size": number } }),
        3 => json!({ "nudgeStepSize": { "racer": racer, "size": number, "up": below(2) == 0 } }),
        4 => {
            json!({ "tune": { "racer": racer, "values": [["lr", "0.2"], ["beta1", number]], "after": step } })
        }
        5 => json!({ "tune": { "racer": racer, "values": [["lr", number]], "after": step } }),
        6 => {
            json!({ "setRule": { "racer": racer, "text": format!("param lr = 0.1\nw = w - lr*g*{number}"), "asRival": below(2) == 0 } })
        }
        7 => json!({ "clearEdits": racer }),
        8 => json!({ "duplicate": racer }),
        9 => json!({ "select": racer }),
        10 => return (json!({ "addRacer": name }), Some(u8::MAX)),
        11 | 12 => return (json!({ "goTo": step }), Some(u8::MAX)),
        13 => return (json!("play"), Some(u8::MAX)),
        14 => return (json!({ "set": { key: number } }), Some(u8::MAX)),
        15 => return (json!({ "pickProblem": (["blobs", "saddle", "zebra"][below(3)]) }), None),
        _ => return (json!({ "open": { "link": earlier_links[below(earlier_links.len())] } }), None),
    };
    (named, Some(racer))
}

#[test]
fn random_commands_change_only_what_they_name_and_leave_a_link_that_replays() {
    for seed in 0..8 {
        let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut lab, mut links) = (Lab::on(SMALL), vec![SMALL.to_owned()]);
        let racers = |lab: &Lab| -> Vec<(RacerId, Entry)> {
            lab.current.ids.iter().copied().zip(lab.race.experiment().racers.clone()).collect()
        };
        for _ in 0..100 {
            let (command, named) = random_command(&mut random, &links);
            let (before, link_before) = (racers(&lab), lab.link());
            let Ok(view) = lab.tries(command.clone()) else {
                assert_eq!(lab.link(), link_before, "{command} was refused");
                continue;
            };
            links.extend(view.left);
            assert_eq!(lab.current.link.experiment, *lab.race.experiment());
            for other in before.iter().filter(|(id, _)| named.is_some_and(|named| id.0 != named)) {
                assert!(racers(&lab).contains(other), "{command} changed {other:?}");
            }
            for (shown, (_, entry)) in view.progress.racers.iter().zip(racers(&lab)) {
                assert_eq!(shown.step_size.parse().ok(), entry.optimizer_at(view.progress.step).get("lr"));
            }
            // The next command may come before the racers have caught up with this one.
            if random.next_u32() % 4 == 0 {
                lab.settle();
                let link = Link::parse(&lab.exact_link().unwrap()).unwrap();
                let (mut race, replay) =
                    (Race::new(link.experiment, Recording::Costs).unwrap(), link.replay.unwrap());
                race.advance_to(replay.step);
                assert_eq!(race.confirm(&replay), Confirmation::Matches, "after {command}");
            }
        }
    }
}

#[test]
fn a_problem_brings_its_network_and_takes_it_away_again() {
    let mut lab = Lab::on("");
    for problem in ["digits", "modular", "ravine", "mnist1d", "modular", "zebra"] {
        lab.does(json!({ "pickProblem": problem }));
        let mut direct = Lab::on("");
        direct.does(json!({ "pickProblem": problem }));
        assert_eq!(State::of(&lab).link, State::of(&direct).link);
    }
    assert_eq!(lab.current.link, Link::default());
}

#[test]
fn what_the_reader_chose_or_an_assignment_locks_outlasts_a_pick() {
    let mut lab = Lab::on("hidden=7&opt=sgd:lr=0.02&opt=magrad&class.lock=activation");
    lab.does(json!({ "pickProblem": "modular" }));
    assert_eq!(["hidden", "activation", "batch"].map(|key| lab.setting(key)), ["7", "tanh", "1000"]);
    assert_eq!(lab.opts(), ["sgd:lr=0.02", "magrad:lr=0.5"]);
}

#[test]
fn the_condition_number_reshapes_the_ravine_and_leaves_with_it() {
    let mut lab = Lab::on("");
    lab.does(json!({ "pickProblem": "ravine" }));
    lab.does(json!({ "set": { "condition": "5" } }));
    lab.does(json!("editFormula"));
    assert_eq!(lab.setting("formula"), "(x^2 + 5*y^2) / 20");
    lab.does(json!({ "pickProblem": "zebra" }));
    assert_eq!(lab.current.link, Link::default());
}

#[test]
fn a_close_up_follows_its_racers() {
    let mut lab = Lab::on(&format!("{SMALL}&view.weights=4,2&view.enlarged=2"));
    let keys = |lab: &Lab| {
        ["view.weights", "view.enlarged"].map(|key| lab.current.link.extra(key).unwrap_or("").to_owned())
    };
    lab.does(json!({ "remove": 0 }));
    assert_eq!(keys(&lab), ["3,1", "1"]);
    lab.does(json!({ "remove": 1 }));
    assert_eq!(keys(&lab), ["2", ""]);
    for wrong in
        ["view.weights=5", "view.weights=1,1", "view.weights=1,2,3", "view.enlarged=0", "view.enlarged=1,2"]
    {
        let view = lab.does(json!({ "open": { "link": format!("{SMALL}&{wrong}") } }));
        assert!(view.note.unwrap().contains("from 1 to 4"), "{wrong}");
        assert_eq!(keys(&lab), ["", ""]);
    }
}

#[test]
fn inside_a_step_says_what_is_held_evaluated_and_tested() {
    let rule = "param lr=0.1;param n=2;output=every(2*n,gradient_at(w));w-=lr*output;output w/2";
    let lines_after = |step: u64| {
        let mut lab = Lab::on(&format!("{SMALL}&rule={}&at={step}", rule.replace('/', "%2F")));
        lab.explain_step(lab.current.ids[0], 0).unwrap().lines
    };
    let (fresh, held) = (lines_after(4), lines_after(7));
    assert_eq!(
        fresh[0].remarks,
        [
            "gradient_at(w) is worked out at this step, and next at step 9.",
            "gradient_at(w) is a further evaluation, on this step’s batch."
        ]
    );
    assert_eq!(
        held[0].remarks,
        ["gradient_at(w) is held from an earlier step, and is next worked out at step 9."]
    );
    assert_eq!(held[0].value, fresh[0].value);
    assert_ne!(held[0].value, lines_after(8)[0].value);
    assert!(held[0].statement.starts_with("output = ") && held[1].remarks.is_empty());
    assert_eq!((&*held[2].statement, held[2].remarks.len()), ("output w / 2", 1));
}

#[test]
fn inside_a_step_draws_a_matrix_and_marks_the_weight() {
    let mut lab = Lab::on("hidden=2&rule=a=-4*identity(g@transpose(g));b=sum(a);w=a@is_bias%2B1");
    let lines = lab.explain_step(lab.current.ids[0], 5).unwrap().lines;
    let strengths =
        |line: usize| lines[line].matrix.as_ref().unwrap().rgba.chunks(4).map(|it| it[3]).collect::<Vec<_>>();
    assert_eq!(strengths(1), [255, 0, 0, 255]);
    assert!(lines[2].matrix.is_none());
    assert_eq!(strengths(3), [147, 147, 255, 147, 147, 255]);
    let matrix = lines[3].matrix.as_ref().unwrap();
    assert_eq!((matrix.mark, &*matrix.caption), ([2.5 / 3.0, 0.75], "2 × 3\n±3"));
}

#[test]
fn a_measure_is_filled_in_or_given_up_without_losing_the_step() {
    let mut lab = Lab::on(&format!("{SMALL}&opt=sgd&opt=adam&at=200"));
    let before = lab.exact_link();
    lab.tries(json!({ "setExtras": { "view.measure": "sharpness" } })).unwrap();
    assert_eq!(Progress::of(&lab).measuring.as_deref(), Some("sharpness"));
    lab.does(json!("cancel"));
    assert_eq!(lab.exact_link(), before);

    let state = lab.does(json!({ "setExtras": { "view.measure": "v" } })).state.unwrap();
    assert!(state.measure.caption.unwrap().starts_with("SGD is left out"));
    let view = lab.does(json!({ "remove": lab.current.ids[1] }));
    assert!(view.note.unwrap().contains("shows r") && view.state.unwrap().measure.name == "r");
    let refusal = lab.tries(json!({ "setExtras": { "view.measure": "v" } })).err().unwrap();
    assert!(refusal.message.contains("The measures are r, "));
}

#[test]
fn the_test_curve_is_taken_only_when_it_is_shown_and_is_then_whole() {
    let mut whole = Race::new(Link::parse(SMALL).unwrap().experiment, Recording::Everything).unwrap();
    whole.finish();
    for (key, value) in [("view.cost", "both"), ("view.target", "0.5"), ("view.measure", "test_cost")] {
        let mut lab = Lab::on(&format!("{SMALL}&at=300"));
        assert_eq!(lab.race.racers()[1].history().tests().len(), 1);
        assert_eq!(lab.race.verdict(), whole.verdict());
        lab.does(json!({ "setExtras": { key: value } }));
        assert_eq!(lab.race.racers()[1].history().tests(), whole.racers()[1].history().tests(), "{key}");
    }
}

#[test]
fn the_cards_scores_keep_near_the_step_in_play() {
    let mut lab = Lab::on(SMALL);
    lab.playback.playing = true;
    let mut tests = 0;
    for step in 1..300 {
        lab.race.advance_to(step);
        if lab.wants_scores(true) {
            tests += 1;
            lab.race.request_scores();
            lab.race.advance_to(step);
        }
        let lag = step - lab.race.racers()[0].latest_score().unwrap().step;
        assert!(lag <= (step / 16).min(3), "{lag} at step {step}");
    }
    assert!(tests < 120, "{tests}");
}

#[test]
fn the_target_card_gives_the_shared_batch_only_if_a_racer_uses_it() {
    let job = |racers: &str| json!(State::of(&Lab::on(&format!("{SMALL}&{racers}"))))["job"].to_string();
    assert!(job("opt=sgd:batch=1&opt=sgd").contains("8 fresh points, unless"));
    assert!(!job("opt=sgd:batch=1&opt=sgd:batch=32").contains("8 fresh points"));
}
