//! `magrad compare`, `sweep` and `paper`, as a user runs them.
#![cfg(feature = "cli")]

use std::fs::read_to_string;
use std::process::{Command, Output, Stdio};

use serde_json::Value;

fn magrad(arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_magrad"));
    command.args(arguments.split(' ')).stdin(Stdio::null()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

fn json(output: &Output) -> Value {
    serde_json::from_slice(&output.stdout)
        .unwrap_or_else(|_| panic!("{}", String::from_utf8_lossy(&output.stderr)))
}

#[test]
fn a_sweep_names_each_racers_best_and_writes_its_files() {
    let folder = tempfile::tempdir().unwrap();
    let arguments =
        "sweep problem=ravine&steps=30 --opt sgd --opt adam --json --csv a.csv --plot a.svg --report a.md";
    let found = json(&magrad(arguments).current_dir(&folder).output().unwrap());
    for (best, name) in found["best"].as_array().unwrap().iter().zip(["sgd", "adam"]) {
        assert_eq!(best["opt"], format!("{name}:lr={}", best["lr"].as_f64().unwrap()));
        assert!(best["cost"].is_number() && best["at_edge"].is_boolean());
    }
    let file = |name| read_to_string(folder.path().join(name)).unwrap();
    assert_eq!(file("a.csv").lines().count(), 1 + found["runs"].as_array().unwrap().len());
    assert!(file("a.svg").contains("Median on the tuning seeds"));
    assert!(file("a.md").contains(found["link"].as_str().unwrap()));
}

#[test]
fn a_suite_too_small_for_a_verdict_says_so_first() {
    let output =
        magrad("suite --opt adam --opt sgd --workloads noisy --trials 2 --seeds 2 --json").output().unwrap();
    let found = json(&output);
    assert!(String::from_utf8_lossy(&output.stderr).starts_with("Too few trials"));
    assert!(found["verdict"]["winner"].is_null() && found["verdict"]["sentence"].is_string());
    assert!(found["racers"][1]["name"] == "SGD" && found["racers"][1]["mean_rank"].is_number());
    assert!(found["workloads"][0]["name"] == "noisy" && found["runs"][0]["workload"] == "noisy");
}

#[test]
fn the_paper_takes_its_choices_from_flags_and_links() {
    let found = json(
        &magrad("paper steps=20&batch=4 --seeds 2 --tuning-seeds 1 --decay 0.99 --json").output().unwrap(),
    );
    assert_eq!(found["methods"][0]["opt"], "rmsprop:lr=0.01,decay=0.99");
    assert_eq!(found["runs"][0]["steps"], 20);
}

#[test]
fn bad_input_exits_2_with_its_cause() {
    for (arguments, cause) in [
        ("compare --seeds 1", "one seed"),
        ("sweep --grid 1..0.001", "reversed"),
        ("sweep --rows 1,2", "add --against"),
        ("sweep --against batch --target 0.4", "no effect on a heat map"),
        ("sweep --over hidden --grid 1,2", "no effect with --over"),
        ("suite --paper --opt adam", "brings its own racers"),
        ("suite --trials 1000 --seeds 1000", "add --yes"),
        ("compare --steps 10000000 --seeds 1000", "add --yes"),
        ("paper --csv no/such/folder.csv", "cannot write"),
    ] {
        let output = magrad(arguments).output().unwrap();
        let message = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.code() == Some(2) && message.contains(cause), "{arguments}: {message}");
    }
}

#[cfg(unix)]
#[test]
fn ctrl_c_keeps_the_finished_runs() {
    use std::time::Duration;

    // The first row takes no time and the second takes minutes. A slow machine just gets a longer wait.
    let arguments = "sweep --against steps --rows 1,10000000 --grid 0.1,1 --seeds 2 --threads 1 --json --yes";
    let interrupted_after = |milliseconds| {
        let study = magrad(arguments).spawn().unwrap();
        std::thread::sleep(Duration::from_millis(milliseconds));
        Command::new("sh").args(["-c", &format!("kill -INT {}", study.id())]).status().unwrap();
        let output = study.wait_with_output().unwrap();
        (output.status.code() == Some(130)).then(|| json(&output))
    };
    let mut reports = [300, 2000, 15_000].into_iter().filter_map(interrupted_after);
    let report =
        reports.find(|report| report["runs"].as_array().unwrap().len() == 4).expect("the first row's runs");
    assert_eq!(report["complete"], false);
    assert!(report["rows"][0]["best"].is_number() && report["rows"][1]["best"].is_null());
}

#[test]
fn a_table_is_scored_early_stopped_unless_another_score_is_asked_for() {
    let on_table = |command: &str| {
        let arguments = format!(
            "{command} steps=1500&hidden=32 --opt adam:lr=0.03 --opt sgd:lr=0 --data noisy-labels.csv --json"
        );
        json(
            &magrad(&arguments)
                .current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures"))
                .output()
                .unwrap(),
        )
    };
    let (study, race) = (on_table("compare --seeds 8"), on_table("run"));
    assert_eq!((&study["score"], &study["verdict"]["winner"]), (&"early-stopped".into(), &0.into()));
    assert!(study["verdict"]["sentence"].as_str().unwrap().contains("about this table alone"));
    assert!(study["overfitting"].as_str().unwrap().starts_with("Adam overfits"));
    assert_eq!(
        (&race["runs"][0]["score"], &race["runs"][0]["outcome"]),
        (&study["racers"][0]["scores"][0], &"ok".into())
    );

    let (study, race) = (on_table("compare --seeds 8 --score test"), on_table("run --score test"));
    assert_eq!(race["runs"][0]["score"], race["runs"][0]["test_cost"]);
    assert_eq!(race["runs"][0]["score"], study["racers"][0]["scores"][0]);
    assert!(race["link"].as_str().unwrap().contains("study.score=test"));
    assert!(study["verdict"]["sentence"].as_str().unwrap().starts_with("No racer beats guessing"));
}

#[test]
fn a_run_that_blows_up_is_told_so() {
    let output = magrad("run steps=200&hidden=20 --opt adam:lr=100 --opt magrad").output().unwrap();
    let text = String::from_utf8_lossy(&output.stdout);
    assert!(text.contains("Adam (blew up)") && text.contains("Blew up: try a smaller step size"), "{text}");
    assert!(!text.contains("MAGrad (blew up)"), "{text}");
}
