//! One table, saved in the many ways that people save it, always reads the same.

use magrad::Result;
use magrad::import::{Decimal, Kind, Preview, RawTable, ReadOptions, Role};
use magrad::problem::{Dataset, Table};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

const CLEAN: &str = "\
weight,sugar,field,fruit
1234.5,7.125,north,plum
980,-0.5,south,pêche
2500.25,3.25,east,plum
1100,4,north,NA
760.75,6,south,plum
3010,1.75,east,pêche
1999.5,-2.25,north,plum
";

pub fn orchard() -> Dataset {
    let texts = |texts: &[&str]| texts.iter().map(|&text| text.to_owned()).collect();
    let rows = [
        [1234.5, 7.125, 0.0, 1.0, 0.0],
        [980.0, -0.5, 0.0, 0.0, 1.0],
        [2500.25, 3.25, 1.0, 0.0, 0.0],
        [760.75, 6.0, 0.0, 0.0, 1.0],
        [3010.0, 1.75, 1.0, 0.0, 0.0],
        [1999.5, -2.25, 0.0, 1.0, 0.0],
    ];
    Dataset {
        name: "orchard".into(),
        features: texts(&["weight", "sugar", "field=east", "field=north", "field=south"]),
        label: "fruit".into(),
        classes: texts(&["plum", "pêche"]),
        x: rows.concat(),
        y: vec![0.0, 1.0, 0.0, 0.0, 1.0, 0.0],
    }
}

pub fn read_with(file: impl AsRef<[u8]>, options: ReadOptions) -> Result<Dataset> {
    let table = RawTable::read("orchard", file.as_ref(), options)?;
    table.dataset(&table.choices(table.likely_label()))
}

pub fn read(file: impl AsRef<[u8]>) -> Result<Dataset> {
    read_with(file, ReadOptions::default())
}

pub fn preview(file: impl AsRef<[u8]>) -> Preview {
    let table = RawTable::read("orchard", file.as_ref(), ReadOptions::default()).unwrap();
    table.preview(&table.choices(table.likely_label())).unwrap()
}

#[track_caller]
pub fn assert_refused(file: impl AsRef<[u8]>, expected: &[&str]) {
    let message = read(file).unwrap_err().message;
    assert!(expected.iter().all(|part| message.contains(part)), "{message}");
}

fn each_line(edit: impl Fn(usize, &str) -> String) -> String {
    CLEAN.lines().enumerate().map(|(index, line)| edit(index, line) + "\n").collect()
}

fn with_column(name: &str, cell: impl Fn(usize) -> String) -> String {
    each_line(|row, line| format!("{},{line}", if row == 0 { name.to_owned() } else { cell(row) }))
}

fn european() -> String {
    CLEAN.replace(',', ";").replace('.', ",")
}

#[test]
fn every_dialect_gives_the_same_table() {
    let (header, rows) = CLEAN.split_once('\n').unwrap();
    for file in [
        CLEAN.to_owned(),
        european(),
        european().replace("1234,5", "1.234,5").replace("3010", "3.010"),
        european().replace("1234,5", "1\u{a0}234,5"),
        european().replace(';', "\t"),
        format!("sep=;\n{}", european()),
        format!("Weights, sugar, and fields\nBy us, in autumn\n{}", european()),
        CLEAN.replace(',', "\t"),
        CLEAN.replace(',', "   "),
        format!("# {}", CLEAN.replace(',', " ")),
        CLEAN.replace(',', " , "),
        CLEAN.replace(",north", ", \"north\""),
        CLEAN.replace('\n', "\r\n"),
        CLEAN.replace('\n', "\r"),
        CLEAN.replace('\n', ",\n"),
        CLEAN.replace('\n', "\n\n  \n,,,\n"),
        CLEAN.replace("1234.5", "\"1,234.5\"").replace("-0.5", "(0.5)").replace("-2", "−２"),
        CLEAN.replace("NA", ""),
        CLEAN.replace("NA", "#DIV/0!"),
        CLEAN.replacen("plum", "PLUM", 1).replacen("pêche", "pe\u{302}che.", 1),
        format!("\u{feff}{CLEAN}"),
        format!("Harvest,,,\n,,,\n{CLEAN}"),
        format!("# Exported: 2024-09-01\n# Rows, in all: 7\n{CLEAN}"),
        format!("size,size,place,kind\n{CLEAN}"),
        format!("{header}\ng,%,,\n{rows}"),
        format!("{header}\nlb,Brix,north,\n{rows}"),
        format!("{header}\ng,,north,\n{rows}"),
        format!("{CLEAN}g,%,north,\n"),
        format!("{CLEAN}1655,2.77,,Average\n11585,19.375,,Total\n"),
        CLEAN.replace("NA", "#SPILL!"),
        format!("{header}\nkg,°Bx,place,name\n{rows}"),
        each_line(|row, line| if row == 0 { line.into() } else { format!("\"{row}\",{line}") })
            .replace(',', " "),
        format!("{CLEAN}11585,19.375,,Total\nSource: our scales\n"),
        format!("```csv\n{CLEAN}```\n"),
        CLEAN.replace("\n760", &format!("\n{header}\n760")),
        each_line(|_, line| format!("\"{}\"", line.replace(',', "\",\""))),
        each_line(|row, line| if row == 0 { line.into() } else { line.replacen(',', " kg,", 1) }),
        each_line(|row, line| {
            format!("| {} |{}", line.replace(',', " | "), if row == 0 { "\n|---|---|" } else { "" })
        }),
    ] {
        assert_eq!(read(&file), Ok(orchard()), "{file}");
    }
}

