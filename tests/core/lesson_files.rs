//! Reading, writing and checking lessons, and `magrad lesson`.

use magrad::classroom::{Conclusion, Course, MAX_LESSON_BYTES, TextNode};
use magrad::experiment::Link;
use magrad::race::{Measure, Race, Recording};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use crate::command::magrad_in;

const SAMPLE: &str = include_str!("../fixtures/v2/course.lesson.json");
/// The height is x², so a step of 0.25 halves x: the costs of the steps are 16, 4, 1, 0.25 and 0.0625.
const BOWL: &str = "problem=landscape&formula=x^2&start=4,0&steps=5&opt=sgd:lr=0.25&opt=sgd:lr=1e30";

/// A lesson of one part, with some of that part's fields changed.
fn lesson(changes: Value) -> Value {
    let mut part = json!({
        "question": "Well?", "choices": ["a", "b"], "answer": 1, "link": BOWL,
        "numbers": { "x": "/runs/0/first_cost" }, "claims": ["x > 0"], "explanation": ["{x}"],
    });
    part.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    json!({ "format": 2, "title": "A lesson", "parts": [part] })
}

fn conclusion_of(file: &Value) -> Conclusion {
    Course::read(&file.to_string()).unwrap().lessons[0].parts[0].run().unwrap()
}

fn conclude(changes: Value) -> Conclusion {
    conclusion_of(&lesson(changes))
}

fn refusal(file: &Value) -> String {
    Course::read(&file.to_string()).unwrap_err().message
}

#[test]
fn a_number_is_read_at_a_step_or_over_a_range() {
    for (fields, expected) in [
        (json!({ "measure": "cost", "step": 3 }), "1"),
        (json!({ "measure": "cost" }), "0.0625"),
        (json!({ "measure": "cost", "take": "max", "from": 2 }), "4"),
        (json!({ "measure": "cost", "take": "min", "to": 4 }), "0.25"),
        (json!({ "measure": "cost", "take": "mean", "from": 1, "to": 3 }), "7"),
        (json!({ "measure": "cost", "take": "step_of_min" }), "5"),
        (json!({ "measure": "cost", "take": "step_of_max" }), "1"),
        (json!({ "measure": "cost", "take": "first_below", "level": 2 }), "3"),
        (json!({ "measure": "cost", "take": "first_above", "level": 2, "from": 2 }), "2"),
        (json!({ "measure": "gradient_norm", "step": 2 }), "4"),
        (json!({ "measure": "sharpness", "step": 0 }), "2"),
    ] {
        let mut number = fields.clone();
        number["racer"] = json!(1);
        assert_eq!(conclude(json!({ "numbers": { "x": number } })).plain_explanation(), expected, "{fields}");
    }
}

#[test]
fn a_layers_number_is_that_layers_reading() {
    let (link, measure) = ("hidden=3,3&steps=2&opt=sgd", Measure::named("gradient_norm").unwrap());
    let mut race = Race::new(Link::parse(link).unwrap().experiment, Recording::Everything).unwrap();
    race.finish();
    let layers = &race.racers()[0].history().readings(measure).last().unwrap().layers;
    for (layer, expected) in (1..).zip(layers) {
        let numbers = json!({ "x": { "racer": 1, "measure": "gradient_norm", "layer": layer } });
        let shown = conclude(json!({ "link": link, "numbers": numbers, "explanation": ["{x:12}"] }));
        assert!((shown.plain_explanation().parse::<f64>().unwrap() / expected - 1.0).abs() < 1e-10);
    }
}

#[test]
fn a_racer_that_diverged_ranks_last_and_has_no_later_readings() {
    let numbers = json!({
        "x": "/runs/1/score", "calm": "/runs/0/score",
        "lost": { "path": "/runs/1/outcome", "is": "diverged" }, "other": { "path": "/runs/0/outcome", "is": "diverged" },
    });
    let conclusion = conclude(json!({ "numbers": numbers, "claims": ["calm < x", "lost", "other == 0"] }));
    assert!(conclusion.holds && conclusion.plain_explanation() == "∞", "{conclusion:?}");
    let conclusion = conclude(json!({ "numbers": numbers, "explanation": [r"{x:%} {x:list} $\val{x:%}$"] }));
    assert_eq!(conclusion.plain_explanation(), "∞ ∞ ${∞}$");

    let conclusion =
        conclude(json!({ "numbers": { "x": { "racer": 2, "measure": "cost" } }, "claims": ["x != 0"] }));
    assert!(!conclusion.holds && !conclusion.claims[0].holds);
    assert!(conclusion.missing["x"].contains("diverged at step"), "{conclusion:?}");
}

