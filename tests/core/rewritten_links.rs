//! Links rewritten at random, as redirects, markup and mail do, open and are marked as the links that were sent.

use base64ct::{Base64, Base64UrlUnpadded, Encoding};
use magrad::classroom::{Assignment, Marking, Status};
use magrad::experiment::Link;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use proptest::prelude::*;
use proptest::sample::select;

use crate::formula::seeded;

const TASK: &str = "problem=ravine&steps=100&opt=sgd&class.goal=last_cost<0.05";
/// What JavaScript's `encodeURIComponent` escapes.
const COMPONENT: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'*').remove(b'!');

type Rewriting = fn(&str) -> String;

const REDIRECTS: [Rewriting; 6] = [
    |to| {
        format!(
            "https://safe.example.com/?url={}&data=05%7C02&reserved=0",
            utf8_percent_encode(to, COMPONENT)
        )
    },
    |to| format!("https://scan.example.net/x1/{}", utf8_percent_encode(to, COMPONENT)),
    |to| {
        let to = to.replace('%', "%25").replace('#', "%23").replace('&', "%26").replace('=', "%3D");
        format!("https://example.com/url?q={to}&source=mail&ust=17")
    },
    |to| {
        let to = utf8_percent_encode(to, COMPONENT).to_string().replace('-', "%2D").replace('_', "%5F");
        let to = to.replace('*', "%2A").replace('!', "%21").replace("%2F", "_").replace('%', "-");
        format!("https://defense.example.com/v2/url?u={to}&d=Dw&e=")
    },
    |to| {
        let replaced: String = to.matches(['#', '%', '*']).collect();
        let trailer = Base64UrlUnpadded::encode_string(replaced.as_bytes());
        format!("https://defense.example.com/v3/__{}__;{trailer}!!Ab!xyz$", to.replace(['#', '%'], "*"))
    },
    |to| format!("https://go.example.com/a?u=a1{}&n=1", Base64UrlUnpadded::encode_string(to.as_bytes())),
];

const MARKUP: [Rewriting; 10] = [
    str::to_owned,
    |link| format!("Voici mon lien : {link}. Merci !"),
    |link| format!("({link}),"),
    |link| format!("{link}<{link}>"),
    |link| format!("[{link}]({link})"),
    |link| format!("**[hand-in]({link})**"),
    |link| format!("<{0}|{0}>", link.replace('&', "&amp;")),
    |link| format!("<p><a href=\"{0}\" target=\"_blank\">{0}</a></p>", link.replace('&', "&amp;")),
    |link| format!("{{\"text\": \"{}\"}}", link.replace('/', "\\/").replace('&', "\\u0026")),
    |link| format!("我的链接：{link}。谢谢"),
];

fn hard_wrapped(text: &str, width: usize, line_break: &str) -> String {
    let letters: Vec<_> = text.chars().collect();
    letters.chunks(width).map(String::from_iter).collect::<Vec<_>>().join(line_break)
}

fn quoted_printable(text: &str) -> String {
    let mut lines = vec![String::new()];
    for byte in text.bytes() {
        if lines.last().unwrap().len() > 72 {
            lines.push(String::new());
        }
        let is_plain = byte.is_ascii() && byte != b'=';
        *lines.last_mut().unwrap() +=
            &if is_plain { char::from(byte).into() } else { format!("={byte:02X}") };
    }
    lines.join("=\r\n")
}

#[derive(Clone, Debug)]
struct Sent {
    link: String,
    name: String,
    has_check: bool,
    is_wrapped: bool,
    text: String,
}

fn sent() -> impl Strategy<Value = Sent> {
    let name = select(&["Ada", "Zoë O'Neil-Li", "李明", "A & B (50%)"][..]);
    let redirects = prop::collection::vec(select(&REDIRECTS[..]), 0..3);
    let choices = (1..999, name, any::<bool>(), redirects, select(&MARKUP[..]), 0..6, 40..100usize);
    choices.prop_map(|(lr, name, has_check, redirects, markup, transport, width)| {
        let name = utf8_percent_encode(name, NON_ALPHANUMERIC);
        let typed = format!("v=1&problem=ravine&steps=100&class.name={name}{lr}&opt=sgd:lr=0.{lr}");
        let link = Link::parse(&typed).unwrap();
        let address =
            format!("https://lab.example.org/#{}", if has_check { link.to_fragment() } else { typed });
        let text = markup(&redirects.iter().fold(address, |address, redirect| redirect(&address)));
        let text = match transport {
            0 => text,
            5 => format!("\r\n{}\r\n", hard_wrapped(&Base64::encode_string(text.as_bytes()), 76, "\r\n")),
            // JSON is never broken into lines.
            3.. if text.starts_with('{') => text,
            1 => format!("> {text}"),
            2 => quoted_printable(&text),
            3 => hard_wrapped(&text, width, "\r\n"),
            _ => format!("> > {}", hard_wrapped(&text, width, "\n> > ")),
        };
        Sent {
            link: link.to_fragment(),
            name: link.extra("class.name").unwrap().into(),
            has_check,
            is_wrapped: matches!(transport, 3 | 4),
            text,
        }
    })
}

