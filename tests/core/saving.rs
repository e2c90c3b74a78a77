//! Experiment files and NumPy exports, and the command's side of tables.

use std::io::{Cursor, Read};

use magrad::experiment::Link;
use magrad::export::experiment_file::ExperimentFile;
use magrad::export::trained::Trained;
use magrad::problem::{ProblemKind, Table};
use magrad::race::{Race, Recording};
use magrad::random::{Stream, fill_normal, stream};

use crate::command::magrad_in;
use crate::tables::{orchard, read};

/// Three classes along `b` and `d`, in noise that no link can compress.
pub fn noisy_csv(rows: usize) -> String {
    let mut generator = stream(1, Stream::Optimizer, 0);
    let row = |row: usize| {
        let mut values = [0.0; 4];
        fill_normal(&mut generator, &mut values);
        let [a, b, c, d] = values;
        let (b, d) = (b + 2.0 * (row % 3) as f32, d + 4.0 * (row % 3) as f32);
        format!("{a},{b},{c},{d},{}\n", ["ash", "elm", "oak"][row % 3])
    };
    format!("a,b,c,d,tree\n{}", (0..rows).map(row).collect::<String>())
}

pub fn link_to(table: Table) -> Link {
    let mut link = Link::parse("steps=20&hidden=3&opt=adam&opt=sgd&view.pair=2,1").unwrap();
    (link.experiment.problem.kind, link.experiment.problem.table) = (ProblemKind::Table, Some(table));
    link
}

fn large_link() -> Link {
    link_to(Table::new(read(noisy_csv(2000)).unwrap()).unwrap())
}

#[test]
fn an_experiment_file_gives_back_its_link_and_table() {
    for (link, needs_table) in
        [(Link::default(), false), (link_to(Table::new(orchard()).unwrap()), false), (large_link(), true)]
    {
        let file = ExperimentFile::read(&ExperimentFile::write(&link)).unwrap();
        assert_eq!((file.open().unwrap(), file.table.is_some()), (link, needs_table));
    }
}

#[test]
fn a_cut_or_changed_experiment_file_is_refused() {
    let bytes = ExperimentFile::write(&large_link());
    for place in (0..250).chain((250..bytes.len()).step_by(997)) {
        assert!(ExperimentFile::read(&bytes[..place]).is_err(), "cut at {place}");
        let mut changed = bytes.clone();
        changed[place] ^= 1;
        assert!(ExperimentFile::read(&changed).is_err(), "changed at {place}");
    }
    let newer = ExperimentFile::read(b"MAGrad Lab experiment 2\nv=2\n").unwrap_err();
    assert!(newer.message.contains("version `2`"), "{newer}");
}

#[test]
fn the_maps_start_on_the_inputs_that_part_the_classes() {
    let problem = large_link().experiment.checked_problem().unwrap();
    let pair = |wanted| problem.learning().unwrap().pair(wanted);
    assert_eq!([pair(None), pair(Some([0, 2])), pair(Some([0, 4]))], [[3, 1], [0, 2], [3, 1]]);
}

/// An array's header, and its data as float32.
fn array(npz: &[u8], name: &str) -> (String, Vec<f32>) {
    let mut bytes = Vec::new();
    let mut archive = zip::ZipArchive::new(Cursor::new(npz)).unwrap();
    archive.by_name(&format!("{name}.npy")).unwrap().read_to_end(&mut bytes).unwrap();
    let (header, data) = bytes[10..].split_at(u16::from_le_bytes([bytes[8], bytes[9]]).into());
    let values = data.as_chunks().0.iter().map(|&value| f32::from_le_bytes(value));
    (String::from_utf8_lossy(header).trim_end().to_owned(), values.collect())
}

#[test]
fn exported_weights_reproduce_the_exported_predictions() {
    let link = link_to(Table::new(orchard()).unwrap());
    let mut race = Race::new(link.experiment.clone(), Recording::Costs).unwrap();
    race.finish();
    let npz = Trained::of(&race).to_npz(&link, race.problem());
    assert_eq!(array(&npz, "w1").0, "{'descr': '<f4', 'fortran_order': False, 'shape': (2,3,5,)}");

    let [x, mean, scale, w1, b1, w2, b2, predictions] =
        ["x", "x_mean", "x_scale", "w1", "b1", "w2", "b2", "predictions"].map(|name| array(&npz, name).1);
    assert_eq!((&x, predictions.len()), (&orchard().x, 2 * 6 * 2));
    for (index, probabilities) in predictions.chunks(2).enumerate() {
        let (racer, row) = (index / 6, &x[index % 6 * 5..]);
        let unit = |unit: usize| {
            let sum: f32 = (0..5).map(|i| w1[unit * 5 + i] * (row[i] - mean[i]) * scale[i]).sum();
            w2[unit] * libm::tanhf(sum + b1[unit])
        };
        let logit = (3 * racer..3 * racer + 3).map(unit).sum::<f32>() + b2[racer];
        assert!((probabilities[1] - 1.0 / (1.0 + libm::expf(-logit))).abs() < 1e-5);
    }
}

#[test]
fn the_command_learns_a_table_and_reopens_what_it_saved() {
    let folder = tempfile::tempdir().unwrap();
    let run = |arguments| magrad_in(folder.path(), arguments);
    std::fs::write(folder.path().join("trees.csv"), noisy_csv(2000)).unwrap();
    let (_, first, notes) = run("run --data trees.csv --label Tree --steps 200 --json --save trees.magrad");
    assert!(notes.contains("from 4 inputs and 2,000 rows"), "{notes}");
    let report: magrad::race::Report = serde_json::from_str(&first).unwrap();
    assert!(report.runs[1].test_accuracy.unwrap() > 0.95);

    let (_, again, notes) = run("run trees.magrad --json");
    assert_eq!(again, first);
    assert!(notes.contains("fingerprints match"), "{notes}");
    let (code, _, notes) = run("compare trees.magrad --steps 5 --seeds 6");
    assert!(code == 0 && notes.contains("too large to travel"), "{notes}");
    assert_eq!(run("run trees.magrad --problem zebra").2, "");
    assert!(run("table trees.csv --drop tree").1.contains("Learning `d` (a number) from 3 inputs"));
    assert!(run("table trees.csv --columns a,B,3 --drop a").1.contains("from 2 inputs"));

    for (arguments, cause) in [
        (format!("run {}", report.link), "add --data FILE.magrad"),
        (format!("run {} --data trees.csv --drop a", report.link), "another table than --data"),
        ("table trees.csv --label a --categories a".into(), "too many for categories"),
        ("table trees.csv --sheet 2".into(), "--sheet is for a workbook"),
        ("run trees.csv".into(), "--data trees.csv"),
        ("run other.magrad".into(), "cannot read other.magrad"),
        ("run --data trees.csv --label three".into(), "Did you mean `tree`?"),
        ("run --data trees.csv --task regression".into(), "Row 2, column `tree`: `ash` is not a number"),
        ("run --data trees.csv --problem zebra".into(), "--data and --problem"),
    ] {
        let (code, _, message) = magrad_in(folder.path(), &arguments);
        assert!(code == 2 && message.contains(cause), "{arguments}: {message}");
    }
}
