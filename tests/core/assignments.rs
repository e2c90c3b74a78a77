//! Assignments, and hand-ins as they really arrive.

use std::fs;

use magrad::classroom::{Assignment, Goal, MAX_HAND_INS, Marking, START_KEY, Status, student_name};
use magrad::experiment::Link;
use magrad::export::experiment_file::ExperimentFile;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::command::magrad_in;
use crate::saving::noisy_csv;

/// On the ravine, SGD's cost after n steps is 0.8 (1 - lr/10)^2n + 5 (1 - 10 lr)^2n.
const RAVINE: &str = "problem=ravine&steps=100";
const SITE: &str = "https://example.org/lab/index.html";

fn assignment(link: &str) -> Assignment {
    Assignment::from_link(&Link::parse(link).unwrap()).unwrap()
}

fn ravine_task() -> String {
    format!("{RAVINE}&opt=sgd&class.goal=last_cost<0.05&class.lock=optimizer")
}

/// The address that the page would copy.
fn address(link: &str) -> String {
    format!("{SITE}#{}", Link::parse(link).unwrap().to_fragment())
}

fn sgd(lr: f64, more: &str) -> String {
    address(&format!("{RAVINE}&opt=sgd:lr={lr}{more}"))
}

fn marked(task: &str, hand_ins: &str) -> Marking {
    let mut marking = Marking::new(assignment(task), hand_ins).unwrap();
    for job in 0..marking.jobs().len() {
        marking.record(job, marking.assignment().replay(&marking.jobs()[job]));
    }
    marking
}

fn outcomes(marking: &Marking) -> Vec<(&str, Status)> {
    marking.rows().iter().map(|row| (row.name.as_str(), row.status)).collect()
}

fn wrapped(text: &str, width: usize, line_break: &str) -> String {
    let lines: Vec<_> = text.as_bytes().chunks(width).map(|line| str::from_utf8(line).unwrap()).collect();
    lines.join(line_break)
}

#[test]
fn hand_ins_are_scored_by_replay_and_a_bad_one_stops_no_other() {
    let good = sgd(0.19, "");
    let hand_ins = [
        format!("Ada {good}"),
        format!("Bo: {}", sgd(0.1, "&at=100&fp=0123456789ab&class.goal=last_cost<9")),
        format!("Cy, {}", &good[..good.len() - 9]),
        format!("Di {SITE}#v=1"),
        format!("Ed\t{}", address("problem=ravine&steps=5000&opt=sgd&class.lock=lr")),
        format!("Flo {}", sgd(100.0, "")),
        format!("Gus {SITE}#opt=adma"),
        format!("Hal {SITE}#{RAVINE}&opt=sgd:lr=0.1…"),
        format!("Ivy {}", address("steps=10000000&hidden=500,500&opt=sgd")),
        format!("Jo {good}"),
    ];
    let marking = marked(&ravine_task(), &hand_ins.join("\n"));
    use Status::*;
    let statuses: Vec<_> = marking.rows().iter().map(|row| row.status).collect();
    assert_eq!(
        statuses,
        [Met, Missed, NotRun, NotRun, OutsideRules, Missed, NotRun, NotRun, OutsideRules, Met]
    );
    let expected = [
        "",
        "another assignment, with the goal last cost under 9",
        "cut short",
        "cut short",
        "steps is 5000, not 100",
        "diverged",
        "adma",
        "cut short",
        "not replayed",
        "as line 1",
    ];
    for (row, note) in marking.rows().iter().zip(expected) {
        assert!(row.notes.join(";").contains(note), "{row:?}");
    }
    let closed_form = 0.8 * libm::pow(0.981, 198.0) + 5.0 * libm::pow(0.9, 198.0);
    assert!((marking.rows()[0].score.unwrap() / closed_form - 1.0).abs() < 1e-4);
    assert_eq!(marking.jobs().len(), 4, "a repeated experiment is replayed once");
    assert_eq!(
        marking.summary(),
        "Goal met: 2. Goal missed: 2. Outside the rules: 2. Not run: 4. Of these, made for another assignment: 2."
    );
}