#[test]
fn every_encoding_gives_the_same_table() {
    let utf16 = || format!("\u{feff}{CLEAN}").encode_utf16().collect::<Vec<_>>().into_iter();
    let windows_1252: Vec<u8> =
        format!("Récolte de l'été à Béziers\n{CLEAN}").chars().map(|c| c as u8).collect();
    for file in [
        utf16().flat_map(u16::to_le_bytes).collect(),
        utf16().flat_map(u16::to_be_bytes).collect(),
        windows_1252,
    ] {
        assert_eq!(read(file), Ok(orchard()));
    }
}

#[test]
fn a_table_without_a_header_keeps_its_first_row() {
    let dataset = read(CLEAN.split_once('\n').unwrap().1).unwrap();
    assert_eq!((dataset.x, dataset.y, dataset.label.as_str()), (orchard().x, orchard().y, "column 4"));
}

#[test]
fn a_header_of_numbers_is_a_header() {
    let rows = "5,1,9\n2,7,4\n8,3,6\n1,1,2\n9,4,7\n";
    assert_eq!(read(format!("0,1,2\n{rows}")).unwrap().y, [9.0, 4.0, 6.0, 2.0, 7.0]);
    assert_eq!(read(rows).unwrap().y.len(), 5);
    let header = ReadOptions { header: Some(true), ..ReadOptions::default() };
    assert_eq!(read_with(format!("400,450,500\n{rows}"), header).unwrap().label, "500");
}

#[test]
fn columns_that_teach_nothing_are_left_out_and_said_to_be() {
    for (name, kind, cell) in [
        ("TreeId", Kind::Identifier, (|row| (row * 37 % 11).to_string()) as fn(usize) -> String),
        ("", Kind::Identifier, |row| row.to_string()),
        ("", Kind::Identifier, |row| (row * 37 % 11).to_string()),
        ("Unnamed: 0", Kind::Identifier, |row| (9 - row).to_string()),
        ("height", Kind::MixedNumbers, |row| format!("15{row}{}", if row % 2 == 0 { " cm" } else { "" })),
        ("picker", Kind::Identifier, |row| format!("picker {row}; morning")),
        ("when", Kind::Date, |row| format!("2024-09-0{row}T10:00")),
        ("when", Kind::Date, |row| format!("{row}.9.2024")),
        ("when", Kind::Date, |row| format!("{row} Sept 2024")),
        ("date", Kind::Date, |row| (45_000 + row).to_string()),
        ("year", Kind::Constant, |_| "2024".into()),
        ("remark", Kind::Identifier, |row| if row == 2 { "bruised" } else { "" }.into()),
    ] {
        let file = with_column(name, cell);
        assert_eq!(read(&file), Ok(orchard()), "{file}");
        let preview = preview(&file);
        assert_eq!(preview.columns[0].kind, kind, "{file}");
        assert!(preview.notes[0].starts_with("Left out") && preview.notes[0].contains(name), "{file}");
    }
}

#[test]
fn a_cell_that_spoils_a_column_of_numbers_is_quoted() {
    let notes = preview(with_column("mass", |row| format!("{row}{}", ["", " g"][row % 2]))).notes;
    assert_eq!(notes[0], "Left out (numbers mixed with other units or text): `mass` with `2` in row 3.");
}

#[test]
fn a_class_called_na_can_be_kept() {
    let note = preview(CLEAN).notes.concat();
    assert!(note.contains("`not NA`"), "{note}");
    let kept = read_with(CLEAN, ReadOptions { missing: vec!["not NA".into()], ..ReadOptions::default() });
    assert_eq!(kept.unwrap().classes, ["NA", "plum", "pêche"]);
}