#[test]
fn a_number_that_the_run_lacks_is_named_with_the_reason() {
    let long = "problem=ravine&steps=3000&opt=sgd";
    for (number, reason) in [
        (json!("/runs/7/score"), "no number at /runs/7/score"),
        (json!("/runs/0/diverged_at"), "no number at /runs/0/diverged_at"),
        (json!({ "racer": 1, "measure": "test_cost", "step": 1000 }), "the nearest is 990"),
        (json!({ "racer": 1, "measure": "cost", "take": "first_below", "level": -1 }), "never reaches -1"),
    ] {
        let conclusion = conclude(json!({ "link": long, "numbers": { "x": number }, "claims": ["1"] }));
        assert!(!conclusion.holds && conclusion.missing["x"].contains(reason), "{conclusion:?}");
    }
}

#[test]
fn a_claim_must_hold_on_every_seed() {
    let link = "seed=7&hidden=3&steps=1&opt=sgd";
    let costs = [7, 8, 9].map(|seed| {
        let link = Link::parse(&link.replace('7', &seed.to_string())).unwrap();
        let mut race = Race::new(link.experiment, Recording::Costs).unwrap();
        race.finish();
        race.report(false).runs[0].first_cost.unwrap()
    });
    let conclusion = conclude(json!({
        "link": link, "seeds": 3, "derived": { "top": "max: x", "count": "sum: x > 0" },
        "claims": ["x <= top", "x < top", "max: x < top"], "explanation": ["{x:list}; {count}"],
    }));
    assert_eq!(conclusion.claims.iter().map(|it| it.holds).collect::<Vec<_>>(), [true, false, true]);
    assert_eq!(conclusion.claims[2].evidence.matches(" / ").count(), 4, "two numbers on three seeds");
    let highest = (0..3).max_by(|&one, &other| costs[one].total_cmp(&costs[other])).unwrap();
    assert!(
        !conclusion.holds && conclusion.claims[1].evidence.ends_with(&format!("(run {} of 3)", highest + 1))
    );
    assert_eq!(
        conclusion.plain_explanation(),
        format!("{:.2}, {:.2}, {:.2}; 3", costs[0], costs[1], costs[2])
    );
}

#[test]
fn gaps_and_tex_braces_live_together() {
    let derived = json!({ "big": "x * 1000", "tiny": "x / 1e9", "half": "x / 32" });
    for (text, expected) in [
        ("{x}. {big} {half:%} {tiny:1}", "16. 16,000 50% 2e-8"),
        (r"$\frac{x}{2} = \val{x}$ \{x} `{x}` \$", r"$\frac{x}{2} = {16}$ {x} {x} $"),
        (r"$\val{big} \val{half:%} \val{tiny:1}$", r"${16{,}000} {50\%} {2\times10^{-8}}$"),
        ("It costs $5 or $6: **{x}**", "It costs $5 or $6: 16"),
    ] {
        assert_eq!(
            conclude(json!({ "derived": derived, "explanation": [text] })).plain_explanation(),
            expected
        );
    }
}

#[test]
fn markup_stays_text_and_only_safe_links_are_links() {
    fn elements(nodes: &[TextNode]) -> Vec<String> {
        let of = |node: &TextNode| match node {
            TextNode::Element { tag, detail, children } => {
                [vec![format!("{tag}{detail}")], elements(children)].concat()
            }
            _ => Vec::new(),
        };
        nodes.iter().flat_map(of).collect()
    }
    let text = "a <img src=x onerror=go()> ![b](https://example.org/b.png) [c](javascript:go()) [d](//example.org) \
                [e](data:text/html,e) [f](HTTPS://example.org) <g@example.org>";
    let conclusion = conclude(json!({ "explanation": [text, "<script>go()</script>"] }));
    assert_eq!(
        elements(&conclusion.explanation),
        ["p", "aHTTPS://example.org", "amailto:g@example.org", "p"]
    );
    let shown = "a <img src=x onerror=go()> b c d e f g@example.org\n<script>go()</script>";
    assert_eq!(conclusion.plain_explanation(), shown);
}