#[test]
fn links_and_names_are_found_in_mail_chat_and_spreadsheets() {
    let (link, signed) = (sgd(0.19, ""), sgd(0.19, "&class.name=Ada"));
    let escaped_again =
        percent_encoding::utf8_percent_encode(&signed[SITE.len() + 1..], percent_encoding::NON_ALPHANUMERIC);
    for text in [
        signed.clone(),
        format!("Ada\n{link}"),
        format!("Ada\r\n\r\n{signed}\r\n"),
        format!("Ada <{link}>."),
        format!("Ada ({link})"),
        format!("Ada: {link} thanks!"),
        format!("Ada,{link},2027-01-02,late"),
        format!("Ada;{link};late"),
        format!("{link},Ada"),
        format!("<li><b>Ada</b>: <a href=\"{link}\" target=\"_blank\">{}...</a></li>", &link[..60]),
        format!("Ada,{SITE}#{RAVINE}&opt=sgd:lr=0.19,2027-01-02,late"),
        format!("Ada：{SITE}#{RAVINE}&opt=sgd:lr=0.19谢谢"),
        format!("Ada [{SITE}#{RAVINE}&opt=sgd:lr=0.1…]({SITE}#{RAVINE}&opt=sgd:lr=0.19)"),
        format!("Ada {SITE}#{RAVINE}&opt=sgd:lr=0.19&utm_source=chat"),
        format!("Mein Link: {signed}\nViele Grüße\nAda\nhttps://example.org/video#start=10"),
        format!("{signed}\n\nAm Montag schrieb Ada:\n> {signed}\n> > {}", address(&ravine_task())),
        format!("\"Ada\",\"{link}\",\"10:02\""),
        format!("Ada\u{a0}{link}"),
        format!("{SITE}#{escaped_again}"),
        format!("Ada {}", link.replace(SITE, "magrad-lab.html")),
        format!("Ada {}", &link[SITE.len() + 1..]),
        format!("Ada {RAVINE}&opt=sgd:lr=0.19"),
        format!("> Ada {}", wrapped(&link, 30, "\n> ")),
    ] {
        assert_eq!(outcomes(&marked(&ravine_task(), &text)), [("Ada", Status::Met)], "{text}");
    }
    let two = format!("Ada\n{}\nBo\n{} Cy {link}", wrapped(&link, 40, "\n"), sgd(0.1, ""));
    assert_eq!(
        outcomes(&marked(&ravine_task(), &two)),
        [("Ada", Status::Met), ("Bo", Status::Missed), ("Cy", Status::Met)]
    );
    let twice = format!("Bo {signed}\nCy\n{signed}\n{}", sgd(0.1, "&class.name=Ada"));
    let marking = marked(&ravine_task(), &twice);
    assert_eq!(outcomes(&marking), [("Ada", Status::Met), ("Ada", Status::Missed)]);
    assert_eq!(marking.rows()[1].notes, ["the same name as line 1"]);
}

#[test]
fn a_repeat_under_a_guessed_name_is_listed() {
    let mail = format!("Here it is: {}\n\n", sgd(0.1, ""));
    let marking = marked(&ravine_task(), &mail.repeat(3));
    assert_eq!(marking.rows().len(), 1);
    assert_eq!(marking.passed_over(), "Passed over: repeats of a link with no name in it (lines 3, 5).");
}

#[test]
fn rewritten_and_quoted_links_give_one_row_a_student() {
    let task = "seed=7&steps=50&opt=adam&class.goal=test_cost<0.9";
    let marking = marked(task, include_str!("../fixtures/hand-ins.txt"));
    let expected: Vec<_> = ('A'..='G').map(|letter| format!("Student {letter}")).collect();
    assert_eq!(outcomes(&marking), expected.iter().map(|name| (&name[..], Status::Met)).collect::<Vec<_>>());
    for (number, row) in (1..).zip(marking.rows()) {
        assert!(
            row.link.as_ref().unwrap().contains(&format!("lr=0.0{number}&")) && row.notes.is_empty(),
            "{row:?}"
        );
    }
    assert_eq!(marking.standard(), "Goal: test cost under 0.9 after 50 steps.");
    assert_eq!(
        marking.passed_over(),
        "Passed over: the assignment's link (line 21); addresses with no race (lines 4, 23)."
    );
}

#[test]
fn a_typed_link_that_may_run_on_is_not_marked() {
    let marking = marked(&ravine_task(), &format!("Ada #{RAVINE}&opt=sgd:lr=0.1\n9"));
    assert_eq!(outcomes(&marking), [("Ada", Status::NotRun)]);
}

