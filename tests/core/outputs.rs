//! How the command writes: whole or not at all, and never at the cost of another file.
#![cfg(unix)]

use std::fs;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use tempfile::TempDir;

/// Long enough that a test which waits for its end fails by never finishing.
const ENDLESS: &str = "--steps 10000000 --hidden 256,256 --batch 1 --opt sgd:lr=0";

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    /// A shell in the folder, with `magrad` on its PATH.
    fn shell(&self, script: &str) -> Command {
        let programs = std::path::Path::new(env!("CARGO_BIN_EXE_magrad")).parent().unwrap();
        let path = format!("{}:{}", programs.display(), std::env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell.current_dir(&self.0).env("PATH", path).args(["-c", script]);
        shell
    }

    fn succeeds(&self, script: &str) -> String {
        let output = self.shell(script).output().unwrap();
        assert!(output.status.success(), "{script}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    fn fails(&self, script: &str, cause: &str) -> String {
        let output = self.shell(script).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(2) && message.contains(cause), "{script}: {message}");
        String::from_utf8(output.stdout).unwrap()
    }

    fn text(&self, name: &str) -> String {
        fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    fn names(&self) -> Vec<String> {
        let entries = fs::read_dir(&self.0).unwrap();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Starts a race that writes `steps.csv`, and waits until it has written some rows.
    fn start_writing(&self, prelude: &str) -> Child {
        let child =
            self.shell(&format!("{prelude} exec magrad run {ENDLESS} --csv steps.csv")).spawn().unwrap();
        let has_rows =
            |name: &String| fs::metadata(self.0.path().join(name)).is_ok_and(|file| file.len() > 100);
        while !self.names().iter().any(has_rows) {
            std::thread::sleep(Duration::from_millis(5));
        }
        child
    }
}

#[test]
fn a_write_that_fails_keeps_the_old_file() {
    let folder = Folder::new();
    for (command, flag) in [
        ("run --steps 99", "--csv"),
        ("run --steps 9", "--npz"),
        ("run --steps 9", "--plot"),
        ("run --steps 9", "--save"),
        ("compare --steps 9 --seeds 2", "--csv"),
        ("compare --steps 9 --seeds 2", "--plot"),
        ("compare --steps 9 --seeds 2", "--report"),
    ] {
        let script = format!("echo old > kept; ulimit -f 0; magrad {command} {flag} kept");
        assert!(folder.fails(&script, "cannot write kept").contains("Link: #"));
        assert_eq!((folder.text("kept"), folder.names()), ("old\n".into(), vec!["kept".into()]));
    }
}

#[test]
fn a_signal_keeps_the_old_file_and_leaves_no_other() {
    let folder = Folder::new();
    for (name, number) in [("HUP", 1), ("INT", 2), ("TERM", 15)] {
        let mut child = folder.start_writing("echo old > steps.csv;");
        // If the tests themselves run under nohup, it takes a second signal to end the race.
        let is_ignored =
            folder.shell(&format!("kill -{name} $$")).status().unwrap().success() && name == "HUP";
        let (name, number) = if is_ignored { ("TERM", 15) } else { (name, number) };
        folder.succeeds(&format!("kill -{name} {}", child.id()));
        assert_eq!(child.wait().unwrap().signal(), Some(number));
        assert_eq!((folder.text("steps.csv"), folder.names()), ("old\n".into(), vec!["steps.csv".into()]));
    }
}

#[test]
fn a_race_under_nohup_outlives_its_terminal() {
    let folder = Folder::new();
    let mut child = folder.start_writing("trap '' HUP;");
    folder.succeeds(&format!("kill -HUP {0}; sleep 0.1; kill -TERM {0}", child.id()));
    assert_eq!(child.wait().unwrap().signal(), Some(15));
}

#[test]
fn one_failed_output_does_not_stop_the_others() {
    let folder = Folder::new();
    let script = "ulimit -f 8; magrad run --steps 2000 --opt sgd --csv a.csv --npz b.npz --save c.magrad";
    assert!(folder.fails(script, "; cannot write b.npz").contains("Link: #"));
    assert_eq!(folder.names(), ["c.magrad"]);
    assert!(folder.succeeds("magrad run c.magrad 2>&1").contains("step 2,000: the fingerprints match"));
}

#[test]
fn files_are_written_though_nobody_reads_what_is_printed() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("trees.csv"), crate::saving::noisy_csv(2000)).unwrap();
    for (command, code) in [
        ("run --data trees.csv --steps 9 --weights --npz out", 0),
        ("run --data trees.csv --steps 2000 --opt sgd --csv /dev/stdout --save out", 0),
        ("compare --data trees.csv --steps 9 --seeds 2 --report out", 0),
        ("run --opt adma", 2),
    ] {
        let (reader, closed) = std::io::pipe().unwrap();
        drop(reader);
        let mut shell = folder.shell(&format!("rm -f out; magrad {command}"));
        shell.stdout(Stdio::from(closed.try_clone().unwrap())).stderr(closed);
        assert_eq!(shell.status().unwrap().code(), Some(code), "{command}");
        assert_eq!(folder.names().contains(&"out".into()), code == 0, "{command}");
    }
}