#[test]
fn a_fault_names_its_lesson_part_and_field() {
    let measured = |fields: &str| json!({ "numbers": { "x": serde_json::from_str::<Value>(&format!("{{{fields}}}")).unwrap() } });
    for (changes, expected) in [
        (json!({ "answer": 3 }), "`answer`: it must be from 1 to 2"),
        (json!({ "answer": "2" }), "`answer`: expected a whole number"),
        (json!({ "seeds": -1 }), "`seeds`: expected a whole number"),
        (json!({ "about_r": "yes" }), "`about_r`: expected true or false"),
        (json!({ "explanation": "a" }), "`explanation`: expected a list in square brackets"),
        (json!({ "numbers": ["a"] }), "`numbers`: expected named fields in braces"),
        (measured(r#""racer": "1", "measure": "cost""#), "`numbers` x: expected a whole number"),
        (measured(r#""racer": 1, "measure": "cost", "level": "1""#), "`numbers` x: expected a number"),
        (json!({ "choices": ["a", 2] }), "`choices` 2: expected text in quotes"),
        (json!({ "choices": ["a", " "] }), "`choices` 2: this has yet to be written"),
        (json!({ "choices": vec!["a"; 11] }), "`choices`: it takes from 1 to 10"),
        (json!({ "qestion": "" }), "`qestion`: unknown field"),
        (json!({ "link": "opt=adma" }), "`link`: "),
        (json!({ "link": "study.kind=swep" }), "`link`: "),
        (json!({ "link": "table=file.0123456789abcdef" }), "`link`: this race's table is too large"),
        (json!({ "link": "view.scale=lag" }), "`link`: view.scale"),
        (json!({ "seeds": 101 }), "`seeds`: it takes from 1 to 100"),
        (json!({ "seeds": 2, "link": "study.kind=compare" }), "`seeds`: a study has its own"),
        (json!({ "claims": [] }), "`claims`: a part needs at least one"),
        (json!({ "claims": ["x > 0", "y > 0"] }), "`claims` 2: "),
        (json!({ "derived": { "y": "most: x" } }), "`derived` y: `most` is not one of"),
        (json!({ "numbers": { "x": 3 } }), "`numbers` x: a number is a pointer"),
        (json!({ "numbers": { "x": "runs/0" } }), "`numbers` x: `runs/0` is not a pointer"),
        (measured(r#""racer": 3, "measure": "cost""#), "`numbers` x: the race has no racer 3"),
        (measured(r#""racer": 1, "measure": "sharpnes""#), "`numbers` x: Unknown measure"),
        (measured(r#""racer": 1, "measure": "accuracy""#), "`numbers` x: racer 1 has no accuracy"),
        (measured(r#""racer": 1, "measure": "cost", "step": 6"#), "`numbers` x: step 6 is past"),
        (measured(r#""racer": 1, "measure": "cost", "layer": 1"#), "`numbers` x: cost has no value for each"),
        (measured(r#""racer": 1, "measure": "cost", "take": "first_above""#), "`numbers` x: `first_above`"),
        (json!({ "explanation": ["{typo}"] }), "`explanation`: no number is called `typo`"),
        (json!({ "explanation": ["{x"] }), "`explanation`: `{x` has no closing brace"),
        (json!({ "setting": r"$\nosuch$" }), r"`setting`: the formula `\nosuch` has a mistake"),
        (json!({ "setting": "a".repeat(10_001) }), "`setting`: this is longer than the limit"),
        (json!({ "setting": ">".repeat(5000) }), "`setting`: lists, quotes and styles go at most"),
        (json!({ "setting": format!("${}x{}$", "{".repeat(20), "}".repeat(20)) }), "`setting`: the formula"),
    ] {
        let mut second = lesson(json!({}));
        second["parts"].as_array_mut().unwrap().push(lesson(changes)["parts"][0].take());
        let message = refusal(&json!({ "lessons": [lesson(json!({})), lesson(json!({})), second] }));
        assert!(message.starts_with(&format!("lesson 3, part 2, {expected}")), "{message}");
    }
    assert_eq!(refusal(&json!({ "title": "", "parts": [{}] })), "lesson 1, part 1: missing field `question`");
    assert!(refusal(&json!({ "format": 3 })).contains("from a newer MAGrad Lab"));
    assert!(refusal(&json!({ "lessons": [] })).starts_with("`lessons`: it takes from 1 to 50"));
    assert!(Course::read("{\n\"title\": }").unwrap_err().message.contains("line 2"));
    for (text, expected) in [
        ("// Mine\n{}", "line 1 has a comment"),
        ("{\n\"title\": \"\", /* Mine */ }", "line 2 has a comment"),
        ("a,b\n1,2", "this is not a lesson file"),
        ("[]", "this is not a lesson file"),
    ] {
        assert!(Course::read(text).unwrap_err().message.starts_with(expected), "{text}");
    }
}

#[test]
fn a_single_backslash_in_a_formula_is_refused_by_its_place() {
    let read = |format: u8, field: &str, typed: &str| {
        let mut file =
            lesson(json!({ field: if field == "question" { json!("HERE") } else { json!(["HERE"]) } }));
        file["format"] = json!(format);
        Course::read(&file.to_string().replace("HERE", typed))
    };
    let escapes = [
        r"$\beta$",
        r"$\frac{1}{2}$",
        r"$a \times b$",
        r"$\theta$",
        r"$\rho$",
        r"$\nabla f$",
        r"$$\nu$$",
        r"$$\n\nabla\n$$",
    ];
    for field in ["question", "choices", "explanation"] {
        let in_field = escapes.map(|typed| (typed, format!("lesson 1, part 1, `{field}`")));
        for (typed, place) in
            in_field.into_iter().chain([r"$\eta$", r"$\upsilon$"].map(|it| (it, "line 1".into())))
        {
            let message = read(2, field, typed).expect_err(typed).message;
            assert!(message.starts_with(&place), "{message}");
            assert!(message.ends_with("In a JSON file, write each backslash twice"), "{message}");
        }
    }
    for typed in
        [r"$\\beta$", r"$$\nu = 1 \\\\\n\tx = 2\r\n$$", r"$a +\nb$", r"$5,\ne.g. $6", r"$a$\ne.g. $b$"]
    {
        read(2, "question", typed).expect(typed);
    }
    for typed in escapes {
        read(1, "question", typed).expect(typed);
    }
}

#[test]
fn the_deepest_formulas_do_not_overflow_the_stack() {
    for opening in [r"\hat", r"\sqrt", r"\left(", "x^", r"\not", r"\frac1", r"\sqrt["] {
        let setting = format!("${} x$", opening.repeat(995 / opening.len()));
        let outcome = Course::read(&lesson(json!({ "setting": setting })).to_string());
        assert!(outcome.err().is_none_or(|error| error.message.contains("the formula")));
    }
}

#[test]
fn sizes_are_limited_in_a_file_and_in_a_link() {
    assert!(
        Course::read(&" ".repeat(MAX_LESSON_BYTES + 1))
            .unwrap_err()
            .message
            .contains("at most 300,000 bytes")
    );
    let wordy = lesson(json!({ "setting": "a".repeat(9000) }));
    assert!(refusal(&json!({ "lessons": vec![wordy; 34] })).contains("at most 300,000 bytes"));
    let mut long = lesson(json!({}));
    long["parts"] = json!(vec![long["parts"][0].clone(); 19]);
    assert!(refusal(&json!({ "lessons": vec![long; 8] })).contains("at most 150 parts in all"));
    let carrying = |packed: &str| Course::from_link(&Link::parse(&format!("class.course={packed}")).unwrap());
    use base64ct::{Base64UrlUnpadded, Encoding};
    let bomb =
        Base64UrlUnpadded::encode_string(&miniz_oxide::deflate::compress_to_vec(&vec![b' '; 5_000_000], 1));
    assert!(carrying(&bomb).unwrap_err().message.contains("at most 300,000 bytes"));
    let link = Course::read(SAMPLE).unwrap().to_link().unwrap();
    assert!(carrying(&link.extra("class.course").unwrap()[..400]).unwrap_err().message.contains("cut short"));
}

#[test]
fn a_parts_link_brings_no_assignment_and_no_ending() {
    let link = format!("{BOWL}&at=5&class.task=Go&view.embed=1&view.scale=log");
    let course = Course::read(&lesson(json!({ "link": link })).to_string()).unwrap();
    let link = course.lessons[0].parts[0].link().unwrap();
    assert_eq!((link.replay, link.extras), (None, vec![("view.scale".into(), "log".into())]));
}

#[test]
fn the_command_prints_each_claim_and_exits_1_on_a_false_one() {
    let folder = tempfile::tempdir().unwrap();
    let run = |file: Value, flags: &str| {
        std::fs::write(folder.path().join("my.json"), format!("\u{feff}{file}")).unwrap();
        magrad_in(folder.path(), &format!("lesson my.json{flags}"))
    };
    let (code, printed, _) = run(lesson(json!({ "explanation": ["It starts at {x}.\u{1b}[2J"] })), "");
    assert!(
        code == 0 && printed.contains("holds    x > 0    [x = 16]\n  Answer: a\n  It starts at 16. [2J"),
        "{printed}"
    );
    let (code, printed, _) =
        run(lesson(json!({ "claims": ["x > 0", "x > 20"], "explanation": ["Secret"] })), "");
    assert!(code == 1 && printed.contains("FALSE    x > 20") && !printed.contains("Secret"), "{printed}");
    let (code, _, errors) = run(lesson(json!({ "answer": 9 })), "");
    assert!(code == 2 && errors.contains("my.json: lesson 1, part 1, `answer`"), "{errors}");
    let (code, _, errors) = run(lesson(json!({ "link": "steps=10000000&hidden=500,500", "seeds": 100 })), "");
    assert!(code == 2 && errors.contains("add --yes"), "{errors}");

    let sample = || serde_json::from_str(SAMPLE).unwrap();
    let link = include_str!("../fixtures/v2/course-link.txt").trim();
    let from_link = magrad_in(folder.path(), &format!("lesson {link}"));
    std::fs::write(folder.path().join("link.txt"), format!("https://example.org/#{link}")).unwrap();
    assert_eq!(magrad_in(folder.path(), "lesson link.txt"), from_link);
    assert_eq!(
        [run(sample(), " --threads 1"), run(sample(), " --threads 5")],
        [from_link.clone(), from_link]
    );
}

/// Pieces that mean something to Markdown, TeX or a gap.
fn tricky_text() -> impl Strategy<Value = String> {
    #[rustfmt::skip]
    let pieces = vec![
        "*", "**", "_", "__", "$", "$$", "`", "```", "\\", "#", "- ", "+ ", "1. ", "2) ", "> ", "[", "](", ")", "![", "<b>", "<",
        "&amp;", "~~", "|", "---", "===", " ", "    ", "\n", "\n\n", "a", "é", "ع", "7", ".", "{x}", "{", "}", "\\val", "\\frac", "^",
    ];
    prop::collection::vec(prop::sample::select(pieces), 0..12).prop_map(|pieces| pieces.concat())
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 1000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn text_of_format_1_reads_as_it_was_written(text in tricky_text()) {
        let text = text.split("{x}").map(|words| words.replace(['{', '}'], "")).collect::<Vec<_>>().join("{x}");
        let mut file = lesson(json!({ "explanation": [text], "setting": format!("{{{text}") }));
        file.as_object_mut().unwrap().remove("format");
        let as_a_page_shows_it = text.replace("{x}", "16").split_whitespace().collect::<Vec<_>>().join(" ");
        prop_assert_eq!(conclusion_of(&file).plain_explanation(), as_a_page_shows_it);
    }

    #[test]
    fn what_is_read_comes_back_from_its_file_and_its_link(text in tricky_text(), title in "\\PC{0,9}", lessons in 1..3usize) {
        let mut file = lesson(json!({ "setting": text, "explanation": [text, "{x}"] }));
        file["summary"] = json!(title);
        if let Ok(course) = Course::read(&json!({ "lessons": vec![file; lessons] }).to_string()) {
            prop_assert_eq!(&Course::read(&course.write()).unwrap(), &course);
            let link = Link::parse(&course.to_link().unwrap().to_fragment()).unwrap();
            prop_assert_eq!(Course::from_link(&link).unwrap(), course);
        }
    }

    #[test]
    fn a_file_with_any_value_replaced_is_read_or_refused_by_place(
        turns in prop::collection::vec(any::<prop::sample::Index>(), 2..8),
        value in prop_oneof![
            tricky_text().prop_map(Value::from),
            prop::sample::select(vec![json!(null), json!(0), json!(-1), json!(u64::MAX), json!(0.5), json!([]), json!({}), json!([[]])]),
        ],
    ) {
        let mut file: Value = serde_json::from_str(SAMPLE).unwrap();
        let mut place = &mut file["lessons"];
        for turn in turns {
            let len = place.as_array().map_or(0, Vec::len) + place.as_object().map_or(0, |fields| fields.len());
            place = match place {
                Value::Array(items) => &mut items[turn.index(len)],
                Value::Object(fields) => fields.values_mut().nth(turn.index(len)).unwrap(),
                leaf => leaf,
            };
        }
        *place = value;
        if let Err(error) = Course::read(&file.to_string()) {
            prop_assert!(error.message.starts_with("lesson "), "{}", error.message);
        }
    }
}