#[test]
fn a_damaged_link_keeps_its_name_and_a_blank_is_no_name() {
    let link = sgd(0.19, "&class.name=Zoë Li");
    for text in [&link[..link.len() - 12], &link.replace("0.19", "0.18")] {
        assert_eq!(
            outcomes(&marked(&ravine_task(), &format!("My link: {text}"))),
            [("Zoë Li", Status::NotRun)]
        );
    }
    let blank = sgd(0.19, "&class.name=%20%20");
    assert_eq!(outcomes(&marked(&ravine_task(), &format!("Bo {blank}"))), [("Bo", Status::Met)]);
    assert_eq!(marked(&ravine_task(), &blank).rows()[0].notes, ["it has no name"]);
    assert!(student_name(" \u{a0}\u{200b}\u{3000}").is_err());
    assert_eq!(student_name(" 李  明\n").unwrap(), "李 明");
}

#[test]
fn a_hand_in_for_another_assignment_is_flagged() {
    let start_of = |race: &str| assignment(&format!("{race}&class.task=Go")).start();
    let keys = format!("&class.goal=last_cost<0.05&class.lock=optimizer&class.name=Ada&{START_KEY}=");
    let own = format!("{keys}{}", start_of(&format!("{RAVINE}&opt=sgd")));
    for (keys, note) in [
        (own.clone(), ""),
        (own.replace("0.05", "0.5"), "the goal last cost under 0.5"),
        (own.replace("=optimizer", "=seed"), "other locks"),
        (format!("{own}&class.task=Last week's"), "other instructions"),
        (format!("{keys}{}", start_of(&format!("{RAVINE}&opt=sgd:lr=3"))), "another race to start from"),
    ] {
        let marking = marked(&ravine_task(), &sgd(0.19, &keys));
        let row = &marking.rows()[0];
        assert!(row.other_assignment != note.is_empty() && row.notes.concat().ends_with(note), "{row:?}");
    }
}

#[test]
fn a_goal_locks_whatever_defines_its_score() {
    for (change, under_test_goal, under_training_goal) in [
        ("samples=1", true, true),
        ("features=x1*x2", true, true),
        ("seed=2", true, true),
        ("noise=0.1", true, true),
        ("batch=1", false, true),
        ("l2=0.1", false, true),
        ("hidden=9&activation=relu&init=he&opt=lion", false, false),
    ] {
        let handed = Link::parse(change).unwrap().experiment;
        let is_locked = |goal| !assignment(&format!("class.goal={goal}")).departures(&handed).is_empty();
        assert_eq!(is_locked("test_accuracy>0.9"), under_test_goal, "{change}");
        assert_eq!(is_locked("last_cost<0.1"), under_training_goal, "{change}");
    }
}

#[test]
fn a_racer_that_blew_up_meets_no_goal() {
    // Its huge weights still put about half of the test points in the right class.
    let marking = marked("steps=300&class.goal=test_accuracy>0.3", "Ada #steps=300&opt=sgd:lr=1000000");
    let run = &marking.assignment().replay(&marking.jobs()[0]).unwrap().runs[0];
    assert!(run.test_accuracy.unwrap() > 0.3 && run.diverged_at.is_none());
    assert_eq!(marking.rows()[0].standing(marking.assignment().goal), "Not yet: SGD blew up.");
}

#[test]
fn with_no_goal_the_score_is_the_judges_and_the_best_racer_has_its_changes() {
    let race = "problem=circle&samples=50&steps=60&hidden=4&opt=adam&edit=1@20:lr=0.1";
    let marking = marked(&format!("{race}&class.task=Try"), &format!("Ada #{race}"));
    let report = marking.assignment().replay(race).unwrap();
    assert_eq!((marking.score_key(), marking.rows()[0].score), ("early-stopped", report.runs[0].score));
    assert_eq!(marking.cells(&marking.rows()[0])[4], "adam:lr=0.01, then lr=0.1 after step 20");
}

#[test]
fn a_figure_never_looks_equal_to_its_goal() {
    for (goal, value, shown) in [
        ("test_cost<0.497", 0.497_004_2, "0.497004"),
        ("test_cost<0.497", 0.496_96, "0.49696"),
        ("test_cost<0.497", 0.312_345, "0.312"),
        ("test_accuracy>90%", 0.900_02, "90.002%"),
        ("test_accuracy>57%", 0.57, "57.0%"),
    ] {
        let goal = Goal::parse(goal).unwrap();
        assert_eq!(goal.figure(value), shown);
    }
}

