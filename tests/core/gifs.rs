//! `magrad run --gif`. tests/browser/gif.test.js reads the same files with the browsers' own decoders.

use std::fs;

use magrad::plot::{Ink, Rgb, Theme};

use crate::command::magrad_in;

/// A frame as a viewer shows it.
struct Shown {
    width: usize,
    pixels: Vec<Rgb>,
    delay: u16,
    /// How many pixels the frame itself holds.
    written: usize,
}

impl Shown {
    /// The x and y of each pixel that has about the colour of `ink`.
    fn places(&self, theme: Theme, ink: Ink) -> Vec<[usize; 2]> {
        let [_, colour @ ..] = u32::from_str_radix(&theme.hex(ink)[1..], 16).unwrap().to_be_bytes();
        let is_close =
            |&at: &usize| self.pixels[at].iter().zip(colour).all(|(part, wanted)| part.abs_diff(wanted) <= 8);
        (0..self.pixels.len()).filter(is_close).map(|at| [at % self.width, at / self.width]).collect()
    }

    fn has(&self, ink: Ink) -> bool {
        self.places(Theme::default(), ink).len() > 20
    }
}

fn play(file: &[u8]) -> Vec<Shown> {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut decoder = options.read_info(file).unwrap();
    let width = usize::from(decoder.width());
    let (mut pixels, mut frames) = (vec![[255, 0, 255]; width * usize::from(decoder.height())], Vec::new());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let [left, top, across] = [frame.left, frame.top, frame.width].map(usize::from);
        let opaque = frame.buffer.as_chunks::<4>().0.iter().enumerate().filter(|(_, [.., alpha])| *alpha > 0);
        let mut written = 0;
        for (at, &[red, green, blue, _]) in opaque {
            pixels[(top + at / across) * width + left + at % across] = [red, green, blue];
            written += 1;
        }
        frames.push(Shown { width, pixels: pixels.clone(), delay: frame.delay, written });
    }
    frames
}

fn frames_of(arguments: &str) -> Vec<Shown> {
    let folder = tempfile::tempdir().unwrap();
    let (code, _, errors) =
        magrad_in(folder.path(), &format!("run {arguments} --gif race.gif --gif-size 640x400"));
    assert_eq!((code, errors.as_str()), (0, ""), "{arguments}");
    play(&fs::read(folder.path().join("race.gif")).unwrap())
}

#[test]
fn the_lines_grow_on_axes_that_hold_still_and_only_changes_are_stored() {
    for (view, parts) in [
        ("", "cost"),
        ("&view.cost=both&view.scale=log&view.xscale=log&view.target=0.3", "cost"),
        ("&view.x=gradients", "measure"),
        ("&view.measure=gradient_norm", "measure"),
        ("&view.measure=update_norm&view.by=layer", "measure"),
    ] {
        let link = format!("problem=moons&hidden=8&steps=300&opt=adam&opt=sgd&edit=2@100:lr=1{view}");
        let frames = frames_of(&format!("{link} --gif-show {parts} --gif-frames 12"));
        let [first, .., last] = &frames[..] else { panic!() };
        // The ticks' numbers lie in the margins at the left and along the bottom.
        let margins = |frame: &Shown| {
            let in_margin = |&(at, _): &(usize, &Rgb)| at % 640 < 44 || at / 640 > 372;
            frame
                .pixels
                .iter()
                .enumerate()
                .filter(in_margin)
                .map(|(_, pixel)| pixel[0] < 200)
                .collect::<Vec<_>>()
        };
        let moved = |frame| margins(frame).iter().zip(margins(first)).filter(|(a, b)| *a != b).count();
        assert!(frames[..11].iter().all(|frame| moved(frame) < 10), "{view}");
        assert!(moved(last) < 40, "{view}");
        assert!(frames[1..].iter().all(|frame| (1..first.written / 3).contains(&frame.written)), "{view}");
        assert_eq!((frames.len(), first.delay, last.delay), (12, 50, 300));
        if view != "&view.x=gradients" {
            let reach =
                |frame: &Shown| frame.places(Theme::default(), Ink::Racer(0)).iter().map(|it| it[0]).max();
            assert!(reach(&frames[2]) < reach(&frames[8]) && reach(&frames[8]) < reach(last), "{view}");
        }
    }
}

