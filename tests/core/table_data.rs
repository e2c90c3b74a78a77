//! The reader keeps a table's data: its rows, its columns, and the differences between its values.

use magrad::import::{DateOrder, RawTable, ReadOptions};
use magrad::problem::{Dataset, Table};
use magrad::race::Report;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use xxhash_rust::xxh64::xxh64;

use crate::command::magrad_in;
use crate::tables::{assert_refused, preview, read, read_with};

fn csv(header: &str, rows: usize, row: impl Fn(usize) -> String) -> String {
    format!("{header}\n{}", (0..rows).map(|index| row(index) + "\n").collect::<String>())
}

/// A seeded number below `limit`, for a row and a column.
fn draw(row: usize, column: usize, limit: usize) -> usize {
    (xxh64(&(row as u64).to_le_bytes(), column as u64) % limit as u64) as usize
}

fn draws(row: usize, columns: usize, limit: usize) -> String {
    (0..columns).map(|column| format!("{},", draw(row, column, limit))).collect()
}

fn input(dataset: &Dataset, index: usize) -> Vec<f32> {
    (0..dataset.y.len()).map(|row| dataset.row(row)[index]).collect()
}

fn options(change: impl FnOnce(&mut ReadOptions)) -> ReadOptions {
    let mut options = ReadOptions::default();
    change(&mut options);
    options
}

/// `cells` as the only input of a regression.
fn series(cells: &[&str]) -> String {
    csv("when;y", cells.len(), |row| format!("{};{row}.5", cells[row]))
}

#[test]
fn gaps_are_filled_without_looking_at_labels_and_dropping_is_a_choice() {
    let file =
        "size,soil,label\n1,clay,a\n?,sand,a\n2,,a\n10,clay,b\n,sand,b\n20,clay,b\n30,sand,b\n7,clay,\n";
    let dataset = read(file).unwrap();
    assert_eq!(dataset.features, ["size", "soil=clay", "soil=sand", "soil=(missing)"]);
    assert_eq!(input(&dataset, 0), [1.0, 10.0, 2.0, 10.0, 10.0, 20.0, 30.0]);
    assert_eq!(input(&dataset, 3), [0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0]);
    let dropped = read_with(file, options(|it| it.drop_gaps = true)).unwrap();
    assert_eq!((input(&dropped, 0), dropped.features.len()), (vec![1.0, 10.0, 20.0, 30.0], 2));
}

#[test]
fn a_column_that_is_mostly_gaps_is_an_input() {
    let file = csv("lab,tick,flag,y", 30, |row| match row % 5 {
        0 => format!("{row}.5,x,1,{row}.25"),
        _ => format!(",,,{row}.25"),
    });
    assert_eq!(read(file).unwrap().features, ["lab", "tick=(missing)", "flag=(missing)"]);
}

#[test]
fn copies_that_cannot_be_chance_count_once() {
    for (columns, values) in [(8, 1000), (2, 1_000_000), (24, 2)] {
        let names: String = (0..columns).map(|column| format!("x{column},")).collect();
        let row = |row| format!("{}{}", draws(row, columns, values), ["a", "b"][draw(row, 99, 2)]);
        let once = read(csv(&format!("{names}label"), 200, row));
        for rows in [if columns == 2 { 250 } else { 201 }, 600] {
            let file =
                csv(&format!("id,{names}label"), rows, |index| format!("{index},{}", row(index % 200)));
            assert_eq!(read(&file), once, "{columns} columns, {rows} rows");
            assert_eq!(read(file.replacen("id", "specimen", 1)).unwrap().y.len(), 200);
            let records = csv(&format!("record,{names}label"), rows, |index| {
                format!("{},{}", 1001 + index, row(index % 200))
            });
            assert_eq!(read(records).unwrap().y.len(), 200);
            assert!(preview(&file).notes.concat().contains("exact copies"));
            assert_eq!(read_with(&file, options(|it| it.keep_copies = true)).unwrap().y.len(), rows);
        }
    }
}

