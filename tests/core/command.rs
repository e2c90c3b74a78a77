//! `magrad run`, as a user runs it.

use std::path::Path;
use std::process::{Command, Output};

use serde_json::Value;

fn magrad(arguments: &[&str]) -> Output {
    Command::new(env!("CARGO_BIN_EXE_magrad")).args(arguments).output().unwrap()
}

/// The command's exit code, standard output and standard error.
pub fn magrad_in(folder: &Path, arguments: &str) -> (i32, String, String) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_magrad"));
    let output = command.current_dir(folder).args(arguments.split(' ')).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code().unwrap(), text(output.stdout), text(output.stderr))
}

fn json(arguments: &[&str]) -> Value {
    let output = magrad(&[arguments, &["--json"]].concat());
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    serde_json::from_slice(&output.stdout).unwrap()
}

fn opts(report: &Value) -> Vec<&str> {
    report["runs"].as_array().unwrap().iter().map(|run| run["opt"].as_str().unwrap()).collect()
}

#[test]
fn under_a_goal_the_sentence_ranks_by_the_goals_score() {
    for (link, score) in [
        ("problem=moons&hidden=4&class.goal=test_accuracy>0.8", "Score (accuracy)"),
        ("problem=moons&hidden=4&class.goal=test_accuracy>0.8&study.score=test", "Score (test)"),
        ("problem=hills&hidden=4&class.goal=test_accuracy>0.8", "Score (train)"),
        ("problem=ravine&class.goal=last_cost<0.1", "Score (test)"),
    ] {
        let (_, printed, errors) = magrad_in(Path::new("."), &format!("run steps=20&opt=adam&{link}"));
        assert!(printed.contains(score), "{link}: {printed}{errors}");
        assert_eq!(printed.contains("study.score"), link.contains("study.score"));
    }
}

#[test]
fn flags_override_a_links_keys_and_add_to_its_racers() {
    let flagged = json(&[
        "run",
        "index.html#seed=3&steps=50&opt=sgd",
        "--seed",
        "4",
        "--opt",
        "adam:lr=0.1",
        "--edit",
        "2@9:lr=1",
    ]);
    assert_eq!(flagged, json(&["run", "seed=4&steps=50&opt=sgd&opt=adam:lr=0.1&edit=2@9:lr=1"]));
    assert_eq!(opts(&json(&["run", "--steps", "1", "--opt", "sgd"])), ["sgd:lr=0.1"]);
    assert_eq!(
        opts(&json(&["run", "--steps", "1"])),
        ["magrad:lr=1", "adam:lr=0.01", "rmsprop:lr=0.01", "sgd:lr=0.1"]
    );
}

#[test]
fn an_edit_flag_overrides_the_links_edit() {
    let flagged = json(&["run", "steps=20&opt=sgd&edit=1@5:lr=0.5", "--edit", "1@5:lr=0.01"]);
    assert_eq!(flagged, json(&["run", "steps=20&opt=sgd&edit=1@5:lr=0.01"]));
    assert_eq!(magrad(&["run", "--steps", "20", "--edit", "1@20:lr=1"]).status.code(), Some(2));
}

#[test]
fn a_rule_file_takes_its_parameters_as_it_does_in_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let rule = folder.path().join("mine.rule");
    std::fs::write(&rule, magrad(&["optimizers", "adam"]).stdout).unwrap();
    let rule = rule.to_str().unwrap();
    let report =
        json(&["run", "steps=9&opt=adam:lr=0.5", "--opt", "custom:lr=0.5", "--rule", rule, "--rule", rule]);
    assert_eq!(opts(&report), ["adam:lr=0.5", "custom:lr=0.5", "custom:lr=0.01"]);
    assert_eq!(report["runs"][0]["fingerprint"], report["runs"][1]["fingerprint"]);
}

#[test]
fn the_json_has_every_promised_field_and_its_link_replays() {
    let report = json(&["run", "--steps", "30", "--opt", "magrad", "--weights"]);
    let run = &report["runs"][0];
    for field in
        "steps first_cost last_cost cost_last100 peak_cost test_cost test_accuracy mean_r geometric_r"
            .split(' ')
    {
        assert!(run[field].is_number(), "{field}");
    }
    assert_eq!((run.get("diverged_at"), run["weights"].as_array().unwrap().len()), (Some(&Value::Null), 401));
    let replay = magrad(&["run", report["link"].as_str().unwrap()]);
    assert!(String::from_utf8_lossy(&replay.stderr).contains("fingerprints match"));
    assert!(String::from_utf8_lossy(&replay.stdout).contains(run["fingerprint"].as_str().unwrap()));
}