#[test]
fn every_kind_of_problem_plays() {
    for link in [
        "problem=hills&hidden=4",
        "problem=digits&hidden=4",
        "problem=mnist1d&hidden=4",
        "problem=modular&modulus=5&hidden=4",
        "problem=rosenbrock",
        "problem=landscape&formula=log(x)*y&start=1,1",
        "hidden=4,4&view.measure=weight_norm&view.by=depth",
        "hidden=4&view.x=seconds&view.zoom=0.1,0.2&view.enlarged=2",
    ] {
        let frames = frames_of(&format!("{link}&steps=3&opt=adam&opt=sgd:lr=1e9 --gif-show all"));
        assert_eq!(frames.len(), 4, "{link}");
        assert!(frames[3].has(Ink::Racer(0)) && frames[3].has(Ink::Racer(1)), "{link}");
    }
}

#[test]
fn the_links_view_and_the_flags_choose_what_is_shown() {
    let last = |arguments: &str| {
        frames_of(&format!("hidden=4&steps=40&opt=adam{arguments} --gif-frames 2")).remove(1)
    };
    assert!(last("").has(Ink::Class(0)) && !last(" --gif-show charts").has(Ink::Class(0)));
    assert_eq!(last("&view.measure=accuracy").pixels, last(" --measure accuracy").pixels);
    assert_ne!(last("&view.measure=accuracy").pixels, last("").pixels);
    let second = last("&opt=sgd&view.racer=2 --gif-show measure");
    assert!(second.has(Ink::Racer(1)) && !second.has(Ink::Racer(0)));

    let (dark, recoloured) =
        (Theme { dark: true, ..Theme::default() }, last("&view.theme=dark&view.colours=3"));
    assert_eq!(recoloured.places(dark, Ink::Paper)[0], [0, 0]);
    assert!(
        recoloured.places(dark, Ink::Racer(2)).len() > 100
            && recoloured.places(dark, Ink::Racer(0)).is_empty()
    );

    assert_eq!(frames_of("hidden=4&steps=40&view.zoom=10,15 --gif-show cost").len(), 6);
    // Nothing moves after the only racer has stopped.
    assert_eq!(frames_of("hidden=4&opt=sgd&stop=1@5 --gif-show cost").len(), 6);
}

#[test]
fn a_gif_changes_no_other_output() {
    let folder = tempfile::tempdir().unwrap();
    let run = |flags| {
        magrad_in(folder.path(), &format!("run hidden=4&steps=20&view.measure=sharpness --json{flags}"))
    };
    assert_eq!(run(" --gif race.gif --gif-frames 2"), run(""));
}

#[test]
fn letters_that_the_font_lacks_are_named() {
    let folder = tempfile::tempdir().unwrap();
    let errors = |title| {
        magrad_in(folder.path(), &format!("run steps=1 --gif a.gif --gif-show cost --gif-title {title}")).2
    };
    assert_eq!(errors("Ελλάδα,Україна,Việt,Łódź,β₂≤√2"), "");
    assert!(errors("竞赛").contains("a ? for each letter of `竞赛`"));
}

#[test]
fn bad_options_are_refused_before_the_race_and_leave_the_old_file() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("a.gif"), "old").unwrap();
    for (arguments, cause) in [
        (" --gif a.png", "end the name with .gif"),
        (" --gif a.gif --csv a.gif", "already writes"),
        (" --gif none/a.gif", "cannot write"),
        (" --gif a.gif --gif-size 5000x500", "240 to 1,920 pixels on each side, not 5,000"),
        ("&view.large=1 --gif a.gif --gif-size 640x400", "at least 648x486"),
        (" --gif a.gif --gif-size big", "as in 960x540"),
        (" --gif a.gif --gif-frames 1", "2 to 500 frames"),
        (" --gif a.gif --gif-show cost,mapz", "`mapz` is not one of"),
        (" --gif-frames 9", "--gif <FILE.gif>"),
        ("&view.cost=all --gif a.gif", "view.cost"),
    ] {
        let (code, printed, errors) =
            magrad_in(folder.path(), &format!("run steps=10000000&hidden=999,999{arguments}"));
        assert!(code == 2 && printed.is_empty() && errors.contains(cause), "{arguments}: {errors}");
    }
    assert_eq!(fs::read(folder.path().join("a.gif")).unwrap(), b"old");
}

#[test]
fn the_readmes_picture_is_small() {
    let file = fs::read(concat!(env!("CARGO_MANIFEST_DIR"), "/docs/race.gif")).unwrap();
    assert!(file.len() < 1_500_000 && play(&file).len() > 50);
}