#[test]
fn repeats_that_chance_explains_stay() {
    // Each of 16 votes follows the party nine times in ten.
    let votes = |row| {
        let vote = |column| ["y,", "n,"][(row + usize::from(draw(row, column, 10) == 0)) % 2];
        format!("{}{}", (0..16).map(vote).collect::<String>(), ["left", "right"][row % 2])
    };
    for file in [
        csv("a,b,c,label", 400, |row| format!("{}{}", draws(row, 3, 4), draw(row, 9, 2))),
        csv("a,b,label", 400, |row| format!("{},{},{}", row % 2, row / 2 % 2, (row + row / 2) % 2)),
        csv("start,end,label", 400, |row| {
            format!("{0},{1},{2}", draw(row, 0, 4000), draw(row, 0, 4000) + draw(row, 1, 10), row % 2)
        }),
        // Hourly wages from round salaries, and sizes measured in classes, repeat values that look continuous.
        csv("sex,wage", 400, |row| {
            format!("{},{}", draw(row, 0, 2), (20 + draw(row, 1, 60).pow(2)) as f64 / 2.08)
        }),
        csv("parent,child", 400, |row| {
            format!(
                "{},{}",
                15 + row % 7,
                14.0 + draw(row, 0, 8) as f64 + draw(row % 7, 1, 100) as f64 / 100.0
            )
        }),
        csv("age,label", 400, |row| format!("{},{}", 20 + row % 50, row % 50 > 25)),
        csv("a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,label", 400, votes),
    ] {
        assert_eq!(read(&file).unwrap().y.len(), 400, "{}", &file[..30]);
    }
}

#[test]
fn rows_of_fillers_stay_while_copies_beside_them_go() {
    let busy = |row| format!("{}{}", draws(row, 3, 100_000), draw(row, 9, 2));
    for idle_rows in [8, 100, 600] {
        for filler in ["0,0,0", "-999,-999,-999", ",,", "9.99,1,0"] {
            for labels in [1, 2] {
                // Of the 250 busy rows, 50 are copies.
                let file = csv("region,a,b,c,label", 250 + idle_rows, |row| match row {
                    ..250 => format!("r{},{}", row % 200 % 12, busy(row % 200)),
                    _ => format!("r{},{filler},{}", draw(row, 0, 1 + idle_rows / 60), draw(row, 1, labels)),
                });
                assert_eq!(read(file).unwrap().y.len(), 200 + idle_rows, "{idle_rows} rows of {filler}");
            }
        }
    }
    let oversampled = csv("a,b,c,label", 400, |row| busy(if row < 200 { row } else { row % 10 }));
    assert_eq!(read(oversampled).unwrap().y.len(), 200);
}

#[test]
fn numbers_beyond_float32_are_scaled_into_it() {
    for power in [-300, -50, -40, 39, 300] {
        let dataset =
            read(csv("x,y", 5, |row| format!("{}e{power},{}.5e{power}", row + 1, 7 - row))).unwrap();
        assert_eq!((&dataset.x[..], dataset.y[4]), (&[1.0, 2.0, 3.0, 4.0, 5.0][..], 3.5));
        assert_eq!(dataset.features, [format!("x in units of 1e{power}")]);
    }
}

#[test]
fn case_tells_symbols_apart_but_not_words() {
    let classes = |values: &[&str], options| {
        let file = csv("x,label", 24, |row| format!("{row}.5,{}", values[row % values.len()]));
        read_with(file, options).unwrap().classes.len()
    };
    for symbols in [
        &["AA", "Aa", "aa", "unknown"][..],
        &["AaBbCc", "AABBCC", "aabbcc", "other"],
        &["Co", "CO", "Cu"],
        &["A", "a", "B", "b"],
        &["10 mW", "10 MW", "none at all"],
        &["BRCA1", "Brca1", "TP53"],
        &["Polish", "polish"],
    ] {
        assert_eq!(classes(symbols, ReadOptions::default()), symbols.len(), "{symbols:?}");
    }
    assert_eq!(classes(&["Yes", "yes", "YES", "No", "no", "NO"], ReadOptions::default()), 2);
    assert_eq!(classes(&["M", "m", "F", "f"], options(|it| it.match_case = Some(false))), 2);
}

