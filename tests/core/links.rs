//! Links: what they carry, what they survive, and what they refuse.

use base64ct::{Base64UrlUnpadded, Encoding};
use magrad::ErrorKind;
use magrad::experiment::{Experiment, Link, Reading, SETTINGS};
use magrad::optimizer::OptimizerSpec;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;

use crate::formula::seeded;

const RULE: &str = "# Mine: 100% <b>bold</b> & more…\nparam lr = 0.5\nw = w - lr * sign(g)  # + nothing\n";

fn full_link() -> Link {
    let text = "seed=9&steps=500&problem=formula&formula=x1 + x2 > 1&hidden=8,4&activation=gelu&init=he&batch=7\
                &samples=40&noise=0.1&features=x1^2; sin(x2)&l1=1e-5&l2=0.01&opt=adam:lr=0.3,beta1=0.8\
                &edit=1@250:lr=0.03,beta2=0.9&at=300&fp=0123456789ab,ba9876543210&class.note=Try it, then say why.";
    let mut link = Link::parse(text).unwrap();
    let mut typed = OptimizerSpec::from_rule(RULE).unwrap();
    typed.apply("lr=0.02,warmup=10").unwrap();
    link.experiment.racers.push(typed.into());
    link
}

fn address() -> String {
    format!("https://example.org/lab/index.html#{}", full_link().to_fragment())
}

#[test]
fn defaults_are_the_papers_job_and_never_change() {
    let spelled_out = "v=1&seed=1&steps=10000&problem=zebra&stripes=1&hidden=100&activation=tanh&init=paper&batch=100\
                       &samples=0&noise=0&l1=0&l2=0&opt=magrad:lr=1,eps=1e-8&opt=adam:lr=0.01,beta1=0.9,beta2=0.999\
                       &opt=rmsprop:lr=0.01,decay=0.9&opt=sgd:lr=0.1";
    for text in ["", "#", "v=1", "https://example.org/lab/", "index.html", spelled_out] {
        assert_eq!(Link::parse(text).unwrap().experiment, Experiment::default(), "{text}");
    }
}

#[test]
fn a_link_carries_everything() {
    let landscape = Link::parse("problem=beale&start=-1.5,2e-3&gradient-noise=0.5").unwrap();
    let painted = Link::parse("problem=painted&points=AAAA__8B").unwrap();
    let short = ["stripes=2", "problem=modular&modulus=7&test-share=0.5", "problem=ravine&condition=2.5"];
    let links = [[full_link(), landscape, painted], short.map(|text| Link::parse(text).unwrap())].concat();
    for link in &links {
        assert_eq!(&Link::parse(&link.to_fragment()).unwrap(), link);
    }
    for setting in &SETTINGS {
        assert!(
            links.iter().any(|link| !setting.is_default(&link.experiment)),
            "{} is not tried",
            setting.key
        );
    }
}

#[test]
fn typed_links_are_read_as_people_type_them() {
    let clean = Link::parse("steps=20000&activation=relu&hidden=8,8&opt=adam").unwrap();
    for text in [
        "Steps=20,000&ACTIVATION=ReLU&hidden=8, 8&opt=Adam",
        " #steps=2e4&&activation=relu&hidden=8%2C8&opt=adam&\n",
        "<file:///a/magrad-lab.html?x=1#steps=20000&amp;activation=relu&amp;hidden=8,8&amp;opt=adam>.",
        "(steps=20000&activation=relu&hidden=8,8&opt=adam).",
        "steps=200\r\n00&activation=relu&hidden=8,8&opt=adam.",
        "steps%3D20000%26activation%3Drelu%26hidden%3D8%2C8%26opt%3Dadam",
    ] {
        assert_eq!(Link::parse(text).as_ref(), Ok(&clean), "{text}");
    }
    let rule = Link::parse("rule=# Plain\nparam lr = 1\nw = w - lr * g").unwrap();
    assert_eq!(rule.experiment.racers[0].optimizer.title(), "Plain");
}

#[test]
fn a_link_survives_mail() {
    let (address, escaped) =
        (address(), |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string());
    let wrapped = |between: &str| {
        address
            .as_bytes()
            .chunks(72)
            .map(|line| str::from_utf8(line).unwrap())
            .collect::<Vec<_>>()
            .join(between)
    };
    for text in [
        format!("{address}."),
        format!("({address}),"),
        format!("<{address}>"),
        wrapped("\r\n"),
        wrapped(" "),
        wrapped("%0D%0A"),
        format!("> {}", wrapped("\n> ")),
        address.replace('%', "%25"),
        address.replace('&', "&amp;"),
        address.replace(',', "%2C").replace('@', "%40"),
        escaped(&address),
        escaped(&escaped(&address)),
    ] {
        assert_eq!(Link::parse(&text), Ok(full_link()), "{text}");
    }
}

#[test]
fn a_link_cut_anywhere_after_its_version_is_damaged() {
    let address = address();
    for end in address.find("#v=1").unwrap() + "#v=1&".len()..address.len() {
        assert_eq!(
            Link::parse(&address[..end]).map_err(|error| error.kind),
            Err(ErrorKind::Damaged),
            "{}",
            &address[..end]
        );
    }
    let edited = address.replace("seed=9", "seed=8");
    assert_eq!(Link::parse(&edited).unwrap_err().kind, ErrorKind::Damaged);
    let anyway = Link::parse_with(&edited, Reading { despite_damage: true, ..Reading::default() });
    assert_eq!(anyway.unwrap().experiment.seed, 8);
}