#[test]
fn bad_input_exits_2_and_divergence_exits_0() {
    for (arguments, cause) in [
        (["--opt", "adma"], "adma"),
        (["--opt", "sgd:drop_by=0.5"], "schedule=step"),
        (["--hidden", "-3"], "hidden"),
        (["--rule", "absent.rule"], "absent.rule"),
    ] {
        let output = magrad(&[&["run"], &arguments[..]].concat());
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0));
        assert!(String::from_utf8_lossy(&output.stderr).contains(cause));
    }
    for arguments in [&["optimizers", "adam:lr=5"][..], &["pytorch", "sgd", "--steps", "0"]] {
        assert_eq!(magrad(arguments).status.code(), Some(2), "{arguments:?}");
    }
    let diverged = magrad(&["run", "--problem", "rosenbrock", "--start", "-1.2,1", "--opt", "sgd"]);
    assert!(
        diverged.status.success()
            && String::from_utf8_lossy(&diverged.stdout).contains("Diverged at step 4: try a smaller")
    );
}

#[test]
fn the_csv_has_every_step_of_a_long_run() {
    let folder = tempfile::tempdir().unwrap();
    let [csv, svg] =
        ["steps.csv", "race.svg"].map(|name| folder.path().join(name).to_str().unwrap().to_owned());
    let link = "steps=20000&hidden=2&batch=4&opt=adam:beta1=0.5&opt=sgd";
    let report = json(&["run", link, "--csv", &csv, "--plot", &svg]);
    assert_eq!(report, json(&["run", link]));
    let rows: Vec<_> = csv::Reader::from_path(&csv).unwrap().into_records().map(Result::unwrap).collect();
    assert_eq!(rows.len(), 40_000);
    let last = &rows[39_998];
    assert_eq!((&last[0], &last[2]), ("20000", "adam:lr=0.01,beta1=0.5"));
    assert_eq!(Some(f64::from(last[3].parse::<f32>().unwrap())), report["runs"][0]["last_cost"].as_f64());
    assert!(std::fs::read_to_string(svg).unwrap().contains("Adam"));
}

#[test]
fn a_refused_run_leaves_files_as_they_were() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.csv");
    let table =
        (0..30).fold("x,y\n".to_owned(), |text, row| format!("{text}{},{}\n", row as f32 * 0.37, row % 2));
    std::fs::write(&path, &table).unwrap();
    let name = path.to_str().unwrap();
    let (rule, saved) = (format!("{name}.rule"), format!("{name}.magrad"));
    std::fs::write(&rule, "w = w - g").unwrap();
    for _ in 0..2 {
        let from = if std::fs::exists(&saved).unwrap() { &saved } else { "steps=1" };
        assert!(magrad(&["run", from, "--save", &saved]).status.success());
    }
    let contents = || [name, &rule, &saved].map(|path| std::fs::read(path).unwrap());
    let before = contents();
    for arguments in [
        &["run", "--csv", name, "--steps", "0"][..],
        &["run", "--csv", name, "--plot", "/absent/folder/race.svg"],
        &["run", "--csv", name, "--npz", name],
        &["run", "--plot", name],
        &["run", "--data", name, "--save", name],
        &["compare", "--data", name, "--report", name],
        &["run", "--rule", &rule, "--csv", &rule],
        &["run", &saved, "--csv", &saved],
    ] {
        assert_eq!(magrad(arguments).status.code(), Some(2), "{arguments:?}");
        assert_eq!(contents(), before);
    }
}

#[cfg(unix)]
#[test]
fn an_output_may_be_a_named_pipe_or_a_link_to_a_new_file() {
    let folder = tempfile::tempdir().unwrap();
    let [pipe, link, target] = ["pipe", "latest.svg", "first.svg"].map(|name| folder.path().join(name));
    assert!(Command::new("mkfifo").arg(&pipe).status().unwrap().success());
    std::os::unix::fs::symlink(&target, &link).unwrap();
    let path = folder.path().to_owned();
    let run =
        std::thread::spawn(move || magrad_in(&path, "run steps=3&opt=sgd --csv pipe --plot latest.svg"));
    assert_eq!(std::fs::read_to_string(pipe).unwrap().lines().count(), 4);
    assert_eq!(run.join().unwrap().0, 0);
    assert!(link.is_symlink() && std::fs::read_to_string(target).unwrap().contains("SGD"));
}

#[test]
fn a_link_that_was_saved_as_a_file_runs() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("link.txt"), "https://example.org/#steps=5&opt=lion\r\n").unwrap();
    std::fs::write(folder.path().join("table.csv"), "a,b\n1,2\n").unwrap();
    assert_eq!(magrad_in(folder.path(), "run link.txt"), magrad_in(folder.path(), "run steps=5&opt=lion"));
    let (status, _, message) = magrad_in(folder.path(), "run table.csv");
    assert!(status == 2 && message.contains("--data table.csv"), "{message}");
}
