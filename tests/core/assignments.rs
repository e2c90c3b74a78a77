//! Assignments, and hand-ins as they really arrive.

use std::fs;

use magrad::classroom::{Assignment, Goal, MAX_HAND_INS, Marking, START_KEY, Status};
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
        "Di forgot".into(),
        format!("Ed\t{}", address("problem=ravine&steps=5000&opt=sgd&class.lock=lr")),
        format!("Flo {}", sgd(100.0, "")),
        format!("Gus {SITE}#opt=adma"),
        format!("Hal {SITE}"),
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
        "",
        "cut short",
        "no link",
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
    assert_eq!(marking.summary(), "Goal met: 2. Goal missed: 2. Outside the rules: 2. Not run: 4.");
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
    let borrowed = format!("Bo {signed}\nCy\n{signed}");
    let expected = [("Ada (Bo)", Status::Met), ("Cy", Status::NotRun), ("Ada", Status::Met)];
    assert_eq!(outcomes(&marked(&ravine_task(), &borrowed)), expected);
}

#[test]
fn a_mail_is_one_hand_in_and_nobody_in_it_is_lost() {
    use Status::*;
    let (link, signed) = (sgd(0.19, ""), sgd(0.19, "&class.name=Ada"));
    let folded = wrapped(&signed, 70, "\n");
    for text in [
        format!("From: Ada\nSubject: hw\n{folded}\nBest\nAda"),
        format!(
            "From: Ada <a@b.edu>\nTo: Prof\n\nDear Prof,\n\nHere is my link: {link}\n\nKind regards,\nAda"
        ),
        format!("Hi,\n{link}\nThanks!\nAda\n\nSent from my phone"),
        format!("{signed}\n--\nAda"),
    ] {
        let marking = marked(&ravine_task(), &text);
        assert_eq!(outcomes(&marking), [("Ada", Met)], "{text}");
        assert_eq!(marking.rows()[0].notes, [""; 0], "{text}");
    }
    let inbox = format!(
        "Bo (absent)\nFrom: Cy\nSubject: hw\nI was ill.\nBest\nCy\n\
         From: Ada\n{signed}\nBest\nAda\nDi (absent)\n\nEd forgot\nFlo {}",
        sgd(0.1, "")
    );
    let marking = marked(&ravine_task(), &inbox);
    assert_eq!(
        outcomes(&marking),
        [("Bo (absent)", NotRun), ("Cy", NotRun), ("Ada", Met), ("Ed forgot", NotRun), ("Flo", Missed)]
    );
    assert_eq!(marking.rows()[1].notes, ["there is no link in this mail", "the mail also says: I was ill."]);
    assert_eq!(marking.rows()[2].notes, ["the mail also says: Di (absent)"]);
    let excuse = marked(&ravine_task(), "Hi, it is Gus. I was ill.");
    assert!(excuse.rows()[0].notes[1].contains("Gus"), "{:?}", excuse.rows());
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
        let copy = address(&format!("{RAVINE}&{race}&{keys}&{START_KEY}={start}"));
        let (own, handed) = (assignment(&copy), Link::parse(&copy).unwrap().experiment);
        let report = own.replay(&copy).unwrap();
        let (seen, checked) = (Marking::preview(own, handed, Some(report)), marked(&task, &copy));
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
    let task = assignment("opt=sgd&opt=adam:lr=0.05,beta1=0.8&class.lock=params");
    let handed = Link::parse("opt=adam&opt=rmsprop&opt=adam:lr=3,beta1=0.8&opt=adam:beta1=0.1").unwrap();
    assert_eq!(task.restorations(&handed.experiment), [(0, &task.experiment.racers[1].optimizer)]);
}

#[test]
fn a_link_cut_anywhere_is_never_replayed_and_one_wrapped_anywhere_always_is() {
    let link = sgd(0.19, "&class.name=Ada");
    for place in 1..link.len() {
        let cut = marked(&ravine_task(), &link[..place]);
        assert_eq!(outcomes(&cut)[0].1, Status::NotRun, "{}", &link[..place]);
    }
    for width in 20..link.len() {
        let text = [wrapped(&link, width, "\n"), wrapped(&link, width, "\n")].join("\n");
        assert_eq!(outcomes(&marked(&ravine_task(), &text)), [("Ada", Status::Met); 2], "{text}");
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
    assert!(refusal(&"a b\n".repeat(MAX_HAND_INS + 1)).contains("5,000"));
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
        saved.starts_with("line,name,result,last_cost,opt,notes,link\n1,'=SUM(A1),Goal met,0.0179"),
        "{saved}"
    );

    fs::write(&list, "nobody handed in").unwrap();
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
        format!("Bo {task}"),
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
    let (code, _, message) = run(&format!("check links.txt {task}"));
    assert!(code == 2 && message.contains("open the experiment file"), "{message}");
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