#[test]
fn a_new_assignment_must_ask_for_something_possible_and_a_released_one_still_opens() {
    for (draft, fault) in [
        ("class.lock=seed", "instructions or a goal"),
        ("class.goal=test_cost<-1", "nobody can meet"),
        ("problem=ravine&class.goal=last_cost<0", "nobody can meet"),
    ] {
        let link = Link::parse(draft).unwrap();
        assert!(Assignment::from_draft(&link).unwrap_err().message.contains(fault), "{draft}");
        assert!(Assignment::from_link(&link).is_ok());
    }
    assert!(
        Assignment::from_draft(&Link::parse("problem=saddle&class.goal=last_cost<-0.5").unwrap()).is_ok()
    );
}

#[test]
fn a_students_copy_is_marked_as_the_checker_marks_it() {
    let keys = "class.goal=last_cost<0.05&class.lock=setup,params";
    let task = format!("{RAVINE}&start=-4,0.5&opt=momentum:lr=0.001,momentum=0.5&{keys}");
    let start = assignment(&task).start();
    for (race, status) in [
        ("start=-4,0.5&opt=momentum:lr=0.1,momentum=0.5", Status::Met),
        ("start=-4,0.5&opt=momentum:lr=0.001,momentum=0.5", Status::Missed),
        ("start=-4,0.5&opt=momentum:lr=0.1,momentum=0.8", Status::OutsideRules),
        ("start=0,0&opt=sgd", Status::OutsideRules),
    ] {
        let copy = address(&format!("{RAVINE}&{race}&{keys}&class.name=Ada&{START_KEY}={start}"));
        let (own, handed) = (assignment(&copy), Link::parse(&copy).unwrap().experiment);
        let report = own.replay(&copy).unwrap();
        let (seen, checked) = (Marking::preview(own, handed, Some(report)).unwrap(), marked(&task, &copy));
        let checked = &checked.rows()[0];
        assert_eq!((seen.status, seen.score, &seen.notes), (status, checked.score, &checked.notes), "{race}");
        assert_eq!(checked.status, status, "{race}");
    }
    for race in [
        "problem=painted&points=AAAA__8B&hidden=3,4",
        "problem=landscape&formula=x^2%2By^4&steps=9&opt=adam&edit=1@5:lr=1",
        "seed=4&batch=7&rule=param lr = 1%0Aw = w - lr*g",
    ] {
        let own = assignment(&format!("{race}&class.task=Go"));
        let copy = assignment(&format!("{race}&opt=sgd&class.task=Go&{START_KEY}={}", own.start()));
        assert_eq!(copy.experiment, own.experiment, "{race}");
    }
}

#[test]
fn an_optimizer_chosen_afresh_gets_its_locked_values_back() {
    let task = assignment("opt=sgd&opt=adam:lr=0.05,beta1=0.8&edit=2@9:lr=0.5&class.lock=params");
    let others = "opt=rmsprop&opt=adam:lr=3,beta1=0.8&opt=adam:beta1=0.1";
    let mut handed = Link::parse(&format!("opt=adam&{others}")).unwrap().experiment;
    assert!(task.restore_locked(&mut handed) && !task.restore_locked(&mut handed));
    let expected = Link::parse(&format!("opt=adam:lr=0.05,beta1=0.8&{others}&edit=1@9:lr=0.5")).unwrap();
    assert_eq!(handed, expected.experiment);
}

#[test]
fn a_link_cut_anywhere_is_never_replayed_and_one_wrapped_anywhere_always_is() {
    let link = sgd(0.19, "&class.name=Ada");
    for place in SITE.len() + "#v=".len()..link.len() {
        let cut = marked(&ravine_task(), &link[..place]);
        assert_eq!(outcomes(&cut)[0].1, Status::NotRun, "{}", &link[..place]);
    }
    for width in 20..link.len() {
        let text = [&link, &sgd(0.19, "&class.name=Bo")].map(|link| wrapped(link, width, "\n")).join("\n");
        assert_eq!(
            outcomes(&marked(&ravine_task(), &text)),
            [("Ada", Status::Met), ("Bo", Status::Met)],
            "{text}"
        );
    }
}