#[test]
fn a_date_is_the_input_when_there_is_no_other() {
    // A spreadsheet numbers 1 January 2010 as 40,179.
    let (months, days) = ([0.0, 31.0, 59.0, 365.0], [0.0, 1.0, 12.0, 31.0]);
    for (cells, expected) in [
        (["2010-01", "2010-02", "2010-03", "2011-01"], months),
        (["1/2010", "2/2010", "3/2010", "1/2011"], months),
        (["Jan-10", "Feb-10", "Mar-10", "Jan-11"], months),
        (["January 2010", "February 2010", "March 2010", "January 2011"], months),
        (["2010M01", "2010M02", "2010M03", "2011M01"], months),
        (["1/1/2010", "2/1/2010", "3/1/2010", "1/1/2011"], months),
        (["2010 Q1", "2010-Q2", "Q3 2010", "2011Q1"], [0.0, 90.0, 181.0, 365.0]),
        (["2009-W53", "2010-W01", "2010-W02", "2010-W03"], [-4.0, 3.0, 10.0, 17.0]),
        (["01/01/10", "02/01/10", "13/01/10", "01/02/10"], days),
        (["1/1/2010", "1/2/2010", "1/13/2010", "2/1/2010"], days),
        (["40179", "40180", "40191", "40210"], days),
        (["1.1.2010", "2.1.2010", "13.1.2010", "1.2.2010"], days),
        (["Fri, Jan 1, 2010", "2nd of January 2010", "13-Jan-10", "2010年2月1日"], days),
        (
            [
                "2010-01-01T06:00:00Z",
                "2010-01-01 14:00+02:00",
                "2010/1/1 6:00 PM",
                "2010-01-01 19:00:00.0-05",
            ],
            [0.25, 0.5, 0.75, 1.0],
        ),
    ] {
        assert_eq!(
            read(series(&cells)).map(|it| it.x),
            Ok(expected.map(|day| 40_179.0 + day).into()),
            "{cells:?}"
        );
    }
    let table =
        RawTable::read("", b"day,rain,y\n2024-01-01,5,1\n2024-01-02,3,0", ReadOptions::default()).unwrap();
    assert_ne!(table.choices(2).roles[0], table.role_if_used(0));
    assert_eq!(table.choices_without(2, &[1]).roles[0], table.role_if_used(0));
}

#[test]
fn a_date_that_reads_two_ways_is_asked_about() {
    let file = series(&["01/01/2010", "02/03/2010", "03/04/2010", "04/05/2010"]);
    assert_refused(&file, &["Row 3, column `when`", "`02/03/2010` reads two ways"]);
    let second = |order| read_with(&file, options(|it| it.dates = Some(order))).unwrap().x[1] - 40_179.0;
    assert_eq!([second(DateOrder::DayFirst), second(DateOrder::MonthFirst)], [60.0, 33.0]);
}

#[test]
fn durations_are_numbers() {
    assert_eq!(
        read(series(&["59:30", "1:02:03", "0:01.5", "100:00:00"])).unwrap().x,
        [3570.0, 3723.0, 1.5, 360_000.0]
    );
}

#[test]
fn a_count_is_an_input_unless_it_is_a_name_or_gives_the_class_away() {
    let is_used = |name: &str, cell: fn(usize) -> String, label: fn(usize) -> usize| {
        let file = csv(&format!("{name},x,y"), 900, |row| format!("{},{row}.5,{}", cell(row), label(row)));
        read(file).unwrap().features[0].starts_with(name)
    };
    let (mixed, sorted) = (|row| draw(row, 0, 2), |row| row / 450);
    assert!(is_used("year", |row| (1100 + row).to_string(), sorted));
    assert!(is_used("day", |row| (1 + row).to_string(), mixed));
    assert!(is_used("day", |row| (1 + row).to_string(), |row| 3 * row));
    assert!(is_used("timestamp", |row| (1_700_000_000 + 60 * row).to_string(), mixed));
    assert!(is_used("store_id", |row| (row % 7).to_string(), mixed));
    assert!(is_used("town", |row| format!("town {}", row % 150), mixed));
    assert!(!is_used("specimen", |row| (1 + row).to_string(), sorted));
    assert!(!is_used("specimen", |row| (1 + row).to_string(), |row| row / 449 % 2));
    assert!(!is_used("patient_id", |row| (row / 2).to_string(), mixed));
}

#[test]
fn a_last_row_is_a_total_only_if_it_adds_up() {
    let rows = "x,z,quality\n1,10,Poor\n2,30,Good\n4,20,Poor\n6,50,Good\n";
    for (last, count) in [
        ("9,12,Average", 5),
        ("3,12,Mean", 5),
        ("7,70,Total", 5),
        ("9,12,Average\n22,122,Total", 5),
        ("13,27.5,Grand total", 4),
        ("3.3,28,Average", 4),
        ("Total,111,Good", 4),
        ("13,110,Total\n6,50,Max", 4),
        ("1,10,Min\n6,50,Max\n3.25,27.5,Average", 4),
        ("3,28,Max", 5),
        ("0.25,10,Poor\n2.7,24,Mean\n1,1,SD", 5),
        ("9,12,Max\n22,122,Total", 5),
    ] {
        assert_eq!(read(format!("{rows}{last}")).unwrap().y.len(), count, "{last}");
    }
}