proptest! {
    #![proptest_config(seeded(1500))]

    /// Only a broken line in a link with no check may leave a doubt, and then the link is refused.
    #[test]
    fn a_rewritten_link_opens_as_it_was_sent(sent in sent()) {
        match Link::parse(&sent.text) {
            Ok(link) => prop_assert_eq!(link.to_fragment(), sent.link),
            Err(error) => prop_assert!(sent.is_wrapped && !sent.has_check, "{}", error),
        }
    }

    #[test]
    fn each_student_in_an_inbox_gets_one_row_with_their_own_race(class in prop::collection::vec(sent(), 1..4)) {
        let assignment = Assignment::from_link(&Link::parse(TASK).unwrap()).unwrap();
        let given_out = assignment.to_link().to_fragment();
        let mail = |sent: &Sent| {
            format!("Von: x@example.org\n{}\nGruß\nhttps://example.org/?a=1\n> https://l.org/#{given_out}\n", sent.text)
        };
        let name = |sent: &Sent| sent.name.clone();
        prop_assume!((1..class.len()).all(|place| class[..place].iter().all(|it| name(it) != name(&class[place]))));
        let marking = Marking::new(assignment, &class.iter().map(mail).collect::<String>()).unwrap();
        let marked: Vec<_> = marking.rows().iter().filter(|row| row.status != Status::NotRun).collect();
        let race = |sent: &Sent| Some(Link::from(Link::parse(&sent.link).unwrap().experiment).to_fragment());
        for row in &marked {
            prop_assert!(class.iter().any(|sent| row.name == name(sent) && row.link == race(sent)), "{:?}", row);
        }
        for sent in class.iter().filter(|sent| sent.has_check || !sent.is_wrapped) {
            prop_assert_eq!(marking.rows().iter().filter(|row| row.name == name(sent)).count(), 1);
            prop_assert!(marked.iter().any(|row| row.name == name(sent)));
        }
        if class.iter().all(|sent| sent.has_check || !sent.is_wrapped) {
            prop_assert_eq!(marking.rows().len(), class.len());
        }
    }
}

#[test]
fn a_long_line_that_a_mail_server_broke_with_a_mark_opens() {
    let link = Link::parse("seed=7&opt=adam:lr=0.02&class.name=Ada").unwrap().to_fragment();
    for place in 25..link.len() {
        let text = format!("https://l.org/#{}!\r\n {}", &link[..place], &link[place..]);
        assert_eq!(Link::parse(&text).map(|link| link.to_fragment()), Ok(link.clone()), "{text}");
    }
}

#[test]
fn empty_tags_within_a_link_are_no_part_of_it() {
    let link = Link::parse("seed=7&opt=adam:lr=0.02&class.name=Ada").unwrap().to_fragment();
    let text = format!("https://l.org/#{}", link.replace('&', "<u></u>&amp;<wbr></wbr>"));
    assert_eq!(Link::parse(&text).map(|link| link.to_fragment()), Ok(link));
}

#[test]
fn a_link_broken_into_lines_of_html_or_of_a_barred_quote_is_marked_whole() {
    let assignment = Assignment::from_link(&Link::parse(TASK).unwrap()).unwrap();
    let link = Link::parse("problem=ravine&steps=100&class.name=Ada&opt=sgd:lr=0.02").unwrap().to_fragment();
    let address = format!("https://lab.example.org/#{link}").replace('&', "&amp;");
    for (opening, line_break) in [
        ("", "<br>"),
        ("", "<BR />\r\n"),
        ("<div>", "</div>\n<div dir=\"ltr\">"),
        ("<p>", "</p><p>"),
        ("| ", "\n| "),
    ] {
        for width in 30..90 {
            let text = format!("{opening}{}", hard_wrapped(&address, width, line_break));
            assert_eq!(Link::parse(&text).map(|link| link.to_fragment()), Ok(link.clone()), "{text}");
            assert_eq!(Marking::new(assignment.clone(), &text).unwrap().rows().len(), 1, "{text}");
        }
    }
}

#[test]
fn the_tail_of_a_copied_link_is_not_run_as_a_link() {
    let assignment = Assignment::from_link(&Link::parse(TASK).unwrap()).unwrap();
    let marking =
        Marking::new(assignment, "class.name=Ada&opt=sgd:lr=0.02&rev=1&at=100&fp=ddba1f38d3f3").unwrap();
    assert_eq!((&*marking.rows()[0].name, marking.rows()[0].status), ("Ada", Status::NotRun));
}