#[test]
fn the_preview_says_what_was_done() {
    let preview = preview(CLEAN.replacen("plum", "Plum", 1).replace("-0.5,south", "?,"));
    let expected = [
        "`Plum` is read as `plum` in `fruit`.",
        "Dropped for missing values, 1 of 7 rows: 1 in `fruit` such as `NA`.",
        "If `NA` is a class, give `not NA` as what counts as missing.",
        "Gaps filled with the column's median: 1 in `sugar` such as `?`.",
        "Gaps kept as a category of their own: 1 in `field`.",
    ];
    assert_eq!(preview.notes, expected);
    assert_eq!(
        preview.summary.unwrap(),
        "Learning `fruit` (2 classes: `plum` 4, `pêche` 2) from 6 inputs and 6 rows. By default, 1 row is held out for testing."
    );
    assert_eq!(preview.columns[1].cells[1..3], [None, Some("3.25".into())]);
}

#[test]
fn a_truth_table_is_enough() {
    assert_eq!(read("a,b,y\n0,0,0\n0,1,1\n1,0,1\n1,1,0").unwrap().y, [0.0, 1.0, 1.0, 0.0]);
}

#[test]
fn faults_name_their_row_column_and_cause() {
    for line_end in ["\n", "\r\n", "\r"] {
        let file = format!("Harvest\n\n{}", CLEAN.replace("3.25", "sweet")).replace('\n', line_end);
        assert_refused(file, &["Row 6, column `sugar`", "`sweet` is not a number"]);
    }
    assert_refused(CLEAN.replace("1234.5", "heavy"), &["Row 2, column `weight`", "`heavy`"]);
    assert_refused(CLEAN.replace("980", "980 g"), &["Row 3, column `weight`", "`980 g`"]);
    assert_refused(european().replace("3,25", "3.25"), &["Row 4, column `sugar`", "`3.25`"]);
    assert_refused(
        CLEAN.replace("3.25", "3,25"),
        &["Row 4, column 5", "5 cells where the header (row 1) has 4"],
    );
    assert_refused(CLEAN.replace("3.25,", ""), &["Row 4 ends before column `fruit`"]);
    assert_refused(CLEAN.replace("6,south,", "6,south,\""), &["Row 6, column 4", "never closed"]);
    assert_refused(
        CLEAN.replace("pêche", "plum").replace("fruit", "class"),
        &["`class` has one class, `plum`"],
    );
    assert_refused("a,b\n1,0\n2,1\n3,0\n4,l\n5,1\n6,0\n7,1\n8,0\n9,1\n", &["Row 5, column `b`", "`l`"]);
    assert_refused(CLEAN.replace('\n', ",\n").replace("3.25", "3,25"), &["Row 4, column 5"]);
    assert_refused("a,label\n1,\nNA,\n3,\n7,\n", &["Column `label` is missing 4 of its 4 values"]);
    assert_refused("", &["empty"]);
    assert_refused("weight,fruit\n", &["no rows"]);
    assert_refused("weight\n1\n2\n", &["one column"]);
    assert_refused([0, 1, 2, 200].repeat(100), &["not a table"]);
}

#[test]
fn a_number_that_reads_two_ways_is_asked_about() {
    let file = "a;b\n1,234;x\n987;y\n2,500;x\n12;y\n7;x\n";
    assert_refused(file, &["Row 2, column `a`", "could be 1234 or 1.234"]);
    let first = |decimal| {
        read_with(file, ReadOptions { decimal: Some(decimal), ..ReadOptions::default() }).unwrap().x[0]
    };
    assert_eq!([first(Decimal::Point), first(Decimal::Comma)], [1234.0, 1.234]);

    let commas = file.replace("1,234", "\"1,234\"").replace("2,500", "2500").replace(';', ",");
    assert_eq!(preview(commas).notes, ["`1,234` is read as 1234 in `a`."]);
}