#[test]
fn subtotals_are_skipped_only_if_every_one_adds_up() {
    let with = |[east, north, west, grand]: [&str; 4]| {
        read(format!(
            "region,area,price\nEast,3,10\nEast,5,31\nEast,4,19\n{east}\nNorth,2,8\n{north}\n\
             West,7,52\nWest,9,44\nWest,5,27\n{west}\n{grand}"
        ))
    };
    let clean = with([""; 4]);
    for totals in [
        ["East Total,,60", "North Total,,8", "West Total,,123", "Grand Total,,191"],
        ["Subtotal,12,60", "Subtotal,2,8", "Subtotal,21,123", ""],
    ] {
        assert_eq!(with(totals), clean, "{totals:?}");
    }
    assert_eq!(with(["Total,12,60", "Total,2,8", "Total,6,41", ""]).unwrap().y.len(), 10);
    assert_eq!(with(["Total,12,60", "", "", ""]).unwrap().y.len(), 8);
}

#[test]
fn a_row_that_may_be_a_subtotal_is_pointed_out() {
    let doubt = |[east, west, grand]: [&str; 3]| {
        let file = format!(
            "region,area,price\nEast,3,10\nEast,5,31\nEast,4,19\n{east}\nWest,7,52\nWest,9,44\nWest,5,27\n{west}\n{grand}"
        );
        let notes = preview(file).notes;
        notes.iter().find_map(|note| Some(note.split_once("a total or an average: ")?.1.to_owned()))
    };
    for (totals, expected) in [
        (["East Total,,60", "West Total,,120", ""], Some("row 5 (`East Total`), row 9 (`West Total`).")),
        (["Mean,4,20", "Mean,7,41", ""], Some("row 5 (`Mean`), row 9 (`Mean`).")),
        (["Total,12,60", "", ""], Some("row 5 (`Total`).")),
        (["East Total,,60", "West Total,,123", "Grand Total,,183"], None),
        (["East,2,8", "Total,35,191", ""], None),
        (["Average,6,11", "Average,2,90", ""], None),
    ] {
        assert_eq!(doubt(totals).as_deref(), expected, "{totals:?}");
    }
}

#[test]
fn a_class_or_a_group_that_is_named_like_a_total_is_data() {
    for name in ["average", "total"] {
        let class = |row| ["poor", name, "good"][draw(row, 0, 3)];
        let survey = csv("year,food,rating", 60, |row| format!("2024,f{},{}", draw(row, 1, 4), class(row)));
        let kept = read_with(survey, options(|it| it.keep_copies = true)).unwrap();
        assert_eq!((kept.y.len(), kept.classes.len()), (60, 3), "{name}");
    }
    let group = |(name, price): (&str, u32)| {
        format!(
            "{name},1,{price}\n{name},2,{}\n{name},3,9.5\n{name} Total,,{}.5\n",
            price + 1,
            2 * price + 10
        )
    };
    let games: String = [("Chess", 20), ("Total War", 40), ("Go", 70)].map(group).concat();
    assert_eq!(read(format!("game,year,price\n{games}")).unwrap().y.len(), 9);
}

#[test]
fn a_row_of_sums_needs_no_name_and_may_stand_first() {
    let rows: String = (1..=20).map(|row| format!("h{row},{row},{}.5\n", 2 * row)).collect();
    let clean = read(format!("house,area,price\n{rows}"));
    for (above, below) in
        [("", ",,\n,210,430"), ("", ",,430"), ("Total,210,430\n", ""), ("Total,10.5,430\n", "")]
    {
        assert_eq!(read(format!("house,area,price\n{above}{rows}{below}")), clean, "{above}{below}");
    }
    let signed = csv("name,change,price", 20, |row| format!("p{row},{},{row}.5", row as i32 - 10));
    assert_eq!(read(format!("{signed}合计,-10,200")), read(signed));
    let doubling = csv("size,time", 16, |row| format!("{},{}", 1 << row, 3 << row));
    assert_eq!(read(doubling).unwrap().y.len(), 16);
}

#[test]
fn a_few_cells_beside_the_table_are_not_its_label() {
    for gap in ["", "NA"] {
        let summary = |row: usize| if row < 4 { (row * row).to_string() } else { gap.into() };
        let text =
            csv("x,kind,summary", 20, |row| format!("{row}.5,{},{}", ["a", "b"][row % 2], summary(row)));
        assert_eq!(read(&text).unwrap().classes, ["a", "b"]);
        let table = RawTable::read("t", text.as_bytes(), ReadOptions::default()).unwrap();
        assert!(table.choices(2).regression, "four numbers on four rows are no classes");
    }
}

#[test]
fn a_stated_header_that_recurs_among_words_is_skipped() {
    let export = csv("colour,ripe", 10, |row| {
        format!("{},{}", ["red", "green", "blue"][row % 3], ["yes", "no"][row % 2])
    });
    assert_eq!(
        read_with(export.repeat(3), options(|it| it.header = Some(true))).unwrap().classes,
        ["no", "yes"]
    );
}