#[test]
fn each_lock_is_held_to_and_no_more() {
    const RULE: &str = "rule=param lr = 1%0Aw = w - lr*g";
    let start = "opt=adam:lr=0.1,beta1=0.8&opt=sgd";
    for (lock, handed, departure) in [
        ("seed", "seed=2&hidden=9&opt=sgd", "seed is 2, not 1"),
        ("setup", "seed=2&hidden=9&opt=sgd", "hidden is 9, not 100"),
        ("batch", "hidden=9&opt=sgd", ""),
        ("racers", "opt=sgd", "the number of racers is 1, not 2"),
        ("racers", "opt=magrad&opt=adam", ""),
        ("optimizer", "opt=sgd&opt=sgd", "racer 1 is not the assignment's Adam"),
        ("optimizer", "opt=adam&opt=sgd&opt=sgd", "the number of racers is 3, not 2"),
        ("optimizer", "opt=adam:lr=3&opt=sgd:lr=3&edit=1@5:lr=1", ""),
        ("rule", RULE, "racer 1 has a rule of its own"),
        ("lr", RULE, "racer 1 has a rule of its own"),
        ("params", RULE, "racer 1 has a rule of its own"),
        ("racers", &format!("{RULE}&opt=sgd"), ""),
        ("lr", "opt=adam", "racer 1 has another step size"),
        ("lr", "opt=rmsprop:lr=0.1", "racer 1 has another step size"),
        ("params", "opt=adam:lr=0.1", "racer 1 has other parameters"),
        ("lr", "opt=adam:lr=0.1,beta2=0.5&opt=rmsprop", ""),
        ("lr", "opt=adam:lr=0.2", "racer 1 has another step size"),
        ("lr", "opt=adam:lr=0.1&edit=1@0:lr=0.2", "racer 1 has other changes in mid-run"),
        ("lr,optimizer", "opt=adam&opt=sgd", "racer 1 has another step size"),
        ("params", "opt=adam:lr=9,beta1=0.8&opt=nesterov:lr=2", ""),
        ("params", "opt=sgd:schedule=cosine", "racer 1 has other parameters"),
        ("steps", "opt=sgd&stop=1@5", "racer 1 stops early"),
        ("tabs", "seed=5&steps=9&opt=magrad", ""),
    ] {
        for way in ["lock", "hide"] {
            let assignment = assignment(&format!("{start}&class.{way}={lock}"));
            let found = assignment.departures(&Link::parse(handed).unwrap().experiment);
            assert_eq!(found.join("; "), departure, "{way}={lock}, {handed}");
        }
    }
    let easier = Link::parse("stripes=0.1&hidden=500").unwrap().experiment;
    assert_eq!(assignment("class.goal=test_cost<0.25").departures(&easier), ["stripes is 0.1, not 1"]);
}

#[test]
fn an_assignment_survives_its_link_and_a_bad_one_names_its_fault() {
    let made = assignment(
        "class.task=Beat <b>0.25</b> %26 explain.&class.goal=test_accuracy>57%25&class.hide=tabs,seed",
    );
    let read = assignment(&made.to_link().to_fragment());
    assert_eq!(
        (read.task.as_str(), &read.hidden[..]),
        ("Beat <b>0.25</b> & explain.", &["seed", "tabs"][..])
    );
    assert_eq!(read.goal.unwrap().in_words(10_000), "test accuracy over 57% after 10,000 steps");
    assert!(!Goal::parse("test_cost<0.25").unwrap().is_met_by(0.25));

    for (link, fault) in [
        ("seed=1", "not an assignment"),
        ("class.gaol=x", "Did you mean `class.goal`"),
        ("class.task=Go&class.start=x", "class.start: it is damaged"),
        ("class.lock=sead", "Did you mean `seed`"),
        ("class.goal=test_cost>1", "test_cost<X"),
        ("class.goal=test_cost<", "a number is missing"),
        ("class.goal=test_accuracy>90", "0.9 or 90%"),
        ("problem=ravine&class.goal=test_accuracy>0.9", "no test accuracy"),
        ("problem=painted&points=AAAA__8B&class.goal=test_cost<1", "no test cost"),
        ("class.task=Go&class.name=Ada", "a hand-in from `Ada`"),
        (&format!("class.task={}", "x".repeat(1001)), "1,000 characters"),
    ] {
        let message = Assignment::from_lecturers_link(&Link::parse(link).unwrap()).unwrap_err().message;
        assert!(message.contains(fault), "{link}: {message}");
    }
    let refusal = |text: &str| Marking::new(made.clone(), text).err().unwrap().message;
    assert!(refusal(" \n").contains("no hand-ins"));
    assert!(refusal(&"#opt=x\n".repeat(MAX_HAND_INS + 1)).contains("5,000"));
}