#[test]
fn bad_input_is_named_with_what_is_allowed() {
    let bomb = miniz_oxide::deflate::compress_to_vec(&vec![0; 5 << 20], 9);
    let bomb = format!("table={}", Base64UrlUnpadded::encode_string(&bomb));
    for (text, words) in [
        ("sed=3", &["`sed`", "Did you mean `seed`", "steps"][..]),
        ("opt=adma", &["adma", "adam"]),
        ("opt=adam:lr=fast", &["fast"]),
        ("opt=adam:lr=-1", &["lr"]),
        ("seed=1.5", &["seed", "1.5", "whole number"]),
        ("steps=10000001", &["steps", "10,000,000"]),
        ("hidden=4097", &["hidden", "4,096"]),
        ("hidden=1,024", &["hidden", "1,024"]),
        ("hidden=1,1,1,1,1,1,1,1,1", &["hidden", "up to 8"]),
        ("hidden=4096,4096,4096", &["memory", "1 GiB"]),
        ("steps=10.000", &["steps", "10.000", "whole number"]),
        ("index.html?steps=20", &["after `#`"]),
        ("problem=formula&formula=x1>2", &["formula", "everywhere"]),
        ("batch=0", &["batch", "from 1"]),
        ("activation=rellu", &["rellu", "Did you mean `relu`"]),
        ("v=2&shiny=1", &["v=2", "newer"]),
        ("v=2&check=00000000&shiny=1", &["v=2", "newer"]),
        ("seed=1&seed=2", &["seed", "twice"]),
        ("at=1&AT=2", &["`at` is given twice"]),
        ("opt=Custom:lr=2&opt=sgd", &["`custom` needs its `rule`"]),
        ("start=1,2", &["start", "zebra", "rosenbrock"]),
        ("problem=formula", &["formula"]),
        ("problem=formula&formula=log(x1 - 0.5)", &["formula", "finite"]),
        ("problem=landscape&formula=1/x&start=0,0", &["start"]),
        ("features=sqrt(x1)", &["sqrt(x1)", "negative"]),
        ("edit=5@10:lr=1", &["edit", "racer", "1 to 4"]),
        ("edit=1@10:rate=1", &["edit", "rate"]),
        ("steps=10&at=11", &["at", "11"]),
        ("seed", &["seed", "key=value"]),
        ("https://example.org/?seed=2", &["#"]),
        (&"opt=sgd&".repeat(13), &["12 racers"]),
        (&(0..201).map(|step| format!("edit=1@{step}:lr=1&")).collect::<String>(), &["200 mid-run edits"]),
        (&"x".repeat(600_000), &["500,000"]),
        (&bomb, &["1 MiB"]),
    ] {
        let message = Link::parse(text).expect_err(text).message;
        assert!(words.iter().all(|word| message.contains(word)), "{text:.60}: {message}");
    }
}

#[test]
fn the_stated_limits_are_allowed() {
    let link = Link::parse(&format!(
        "hidden=4096&batch=65536&steps=10000000&samples=10000000&{}",
        "opt=adam&".repeat(12)
    ));
    assert_eq!(link.unwrap().experiment.racers.len(), 12);
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn one_changed_character_never_runs_another_experiment(place: prop::sample::Index, letter in "[ -~]?") {
        let mut text = full_link().to_fragment();
        let at = place.index(text.len());
        text.replace_range(at..=at, &letter);
        if let Ok(link) = Link::parse(&text) {
            prop_assert_eq!(link, full_link());
        }
    }

    #[test]
    fn any_text_travels_in_an_extra(text in "\\PC*") {
        let mut link = Link::default();
        link.set_extra("class.note", Some(&text));
        prop_assert_eq!(Link::parse(&link.to_fragment()), Ok(link));
    }
}

#[test]
fn a_start_is_read_as_people_write_a_point() {
    let start = |text| {
        let mut experiment = Link::parse("problem=beale").unwrap().experiment;
        experiment.set("start", text).map(|()| experiment.problem.start)
    };
    for text in ["1,-2.5", "(1, -2.5)", " [1,−2.5] ", "1; -2.5", "( 1  -2.5 )"] {
        assert_eq!(start(text), Ok(Some([1.0, -2.5])), "{text}");
    }
    for text in ["(1, 2", "(1, 2]", "()", "1", "1,2,3", "1,5 2,5", "1,5; 2,5"] {
        assert!(start(text).unwrap_err().message.contains("two numbers"), "{text}");
    }
}

#[test]
fn a_long_first_comment_names_the_racer_by_its_first_words() {
    for (comment, title) in [
        ("Sign descent, with a cap of 0.125 on each step", "Sign descent, with a…"),
        ("Descent with a cap of 0.125", "Descent with a cap of…"),
        ("Exactly twenty-four long", "Exactly twenty-four long"),
        ("", "Custom"),
    ] {
        let link = Link::parse(&format!("rule=%23{}%0Aw=w-g", comment.replace(' ', "%20"))).unwrap();
        assert_eq!(link.experiment.racers[0].optimizer.title(), title);
    }
}