#[test]
fn two_spellings_of_one_numbered_class_are_said_to_be_one() {
    let table = csv("x,version", 20, |row| format!("{row}.5,{}", ["3.1", "3.10", "3.9"][row % 3]));
    let notes = preview(table).notes.join(" ");
    assert!(notes.contains("`3.10` is read as `3.1`"), "{notes}");
}

#[test]
fn classes_that_look_like_numbers_keep_their_names() {
    for names in [
        ["3G", "4G", "5G"],
        ["1st", "2nd", "3rd"],
        ["2.4GHz", "5GHz", "6GHz"],
        ["5 kg", "10 kg", "20 kg"],
        ["4G", "5G", "LTE"],
        ["01", "02", "10"],
        ["5%", "10%", "20%"],
    ] {
        assert_eq!(
            read(csv("x,label", 12, |row| format!("{row}.5,{}", names[row % 3]))).unwrap().classes,
            names
        );
    }
}

#[test]
fn an_uneven_row_can_be_skipped() {
    let rows = "1,2,a\n3,4,b\n5,6,a\n7,9,b\n8,1,a\n";
    for file in [format!("x,z,y\n{rows}9,b\n"), format!("x,z,y\n2,2,2,b\n{rows}"), format!("{rows}2,2,2,b\n")]
    {
        assert_refused(&file, &["skip uneven rows"]);
        assert_eq!(
            read_with(&file, options(|it| it.skip_uneven_rows = true)).map(|it| it.x),
            read(rows).map(|it| it.x)
        );
    }
}

#[test]
fn the_preview_counts_the_rows_that_the_race_holds_out() {
    for (rows, said, held_out) in
        [(4, "too few to hold any out", 0), (5, "1 row is held out", 1), (26, "6 rows are held out", 6)]
    {
        let file = csv("x,y", rows, |row| format!("{row}.5,{}", row % 2));
        assert!(preview(&file).summary.unwrap().contains(said), "{rows} rows");
        let problem = crate::saving::link_to(Table::new(read(&file).unwrap()).unwrap())
            .experiment
            .checked_problem()
            .unwrap();
        assert_eq!(problem.learning().unwrap().rows(magrad::problem::Subset::Test).len(), held_out);
    }
}

#[test]
fn the_command_suits_default_step_sizes_to_a_regression() {
    let folder = tempfile::tempdir().unwrap();
    let file = csv("a,b,y", 200, |row| {
        format!("{}{}", draws(row, 2, 1000), draw(row, 0, 1000) * draw(row, 1, 1000))
    });
    std::fs::write(folder.path().join("area.csv"), file).unwrap();
    let run = |arguments: &str| -> Report {
        serde_json::from_str(&magrad_in(folder.path(), &format!("run --json {arguments}")).1).unwrap()
    };
    let suited = run("--data area.csv --steps 300 --opt sgd");
    assert_eq!(suited.runs[0].diverged_at, None);
    let usual = magrad::optimizer::OptimizerSpec::parse("sgd").unwrap();
    let typed = run(&format!("--data area.csv --steps 300 --opt sgd:lr={}", usual.get("lr").unwrap()));
    assert!(typed.runs[0].diverged_at.is_some());
    for report in [suited, typed] {
        assert_eq!(run(&report.link).link, report.link);
        assert_eq!(run(&format!("{} --data area.csv", report.link)).link, report.link);
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn an_offset_never_blurs_differences(
        steps in prop::collection::vec(0..20_000_i64, 5..40),
        offset in prop::sample::select(vec![0, 30_000_000, -1_700_000_000, 1_700_000_000_000, 900_000_000_000_000_i64]),
        power in -6..1_i32,
    ) {
        let cell = |row: usize| format!("{}e{power}", offset + steps[row]);
        let table = RawTable::read("", csv("x,y", steps.len(), |row| format!("{0},{0}", cell(row))).as_bytes(), options(|it| it.keep_copies = true))?;
        let dataset = table.dataset(&magrad::import::Choices { regression: true, ..table.choices(1) })?;
        let range = (steps.iter().max().unwrap() - steps.iter().min().unwrap()) as f64;
        for values in [&dataset.x, &dataset.y] {
            for (value, step) in values.iter().zip(&steps) {
                let read = (f64::from(*value) - f64::from(values[0])) / libm::exp10(power.into());
                prop_assert!((read - (step - steps[0]) as f64).abs() <= 0.3 + range * 1e-3, "{read} for {step}");
            }
        }
    }
}