#[test]
fn options_and_choices_overrule_the_guesses() {
    let missing = ReadOptions { missing: vec!["-999".into()], ..ReadOptions::default() };
    for file in [
        CLEAN.replace("-0.5", "-999"),
        CLEAN.replace("-0.5", "-999.0"),
        european().replace("-0,5", "-999,00"),
    ] {
        assert_eq!(read_with(&file, missing.clone()), read(CLEAN.replace("-0.5", "")), "{file}");
    }
    let rows = ["1.0", "2.0", "-999.0"].repeat(4).into_iter().enumerate().map(|(x, y)| format!("{x},{y}\n"));
    assert_eq!(read_with(format!("x,y\n{}", rows.collect::<String>()), missing).unwrap().classes, ["1", "2"]);
    let match_case = ReadOptions { match_case: Some(true), ..ReadOptions::default() };
    assert_eq!(
        read_with(CLEAN.replacen("plum", "Plum", 1), match_case).unwrap().classes,
        ["plum", "Plum", "pêche"]
    );

    let table = RawTable::read("orchard", CLEAN.as_bytes(), ReadOptions::default()).unwrap();
    let mut choices = table.choices(table.column(" WEIGHT").unwrap());
    choices.roles[1..3].fill(Role::Unused);
    let dataset = table.dataset(&choices).unwrap();
    assert_eq!(dataset.features, ["fruit=plum", "fruit=pêche", "fruit=(missing)"]);
    assert_eq!((dataset.classes.len(), dataset.y[3], dataset.x[3]), (0, 1100.0, 0.0));
    assert!(table.column("friut").unwrap_err().message.contains("Did you mean `fruit`?"));
}

#[test]
fn a_loosely_typed_name_never_picks_between_two_columns() {
    let file = CLEAN.replace("weight,sugar,field", "price $,price €,field_name");
    let table = RawTable::read("orchard", file.as_bytes(), ReadOptions::default()).unwrap();
    let found = ["Price €", "price", "Field name"].map(|name| table.column(name).ok());
    assert_eq!(found, [Some(1), None, Some(2)]);
}

#[test]
fn numbered_classes_sort_by_size() {
    let rows = ["10", "-1", "2", "2.0"].repeat(3).into_iter().enumerate().map(|(x, y)| format!("{x},{y}\n"));
    assert_eq!(read(format!("x,y\n{}", rows.collect::<String>())).unwrap().classes, ["-1", "2", "10"]);
}

#[test]
fn limits_are_refused_by_name() {
    assert_refused("1,2\n".repeat(2_000_200), &["2 million rows"]);
    assert_refused("1,".repeat(5000), &["4096 columns"]);
    assert_refused(",".repeat(3_000_000), &["1 MB long"]);
    let wide = (0..6).map(|row| format!("{row}.5,").repeat(1100) + "\n");
    assert_refused(wide.collect::<String>(), &["1099 inputs", "1024"]);
}

#[test]
fn a_stored_table_is_its_fields_in_postcard_and_a_cut_one_is_refused() {
    let Dataset { name, features, label, classes, x, y } = orchard();
    let bytes = orchard().to_bytes();
    assert_eq!(bytes, postcard::to_extend(&(name, features, label, classes, x, y), Vec::new()).unwrap());
    assert_eq!(Dataset::from_bytes(&bytes).unwrap(), orchard());
    assert!((0..bytes.len()).all(|len| Dataset::from_bytes(&bytes[..len]).is_err()));
}

#[test]
fn a_thinned_table_has_evenly_spaced_rows() {
    let table = Table::new(orchard()).unwrap();
    let thinned = table.thinned(2).unwrap();
    assert_eq!((&thinned.x, &thinned.y), (&[table.row(0), table.row(3)].concat(), &vec![0.0, 0.0]));
    assert_eq!(table.thinned(6).unwrap(), table);
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn written_numbers_read_back_exactly(
        rows in prop::collection::vec(prop::array::uniform3((-9.0_f32..9.0, -25..25).prop_map(|(digits, power)| digits * libm::exp10f(power as f32))), 5..30),
        decimal_comma: bool,
    ) {
        let lines: String = rows.iter().map(|[a, b, y]| format!("{a:e};{b:.9e};{y:.9e}\n")).collect();
        let dataset = read(format!("a;b;y\n{}", if decimal_comma { lines.replace('.', ",") } else { lines }))?;
        prop_assert_eq!(dataset.x, rows.iter().flat_map(|&[a, b, _]| [a, b]).collect::<Vec<_>>());
        prop_assert_eq!(dataset.y, rows.iter().map(|row| row[2]).collect::<Vec<_>>());
    }

    #[test]
    fn a_damaged_file_gives_a_sound_dataset_or_a_message(
        edits in prop::collection::vec((0..CLEAN.len(), "[-,;\t\"\r\n #.e0-9a−é]{0,3}"), 0..8),
    ) {
        let mut file = CLEAN.as_bytes().to_vec();
        for (place, text) in edits {
            let place = place.min(file.len() - 1);
            file.splice(place..=place, text.bytes());
        }
        if let Ok(dataset) = read(&file) {
            prop_assert_eq!(preview(&file).fault, None);
            Table::new(dataset)?;
        }
    }
}