#[test]
fn a_replaced_file_keeps_its_permissions_and_its_symbolic_links() {
    let folder = Folder::new();
    folder.succeeds(
        "mkdir runs; echo old > runs/1.csv; chmod 604 runs/1.csv; ln -s 1.csv runs/last; ln -s runs/last csv",
    );
    folder.succeeds("umask 027; magrad run --steps 3 --csv csv --save new");
    let mode = |name| fs::metadata(folder.0.path().join(name)).unwrap().permissions().mode() & 0o777;
    assert_eq!((mode("runs/1.csv"), mode("new")), (0o604, 0o640));
    assert!(folder.text("runs/1.csv").starts_with("step,"));
    folder.succeeds("test -L csv && test -L runs/last");
}

#[test]
fn a_file_on_standard_output_has_it_to_itself() {
    let folder = Folder::new();
    let run = "magrad run --steps 3";
    folder.succeeds(&format!("{run} --csv a.csv --npz a.npz --save a.magrad"));
    folder.succeeds(&format!("{run} --npz /dev/stdout | cmp - a.npz"));
    folder.succeeds(&format!("{run} --save /dev/stdout > b.magrad; cmp a.magrad b.magrad"));
    folder
        .succeeds(&format!("echo old > log; {run} --csv /dev/stdout >> log; {run} --csv /dev/fd/3 3>> log"));
    assert_eq!(folder.text("log"), format!("old\n{0}{0}", folder.text("a.csv")));
    assert!(folder.succeeds(&format!("{run} --csv /dev/null --npz /dev/null")).contains("Link: #"));
}

#[test]
fn an_output_that_cannot_be_right_is_refused_before_any_work() {
    let folder = Folder::new();
    folder.succeeds("echo 'w -= g' > rule; ln rule hard; ln -s rule soft; ln -s loop loop; ln -s new ahead");
    folder.succeeds(
        "magrad run --steps 1 --save k.magrad; ln k.magrad twin; magrad run k.magrad --save k.magrad",
    );
    folder.succeeds("ln -f k.magrad twin");
    std::os::unix::net::UnixListener::bind(folder.0.path().join("socket")).unwrap();
    let before = (folder.names(), folder.text("k.magrad"));
    for (arguments, cause) in [
        ("--rule rule --csv hard", "already reads hard"),
        ("--rule hard --save soft", "already reads soft"),
        ("--rule - --npz hard < rule", "already reads hard"),
        ("--rule rule --csv /dev/stdout >> hard", "already reads /dev/stdout"),
        ("k.magrad --csv twin", "already reads twin"),
        ("--csv rule --npz hard", "already writes hard"),
        ("--csv ./new --save ahead", "already writes ahead"),
        ("--csv /dev/stdout --npz /dev/fd/1", "already writes"),
        ("--csv rule >> rule", "already writes rule"),
        ("--csv .", "is a directory"),
        ("--csv new/", "is a directory"),
        ("--csv absent/new", "cannot write absent/new"),
        ("--csv /dev/fd/9 9>&-", "cannot write /dev/fd/9"),
        ("--csv socket", "cannot write socket"),
        ("--csv loop", "form a loop"),
    ] {
        folder.fails(&format!("magrad run {ENDLESS} {arguments}"), cause);
        assert_eq!((folder.names(), folder.text("k.magrad")), before);
        assert_eq!(folder.text("rule"), "w -= g\n");
    }
}

#[test]
fn an_experiment_too_long_for_a_link_is_refused_before_any_work() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("long"), format!("w -= g # {}", "語".repeat(7990))).unwrap();
    let rules = |count| "--rule long ".repeat(count);
    for command in ["run", "run --save k.magrad", "compare --yes"] {
        folder.fails(&format!("magrad {command} {ENDLESS} {}", rules(7)), "could not be opened again");
    }
    let printed = folder.succeeds(&format!("magrad run --steps 2 {} --save k.magrad", rules(6)));
    fs::write(folder.0.path().join("link"), printed.split_once("Link: ").unwrap().1).unwrap();
    for source in ["k.magrad", "- < k.magrad", "- < link"] {
        assert_eq!(folder.succeeds(&format!("magrad run {source}")), printed);
    }
}

#[test]
fn a_rule_may_come_from_standard_input() {
    let folder = Folder::new();
    folder.succeeds("magrad optimizers adam > adam.rule");
    for command in ["run --steps 9 --opt custom:lr=0.5", "pytorch"] {
        let piped = folder.succeeds(&format!("cat adam.rule | magrad {command} --rule -"));
        assert_eq!(piped, folder.succeeds(&format!("magrad {command} --rule adam.rule")));
    }
    assert!(folder.succeeds("magrad pytorch custom:lr=0.625 --rule adam.rule").contains("lr=0.625"));
    folder.fails("magrad pytorch sgd --rule adam.rule", "follow `custom:`");
    folder.fails("magrad run --rule - --rule - < adam.rule", "only once");
    folder.fails("echo 'w -= h' | magrad run --rule -", "standard input: ");
    folder.fails("magrad run - < /dev/null", "standard input is empty");
}

#[test]
fn no_name_makes_a_malformed_svg() {
    let folder = Folder::new();
    fs::write(folder.0.path().join("rule"), "# a\u{ffff}\u{fffe}<&]]>z\nw -= 0.1 * g").unwrap();
    for command in ["run", "compare --seeds 2"] {
        folder.succeeds(&format!("magrad {command} --steps 9 --rule rule --opt sgd --plot race.svg"));
        let svg = folder.text("race.svg");
        assert!(svg.contains("&lt;&amp;]]&gt;z") && !svg.contains(['\u{ffff}', '\u{fffe}']));
    }
}