#[test]
fn the_command_prints_and_saves_the_table_with_names_as_text() {
    let folder = tempfile::tempdir().unwrap();
    let (list, csv) = (folder.path().join("links.txt"), folder.path().join("marks.csv"));
    let check = |task: &str| magrad_in(folder.path(), &format!("check links.txt {task} --csv marks.csv"));
    fs::write(&list, [sgd(0.19, "&class.name==SUM(A1)"), sgd(0.1, "&class.name=%1B[2JBo")].join("\n"))
        .unwrap();
    let printed = check(&ravine_task()).1;
    assert!(printed.ends_with("Goal met: 1. Goal missed: 1.\n") && !printed.contains('\x1b'), "{printed}");
    let saved = fs::read_to_string(&csv).unwrap();
    assert!(
        saved.starts_with(
            "\u{feff}line,name,result,last_cost,opt,notes,link,goal\n1,'=SUM(A1),Goal met,0.0179"
        ),
        "{saved}"
    );

    fs::write(&list, "Ada #v=1&check=12").unwrap();
    assert_eq!(check(&ravine_task()).0, 0, "a list with nothing to replay");
    let (code, _, message) = check("seed=1");
    assert!(code == 2 && message.contains("not an assignment"), "{message}");
}

#[test]
fn an_assignment_on_a_large_table_travels_as_its_experiment_file() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments: &str| magrad_in(folder.path(), arguments);
    let link_of = |arguments: &str| run(arguments).1.split_once("Link: ").unwrap().1.trim().to_owned();
    for (name, rows) in [("trees.csv", 2000), ("other.csv", 2001)] {
        fs::write(folder.path().join(name), noisy_csv(rows)).unwrap();
    }
    run("run steps=50&opt=sgd:lr=0&class.goal=test_accuracy>0.9 --data trees.csv --save task.magrad");
    let task = ExperimentFile::read(&fs::read(folder.path().join("task.magrad")).unwrap()).unwrap().link;
    assert!(task.contains("table=file."), "{task}");
    let hand_ins = [
        format!("Ada {}", link_of("run task.magrad --opt adam")),
        format!("Bo {}", link_of("run task.magrad --hidden 3")),
        format!("Cy {}", link_of("run task.magrad --opt adam --steps 60")),
        format!("Di {}", link_of("run steps=50 --data other.csv")),
    ];
    fs::write(folder.path().join("links.txt"), hand_ins.join("\n")).unwrap();
    let (_, marks, _) = run("check links.txt task.magrad");
    let expected = ["Goal met", "Goal missed", "steps is 60, not 50", "a table that is not the assignment's"];
    assert_eq!(
        marks.lines().skip(1).zip(expected).filter(|(row, words)| row.contains(words)).count(),
        4,
        "{marks}"
    );
    assert_eq!(run(&format!("check links.txt {task} --data trees.csv")).1, marks);
    assert!(hand_ins[0].contains("class.goal="), "a printed link keeps its assignment");
    run("run steps=9 --data trees.csv --save plain.magrad");
    assert_eq!(run(&format!("check links.txt {task} --data plain.magrad")).1, marks);
    let study = format!("compare {} --seeds 2 --data", link_of("run task.magrad --opt adam --opt sgd"));
    let (code, compared, _) = run(&format!("{study} plain.magrad"));
    assert!(code == 0 && compared.contains("steps=50"), "{compared}");
    run("run steps=9 --data other.csv --save other.magrad");
    assert!(run(&format!("{study} other.magrad")).2.contains("another table"));
    let (code, _, message) = run(&format!("check links.txt {task}"));
    assert!(code == 2 && message.contains("--data FILE.magrad"), "{message}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(6), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn no_text_around_a_hand_in_loses_it(
        before in r#"(\PC|\n|#|=|&|"|,|://|v=1&|check=|%){0,30}"#,
        after in r#"(\PC|\n|#|=|&|"|,|://|v=1&|check=|%){0,30}"#,
    ) {
        let text = format!("{before}\n{}\n{after}", sgd(0.19, "&class.name=Ada"));
        let marking = Marking::new(assignment(&ravine_task()), &text).unwrap();
        prop_assert!(marking.rows().iter().any(|row| row.name == "Ada" && row.status == Status::Waiting));
    }
}
